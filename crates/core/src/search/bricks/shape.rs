//! Which bit of which brick stands for which cell.
//!
//! Colour the cells like a chessboard: every move changes the colour. Two neighbouring rows have
//! their black cells in different columns, so the bits of one row hold the black cells of such a
//! *pair*. A *slice* stacks the pairs of some levels, and a brick has the slices of some rows:
//!
//! ```text
//!   row 0   a . c . e . g .
//!   row 1   . b . d . f . h      pair    abcdefgh                      8 bits
//!                                slice   a pair for each of 8 levels   64 bits
//!                                brick   a slice for each of 4 pairs   256 bits
//! ```
//!
//! That is 8×8×8 cells. Where those would stick out far, a brick stretches along the dungeon's long
//! axes: to 16×32 in a plane. It has eight rows at least, so its rows are a long axis of the dungeon.
//!
//! Bricks follow each other by rows, then by columns, then by levels. Rock ends the rows and the
//! columns, so no move wraps round. The last brick is rock, and stands for all that lies outside.

use std::ops::Range;

use crate::search::kernel::View;
use crate::{OutOfMemory, Position, bits};

/// The cells of one colour.
pub(super) type Brick = [u64; 4];
pub(super) const BRICK_BITS: usize = 256;

/// With fewer levels and rows than this, it is worth a slower [cut](super::cut) to use the columns.
const SHORT_SIDE: usize = 32;

/// In a large dungeon, a shape may have this share more bricks than the one with the fewest.
const SPARE_SHARE: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct BrickAxis {
    pub(super) side: usize,
    /// The cells of a brick along it: a power of two.
    pub(super) extent: usize,
    /// The bricks along it, and the step from one to the next.
    pub(super) count: usize,
    pub(super) stride: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Shape {
    pub(super) rows: BrickAxis,
    pub(super) columns: BrickAxis,
    pub(super) levels: BrickAxis,
    /// The dungeon's axis for these levels, rows and columns: 0 for its levels, up to 2 for its columns.
    pub(super) axes: [usize; 3],
    /// The bricks of one colour.
    pub(super) len: usize,
    /// The longest step to a neighbouring brick.
    pub(super) margin: usize,
}

impl Shape {
    /// The quickest shape whose bitset fits in `memory` bytes, or is nearly as small as any. It fails
    /// if 32 bits cannot number the bricks.
    pub(super) fn of(view: &View<'_>, memory: usize) -> Result<Self, OutOfMemory> {
        let sides = view.size.sides();
        let [short, long] = if sides[0] > sides[1] { [1, 0] } else { [0, 1] };
        let is_transposed = sides[long] < SHORT_SIDE && sides[long] < sides[2];
        let axes = if is_transposed { [short, 2, long] } else { [short, long, 2] };
        let sides = axes.map(|axis| sides[axis]);
        // A slice has a byte at least, and a word at most. It has an even number of columns, and of
        // levels if there are several, so that all bricks are coloured alike.
        let fewest = usize::from(sides[0] > 1);
        let shapes = (3..=6).flat_map(|slice| {
            (fewest..slice).map(move |levels| {
                let extents = [1 << levels, (2 * BRICK_BITS) >> slice, 1 << (slice - levels)];
                Self::new(axes, sides, extents)
            })
        });
        let least = shapes.clone().map(|shape| shape.len).min().expect("a shape");
        let most = least.saturating_add(least / SPARE_SHARE).max(memory / size_of::<[Brick; 2]>());
        let shape = shapes.filter(|it| it.len <= most).min_by_key(Self::work).expect("a shape");
        let is_numbered = shape.len <= (i32::MAX as usize).min(usize::MAX / (8 * BRICK_BITS));
        if is_numbered { Ok(shape) } else { Err(OutOfMemory) }
    }

    fn new(axes: [usize; 3], sides: [usize; 3], extents: [usize; 3]) -> Self {
        let mut len = 1;
        let mut axis = |axis: usize, ends_in_rock: bool| {
            let (side, extent) = (sides[axis], extents[axis]);
            let count = (side + usize::from(ends_in_rock)).div_ceil(extent);
            // A stride of a power of two would put a brick and its neighbours in one set of the cache.
            let count = count + usize::from(ends_in_rock && count.is_multiple_of(32));
            let stride = len;
            len = count.saturating_mul(len);
            BrickAxis { side, extent, count, stride }
        };
        let [rows, columns, levels] =
            [axis(1, true), axis(2, sides[2] > extents[2]), axis(0, false)];
        let shape = Self { rows, columns, levels, axes, len: len.saturating_add(1), margin: 0 };
        Self { margin: shape.strides().into_iter().fold(1, usize::max), ..shape }
    }

    /// The bricks times the minutes that a front takes to pass through one.
    fn work(&self) -> usize {
        let extents = [self.rows, self.columns, self.levels].map(|axis| axis.extent.min(axis.side));
        self.len.saturating_mul(extents.iter().sum())
    }

    /// The steps to the next brick by columns and by levels, or 0 along an axis of one brick.
    pub(super) fn strides(&self) -> [usize; 2] {
        [self.columns, self.levels].map(|axis| if axis.count > 1 { axis.stride } else { 0 })
    }

    #[inline(always)]
    pub(super) fn slice_bits(&self) -> usize {
        self.columns.extent * self.levels.extent
    }

    /// The bricks of a whole bitset: a margin, the black ones, a margin, the white ones, a margin.
    pub(super) fn bitset_len(&self) -> usize {
        2 * self.len + 3 * self.margin
    }

    /// Where the bricks of a colour lie in a bitset.
    #[inline(always)]
    pub(super) fn bricks(&self, colour: usize) -> Range<usize> {
        let first = self.margin + colour * (self.len + self.margin);
        first..first + self.len
    }

    /// The bricks of the other colour with their margins, and those of this colour.
    #[inline(always)]
    pub(super) fn split<'a>(
        &self,
        bitset: &'a mut [Brick],
        colour: usize,
    ) -> (&'a [Brick], &'a mut [Brick]) {
        let own = self.bricks(colour);
        let (before, rest) = bitset.split_at_mut(own.start);
        let (own, after) = rest.split_at_mut(own.len());
        (if colour == 0 { after } else { before }, own)
    }

    /// A cell's bit in a bitset.
    #[inline]
    pub(super) fn bit(&self, cell: Position) -> usize {
        let (colour, bit) = self.locate(cell);
        self.bricks(colour).start * BRICK_BITS + bit
    }

    /// The colour of a cell, and its bit among the bricks of that colour.
    #[inline]
    pub(super) fn locate(&self, cell: Position) -> (usize, usize) {
        let [level, row, column] = self.axes.map(|axis| cell.coordinates()[axis]);
        let place = |at: usize, axis: BrickAxis, step: usize| {
            (at >> axis.extent.trailing_zeros()) * axis.stride * BRICK_BITS
                + (at & (axis.extent - 1)) * step
        };
        let bit = row / 2 * self.slice_bits()
            + place(column, self.columns, 1)
            + place(level, self.levels, self.columns.extent);
        ((level + row + column) % 2, bit)
    }

    /// The inverse of [`Self::locate`].
    #[inline]
    pub(super) fn position(&self, colour: usize, bit: usize) -> Position {
        let Self { rows, columns, levels, .. } = self;
        let (brick, in_slice) = (bit / BRICK_BITS, bit & (self.slice_bits() - 1));
        let level = brick / levels.stride * levels.extent + (in_slice >> columns.extent.ilog2());
        let line = brick % levels.stride;
        let column = line / columns.stride * columns.extent + (in_slice & (columns.extent - 1));
        let pair = (bit % BRICK_BITS) >> self.slice_bits().ilog2();
        let row = line % columns.stride * rows.extent + 2 * pair + (level + column + colour) % 2;
        let mut cell = [0; 3];
        (cell[self.axes[0]], cell[self.axes[1]], cell[self.axes[2]]) = (level, row, column);
        Position::from_coordinates(cell)
    }

    /// The bits of a word whose cell of this colour lies in the first row of its pair.
    pub(super) fn first_rows(&self, colour: usize) -> u64 {
        let width = self.columns.extent;
        let odd_levels = if self.levels.extent > 1 { !repeated(width, 2 * width) } else { 0 };
        repeated(1, 2) << colour ^ odd_levels
    }

    /// The moves by columns and by levels.
    pub(super) fn shifts(&self) -> [AxisShift; 2] {
        [(self.columns, 1), (self.levels, self.columns.extent)].map(|(axis, step)| {
            let (first, across) = (repeated(step, step * axis.extent), step * (axis.extent - 1));
            AxisShift {
                step: bits::to_u32(step % 64),
                across: bits::to_u32(across),
                first,
                last: first << across,
                faces: if axis.count > 1 { [first, first << across] } else { [0; 2] },
            }
        })
    }
}

