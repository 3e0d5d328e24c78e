//! The tables of a benchmark that ranks solvers, and the CSV of any benchmark.

use anyhow::Result;
use dungeon_judge::wording::{count, number};
use dungeon_timing::results::{
    Effect, Estimate, Measure, SolverResult, Split, Summary, WorkloadResult,
};
use dungeon_timing::{BenchReport, Role};

use super::wording;
use crate::report::table::{Cell, Markup, Table};

/// One solver on one workload.
#[derive(Clone, Copy)]
struct Row<'a> {
    workload: &'a WorkloadResult,
    result: &'a SolverResult,
}

/// A row for each solver on each of these workloads, by rank.
fn table<'a>(report: &BenchReport, workloads: &'a [WorkloadResult]) -> Table<Row<'a>> {
    let rows = |workload: &'a WorkloadResult| {
        workload.ranking().into_iter().map(move |result| Row { workload, result })
    };
    let mut table = Table::of(workloads.iter().flat_map(rows));
    table.stored("workload", |it| Cell::path(&it.workload.identity.name));
    table.stored("cases", |it| Cell::count(it.workload.identity.cases));
    table.stored("bytes", |it| Cell::count(it.workload.identity.bytes));
    table.stored("read_seconds", |it| Cell::seconds(it.workload.read()?.median));
    table.column("solver", "solver", |it| Cell::text(&it.result.solver));
    table.stored("verdict", |it| Cell::text(it.result.verdict));

    let time = |time: Estimate| Cell::figure(wording::time_with_spread(time), time.median);
    let summary = |row: Row| -> Option<Summary> { row.result.summary };
    table.column("wall time", "wall_seconds", |it| {
        summary(it).map_or(Cell::missing(it.result.verdict), |summary| time(summary.wall_seconds))
    });
    table.stored("wall_spread", |it| Cell::seconds(summary(it)?.wall_seconds.spread));
    if workloads.iter().any(|workload| workload.measure == Measure::Wall) {
        table.shown("less waiting", |it| Cell::seconds(summary(it)?.measured_seconds.median));
    }
    table.column("CPU time", "cpu_seconds", |it| time(summary(it)?.cpu_seconds));
    table.stored("cpu_spread", |it| Cell::seconds(summary(it)?.cpu_seconds.spread));
    table.column("peak memory", "peak_memory_bytes", |it| {
        let bytes = summary(it)?.peak_memory_bytes;
        Cell::figure(wording::with_spread(bytes, 1.0 / f64::from(1 << 20), "MiB"), bytes.median)
    });
    table.stored("peak_memory_spread", |it| Cell::number(summary(it)?.peak_memory_bytes.spread));
    table.column("cases/s", "cases_per_second", |it| {
        let rate = summary(it)?.cases_per_second;
        Cell::figure(wording::abbreviated(rate), rate)
    });
    table.column("MB/s", "megabytes_per_second", |it| {
        Cell::number(summary(it)?.megabytes_per_second)
    });
    table.stored("ratio", |it| Cell::number(summary(it)?.ratio));
    table.shown("ratio", |it| Cell::number(summary(it)?.measured_ratio));

    if report.tolerance.is_some() && !report.is_paired {
        table.stored("baseline_seconds", |it| Cell::seconds(it.result.baseline?.before_seconds));
        table.stored("expected_seconds", |it| Cell::seconds(it.result.baseline?.expected_seconds));
        table.stored("change", |it| Cell::number(it.result.baseline?.change));
        table.stored("outcome", |it| Cell::text(it.result.baseline?.trend.name()));
    }
    if !report.growth.is_empty() {
        table.stored("exponent", |Row { workload, result }| {
            let mut growth = report.growth.iter().filter(|it| it.solver == result.solver);
            Cell::number(growth.find(|it| Some(&it.family) == workload.family.as_ref())?.exponent?)
        });
    }
    table.column("read ns/B", "read_ns_per_byte", |it| {
        split(it.result, |split| split.read_ns_per_byte)
    });
    table.column("search ns/cell", "search_ns_per_cell", |it| {
        split(it.result, |split| split.search_ns_per_cell)
    });
    if report.is_paired {
        let comparison =
            |row: Row| report.against.as_ref().filter(|_| row.result.role == Role::User);
        add_effect(&mut table, ["change", "change_low", "change_high", "outcome"], |row| {
            let mut all = comparison(row)?.workloads.iter();
            Some(all.find(|it| it.name == row.workload.identity.name)?.effect)
        });
        let names = ["overall_change", "overall_low", "overall_high", "overall_outcome"];
        add_effect(&mut table, names, |row| Some(comparison(row)?.overall));
    }
    if report.interrupted {
        table.stored("interrupted", |_| Cell::text(true));
    }
    table.stored("measure", |it| {
        Cell::text(if it.workload.measure == Measure::Cpu { "cpu" } else { "wall" })
    });
    table.stored("measured_seconds", |it| Cell::seconds(summary(it)?.measured_seconds.median));
    table.stored("measured_ratio", |it| Cell::number(summary(it)?.measured_ratio));
    table
}

