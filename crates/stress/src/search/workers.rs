//! The threads of a stress test, and what they share.

use std::borrow::Borrow;
use std::ops::{Range, RangeInclusive};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use dungeon_core::Dungeon;
use dungeon_engine::{Event, Input, Options, map_cases};
use dungeon_judge::internal::{
    Cases, Error, HELPER_TIMEOUTS, Harness, Helper, Oracle, Run, unless_stopped,
};
use dungeon_run::{Program, on_threads};

use super::batches::BatchSizer;
use super::files::{Contents, PlannedFile, PlannedFiles, files, fixed_test_names, rivals};
use super::quantities::{Fronts, Quantity};
use super::{Coverage, Plan, Search, Step};
use crate::edits::{cells, cube, fits};
use crate::shapes::drawn;
use crate::shrink::settle_batch;
use crate::suite::{THOUSANDS_OF_CASES, WIDEST_FRONTIER};

/// No file gets more than this part of the time, so that a slow solver meets many kinds.
const PARTS_OF_TIME: u32 = 12;

/// Likewise for a small number of cases.
const PARTS_OF_COUNT: u64 = 16;

/// A fixed test that must be run goes in this many parts, unless those break a limit. Otherwise a
/// busy machine could make batches so small that a solver that is slow to start never ends.
const PARTS_OF_FIXED_TEST: usize = 8;

/// A quantity grows by at most this factor at once, and only if the next run should then take no
/// more than this share of the timeout.
const LONGEST_STEP: f64 = 32.0;
const SHARE_OF_TIMEOUT: f64 = 0.4;

/// A run that has failed, and where its cases came from.
pub(super) struct Found {
    pub(super) run: Run,
    /// A family, a fixed test or `generator`.
    pub(super) source: String,
    /// The seeds with which the user's generator made the cases that may be at fault.
    pub(super) seeds: Option<RangeInclusive<u64>>,
}

/// What has ended a test, in the file with this number. The earliest wins, however threads race.
struct End {
    file: u64,
    result: Result<Found, Error>,
}

struct SharedState {
    files: PlannedFiles,
    taken: u64,
    /// The cases that are still to be handed out.
    left: u64,
    sizer: BatchSizer,
    coverage: Coverage,
    /// The fixed tests that have not passed in full.
    unfinished: Vec<String>,
    end: Option<End>,
}

/// The file that a worker is running.
struct Task {
    number: u64,
    name: String,
    has_wide_fronts: bool,
    /// Whether it is no failure if its one case breaks a limit.
    is_optional: bool,
    /// For each case from the user's generator, the seed that made it.
    seeds: Vec<u64>,
}

/// What came of one batch.
enum Outcome {
    /// With the solver's time, or the reference's in proportion to its limit if that is longer.
    Passed(Duration),
    /// It broke a limit by its size alone.
    TooLarge,
    /// The test is over.
    Ended,
}

pub(super) struct Workers<'a> {
    harness: &'a Harness,
    plan: &'a Plan,
    progress: &'a (dyn Fn(Step) + Sync),
    began: Instant,
    state: Mutex<SharedState>,
    /// Held by the worker that looks into a failed batch. One result may make the next needless.
    inquiry: Mutex<()>,
}

impl<'a> Workers<'a> {
    /// Works through the plan, and fills in `search`. An interrupt ends that early.
    pub(super) fn search(
        harness: &'a Harness,
        plan: &'a Plan,
        progress: &'a (dyn Fn(Step) + Sync),
        search: &mut Search,
    ) -> Result<Option<Found>, Error> {
        let (skipped, step) = plan.shard.map_or((0, 1), |it| (it.index() - 1, it.count()));
        let state = Mutex::new(SharedState {
            files: Box::new(files(plan)?.skip(skipped as usize).step_by(step as usize)),
            taken: 0,
            left: plan.own_count().unwrap_or(u64::MAX),
            sizer: BatchSizer::new(harness.limits.time, plan.bounds.cube_side()),
            coverage: Coverage::default(),
            unfinished: fixed_test_names(plan.bounds)?,
            end: None,
        });
        let began = harness.now();
        let workers = Self { harness, plan, progress, began, state, inquiry: Mutex::default() };
        on_threads(0..plan.jobs, |_| workers.work())?;

        let SharedState { coverage, unfinished, end, .. } =
            workers.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        (search.partly_tried, search.not_tried) =
            unfinished.into_iter().partition(|name| coverage.sources.contains_key(name));
        (search.coverage, search.elapsed) = (coverage, harness.now() - began);
        end.map(|end| end.result).transpose()
    }

