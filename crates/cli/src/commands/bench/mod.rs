//! `dungeon bench`: times solvers, but only those whose answers are right.
//!
//! Each `workload` is put on disk and solved. The `schedule` then has every `contender` run on the
//! `track`, and the times go into the `report`, from which all tables, charts and exports are made.

mod baseline;
mod chart;
mod contender;
mod doubts;
mod export;
mod machine;
mod report;
mod schedule;
mod statistics;
mod table;
mod track;
mod units;
mod workload;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use dungeon_judge::Verdict;
use dungeon_judge::internal::Runner;

use self::baseline::{Baseline, Tolerance, Trend};
use self::contender::Contender;
use self::machine::Machine;
use self::report::{Entry, FORMAT_VERSION, Race, Report};
use self::schedule::{Failure, Rounds};
use self::workload::{JUDGE_SIZE, LARGE, Origin, STANDARD_SEED, Standard};
use crate::source::Source;
use crate::{Status, flags, terminal};

const EXAMPLES: &str = "\
Examples:
  dungeon bench --solver 'mine=./a.out' --export-svg chart.svg
  dungeon bench judge.in --solver 'python=python3 bfs.py' --runs 3
  dungeon bench --threads 1,2,4 --baseline last-week.json";

const FEWEST_TELLING_RUNS: u32 = 3;

/// Time solvers against each other, checking every answer
///
/// Our engine and the reference always take part. It exits 1 if a solver answers wrongly, crashes
/// or times out, or has become slower than in the baseline.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Case files, plain, gzip or zstd; none means a standard set of generated workloads
    #[arg(value_name = "FILE", conflicts_with_all = ["large", "only", "cases", "seed"])]
    files: Vec<PathBuf>,
    /// Add a solver that reads standard input and writes standard output; may be repeated
    #[arg(long = "solver", value_name = "NAME=COMMAND")]
    solvers: Vec<Contender>,
    /// Also run our engine on each of these numbers of threads
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = RangedU64ValueParser::<usize>::new().range(1..=flags::MAX_JOBS))]
    threads: Vec<usize>,
    /// Add the standard workloads of one huge case each
    #[arg(long)]
    large: bool,
    /// Run only these standard workloads
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = workload_names())]
    only: Vec<String>,
    /// Put N cases in each judge-size workload, as for a slow solver [default: thousands]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// The seed of the standard workloads [default: the baseline's, or 532]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many runs of each solver are checked but not timed
    #[arg(long, value_name = "N", default_value_t = 1)]
    warmup: u32,
    /// How many runs of each solver are timed
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// The most wall time for one run, as in 500ms or 2m
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = flags::duration)]
    timeout: Duration,
    #[command(flatten)]
    exports: export::Paths,
    /// Compare with an earlier report from --export-json
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How much slower than the baseline a solver may be
    #[arg(long, value_name = "PERCENT", default_value = "10%", requires = "baseline")]
    tolerance: Tolerance,
    /// Print no warnings and no progress
    #[arg(short, long)]
    quiet: bool,
}

fn workload_names() -> PossibleValuesParser {
    JUDGE_SIZE.iter().chain(&LARGE).map(|standard| standard.name).into()
}

impl Args {
    fn origins(&self, seed: Option<u64>) -> Vec<Origin> {
        let Some(seed) = seed else {
            return Source::all(&self.files).into_iter().map(Origin::Given).collect();
        };
        let resized = JUDGE_SIZE.map(|mut standard| {
            standard.cases = self.cases.unwrap_or(standard.cases);
            (standard, true)
        });
        let is_wanted = |&(Standard { name, .. }, by_default): &(Standard, bool)| {
            if self.only.is_empty() {
                by_default
            } else {
                self.only.iter().any(|only| only == name)
            }
        };
        let all = resized.into_iter().chain(LARGE.map(|standard| (standard, self.large)));
        all.filter(is_wanted).map(|(standard, _)| Origin::Generated { standard, seed }).collect()
    }

    /// The tables give way to an export that goes to standard output.
    fn print(&self, lines: &str) -> Result<()> {
        if !self.exports.take_stdout() {
            return crate::output::print(lines);
        }
        terminal::note(lines.trim_end());
        Ok(())
    }

    fn warn(&self, message: impl std::fmt::Display) {
        if !self.quiet {
            terminal::warn(message);
        }
    }
}

