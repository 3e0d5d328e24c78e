//! The user's tests, checked and made ready for any solver.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use dungeon_judge::internal::CaseFile;
use serde::Serialize;
use tempfile::TempDir;

use crate::judging::case_file::prepare;
use crate::judging::wording::count;
use crate::progress::{Progress, Unit};
use crate::scan::Scan;
use crate::source::Source;
use crate::stored_answers::{check_stored_answers, files_beside};
use crate::terminal;

#[derive(Serialize)]
pub(super) struct Test {
    /// Its path below the folder of tests, with `/` and without `.in`.
    pub(super) name: String,
    /// Its subfolder, which is empty at the top.
    pub(super) group: String,
    cases: u64,
}

pub(super) struct TestFiles {
    pub(super) tests: Vec<Test>,
    /// The file of each test.
    pub(super) files: Vec<CaseFile>,
    /// The subfolders in the order of their first tests, or none if all tests are in one.
    pub(super) groups: Vec<String>,
    sources: Vec<Source>,
    _copies: TempDir,
}

impl TestFiles {
    /// Names every test that is faulty or has a wrong stored answer, and then fails.
    pub(super) fn read(path: &Path, quiet: bool) -> Result<Self> {
        let sources = Source::expand(&[path.into()])?;
        let copies = TempDir::with_prefix("dungeon-").context("cannot make a temporary folder")?;
        let progress = Progress::new(Unit::Files, quiet || sources.len() == 1);
        // Nobody would be tested on the cases after a `0 0 0`.
        let mut scan = Scan::new(quiet);
        scan.options.tuning.refuses_cases_after_end = true;
        let (mut tests, mut files, mut faulty) = (Vec::new(), Vec::new(), 0);
        for (index, source) in sources.iter().enumerate() {
            progress.update(index as u64, Some(sources.len() as u64));
            let stem = copies.path().join(index.to_string());
            let file = prepare(source, &stem, &scan);
            match file.and_then(|file| check_stored_answers(source).map(|()| file)) {
                Ok(file) => {
                    let name = name_below(path, source);
                    let group = name.rsplit_once('/').map_or("", |it| it.0).to_owned();
                    tests.push(Test { name, group, cases: file.cases });
                    files.push(file);
                }
                Err(error) => {
                    terminal::report(&error);
                    faulty += 1;
                }
            }
        }
        if faulty > 0 {
            bail!("no solver was judged, because of {}", count(faulty, "faulty test"));
        }

        let copied = sources.iter().zip(&files).filter(|(it, file)| it.path() != Some(&file.input));
        if let copied @ 1.. = copied.count()
            && !quiet
        {
            let tests = count(copied, "test");
            terminal::note(format_args!(
                "The solvers get {tests} as plain copies in the canonical form."
            ));
        }
        let mut groups: Vec<String> = Vec::new();
        for test in &tests {
            groups.extend(Some(&test.group).filter(|group| !groups.contains(group)).cloned());
        }
        if groups.len() == 1 {
            groups.clear();
        }
        Ok(Self { tests, files, groups, sources, _copies: copies })
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.tests.iter().map(|test| test.name.as_str()).collect()
    }

    /// The tests and their stored answers, which no output may replace.
    pub(super) fn inputs(&self) -> Vec<Source> {
        let answers = self.sources.iter().filter_map(Source::path).flat_map(files_beside);
        answers.map(|path| Source::new(Some(&path))).chain(self.sources.clone()).collect()
    }
}

/// A test that was named by itself keeps that name.
fn name_below(folder: &Path, test: &Source) -> String {
    let below = test.path().and_then(|path| path.strip_prefix(folder).ok());
    let Some(below) = below.filter(|below| *below != "") else { return test.name() };
    // An archive keeps its extensions, since the plain file may lie beside it.
    let is_plain = below.extension().is_some_and(|it| it.eq_ignore_ascii_case("in"));
    with_slashes(&if is_plain { below.with_extension("") } else { PathBuf::from(below) })
}

pub(super) fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
