//! Runs a solver on some cases and gives the verdict.

use std::fs::{self, File};
use std::io::{self, Read};
use std::time::{Duration, Instant};

use dungeon_core::Solver;

use crate::answer::{answer_line, read_answers};
use crate::case::{Case, input_file};
use crate::error::Error;
use crate::process::{Limits, Program, Run, Runner};
use crate::{Difference, Rule, Verdict, compare};

/// A solver may print this much, and [`LINE_ALLOWANCE`] more for each case.
const OUTPUT_ALLOWANCE: u64 = 16 << 20;
const LINE_ALLOWANCE: u64 = 64;

/// Of a run that ended badly, this much output is kept, and the lines' allowance.
const OUTPUT_KEPT: u64 = 16 << 10;

/// The user's reference and generator get this many times the solver's time, and this much output.
const HELPER_PATIENCE: u32 = 5;
const HELPER_OUTPUT: u64 = 256 << 20;

/// A solver, and the terms on which it is judged.
#[derive(Clone, Debug)]
pub struct Terms {
    /// It reads standard input and writes standard output.
    pub solver: Program,
    /// The wall time of one run.
    pub timeout: Duration,
    /// The resident bytes of one run.
    pub memory: Option<u64>,
    /// How its output is compared.
    pub rule: Rule,
    /// Where the expected answers come from.
    pub oracle: Oracle,
    /// The longest side that it has to take.
    pub max_side: usize,
}

/// A source of expected answers. The reference solver confirms them before anyone is blamed.
#[derive(Clone, Debug)]
pub enum Oracle {
    /// The fast engine.
    Engine,
    /// The reference solver itself.
    Reference,
    /// The user's command line.
    Command(String),
}

/// One judged run.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The verdict.
    pub verdict: Verdict,
    /// How the process ended, and what it used.
    pub run: Run,
    /// What it printed, or the start of that if it ended badly.
    pub output: Vec<u8>,
    /// The right answers.
    pub answers: Vec<Option<u64>>,
    /// For a wrong answer or a presentation error, where it is.
    pub difference: Option<Difference>,
    /// How long the expected answers took, if a command gave them.
    pub(crate) oracle_wall: Duration,
}

pub(crate) struct Examiner {
    pub(crate) terms: Terms,
    runner: Runner,
    engine: Solver,
}

impl Examiner {
    pub(crate) fn new(terms: Terms) -> Result<Self, Error> {
        Ok(Self { terms, runner: Runner::new()?, engine: Solver::new() })
    }

    pub(crate) fn trial(&mut self, cases: &[Case]) -> Result<Trial, Error> {
        self.trial_within(cases, self.terms.timeout)
    }

    pub(crate) fn trial_within(&mut self, cases: &[Case], time: Duration) -> Result<Trial, Error> {
        let input = input_file(cases);
        let (answers, oracle_wall) = self.expected(cases, &input)?;
        let lines = LINE_ALLOWANCE * cases.len() as u64;
        let limits = Limits { time, memory: self.terms.memory, output: OUTPUT_ALLOWANCE + lines };
        let solver = &self.terms.solver;
        let (run, output) =
            execute(&mut self.runner, solver, &input, &limits, OUTPUT_KEPT + lines)?;

        let difference = match run.verdict() {
            Some(_) => None,
            None => compare(&output[..], answers.iter().copied(), self.terms.rule)
                .map_err(Error::Scratch)?,
        };
        let verdict = run.verdict().or(difference.as_ref().map(|difference| difference.verdict));
        if verdict.is_some() {
            self.confirm(cases, &answers)?;
        }
        let verdict = verdict.unwrap_or(Verdict::Accepted);
        Ok(Trial { verdict, run, output, answers, difference, oracle_wall })
    }

