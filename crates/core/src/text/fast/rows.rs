//! Reading whole rows, a vector at a time.
//!
//! [`RowReader::read_row`] takes any row. Short rows are mostly overhead there, so tight loops take
//! those that hold only rock and open cells, and leave the rest to it.

use std::ops::Range;

use fearless_simd::Simd;

use super::classify::{classify, classify_pairs};
use super::{Gap, Spacing};
use crate::layout::Layout;
use crate::prefetch::prefetch;
use crate::text::Form;
use crate::text::symbol::CellKind;
use crate::{Position, bits};

/// How far ahead to prefetch. The processor's own prefetching stops at the end of each page.
const PREFETCH_BYTES: usize = 4096;

/// The start and the exit, as far as they have been met.
pub(in crate::text) type Ends = [Option<Position>; 2];

/// Copies rows from the text of a case to its grid. A row is named by its first cell.
#[derive(Clone, Copy, Debug)]
pub(in crate::text) struct RowReader<'a> {
    pub(in crate::text) spacing: Spacing<'a>,
    pub(in crate::text) layout: Layout,
    pub(in crate::text) form: Form,
}

/// The next row, its offset in the text, and its bit in the grid.
#[derive(Clone, Copy)]
struct RowCursor {
    next: Position,
    offset: usize,
    bit: usize,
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
        let Spacing { size, row_gap, level_gap, cell_step, .. } = self.spacing;
        let has_short_rows =
            size.columns <= 64 && cell_step == 1 && row_gap.is_short() && level_gap.is_short();
        let first_bit = self.layout.index(rows.start) % 8;
        let mut at = RowCursor { next: rows.start, offset: 0, bit: first_bit };
        loop {
            if self.layout.row == 1 {
                self.read_plain::<S, 1>(simd, text, grid, &mut at, rows.end);
            } else if has_short_rows && size.columns <= 32 {
                self.read_plain::<S, 32>(simd, text, grid, &mut at, rows.end);
            } else if has_short_rows {
                self.read_plain::<S, 64>(simd, text, grid, &mut at, rows.end);
            }
            if at.next == rows.end {
                return at.next;
            }
            let ends_level = at.next.row + 1 == size.rows;
            let gap = if ends_level { level_gap } else { row_gap };
            if !self.read_row(simd, text, grid, at, gap, ends) {
                // The state machine will meet the ends in this row again.
                *ends = ends.map(|end| end.filter(|&cell| cell < at.next));
                return at.next;
            }
            if ends_level { self.pass_last_row(&mut at) } else { self.pass_rows(&mut at, 1) }
        }
    }

    /// Moves over rows that do not end a level.
    #[inline(always)]
    fn pass_rows(&self, at: &mut RowCursor, rows: usize) {
        at.next.row += rows;
        at.offset += rows * self.spacing.row_step;
        at.bit += rows * self.layout.row;
    }

    #[inline(always)]
    fn pass_last_row(&self, at: &mut RowCursor) {
        at.next = Position::new(at.next.level + 1, 0, 0);
        at.offset += self.spacing.row_len + self.spacing.level_gap.bytes.len();
        at.bit += self.layout.level - (self.spacing.size.rows - 1) * self.layout.row;
    }

    /// Reads rows of at most `WIDTH` cells up to `limit`, while they hold only rock and open cells.
    #[inline(always)]
    fn read_plain<S: Simd, const WIDTH: usize>(
        &self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        cursor: &mut RowCursor,
        limit: Position,
    ) {
        // A function of its own keeps its few values in registers.
        simd.vectorize(
            #[inline(always)]
            || {
                let Spacing { size, row_gap, level_gap, .. } = self.spacing;
                let mut at = *cursor;
                loop {
                    let is_whole = at.next.level < limit.level;
                    let wanted = if is_whole { size.rows - 1 } else { limit.row } - at.next.row;
                    let taken = self.read_run::<S, WIDTH>(simd, text, grid, at, row_gap, wanted);
                    self.pass_rows(&mut at, taken);
                    if taken < wanted
                        || !is_whole
                        || self.read_run::<S, WIDTH>(simd, text, grid, at, level_gap, 1) == 0
                    {
                        break;
                    }
                    self.pass_last_row(&mut at);
                }
                *cursor = at;
            },
        );
    }

    /// Reads up to `rows` plain rows that `gap` follows, and returns how many there were.
    #[inline(always)]
    fn read_run<S: Simd, const WIDTH: usize>(
        &self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        at: RowCursor,
        gap: Gap<'_>,
        rows: usize,
    ) -> usize {
        if WIDTH == 1 {
            return read_column(simd, &text[at.offset..], grid, at.bit, gap, rows);
        }
        // These never exceed their bounds, but saying so spares the loop some checks.
        let columns = self.spacing.size.columns.min(WIDTH);
        let text_step = self.spacing.row_step.min(WIDTH + Gap::SHORT);
        let grid_step = (self.layout.row / 8).min(16);

        let cells = bits::low(columns);
        let mut text = &text[at.offset..];
        let mut grid = &mut grid[at.bit / 8..];
        for taken in 0..rows {
            if text.len() < WIDTH + Gap::SHORT || grid.len() < 16 {
                return taken;
            }
            prefetch(text, PREFETCH_BYTES);
            let found = classify::<S, WIDTH>(simd, text);
            if cells & !found.plain != 0 || !gap.is_in_word(&text[columns..]) {
                return taken;
            }
            // The surplus bytes are zeros, and fall on rows that are still to come.
            grid[..8].copy_from_slice(&(found.open & cells).to_le_bytes());
            text = &text[text_step..];
            grid = &mut grid[grid_step..];
        }
        rows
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
                classify::<S, 64>(simd, block)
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
    fn take_ends(&self, block: &[u8], others: u64, first: Position, ends: &mut Ends) -> bool {
        bits::ones(others).all(|bit| {
            let letter = block[bit * self.spacing.cell_step];
            let Some(CellKind::End(end)) = CellKind::of(letter) else { return false };
            let is_new = ends[end as usize].is_none();
            ends[end as usize].get_or_insert(Position { column: first.column + bit, ..first });
            is_new && (self.form == Form::Tolerant || letter.is_ascii_uppercase())
        })
    }
}

