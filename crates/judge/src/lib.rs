//! Says what is right in the Dungeon Master problem, and judges a solver by it.
//!
//! [`reference::answers`] is a solver that is short enough to trust by reading. [`compare`] judges
//! an output against answers, and [`Checker`] does so for answers that arrive one at a time.
//!
//! ```
//! use dungeon_judge::{Rule, Verdict, compare, reference};
//!
//! let input = "1 1 3\nS.E\n\n1 1 3\nS#E\n\n0 0 0\n";
//! let answers: Vec<_> = reference::answers(input.as_bytes()).collect::<Result<_, _>>()?;
//! assert_eq!(answers, [Some(2), None]);
//!
//! let output = "Escaped in 2 minute(s).\nTrapped\n";
//! let difference = compare(output.as_bytes(), answers, Rule::Lenient)?.expect("a `!` is missing");
//! assert_eq!((difference.verdict, difference.case), (Verdict::PresentationError, 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To look for a case on which a solver fails, see the crate `dungeon-stress`.

mod answers;
mod cases;
mod check;
mod compare;
mod error;
mod executor;
mod harness;
mod oracle;
pub mod reference;
mod run;
mod submission;
#[cfg(any(test, feature = "testing"))]
#[doc(hidden)]
pub mod testing;
mod verdict;
#[doc(hidden)]
pub mod wording;

pub use compare::{Checker, Difference, Rule, compare};
pub use verdict::Verdict;

/// What the sibling crates need. Nothing here is promised to stay.
///
/// A `Submission` has a `Harness`, which takes `Cases` and gives a `Run`. The harness gets right
/// answers from an `Oracle`, and has an `Executor` start the program. `Check` judges an output that
/// was made elsewhere.
#[doc(hidden)]
pub mod internal {
    pub use crate::answers::{StoredAnswers, is_case_file};
    pub use crate::cases::{Amount, Bytes, Cases, answer_text, case_text};
    pub use crate::check::{BadCase, Check, CheckReport, SecondOpinion, Shift};
    pub use crate::compare::{ComparisonRule, Validator};
    pub use crate::error::{Error, unless_stopped};
    pub use crate::executor::{Executed, Executor, Job, Processes};
    pub use crate::harness::Harness;
    pub use crate::oracle::{
        HELPER_TIMEOUTS, Helper, MOST_CONFIRMED_CELLS, Oracle, reference_minutes,
    };
    pub use crate::run::Run;
    pub use crate::submission::{Submission, as_argument};
}
