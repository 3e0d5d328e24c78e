//! Compares a new solver with an old one, from runs that were made in pairs.
//!
//! Whatever slows the machine slows both runs of a pair alike, so it drops out of their ratio. Each
//! pair has other cases, so the ratios also scatter as the cases do, and their interval covers both.
//! A workload's change is the median ratio, and the overall change is the geometric mean of those.

use serde::Serialize;

use super::results::{Measure, SolverResult, Trend, WallTimeReason, WorkloadResult};
use super::statistics::{Interval, RISK};

/// A new solver against an old one.
#[derive(Debug, Serialize)]
pub struct Comparison {
    /// The names of the two.
    pub new: String,
    pub old: String,
    /// The time that decides, and why that is wall time, if it is.
    pub measure: Measure,
    pub wall_time_reason: Option<WallTimeReason>,
    /// What the slower of the two needs just to start.
    pub start_up_seconds: f64,
    /// Over all of `workloads`.
    pub overall: Effect,
    /// Those on which both were right.
    pub workloads: Vec<PairedWorkload>,
    /// Each solver's peak on the workload where that is highest.
    pub old_peak_memory_bytes: f64,
    pub new_peak_memory_bytes: f64,
}

/// The two solvers on one workload.
#[derive(Debug, Serialize)]
pub struct PairedWorkload {
    pub name: String,
    /// Those of one run.
    pub cases: u64,
    /// Whether each pair had other cases. If not, the interval covers noise alone.
    pub fresh_cases: bool,
    pub pairs: usize,
    /// The median times.
    pub old_seconds: f64,
    pub new_seconds: f64,
    /// The intervals of all the workloads hold together with 95% confidence.
    #[serde(flatten)]
    pub effect: Effect,
}

/// The new time over the old, less 1, with its confidence interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Effect {
    pub change: f64,
    pub low: f64,
    pub high: f64,
    /// `Same` if the interval holds 0.
    #[serde(rename = "outcome")]
    pub trend: Trend,
    /// Whether the whole interval is over the tolerance.
    pub is_regression: bool,
    /// Whether the change is over the tolerance, but its interval reaches under it.
    pub is_undecided: bool,
}

impl Effect {
    /// From the logarithm of the ratio.
    fn new(Interval { low, middle, high }: Interval, tolerance: f64) -> Self {
        let (low, change, high) = (low.exp_m1(), middle.exp_m1(), high.exp_m1());
        let trend = match (low > 0.0, high < 0.0) {
            (true, _) => Trend::Slower,
            (_, true) => Trend::Faster,
            _ => Trend::Same,
        };
        let is_regression = low > tolerance;
        Self {
            change,
            low,
            high,
            trend,
            is_regression,
            is_undecided: change > tolerance && !is_regression,
        }
    }
}

/// Any of several workloads can fail a solver, so they share the risk (Bonferroni).
fn risk_of_each(workloads: usize) -> f64 {
    RISK / workloads.max(1) as f64
}

/// The pairs that each of so many workloads needs for an interval. It is even, so that each solver
/// goes first as often.
pub(super) fn fewest_pairs(workloads: usize) -> u32 {
    Interval::fewest_values(risk_of_each(workloads)).next_multiple_of(2)
}

/// A workload on which both solvers were timed.
struct Timed<'a> {
    workload: &'a WorkloadResult,
    new: &'a SolverResult,
    old: &'a SolverResult,
}

impl Comparison {
    /// Each workload has the results of the new solver and of the old, in that order. `None` if
    /// there is none on which both were right.
    pub(super) fn of(workloads: &[WorkloadResult], tolerance: f64) -> Option<Self> {
        let mut timed = Vec::new();
        for workload in workloads {
            if let [new, old] = &workload.results[..]
                && new.summary.and(old.summary).is_some()
            {
                timed.push(Timed { workload, new, old });
            }
        }
        let wall_time_reason = timed.iter().find_map(|it| it.workload.wall_time_reason);
        let measure = Measure::given(wall_time_reason);
        let (mut rows, mut parts) = (Vec::new(), Vec::new());
        let (mut old_peak_memory_bytes, mut new_peak_memory_bytes) = (0.0, 0.0);
        for Timed { workload, new, old } in &timed {
            let mut log_ratios = Vec::new();
            for (new, old) in new.runs.iter().zip(&old.runs) {
                log_ratios.push((measure.seconds(new) / measure.seconds(old)).ln());
            }
            parts.push(Interval::of_median(log_ratios.clone(), RISK)?);
            rows.push(PairedWorkload {
                name: workload.identity.name.clone(),
                cases: workload.identity.cases,
                fresh_cases: workload.fresh_cases,
                pairs: log_ratios.len(),
                old_seconds: measure.estimate(&old.runs)?.median,
                new_seconds: measure.estimate(&new.runs)?.median,
                effect: Effect::new(
                    Interval::of_median(log_ratios, risk_of_each(timed.len()))?,
                    tolerance,
                ),
            });
            old_peak_memory_bytes =
                old.summary?.peak_memory_bytes.median.max(old_peak_memory_bytes);
            new_peak_memory_bytes =
                new.summary?.peak_memory_bytes.median.max(new_peak_memory_bytes);
        }
        let Timed { new, old, .. } = timed.first()?;
        let start_ups = [new, old].into_iter().filter_map(|solver| solver.start_up);
        Some(Self {
            new: new.solver.clone(),
            old: old.solver.clone(),
            measure,
            wall_time_reason,
            start_up_seconds: start_ups.map(|run| measure.seconds(&run)).fold(0.0, f64::max),
            overall: Effect::new(Interval::of_mean(&parts)?, tolerance),
            workloads: rows,
            old_peak_memory_bytes,
            new_peak_memory_bytes,
        })
    }

    /// Whether the new solver is too slow, overall or on one workload.
    pub fn is_regression(&self) -> bool {
        self.overall.is_regression || self.workloads.iter().any(|it| it.effect.is_regression)
    }
}
