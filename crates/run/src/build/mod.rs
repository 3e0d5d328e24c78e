//! Turns the files and folders that a user names into programs to run.

mod compilation;
mod compiler;
mod recipe;

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::{env, fs, io};

use crate::crash::{self, CrashSite};
use crate::files::{absolute, entries, is_executable};
use crate::find::{Candidate, Content, Finder, Standing};
use crate::language::Language;
use crate::neighbours::{Neighbours, Solver};
use crate::process::{Limits, Program, RunError, Runner, Sandbox, can_confine, map_on_threads};
use compilation::Compilation;
use compiler::Compiler;
use recipe::Recipe;

/// How solvers are built.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    /// Whether C and C++ get the address and undefined-behaviour sanitizers.
    pub sanitize: bool,
    /// The memory limit of the runs to come.
    pub memory: Option<u64>,
    /// Their stack, if the user chose one. Virtual machines and Windows need to know it now.
    pub stack: Option<u64>,
    /// How many compilers may run at once.
    pub jobs: usize,
    /// Which sources run in a sandbox, where the system has one.
    pub confine: Confine,
    /// The tests, the answers and the folders of results. They are no submissions, and no confined
    /// solver may read them.
    pub hidden: Vec<PathBuf>,
    /// Flags for the compiler, which go after ours.
    pub flags: Vec<String>,
}

/// Which sources run in a sandbox. Commands never do, and executables only in a package.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Confine {
    /// None of them.
    #[default]
    Nothing,
    /// Those that are found in a folder.
    Found,
    /// All of them.
    Every,
}

/// What became of the files and folders that a user named.
#[derive(Clone, Debug)]
pub struct Built {
    /// One for each submission, and for whatever may be one.
    pub solvers: Vec<BuiltSolver>,
    /// What else lies directly in a named folder, and was not linked into a solver: notes, tests,
    /// modules and the folders of tools.
    pub not_judged: Vec<PathBuf>,
}

/// What came of one submission.
pub type Build = Result<Program, BuildFailure>;

/// Why a submission gave no program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BuildFailure {
    /// The source is at fault. These are the compiler's first errors.
    #[error("{0}")]
    Source(String),
    /// The file or its compiler is missing or broken, which says nothing of the solver.
    #[error("{0}")]
    Error(String),
}

impl From<RunError> for BuildFailure {
    fn from(error: RunError) -> Self {
        Self::Error(error.to_string())
    }
}

/// A build touches no other files than those in its temporary folder.
impl From<io::Error> for BuildFailure {
    fn from(error: io::Error) -> Self {
        RunError::temporary_folder(error).into()
    }
}

/// It is told how many builds are done, and of how many.
type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

impl Builder {
    /// Whether the extension is that of a known language.
    pub fn is_source(path: &Path) -> bool {
        Language::of(path).is_some()
    }

    /// Whether it is that of a compiled language.
    pub fn takes_flags(path: &Path) -> bool {
        Language::of(path).is_some_and(|language| !language.is_interpreted())
    }

    /// Whether the system would run this file.
    pub fn is_executable(path: &Path) -> bool {
        is_executable(path)
    }

    /// Finds and builds the solvers that these files and folders stand for. One that fails does
    /// not stop the others. `progress` is told how many are done, and of how many.
    pub fn build(&self, paths: &[PathBuf], progress: Progress) -> Result<Built, RunError> {
        let mut finder = Finder::new(paths, &self.hidden);
        let candidates = finder.find(paths);
        let total = candidates.len() as u64;
        let (mut spares, certain): (Vec<_>, Vec<_>) =
            candidates.iter().partition(|it| it.may_be_a_part());
        let mut solvers = self.build_all(&certain, &finder, &|done| progress(done, total))?;

        // A spare file gets a row of its own only if no solver has turned out to need it. Of two
        // spare files, the one that imports the other has more modules, and comes first.
        let linked = solvers.iter().flat_map(BuiltSolver::sources);
        let imported = certain.iter().flat_map(|it| it.modules());
        let mut needed: HashSet<_> = linked.chain(imported).flat_map(with_folders).collect();
        spares.sort_by_key(|it| Reverse(it.modules().count()));
        spares.retain(|spare| {
            let is_unused = !needed.contains(&absolute(&spare.path));
            needed.extend(spare.modules().filter(|_| is_unused).flat_map(with_folders));
            is_unused
        });
        let settled = total - spares.len() as u64;
        solvers.extend(self.build_all(&spares, &finder, &|done| progress(settled + done, total))?);
        let places: HashMap<_, _> = candidates.iter().map(|it| &it.path).zip(0..).collect();
        solvers.sort_by_key(|solver| places[&solver.path]);

        let helpers = solvers.iter().flat_map(|it| &it.recipe).flat_map(|it| &it.solver.helpers);
        let judged = solvers.iter().map(|it| &*it.path).chain(helpers.map(|it| &*it.path));
        let mut accounted: HashSet<_> = judged.flat_map(with_folders).collect();
        let mut not_judged: Vec<_> = paths.iter().flat_map(|it| entries(it)).flatten().collect();
        not_judged.retain(|entry| accounted.insert(absolute(entry)));
        Ok(Built { solvers, not_judged })
    }

