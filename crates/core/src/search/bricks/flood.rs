//! The minutes to every cell: one side grows until it has seen all that it can reach.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::shape::BRICK_BITS;
use super::side::{Round, Side};
use super::{cut_up, round_work};
use crate::search::kernel::View;
use crate::search::policy::{Budgets, Scratch};
use crate::{Grid, OutOfMemory, Position, Solver, bits};

/// For the sibling crates. Nothing here is promised to stay.
#[doc(hidden)]
impl Solver {
    pub const EVERYWHERE: [Range<usize>; 3] = [const { 0..usize::MAX }; 3];

    /// Calls `visit` with each cell that the sources reach and its minutes, nearest first. They must
    /// be open, and have one colour on a chessboard. It takes two bitsets of bricks.
    ///
    /// Cells outside the levels, rows and columns `within` may be left out, which saves most of the time.
    pub fn flood(
        &mut self,
        grid: &Grid,
        sources: &[Position],
        within: &[Range<usize>; 3],
        mut visit: impl FnMut(Position, u64),
    ) -> Result<(), OutOfMemory> {
        let (size, mut padded) = (grid.size, Grid::blank());
        if grid.layout.is_compact {
            padded.set_from_text_layout(size, grid.layout, &grid.bits)?;
        }
        let grid = if grid.layout.is_compact { &padded } else { grid };
        let view = View::between(grid, [0, 0], self.machine);
        let budget = self.budgets.unwrap_or_else(|| Budgets::usual(&view)).bricks;
        let Scratch { bitsets: [open, reached, _], bricks, .. } = &mut self.scratch;
        let moves = cut_up(&view, budget, open, &mut bricks.moves)?;
        reached.reset(open.len())?;
        let ends: Vec<_> = sources.iter().map(|&cell| View::seen_cell(size, cell)).collect();
        let mut side = Side::new(moves, &ends, cast_slice_mut(reached), &mut bricks.lists[0])?;
        sources.iter().for_each(|&source| visit(source, 0));

        // A cell lies as far from the corner of its brick as its like does in the first brick.
        let cell_at =
            |colour, bit| View::own_cell(size, moves.shape.position(colour, bit)).coordinates();
        let offsets: [[_; BRICK_BITS]; 2] =
            [0, 1].map(|colour| std::array::from_fn(|bit| cell_at(colour, bit)));
        let last = offsets[0][BRICK_BITS - 1].max(offsets[1][BRICK_BITS - 1]);
        while !side.is_exhausted() {
            let (open, work) = (cast_slice(open), round_work(side.work, side.width));
            side.advance(Round { open, work, minutes: u64::MAX, bands: 1, machine: view.machine })?;
            side.each_new_word(|minutes, colour, word, cells| {
                let corner = cell_at(0, word / 4 * BRICK_BITS);
                let overlaps = |axis: usize| {
                    corner[axis] < within[axis].end
                        && corner[axis] + last[axis] >= within[axis].start
                };
                for bit in bits::ones(if (0..3).all(overlaps) { cells } else { 0 }) {
                    let [level, row, column] = offsets[colour][word % 4 * 64 + bit];
                    visit(
                        Position::new(corner[0] + level, corner[1] + row, corner[2] + column),
                        minutes,
                    );
                }
            });
        }
        Ok(())
    }
}
