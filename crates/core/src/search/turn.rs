//! Turning a dungeon so that it is long in its levels, or a plane in its rows. No distance changes.
//!
//! [`dense`](super::dense) sweeps whole levels, so it follows a front closely only along that axis.

use super::kernel::View;
use crate::layout::Layout;
use crate::memory::Buffer;
use crate::{OutOfMemory, Position, Size};

/// The axes that become the levels, the rows and the columns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn([usize; 3]);

const COLUMNS: usize = 2;

impl Turn {
    /// The rows get the shortest side, because rock pads the columns to whole bytes. A line lies
    /// along the columns.
    pub(super) fn of(size: Size) -> Self {
        let mut axes = [0, 1, 2];
        axes.sort_by_key(|&axis| size.sides()[axis]);
        let [short, middle, long] = axes;
        Self(match axes.map(|axis| size.sides()[axis]) {
            [_, 1, _] => [short, middle, long],
            [1, _, _] => [short, long, middle],
            _ => [long, short, middle],
        })
    }

    pub(super) fn size(self, size: Size) -> Size {
        Size::from_sides(self.0.map(|axis| size.sides()[axis]))
    }

    /// A turned copy in `memory`.
    pub(super) fn apply<'a>(
        self,
        view: &View<'_>,
        memory: &'a mut Buffer,
    ) -> Result<View<'a>, OutOfMemory> {
        let size = self.size(view.size);
        let layout = Layout::padded(size)?;
        memory.reset(layout.bytes(size))?;
        // The bytes from a cell to the next along each old axis, or to the eighth along the bits.
        let from_steps = [view.level_step(), view.row_step(), 1];
        let mut to_steps = [0; 3];
        for (axis, step) in self.0.into_iter().zip([layout.level / 8, layout.row / 8, 1]) {
            to_steps[axis] = step;
        }
        let source = Source { sides: view.size.sides(), from: view.open, from_steps, to_steps };
        match self.0[COLUMNS] {
            COLUMNS => source.move_rows(memory),
            axis => source.transpose(axis, memory),
        }
        let ends = [view.west, view.east].map(|end| {
            let [level, row, column] = self.0.map(|axis| end.coordinates()[axis]);
            Position::new(level, row, column)
        });
        Ok(View::of_grid(memory, size, layout, ends, view.machine))
    }
}

/// A grid, and the steps along its axes before and after the turn.
struct Source<'a> {
    sides: [usize; 3],
    from: &'a [u8],
    from_steps: [usize; 3],
    to_steps: [usize; 3],
}

impl Source<'_> {
    fn move_rows(&self, to: &mut [u8]) {
        let Self { sides: [levels, rows, columns], from, from_steps, to_steps } = *self;
        for byte in 0..columns.div_ceil(8) {
            for level in 0..levels {
                let (from_at, to_at) = (level * from_steps[0] + byte, level * to_steps[0] + byte);
                for row in 0..rows {
                    to[to_at + row * to_steps[1]] = from[from_at + row * from_steps[1]];
                }
            }
        }
    }

    /// Lays `axis` along the bits, in squares of 8 by 8 cells.
    fn transpose(&self, axis: usize, to: &mut [u8]) {
        let Self { sides, from, from_steps, to_steps } = *self;
        let other = 1 - axis;
        for slice in 0..sides[other] {
            for first in (0..sides[axis]).step_by(8) {
                let lines = (sides[axis] - first).min(8);
                let from_at = slice * from_steps[other] + first * from_steps[axis];
                let to_at = slice * to_steps[other] + first / 8;
                for column in (0..sides[COLUMNS]).step_by(8) {
                    let byte =
                        |line| u64::from(from[from_at + line * from_steps[axis] + column / 8]);
                    let square = (0..lines).rev().fold(0, |square, line| square << 8 | byte(line));
                    let bytes = transpose_square(square).to_le_bytes();
                    for (column, byte) in (column..sides[COLUMNS]).zip(bytes) {
                        to[to_at + column * to_steps[COLUMNS]] = byte;
                    }
                }
            }
        }
    }
}

/// Swaps bit `8 * i + j` with bit `8 * j + i`.
///
/// Each step swaps the two quarters off the diagonal: of squares of side 2, then 4, then 8.
fn transpose_square(mut square: u64) -> u64 {
    let steps = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)];
    for (shift, upper_quarters) in steps {
        let differing = (square ^ square >> shift) & upper_quarters;
        square ^= differing | differing << shift;
    }
    square
}
