//! What the samples of one workload show. These types serialise as the JSON report.

use std::time::Duration;

use dungeon_judge::internal::{Cases, Run};
use dungeon_judge::wording::{clipped, last_words};
use dungeon_judge::{Difference, Verdict};
use dungeon_run::Execution;
use serde::{Deserialize, Serialize};

use super::measure::{Failed, Samples, SolverSamples};
pub use super::pairs::{Comparison, Effect, PairedWorkload};
pub use super::report::{Growth, Overall};
pub use super::statistics::Estimate;
use super::workload::Workload;
use super::{Entrant, Role, engine_on};

/// One thread cannot use this many seconds of CPU time in a second, however roughly it is counted.
const SEVERAL_THREADS: f64 = 1.2;

/// A solver sleeps if a second of its CPU time lasts this many times as long as another solver's.
const SLEEPS: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TimedRun {
    pub(super) wall_seconds: f64,
    pub(super) cpu_seconds: f64,
    pub(super) peak_memory_bytes: u64,
    /// The part of the wall time in which it waited for a core, where the system tells.
    #[serde(default)]
    pub(super) waited_seconds: f64,
}

impl TimedRun {
    pub(super) fn new(execution: &Execution) -> Self {
        Self {
            wall_seconds: execution.wall.as_secs_f64(),
            cpu_seconds: execution.cpu.as_secs_f64(),
            peak_memory_bytes: execution.peak_memory,
            waited_seconds: execution.wall.saturating_sub(execution.own_time()).as_secs_f64(),
        }
    }

    /// Its length, which a busy machine does not add to.
    pub(super) fn time_used(self) -> Duration {
        Duration::from_secs_f64(Measure::Wall.seconds(&self))
    }
}

/// The time by which solvers are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// User and system time.
    Cpu,
    /// From the start of the process to its end, less the waiting for a core.
    Wall,
}

/// Why CPU time would mislead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum WallTimeReason {
    /// A solver uses several threads.
    Threads,
    /// One solver sleeps, or waits for something, where another does not.
    Sleep,
    /// The system counts CPU time too coarsely.
    CoarseCpuTime,
}

impl Measure {
    /// Windows counts CPU time in ticks of about 16 ms, which is too coarse for short runs.
    pub(super) const USUAL: Self = if cfg!(windows) { Self::Wall } else { Self::Cpu };

    pub(super) fn given(reason: Option<WallTimeReason>) -> Self {
        if reason.is_some() { Self::Wall } else { Self::Cpu }
    }

    pub(super) fn seconds(self, run: &TimedRun) -> f64 {
        match self {
            Self::Cpu => run.cpu_seconds,
            Self::Wall => run.wall_seconds - run.waited_seconds,
        }
    }

    pub(super) fn estimate(self, runs: &[TimedRun]) -> Option<Estimate> {
        Estimate::of(runs.iter().map(|run| self.seconds(run)))
    }
}

impl WallTimeReason {
    /// From the runs of each solver in the same rounds.
    fn among(solvers: &[&[TimedRun]]) -> Option<Self> {
        let uses_threads = |runs| busy_cores(runs).is_some_and(|it| it.median > SEVERAL_THREADS);
        if Measure::USUAL == Measure::Wall {
            Some(Self::CoarseCpuTime)
        } else if solvers.iter().any(|&runs| uses_threads(runs)) {
            Some(Self::Threads)
        } else {
            let is_sleeper = |&runs: &&[TimedRun]| solvers.iter().any(|other| sleeps(runs, other));
            solvers.iter().any(is_sleeper).then_some(Self::Sleep)
        }
    }
}

fn busy_cores(runs: &[TimedRun]) -> Option<Estimate> {
    Estimate::of(runs.iter().map(|run| run.cpu_seconds / Measure::Wall.seconds(run)))
}

/// Whether a solver spends much of every run not computing. Where the waiting for a core is not
/// known, a busy machine looks the same, so it is held against an `other` of the same rounds.
pub(super) fn sleeps(runs: &[TimedRun], other: &[TimedRun]) -> bool {
    busy_cores(runs)
        .zip(busy_cores(other))
        .is_some_and(|(own, other)| other.median > SLEEPS * own.most)
}

