//! Reading a huge case on several threads.
//!
//! With regular spacing the text of any row is at a known offset, so the rows can be cut into
//! bands. A band is kept only if all the rows before it were spaced as expected.

use std::ops::Range;

use super::{Ends, RowReader};
use crate::Position;
use crate::vectors::{Machine, vectorised};

impl RowReader<'_> {
    /// Like [`Self::read`], but halves the rows among threads down to bands of `band_bytes`.
    pub(in crate::text) fn read_in_bands(
        &self,
        machine: Machine,
        band_bytes: usize,
        text: &[u8],
        grid: &mut [u8],
        rows: Range<Position>,
        ends: &mut Ends,
    ) -> Position {
        let Range { start: first, end: limit } = rows;
        let text_before = |row| self.spacing.offset(row) - self.spacing.offset(first);
        let grid_before = |row| self.layout.index(row).div_ceil(8) - self.layout.index(first) / 8;
        let mut middle = self.spacing.first_row_past(first, text_before(limit) / 2);
        // Two bands must not share a byte of the grid, as rows of one bit could.
        middle.row -= self.layout.index(middle) % 8;
        if text_before(limit) < 2 * band_bytes || middle <= first {
            return vectorised!(machine, simd => self.read(simd, text, grid, rows, ends));
        }

        let later_text = &text[text_before(middle)..];
        let (grid, later_grid) = grid.split_at_mut(grid_before(middle));
        let known = *ends;
        let mut later_ends = known;
        let read_band = |text, grid: &mut [u8], rows, ends: &mut Ends| {
            self.read_in_bands(machine, band_bytes, text, grid, rows, ends)
        };
        let (reached, later_reached) = rayon::join(
            || read_band(text, grid, first..middle, ends),
            || read_band(later_text, later_grid, middle..limit, &mut later_ends),
        );
        let is_in_both = |end: usize| ends[end] != known[end] && later_ends[end] != known[end];
        if reached < middle || is_in_both(0) || is_in_both(1) {
            later_grid[..grid_before(limit) - grid_before(middle)].fill(0);
            return reached;
        }
        *ends = [ends[0].or(later_ends[0]), ends[1].or(later_ends[1])];
        later_reached
    }
}
