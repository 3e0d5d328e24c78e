//! The inner loops for long rows, and for rows of one cell, that hold only rock and open cells.
//!
//! There is one loop for each shape of row, and each stops at the first row that it cannot take.

use fearless_simd::Simd;

use super::classify::{CellMasks, classify, classify_at_least, classify_pairs};
use super::{Gap, PREFETCH_BYTES, Spacing};
use crate::layout::Layout;
use crate::prefetch::prefetch;
use crate::{Position, bits};

/// The rows of one cell that are read at a time.
const CELLS: usize = 32;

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
    let (shape, at) = ((*spacing, layout), *cursor);
    // A function of its own, with copies of its few values, keeps them in registers.
    *cursor = simd.vectorize(
        #[inline(always)]
        move || match (layout.row, shape.0.row_gap) {
            (1, Gap { bytes: &[separator], .. }) => read_cells(
                #[inline(always)]
                |text, _| classify_pairs(simd, text, separator),
                shape,
                (text, grid),
                at,
                limit,
            ),
            (1, gap) => read_cells(
                |text, rows| classify_singly(text, gap, rows),
                shape,
                (text, grid),
                at,
                limit,
            ),
            _ if shape.0.is_dense() => read_long_rows(simd, shape, (text, grid), at, limit),
            _ => at,
        },
    );
}

#[inline(always)]
fn read_long_rows<S: Simd>(
    simd: S,
    (spacing, layout): (Spacing<'_>, Layout),
    (text, grid): (&[u8], &mut [u8]),
    RowCursor { next: Position { mut level, mut row, .. }, mut offset, bit }: RowCursor,
    limit: Position,
) -> RowCursor {
    let Spacing { size, row_gap, level_gap, row_step, .. } = spacing;
    let (last_row, mut byte) = (size.rows - 1, bit / 8);
    'levels: loop {
        while row < if level < limit.level { last_row } else { limit.row } {
            if read_row(simd, (text, offset), (grid, byte), size.columns, row_gap).is_none() {
                break 'levels;
            }
            row += 1;
            offset += row_step;
            byte += layout.row / 8;
        }
        if level == limit.level
            || read_row(simd, (text, offset), (grid, byte), size.columns, level_gap).is_none()
        {
            break;
        }
        (level, row) = (level + 1, 0);
        offset += size.columns + level_gap.bytes.len();
        byte += (layout.level - last_row * layout.row) / 8;
    }
    RowCursor { next: Position::new(level, row, 0), offset, bit: 8 * byte }
}

/// Reads the row at `offset`, which a short gap must follow.
///
/// It stores whole words. Their surplus bytes are zeros, and fall on rows that are still to come.
#[inline(always)]
fn read_row<S: Simd>(
    simd: S,
    (text, offset): (&[u8], usize),
    (grid, byte): (&mut [u8], usize),
    columns: usize,
    gap: Gap<'_>,
) -> Option<()> {
    let (whole, left) = ((columns - 1) / 64, (columns - 1) % 64 + 1);
    let (blocks, last) = text.get(offset..)?.split_at_checked(64 * whole)?;
    let (words, last_word) = grid.get_mut(byte..)?.split_at_mut_checked(8 * whole)?;
    for (block, word) in blocks.as_chunks::<64>().0.iter().zip(words.as_chunks_mut().0) {
        prefetch(block, PREFETCH_BYTES);
        let found = classify(simd, block);
        if found.plain != u64::MAX {
            return None;
        }
        *word = found.open.to_le_bytes();
    }
    let last = last.first_chunk::<{ 64 + Gap::SHORT }>()?;
    prefetch(last, PREFETCH_BYTES);
    let (found, cells) = (classify_at_least(simd, last, left), bits::low(left));
    if cells & !found.plain != 0 || !gap.is_in_word(&last[left..]) {
        return None;
    }
    *last_word.first_chunk_mut()? = (found.open & cells).to_le_bytes();
    Some(())
}

/// Reads rows of one cell, which take one bit each in the grid. `classify` looks at up to
/// [`CELLS`] of them, and also gives a bit for each that the gap between rows follows.
#[inline(always)]
fn read_cells(
    classify: impl Fn(&[u8], usize) -> (CellMasks, u64),
    (spacing, layout): (Spacing<'_>, Layout),
    (text, grid): (&[u8], &mut [u8]),
    RowCursor { next: Position { mut level, mut row, .. }, mut offset, mut bit }: RowCursor,
    limit: Position,
) -> RowCursor {
    let Spacing { size, level_gap, row_step, .. } = spacing;
    // The open cells and the sound rows of the block at which it stops.
    let (open, sound) = 'levels: loop {
        let end = if level < limit.level { size.rows } else { limit.row };
        while row + CELLS < end {
            prefetch(text, offset + PREFETCH_BYTES);
            let (found, separated) = classify(&text[offset..], CELLS);
            if found.plain & separated != bits::low(CELLS) || bit / 8 + 8 > grid.len() {
                break 'levels (found.open, found.plain & separated);
            }
            bits::append(grid, bit, found.open);
            (row, offset, bit) = (row + CELLS, offset + CELLS * row_step, bit + CELLS);
        }
        let rows = end - row;
        prefetch(text, offset + PREFETCH_BYTES);
        let (found, separated) = classify(&text[offset..], rows);
        if level == limit.level {
            break (found.open, found.plain & separated & bits::low(rows));
        }
        let (last, last_gap) = (1 << (rows - 1), offset + (rows - 1) * row_step + 1);
        // A branch, not a count of sound rows, so that the next offset does not wait for this text.
        if bits::low(rows) & !(found.plain & (separated | last)) != 0
            || !level_gap.is_prefix_of(&text[last_gap..])
            || bit / 8 + 8 > grid.len()
        {
            break (found.open, found.plain & separated & (last - 1));
        }
        bits::append(grid, bit, found.open & bits::low(rows));
        (offset, bit) = (last_gap + level_gap.bytes.len(), bit + layout.level - row);
        (level, row) = (level + 1, 0);
    };
    if bit / 8 + 8 <= grid.len() {
        let rows = sound.trailing_ones() as usize;
        bits::append(grid, bit, open & bits::low(rows));
        (row, offset, bit) = (row + rows, offset + rows * row_step, bit + rows);
    }
    RowCursor { next: Position::new(level, row, 0), offset, bit }
}

/// Classifies `rows` rows of one cell one by one. Also returns a bit for each that `gap` follows.
#[inline(always)]
fn classify_singly(text: &[u8], gap: Gap<'_>, rows: usize) -> (CellMasks, u64) {
    let (mut found, mut separated) = (CellMasks { open: 0, plain: 0 }, 0);
    for row in (0..rows).rev() {
        let text = &text[row * (1 + gap.bytes.len())..];
        found.open = found.open << 1 | u64::from(text[0] == b'.');
        found.plain = found.plain << 1 | u64::from(matches!(text[0], b'.' | b'#'));
        separated = separated << 1 | u64::from(gap.is_prefix_of(&text[1..]));
    }
    (found, separated)
}
