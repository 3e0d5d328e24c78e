//! `dungeon fmt`: rewrites cases in the canonical form.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use dungeon_engine::Event;
use dungeon_engine::internal::map_cases;

use crate::Status;
use crate::flags::{self, Reading};
use crate::output::Output;
use crate::progress::{Progress, Unit};
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  dungeon fmt pasted.txt -o clean.in
  dungeon fmt --case 1000-1009 huge.in.zst";

/// Rewrite anything that solve can read in the canonical form
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A case file, plain, gzip or zstd; none or '-' means standard input
    file: Option<PathBuf>,
    /// Write to this file, once the input has been read to its end; .gz and .zst compress
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only case N, or cases N to M
    #[arg(long, value_name = "N[-M]", value_parser = flags::case_range)]
    case: Option<RangeInclusive<u64>>,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let source = Source::new(args.file.as_deref());
    let mut output = Output::create(args.output.as_deref(), std::slice::from_ref(&source))?;
    let mut options = args.reading.options();
    options.cases = args.case;
    let mut progress = Progress::new(Unit::Bytes, args.reading.quiet || output.is_watched());
    // Cases travel as grids, so the text of a huge one is never held whole.
    let outcome = map_cases(
        source.open()?,
        &options,
        |_, dungeon| dungeon.try_clone(),
        |event| {
            match event {
                Event::Case { value: dungeon, .. } => dungeon.write_to(&mut output)?,
                Event::Warning(warning) if !args.reading.quiet => {
                    progress.hide();
                    source.warn(&warning);
                }
                Event::Progress { done, total } => progress.update(done, total),
                Event::Waiting => output.flush()?,
                _ => {}
            }
            Ok(())
        },
    );
    outcome.map_err(|error| source.error(error))?;
    output.write_all(b"0 0 0\n")?;
    output.finish()?;
    Ok(Status::Success)
}