/// A move along an axis that lies within the words of a brick.
#[derive(Clone, Copy, Debug)]
pub(super) struct AxisShift {
    /// The bits from a cell to the next, and from the first to the last.
    pub(super) step: u32,
    pub(super) across: u32,
    /// The cells of a word that lie on the two faces of the brick.
    pub(super) first: u64,
    pub(super) last: u64,
    /// The same, or none if the axis has only one brick.
    pub(super) faces: [u64; 2],
}

/// A word with `ones` set bits at every multiple of `period`.
fn repeated(ones: usize, period: usize) -> u64 {
    u64::MAX / bits::low(period) * bits::low(ones)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vectors::Machine;
    use crate::{Dungeon, Size};

    #[test]
    fn bricks_stick_out_little_from_a_thin_dungeon() {
        let thin = [[4, 3, 9000], [9000, 4, 3], [17, 17, 2000], [5, 400, 400], [400, 400, 9]];
        for size in thin.map(Size::from_sides) {
            let ends = [Position::new(0, 0, 0), Position::new(1, 1, 1)];
            let dungeon = Dungeon::from_fn(size, ends[0], ends[1], |_| true).unwrap();
            let shape = Shape::of(&View::new(&dungeon, Machine::default()), 0).unwrap();
            let bits = (2 * shape.len * BRICK_BITS) as f64 / size.cells() as f64;
            assert!(bits < 1.45, "{size}: {bits} bits a cell in {shape:?}");
        }
    }
}
