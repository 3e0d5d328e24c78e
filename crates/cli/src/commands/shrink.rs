//! `dungeon shrink`: makes a file on which a solver fails as small as it can.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use dungeon_judge::Verdict;
use dungeon_judge::internal::{Case, Oracle, Program, catch_interrupts, judge, resume_interrupt};
use serde_json::json;

use crate::Status;
use crate::flags::duration;
use crate::judging::flags::Testing;
use crate::judging::report::{Outcome, headline};
use crate::judging::wording::count;
use crate::judging::{json, read_cases};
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

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let source = Source::new(Some(&args.file));
    let cases = read_cases(&source, args.testing.quiet)?;
    catch_interrupts()?;
    let status = shrink(&args, &escape(&source.name()), cases);
    resume_interrupt();
    status
}

fn shrink(args: &Args, name: &str, cases: Vec<Case>) -> anyhow::Result<Status> {
    let started = Instant::now();
    let terms = args.testing.terms(Program::new(&args.solver), Oracle::Engine);
    let trial = judge(&terms, &cases)?;
    if trial.verdict == Verdict::Accepted {
        let (verdict, cases) = (headline(trial.verdict), count(cases.len(), "case"));
        match args.testing.json {
            true => json::report(&terms, trial.verdict, json!({ "failure": null }))?,
            false => print(&format!(
                "{verdict} on {name} ({cases}, given in the canonical form): nothing to shrink.\n"
            ))?,
        }
        return Ok(Status::Success);
    }

    let budget = args.time.saturating_sub(started.elapsed());
    let outcome = Outcome::pursue(&args.testing, &args.solver, &terms, (cases, trial), budget)?;
    match args.testing.json {
        true => {
            json::report(&terms, outcome.verdict(), json!({ "failure": json::failure(&outcome) }))?
        }
        false => print(&outcome.describe(&terms, &format!("on {name}"))?)?,
    }
    outcome.status()
}
