//! A solver as the user named it: a source file, an executable or a command.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use dungeon_run::{BuildFailure, BuiltSolver, Program, RunError, absolute};

use crate::harness::Harness;

/// A solver that is to be judged, whether or not it can be run.
#[derive(Clone)]
pub struct Submission {
    /// Its name in reports.
    pub name: String,
    /// What names it at the end of a command line of ours.
    pub arguments: Vec<OsString>,
    /// A relative path for its results, which depends only on its own path or words.
    pub folder: PathBuf,
    /// What runs it, or why nothing can.
    pub harness: Result<Harness, BuildFailure>,
    /// What came of its build, unless it is a command.
    pub built: Option<BuiltSolver>,
}

impl Submission {
    /// A file that was named or found, to be judged by the rules of `rules`.
    pub fn built(built: BuiltSolver, rules: &Harness) -> Self {
        Self {
            name: built.path.display().to_string(),
            arguments: vec![as_argument(&built.path)],
            folder: folder_of_file(&built.path),
            harness: built.program.clone().map(|program| rules.running(program)),
            built: Some(built),
        }
    }

    /// A file or a folder whose build this error has ended.
    pub fn unbuilt(path: &Path, error: &RunError) -> Self {
        Self {
            name: path.display().to_string(),
            arguments: vec![as_argument(path)],
            folder: folder_of_file(path),
            harness: Err(BuildFailure::Error(error.to_string())),
            built: None,
        }
    }

    /// A command, which the user typed as `name`.
    pub fn command(name: String, program: Program, rules: &Harness) -> Self {
        Self {
            arguments: [OsString::from("--")].into_iter().chain(program.words().to_vec()).collect(),
            folder: folder_of_command(&name),
            harness: Ok(rules.running(program)),
            built: None,
            name,
        }
    }

    /// What its author should know of the build, such as a fallback standard, and of the runs so far.
    pub fn notes(&self) -> Vec<String> {
        let of_runs = self.harness.as_ref().ok().and_then(Harness::reason_to_run_alone);
        let of_build = self.built.iter().flat_map(|built| built.notes.clone());
        of_build.chain(of_runs.map(String::from)).collect()
    }

    /// The user's files that it was built from, the main one first.
    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.built.iter().flat_map(BuiltSolver::sources)
    }
}

/// After `./`, a name that starts with a hyphen is not taken for a flag.
pub fn as_argument(path: &Path) -> OsString {
    let is_like_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    if is_like_flag { Path::new(".").join(path).into() } else { path.into() }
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
