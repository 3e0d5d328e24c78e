//! A problem package in Kattis's format: its tests, its limits, its validator and its submissions.
//!
//! Whatever in it can change a verdict is either obeyed, or refused before a solver runs. The
//! legacy format and that of 2025-09 differ in defaults and in names, and either name is read.

mod expectation;
mod settings;
mod verification;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use dungeon_judge::internal::{ComparisonRule, Error, Harness, Validator, is_case_file};
use dungeon_run::{Builder, Limits};
use expectation::{Expectation, Rules};
use settings::{Settings, fault, unsupported};
use walkdir::{DirEntry, WalkDir};

use crate::test_set::{TestSet, name_below};

/// The flags of the default output validator that we obey. The others set a tolerance for numbers.
const DEFAULT_FLAGS: [&str; 2] = ["case_sensitive", "space_change_sensitive"];

/// The keys for a validator's flags. In the legacy format, they may stand in a map beside its name.
const FLAG_KEYS: [&str; 3] =
    ["/output_validator_args", "/output_validator_flags/flags", "/output_validator_flags"];

/// An opened package.
#[derive(Default)]
pub struct Package {
    /// The folder after which its tests are named.
    pub data: PathBuf,
    /// The input of each test, in order.
    pub tests: Vec<PathBuf>,
    /// Its own solvers. Each file or folder is one program.
    pub submissions: Vec<PathBuf>,
    /// The files of settings, which are read if they exist.
    pub files: BTreeSet<PathBuf>,
    /// The time limit, if it states one.
    pub time_limit: Option<Duration>,
    /// Sentences on what it says and we do not check.
    pub warnings: Vec<String>,
    problem: Settings,
    validator: Option<PathBuf>,
    /// Those for the output validator, for each test.
    flags: Vec<Vec<String>>,
    /// One for each submission.
    expectations: Vec<Expectation>,
}

impl Package {
    /// Whether this is the folder of a package.
    pub fn is_at(folder: &Path) -> bool {
        let marks = ["problem.yaml", "domjudge-problem.ini", "submissions"];
        folder.join("data").is_dir() && marks.iter().any(|mark| folder.join(mark).exists())
    }

