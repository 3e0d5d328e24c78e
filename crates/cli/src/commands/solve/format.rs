//! Answers as the judges' lines, JSON lines or CSV.
//!
//! The workers write each line. They do not know a case's number, so a line of JSON or CSV gets
//! its first two fields only when it is printed.

use std::io::Write;

use dungeon_core::internal::AnswerLine;
use dungeon_core::{Dungeon, OutOfMemory, Route, Size, Solver};

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Format {
    /// 'Escaped in 11 minute(s).' or 'Trapped!'
    #[default]
    Judge,
    /// A JSON object for each case: file, case, size and minutes
    Jsonl,
    /// file,case,levels,rows,columns,minutes
    Csv,
}

impl Format {
    /// Solves a case, and appends its line.
    pub(super) fn append_line(
        self,
        with_route: bool,
        solver: &mut Solver,
        dungeon: &Dungeon,
        text: &mut Vec<u8>,
    ) -> Result<(), OutOfMemory> {
        let route = if with_route { solver.route(dungeon)? } else { None };
        let minutes = if with_route {
            route.as_ref().map(|route| route.moves().len() as u64)
        } else {
            solver.minutes(dungeon)?
        };
        let Size { levels, rows, columns } = dungeon.size();
        let mut digits = itoa::Buffer::new();
        let number = minutes.map(|minutes| digits.format(minutes));
        let written = match self {
            Self::Judge => {
                AnswerLine(minutes).append_to(text);
                text.pop();
                Ok(())
            }
            Self::Jsonl => {
                let minutes = number.unwrap_or("null");
                write!(text, r#","size":[{levels},{rows},{columns}],"minutes":{minutes}"#)
            }
            Self::Csv => write!(text, ",{levels},{rows},{columns},{}", number.unwrap_or("")),
        };
        written.expect("a vector takes any text");
        if with_route {
            self.append_route(route.as_ref(), text)?;
        }
        text.extend_from_slice(if self == Self::Jsonl { b"}\n" } else { b"\n" });
        Ok(())
    }

    fn append_route(self, route: Option<&Route>, text: &mut Vec<u8>) -> Result<(), OutOfMemory> {
        let (before, after) = match (self, route) {
            (Self::Judge, Some(_)) => (" ", ""),
            (Self::Judge, None) => ("", ""),
            (Self::Jsonl, Some(_)) => (r#","route":""#, "\""),
            (Self::Jsonl, None) => (r#","route":null"#, ""),
            (Self::Csv, _) => (",", ""),
        };
        let moves = route.map_or(&[][..], Route::moves);
        // A route can be as long as its dungeon is large. Two bytes more end the line.
        text.try_reserve(before.len() + moves.len() + after.len() + 2)?;
        text.extend_from_slice(before.as_bytes());
        text.extend(moves.iter().map(|step| step.letter() as u8));
        text.extend_from_slice(after.as_bytes());
        Ok(())
    }
}

/// The judges' lines for few minutes, which are copied without a branch on their length.
///
/// Each is padded to one width, and has its length. No escape takes 0 minutes, so the first is the
/// line of a trapped case.
pub(super) struct JudgeLines([([u8; 31], u8); 256]);

impl JudgeLines {
    pub(super) fn new() -> Self {
        let mut line = Vec::new();
        Self(std::array::from_fn(|minutes| {
            line.clear();
            AnswerLine((minutes > 0).then_some(minutes as u64)).append_to(&mut line);
            let mut padded = [0; 31];
            padded[..line.len()].copy_from_slice(&line);
            (padded, line.len() as u8)
        }))
    }

    #[inline(always)]
    pub(super) fn append(&self, minutes: Option<u64>, text: &mut Vec<u8>) {
        match self.0.get(minutes.unwrap_or(0) as usize) {
            Some((padded, len)) => {
                let end = text.len() + usize::from(*len);
                text.extend_from_slice(padded);
                text.truncate(end);
            }
            None => AnswerLine(minutes).append_to(text),
        }
    }
}
