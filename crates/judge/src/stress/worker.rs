//! The threads of a stress test, and what they share.

use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Instant;

use super::pace::Pace;
use super::plan::{Job, Jobs, Source, jobs};
use super::{Coverage, Finding, Plan, overload};
use crate::Verdict;
use crate::case::{Case, fits};
use crate::error::Error;
use crate::examiner::{Examiner, Terms};
use crate::shapes::drawn;

/// No file gets more than this part of the time, so that a slow solver meets many kinds.
const PARTS_OF_TIME: u32 = 12;

/// Likewise for a small number of cases.
const PARTS_OF_COUNT: u64 = 16;

pub(super) struct Shared<'a> {
    terms: &'a Terms,
    plan: &'a Plan,
    progress: &'a (dyn Fn(&Coverage) + Sync),
    started: Instant,
    state: Mutex<State>,
    /// Held for writing by a worker that needs to time the solver undisturbed.
    machine: RwLock<()>,
}

struct State {
    jobs: Jobs,
    taken: u64,
    /// The cases that are still to be handed out.
    left: u64,
    pace: Pace,
    coverage: Coverage,
    /// What ended the test, and in which file. The earliest file wins, however threads race.
    end: Option<(u64, Result<Finding, Error>)>,
}

impl<'a> Shared<'a> {
    pub(super) fn new(
        terms: &'a Terms,
        plan: &'a Plan,
        progress: &'a (dyn Fn(&Coverage) + Sync),
    ) -> Result<Self, Error> {
        let (shard, shards) = plan.shard;
        let jobs = jobs(&plan.cases, terms.max_side, plan.seed)?;
        let share = |count| count / shards + u64::from(shard <= count % shards);
        let state = State {
            jobs: Box::new(jobs.skip(shard as usize - 1).step_by(shards as usize)),
            taken: 0,
            left: plan.count.map_or(u64::MAX, share),
            pace: Pace::new(terms.timeout, terms.max_side),
            coverage: Coverage::default(),
            end: None,
        };
        let (started, machine) = (Instant::now(), RwLock::default());
        Ok(Self { terms, plan, progress, started, state: Mutex::new(state), machine })
    }

    pub(super) fn finish(self) -> Result<(Coverage, Option<Finding>), Error> {
        let State { coverage, end, .. } =
            self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        match end.map(|(_, result)| result).transpose() {
            Err(error) if error.is_interrupt() => Ok((coverage, None)),
            finding => Ok((coverage, finding?)),
        }
    }

