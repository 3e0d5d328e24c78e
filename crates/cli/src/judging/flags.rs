//! The flags that say how a solver is judged.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use dungeon_judge::Rule;
use dungeon_judge::internal::{LONGEST_SIDE, Program, Submission};

use super::NamedSolver;
use crate::flags::{byte_size, duration};

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct MaxSide {
    /// The longest side that solvers have to take
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(2..=LONGEST_SIDE as u64))]
    pub(crate) max_side: usize,
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct Exact {
    /// Refuse CRLF, trailing spaces and trailing empty lines too
    #[arg(long)]
    exact: bool,
}

impl Exact {
    pub(crate) fn rule(self) -> Rule {
        if self.exact { Rule::Exact } else { Rule::Lenient }
    }
}

// The flags of the subcommands that run a solver and report its failure.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Testing {
    /// The wall time that one run may take [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
    /// The memory that one run may keep resident [default: 1G]
    #[arg(long, value_name = "BYTES", value_parser = byte_size)]
    memory: Option<u64>,
    /// The size of the solver's stack [default: 256M, or --memory if that is less]
    #[arg(long, value_name = "BYTES", value_parser = byte_size)]
    stack: Option<u64>,
    #[command(flatten)]
    exact: Exact,
    #[command(flatten)]
    sides: MaxSide,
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
        let default = Submission::new(program);
        Submission {
            timeout: self.timeout.unwrap_or(default.timeout),
            memory: self.memory.or(default.memory),
            stack: self.stack,
            rule: self.exact.rule(),
            max_side: self.sides.max_side,
            ..default
        }
    }

    /// The solver that these words after `--` run.
    pub(crate) fn command(&self, words: &[OsString]) -> NamedSolver {
        let program = Program::new(words);
        let arguments = [&["--".into()], words].concat();
        NamedSolver { name: program.to_string(), submission: self.submission(program), arguments }
    }

    /// The command that judges `solver` on the failure in `folder` as it was judged now.
    pub(crate) fn replay_command(&self, folder: &Path, solver: &NamedSolver) -> Program {
        // After `./`, a name that starts with a hyphen is not taken for a flag.
        let is_flag = folder.as_os_str().as_encoded_bytes().starts_with(b"-");
        let folder = if is_flag { Path::new(".").join(folder) } else { folder.to_owned() };
        let ourselves = std::env::args_os().next().unwrap_or_else(|| "dungeon".into());
        let mut words = vec![ourselves, "stress".into(), "--replay".into(), folder.into()];
        if let Some(timeout) = self.timeout {
            let time = humantime::format_duration(timeout).to_string().replace(' ', "");
            words.extend(["--timeout".into(), time.into()]);
        }
        for (flag, bytes) in [("--memory", self.memory), ("--stack", self.stack)] {
            words.extend(bytes.into_iter().flat_map(|it| [flag.into(), it.to_string().into()]));
        }
        words.extend(self.exact.exact.then(|| "--exact".into()));
        Program::new(words.iter().chain(&solver.arguments))
    }
}
