//! The subcommands, a module each.

mod audit;
mod bench;
mod check;
mod fmt;
mod generate;
mod manual;
mod reference;
mod show;
mod shrink;
mod solve;
mod stress;
mod suite;
mod validate;

use std::path::Path;

use anyhow::bail;
use clap::{CommandFactory, Parser, Subcommand};

use crate::Status;

const EXAMPLES: &str = "\
Examples:
  dungeon < judge.in                      Solve, as on the judges
  dungeon gen --cases 1000 -o tests.in    Make a test set
  dungeon stress -- ./my-solver           Find a solver's bugs

Exit status: 0 success, 1 a failed check, 2 trouble.";

/// An exact solver and test bench for the Dungeon Master problem (UVa 532, POJ 2251)
///
/// Without a subcommand it solves the files, or standard input.
#[derive(Parser)]
#[command(name = "dungeon", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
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
    Shrink(shrink::Args),
    Check(check::Args),
    Audit(audit::Args),
    Suite(suite::Args),
    Reference(reference::Args),
    Bench(bench::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Cli {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let Some(command) = self.command else {
            if let Some(first) = self.solve.files.first() {
                refuse_mistyped_subcommand(first)?;
            }
            return solve::run(self.solve);
        };
        match command {
            Command::Solve(args) => solve::run(args),
            Command::Generate(args) => generate::run(args),
            Command::Validate(args) => validate::run(args),
            Command::Fmt(args) => fmt::run(args),
            Command::Show(args) => show::run(args),
            Command::Stress(args) => stress::run(args),
            Command::Shrink(args) => shrink::run(args),
            Command::Check(args) => check::run(args),
            Command::Audit(args) => audit::run(args),
            Command::Suite(args) => suite::run(args),
            Command::Reference(args) => reference::run(args),
            Command::Bench(args) => bench::run(args),
            Command::Completions(args) => manual::completions(args),
            Command::Man(args) => manual::man(args),
        }
    }
}

/// Fails if what was taken for a file is more likely meant as a subcommand.
fn refuse_mistyped_subcommand(file: &Path) -> anyhow::Result<()> {
    let is_word = |name: &&str| name.chars().all(|char| char.is_ascii_alphabetic());
    let Some(word) = file.to_str().filter(is_word).filter(|_| !file.exists()) else {
        return Ok(());
    };
    let command = Cli::command();
    let names = command.get_subcommands().map(|command| command.get_name());
    let likeness = |name: &str| strsim::jaro_winkler(&word.to_ascii_lowercase(), name);
    match names.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(name) if name == word => {
            bail!("the subcommand comes before its options: 'dungeon {name} ...'")
        }
        Some(name) if likeness(name) > 0.75 => {
            bail!("'{word}' is neither a subcommand nor a file; did you mean 'dungeon {name}'?")
        }
        _ => Ok(()),
    }
}
