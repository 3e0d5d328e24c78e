//! Times solvers against each other, but only those whose answers are right.
//!
//! [`measure`] runs the solvers on one [`workload`] and gives the samples. Everything else is a pure
//! function of those: the [`results`] of each workload, what [`pairs`] of runs say of an edit, and
//! how a run compares with its [`baseline`].

mod baseline;
mod measure;
mod pairs;
mod report;
pub mod results;
mod statistics;
#[cfg(test)]
mod tests;
mod workload;

use std::path::Path;
use std::time::{Duration, Instant};

pub use baseline::Baseline;
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Error, Harness, Submission, unless_stopped};
use dungeon_run::{BuildFailure, Program, RunError};
use measure::{Rounds, measure};
use pairs::fewest_pairs;
pub use report::BenchReport;
use report::NotRun;
use results::{TimedRun, WorkloadResult};
pub(crate) use statistics::median;
pub use workload::{Selection, Workload};

const ENGINE_COMMAND: &str = "dungeon solve";
const REFERENCE_COMMAND: &str = "dungeon reference";

/// A control has no row in which to show a timeout, so it is given plenty.
const CONTROL_TIMEOUT: Duration = Duration::from_secs(600);

/// A workload's share of the time is meant for about so many pairs. Fewer would widen its interval,
/// and more would shorten the runs, of which starting up would then be a larger part.
const AIMED_PAIRS: u32 = 14;

/// Sizing a workload and the runs on its walled copy cost about as much as this many pairs.
const FURTHER_PAIRS: u32 = 3;

/// A run lasts at least so many times as long as starting up.
const LEAST_START_UPS: u32 = 4;

/// The time may be exceeded by this factor before a workload is left out.
const OVERRUN: f64 = 1.2;

/// Why a solver takes part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Our engine, on any number of threads.
    Engine,
    /// The reference solver.
    Reference,
    /// The reference solver, timed only so that reports can be compared.
    Control,
    /// A solver that the user is testing.
    User,
    /// The one that the user's solver is compared with, in pairs.
    Old,
}

/// A solver in a benchmark.
pub struct Entrant {
    /// Its name in the report.
    pub name: String,
    /// Why it takes part.
    pub role: Role,
    /// Its name there is its command.
    pub submission: Submission,
}

impl Entrant {
    /// One of our own solvers, which only the timeout of `rules` holds for.
    fn own(name: String, command: String, role: Role, rules: &Harness) -> Result<Self, Error> {
        let file = std::env::current_exe().map_err(|error| {
            Error::Other(format!("cannot find this program's own file: {error}"))
        })?;
        let mut rules = rules.clone();
        let least = if role == Role::Control { CONTROL_TIMEOUT } else { Duration::ZERO };
        rules.limits.time = rules.limits.time.max(least);
        (rules.limits.memory, rules.limits.stack) = (None, None);
        let program = Program::new([file]).args(command.split(' ').skip(1));
        Ok(Self { name, role, submission: Submission::command(command, program, &rules) })
    }

    /// What it needs just to start, unless it fails on a case of two cells.
    fn start_up(&self) -> Result<Option<TimedRun>, Error> {
        let Ok(harness) = &self.submission.harness else { return Ok(None) };
        let run = harness.start_up()?;
        Ok(run.is_accepted().then(|| TimedRun::new(&run.execution)))
    }
}

/// The name of the engine on a given number of threads.
fn engine_on(threads: usize) -> String {
    format!("dungeon -j{threads}")
}

/// Which solvers run, and in what way.
#[derive(Debug)]
pub enum Mode {
    /// The user's solvers are ranked with the engine and the reference.
    WithOurs {
        /// Numbers of threads on which the engine also runs.
        threads: Vec<usize>,
    },
    /// They are ranked alone.
    SolversOnly {
        /// Whether the reference is timed all the same, as a baseline needs.
        has_control: bool,
    },
    /// A new solver and an old one, in that order, run in pairs on files that suit them.
    Pairs {
        /// About how long it should all take.
        time: Duration,
        /// Whether to make pairs until the time is up, rather than only `runs`.
        fills_time: bool,
        /// Whether the last workloads may be left out if the solvers start too slowly for all.
        may_leave_out: bool,
    },
}

/// Is told how a benchmark is getting on.
pub trait Progress {
    /// A run on this workload is about to start. It follows `done` of at least `total`.
    fn running(&mut self, workload: &str, done: u64, total: u64);

    /// The last workload of the report is finished.
    fn finished(&mut self, report: &mut BenchReport) -> Result<(), Error>;
}

/// Whom to time, on what, and how often.
pub struct Bench {
    /// The user's solvers.
    pub entrants: Vec<Entrant>,
    /// In the order in which they run.
    pub workloads: Vec<Workload>,
    /// That of the generated workloads, if there are any.
    pub seed: Option<u64>,
    /// Runs of each solver that are checked but not timed.
    pub warmup: u32,
    /// Runs of each solver that are timed. Pairs get more if their intervals need them.
    pub runs: u32,
    /// Which solvers run, and in what way.
    pub mode: Mode,
    /// An earlier report to compare with.
    pub baseline: Option<Baseline>,
    /// The slowdown that still passes, as a share of the earlier time.
    pub tolerance: f64,
    /// The limits, and the executor for our own solvers.
    pub rules: Harness,
}

