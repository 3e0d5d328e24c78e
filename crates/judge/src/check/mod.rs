//! Judging an output file against cases that are solved as they come, in constant memory.

mod second_opinion;
mod shift;

use std::io::{self, BufRead};
use std::ops::RangeInclusive;

use dungeon_core::{AnswerLine, Dungeon, Size};
pub use second_opinion::SecondOpinion;
pub use shift::Shift;
use shift::{Pair, ShiftFinder};

use crate::compare::{ComparisonRule, Flaw, Mismatch};
use crate::error::Error;
use crate::oracle::disagreement;
use crate::wording::{actual_line, count};
use crate::{Checker, Difference, Rule, Verdict};

/// A report lists this many bad cases.
const MOST_LISTED: usize = 20;

/// Why an output could not be judged. No solver is to blame.
#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error("cannot read {0}")]
    Read(String, #[source] io::Error),
    /// Its name, and the rest of a sentence about it.
    #[error("{0} {1}")]
    AnswerFile(String, String),
}

/// How an output compares with the answers.
#[derive(Debug, Default)]
pub struct CheckReport {
    /// The cases that were compared.
    pub cases: u64,
    /// Those with another answer.
    pub wrong: u64,
    /// Those with the right answer in other words.
    pub misworded: u64,
    /// Those before which the output had ended.
    pub missing: u64,
    /// The first of the cases that are not right.
    pub bad_cases: Vec<BadCase>,
    /// The first line after the last case that gives a further answer.
    pub surplus: Option<Vec<u8>>,
    /// Whether the wrong answers are right ones out of step.
    pub shift: Option<Shift>,
    /// What decides the verdict, unless the output is accepted.
    pub difference: Option<Difference>,
    /// The number and the right answer of each wrong case that the report shows.
    blamed: Vec<(u64, Option<u64>)>,
}

/// A case whose output is not right.
#[derive(Clone, Debug)]
pub struct BadCase {
    /// From 1.
    pub number: u64,
    /// Its sides.
    pub size: Size,
    /// What is wrong.
    pub flaw: Flaw,
    /// The right answer.
    pub expected: AnswerLine,
    /// The line with its end, unless it is missing.
    pub actual: Option<Vec<u8>>,
}

impl CheckReport {
    /// The verdict on the whole output.
    pub fn verdict(&self) -> Verdict {
        self.difference.as_ref().map_or(Verdict::Accepted, |difference| difference.verdict)
    }

    /// The cases with the right line.
    pub fn right(&self) -> u64 {
        self.cases - self.wrong - self.misworded - self.missing
    }

    /// The first and the last of the cases that [`confirm`](Self::confirm) wants to see.
    pub fn cases_to_confirm(&self) -> Option<RangeInclusive<u64>> {
        Some(self.blamed.first()?.0..=self.blamed.last()?.0)
    }

    /// Has the reference solver repeat this case, if the report calls its answer wrong.
    pub fn confirm(&self, number: u64, case: &Dungeon) -> Result<(), Error> {
        let blamed = self.blamed.iter().find(|blamed| blamed.0 == number);
        match blamed.and_then(|&(_, minutes)| disagreement(case, minutes)) {
            Some(problem) => Err(Error::Engine(problem)),
            None => Ok(()),
        }
    }
}

/// One output that is being judged.
pub struct Check<R> {
    checker: Checker<R>,
    output_name: String,
    /// The name and the rest of the answer file, if there is one.
    stated: Option<(String, Checker<R>)>,
    compares_all: bool,
    shifts: ShiftFinder,
    report: CheckReport,
}

impl<R: BufRead> Check<R> {
    /// Unless it `compares_all`, it stops at the first wrong or missing answer.
    pub fn new(output: R, output_name: String, rule: ComparisonRule, compares_all: bool) -> Self {
        let checker = Checker::with_rule(output, rule);
        Self {
            checker,
            output_name,
            stated: None,
            compares_all,
            shifts: ShiftFinder::default(),
            report: CheckReport::default(),
        }
    }

    /// Adds an answer file, which must agree with the right answers.
    pub fn require_answers(&mut self, answers: R, name: String) {
        self.stated = Some((name, Checker::new(answers, Rule::Lenient)));
    }

    /// Compares the next case, and gives it back unless it is right.
    pub fn add(&mut self, size: Size, minutes: Option<u64>) -> Result<Option<BadCase>, CheckError> {
        let expected = AnswerLine(minutes);
        let was_right = !self.checker.is_wrong();
        let mismatch = self.grade(Some(expected))?;
        let right = Some(Some(expected));
        self.shifts.push(Pair { right, given: mismatch.as_ref().map_or(right, |it| it.given) });
        let report = &mut self.report;
        report.cases += 1;
        let Some(Mismatch { flaw, actual, .. }) = mismatch else { return Ok(None) };
        match flaw {
            Flaw::Wrong => report.wrong += 1,
            Flaw::Misworded => report.misworded += 1,
            Flaw::Missing => report.missing += 1,
        }
        let bad = BadCase { number: report.cases, size, flaw, expected, actual };
        let is_listed = report.bad_cases.len() < MOST_LISTED;
        if is_listed {
            report.bad_cases.push(bad.clone());
        }
        if flaw == Flaw::Wrong && (is_listed || was_right) {
            report.blamed.push((report.cases, minutes));
        }
        Ok(Some(bad))
    }

    /// Whether it wants no further case.
    pub fn has_stopped(&self) -> bool {
        !self.compares_all && self.checker.is_wrong()
    }

    /// Checks that the output and the answer file end with the cases.
    pub fn finish(mut self) -> Result<CheckReport, CheckError> {
        for _ in 0..=shift::MOST_LINES {
            if self.has_stopped() {
                break;
            }
            let surplus = self.grade(None)?.filter(|it| it.flaw == Flaw::Wrong);
            self.shifts.push(Pair { right: None, given: surplus.as_ref().and_then(|it| it.given) });
            let Some(Mismatch { actual, .. }) = surplus else {
                self.report.shift = self.shifts.finish();
                break;
            };
            self.report.surplus = self.report.surplus.or(actual);
        }
        self.close_answer_file()?;
        Ok(CheckReport { difference: self.checker.into_difference(), ..self.report })
    }

    /// Compares both files with the next answer, which is `None` after the last case.
    #[inline(always)]
    fn grade(&mut self, right: Option<AnswerLine>) -> Result<Option<Mismatch>, CheckError> {
        if let Some((file, stated)) = &mut self.stated {
            let mismatch = stated.grade(right).map_err(|it| CheckError::Read(file.clone(), it))?;
            if mismatch.is_some() {
                self.close_answer_file()?;
            }
        }
        self.checker.grade(right).map_err(|error| CheckError::Read(self.output_name.clone(), error))
    }

    /// Fails if the answer file has said anything but the answers so far.
    fn close_answer_file(&mut self) -> Result<(), CheckError> {
        let Some((file, stated)) = self.stated.take() else { return Ok(()) };
        let Some(Difference { case, expected, actual, .. }) = stated.into_difference() else {
            return Ok(());
        };
        let problem = match (expected, actual.as_deref()) {
            (None, _) => format!("has more answers than the {}", count(case - 1, "case")),
            (_, None) => format!("has no answer for case {case}"),
            (Some(right), line) => {
                format!("is wrong in case {case}: it says `{}`, not `{right}`", actual_line(line))
            }
        };
        Err(CheckError::AnswerFile(file, problem))
    }
}
