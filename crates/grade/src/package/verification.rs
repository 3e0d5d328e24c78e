//! Runs a package's submissions so that their times tell which time limit fits.
//!
//! Those that must be fast enough run first. The limit follows from the slowest of them. The
//! others may then run past it by the safety factor, and are judged by the time that they used.

use std::path::Path;
use std::time::Duration;

use dungeon_judge::Verdict;
use dungeon_judge::internal::{Error, Harness, Run, Submission};
use dungeon_run::Ending;
use dungeon_stress::internal::{Report, as_seconds};
use serde::Serialize;

use super::Package;
use super::expectation::{Bound, Expectation};
use crate::grader::{Grader, Results, Row};
use crate::test_set::with_slashes;

/// The first submissions may take at least this long.
const GENEROUS: Duration = Duration::from_secs(10);

/// The margins around a time limit.
#[derive(Clone, Copy, Debug)]
pub struct Factors {
    /// From the slowest run that must pass to the time limit.
    pub to_limit: f64,
    /// From the time limit to the fastest submission that must be too slow.
    pub to_too_slow: f64,
    /// The limit is a multiple of this.
    pub(super) resolution: Duration,
}

impl Factors {
    /// The least limit that leaves this run its margin, unless the run was stopped.
    fn least_limit(self, slowest: &BoundingRun) -> Option<Duration> {
        let steps = slowest.time.mul_f64(self.to_limit).div_duration_f64(self.resolution);
        (!slowest.stopped).then(|| self.resolution.mul_f64(steps.ceil().max(1.0)))
    }
}

/// A run that bounds the time limit.
#[derive(Clone, Debug, Serialize)]
pub struct BoundingRun {
    /// The name of its submission.
    pub solver: String,
    /// The name of its test.
    pub test: String,
    /// The time that it used.
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub time: Duration,
    /// Whether it was stopped, and so would have taken longer.
    pub stopped: bool,
    /// Whether its solver ran out of memory on any test, where it might have needed any time.
    #[serde(skip)]
    ran_out_of_memory: bool,
}

/// What the submissions say of the time limit. It serialises as that of the JSON report.
#[derive(Clone, Debug, Serialize)]
pub struct Timing {
    /// The limit by which they were judged.
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub limit: Duration,
    /// The slowest run of those that must be fast enough.
    pub slowest: Option<BoundingRun>,
    /// The slowest run of the fastest of those that must be too slow.
    pub fastest_too_slow: Option<BoundingRun>,
    /// The least limit that leaves both of those their margins.
    pub suggested_seconds: Option<f64>,
    /// The least limit that leaves `slowest` its margin, unless that run was stopped.
    #[serde(skip)]
    pub least: Option<Duration>,
    /// The margins.
    #[serde(skip)]
    pub factors: Factors,
}

/// Whether a package's submissions do what it says.
pub struct Verification {
    /// One for each submission.
    pub reports: Vec<Report<Results>>,
    /// The time limit.
    pub timing: Timing,
    /// The patterns in `submissions.yaml` that fit no submission or test.
    pub idle_patterns: Vec<String>,
}

/// A submission of the package, what is asked of it, and its runs so far.
struct Entry {
    submission: Submission,
    expectation: Option<Expectation>,
    row: Row,
}

impl Package {
    /// Judges the submissions by `limit`, or else by the least one that fits.
    pub fn verify(
        &self,
        grader: &Grader,
        submissions: &[Submission],
        limit: Option<Duration>,
    ) -> Result<Verification, Error> {
        let tests = grader.set.names();
        let (mut names, mut entries) = (Vec::new(), Vec::new());
        for submission in submissions {
            let path = Path::new(&submission.name);
            let name = with_slashes(path.strip_prefix(&self.submissions).unwrap_or(path));
            let expectation = self.rules.expectation(names.push_mut(name), &tests);
            entries.push(Entry {
                submission: submission.clone(),
                expectation,
                row: Ok(Vec::new()),
            });
        }
        let timing = self.run(grader, &mut entries, limit)?;

        let (mut submissions, mut rows) = (Vec::new(), Vec::new());
        for entry in &entries {
            let submission = submissions.push_mut(with_limit(&entry.submission, timing.limit));
            let row = entry.row.clone();
            rows.push(
                row.and_then(|runs| under_limit(runs, submission).map_err(|it| it.to_string())),
            );
        }
        let mut reports = grader.report(&submissions, &rows)?;
        for (report, entry) in reports.iter_mut().zip(&entries) {
            entry.check(report, &tests);
        }
        Ok(Verification {
            reports,
            timing,
            idle_patterns: self.rules.idle_patterns(&names, &tests),
        })
    }

