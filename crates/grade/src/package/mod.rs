//! A problem package in Kattis's format: what it says of its submissions and its limits.
//!
//! The legacy format and that of 2025-09 differ only in defaults and in the names of some keys.

mod expectation;
mod verification;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use dungeon_judge::internal::{ComparisonRule, Error};
use dungeon_run::Builder;
use expectation::Rules;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use verification::Factors;
pub use verification::{BoundingRun, Timing, Verification};

/// The MiB that the format calls a typical default.
const TYPICAL_MEMORY: u32 = 2048;

/// An opened package.
#[derive(Debug)]
pub struct Package {
    /// The folder of its example submissions.
    pub submissions: PathBuf,
    /// The YAML files that are read if they exist.
    pub files: Vec<PathBuf>,
    /// The time limit, if it states one.
    pub time_limit: Option<Duration>,
    /// The memory limit in bytes.
    pub memory: u64,
    /// That of the default output validator, with the package's flags.
    pub rule: ComparisonRule,
    factors: Factors,
    rules: Rules,
}

/// `problem.yaml`
#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    problem_format_version: Option<String>,
    limits: Option<StatedLimits>,
    validator_flags: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StatedLimits {
    time_limit: Option<Seconds>,
    time_resolution: Option<Seconds>,
    time_multipliers: Multipliers,
    time_multiplier: Option<f64>,
    time_safety_margin: Option<f64>,
    /// In MiB.
    memory: Option<NonZero<u32>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Seconds(Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let time = (1e-3..=1e6).contains(&seconds).then(|| Duration::from_secs_f64(seconds));
        time.map(Self).ok_or("expected a time from 0.001 to 1000000 seconds")
    }
}

/// `test_group.yaml`, or the legacy `testdata.yaml`
#[derive(Default, Deserialize)]
#[serde(default)]
struct TestGroup {
    output_validator_args: Vec<String>,
    output_validator_flags: String,
}

impl Package {
    /// The folder of its tests, if `folder` is a package.
    pub fn tests_of(folder: &Path) -> Option<PathBuf> {
        let has_more = ["problem.yaml", "submissions"].iter().any(|it| folder.join(it).exists());
        Some(folder.join("data")).filter(|data| has_more && data.is_dir())
    }

    /// Reads its YAML files, each of which may be missing.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join("problem.yaml");
        let Metadata { problem_format_version: version, limits, validator_flags } = read(&path)?;
        let is_legacy = version.is_none_or(|version| version.starts_with("legacy"));
        let limits = limits.unwrap_or_default();
        let Multipliers { ac_to_time_limit, time_limit_to_tle } = limits.time_multipliers;
        let (to_limit, to_too_slow) = if is_legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        let factors = Factors {
            to_limit: ac_to_time_limit.or(limits.time_multiplier).unwrap_or(to_limit),
            to_too_slow: time_limit_to_tle.or(limits.time_safety_margin).unwrap_or(to_too_slow),
            resolution: limits.time_resolution.map_or(Duration::from_secs(1), |it| it.0),
        };
        if ![factors.to_limit, factors.to_too_slow].iter().all(|it| (1.0..=1000.0).contains(it)) {
            return Err(Error::File(
                path.display().to_string(),
                "a factor for time must be from 1 to 1000".into(),
            ));
        }

        let rules = folder.join("submissions/submissions.yaml");
        let mut files = vec![path, rules.clone()];
        let mut flags = validator_flags.unwrap_or_default();
        for group in ["data", "data/sample", "data/secret"] {
            for name in ["test_group.yaml", "testdata.yaml"] {
                let group: TestGroup = read(files.push_mut(folder.join(group).join(name)))?;
                flags += &format!(
                    " {} {}",
                    group.output_validator_args.join(" "),
                    group.output_validator_flags
                );
            }
        }
        let has = |flag| flags.split_whitespace().any(|word| word == flag);
        let submissions = folder.join("submissions");
        Ok(Self {
            time_limit: limits.time_limit.map(|it| it.0),
            memory: u64::from(limits.memory.map_or(TYPICAL_MEMORY, NonZero::get)) << 20,
            rule: ComparisonRule::kattis(has("case_sensitive"), has("space_change_sensitive")),
            factors,
            rules: Rules::new(is_legacy, read(&rules)?),
            submissions,
            files,
        })
    }

    /// What is built as its submissions. Any folder but `accepted` may be empty.
    pub fn submission_paths(&self) -> Result<Vec<PathBuf>, Error> {
        let accepted = self.submissions.join("accepted");
        if visible_entries(&accepted).is_empty() {
            return Err(Error::Other(format!(
                "a package needs a solver in {}",
                accepted.display()
            )));
        }
        let mut paths = visible_entries(&self.submissions);
        paths.retain(|path| !visible_entries(path).is_empty() || Builder::is_source(path));
        paths.sort();
        Ok(paths)
    }
}

fn visible_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let entries = entries.filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    entries.map(|it| it.path()).collect()
}

fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T, Error> {
    let invalid = |error: &dyn ToString| Error::File(path.display().to_string(), error.to_string());
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(T::default()),
        Err(error) => Err(invalid(&error)),
        Ok(text) => {
            let value: Option<T> = serde_norway::from_slice(&text).map_err(|it| invalid(&it))?;
            Ok(value.unwrap_or_default())
        }
    }
}
