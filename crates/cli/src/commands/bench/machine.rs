//! The hardware that a benchmark ran on, as far as the system tells.

use std::env::consts;
use std::{fmt, fs, thread};

use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Machine {
    os: String,
    architecture: String,
    cpu: Option<String>,
    /// The threads that this process may run at once.
    pub(super) cores: usize,
    memory_bytes: Option<u64>,
}

impl Machine {
    pub(super) fn this() -> Self {
        let kibibytes = |text: String| text.strip_suffix(" kB")?.parse::<u64>().ok();
        Self {
            os: consts::OS.into(),
            architecture: consts::ARCH.into(),
            cpu: field("/proc/cpuinfo", "model name"),
            cores: thread::available_parallelism().map_or(1, usize::from),
            memory_bytes: field("/proc/meminfo", "MemTotal").and_then(kibibytes).map(|k| k << 10),
        }
    }
}

/// The value in the first `name: value` line of a file.
fn field(path: &str, name: &str) -> Option<String> {
    let text = fs::read_to_string(path).ok()?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    fields.find(|field| field.0.trim() == name).map(|field| field.1.trim().into())
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { os, architecture, cpu, cores, .. } = self;
        let (cpu, plural) =
            (cpu.as_deref().unwrap_or("unknown CPU"), if *cores == 1 { "" } else { "s" });
        write!(f, "{cpu}, {cores} core{plural}, {os} on {architecture}")
    }
}
