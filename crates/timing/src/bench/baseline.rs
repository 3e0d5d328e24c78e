//! Compares a benchmark with the report of an earlier one.
//!
//! A machine may be faster or slower than it was. The reference solver ran in both benchmarks, so
//! each solver's time is expected to have changed by the same factor as the reference's.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use dungeon_judge::internal::Error;
use dungeon_judge::wording::{count, listed};
use dungeon_stress::internal::FORMAT_VERSION;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use super::report::Hardware;
use super::results::{
    Change, Estimate, Identity, Measure, TimedRun, Trend, WorkloadResult, sleeps,
};
use super::{ENGINE_COMMAND, Entrant, REFERENCE_COMMAND, Role, Workload};

/// However steady the runs were, starting a process varies by about this much.
const LEAST_NOISE_SECONDS: f64 = 0.001;

/// What a comparison needs of a stored report.
#[derive(Debug, Deserialize)]
pub struct Baseline {
    #[serde(rename = "format_version", deserialize_with = "known_version")]
    _version: (),
    machine: Hardware,
    /// Whether it has only the workloads that had finished by a Ctrl-C.
    #[serde(default)]
    interrupted: bool,
    pub(super) seed: Option<u64>,
    workloads: Vec<StoredWorkload>,
}

#[derive(Debug, Deserialize)]
struct StoredWorkload {
    #[serde(flatten)]
    identity: Identity,
    results: Vec<StoredResult>,
    #[serde(default)]
    control_runs: Vec<TimedRun>,
}

#[derive(Debug, Deserialize)]
struct StoredResult {
    solver: String,
    command: String,
    runs: Vec<TimedRun>,
}

fn known_version<'de, D: Deserializer<'de>>(field: D) -> Result<(), D::Error> {
    match u32::deserialize(field)? {
        FORMAT_VERSION => Ok(()),
        other => Err(D::Error::custom(format_args!(
            "it has the format version {other}, and this release knows {FORMAT_VERSION}"
        ))),
    }
}

impl Baseline {
    /// Reads a JSON report of any release. Any other file is refused at its first wrong byte.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let read = || -> io::Result<Self> {
            let mut text = BufReader::new(File::open(path)?);
            let has_mark = text.fill_buf()?.starts_with("\u{feff}".as_bytes());
            text.consume(if has_mark { 3 } else { 0 });
            let baseline: Self = serde_json::from_reader(text).map_err(|error| {
                io::Error::other(format!("it is not a JSON report of bench: {error}"))
            })?;
            if baseline.workloads.iter().all(|workload| workload.reference_runs().is_empty()) {
                let problem =
                    "it has no times of the reference solver, as a report of pairs has none";
                return Err(io::Error::other(problem));
            }
            Ok(baseline)
        };
        read().map_err(|it| {
            Error::Other(format!("cannot read the baseline {}: {it}", path.display()))
        })
    }

    /// In the order in which they ran.
    pub fn workloads(&self) -> impl Iterator<Item = &Identity> {
        self.workloads.iter().map(|workload| &workload.identity)
    }

    /// Fails if a comparison of these would test nothing, or the wrong thing. Gives what weakens it.
    pub fn check(&self, workloads: &[Workload], solvers: &[Entrant]) -> Result<Vec<String>, Error> {
        let fail = |message| Err(Error::Other(message));
        let (mut shared, mut untimed) = (Vec::new(), Vec::new());
        for workload @ Workload { name, .. } in workloads {
            let Some(stored) = self.workloads.iter().find(|it| it.identity.name == *name) else {
                untimed.push(name.clone());
                continue;
            };
            let Identity { recipe, cases, bytes, .. } = &stored.identity;
            let before = recipe.clone().unwrap_or_else(|| describe_file(*cases, *bytes));
            let now = workload.contents();
            if before != now {
                return fail(format!(
                    "{name} is not as in the baseline: it was {before}, and is {now}"
                ));
            }
            shared.push(stored);
        }
        if shared.is_empty() {
            let stored = listed(self.workloads().map(|it| &it.name));
            return fail(format!(
                "the baseline has none of these workloads, so nothing was compared; it has {stored}"
            ));
        }

        let mut is_any_compared = solvers.is_empty();
        for Entrant { name, .. } in solvers {
            for stored in &shared {
                if stored.runs(name).is_empty() || stored.reference_runs().is_empty() {
                    untimed.push(format!("{name} on {}", stored.identity.name));
                } else {
                    is_any_compared = true;
                }
            }
        }
        let stored = self.users_solvers();
        if !is_any_compared {
            return fail(format!(
                "the baseline has no time for {}, so nothing was compared; solvers are matched by \
                 name, and it has {}",
                listed(solvers.iter().map(|solver| &solver.name)),
                if stored.is_empty() { "only ours".into() } else { listed(&stored) }
            ));
        }
        let absent =
            stored.iter().filter(|&&name| solvers.iter().all(|solver| solver.name != name));
        let machine = (self.machine != Hardware::this()).then_some(&self.machine);
        let finished = self.workloads().filter(|_| self.interrupted).map(|it| &it.name);
        let mut warnings = Vec::new();
        for (start, list) in [
            ("the baseline was interrupted, and has only", listed(finished)),
            ("the baseline is from another machine:", listed(machine)),
            ("the baseline has no time for", listed(untimed)),
            ("the baseline has solvers that are not named now:", listed(absent)),
        ] {
            warnings.extend((!list.is_empty()).then(|| format!("{start} {list}")));
        }
        Ok(warnings)
    }

    /// The names of its solvers, other than ours.
    fn users_solvers(&self) -> BTreeSet<&str> {
        let is_ours = |it: &StoredResult| {
            [ENGINE_COMMAND, REFERENCE_COMMAND].iter().any(|ours| it.command.starts_with(ours))
        };
        let results = self.workloads.iter().flat_map(|workload| &workload.results);
        results.filter(|it| !is_ours(it)).map(|it| &*it.solver).collect()
    }

    /// Gives each solver that has a time in both its [`Change`]. The reference is only a control.
    pub(super) fn compare(&self, now: &mut WorkloadResult, tolerance: f64) {
        let Some(before) = self.workloads.iter().find(|it| it.identity == now.identity) else {
            return;
        };
        let reference_now = now.reference_runs().to_vec();
        // Whoever has added a solver is testing that, and not our engine.
        let tests_engine = now.results.iter().all(|it| it.role != Role::User);
        for result in now.results.iter_mut().filter(|result| result.role != Role::Reference) {
            let runs = Runs {
                before: before.runs(&result.solver),
                now: &result.runs,
                reference_before: before.reference_runs(),
                reference_now: &reference_now,
            };
            result.baseline = runs.change(tolerance);
            if let Some(change) = &mut result.baseline {
                change.is_regression &= tests_engine || result.role == Role::User;
            }
        }
    }
}

