//! The report as a chart: a group of bars for each workload, on a scale of its own.

use dungeon_draw::internal::Chart;

use super::contender::ENGINE;
use super::report::{Entry, Race, Report};
use super::{table, units};

const TITLE: &str = "Median wall time: shorter is faster";

pub(super) fn render(report: &Report) -> String {
    let results = report.workloads.iter().flat_map(|workload| &workload.results);
    let mut chart = Chart::new(TITLE, &table::conditions(report), results.map(|it| &*it.solver));
    for workload in &report.workloads {
        add_bars(&mut chart, workload);
    }
    chart.finish()
}

fn add_bars(chart: &mut Chart, workload: &Race) {
    chart.heading(&table::heading(&workload.workload));
    let walls = workload.results.iter().filter_map(Entry::wall);
    let longest = walls.map(|wall| wall.median + wall.spread).fold(0.0, f64::max);
    for result in workload.ranking() {
        let Some(summary) = result.summary else {
            chart.missing_bar(&result.solver, &format!("{}, not ranked", result.verdict));
            continue;
        };
        let wall = summary.wall_seconds;
        let note = format!("{} ({}×)", units::seconds(wall.median), units::number(summary.ratio));
        let is_engine = result.solver.split(' ').next() == Some(ENGINE);
        chart.bar(&result.solver, wall.median / longest, wall.spread / longest, &note, is_engine);
    }
}
