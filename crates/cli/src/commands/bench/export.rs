//! The files that a report is written to.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use dungeon_timing::BenchReport;

use super::{against, chart, ranking};
use crate::output::{Output, Outputs, means_stdout, print_report, terminal};
use crate::report::table::Markup;

#[derive(clap::Args)]
pub(super) struct Paths {
    /// Print the report as JSON, in place of the tables
    #[arg(long)]
    json: bool,
    /// Write the machine, the seed and every run as JSON
    #[arg(long, value_name = "FILE")]
    export_json: Option<PathBuf>,
    /// Write a row for each solver and workload as CSV
    #[arg(long, value_name = "FILE")]
    export_csv: Option<PathBuf>,
    /// Write the tables as Markdown
    #[arg(long, value_name = "FILE")]
    export_markdown: Option<PathBuf>,
    /// Write a chart as SVG
    #[arg(long, value_name = "FILE")]
    export_svg: Option<PathBuf>,
}

type Render = fn(&BenchReport) -> Result<Vec<u8>>;

fn json(report: &BenchReport) -> Result<Vec<u8>> {
    Ok(crate::report::json(report)?.into())
}

fn markdown(report: &BenchReport) -> Result<Vec<u8>> {
    let document = if report.is_paired { against::document } else { ranking::document };
    Ok(document(report, Markup::Markdown).trim_start().into())
}

fn svg(report: &BenchReport) -> Result<Vec<u8>> {
    Ok(if report.is_paired { chart::intervals(report) } else { chart::bars(report) }.into())
}

/// Opened before the first run, so that a bad path does not cost a whole benchmark.
pub(super) struct Exports {
    files: Vec<(Output, Render)>,
    /// Whether the first is the JSON report, and would replace the baseline.
    replaces_baseline: bool,
}

impl Paths {
    fn all(&self) -> impl Iterator<Item = (&Path, Render)> {
        let all: [(_, Render); 5] = [
            (self.export_json.as_deref(), json),
            (self.json.then_some("-".as_ref()), json),
            (self.export_csv.as_deref(), ranking::csv),
            (self.export_markdown.as_deref(), markdown),
            (self.export_svg.as_deref(), svg),
        ];
        all.into_iter().filter_map(|(path, render)| Some((path?, render)))
    }

    /// Whether the report may become a baseline.
    pub(super) fn has_json(&self) -> bool {
        self.json || self.export_json.is_some()
    }

    fn take_stdout(&self) -> bool {
        self.all().any(|(path, _)| means_stdout(path))
    }

    /// Prints a part of the report for people, unless that is to be JSON.
    pub(super) fn print(&self, text: &str) -> Result<()> {
        if self.json || text.is_empty() { Ok(()) } else { print_report(text, self.take_stdout()) }
    }

    /// None may replace an input, and only the JSON report may replace the baseline.
    pub(super) fn open(
        &self,
        mut inputs: Vec<PathBuf>,
        baseline: Option<&Path>,
    ) -> Result<Exports> {
        let is_same = |(one, other)| same_file::is_same_file(one, other).unwrap_or(false);
        let replaces_baseline = self.export_json.as_ref().zip(baseline).is_some_and(is_same);
        inputs.extend(baseline.filter(|_| !replaces_baseline).map(PathBuf::from));
        let mut outputs = Outputs::new(&inputs, 1);
        if !self.take_stdout() {
            outputs.reserve_stdout()?;
        }
        let files = self.all().map(|(path, render)| Ok((outputs.create(Some(path))?, render)));
        Ok(Exports { files: files.collect::<Result<_>>()?, replaces_baseline })
    }
}

impl Exports {
    /// A baseline is replaced only by a run that `has_passed`.
    pub(super) fn write(mut self, report: &BenchReport, has_passed: bool) -> Result<()> {
        if self.replaces_baseline && !has_passed {
            self.files.remove(0);
            terminal::warn("the baseline was not replaced, because this run did not pass");
        }
        for (output, render) in &mut self.files {
            output.write_all(&render(report)?)?;
        }
        Ok(Output::finish_all(self.files.into_iter().map(|(output, _)| output))?)
    }
}
