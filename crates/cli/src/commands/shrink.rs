//! `dungeon shrink`: makes a file on which a solver fails as small as it can.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use dungeon_core::Dungeon;
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Oracle, catch_interrupts, resume_interrupt};
use serde::Serialize;

use crate::Status;
use crate::flags::duration;
use crate::judging::flags::Testing;
use crate::judging::json::{JsonFailure, JsonReport};
use crate::judging::report::{Finding, headline};
use crate::judging::wording::count;
use crate::judging::{NamedSolver, read_cases};
use crate::output::print;
use crate::source::Source;
use crate::terminal::escape;

const EXAMPLES: &str = "\
Examples:
  dungeon shrink failing.in -- ./my-solver
  dungeon shrink failing.in --time 2m --out small -- python3 solver.py";

/// Find the smallest input on which a solver fails as it does on a file
///
/// It exits 1 with the shrunk failure, and 0 if the solver passes the file.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A case file, plain, gzip or zstd; '-' means standard input
    file: PathBuf,
    /// How long to shrink
    #[arg(long, default_value = "30s", value_parser = duration)]
    time: Duration,
    #[command(flatten)]
    testing: Testing,
    /// The solver and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    solver: Vec<OsString>,
}

#[derive(Serialize)]
struct JsonShrink {
    failure: Option<JsonFailure>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let source = Source::new(Some(&args.file));
    let cases = read_cases(&source, args.testing.quiet)?;
    catch_interrupts()?;
    let status =
        shrink(&args, &args.testing.command(&args.solver), &escape(&source.name()), &cases);
    resume_interrupt();
    status
}

fn shrink(
    args: &Args,
    solver: &NamedSolver,
    name: &str,
    cases: &[Dungeon],
) -> anyhow::Result<Status> {
    let started = Instant::now();
    let test = Oracle::Engine.test(&solver.submission, cases)?;
    let verdict = test.verdict();
    let budget = args.time.saturating_sub(started.elapsed());
    let finding = (verdict != Verdict::Accepted)
        .then(|| Finding::investigate(&args.testing, solver, test, budget))
        .transpose()?;
    if args.testing.json {
        let verdict = finding.as_ref().map_or(verdict, Finding::verdict);
        let failure = finding.as_ref().map(Finding::json);
        JsonReport::new(solver, verdict, JsonShrink { failure }).print()?;
    } else if let Some(finding) = &finding {
        print(&finding.describe(&format!("on {name}"))?)?;
    } else {
        let input = format!("{name} ({}, given in the canonical form)", count(cases.len(), "case"));
        print(&format!("{} on {input}: nothing to shrink.\n", headline(verdict)))?;
    }
    finding.map_or(Ok(Status::Success), Finding::status)
}
