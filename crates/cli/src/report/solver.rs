//! What every report on solvers has: compile errors, notes, our own errors, and a status.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use dungeon_judge::Verdict;
use dungeon_judge::wording::{escape, headline};
use dungeon_stress::internal::Report;
use serde::Serialize;

use super::json;
use super::table::{Cell, Table};
use crate::Status;
use crate::output::{Output, Outputs, means_stdout, print, print_report, terminal};

pub(crate) const REFUSED_ACCESS: &str = "it failed after the sandbox had refused it a file or a \
    connection; --no-sandbox turns the sandbox off";

/// One solver's whole report, around what the command has to say of its runs.
pub(crate) fn text<T>(report: &Report<T>, runs: &str) -> String {
    let notes: String = notes(report).map(|note| format!("Note:   {}.\n", escape(note))).collect();
    compile_errors(report).unwrap_or_else(|| runs.into()) + &notes
}

/// A table with a row for each solver, after the compilers' errors and before the solvers' notes.
pub(crate) fn around_table<T>(reports: &[Report<T>], table: &str) -> String {
    let mut text: String = reports.iter().filter_map(compile_errors).map(|it| it + "\n").collect();
    text += table;
    let mut gap = "\n";
    for report in reports {
        for note in notes(report) {
            let gap = std::mem::take(&mut gap);
            text += &format!("{gap}  {}: {}\n", escape(&report.solver), escape(note));
        }
    }
    text
}

/// A table with a row for each solver, and its first two columns.
pub(crate) fn table<T>(reports: &[Report<T>]) -> Table<&Report<T>> {
    let mut table = Table::of(reports);
    table.column("solver", "solver", |it| Cell::path(&it.solver));
    table.column("verdict", "verdict", |it| {
        it.verdict.map_or(Cell::missing("not tested"), Cell::text)
    });
    table
}

/// What kept a solver from being tested.
pub(crate) fn error_cell<T>(report: &Report<T>) -> Option<Cell> {
    report
        .error
        .as_ref()
        .and_then(Cell::text)
        .or_else(|| Cell::text(report.compile_errors.as_ref()?))
}

fn notes<T>(report: &Report<T>) -> impl Iterator<Item = &str> {
    report.notes.iter().map(String::as_str).chain(report.refused_access.then_some(REFUSED_ACCESS))
}

fn compile_errors<T>(report: &Report<T>) -> Option<String> {
    let mut text = format!("{} in {}\n", headline(Verdict::CompileError), escape(&report.solver));
    for line in report.compile_errors.as_ref()?.lines() {
        text += &format!("  {}\n", escape(&line.replace('\t', " ")));
    }
    Some(text)
}

/// Prints the errors that the reports hold, and gives the worst status.
fn conclude<T>(reports: &[Report<T>]) -> Status {
    let mut worst = Status::Success;
    for report in reports {
        if let Some(error) = report.error.as_ref().filter(|_| !report.interrupted) {
            terminal::report(&anyhow!("{error}"));
        }
        worst = worst.max(match (report.verdict, &report.error) {
            (Some(Verdict::Accepted), None) => Status::Success,
            (Some(_), None) => Status::Finding,
            _ => Status::Error,
        });
    }
    worst
}

/// Prints the report of a command that takes one solver.
pub(crate) fn print_one<T: Serialize>(
    report: Report<T>,
    runs: &str,
    as_json: bool,
) -> Result<Status> {
    print(&if as_json { json(&report)? } else { text(&report, runs) })?;
    Ok(conclude(&[report]))
}

#[derive(clap::Args)]
pub(crate) struct CsvFlag {
    /// Write a row for each solver as CSV
    #[arg(long, value_name = "FILE")]
    pub(crate) export_csv: Option<PathBuf>,
}

/// Standard output and the CSV file. They are opened first, so that a bad path costs no test.
pub(crate) struct Destinations {
    csv: Option<Output>,
    csv_takes_stdout: bool,
    csv_exists: bool,
}

impl CsvFlag {
    pub(crate) fn open(
        &self,
        inputs: &[impl AsRef<Path>],
        prints_json: bool,
    ) -> Result<Destinations> {
        let path = self.export_csv.as_deref();
        let csv_takes_stdout = path.is_some_and(means_stdout);
        let mut outputs = Outputs::new(inputs, 1);
        if path.is_some() && (prints_json || !csv_takes_stdout) {
            outputs.reserve_stdout()?;
        }
        let csv = path.map(|path| outputs.create(Some(path))).transpose()?;
        let csv_exists = !csv_takes_stdout && path.is_some_and(Path::is_file);
        Ok(Destinations { csv, csv_takes_stdout, csv_exists })
    }
}

impl Destinations {
    /// Prints the text and the solvers' errors, writes the CSV, and gives the worst status.
    pub(crate) fn finish<T>(
        self,
        reports: &[Report<T>],
        text: &str,
        table: &Table<&Report<T>>,
        was_interrupted: bool,
    ) -> Result<Status> {
        print_report(text, self.csv_takes_stdout)?;
        let status = conclude(reports);
        if self.csv_exists && was_interrupted {
            terminal::warn(
                "the CSV file keeps its earlier results, because this run was interrupted",
            );
        } else if let Some(mut output) = self.csv {
            output.write_all(&table.csv()?)?;
            output.finish()?;
        }
        Ok(status)
    }
}
