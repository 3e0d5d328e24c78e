//! `dungeon reference`: the plain solver that all others are held against.

use std::io::{BufReader, Write};
use std::path::PathBuf;

use anyhow::Context;
use dungeon_core::AnswerLine;
use dungeon_judge::reference;

use crate::Status;
use crate::input::Source;
use crate::output::{Output, Progress, Unit};

const EXAMPLES: &str = "\
Examples:
  dungeon reference judge.in
  dungeon fmt untidy.in.gz | dungeon reference";

/// Solve with a plain queue BFS that shares no code with the fast solver
///
/// It reads plain ASCII words only. 'dungeon fmt' turns every other form into that.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A case file; none or '-' means standard input
    file: Option<PathBuf>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let source = Source::new(args.file.as_deref());
    let input = source.open_raw()?;
    let mut output = Output::stdout();
    let progress = Progress::new(Unit::Bytes, output.is_watched() || source.is_typed());
    let input = progress.counting(input, source.file_len());
    for minutes in reference::answers(BufReader::with_capacity(64 << 10, input)) {
        writeln!(output, "{}", AnswerLine(minutes.with_context(|| source.name())?))?;
    }
    output.finish()?;
    Ok(Status::Success)
}
