//! `dungeon fmt`: rewrites cases in the canonical form.

use std::io::{self, Write};
use std::ops::ControlFlow::Continue;
use std::path::PathBuf;

use anyhow::ensure;
use dungeon_core::{Dungeon, Solver};
use dungeon_engine::Shard;
use dungeon_generate::Outcome;

use crate::Status;
use crate::args::CaseList;
use crate::args::{OutcomeFlags, Reading};
use crate::input::Source;
use crate::input::{Flow, Sink, Unterminated};
use crate::output::{Output, Outputs};

const EXAMPLES: &str = "\
Examples:
  dungeon fmt pasted.txt -o clean.in
  dungeon fmt a.in b.in -o both.in
  dungeon fmt --case 5,1000-1009 huge.in.zst
  dungeon fmt --min-minutes 500 huge.in.zst
  dungeon fmt --shard 2/8 huge.in.zst | ./my-solver";

/// Rewrite, join or pick cases, in the canonical form
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Case files to join, plain, gzip or zstd, or folders to search for *.in; none or '-' means standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write to this file, once the input has been read to its end; .gz and .zst compress
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only these cases of each file, as in 5,900,2000-2001; N- goes to the end
    #[arg(long, value_name = "LIST")]
    case: Option<CaseList>,
    #[command(flatten)]
    outcome: OutcomeFlags,
    /// Cut the file into N equal parts, and take only the cases that start in part K, as a complete file
    #[arg(long, value_name = "K/N", conflicts_with = "case")]
    shard: Option<Shard>,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let sources = Source::expand(&args.files)?;
    ensure!(args.shard.is_none() || sources.len() == 1, "cannot take a shard of several files");
    let mut scan = args.reading.scan();
    let mut output =
        Outputs::new(&sources, scan.options.threads).create_for_cases(args.output.as_deref())?;
    args.case.iter().for_each(|list| list.choose_in(&mut scan.options));
    scan.options.shard = args.shard;
    scan.options.tuning.refuses_cases_after_end = true;
    scan.unterminated = Unterminated::for_output(&output);
    scan.shows_progress &= !output.is_watched();

    let outcome = args.outcome.get();
    // Cases travel as grids, so the text of a huge one is never held whole.
    let pick = |solver: &mut Solver, case: &Dungeon, picked: &mut Vec<_>| {
        if outcome == Outcome::Any || outcome.admits(solver.minutes(case)?) {
            picked.push(case.try_clone()?);
        }
        Ok(())
    };
    for source in scan.with_progress(&sources) {
        scan.run(source, pick, &mut output)?;
    }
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
