//! Turns a failed run into something to act on: does it repeat, how small can it get, and does
//! it look like a known mistake?

mod costly;
mod observation;
mod store;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use dungeon_core::{Dungeon, Size};
use observation::Observation;

use crate::Verdict;
use crate::error::Error;
use crate::judge::{Judge, Submission, TestRun};
use crate::mistakes::{Mistake, corridors, hints, probe};
use crate::shrink::{Scope, shrink};

/// How often a failure is repeated to see whether it is steady, before and after shrinking.
const REPEATS_BEFORE: u32 = 4;
const REPEATS_AFTER: u32 = 10;

/// How often a candidate may pass before it is given up, once the solver has proved unsteady.
const UNSTEADY_TRIES: u32 = 8;

/// The shares of the budget by which the steps must end. The last step has the rest.
const SHORT_LIMIT_SHARES: [f64; 3] = [0.15, 0.4, 0.7];
const SHRINKING_SHARE: f64 = 0.9;
const REPEATING_SHARE: f64 = 0.95;

/// A failure, shrunk.
#[derive(Debug)]
pub struct Failure {
    /// The run in which it was first seen.
    pub original: TestRun,
    /// The run on the smallest cases that gave the same verdict.
    pub shrunk: TestRun,
    /// How often those were run.
    pub runs: u32,
    /// How many of the runs failed alike.
    pub failed_runs: u32,
    /// Whether shrinking came to its end, rather than to the end of its time.
    pub is_fully_shrunk: bool,
    /// How long all this took.
    pub shrink_time: Duration,
    /// The known mistakes that would explain it.
    pub hints: Vec<&'static Mistake>,
    /// What else was seen.
    pub observations: Vec<Observation>,
}

impl Submission {
    /// Shrinks a run that failed. After `budget`, or an interrupt, the best so far stands.
    pub fn investigate(&self, original: TestRun, budget: Duration) -> Result<Failure, Error> {
        let mut failure = Failure::new(original);
        match Judge::new(self.clone()) {
            Ok(judge) => failure.investigate(judge, budget)?,
            Err(error) if error.is_interrupt() => {}
            Err(error) => return Err(error),
        }
        Ok(failure)
    }
}

impl Failure {
    fn new(original: TestRun) -> Self {
        Self {
            shrunk: original.clone(),
            original,
            runs: 1,
            failed_runs: 1,
            is_fully_shrunk: false,
            shrink_time: Duration::ZERO,
            hints: Vec::new(),
            observations: Vec::new(),
        }
    }

    fn investigate(&mut self, judge: Judge, budget: Duration) -> Result<(), Error> {
        let timeout = judge.submission.timeout;
        let mut investigation = Investigation::new(judge, &self.original, budget);
        self.is_fully_shrunk = unless_stopped(investigation.shrink(&mut self.shrunk))?.is_some();
        investigation.share = REPEATING_SHARE;
        (self.runs, self.failed_runs) =
            investigation.repeat(&self.shrunk.cases, REPEATS_AFTER, timeout)?;
        investigation.share = 1.0;
        unless_stopped(investigation.explain(self))?;
        self.shrink_time = investigation.elapsed();
        Ok(())
    }
}

/// Why a step did not finish.
enum Stop {
    /// Its time is up, or the user has interrupted it.
    Time,
    Trouble(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        if error.is_interrupt() { Self::Time } else { Self::Trouble(error) }
    }
}

fn unless_stopped<T>(result: Result<T, Stop>) -> Result<Option<T>, Error> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Time) => Ok(None),
        Err(Stop::Trouble(error)) => Err(error),
    }
}

struct Investigation {
    judge: Judge,
    verdict: Verdict,
    scope: Scope,
    started: Instant,
    budget: Duration,
    /// The share of the budget by which the current step must end.
    share: f64,
    tries: u32,
}

impl Investigation {
    fn new(judge: Judge, failed: &TestRun, budget: Duration) -> Self {
        let longest = |axis: usize| {
            let sides = failed.cases.iter().map(|case| case.size().sides()[axis]);
            sides.fold(judge.submission.max_side, usize::max)
        };
        let verdict = failed.verdict();
        let largest = Size::from_sides([0, 1, 2].map(longest));
        let scope = Scope { largest, is_costly: verdict.is_exhaustion() };
        let started = judge.now();
        Self { judge, verdict, scope, started, budget, share: SHRINKING_SHARE, tries: 1 }
    }

