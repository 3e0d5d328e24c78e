//! A failure on one screen. What leads to the fix comes first.

use dungeon_core::{AnswerLine, Dungeon, Position, Size, Solver};
use dungeon_draw::internal::Drawing;
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Amount, Error, MOST_CONFIRMED_CELLS, Run};
use dungeon_judge::wording::{self, clipped, clipped_to, count, grouped, mebibytes, time};
use dungeon_run::{Ending, Interrupts, Limits};

use super::move_fault::LAYERS;
use super::{FEW_CELLS, Failure, Rate};
use crate::edits::moved;

pub(super) const USUAL_WIDTH: usize = 80;

/// The lines that a drawing may take: one level of the judges' size.
const DRAWING_HEIGHT: usize = 32;

/// The lines that are shown of the start of a solver's stream, and of its end.
const STREAM_LINES: usize = 5;

/// The output is shown for no more cases than this.
const FEW_CASES: usize = 2;

/// What marks the line in which a sanitizer gives the cause.
const CAUSES: [&str; 2] = ["Sanitizer: ", "runtime error: "];

/// The faulty lines, the known mistakes that no observation puts into words, and the observations.
pub(super) fn leads(failure: &Failure) -> String {
    let mut text: String = failure.lines.iter().map(ToString::to_string).collect();
    for mistake in failure.hints.iter().filter(|mistake| !mistake.is_observed) {
        text += &format!("Hint:   this matches a known mistake: {}.\n", mistake.description);
    }
    for observation in &failure.observations {
        text += &format!("{:8}{}\n", observation.label, observation.text);
    }
    text
}

/// What became of the input.
pub(super) fn shrinking(failure: &Failure) -> String {
    if !failure.was_shrunk() {
        return String::new();
    }
    let shrunk = failure.shrunk.cases.amount();
    let [from, to] = [failure.original, shrunk].map(|Amount { cases, cells, bytes }| {
        format!("{} ({}, {})", count(cases, "case"), count(cells, "cell"), count(bytes, "byte"))
    });
    let mut text = format!("Shrunk from {from} to {to} in {}.\n", time(failure.shrink_time));
    if let Some(case) = failure.first_wrong_in_file {
        text += &format!("In the file, it first goes wrong at case {}.\n", grouped(case as u64));
    }
    let Rate { runs, failed_runs } = failure.rate;
    let cases = count(shrunk.cases, "case");
    if !failure.fully_shrunk {
        let cause = if Interrupts::caught() { "was interrupted" } else { "ran out of time" };
        text += &format!("Shrinking {cause}, so a smaller input may fail too.\n");
    }
    if !failure.rate.is_steady() {
        text += &format!(
            "The solver fails only sometimes: in {failed_runs} of {runs} runs on this input.\n"
        );
    } else if failure.fully_shrunk && shrunk.cases > 1 {
        let reason = match failure.verdict() {
            Verdict::TimeLimitExceeded => ": they are too slow together, or one upsets the next",
            _ => "",
        };
        text += &format!("The failure needs {cases} in one run{reason}.\n");
    } else if failure.fully_shrunk && shrunk.cells > FEW_CELLS {
        text += "The failure needs a large case: nothing smaller that was tried shows it.\n";
    }
    text
}

pub(super) fn evidence(
    failure: &Failure,
    width: usize,
    file: Option<&str>,
) -> Result<String, Error> {
    let run @ Run { cases, difference, output, .. } = &failure.shrunk;
    let at_fault = failure.case_at_fault();
    let answer = |index| Ok::<_, Error>(AnswerLine(cases.slice(index..index + 1)?.answers()?[0]));
    let mut text = format!("On {} in one run", count(cases.len(), "case"));
    if let Some(index) = at_fault {
        let is_surplus = difference.as_ref().is_some_and(|it| it.expected.is_none());
        let place = if is_surplus { "After case" } else { "Case" };
        text = format!("{place} {} of {}, size {}", index + 1, cases.len(), cases.size(index)?);
        if let Some(before) = index.checked_sub(1) {
            text +=
                &format!(" (the case before: size {}, {})", cases.size(before)?, answer(before)?);
        }
    }
    text.push('\n');
    if let Some(difference) = difference {
        text += &wording::difference(difference);
    } else {
        if let Some(index) = at_fault {
            text += &format!("  expected  {}\n", answer(index)?);
        }
        text += &format!("  actual    {}\n", ending(run, failure.limits));
    }

    // One line of an output with lines to spare may not be the one that was meant as the answer.
    let lines = output.trim_ascii_end().split(|&byte| byte == b'\n').count();
    if difference.is_some() && lines > cases.len() && cases.len() <= FEW_CASES {
        text += &labelled("stdout", output);
    }
    // A faulty line says all that the trace which it came from does.
    if failure.lines.iter().all(|line| line.sanitized || line.original_only) {
        text += &labelled("stderr", &run.execution.stderr);
    }
    if let Some(index) = at_fault
        && cases.size(index)?.cells() <= MOST_CONFIRMED_CELLS
    {
        text += &format!("\n{}", drawing(&cases.case(index)?.0, index + 1, width, file)?);
    }
    Ok(text)
}

