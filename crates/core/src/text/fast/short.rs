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
        let row_bytes = (self.layout.row / 8).min(8);
        let row_cells = bits::low(size.columns);
        // Whole words are stored. Their surplus is zeros, and falls on rows that are still to come.
        let level_room = last_row * row_bytes + 64;
        let RowCursor { next: Position { mut level, .. }, mut offset, bit } = *cursor;
        let mut level_byte = bit / 8;
        let mut row = 0;
        'levels: while level < limit && level_byte + level_room <= grid.len() {
            let mut byte = level_byte;
            while row < last_row {
                let first = Position::new(level, row, 0);
                let Some(open) = self.open_cells(&inner, &text[offset..], first, ends) else {
                    break 'levels;
                };
                store::<ROWS>(open, &mut grid[byte..], row_step, row_bytes, row_cells);
                offset += inner.len;
                byte += ROWS * row_bytes;
                row += ROWS;
            }
            let first = Position::new(level, row, 0);
            let Some(open) = self.open_cells(&last, &text[offset..], first, ends) else { break };
            store::<ROWS>(open, &mut grid[byte..], row_step, row_bytes, row_cells);
            offset += last.len;
            (level, row) = (level + 1, 0);
            level_byte += self.layout.level / 8;
        }
        let bit = 8 * level_byte + row * self.layout.row;
        *cursor = RowCursor { next: Position::new(level, row, 0), offset, bit };
    }

    /// A bit for each `.` of a block that begins with the row `first`, if it fits the pattern.
    #[inline(always)]
    fn open_cells<S: Simd>(
        &self,
        pattern: &Pattern<S>,
        text: &[u8],
        first: Position,
        ends: &mut Ends,
    ) -> Option<u64> {
        prefetch(text, PREFETCH_BYTES);
        let bytes = u8x64::from_slice(pattern.text.simd, &text[..64]);
        let open = bytes.simd_eq(b'.').to_bitmask() & pattern.cells;
        let others = !(bytes.simd_eq(pattern.text).to_bitmask() | open) & bits::low(pattern.len);
        let is_sound = others == 0
            || others & !pattern.cells == 0 && self.take_ends(text, others, first, ends);
        is_sound.then_some(open)
    }
}

/// Spreads rows that are `step` bits apart to `row_bytes` each.
#[inline(always)]
fn store<const ROWS: usize>(
    mut open: u64,
    grid: &mut [u8],
    step: usize,
    row_bytes: usize,
    cells: u64,
) {
    let room = &mut grid[..64];
    for row in 0..ROWS {
        room[row * row_bytes..][..8].copy_from_slice(&(open & cells).to_le_bytes());
        open = open.wrapping_shr(step as u32);
    }
}
