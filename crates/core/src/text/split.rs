//! Finding a header from any offset, without reading what comes before.
//!
//! No row has a digit. So at a number that follows a cell, a reader that has seen its first header
//! is about to read another, whether the case before was sound or not. A fresh reader can take
//! over there.

use std::ops::Range;

use super::MARGIN;
use super::symbol::{Cell, NO_BREAK_SPACE, Symbol, first_word, is_number};

/// Blocks without a digit are passed over with vector compares.
const BLOCK: usize = 64;

/// The first index in `range` at which a fresh reader can take over.
pub fn first_header(text: &[u8], range: Range<usize>) -> Option<usize> {
    blocks_with_digits(text, range).flatten().find(|&at| is_header(text, at))
}

/// The last index in `range` at which a fresh reader can take over.
pub fn last_header(text: &[u8], range: Range<usize>) -> Option<usize> {
    blocks_with_digits(text, range).flatten().rfind(|&at| is_header(text, at))
}

fn blocks_with_digits(
    text: &[u8],
    range: Range<usize>,
) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let end = range.end;
    range.step_by(BLOCK).map(move |first| first..end.min(first + BLOCK)).filter(|block| {
        text[block.clone()].iter().fold(false, |found, byte| found | byte.is_ascii_digit())
    })
}

fn is_header(text: &[u8], at: usize) -> bool {
    if !text[at].is_ascii_digit() {
        return false;
    }
    // Looking no further back than the margin makes the result the same in every window.
    let behind = &text[at.saturating_sub(MARGIN)..at];
    let before = trim_end(behind);
    before.len() < behind.len()
        && before.last().is_some_and(|&byte| Cell::of(byte).is_some())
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
