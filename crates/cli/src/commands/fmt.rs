//! `dungeon fmt`: rewrites cases in the canonical form.

use std::io::{self, Write};
use std::ops::ControlFlow::Continue;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use dungeon_core::Dungeon;
use dungeon_engine::Shard;

use crate::Status;
use crate::flags::{self, Reading};
use crate::output::{Output, Outputs};
use crate::scan::{Flow, Sink};
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  dungeon fmt pasted.txt -o clean.in
  dungeon fmt --case 1000-1009 huge.in.zst
  dungeon fmt --shard 2/8 huge.in.zst | ./my-solver";

/// Rewrite anything that solve can read in the canonical form
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A case file, plain, gzip or zstd; none or '-' means standard input
    file: Option<PathBuf>,
    /// Write to this file, once the input has been read to its end; .gz and .zst compress
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only case N, cases N to M, or from N to the end
    #[arg(long, value_name = "N[-[M]]", value_parser = flags::case_range)]
    case: Option<RangeInclusive<u64>>,
    /// Only the cases whose headers start in the Kth Nth of the file, as a complete file
    #[arg(long, value_name = "K/N", conflicts_with = "case")]
    shard: Option<Shard>,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let source = Source::new(args.file.as_deref());
    let mut scan = args.reading.scan();
    let mut outputs = Outputs::new(std::slice::from_ref(&source), scan.options.threads);
    let mut output = outputs.create(args.output.as_deref())?;
    scan.options.cases = args.case;
    scan.options.shard = args.shard;
    scan.shows_progress &= !output.is_watched();
    // Cases travel as grids, so the text of a huge one is never held whole.
    scan.run(&source, |_, case, cases| case.try_clone().map(|it| cases.push(it)), &mut output)?;
    output.write_all(Dungeon::END_OF_FILE.as_ref())?;
    output.finish()?;
    Ok(Status::Success)
}

impl Sink<Dungeon> for Output {
    fn cases(&mut self, _: u64, cases: &mut Vec<Dungeon>) -> Flow {
        cases.iter().try_for_each(|case| case.write_to(self))?;
        Ok(Continue(()))
    }

    fn write_out(&mut self) -> io::Result<()> {
        self.flush()
    }
}
