//! What the subcommands that judge solvers, outputs and test sets have in common.

pub(crate) mod flags;
pub(crate) mod json;
pub(crate) mod report;
pub(crate) mod wording;

use std::ffi::OsString;

use dungeon_core::Dungeon;
use dungeon_engine::Options;
use dungeon_judge::internal::Submission;

use crate::source::{Source, each_case};

/// A solver that is ready to run, and how the user named it.
pub(crate) struct NamedSolver {
    pub(crate) submission: Submission,
    pub(crate) name: String,
    /// What names it at the end of a command line of ours.
    pub(crate) arguments: Vec<OsString>,
}

/// All the cases of a file, in memory.
pub(crate) fn read_cases(source: &Source, quiet: bool) -> anyhow::Result<Vec<Dungeon>> {
    /// The reference solver takes several bytes for each cell.
    const MAX_CELLS: u64 = 1 << 27;
    let mut options = Options::default();
    options.max_cells = MAX_CELLS;
    let mut cases = Vec::new();
    let keep = |case| {
        cases.push(case);
        Ok(true)
    };
    each_case(source, &options, quiet, |_, dungeon| dungeon.try_clone(), keep)?;
    anyhow::ensure!(!cases.is_empty(), "{} has no cases", source.name());
    Ok(cases)
}