    fn expected(
        &mut self,
        cases: &[Case],
        input: &[u8],
    ) -> Result<(Vec<Option<u64>>, Duration), Error> {
        let answers = match self.terms.oracle.clone() {
            Oracle::Engine => {
                let solve = |case: &Case| Ok(self.engine.minutes(&case.to_dungeon()?)?);
                cases.iter().map(solve).collect::<Result<_, Error>>()?
            }
            Oracle::Reference => cases.iter().map(Case::reference_minutes).collect(),
            Oracle::Command(command) => {
                let started = Instant::now();
                let answers = self.ask("reference", &command, input, |output| {
                    let answers: io::Result<Vec<_>> = read_answers(output).collect();
                    match answers.map_err(|error| format!("printed no valid answers: {error}"))? {
                        answers if answers.len() == cases.len() => Ok(answers),
                        other => Err(format!("answered {} of {} cases", other.len(), cases.len())),
                    }
                })?;
                return Ok((answers, started.elapsed()));
            }
        };
        Ok((answers, Duration::ZERO))
    }

    fn confirm(&self, cases: &[Case], answers: &[Option<u64>]) -> Result<(), Error> {
        let is_wrong =
            |&(case, &minutes): &(&Case, &Option<u64>)| case.reference_minutes() != minutes;
        let Some((case, &minutes)) = cases.iter().zip(answers).find(is_wrong) else {
            return Ok(());
        };
        let problem = disagreement(case, minutes);
        Err(match self.terms.oracle.clone() {
            Oracle::Command(command) => Error::Helper { role: "reference", command, problem },
            Oracle::Engine | Oracle::Reference => Error::Engine(problem),
        })
    }

    /// Runs the user's reference or generator, and hands its output to `read`.
    pub(crate) fn ask<T>(
        &mut self,
        role: &'static str,
        command: &str,
        input: &[u8],
        read: impl FnOnce(&[u8]) -> Result<T, String>,
    ) -> Result<T, Error> {
        let time = self.terms.timeout.saturating_mul(HELPER_PATIENCE);
        let limits = Limits { time, memory: None, output: HELPER_OUTPUT };
        let (run, output) = execute(&mut self.runner, &Program::shell(command), input, &limits, 0)?;
        let last_words = run.stderr.trim_ascii().rsplit(|&byte| byte == b'\n').next();
        let result = match (run.verdict(), last_words.unwrap_or_default()) {
            (None, _) => read(&output),
            (Some(_), []) => Err(run.ending.to_string()),
            (Some(_), words) => Err(format!("{}: {}", run.ending, String::from_utf8_lossy(words))),
        };
        result.map_err(|problem| Error::Helper { role, command: command.to_owned(), problem })
    }
}

/// Completes a sentence about whoever answered `minutes` where the reference solver does not.
pub fn disagreement(case: &Case, minutes: Option<u64>) -> String {
    const MOST_CELLS_SHOWN: usize = 100;
    let shown = if case.cells().len() <= MOST_CELLS_SHOWN {
        let text = input_file(std::slice::from_ref(case));
        let text = String::from_utf8_lossy(&text).replace("\n\n", "\n").replace('\n', " ");
        format!("`{}`", text.trim_end_matches(" 0 0 0 "))
    } else {
        format!("a dungeon of size {}", case.size())
    };
    let (said, right) = (answer_line(minutes), answer_line(case.reference_minutes()));
    format!("says `{said}` for {shown}, where the built-in reference says `{right}`")
}

/// Runs a program on `input`. If it ends badly, only `kept` bytes of its output are read.
fn execute(
    runner: &mut Runner,
    program: &Program,
    input: &[u8],
    limits: &Limits,
    kept: u64,
) -> Result<(Run, Vec<u8>), Error> {
    let [stdin, stdout] = ["input", "output"].map(|name| runner.scratch().join(name));
    fs::write(&stdin, input).map_err(Error::Scratch)?;
    let run = runner.run(program, &stdin, &stdout, limits)?;
    let most = if run.verdict().is_some() { kept } else { limits.output };
    let mut output = Vec::new();
    File::open(&stdout)
        .and_then(|file| file.take(most).read_to_end(&mut output))
        // Some file systems write a file to disk at once if it replaces an older one.
        .and_then(|_| fs::remove_file(stdin))
        .and_then(|()| fs::remove_file(stdout))
        .map_err(Error::Scratch)?;
    Ok((run, output))
}
