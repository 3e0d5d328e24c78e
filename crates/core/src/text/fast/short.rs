//! Reading whole levels of short rows, several rows to a vector.
//!
//! A block of text is compared with a pattern: the same rows with nothing but rock. It may differ
//! only by open cells, and by ends not met before.

use fearless_simd::{Simd, prelude::*, u8x64};

use super::plain::RowCursor;
use super::{Ends, Gap, PREFETCH_BYTES, RowReader, Spacing};
use crate::prefetch::prefetch;
use crate::{Position, bits};

/// The text of some rows of rock, with their gaps.
struct Pattern<S: Simd> {
    text: u8x64<S>,
    len: usize,
    /// A bit for each byte that is a cell.
    cells: u64,
}

impl<S: Simd> Pattern<S> {
    #[inline(always)]
    fn new(simd: S, spacing: &Spacing<'_>, rows: usize, last_gap: Gap<'_>) -> Self {
        let mut text = [b'#'; 64 + Gap::SHORT];
        let (mut len, mut cells) = (0, 0);
        for row in 1..=rows {
            let gap = if row == rows { last_gap } else { spacing.row_gap };
            cells |= bits::low(spacing.row_len) << len;
            len += spacing.row_len;
            text[len..][..Gap::SHORT].copy_from_slice(&gap.padded_with(b'#'));
            len += gap.bytes.len();
        }
        Self { text: u8x64::from_slice(simd, &text[..64]), len, cells }
    }

    /// A bit for each open cell of a block, and one for each other byte that differs.
    #[inline(always)]
    fn compare(&self, block: &[u8; 64]) -> (u64, u64) {
        prefetch(block, PREFETCH_BYTES);
        let bytes = u8x64::from_slice(self.text.simd, block);
        let open = bytes.simd_eq(b'.').to_bitmask() & self.cells;
        (open, !(bytes.simd_eq(self.text).to_bitmask() | open) & bits::low(self.len))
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
        let Spacing { row_gap, level_gap, row_step, .. } = self.spacing;
        if !self.spacing.is_dense() || self.layout.row == 1 {
            return;
        }
        let room = 64 - level_gap.bytes.len().saturating_sub(row_gap.bytes.len());
        // A function of its own keeps its few values in registers.
        simd.vectorize(
            #[inline(always)]
            || match room {
                _ if room >= 8 * row_step => {
                    self.read_blocks::<S, 8>(simd, text, grid, cursor, limit, ends)
                }
                _ if room >= 4 * row_step => {
                    self.read_blocks::<S, 4>(simd, text, grid, cursor, limit, ends)
                }
                _ if room >= 2 * row_step => {
                    self.read_blocks::<S, 2>(simd, text, grid, cursor, limit, ends)
                }
                _ if room >= row_step => {
                    self.read_blocks::<S, 1>(simd, text, grid, cursor, limit, ends)
                }
                _ => {}
            },
        );
        // Whoever goes on will meet the ends in the last block again.
        *ends = ends.map(|end| end.filter(|&cell| cell < cursor.next));
    }

    /// A level is some blocks of `ROWS` rows, and a last one with the level's gap.
    #[inline(always)]
    fn read_blocks<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        text: &[u8],
        grid: &mut [u8],
        cursor: &mut RowCursor,
        limit: usize,
        ends: &mut Ends,
    ) {
        let Spacing { size, row_gap, level_gap, row_step, .. } = self.spacing;
        let last_row = (size.rows - 1) / ROWS * ROWS;
        let inner = Pattern::new(simd, &self.spacing, ROWS, row_gap);
        let last = Pattern::new(simd, &self.spacing, size.rows - last_row, level_gap);
        let row_bytes = self.layout.row / 8;
        let row_cells = bits::low(size.columns);
        let spread = |open| spread::<ROWS>(open, row_step, self.layout.row, row_cells);
        // Neither step is ever larger, but saying so spares the inner loop two checks of bounds.
        let (text_step, grid_step) = (inner.len.min(64), (ROWS * row_bytes).min(8));
        // Whole words are stored. Their surplus is zeros, and falls on rows that are still to come.
        let level_room = last_row * row_bytes + 8;
        let RowCursor { next: Position { mut level, .. }, offset, bit } = *cursor;
        let mut rest = &text[offset..];
        let mut level_byte = bit / 8;
        let mut row = 0;
        while level < limit && level_byte + level_room <= grid.len() {
            // This loop has no call, so it keeps its values in registers. It leaves a block with an
            // end to the code below, and the last block too, for which `room` is a byte short.
            let mut room = &mut grid[level_byte + row * row_bytes..level_byte + level_room - 1];
            while let Some(word) = room.first_chunk_mut()
                && let Some(block) = rest.first_chunk()
                && let (open, 0) = inner.compare(block)
            {
                *word = spread(open);
                rest = &rest[text_step..];
                room = &mut room[grid_step..];
                row += ROWS;
            }
            let pattern = if row < last_row { &inner } else { &last };
            let (open, others) = pattern.compare(rest.first_chunk().expect("text to overread"));
            let first = Position::new(level, row, 0);
            if others != 0
                && (others & !pattern.cells != 0 || !self.take_ends(rest, others, first, ends))
            {
                break;
            }
            grid[level_byte + row * row_bytes..][..8].copy_from_slice(&spread(open));
            rest = &rest[pattern.len..];
            row += ROWS;
            if row > last_row {
                (level, row) = (level + 1, 0);
                level_byte += self.layout.level / 8;
            }
        }
        let offset = text.len() - rest.len();
        let bit = 8 * level_byte + row * self.layout.row;
        *cursor = RowCursor { next: Position::new(level, row, 0), offset, bit };
    }
}

/// Moves rows that are `from` bits apart to `to` bits apart. `ROWS` of them fit in a word either way.
#[inline(always)]
fn spread<const ROWS: usize>(open: u64, from: usize, to: usize, cells: u64) -> [u8; 8] {
    let mut word = 0;
    for row in 0..ROWS {
        word |= (open.wrapping_shr((row * from) as u32) & cells).wrapping_shl((row * to) as u32);
    }
    word.to_le_bytes()
}
