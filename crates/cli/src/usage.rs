//! What is said about a command line that runs nothing: help, or what is wrong with it.

use std::ffi::OsString;
use std::path::Path;

use anyhow::bail;
use clap::{CommandFactory, Parser};

use crate::commands::Cli;
use crate::terminal::{self, escape};
use crate::{Status, output};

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
    Ok(Status::Trouble)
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
