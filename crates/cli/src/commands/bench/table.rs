//! The report as tables: aligned text for the terminal, Markdown, and CSV.

use anyhow::Result;

use super::contender::engine_on;
use super::report::{Entry, Race, Report, Workload};
use super::units;
use crate::judging::wording::count;
use crate::spreadsheet::{inert, inert_path};
use crate::table::align;
use crate::terminal::escape;

const COLUMNS: [&str; 7] =
    ["solver", "wall time", "CPU time", "peak memory", "cases/s", "MB/s", "ratio"];
const READING: &str = "(read the file)";

const CSV_COLUMNS: [&str; 15] = [
    "workload",
    "cases",
    "bytes",
    "read_seconds",
    "solver",
    "verdict",
    "wall_seconds",
    "wall_spread",
    "cpu_seconds",
    "cpu_spread",
    "peak_memory_bytes",
    "peak_memory_spread",
    "cases_per_second",
    "megabytes_per_second",
    "ratio",
];

/// The machine and the method, in a line.
pub(super) fn conditions(report: &Report) -> String {
    let seed = report.seed.map(|seed| format!("; seed {seed}")).unwrap_or_default();
    format!("{}; {}{seed}", report.machine, count(report.runs, "run"))
}

pub(super) fn heading(workload: &Workload) -> String {
    let (cases, megabytes) = (count(workload.cases, "case"), units::number(workload.megabytes()));
    format!("{}: {cases}, {megabytes} MB", workload.name)
}

/// The column names, the solvers by rank, and the time to read. Users' text is not yet escaped.
fn rows(race: &Race) -> Vec<[String; 7]> {
    let blank = String::new;
    let solvers = race.ranking().into_iter().map(|Entry { solver, verdict, summary, .. }| {
        let Some(summary) = summary else {
            return [solver.clone(), verdict.clone(), blank(), blank(), blank(), blank(), blank()];
        };
        [
            solver.clone(),
            units::time(summary.wall_seconds),
            units::time(summary.cpu_seconds),
            units::memory(summary.peak_memory_bytes),
            units::count(summary.cases_per_second),
            units::number(summary.megabytes_per_second),
            units::number(summary.ratio),
        ]
    });
    let reading = race.read().map(|read| {
        let rate = units::number(race.workload.megabytes() / read.median);
        [READING.into(), units::time(read), blank(), blank(), blank(), rate, blank()]
    });
    [COLUMNS.map(String::from)].into_iter().chain(solvers).chain(reading).collect()
}

fn failures(race: &Race) -> impl Iterator<Item = String> {
    race.results.iter().filter_map(|Entry { solver, verdict, failure, .. }| {
        Some(format!("{solver} is not ranked: {verdict}, {}", failure.as_ref()?))
    })
}

/// How many times as fast the engine is on each later number of threads as on the first.
fn scaling(race: &Race, threads: &[usize]) -> Option<String> {
    let median = |&threads: &usize| Some(race.entry(&engine_on(threads))?.wall()?.median);
    let (first, later) = threads.split_first().filter(|(_, later)| !later.is_empty())?;
    let gain = |n| Some(format!("-j{n} {}×", units::number(median(first)? / median(n)?)));
    let gains: Vec<_> = later.iter().map(gain).collect::<Option<_>>()?;
    Some(format!("speed-up over -j{first}: {}", gains.join(", ")))
}

pub(super) fn text(race: &Race, threads: &[usize]) -> String {
    let notes = failures(race).chain(scaling(race, threads));
    let notes: String = notes.map(|note| format!("  {}\n", escape(&note))).collect();
    format!("{}\n{}{notes}", escape(&heading(&race.workload)), align(&rows(race), 1))
}

pub(super) fn markdown(report: &Report) -> String {
    let mut text = format!("Median ± spread on {}.\n", escape_markdown(&conditions(report)));
    for race in &report.workloads {
        text += &format!("\n### {}\n\n", escape_markdown(&heading(&race.workload)));
        for (place, row) in rows(race).iter().enumerate() {
            text +=
                &format!("| {} |\n", row.each_ref().map(|cell| escape_markdown(cell)).join(" | "));
            if place == 0 {
                text += &format!("|---|{}\n", "--:|".repeat(COLUMNS.len() - 1));
            }
        }
        text.extend(failures(race).map(|failure| format!("\n{}\n", escape_markdown(&failure))));
    }
    text
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in escape(text).chars() {
        if "\\`*_[]<>|&~#$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

pub(super) fn csv(report: &Report) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(CSV_COLUMNS)?;
    for race in &report.workloads {
        let Workload { name, cases, bytes, .. } = &race.workload;
        let read = race.read().map(|read| read.median.to_string()).unwrap_or_default();
        for Entry { solver, verdict, summary, .. } in race.ranking() {
            let mut record =
                vec![inert_path(name), cases.to_string(), bytes.to_string(), read.clone()];
            record.extend([inert(solver, "'"), verdict.clone()]);
            if let Some(summary) = summary {
                let estimates =
                    [summary.wall_seconds, summary.cpu_seconds, summary.peak_memory_bytes];
                let figures = estimates.into_iter().flat_map(|of| [of.median, of.spread]);
                let rates = [summary.cases_per_second, summary.megabytes_per_second, summary.ratio];
                record.extend(figures.chain(rates).map(|figure| figure.to_string()));
            }
            record.resize(CSV_COLUMNS.len(), String::new());
            writer.write_record(record)?;
        }
    }
    Ok(writer.into_inner()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_race_as_text() {
        let race = Race::of_times(&[
            ("wrong\u{1b}", &[]),
            ("dungeon -j1", &[0.019, 0.020, 0.021]),
            ("dungeon -j2", &[0.0125]),
        ]);
        let expected = r"test: 1,000 cases, 2.00 MB
  solver                wall time       CPU time      peak memory  cases/s  MB/s  ratio
  dungeon -j2       12.5 ± 0.0 ms  12.5 ± 0.0 ms  1.00 ± 0.00 MiB    80.0k   160   1.00
  dungeon -j1       20.0 ± 0.5 ms  20.0 ± 0.5 ms  1.00 ± 0.00 MiB    50.0k   100   1.60
  wrong\u{1b}                  WA
  (read the file)  1.00 ± 0.00 ms                                           2000
  wrong\u{1b} is not ranked: WA, case 1 is wrong
  speed-up over -j1: -j2 1.60×
";
        assert_eq!(text(&race, &[1, 2]), expected);
    }
}
