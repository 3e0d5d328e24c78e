//! The judges' wording of an answer, in both directions.

use std::fmt;

const BEFORE: &str = "Escaped in ";
const AFTER: &str = " minute(s).";
const TRAPPED: &str = "Trapped!";

/// The minutes of a case, or `None` if it is trapped. It displays as the judges word it, without
/// a line end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnswerLine(pub Option<u64>);

impl AnswerLine {
    /// Reads a line without its end.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let line = str::from_utf8(line).ok()?;
        if line == TRAPPED {
            return Some(Self(None));
        }
        let minutes = line.strip_prefix(BEFORE)?.strip_suffix(AFTER)?.parse().ok()?;
        Some(Self(Some(minutes)))
    }

    /// Appends the line with its end, several times as fast as formatting it.
    #[inline]
    pub fn append_to(self, text: &mut Vec<u8>) {
        match self.0 {
            Some(minutes) => {
                text.extend_from_slice(BEFORE.as_bytes());
                text.extend_from_slice(itoa::Buffer::new().format(minutes).as_bytes());
                text.extend_from_slice(AFTER.as_bytes());
            }
            None => text.extend_from_slice(TRAPPED.as_bytes()),
        }
        text.push(b'\n');
    }
}

impl fmt::Display for AnswerLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(minutes) => write!(f, "{BEFORE}{minutes}{AFTER}"),
            None => f.write_str(TRAPPED),
        }
    }
}