pub(crate) fn run(args: Args) -> Result<Status> {
    let field = Contender::field(&args.threads, &args.solvers)?;
    let baseline = args.baseline.as_deref().map(Baseline::load).transpose()?;
    let inputs: Vec<_> = args.files.iter().map(|path| Source::new(Some(path))).collect();
    for path in inputs.iter().filter_map(Source::path) {
        path.metadata().with_context(|| format!("cannot open {}", path.display()))?;
    }
    let exports = args.exports.open(&inputs)?;

    let seed = args.seed.or(baseline.as_ref().and_then(|baseline| baseline.seed));
    let mut report = Report {
        format_version: FORMAT_VERSION,
        dungeon_version: env!("CARGO_PKG_VERSION"),
        machine: Machine::this(),
        seed: args.files.is_empty().then_some(seed.unwrap_or(STANDARD_SEED)),
        warmup: args.warmup,
        runs: args.runs,
        timeout_seconds: args.timeout.as_secs_f64(),
        workloads: Vec::new(),
    };
    if let Some(threads) = args.threads.iter().find(|&&threads| threads > report.machine.cores) {
        args.warn(format_args!("{threads} threads are more than this machine runs at once"));
    }
    if args.runs < FEWEST_TELLING_RUNS {
        args.warn(format_args!("fewer than {FEWEST_TELLING_RUNS} runs say little about the noise"));
    }
    args.print(&format!("Median ± spread on {}\n", table::conditions(&report)))?;

    let mut runner = Runner::new()?;
    for origin in args.origins(report.seed) {
        let race = run_race(&args, &field, &origin, &mut runner)?;
        args.print(&format!("\n{}", table::text(&race, &args.threads)))?;
        doubts::about(&race).for_each(|doubt| args.warn(doubt));
        report.workloads.push(race);
    }
    exports.write(&report)?;

    let mut entries = report.workloads.iter().flat_map(|race| &race.results);
    let mut is_fine = entries.all(|entry| entry.failure.is_none());
    if let Some(baseline) = baseline {
        is_fine &= keeps_up(&args, &report, &baseline)?;
    }
    Ok(if is_fine { Status::Success } else { Status::Finding })
}

fn run_race(
    args: &Args,
    field: &[Contender],
    origin: &Origin,
    runner: &mut Runner,
) -> Result<Race> {
    let prepared = origin.prepare(runner.scratch(), args.quiet)?;
    let mut track = track::Processes { runner, field, prepared: &prepared, timeout: args.timeout };
    let rounds = Rounds { warmup: args.warmup, timed: args.runs };
    let timings = schedule::race(&mut track, field.len(), rounds)?;

    let entries = field.iter().zip(timings.solvers).map(|(contender, outcome)| {
        let (verdict, failure, runs) = match outcome {
            Ok(runs) => (Verdict::Accepted, None, runs),
            Err(Failure { verdict, detail }) => (verdict, Some(detail), Vec::new()),
        };
        let (solver, command) = (contender.name.clone(), contender.command.clone());
        Entry { solver, command, verdict: verdict.to_string(), failure, runs, summary: None }
    });
    Ok(Race::new(prepared.workload, timings.read_seconds, entries.collect()))
}

/// Prints the changes since the baseline, and returns whether nothing has become slower.
fn keeps_up(args: &Args, report: &Report, baseline: &Baseline) -> Result<bool> {
    if baseline.machine != report.machine {
        args.warn(format_args!("the baseline is from another machine: {}", baseline.machine));
    }
    let mut rows = vec![["workload", "solver", "before", "now", "change", ""].map(String::from)];
    let mut is_fine = true;
    for race in &report.workloads {
        let changes = baseline.changes(race);
        if changes.is_empty() {
            args.warn(format_args!("the baseline has no times for this {}", race.workload.name));
        }
        for change in changes {
            let trend = change.trend(args.tolerance);
            is_fine &= trend != Trend::Slower;
            let remark = match trend {
                Trend::Slower => "SLOWER",
                Trend::Same => "",
                Trend::Faster => "faster",
            };
            let [before, now, percent] = change.figures();
            rows.push(
                [change.workload, change.solver, &before, &now, &percent, remark].map(String::from),
            );
        }
    }
    ensure!(rows.len() > 1, "the baseline has none of these workloads, so nothing was compared");
    let tolerance = units::number(args.tolerance.percent());
    args.print(&format!("\nAgainst the baseline, with a tolerance of {tolerance}%:\n"))?;
    args.print(&crate::table::align(&rows, 2))?;
    Ok(is_fine)
}
