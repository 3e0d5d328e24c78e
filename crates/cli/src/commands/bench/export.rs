//! The files that a report is written to.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::report::Report;
use super::{chart, table};
use crate::output::{Output, is_same_place};
use crate::source::Source;

#[derive(clap::Args)]
pub(super) struct Paths {
    /// Write the machine, the seed and every run as JSON
    #[arg(long, value_name = "FILE")]
    export_json: Option<PathBuf>,
    /// Write a row for each solver and workload as CSV
    #[arg(long, value_name = "FILE")]
    export_csv: Option<PathBuf>,
    /// Write the tables as Markdown
    #[arg(long, value_name = "FILE")]
    export_markdown: Option<PathBuf>,
    /// Write a bar chart as SVG
    #[arg(long, value_name = "FILE")]
    export_svg: Option<PathBuf>,
}

type Render = fn(&Report) -> Result<Vec<u8>>;

/// Opened before the first run, so that a bad path does not cost a whole benchmark.
pub(super) struct Exports(Vec<(Output, Render)>);

impl Paths {
    fn all(&self) -> impl Iterator<Item = (&Path, Render)> {
        let all: [(_, Render); 4] = [
            (&self.export_json, |report| Ok((serde_json::to_string_pretty(report)? + "\n").into())),
            (&self.export_csv, table::csv),
            (&self.export_markdown, |report| Ok(table::markdown(report).into())),
            (&self.export_svg, |report| Ok(chart::render(report).into())),
        ];
        all.into_iter().filter_map(|(path, render)| Some((path.as_deref()?, render)))
    }

    pub(super) fn take_stdout(&self) -> bool {
        self.all().any(|(path, _)| path == "-")
    }

    pub(super) fn open(&self, inputs: &[Source]) -> Result<Exports> {
        let exports = self.all().enumerate().map(|(place, (path, render))| {
            let is_taken = self.all().take(place).any(|(other, _)| is_same_place(path, other));
            ensure!(!is_taken, "two exports cannot both go to {}", path.display());
            Ok((Output::create(Some(path), inputs)?, render))
        });
        Ok(Exports(exports.collect::<Result<_>>()?))
    }
}

impl Exports {
    pub(super) fn write(self, report: &Report) -> Result<()> {
        for (mut output, render) in self.0 {
            output.write_all(&render(report)?)?;
            output.finish()?;
        }
        Ok(())
    }
}
