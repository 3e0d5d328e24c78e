//! Which bit of a grid stands for which cell.
//!
//! A set bit is an open cell. In the usual layout each row starts on a byte and ends with at least
//! one bit of rock, and each level ends with a row of rock. So a move is a fixed step in the index,
//! and no move wraps round.
//!
//! Levels of one row or one column are laid out as the rows of a single level: the cells of such a
//! level lie along the bits, and no row of rock follows it.

use std::hint::select_unpredictable;

use crate::{OutOfMemory, Position, Size};

/// Bytes after the last level, so that a whole vector can be loaded from any cell. They are zeros.
pub(crate) const SLACK: usize = 64;

/// The most 64-bit words in a compact layout.
pub(crate) const COMPACT_WORDS: usize = 8;

/// The most columns in the layout of a text, so that a row lies within eight bytes.
pub(crate) const TEXT_COLUMNS: usize = 56;

/// The most bytes in a grid. No index can overflow then, in the text or in any kernel.
const MOST_BYTES: usize = usize::MAX >> 8;

/// A dungeon of so many cells has a layout, whatever its shape.
pub(crate) const ADDRESSABLE_CELLS: u64 = MOST_BYTES as u64 / 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    /// The step from a row to the next, in bits.
    pub(crate) row: usize,
    /// The step from a level to the next, in bits.
    pub(crate) level: usize,
    /// A small case keeps the layout of its own text, with the white space as rock, and so fits in
    /// a few registers. It has no row of rock between its levels.
    pub(crate) is_compact: bool,
}

/// The bit of a row's first cell, and whether the row ends its level.
pub(crate) struct Row {
    pub(crate) index: usize,
    pub(crate) is_last: bool,
}

impl Layout {
    /// The usual layout. It fails if an index could overflow.
    #[inline]
    pub(crate) fn padded(size: Size) -> Result<Self, OutOfMemory> {
        let is_line = size.rows == 1 || size.columns == 1;
        // Short rows fill a lane evenly, and levels start on a vector where that wastes little.
        let row = match if size.columns == 1 { size.rows } else { size.columns } / 8 + 1 {
            3 => 4,
            bytes => bytes,
        };
        let tight = size.rows.saturating_add(1).saturating_mul(row);
        let waste = tight.wrapping_neg() % 64;
        let aligned = if waste <= tight / 8 { tight.saturating_add(waste) } else { tight };
        let level = if is_line { row } else { aligned };
        if level.saturating_mul(size.levels) > MOST_BYTES {
            return Err(OutOfMemory);
        }
        let row = if size.columns == 1 { 1 } else { row * 8 };
        Ok(Self { row, level: level * 8, is_compact: false })
    }

    /// The layout of a text with these steps. It is compact if it has at most [`COMPACT_WORDS`], a
    /// step by a row crosses at most one edge between them, and a step by a level at most two.
    pub(crate) fn of_text(size: Size, row: usize, level: usize) -> Self {
        let has_short_steps = row < 64 && (level < 128 || size.levels == 1);
        Self {
            row,
            level,
            is_compact: has_short_steps && level * size.levels <= 64 * COMPACT_WORDS,
        }
    }

    /// The words that hold the levels of a compact layout.
    #[inline(always)]
    pub(crate) fn compact_words(self, size: Size) -> usize {
        (self.level * size.levels).div_ceil(64)
    }

    /// The length of the whole grid.
    #[inline]
    pub(crate) fn bytes(self, size: Size) -> usize {
        (self.level * size.levels).div_ceil(8) + SLACK
    }

    /// Every row, in the order of the text. One loop is mispredicted less often than two would be.
    #[inline(always)]
    pub(crate) fn rows(self, size: Size) -> impl Iterator<Item = Row> {
        let (mut index, mut rows_left) = (0, size.rows);
        let to_next_level = self.level - (size.rows - 1) * self.row;
        (0..size.levels * size.rows).map(move |_| {
            let row = Row { index, is_last: rows_left == 1 };
            index += select_unpredictable(row.is_last, to_next_level, self.row);
            rows_left = select_unpredictable(row.is_last, size.rows, rows_left - 1);
            row
        })
    }

    #[inline]
    pub(crate) fn index(self, position: Position) -> usize {
        position.level * self.level + position.row * self.row + position.column
    }

    #[inline]
    pub(crate) fn position(self, index: usize) -> Position {
        let in_level = index % self.level;
        Position::new(index / self.level, in_level / self.row, in_level % self.row)
    }
}
