//! Reading whole levels of short rows, several rows to a vector.
//!
//! A block of text is compared with a pattern: the same rows with nothing but rock. It may differ
//! only by open cells, and by ends not met before.

use fearless_simd::{Simd, prelude::*, u8x64};

use super::plain::RowCursor;
use super::{Ends, Gap, PREFETCH_BYTES, RowReader, Spacing};
use crate::bits;
use crate::prefetch::prefetch;

/// The text of up to `ROWS` rows of rock, with their gaps.
struct Pattern<S: Simd, const ROWS: usize> {
    text: u8x64<S>,
    /// A bit for each byte that is a cell, and for each that is past the end.
    cells: u64,
    surplus: u64,
    /// From these rows to the next.
    step: Offsets,
}

/// Bytes in the text, and in the grid.
#[derive(Clone, Copy)]
struct Offsets {
    text: usize,
    grid: usize,
}

impl<S: Simd, const ROWS: usize> Pattern<S, ROWS> {
    #[inline(always)]
    fn new(simd: S, spacing: &Spacing<'_>, rows: usize, last_gap: Gap<'_>, grid: usize) -> Self {
        let mut text = [b'#'; 64 + Gap::SHORT];
        let (mut len, mut cells) = (0, 0);
        for row in 1..rows + 1 {
            let gap = if row == rows { last_gap } else { spacing.row_gap };
            cells |= bits::low(spacing.row_len) << len;
            len += spacing.row_len;
            text[len..][..Gap::SHORT].copy_from_slice(&gap.padded_with(b'#'));
            len += gap.bytes.len();
        }
        let text = u8x64::from_slice(simd, &text[..64]);
        Self { text, cells, surplus: !bits::low(len), step: Offsets { text: len, grid } }
    }

    /// Reads the block at `at` and moves on, unless it has bytes that neither fit nor are marked in
    /// `ends`. It then returns a bit for each, or no bits if the text or the grid is used up.
    #[inline(always)]
    fn read(
        &self,
        (text, grid): (&[u8], &mut [u8]),
        at: &mut Offsets,
        ends: u64,
        spread: Spread,
    ) -> Result<(), u64> {
        // Comparing with values that do not change is all the checking of bounds that is left.
        let last_text = text.len().checked_sub(64).ok_or(0u64)?;
        let last_word = grid.len().checked_sub(8).ok_or(0u64)?;
        if at.text > last_text || at.grid > last_word {
            return Err(0);
        }
        let block = &text[at.text..][..64];
        prefetch(block, PREFETCH_BYTES);
        let bytes = u8x64::from_slice(self.text.simd, block);
        let open = bytes.simd_eq(b'.').to_bitmask() & self.cells;
        let others = !(bytes.simd_eq(self.text).to_bitmask() | open | self.surplus | ends);
        if others != 0 {
            return Err(others);
        }
        // The word's surplus is zeros, and falls on rows that are still to come.
        grid[at.grid..][..8].copy_from_slice(&spread.rows::<ROWS>(open).to_le_bytes());
        *at = Offsets { text: at.text + self.step.text, grid: at.grid + self.step.grid };
        Ok(())
    }
}

/// Moves rows that are `from` bits apart to `to` bits apart.
#[derive(Clone, Copy)]
struct Spread {
    from: u32,
    to: u32,
    /// A bit for each cell of one row.
    cells: u64,
}

impl Spread {
    /// `ROWS` of them fit in a word either way, and `open` has no bit after the last.
    #[inline(always)]
    fn rows<const ROWS: usize>(self, mut open: u64) -> u64 {
        let mut rows = [0; ROWS];
        for row in &mut rows[..ROWS - 1] {
            *row = open & self.cells;
            open = open.wrapping_shr(self.from);
        }
        rows[..ROWS - 1].iter().rev().fold(open, |word, row| word.wrapping_shl(self.to) | row)
    }
}

impl RowReader<'_> {
    /// If the rows are short, moves the cursor from the beginning of a level over those before
    /// `limit`, as far as they are sound.
    #[inline(always)]
    pub(super) fn read_short_rows<S: Simd>(
        &self,
        simd: S,
        (text, grid): (&[u8], &mut [u8]),
        cursor: &mut RowCursor,
        limit: usize,
        ends: &mut Ends,
    ) {
        let Spacing { size, row_gap, level_gap, row_step, .. } = self.spacing;
        if !self.spacing.is_dense() || self.layout.row == 1 {
            return;
        }
        let room = 64 - level_gap.bytes.len().saturating_sub(row_gap.bytes.len());
        let read_blocks = match (room / row_step).min(size.rows.next_power_of_two()) {
            8.. => Self::read_blocks::<S, 8>,
            4.. => Self::read_blocks::<S, 4>,
            2.. => Self::read_blocks::<S, 2>,
            1 => Self::read_blocks::<S, 1>,
            0 => return,
        };
        // No block of level `limit` has room for its word.
        let end = cursor.bit / 8 + (limit - cursor.next.level) * self.layout.level / 8 + 7;
        let end = end.min(grid.len());
        read_blocks(self, simd, text, &mut grid[..end], cursor, ends);
        // Whoever goes on will meet the ends in the last block again.
        *ends = ends.map(|end| end.filter(|&cell| cell < cursor.next));
    }

    /// A level is some blocks of `ROWS` rows, and a last one with the level's gap.
    fn read_blocks<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        cursor: &mut RowCursor,
        ends: &mut Ends,
    ) {
        let Self { spacing, layout, .. } = self;
        let (row_bytes, level_bytes) = (layout.row / 8, layout.level / 8);
        let last_row = (spacing.size.rows - 1) / ROWS * ROWS;
        let spread = Spread {
            from: spacing.row_step as u32,
            to: layout.row as u32,
            cells: bits::low(spacing.size.columns),
        };
        let origin = layout.index(cursor.next) - cursor.bit;
        let position = |at: Offsets| layout.position(origin + 8 * at.grid);
        let at = Offsets { text: cursor.offset, grid: cursor.bit / 8 };
        let at = simd.vectorize(
            #[inline(always)]
            move || {
                let pattern =
                    |rows, gap, step| Pattern::<S, ROWS>::new(simd, spacing, rows, gap, step);
                let inner = pattern(ROWS, spacing.row_gap, ROWS * row_bytes);
                let last_step = level_bytes - last_row * row_bytes;
                let last = pattern(spacing.size.rows - last_row, spacing.level_gap, last_step);
                let (mut at, mut last_block) = (at, at.grid + last_row * row_bytes);
                loop {
                    // These loops have no call, so they keep their values in registers.
                    let others = 'plain: loop {
                        while at.grid < last_block {
                            if let Err(others) = inner.read((text, grid), &mut at, 0, spread) {
                                break 'plain others;
                            }
                        }
                        if let Err(others) = last.read((text, grid), &mut at, 0, spread) {
                            break others;
                        }
                        last_block += level_bytes;
                    };
                    let pattern = if at.grid < last_block { &inner } else { &last };
                    let has_only_ends = others != 0
                        && others & !pattern.cells == 0
                        && self.take_ends(&text[at.text..], others, position(at), ends);
                    if !has_only_ends
                        || pattern.read((text, grid), &mut at, others, spread).is_err()
                    {
                        return at;
                    }
                    last_block += if at.grid > last_block { level_bytes } else { 0 };
                }
            },
        );
        *cursor = RowCursor { next: position(at), offset: at.text, bit: 8 * at.grid };
    }
}
