//! What is said about a command line that runs nothing: help, or what is wrong with it.

use std::ffi::OsString;
use std::path::Path;

use anyhow::bail;
use clap::builder::styling::Styles;
use clap::{CommandFactory, Parser};
use dungeon_judge::wording::escape;

use super::Cli;
use crate::Status;
use crate::output::{self, terminal};

const GROUPS: &[(&str, &[(&str, &str)])] = &[
    (
        "Solve and make test sets",
        &[
            ("solve", "Answer every case; the default command"),
            ("gen", "Generate cases from a seed"),
            ("fmt", "Rewrite, join, pack or pick from case files"),
            ("show", "Draw a case and its route"),
        ],
    ),
    (
        "Test solvers",
        &[
            ("stress", "Look for a case on which a solver fails, and explain it"),
            ("judge", "Run solvers on your own tests, or verify a Kattis package"),
            ("shrink", "Make a failing file as small as it can be"),
            ("check", "Judge one output"),
            ("reference", "Solve with the plain reference solver"),
        ],
    ),
    (
        "Time solvers",
        &[
            ("bench", "Rank solvers, or compare two builds of one"),
            ("hunt", "Look for the case on which a solver is slowest"),
        ],
    ),
    (
        "Set the problem",
        &[
            ("suite", "Write a test set that catches the known mistakes"),
            ("audit", "Tell how strong a test set is"),
            ("validate", "Accept only the canonical form, within your bounds"),
        ],
    ),
    (
        "Get help",
        &[
            ("help", "Print the options of a command, as in 'dungeon help solve'"),
            ("man", "Print a manual page"),
            ("completions", "Print a completion script for a shell"),
        ],
    ),
];

pub(super) const EXAMPLES: &str = "\
Examples:
  dungeon < judge.in                      Solve, as on the judges
  dungeon gen --cases 1000 -o tests.in    Make a test set
  dungeon stress sol.cpp                  Find a solver's bugs
  dungeon judge tests/ submissions/       Grade a class
  dungeon bench --solver new.cpp --against old.cpp

Exit status: 0 success, 1 a failed check, 2 an error.";

/// That of `dungeon --help`. clap can only list subcommands under a single heading.
pub(super) fn template() -> String {
    let styles = Styles::default();
    let (heading, literal) = (styles.get_header(), styles.get_literal());
    let mut text = String::from("{about}\n\n{usage-heading} {usage}");
    for (job, commands) in GROUPS {
        text += &format!("\n\n{heading}{job}:{heading:#}");
        for (name, purpose) in *commands {
            text += &format!("\n  {literal}{name:13}{literal:#}{purpose}");
        }
    }
    text + "{after-help}"
}

/// Prints the help or the version that was asked for, or the usage error.
pub(crate) fn explain(error: &clap::Error, args: &[OsString]) -> anyhow::Result<Status> {
    if !error.use_stderr() {
        output::print(&error.render().ansi().to_string())?;
        return Ok(Status::Success);
    }
    // clap quotes arguments as they are, so it is asked again with their control characters
    // escaped. A message without styles has no escape sequences either.
    let message = match Cli::try_parse_from(args.iter().map(|it| escape(&it.to_string_lossy()))) {
        Err(escaped) => escaped.render().ansi().to_string(),
        Ok(_) => error.render().to_string(),
    };
    terminal::note(message.trim_end());
    Ok(Status::Error)
}

/// Fails if what would be taken for a file is more likely meant as a subcommand.
pub(crate) fn refuse_mistyped_subcommand(first: &Path) -> anyhow::Result<()> {
    let word = first.to_str().unwrap_or("-");
    let is_word = word.chars().all(|char| char.is_ascii_alphabetic());
    if !is_word || word == "help" || Cli::has_subcommand(word) || first.exists() {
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
