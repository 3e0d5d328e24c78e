//! `dungeon fmt`: rewrites cases in the canonical form.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::ControlFlow::Continue;
use std::path::PathBuf;

use anyhow::ensure;
use dungeon_core::{Dungeon, Solver};
use dungeon_engine::Shard;
use dungeon_engine::internal::CaseText;
use dungeon_generate::Outcome;

use crate::Status;
use crate::args::{CaseList, OutcomeFlags, Reading};
use crate::input::{Flow, Sink, Source, Unterminated};
use crate::output::{Output, Outputs};

const EXAMPLES: &str = "\
Examples:
  dungeon fmt pasted.txt -o clean.in
  dungeon fmt a.in b.in -o both.in
  dungeon fmt --case 5,1000-1009 huge.in.zst
  dungeon fmt --min-minutes 500 --max-minutes 600 huge.in.zst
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
    let outcome = args.outcome.get()?;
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

    let pick = |solver: &mut Solver, case: &Dungeon, picked: &mut CaseText| {
        if outcome == Outcome::Any || outcome.admits(solver.minutes(case)?) {
            picked.push(Cow::Borrowed(case))?;
        }
        Ok(())
    };
    scan.run(&sources, pick, &mut output)?;
    output.write_all(Dungeon::END_OF_FILE.as_ref())?;
    output.finish()?;
    Ok(Status::Success)
}

impl Sink<CaseText> for Output {
    fn cases(&mut self, _: u64, text: &mut CaseText) -> Flow {
        text.write_to(self)?;
        Ok(Continue(()))
    }

    fn write_out(&mut self) -> io::Result<()> {
        self.flush()
    }
}
