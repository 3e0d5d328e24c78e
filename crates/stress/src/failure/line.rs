//! The line of the user's source at which a solver goes wrong.

use std::fmt;
use std::time::Duration;

use dungeon_judge::Verdict;
use dungeon_judge::internal::{Error, Harness, Run, Submission, unless_stopped};
use dungeon_judge::wording::{clipped_to, escape};
use dungeon_run::{CrashSite, Interrupts, Program};
use serde::Serialize;

/// How many characters of a line, and of a cause, are shown.
const SHOWN: usize = 200;

/// Sanitizers multiply what a program needs, so it gets at least this stack and this memory, and
/// this many times its timeout.
const SANITIZED_STACK: u64 = 256 << 20;
const SANITIZED_MEMORY: u64 = 2 << 30;
const SANITIZED_TIMEOUTS: u32 = 2;

/// It displays as the place and the cause, and below them the line's text.
#[derive(Clone, Serialize)]
pub struct FaultyLine {
    file: String,
    line: usize,
    text: String,
    cause: String,
    /// Whether it took a build with sanitizers to show it.
    pub(crate) sanitized: bool,
    /// Whether only the input before shrinking shows it.
    pub(super) original_only: bool,
}

impl FaultyLine {
    /// The line that a crash names.
    pub(crate) fn of_run(submission: &Submission, run: &Run) -> Option<Self> {
        let built = submission.built.as_ref().filter(|_| run.verdict == Verdict::RuntimeError)?;
        let CrashSite { file, line, text, cause } = built.crash_site(&run.execution.stderr)?;
        let file = file.display().to_string();
        Some(Self { file, line, text, cause, sanitized: false, original_only: false })
    }

    /// The line for the shrunk run, and that for the original one if it is another. Where the solver
    /// names none, a build that checks more runs on both, for at most `time`.
    pub(super) fn of_runs(
        submission: &Submission,
        harness: &Harness,
        runs @ [shrunk, _]: [&Run; 2],
        time: Duration,
    ) -> Result<Vec<Self>, Error> {
        let mut lines = runs.map(|run| Self::of_run(submission, run));
        if let Some(built) = &submission.built
            && lines[0].is_none()
            && !Interrupts::caught()
        {
            let with_sanitizers = built.sanitized();
            let sanitized = with_sanitizers.is_some();
            let with_frames = built.with_backtrace().filter(|_| !shrunk.ended_well());
            if let Some(program) = with_sanitizers.or(with_frames) {
                let checking = with_room_for_sanitizers(harness, program);
                for (line, run) in lines.iter_mut().zip(runs) {
                    let checked = unless_stopped(checking.within(time / 2).run(&run.cases))?;
                    if let Some(found) = checked.and_then(|run| Self::of_run(submission, &run)) {
                        *line = Some(Self { sanitized, ..found });
                    }
                }
            }
        }
        let [shrunk, original] = lines;
        let is_another =
            |it: &Self| shrunk.as_ref().is_none_or(|at| (&at.file, at.line) != (&it.file, it.line));
        let original = original.filter(is_another).map(|it| Self { original_only: true, ..it });
        Ok(shrunk.into_iter().chain(original).collect())
    }
}

impl fmt::Display for FaultyLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [text, cause] =
            [&self.text, &self.cause].map(|it| clipped_to(it.replace('\t', " ").as_bytes(), SHOWN));
        let found = match (self.sanitized, self.original_only) {
            (false, false) => "",
            (false, true) => " (on the original input)",
            (true, false) => " (found with sanitizers)",
            (true, true) => " (found with sanitizers, on the original input)",
        };
        writeln!(f, "Line:   {}:{}: {cause}{found}", escape(&self.file), self.line)?;
        writeln!(f, "          {text}")
    }
}

/// The harness for a solver's build with sanitizers, given that of its usual build.
pub(crate) fn with_room_for_sanitizers(usual: &Harness, program: Program) -> Harness {
    let mut harness = usual.running(program);
    let limits = &mut harness.limits;
    limits.time = limits.time.saturating_mul(SANITIZED_TIMEOUTS);
    limits.stack = Some(limits.stack.unwrap_or(0).max(SANITIZED_STACK));
    limits.memory = limits.memory.map(|bytes| bytes.max(SANITIZED_MEMORY));
    harness
}
