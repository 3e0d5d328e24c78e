//! A case file named on the command line, and what is said about it.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;
use dungeon_core::{Dungeon, Fault, OutOfMemory, Solver, Warning};
use dungeon_engine::internal::map_cases;
use dungeon_engine::{Error, Event, Input, Options};

use crate::progress::{Progress, Unit};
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
        self.open_with(|path| Input::open(path), Input::stdin)
    }

    /// Its bytes as they are, for whoever reads without the engine.
    pub(crate) fn open_raw(&self) -> anyhow::Result<Box<dyn Read + Send>> {
        type Raw = Box<dyn Read + Send>;
        self.open_with(|path| Ok(Box::new(File::open(path)?) as Raw), || Box::new(io::stdin()))
    }

    fn open_with<T>(
        &self,
        file: impl FnOnce(&Path) -> io::Result<T>,
        stdin: impl FnOnce() -> T,
    ) -> anyhow::Result<T> {
        if let Some(path) = self.path() {
            return file(path).with_context(|| format!("cannot open {}", self.name()));
        }
        if io::stdin().is_terminal() {
            terminal::note(
                "Reading standard input from the terminal; Ctrl-D ends it. See 'dungeon --help'.",
            );
        }
        Ok(stdin())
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

/// Does `task` for each case in parallel, and hands the results to `each` in order for as long
/// as that returns true. Warnings and progress are shown on the way.
pub(crate) fn each_case<T: Send>(
    source: &Source,
    options: &Options,
    quiet: bool,
    task: impl Fn(&mut Solver, &Dungeon) -> Result<T, OutOfMemory> + Sync,
    mut each: impl FnMut(T) -> anyhow::Result<bool>,
) -> anyhow::Result<()> {
    let mut progress = Progress::new(Unit::Bytes, quiet);
    let mut early_end = None;
    let outcome = map_cases(source.open()?, options, task, |event| {
        match event {
            Event::Case { value, .. } => match each(value) {
                Ok(true) => {}
                other => {
                    early_end = Some(other.map(drop));
                    return Err(io::ErrorKind::Interrupted.into());
                }
            },
            Event::Warning(warning) if !quiet => {
                progress.hide();
                source.warn(&warning);
            }
            Event::Progress { done, total } => progress.update(done, total),
            _ => {}
        }
        Ok(())
    });
    early_end.unwrap_or_else(|| outcome.map(drop).map_err(|error| source.error(error)))
}
