//! The hardware that a benchmark ran on, as far as the system tells.

use std::env::consts;
use std::{fmt, thread};

use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Hardware {
    os: String,
    architecture: String,
    cpu: Option<String>,
    /// The threads that this process may run at once.
    pub cores: usize,
    memory_bytes: Option<u64>,
}

impl Hardware {
    pub(super) fn this() -> Self {
        let (cpu, memory_bytes) = cpu_and_memory();
        Self {
            os: consts::OS.into(),
            architecture: consts::ARCH.into(),
            cpu,
            cores: thread::available_parallelism().map_or(1, usize::from),
            memory_bytes,
        }
    }
}

#[cfg(target_os = "linux")]
fn cpu_and_memory() -> (Option<String>, Option<u64>) {
    use procfs::{CpuInfo, Current, Meminfo};
    let cpu = CpuInfo::current().ok().and_then(|info| info.model_name(0).map(String::from));
    (cpu, Meminfo::current().ok().map(|info| info.mem_total))
}

#[cfg(not(target_os = "linux"))]
fn cpu_and_memory() -> (Option<String>, Option<u64>) {
    (None, None)
}

impl fmt::Display for Hardware {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { os, architecture, cpu, cores, .. } = self;
        let cpu = cpu.as_deref().unwrap_or("unknown CPU");
        let plural = if *cores == 1 { "" } else { "s" };
        write!(f, "{cpu}, {cores} core{plural}, {os} on {architecture}")
    }
}
