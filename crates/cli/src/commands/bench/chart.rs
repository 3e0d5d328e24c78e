//! The report as a chart. A ranking has a summary, bars for each workload on a scale of its own, and
//! plots of growth. A comparison in pairs has its intervals.

use dungeon_draw::internal::{Bar, Chart, IntervalRow, Line};
use dungeon_judge::wording::{count, number, seconds};
use dungeon_timing::BenchReport;
use dungeon_timing::results::{Measure, WorkloadResult};

use super::{against, wording};

const TITLE: &str = "Solvers of Dungeon Master: a shorter bar is faster";

pub(super) fn intervals(report: &BenchReport) -> String {
    let answer = against::answer(report);
    let (title, further) = answer
        .split_first()
        .map_or(("Nothing was compared", &[][..]), |(first, rest)| (first, rest));
    let mut effects = Vec::new();
    if let Some(comparison) = &report.against {
        effects.push(("overall", comparison.overall));
        effects.extend(comparison.workloads.iter().map(|row| (&*row.name, row.effect)));
    }
    let mut chart = Chart::new(title, &wording::conditions(report), effects.iter().map(|it| it.0));
    further.iter().for_each(|line| chart.line(line));
    if let Some((comparison, tolerance)) = report.against.as_ref().zip(report.tolerance) {
        chart.heading(&format!(
            "{}; the orange line is the tolerance",
            against::heading(comparison)
        ));
        let rows = effects.into_iter().map(|(label, effect)| IntervalRow {
            label,
            percentages: [effect.low, effect.change, effect.high].map(|share| share * 100.0),
            note: against::in_words(effect),
        });
        chart.intervals(&rows.collect::<Vec<_>>(), tolerance * 100.0);
    }
    chart.finish()
}

/// The solvers stand in the order of the summary in every panel.
pub(super) fn bars(report: &BenchReport) -> String {
    let solvers = || report.ranking.iter().map(|overall| &*overall.solver);
    let mut chart = Chart::new(TITLE, &wording::conditions(report), solvers());
    add_summary(&mut chart, report);
    for workload in &report.workloads {
        add_workload(&mut chart, report, workload);
    }
    for family in report.growth.chunk_by(|one, other| one.family == other.family) {
        chart.heading(&format!(
            "{}: seconds for a case (up) by its cells (across), log-log",
            family[0].family
        ));
        let lines = solvers().filter_map(|label| {
            let growth = family.iter().find(|growth| growth.solver == label)?;
            let note = growth.exponent.map(|it| format!(": exponent {it:.2}")).unwrap_or_default();
            Some(Line { label, note, points: &growth.points })
        });
        chart.log_log_plot(&lines.collect::<Vec<_>>());
    }
    chart.finish()
}

fn add_summary(chart: &mut Chart, report: &BenchReport) {
    let workloads = count(report.workloads.len(), "workload");
    chart.heading(&format!(
        "Summary: time over that of the fastest, as a geometric mean of {workloads}"
    ));
    let mut bars = Vec::new();
    for overall in &report.ranking {
        let note = match overall.mean_ratio {
            Some(ratio) => format!("{}×", number(ratio)),
            None => format!("{} on {}", overall.verdict, overall.worst_workload),
        };
        bars.push(Bar { label: &overall.solver, value: overall.mean_ratio, spread: 0.0, note });
    }
    chart.bars(&bars);
}

fn add_workload(chart: &mut Chart, report: &BenchReport, workload: &WorkloadResult) {
    chart.heading(&format!(
        "{}; median {}",
        wording::heading(workload),
        match workload.measure {
            Measure::Cpu => "CPU time",
            Measure::Wall => "wall time less waiting",
        }
    ));
    let mut bars = Vec::new();
    for result in report.ranking.iter().filter_map(|overall| workload.result(&overall.solver)) {
        let label = &result.solver;
        let Some(summary) = result.summary else {
            let note = format!("{}, not ranked", result.verdict);
            bars.push(Bar { label, value: None, spread: 0.0, note });
            continue;
        };
        let time = summary.measured_seconds;
        let mut note = format!("{} ({}×)", seconds(time.median), number(summary.measured_ratio));
        if let Some(change) = result.baseline {
            let (share, outcome) =
                (wording::percentage(change.change), wording::outcome(change, report));
            note += &format!(", {share} on the baseline: {outcome}");
        }
        bars.push(Bar { label, value: Some(time.median), spread: time.spread, note });
    }
    chart.bars(&bars);
}
