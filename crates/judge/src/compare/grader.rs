//! Finds each case's answer in an output, and grades it.
//!
//! A line such as `11` or `Impossible` may be an answer in the solver's own words, or a debug line.
//! It is taken for stray text if the output gives that kind of answer in the judges' words too.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use dungeon_core::AnswerLine;

use super::claims::{self, Claim, Meaning};
use super::{ComparisonRule, Lines};

/// After so much stray text in a row, no answer is waited for any longer.
const MOST_STRAY_BYTES: usize = 64 << 20;

/// What is wrong with the output for one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It gives another answer.
    Wrong,
    /// It gives the right answer in other words, or with other text.
    Misworded,
    /// It has ended.
    Missing,
}

impl Flaw {
    /// A word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wrong => "wrong",
            Self::Misworded => "misworded",
            Self::Missing => "missing",
        }
    }
}

/// A case whose output is not the right line.
#[derive(Clone, Debug)]
pub(crate) struct Mismatch {
    /// What is wrong.
    pub(crate) flaw: Flaw,
    /// From 1. Surplus output has the number after the last case.
    pub(crate) case: u64,
    /// `None` where the output should have ended.
    pub(crate) expected: Option<AnswerLine>,
    /// What the output says, or `None` where it had ended.
    pub(crate) given: Option<Claim>,
    /// The line with its end, or `None` where the output had ended.
    pub(crate) actual: Option<Vec<u8>>,
}

#[derive(Debug)]
pub(super) struct Grader<R> {
    output: Lines<R>,
    rule: ComparisonRule,
    case: u64,
    expected: Option<AnswerLine>,
    /// The text of `expected`.
    right_line: Vec<u8>,
    /// The last line read, which is empty at the end of the output.
    line: Vec<u8>,
    /// What `line` says that no case has been compared with yet.
    claims: VecDeque<Claim>,
    /// Whether the output is known to use the judges' words for an escape, and for a trap.
    uses_judges_words: [bool; 2],
    has_looked_ahead: bool,
    /// The first stray text, after the place where it stands.
    pub(super) first_stray: Option<(Mismatch, Vec<u8>)>,
    /// Whether a line shows nothing but stray text.
    pub(super) has_stray_line: bool,
    /// Whether an answer is misworded, and not merely by stray text on its line.
    pub(super) has_other_wording: bool,
}

impl<R: BufRead> Grader<R> {
    pub(super) fn new(output: R, rule: ComparisonRule) -> Self {
        Self {
            output: Lines::new(output, rule),
            rule,
            case: 0,
            expected: None,
            right_line: Vec::new(),
            line: Vec::new(),
            claims: VecDeque::new(),
            uses_judges_words: [false; 2],
            has_looked_ahead: false,
            first_stray: None,
            has_stray_line: false,
            has_other_wording: false,
        }
    }

    /// Grades the next case, or with `None` the end of the output.
    #[inline(always)]
    pub(super) fn grade(&mut self, expected: Option<AnswerLine>) -> io::Result<Option<Mismatch>> {
        self.case += 1;
        self.expected = expected;
        if let Some(answer) = expected
            && let Some((line, len)) = answer.listed()
            && self.claims.is_empty()
            && self.output.skip_if_next(&line[..usize::from(*len)])?
        {
            self.uses_judges_words[kind(answer)] = true;
            return Ok(None);
        }
        self.grade_slowly(expected)
    }

    #[inline(never)]
    fn grade_slowly(&mut self, expected: Option<AnswerLine>) -> io::Result<Option<Mismatch>> {
        self.right_line.clear();
        expected.inspect(|answer| answer.append_to(&mut self.right_line));
        let mut blank_line = None;
        let mut stray_bytes = 0;
        while self.claims.is_empty() && self.output.read(&mut self.line)? {
            if !self.rule.accepts(&self.line, &self.right_line) {
                if self.line.trim_ascii().is_empty() {
                    blank_line.get_or_insert_with(|| self.mismatch(Flaw::Misworded));
                } else {
                    stray_bytes += self.line.len();
                    self.interpret(stray_bytes <= MOST_STRAY_BYTES)?;
                }
            } else if let Some(answer) = expected {
                self.uses_judges_words[kind(answer)] = true;
                return Ok(blank_line);
            }
        }
        Ok(match self.claims.pop_front() {
            None if expected.is_none() => blank_line,
            None => Some(Mismatch { given: None, ..self.mismatch(Flaw::Missing) }),
            Some(claim) if claim.is_none() || claim != expected => {
                Some(Mismatch { given: Some(claim), ..self.mismatch(Flaw::Wrong) })
            }
            Some(_) => blank_line.or_else(|| Some(self.mismatch(Flaw::Misworded))),
        })
    }

    /// Takes the claims and the stray text from a line that is not the right one.
    fn interpret(&mut self, may_be_stray: bool) -> io::Result<()> {
        let meaning = claims::read(&self.line);
        note_wording(&mut self.uses_judges_words, &meaning);
        let (claims, stray) = match meaning {
            Meaning::Verbatim(claims, stray) => (claims, stray.map(<[u8]>::to_vec)),
            Meaning::Reworded(claims) => (claims, None),
            Meaning::Unclear(claims) => {
                if may_be_stray && self.has_judges_words_for_expected()? {
                    self.has_stray_line |= self.line.iter().any(u8::is_ascii_graphic);
                    (Vec::new(), Some(self.line.trim_ascii().to_vec()))
                } else {
                    (claims, None)
                }
            }
        };
        self.claims = claims.into();
        match stray {
            None => self.has_other_wording = true,
            Some(text) if self.first_stray.is_none() => {
                self.first_stray = Some((self.mismatch(Flaw::Misworded), text));
            }
            Some(_) => {}
        }
        Ok(())
    }

    /// Whether the output uses the judges' words for the expected kind of answer, or after the last
    /// case for any.
    fn has_judges_words_for_expected(&mut self) -> io::Result<bool> {
        if !std::mem::replace(&mut self.has_looked_ahead, true) {
            for line in self.output.look_ahead()?.split(|&byte| byte == b'\n') {
                note_wording(&mut self.uses_judges_words, &claims::read(line));
            }
        }
        let uses = self.uses_judges_words;
        Ok(self.expected.map_or(uses.contains(&true), |answer| uses[kind(answer)]))
    }

    fn mismatch(&self, flaw: Flaw) -> Mismatch {
        let actual = (!self.line.is_empty()).then(|| self.line.clone());
        Mismatch {
            flaw,
            case: self.case,
            expected: self.expected,
            given: self.expected.map(Some),
            actual,
        }
    }
}

fn note_wording(uses_judges_words: &mut [bool; 2], meaning: &Meaning) {
    if let Meaning::Verbatim(claims, _) | Meaning::Reworded(claims) = meaning {
        claims.iter().flatten().for_each(|&answer| uses_judges_words[kind(answer)] = true);
    }
}

/// 0 for an escape, and 1 for a trap.
fn kind(answer: AnswerLine) -> usize {
    usize::from(answer.0.is_none())
}
