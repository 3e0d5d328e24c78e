//! `dungeon shrink`: makes a file on which a solver fails as small as it can.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use dungeon_judge::Verdict;
use dungeon_judge::wording::{count, escape, grouped, headline};
use dungeon_run::Interrupts;
use dungeon_stress::internal::{Report, Shrinking, shrink_file};

use crate::Status;
use crate::args::{OneSolver, TestFlags, duration};
use crate::input::{Scan, Source};
use crate::output::Progress;
use crate::report::{failure, solver};

const USAGE: &str = "dungeon shrink [OPTIONS] <FILE> <SOLVER>
       dungeon shrink [OPTIONS] <FILE> -- <COMMAND>...";

const EXAMPLES: &str = "\
Examples:
  dungeon shrink failing.in sol.cpp
  dungeon shrink failing.in --time 2m --out small -- pypy3 solver.py";

/// Find the smallest input on which a solver fails as it does on a file
///
/// It exits 1 with the shrunk failure, and 0 if the solver passes the file.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = USAGE)]
pub(crate) struct Args {
    /// A case file, plain, gzip or zstd; '-' means standard input
    file: PathBuf,
    #[command(flatten)]
    solver: OneSolver,
    /// How long to shrink
    #[arg(long, default_value = "30s", value_parser = duration)]
    time: Duration,
    #[command(flatten)]
    flags: TestFlags,
}

pub(crate) fn run(Args { file, solver, time, flags }: Args) -> Result<Status> {
    let source = Source::new(Some(&file));
    let workbench = flags.solver.workbench(flags.quiet)?;
    let cases = workbench.prepare(&source, &Scan::new(flags.quiet))?;
    Interrupts::catch()?;
    let submission = solver.build(&workbench)?;
    let progress = Progress::spinner("shrinking, and Ctrl-C keeps the best so far", flags.quiet);
    let mut report = shrink_file(&submission, &cases, flags.sides.bounds(), time);
    drop(progress);

    let context = format!("on {}", escape(&source.name()));
    if let Some(failure) = &mut report.failure {
        failure.context = context.clone();
    }
    failure::save(&mut report, &submission, flags.solver, &flags.out);
    let text = describe(&report, &context)?;
    solver::print_one(report, &text, flags.json)
}

fn describe(report: &Report<Shrinking>, context: &str) -> Result<String> {
    if let Some(failure) = &report.failure {
        return failure::screen(failure, None);
    }
    let Some(whole) = &report.details.whole else { return Ok(String::new()) };
    let (accepted, cases) = (headline(Verdict::Accepted), count(whole.cases.len(), "case"));
    let ending = format!("With all of them in one run, it {}.", whole.execution.describe_ending());
    Ok(match (report.verdict, report.details.passed_in_parts) {
        (None, None) => String::new(),
        (Some(_), None) => {
            format!(
                "{accepted} {context} ({cases}, given in the canonical form): nothing to shrink.\n"
            )
        }
        (Some(_), Some(_)) => format!(
            "{accepted} {context}, in parts: its {cases} pass in shorter runs, so there is nothing \
             to shrink.\n{ending}\n"
        ),
        (None, Some(passed)) => format!(
            "No verdict {context}: {} of its {cases} passed in shorter runs before {}.\n{ending}\n",
            grouped(passed as u64),
            if report.interrupted { "the interrupt" } else { "--time ended" }
        ),
    })
}
