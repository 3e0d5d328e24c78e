//! The phrases that the tables, the chart and the warnings share.

use dungeon_judge::wording::{count, decimals, listed, number, time_unit};
use dungeon_timing::BenchReport;
use dungeon_timing::results::{
    Change, Comparison, Estimate, Inseparable, Measure, SolverResult, Trend, WallTimeReason,
    WorkloadResult,
};

use crate::report::solver::REFUSED_ACCESS;

/// Stands where reading and searching cannot be told apart.
pub(super) const NOT_TOLD_APART: &str = "?";

/// A count or rate, in thousands or millions where that is shorter.
pub(super) fn abbreviated(value: f64) -> String {
    match value {
        999_500.0.. => number(value / 1e6) + "M",
        999.5.. => number(value / 1e3) + "k",
        _ => number(value),
    }
}

/// A share as a percentage with its sign, such as `+4.3%`.
pub(super) fn percentage(share: f64) -> String {
    // Adding zero takes the sign off one that was rounded up from below.
    format!("{:+.1}%", (share * 1000.0).round() / 10.0 + 0.0)
}

pub(super) fn time_with_spread(time: Estimate) -> String {
    let (factor, unit) = time_unit(time.median);
    with_spread(time, factor, unit)
}

/// Such as `12.3 ± 0.4 ms`, where `factor` turns the figures into that unit.
pub(super) fn with_spread(estimate: Estimate, factor: f64, unit: &str) -> String {
    let (median, spread) = (estimate.median * factor, estimate.spread * factor);
    let decimals = decimals(median);
    format!("{median:.decimals$} ± {spread:.decimals$} {unit}")
}

/// The machine and the method, in a line.
pub(super) fn conditions(report: &BenchReport) -> String {
    let mut parts = vec![format!("{} with {}", report.machine, report.instructions)];
    parts.extend((!report.is_paired).then(|| count(report.runs, "run")));
    parts.extend(report.seed.map(|seed| format!("seed {seed}")));
    parts.extend(report.interrupted.then(|| "interrupted".into()));
    parts.join("; ")
}

pub(super) fn heading(WorkloadResult { identity, .. }: &WorkloadResult) -> String {
    let megabytes = number(identity.megabytes());
    format!("{}: {}, {megabytes} MB", identity.name, count(identity.cases, "case"))
}

pub(super) fn measure(measure: Measure) -> &'static str {
    match measure {
        Measure::Cpu => "CPU time",
        Measure::Wall => "wall time",
    }
}

/// The measure, and why it is wall time if it is.
pub(super) fn measure_and_reason(by: Measure, reason: Option<WallTimeReason>) -> String {
    let reason = match reason {
        None => return measure(by).into(),
        Some(WallTimeReason::Threads) => "one of the solvers uses several threads",
        Some(WallTimeReason::Sleep) => "one solver sleeps or waits more than another",
        Some(WallTimeReason::CoarseCpuTime) => "this system counts CPU time coarsely",
    };
    format!("{} less the waiting for a core, since {reason}", measure(by))
}

/// As the user would write it.
pub(super) fn tolerance(report: &BenchReport) -> String {
    format!("{}%", (report.tolerance.unwrap_or(0.0) * 100.0) as f32)
}

/// What a change from the baseline amounts to.
pub(super) fn outcome(change: Change, report: &BenchReport) -> &'static str {
    match change.trend {
        Trend::Same if Some(change.change.abs()) <= report.tolerance => "within tolerance",
        Trend::Same => "within noise",
        _ if change.is_regression => "SLOWER",
        trend => trend.name(),
    }
}

/// If the solver failed: `start`, its verdict and the cause, and then how to shrink the input.
pub(super) fn failure(start: &str, result: &SolverResult) -> Vec<String> {
    let Some(failure) = &result.failure else { return Vec::new() };
    // A compiler gives many lines. The first with an error tells the most.
    let cause = failure.lines().find(|line| line.contains("error")).unwrap_or(failure);
    let mut lines = vec![format!("{} {start}: {}, {cause}", result.solver, result.verdict)];
    lines.extend(result.refused_access.then(|| format!("{}: {REFUSED_ACCESS}", result.solver)));
    lines.extend(result.saved.iter().map(|it| format!("To find the smallest case: {}", it.shrink)));
    lines
}

/// Why reading and searching could not be told apart, wherever a table has the mark for that.
pub(super) fn not_told_apart<'a>(
    results: impl Iterator<Item = &'a SolverResult> + Clone,
) -> Vec<String> {
    let mut notes = Vec::new();
    for (unknown, reason) in [
        (Inseparable::NoQuicker, "the solver is hardly quicker on a copy with S and E walled in"),
        (Inseparable::TooShort, "reading is lost in the time to start up"),
        (Inseparable::Failed, "the solver failed on a copy with S and E walled in"),
        (Inseparable::TooLarge, "the file is too large to copy"),
    ] {
        if results.clone().any(|result| result.split.is_some_and(|it| it.unknown == Some(unknown)))
        {
            notes.push(format!(
                "{NOT_TOLD_APART} Reading and searching cannot be told apart, since {reason}."
            ));
        }
    }
    notes
}

/// Why the times may not be trusted. Each kind of warning comes once.
pub(super) fn warnings(report: &BenchReport) -> Vec<String> {
    let (mut short, mut noisy) = (Vec::new(), Vec::new());
    if let Some(Comparison { start_up_seconds, workloads, .. }) = &report.against {
        for workload in workloads {
            if workload.old_seconds.max(workload.new_seconds) < 2.0 * start_up_seconds {
                short.push(workload.name.clone());
            }
        }
    }
    for (workload, result) in report.results().filter(|_| !report.is_paired) {
        let place = format!("{} on {}", result.solver, workload.identity.name);
        match result.summary {
            Some(summary) if summary.wall_seconds.is_too_short() => short.push(place),
            Some(summary) if summary.measured_seconds.is_noisy() => noisy.push(place),
            _ => {}
        }
    }
    let mut warnings = Vec::new();
    if !short.is_empty() {
        let places = listed(short);
        warnings.push(format!("starting up is much of a run: {places}; use larger workloads"));
    }
    if !noisy.is_empty() {
        let places = listed(noisy);
        warnings.push(format!("noisy runs: {places}; stop other programs or raise --runs"));
    }
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_rounded_as_people_would() {
        assert_eq!([-0.0001, 0.0432, -0.5].map(percentage), ["+0.0%", "+4.3%", "-50.0%"]);
        assert_eq!(
            [0.5, 999.6, 45_678.0, 999_999.0].map(abbreviated),
            ["0.50", "1.00k", "45.7k", "1.00M"]
        );
    }
}
