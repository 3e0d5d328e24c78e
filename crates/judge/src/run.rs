//! One judged run of a solver.

use std::borrow::Cow;
use std::io::Read;

use dungeon_core::{AnswerLine, Size};
use dungeon_run::Execution;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::cases::Cases;
use crate::compare::ComparisonRule;
use crate::error::Error;
use crate::executor::Executed;
use crate::{Checker, Difference, Verdict};

/// No right answer is longer than this.
pub(crate) const LINE_BYTES: u64 = 64;

/// Of a run that failed, this much output is kept, and a line more for each case up to the most.
const KEPT_BYTES: u64 = 256 << 10;
const MOST_KEPT_BYTES: u64 = 16 << 20;

/// In JSON, standard error has at most this many bytes.
const STDERR_BYTES: usize = 2048;

/// A solver's run on some cases, and its verdict. It serialises as a run of the JSON reports.
#[derive(Clone, Debug)]
pub struct Run {
    /// Its input, and the right answers.
    pub cases: Cases,
    /// The verdict.
    pub verdict: Verdict,
    /// How the process ended, and what it used.
    pub execution: Execution,
    /// For a wrong answer or a presentation error, where it is, unless only a validator sees it.
    pub difference: Option<Difference>,
    /// Unless it was accepted, what it printed, or the start of that if it is long.
    pub output: Vec<u8>,
    pub(crate) was_concurrent: bool,
}

impl Run {
    /// Gives the verdict, in memory that does not depend on the length of the output. What a
    /// validator has said, `is_valid`, overrules the comparison.
    pub(crate) fn judge(
        cases: &Cases,
        executed: Executed,
        rule: ComparisonRule,
        is_valid: Option<bool>,
    ) -> Result<Self, Error> {
        let Executed { execution, output: printed, was_concurrent } = executed;
        let (verdict, difference) = match Verdict::of(execution.ending) {
            Some(verdict) => (verdict, None),
            None if is_valid == Some(true) => (Verdict::Accepted, None),
            None => {
                let mut checker = Checker::with_rule(printed.read(0..u64::MAX)?, rule);
                cases.for_each_answer(|minutes| checker.expect(minutes))?;
                let difference = checker.finish()?;
                let otherwise = is_valid.map_or(Verdict::Accepted, |_| Verdict::WrongAnswer);
                (difference.as_ref().map_or(otherwise, |it| it.verdict), difference)
            }
        };
        let mut output = Vec::new();
        if verdict != Verdict::Accepted {
            let kept = MOST_KEPT_BYTES.min(KEPT_BYTES + LINE_BYTES * cases.len() as u64);
            printed.read(0..kept)?.read_to_end(&mut output)?;
        }
        Ok(Self { cases: cases.clone(), verdict, execution, difference, output, was_concurrent })
    }

    /// Keeps only the verdict, the figures and the number of the wrong case.
    pub fn forget_text(&mut self) {
        (self.output, self.execution.stderr) = (Vec::new(), Vec::new());
        if let Some(difference) = &mut self.difference {
            (difference.actual, difference.stray) = (None, None);
        }
    }

    /// Whether the verdict is AC.
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// Whether it ended by itself with status 0, so that its output decided the verdict.
    pub fn ended_well(&self) -> bool {
        Verdict::of(self.execution.ending).is_none()
    }

    /// The index of the case with the wrong line. Surplus output counts for the last case.
    pub fn wrong_case(&self) -> Option<usize> {
        Some((self.difference.as_ref()?.case as usize).min(self.cases.len()) - 1)
    }

    /// The lines of the output, without the white space at their ends.
    pub fn printed_lines(&self) -> Result<Vec<String>, Error> {
        let output = match self.verdict {
            Verdict::Accepted => Cow::Owned(self.cases.answer_text()?),
            _ => Cow::Borrowed(&self.output),
        };
        let text = String::from_utf8_lossy(&output);
        Ok(text.trim_end().lines().map(|line| line.trim_end().to_owned()).collect())
    }

    /// `None` unless the run ended well, and printed one well-worded answer for each case.
    pub fn printed_answers(&self) -> Result<Option<Vec<Option<u64>>>, Error> {
        let lines = self.printed_lines()?;
        if !self.ended_well() || lines.len() != self.cases.len() {
            return Ok(None);
        }
        Ok(lines.iter().map(|line| Some(AnswerLine::parse(line.as_bytes())?.0)).collect())
    }
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { verdict, execution, .. } = self;
        let size = self.wrong_case().and_then(|index| self.cases.size(index).ok());
        let amount = self.cases.amount();
        let difference = self.difference.as_ref();
        let actual = difference.and_then(|it| it.actual.as_deref());
        let actual = actual.map(|line| line.strip_suffix(b"\n").unwrap_or(line));

        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("verdict", verdict)?;
        fields.serialize_entry("cases", &amount.cases)?;
        fields.serialize_entry("cells", &amount.cells)?;
        fields.serialize_entry("bytes", &amount.bytes)?;
        fields.serialize_entry("case", &difference.map(|it| it.case))?;
        fields.serialize_entry("size", &size.map(Size::sides))?;
        fields.serialize_entry("expected", &difference.and_then(|it| it.expected.as_ref()))?;
        fields.serialize_entry("actual", &actual.map(String::from_utf8_lossy))?;
        fields.serialize_entry("status", &execution.status())?;
        fields.serialize_entry("signal", &execution.signal())?;
        fields.serialize_entry("seconds", &execution.time_used().as_secs_f64())?;
        fields.serialize_entry("peak_memory", &execution.peak_memory)?;
        fields.serialize_entry("stderr", &start_and_end(&execution.stderr))?;
        fields.end()
    }
}

fn start_and_end(bytes: &[u8]) -> String {
    const GAP: &[u8] = b"\n[...]\n";
    if bytes.len() <= STDERR_BYTES {
        return String::from_utf8_lossy(bytes).into();
    }
    let half = (STDERR_BYTES - GAP.len()) / 2;
    String::from_utf8_lossy(&[&bytes[..half], GAP, &bytes[bytes.len() - half..]].concat()).into()
}