/// What tells one workload from another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// A standard name, a family and its size, or a path.
    pub name: String,
    /// The command that makes it, if it was generated.
    pub recipe: Option<String>,
    pub cases: u64,
    /// Its length in the canonical form.
    pub bytes: u64,
}

impl Identity {
    /// Its length in millions of bytes.
    pub fn megabytes(&self) -> f64 {
        self.bytes as f64 / 1e6
    }
}

/// All solvers on one workload.
#[derive(Debug, Serialize)]
pub struct WorkloadResult {
    #[serde(flatten)]
    pub identity: Identity,
    /// The cells of all its cases.
    pub(super) cells: u64,
    /// Whether each round had other cases. The identity is then that of the first.
    pub fresh_cases: bool,
    /// The time by which the solvers are ranked, and why that is wall time, if it is.
    pub measure: Measure,
    pub wall_time_reason: Option<WallTimeReason>,
    /// Its family, if it is one size of several that were asked for.
    #[serde(skip)]
    pub family: Option<String>,
    /// The time to merely read the file, once for each round.
    read_seconds: Vec<f64>,
    /// In the order in which the solvers were added.
    pub results: Vec<SolverResult>,
    /// The runs of the reference, if it is only a control and has no row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    control_runs: Vec<TimedRun>,
}

impl WorkloadResult {
    pub(super) fn new(workload: &Workload, entrants: &[Entrant], samples: Samples) -> Self {
        let amount = samples.cases.amount();
        let (name, recipe) = (workload.name.clone(), workload.recipe(amount.cases));
        let identity = Identity { name, recipe, cases: amount.cases, bytes: amount.bytes };
        let mut results = Vec::new();
        let mut control_runs = Vec::new();
        for (entrant, solver) in entrants.iter().zip(samples.solvers) {
            let split = Split::of(&solver, amount.bytes, samples.open_cells);
            let result = SolverResult::new(entrant, solver, split);
            if entrant.role == Role::Control {
                control_runs = result.runs
            } else {
                results.push(result)
            }
        }
        let runs: Vec<_> = results.iter().map(|result| &result.runs[..]).collect();
        let wall_time_reason = WallTimeReason::among(&runs);
        let measure = Measure::given(wall_time_reason);
        let summaries = Summary::of_each(&runs, &identity, measure);
        for (result, summary) in results.iter_mut().zip(summaries) {
            result.summary = summary;
        }
        Self {
            identity,
            cells: amount.cells,
            fresh_cases: samples.has_fresh_cases,
            measure,
            wall_time_reason,
            family: workload.family().map(|family| family.to_string()),
            read_seconds: samples.read_seconds,
            results,
            control_runs,
        }
    }

    /// The fastest first, and those that failed last.
    pub fn ranking(&self) -> Vec<&SolverResult> {
        let ratio = |it: &SolverResult| it.summary.map_or(f64::INFINITY, |it| it.measured_ratio);
        let mut ranking: Vec<_> = self.results.iter().collect();
        ranking.sort_by(|one, other| ratio(one).total_cmp(&ratio(other)));
        ranking
    }

    /// The seconds that it took to merely read the file.
    pub fn read(&self) -> Option<Estimate> {
        Estimate::of(self.read_seconds.iter().copied())
    }

    /// The floor for any solver's nanoseconds for a byte, which like those is from the quickest run.
    pub fn read_ns_per_byte(&self) -> Option<f64> {
        Some(self.read()?.least * 1e9 / self.identity.bytes as f64)
    }

    /// How many times as fast the engine is on `threads` threads as on `base`.
    pub fn speed_up(&self, base: usize, threads: usize) -> Option<f64> {
        let median = |threads| Measure::Wall.estimate(&self.result(&engine_on(threads))?.runs);
        Some(median(base)?.median / median(threads)?.median)
    }

    /// That of the solver with this name.
    pub fn result(&self, solver: &str) -> Option<&SolverResult> {
        self.results.iter().find(|result| result.solver == solver)
    }

