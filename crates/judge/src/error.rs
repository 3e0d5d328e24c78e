//! What keeps a solver from being judged. No solver is to blame for any of it.

use std::{env, io};

use dungeon_core::OutOfMemory;
use dungeon_run::RunError;

use crate::oracle::HelperError;

/// Why there is no verdict.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user asked to stop.
    #[error("interrupted")]
    Interrupted,
    /// The harness's deadline has passed.
    #[error("the time ran out")]
    OutOfTime,
    /// A program could not be run.
    #[error(transparent)]
    Run(RunError),
    /// A temporary file could not be written or read.
    #[error("cannot use the temporary folder {}: {}", env::temp_dir().display(), .0)]
    Scratch(io::Error),
    /// The engine could not read the case file with this name.
    #[error("{0}: {1}")]
    Read(String, dungeon_engine::Error),
    /// A file of the user's is not as it must be. This is its name, and the problem.
    #[error("{0}: {1}")]
    File(String, String),
    /// Our own cases could not be made.
    #[error(transparent)]
    Generate(#[from] dungeon_generate::Error),
    /// A case could not be solved.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    /// The user's reference or generator failed.
    #[error(transparent)]
    Helper(#[from] Box<HelperError>),
    /// The engine and the reference solver disagree, which is a bug in one of them.
    #[error("this is a bug in dungeon: the engine {0}")]
    Engine(String),
    /// Any other reason, as a sentence.
    #[error("{0}")]
    Other(String),
}

impl Error {
    /// Whether the deadline or the user ended the work, so that what it found so far stands.
    pub fn is_stop(&self) -> bool {
        matches!(self, Self::Interrupted | Self::OutOfTime)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Scratch(error)
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Interrupted => Self::Interrupted,
            error => Self::Run(error),
        }
    }
}

/// `None` if the deadline or the user ended the work.
pub fn unless_stopped<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.is_stop() => Ok(None),
        result => result.map(Some),
    }
}
