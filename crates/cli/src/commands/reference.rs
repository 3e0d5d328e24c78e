//! `dungeon reference`: the plain solver that all others are held against.

use std::io::{BufReader, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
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
    let mut input = BufReader::with_capacity(64 << 10, progress.counting(input, source.file_len()));
    let mut has_case = false;
    for minutes in reference::answers(&mut input) {
        has_case = true;
        writeln!(output, "{}", AnswerLine(minutes.with_context(|| source.name())?))?;
    }
    if !has_case && !source.is_typed() {
        let text = input.bytes().find(|byte| !byte.as_ref().is_ok_and(u8::is_ascii_whitespace));
        ensure!(text.transpose()?.is_none(), "{}: there is text, but no case", source.name());
    }
    output.finish()?;
    Ok(Status::Success)
}
