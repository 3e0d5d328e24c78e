//! The steps from a failed run to a small input with its explanation, and the time that each gets.

use std::iter::successors;
use std::slice;
use std::time::{Duration, Instant};

use dungeon_core::{Dungeon, Size};
use dungeon_judge::internal::{Cases, Error, Harness, Run, Submission, unless_stopped};

use super::line::FaultyLine;
use super::{Failure, Rate, checks, is_loadable};
use crate::bounds::Bounds;
use crate::edits::{cells, stretched};
use crate::shrink::{Shrinker, Trials, with_reduced_limits};

/// The percentages of the time by which the steps must end. Finding the user's line has the rest.
const SHRINKING: u32 = 68;
const CONFIRMING: u32 = 81;
const EXPLAINING: u32 = 90;

/// Under reduced limits, the best so far is tried under the real ones at these percentages.
const CHECKPOINTS: [u32; 2] = [18, 45];

/// Finding the user's line gets at least this long.
const LEAST_LINE_TIME: Duration = Duration::from_secs(1);

/// A failure that comes so many times in a row is taken for steady: before shrinking, and after.
const STEADY_RUNS_BEFORE: u32 = 5;
const STEADY_RUNS_AFTER: u32 = 11;

/// The rate of any other is measured until it has come so many times, or for the most runs.
const COUNTED_FAILURES: u32 = 6;
const MOST_COUNTED_RUNS: u32 = 1000;

/// A candidate is run so often that it would fail about this many times.
const FAILURES_OF_A_CANDIDATE: u32 = 3;

/// An original input with more cases or bytes is kept only as far as it fails.
const MOST_ORIGINAL_CASES: u64 = 1 << 13;
const MOST_ORIGINAL_BYTES: u64 = 2 << 20;

/// What is left to do after shrinking under reduced limits.
enum Rest {
    Nothing,
    ShrinkingUnderRealLimits,
}

pub(super) struct Investigation<'a> {
    failure: &'a mut Failure,
    /// The run that [`Failure::first_run`] will be.
    first_run: Run,
    trials: Trials,
    /// The longest sides that the solver can be expected to take.
    largest: Size,
    began: Instant,
    time: Duration,
}

impl<'a> Investigation<'a> {
    pub(super) fn new(
        failure: &'a mut Failure,
        harness: &Harness,
        bounds: Bounds,
        time: Duration,
    ) -> Result<Self, Error> {
        let first_run = failure.shrunk.clone();
        let at_fault = first_run.wrong_case().unwrap_or(first_run.cases.len() - 1);
        let sides = first_run.cases.size(at_fault)?.sides();
        let largest = Size::from_sides(sides.map(|side| side.max(bounds.side)));
        let trials = Trials::new(harness.clone(), bounds, &first_run);
        Ok(Self { failure, first_run, trials, largest, began: harness.now(), time })
    }

    pub(super) fn run(mut self, submission: &Submission) -> Result<(), Error> {
        self.allow(SHRINKING);
        if self.trials.is_over_limit() {
            // These few runs need no shrunk input, and shrinking may take all the time there is.
            let mistake = unless_stopped(checks::exponential_search(&self.trials, &self.first_run));
            self.failure.hints.extend(mistake?.flatten());
        }
        self.shrink_and_confirm()?;
        let rate = self.rate(&self.failure.shrunk.cases, STEADY_RUNS_AFTER)?;
        // After an interrupt there is no further run, and the rate from before shrinking stands.
        if rate.runs > 1 {
            self.failure.rate = rate;
        }

        self.allow(EXPLAINING);
        if is_loadable(&self.failure.shrunk) && is_loadable(&self.first_run) {
            match checks::explain(self.failure, &self.first_run, &self.trials) {
                // The failure stands even if there is no room for the files that would explain it.
                Ok(()) | Err(Error::Scratch(_)) => {}
                Err(error) if error.is_stop() => {}
                Err(error) => return Err(error),
            }
        }
        self.failure.shrink_time = self.trials.harness.now() - self.began;

        let line_time = (self.time / 100 * (100 - EXPLAINING)).max(LEAST_LINE_TIME);
        let runs = [&self.failure.shrunk, &self.first_run];
        self.failure.lines =
            FaultyLine::of_runs(submission, &self.trials.harness, runs, line_time)?;
        self.failure.first_run = Some(self.first_run);
        Ok(())
    }

    /// The next steps must end when this percentage of the time is spent.
    fn allow(&mut self, percent: u32) {
        self.trials.harness.deadline = Some(self.began + self.time / 100 * percent);
    }

