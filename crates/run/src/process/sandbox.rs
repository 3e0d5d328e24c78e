//! What a confined program may touch, and how Landlock holds it to that.
//!
//! Landlock knows only rules that allow, and a rule for a folder holds for all below it. So a
//! folder that has something hidden in it gets no rule. Its other entries get one each:
//!
//! ```text
//! class/            readable, but for class/data/secret
//!   ann.py          a rule
//!   lib/            a rule, for all below
//!   data/
//!     words.txt     a rule
//!     secret/       none
//! ```
//!
//! A rule belongs to the file itself and not to its name, so no link leads round it.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use super::supervisor::SCRATCH_PREFIX;
use crate::files::{is_among, real_path};

/// What every program may read. Landlock itself guards the memory, the environment and the open
/// files of other processes in `/proc`.
const SYSTEM: &str = "/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /proc /sys /dev/random \
    /dev/urandom /nix/store /gnu/store /snap /home/linuxbrew/.linuxbrew";

/// What every program may write too.
const DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

/// Where semaphores and shared memory have their files.
const SHARED_MEMORY: &str = "/dev/shm";

/// The parts of an installation that a program in it needs. `share` is none, since in `~/.local`
/// that holds the user's data.
const INSTALLATION: &str =
    "bin lib lib32 lib64 libexec lib_pypy lib-python conf etc ssl jre host shared pyvenv.cfg";

/// The variables that are passed on. They are listed one by one, as tokens have names such as
/// `NODE_AUTH_TOKEN`.
const VARIABLES: &str = "PATH HOME TZ LANG LANGUAGE LC_ALL LC_CTYPE LC_NUMERIC LOCALE_ARCHIVE \
    ASAN_OPTIONS ASAN_SYMBOLIZER_PATH UBSAN_OPTIONS JAVA_HOME DOTNET_ROOT NODE_OPTIONS PYTHONHOME \
    PYTHONHASHSEED PYTHONIOENCODING PYTHONNOUSERSITE PYTHONUSERBASE PYTHONUTF8 PYENV_VERSION \
    RBENV_VERSION JENV_VERSION OMP_NUM_THREADS";

/// These are passed on too, and the folders that they list may be read.
const LIBRARY_PATHS: &str = "LD_LIBRARY_PATH PYTHONPATH NODE_PATH PERL5LIB RUBYLIB GEM_PATH";

/// Whether this system can confine a program.
pub fn can_confine() -> bool {
    std::cfg_select! {
        target_os = "linux" => { kernel::has_landlock() }
        _ => { false }
    }
}

/// What a program may read besides the system and its working folder. All paths are real ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sandbox {
    readable: Vec<OsString>,
    /// What is left out of the folders above it.
    hidden: Vec<OsString>,
}

impl Sandbox {
    /// The paths must be real ones.
    pub(crate) fn hiding<'a>(hidden: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        let hidden = hidden.into_iter().map(Into::into).collect();
        let mut sandbox = Self { readable: Vec::new(), hidden };
        for list in LIBRARY_PATHS.split(' ').filter_map(env::var_os) {
            env::split_paths(&list).filter(|it| it.is_absolute()).for_each(|it| sandbox.allow(it));
        }
        sandbox
    }

    /// Leaves a real path out of the folders above it.
    pub(crate) fn hide(&mut self, path: &Path) {
        self.hidden.push(path.into());
    }

    /// Lets the program read a file, or what is in and below a folder.
    pub(crate) fn allow(&mut self, path: impl AsRef<Path>) {
        if let Ok(path) = path.as_ref().canonicalize().map(OsString::from)
            && !self.readable.contains(&path)
        {
            self.readable.push(path);
        }
    }

    /// Lets it run a compiler's or an interpreter's executable, wherever that was installed.
    pub(crate) fn allow_toolchain(&mut self, executable: &Path) {
        self.allow(executable);
        // In a virtual environment, both the link and its target have their libraries.
        for file in [executable, &real_path(executable)] {
            self.allow_installation(file.parent().unwrap_or(file));
        }
    }

    /// The same for all the executables in a folder.
    pub(crate) fn allow_installation(&mut self, folder: &Path) {
        let above = folder.parent().unwrap_or(folder);
        if folder.ends_with("shims") {
            // A version manager such as pyenv picks one of the installations in its own folder.
            self.allow(above);
        }
        let prefix = if folder.ends_with("bin") { above } else { folder };
        for part in INSTALLATION.split(' ').map(|name| prefix.join(name)) {
            if !part.is_symlink() {
                self.allow(part);
            }
        }
    }

    /// Without the hidden paths that are out of reach anyway. There may be thousands.
    pub(super) fn trimmed(mut self) -> Self {
        let reach: Vec<_> = self.roots().chain([SHARED_MEMORY.into()]).collect();
        self.hidden.retain(|hidden| reach.iter().any(|root| Path::new(hidden).starts_with(root)));
        self
    }

    pub(super) fn environment() -> impl Iterator<Item = (OsString, OsString)> {
        let is_passed = |name: &str| is_among(VARIABLES, name) || is_among(LIBRARY_PATHS, name);
        env::vars_os().filter(move |(name, _)| name.to_str().is_some_and(is_passed))
    }

    fn roots(&self) -> impl Iterator<Item = PathBuf> {
        SYSTEM.split(' ').map(PathBuf::from).chain(self.readable.iter().map(PathBuf::from))
    }

    /// Has the command confine itself when it starts. `scratch` is the supervisor's folder.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    pub(super) fn confine(
        &self,
        command: &mut Command,
        stdin: &Path,
        stdout: &Path,
        scratch: &Path,
    ) -> io::Result<()> {
        let mut hidden: BTreeSet<_> = self.hidden.iter().map(PathBuf::from).collect();
        hidden.insert(real_path(scratch));
        // New files can be allowed only for a whole folder, so any tests there would be open too.
        let may_share_memory = !hidden.iter().any(|path| path.starts_with(SHARED_MEMORY));
        let mut files = vec![stdin.to_owned()];
        self.roots().for_each(|root| add_all_but(&hidden, root, &mut files));
        std::cfg_select! {
            target_os = "linux" => {
                let ruleset = kernel::ruleset(self, &files, command, stdout, may_share_memory);
                kernel::enforce(command, ruleset.map_err(io::Error::other)?);
                Ok(())
            }
            _ => { Err(io::ErrorKind::Unsupported.into()) }
        }
    }
}

