//! Turns a failed run into something to act on: does it repeat, how small can it get, and does
//! it look like a known mistake?

mod store;

use std::time::{Duration, Instant};

use dungeon_core::{Dungeon, Size};

use crate::Verdict;
use crate::error::Error;
use crate::judge::{Judge, Submission, TestRun};
use crate::mistakes::{Mistake, hints, probe};
use crate::shapes::smallest;
use crate::shrink::{Scope, shrink};

/// How often a failure is repeated to see whether it is steady, before and after shrinking.
const REPEATS_BEFORE: u32 = 4;
const REPEATS_AFTER: u32 = 10;

/// How often a candidate may pass before it is given up, once the solver has proved unsteady.
const UNSTEADY_TRIES: u32 = 8;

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
}

impl Submission {
    /// Shrinks a run that failed. After `budget`, or an interrupt, the best so far stands.
    pub fn investigate(&self, original: TestRun, budget: Duration) -> Result<Failure, Error> {
        investigate(Judge::new(self.clone())?, original, budget)
    }
}

fn investigate(judge: Judge, original: TestRun, budget: Duration) -> Result<Failure, Error> {
    let Submission { timeout, max_side, .. } = judge.submission;
    let sides = original.cases.iter().map(|case| case.size().sides());
    let longest = |axis: usize| sides.clone().map(|sides| sides[axis]).fold(max_side, usize::max);
    let verdict = original.verdict();
    let scope = Scope {
        largest: Size::from_sides([0, 1, 2].map(longest)),
        is_costly: verdict.is_exhaustion(),
    };
    let started = judge.now();
    let mut investigation =
        Investigation { judge, verdict, scope, started, budget, share: 0.0, tries: 1 };

    let mut shrunk = original.clone();
    let is_fully_shrunk = unless_stopped(investigation.shrink(&mut shrunk))?.is_some();
    investigation.share = 0.95;
    let hints = unless_stopped(investigation.hints(&shrunk))?.unwrap_or_default();
    investigation.share = 1.0;
    let (runs, failed_runs) = investigation.repeat(&shrunk.cases, REPEATS_AFTER, timeout)?;
    let shrink_time = investigation.judge.now() - started;
    Ok(Failure { original, shrunk, runs, failed_runs, is_fully_shrunk, shrink_time, hints })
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
    fn shrink(&mut self, best: &mut TestRun) -> Result<(), Stop> {
        let timeout = self.judge.submission.timeout;
        self.share = 0.5;
        if self.verdict != Verdict::TimeLimitExceeded {
            self.check_steadiness(&best.cases, timeout)?;
        } else if let Some(is_finished) = unless_stopped(self.shrink_hang(best))?
            && is_finished
        {
            return Ok(());
        }
        self.share = 0.9;
        let ((_, smaller), ending) =
            shrink((best.cases.clone(), best.clone()), self.scope, |cases| {
                self.fails(cases, timeout)
            });
        *best = smaller;
        ending
    }

    /// Waiting out the whole timeout for each candidate would allow only a few. So this shrinks
    /// with a short one, and keeps the result if it fails the whole one too. A hang does, and a
    /// solver that is merely slow does not. Tells whether nothing is left to do.
    fn shrink_hang(&mut self, best: &mut TestRun) -> Result<bool, Stop> {
        let timeout = self.judge.submission.timeout;
        let trivial = self.run(&[smallest()], timeout / 4)?;
        let start_up = if self.is_alike(&trivial) { Duration::ZERO } else { trivial.run().wall };
        let short = (timeout / 20).max(4 * start_up).min(timeout);
        self.check_steadiness(&best.cases, short)?;
        let ((cases, _), ending) =
            shrink((best.cases.clone(), best.clone()), self.scope, |cases| {
                self.fails(cases, short)
            });
        let is_finished = unless_stopped(ending)?.is_some();
        self.share = 0.9;
        let Some(test) = self.fails(&cases, timeout)? else { return Ok(false) };
        *best = test;
        Ok(is_finished)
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
        let started = self.judge.now();
        let mut runs = 1;
        let mut failed_runs = 1;
        while runs <= repeats
            && self.judge.now() - started < self.budget / 60
            && let Some(test) = unless_stopped(self.run(cases, time))?
        {
            runs += 1;
            failed_runs += u32::from(self.is_alike(&test));
        }
        Ok((runs, failed_runs))
    }

    fn hints(&mut self, shrunk: &TestRun) -> Result<Vec<&'static Mistake>, Stop> {
        let Submission { max_side, timeout, .. } = self.judge.submission;
        let probe = probe(max_side).map_err(Error::from)?;
        let probed = self.run(&probe, timeout / 2)?;
        Ok(hints(shrunk, &probed, max_side))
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

    /// A run that is cut short by the end of the step counts for nothing.
    fn run(&mut self, cases: &[Dungeon], time: Duration) -> Result<TestRun, Stop> {
        let left = self.budget.mul_f64(self.share).saturating_sub(self.judge.now() - self.started);
        if left.is_zero() {
            return Err(Stop::Time);
        }
        match self.judge.test_within(cases, time.min(left))? {
            test if test.verdict() == Verdict::TimeLimitExceeded && left < time => Err(Stop::Time),
            test => Ok(test),
        }
    }
}
