//! `dungeon judge`: runs solvers on the user's own tests, or verifies a problem package.

mod folders;
mod tables;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use dungeon_grade::{Grader, Package, Shrinks, Test, TestSet};
use dungeon_judge::internal::Harness;
use dungeon_judge::wording::count;
use dungeon_run::{Confine, Interrupts, absolute};

use crate::Status;
use crate::args::{Jobs, MaxSide, SolverFlags, Solvers, duration};
use crate::input::{Scan, Source, Workbench};
use crate::output::{Progress, Unit, terminal};
use crate::report::solver::{self, CsvFlag};
use crate::report::{json, versioned};

const USAGE: &str = "dungeon judge [OPTIONS] <TESTS> <SOLVER>...
       dungeon judge [OPTIONS] <TESTS> -- <COMMAND>...
       dungeon judge [OPTIONS] <PACKAGE>";

const EXAMPLES: &str = "\
Examples:
  dungeon judge tests/ sol.cpp
  dungeon judge tests/ submissions/ --export-csv grades.csv --out reports
  dungeon judge judge.in --timeout 1s -- pypy3 solver.py
  dungeon judge dungeonmaster/";

/// Run solvers on your own tests, or verify a Kattis package
///
/// The expected answers come from the engine. A .ans or .out file beside a test must agree with
/// them. On Linux, sources run in a sandbox. Commands and executables run with your rights.
/// A package's own limits take the place of the defaults of --timeout and --memory.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = USAGE, mut_arg("sandbox", |it| it.hide(true)))]
#[command(mut_arg("max_side", |it| it.help("The longest side of the further cases that explain a failure")))]
pub(crate) struct Args {
    /// A case file, a folder of *.in files, or a Kattis package
    tests: PathBuf,
    #[command(flatten)]
    solvers: Solvers,
    #[command(flatten)]
    flags: SolverFlags,
    /// Give each solver a folder here, with report.txt and its first failure, shrunk
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How long a failure may be shrunk
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = duration)]
    shrink_time: Duration,
    #[command(flatten)]
    sides: MaxSide,
    #[command(flatten)]
    csv: CsvFlag,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
    /// Print no warnings and no progress
    #[arg(short, long)]
    quiet: bool,
}

