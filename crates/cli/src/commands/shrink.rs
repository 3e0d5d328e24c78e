//! `dungeon shrink`: makes a file on which a solver fails as small as it can.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use dungeon_judge::Verdict;
use dungeon_judge::internal::{CaseFile, Submission};
use dungeon_run::{Interrupts, Runner};
use serde::Serialize;

use crate::Status;
use crate::flags::duration;
use crate::judging::case_file;
use crate::judging::finding::{FileFinding, Finding};
use crate::judging::flags::{OneSolver, Testing};
use crate::judging::json::JsonFailure;
use crate::judging::outcome::SolverReport;
use crate::judging::report::headline;
use crate::judging::solvers::NamedSolver;
use crate::judging::wording::{count, grouped};
use crate::output::Existing;
use crate::progress::Progress;
use crate::scan::Scan;
use crate::source::Source;
use crate::terminal::escape;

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
    testing: Testing,
}

#[derive(Default, Serialize)]
struct JsonShrink {
    failure: Option<JsonFailure>,
    /// The cases that passed in shorter runs, if the whole file broke a limit.
    passed_in_parts: Option<u64>,
}

pub(crate) fn run(args: Args) -> Result<Status> {
    let testing = &args.testing;
    let source = Source::new(Some(&args.file));
    // A runner's folder goes away even if we are killed.
    let runner = Runner::new()?;
    let file =
        case_file::prepare(&source, &runner.scratch().join("cases"), &Scan::new(testing.quiet))?;
    Interrupts::catch()?;
    let solver = args.solver.build(testing)?;
    let context = format!("on {}", escape(&source.name()));
    let shrink = |outcome: &mut _, submission: &_| {
        args.shrink(outcome, &solver, submission, &file, &context)
    };
    SolverReport::of(&solver, testing, JsonShrink::default(), shrink).print(testing.json)
}

impl Args {
    fn shrink(
        &self,
        outcome: &mut SolverReport<JsonShrink>,
        solver: &NamedSolver,
        submission: &Submission,
        file: &CaseFile,
        context: &str,
    ) -> Result<()> {
        let started = Instant::now();
        let progress = Progress::spinner("running", self.testing.quiet);
        let judgement = submission.judge(file)?;
        let cases = count(file.cases, "case");
        let accepted = headline(Verdict::Accepted);
        if judgement.verdict == Verdict::Accepted {
            outcome.verdict = Some(Verdict::Accepted);
            outcome.text = format!(
                "{accepted} {context} ({cases}, given in the canonical form): nothing to shrink.\n"
            );
            return Ok(());
        }
        progress.set_label("shrinking, and Ctrl-C keeps the best so far");
        let whole = format!("With all of them in one run, it {}.", judgement.run.describe_ending());
        let budget = self.time.saturating_sub(started.elapsed());
        match Finding::in_file(solver, submission, file, judgement, budget)? {
            FileFinding::Failed(mut finding) => {
                let is_shrunk = finding.shrunk().is_some();
                if is_shrunk {
                    finding.save(&self.testing, solver, "", context, Existing::Refuse);
                }
                outcome.details.failure = Some(finding.json(None));
                outcome.set_finding(*finding, context)?;
                if !is_shrunk {
                    outcome.text += "\nNothing was shrunk or saved: no short stretch of the file \
                                     was found to fail in the time.\n";
                }
            }
            FileFinding::PassesInParts { cases: passed } => {
                outcome.details.passed_in_parts = Some(passed);
                outcome.verdict = (passed == file.cases).then_some(Verdict::Accepted);
                outcome.text = if passed == file.cases {
                    format!(
                        "{accepted} {context}, in parts: its {cases} pass in shorter runs, so \
                         there is nothing to shrink.\n{whole}\n"
                    )
                } else {
                    let cause = if Interrupts::caught() { "the interrupt" } else { "--time ended" };
                    format!(
                        "No verdict {context}: {} of its {cases} passed in shorter runs before \
                         {cause}.\n{whole}\n",
                        grouped(passed)
                    )
                };
            }
        }
        Ok(())
    }
}
