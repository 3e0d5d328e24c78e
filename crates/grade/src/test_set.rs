//! The user's tests, checked and ready for any solver.

use std::path::{Path, PathBuf};

use dungeon_judge::internal::{Cases, ComparisonRule, Error, Harness, StoredAnswers, Validator};
use serde::{Serialize, Serializer};

/// One case file. It serialises as a test of the JSON report.
#[derive(Serialize)]
pub struct Test {
    /// Its path below the folder of tests, with `/` and without `.in`.
    pub name: String,
    /// Its subfolder, which is empty at the top.
    pub group: String,
    /// Its cases, with their right answers.
    #[serde(serialize_with = "as_count")]
    pub cases: Cases,
    /// Its file, unless it came from standard input.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    /// How a package has the outputs for it judged.
    #[serde(skip)]
    pub(crate) validation: Option<(ComparisonRule, Option<Validator>)>,
}

impl Test {
    /// The test at `path`, which is `root` itself or lies below it. Fails if a stored answer beside
    /// it is wrong.
    pub fn new(root: &Path, path: Option<&Path>, cases: Cases) -> Result<Self, Error> {
        let mut name = String::from("<stdin>");
        if let Some(path) = path {
            StoredAnswers::check(path, &cases)?;
            name = name_below(root, path);
        }
        let group = name.rsplit_once('/').map_or("", |(group, _)| group).to_owned();
        Ok(Self { name, group, cases, path: path.map(Path::to_owned), validation: None })
    }

    /// What judges a solver on this test.
    pub(crate) fn harness(&self, solver: &Harness) -> Harness {
        let mut harness = solver.clone();
        if let Some(validation) = &self.validation {
            (harness.rule, harness.validator) = validation.clone();
        }
        harness
    }

    /// Its file and its stored answers, which no solver may read and no output may replace.
    pub fn files(&self) -> Vec<PathBuf> {
        let answers = self.path.iter().flat_map(|path| StoredAnswers::paths_beside(path));
        answers.chain(self.path.clone()).collect()
    }
}

/// The tests, in the order in which they count.
pub struct TestSet {
    /// At least one.
    pub tests: Vec<Test>,
    /// The subfolders in the order of their first tests, or none if all tests are in one.
    pub groups: Vec<String>,
}

impl TestSet {
    /// Finds the groups of these tests.
    pub fn new(tests: Vec<Test>) -> Self {
        let mut groups = Vec::new();
        for test in &tests {
            if !groups.contains(&test.group) {
                groups.push(test.group.clone());
            }
        }
        if groups.len() == 1 {
            groups.clear();
        }
        Self { tests, groups }
    }
}

/// A test that was named by itself keeps that name.
pub(crate) fn name_below(root: &Path, test: &Path) -> String {
    let Some(below) = test.strip_prefix(root).ok().filter(|below| *below != "") else {
        return test.display().to_string();
    };
    // An archive keeps its extensions, since the plain file may lie beside it.
    let is_plain = below.extension().is_some_and(|it| it.eq_ignore_ascii_case("in"));
    with_slashes(&if is_plain { below.with_extension("") } else { below.to_owned() })
}

fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn as_count<S: Serializer>(cases: &Cases, serializer: S) -> Result<S::Ok, S::Error> {
    cases.len().serialize(serializer)
}
