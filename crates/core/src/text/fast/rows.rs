//! Reading whole rows, a vector at a time, and those of a huge case on several threads.
//!
//! The inner loops take the plain rows. What they leave, such as a row with the start in it or with
//! spaces between its cells, is read here.

use std::ops::Range;

use fearless_simd::Simd;

use super::classify::{classify, classify_pairs};
use super::plain::{RowCursor, read_plain_rows};
use super::{Gap, PREFETCH_BYTES, Spacing};
use crate::layout::Layout;
use crate::prefetch::prefetch;
use crate::text::Form;
use crate::text::symbol::CellKind;
use crate::vectors::{Machine, vectorised};
use crate::{Position, bits};

/// The start and the exit, as far as they have been met.
pub(in crate::text) type Ends = [Option<Position>; 2];

/// Copies rows from the text of a case to its grid. A row is named by its first cell.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct RowReader<'a> {
    pub(in crate::text) spacing: Spacing<'a>,
    pub(in crate::text) layout: Layout,
    pub(in crate::text) form: Form,
}

impl RowReader<'_> {
    /// The bytes of text that must follow the rows, so that whole vectors can be loaded.
    pub(in crate::text) const OVERREAD: usize = 64 + Gap::SHORT;

    /// Reads `rows`, each with its gap, and returns the first one that it did not take. `text` and
    /// `grid` both begin at the first of them.
    #[inline(always)]
    pub(in crate::text) fn read<S: Simd>(
        &self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        rows: Range<Position>,
        ends: &mut Ends,
    ) -> Position {
        let Spacing { size, row_gap, level_gap, row_len, .. } = self.spacing;
        let first_bit = self.layout.index(rows.start) % 8;
        let mut at = RowCursor { next: rows.start, offset: 0, bit: first_bit };
        // Short rows are read by whole levels, so a level that is begun is first finished.
        let whole_levels = Position::new(rows.start.level + usize::from(rows.start.row > 0), 0, 0);
        let mut limit = rows.end.min(whole_levels);
        while at.next != rows.end {
            if at.next == limit {
                self.read_short_rows(simd, (text, grid), &mut at, rows.end.level, ends);
                limit = rows.end;
                continue;
            }
            read_plain_rows(simd, (&self.spacing, self.layout), text, grid, &mut at, limit);
            if at.next == limit {
                continue;
            }
            let ends_level = at.next.row + 1 == size.rows;
            let gap = if ends_level { level_gap } else { row_gap };
            if !self.read_row(simd, text, grid, at, gap, ends) {
                // The state machine will meet the ends in this row again.
                *ends = ends.map(|end| end.filter(|&cell| cell < at.next));
                return at.next;
            }
            let Position { level, row, .. } = at.next;
            at.next = if ends_level {
                Position::new(level + 1, 0, 0)
            } else {
                Position::new(level, row + 1, 0)
            };
            at.offset += row_len + gap.bytes.len();
            at.bit += if ends_level {
                self.layout.level - row * self.layout.row
            } else {
                self.layout.row
            };
        }
        at.next
    }

    /// Like [`Self::read`], but halves the rows among threads down to bands of `band_bytes`.
    ///
    /// With regular spacing the text of any row is at a known offset, so the rows can be cut
    /// anywhere. A band is kept only if all the rows before it were spaced as expected.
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

    /// Reads one row of any width, which may hold the start or the exit, if `gap` follows it.
    #[inline(always)]
    fn read_row<S: Simd>(
        &self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        at: RowCursor,
        gap: Gap<'_>,
        ends: &mut Ends,
    ) -> bool {
        let Spacing { size, cell_step, row_len, .. } = self.spacing;
        let text = &text[at.offset..];
        if !gap.is_prefix_of(&text[row_len..]) {
            return false;
        }
        let cells_in_block = if cell_step == 1 { 64 } else { 32 };
        let mut column = 0;
        for block in text[..row_len.next_multiple_of(64)].as_chunks::<64>().0 {
            prefetch(block, PREFETCH_BYTES);
            let left = size.columns - column;
            let cells = bits::low(left.min(cells_in_block));
            let found = if cell_step == 1 {
                classify(simd, block)
            } else {
                let (found, spaces) = classify_pairs(simd, block, b' ');
                // The row's last cell has the gap after it instead.
                if bits::low((left - 1).min(32)) & !spaces != 0 {
                    return false;
                }
                found
            };
            let others = cells & !found.plain;
            if others != 0 && !self.take_ends(block, others, Position { column, ..at.next }, ends) {
                return false;
            }
            let room = &mut grid[(at.bit + column) / 8..];
            let word = (found.open & cells).to_le_bytes();
            if self.layout.row == 1 {
                room[0] |= word[0] << (at.bit % 8);
            } else if let Some(room) = room.first_chunk_mut() {
                *room = word;
            } else {
                // The grid of a band ends with its last row.
                room.copy_from_slice(&word[..room.len()]);
            }
            column += cells_in_block;
        }
        true
    }

    /// Notes the cells marked in `others`, and returns whether all are ends not met before.
    #[cold]
    pub(super) fn take_ends(
        &self,
        block: &[u8],
        others: u64,
        first: Position,
        ends: &mut Ends,
    ) -> bool {
        bits::ones(others).all(|bit| {
            let letter = block[bit * self.spacing.cell_step];
            let Some(CellKind::End(end)) = CellKind::of(letter) else { return false };
            let is_new = ends[end as usize].is_none();
            let step = self.spacing.row_step;
            let cell =
                Position::new(first.level, first.row + bit / step, first.column + bit % step);
            ends[end as usize].get_or_insert(cell);
            is_new && (self.form == Form::Tolerant || letter.is_ascii_uppercase())
        })
    }
}
