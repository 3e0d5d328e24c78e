//! Systems without process groups cannot supervise a solver, and say so.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use super::{Limits, Program, Run, RunError};

/// A runner, of which there is none here.
pub enum Runner {}

impl Runner {
    /// Always fails.
    pub fn new() -> Result<Self, RunError> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this needs a Unix system").into())
    }

    /// Cannot be called.
    pub fn scratch(&self) -> &Path {
        match *self {}
    }

    /// Cannot be called.
    pub fn run(&mut self, _: &Program, _: &Path, _: &Path, _: &Limits) -> Result<Run, RunError> {
        match *self {}
    }
}

/// Nobody asks.
pub fn supervise_if_asked() -> Option<ExitCode> {
    None
}

/// Ctrl-C keeps its usual effect.
pub fn catch_interrupts() -> io::Result<()> {
    Ok(())
}

/// No interrupt is ever caught.
pub fn interrupted() -> bool {
    false
}

/// No interrupt is ever caught.
pub fn resume_interrupt() {}

pub(super) fn signal_name(_: i32) -> Option<&'static str> {
    None
}
