//! Vectorised reading of text that has the usual layout. Every byte is checked, and whatever does
//! not fit is left untouched for the state machine.

mod compact;
mod rows;
mod template;

pub(super) use compact::read_compact;
use fearless_simd::{Simd, prelude::*, u8x64};
pub(super) use rows::{Ends, Rows};

use crate::{Size, bits};

/// The processor's own prefetching stops at the end of each page.
const PREFETCH_BYTES: usize = 4096;

/// How the rows of a case are laid out in its text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lines {
    /// The bytes in a line end: 1 for LF, 2 for CRLF.
    pub(super) line_end: usize,
    /// The bytes after each level: a line end, or none.
    pub(super) gap: usize,
}

impl Lines {
    pub(super) const CANONICAL: Self = Self { line_end: 1, gap: 1 };

    /// Guesses from the next row and from the end of its level. A wrong guess only costs time.
    #[inline(always)]
    pub(super) fn guess(text: &[u8], columns: usize, rows_left_in_level: usize) -> Self {
        let line_end = if text.get(columns) == Some(&b'\r') { 2 } else { 1 };
        let after_level = text.get((columns + line_end) * rows_left_in_level);
        Self {
            line_end,
            gap: if after_level.is_some_and(|&byte| byte > b' ') { 0 } else { line_end },
        }
    }

    #[inline(always)]
    pub(super) fn row_bytes(self, size: Size) -> usize {
        size.columns + self.line_end
    }

    #[inline(always)]
    pub(super) fn level_bytes(self, size: Size) -> usize {
        self.row_bytes(size) * size.rows + self.gap
    }
}

/// Reads a header of three short numbers without leading zeros, with single spaces between them
/// and a line end after them. Returns the size and the header's length.
#[inline(always)]
pub(super) fn read_header(text: &[u8], allow_crlf: bool) -> Option<(Size, usize)> {
    let text = text.first_chunk::<16>()?;
    let mut at = 0;
    let mut sides = [0; 3];
    for (index, side) in sides.iter_mut().enumerate() {
        let first @ b'1'..=b'9' = text[at] else { return None };
        *side = usize::from(first - b'0');
        at += 1;
        for _ in 0..3 {
            let digit @ b'0'..=b'9' = text[at] else { break };
            *side = *side * 10 + usize::from(digit - b'0');
            at += 1;
        }
        at += usize::from(index == 2 && allow_crlf && text[at] == b'\r');
        if text[at] != b"  \n"[index] {
            return None;
        }
        at += 1;
    }
    Some((Size::new(sides[0], sides[1], sides[2]), at))
}

/// Looks at the first `count` bytes, at most 64. Returns a bit for each that is `.`, and a bit for
/// each that is neither `.` nor `#`.
#[inline(always)]
pub(crate) fn open_cells<S: Simd>(simd: S, text: &[u8], count: usize) -> (u64, u64) {
    let (open, plain) = match text.first_chunk() {
        Some(block) => classify(simd, block),
        None => {
            let mut block = [0; 64];
            block[..text.len()].copy_from_slice(text);
            classify(simd, &block)
        }
    };
    (open & bits::low(count), !plain & bits::low(count))
}

/// A bit for each `.`, and a bit for each `.` or `#`.
#[inline(always)]
fn classify<S: Simd>(simd: S, block: &[u8; 64]) -> (u64, u64) {
    let block = u8x64::from_slice(simd, block);
    let open = block.simd_eq(b'.');
    (open.to_bitmask(), (open | block.simd_eq(b'#')).to_bitmask())
}
