//! Everything that a benchmark measured, and what its workloads show together.
//!
//! This is also the JSON report. Later releases must read it: add fields, and never change one.

use std::env::consts;
use std::fmt;

use dungeon_core::internal::InstructionSet;
use dungeon_engine::internal::thread_count;
use dungeon_judge::Verdict;
use dungeon_judge::wording::count;
use dungeon_run::Interrupts;
use dungeon_stress::internal::FORMAT_VERSION;
use serde::{Deserialize, Serialize};

use super::pairs::Comparison;
use super::results::{Measure, SolverResult, Summary, WorkloadResult};
use super::{Bench, Entrant, Mode, Role};

/// The settings and the results of a benchmark.
#[derive(Debug, Serialize)]
pub struct BenchReport {
    format_version: u32,
    dungeon_version: &'static str,
    /// Whether the user stopped it, so that it has only the workloads that had finished.
    pub interrupted: bool,
    /// Where it ran.
    pub machine: Hardware,
    /// The vector instructions that the engine used.
    pub instructions: &'static str,
    /// `None` where the workloads are the user's files.
    pub seed: Option<u64>,
    warmup: u32,
    /// The timed runs of each solver. A comparison in pairs makes at least so many.
    pub runs: u32,
    timeout_seconds: f64,
    /// The slowdown that passes, if there is a baseline or an old solver.
    pub tolerance: Option<f64>,
    /// Whether a new solver and an old one ran in pairs.
    #[serde(skip)]
    pub is_paired: bool,
    /// What the pairs show, unless the new solver failed or there were none.
    pub against: Option<Comparison>,
    /// In the order in which they ran.
    pub workloads: Vec<WorkloadResult>,
    /// The standard workloads for which a comparison in pairs had no time.
    pub left_out: Vec<String>,
    /// Each solver over all the workloads by wall time, if they are several.
    overall: Vec<Overall>,
    /// The same by each workload's measure, which decides the ranks.
    pub ranking: Vec<Overall>,
    /// Each solver over the sizes of each family, if they are enough.
    pub growth: Vec<Growth>,
    /// What their authors should know of the solvers' builds, and of a run that had to be repeated.
    pub build_notes: Vec<String>,
    /// The solvers that could not be built or started, through no fault of theirs.
    pub(super) not_run: Vec<NotRun>,
}

#[derive(Debug, Serialize)]
pub(super) struct NotRun {
    pub(super) solver: String,
    pub(super) error: String,
}

impl BenchReport {
    pub(super) fn new(bench: &Bench) -> Self {
        let is_paired = matches!(bench.mode, Mode::Pairs { .. });
        Self {
            format_version: FORMAT_VERSION,
            dungeon_version: env!("CARGO_PKG_VERSION"),
            interrupted: false,
            machine: Hardware::this(),
            instructions: InstructionSet::default().name(),
            seed: bench.seed,
            warmup: bench.warmup,
            runs: bench.runs,
            timeout_seconds: bench.rules.limits.time.as_secs_f64(),
            tolerance: (is_paired || bench.baseline.is_some()).then_some(bench.tolerance),
            is_paired,
            against: None,
            workloads: Vec::new(),
            left_out: Vec::new(),
            overall: Vec::new(),
            ranking: Vec::new(),
            growth: Vec::new(),
            build_notes: Vec::new(),
            not_run: Vec::new(),
        }
    }

    /// Adds what the workloads show together.
    pub(super) fn conclude(&mut self, entrants: &[Entrant]) {
        for Entrant { name, submission, .. } in entrants {
            self.build_notes
                .extend(submission.notes().iter().map(|note| format!("{name}: {note}")));
        }
        self.interrupted = Interrupts::caught();
        if let Some(tolerance) = self.tolerance.filter(|_| self.is_paired && self.is_clean()) {
            self.against = Comparison::of(&self.workloads, tolerance);
        }
        if self.workloads.len() > 1 {
            self.overall = Overall::of_each(&self.workloads, |summary| summary.ratio);
        }
        self.ranking = Overall::of_each(&self.workloads, |summary| summary.measured_ratio);
        for sizes in self.workloads.chunk_by(|one, other| one.family == other.family) {
            self.growth.extend(sizes[0].results.iter().filter_map(|it| Growth::of(it, sizes)));
        }
    }

    /// Whether no solver that is being tested has failed, or become too slow.
    pub fn is_clean(&self) -> bool {
        let passes = |it: &SolverResult| {
            it.failure.is_none() && !it.baseline.is_some_and(|change| change.is_regression)
        };
        self.results().all(|(_, result)| result.role == Role::Old || passes(result))
            && !self.against.as_ref().is_some_and(Comparison::is_regression)
    }

    /// What kept the benchmark from being complete, without stopping it.
    pub fn errors(&self) -> Vec<&str> {
        let mut errors: Vec<&str> = self.not_run.iter().map(|solver| &*solver.error).collect();
        let has_baseline = self.tolerance.is_some() && !self.is_paired;
        if self.interrupted {
            errors.push("interrupted; the report has only the workloads that had finished");
        } else if self.is_clean() && self.results().any(|(_, it)| it.failure.is_some()) {
            errors.push("the old solver failed, so the comparison is not complete");
        } else if self.is_clean()
            && has_baseline
            && self.results().all(|it| it.1.baseline.is_none())
        {
            errors.push("nothing was compared with the baseline");
        }
        errors
    }

    /// Each solver on each workload.
    pub fn results(&self) -> impl Iterator<Item = (&WorkloadResult, &SolverResult)> {
        self.workloads.iter().flat_map(|it| it.results.iter().map(move |result| (it, result)))
    }
}

