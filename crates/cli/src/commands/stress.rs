//! `dungeon stress`: tests solvers until they fail, and hands back the smallest failing inputs.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use dungeon_engine::Shard;
use dungeon_generate::Family;
use dungeon_generate::internal::fresh_seed;
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Helper, Oracle, Submission};
use dungeon_judge::wording::{count, escape, grouped, headline, time};
use dungeon_run::Interrupts;
use dungeon_stress::internal::{CaseSource, Plan, Replay, Report, SavedFailures, Search, Step};
use serde::Serialize;

use crate::Status;
use crate::args::{FileBounds, Jobs, Solvers, TestFlags, duration};
use crate::input::{Scan, Source, Workbench};
use crate::output::{Progress, Unit};
use crate::report::solver::{self, CsvFlag, Destinations};
use crate::report::table::{Cell, Table};
use crate::report::{failure, json, versioned};

const EXAMPLES: &str = "\
Examples:
  dungeon stress sol.cpp
  dungeon stress submissions/ --export-csv verdicts.csv
  dungeon stress --time 1m --family maze -- pypy3 solver.py
  dungeon stress --generator 'python3 gen.py {seed}' Main.java
  dungeon stress --replay stress-failures sol.cpp";

/// Each shard steps over the files of all the others, which has to stay quick.
const MOST_SHARDS: u64 = 100_000;

/// Test solvers until they fail, and shrink the failures
///
/// A solver reads standard input and writes standard output. Sources that are found in a folder
/// run in a sandbox, and all else with your rights. With no solver, our own engine is tested
/// against the reference solver.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    solvers: Solvers,
    /// How long to try new cases; confirming and shrinking a failure come on top [default: 10s or what the fixed tests need; no limit with --cases]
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
    /// Take the expected answers from this shell command or source file
    #[arg(long, value_name = "CMD")]
    reference: Option<String>,
    /// Split the work into N parts, and do only part K
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Run the failures that are saved in this folder, and nothing else
    #[arg(long, value_name = "DIR", conflicts_with_all = ["time", "cases", "seed", "family", "generator", "shard"])]
    replay: Option<PathBuf>,
    /// How long a failure may be shrunk
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    shrink_time: Duration,
    #[command(flatten)]
    csv: CsvFlag,
    #[command(flatten)]
    flags: TestFlags,
    #[command(flatten)]
    bounds: FileBounds,
    #[command(flatten)]
    jobs: Jobs,
}

#[derive(Serialize)]
struct Several<'a, T> {
    solvers: &'a [Report<T>],
}

/// What the report on a search and that on a replay differ in.
trait Details: Serialize + Sized {
    /// What one solver's runs showed.
    fn describe(report: &Report<Self>) -> Result<String>;

    /// What stands below the table of several.
    fn footer(_: &[Report<Self>]) -> String {
        String::new()
    }

    /// How long it took to find a failure.
    fn elapsed(&self) -> Option<Duration> {
        None
    }
}

pub(crate) fn run(args: Args) -> Result<Status> {
    let shards = args.shard.map_or(1, Shard::count);
    ensure!(shards <= MOST_SHARDS, "a stress test has at most {MOST_SHARDS} shards");
    let TestFlags { solver: solver_flags, out, quiet, .. } = &args.flags;
    let mut workbench = solver_flags.workbench(*quiet)?;
    workbench.builder.jobs = args.jobs.processes().min(workbench.builder.jobs);
    workbench.builder.hidden =
        [out].into_iter().chain(&args.replay).chain(&args.csv.export_csv).cloned().collect();
    if args.generator.as_ref().is_some_and(|line| !line.contains("{seed}")) {
        workbench.warn("the generator has no {seed}, so the seed does not decide its cases");
    }
    let prepare = |path: &_| workbench.prepare(&Source::new(Some(path)), &Scan::new(*quiet));
    let saved =
        args.replay.as_ref().map(|folder| SavedFailures::find(folder, prepare)).transpose()?;

    Interrupts::catch()?;
    let reference = args.reference.as_ref().map(|line| workbench.line(line)).transpose()?;
    workbench.rules.oracle = args.oracle(reference.as_ref())?;
    let submissions = args.submissions(&workbench)?;
    let sources: Vec<_> =
        submissions.iter().chain(&reference).flat_map(Submission::sources).collect();
    let destinations = args.csv.open(&sources, args.flags.json)?;
    let Some(saved) = saved else {
        return args.finish(&args.search(&submissions)?, destinations);
    };
    let replay = |submission: &Submission| {
        let _progress = Progress::spinner(&submission.name, *quiet);
        saved.replay(submission)
    };
    args.finish(&submissions.iter().map(replay).collect::<Vec<_>>(), destinations)
}

