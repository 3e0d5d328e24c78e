//! The solvers in a benchmark: our two, and the user's.

use std::env;
use std::ffi::OsStr;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use dungeon_judge::internal::Program;

pub(super) const ENGINE: &str = "dungeon";
pub(super) const REFERENCE: &str = "reference";

#[derive(Clone, Debug)]
pub(super) struct Contender {
    pub(super) name: String,
    /// As a user would type it.
    pub(super) command: String,
    pub(super) program: Program,
}

impl Contender {
    /// The engine as it comes, the engine on each number of `threads`, the reference, and `others`.
    pub(super) fn field(threads: &[usize], others: &[Self]) -> Result<Vec<Self>> {
        let executable = env::current_exe().context("cannot find this program's own file")?;
        let own = |name: String, arguments: &[&str]| {
            let words =
                [executable.as_os_str()].into_iter().chain(arguments.iter().map(OsStr::new));
            Self {
                name,
                command: format!("dungeon {}", arguments.join(" ")),
                program: Program::new(words),
            }
        };
        let mut field = vec![own(ENGINE.into(), &["solve"])];
        field.extend(threads.iter().map(|&n| own(engine_on(n), &["solve", "-j", &n.to_string()])));
        field.push(own(REFERENCE.into(), &["reference"]));
        field.extend_from_slice(others);

        for (place, Self { name, .. }) in field.iter().enumerate() {
            let is_first = field[..place].iter().all(|earlier| earlier.name != *name);
            ensure!(is_first, "two solvers are named `{name}`");
        }
        Ok(field)
    }
}

/// The name of the engine on a given number of threads.
pub(super) fn engine_on(threads: usize) -> String {
    format!("{ENGINE} -j{threads}")
}

impl FromStr for Contender {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('=').map(|(name, command)| (name.trim(), command.trim())) {
            Some((name, command)) if !name.is_empty() && !command.is_empty() => {
                Ok(Self { name: name.into(), command: command.into(), program: program(command) })
            }
            _ => Err("expected NAME=COMMAND, as in 'mine=./a.out'"),
        }
    }
}

/// A plain call of a program is started directly, as our own solvers are, so that it is not
/// charged for a shell. Anything else is the shell's to understand.
fn program(command: &str) -> Program {
    let needs_shell = command.contains(|character| "|&;<>()$`*?[]{}~#!\n".contains(character));
    match shlex::split(command) {
        Some(words) if !needs_shell && words.first().is_some_and(|word| names_a_file(word)) => {
            Program::new(words)
        }
        _ => Program::shell(command),
    }
}

fn names_a_file(word: &str) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    let is_in_path = || env::split_paths(&folders).any(|folder| folder.join(word).is_file());
    !word.contains('=') && (word.contains('/') || is_in_path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_is_used_only_where_it_is_needed() {
        assert_eq!(program("./a.out -x 'two words'"), Program::new(["./a.out", "-x", "two words"]));
        for command in ["./a.out | cat", "DIR=/tmp ./a.out", "exit 3", "~/a.out", "./a.out 'open"] {
            assert_eq!(program(command), Program::shell(command));
        }
    }

    #[test]
    fn names_must_differ() {
        let named = |name: &str| format!("{name}=./a.out --mode=fast").parse().unwrap();
        assert_eq!(Contender::field(&[1, 2], &[named("mine")]).unwrap().len(), 5);
        assert!(Contender::field(&[], &[named("reference")]).is_err());
        assert!(Contender::field(&[2, 2], &[]).is_err());
    }
}