/// Adds the fewest paths that cover `path` but nothing hidden.
fn add_all_but(hidden: &BTreeSet<PathBuf>, path: PathBuf, allowed: &mut Vec<PathBuf>) {
    // What is below a folder comes right after it in the order of paths.
    match hidden.range(path.clone()..).next().filter(|next| next.starts_with(&path)) {
        None => allowed.push(path),
        Some(next) if *next == path => {}
        Some(_) => {
            for entry in fs::read_dir(path).into_iter().flatten().flatten() {
                // A rule for a link would be one for its target.
                if entry.file_type().is_ok_and(|it| !it.is_symlink()) && !is_ours(&entry.path()) {
                    add_all_but(hidden, entry.path(), allowed);
                }
            }
        }
    }
}

/// Whether it is a temporary file or folder of ours. Those come and go, and hold copies of tests.
fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    (name.starts_with(SCRATCH_PREFIX) && path.is_dir() || name.starts_with(".tmp"))
        && path.parent() == Some(&real_path(&env::temp_dir()))
}

#[cfg(target_os = "linux")]
mod kernel {
    use std::os::unix::process::CommandExt;

    use landlock::{
        ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
        RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
    };
    use rustix::thread::{CapabilitySet, capabilities, set_capabilities};

    use super::*;

    /// An older kernel enforces as much of this version as it knows.
    const VERSION: ABI = ABI::V10;

    pub(super) fn has_landlock() -> bool {
        let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        ruleset.handle_access(AccessFs::from_all(ABI::V1)).and_then(Ruleset::create).is_ok()
    }

    /// No rule allows a port, a socket outside, or a signal to another process.
    pub(super) fn ruleset(
        sandbox: &Sandbox,
        readable: &[PathBuf],
        command: &Command,
        stdout: &Path,
        may_share_memory: bool,
    ) -> Result<RulesetCreated, RulesetError> {
        let all = AccessFs::from_all(VERSION);
        let writable = DEVICES.map(Path::new).into_iter().chain([stdout]);
        let shared_memory = may_share_memory.then_some(SHARED_MEMORY);
        Ruleset::default()
            .handle_access(all)?
            .handle_access(AccessNet::from_all(VERSION))?
            .scope(Scope::from_all(VERSION))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(VERSION)))?
            // Python lists a folder to import from it, even one that has something hidden.
            .add_rules(path_beneath_rules(
                sandbox.roots().filter(|it| it.is_dir()),
                AccessFs::ReadDir,
            ))?
            .add_rules(path_beneath_rules(writable.chain(command.get_current_dir()), all))?
            .add_rules(path_beneath_rules(shared_memory, all & !AccessFs::ReadDir))
    }

    #[allow(unsafe_code)]
    pub(super) fn enforce(command: &mut Command, ruleset: RulesetCreated) {
        let mut ruleset = Some(ruleset);
        let restrict = move || {
            // With its usual powers, root could read our environment in `/proc`. It keeps the one
            // that lets it read other users' sources. Landlock forbids regaining the rest.
            let mut powers = capabilities(None)?;
            powers.permitted &= CapabilitySet::DAC_READ_SEARCH;
            powers.effective &= CapabilitySet::DAC_READ_SEARCH;
            set_capabilities(None, powers)?;
            match ruleset.take().map(RulesetCreated::restrict_self) {
                Some(Ok(_)) => Ok(()),
                _ => Err(io::Error::last_os_error()),
            }
        };
        // SAFETY: the hook makes only system calls, and neither allocates nor takes a lock.
        unsafe { command.pre_exec(restrict) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_cover_all_but_what_is_hidden() {
        let top = tempfile::tempdir().unwrap();
        for folder in ["data/secret/deep", "data/secret-not", "lib/deep"] {
            fs::create_dir_all(top.path().join(folder)).unwrap();
        }
        fs::write(top.path().join("dungeon-master.py"), "").unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink("data/secret", top.path().join("link")).unwrap();

        let mut allowed = Vec::new();
        add_all_but(&[top.path().join("data/secret")].into(), top.path().into(), &mut allowed);
        allowed.sort();
        let expected = ["data/secret-not", "dungeon-master.py", "lib"];
        assert_eq!(allowed, expected.map(|name| top.path().join(name)));
    }
}
