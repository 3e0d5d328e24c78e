//! Feeds a solver file after file, on several threads, until one fails or the budget is spent.
//!
//! The [`plan`] says which files, [`batch_size`] how much of a file goes to one process, and
//! [`overload`] whether a batch that broke a limit was the solver's fault.

mod batch_size;
mod coverage;
mod helpers;
mod overload;
mod plan;
#[cfg(test)]
mod tests;
mod worker;

use std::num::NonZero;
use std::time::Duration;

pub use coverage::Coverage;
use dungeon_generate::Family;
pub use helpers::Oracle;

use crate::error::Error;
use crate::judge::{Judge, Submission, TestRun};

/// What to try, and for how long.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Only this family, in place of the suite's landmarks, all tiny dungeons and every family.
    pub family: Option<Family>,
    /// Only the cases of this command line, in which `{seed}` is replaced.
    pub generator: Option<String>,
    /// Where the expected answers come from.
    pub oracle: Oracle,
    /// The source of every random choice.
    pub seed: u64,
    /// No run starts after this time.
    pub time: Option<Duration>,
    /// The number of cases, for all shards together.
    pub count: Option<u64>,
    /// `(K, N)` takes every Nth file, from the Kth on.
    pub shard: (u64, u64),
    /// How many copies of the solver run at once.
    pub jobs: NonZero<usize>,
}

/// What a stress test found.
#[derive(Debug, Default)]
pub struct StressResult {
    /// The cases that passed.
    pub coverage: Coverage,
    /// How long it took.
    pub elapsed: Duration,
    /// The family or landmark in which a batch failed, and that batch.
    pub failed: Option<(String, TestRun)>,
}

impl Submission {
    /// Tests the solver, and tells `progress` of each batch that passes. An interrupt ends it early.
    pub fn stress(
        &self,
        plan: &Plan,
        progress: &(dyn Fn(&Coverage) + Sync),
    ) -> Result<StressResult, Error> {
        match (0..plan.jobs.get()).map(|_| Judge::new(self.clone())).collect() {
            Ok(judges) => worker::stress(judges, plan, progress),
            Err(error) if error.is_interrupt() => Ok(StressResult::default()),
            Err(error) => Err(error),
        }
    }
}
