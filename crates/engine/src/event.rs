//! What a run reports.

use std::io;

use dungeon_core::{Dungeon, Fault, OutOfMemory, Place, Route, Size, Solver, Warning};

/// One thing that a run tells its sink.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<T> {
    /// A sound case.
    Case {
        /// Its number, from 1. In a shard, cases count from the beginning of the shard.
        number: u64,
        /// What came of it.
        value: T,
    },
    /// A faulty case, under [`Options::keep_going`](crate::Options::keep_going).
    Invalid(Fault),
    /// Something doubtful. Each kind comes once, at its first place.
    Warning(Warning),
    /// How far the run has come. When and how often this is sent varies.
    Progress {
        /// The bytes of text dealt with.
        done: u64,
        /// The bytes of text in all, if that is known.
        total: Option<u64>,
    },
    /// The run is about to wait for a slow input, so a sink that buffers should flush.
    Waiting,
}

impl<T> Event<T> {
    /// The same event, with another value if it is a case.
    #[doc(hidden)]
    #[inline(always)]
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Event<U> {
        match self {
            Self::Case { number, value } => Event::Case { number, value: convert(value) },
            Self::Invalid(fault) => Event::Invalid(fault),
            Self::Warning(warning) => Event::Warning(warning),
            Self::Progress { done, total } => Event::Progress { done, total },
            Self::Waiting => Event::Waiting,
        }
    }
}

/// The solution of one case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The sides of the dungeon.
    pub size: Size,
    /// The fewest minutes to the exit, or `None` if the start is trapped.
    pub minutes: Option<u64>,
    /// A shortest route, if there is one and [`Options::route`](crate::Options::route) is set.
    pub route: Option<Route>,
}

impl Answer {
    pub(crate) fn with_route(solver: &mut Solver, dungeon: &Dungeon) -> Result<Self, OutOfMemory> {
        let route = solver.route(dungeon)?;
        Ok(Self { size: dungeon.size(), minutes: route.as_ref().map(Route::minutes), route })
    }
}

/// The totals of a run that came to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The sound cases that the sink was given.
    pub cases: u64,
    /// The faulty cases that the sink was given.
    pub invalid: u64,
    /// The bytes of text read, after any decompression.
    pub bytes: u64,
    /// Whether the text ran out before its `0 0 0`.
    #[doc(hidden)]
    pub is_unterminated: bool,
}

/// Why a run stopped early.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read, or is a corrupt archive.
    #[error("{0}")]
    Read(io::Error),
    /// A case is faulty.
    #[error(transparent)]
    Fault(Fault),
    /// The sink returned this error.
    #[error(transparent)]
    Sink(io::Error),
    /// A case did not fit in memory.
    #[error("there is not enough memory for case {case}")]
    OutOfMemory {
        /// Its number.
        case: u64,
    },
    /// The input ended before the last of [`Options::cases`](crate::Options::cases).
    #[error("there is no case {wanted}: the input has {found}")]
    NoSuchCase {
        /// The first number that is missing.
        wanted: u64,
        /// The number of cases in the input.
        found: u64,
    },
    /// The shards of this input, joined, would not equal a whole run, for the reason given.
    #[error("cannot take a shard: {0}")]
    Unshardable(&'static str),
    /// The cases end at this place, and yet another follows.
    #[doc(hidden)]
    #[error(
        "{0}: more cases follow the end of the first set, and would be lost; to join files, name each of them: 'dungeon fmt a.in b.in'"
    )]
    CasesAfterEnd(Place),
    /// The input is an archive, where a validator was told to take none.
    #[doc(hidden)]
    #[error("it is compressed, and a judge would hand it to solvers as it is")]
    Compressed,
}
