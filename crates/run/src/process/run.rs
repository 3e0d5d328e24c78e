//! What one run of a program may use, and what was seen of it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::system;

/// What one run may use. A program that exceeds a limit is killed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// It is exceeded once both the CPU time and the wall time are over it.
    pub time: Duration,
    /// Resident bytes of all its processes together.
    pub memory: Option<u64>,
    /// Bytes on standard output.
    pub output: u64,
    /// Bytes of stack, if the user chose.
    pub stack: Option<u64>,
    /// The length of a right solver's output. Room for it is set aside before the run.
    pub expected_output: u64,
    /// Whether `time` is exceeded by CPU time alone, however short the wall time is.
    pub counts_cpu_alone: bool,
}

impl Limits {
    /// The stack to ask the system for: the user's choice, or else 256 MiB or all of `memory`.
    pub(crate) fn stack_size(stack: Option<u64>, memory: Option<u64>) -> u64 {
        const USUAL: u64 = 256 << 20;
        /// With less, a program might not even be loaded.
        const LEAST: u64 = 256 << 10;
        stack.unwrap_or(memory.map_or(USUAL, |memory| memory.min(USUAL))).max(LEAST)
    }

    /// How much of such a stack a program really gets.
    pub(crate) fn granted_stack(asked: u64) -> u64 {
        system::granted_stack(asked)
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// By itself, with this status.
    Exited(i32),
    /// On Unix, by this signal, which was not ours.
    Signalled(i32),
    /// On Windows, by an unhandled exception with this code.
    Exception(u32),
    /// Over the time limit.
    TimedOut,
    /// Over the wall limit, without having used its time.
    Stalled,
    /// Over the memory limit, or out of the heap that its virtual machine has.
    OutOfMemory,
    /// Over the output limit.
    Flooded,
}

/// What was seen of one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Execution {
    /// How it ended.
    pub ending: Ending,
    /// The time from its start to its end.
    pub wall: Duration,
    /// The part of that in which it waited for a core that others had. It is known on Linux.
    pub waited: Duration,
    /// User and system time, with that of the children it waited for.
    pub cpu: Duration,
    /// Its largest resident size, in bytes.
    pub peak_memory: u64,
    /// Its standard error. Of a long one, the start and the end, with a line between that says so.
    pub stderr: Vec<u8>,
    /// The limit on its stack, in bytes, where the system has one.
    pub stack: Option<u64>,
    /// Whether its time limit counted CPU time alone.
    pub counts_cpu_alone: bool,
    /// Whether it was confined, and printed a message about an access that was refused.
    pub was_refused_access: bool,
}

impl Execution {
    /// A run that started no process, and is said to have computed for this time.
    pub fn unmeasured(ending: Ending, time: Duration) -> Self {
        Self {
            ending,
            wall: time,
            waited: Duration::ZERO,
            cpu: time,
            peak_memory: 0,
            stderr: Vec::new(),
            stack: None,
            counts_cpu_alone: false,
            was_refused_access: false,
        }
    }

    /// The wall time that it would have taken with the machine to itself. That is at least its CPU
    /// time over the cores that it could use.
    pub fn own_time(&self) -> Duration {
        self.wall.saturating_sub(self.waited)
    }

    /// The time that counts against the limit, or against the wall limit if it broke that.
    pub fn time_used(&self) -> Duration {
        match self.ending {
            Ending::Stalled => self.own_time(),
            _ if self.counts_cpu_alone => self.cpu,
            _ => self.own_time().min(self.cpu),
        }
    }

    /// Its exit status, if it ended by itself.
    pub fn status(&self) -> Option<i32> {
        match self.ending {
            Ending::Exited(status) => Some(status),
            Ending::Exception(code) => Some(code as i32),
            _ => None,
        }
    }

    /// The signal that ended it, unless that was ours.
    pub fn signal(&self) -> Option<i32> {
        if let Ending::Signalled(signal) = self.ending { Some(signal) } else { None }
    }

    /// Completes the sentence "The program …".
    pub fn describe_ending(&self) -> String {
        let (event, name) = match self.ending {
            Ending::Exited(status) => return format!("exited with status {status}"),
            Ending::TimedOut => return "ran out of time".into(),
            Ending::Stalled => return "neither computed nor ended".into(),
            Ending::OutOfMemory => return "used too much memory".into(),
            Ending::Flooded => return "printed too much".into(),
            Ending::Signalled(signal) => {
                (format!("was killed by signal {signal}"), system::crash_name(signal as u32))
            }
            Ending::Exception(code) => {
                (format!("raised exception {code:#010X}"), system::crash_name(code))
            }
        };
        name.map_or(event.clone(), |name| format!("{event} ({name})"))
    }
}
