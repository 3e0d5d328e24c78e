//! Reading whole rows, a vector at a time.
//!
//! In a regular layout the text of any row is at a known offset, so a huge case is cut into bands
//! for several threads. A band counts only if every row before it was as expected.

use fearless_simd::Simd;

use super::template::{LONGEST_LINE, Template};
use super::{Lines, PREFETCH_BYTES, classify};
use crate::layout::Layout;
use crate::prefetch::prefetch;
use crate::text::symbol::CellKind;
use crate::vectors::{Machine, vectorised};
use crate::{Position, Size, bits};

/// The start and the exit, as far as they have been met.
pub(in crate::text) type Ends = [Option<Position>; 2];

/// The shape of a case, in its text and in its grid. A row is named by its first cell.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct Rows {
    pub(in crate::text) size: Size,
    pub(in crate::text) layout: Layout,
    pub(in crate::text) lines: Lines,
    /// Whether `s` and `e` are ends too.
    pub(in crate::text) any_case: bool,
}

/// The next row, and where it is in the text and in the grid.
#[derive(Clone, Copy)]
struct Cursor {
    next: Position,
    text: usize,
    grid: usize,
}

impl Rows {
    /// The bytes of text before a cell, from the first row on.
    #[inline(always)]
    pub(in crate::text) fn offset(self, cell: Position) -> usize {
        cell.level * self.lines.level_bytes(self.size)
            + cell.row * self.lines.row_bytes(self.size)
            + cell.column
    }

    /// The line ends before a cell, from the first row on.
    #[inline(always)]
    pub(in crate::text) fn lines_before(self, cell: Position) -> u64 {
        (cell.level * (self.size.rows + usize::from(self.lines.gap > 0)) + cell.row) as u64
    }

    /// The row after the last one that lies whole within `len` bytes from the row `first`.
    #[inline(always)]
    pub(in crate::text) fn limit(self, first: Position, len: usize) -> Position {
        let after_all = Position::new(self.size.levels, 0, 0);
        let offset = self.offset(first) + len;
        if offset >= self.offset(after_all) {
            return after_all;
        }
        let level_bytes = self.lines.level_bytes(self.size);
        let row = offset % level_bytes / self.lines.row_bytes(self.size);
        Position::new(offset / level_bytes, row.min(self.size.rows - 1), 0)
    }

    /// Like [`Self::read`], but halves the work among threads down to bands of `band_bytes`.
    pub(in crate::text) fn read_in_bands(
        self,
        machine: Machine,
        band_bytes: usize,
        text: &[u8],
        grid: &mut [u8],
        [first, limit]: [Position; 2],
        ends: &mut Ends,
    ) -> Position {
        let len = self.offset(limit) - self.offset(first);
        let middle = self.limit(first, len / 2);
        if len < 2 * band_bytes || middle == first {
            return vectorised!(machine, simd => self.read(simd, text, grid, [first, limit], ends));
        }
        let later_text = &text[self.offset(middle) - self.offset(first)..];
        let (grid, later_grid) = grid.split_at_mut(self.grid_bytes(first, middle));
        let (known, mut later) = (*ends, *ends);
        let band = |text, grid: &mut [u8], rows, ends: &mut Ends| {
            self.read_in_bands(machine, band_bytes, text, grid, rows, ends)
        };
        let (reached, later_reached) = rayon::join(
            || band(text, grid, [first, middle], ends),
            || band(later_text, later_grid, [middle, limit], &mut later),
        );
        let in_both = |end: usize| ends[end] != known[end] && later[end] != known[end];
        if reached < middle || in_both(0) || in_both(1) {
            later_grid[..self.grid_bytes(middle, limit)].fill(0);
            return reached;
        }
        *ends = [ends[0].or(later[0]), ends[1].or(later[1])];
        later_reached
    }

    fn grid_bytes(self, first: Position, limit: Position) -> usize {
        (self.layout.index(limit) - self.layout.index(first)) / 8
    }