    pub(super) fn reference_runs(&self) -> &[TimedRun] {
        let row = self.results.iter().find(|result| result.role == Role::Reference);
        row.map_or(&self.control_runs, |row| &row.runs)
    }
}

/// One solver on one workload.
#[derive(Debug, Serialize)]
pub struct SolverResult {
    pub solver: String,
    command: String,
    #[serde(skip)]
    pub role: Role,
    /// That of its first run that failed, if any did.
    pub verdict: Verdict,
    /// What went wrong, unless the verdict is AC.
    pub failure: Option<String>,
    /// Whether the sandbox had refused the run that failed something.
    #[serde(skip)]
    pub refused_access: bool,
    /// The input of the run that failed, until whoever saves that has taken it.
    #[serde(skip)]
    pub failed_on: Option<Cases>,
    pub saved: Option<SavedInput>,
    #[serde(skip)]
    pub(super) start_up: Option<TimedRun>,
    /// Empty after a failure: the time of a wrong solver means nothing.
    pub(super) runs: Vec<TimedRun>,
    pub summary: Option<Summary>,
    pub split: Option<Split>,
    /// How it compares with the baseline, if that has a time for it.
    pub baseline: Option<Change>,
}

/// The input on which a solver failed, and the command that shrinks it.
#[derive(Debug, Serialize)]
pub struct SavedInput {
    pub input: String,
    pub shrink: String,
}

impl SolverResult {
    fn new(entrant: &Entrant, samples: SolverSamples, split: Option<Split>) -> Self {
        let refused_access = matches!(&samples.failure, Some(Failed::Run(run, _)) if run.execution.was_refused_access);
        let (verdict, failure, failed_on) = match samples.failure {
            None => (Verdict::Accepted, None, None),
            Some(Failed::Build(errors)) => (Verdict::CompileError, Some(errors), None),
            Some(Failed::Run(run, round)) => {
                (run.verdict, Some(format!("{} (in {round})", describe(&run))), Some(run.cases))
            }
        };
        Self {
            solver: entrant.name.clone(),
            command: entrant.submission.name.clone(),
            role: entrant.role,
            runs: if failure.is_none() { samples.runs } else { Vec::new() },
            split: split.filter(|_| failure.is_none()),
            verdict,
            failure,
            refused_access,
            failed_on,
            saved: None,
            start_up: samples.start_up,
            summary: None,
            baseline: None,
        }
    }
}

fn describe(run: &Run) -> String {
    let Some(Difference { case, expected, actual, .. }) = &run.difference else {
        return last_words(&run.execution);
    };
    let quote = |line: Option<&[u8]>| match line {
        Some(line) => format!("`{}`", clipped(line.trim_ascii_end())),
        None => "no more".into(),
    };
    let expected = expected.as_deref().map(str::as_bytes);
    format!("case {case}: expected {}, got {}", quote(expected), quote(actual.as_deref()))
}

/// The figures of one solver's runs.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Summary {
    pub wall_seconds: Estimate,
    pub cpu_seconds: Estimate,
    pub peak_memory_bytes: Estimate,
    pub cases_per_second: f64,
    pub megabytes_per_second: f64,
    /// The median wall time over that of the fastest right solver.
    pub ratio: f64,
    /// The time by the workload's measure, and its median over that of the fastest.
    pub measured_seconds: Estimate,
    pub measured_ratio: f64,
}

