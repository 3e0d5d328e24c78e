//! The files that the command line names, so that no command has to list them for its outputs.

use std::any::TypeId;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::{Arg, Command};

/// What joins a file's name to other text in a word: the shell's operators, and `NAME=COMMAND`.
const OPERATORS: [char; 8] = ['=', '<', '>', '|', '&', ';', '(', ')'];

/// The one input that an output may replace. `bench` decides which output, and when.
const REPLACEABLE: &str = "baseline";

struct CommandLine {
    definition: fn() -> Command,
    words: Vec<OsString>,
}

static COMMAND_LINE: OnceLock<CommandLine> = OnceLock::new();

/// Keeps the process's arguments. They are parsed again only if a file is about to be replaced.
pub(crate) fn protect_arguments(definition: fn() -> Command, words: &[OsString]) {
    COMMAND_LINE.get_or_init(|| CommandLine { definition, words: words.into() });
}

/// The flag or operand that names the file at `output`, other than the one that makes it an output.
pub(super) fn other_mention(output: &Path) -> Option<String> {
    let CommandLine { definition, words } = COMMAND_LINE.get()?;
    let mut command = definition();
    let matches = command.try_get_matches_from_mut(words).ok()?;
    let (command, matches) = match matches.subcommand() {
        Some((name, matches)) => (command.find_subcommand(name)?, matches),
        None => (&command, &matches),
    };
    let is_output = |path: &PathBuf| {
        path.is_file() && same_file::is_same_file(path, output).is_ok_and(|is_same| is_same)
    };
    // One mention is the output's own. That is a flag, or else the last operand of a testlib checker.
    let mut args: Vec<&Arg> =
        command.get_arguments().filter(|arg| arg.get_id() != REPLACEABLE).collect();
    args.reverse();
    args.sort_by_key(|arg| arg.is_positional());
    let mut has_met_own = false;
    for arg in args {
        for value in matches.get_raw(arg.get_id().as_str()).into_iter().flatten() {
            if !has_met_own && is_path(arg) && value == output {
                has_met_own = true;
            } else if paths_in(arg, value).iter().any(is_output) {
                return Some(arg.to_string());
            }
        }
    }
    None
}

fn is_path(arg: &Arg) -> bool {
    arg.get_value_parser().type_id() == TypeId::of::<PathBuf>()
}

/// A path stands for itself, and other free text may be a command. `gen maze --seed 1` names
/// neither a file `maze` nor a file `1`.
fn paths_in(arg: &Arg, value: &OsStr) -> Vec<PathBuf> {
    let parsed = arg.get_value_parser().type_id();
    let is_text = parsed == TypeId::of::<String>() || parsed == TypeId::of::<OsString>();
    if is_path(arg) {
        vec![value.into()]
    } else if is_text && arg.get_possible_values().is_empty() {
        words_of(&value.to_string_lossy()).into_iter().chain([value.into()]).collect()
    } else {
        Vec::new()
    }
}

/// The words of a command, both as a POSIX shell reads it and with its backslashes kept.
fn words_of(line: &str) -> Vec<PathBuf> {
    let unquoted: Vec<String> = shlex::Shlex::new(line).collect();
    let plain = line.split(|char: char| char.is_whitespace() || matches!(char, '"' | '\''));
    let words = unquoted.iter().map(String::as_str).chain(plain).chain([line]);
    words.flat_map(|word| word.split(OPERATORS).chain([word])).map(PathBuf::from).collect()
}