/// [`RowReader::read_run`] for rows of one cell, which take one bit each from `first_bit` on.
#[inline(always)]
fn read_column<S: Simd>(
    simd: S,
    text: &[u8],
    grid: &mut [u8],
    first_bit: usize,
    gap: Gap<'_>,
    rows: usize,
) -> usize {
    let step = 1 + gap.bytes.len();
    let mut taken = 0;
    while taken < rows && (first_bit + taken) / 8 + 8 <= grid.len() {
        let text = &text[taken * step..];
        let wanted = (rows - taken).min(32);
        prefetch(text, PREFETCH_BYTES);
        let (open, sound) = if let &[separator] = gap.bytes {
            let (found, separated) = classify_pairs(simd, text, separator);
            (found.open, found.plain & separated)
        } else {
            (0..wanted).rev().fold((0, 0), |(open, sound), row| {
                let cell = text[row * step];
                let is_sound = (cell == b'.') | (cell == b'#');
                let is_sound = is_sound & gap.is_prefix_of(&text[row * step + 1..]);
                (open << 1 | u64::from(cell == b'.'), sound << 1 | u64::from(is_sound))
            })
        };
        if bits::low(wanted) & !sound != 0 {
            let count = sound.trailing_ones() as usize;
            bits::merge(grid, first_bit + taken, open & bits::low(count));
            return taken + count;
        }
        bits::merge(grid, first_bit + taken, open & bits::low(wanted));
        taken += wanted;
    }
    taken
}
