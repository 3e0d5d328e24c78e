//! Where results go: standard output, or files that are replaced only once all are complete.
//! Messages and progress go to standard error.

mod arguments;
mod commit;
mod error;
mod places;
mod progress;
mod target;
pub(crate) mod terminal;
mod writer;

use std::io::{self, Write};

use anstream::AutoStream;
pub(crate) use arguments::protect_arguments;
pub(crate) use commit::Existing;
use error::name_error;
pub(crate) use error::{is_closed_pipe, is_occupied, is_write_error};
pub(crate) use places::{Outputs, save};
use progress::without_bars;
pub(crate) use progress::{Progress, Unit};
pub(crate) use target::means_stdout;
pub(crate) use writer::Output;
use writer::STDOUT;

/// Like [`print()`], but the report gives way to an export that has taken standard output.
pub(crate) fn print_report(report: &str, is_stdout_taken: bool) -> anyhow::Result<()> {
    if !is_stdout_taken {
        return print(report);
    }
    terminal::note(report.trim_end());
    Ok(())
}

/// Writes a report to standard output, with its styles where they are wanted. A closed pipe is
/// not an error here, since the exit status must still tell of a finding.
pub(crate) fn print(report: &str) -> anyhow::Result<()> {
    let mut stdout = AutoStream::auto(io::stdout());
    match without_bars(|| stdout.write_all(report.as_bytes()).and_then(|()| stdout.flush())) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(name_error(STDOUT, error).into())
        }
        _ => Ok(()),
    }
}
