//! Everything that a benchmark measured. This is also the JSON report.
//!
//! Later releases must read what this one writes: add optional fields, and never change one.

use serde::{Deserialize, Serialize};

use super::machine::Machine;
use super::statistics::Estimate;

pub(super) const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Serialize)]
pub(super) struct Report {
    pub(super) format_version: u32,
    pub(super) dungeon_version: &'static str,
    pub(super) machine: Machine,
    /// `None` where the workloads are the user's files.
    pub(super) seed: Option<u64>,
    pub(super) warmup: u32,
    pub(super) runs: u32,
    pub(super) timeout_seconds: f64,
    pub(super) workloads: Vec<Race>,
}

/// What tells one input from another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Workload {
    pub(super) name: String,
    /// The command that makes it, if it was generated.
    pub(super) recipe: Option<String>,
    pub(super) cases: u64,
    pub(super) bytes: u64,
}

/// All solvers on one workload.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Race {
    #[serde(flatten)]
    pub(super) workload: Workload,
    /// The time to merely read the file, once for each round.
    pub(super) read_seconds: Vec<f64>,
    pub(super) results: Vec<Entry>,
}

/// One solver on one workload.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) solver: String,
    pub(super) command: String,
    pub(super) verdict: String,
    /// What went wrong, unless the verdict is `AC`.
    pub(super) failure: Option<String>,
    /// Empty after a failure: the time of a wrong solver means nothing.
    pub(super) runs: Vec<Sample>,
    /// Derived from `runs` for the reader's convenience, and never read back.
    #[serde(skip_deserializing)]
    pub(super) summary: Option<Summary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sample {
    pub(super) wall_seconds: f64,
    pub(super) cpu_seconds: f64,
    pub(super) peak_memory_bytes: u64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Summary {
    pub(super) wall_seconds: Estimate,
    pub(super) cpu_seconds: Estimate,
    pub(super) peak_memory_bytes: Estimate,
    pub(super) cases_per_second: f64,
    pub(super) megabytes_per_second: f64,
    /// The median wall time over that of the fastest right solver.
    pub(super) ratio: f64,
}

impl Race {
    pub(super) fn new(workload: Workload, read_seconds: Vec<f64>, mut results: Vec<Entry>) -> Self {
        let medians = results.iter().filter_map(Entry::wall).map(|wall| wall.median);
        let fastest = medians.fold(f64::INFINITY, f64::min);
        for entry in &mut results {
            entry.summary = entry.summarise(&workload, fastest);
        }
        Self { workload, read_seconds, results }
    }

    /// The fastest first, and those that failed last.
    pub(super) fn ranking(&self) -> Vec<&Entry> {
        let mut ranking: Vec<_> = self.results.iter().collect();
        let ratio = |entry: &Entry| entry.summary.map_or(f64::INFINITY, |summary| summary.ratio);
        ranking.sort_by(|a, b| ratio(a).total_cmp(&ratio(b)));
        ranking
    }

    pub(super) fn read(&self) -> Option<Estimate> {
        Estimate::of(self.read_seconds.iter().copied())
    }

    pub(super) fn entry(&self, solver: &str) -> Option<&Entry> {
        self.results.iter().find(|entry| entry.solver == solver)
    }
}

impl Workload {
    pub(super) fn megabytes(&self) -> f64 {
        self.bytes as f64 / 1e6
    }
}

impl Entry {
    pub(super) fn wall(&self) -> Option<Estimate> {
        Estimate::of(self.runs.iter().map(|run| run.wall_seconds))
    }

    fn summarise(&self, workload: &Workload, fastest: f64) -> Option<Summary> {
        let wall = self.wall()?;
        let memory = self.runs.iter().map(|run| run.peak_memory_bytes as f64);
        Some(Summary {
            wall_seconds: wall,
            cpu_seconds: Estimate::of(self.runs.iter().map(|run| run.cpu_seconds))?,
            peak_memory_bytes: Estimate::of(memory)?,
            cases_per_second: workload.cases as f64 / wall.median,
            megabytes_per_second: workload.megabytes() / wall.median,
            ratio: wall.median / fastest,
        })
    }
}

#[cfg(test)]
impl Race {
    /// A race of 1000 cases and 2 MB, from each solver's wall times. No times mean a wrong answer.
    pub(super) fn of_times(solvers: &[(&str, &[f64])]) -> Self {
        let sample = |&wall: &f64| Sample {
            wall_seconds: wall,
            cpu_seconds: wall,
            peak_memory_bytes: 1 << 20,
        };
        let results = solvers.iter().map(|&(solver, times)| Entry {
            solver: solver.into(),
            command: solver.into(),
            verdict: if times.is_empty() { "WA" } else { "AC" }.into(),
            failure: times.is_empty().then(|| "case 1 is wrong".into()),
            runs: times.iter().map(sample).collect(),
            summary: None,
        });
        let workload =
            Workload { name: "test".into(), recipe: None, cases: 1000, bytes: 2_000_000 };
        Self::new(workload, vec![0.001], results.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_right_solvers_are_ranked() {
        let race = Race::of_times(&[("wrong", &[]), ("slow", &[2.0, 9.0, 1.0]), ("fast", &[0.5])]);
        let figures = |s: Summary| (s.ratio, s.cases_per_second, s.megabytes_per_second);
        let ranking = race.ranking().into_iter().map(|e| (&*e.solver, e.summary.map(figures)));
        assert_eq!(
            ranking.collect::<Vec<_>>(),
            [
                ("fast", Some((1.0, 2000.0, 4.0))),
                ("slow", Some((4.0, 500.0, 1.0))),
                ("wrong", None)
            ]
        );
    }
}
