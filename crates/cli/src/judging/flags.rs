//! The flags that say how a solver is judged.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use dungeon_judge::Rule;
use dungeon_judge::internal::Submission;
use dungeon_run::{Builder, Program};

use super::solvers::{NamedSolver, as_argument, own_command};
use crate::flags::{byte_size, duration};
use crate::terminal;

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct MaxSide {
    /// The longest side that solvers have to take
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(2..=Submission::LONGEST_SIDE as u64))]
    pub(crate) max_side: usize,
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct Exact {
    /// Refuse CRLF, trailing spaces and trailing empty lines too
    #[arg(long)]
    exact: bool,
}

impl Exact {
    pub(crate) fn is_set(self) -> bool {
        self.exact
    }

    pub(crate) fn rule(self) -> Rule {
        if self.exact { Rule::Exact } else { Rule::Lenient }
    }
}

// The solver of a subcommand that takes only one.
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
    pub(crate) fn build(&self, testing: &Testing) -> Result<NamedSolver> {
        let Some(path) = &self.solver else { return Ok(testing.command(&self.command)) };
        ensure!(!path.is_dir(), "{} is a folder; name one solver", path.display());
        Ok(NamedSolver::build(std::slice::from_ref(path), testing.builder(1), testing.quiet)?
            .remove(0))
    }
}

// The flags of every subcommand that runs solvers.
#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct LimitFlags {
    /// The time that one run may use, both as CPU time and as wall time [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub(crate) timeout: Option<Duration>,
    /// The memory that one run may keep resident [default: 1G]
    #[arg(long, value_name = "BYTES", value_parser = byte_size)]
    pub(crate) memory: Option<u64>,
    /// The size of the solver's stack [default: 256M, or --memory if that is less]
    #[arg(long, value_name = "BYTES", value_parser = byte_size)]
    pub(crate) stack: Option<u64>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    pub(crate) sanitize: bool,
    #[command(flatten)]
    pub(crate) exact: Exact,
}

impl LimitFlags {
    pub(crate) fn submission(self, program: Program) -> Submission {
        let mut submission = Submission::new(program);
        submission.timeout = self.timeout.unwrap_or(submission.timeout);
        submission.memory = self.memory.or(submission.memory);
        submission.stack = self.stack;
        submission.tolerance = self.exact.rule().into();
        submission
    }

    pub(crate) fn builder(self, jobs: usize) -> Builder {
        let Submission { memory, stack, .. } = self.submission(Program::new([""; 0]));
        Builder { sanitize: self.sanitize, memory, stack, jobs }
    }

    /// The flags that give a later command these limits.
    pub(crate) fn arguments(self) -> Vec<OsString> {
        let mut words = Vec::new();
        if let Some(timeout) = self.timeout {
            let time = humantime::format_duration(timeout).to_string().replace(' ', "");
            words.extend(["--timeout".into(), time.into()]);
        }
        for (flag, bytes) in [("--memory", self.memory), ("--stack", self.stack)] {
            words.extend(bytes.into_iter().flat_map(|it| [flag.into(), it.to_string().into()]));
        }
        words.extend(self.exact.exact.then(|| "--exact".into()));
        words
    }
}

// The flags of the subcommands that run a solver and report its failure.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Testing {
    #[command(flatten)]
    pub(crate) limits: LimitFlags,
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

impl Testing {
    pub(crate) fn submission(&self, program: Program) -> Submission {
        let mut submission = self.limits.submission(program);
        submission.max_side = self.sides.max_side;
        submission
    }

    pub(crate) fn builder(&self, jobs: usize) -> Builder {
        self.limits.builder(jobs)
    }

    /// The solver that these words after `--` run.
    pub(crate) fn command(&self, words: &[OsString]) -> NamedSolver {
        if self.limits.sanitize && !self.quiet {
            terminal::warn("--sanitize has no effect on a command; name a source file instead");
        }
        NamedSolver::command(words, self.quiet)
    }

    /// The command that judges `solver` on the failure in `folder` as it was judged now.
    pub(crate) fn replay_command(&self, folder: &Path, solver: &NamedSolver) -> Program {
        let start = own_command("stress").args(["--replay".into(), as_argument(folder)]);
        start.args(self.limits.arguments()).args(&solver.arguments)
    }
}
