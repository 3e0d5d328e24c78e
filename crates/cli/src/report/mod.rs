//! What the subcommands share in putting results into words, tables and JSON.

pub(crate) mod failure;
pub(crate) mod solver;
pub(crate) mod table;

use dungeon_stress::internal::FORMAT_VERSION;
use serde::Serialize;

/// A JSON report: the format's version, and the fields of `body`.
#[derive(Serialize)]
pub(crate) struct Versioned<T> {
    format_version: u32,
    #[serde(flatten)]
    body: T,
}

pub(crate) fn versioned<T: Serialize>(body: T) -> Versioned<T> {
    Versioned { format_version: FORMAT_VERSION, body }
}

/// The text of a JSON report that has its version.
pub(crate) fn json(report: &impl Serialize) -> anyhow::Result<String> {
    Ok(serde_json::to_string_pretty(report)? + "\n")
}
