//! `dungeon stress`: tests a solver until it fails, and hands back the smallest failing input.

mod replay;
mod summary;

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, ensure};
use dungeon_engine::Shard;
use dungeon_engine::internal::thread_count;
use dungeon_generate::Family;
use dungeon_generate::internal::fresh_seed;
use dungeon_judge::Verdict;
use dungeon_judge::internal::{
    Coverage, Oracle, Plan, StressResult, catch_interrupts, resume_interrupt,
};
use serde::Serialize;

use crate::flags::{Jobs, duration};
use crate::judging::NamedSolver;
use crate::judging::flags::Testing;
use crate::judging::json::{JsonFailure, JsonReport};
use crate::judging::report::Finding;
use crate::judging::wording::{count, seconds};
use crate::output::print;
use crate::progress::{Progress, Unit};
use crate::{Status, terminal};

const EXAMPLES: &str = "\
Examples:
  dungeon stress -- ./my-solver
  dungeon stress --time 1m --family maze -- python3 solver.py
  dungeon stress --generator 'python3 gen.py {seed}' -- java Main
  dungeon stress --replay stress-failures -- ./my-solver";

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Each shard steps over the files of all the others, which has to stay quick.
const MOST_SHARDS: u64 = 100_000;

/// Test a solver until it fails, and shrink the failure
///
/// The solver reads standard input and writes standard output. It runs with your rights: this is
/// not a sandbox. Without a command, our own engine is tested against the reference solver.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// How long to look for a failure [default: 10s, or no limit with --cases]
    #[arg(long, value_parser = duration)]
    time: Option<Duration>,
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// The source of every random choice [default: a new one, which is reported]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Use only this family; 'dungeon gen --list' describes them
    #[arg(long, value_name = "NAME")]
    family: Option<Family>,
    /// Take the cases from this shell command, with {seed} replaced by S, S+1, ...
    #[arg(long, value_name = "CMD", conflicts_with = "family")]
    generator: Option<String>,
    /// Take the expected answers from this shell command
    #[arg(long, value_name = "CMD")]
    reference: Option<String>,
    /// Do only the Kth of N parts of the work
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Run the failures that are saved in this folder, and nothing else
    #[arg(long, value_name = "DIR", conflicts_with_all = ["time", "cases", "seed", "family", "generator", "shard"])]
    replay: Option<PathBuf>,
    /// How long a failure may be shrunk
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    shrink_time: Duration,
    #[command(flatten)]
    testing: Testing,
    #[command(flatten)]
    jobs: Jobs,
    /// The solver and its arguments
    #[arg(last = true, value_name = "COMMAND")]
    solver: Vec<OsString>,
}

impl Args {
    fn solver(&self) -> anyhow::Result<NamedSolver> {
        if !self.solver.is_empty() {
            return Ok(self.testing.command(&self.solver));
        }
        let ourselves = std::env::current_exe().context("cannot find our own program")?;
        let solver = self.testing.command(&[ourselves.into(), "solve".into()]);
        Ok(NamedSolver { arguments: Vec::new(), ..solver })
    }

    fn plan(&self) -> Plan {
        let built_in = if self.solver.is_empty() { Oracle::Reference } else { Oracle::Engine };
        Plan {
            family: self.family,
            generator: self.generator.clone(),
            oracle: self.reference.clone().map_or(built_in, Oracle::Command),
            seed: self.seed.unwrap_or_else(fresh_seed),
            time: self.time.or(self.cases.is_none().then_some(DEFAULT_TIME)),
            count: self.cases,
            shard: self.shard.map_or((1, 1), |shard| (shard.index(), shard.count())),
            jobs: NonZero::new(thread_count(self.jobs.threads())).unwrap_or(NonZero::<usize>::MIN),
        }
    }
}

#[derive(Serialize)]
struct JsonStress {
    seed: u64,
    seconds: f64,
    coverage: Coverage,
    failure: Option<JsonFailure>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let shards = args.shard.map_or(1, Shard::count);
    ensure!(shards <= MOST_SHARDS, "a stress test has at most {MOST_SHARDS} shards");
    let solver = args.solver()?;
    let plan = args.plan();
    catch_interrupts()?;
    let status = match &args.replay {
        Some(folder) => replay::run(folder, &solver, &plan.oracle, &args.testing),
        None => search(&args, &solver, &plan),
    };
    resume_interrupt();
    status
}

fn search(args: &Args, solver: &NamedSolver, plan: &Plan) -> anyhow::Result<Status> {
    if args.generator.as_ref().is_some_and(|it| !it.contains("{seed}")) && !args.testing.quiet {
        terminal::warn("the generator has no {seed}, so the seed does not decide its cases");
    }
    let progress = Mutex::new(Progress::new(Unit::Cases, args.testing.quiet));
    let show_progress = |coverage: &Coverage| {
        if let Ok(progress) = progress.lock() {
            progress.update(coverage.cases, args.cases.filter(|_| args.shard.is_none()));
        }
    };
    let StressResult { coverage, elapsed, failed } =
        solver.submission.stress(plan, &show_progress)?;
    drop(progress);
    let (source, failed) = failed.unzip();
    let investigate = |test| Finding::investigate(&args.testing, solver, test, args.shrink_time);
    let finding = failed.map(investigate).transpose()?;

    if args.testing.json {
        let verdict = finding.as_ref().map_or(Verdict::Accepted, Finding::verdict);
        let mut failure = finding.as_ref().map(Finding::json);
        failure.iter_mut().for_each(|failure| failure.source.clone_from(&source));
        let details =
            JsonStress { seed: plan.seed, seconds: elapsed.as_secs_f64(), coverage, failure };
        JsonReport::new(solver, verdict, details).print()?;
    } else if let Some((finding, source)) = finding.as_ref().zip(source) {
        let passed = count(coverage.cases, "passed case");
        let context =
            format!("after {} and {passed}, in {source} (seed {})", seconds(elapsed), plan.seed);
        print(&finding.describe(&context)?)?;
    } else {
        print(&summary::describe(&coverage, elapsed, plan.seed))?;
    }
    finding.map_or(Ok(Status::Success), Finding::status)
}
