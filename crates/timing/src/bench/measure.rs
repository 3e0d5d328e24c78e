//! Runs the solvers on one workload, and gives the samples.
//!
//! They take turns, and each round starts with the next one, so that a drift in the machine's
//! speed, or a cache left warm by the one before, favours nobody. With two solvers a round is a pair.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use dungeon_core::Dungeon;
use dungeon_judge::internal::{Cases, Error, Harness, Run};
use dungeon_run::BuildFailure;
use dungeon_stress::internal::shapes::ends;

use super::results::TimedRun;
use super::workload::Workload;
use super::{Entrant, Role};

const READ_BUFFER_BYTES: usize = 128 << 10;

/// In so many of the first timed rounds, the solvers also run on the walled copy.
const WALLED_ROUNDS: u32 = 3;

/// A larger file is not worth the room for that copy.
const MOST_WALLED_BYTES: u64 = 1 << 30;

/// A workload is sized by starting from this part of its usual cases.
const FIRST_PART: u64 = 500;

/// A time that is mostly starting up says little, so cases are added by at most this factor at once.
const MOST_GROWTH: f64 = 20.0;

/// A round within this factor of its aim will do.
const NEAR_ENOUGH: f64 = 1.3;

/// How often the solvers run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rounds {
    /// These come first, and are checked but not timed.
    pub(super) warmup: u32,
    pub(super) timed: u32,
    /// More timed rounds are added, two at a time, for as long as they would end by then.
    pub(super) until: Option<Instant>,
    /// How long a round should take. If this is set, a workload whose cases nobody chose is sized to
    /// it, and has other cases in every round.
    pub(super) aim: Option<Duration>,
    /// The part of a round that does not depend on its cases.
    pub(super) start_up: Duration,
}

/// All that was measured on one workload.
pub(super) struct Samples {
    /// The cases of the first timed round.
    pub(super) cases: Cases,
    /// Whether each round had other cases, as many as those.
    pub(super) has_fresh_cases: bool,
    /// The open cells of those cases, unless they were too large for a walled copy.
    pub(super) open_cells: Option<u64>,
    /// The time to merely read the file, once for each timed round.
    pub(super) read_seconds: Vec<f64>,
    /// One for each entrant.
    pub(super) solvers: Vec<SolverSamples>,
}

#[derive(Default)]
pub(super) struct SolverSamples {
    pub(super) start_up: Option<TimedRun>,
    pub(super) runs: Vec<TimedRun>,
    /// Those on the walled copy, in the first rounds. Empty if any of them failed.
    pub(super) walled_runs: Vec<TimedRun>,
    pub(super) failure: Option<Failed>,
}

/// Why a solver runs no more on a workload.
pub(super) enum Failed {
    /// These are the compiler's errors.
    Build(String),
    /// With the name of its round.
    Run(Box<Run>, String),
}

/// `progress` is told the runs so far, and those that there will be at least.
pub(super) fn measure(
    entrants: &[Entrant],
    workload: &Workload,
    rounds: Rounds,
    clock: &Harness,
    scratch: &Path,
    progress: &mut dyn FnMut(u64, u64),
) -> Result<Samples, Error> {
    let mut solvers = Vec::new();
    for entrant in entrants {
        let failure = match &entrant.submission.harness {
            Err(BuildFailure::Source(errors)) => Some(Failed::Build(errors.clone())),
            _ => None,
        };
        solvers.push(SolverSamples {
            start_up: entrant.start_up()?,
            failure,
            ..Default::default()
        });
    }
    let mut table = Turns { entrants, solvers, progress, done: 0, total: 0 };
    table.total = (u64::from(rounds.warmup) + u64::from(rounds.timed)) * entrants.len() as u64;

    let aim = rounds.aim.filter(|_| workload.may_be_sized());
    let (mut cases, mut warmups) = (Cases::default(), rounds.warmup);
    let mut count = workload.case_count();
    if let Some(aim) = aim {
        count = count.div_ceil(FIRST_PART);
        while !table.is_over() {
            let began = clock.now();
            cases = workload.cases(0, count, scratch)?;
            table.round(&cases, 0, "a warm-up")?;
            let work = (clock.now() - began).saturating_sub(rounds.start_up);
            let factor =
                aim.saturating_sub(rounds.start_up).div_duration_f64(work).min(MOST_GROWTH);
            let more = workload.case_count().min((count as f64 * factor) as u64);
            if factor < NEAR_ENOUGH || more <= count {
                break;
            }
            count = more;
        }
        warmups = warmups.saturating_sub(1);
    }
    if cases.is_empty() {
        cases = workload.cases(0, count, scratch)?;
    }
    for round in 0..warmups {
        table.round(&cases, round, &format!("warm-up {} of {warmups}", round + 1))?;
    }

    let has_fresh_cases = aim.is_some();
    let walled_rounds = if has_fresh_cases { 1 } else { WALLED_ROUNDS };
    let walled = (cases.amount().bytes <= MOST_WALLED_BYTES).then(|| walled_copy(&cases, scratch));
    let (walled, open_cells) = walled.transpose()?.unzip();
    let mut read_seconds = Vec::new();
    let began = clock.now();
    let mut round = 0;
    while rounds.has(round, began, clock.now()) && !table.is_over() {
        let fresh =
            (has_fresh_cases && round > 0).then(|| workload.cases(round.into(), count, scratch));
        let fresh = fresh.transpose()?;
        let cases = fresh.as_ref().unwrap_or(&cases);
        read_seconds.push(time_reading(cases, clock)?);
        let name = match rounds.until {
            Some(_) => format!("run {}", round + 1),
            None => format!("run {} of {}", round + 1, rounds.timed),
        };
        for (index, run) in table.round(cases, warmups + round, &name)? {
            table.solvers[index].runs.push(run);
        }
        if let Some(walled) = walled.as_ref().filter(|_| round < walled_rounds) {
            table.walled_round(walled, round as usize)?;
        }
        round += 1;
    }
    Ok(Samples { cases, has_fresh_cases, open_cells, read_seconds, solvers: table.solvers })
}