/// What must agree for two files of one name to be the same workload.
pub(super) fn describe_file(cases: u64, bytes: u64) -> String {
    format!("{} in {}", count(cases, "case"), count(bytes, "byte"))
}

impl StoredWorkload {
    fn runs(&self, solver: &str) -> &[TimedRun] {
        self.results.iter().find(|it| it.solver == solver).map_or(&[], |it| &it.runs)
    }

    fn reference_runs(&self) -> &[TimedRun] {
        let row = self.results.iter().find(|it| it.command == REFERENCE_COMMAND);
        row.map_or(&self.control_runs, |row| &row.runs)
    }
}

/// Of one workload, in the baseline and now.
struct Runs<'a> {
    before: &'a [TimedRun],
    now: &'a [TimedRun],
    reference_before: &'a [TimedRun],
    reference_now: &'a [TimedRun],
}

impl Runs<'_> {
    /// CPU time decides. It does not show sleep, so a solver that sleeps must pass by wall time too.
    fn change(&self, tolerance: f64) -> Option<Change> {
        let usual = self.change_by(Measure::USUAL, tolerance)?;
        if !usual.is_regression && sleeps(self.now, self.reference_now) {
            return self.change_by(Measure::Wall, tolerance);
        }
        Some(usual)
    }

    fn change_by(&self, measure: Measure, tolerance: f64) -> Option<Change> {
        let (before, now) = (measure.estimate(self.before)?, measure.estimate(self.now)?);
        let reference_before = measure.estimate(self.reference_before)?;
        let reference_now = measure.estimate(self.reference_now)?;
        let expected = |of: fn(Estimate) -> f64| {
            // A report from Windows has no CPU time for a short run.
            let machine =
                Some(of(reference_now) / of(reference_before)).filter(|it| it.is_normal());
            of(before) * machine.unwrap_or(1.0)
        };
        let exceeds = |long: f64, short: f64| {
            long > short * (1.0 + tolerance) && long > short + LEAST_NOISE_SECONDS
        };
        // Noise seldom moves both the median and the quickest run.
        let times = [(now.median, expected(|it| it.median)), (now.least, expected(|it| it.least))];
        let trend = if times.iter().all(|&(now, expected)| exceeds(now, expected)) {
            Trend::Slower
        } else if times.iter().all(|&(now, expected)| exceeds(expected, now)) {
            Trend::Faster
        } else {
            Trend::Same
        };
        let (now_seconds, expected_seconds) = times[0];
        Some(Change {
            measure,
            before_seconds: before.median,
            expected_seconds,
            now_seconds,
            change: now_seconds / expected_seconds - 1.0,
            trend,
            is_regression: trend == Trend::Slower,
        })
    }
}