fn add_effect<R: Copy>(
    table: &mut Table<R>,
    names: [&str; 4],
    effect: impl Fn(R) -> Option<Effect>,
) {
    let [change, low, high, outcome] = names;
    table.stored(change, |row| Cell::number(effect(row)?.change));
    table.stored(low, |row| Cell::number(effect(row)?.low));
    table.stored(high, |row| Cell::number(effect(row)?.high));
    table.stored(outcome, |row| Cell::text(effect(row)?.trend.name()));
}

/// The nanoseconds for reading, or those for searching.
pub(super) fn split(result: &SolverResult, figure: fn(Split) -> Option<f64>) -> Option<Cell> {
    figure(result.split?).map_or(Cell::missing(wording::NOT_TOLD_APART), Cell::number)
}

pub(super) fn csv(report: &BenchReport) -> Result<Vec<u8>> {
    table(report, &report.workloads).csv()
}

/// The whole report.
pub(super) fn document(report: &BenchReport, markup: Markup) -> String {
    let tables: String =
        (0..report.workloads.len()).map(|index| workload(report, index, &[], markup)).collect();
    tables + &closing(report, markup)
}

/// The table of the workload with this index. `threads` are those on which the engine also ran.
pub(super) fn workload(
    report: &BenchReport,
    index: usize,
    threads: &[usize],
    markup: Markup,
) -> String {
    let workload = &report.workloads[index];
    let measure = wording::measure_and_reason(workload.measure, workload.wall_time_reason);
    let mut notes = vec![format!("Ranks and ratios go by {measure}.")];
    if let Some((read, floor)) = workload.read().zip(workload.read_ns_per_byte()) {
        let (time, floor) = (wording::time_with_spread(read), number(floor));
        notes.push(format!(
            "The floor, which is only reading the file, is {time}, or {floor} ns/B."
        ));
    }
    notes.extend(wording::not_told_apart(workload.results.iter()));
    notes.extend(workload.results.iter().flat_map(|it| wording::failure("is not ranked", it)));
    notes.extend(scaling(workload, threads));
    let opening =
        (index == 0).then(|| format!("Median ± spread on {}", wording::conditions(report)));
    let table = table(report, std::slice::from_ref(workload));
    markup.sentences(opening.as_slice())
        + &table.section(&wording::heading(workload), &notes, markup)
}

/// How many times as fast the engine is on each later number of threads as on the first.
fn scaling(workload: &WorkloadResult, threads: &[usize]) -> Option<String> {
    let (&first, later) = threads.split_first().filter(|(_, later)| !later.is_empty())?;
    let gain = |&n| Some(format!("-j{n} {}×", number(workload.speed_up(first, n)?)));
    let gains: Vec<_> = later.iter().map(gain).collect::<Option<_>>()?;
    Some(format!("Speed-up over -j{first}: {}", gains.join(", ")))
}

/// What the workloads show together.
pub(super) fn closing(report: &BenchReport, markup: Markup) -> String {
    let summary = if report.workloads.len() > 1 { summary(report, markup) } else { String::new() };
    markup.sentences(&report.build_notes)
        + &growth(report, markup)
        + &baseline(report, markup)
        + &summary
}

fn growth(report: &BenchReport, markup: Markup) -> String {
    let mut table = Table::of(&report.growth);
    table.shown("family", |it| Cell::text(&it.family));
    table.shown("solver", |it| Cell::text(&it.solver));
    table.shown("start-up", |it| Cell::seconds(it.start_up_seconds));
    table.shown("exponent", |it| it.exponent.map_or(Cell::missing("unknown"), Cell::number));
    table.section(
        "Growth: without starting up, the time for a case goes with cells^exponent",
        &[],
        markup,
    )
}

fn baseline(report: &BenchReport, markup: Markup) -> String {
    let rows = report
        .results()
        .filter_map(|(workload, it)| Some((&workload.identity.name, &it.solver, it.baseline?)));
    let mut table = Table::of(rows);
    table.shown("workload", |(workload, ..)| Cell::text(workload));
    table.shown("solver", |(_, solver, _)| Cell::text(solver));
    table.shown("by", |(.., it)| Cell::text(wording::measure(it.measure)));
    table.shown("before", |(.., it)| Cell::seconds(it.before_seconds));
    table.shown("expected", |(.., it)| Cell::seconds(it.expected_seconds));
    table.shown("now", |(.., it)| Cell::seconds(it.now_seconds));
    table.shown("change", |(.., it)| Cell::figure(wording::percentage(it.change), it.change));
    table.shown("outcome", |(.., it)| Cell::text(wording::outcome(it, report)));
    let title = format!("Against the baseline, with a tolerance of {}", wording::tolerance(report));
    let note = "The expected time has changed as the reference's has. To judge one edit, --against is far finer.";
    table.section(&title, &[note.into()], markup)
}

fn summary(report: &BenchReport, markup: Markup) -> String {
    let mut table = Table::of(&report.ranking);
    table.shown("solver", |it| Cell::text(&it.solver));
    table.shown("worst workload", |it| Cell::text(&it.worst_workload));
    table.shown("its ratio", |it| it.worst_ratio.map_or(Cell::missing(it.verdict), Cell::number));
    table.shown("geometric mean ratio", |it| {
        it.mean_ratio.map_or(Cell::missing(it.verdict), Cell::number)
    });
    table.section(&format!("Summary of {}", count(report.workloads.len(), "workload")), &[], markup)
}