/// One solver over all the workloads.
#[derive(Debug, Serialize)]
pub struct Overall {
    pub solver: String,
    /// The geometric mean of its ratios. `None` if it failed on any workload.
    pub mean_ratio: Option<f64>,
    /// The first workload on which it failed, or else that of its highest ratio.
    pub worst_workload: String,
    pub worst_ratio: Option<f64>,
    /// Its verdict there.
    pub verdict: Verdict,
}

impl Overall {
    /// The best first.
    fn of_each(workloads: &[WorkloadResult], ratio: fn(Summary) -> f64) -> Vec<Self> {
        let mut all = Vec::new();
        for index in 0..workloads.first().map_or(0, |first| first.results.len()) {
            // A failure ranks below any ratio.
            let ratio_on =
                |it: &WorkloadResult| it.results[index].summary.map_or(f64::INFINITY, ratio);
            let sum_of_logs: f64 = workloads.iter().map(|it| ratio_on(it).ln()).sum();
            let worst = workloads
                .iter()
                .rev()
                .max_by(|one, other| ratio_on(one).total_cmp(&ratio_on(other)));
            let worst = worst.expect("there is a first workload");
            all.push(Self {
                solver: worst.results[index].solver.clone(),
                mean_ratio: Some((sum_of_logs / workloads.len() as f64).exp())
                    .filter(|it| it.is_finite()),
                worst_workload: worst.identity.name.clone(),
                worst_ratio: worst.results[index].summary.map(ratio),
                verdict: worst.results[index].verdict,
            });
        }
        let mean = |it: &Self| it.mean_ratio.unwrap_or(f64::INFINITY);
        all.sort_by(|one, other| mean(one).total_cmp(&mean(other)));
        all
    }
}

/// How one solver's time grows with the cells, over the sizes of one family.
#[derive(Debug, Serialize)]
pub struct Growth {
    pub family: String,
    pub solver: String,
    pub start_up_seconds: f64,
    /// The time for a case goes with this power of its cells. `None` if too few sizes have a time.
    pub exponent: Option<f64>,
    /// The cells of a case and its seconds without starting up, for each size in turn.
    pub points: Vec<[f64; 2]>,
}

impl Growth {
    /// Noise only adds time, and two times are subtracted here, so each is that of the quickest run.
    fn of(solver: &SolverResult, sizes: &[WorkloadResult]) -> Option<Self> {
        const FEWEST_SIZES: usize = 3;
        /// A time counts only if it is at least this much longer than starting up.
        const LEAST_SHARE_OF_WORK: f64 = 0.05;
        let family = sizes[0].family.clone().filter(|_| sizes.len() >= FEWEST_SIZES)?;
        let start_up_seconds = Measure::Wall.seconds(&solver.start_up?);
        let time = |it: &WorkloadResult| Measure::Wall.estimate(&it.result(&solver.solver)?.runs);
        // A solver that failed in every size is left out.
        sizes.iter().find_map(time)?;
        let mut points = Vec::new();
        for workload in sizes {
            let work = time(workload).map_or(0.0, |time| time.least - start_up_seconds);
            if work > LEAST_SHARE_OF_WORK * start_up_seconds {
                let cases = workload.identity.cases as f64;
                points.push([workload.cells as f64 / cases, work / cases]);
            }
        }
        points.sort_by(|one, other| one[0].total_cmp(&other[0]));
        let exponent = slope(&points).filter(|_| points.len() >= FEWEST_SIZES);
        Some(Self { family, solver: solver.solver.clone(), start_up_seconds, exponent, points })
    }
}

/// The slope of the least-squares line through the points, on log-log axes. It needs cells that
/// span a factor of 2, or noise would decide it.
fn slope(points: &[[f64; 2]]) -> Option<f64> {
    let logs = || points.iter().map(|point| point.map(f64::ln));
    let mean = logs().map(|[x, _]| x).sum::<f64>() / points.len() as f64;
    let covariance: f64 = logs().map(|[x, y]| (x - mean) * y).sum();
    let variance: f64 = logs().map(|[x, _]| (x - mean).powi(2)).sum();
    (points.last()?[0] >= 2.0 * points.first()?[0]).then_some(covariance / variance)
}

/// The hardware that a benchmark ran on, as far as the system tells.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Hardware {
    os: String,
    architecture: String,
    cpu: Option<String>,
    /// The threads that this process may run at once.
    pub cores: usize,
    memory_bytes: Option<u64>,
}

impl Hardware {
    pub(super) fn this() -> Self {
        let (cpu, memory_bytes) = cpu_and_memory();
        Self {
            os: consts::OS.into(),
            architecture: consts::ARCH.into(),
            cpu,
            cores: thread_count(0),
            memory_bytes,
        }
    }
}

#[cfg(target_os = "linux")]
fn cpu_and_memory() -> (Option<String>, Option<u64>) {
    use procfs::{CpuInfo, Current, Meminfo};
    let cpu = CpuInfo::current().ok().and_then(|info| info.model_name(0).map(String::from));
    (cpu, Meminfo::current().ok().map(|info| info.mem_total))
}

#[cfg(not(target_os = "linux"))]
fn cpu_and_memory() -> (Option<String>, Option<u64>) {
    (None, None)
}

impl fmt::Display for Hardware {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { os, architecture, cpu, cores, .. } = self;
        let cpu = cpu.as_deref().unwrap_or("unknown CPU");
        write!(f, "{cpu}, {}, {os} on {architecture}", count(*cores, "core"))
    }
}
