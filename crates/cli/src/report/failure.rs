//! A failure on the screen, and in a folder whose report can be read alone.

use std::path::Path;

use anstream::adapter::strip_str;
use anyhow::{Context, Result};
use dungeon_judge::internal::{Error, Submission, as_argument};
use dungeon_judge::wording::escape;
use dungeon_stress::Failure;
use dungeon_stress::internal::{Remedy, Report, folders};

use super::solver;
use super::table::{self, USUAL_WIDTH};
use crate::args::{SolverFlags, own_command};
use crate::output::{self, Existing};

pub(crate) const REPORT: &str = "report.txt";

/// The name of the shrunk input, and what the other files hold.
const INPUT: &str = Failure::FILES[0];
const CONTENTS: [&str; 5] = [
    "what it should print",
    "what it printed",
    "what it wrote to standard error",
    "how often it failed",
    "the input on which it first failed",
];

/// A report quotes an input of up to this many lines.
const QUOTED_LINES: usize = 40;

/// The names and the contents of some files.
pub(crate) type Files = Vec<(&'static str, Vec<u8>)>;

/// The whole screen. `input` is the user's name for the file on which it failed, if there is one.
pub(crate) fn screen(failure: &Failure, input: Option<&str>) -> Result<String> {
    let folder = failure.folder.as_deref().map(escape);
    let saved = failure.replay.as_ref().zip(folder.as_ref());
    let file = match saved {
        Some((_, folder)) => Some(Path::new(folder).join(INPUT).display().to_string()),
        None => input.filter(|_| !failure.was_shrunk()).map(escape),
    };
    let width = table::width().unwrap_or(USUAL_WIDTH);
    let mut text = format!("{}\n{}", diagnosis(failure), failure.evidence(width, file.as_deref())?);
    if let Some((replay, folder)) = saved {
        text += &format!("\nSaved:  {INPUT}, its answers and {REPORT} in {folder}\n");
        text += &format!("Replay: {}\n", escape(replay));
    } else if let Some(folder) = folder {
        text += &format!("\nSaved:  {REPORT} in {folder}\n");
    }
    Ok(text)
}

/// The verdict and what leads to the fix, with the flags under which it did not fail.
pub(crate) fn diagnosis(failure: &Failure) -> String {
    const SHORTER: &str = "It passed the shorter runs. To test only such, give";
    let mut text = failure.diagnosis();
    for remedy in failure.remedies() {
        text += &match remedy {
            Remedy::Stack(bytes) => format!("It gets that with --stack {}M.\n", bytes >> 20),
            Remedy::MostCases(cases) => format!("{SHORTER} --max-cases {cases}.\n"),
            Remedy::MostCells(cells) => format!("{SHORTER} --max-total-cells {cells}.\n"),
        };
    }
    text
}

/// The evidence, and what these files of a failure are, for someone who has never used this program.
pub(crate) fn guide(failure: &Failure, files: &Files) -> Result<String> {
    let mut text = failure.evidence(USUAL_WIDTH, files.first().map(|(name, _)| *name))?;
    let Some(((_, input), others)) = files.split_first() else { return Ok(text) };
    if input.iter().filter(|&&byte| byte == b'\n').count() <= QUOTED_LINES {
        text += &format!("\nThe whole input:\n\n{}", str::from_utf8(input)?);
    }
    text += &format!("\nTo see it fail, run the solver with {INPUT} as its standard input.\n");
    for ((name, _), content) in others.iter().zip(CONTENTS) {
        text += &format!("  {name:12}  {content}\n");
    }
    Ok(text)
}

/// The command that judges the solver on the failure in `folder`, as it was judged now.
pub(crate) fn replay_line(folder: &Path, submission: &Submission, flags: SolverFlags) -> String {
    let start = own_command("stress").args(["--replay".into(), as_argument(folder)]);
    start.args(flags.arguments_for(submission)).to_string()
}

/// Writes a report without its colours, and the files beside it: all of them, or none.
pub(crate) fn write_folder(
    folder: &Path,
    report: &str,
    files: &Files,
    existing: Existing,
) -> Result<()> {
    let report = strip_str(report).to_string();
    let mut all = vec![(folder.join(REPORT), report.as_bytes())];
    all.extend(files.iter().map(|(name, content)| (folder.join(name), &content[..])));
    output::save(&all, existing)
}

/// Saves the report's failure in the first free folder of `out`, or else the input on which the
/// user's reference or generator failed. What goes wrong becomes the report's error.
pub(crate) fn save<T>(
    report: &mut Report<T>,
    submission: &Submission,
    flags: SolverFlags,
    out: &Path,
) {
    let saved =
        save_failure(report, submission, flags, out).and_then(|()| save_helpers_input(report, out));
    if let Err(error) =
        saved.with_context(|| format!("cannot save the failure in {}", out.display()))
    {
        let earlier = report.error.take().map(|earlier| format!("{earlier}; "));
        report.error = Some(Error::Other(format!("{}{error:#}", earlier.unwrap_or_default())));
    }
}

fn save_failure<T>(
    report: &mut Report<T>,
    submission: &Submission,
    flags: SolverFlags,
    out: &Path,
) -> Result<()> {
    let Some(failure) = &report.failure else { return Ok(()) };
    let files = failure.files()?;
    let explanation = format!("{}\n{}", diagnosis(failure), guide(failure, &files)?);
    let text =
        format!("{}\nSolver: {}\n", solver::text(report, &explanation), escape(&report.solver));
    for folder in folders(out) {
        if Failure::FILES
            .iter()
            .chain(&[REPORT])
            .any(|name| folder.join(name).symlink_metadata().is_ok())
        {
            continue;
        }
        let replay = (!files.is_empty()).then(|| replay_line(&folder, submission, flags));
        let last_line = replay.as_ref().map(|line| format!("To test a fix: {}\n", escape(line)));
        let text = text.clone() + &last_line.unwrap_or_default();
        match write_folder(&folder, &text, &files, Existing::Refuse) {
            // Another command has taken the folder meanwhile.
            Err(error) if output::is_occupied(&error) => continue,
            written => written?,
        }
        if let Some(failure) = &mut report.failure {
            (failure.folder, failure.replay) = (Some(folder.display().to_string()), replay);
        }
        break;
    }
    Ok(())
}

fn save_helpers_input<T>(report: &mut Report<T>, out: &Path) -> Result<()> {
    let Some(Error::Helper(error)) = &report.error else { return Ok(()) };
    // A generator reads nothing. Its input is the seed in its command line.
    let line = format!("{}\n", error.command);
    let (extension, content) =
        if error.input.is_empty() { ("txt", line.as_bytes()) } else { ("in", &error.input[..]) };
    let path = out.join(error.role).with_extension(extension);
    output::save(&[(path.clone(), content)], Existing::Renumber)?;
    report.error = Some(Error::Other(format!("{error}; its input is saved as {}", path.display())));
    Ok(())
}
