//! The subcommands, a module each.

mod audit;
mod bench;
mod check;
mod fmt;
mod generate;
mod hunt;
mod judge;
mod manual;
mod reference;
mod show;
mod shrink;
mod solve;
mod stress;
mod suite;
pub(crate) mod usage;
mod validate;

use std::path::Path;

use anyhow::bail;
use clap::{Parser, Subcommand};

use crate::Status;

/// An exact solver and test bench for the Dungeon Master problem (UVa 532, POJ 2251, ZOJ 1940)
///
/// Without a command it solves the files, or standard input.
#[derive(Parser)]
#[command(name = "dungeon", version, args_conflicts_with_subcommands = true, after_help = usage::EXAMPLES, help_template = usage::template())]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    solve: solve::Args,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    #[command(name = "gen")]
    Generate(generate::Args),
    Validate(validate::Args),
    Fmt(fmt::Args),
    Show(show::Args),
    Stress(stress::Args),
    Judge(judge::Args),
    Shrink(shrink::Args),
    Check(check::Args),
    Audit(audit::Args),
    Suite(suite::Args),
    Reference(reference::Args),
    Bench(bench::Args),
    Hunt(hunt::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Cli {
    pub(crate) fn has_subcommand(name: &str) -> bool {
        Command::has_subcommand(name)
    }

    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let Self { command, solve } = self;
        let Some(command) = command else {
            if let Some(name) = solve.files.first().and_then(|file| file.to_str())
                && Command::has_subcommand(name)
                && !Path::new(name).exists()
            {
                bail!("the subcommand comes before its options: 'dungeon {name} ...'");
            }
            return solve::run(solve);
        };
        match command {
            Command::Solve(args) => solve::run(args),
            Command::Generate(args) => generate::run(args),
            Command::Validate(args) => validate::run(args),
            Command::Fmt(args) => fmt::run(args),
            Command::Show(args) => show::run(args),
            Command::Stress(args) => stress::run(args),
            Command::Judge(args) => judge::run(args),
            Command::Shrink(args) => shrink::run(args),
            Command::Check(args) => check::run(args),
            Command::Audit(args) => audit::run(args),
            Command::Suite(args) => suite::run(args),
            Command::Reference(args) => reference::run(args),
            Command::Bench(args) => bench::run(args),
            Command::Hunt(args) => hunt::run(args),
            Command::Completions(args) => manual::completions(args),
            Command::Man(args) => manual::man(args),
        }
    }
}
