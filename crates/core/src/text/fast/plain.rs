//! The inner loops for long rows, and for rows of one cell, that hold only rock and open cells.
//!
//! There is one loop for each shape of row, and each stops at the first row that it cannot take.

use fearless_simd::Simd;

use super::classify::{classify, classify_at_least, classify_pairs};
use super::{Gap, PREFETCH_BYTES, Spacing};
use crate::layout::Layout;
use crate::prefetch::prefetch;
use crate::{Position, bits};

/// The next row, its offset in the text, and its bit in the grid.
#[derive(Clone, Copy)]
pub(super) struct RowCursor {
    pub(super) next: Position,
    pub(super) offset: usize,
    pub(super) bit: usize,
}

/// Reads plain rows, and moves the cursor over them, at most to `limit`.
#[inline(always)]
pub(super) fn read_plain_rows<S: Simd>(
    simd: S,
    (spacing, layout): (&Spacing<'_>, Layout),
    text: &[u8],
    grid: &mut [u8],
    cursor: &mut RowCursor,
    limit: Position,
) {
    let shape = (spacing, layout);
    if layout.row == 1 {
        read_levels::<S, true>(simd, shape, text, grid, cursor, limit);
    } else if spacing.is_dense() {
        read_levels::<S, false>(simd, shape, text, grid, cursor, limit);
    }
}

/// With `ONE_CELL`, rows take one bit each in the grid.
#[inline(always)]
fn read_levels<S: Simd, const ONE_CELL: bool>(
    simd: S,
    (spacing, layout): (&Spacing<'_>, Layout),
    text: &[u8],
    grid: &mut [u8],
    cursor: &mut RowCursor,
    limit: Position,
) {
    // A function of its own, with copies of its few values, keeps them in registers.
    simd.vectorize(
        #[inline(always)]
        move || {
            let Spacing { size, row_gap, level_gap, row_step, .. } = *spacing;
            let RowCursor { next: Position { mut level, mut row, .. }, mut offset, mut bit } =
                *cursor;
            let last_row = size.rows - 1;
            let last_row_bits = layout.level - last_row * layout.row;
            let columns = size.columns;
            let can_join = ONE_CELL && row_gap.bytes == &level_gap.bytes[..1];
            'levels: loop {
                // A level's last cell is read with the others, once its longer gap has been checked.
                let joins_last = can_join
                    && level < limit.level
                    && level_gap.is_prefix_of(&text[offset + (last_row - row) * row_step + 1..]);
                let stop = if level < limit.level {
                    last_row + usize::from(joins_last)
                } else {
                    limit.row
                };
                while row < stop {
                    let taken = if ONE_CELL {
                        read_cells(simd, &text[offset..], grid, bit, row_gap, stop - row)
                    } else {
                        read_row(simd, text, offset, grid, bit, columns, row_gap)
                    };
                    let Some(rows) = taken else { break 'levels };
                    row += rows;
                    offset += rows * row_step;
                    bit += rows * layout.row;
                }
                if level == limit.level {
                    break;
                }
                let taken = if joins_last {
                    (offset, bit) = (offset - row_step, bit - 1);
                    Some(1)
                } else if ONE_CELL {
                    read_cells(simd, &text[offset..], grid, bit, level_gap, 1)
                } else {
                    read_row(simd, text, offset, grid, bit, columns, level_gap)
                };
                if taken.is_none() {
                    break;
                }
                level += 1;
                row = 0;
                offset += columns + level_gap.bytes.len();
                bit += last_row_bits;
            }
            *cursor = RowCursor { next: Position::new(level, row, 0), offset, bit };
        },
    );
}

/// Reads the row at `offset`, which a short gap must follow. Returns the count of rows, 1.
///
/// It stores whole words. Their surplus bytes are zeros, and fall on rows that are still to come.
#[inline(always)]
fn read_row<S: Simd>(
    simd: S,
    text: &[u8],
    mut offset: usize,
    grid: &mut [u8],
    bit: usize,
    mut columns: usize,
    gap: Gap<'_>,
) -> Option<usize> {
    let mut byte = bit / 8;
    // Comparing with these, which do not change, is all the checking of bounds that is left.
    let last_offset = text.len().checked_sub(64 + Gap::SHORT)?;
    let last_byte = grid.len().checked_sub(8)?;
    loop {
        if offset > last_offset || byte > last_byte {
            return None;
        }
        let block = &text[offset..][..64 + Gap::SHORT];
        prefetch(block, PREFETCH_BYTES);
        let room = &mut grid[byte..][..8];
        if columns <= 64 {
            let (found, cells) = (classify_at_least(simd, block, columns), bits::low(columns));
            if cells & !found.plain != 0 || !gap.is_in_word(&block[columns..]) {
                return None;
            }
            room.copy_from_slice(&(found.open & cells).to_le_bytes());
            return Some(1);
        }
        let found = classify(simd, block);
        if found.plain != u64::MAX {
            return None;
        }
        room.copy_from_slice(&found.open.to_le_bytes());
        offset += 64;
        byte += 8;
        columns -= 64;
    }
}

/// Reads some of the next `rows` rows of one cell, each with `gap` after it. Returns their count.
#[inline(always)]
fn read_cells<S: Simd>(
    simd: S,
    text: &[u8],
    grid: &mut [u8],
    bit: usize,
    gap: Gap<'_>,
    rows: usize,
) -> Option<usize> {
    let rows = rows.min(32);
    prefetch(text, PREFETCH_BYTES);
    let (open, sound) = if let &[separator] = gap.bytes {
        let (found, separated) = classify_pairs(simd, text, separator);
        (found.open, found.plain & separated)
    } else {
        (0..rows).rev().fold((0, 0), |(open, sound), row| {
            let text = &text[row * (1 + gap.bytes.len())..];
            let is_sound = matches!(text[0], b'.' | b'#') & gap.is_prefix_of(&text[1..]);
            (open << 1 | u64::from(text[0] == b'.'), sound << 1 | u64::from(is_sound))
        })
    };
    // A branch, not a minimum, so that the next offset does not wait for this text.
    let rows = if bits::low(rows) & !sound == 0 { rows } else { leading_sound_rows(sound)? };
    bits::append(grid.get_mut(bit / 8..bit / 8 + 8)?, bit % 8, open & bits::low(rows));
    Some(rows)
}

#[cold]
#[inline(never)]
fn leading_sound_rows(sound: u64) -> Option<usize> {
    Some(sound.trailing_ones() as usize).filter(|&rows| rows > 0)
}