    fn work(&self) {
        while let Some((number, file)) = self.take() {
            match file.and_then(|file| self.run_file(number, file)) {
                Ok(()) => {}
                // That is no result, so it must not displace the failure in a later file.
                Err(Error::Interrupted) => return,
                Err(error) => self.end(number, Err(error)),
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, SharedState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end(&self, file: u64, result: Result<Found, Error>) {
        let end = &mut self.state().end;
        if end.as_ref().is_none_or(|earlier| file < earlier.file) {
            *end = Some(End { file, result });
        }
    }

    /// Whether the test has ended in this file, or in an earlier one.
    fn has_ended(&self, task: &Task) -> bool {
        self.state().end.as_ref().is_some_and(|end| end.file <= task.number)
    }

    fn is_time_up(&self) -> bool {
        self.plan.time_limit().is_some_and(|time| self.harness.now() - self.began >= time)
    }

    /// Whether all of a file is run, however long that takes.
    fn is_required(&self, file: &PlannedFile) -> bool {
        file.is_fixed && self.plan.time.is_none()
    }

    /// That has a time limit too, and a batch that breaks it ends the test.
    fn has_users_reference(&self) -> bool {
        matches!(self.harness.oracle, Oracle::Helper(_))
    }

    /// The most cases that one file may take.
    fn fair_share(&self) -> u64 {
        self.plan.count.map_or(u64::MAX, |count| count.div_ceil(PARTS_OF_COUNT))
    }

    /// The next file and its number. The first is tried however short the time is.
    fn take(&self) -> Option<(u64, Result<PlannedFile, Error>)> {
        let mut state = self.state();
        if state.left == 0 || state.end.is_some() {
            return None;
        }
        let number = state.taken;
        state.taken += 1;
        let mut file = state.files.next()?;
        if let Ok(file) = &mut file {
            // Fixed tests follow the growing sides, which therefore end by themselves.
            let is_growing = matches!(file.contents, Contents::Growing(_));
            if number > 0 && self.is_time_up() && !self.is_required(file) && !is_growing {
                state.files = Box::new(std::iter::empty());
                return None;
            }
            let most = if file.may_be_cut() { self.fair_share() } else { u64::MAX };
            state.left -= file.truncate(most.min(state.left));
        }
        Some((number, file.map_err(Error::from)))
    }

    fn run_file(&self, number: u64, file: PlannedFile) -> Result<(), Error> {
        let is_required = self.is_required(&file);
        let has_allowance = file.may_be_cut() && self.plan.count.is_none() && !is_required;
        let allowance = self.plan.time_limit().filter(|_| has_allowance);
        let PlannedFile { name, contents, is_fixed } = file;
        let has_wide_fronts = name == WIDEST_FRONTIER;
        let mut task =
            Task { number, name, has_wide_fronts, is_optional: false, seeds: Vec::new() };
        let mut cases = match contents {
            Contents::Ready(cases) => cases,
            Contents::Drawn(generator, numbers) => drawn(&generator, numbers)?,
            Contents::Rivals(generator, numbers) => rivals(&generator, numbers)?,
            Contents::Command(line, seeds) => self.generate(&line, &seeds, &mut task)?,
            Contents::Growing(quantity) => return self.grow(quantity, task),
        };
        cases.retain(|case| cells(case) <= self.plan.bounds.cells);

        let may_risk = !self.has_users_reference();
        let part = if is_required && may_risk { cases.len() / PARTS_OF_FIXED_TEST } else { 0 };
        let mut fewest =
            if task.name == THOUSANDS_OF_CASES && may_risk { cases.len() } else { part };
        let began = self.harness.now();
        let mut done = 0;
        while done < cases.len() {
            let rest = &cases[done..];
            let count =
                self.state().sizer.fitting(rest).max(fewest).min(self.plan.bounds.fitting(rest));
            match self.run_batch(&task, &cases, done..done + count)? {
                Outcome::Passed(_) => {
                    done += count;
                    fewest = part.min(fewest + 1 + fewest / 8);
                }
                Outcome::TooLarge => fewest = part.min(fewest).min(count / 2),
                Outcome::Ended => return Ok(()),
            }
            let spent = self.harness.now() - began;
            let has_had_enough = allowance.is_some_and(|time| spent > time / PARTS_OF_TIME);
            if self.has_ended(&task) || has_had_enough || !is_required && self.is_time_up() {
                break;
            }
        }
        if done == cases.len() && is_fixed {
            self.state().unfinished.retain(|name| *name != task.name);
        }
        Ok(())
    }

    /// Pushes a quantity up for as long as the solver is fast enough, and the bounds allow.
    fn grow(&self, quantity: &Quantity, mut task: Task) -> Result<(), Error> {
        let Plan { bounds, seed, .. } = *self.plan;
        (task.has_wide_fronts, task.is_optional) = (quantity.is_optional, quantity.is_optional);
        let most = (quantity.most)(bounds);
        let mut amount = quantity.least.min(most);
        while !self.has_ended(&task) && !self.is_time_up() {
            let mut file = (quantity.file)(amount, bounds, seed)?;
            file.retain(|case| cells(case) <= bounds.cells);
            file.truncate(bounds.fitting(&file));
            // Each later amount is chosen by the time that the one before has taken.
            let is_untimed = amount <= quantity.least && self.has_users_reference();
            let is_too_risky = is_untimed && self.state().sizer.fitting(&file) < file.len();
            if file.is_empty() || is_too_risky || !self.reserve(file.len() as u64) {
                break;
            }
            let Outcome::Passed(time) = self.run_batch(&task, &file, 0..file.len())? else { break };
            let start_up = self.harness.start_up()?.execution.own_time();
            let allowed =
                self.harness.limits.time.saturating_sub(start_up).mul_f64(SHARE_OF_TIMEOUT);
            let step = allowed.div_duration_f64(time.saturating_sub(start_up)).min(LONGEST_STEP);
            let next = most.min(amount << step.log2().max(0.0) as u32);
            if next <= amount {
                break;
            }
            amount = next;
        }
        Ok(())
    }

    /// Takes so many of the cases that are left, unless that is more than a fair share.
    fn reserve(&self, cases: u64) -> bool {
        let mut state = self.state();
        let is_fair = cases <= self.fair_share().min(state.left);
        state.left -= if is_fair { cases } else { 0 };
        is_fair
    }

    fn run_batch(
        &self,
        task: &Task,
        file: &[impl Borrow<Dungeon>],
        range: Range<usize>,
    ) -> Result<Outcome, Error> {
        let batch = &file[range.clone()];
        let began = self.harness.now();
        let cases = self.harness.solve(batch)?;
        let oracle_time = match self.harness.oracle {
            Oracle::Helper(_) => (self.harness.now() - began) / HELPER_TIMEOUTS,
            Oracle::BuiltIn(_) => Duration::ZERO,
        };
        let mut run = self.harness.run(&cases)?;
        let is_out_of_reach = task.is_optional && run.verdict.is_over_limit();
        if !run.is_accepted() && !is_out_of_reach {
            let _turn = self.inquiry.lock();
            if let Some(end) = &mut self.state().end
                && (end.file < task.number || run.verdict.is_over_limit())
            {
                // Looking into this could take several timeouts, so the other result stands for it.
                end.file = end.file.min(task.number);
                return Ok(Outcome::Ended);
            }
            let Some(settled) = unless_stopped(settle_batch(self.harness, run))? else {
                // The failure is neither confirmed nor ruled out, so only another file can still
                // give a verdict.
                self.end(u64::MAX, Err(Error::Interrupted));
                return Ok(Outcome::Ended);
            };
            run = settled;
            if !run.is_accepted() {
                let seeds = seeds_at_fault(task.seeds.get(range).unwrap_or_default(), &run);
                self.end(task.number, Ok(Found { run, source: task.name.clone(), seeds }));
                return Ok(Outcome::Ended);
            }
        }
        if is_out_of_reach || run.cases.len() < batch.len() {
            let mut state = self.state();
            state.sizer.too_large(cases.amount());
            state.coverage.split_batches += 1;
            return Ok(Outcome::TooLarge);
        }

        let front = if task.has_wide_fronts { Fronts::of(batch[0].borrow()).widest } else { 0 };
        let time = run.execution.own_time().max(oracle_time);
        let is_quick = self.state().sizer.is_quick(time);
        let start_up =
            if is_quick { Duration::ZERO } else { self.harness.start_up()?.execution.own_time() };
        let mut state = self.state();
        state.sizer.passed(cases.amount(), time, start_up);
        state.coverage.add(&task.name, batch, &run)?;
        state.coverage.widest_front = state.coverage.widest_front.max(front);
        (self.progress)(Step::Passed(state.coverage.cases));
        Ok(Outcome::Passed(time))
    }

    /// The cases that the user's generator prints for these seeds.
    fn generate(&self, line: &str, seeds: &[u64], task: &mut Task) -> Result<Vec<Dungeon>, Error> {
        let mut cases = Vec::new();
        for &seed in seeds {
            let command = line.replace("{seed}", &seed.to_string());
            let helper = Helper { role: "generator", program: Program::shell(&command), command };
            let mut more = helper.run(self.harness, &Cases::default(), |text| self.read(text))?;
            let mut state = self.state();
            more.truncate(state.left.try_into().unwrap_or(usize::MAX));
            state.left -= more.len() as u64;
            cases.extend(more);
            task.seeds.resize(cases.len(), seed);
            if state.left == 0 || state.end.is_some() || self.is_time_up() {
                break;
            }
        }
        Ok(cases)
    }

    /// The cases in a generator's output, or the end of a sentence about what is wrong with them.
    fn read(&self, text: Vec<u8>) -> Result<Vec<Dungeon>, String> {
        let mut options = Options::default();
        options.threads = 1;
        let mut cases: Vec<Dungeon> = Vec::new();
        let keep = |event| {
            if let Event::Case { value, .. } = event {
                cases.push(value);
            }
            Ok(())
        };
        let read = map_cases(Input::from_bytes(text), &options, |_, case| case.try_clone(), keep);
        read.map(drop).map_err(|error| format!("printed an invalid file: {error}"))?;
        let bounds = self.plan.bounds;
        for size in cases.iter().map(Dungeon::size) {
            if !fits(size, cube(bounds.side)) {
                return Err(format!("printed the size {size}; sides end at {}", bounds.side));
            } else if size.cells() > bounds.cells {
                return Err(format!(
                    "printed the size {size}; a run ends at {} cells",
                    bounds.cells
                ));
            }
        }
        if cases.is_empty() { Err("printed no case".into()) } else { Ok(cases) }
    }
}

/// `seeds` are those of a batch's cases. A crash does not tell its case, and neither does a run on
/// only a part of the batch.
fn seeds_at_fault(seeds: &[u64], failed: &Run) -> Option<RangeInclusive<u64>> {
    match failed.wrong_case().filter(|_| failed.cases.len() == seeds.len()) {
        Some(index) => Some(seeds[index]..=seeds[index]),
        None => Some(*seeds.first()?..=*seeds.last()?),
    }
}
