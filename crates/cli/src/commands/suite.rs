//! `dungeon suite`, which is not built yet.

use crate::Status;

/// Not built yet
#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> anyhow::Result<Status> {
    anyhow::bail!("this subcommand is not built yet")
}