    /// Fills in the rows, under limits that are longer than the one that it gives.
    fn run(
        &self,
        grader: &Grader,
        entries: &mut [Entry],
        limit: Option<Duration>,
    ) -> Result<Timing, Error> {
        let factors = self.factors;
        let bounding = |entries: &[Entry], bound| -> Vec<BoundingRun> {
            entries.iter().flat_map(|entry| entry.bounding_runs(bound, grader)).collect()
        };
        let slowest = |entries: &[Entry]| {
            bounding(entries, Bound::Lower).into_iter().max_by_key(|it| it.time)
        };

        run_some(grader, entries, Entry::runs_first, GENEROUS.max(limit.unwrap_or_default()))?;
        let least = slowest(entries).and_then(|run| factors.least_limit(&run));
        let limit = limit.or(least).unwrap_or(Harness::USUAL_LIMITS.time);
        let longer = limit.max(least.unwrap_or(limit)).mul_f64(factors.to_too_slow);
        run_some(grader, entries, |entry| !entry.runs_first(), longer)?;

        let mut too_slow = bounding(entries, Bound::Upper);
        too_slow.retain(|run| run.time > limit || !run.ran_out_of_memory);
        let fastest_too_slow = too_slow.into_iter().min_by_key(|it| (it.stopped, it.time));
        let slowest = slowest(entries);
        let least = slowest.as_ref().and_then(|run| factors.least_limit(run));
        let has_margin = |limit: &Duration| {
            fastest_too_slow.as_ref().is_none_or(|it| it.time >= limit.mul_f64(factors.to_too_slow))
        };
        let suggested_seconds = least.filter(has_margin).map(|limit| limit.as_secs_f64());
        Ok(Timing { limit, slowest, fastest_too_slow, suggested_seconds, least, factors })
    }
}

impl Entry {
    /// The sets of tests whose slowest run bounds the time limit from this side.
    fn bounding_tests(&self, bound: Bound) -> impl Iterator<Item = &[usize]> {
        self.expectation.iter().flat_map(move |expectation| expectation.bounding(bound))
    }

    fn runs_first(&self) -> bool {
        let bounds = |bound| self.bounding_tests(bound).next().is_some();
        bounds(Bound::Lower) && !bounds(Bound::Upper)
    }

    fn bounding_runs(&self, bound: Bound, grader: &Grader) -> Vec<BoundingRun> {
        let runs = self.row.as_deref().unwrap_or_default();
        let bounding_run = |&test: &usize| {
            let run = runs.get(test)?;
            Some(BoundingRun {
                solver: self.submission.name.clone(),
                test: grader.set.tests[test].name.clone(),
                time: run.execution.time_used(),
                stopped: run.verdict == Verdict::TimeLimitExceeded,
                ran_out_of_memory: runs.iter().any(|it| it.verdict == Verdict::MemoryLimitExceeded),
            })
        };
        let slowest = |tests: &[usize]| {
            tests.iter().filter_map(bounding_run).max_by_key(|it| (it.stopped, it.time))
        };
        self.bounding_tests(bound).filter_map(slowest).collect()
    }

    /// Writes into the report whether the submission does what it must.
    fn check(&self, report: &mut Report<Results>, tests: &[&str]) {
        let violation = match (&self.expectation, report.verdict) {
            (_, None) => return,
            (None, _) => {
                let problem = "is in no folder that has a meaning in a pass-fail package or in submissions.yaml";
                report.error.get_or_insert(Error::Other(format!("{} {problem}", report.solver)));
                return;
            }
            (_, Some(Verdict::CompileError)) => Some("does not build".into()),
            (Some(expectation), _) => expectation.violation(&report.details.runs, tests),
        };
        report.details.as_expected = Some(violation.is_none());
        report.details.violation = violation;
    }
}

fn run_some(
    grader: &Grader,
    entries: &mut [Entry],
    is_chosen: fn(&Entry) -> bool,
    limit: Duration,
) -> Result<(), Error> {
    let chosen: Vec<_> = entries.iter_mut().filter(|entry| is_chosen(entry)).collect();
    let submissions: Vec<_> = chosen.iter().map(|it| with_limit(&it.submission, limit)).collect();
    for (entry, row) in chosen.into_iter().zip(grader.run(&submissions)?) {
        entry.row = row;
    }
    Ok(())
}

fn with_limit(submission: &Submission, limit: Duration) -> Submission {
    let mut submission = submission.clone();
    if let Ok(harness) = &mut submission.harness {
        harness.limits.time = limit;
    }
    submission
}

/// Turns runs under a longer limit into runs under the submission's own.
fn under_limit(mut runs: Vec<Run>, submission: &Submission) -> Result<Vec<Run>, Error> {
    let Ok(harness) = &submission.harness else { return Ok(runs) };
    let limit = harness.limits.time;
    for run in runs.iter_mut().filter(|run| run.verdict != Verdict::TimeLimitExceeded) {
        if run.execution.time_used() > limit {
            run.execution.ending = Ending::TimedOut;
            (run.verdict, run.difference) = (Verdict::TimeLimitExceeded, None);
        } else if run.execution.own_time() > limit {
            // It has waited for something, and only a run can tell whether the wall limit allows that.
            *run = harness.test(&run.cases)?;
        }
    }
    Ok(runs)
}