impl Args {
    fn oracle(&self, reference: Option<&Submission>) -> Result<Oracle> {
        let Some(Submission { name, harness, .. }) = reference else {
            return Ok(if self.solvers.is_empty() { Oracle::REFERENCE } else { Oracle::ENGINE });
        };
        let harness =
            harness.as_ref().map_err(|failure| anyhow!("the reference {name}: {failure}"))?;
        let (command, program) = (name.clone(), harness.program.clone());
        Ok(Oracle::Helper(Helper { role: "reference", command, program }))
    }

    fn submissions(&self, workbench: &Workbench) -> Result<Vec<Submission>> {
        if !self.solvers.is_empty() {
            return self.solvers.build(workbench);
        }
        let ourselves = std::env::current_exe().context("cannot find our own program")?;
        let mut engine = workbench.command(&[ourselves.into(), "solve".into()]);
        engine.arguments.clear();
        Ok(vec![engine])
    }

    fn plan(&self) -> Plan {
        let source = match (self.family, &self.generator) {
            (Some(family), _) => CaseSource::Family(family),
            (_, Some(line)) => CaseSource::Generator(line.clone()),
            _ => CaseSource::Everything,
        };
        Plan {
            source,
            bounds: self.bounds.with_side(self.flags.sides.max_side),
            time: self.time,
            count: self.cases,
            shard: self.shard,
            jobs: self.jobs.processes(),
            shrink_time: self.shrink_time,
            ..Plan::new(self.seed.unwrap_or_else(fresh_seed))
        }
    }

    fn search(&self, submissions: &[Submission]) -> Result<Vec<Report<Search>>> {
        let TestFlags { solver: solver_flags, out, quiet, .. } = &self.flags;
        let progress = Progress::new(Unit::Solvers, *quiet || submissions.len() == 1);
        let done = AtomicU64::new(0);
        progress.update(0, Some(submissions.len() as u64));
        Ok(self.plan().for_each(submissions, |plan, submission| {
            let mut report = test_with_progress(plan, submission, *quiet);
            let out = if self.solvers.are_several() { &out.join(&submission.folder) } else { out };
            failure::save(&mut report, submission, *solver_flags, out);
            progress.update(done.fetch_add(1, Ordering::Relaxed) + 1, None);
            report
        })?)
    }

    fn finish<T: Details>(
        &self,
        reports: &[Report<T>],
        destinations: Destinations,
    ) -> Result<Status> {
        let table = table(reports);
        let text = match (self.solvers.are_several(), self.flags.json) {
            (false, true) => json(&reports[0])?,
            (true, true) => json(&versioned(Several { solvers: reports }))?,
            (false, false) => solver::text(&reports[0], &T::describe(&reports[0])?),
            (true, false) => solver::around_table(reports, &table.text()) + &T::footer(reports),
        };
        destinations.finish(reports, &text, &table, Interrupts::caught())
    }
}

fn test_with_progress(plan: &Plan, submission: &Submission, quiet: bool) -> Report<Search> {
    let (began, limit, name) = (Instant::now(), plan.time_limit(), &submission.name);
    let progress = Progress::new(limit.map_or(Unit::Cases, |_| Unit::Seconds), quiet);
    progress.set_label(name);
    let show = |step| match (step, limit) {
        (Step::Passed(_), Some(limit)) => {
            progress.update(began.elapsed().as_secs(), Some(limit.as_secs()));
        }
        (Step::Passed(cases), None) => progress.update(cases, plan.own_count()),
        (Step::Shrinking(verdict), _) => progress.set_label(&format!(
            "{name}: found {verdict}; shrinking, and Ctrl-C keeps the best so far"
        )),
    };
    show(Step::Passed(0));
    plan.test(submission, &show)
}