impl Bench {
    /// Times the solvers. After an interrupt, the report has the workloads that had finished.
    /// Generated files go into the folder `scratch`.
    pub fn run(
        mut self,
        scratch: &Path,
        progress: &mut dyn Progress,
    ) -> Result<BenchReport, Error> {
        let mut report = BenchReport::new(&self);
        self.entrants.splice(..0, self.own_solvers()?);
        for (index, entrant) in self.entrants.iter().enumerate() {
            if self.entrants[..index].iter().any(|other| other.name == entrant.name) {
                return Err(Error::Other(format!("two solvers are named `{}`", entrant.name)));
            }
        }
        unless_stopped(self.time_all(&mut report, scratch, progress))?;
        report.conclude(&self.entrants);
        Ok(report)
    }

    fn own_solvers(&self) -> Result<Vec<Entrant>, Error> {
        let own = |name, command, role| Entrant::own(name, command, role, &self.rules);
        let reference = |role| own("reference".into(), REFERENCE_COMMAND.into(), role);
        let mut entrants = Vec::new();
        match &self.mode {
            Mode::WithOurs { threads } => {
                entrants.push(own("dungeon".into(), ENGINE_COMMAND.into(), Role::Engine)?);
                for &threads in threads {
                    let command = format!("{ENGINE_COMMAND} -j {threads}");
                    entrants.push(own(engine_on(threads), command, Role::Engine)?);
                }
                entrants.push(reference(Role::Reference)?);
            }
            Mode::SolversOnly { has_control: true } => entrants.push(reference(Role::Control)?),
            Mode::SolversOnly { .. } | Mode::Pairs { .. } => {}
        }
        Ok(entrants)
    }

    fn time_all(
        &mut self,
        report: &mut BenchReport,
        scratch: &Path,
        progress: &mut dyn Progress,
    ) -> Result<(), Error> {
        let began = self.rules.now();
        self.drop_those_that_cannot_start(report)?;
        let mut start_up = Duration::ZERO;
        if let Mode::Pairs { time, may_leave_out, .. } = self.mode {
            for entrant in &self.entrants {
                start_up += entrant.start_up()?.map_or(Duration::ZERO, TimedRun::time_used);
            }
            let all = self.workloads.len();
            let kept = if may_leave_out { affordable(all, time, start_up) } else { all };
            report.left_out.extend(self.workloads.drain(kept..).map(|workload| workload.name));
            report.runs = self.runs.max(fewest_pairs(kept));
        }
        for (index, workload) in self.workloads.iter().enumerate() {
            if self.is_settled(report) {
                break;
            }
            let rounds = self.rounds(report.runs, began, self.workloads.len() - index, start_up);
            let mut running = |done, total| progress.running(&workload.name, done, total);
            let samples =
                measure(&self.entrants, workload, rounds, &self.rules, scratch, &mut running)?;
            let mut result = WorkloadResult::new(workload, &self.entrants, samples);
            if let Some(baseline) = &self.baseline {
                baseline.compare(&mut result, self.tolerance);
            }
            report.workloads.push(result);
            progress.finished(report)?;
        }
        Ok(())
    }

    /// That is no fault of theirs, and does not stop the others.
    fn drop_those_that_cannot_start(&mut self, report: &mut BenchReport) -> Result<(), Error> {
        for entrant in std::mem::take(&mut self.entrants) {
            let error = match (&entrant.submission.harness, entrant.start_up()) {
                (Err(BuildFailure::Error(error)), _) => error.clone(),
                (_, Err(Error::Run(error @ RunError::Start { .. }))) => error.to_string(),
                (_, start_up) => {
                    start_up?;
                    self.entrants.push(entrant);
                    continue;
                }
            };
            report.not_run.push(NotRun { solver: entrant.name, error });
        }
        Ok(())
    }

    /// Whether further workloads could not change the outcome of a comparison in pairs.
    fn is_settled(&self, report: &BenchReport) -> bool {
        let mut failures = report.results().filter(|(_, result)| result.failure.is_some());
        let is_hopeless = self.entrants.len() < 2
            || failures.any(|(_, it)| it.role == Role::User || it.verdict == Verdict::CompileError);
        report.is_paired && is_hopeless
    }

    /// The rounds for the next of so many workloads that are `left`. `start_up` is that of a pair.
    fn rounds(&self, timed: u32, began: Instant, left: usize, start_up: Duration) -> Rounds {
        let mut rounds = Rounds { warmup: self.warmup, timed, until: None, aim: None, start_up };
        if let Mode::Pairs { time, fills_time, .. } = self.mode {
            let now = self.rules.now();
            let share = (began + time).saturating_duration_since(now) / left as u32;
            let even_share = time / self.workloads.len() as u32;
            rounds.until = fills_time.then_some(now + share);
            let aim = (even_share / (AIMED_PAIRS + FURTHER_PAIRS)).max(LEAST_START_UPS * start_up);
            // One solver may take nearly all of a pair's time, and our choice must not give it TLE.
            rounds.aim = Some(aim.min(self.rules.limits.time / 2));
        }
        rounds
    }
}

/// How many of the workloads fit into about `time`, if a pair takes `start_up` just to start. At
/// least one is run.
fn affordable(workloads: usize, time: Duration, start_up: Duration) -> usize {
    let pairs = |count: usize| count as u32 * (fewest_pairs(count) + FURTHER_PAIRS);
    let fits = |&count: &usize| pairs(count) * LEAST_START_UPS * start_up <= time.mul_f64(OVERRUN);
    (1..=workloads).rfind(fits).unwrap_or(1)
}
