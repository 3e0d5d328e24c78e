//! What the subcommands that judge solvers, outputs and test sets have in common.

pub(crate) mod flags;
pub(crate) mod json;
pub(crate) mod report;
pub(crate) mod store;
pub(crate) mod wording;

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use dungeon_core::{Dungeon, OutOfMemory, Solver};
use dungeon_engine::internal::map_cases;
use dungeon_engine::{Event, Options};
use dungeon_judge::internal::Case;

use crate::output::{Output, is_closed_pipe};
use crate::progress::{Progress, Unit};
use crate::source::Source;

/// Writes a report to standard output, with its styles where they are wanted. A closed pipe is
/// not an error here, since the exit status must still tell of a finding.
pub(crate) fn print(report: &str) -> anyhow::Result<()> {
    let mut output = Output::stdout();
    let written = match AutoStream::choice(&io::stdout()) {
        ColorChoice::Never => write!(output, "{}", anstream::adapter::strip_str(report)),
        _ => output.write_all(report.as_bytes()),
    };
    match written.and_then(|()| output.finish()).map_err(anyhow::Error::from) {
        Err(error) if is_closed_pipe(&error) => Ok(()),
        other => other,
    }
}

/// Does `task` for each case in parallel, and hands the results to `each` in order for as long
/// as that returns true. Warnings and progress are shown on the way.
pub(crate) fn each_case<T: Send>(
    source: &Source,
    options: &Options,
    quiet: bool,
    task: impl Fn(&mut Solver, &Dungeon) -> Result<T, OutOfMemory> + Sync,
    mut each: impl FnMut(T) -> anyhow::Result<bool>,
) -> anyhow::Result<()> {
    let mut progress = Progress::new(Unit::Bytes, quiet);
    let mut early_end = None;
    let outcome = map_cases(source.open()?, options, task, |event| {
        match event {
            Event::Case { value, .. } => match each(value) {
                Ok(true) => {}
                other => {
                    early_end = Some(other.map(drop));
                    return Err(io::ErrorKind::Interrupted.into());
                }
            },
            Event::Warning(warning) if !quiet => {
                progress.hide();
                source.warn(&warning);
            }
            Event::Progress { done, total } => progress.update(done, total),
            _ => {}
        }
        Ok(())
    });
    early_end.unwrap_or_else(|| outcome.map(drop).map_err(|error| source.error(error)))
}

/// All the cases of a file, in memory.
pub(crate) fn read_cases(source: &Source, quiet: bool) -> anyhow::Result<Vec<Case>> {
    /// A case takes a byte for each cell here, in several copies.
    const MAX_CELLS: u64 = 1 << 27;
    let mut options = Options::default();
    options.max_cells = MAX_CELLS;
    let mut cases = Vec::new();
    let keep = |case| {
        cases.push(case);
        Ok(true)
    };
    each_case(source, &options, quiet, |_, dungeon| Ok(dungeon.into()), keep)?;
    anyhow::ensure!(!cases.is_empty(), "{} has no cases", source.name());
    Ok(cases)
}
