//! The white space between the rows of a case.
//!
//! Most files put the same bytes between any two rows of a level, and between any two levels. Once
//! those are measured, every cell is at a known offset. The measurement is only a guess: each gap
//! is compared with it when its row is read.

use crate::text::{Form, Window};
use crate::{Position, Size, bits};

/// ASCII white space that follows a row or a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::text) struct Gap<'a> {
    pub(in crate::text) bytes: &'a [u8],
    /// The line ends in it.
    pub(in crate::text) lines: usize,
    /// The bytes after its last line end.
    pub(in crate::text) indent: usize,
    /// Its first eight bytes, padded with zeros.
    word: u64,
}

impl<'a> Gap<'a> {
    /// The canonical form has this after a header and between the rows of a level...
    pub(in crate::text) const LINE_END: Self =
        Self { bytes: b"\n", lines: 1, indent: 0, word: 0x0a };
    /// ...and this after a level.
    pub(super) const EMPTY_LINE: Self = Self { bytes: b"\n\n", lines: 2, indent: 0, word: 0x0a0a };

    /// The most bytes in a short gap, which is compared as one word.
    pub(super) const SHORT: usize = 8;

    /// The white space that `text` begins with, if any. It is cut after `most` bytes, but not
    /// within a CRLF.
    #[inline(always)]
    pub(in crate::text) fn measure(text: &'a [u8], most: usize) -> Option<Self> {
        let mut len = 0;
        let mut lines = 0;
        let mut line_start = 0;
        while len < most {
            match text[len..] {
                [b' ' | b'\t', ..] => len += 1,
                [end @ (b'\n' | b'\r'), next, ..] => {
                    len += if [end, next] == *b"\r\n" { 2 } else { 1 };
                    lines += 1;
                    line_start = len;
                }
                _ => break,
            }
        }
        let word = u64::from_le_bytes(*text.first_chunk()?) & bits::low(8 * len.min(Self::SHORT));
        (len > 0).then(|| Self { bytes: &text[..len], lines, indent: len - line_start, word })
    }

    /// Whether `text` begins with this gap. It must hold at least eight bytes.
    #[inline(always)]
    pub(super) fn is_prefix_of(self, text: &[u8]) -> bool {
        if self.is_short() { self.is_in_word(text) } else { text.starts_with(self.bytes) }
    }

    #[inline(always)]
    pub(super) fn is_short(self) -> bool {
        self.bytes.len() <= Self::SHORT
    }

    /// [`Self::is_prefix_of`] for a short gap.
    #[inline(always)]
    pub(super) fn is_in_word(self, text: &[u8]) -> bool {
        bits::word(text, 0) & bits::low(8 * self.bytes.len()) == self.word
    }

    /// The bytes of a short gap, and then `filler`.
    #[inline(always)]
    pub(super) fn padded_with(self, filler: u8) -> [u8; Gap::SHORT] {
        let fillers = u64::from_le_bytes([filler; 8]) & !bits::low(8 * self.bytes.len());
        (self.word | fillers).to_le_bytes()
    }

    /// Whether it holds an empty line. Its first line end is that of the row before it.
    #[inline(always)]
    pub(in crate::text) fn has_empty_line(self) -> bool {
        self.lines > 1
    }
}

/// Where the cells of a case are in its text. Offsets count from the case's first cell.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct Spacing<'a> {
    pub(super) size: Size,
    /// Between two rows of a level.
    pub(in crate::text) row_gap: Gap<'a>,
    /// After the last row of a level.
    pub(in crate::text) level_gap: Gap<'a>,
    /// The bytes from a cell to the next: 1, or 2 with a space between them.
    pub(super) cell_step: usize,
    /// The bytes of a row, without its gap.
    pub(super) row_len: usize,
    pub(super) row_step: usize,
    pub(super) level_step: usize,
}