    fn shrinker(&mut self) -> Shrinker<'_> {
        Shrinker { best: &mut self.failure.shrunk, trials: &mut self.trials, largest: self.largest }
    }

    /// If the machine or our other runs have caused the result, the solver then runs alone, so a
    /// second attempt is enough.
    fn shrink_and_confirm(&mut self) -> Result<(), Error> {
        let original = self.first_run.clone();
        for _ in 0..2 {
            self.allow(SHRINKING);
            self.failure.fully_shrunk = unless_stopped(self.shrink())?.is_some();
            self.allow(CONFIRMING);
            let shrunk = &self.failure.shrunk;
            if shrunk.cases.amount() == original.cases.amount() && !self.failure.fully_shrunk {
                return Ok(());
            }
            let confirmed = unless_stopped(self.trials.harness.confirm(shrunk.clone()))?;
            if confirmed.is_none_or(|run| self.trials.is_alike(&run)) {
                return Ok(());
            }
            (self.failure.shrunk, self.first_run) = (original.clone(), original.clone());
        }
        self.failure.fully_shrunk = false;
        Ok(())
    }

    fn shrink(&mut self) -> Result<(), Error> {
        if self.trials.is_over_limit() {
            if let Some(Rest::Nothing) = unless_stopped(self.shrink_under_reduced_limits())? {
                return Ok(());
            }
            self.allow(SHRINKING);
            return self.shrinker().run();
        }
        let amount = self.first_run.cases.amount();
        let is_long = amount.cases > MOST_ORIGINAL_CASES || amount.bytes > MOST_ORIGINAL_BYTES;
        let runs = if is_long { 2 } else { STEADY_RUNS_BEFORE };
        self.failure.rate = self.rate(&self.first_run.cases, runs)?;
        self.trials.tries = self.failure.rate.runs_to_show(FAILURES_OF_A_CANDIDATE);
        if is_long {
            let ending = self.shrinker().narrow();
            self.first_run = self.failure.shrunk.clone();
            ending?;
        }
        self.shrinker().run()
    }

    /// Each failing candidate would cost a whole timeout, so they are tried under reduced limits. If
    /// the result also breaks the real ones, it is a hang. If not, the solver is slow, and the
    /// result is enlarged step by step until it does break them.
    fn shrink_under_reduced_limits(&mut self) -> Result<Rest, Error> {
        let mut reduced = self.trials.clone();
        reduced.harness = with_reduced_limits(&self.trials.harness)?;
        for checkpoint in CHECKPOINTS {
            let mut small = self.failure.shrunk.clone();
            reduced.harness.deadline = Some(self.began + self.time / 100 * checkpoint);
            let mut shrinker =
                Shrinker { best: &mut small, trials: &mut reduced, largest: self.largest };
            let is_finished = unless_stopped(shrinker.run())?.is_some();
            let is_smaller = small.cases.amount() != self.failure.shrunk.cases.amount();
            if is_smaller && !self.adopt(&small.cases)? {
                return match small.cases.len() {
                    1 => self.enlarge(&small.cases.case(0)?.0),
                    _ => Ok(Rest::ShrinkingUnderRealLimits),
                };
            }
            if is_finished {
                return Ok(Rest::Nothing);
            }
        }
        Ok(Rest::ShrinkingUnderRealLimits)
    }

    /// Makes these cases the best if they break the real limits, and tells whether they do.
    fn adopt(&mut self, cases: &Cases) -> Result<bool, Error> {
        let Some(failed) = self.trials.fails(cases)? else { return Ok(false) };
        self.failure.shrunk = failed;
        Ok(true)
    }

    fn enlarge(&mut self, small: &Dungeon) -> Result<Rest, Error> {
        let (largest, most_cells) = (self.largest, self.failure.shrunk.cases.amount().cells);
        let mut steps = successors(enlarged(small, largest), |case| enlarged(case, largest))
            .take_while(|case| cells(case) < most_cells);
        let mut is_near_the_limit = false;
        while let Some(case) = steps.next()
            && let Some(run) = self.trials.run(slice::from_ref(&case))?
        {
            if self.trials.is_alike(&run) {
                self.failure.shrunk = run;
                // The first step that fails may do so narrowly, and pass when it is replayed.
                self.adopt(&self.trials.solve(steps.next().as_slice())?)?;
                return Ok(Rest::Nothing);
            }
            is_near_the_limit = run.execution.own_time() > self.trials.harness.limits.time / 4;
        }
        Ok(if is_near_the_limit { Rest::Nothing } else { Rest::ShrinkingUnderRealLimits })
    }

    /// Runs cases again that have failed once, for a small share of the time at most.
    fn rate(&self, cases: &Cases, steady_runs: u32) -> Result<Rate, Error> {
        let harness = &self.trials.harness;
        let began = harness.now();
        let mut rate = Rate::ONCE;
        loop {
            let (is_enough, time) = if rate.is_steady() {
                (rate.runs == steady_runs, self.time / 60)
            } else {
                let is_counted = rate.failed_runs >= COUNTED_FAILURES;
                (is_counted || rate.runs == MOST_COUNTED_RUNS, self.time / 12)
            };
            if is_enough || harness.now() - began >= time {
                return Ok(rate);
            }
            let next = harness.repeat(cases, rate.runs as usize - 1);
            let Some(run) = unless_stopped(next)? else { return Ok(rate) };
            rate.runs += 1;
            rate.failed_runs += u32::from(self.trials.is_alike(&run));
        }
    }
}

/// The case with its shortest side longer by a layer, or by an eighth if that is more. A flat case
/// stays flat for as long as it can.
fn enlarged(case: &Dungeon, largest: Size) -> Option<Dungeon> {
    let sides = case.size().sides();
    let limits = largest.sides();
    let with_room = (0..3).filter(|&axis| sides[axis] < limits[axis]);
    let axis = with_room.min_by_key(|&axis| (sides[axis] == 1, sides[axis]))?;
    stretched(case, axis, limits[axis].min(sides[axis] + (sides[axis] / 8).max(1)))
}
