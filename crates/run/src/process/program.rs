//! A program to start, and what to type instead when it cannot be started.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::sandbox::Sandbox;
use super::system;

/// A program and its arguments. It displays as a line that the system's shell would read back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    words: Vec<OsString>,
    /// Variables that it gets besides ours.
    environment: Vec<(String, OsString)>,
    folder: WorkingFolder,
    pub(super) sandbox: Option<Box<Sandbox>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum WorkingFolder {
    Ours,
    At(OsString),
    /// A new one for each run.
    Empty,
}

impl Program {
    /// The first word is the program, which is looked up in `PATH`.
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let words = words.into_iter().map(Into::into).collect();
        Self { words, environment: Vec::new(), folder: WorkingFolder::Ours, sandbox: None }
    }

    /// A command line for `sh`, or on Windows for `cmd`.
    pub fn shell(line: &str) -> Self {
        Self::new(system::SHELL.iter().chain([&line]))
    }

    /// A command line. A plain call of a program is started directly, so that it is not charged
    /// for a shell. Anything else is the shell's to understand.
    pub fn from_line(line: &str) -> Self {
        let names_a_file = |word: &String| {
            let is_path = word.contains(std::path::is_separator) || Path::new(word).is_file();
            !word.contains('=') && (is_path || which::which(word).is_ok())
        };
        match system::split(line) {
            Some(words)
                if !line.contains(system::SHELL_OPERATORS)
                    && words.first().is_some_and(names_a_file) =>
            {
                Self::new(words)
            }
            _ => Self::shell(line),
        }
    }

    /// The words of a variable such as `CXXFLAGS`, or `None` if a quote is not closed.
    pub fn split(line: &str) -> Option<Vec<String>> {
        system::split(line)
    }

    /// The program and its arguments.
    pub fn words(&self) -> &[OsString] {
        &self.words
    }

    /// Adds arguments at the end.
    pub fn args(mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.words.extend(words.into_iter().map(|word| word.as_ref().into()));
        self
    }

    /// Sets a variable, also if the program is confined.
    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.environment.push((name.into(), value.into()));
        self
    }

    /// Sets a sanitizer's option, unless the user's own value of the variable sets it too.
    pub(crate) fn sanitizer_default(self, variable: &str, option: &str) -> Self {
        // A later option overrides an earlier one.
        let mut options = OsString::from(format!("{option}:"));
        options.extend(std::env::var_os(variable));
        self.env(variable, options)
    }

    /// Sets its working folder, which is also its `TMPDIR` if it is confined.
    pub fn in_folder(self, folder: PathBuf) -> Self {
        Self { folder: WorkingFolder::At(folder.into()), ..self }
    }

    /// Each run gets an empty working folder, which is also its `TMPDIR` and is deleted afterwards.
    pub(crate) fn in_empty_folder(self) -> Self {
        Self { folder: WorkingFolder::Empty, ..self }
    }

    /// In a sandbox, it may write only in its working folder.
    pub(crate) fn in_sandbox(self, sandbox: Option<Sandbox>) -> Self {
        Self { sandbox: sandbox.map(Box::new), ..self }
    }

    /// If it is confined, lets it read and run this file too.
    pub fn allowing(mut self, file: &Path) -> Self {
        self.sandbox.iter_mut().for_each(|sandbox| sandbox.allow(file));
        self
    }

    /// Whether it runs in a sandbox.
    pub fn is_confined(&self) -> bool {
        self.sandbox.is_some()
    }

    pub(super) fn wants_empty_folder(&self) -> bool {
        self.folder == WorkingFolder::Empty
    }

    pub(super) fn command(&self) -> io::Result<Command> {
        let (name, arguments) = self.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(name);
        match self.words.split_last() {
            Some((line, invocation)) if invocation == system::SHELL => {
                system::add_line(command.args(&invocation[1..]), line);
            }
            _ => _ = command.args(arguments),
        }
        if self.is_confined() {
            command.env_clear().envs(Sandbox::environment());
        }
        command.envs(self.environment.iter().cloned());
        if let WorkingFolder::At(folder) = &self.folder {
            command.current_dir(folder).envs(self.is_confined().then_some(("TMPDIR", folder)));
        }
        Ok(command)
    }

    /// What the user probably meant, given that the program could not be started.
    pub(super) fn advice(&self) -> Option<String> {
        let (name, arguments) = self.words.split_first()?;
        let path = Path::new(name);
        if path.is_dir() {
            return Some("it is a folder; a folder of sources is named without `--`".into());
        }
        if path.is_file() {
            let local = Path::new(".").join(path);
            return if which::which(&local).is_err() {
                let example = Self::new(["dungeon", "stress"]).args([path]);
                Some(format!("it is not executable; name a source file without `--`: {example}"))
            } else if path.components().count() == 1 {
                let meant = Self::new([local]).args(arguments);
                Some(format!("for the file in this folder, type: {meant}"))
            } else {
                let is_script = std::fs::read(path).is_ok_and(|text| text.starts_with(b"#!"));
                is_script.then(|| "check the program on its `#!` line, and for CRLF there".into())
            };
        }
        let line = name.to_str().filter(|name| name.contains(char::is_whitespace))?;
        let meant = Self::from_line(line).args(arguments);
        Some(format!("each word of a command is an argument of its own, so type: -- {meant}"))
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.words.iter().map(|word| system::quote(word)).collect();
        f.write_str(&words.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_is_used_only_where_it_is_needed() {
        let direct = Program::new(["./a.out", "-x", "two words"]);
        assert_eq!(Program::from_line("./a.out -x \"two words\""), direct);
        assert_eq!(Program::from_line(&direct.to_string()), direct);
        for line in ["./a.out | cat", "DIR=/tmp ./a.out", "exit 3", "./a.out \"open"] {
            assert_eq!(Program::from_line(line), Program::shell(line));
        }
    }

    #[test]
    fn a_shell_gets_its_line_as_it_is() {
        let output = Program::shell("echo \"a  b\"&& exit 3").command().unwrap().output().unwrap();
        let expected = if cfg!(windows) { "\"a  b\"\r\n" } else { "a  b\n" };
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(3), expected.as_bytes()));
    }
}
