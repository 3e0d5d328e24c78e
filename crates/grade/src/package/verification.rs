//! Runs a package's submissions so that their times tell which time limit fits.
//!
//! Those that must be fast enough run first. The limit follows from the slowest of them. The
//! others may then run past it by the safety factor, and are judged by the time that they used.

use std::time::Duration;

use dungeon_judge::Verdict;
use dungeon_judge::internal::{Error, Submission};
use dungeon_run::{BuildFailure, Ending};
use dungeon_stress::internal::Report;

use super::Package;
use super::expectation::{Bound, Expectation};
use super::settings::fault;
use crate::grader::{Grader, Grades, Results, Row};
use crate::timing::{BoundingRun, Factors, Timing};

/// The first submissions may take at least this long.
const GENEROUS: Duration = Duration::from_secs(10);

impl Package {
    /// Judges its own submissions by the user's `limit`, or the stated one, or the least that fits.
    pub fn verify<'a>(
        &self,
        grader: &Grader<'a>,
        own: &[Submission],
        limit: Option<Duration>,
    ) -> Result<Grades<'a>, Error> {
        let accepted = self.data.with_file_name("submissions").join("accepted");
        if !self.submissions.iter().any(|path| path.starts_with(&accepted)) {
            return Err(fault(&accepted, "a package needs a solver here"));
        }
        let mut entries = self.entries(own);
        let timing = self.run(grader, &mut entries, limit.or(self.time_limit))?;

        let mut rows: Vec<_> = entries.into_iter().map(|entry| entry.row).collect();
        for run in rows.iter_mut().flatten().flatten() {
            if run.execution.cpu > timing.limit {
                run.execution.ending = Ending::TimedOut;
                (run.verdict, run.difference) = (Verdict::TimeLimitExceeded, None);
            }
        }
        let mut grades = grader.report(&self.limited(own, timing.limit)?, &rows)?;
        // A limit of the user's is no fault of the package, and neither is an expected failure.
        grades.has_finding = !timing.has_margins && limit.is_none();
        for (report, expectation) in grades.solvers.iter_mut().zip(&self.expectations) {
            check(report, expectation);
            grades.has_finding |= report.details.violation.is_some();
        }
        Ok(Grades { time_limit: Some(timing), ..grades })
    }

    /// The time limit of a package that states none, which its own submissions give. Without any,
    /// it is the usual one.
    pub fn infer_limit(&self, grader: &Grader, own: &[Submission]) -> Result<Duration, Error> {
        let mut entries = self.entries(own);
        entries.retain(|entry| entry.bounds(Bound::Lower));
        let limit = self.run(grader, &mut entries, None)?.limit;
        for entry in &entries {
            let is_stopped = entry.bounding_runs(Bound::Lower, grader).iter().any(|it| it.stopped);
            if entry.row.as_ref().map_err(|it| Error::Other(it.clone()))?.is_empty() || is_stopped {
                return Err(Error::Other(format!("{} could not be timed", entry.submission.name)));
            }
        }
        Ok(limit)
    }

    /// The solvers under this time limit, and under the package's limits on code and output.
    pub fn limited(&self, all: &[Submission], time: Duration) -> Result<Vec<Submission>, Error> {
        let most_code = self.problem.number("/limits/code", 1.0)?;
        let mut solvers = all.to_vec();
        for solver in &mut solvers {
            let bytes: u64 = solver.sources().flat_map(|it| it.metadata()).map(|it| it.len()).sum();
            if let Some(most) = most_code.filter(|most| bytes as f64 > most * 1024.0) {
                let problem = format!("the code has {bytes} bytes, but the limit is {most} KiB");
                solver.harness = Err(BuildFailure::Source(problem));
            } else if let Ok(harness) = &mut solver.harness {
                (harness.limits.time, harness.output_per_case) = (time, 0);
            }
        }
        Ok(solvers)
    }

    fn factors(&self) -> Result<Factors, Error> {
        let factor = |key| self.problem.number(&format!("/limits/{key}"), 1.0);
        let lower = factor("time_multipliers/ac_to_time_limit")?.or(factor("time_multiplier")?);
        let upper = factor("time_multipliers/time_limit_to_tle")?.or(factor("time_safety_margin")?);
        let resolution = self.problem.seconds("/limits/time_resolution")?;
        let is_legacy = self.problem.is_legacy();
        Ok(Factors {
            to_limit: lower.unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
            to_too_slow: upper.unwrap_or(if is_legacy { 2.0 } else { 1.5 }),
            resolution: resolution.unwrap_or(Duration::from_secs(1)),
        })
    }

    fn entries<'a>(&'a self, own: &'a [Submission]) -> Vec<Entry<'a>> {
        let entry = |(submission, expectation)| Entry { submission, expectation, row: Ok(vec![]) };
        own.iter().zip(&self.expectations).map(entry).collect()
    }

    /// Fills in the rows, under limits that are longer than the one that it gives.
    fn run(
        &self,
        grader: &Grader,
        entries: &mut [Entry],
        stated: Option<Duration>,
    ) -> Result<Timing, Error> {
        let factors = self.factors()?;
        let (mut are_first, mut allowed) = (true, GENEROUS.max(stated.unwrap_or_default()));
        loop {
            let due: Vec<_> = entries.iter_mut().filter(|it| it.is_first() == are_first).collect();
            let solvers: Vec<_> = due.iter().map(|entry| entry.submission.clone()).collect();
            let rows = grader.run(&self.limited(&solvers, allowed)?)?;
            due.into_iter().zip(rows).for_each(|(entry, row)| entry.row = row);
            let runs = |bound| entries.iter().flat_map(move |it| it.bounding_runs(bound, grader));
            let slowest = runs(Bound::Lower).max_by_key(|run| run.time);
            let fastest = runs(Bound::Upper).min_by_key(|run| (run.stopped, run.time));
            let timing = Timing::new(slowest, fastest, stated, factors);
            // A later one may have to be fast enough on some tests, and so raise the limit again.
            let longest = timing.limit.max(timing.least.unwrap_or_default());
            let needed = longest.mul_f64(factors.to_too_slow);
            if !are_first && needed <= allowed {
                return Ok(timing);
            }
            (are_first, allowed) = (false, needed);
        }
    }
}

/// A submission of the package, what is asked of it, and its runs so far.
struct Entry<'a> {
    submission: &'a Submission,
    expectation: &'a Expectation,
    row: Row,
}

impl Entry<'_> {
    fn bounds(&self, bound: Bound) -> bool {
        self.expectation.bounding(bound).next().is_some()
    }

    fn is_first(&self) -> bool {
        self.bounds(Bound::Lower) && !self.bounds(Bound::Upper)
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
            })
        };
        let slowest = |tests: &[usize]| {
            tests.iter().filter_map(bounding_run).max_by_key(|it| (it.stopped, it.time))
        };
        self.expectation.bounding(bound).filter_map(slowest).collect()
    }
}

/// Writes into the report whether the submission does what it must.
fn check(report: &mut Report<Results>, expectation: &Expectation) {
    report.details.violation = match report.verdict {
        None => return,
        Some(_) if expectation.asks_nothing() => {
            let problem = "is in no folder with a meaning, and submissions.yaml asks nothing of it";
            report.error.get_or_insert(Error::Other(format!("{} {problem}", report.solver)));
            return;
        }
        Some(Verdict::CompileError) => Some("does not build".into()),
        Some(_) => expectation.violation(&report.details.runs),
    };
    report.details.as_expected = Some(report.details.violation.is_none());
}