impl Summary {
    /// `None` for each solver that has no runs.
    fn of_each(
        solvers: &[&[TimedRun]],
        workload: &Identity,
        measure: Measure,
    ) -> Vec<Option<Self>> {
        let wall = |runs: &[TimedRun]| Estimate::of(runs.iter().map(|run| run.wall_seconds));
        let least = |estimate: &dyn Fn(&[TimedRun]) -> Option<Estimate>| {
            let medians = solvers.iter().filter_map(|runs| Some(estimate(runs)?.median));
            medians.fold(f64::INFINITY, f64::min)
        };
        let (least_wall, least_measured) = (least(&wall), least(&|runs| measure.estimate(runs)));
        let summary = |&runs: &&[TimedRun]| {
            let (wall_seconds, measured_seconds) = (wall(runs)?, measure.estimate(runs)?);
            Some(Self {
                wall_seconds,
                cpu_seconds: Measure::Cpu.estimate(runs)?,
                peak_memory_bytes: Estimate::of(runs.iter().map(|it| it.peak_memory_bytes as f64))?,
                cases_per_second: workload.cases as f64 / wall_seconds.median,
                megabytes_per_second: workload.megabytes() / wall_seconds.median,
                ratio: wall_seconds.median / least_wall,
                measured_seconds,
                measured_ratio: measured_seconds.median / least_measured,
            })
        };
        solvers.iter().map(summary).collect()
    }
}

/// How much of a solver's CPU time is reading, and how much searching, without starting up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Split {
    /// For a byte of the file.
    pub read_ns_per_byte: Option<f64>,
    /// For an open cell of the file, whether or not the search comes to it.
    pub search_ns_per_cell: Option<f64>,
    /// Why a figure is missing, if one is.
    pub unknown: Option<Inseparable>,
}

/// Why reading and searching cannot be told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Inseparable {
    /// It searches little, or works as much whatever can be reached.
    NoQuicker,
    /// Reading is lost in the time to start up.
    TooShort,
    /// It failed on the walled copy, or on the trivial case that gives the time to start up.
    Failed,
    /// No walled copy was made.
    TooLarge,
}

impl Split {
    /// Noise only adds time, and times are subtracted here, so the figures are from the quickest runs.
    fn of(samples: &SolverSamples, bytes: u64, open_cells: Option<u64>) -> Option<Self> {
        /// A difference of two times counts if it is over these seconds, and over a share of the
        /// shorter. The time to start up varies the more.
        const LEAST_SECONDS: f64 = 0.000_5;
        const LEAST_READING: f64 = 0.5;
        const LEAST_SEARCHING: f64 = 0.1;
        let unknown = |reason| Some(Self { unknown: Some(reason), ..Self::default() });
        samples.runs.first()?;
        let Some(open_cells) = open_cells else { return unknown(Inseparable::TooLarge) };
        let measure = Measure::USUAL;
        let (Some(walled), Some(start_up)) =
            (measure.estimate(&samples.walled_runs), samples.start_up)
        else {
            return unknown(Inseparable::Failed);
        };
        let whole = measure.estimate(samples.runs.get(..samples.walled_runs.len())?)?;
        let start_up = measure.seconds(&start_up);
        let is_over =
            |long: f64, short: f64, share: f64| long - short > LEAST_SECONDS.max(share * short);
        let reads = is_over(walled.least, start_up, LEAST_READING);
        if !is_over(whole.least, walled.median, LEAST_SEARCHING) {
            return unknown(if reads { Inseparable::NoQuicker } else { Inseparable::TooShort });
        }
        Some(Self {
            read_ns_per_byte: reads.then(|| (walled.least - start_up) * 1e9 / bytes as f64),
            search_ns_per_cell: Some((whole.least - walled.least) * 1e9 / open_cells as f64),
            unknown: (!reads).then_some(Inseparable::TooShort),
        })
    }
}

/// One solver on one workload, in the baseline and now.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Change {
    /// The time that was compared.
    pub measure: Measure,
    /// Its median in the baseline.
    pub before_seconds: f64,
    /// What that would be on the machine as it is now.
    pub expected_seconds: f64,
    pub now_seconds: f64,
    /// The time now over the expected one, less 1.
    pub change: f64,
    /// `Same` unless the change is beyond the tolerance and the noise.
    #[serde(rename = "outcome")]
    pub trend: Trend,
    /// Whether it fails the benchmark.
    pub is_regression: bool,
}

/// Which way a time has gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
    Slower,
    /// No change that counts.
    Same,
    Faster,
}

impl Trend {
    /// As in the JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Slower => "slower",
            Self::Same => "same",
            Self::Faster => "faster",
        }
    }
}