fn ending(run: &Run, limits: Limits) -> String {
    let detail = match (run.verdict, limits.memory) {
        _ if run.execution.ending == Ending::Stalled => {
            format!(", and was stopped after {}", time(run.execution.time_used()))
        }
        (Verdict::TimeLimitExceeded, _) => format!(" (the limit is {})", time(limits.time)),
        (Verdict::MemoryLimitExceeded, Some(bytes)) => {
            format!(" (the limit is {})", mebibytes(bytes))
        }
        (Verdict::WrongAnswer, _) => ", and the output validator rejected its output".into(),
        (Verdict::OutputLimitExceeded, _) => format!(", starting with: {}", clipped(&run.output)),
        _ => String::new(),
    };
    format!("the solver {}{detail}", run.execution.describe_ending())
}

fn labelled(label: &str, stream: &[u8]) -> String {
    let mut text = String::new();
    for (nth, line) in excerpt(stream).iter().enumerate() {
        text += &format!("  {:8}  {line}\n", if nth == 0 { label } else { "" });
    }
    text
}

/// The first and the last lines of a stream, and that with a sanitizer's cause.
fn excerpt(stream: &[u8]) -> Vec<String> {
    let lines = stream.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    let gives_cause =
        |line: &&[u8]| CAUSES.iter().any(|it| String::from_utf8_lossy(line).contains(it));
    let cause = lines.iter().position(gives_cause);
    let is_shown =
        |index| index < STREAM_LINES || index + STREAM_LINES >= lines.len() || Some(index) == cause;
    let mut shown = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if Some(index) == cause {
            shown.push(clipped_to(line, 500));
        } else if is_shown(index) {
            shown.push(clipped(line));
        } else if is_shown(index - 1) {
            shown.push("[...]".into());
        }
    }
    shown
}

/// The case with this number and a shortest route, as far as they fit into `width` and one screen.
/// `file` is the name under which the user has the case, if there is one.
pub fn drawing(
    case: &Dungeon,
    number: usize,
    width: usize,
    file: Option<&str>,
) -> Result<String, Error> {
    let route = Solver::new().route(case)?;
    let mut drawing = Drawing::new(case, route.as_ref());
    if let Some(text) = drawing.text(width, DRAWING_HEIGHT).ok().or_else(|| lengthwise(case, width))
    {
        return Ok(text);
    }
    drawing.select_level_of_start();
    let part = drawing.text(width, DRAWING_HEIGHT).unwrap_or_default();
    let advice = file.map(|file| format!(": `dungeon show {file} --case {number}`"));
    Ok(format!("{part}The whole case needs more room{}.\n", advice.unwrap_or_default()))
}

/// A long, thin case with its long axis from left to right, and a count in place of layers that
/// repeat or do not fit. `None` if it is not thin.
fn lengthwise(case: &Dungeon, width: usize) -> Option<String> {
    const MOST_LINES: u64 = 9;
    /// So many layers are shown on each side of a count.
    const CONTEXT: usize = 3;
    let mut sides = case.size().sides();
    let axis = (0..3).max_by_key(|&axis| sides[axis])?;
    let length = std::mem::replace(&mut sides[axis], 1);
    let section = Some(Size::from_sides(sides)).filter(|it| it.cells() <= MOST_LINES)?;
    let cell = |first: Position, layer: usize| match moved(first, axis, |_| layer) {
        at if at == case.start() => 'S',
        at if at == case.exit() => 'E',
        at if case.is_open(at) => '.',
        _ => '#',
    };
    let repeats = |layer: usize| {
        let around = layer.saturating_sub(CONTEXT)..=layer + CONTEXT;
        let is_same = |other| section.positions().all(|it| cell(it, other) == cell(it, layer));
        layer >= CONTEXT && layer + CONTEXT < length && around.into_iter().all(is_same)
    };
    let mut shown: Vec<usize> = (0..length).filter(|&layer| !repeats(layer)).collect();
    let room = width / 2;
    if shown.len() > room {
        shown.drain(room / 2..shown.len() - room / 2);
    }
    let mut text = format!("Its {}, from left to right:\n", count(length, LAYERS[axis]));
    for first in section.positions() {
        let mut next = 0;
        text += "  ";
        for &layer in &shown {
            if layer > next {
                text += &format!(" [{} more] ", grouped((layer - next) as u64));
            }
            text.push(cell(first, layer));
            next = layer + 1;
        }
        for other in (0..3).filter(|&other| sides[other] > 1) {
            text += &format!("  {} {}", LAYERS[other], first.coordinates()[other] + 1);
        }
        text.push('\n');
    }
    Some(text)
}
