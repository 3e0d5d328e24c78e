//! Answers as the judges' lines, JSON lines or CSV.
//!
//! The workers write each line. They do not know a case's number, so a line of JSON or CSV gets
//! its first two fields only when it is printed.

use std::io::Write;

use dungeon_core::{AnswerLine, Dungeon, OutOfMemory, Route, Size, Solver};
use dungeon_engine::internal::Results;

/// The lines of some cases, and how many of those cases have a way out and have none.
#[derive(Default)]
pub(super) struct Lines {
    pub(super) text: Vec<u8>,
    pub(super) escaped: u64,
    pub(super) trapped: u64,
}

impl Lines {
    /// Counts an answer, and gives the text for its line.
    #[inline(always)]
    pub(super) fn count(&mut self, minutes: Option<u64>) -> &mut Vec<u8> {
        self.escaped += u64::from(minutes.is_some());
        self.trapped += u64::from(minutes.is_none());
        &mut self.text
    }
}

impl Results for Lines {
    fn clear(&mut self) {
        self.text.clear();
        (self.escaped, self.trapped) = (0, 0);
    }
}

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
        lines: &mut Lines,
    ) -> Result<(), OutOfMemory> {
        let route = if with_route { solver.route(dungeon)? } else { None };
        let minutes = if with_route {
            route.as_ref().map(Route::minutes)
        } else {
            solver.minutes(dungeon)?
        };
        let text = lines.count(minutes);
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