    pub(super) fn work(&self) {
        let mut examiner = match Examiner::new(self.terms.clone()) {
            Ok(examiner) => examiner,
            Err(error) => return self.end(u64::MAX, Err(error)),
        };
        while let Some((number, job)) = self.take() {
            if let Err(error) = job.and_then(|job| self.feed(&mut examiner, number, job)) {
                self.end(number, Err(error));
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end(&self, number: u64, result: Result<Finding, Error>) {
        let end = &mut self.state().end;
        if end.as_ref().is_none_or(|(earlier, _)| number < *earlier) {
            *end = Some((number, result));
        }
    }

    /// Whether to leave the file with this number. The first is tried however short the time is.
    fn is_over(&self, state: &State, number: u64) -> bool {
        state.end.as_ref().is_some_and(|(earlier, _)| *earlier <= number)
            || (number > 0 && self.plan.time.is_some_and(|time| self.started.elapsed() >= time))
    }

    fn take(&self) -> Option<(u64, Result<Job, Error>)> {
        let mut state = self.state();
        let number = state.taken;
        if state.left == 0 || state.end.is_some() || self.is_over(&state, number) {
            return None;
        }
        state.taken += 1;
        let mut job = state.jobs.next()?;
        if let Ok(job) = &mut job {
            let fair = self.plan.count.map_or(u64::MAX, |count| count.div_ceil(PARTS_OF_COUNT));
            let most = if job.may_be_cut() { state.left.min(fair) } else { state.left };
            state.left -= job.truncate(most);
        }
        Some((number, job.map_err(Error::from)))
    }

    fn feed(&self, examiner: &mut Examiner, number: u64, job: Job) -> Result<(), Error> {
        let allowance = self.plan.time.filter(|_| job.may_be_cut() && self.plan.count.is_none());
        let cases = self.make(examiner, job.source)?;
        let started = Instant::now();
        let mut rest = &cases[..];
        while !rest.is_empty() {
            let batch = self.state().pace.batch(rest);
            if self.try_batch(examiner, number, &job.name, batch)? {
                rest = &rest[batch.len()..];
            }
            let has_had_enough =
                allowance.is_some_and(|time| started.elapsed() > time / PARTS_OF_TIME);
            if has_had_enough || self.is_over(&self.state(), number) {
                break;
            }
        }
        Ok(())
    }

    /// Tells whether the batch passed. If not, the test has ended or the pace has dropped.
    fn try_batch(
        &self,
        examiner: &mut Examiner,
        number: u64,
        source: &str,
        batch: &[Case],
    ) -> Result<bool, Error> {
        let found = |(cases, trial)| Ok(Finding { source: source.to_owned(), cases, trial });
        let trial = {
            let _alongside_others = self.machine.read();
            if self.state().end.as_ref().is_some_and(|(earlier, _)| *earlier < number) {
                return Ok(false);
            }
            examiner.trial(batch)?
        };
        if trial.verdict == Verdict::Accepted {
            let mut state = self.state();
            state.pace.passed(batch, trial.run.wall.max(trial.oracle_wall));
            state.coverage.add(source, batch, &trial.answers);
            (self.progress)(&state.coverage);
            return Ok(true);
        }
        if !trial.verdict.is_exhaustion() {
            self.end(number, found((batch.to_vec(), trial)));
            return Ok(false);
        }

        let _alone = self.machine.write();
        if let Some((earliest, _)) = &mut self.state().end {
            // Looking into this would take several timeouts, so the other result stands for it.
            *earliest = number.min(*earliest);
            return Ok(false);
        }
        let answers = trial.answers.clone();
        if let Some(failing) = overload::blame(examiner, batch, trial, self.plan.jobs)? {
            self.end(number, found(failing));
            return Ok(false);
        }
        let mut state = self.state();
        if let [_] = batch {
            // It has just passed with the machine to itself.
            state.coverage.add(source, batch, &answers);
            return Ok(true);
        }
        state.pace.too_large(batch);
        state.coverage.split_batches += 1;
        Ok(false)
    }

    fn make(&self, examiner: &mut Examiner, source: Source) -> Result<Vec<Case>, Error> {
        let commands = match source {
            Source::Ready(cases) => return Ok(cases),
            Source::Drawn(generator, numbers) => return Ok(drawn(&generator, numbers)?),
            Source::Commands(commands) => commands,
        };
        let mut cases = Vec::new();
        for command in commands {
            let read = |output: &[u8]| read_cases(output, self.terms.max_side);
            let mut more = examiner.ask("generator", &command, &[], read)?;
            let mut state = self.state();
            more.truncate(state.left.try_into().unwrap_or(usize::MAX));
            state.left -= more.len() as u64;
            cases.extend(more);
            if state.left == 0 || self.is_over(&state, u64::MAX) {
                break;
            }
        }
        Ok(cases)
    }
}

/// The cases that the user's generator printed, or what is wrong with them.
fn read_cases(output: &[u8], max_side: usize) -> Result<Vec<Case>, String> {
    let dungeons = dungeon_core::parse(&String::from_utf8_lossy(output))
        .map_err(|fault| format!("printed an invalid file: {fault}"))?;
    let cases: Vec<_> = dungeons.iter().map(Case::from).collect();
    match cases.iter().find(|case| !fits(case.sides(), [max_side; 3])) {
        Some(case) => Err(format!("printed the size {}; sides end at {max_side}", case.size())),
        None if cases.is_empty() => Err("printed no case".to_owned()),
        None => Ok(cases),
    }
}
