//! `dungeon hunt`: finds the valid case on which a solver is slowest.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use dungeon_core::{AnswerLine, Solver};
use dungeon_draw::internal::Drawing;
use dungeon_generate::internal::fresh_seed;
use dungeon_judge::internal::{Error, answer_text, case_text};
use dungeon_judge::wording::{count, escape, number, seconds};
use dungeon_run::Interrupts;
use dungeon_stress::internal::drawing;
use dungeon_timing::{Hunt, Leader, Slowest, hunt};

use crate::Status;
use crate::args::{OneSolver, TestFlags, duration};
use crate::output::{self, Existing, Progress, Unit};
use crate::report::table::{self, USUAL_WIDTH, align};
use crate::report::{failure, solver};

const EXAMPLES: &str = "\
Examples:
  dungeon hunt sol.cpp
  dungeon hunt --max-side 12 --time 20s --out worst -- pypy3 solver.py";

const FILES: [&str; 3] = ["slowest.in", "slowest.ans", "slowest.png"];

/// Find the valid case on which a solver is slowest
///
/// A case that alone takes longer than --timeout wins at once. A wrong answer or a crash ends the
/// hunt as it would a stress test, with exit status 1.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("out", |out| {
    out.default_value("hunt").help("Where the slowest case, or a failure, is saved")
}))]
pub(crate) struct Args {
    #[command(flatten)]
    solver: OneSolver,
    /// How long to hunt
    #[arg(long, default_value = "60s", value_parser = duration)]
    time: Duration,
    /// The source of every random choice [default: a new one, which is reported]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    flags: TestFlags,
}

pub(crate) fn run(Args { solver, time, seed, flags }: Args) -> Result<Status> {
    let out = &flags.out;
    Interrupts::catch()?;
    let workbench = flags.solver.workbench(flags.quiet)?;
    let submission = solver.build(&workbench)?;
    if submission.harness.is_ok() {
        // Tried first, so that a bad folder does not cost a whole hunt.
        let writable = fs::create_dir_all(out).and_then(|()| tempfile::tempfile_in(out));
        writable.with_context(|| format!("cannot write to {}", out.display()))?;
    }
    let progress = Progress::new(Unit::Seconds, flags.quiet);
    let advance = |spent: Duration| progress.update(spent.as_secs(), Some(time.as_secs()));
    let seed = seed.unwrap_or_else(fresh_seed);
    let mut report = hunt(&submission, flags.sides.max_side, seed, time, &advance);
    drop(progress);

    failure::save(&mut report, &submission, flags.solver, out);
    if let Some(slowest) = &mut report.details.slowest {
        report.error = save(slowest, out).err().map(|error| Error::Other(format!("{error:#}")));
    }
    let text = match &report.failure {
        Some(failure) => failure::screen(failure, None)?,
        None => describe(&report.details, out)?,
    };
    solver::print_one(report, &text, flags.json)
}

/// An earlier winner stays, under a numbered name.
fn save(slowest: &mut Slowest, folder: &Path) -> Result<()> {
    let Slowest { leader: Leader { case, .. }, minutes, .. } = &*slowest;
    let route = Solver::new().route(case)?;
    let title = format!("{}: {}", case.size(), AnswerLine(*minutes));
    let mut drawing = Drawing::new(case, route.as_ref());
    let picture = drawing.png(&title).or_else(|_| {
        drawing.select_level_of_start();
        drawing.png(&title)
    });
    // Even one level of a long case may be too large for a picture.
    let contents = [case_text([case]), answer_text([*minutes])].into_iter().chain(picture.ok());
    let files: Vec<_> = FILES.iter().map(|name| folder.join(name)).zip(contents).collect();
    output::save(&files, Existing::Renumber)?;
    slowest.file = Some(files[0].0.display().to_string());
    Ok(())
}

fn describe(hunt: &Hunt, out: &Path) -> Result<String> {
    let Some(slowest) = &hunt.slowest else { return Ok(String::new()) };
    let Leader { case, origin, edits, seconds: time } = &slowest.leader;
    let (bound, remark) =
        if slowest.over_timeout { ("over ", "the timeout") } else { ("", "without starting up") };
    let mut rows = vec![["time".into(), format!("{bound}{}, {remark}", seconds(*time))]];
    if let Some((ratio, typical)) = slowest.ratio.zip(hunt.typical_seconds) {
        let (ratio, typical) = (number(ratio), seconds(typical));
        let text = format!("{bound}{ratio} times a typical random case of full size ({typical})");
        rows.push(["ratio".into(), text]);
    }
    let edits = count(*edits, "edit");
    rows.push(["case".into(), format!("{}, from {origin} with {edits}", case.size())]);
    rows.push(["answer".into(), AnswerLine(slowest.minutes).to_string()]);

    let file = slowest.file.as_deref().map(escape);
    let drawing = drawing(case, 1, table::width().unwrap_or(USUAL_WIDTH), file.as_deref())?;
    let mut text = format!("The slowest case {}\n{}\n{drawing}", hunt.context(), align(&rows, &[]));
    if file.is_some() {
        let out = escape(&out.display().to_string());
        text += &format!("\nSaved:  {} and its answer in {out}\n", FILES[0]);
    }
    Ok(text)
}
