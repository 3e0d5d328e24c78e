//! Compares a benchmark with the report of an earlier one.
//!
//! A machine may be slower or busier than it was. The reference solver and the reading of the file
//! ran in both benchmarks, so they tell by how much, and no solver is blamed for that.

use serde::Serialize;

use super::entrant::REFERENCE;
use super::report::{SolverResult, WorkloadResult};
use super::statistics::{Estimate, median};

/// However steady the runs were, starting a process varies by about this much.
const LEAST_NOISE_SECONDS: f64 = 0.001;

/// One solver on one workload, then and now.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Change {
    /// The median wall time in the baseline.
    pub before_seconds: f64,
    /// What that would be on the machine as it is now.
    pub expected_seconds: f64,
    /// The median now over the expected one, less 1.
    pub change: f64,
    /// `slower`, `faster` or `same`.
    pub outcome: &'static str,
    /// Whether it fails the benchmark.
    pub is_regression: bool,
}

/// What the controls show of the machine, now against then, by one statistic of their runs.
struct Controls {
    statistic: fn(Estimate) -> f64,
    /// How many times as long the reference takes, and at least 1.
    slowdown: f64,
    /// The further seconds that reading the file takes.
    extra_reading: f64,
    /// The reference's wall time over its CPU time, now and in the baseline. Programs that wait for
    /// a core are not all held up alike, so a difference within this factor shows nothing.
    waiting: [f64; 2],
}

impl Controls {
    fn new(now: &WorkloadResult, before: &WorkloadResult, statistic: fn(Estimate) -> f64) -> Self {
        let reference =
            |workload: &WorkloadResult| workload.result(REFERENCE)?.wall().map(statistic);
        let slowdown =
            reference(now).zip(reference(before)).map_or(1.0, |(now, old)| now / old).max(1.0);
        let reads = now.read().map(statistic).zip(before.read().map(statistic));
        let extra_reading = reads.map_or(0.0, |(now, old)| now - old * slowdown).max(0.0);
        let waiting = [now, before].map(WorkloadResult::waiting);
        Self { statistic, slowdown, extra_reading, waiting }
    }

    fn change(&self, now: &SolverResult, before: &SolverResult, tolerance: f64) -> Option<Change> {
        let now = now.wall().map(self.statistic)?;
        let before = before.wall().map(self.statistic)?;
        let expected = before * self.slowdown + self.extra_reading;
        let exceeds = |long: f64, short: f64| {
            long > short * (1.0 + tolerance) && long > short + LEAST_NOISE_SECONDS
        };
        let [waiting_now, waiting_before] = self.waiting;
        let outcome = if exceeds(now, expected * waiting_now) {
            "slower"
        } else if exceeds(before / waiting_before, now) {
            "faster"
        } else {
            "same"
        };
        Some(Change {
            before_seconds: before,
            expected_seconds: expected,
            change: now / expected - 1.0,
            outcome,
            is_regression: outcome == "slower",
        })
    }
}

impl WorkloadResult {
    /// Gives each solver that has a time in both its [`Change`]. The reference is only a control.
    pub(super) fn compare(&mut self, before: &Self, tolerance: f64) {
        let by_median = Controls::new(self, before, |runs| runs.median);
        let by_least = Controls::new(self, before, |runs| runs.least);
        // Noise seldom moves both the median and the quickest run.
        let change = |now: &SolverResult| {
            let before = before.result(&now.solver)?;
            let change = by_median.change(now, before, tolerance)?;
            let is_confirmed = by_least.change(now, before, tolerance)?.outcome == change.outcome;
            let unchanged = Change { outcome: "same", is_regression: false, ..change };
            Some(if is_confirmed { change } else { unchanged })
        };
        // Whoever has added a solver is testing that, and not our engine.
        let tests_engine = self.results.iter().all(|it| it.is_engine() || it.is_reference());
        for result in self.results.iter_mut().filter(|result| !result.is_reference()) {
            let counts = tests_engine || !result.is_engine();
            result.baseline =
                change(result).map(|it| Change { is_regression: it.is_regression && counts, ..it });
        }
    }

    /// How many times its CPU time the reference took. It is near 1 on a quiet machine.
    pub fn waiting(&self) -> f64 {
        let runs = self.result(REFERENCE).into_iter().flat_map(|reference| &reference.runs);
        // Some systems count CPU time in ticks, and give 0 for a short run.
        let ratios =
            runs.filter(|run| run.cpu_seconds > 0.0).map(|run| run.wall_seconds / run.cpu_seconds);
        median(ratios).unwrap_or(1.0).max(1.0)
    }
}
