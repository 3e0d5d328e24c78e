//! The files of answers that a setter keeps beside a test. They are checked, and never trusted.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use dungeon_engine::internal::{Archive, unpack};

use crate::cases::Cases;
use crate::error::Error;
use crate::wording::actual_line;
use crate::{Checker, Rule};

/// Whether it is named like a case file: `*.in`, plain or compressed.
pub fn is_case_file(path: &Path) -> bool {
    unpacked_name(path).to_string_lossy().to_ascii_lowercase().ends_with(".in")
}

/// The path without the extension of an archive that we read.
fn unpacked_name(path: &Path) -> PathBuf {
    match Archive::named_by(path) {
        Ok(Some(_)) => path.with_extension(""),
        _ => path.into(),
    }
}

/// The `.ans` and `.out` files beside one test, which are held against its right answers.
pub struct StoredAnswers {
    test: PathBuf,
    files: Vec<StoredFile>,
}

struct StoredFile {
    path: PathBuf,
    /// After an error the rest of the file is not read.
    checker: io::Result<Checker<BufReader<Box<dyn Read + Send>>>>,
}

impl StoredAnswers {
    /// For `t.in` or `t.in.gz`: `t.ans` and `t.out`, plain or compressed, as far as they exist.
    pub fn paths_beside(test: &Path) -> Vec<PathBuf> {
        if !is_case_file(test) {
            return Vec::new();
        }
        let plain = unpacked_name(test);
        let is_upper_case = plain.extension().is_some_and(|it| it == "IN");
        let ends = if is_upper_case { &["ans", "out", "ANS", "OUT"][..] } else { &["ans", "out"] };
        let mut paths = Vec::new();
        for path in ends.iter().map(|end| plain.with_extension(end)) {
            paths.extend(Archive::EXTENSIONS.map(|(packed, _)| path.with_added_extension(packed)));
            paths.push(path);
        }
        paths.retain(|path| path.is_file());
        paths
    }

    /// Opens those that are beside `test`.
    pub fn open(test: &Path) -> Self {
        let open = |path: PathBuf| {
            let text = File::open(&path).and_then(|file| unpack(Box::new(file)));
            let checker = text.map(|text| Checker::new(BufReader::new(text), Rule::Lenient));
            StoredFile { path, checker }
        };
        Self { test: test.into(), files: Self::paths_beside(test).into_iter().map(open).collect() }
    }

    /// Fails if any beside `test`, which has these cases, says anything but their answers.
    pub fn check(test: &Path, cases: &Cases) -> Result<(), Error> {
        let mut stored = Self::open(test);
        if !stored.files.is_empty() {
            cases.for_each_answer(|minutes| {
                stored.expect(minutes);
                Ok(())
            })?;
        }
        stored.finish()
    }

    /// Takes the right answer to the next case.
    pub fn expect(&mut self, minutes: Option<u64>) {
        for file in &mut self.files {
            if let Ok(checker) = &mut file.checker
                && let Err(error) = checker.expect(minutes)
            {
                file.checker = Err(error);
            }
        }
    }

    /// Fails if any file could not be read, or has said anything else.
    pub fn finish(self) -> Result<(), Error> {
        for StoredFile { path, checker } in self.files {
            let problem = match checker.and_then(Checker::finish) {
                Ok(None) => continue,
                Ok(Some(difference)) => format!(
                    "case {}: the stored answer is `{}`, but {} has {}",
                    difference.case,
                    actual_line(difference.actual.as_deref()),
                    self.test.display(),
                    difference.expected.map_or("no more".into(), |line| format!("`{line}`"))
                ),
                Err(error) => format!("cannot read it: {error}"),
            };
            return Err(Error::File(path.display().to_string(), problem));
        }
        Ok(())
    }
}
