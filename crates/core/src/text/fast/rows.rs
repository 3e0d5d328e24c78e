//! Reading whole rows, a vector at a time.
//!
//! In a regular layout the text of any row is at a known offset, so a huge case is cut into bands
//! for several threads. A band counts only if every row before it was as expected.

use fearless_simd::Simd;

use super::{Lines, classify_narrow, classify_wide};
use crate::layout::Layout;
use crate::text::symbol::Cell;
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
        let reached = match self.size.columns {
            ..=30 => self.read_rows::<S, true>(simd, text, grid, rows, ends),
            _ => self.read_rows::<S, false>(simd, text, grid, rows, ends),
        };
        // A row that was not taken is read again, and its ends with it.
        if reached < rows[1] {
            *ends = ends.map(|end| end.filter(|&end| end < reached));
        }
        reached
    }

    #[inline(always)]
    fn read_rows<S: Simd, const NARROW: bool>(
        self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        [mut next, limit]: [Position; 2],
        ends: &mut Ends,
    ) -> Position {
        let Self { size, layout, lines, .. } = self;
        let (row_text, row_grid) = (lines.row_bytes(size), layout.row / 8);
        let (mut at, mut out) = (0, 0);
        while next < limit {
            let ends_level = next.level < limit.level;
            let rows = if ends_level { size.rows } else { limit.row };
            let after_rows = at + (rows - next.row) * row_text;
            if ends_level && lines.gap > 0 && !is_line_end(&text[after_rows..], lines) {
                return next;
            }
            for row in next.row..rows {
                let row = Position { row, ..next };
                let is_sound = match NARROW {
                    true => self.read_narrow(simd, &text[at..], &mut grid[out..], row, ends),
                    false => self.read_wide(simd, &text[at..], &mut grid[out..], row, ends),
                };
                if !is_sound {
                    return row;
                }
                at += row_text;
                out += row_grid;
            }
            at += lines.gap;
            out += layout.level / 8 - size.rows * row_grid;
            next = Position::new(next.level + 1, 0, 0);
        }
        limit
    }

    #[inline(always)]
    fn read_narrow<S: Simd>(
        self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        row: Position,
        ends: &mut Ends,
    ) -> bool {
        let Some(block) = text.first_chunk() else { return false };
        let (open, plain) = classify_narrow(simd, block);
        let cells = bits::low(self.size.columns);
        let is_sound = is_line_end(&block[self.size.columns..], self.lines)
            && (cells & !plain == 0 || self.take_ends(block, cells & !plain, row, ends));
        if is_sound {
            store(grid, ((open & cells) as u32).to_le_bytes());
        }
        is_sound
    }

    #[inline(always)]
    fn read_wide<S: Simd>(
        self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        row: Position,
        ends: &mut Ends,
    ) -> bool {
        let columns = self.size.columns;
        if !is_line_end(&text[columns..], self.lines) {
            return false;
        }
        let (blocks, _) = text[..columns.next_multiple_of(64)].as_chunks();
        for (index, block) in blocks.iter().enumerate() {
            let (open, plain) = classify_wide(simd, block);
            let first = Position { column: index * 64, ..row };
            let cells = bits::low((columns - first.column).min(64));
            if cells & !plain != 0 && !self.take_ends(block, cells & !plain, first, ends) {
                return false;
            }
            store(&mut grid[index * 8..], (open & cells).to_le_bytes());
        }
        true
    }

    /// Whether the bytes marked in `others` are all ends that were not met before.
    #[cold]
    fn take_ends(self, block: &[u8], others: u64, first: Position, ends: &mut Ends) -> bool {
        bits::ones(others).all(|bit| match Cell::of(block[bit]) {
            Some(Cell::End(end))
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

/// Stores a word whose surplus bytes are zeros, and may fall on later rows or off the band.
#[inline(always)]
fn store<const N: usize>(grid: &mut [u8], word: [u8; N]) {
    match grid.first_chunk_mut() {
        Some(room) => *room = word,
        None => grid.copy_from_slice(&word[..grid.len()]),
    }
}
