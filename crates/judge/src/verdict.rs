//! What a judge says of a run.

use std::fmt;

use dungeon_run::Ending;

/// The outcome of running a solver on a file. It displays and serialises as its usual abbreviation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// AC: every answer is right.
    Accepted,
    /// WA: an answer is wrong, missing or surplus.
    WrongAnswer,
    /// PE: the numbers are right and the wording is not.
    PresentationError,
    /// RTE: a signal or an exception ended the solver, or its exit status was not 0.
    RuntimeError,
    /// TLE: it ran for too long.
    TimeLimitExceeded,
    /// MLE: it kept too much memory resident.
    MemoryLimitExceeded,
    /// OLE: it printed too much.
    OutputLimitExceeded,
    /// CE: its source could not be built.
    CompileError,
}

impl Verdict {
    /// The verdict on a run, unless it ended well and its output decides.
    pub(crate) fn of(ending: Ending) -> Option<Self> {
        match ending {
            Ending::Exited(0) => None,
            Ending::Exited(_) | Ending::Signalled(_) | Ending::Exception(_) => {
                Some(Self::RuntimeError)
            }
            Ending::TimedOut | Ending::Stalled => Some(Self::TimeLimitExceeded),
            Ending::OutOfMemory => Some(Self::MemoryLimitExceeded),
            Ending::Flooded => Some(Self::OutputLimitExceeded),
        }
    }

    /// The verdict in words, such as `wrong answer`.
    pub fn description(self) -> &'static str {
        self.names().1
    }

    /// Whether time or memory ran out, which enough cases can cause in a correct solver too.
    #[doc(hidden)]
    pub fn is_over_limit(self) -> bool {
        matches!(self, Self::TimeLimitExceeded | Self::MemoryLimitExceeded)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::PresentationError => ("PE", "presentation error"),
            Self::RuntimeError => ("RTE", "run-time error"),
            Self::TimeLimitExceeded => ("TLE", "time limit exceeded"),
            Self::MemoryLimitExceeded => ("MLE", "memory limit exceeded"),
            Self::OutputLimitExceeded => ("OLE", "output limit exceeded"),
            Self::CompileError => ("CE", "compile error"),
        }
    }
}

impl serde::Serialize for Verdict {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.names().0)
    }
}
