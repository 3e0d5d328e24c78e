//! A case file named on the command line, and what is said about it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Context;
use dungeon_core::{Fault, Warning};
use dungeon_engine::{Error, Input};

use crate::terminal::{self, Quoted};

/// A file, or standard input.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    path: Option<PathBuf>,
}

impl Source {
    /// No file, or `-`, means standard input.
    pub(crate) fn new(path: Option<&Path>) -> Self {
        Self { path: path.filter(|&path| path != "-").map(Path::to_owned) }
    }

    pub(crate) fn all(paths: &[PathBuf]) -> Vec<Self> {
        match paths {
            [] => vec![Self::new(None)],
            _ => paths.iter().map(|path| Self::new(Some(path))).collect(),
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Its name in messages. It is not escaped.
    pub(crate) fn name(&self) -> String {
        self.path().map_or("<stdin>".into(), |path| path.display().to_string())
    }

    pub(crate) fn open(&self) -> anyhow::Result<Input> {
        match self.path() {
            Some(path) => Input::open(path).with_context(|| format!("cannot open {}", self.name())),
            None => {
                if io::stdin().is_terminal() {
                    terminal::note(
                        "Reading cases from the terminal (standard input); end with Ctrl-D, or see 'dungeon --help'.",
                    );
                }
                Ok(Input::stdin())
            }
        }
    }

    pub(crate) fn warn(&self, warning: &Warning) {
        terminal::warn(format_args!("{}: {warning}", self.name()));
    }

    /// The fault as an error that [`terminal::report`] prints with its line.
    pub(crate) fn fault(&self, fault: &Fault) -> anyhow::Error {
        let (name, place, case) = (self.name(), fault.place(), fault.case());
        let scope = if place.line().is_none() { " of the shard" } else { "" };
        let message = format!("{name}: {place}, case {case}{scope}: {}", fault.message());
        let (before, after) = fault.quote();
        Quoted { message, before: before.into(), after: after.into() }.into()
    }

    /// The engine's error, with this file's name where it is about this file.
    pub(crate) fn error(&self, error: Error) -> anyhow::Error {
        match error {
            Error::Fault(fault) => self.fault(&fault),
            Error::Sink(error) => error.into(),
            Error::Read(error) => {
                anyhow::Error::from(error).context(format!("cannot read {}", self.name()))
            }
            error => anyhow::Error::from(error).context(self.name()),
        }
    }
}
