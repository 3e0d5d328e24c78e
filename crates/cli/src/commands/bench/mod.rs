//! `dungeon bench`: times solvers, but only those whose answers are right.

mod against;
mod chart;
mod export;
mod flags;
mod ranking;
mod watcher;
mod wording;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use dungeon_engine::internal::thread_count;
use dungeon_judge::internal::StoredAnswers;
use dungeon_judge::wording::{escape, listed};
use dungeon_run::Interrupts;
use dungeon_timing::{Baseline, Bench, Workload};

pub(crate) use self::flags::Args;
use self::watcher::Watcher;
use crate::Status;
use crate::input::{Scan, Source, Workbench};
use crate::output::terminal;
use crate::report::table::Markup;

const FEWEST_USEFUL_RUNS: u32 = 3;

pub(crate) fn run(args: Args) -> Result<Status> {
    let baseline = args.baseline.as_deref().map(Baseline::read).transpose()?;
    let sources = args.sources(baseline.as_ref())?;
    let workbench = args.workbench()?;
    let selection = args.selection();
    let seed = sources.is_empty().then(|| selection.seed(baseline.as_ref()));
    let workloads = match seed {
        Some(_) => selection.workloads(baseline.as_ref())?,
        None => read_files(&sources, &workbench, args.quiet)?,
    };
    let entrants = args.entrants(&workbench)?;
    let mut inputs: Vec<PathBuf> = sources.iter().map(|source| source.as_ref().into()).collect();
    inputs.extend(entrants.iter().map(|entrant| entrant.submission.name.clone().into()));
    let exports = args.exports.open(inputs, args.baseline.as_deref())?;

    let checked = baseline.as_ref().map(|baseline| baseline.check(&workloads, &entrants));
    checked.transpose()?.into_iter().flatten().for_each(|warning| workbench.warn(warning));
    if let Some(threads) = args.threads.iter().find(|&&threads| threads > thread_count(0)) {
        workbench.warn(format_args!("{threads} threads are more than this machine runs at once"));
    }
    if args.runs() < FEWEST_USEFUL_RUNS && !args.is_paired() {
        workbench
            .warn(format_args!("fewer than {FEWEST_USEFUL_RUNS} runs say little about the noise"));
    }

    Interrupts::catch()?;
    let mut watcher = Watcher::new(&args, &entrants);
    let bench = Bench {
        entrants,
        workloads,
        seed,
        warmup: args.warmup,
        runs: args.runs(),
        mode: args.mode(),
        baseline,
        tolerance: args.tolerance,
        rules: workbench.rules.clone(),
    };
    let report = bench.run(workbench.scratch(), &mut watcher)?;
    drop(watcher);
    if report.interrupted && report.workloads.is_empty() {
        return Ok(Status::Error);
    }
    let closing = if report.is_paired { against::document } else { ranking::closing };
    args.exports.print(&closing(&report, Markup::Plain))?;
    wording::warnings(&report).into_iter().for_each(|warning| workbench.warn(warning));
    let mut status = if report.is_clean() { Status::Success } else { Status::Finding };
    for error in report.errors() {
        terminal::report(&anyhow!("{error}"));
        status = Status::Error;
    }
    exports.write(&report, status == Status::Success)?;
    Ok(status)
}

/// All are read first, so that a fault is found before anything is timed.
fn read_files(sources: &[Source], workbench: &Workbench, quiet: bool) -> Result<Vec<Workload>> {
    let (mut workloads, mut copied, mut spoilt) = (Vec::new(), Vec::new(), Vec::new());
    for source in sources {
        let cases = workbench.prepare(source, &Scan::new(quiet))?;
        copied.extend((cases.path() != source.path()).then(|| source.name()));
        spoilt.extend(StoredAnswers::check(source.as_ref(), &cases).err());
        workloads.push(Workload::file(source.name(), cases));
    }
    if !quiet && !copied.is_empty() {
        let names = escape(&listed(copied));
        terminal::note(format_args!("{names}: the solvers get a plain copy in the canonical form"));
    }
    if let Some(first) = spoilt.first() {
        let more = match spoilt.len() - 1 {
            0 => String::new(),
            more => format!(", and the answers of {more} more are wrong too"),
        };
        workbench.warn(format_args!("{first}{more}; solvers are held to the right answers"));
    }
    Ok(workloads)
}