impl Rounds {
    /// Whether there is a timed round with this number, from 0, if those before took until `now`.
    fn has(self, round: u32, began: Instant, now: Instant) -> bool {
        let two_fit = |until| now + (now - began) * 2 / round < until;
        round < self.timed || self.until.is_some_and(|until| round % 2 == 1 || two_fit(until))
    }
}

/// The solvers that take turns.
struct Turns<'a> {
    entrants: &'a [Entrant],
    solvers: Vec<SolverSamples>,
    progress: &'a mut dyn FnMut(u64, u64),
    done: u64,
    total: u64,
}

impl Turns<'_> {
    /// Whether further rounds could tell nothing: all solvers have failed, or one of a pair.
    fn is_over(&self) -> bool {
        let failed = self.solvers.iter().filter(|solver| solver.failure.is_some()).count();
        let is_pair = self.entrants.iter().any(|entrant| entrant.role == Role::Old);
        failed == self.solvers.len() || is_pair && failed > 0
    }

    /// The solver with this index, unless it is out.
    fn harness(&self, index: usize) -> Option<&Harness> {
        self.entrants[index]
            .submission
            .harness
            .as_ref()
            .ok()
            .filter(|_| self.solvers[index].failure.is_none())
    }

    /// Runs each solver once, and gives the runs that pass, each after the index of its solver.
    fn round(
        &mut self,
        cases: &Cases,
        number: u32,
        name: &str,
    ) -> Result<Vec<(usize, TimedRun)>, Error> {
        let mut passed = Vec::new();
        for turn in 0..self.solvers.len() {
            let index = (number as usize + turn) % self.solvers.len();
            (self.progress)(self.done, self.total.max(self.done + 1));
            self.done += 1;
            let Some(harness) = self.harness(index) else { continue };
            let run = harness.test(cases)?;
            if run.is_accepted() {
                passed.push((index, TimedRun::new(&run.execution)));
            } else {
                self.solvers[index].failure = Some(Failed::Run(Box::new(run), name.into()));
            }
        }
        Ok(passed)
    }

    /// The copy is ours and not the workload, so a failure on it is no verdict. A command that opens
    /// the user's file by its name would get one.
    fn walled_round(&mut self, walled: &Cases, round: usize) -> Result<(), Error> {
        for index in 0..self.solvers.len() {
            let has_passed_all = self.solvers[index].walled_runs.len() == round;
            let is_wanted = has_passed_all && self.entrants[index].role != Role::Control;
            let Some(harness) = self.harness(index).filter(|_| is_wanted) else { continue };
            let run = harness.run(walled)?;
            let runs = &mut self.solvers[index].walled_runs;
            if run.is_accepted() { runs.push(TimedRun::new(&run.execution)) } else { runs.clear() }
        }
        Ok(())
    }
}

/// The seconds that it takes to read the file and do nothing with it.
fn time_reading(cases: &Cases, clock: &Harness) -> Result<f64, Error> {
    let path = cases.path().expect("a workload is a whole file");
    let mut buffer = vec![0; READ_BUFFER_BYTES];
    let began = clock.now();
    let mut read = || -> io::Result<()> {
        let mut file = File::open(path)?;
        while file.read(&mut buffer)? > 0 {}
        Ok(())
    };
    read().map_err(|error| Error::File(path.display().to_string(), error.to_string()))?;
    Ok((clock.now() - began).as_secs_f64())
}

/// A copy with rock all round each start and exit, and the open cells of the original. It has the
/// same bytes to read, and nothing to search.
fn walled_copy(cases: &Cases, scratch: &Path) -> Result<(Cases, u64), Error> {
    let open_cells = AtomicU64::new(0);
    let walled = cases.edited(scratch, &|case| {
        let open = case.cells()?.iter().filter(|&&cell| cell != b'#').count();
        open_cells.fetch_add(open as u64, Relaxed);
        let (ends, mut grid) = (ends(case), case.grid().try_clone()?);
        for cell in ends.into_iter().flat_map(|end| end.neighbours(case.size())) {
            grid.set_open(cell, ends.contains(&cell));
        }
        Ok(Dungeon::new(grid, case.start(), case.exit()).expect("the ends stay open"))
    })?;
    Ok((walled, open_cells.into_inner()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_walled_copy_differs_only_round_the_ends() {
        let folder = tempfile::tempdir().unwrap();
        let cases = dungeon_core::parse("1 2 5 S...E .#...  2 1 3 SE. ...").unwrap();
        let cases = Cases::new(cases.iter().map(|case| (case, None)));
        let (walled, open_cells) = walled_copy(&cases, folder.path()).unwrap();
        let text = "1 2 5\nS#.#E\n##..#\n\n2 1 3\nSE#\n\n##.\n\n0 0 0\n";
        assert_eq!((walled.text().unwrap(), open_cells), (text.into(), 15));
    }
}
