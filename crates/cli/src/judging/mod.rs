//! What the subcommands that judge solvers, outputs and test sets have in common.

pub(crate) mod flags;
pub(crate) mod json;
pub(crate) mod report;
pub(crate) mod store;
pub(crate) mod wording;

use dungeon_engine::Options;
use dungeon_judge::internal::Case;

use crate::source::{Source, each_case};

/// All the cases of a file, in memory.
pub(crate) fn read_cases(source: &Source, quiet: bool) -> anyhow::Result<Vec<Case>> {
    /// A case takes a byte for each cell here, in several copies.
    const MAX_CELLS: u64 = 1 << 27;
    let mut options = Options::default();
    options.max_cells = MAX_CELLS;
    let mut cases = Vec::new();
    let keep = |case| {
        cases.push(case);
        Ok(true)
    };
    each_case(source, &options, quiet, |_, dungeon| Ok(dungeon.into()), keep)?;
    anyhow::ensure!(!cases.is_empty(), "{} has no cases", source.name());
    Ok(cases)
}