    /// Builds exactly one program of each path, as a Kattis package means it. A file is a program
    /// by itself, and all that is in a folder is one.
    pub fn build_each(&self, paths: &[PathBuf], progress: Progress) -> Result<Built, RunError> {
        let mut finder = Finder::new(paths, &self.hidden);
        let candidates: Vec<_> = paths.iter().map(|path| finder.program(path)).collect();
        let candidates: Vec<_> = candidates.iter().collect();
        let solvers =
            self.build_all(&candidates, &finder, &|done| progress(done, paths.len() as u64))?;
        let named = |(solver, path): (_, &PathBuf)| BuiltSolver { path: path.clone(), ..solver };
        let solvers = solvers.into_iter().zip(paths).map(named).collect();
        Ok(Built { solvers, not_judged: Vec::new() })
    }

    fn build_all(
        &self,
        candidates: &[&Candidate],
        finder: &Finder,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Vec<BuiltSolver>, RunError> {
        let jobs = self.jobs.max(1).min(candidates.len());
        let mut runners = (0..jobs).map(|_| Runner::new()).collect::<Result<Vec<_>, _>>()?;
        let done = AtomicU64::new(0);
        progress(0);
        let solvers =
            map_on_threads(runners.iter_mut(), candidates, |runner, index, candidate| {
                let folder = absolute(&runner.scratch().join(index.to_string()));
                let solver = self.build_one(candidate, finder, folder, runner);
                progress(done.fetch_add(1, Ordering::Relaxed) + 1);
                solver
            })?;
        let runners = Arc::new(runners);
        Ok(solvers.into_iter().map(|it| BuiltSolver { _runners: runners.clone(), ..it }).collect())
    }

    /// What is built goes into `folder`.
    fn build_one(
        &self,
        candidate: &Candidate,
        finder: &Finder,
        folder: PathBuf,
        runner: &mut Runner,
    ) -> BuiltSolver {
        let path = &candidate.path;
        let is_found = matches!(candidate.standing, Standing::Found | Standing::Spare);
        let is_confined =
            self.confine == Confine::Every || self.confine == Confine::Found && is_found;
        let sandbox = (is_confined && can_confine()).then(|| finder.sandbox(candidate));

        let mut recipe = None;
        let mut program = match &candidate.content {
            Content::Nothing(reason) => Err(BuildFailure::Error(reason.clone())),
            _ if !self.flags.is_empty() && !candidate.is_compiled() => {
                Err(BuildFailure::Error("only a source in a compiled language takes flags".into()))
            }
            Content::Source(solver) => {
                let neighbours =
                    (candidate.standing != Standing::NamedAlone).then_some(&finder.neighbours);
                self.recipe(solver, neighbours, folder, sandbox).and_then(|first| {
                    Compilation { solver, neighbours, recipe: recipe.insert(first), runner }.run()
                })
            }
            Content::Executable if candidate.standing == Standing::NamedAlone => {
                Ok(script(&absolute(path), sandbox))
            }
            // After `./`, it is not looked up in `PATH`.
            Content::Executable if path.starts_with(".") => Ok(Program::new([path])),
            Content::Executable => Ok(Program::new([Path::new(".").join(path)])),
            Content::Script(words) => compiler::interpreter(&words[0])
                .map(|it| script(&it, sandbox).args(&words[1..]).args([absolute(path)]))
                .map_err(BuildFailure::Error),
            Content::Scripts => run_build_script(path, &folder, runner, sandbox),
        };
        if let Err(BuildFailure::Error(reason)) = &mut program
            && !matches!(candidate.content, Content::Nothing(_))
        {
            *reason = format!("cannot build {}: {reason}", path.display());
        }
        let recipe = recipe.filter(|_| program.is_ok());
        let notes = recipe.iter().flat_map(Recipe::notes).collect();
        let (sanitized, _runners) = Default::default();
        BuiltSolver { path: path.clone(), program, notes, recipe, sanitized, _runners }
    }

    /// What all attempts at a solver have in common.
    fn recipe(
        &self,
        solver: &Solver,
        neighbours: Option<&Neighbours>,
        folder: PathBuf,
        sandbox: Option<Sandbox>,
    ) -> Result<Recipe, BuildFailure> {
        let compiler = Compiler::find(&solver.main, &self.flags).map_err(BuildFailure::Error)?;
        // Only a script that imports something can care who else is in its folder.
        let asks = compiler.toolchain.is_interpreter && !solver.modules.is_empty();
        Ok(Recipe {
            solver: solver.clone(),
            files: Vec::new(),
            flags: Vec::new(),
            fallback: None,
            is_sanitized: self.sanitize && compiler.toolchain.has_sanitizers,
            compiler,
            folder,
            memory: self.memory,
            stack: Limits::stack_size(self.stack, self.memory),
            is_alone: asks && neighbours.is_some_and(|it| it.is_alone(solver)),
            sandbox,
        })
    }
}

/// A file and the folders that hold it.
fn with_folders(file: &Path) -> Vec<PathBuf> {
    absolute(file).ancestors().map(Path::to_owned).collect()
}

/// A script may call any program in `PATH`.
fn script(executable: &Path, mut sandbox: Option<Sandbox>) -> Program {
    if let Some(sandbox) = &mut sandbox {
        sandbox.allow_toolchain(executable);
        let path = env::var_os("PATH").unwrap_or_default();
        env::split_paths(&path).for_each(|folder| sandbox.allow_installation(&folder));
    }
    Program::new([executable]).env("ONLINE_JUDGE", "1").in_empty_folder().in_sandbox(sandbox)
}

/// Runs a program's `build` script, if it has one, in a copy of its folder. Then `run` is the
/// program.
fn run_build_script(
    original: &Path,
    folder: &Path,
    runner: &mut Runner,
    mut sandbox: Option<Sandbox>,
) -> Build {
    let copy = folder.join("program");
    for entry in walkdir::WalkDir::new(original).follow_links(true) {
        let entry = entry.map_err(|error| BuildFailure::Error(error.to_string()))?;
        let target = copy.join(entry.path().strip_prefix(original).expect("it is below"));
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), target)?;
        }
    }
    let runnable = |name| match copy.join(name) {
        script if is_executable(&script) => Ok(script),
        _ if is_executable(&original.join(name)) => Err(recipe::noexec()),
        _ => Err(BuildFailure::Error(format!("it has no executable file `{name}`"))),
    };
    if copy.join("build").is_file() {
        let call = script(&runnable("build")?, sandbox.clone()).in_folder(copy.clone());
        compiler::run(call, &[], folder, runner)?
            .map_err(|it| BuildFailure::Source(it.excerpt()))?;
    }
    sandbox.iter_mut().for_each(|sandbox| sandbox.allow(&copy));
    Ok(script(&runnable("run")?, sandbox))
}