    fn shrink(&mut self, best: &mut TestRun) -> Result<(), Stop> {
        let timeout = self.judge.submission.timeout;
        if !self.scope.is_costly {
            self.check_steadiness(&best.cases, timeout)?;
        } else if unless_stopped(self.shrink_costly(best))? == Some(true) {
            return Ok(());
        }
        let ending;
        (*best, ending) = self.shrink_within(best, timeout);
        ending
    }

    fn shrink_within(&mut self, best: &TestRun, time: Duration) -> (TestRun, Result<(), Stop>) {
        let failing = (best.cases.clone(), best.clone());
        let ((_, smaller), ending) = shrink(failing, self.scope, |cases| self.fails(cases, time));
        (smaller, ending)
    }

    /// Looks for a known mistake, and where none fits, for whatever narrows down the cause.
    fn explain(&mut self, failure: &mut Failure) -> Result<(), Stop> {
        let Failure { original, shrunk, hints: mistakes, observations, .. } = failure;
        if let Some(no_output) = self.no_output(shrunk)? {
            observations.push(no_output);
            return Ok(());
        }
        // If the solver fails only sometimes, a run that passes shows nothing.
        let is_steady = failure.failed_runs == failure.runs;
        if is_steady {
            observations.extend(self.between_cases(shrunk)?);
        }
        let Submission { max_side, timeout, .. } = self.judge.submission;
        let cases = match self.scope.is_costly {
            true => corridors(shrunk),
            false => probe(max_side).map_err(Error::from)?,
        };
        let probed = self.run(&cases, timeout)?;
        *mistakes = hints(shrunk, &probed, max_side);
        if !is_steady || self.scope.is_costly && !mistakes.is_empty() {
            return Ok(());
        }
        // That an array is too short is only a guess, so a long side is reported beside a hint too.
        let mut seen = vec![original.clone(), probed];
        let long_side = self.long_side(shrunk, &mut seen)?;
        if shrunk.cases.len() == 1 && (mistakes.is_empty() || long_side.is_some()) {
            observations.extend(self.one_axis(shrunk)?);
        }
        observations.extend(long_side);
        observations.extend(observation::direction(&seen, shrunk).filter(|_| mistakes.is_empty()));
        Ok(())
    }

    fn check_steadiness(&mut self, cases: &[Dungeon], time: Duration) -> Result<(), Error> {
        let (runs, failed_runs) = self.repeat(cases, REPEATS_BEFORE, time)?;
        self.tries = if failed_runs < runs { UNSTEADY_TRIES } else { 1 };
        Ok(())
    }

    /// Runs cases that have failed once up to `repeats` more times, fewer if they are slow.
    /// Gives the number of runs and of failures, with that first one.
    fn repeat(
        &mut self,
        cases: &[Dungeon],
        repeats: u32,
        time: Duration,
    ) -> Result<(u32, u32), Error> {
        let enough = self.elapsed() + self.budget / 60;
        let mut runs = 1;
        let mut failed_runs = 1;
        while runs <= repeats
            && self.elapsed() < enough
            && let Some(test) = unless_stopped(self.run(cases, time))?
        {
            runs += 1;
            failed_runs += u32::from(self.is_alike(&test));
        }
        Ok((runs, failed_runs))
    }

    fn fails(&mut self, cases: &[Dungeon], time: Duration) -> Result<Option<TestRun>, Stop> {
        for _ in 0..self.tries {
            let test = self.run(cases, time)?;
            if self.is_alike(&test) {
                return Ok(Some(test));
            }
        }
        Ok(None)
    }

    /// A queue that explodes breaks the limits on time and memory, and chance decides which first.
    fn is_alike(&self, test: &TestRun) -> bool {
        test.verdict() == self.verdict || (test.verdict().is_exhaustion() && self.scope.is_costly)
    }

    fn elapsed(&self) -> Duration {
        self.judge.now() - self.started
    }

    fn run_fully(&mut self, cases: &[Dungeon]) -> Result<TestRun, Stop> {
        self.run(cases, self.judge.submission.timeout)
    }

    /// A run that is cut short by the end of the step counts for nothing.
    fn run(&mut self, cases: &[Dungeon], time: Duration) -> Result<TestRun, Stop> {
        let left = self.budget.mul_f64(self.share).saturating_sub(self.elapsed());
        if left.is_zero() {
            return Err(Stop::Time);
        }
        match self.judge.test_within(cases, time.min(left))? {
            test if test.verdict() == Verdict::TimeLimitExceeded && left < time => Err(Stop::Time),
            test => Ok(test),
        }
    }
}
