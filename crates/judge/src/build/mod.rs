//! Turns the files that a user names into programs to run.

mod compilation;
mod java;
mod languages;
mod stack;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::Verdict;
use crate::process::{Program, RunError, Runner};
use compilation::Compilation;
use languages::{LANGUAGES, Language};

/// How solvers are built.
#[derive(Clone, Copy, Debug, Default)]
pub struct Builder {
    /// Whether C and C++ get the address and undefined-behaviour sanitizers.
    pub sanitize: bool,
    /// The memory limit of the runs to come.
    pub memory: Option<u64>,
    /// Their stack, if the user chose one. Java and Windows need to know it now.
    pub stack: Option<u64>,
    /// How many compilers may run at once.
    pub jobs: usize,
}

/// A file that the user named, and what came of it. Its program is deleted when it is dropped.
#[derive(Debug)]
pub struct BuiltSolver {
    /// The file, as it was named.
    pub path: PathBuf,
    /// What to run.
    pub program: Result<Program, BuildFailure>,
    /// The owners of the temporary folders.
    _runners: Arc<Vec<Runner>>,
}

/// Why a file gave no program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BuildFailure {
    /// The source is at fault. These are the compiler's first errors.
    #[error("{0}")]
    Source(String),
    /// The file or its compiler is missing or broken, which says nothing of the solver.
    #[error("{0}")]
    Trouble(String),
}

impl BuildFailure {
    /// CE, or `None` where the trouble is ours.
    pub fn verdict(&self) -> Option<Verdict> {
        matches!(self, Self::Source(_)).then_some(Verdict::CompileError)
    }
}

impl Builder {
    /// Whether the extension is that of a known language.
    pub fn is_source(path: &Path) -> bool {
        Language::of(path).is_some()
    }

    /// Builds each source file, and takes each executable as it is. A file that fails does not
    /// stop the others. `progress` is told how many are done, and of how many.
    pub fn build(
        &self,
        paths: &[PathBuf],
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<Vec<BuiltSolver>, RunError> {
        let jobs = self.jobs.max(1).min(paths.len());
        let mut runners = (0..jobs).map(|_| Runner::new()).collect::<Result<Vec<_>, _>>()?;
        let next = AtomicUsize::new(0);
        let done = AtomicU64::new(0);
        let results = Mutex::new(Vec::new());
        let work = |runner: &mut Runner| loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(path) = paths.get(index) else { return };
            let folder = runner.scratch().join(index.to_string());
            let result = self.build_one(path, runner, &folder);
            results.lock().expect("no thread panics with it").push((index, result));
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, paths.len() as u64);
        };
        thread::scope(|scope| {
            runners.iter_mut().try_for_each(|runner| {
                thread::Builder::new().spawn_scoped(scope, || work(runner)).map(drop)
            })
        })?;

        let mut results = results.into_inner().expect("no thread panics with it");
        results.sort_by_key(|&(index, _)| index);
        let runners = Arc::new(runners);
        let solvers = results.into_iter().map(|(index, result)| {
            let program = match result {
                Ok(program) => Ok(program),
                Err(Stopped::Failure(failure)) => Err(failure),
                Err(Stopped::Run(error)) => return Err(error),
            };
            Ok(BuiltSolver { path: paths[index].clone(), program, _runners: Arc::clone(&runners) })
        });
        solvers.collect()
    }

    fn build_one(
        &self,
        path: &Path,
        runner: &mut Runner,
        folder: &Path,
    ) -> Result<Program, Stopped> {
        let Some(language) = Language::of(path) else { return executable(path) };
        let mut build = |source: &Path, folder: PathBuf| {
            Compilation::run(self, language, source, folder, runner)
        };
        let errors = match build(path, folder.join("solver")) {
            Err(Stopped::Failure(BuildFailure::Source(errors))) => errors,
            other => return other,
        };

        // The source is blamed only if the same compiler, with the same flags, can build anything.
        let empty = folder.join("empty").with_extension(language.extensions[0]);
        fs::write(&empty, language.empty_program)?;
        match build(&empty, folder.join("empty")) {
            Ok(_) => Err(Stopped::Failure(BuildFailure::Source(errors))),
            Err(Stopped::Failure(failure)) => Err(trouble(format!(
                "cannot build {}: the {} compiler fails even on an empty program: {failure}",
                path.display(),
                language.name
            ))),
            interrupted => interrupted,
        }
    }
}

fn executable(path: &Path) -> Result<Program, Stopped> {
    // After `./`, it is not looked up in `PATH`.
    let local = Path::new(".").join(path);
    if which::which(&local).is_ok() {
        return Ok(Program::new([if path.starts_with(".") { path } else { &local }]));
    }
    let name = path.display();
    Err(trouble(if path.exists() {
        let known = LANGUAGES.map(|language| format!(".{}", language.extensions[0])).join(", ");
        format!("{name} is neither an executable nor a source file ({known})")
    } else {
        format!("there is no file {name}; a command and its arguments go after `--`")
    }))
}

/// What ends the build of one file, or of them all.
enum Stopped {
    Failure(BuildFailure),
    Run(RunError),
}

fn trouble(message: String) -> Stopped {
    Stopped::Failure(BuildFailure::Trouble(message))
}

impl From<RunError> for Stopped {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Start { .. } => trouble(error.to_string()),
            _ => Self::Run(error),
        }
    }
}

impl From<std::io::Error> for Stopped {
    fn from(error: std::io::Error) -> Self {
        trouble(format!("cannot use a temporary file: {error}"))
    }
}
