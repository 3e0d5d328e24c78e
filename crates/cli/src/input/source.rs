//! A case file named on the command line, and what is said about it.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use dungeon_core::Fault;
use dungeon_engine::{Error, Input};
use dungeon_judge::internal::is_case_file;
use dungeon_run::natural_order;
use same_file::Handle;
use walkdir::{DirEntry, WalkDir};

use crate::output::terminal::{self, Quoted};

/// A Kattis problem package keeps the tests of its validators here. No solver is given them.
const VALIDATOR_TESTS: [&str; 4] =
    ["invalid_input", "invalid_answer", "invalid_output", "valid_output"];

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

    /// No path means standard input, and a folder stands for the case files below it.
    pub(crate) fn expand(paths: &[PathBuf]) -> anyhow::Result<Vec<Self>> {
        let mut files = Vec::new();
        for path in paths {
            if path != "-" && path.is_dir() {
                files.extend(case_files_below(path)?);
            } else {
                files.push(path.clone());
            }
        }
        if files.is_empty() {
            return Ok(vec![Self::new(None)]);
        }
        Ok(files.iter().map(|path| Self::new(Some(path))).collect())
    }

    /// Whether it is standard input on a terminal.
    pub(crate) fn is_typed(&self) -> bool {
        self.path.is_none() && io::stdin().is_terminal()
    }

    /// Whether it comes from another program or a device, which may have stopped early.
    pub(crate) fn is_stream(&self) -> bool {
        let is_file = |stdin: Handle| stdin.as_file().metadata().is_ok_and(|it| it.is_file());
        !self.path().map_or_else(|| Handle::stdin().is_ok_and(is_file), Path::is_file)
    }

    /// Its length, if it is a named file that anyone can read again.
    pub(crate) fn file_len(&self) -> Option<u64> {
        self.path()?.metadata().ok().filter(|it| it.is_file()).map(|it| it.len())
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

    /// Fails if it is a file that is not there.
    pub(crate) fn ensure_opens(&self) -> anyhow::Result<()> {
        self.open_with(|path| path.metadata().map(drop), || ())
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
        if self.is_typed() {
            let key = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
            terminal::note(format_args!(
                "Reading standard input from the terminal; {key} ends it. See 'dungeon --help'.",
            ));
        }
        Ok(stdin())
    }

    /// The fault as an error that [`terminal::report`] prints with its line.
    pub(crate) fn fault(&self, fault: &Fault) -> anyhow::Error {
        let place = fault.place();
        let scope = if place.line().is_none() { " of the shard" } else { "" };
        let message =
            format!("{}: {place}, case {}{scope}: {}", self.name(), fault.case(), fault.message());
        let (before, after) = fault.quote();
        Quoted { message, before: before.into(), after: after.into() }.into()
    }

    /// The engine's error, with this file's name where it is about this file.
    pub(crate) fn error(&self, error: Error) -> anyhow::Error {
        match error {
            Error::Fault(fault) => self.fault(&fault),
            Error::Read(error) => {
                anyhow::Error::from(error).context(format!("cannot read {}", self.name()))
            }
            error => anyhow::Error::from(error).context(self.name()),
        }
    }
}

/// Standard input is `-`.
impl AsRef<Path> for Source {
    fn as_ref(&self) -> &Path {
        self.path().unwrap_or(Path::new("-"))
    }
}

/// They come in natural order: `2.in` before `10.in`. Hidden entries and links to folders are
/// passed over.
fn case_files_below(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let order =
        |one: &DirEntry, other: &DirEntry| natural_order(one.file_name(), other.file_name());
    let entries = WalkDir::new(folder).min_depth(1).sort_by(order).into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| !is_passed_over(entry)) {
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        if is_case_file(entry.path()) && (entry.file_type().is_file() || !entry.path().is_dir()) {
            files.push(entry.into_path());
        }
    }
    ensure!(!files.is_empty(), "there is no *.in file in {}", folder.display());
    Ok(files)
}

fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.') || VALIDATOR_TESTS.contains(&&*name)
}
