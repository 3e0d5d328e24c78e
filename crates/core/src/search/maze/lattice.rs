//! Telling whether a dungeon is drawn on a lattice, as mazes with walls one cell thick are.
//!
//! The nodes of a lattice are every second cell along each axis. If no open cell is off it along
//! more than one axis, every other open cell is a passage between two nodes, with no way to a side.

use crate::memory::Buffer;
use crate::search::kernel::View;
use crate::{OutOfMemory, Position, bits};

/// The first node of a lattice that holds the whole dungeon, if there is one. `scratch` gets the
/// union of the even levels and that of the odd ones.
#[inline(always)]
pub(super) fn first_node(
    view: &View<'_>,
    scratch: &mut Buffer,
) -> Result<Option<Position>, OutOfMemory> {
    let (mut levels, row_step, level_step) = (view.open, view.row_step(), view.level_step());
    if view.size.levels > 2 {
        scratch.reset(2 * level_step + 8)?;
        let unions = &mut **scratch;
        for pair in view.open[..view.len()].chunks(2 * level_step) {
            unions.iter_mut().zip(pair).for_each(|(union, cells)| *union |= cells);
        }
        levels = unions;
    }
    // A bit for each lattice that is still possible.
    let mut possible = u8::MAX;
    for level in 0..view.size.levels.min(2) {
        let mut unions = [0; 2];
        for row in 0..view.size.rows {
            let cells = &levels[level * level_step + row * row_step..];
            for at in (0..row_step).step_by(8) {
                unions[row % 2] |= bits::word(cells, at) & bits::low(8 * (row_step - at));
            }
        }
        for cell in 0..4 {
            let is_open = unions[cell / 2] & (u64::MAX / 3) << (cell % 2) != 0;
            possible &= if is_open { lattices_with(4 * level + cell) } else { u8::MAX };
        }
    }
    let first = possible.trailing_zeros() as usize;
    Ok((possible != 0).then_some(Position::new(first / 4, first / 2 % 2, first % 2)))
}

/// A bit for each lattice that a cell is off along at most one axis. Cells and lattices are numbered
/// by the parities of their level, row and column.
#[inline(always)]
fn lattices_with(cell: usize) -> u8 {
    1 << cell | 1 << (cell ^ 1) | 1 << (cell ^ 2) | 1 << (cell ^ 4)
}
