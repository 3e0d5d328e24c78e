//! Which bit of a grid stands for which cell.
//!
//! A set bit is an open cell. In the usual layout each row starts on a byte and ends with at least
//! one bit of rock, and each level ends with a row of rock. So a move is a fixed step in the index,
//! and no move wraps round.

use crate::{OutOfMemory, Position, Size};

/// Bytes after the last level, so that a whole vector can be loaded from any cell. They are zeros,
/// except in a compact layout.
pub(crate) const SLACK: usize = 64;

/// The most bits in a compact layout.
pub(crate) const COMPACT_BITS: usize = 127;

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
    /// A tiny case keeps the layout of its own text, with the line ends as rock, and so fits in
    /// two registers. It has no row of rock between its levels.
    pub(crate) is_compact: bool,
}

impl Layout {
    /// The usual layout. It fails if an index could overflow.
    #[inline]
    pub(crate) fn padded(size: Size) -> Result<Self, OutOfMemory> {
        // Short rows fill a lane evenly, and levels start on a vector where that wastes little.
        let row = match size.columns / 8 + 1 {
            3 => 4,
            bytes => bytes,
        };
        let tight = size.rows.saturating_add(1).saturating_mul(row);
        let waste = tight.wrapping_neg() % 64;
        let level = if waste <= tight / 8 { tight.saturating_add(waste) } else { tight };
        if level.saturating_mul(size.levels) > MOST_BYTES {
            return Err(OutOfMemory);
        }
        Ok(Self { row: row * 8, level: level * 8, is_compact: false })
    }

    /// The length of the whole grid.
    #[inline]
    pub(crate) fn bytes(self, size: Size) -> usize {
        (self.level * size.levels).div_ceil(8) + SLACK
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

/// A bit at every multiple of `period`, which is at most [`COMPACT_BITS`].
#[inline(always)]
pub(crate) fn every(period: usize) -> u128 {
    static COMBS: [u128; 128] = {
        let mut combs = [0; 128];
        let mut period = 1;
        while period < 128 {
            let mut bit = 0;
            while bit < 128 {
                combs[period] |= 1 << bit;
                bit += period;
            }
            period += 1;
        }
        combs
    };
    COMBS[period % 128]
}

/// The lowest `count` bits, up to [`COMPACT_BITS`]. A load is cheaper than a shift of this width.
#[inline(always)]
pub(crate) fn first(count: usize) -> u128 {
    static MASKS: [u128; 128] = {
        let (mut masks, mut count) = ([0; 128], 0);
        while count < 128 {
            masks[count] = (1 << count) - 1;
            count += 1;
        }
        masks
    };
    MASKS[count % 128]
}