impl<'a> Spacing<'a> {
    /// Measures the gaps in `text`, which begins with row number `row` of some level.
    #[inline(always)]
    pub(in crate::text) fn measure(
        text: &'a [u8],
        size: Size,
        row: usize,
        form: Form,
    ) -> Option<Self> {
        let is_spaced = form == Form::Tolerant && size.columns > 1 && text.get(1) == Some(&b' ');
        let cell_step = if is_spaced { 2 } else { 1 };
        let row_len = (size.columns - 1) * cell_step + 1;
        let (row_gap, level_gap) = match form {
            Form::Tolerant => measure_gaps(text, row_len, size.rows, row)?,
            Form::Canonical { .. } => (Gap::LINE_END, Gap::EMPTY_LINE),
        };
        let row_step = row_len + row_gap.bytes.len();
        let level_step =
            row_step.checked_mul(size.rows - 1)?.checked_add(row_len + level_gap.bytes.len())?;
        // No offset can overflow if the last one does not.
        level_step.checked_mul(size.levels)?;
        Some(Self { size, row_gap, level_gap, cell_step, row_len, row_step, level_step })
    }

    /// Whether cells stand side by side, and all gaps are short.
    #[inline(always)]
    pub(super) fn is_dense(&self) -> bool {
        self.cell_step == 1 && self.row_gap.is_short() && self.level_gap.is_short()
    }

    /// The bytes before a cell.
    #[inline(always)]
    pub(in crate::text) fn offset(&self, cell: Position) -> usize {
        cell.level * self.level_step + cell.row * self.row_step + cell.column * self.cell_step
    }

    /// The line ends before a cell.
    #[inline(always)]
    pub(in crate::text) fn lines_before(&self, cell: Position) -> usize {
        let in_level = (self.size.rows - 1) * self.row_gap.lines + self.level_gap.lines;
        cell.level * in_level + cell.row * self.row_gap.lines
    }

    /// The bytes before a cell in its line, if some gap before it ends a line.
    #[inline(always)]
    pub(in crate::text) fn bytes_in_line(&self, cell: Position) -> usize {
        let in_row = cell.column * self.cell_step;
        if cell.row > 0 && self.row_gap.lines > 0 {
            self.row_gap.indent + in_row
        } else {
            self.level_gap.indent + cell.row * self.row_step + in_row
        }
    }

    /// The first row that does not lie whole, with its gap, within `len` bytes from row `first`.
    #[inline(always)]
    pub(in crate::text) fn first_row_past(&self, first: Position, len: usize) -> Position {
        let after_all = Position::new(self.size.levels, 0, 0);
        if len >= self.offset(after_all) - self.offset(first) {
            return after_all;
        }
        let offset = self.offset(first) + len;
        let row = offset % self.level_step / self.row_step;
        Position::new(offset / self.level_step, row.min(self.size.rows - 1), 0)
    }
}

/// The gap between rows and the gap after a level. One that is not found is taken to be like the
/// other.
#[inline(always)]
fn measure_gaps(
    text: &[u8],
    row_len: usize,
    rows: usize,
    row: usize,
) -> Option<(Gap<'_>, Gap<'_>)> {
    let first = Gap::measure(text.get(row_len..)?, Window::MARGIN)?;
    if rows == 1 {
        return Some((first, first));
    }
    // The other kind of gap comes after the level's last row or, if this is that row, the next.
    let rows_after = rows - 1 - row;
    let distance = (row_len + first.bytes.len()).checked_mul(rows_after.max(1))?;
    let other = match text[row_len..].get(distance..) {
        Some(later) => Gap::measure(later, Window::MARGIN).unwrap_or(first),
        None => first,
    };
    let (row_gap, level_gap) = if rows_after == 0 { (other, first) } else { (first, other) };
    // If rows end lines, so must levels: `bytes_in_line` relies on it.
    Some((row_gap, if level_gap.lines == 0 && row_gap.lines > 0 { row_gap } else { level_gap }))
}
