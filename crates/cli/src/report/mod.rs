//! What the subcommands share in putting results into words, tables and JSON.

pub(crate) mod failure;
pub(crate) mod solver;
pub(crate) mod table;

use std::io::{self, Write};

pub(crate) use dungeon_stress::internal::versioned;
use serde::Serialize;

use crate::output::{Output, is_closed_pipe};

/// The text of a JSON report that has its version.
pub(crate) fn json(report: &impl Serialize) -> anyhow::Result<String> {
    Ok(serde_json::to_string_pretty(report)? + "\n")
}

/// Prints a JSON report with its version, without holding its text. A closed pipe is no error, since
/// the status must still tell of a finding.
pub(crate) fn print_json(body: impl Serialize) -> anyhow::Result<()> {
    let print = || {
        let mut output = Output::stdout();
        serde_json::to_writer_pretty(&mut output, &versioned(body)).map_err(io::Error::from)?;
        writeln!(output)?;
        Ok(output.finish()?)
    };
    print().or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}
