//! What the subcommands share in putting results into words, tables and JSON.

pub(crate) mod failure;
pub(crate) mod solver;
pub(crate) mod table;

pub(crate) use dungeon_stress::internal::versioned;
use serde::Serialize;

/// The text of a JSON report that has its version.
pub(crate) fn json(report: &impl Serialize) -> anyhow::Result<String> {
    Ok(serde_json::to_string_pretty(report)? + "\n")
}