pub(crate) fn run(mut args: Args) -> Result<Status> {
    let package = Package::is_at(&args.tests).then(|| Package::open(&args.tests)).transpose()?;
    let to_verify = package.as_ref().filter(|_| args.solvers.is_empty());
    if package.is_none() && args.solvers.is_empty() {
        bail!("name a solver after the tests, or a Kattis package with `data` and `submissions`");
    }
    let other = args.solvers.paths.iter().find(|path| Package::is_at(path));
    if let (Some(_), Some(other)) = (&package, other) {
        bail!("{} is a package too; judge one package at a time", other.display());
    }
    let root = package.as_ref().map_or(&args.tests, |package| &package.data).clone();
    if args.out.as_ref().is_some_and(|out| absolute(out).starts_with(absolute(&root))) {
        bail!("--out must lie outside {}, or its failures would become tests", root.display());
    }
    let limits = package.as_ref().map_or(Ok(Harness::USUAL_LIMITS), Package::limits)?;
    let mut workbench = args.flags.workbench_with(limits, Confine::Every, args.quiet)?;
    let paths = package.as_ref().map_or(std::slice::from_ref(&root), |package| &package.tests);
    let mut set = read_tests(&root, paths, &workbench, args.quiet)?;
    let mut inputs: Vec<PathBuf> = set.tests.iter().flat_map(Test::files).collect();
    inputs.extend(package.iter().flat_map(|package| package.files.clone()));
    inputs.extend((root == Path::new("-")).then_some(root));
    let destinations = args.csv.open(&inputs, args.json)?;

    Interrupts::catch()?;
    workbench.builder.jobs = args.jobs.processes().min(workbench.builder.jobs);
    workbench.builder.hidden = inputs;
    workbench.builder.hidden.extend(args.out.iter().chain(&args.csv.export_csv).cloned());
    if let Some(package) = &package {
        package.warnings.iter().for_each(|warning| workbench.warn(warning));
        package.prepare(&mut set, &workbench.builder, args.flags.exact.rule().is_some())?;
    }
    let are_several = to_verify.is_some() || args.solvers.are_several();
    let progress = Progress::new(Unit::Runs, args.quiet);
    let grader = Grader {
        set: &set,
        jobs: args.jobs.processes(),
        shrinks: match args.out {
            Some(_) => Shrinks::Everything,
            None if are_several => Shrinks::Nothing,
            None => Shrinks::BadEndings,
        },
        shrink_time: args.shrink_time,
        bounds: args.sides.bounds(),
        progress: Box::new(move |done, total| progress.update(done, Some(total))),
    };
    let mut submissions = match to_verify {
        Some(package) => workbench.build_each(&package.submissions)?,
        None => args.solvers.build(&workbench)?,
    };
    if let (Some(package), None) = (&package, to_verify) {
        let inferred = || {
            let limit = package.infer_limit(&grader, &workbench.build_each(&package.submissions)?);
            limit.context("the package gives no time limit, so give --timeout")
        };
        let limit = args.flags.timeout.or(package.time_limit).map_or_else(inferred, Ok)?;
        (submissions, args.flags.timeout) = (package.limited(&submissions, limit)?, Some(limit));
    }
    let mut grades = match to_verify {
        Some(package) => package.verify(&grader, &submissions, args.flags.timeout)?,
        None => grader.grade(&submissions)?,
    };
    drop(grader);
    // The command that replays a failure names no package, so it must name the limits.
    args.flags.timeout = args.flags.timeout.or(grades.time_limit.as_ref().map(|it| it.limit));
    args.flags.memory = args.flags.memory.or(package.as_ref().and(limits.memory));

    // The results of an earlier run are worth more than a part of this one's.
    let was_interrupted = Interrupts::caught();
    if let Some(out) = args.out.as_ref().filter(|_| !was_interrupted) {
        for (report, submission) in grades.solvers.iter_mut().zip(&submissions) {
            folders::save(report, submission, &set, args.flags, out);
        }
    }
    let reports = &grades.solvers;
    let table = tables::of_solvers(reports, &set);
    let text = if args.json {
        json(&versioned(&grades))?
    } else if are_several {
        let summary =
            grades.time_limit.as_ref().map(|timing| tables::verification(reports, timing));
        solver::around_table(reports, &(table.text() + &tables::key(reports)))
            + &summary.unwrap_or_default()
    } else {
        solver::text(&reports[0], &tables::one_solver(&reports[0], &set)?)
    };
    let status = destinations.finish(reports, &text, &table, was_interrupted)?;
    let found = if grades.has_finding { Status::Finding } else { Status::Success };
    Ok(if status == Status::Error { status } else { found })
}

/// Names every test that is faulty or has a wrong stored answer, and then fails.
fn read_tests(
    root: &Path,
    paths: &[PathBuf],
    workbench: &Workbench,
    quiet: bool,
) -> Result<TestSet> {
    let sources = Source::expand(paths)?;
    let mut scan = Scan::new(quiet);
    // Nobody would be tested on the cases after a `0 0 0`.
    scan.options.tuning.refuses_cases_after_end = true;
    let mut tests = Vec::new();
    for source in scan.with_progress(&sources) {
        let cases = workbench.prepare(source, &scan);
        match cases.and_then(|cases| Ok(Test::new(root, source.path(), cases)?)) {
            Ok(test) => tests.push(test),
            Err(error) => terminal::report(&error),
        }
    }
    if tests.len() < sources.len() {
        bail!(
            "no solver was judged, because of {}",
            count(sources.len() - tests.len(), "faulty test")
        );
    }
    let copied = tests.iter().filter(|test| test.cases.path() != test.path.as_deref()).count();
    if copied > 0 && !quiet {
        let tests = count(copied, "test");
        terminal::note(format_args!("The solvers get a copy of {tests} in the canonical form."));
    }
    Ok(TestSet::new(tests))
}
