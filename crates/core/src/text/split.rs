//! Finding a header from any offset, without reading what comes before.
//!
//! No row has a digit. So at a number that follows a cell, a reader that has seen its first header
//! is about to read another, whether the case before was sound or not. A fresh reader can take
//! over there.

use std::ops::Range;

use super::fast::read_header;
use super::symbol::{CellKind, NO_BREAK_SPACE, Symbol, first_word, is_number};
use super::{Form, Window};
use crate::Size;

/// Blocks without a digit are passed over with vector compares.
const BLOCK: usize = 1024;

impl Window<'_> {
    /// The first offset from `from` on at which a fresh reader can take over.
    pub fn first_header(&self, from: u64) -> Option<u64> {
        self.headers(from).next()
    }

    /// Whether a fresh reader can take over at `offset`.
    pub fn has_header_at(&self, offset: u64) -> bool {
        offset - self.base < self.end as u64 && is_header(self.text, self.index(offset))
    }

    /// The last offset at which a fresh reader can take over, after the case that begins at `header`.
    ///
    /// A sound case has a byte for each cell, so that much text need not be searched.
    pub fn last_header_after(&self, header: u64) -> Option<u64> {
        let size = read_header(&self.text[self.index(header)..], Form::Tolerant);
        let cells = size.map_or(1, |(size, _)| size.cells());
        self.headers(header + cells.min(self.end as u64 + 1)).next_back()
    }

    fn headers(&self, from: u64) -> impl DoubleEndedIterator<Item = u64> {
        let has_digit = |block: &Range<usize>| {
            self.text[block.clone()].iter().fold(false, |found, byte| found | byte.is_ascii_digit())
        };
        (self.index(from)..self.end)
            .step_by(BLOCK)
            .map(|first| first..self.end.min(first + BLOCK))
            .filter(has_digit)
            .flatten()
            .filter(|&at| is_header(self.text, at))
            .map(|at| self.base + at as u64)
    }
}

impl Size {
    /// The first three words of an ASCII text, if they are numbers. It checks nothing else.
    #[doc(hidden)]
    pub fn in_header(text: &[u8]) -> Option<Self> {
        let mut words = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let mut side = || str::from_utf8(words.next()?).ok()?.parse().ok();
        Some(Self::new(side()?, side()?, side()?))
    }
}

fn is_header(text: &[u8], at: usize) -> bool {
    if !text[at].is_ascii_digit() {
        return false;
    }
    // Looking no further back than the margin makes the result the same in every window. That is
    // room for a row and an empty line that are both padded to the width of a terminal.
    let behind = &text[at.saturating_sub(Window::MARGIN)..at];
    let before = trim_end(behind);
    before.len() < behind.len()
        && before.last().is_some_and(|&byte| CellKind::of(byte).is_some())
        && is_number(first_word(&text[at..]))
}

fn trim_end(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            [rest @ .., last] if Symbol::first(&[*last, b' ']).0.ends_word() => rest,
            _ => match text.strip_suffix(NO_BREAK_SPACE) {
                Some(rest) => rest,
                None => return text,
            },
        };
    }
}
