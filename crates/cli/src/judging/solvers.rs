//! The solvers that a command line names: source files, executables, folders or a command.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use dungeon_engine::internal::thread_count;
use dungeon_run::{BuildFailure, Builder, BuiltSolver, CrashSite, Interrupts, Program, absolute};

use crate::progress::{Progress, Unit};
use crate::terminal;

/// A solver, and how the user named it.
#[derive(Clone)]
pub(crate) struct NamedSolver {
    pub(crate) name: String,
    /// What names it at the end of a command line of ours.
    pub(crate) arguments: Vec<OsString>,
    pub(crate) program: Result<Program, BuildFailure>,
    /// A relative path for its results, which depends only on its own path or words.
    pub(crate) folder: PathBuf,
    /// What its author should know of the build, such as a fallback standard.
    pub(crate) notes: Vec<String>,
    built: Option<BuiltSolver>,
}

impl NamedSolver {
    fn of_command(name: String, arguments: Vec<OsString>, program: Program) -> Self {
        let folder = folder_of_command(&name);
        Self { name, arguments, program: Ok(program), folder, notes: Vec::new(), built: None }
    }

    /// The solver that these words after `--` run.
    pub(crate) fn command(words: &[OsString], quiet: bool) -> Self {
        let are_alike = |pair: &[OsString]| {
            let [one, other] = [0, 1].map(|index| Path::new(&pair[index]));
            let both =
                |test: fn(&Path) -> bool| [one, other].iter().all(|it| it.is_file() && test(it));
            both(Builder::is_source)
                || both(Builder::is_executable) && one.parent() == other.parent()
        };
        if !quiet && words.windows(2).any(are_alike) {
            terminal::warn(
                "all after `--` is one command, so the further solvers there are only its \
                 arguments; to test each of them, leave out the `--`",
            );
        }
        let program = Program::new(words);
        let arguments = [&["--".into()], words].concat();
        Self::of_command(program.to_string(), arguments, program)
    }

    /// A command line, or the path of a source file.
    pub(crate) fn line(line: &str, builder: Builder, quiet: bool) -> Result<Self> {
        let path = Path::new(line);
        if path.is_file() && Builder::is_source(path) {
            return Ok(Self::build(&[path.into()], builder, quiet)?.remove(0));
        }
        Ok(Self::of_command(line.into(), Vec::new(), Program::from_line(line)))
    }

    /// Builds the files. A folder stands for the solvers below it, and for those who have none.
    pub(crate) fn build(paths: &[PathBuf], builder: Builder, quiet: bool) -> Result<Vec<Self>> {
        let progress = Progress::new(Unit::Solvers, quiet);
        progress.set_label("building");
        let builder = Builder { jobs: builder.jobs.min(thread_count(0)), ..builder };
        let named = |path: &Path, program| {
            let sanitize = builder.sanitize.then(|| "--sanitize".into());
            let arguments = sanitize.into_iter().chain([as_argument(path)]).collect();
            let (name, folder) = (path.display().to_string(), folder_of_file(path));
            Self { name, arguments, program, folder, notes: Vec::new(), built: None }
        };
        let of_built = |built: BuiltSolver| Self {
            notes: built.notes.clone(),
            built: Some(built.clone()),
            ..named(&built.path, built.program)
        };
        match builder.build(paths, &|done, total| progress.update(done, Some(total))) {
            Ok(solvers) => Ok(solvers.into_iter().map(of_built).collect()),
            Err(error) if Interrupts::caught() => {
                let failure = BuildFailure::from(error);
                Ok(paths.iter().map(|path| named(path, Err(failure.clone()))).collect())
            }
            Err(error) => Err(error.into()),
        }
    }

    /// The user's files that it was built from, the main one first.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Path> {
        self.built.iter().flat_map(BuiltSolver::sources)
    }

    /// The same solver with sanitizers, if it can have them and has none yet. The first call
    /// builds it.
    pub(crate) fn sanitized(&self) -> Option<Self> {
        Some(Self { program: Ok(self.built.as_ref()?.sanitized()?), ..self.clone() })
    }

    /// The same solver, set to print its frames when it crashes, if it does not do so anyway.
    pub(crate) fn with_backtrace(&self) -> Option<Self> {
        Some(Self { program: Ok(self.built.as_ref()?.with_backtrace()?), ..self.clone() })
    }

    /// The user's innermost line in the crash that `stderr` reports.
    pub(crate) fn crash_site(&self, stderr: &[u8]) -> Option<CrashSite> {
        self.built.as_ref()?.crash_site(stderr)
    }
}

/// The path from the working folder, or from the root if it is not below that.
fn folder_of_file(path: &Path) -> PathBuf {
    let path = absolute(path);
    let below = path.strip_prefix(absolute(Path::new("."))).ok().filter(|below| *below != "");
    let name = |component| match component {
        Component::Normal(name) => Some(name.to_owned()),
        Component::Prefix(drive) => {
            Some(drive.as_os_str().to_string_lossy().replace([':', '\\', '?'], "").into())
        }
        _ => None,
    };
    below.unwrap_or(&path).components().filter_map(name).collect()
}

/// The last of its letters and digits, and a checksum that tells it from similar commands.
fn folder_of_command(line: &str) -> PathBuf {
    const MOST_BYTES: usize = 60;
    let words = line.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let words = words.collect::<Vec<_>>().join("-");
    let end = words[words.len().saturating_sub(MOST_BYTES)..].trim_start_matches('-');
    format!("{end}-{:08x}", crc32fast::hash(line.as_bytes())).into()
}

/// After `./`, a name that starts with a hyphen is not taken for a flag.
pub(crate) fn as_argument(path: &Path) -> OsString {
    let is_like_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    if is_like_flag { Path::new(".").join(path).into() } else { path.into() }
}

/// A subcommand of ours, for the user to run. It names the program as the user did.
pub(crate) fn own_command(subcommand: &str) -> Program {
    Program::new([
        std::env::args_os().next().unwrap_or_else(|| "dungeon".into()),
        subcommand.into(),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solver_has_one_folder_however_it_is_named_and_shares_it_with_no_other() {
        let bob = Path::new("class/bob/main.c");
        for path in [bob, "./class/ann/../bob/main.c".as_ref(), &absolute(bob)] {
            assert_eq!(folder_of_file(path), bob);
        }
        let outside = folder_of_file("../main.c".as_ref());
        assert!(outside.components().all(|it| matches!(it, Component::Normal(_))));
        assert!(outside.ends_with("crates/main.c"), "{}", outside.display());

        let [one, other] = ["python3 a/b.py", "python3 a-b.py"].map(folder_of_command);
        assert!(one != other && one.to_string_lossy().starts_with("python3-a-b-py-"));
    }
}
