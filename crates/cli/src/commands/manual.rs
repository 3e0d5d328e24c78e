//! `dungeon completions` and `dungeon man`.

use std::io::Write;

use anyhow::Context;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Cli;
use crate::Status;
use crate::output::Output;

/// Print a script that completes this command in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  dungeon completions bash > ~/.local/share/bash-completion/completions/dungeon"
)]
pub(crate) struct CompletionsArgs {
    /// The shell to write it for
    shell: Shell,
}

pub(crate) fn completions(args: CompletionsArgs) -> anyhow::Result<Status> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "dungeon", &mut script);
    let mut output = Output::stdout();
    output.write_all(&script)?;
    output.finish()?;
    Ok(Status::Success)
}

/// Print a manual page, in roff
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dungeon man | man -l -\n  dungeon man stress > dungeon-stress.1"
)]
pub(crate) struct ManArgs {
    /// The subcommand whose page to print, instead of the main page
    subcommand: Option<String>,
}

pub(crate) fn man(args: ManArgs) -> anyhow::Result<Status> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    if let Some(name) = &args.subcommand {
        let page = command.find_subcommand(name);
        command = page
            .with_context(|| format!("there is no subcommand '{name}'; see 'dungeon --help'"))?
            .clone();
    }
    let mut output = Output::stdout();
    Man::new(command).render(&mut output)?;
    output.finish()?;
    Ok(Status::Success)
}
