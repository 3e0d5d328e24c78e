//! Where something is in an input, and the line around it.

use std::fmt::{self, Write};

use super::Window;

/// A position in an input. It displays as `line 3, column 5`, or as `byte offset 120` where lines
/// are unknown because reading began in the middle of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub(super) offset: u64,
    /// Zero if unknown.
    pub(super) line: u64,
    pub(super) column: u64,
}

impl Place {
    /// The number of bytes before it, after any decompression and conversion to UTF-8.
    pub fn offset(self) -> u64 {
        self.offset
    }

    /// The line, from 1.
    pub fn line(self) -> Option<u64> {
        (self.line != 0).then_some(self.line)
    }

    /// The character within the line, from 1.
    pub fn column(self) -> Option<u64> {
        self.line().and(Some(self.column))
    }

    /// Turns a place counted from `origin` into one counted from the beginning.
    pub(super) fn rebase(&mut self, origin: Place) {
        if self.line == 1 {
            self.column += origin.column - 1;
        }
        self.line = origin.line().map_or(0, |line| line + self.line - 1);
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line() {
            Some(line) => write!(f, "line {line}, column {}", self.column),
            None => write!(f, "byte offset {}", self.offset),
        }
    }
}

/// How much of an input came before a reader began.
///
/// A reader counts lines and cases from its own beginning, so that many can run at once. Whoever
/// takes their results in order adds the origins up.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub(super) place: Place,
    pub(super) cases: u64,
}

impl Origin {
    /// The beginning of an input.
    pub const BEGINNING: Self = Self { place: Place { offset: 0, line: 1, column: 1 }, cases: 0 };

    /// A point whose line is unknown.
    pub fn unknown(offset: u64) -> Self {
        Self { place: Place { offset, line: 0, column: 1 }, cases: 0 }
    }

    /// The number of bytes before it.
    pub fn offset(self) -> u64 {
        self.place.offset
    }

    /// The number of cases before it, sound or not.
    pub fn cases(self) -> u64 {
        self.cases
    }

    /// Moves on by the progress of a reader that began here.
    pub fn advance(&mut self, mut progress: Self) {
        progress.place.rebase(self.place);
        *self = Self { place: progress.place, cases: self.cases + progress.cases };
    }
}

/// The line around a place, clipped and safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Quote {
    pub(super) before: String,
    pub(super) after: String,
}

impl Quote {
    /// The most bytes shown on each side.
    const REACH: usize = 48;

    pub(super) fn around(text: &[u8], at: usize) -> Self {
        const { assert!(Self::REACH < Window::MARGIN / 2) };
        let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let behind = &text[at.saturating_sub(Self::REACH + 1)..at];
        let ahead = &text[at..text.len().min(at + Self::REACH + 1)];
        let before = behind.rsplit(is_line_end).next().unwrap_or_default();
        let after = ahead.split(is_line_end).next().unwrap_or_default();
        let dots = |side: &[u8]| if side.len() > Self::REACH { "[…]" } else { "" };
        Self {
            before: format!("{}{}", dots(before), escape(before)),
            after: format!("{}{}", escape(after), dots(after)),
        }
    }
}

fn escape(bytes: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in bytes.utf8_chunks() {
        for char in chunk.valid().chars() {
            match char {
                '\\' | '\'' | '"' => shown.push(char),
                _ => shown.extend(char.escape_debug()),
            }
        }
        for byte in chunk.invalid() {
            write!(shown, "\\x{byte:02x}").expect("a string takes any text");
        }
    }
    shown
}
