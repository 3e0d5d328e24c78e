//! The one rule by which every command compares an output with the answers.
//!
//! Lines are compared as text until one differs. From there on only their meaning is compared,
//! which tells a presentation error (every number is right) from a wrong answer.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use crate::Verdict;
use crate::answer::{answer_line, read_line, write_answer};

/// How closely an output must follow the judges' wording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// CRLF, trailing spaces, trailing empty lines and a missing last line end all pass.
    #[default]
    Lenient,
    /// Every byte counts.
    Exact,
}

/// The first wrong answer or, if there is none, the first wrong wording.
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
    output: R,
    rule: Rule,
    case: u64,
    /// The last line read, which is empty at the end of the output.
    line: Vec<u8>,
    right_line: Vec<u8>,
    /// What `line` says that no case has been compared with yet.
    claims: VecDeque<Claim>,
    difference: Option<Difference>,
}

impl<R: BufRead> Checker<R> {
    /// Starts at the first line of `output`.
    pub fn new(output: R, rule: Rule) -> Self {
        let (line, right_line, claims) = Default::default();
        Self { output, rule, case: 0, line, right_line, claims, difference: None }
    }

    /// Compares the next case, which takes `minutes` or is trapped.
    pub fn expect(&mut self, minutes: Option<u64>) -> io::Result<()> {
        if self.is_wrong() {
            return Ok(());
        }
        self.case += 1;
        if self.difference.is_none() {
            read_line(&mut self.output, &mut self.line)?;
            if self.line_is(minutes) {
                return Ok(());
            }
            self.record(Verdict::PresentationError, Some(answer_line(minutes)));
            self.claims = claims(&self.line);
        }
        if self.next_claim()? != Some(Claim::Answer(minutes)) {
            self.record(Verdict::WrongAnswer, Some(answer_line(minutes)));
        }
        Ok(())
    }

    /// Whether a wrong answer has been met, so that later cases cannot change the result.
    #[doc(hidden)]
    pub fn is_wrong(&self) -> bool {
        self.difference.as_ref().is_some_and(|found| found.verdict == Verdict::WrongAnswer)
    }

    /// Checks that the output ends here. `None` means that it is accepted.
    pub fn finish(mut self) -> io::Result<Option<Difference>> {
        self.case += 1;
        if self.difference.is_none() && read_line(&mut self.output, &mut self.line)? {
            self.claims = claims(&self.line);
            if self.rule == Rule::Exact {
                self.record(Verdict::PresentationError, None);
            }
        }
        if !self.is_wrong() && self.next_claim()?.is_some() {
            self.record(Verdict::WrongAnswer, None);
        }
        Ok(self.difference)
    }

    fn line_is(&mut self, minutes: Option<u64>) -> bool {
        self.right_line.clear();
        write_answer(&mut self.right_line, minutes);
        match self.rule {
            Rule::Exact => self.line == self.right_line,
            Rule::Lenient => self.line.trim_ascii_end() == self.right_line.trim_ascii_end(),
        }
    }

    fn next_claim(&mut self) -> io::Result<Option<Claim>> {
        while self.claims.is_empty() && read_line(&mut self.output, &mut self.line)? {
            self.claims = claims(&self.line);
        }
        Ok(self.claims.pop_front())
    }

    fn record(&mut self, verdict: Verdict, expected: Option<String>) {
        let actual = (!self.line.is_empty()).then(|| self.line.clone());
        self.difference = Some(Difference { verdict, case: self.case, expected, actual });
    }
}

/// What a piece of output means, whatever its wording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Claim {
    Answer(Option<u64>),
    Nonsense,
}

/// Each number in a line claims that many minutes, and each "trap" claims that there is no route.
/// A number before a colon is a label, as in `Case 1:`.
fn claims(line: &[u8]) -> VecDeque<Claim> {
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'-';
    let mut claims = VecDeque::new();
    let mut pieces = line.chunk_by(|a, b| is_numeric(a) == is_numeric(b)).peekable();
    while let Some(piece) = pieces.next() {
        if !piece.iter().any(u8::is_ascii_digit) {
            let traps = piece.windows(4).filter(|word| word.eq_ignore_ascii_case(b"trap"));
            claims.extend(traps.map(|_| Claim::Answer(None)));
        } else if !pieces.peek().is_some_and(|next| next.starts_with(b":")) {
            let minutes = String::from_utf8_lossy(piece).parse();
            claims.push_back(minutes.map_or(Claim::Nonsense, |n| Claim::Answer(Some(n))));
        }
    }
    if claims.is_empty() && !line.trim_ascii().is_empty() {
        claims.push_back(Claim::Nonsense);
    }
    claims
}