    /// Reads the rows from `first` up to `limit`, and returns the first one that it did not take.
    /// `text` and `grid` both begin at `first`, and `text` goes on for a vector after `limit`.
    #[inline(always)]
    pub(in crate::text) fn read<S: Simd>(
        self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        rows: [Position; 2],
        ends: &mut Ends,
    ) -> Position {
        let [next, limit] = rows;
        let mut cursor = Cursor { next, text: 0, grid: 0 };
        while cursor.next < limit {
            if self.lines.row_bytes(self.size) <= LONGEST_LINE {
                // Compiled apart, so that its loops keep their few values in registers.
                simd.vectorize(
                    #[inline(always)]
                    || self.read_plain(simd, text, grid, &mut cursor, limit),
                );
            }
            let known = *ends;
            if cursor.next == limit
                || !self.read_row(
                    simd,
                    &text[cursor.text..],
                    &mut grid[cursor.grid..],
                    cursor.next,
                    ends,
                )
            {
                *ends = known;
                break;
            }
            self.pass_rows(&mut cursor, 1);
            if cursor.next.row == self.size.rows {
                self.pass_level(&mut cursor);
            }
        }
        cursor.next
    }

    #[inline(always)]
    fn pass_rows(self, cursor: &mut Cursor, rows: usize) {
        cursor.next.row += rows;
        cursor.text += rows * self.lines.row_bytes(self.size);
        cursor.grid += rows * (self.layout.row / 8);
    }

    #[inline(always)]
    fn pass_level(self, cursor: &mut Cursor) {
        cursor.next = Position::new(cursor.next.level + 1, 0, 0);
        cursor.text += self.lines.gap;
        cursor.grid += (self.layout.level - self.size.rows * self.layout.row) / 8;
    }

    /// Reads rows that fit in a vector, for as long as they have only rock and open cells.
    #[inline(always)]
    fn read_plain<S: Simd>(
        self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        cursor: &mut Cursor,
        limit: Position,
    ) {
        let Self { size, layout, lines, .. } = self;
        let template = Template::new(simd, size.columns, lines, layout);
        let mut at = *cursor;
        while at.next.level <= limit.level {
            let mut rows = if at.next.level < limit.level { size.rows } else { limit.row };
            // A last row without its gap is left for someone else.
            let after_level = at.text + (size.rows - at.next.row) * lines.row_bytes(size);
            if rows == size.rows && lines.gap > 0 && !is_line_end(&text[after_level..], lines) {
                rows -= 1;
            }
            let taken = template.read(&text[at.text..], &mut grid[at.grid..], rows - at.next.row);
            self.pass_rows(&mut at, taken);
            if at.next.row < size.rows {
                break;
            }
            self.pass_level(&mut at);
        }
        *cursor = at;
    }

    /// Reads a row of any width, ends and all, with the gap after it if it is the last of a level.
    #[inline(always)]
    fn read_row<S: Simd>(
        self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        row: Position,
        ends: &mut Ends,
    ) -> bool {
        let (columns, lines) = (self.size.columns, self.lines);
        let has_gap = lines.gap > 0 && row.row + 1 == self.size.rows;
        if !is_line_end(&text[columns..], lines)
            || has_gap && !is_line_end(&text[columns + lines.line_end..], lines)
        {
            return false;
        }
        let (blocks, _) = text[..columns.next_multiple_of(64)].as_chunks();
        for (index, block) in blocks.iter().enumerate() {
            prefetch(block, PREFETCH_BYTES);
            let (open, plain) = classify(simd, block);
            let first = Position { column: index * 64, ..row };
            let cells = bits::low((columns - first.column).min(64));
            if cells & !plain != 0 && !self.take_ends(block, cells & !plain, first, ends) {
                return false;
            }
            // The surplus bytes are zeros, and fall on later rows or off the band.
            let (room, word) = (&mut grid[index * 8..], (open & cells).to_le_bytes());
            match room.first_chunk_mut() {
                Some(room) => *room = word,
                None => room.copy_from_slice(&word[..room.len()]),
            }
        }
        true
    }

    /// Whether the bytes marked in `others` are all ends that were not met before.
    #[cold]
    fn take_ends(self, block: &[u8], others: u64, first: Position, ends: &mut Ends) -> bool {
        bits::ones(others).all(|bit| match CellKind::of(block[bit]) {
            Some(CellKind::End(end))
                if ends[end as usize].is_none()
                    && (self.any_case || block[bit].is_ascii_uppercase()) =>
            {
                ends[end as usize] = Some(Position { column: first.column + bit, ..first });
                true
            }
            _ => false,
        })
    }
}

#[inline(always)]
fn is_line_end(text: &[u8], lines: Lines) -> bool {
    match lines.line_end {
        1 => text.first() == Some(&b'\n'),
        _ => text.starts_with(b"\r\n"),
    }
}
