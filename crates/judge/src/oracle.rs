//! Where the right answers come from, and the user's own programs that help with a test.

use std::io::Read;

use dungeon_core::{AnswerLine, Dungeon, OutOfMemory, Solver};
use dungeon_run::{Limits, Program};

use crate::cases::{Cases, case_text};
use crate::compare::Lines;
use crate::error::Error;
use crate::executor::{Conditions, Executed, Job};
use crate::harness::Harness;
use crate::wording::{actual_line, last_words};
use crate::{Rule, reference};

/// A helper gets this many times the solver's time.
pub const HELPER_TIMEOUTS: u32 = 5;

const HELPER_OUTPUT: u64 = 256 << 20;

/// The reference solver takes several bytes for each cell, so larger cases go unconfirmed.
pub const MOST_CONFIRMED_CELLS: u64 = 1 << 26;

/// A source of right answers.
#[derive(Clone, Debug)]
pub enum Oracle {
    /// One of our own solvers.
    BuiltIn(fn(&mut Solver, &Dungeon) -> Result<Option<u64>, OutOfMemory>),
    /// The user's own solver.
    Helper(Helper),
}

impl Oracle {
    /// The fast engine.
    pub const ENGINE: Self = Self::BuiltIn(Solver::minutes);

    /// The reference solver, for tests of the engine.
    pub const REFERENCE: Self = Self::BuiltIn(|_, case| Ok(reference_minutes(case)));

    /// The error for an answer of this oracle's that the reference solver does not give.
    pub(crate) fn blame(&self, case: &Dungeon, problem: String) -> Error {
        match self {
            Self::BuiltIn(_) => Error::Engine(problem),
            Self::Helper(helper) => helper.error(problem, case_text([case])),
        }
    }
}

/// A program of the user's that is not being tested: a reference or a generator.
#[derive(Clone, Debug)]
pub struct Helper {
    /// `reference` or `generator`.
    pub role: &'static str,
    /// As the user typed it.
    pub command: String,
    /// What to run.
    pub program: Program,
}

/// A helper has failed.
#[derive(Debug, thiserror::Error)]
#[error("the {role} `{command}` {problem}")]
pub struct HelperError {
    /// `reference` or `generator`.
    pub role: &'static str,
    /// Its command line.
    pub command: String,
    problem: String,
    /// The cases that it was given. A generator gets none.
    pub input: Vec<u8>,
}

impl Helper {
    /// Runs it on `cases`, and hands its output to `read`, whose error completes a sentence about
    /// it. It may clash with a copy of itself over a file, so only a failure alone counts.
    pub fn run<T>(
        &self,
        harness: &Harness,
        cases: &Cases,
        read: impl Fn(Vec<u8>) -> Result<T, String>,
    ) -> Result<T, Error> {
        let limits = Limits {
            time: harness.limits.time.saturating_mul(HELPER_TIMEOUTS),
            memory: None,
            stack: None,
            output: HELPER_OUTPUT,
            ..harness.limits
        };
        let is_alone = harness.helpers_must_run_alone();
        let conditions = Conditions { is_alone, ..Conditions::default() };
        let job = Job { program: &self.program, cases, stdin: None, limits, conditions };
        let Executed { execution, output, was_concurrent } = harness.execute(job)?;

        let mut printed = Vec::new();
        output.read(0..HELPER_OUTPUT)?.read_to_end(&mut printed)?;
        let has_ended_well = execution.status() == Some(0);
        let result = if has_ended_well { read(printed) } else { Err(last_words(&execution)) };
        match result {
            Ok(value) => Ok(value),
            Err(_) if was_concurrent => {
                harness.run_helpers_alone();
                self.run(harness, cases, read)
            }
            Err(problem) => Err(self.error(problem, cases.text()?)),
        }
    }

    /// Its answers to these cases.
    pub(crate) fn answers(
        &self,
        harness: &Harness,
        cases: &[&Dungeon],
    ) -> Result<Vec<Option<u64>>, Error> {
        let unsolved = Cases::new(cases.iter().map(|&case| (case, None)));
        self.run(harness, &unsolved, |output| match read_answers(&output)? {
            answers if answers.len() == cases.len() => Ok(answers),
            answers => Err(format!("answered {} of {} cases", answers.len(), cases.len())),
        })
    }

    fn error(&self, problem: String, input: Vec<u8>) -> Error {
        let (role, command) = (self.role, self.command.clone());
        Box::new(HelperError { role, command, problem, input }).into()
    }
}

/// The answers in a helper's output, with what [`Rule::Lenient`] lets pass.
fn read_answers(output: &[u8]) -> Result<Vec<Option<u64>>, String> {
    let mut lines = Lines::new(output.trim_ascii_end(), Rule::Lenient.into());
    let (mut line, mut answers) = (Vec::new(), Vec::new());
    while lines.read(&mut line).expect("reading from memory cannot fail") {
        let Some(AnswerLine(minutes)) = AnswerLine::parse(line.trim_ascii_end()) else {
            let (number, found) = (answers.len() + 1, actual_line(Some(&line)));
            return Err(format!("printed `{found}` in line {number}, which is no answer"));
        };
        answers.push(minutes);
    }
    Ok(answers)
}

/// The answer of the reference solver, which reads the same text as any other solver.
pub fn reference_minutes(case: &Dungeon) -> Option<u64> {
    let answer = reference::answers(&case_text([case])[..]).next().and_then(Result::ok);
    answer.expect("the reference reads the canonical form")
}

/// If the reference solver does not answer `minutes`, the end of a sentence about whoever did.
pub(crate) fn disagreement(case: &Dungeon, minutes: Option<u64>) -> Option<String> {
    const MOST_CELLS_SHOWN: u64 = 100;
    let said = AnswerLine(minutes);
    let right = AnswerLine(reference_minutes(case));
    if said == right {
        return None;
    }
    let shown = if case.size().cells() <= MOST_CELLS_SHOWN {
        format!("`{}`", case.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
    } else {
        format!("a dungeon of size {}", case.size())
    };
    Some(format!("says `{said}` for {shown}, where the built-in reference says `{right}`"))
}
