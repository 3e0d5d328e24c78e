//! Makes solvers and their cases ready: sources are built, and case files are prepared.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use anyhow::{Result, ensure};
use dungeon_engine::Event;
use dungeon_engine::internal::thread_count;
use dungeon_judge::internal::{Cases, Error, Harness, Processes, Submission};
use dungeon_judge::wording::escape;
use dungeon_run::{Builder, Built, Confine, Interrupts, Limits, Program, RunError, can_confine};

use super::scan::Scan;
use super::source::Source;
use crate::output::{Progress, Unit, terminal};

/// A way to turn paths into solvers, which tells of its progress.
type Build = fn(&Builder, &[PathBuf], &(dyn Fn(u64, u64) + Sync)) -> Result<Built, RunError>;

/// All that the solvers of one command share.
pub(crate) struct Workbench {
    /// What each solver is judged by. It is copied when the solver is built.
    pub(crate) rules: Harness,
    pub(crate) builder: Builder,
    processes: Arc<Processes>,
    quiet: bool,
}

impl Workbench {
    pub(crate) fn new(limits: Limits, quiet: bool) -> Result<Self> {
        let processes = Arc::new(Processes::new()?);
        let mut rules = Harness::new(processes.clone());
        rules.limits = limits;
        let Limits { memory, stack, .. } = limits;
        let builder = Builder { memory, stack, jobs: thread_count(0), ..Builder::default() };
        Ok(Self { rules, builder, processes, quiet })
    }

    /// A temporary folder that goes away even if we are killed.
    pub(crate) fn scratch(&self) -> &Path {
        self.processes.scratch()
    }

    /// The cases of a file, as any solver can read them.
    pub(crate) fn prepare(&self, source: &Source, scan: &Scan) -> Result<Cases> {
        let progress = Progress::new(Unit::Bytes, !scan.shows_progress || source.is_typed());
        let watch = |event| match event {
            Event::Warning(warning) => self.warn(format_args!("{}: {warning}", source.name())),
            Event::Progress { done, total } => progress.update(done, total),
            _ => {}
        };
        source.ensure_opens()?;
        Cases::prepare(source.path(), &scan.options, self.scratch(), &watch).map_err(|error| {
            match error {
                Error::Read(_, error) => source.error(error),
                error => error.into(),
            }
        })
    }

    /// Builds the files. A folder stands for the solvers below it, and a single source may be
    /// followed by flags for its compiler.
    pub(crate) fn build(&self, paths: &[PathBuf]) -> Result<Vec<Submission>> {
        let single = paths.first().filter(|_| paths.len() == 1).and_then(|path| path.to_str());
        let Some(line) = single.filter(|line| Self::is_source_with_flags(line)) else {
            return self.build_with(&self.builder, paths, Builder::build);
        };
        let mut words = Program::split(line).unwrap_or_default();
        let builder = Builder { flags: words.split_off(1), ..self.builder.clone() };
        let built = self.build_with(&builder, &[words.remove(0).into()], Builder::build)?.remove(0);
        Ok(vec![Submission { name: line.into(), arguments: vec![line.into()], ..built }])
    }

    /// Builds one solver of each file or folder, as a package means it.
    pub(crate) fn build_each(&self, paths: &[PathBuf]) -> Result<Vec<Submission>> {
        self.build_with(&self.builder, paths, Builder::build_each)
    }

    /// The solver that these words after `--` run.
    pub(crate) fn command(&self, words: &[OsString]) -> Submission {
        if self.builder.sanitize {
            self.warn("--sanitize has no effect on a command; name a source file instead");
        }
        if words.windows(2).any(|pair| are_two_solvers(pair[0].as_ref(), pair[1].as_ref())) {
            self.warn(
                "all after `--` is one command, so the further solvers there are only its \
                 arguments; to test each of them, leave out the `--`",
            );
        }
        let program = Program::new(words);
        Submission::command(program.to_string(), program, &self.rules)
    }

    /// A command line, or a source file, which may be followed by flags for its compiler.
    pub(crate) fn line(&self, line: &str) -> Result<Submission> {
        let path = Path::new(line);
        if path.is_file() && Builder::is_source(path) || Self::is_source_with_flags(line) {
            return Ok(self.build(&[path.into()])?.remove(0));
        }
        Ok(Submission::command(line.into(), Program::from_line(line), &self.rules))
    }

    /// Whether it is no file, but its first word is a source in a compiled language.
    pub(crate) fn is_source_with_flags(line: &str) -> bool {
        let first =
            Program::split(line).and_then(|words| words.into_iter().next()).map(PathBuf::from);
        !Path::new(line).exists()
            && first.is_some_and(|it| it.is_file() && Builder::takes_flags(&it))
    }

    fn build_with(
        &self,
        builder: &Builder,
        paths: &[PathBuf],
        build: Build,
    ) -> Result<Vec<Submission>> {
        let progress = Progress::new(Unit::Solvers, self.quiet);
        progress.set_label("building");
        let built = build(builder, paths, &|done, total| progress.update(done, Some(total)));
        let Built { solvers, not_judged } = match built {
            Err(error) if Interrupts::caught() => {
                let unbuilt = |path: &PathBuf| Submission::unbuilt(path, &error);
                return Ok(paths.iter().map(unbuilt).collect());
            }
            built => built?,
        };
        if !not_judged.is_empty() && !self.quiet {
            let names: Vec<_> = not_judged.iter().map(|path| path.display().to_string()).collect();
            terminal::note(format_args!("Not judged: {}", escape(&names.join(", "))));
        }
        let has_folder = paths.iter().any(|path| path.is_dir());
        let would_confine =
            builder.confine == Confine::Every || builder.confine == Confine::Found && has_folder;
        if would_confine && solvers.iter().any(|it| it.sources().count() > 0) && !can_confine() {
            static SAID: Once = Once::new();
            SAID.call_once(|| {
                self.warn("this system has no Landlock, so sources run with your rights")
            });
        }
        ensure!(!solvers.is_empty() || paths.is_empty(), "there is no solver to test");
        Ok(solvers.into_iter().map(|built| Submission::built(built, &self.rules)).collect())
    }

    pub(crate) fn warn(&self, message: impl std::fmt::Display) {
        if !self.quiet {
            terminal::warn(message);
        }
    }
}

/// Whether two words in a row look like what a wildcard gave.
fn are_two_solvers(one: &Path, other: &Path) -> bool {
    let both = |test: fn(&Path) -> bool| [one, other].iter().all(|it| it.is_file() && test(it));
    both(Builder::is_source) || both(Builder::is_executable) && one.parent() == other.parent()
}
