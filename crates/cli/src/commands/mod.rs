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
    /// Parses the command line, and runs what it asks for.
    pub(crate) fn run() -> anyhow::Result<Status> {
        // Before parsing, or the flags of the subcommand that was meant would be refused first.
        if let Some(first) = std::env::args_os().nth(1) {
            refuse_mistyped_subcommand(first.as_ref())?;
        }
        let Self { command, solve } = Self::parse();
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

/// Fails if what would be taken for a file is more likely meant as a subcommand.
fn refuse_mistyped_subcommand(first: &Path) -> anyhow::Result<()> {
    let word = first.to_str().unwrap_or("-");
    let is_word = word.chars().all(|char| char.is_ascii_alphabetic());
    if !is_word || word == "help" || Command::has_subcommand(word) || first.exists() {
        return Ok(());
    }
    let command = Cli::command();
    let names = command.get_subcommands().map(|command| command.get_name()).chain(["help"]);
    let word = word.to_ascii_lowercase();
    let abbreviates = |name: &str| {
        let mut letters = word.chars();
        word.starts_with(&name[..1])
            && name.chars().all(|letter| letters.any(|other| other == letter))
    };
    let likeness =
        |name: &str| if abbreviates(name) { 1.0 } else { strsim::jaro_winkler(&word, name) };
    match names.max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(name) if likeness(name) > 0.75 => {
            bail!("'{word}' is neither a subcommand nor a file; did you mean 'dungeon {name}'?")
        }
        _ => Ok(()),
    }
}