    /// Reads its settings, and finds its parts.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        for path in ["include", "graders", "static_validator"].map(|name| folder.join(name)) {
            if !entries(&path, 1)?.is_empty() {
                return Err(unsupported(&path, "this folder"));
            }
        }
        let mut package = Self { data: folder.join("data"), ..Self::default() };
        package.problem = package.read(folder.join("problem.yaml"), settings::PROBLEM)?;
        package.find_time_limit(folder)?;
        package.find_validator(folder)?;
        package.find_tests()?;
        package.find_submissions(&folder.join("submissions"))?;
        Ok(package)
    }

    fn read(&mut self, path: PathBuf, table: &str) -> Result<Settings, Error> {
        self.files.insert(path.clone());
        Settings::read(path, table)
    }

    fn find_time_limit(&mut self, folder: &Path) -> Result<(), Error> {
        self.time_limit = self.problem.seconds("/limits/time_limit")?;
        let ini = self.read(folder.join("domjudge-problem.ini"), settings::DOMJUDGE)?;
        for (file, key) in [(ini, "/timelimit"), (self.read(folder.join(".timelimit"), "*")?, "")] {
            if let Some(limit) = file.seconds(key)?
                && self.time_limit.replace(limit).is_some_and(|other| other != limit)
            {
                return Err(fault(&file.path, "another file states a different time limit"));
            }
        }
        Ok(())
    }

    /// `output_validator` is a program, whereas the legacy `output_validators` holds one.
    fn find_validator(&mut self, folder: &Path) -> Result<(), Error> {
        let [modern, legacy] = ["output_validator", "output_validators"].map(|it| folder.join(it));
        let mut programs = entries(&legacy, 1)?;
        programs.extend((!entries(&modern, 1)?.is_empty()).then_some(modern));
        let is_custom = self.problem.says("validation: custom");
        if self.problem.is_legacy() && !is_custom {
            let unused = "its output validator is not run, since it lacks `validation: custom`";
            self.warnings.extend(programs.first().map(|_| unused.into()));
        } else if programs.len() > 1 || is_custom && programs.is_empty() {
            return Err(fault(&legacy, format!("expected 1 validator, found {}", programs.len())));
        } else {
            self.validator = programs.pop();
        }
        Ok(())
    }

    fn find_tests(&mut self) -> Result<(), Error> {
        let [sample, secret] = ["sample", "secret"].map(|name| self.data.join(name));
        for path in [entries(&sample, usize::MAX)?, entries(&secret, usize::MAX)?].concat() {
            if path.extension().is_some_and(|it| it == "files") {
                return Err(unsupported(&path, "this folder"));
            } else if is_case_file(&path) && !path.is_dir() {
                let flags = self.flags_of(&path)?;
                self.flags.push(flags);
                self.tests.push(path);
            }
        }
        let has_secret = self.tests.iter().any(|path| path.starts_with(&secret));
        has_secret.then_some(()).ok_or_else(|| fault(&secret, "a package needs a *.in file here"))
    }

    /// The problem's flags for the validator, and then those in the nearest file that has any: the
    /// test's own, or that of a group above it.
    fn flags_of(&mut self, test: &Path) -> Result<Vec<String>, Error> {
        // In a scoring package, the grader's flags say how the scores add up.
        let more = if self.problem.says("type: scoring") { "grader_flags" } else { "" };
        let groups = test.ancestors().skip(1).take_while(|group| group.starts_with(&self.data));
        let files = groups.flat_map(|it| [it.join("test_group.yaml"), it.join("testdata.yaml")]);
        let mut own = None;
        for path in [vec![test.with_extension("yaml")], files.collect()].concat() {
            let file = self.read(path, &format!("{} {more}", settings::TESTS))?;
            own = own.or(FLAG_KEYS.iter().find_map(|key| file.words(key)));
        }
        let mut flags = self.problem.words("/validator_flags").unwrap_or_default();
        flags.extend(own.unwrap_or_default());
        let unknown = flags.iter().find(|flag| !DEFAULT_FLAGS.contains(&flag.as_str()));
        if let (Some(flag), None) = (unknown, &self.validator) {
            return Err(unsupported(test, &format!("its validator flag `{flag}`")));
        }
        Ok(flags)
    }

    /// They are the entries of the folders in `top`. A source beside those folders is one too, so
    /// that it is not passed over in silence.
    fn find_submissions(&mut self, top: &Path) -> Result<(), Error> {
        self.submissions = entries(top, 2)?;
        self.submissions.retain(|it| it.parent() != Some(top) || Builder::is_source(it));
        let names: Vec<_> = self.submissions.iter().map(|path| name_below(top, path)).collect();
        let tests: Vec<_> = self.tests.iter().map(|path| name_below(&self.data, path)).collect();
        let stated = self.read(top.join("submissions.yaml"), settings::SUBMISSIONS)?;
        let rules = Rules::new(&self.problem, stated, self.validator.is_some())?;
        self.expectations = names.iter().map(|name| rules.expectation(name, &tests)).collect();
        let idle = |it| format!("`{it}` in submissions.yaml fits nothing, so it is not checked");
        self.warnings.extend(rules.idle_patterns(&names, &tests).into_iter().map(idle));
        let is_scoring = self.problem.says("type: scoring");
        self.warnings.extend(is_scoring.then(|| "scores are not checked, only verdicts".into()));
        Ok(())
    }

    /// What a solver may use, except for time. [`Package::limited`] sets that.
    pub fn limits(&self) -> Result<Limits, Error> {
        self.limits_under("/limits/")
    }

    /// The defaults are those that the format calls typical.
    fn limits_under(&self, prefix: &str) -> Result<Limits, Error> {
        let memory = Some(self.problem.mebibytes(&format!("{prefix}memory"), 2048.0)?);
        let output = self.problem.mebibytes(&format!("{prefix}output"), 8.0)?;
        Ok(Limits { memory, output, counts_cpu_alone: true, ..Harness::USUAL_LIMITS })
    }

    /// Builds its output validator. Each of its tests in `set` is then judged by that, or else as
    /// the default validator would. With `exact`, the solvers' own rule holds instead.
    pub fn prepare(&self, set: &mut TestSet, builder: &Builder, exact: bool) -> Result<(), Error> {
        let time = self.problem.seconds("/limits/validation_time")?;
        let time = time.unwrap_or(Duration::from_secs(60));
        let limits = Limits { time, ..self.limits_under("/limits/validation_")? };
        let builder = Builder { sanitize: false, memory: limits.memory, ..builder.clone() };
        let mut validator = None;
        for built in builder.build_each(self.validator.as_slice(), &|_, _| {})?.solvers {
            let unbuilt = |why| fault(&built.path, format!("this validator does not build: {why}"));
            let program = built.program.clone().map_err(unbuilt)?;
            validator = Some(Validator { built, program, flags: Vec::new(), limits });
        }
        let most_output = self.limits()?.output;
        for (test, flags) in set.tests.iter_mut().zip(&self.flags) {
            if test.cases.answer_bytes()? > most_output {
                let problem = "its right answers are longer than `limits: output` allows";
                return Err(Error::File(test.name.clone(), problem.into()));
            }
            let [case, space] = DEFAULT_FLAGS.map(|flag| flags.contains(&flag.into()));
            let validator = validator.clone().map(|it| Validator { flags: flags.clone(), ..it });
            test.validation = (!exact).then_some((ComparisonRule::kattis(case, space), validator));
        }
        Ok(())
    }
}

/// What lies in a folder and down to this depth, in the order of the names, unless a name starts
/// with a dot. A folder that is missing has nothing.
fn entries(folder: &Path, depth: usize) -> Result<Vec<PathBuf>, Error> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true);
    let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = walk.sort_by_file_name().into_iter().filter_entry(is_visible);
    let path = |entry: Result<_, _>| entry.map(DirEntry::into_path).map_err(|it| fault(folder, it));
    entries.filter(|_| folder.exists()).map(path).collect()
}
