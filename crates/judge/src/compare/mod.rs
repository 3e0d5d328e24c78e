//! The one rule by which every command compares an output with the answers.
//!
//! An output passes if its lines are the right ones, by a [`ComparisonRule`]. The rest of this
//! module explains a failure: it tells a wrong answer from a wrong wording, and both from text that
//! is no answer at all, such as a prompt or a debug line.
//!
//! Only a package's own [`Validator`] can overrule it.

mod claims;
mod grader;
mod lines;
mod validator;

use std::io::{self, BufRead};

pub(crate) use claims::Claim;
use dungeon_core::AnswerLine;
use grader::Grader;
pub(crate) use grader::{Flaw, Mismatch};
pub use lines::ComparisonRule;
pub(crate) use lines::Lines;
pub use validator::Validator;

use crate::Verdict;

/// How closely an output must follow the judges' wording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// CRLF, trailing spaces, trailing empty lines, a missing last line end, a UTF-8 byte-order
    /// mark and a closing Ctrl-Z all pass.
    #[default]
    Lenient,
    /// Every byte counts.
    Exact,
}

/// The first wrong answer or, if there is none, the first stray text or wrong wording.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// [`Verdict::WrongAnswer`] or [`Verdict::PresentationError`].
    pub verdict: Verdict,
    /// The case, from 1. Surplus output has the number after the last case.
    pub case: u64,
    /// The right line, or `None` where the output should have ended.
    pub expected: Option<String>,
    /// The line as it was printed, with its line end, or `None` where the output had ended.
    pub actual: Option<Vec<u8>>,
    /// The first text that is not an answer, if any came before the comparison ended.
    #[doc(hidden)]
    pub stray: Option<StrayText>,
}

/// Text in an output that is not an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StrayText {
    /// Without white space at its ends.
    pub text: Vec<u8>,
    /// Whether the output would pass without such text.
    pub answers_are_right: bool,
}

/// Compares an output with all the answers. `None` means that it is accepted.
pub fn compare(
    output: impl BufRead,
    answers: impl IntoIterator<Item = Option<u64>>,
    rule: Rule,
) -> io::Result<Option<Difference>> {
    let mut checker = Checker::new(output, rule);
    answers.into_iter().try_for_each(|minutes| checker.expect(minutes))?;
    checker.finish()
}

/// Compares an output with answers that arrive one at a time, in constant memory.
#[derive(Debug)]
pub struct Checker<R> {
    grader: Grader<R>,
    first_wrong: Option<Mismatch>,
    first_misworded: Option<Mismatch>,
}

impl<R: BufRead> Checker<R> {
    /// Starts at the first line of `output`.
    pub fn new(output: R, rule: Rule) -> Self {
        Self::with_rule(output, rule.into())
    }

    pub(crate) fn with_rule(output: R, rule: ComparisonRule) -> Self {
        Self { grader: Grader::new(output, rule), first_wrong: None, first_misworded: None }
    }

    /// Compares the next case, which takes `minutes` or is trapped.
    pub fn expect(&mut self, minutes: Option<u64>) -> io::Result<()> {
        if !self.is_wrong() {
            self.grade(Some(AnswerLine(minutes)))?;
        }
        Ok(())
    }

    /// Compares the next case, even after a wrong one. `None` expects the end of the output.
    #[inline(always)]
    pub(crate) fn grade(&mut self, expected: Option<AnswerLine>) -> io::Result<Option<Mismatch>> {
        let mismatch = self.grader.grade(expected)?;
        if let Some(mismatch) = &mismatch {
            let first = match mismatch.flaw {
                Flaw::Misworded => &mut self.first_misworded,
                Flaw::Wrong | Flaw::Missing => &mut self.first_wrong,
            };
            first.get_or_insert_with(|| mismatch.clone());
        }
        Ok(mismatch)
    }

    /// Whether a wrong answer has been met, so that later cases cannot change the result.
    pub(crate) fn is_wrong(&self) -> bool {
        self.first_wrong.is_some()
    }

    /// Checks that the output ends here. `None` means that it is accepted.
    pub fn finish(mut self) -> io::Result<Option<Difference>> {
        if !self.is_wrong() {
            self.grade(None)?;
        }
        Ok(self.into_difference())
    }

    pub(crate) fn into_difference(self) -> Option<Difference> {
        let Grader { first_stray, has_stray_line, has_other_wording, .. } = self.grader;
        let is_wrong = self.first_wrong.is_some();
        let (stray_place, stray_text) = first_stray.unzip();
        // Judges call a line too many a wrong answer, whatever it says.
        let mismatch = if has_stray_line {
            self.first_wrong.or(stray_place)
        } else {
            self.first_wrong.or(self.first_misworded).or(stray_place)
        }?;
        let verdict = if is_wrong || has_stray_line {
            Verdict::WrongAnswer
        } else {
            Verdict::PresentationError
        };
        let answers_are_right = !is_wrong && !has_other_wording;
        Some(Difference {
            verdict,
            case: mismatch.case,
            expected: mismatch.expected.map(|answer| answer.to_string()),
            actual: mismatch.actual,
            stray: stray_text.map(|text| StrayText { text, answers_are_right }),
        })
    }
}
