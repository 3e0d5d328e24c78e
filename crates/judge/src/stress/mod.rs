//! Feeds a solver file after file, on several threads, until one fails or the budget is spent.
//!
//! The [`plan`] says which files, the [`pace`] how much of a file goes to one process, and
//! [`overload`] whether a batch that broke a limit was the solver's fault.

mod coverage;
mod overload;
mod pace;
mod plan;
mod worker;

use std::num::NonZero;
use std::thread;
use std::time::Duration;

pub use coverage::Coverage;
use dungeon_generate::Family;
use worker::Shared;

use crate::case::Case;
use crate::error::Error;
use crate::examiner::{Terms, Trial};

/// Where the cases come from.
#[derive(Clone, Debug)]
pub enum Cases {
    /// The suite's landmarks, all tiny dungeons, and every family.
    Everything,
    /// One family.
    Family(Family),
    /// The user's command line, in which `{seed}` is replaced.
    Generator(String),
}

/// What to try, and for how long.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Where the cases come from.
    pub cases: Cases,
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

/// A batch that the solver failed.
#[derive(Debug)]
pub struct Finding {
    /// The family or the file of the suite that it came from.
    pub source: String,
    /// Its cases.
    pub cases: Vec<Case>,
    /// The run.
    pub trial: Trial,
}

/// Tests a solver, and tells `progress` of each batch that passes. An interrupt ends it early.
pub fn stress(
    terms: &Terms,
    plan: &Plan,
    progress: &(dyn Fn(&Coverage) + Sync),
) -> Result<(Coverage, Option<Finding>), Error> {
    let shared = Shared::new(terms, plan, progress)?;
    thread::scope(|scope| {
        for _ in 0..plan.jobs.get() {
            scope.spawn(|| shared.work());
        }
    });
    shared.finish()
}
