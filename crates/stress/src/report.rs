//! What came of testing one solver, for every command.

use std::time::Duration;

use dungeon_judge::Verdict;
use dungeon_judge::internal::{Error, Harness, Submission};
use dungeon_judge::wording::time;
use dungeon_run::{BuildFailure, Interrupts};
use serde::{Serialize, Serializer};

use crate::failure::Failure;

/// That of every JSON report. Fields may be added to a version, but never removed or changed.
pub const FORMAT_VERSION: u32 = 1;

/// A JSON report: the format's version, and the fields of `body`.
#[derive(Serialize)]
struct Versioned<T> {
    format_version: u32,
    #[serde(flatten)]
    body: T,
}

/// The fields of `body`, after the format's version.
pub fn versioned(body: impl Serialize) -> impl Serialize {
    Versioned { format_version: FORMAT_VERSION, body }
}

/// One solver's report. It serialises as its JSON, with the fields of `details`.
#[derive(Serialize)]
pub struct Report<T> {
    format_version: u32,
    /// `None` where nothing, or too little, was tested.
    pub verdict: Option<Verdict>,
    /// The solver's name.
    pub solver: String,
    /// Whether the user ended the test.
    pub interrupted: bool,
    /// What is particular to the command.
    #[serde(flatten)]
    pub details: T,
    /// The failure that was looked into.
    pub failure: Option<Failure>,
    /// Sentences on what does not change the verdict.
    pub notes: Vec<String>,
    /// Whether a run failed after the sandbox had refused it something.
    pub refused_access: bool,
    /// The compiler's text, if the verdict is CE.
    pub compile_errors: Option<String>,
    /// What went wrong on our side.
    #[serde(serialize_with = "as_text")]
    pub error: Option<Error>,
}

impl<T> Report<T> {
    /// Has `test` fill in the report, unless the solver could not be built. An error that it
    /// returns becomes part of the report.
    pub fn of(
        submission: &Submission,
        details: T,
        test: impl FnOnce(&mut Self, &Harness) -> Result<(), Error>,
    ) -> Self {
        let mut report = Self {
            format_version: FORMAT_VERSION,
            verdict: None,
            solver: submission.name.clone(),
            interrupted: false,
            details,
            failure: None,
            notes: Vec::new(),
            refused_access: false,
            compile_errors: None,
            error: None,
        };
        match &submission.harness {
            Ok(harness) => {
                report.error = test(&mut report, harness).err();
                report.refused_access = harness.was_refused_access();
            }
            Err(BuildFailure::Error(message)) => report.error = Some(Error::Other(message.clone())),
            Err(BuildFailure::Source(errors)) => {
                report.verdict = Some(Verdict::CompileError);
                report.compile_errors = Some(errors.clone());
            }
        }
        report.notes.splice(..0, submission.notes());
        report.interrupted = Interrupts::caught();
        report
    }

    /// Takes the failure and its verdict.
    pub fn fail(&mut self, failure: Failure) {
        self.verdict = Some(failure.verdict());
        self.failure = Some(failure);
    }

    /// Says so if a solver that passed came near the limit.
    pub fn note_slowest(&mut self, slowest: Duration, limit: Duration) {
        if self.verdict == Some(Verdict::Accepted) && slowest > limit / 2 {
            let (slowest, limit) = (time(slowest), time(limit));
            self.notes
                .push(format!("its slowest run took {slowest}, over half the limit of {limit}"));
        }
    }
}

fn as_text<S: Serializer>(error: &Option<Error>, serializer: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(Error::to_string).serialize(serializer)
}

/// Serialises a time as a number of seconds.
pub fn as_seconds<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(time.as_secs_f64())
}
