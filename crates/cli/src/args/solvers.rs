//! The flags that name solvers, and say how they are built and judged.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use dungeon_judge::Rule;
use dungeon_judge::internal::{Harness, Submission};
use dungeon_run::{Confine, Limits, Program};

use super::MaxSide;
use super::values::{byte_size, duration};
use crate::input::Workbench;

#[derive(clap::Args)]
pub(crate) struct Solvers {
    /// Source files, folders of them, or executables
    #[arg(value_name = "SOLVER", conflicts_with = "command")]
    pub(crate) paths: Vec<PathBuf>,
    /// Or any one command, with its arguments
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Solvers {
    pub(crate) fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.command.is_empty()
    }

    /// Whether they are reported as a table. That depends only on how they were named.
    pub(crate) fn are_several(&self) -> bool {
        self.paths.len() > 1 || self.paths.iter().any(|path| path.is_dir())
    }

    pub(crate) fn build(&self, workbench: &Workbench) -> Result<Vec<Submission>> {
        match &self.command[..] {
            [] => workbench.build(&self.paths),
            words => Ok(vec![workbench.command(words)]),
        }
    }
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub(crate) struct OneSolver {
    /// A source file or an executable
    solver: Option<PathBuf>,
    /// Or any command, with its arguments
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl OneSolver {
    pub(crate) fn build(&self, workbench: &Workbench) -> Result<Submission> {
        let Some(path) = &self.solver else { return Ok(workbench.command(&self.command)) };
        ensure!(!path.is_dir(), "{} is a folder; name one solver", path.display());
        Ok(workbench.build(std::slice::from_ref(path))?.remove(0))
    }
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct Exact {
    /// Refuse CRLF, trailing spaces and trailing empty lines too
    #[arg(long)]
    exact: bool,
}

impl Exact {
    /// The rule that it asks for, in place of the usual one.
    pub(crate) fn rule(self) -> Option<Rule> {
        self.exact.then_some(Rule::Exact)
    }
}

// The flags of every subcommand that runs solvers.
#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct SolverFlags {
    /// The time that one run may use [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub(crate) timeout: Option<Duration>,
    /// The memory that one run may keep resident [default: 1G]
    #[arg(long, value_name = "BYTES", value_parser = byte_size)]
    pub(crate) memory: Option<u64>,
    /// The size of the solver's stack [default: 256M, or --memory if that is less]
    #[arg(long, value_name = "BYTES", value_parser = byte_size)]
    stack: Option<u64>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    sanitize: bool,
    #[command(flatten)]
    pub(crate) exact: Exact,
    /// Confine every source, and not only those that are found in a folder
    #[arg(long)]
    sandbox: bool,
    /// Confine no source: let it use your files, variables and network
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,
}

impl SolverFlags {
    /// A workbench that confines the sources which it finds in a folder.
    pub(crate) fn workbench(self, quiet: bool) -> Result<Workbench> {
        self.workbench_with(Harness::USUAL_LIMITS, Confine::Found, quiet)
    }

    /// `usual` and `confine` hold where no flag says otherwise.
    pub(crate) fn workbench_with(
        self,
        usual: Limits,
        confine: Confine,
        quiet: bool,
    ) -> Result<Workbench> {
        let time = self.timeout.unwrap_or(usual.time);
        let limits =
            Limits { time, memory: self.memory.or(usual.memory), stack: self.stack, ..usual };
        let mut workbench = Workbench::new(limits, quiet)?;
        workbench.rules.rule = self.exact.rule().unwrap_or(Rule::Lenient).into();
        workbench.builder.sanitize = self.sanitize;
        workbench.builder.confine = match self {
            Self { sandbox: true, .. } => Confine::Every,
            Self { no_sandbox: true, .. } => Confine::Nothing,
            _ => confine,
        };
        Ok(workbench)
    }

    /// The end of a command line of ours that builds and judges this solver as it was now.
    pub(crate) fn arguments_for(self, submission: &Submission) -> Vec<OsString> {
        let mut words: Vec<String> = Vec::new();
        if let Some(timeout) = self.timeout {
            let time = humantime::format_duration(timeout).to_string().replace(' ', "");
            words.extend(["--timeout".into(), time]);
        }
        for (flag, bytes) in [("--memory", self.memory), ("--stack", self.stack)] {
            words.extend(bytes.into_iter().flat_map(|bytes| [flag.into(), bytes.to_string()]));
        }
        let is_confined = submission.harness.as_ref().is_ok_and(|it| it.program.is_confined());
        for (flag, is_set) in [
            ("--exact", self.exact.exact),
            ("--sanitize", self.sanitize && submission.built.is_some()),
            ("--sandbox", is_confined),
        ] {
            words.extend(is_set.then(|| flag.into()));
        }
        words.into_iter().map(OsString::from).chain(submission.arguments.clone()).collect()
    }
}

// The flags of the subcommands that look for a solver's failure, and save it.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct TestFlags {
    #[command(flatten)]
    pub(crate) solver: SolverFlags,
    #[command(flatten)]
    pub(crate) sides: MaxSide,
    /// Where a failure is saved
    #[arg(long, value_name = "DIR", default_value = "stress-failures")]
    pub(crate) out: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Print no warnings and no progress
    #[arg(short, long)]
    pub(crate) quiet: bool,
}

/// A subcommand of ours, for the user to run. It names the program as the user did.
pub(crate) fn own_command(subcommand: &str) -> Program {
    let ourselves = std::env::args_os().next().unwrap_or_else(|| "dungeon".into());
    Program::new([ourselves, subcommand.into()])
}
