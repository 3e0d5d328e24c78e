//! Turns a failed run into something to act on: does it repeat, how small can it get, and does
//! it look like a known mistake?

use std::time::{Duration, Instant};

use crate::Verdict;
use crate::case::{Case, Sides};
use crate::error::Error;
use crate::examiner::{Examiner, Oracle, Terms, Trial};
use crate::mistakes::{Mistake, hints, probe};
use crate::shapes::smallest;
use crate::shrink::{Failing, Scope, shrink};

/// How often a failure is repeated to see whether it is steady, before and after shrinking.
const REPEATS_BEFORE: u32 = 4;
const REPEATS_AFTER: u32 = 10;

/// How often a candidate may pass before it is given up, once the solver has proved unsteady.
const UNSTEADY_TRIES: u32 = 8;

/// A failure, shrunk.
#[derive(Debug)]
pub struct Failure {
    /// The cases on which it was first seen.
    pub original: Vec<Case>,
    /// The smallest cases that gave the same verdict.
    pub cases: Vec<Case>,
    /// The run on those.
    pub trial: Trial,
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

/// Runs the solver once on all of `cases`.
pub fn judge(terms: &Terms, cases: &[Case]) -> Result<Trial, Error> {
    Examiner::new(terms.clone())?.trial(cases)
}

/// Shrinks cases that failed in `trial`. After `budget`, or an interrupt, the best so far stands.
pub fn investigate(
    terms: &Terms,
    original: Vec<Case>,
    trial: Trial,
    budget: Duration,
) -> Result<Failure, Error> {
    let started = Instant::now();
    let mut terms = terms.clone();
    if let Oracle::Command(_) = terms.oracle {
        terms.oracle = Oracle::Engine;
    }
    let longest = |axis| original.iter().map(|case| case.sides()[axis]).max().unwrap_or(1);
    let sides: Sides = [0, 1, 2].map(|axis| longest(axis).max(terms.max_side));
    let scope = Scope { sides, is_costly: trial.verdict.is_exhaustion() };
    let (verdict, timeout) = (trial.verdict, terms.timeout);
    let examiner = Examiner::new(terms)?;
    let mut inquiry = Inquiry { examiner, verdict, scope, started, budget, share: 0.0, tries: 1 };

    let mut best = (original.clone(), trial);
    let is_fully_shrunk = unless_stopped(inquiry.shrink(&mut best))?.is_some();
    let (cases, trial) = best;
    inquiry.share = 0.95;
    let hints = unless_stopped(inquiry.hints(&cases, &trial))?.unwrap_or_default();
    inquiry.share = 1.0;
    let (runs, failed_runs) = inquiry.repeat(&cases, REPEATS_AFTER, timeout)?;
    let shrink_time = started.elapsed();
    Ok(Failure { original, cases, trial, runs, failed_runs, is_fully_shrunk, shrink_time, hints })
}

/// Why a step did not finish.
enum Stop {
    /// Its time is up, or the user's patience.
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

struct Inquiry {
    examiner: Examiner,
    verdict: Verdict,
    scope: Scope,
    started: Instant,
    budget: Duration,
    /// The share of the budget by which the current step must end.
    share: f64,
    tries: u32,
}

impl Inquiry {
    fn shrink(&mut self, best: &mut Failing<Trial>) -> Result<(), Stop> {
        let timeout = self.examiner.terms.timeout;
        self.share = 0.5;
        if self.verdict != Verdict::TimeLimitExceeded {
            self.check_steadiness(&best.0, timeout)?;
        } else if let Some(is_finished) = unless_stopped(self.shrink_hang(best))?
            && is_finished
        {
            return Ok(());
        }
        self.share = 0.9;
        let (smaller, ending) =
            shrink(best.clone(), self.scope, |cases| self.fails(cases, timeout));
        *best = smaller;
        ending
    }

    /// Waiting out the whole timeout for each candidate would allow only a few. So this shrinks
    /// with a short one, and keeps the result if it fails the whole one too. A hang does, and a
    /// solver that is merely slow does not. Tells whether nothing is left to do.
    fn shrink_hang(&mut self, best: &mut Failing<Trial>) -> Result<bool, Stop> {
        let timeout = self.examiner.terms.timeout;
        let trivial = self.run(&[smallest()], timeout / 4)?;
        let start_up = if self.is_alike(&trivial) { Duration::ZERO } else { trivial.run.wall };
        let short = (timeout / 20).max(4 * start_up).min(timeout);
        self.check_steadiness(&best.0, short)?;
        let ((cases, _), ending) =
            shrink(best.clone(), self.scope, |cases| self.fails(cases, short));
        let is_finished = unless_stopped(ending)?.is_some();
        self.share = 0.9;
        let Some(trial) = self.fails(&cases, timeout)? else { return Ok(false) };
        *best = (cases, trial);
        Ok(is_finished)
    }

    fn check_steadiness(&mut self, cases: &[Case], time: Duration) -> Result<(), Error> {
        let (runs, failed_runs) = self.repeat(cases, REPEATS_BEFORE, time)?;
        self.tries = if failed_runs < runs { UNSTEADY_TRIES } else { 1 };
        Ok(())
    }

    /// Runs cases that have failed once up to `repeats` more times, fewer if they are slow.
    /// Gives the number of runs and of failures, with that first one.
    fn repeat(
        &mut self,
        cases: &[Case],
        repeats: u32,
        time: Duration,
    ) -> Result<(u32, u32), Error> {
        let started = Instant::now();
        let (mut runs, mut failed_runs) = (1, 1);
        while runs <= repeats
            && started.elapsed() < self.budget / 60
            && let Some(trial) = unless_stopped(self.run(cases, time))?
        {
            runs += 1;
            failed_runs += u32::from(self.is_alike(&trial));
        }
        Ok((runs, failed_runs))
    }

    fn hints(&mut self, cases: &[Case], trial: &Trial) -> Result<Vec<&'static Mistake>, Stop> {
        let Terms { max_side, timeout, .. } = self.examiner.terms;
        let probe = probe(max_side).map_err(Error::from)?;
        let probed = self.run(&probe, timeout / 2)?;
        Ok(hints((cases, trial), (&probe, &probed), max_side))
    }

    fn fails(&mut self, cases: &[Case], time: Duration) -> Result<Option<Trial>, Stop> {
        for _ in 0..self.tries {
            let trial = self.run(cases, time)?;
            if self.is_alike(&trial) {
                return Ok(Some(trial));
            }
        }
        Ok(None)
    }

    /// A queue that explodes breaks the limits on time and memory, and chance decides which first.
    fn is_alike(&self, trial: &Trial) -> bool {
        trial.verdict == self.verdict || (trial.verdict.is_exhaustion() && self.scope.is_costly)
    }

    /// A run that is cut short by the end of the step counts for nothing.
    fn run(&mut self, cases: &[Case], time: Duration) -> Result<Trial, Stop> {
        let left = self.budget.mul_f64(self.share).saturating_sub(self.started.elapsed());
        if left.is_zero() {
            return Err(Stop::Time);
        }
        match self.examiner.trial_within(cases, time.min(left))? {
            trial if trial.verdict == Verdict::TimeLimitExceeded && left < time => Err(Stop::Time),
            trial => Ok(trial),
        }
    }
}