/// A solver that was named or found, or someone who has none.
#[derive(Clone, Debug)]
pub struct BuiltSolver {
    /// Its main file, or its folder.
    pub path: PathBuf,
    /// What to run, or why there is nothing.
    pub program: Build,
    /// What its author should know of the build, such as a fallback standard.
    pub notes: Vec<String>,
    recipe: Option<Recipe>,
    sanitized: Arc<OnceLock<Option<Program>>>,
    /// Their temporary folders hold what was built, until the last copy is dropped.
    _runners: Arc<Vec<Runner>>,
}

impl BuiltSolver {
    /// The user's files that it was built from, the main one first.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.recipe.iter().flat_map(|recipe| recipe.solver.sources()).map(|it| &*it.path)
    }

    /// The same solver with sanitizers, which is built by the first call. It is `None` if the
    /// toolchain has no sanitizers, or if the solver has them already.
    pub fn sanitized(&self) -> Option<Program> {
        let recipe = self.recipe.as_ref()?;
        let build = || {
            let mut runner = Runner::new().ok()?;
            // Unoptimised, it builds quickest and loses no faulty access. The pattern turns an
            // unset variable into a wild index, but older compilers do not know the flag.
            [&["-O0", "-ftrivial-auto-var-init=pattern"][..], &["-O0"]].iter().find_map(|extra| {
                let flags = [&recipe.flags, *extra].concat();
                let folder = recipe.folder.join("sanitized");
                let mut sanitized = Recipe { flags, is_sanitized: true, folder, ..recipe.clone() };
                sanitized.compile(recipe.solver.clone(), &mut runner).ok()?.ok()
            })
        };
        let is_possible = recipe.compiler.toolchain.has_sanitizers && !recipe.is_sanitized;
        is_possible.then(|| self.sanitized.get_or_init(build).clone())?
    }

    /// The same program, set to print its frames when it crashes. That takes time and memory, so
    /// it is not for a judged run. It is `None` if the usual run prints all there is.
    pub fn with_backtrace(&self) -> Option<Program> {
        let (variable, value) = self.recipe.as_ref()?.compiler.toolchain.backtrace?;
        Some(self.program.clone().ok()?.env(variable, value))
    }

    /// The user's innermost line in the crash that `stderr` reports. The run may have been of
    /// any of this solver's programs.
    pub fn crash_site(&self, stderr: &[u8]) -> Option<CrashSite> {
        crash::locate(&String::from_utf8_lossy(stderr), &self.recipe.as_ref()?.placed())
    }
}
