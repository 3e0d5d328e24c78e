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
//! A rule belongs to the file itself and not to its name, so no link leads round it. The rules
//! are chosen once, when the solver is built, and each run only hands them to the kernel.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::ops::Bound::{Excluded, Unbounded};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use super::supervisor::SCRATCH_PREFIX;
use crate::files::{is_among, is_dotted, real_path};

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

/// Each rule takes some microseconds of each run, so a crowd of solvers must not need one each.
const MOST_RULES: usize = 100;

/// Whether this system can confine a program.
pub fn can_confine() -> bool {
    std::cfg_select! {
        target_os = "linux" => { kernel::has_landlock() }
        _ => { false }
    }
}

/// What a program may read besides its working folder. All paths are real ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sandbox {
    readable: BTreeSet<OsString>,
    /// The folders of which only some entries are readable. Python lists one to import from it.
    listable: BTreeSet<OsString>,
    may_share_memory: bool,
    /// What is left out of the folders above it.
    #[serde(skip)]
    hidden: Arc<BTreeSet<PathBuf>>,
}

impl Sandbox {
    /// It has only the system.
    pub(crate) fn hiding(mut hidden: BTreeSet<PathBuf>) -> Self {
        hidden.insert(scratch_prefix());
        // New files can be allowed only for a whole folder, so any tests there would be open too.
        let may_share_memory = !hidden.iter().any(|path| path.starts_with(SHARED_MEMORY));
        let mut sandbox = Self { may_share_memory, hidden: hidden.into(), ..Self::default() };
        SYSTEM.split(' ').for_each(|folder| sandbox.allow(folder));
        for list in LIBRARY_PATHS.split(' ').filter_map(env::var_os) {
            env::split_paths(&list).filter(|it| it.is_absolute()).for_each(|it| sandbox.allow(it));
        }
        sandbox
    }

    /// Lets the program read a file, or what is in and below a folder.
    pub(crate) fn allow(&mut self, path: impl AsRef<Path>) {
        let Ok(path) = path.as_ref().canonicalize() else { return };
        // What is below a folder comes right after it in the order of paths.
        let next = self.hidden.range::<PathBuf, _>((Excluded(&path), Unbounded)).next();
        if next.is_some_and(|next| next.starts_with(&path)) {
            self.allow_entries(&path);
        } else {
            self.readable.insert(path.into());
        }
    }

    /// The same for the folder of a script. In a crowd, the files of the `solvers` are left out.
    pub(crate) fn with_folder(mut self, folder: &Path, solvers: &HashSet<PathBuf>) -> Self {
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        if entries.any(|entry| is_dotted(&entry.file_name())) {
            self.allow_entries(folder);
        } else {
            self.allow(folder);
        }
        if self.readable.len() > MOST_RULES {
            self.readable.retain(|path| !solvers.contains(Path::new(path)));
        }
        self
    }

    fn allow_entries(&mut self, folder: &Path) {
        self.listable.insert(folder.into());
        let scratch = scratch_prefix().into_os_string().into_encoded_bytes();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            let is_ours =
                path.as_os_str().as_encoded_bytes().starts_with(&scratch) && path.is_dir();
            // Names such as `.git` and `.env` are seldom data, and often secrets.
            let is_hidden = self.hidden.contains(&path) || is_dotted(&entry.file_name());
            // A rule for a link would be one for its target.
            if !is_ours && !is_hidden && !path.is_symlink() {
                self.allow(path);
            }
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

    pub(super) fn environment() -> impl Iterator<Item = (OsString, OsString)> {
        let is_passed = |name: &str| is_among(VARIABLES, name) || is_among(LIBRARY_PATHS, name);
        env::vars_os().filter(move |(name, _)| name.to_str().is_some_and(is_passed))
    }

    /// Has the command confine itself when it starts.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    pub(super) fn confine(
        &self,
        command: &mut Command,
        stdin: &Path,
        stdout: &Path,
    ) -> io::Result<()> {
        std::cfg_select! {
            target_os = "linux" => {
                let ruleset = kernel::ruleset(self, command, stdin, stdout);
                kernel::enforce(command, ruleset.map_err(io::Error::other)?);
                Ok(())
            }
            _ => { Err(io::ErrorKind::Unsupported.into()) }
        }
    }
}

/// What the paths of our temporary folders begin with. Those come and go, and hold copies of tests.
fn scratch_prefix() -> PathBuf {
    real_path(&env::temp_dir()).join(SCRATCH_PREFIX)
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
        command: &Command,
        stdin: &Path,
        stdout: &Path,
    ) -> Result<RulesetCreated, RulesetError> {
        let all = AccessFs::from_all(VERSION);
        let readable = sandbox.readable.iter().map(Path::new).chain([stdin]);
        let writable = DEVICES.map(Path::new).into_iter().chain([stdout]);
        let shared_memory = sandbox.may_share_memory.then_some(SHARED_MEMORY);
        Ruleset::default()
            .handle_access(all)?
            .handle_access(AccessNet::from_all(VERSION))?
            .scope(Scope::from_all(VERSION))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(VERSION)))?
            .add_rules(path_beneath_rules(&sandbox.listable, AccessFs::ReadDir))?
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

        let top = top.path().canonicalize().unwrap();
        let hidden = Arc::new([top.join("data/secret")].into());
        let mut sandbox = Sandbox { hidden, ..Sandbox::default() };
        sandbox.allow(&top);
        let expected = ["data/secret-not", "dungeon-master.py", "lib"];
        assert_eq!(sandbox.readable, expected.map(|name| top.join(name).into()).into());
    }
}
