//! Runs other people's programs within limits, and leaves none of their processes behind.
//!
//! A [`Runner`] does not start programs itself. It starts a second, small copy of this executable,
//! the supervisor, and asks that. This has three effects: a program's peak memory does not start
//! from our size; the supervisor adopts whatever the program leaves behind, and kills it; and when
//! we die, however that happens, the supervisor sees its socket close and cleans up.

use std::ffi::OsString;
use std::time::Duration;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use crate::Verdict;

std::cfg_select! {
    unix => {
        mod tree;
        mod runner;
        mod supervisor;
        use runner::signal_name;
        pub use runner::{Runner, catch_interrupts, interrupted, resume_interrupt};
        pub use supervisor::supervise_if_asked;
    }
    _ => {
        mod unsupported;
        pub use unsupported::*;
    }
}

/// A program and its arguments. It displays as a line that a shell would read back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    words: Vec<OsString>,
}

impl Program {
    /// The first word is the program, which is looked up in `PATH`.
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self { words: words.into_iter().map(Into::into).collect() }
    }

    /// A command line for `sh`.
    pub fn shell(line: &str) -> Self {
        Self::new(["sh", "-c", line])
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.words.iter().map(|word| quote(word.as_encoded_bytes())).collect();
        f.write_str(&words.join(" "))
    }
}

/// Quotes a word for a shell. Control characters and stray bytes must not reach a terminal, so
/// they take the `$'...'` form.
fn quote(word: &[u8]) -> String {
    let printable = str::from_utf8(word).ok().filter(|text| !text.contains(char::is_control));
    match printable.and_then(|text| shlex::try_quote(text).ok()) {
        Some(quoted) => quoted.into_owned(),
        None => format!("$'{}'", word.escape_ascii()),
    }
}

/// What one run may use. A program that exceeds a limit is killed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// Wall time.
    pub time: Duration,
    /// Resident bytes.
    pub memory: Option<u64>,
    /// Bytes on standard output.
    pub output: u64,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// By itself, with this status.
    Exited(i32),
    /// By this signal, which was not ours.
    Signalled(i32),
    /// Over the time limit.
    TimedOut,
    /// Over the memory limit.
    OutOfMemory,
    /// Over the output limit.
    Flooded,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(status) => write!(f, "exited with status {status}"),
            Self::Signalled(signal) => match signal_name(signal) {
                Some(name) => write!(f, "was killed by signal {signal} ({name})"),
                None => write!(f, "was killed by signal {signal}"),
            },
            Self::TimedOut => f.write_str("ran out of time"),
            Self::OutOfMemory => f.write_str("used too much memory"),
            Self::Flooded => f.write_str("printed too much"),
        }
    }
}

/// What was seen of one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    /// How it ended.
    pub ending: Ending,
    /// The time from its start to its end.
    pub wall: Duration,
    /// User and system time, with that of the children it waited for.
    pub cpu: Duration,
    /// Its largest resident size, in bytes.
    pub peak_memory: u64,
    /// The end of its standard error.
    pub stderr: Vec<u8>,
}

impl Run {
    /// The verdict, unless the run ended well and its output decides.
    pub fn verdict(&self) -> Option<Verdict> {
        match self.ending {
            Ending::Exited(0) => None,
            Ending::Exited(_) | Ending::Signalled(_) => Some(Verdict::RuntimeError),
            Ending::TimedOut => Some(Verdict::TimeLimitExceeded),
            Ending::OutOfMemory => Some(Verdict::MemoryLimitExceeded),
            Ending::Flooded => Some(Verdict::OutputLimitExceeded),
        }
    }
}

/// Why there was no run to judge.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The program is missing or not executable, or its files could not be opened.
    #[error("cannot run {program}: {reason}")]
    Start {
        /// The program.
        program: Program,
        /// What the system said.
        reason: String,
    },
    /// The supervisor or its temporary folder failed.
    #[error("cannot supervise a program: {0}")]
    Supervisor(io::Error),
    /// The user asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl From<io::Error> for RunError {
    fn from(error: io::Error) -> Self {
        Self::Supervisor(error)
    }
}