fn table<T: Details>(reports: &[Report<T>]) -> Table<&Report<T>> {
    let shrunk = |report: &Report<T>| Some(report.failure.as_ref()?.run().cases.clone());
    let mut table = solver::table(reports);
    table.column("found in", "seconds_to_find", |it| {
        Cell::seconds(it.failure.as_ref().and(it.details.elapsed())?.as_secs_f64())
    });
    table.shown("shrunk to", |it| match shrunk(it)? {
        one if one.len() == 1 => Cell::text(one.size(0).ok()?),
        all => Cell::text(count(all.len(), "case") + ", " + &count(all.amount().cells, "cell")),
    });
    table.stored("cases", |it| Cell::count(shrunk(it)?.amount().cases));
    table.stored("cells", |it| Cell::count(shrunk(it)?.amount().cells));
    table.column("hint", "hint", |it| Cell::text(it.failure.as_ref()?.hint_names().join(" ")));
    table.column("folder", "folder", |it| Cell::path(it.failure.as_ref()?.folder.as_ref()?));
    table.stored("error", solver::error_cell);
    table
}

impl Details for Search {
    fn describe(report: &Report<Self>) -> Result<String> {
        let search @ Self { seed, elapsed, coverage, .. } = &report.details;
        let verdict = match (&report.failure, report.verdict) {
            (Some(failure), _) => return failure::screen(failure, None),
            _ if report.interrupted => "Interrupted".into(),
            (_, Some(verdict)) => headline(verdict),
            _ if report.error.is_some() => return Ok(String::new()),
            _ => "No verdict, because too little was tested".into(),
        };
        let (cases, elapsed) = (count(coverage.cases, "case"), time(*elapsed));
        let covered = coverage.sources.iter().map(|(name, &cases)| {
            let part = if search.partly_tried.contains(name) { ", in part" } else { "" };
            format!("{name} ({}{part})", grouped(cases))
        });
        Ok(format!("{verdict}: {cases} passed in {elapsed} (seed {seed})\n{coverage}")
            + &list("by kind", covered)
            + &list("not tried", search.not_tried.iter().cloned())
            + &search.warnings())
    }

    fn footer(reports: &[Report<Self>]) -> String {
        let mut unfinished = BTreeSet::new();
        let mut warnings = String::new();
        for Report { solver, details, .. } in
            reports.iter().filter(|it| it.verdict == Some(Verdict::Accepted))
        {
            unfinished.extend(details.not_tried.iter().chain(&details.partly_tried).cloned());
            let own = details.warnings();
            if !own.is_empty() {
                warnings += &format!("\n{}{own}", escape(solver));
            }
        }
        let seed = list("seed", [reports[0].details.seed.to_string()]);
        format!("\n{seed}{}{warnings}", list("unfinished", unfinished))
    }

    fn elapsed(&self) -> Option<Duration> {
        Some(self.elapsed)
    }
}

impl Details for Replay {
    fn describe(report: &Report<Self>) -> Result<String> {
        let mut text = String::new();
        for input in &report.details.replayed {
            let runs =
                if input.runs > 1 { format!(" after {} runs", input.runs) } else { String::new() };
            text += &format!("{}: {}{runs}\n", escape(&input.file), headline(input.run.verdict));
        }
        if let Some(first) = &report.details.first_failure {
            text += &format!("\n{}", failure::screen(first, first.source.as_deref())?);
        }
        Ok(text)
    }
}

/// The items beside a label, wrapped between them. With no item it is empty.
fn list(label: &str, items: impl IntoIterator<Item = String>) -> String {
    const ROOM: usize = 66;
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut().filter(|line| line.len() + item.len() + 3 <= ROOM) {
            Some(line) => *line += &format!(", {item}"),
            None => lines.push(item),
        }
    }
    if lines.is_empty() {
        return String::new();
    }
    format!("  {label:11}{}\n", lines.join(&format!(",\n  {:11}", "")))
}
