//! A failure, shrunk, saved and explained on one screen.

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::Context;
use dungeon_core::internal::AnswerLine;
use dungeon_core::{Dungeon, Solver};
use dungeon_draw::internal::Drawing;
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Failure, Program, Submission, TestRun, interrupted};

use super::NamedSolver;
use super::flags::Testing;
use super::wording::{self, clipped, count, mebibytes, seconds};
use crate::terminal::{self, escape};
use crate::{Status, table};

/// The lines that a drawing may take: one level of the judges' size.
const DRAWING_HEIGHT: usize = 32;

/// The lines at the end of the solver's standard error that are shown.
const STDERR_LINES: usize = 5;

/// A failure that needs more cells than this is said to need a large case.
const FEW_CELLS: u64 = 100;

/// A shrunk failure, and where it is kept.
pub(crate) struct Finding {
    submission: Submission,
    pub(super) failure: Failure,
    pub(super) saved: anyhow::Result<Saved>,
}

pub(super) struct Saved {
    pub(super) folder: PathBuf,
    pub(super) replay: Program,
}

impl Finding {
    /// Shrinks cases that failed, for at most `budget`, and saves them.
    pub(crate) fn investigate(
        testing: &Testing,
        solver: &NamedSolver,
        failed: TestRun,
        budget: Duration,
    ) -> anyhow::Result<Self> {
        if !testing.quiet && io::stderr().is_terminal() {
            terminal::note(format_args!(
                "Found {}; shrinking. Ctrl-C keeps the best so far.",
                failed.verdict()
            ));
        }
        let failure = solver.submission.investigate(failed, budget)?;
        let saved = failure
            .save(&testing.out)
            .with_context(|| format!("cannot save the failure in {}", testing.out.display()))
            .map(|folder| Saved { replay: testing.replay_command(&folder, solver), folder });
        Ok(Self { submission: solver.submission.clone(), failure, saved })
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.failure.shrunk.verdict()
    }

    /// A finding, unless it could not be saved. By now it has been reported either way.
    pub(crate) fn status(self) -> anyhow::Result<Status> {
        self.saved.map(|_| Status::Finding)
    }

    /// The whole screen. `context` completes its first line, which starts with the verdict.
    pub(crate) fn describe(&self, context: &str) -> anyhow::Result<String> {
        let Failure { original, shrunk, hints, runs, failed_runs, .. } = &self.failure;
        let amount = |test: &TestRun| {
            format!("{} ({})", count(test.cases.len(), "case"), count(test.cells(), "cell"))
        };
        let mut text = format!("{} {context}\n", headline(self.verdict()));
        let time = seconds(self.failure.shrink_time);
        writeln!(text, "Shrunk from {} to {} in {time}.", amount(original), amount(shrunk))?;
        text.extend(needs(&self.failure).map(|needs| needs + "\n"));
        if failed_runs < runs {
            let fails = format!("{failed_runs} of {runs} runs on this input");
            writeln!(text, "The solver fails only sometimes: in {fails}.")?;
        }
        write!(text, "\n{}\n", evidence(&self.submission, shrunk)?)?;
        for hint in hints {
            writeln!(text, "Hint:   this matches a known mistake: {}.", hint.description)?;
        }
        if let Ok(Saved { folder, replay }) = &self.saved {
            let folder = escape(&folder.display().to_string());
            writeln!(text, "Saved:  {} in {folder}", Failure::FILES.join(", "))?;
            writeln!(text, "Replay: {}", escape(&replay.to_string()))?;
        }
        Ok(text)
    }
}

/// The verdict, in colour.
pub(crate) fn headline(verdict: Verdict) -> String {
    let colour = if verdict == Verdict::Accepted { AnsiColor::Green } else { AnsiColor::Red };
    let style: Style = colour.on_default().bold();
    format!("{style}{}{style:#}", wording::verdict(verdict))
}

/// Why the input is no smaller than it is, where that is worth a word.
fn needs(failure: &Failure) -> Option<String> {
    Some(match &failure.shrunk.cases[..] {
        _ if !failure.is_fully_shrunk => {
            let cause = if interrupted() { "was interrupted" } else { "ran out of time" };
            format!("Shrinking {cause}, so a smaller input may fail too.")
        }
        _ if failure.failed_runs < failure.runs => return None,
        [only] if only.size().cells() <= FEW_CELLS => return None,
        [_] => "The failure needs a large case: nothing smaller that was tried shows it.".into(),
        cases if failure.shrunk.verdict() == Verdict::TimeLimitExceeded => format!(
            "The failure needs {} in one run: they are too slow together, or one upsets the next.",
            count(cases.len(), "case")
        ),
        cases => format!(
            "The failure needs {} in one run: look for state that is left from an earlier case.",
            count(cases.len(), "case")
        ),
    })
}

/// The case, what was expected, what happened, and the dungeon with a shortest route.
pub(crate) fn evidence(submission: &Submission, test: &TestRun) -> anyhow::Result<String> {
    let TestRun { cases, answers, judgement } = test;
    let index = test.case_at_fault();
    let case = &cases[index];
    let is_surplus = judgement.difference.as_ref().is_some_and(|it| it.expected.is_none());
    let place = if is_surplus { "After case" } else { "Case" };
    let mut text = format!("{place} {} of {}, size {}", index + 1, cases.len(), case.size());
    if let Some(before) = index.checked_sub(1) {
        let answer = AnswerLine(answers[before]);
        write!(text, " (the case before: size {}, {answer})", cases[before].size())?;
    }
    text.push('\n');
    text += &match &judgement.difference {
        Some(difference) => wording::difference(difference),
        None => {
            let actual = ending(submission, test);
            format!("  expected  {}\n  actual    {actual}\n", AnswerLine(answers[index]))
        }
    };
    let stderr = test.run().stderr.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    let stderr: Vec<_> = stderr.filter(|line| !line.is_empty()).collect();
    for (nth, line) in stderr[stderr.len().saturating_sub(STDERR_LINES)..].iter().enumerate() {
        writeln!(text, "  {:8}  {}", if nth == 0 { "stderr" } else { "" }, clipped(line))?;
    }

    Ok(text + "\n" + &drawing(case, index + 1)?)
}

/// All levels if they fit on the screen, or else that of the start.
fn drawing(dungeon: &Dungeon, number: usize) -> anyhow::Result<String> {
    let route = Solver::new().route(dungeon)?;
    let mut drawing = Drawing::new(dungeon, route.as_ref());
    let width = table::width().unwrap_or(table::USUAL_WIDTH);
    Ok(drawing.text(width, DRAWING_HEIGHT).unwrap_or_else(|_| {
        let level = dungeon.start().level as u64 + 1;
        drawing.selection[0] = Some(level..=level);
        let part = drawing.text(width, DRAWING_HEIGHT).unwrap_or_default();
        format!("{part}The whole case needs more room: `dungeon show FILE --case {number}`.\n")
    }))
}

fn ending(submission: &Submission, test: &TestRun) -> String {
    let limit = match (test.verdict(), submission.memory) {
        (Verdict::TimeLimitExceeded, _) => {
            format!(" (the limit is {})", seconds(submission.timeout))
        }
        (Verdict::MemoryLimitExceeded, Some(bytes)) => {
            format!(" (the limit is {})", mebibytes(bytes))
        }
        (Verdict::OutputLimitExceeded, _) => {
            format!(", starting with: {}", clipped(&test.judgement.output))
        }
        _ => String::new(),
    };
    format!("the solver {}{limit}", test.run().describe_ending())
}
