//! The judges' wording of an answer, in both directions.

use std::fmt;
use std::sync::LazyLock;

use crate::bits;

const BEFORE: &str = "Escaped in ";
const AFTER: &str = " minute(s).";
const TRAPPED: &str = "Trapped!";

/// The minutes of a case, or `None` if it is trapped. It displays as the judges word it, without
/// a line end.
///
/// ```
/// use dungeon_core::AnswerLine;
///
/// assert_eq!(AnswerLine(Some(11)).to_string(), "Escaped in 11 minute(s).");
/// assert_eq!(AnswerLine::parse(b"Trapped!"), Some(AnswerLine(None)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AnswerLine(pub Option<u64>);

/// The line of a trapped case, and then those for few minutes. Each is padded to one width and has
/// its length, so that it is copied without a branch.
static LINES: LazyLock<[([u8; 31], u8); 256]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let line = format!("{}\n", AnswerLine((index as u64).checked_sub(1)));
        let mut padded = [0; 31];
        padded[..line.len()].copy_from_slice(line.as_bytes());
        (padded, bits::low_byte(line.len() as u64))
    })
});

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

    /// Appends the line with its end, many times as fast as formatting it.
    #[doc(hidden)]
    #[inline(always)]
    pub fn append_to(self, text: &mut Vec<u8>) {
        let Some((padded, len)) = self.listed() else {
            return text.extend_from_slice(format!("{self}\n").as_bytes());
        };
        let end = text.len() + usize::from(*len);
        text.extend_from_slice(padded);
        text.truncate(end);
    }

    /// The line with its end and its length, from a table, unless the minutes are many.
    #[doc(hidden)]
    #[inline(always)]
    pub fn listed(self) -> Option<&'static ([u8; 31], u8)> {
        LINES.get(bits::to_usize(self.0.map_or(0, |minutes| minutes.min(255) + 1)))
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
