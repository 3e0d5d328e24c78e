//! The minutes to every cell, by a plain breadth-first search.

use std::collections::VecDeque;
use std::num::NonZeroU64;

use crate::{BuildError, Grid, OutOfMemory, Position, Size, Solver};

/// The minutes from each cell of a grid to the nearest of some sources.
#[derive(Clone, Debug)]
pub struct Distances {
    size: Size,
    /// One more than the minutes, so that zeroed memory stands for cells that were not reached.
    cells: Vec<Option<NonZeroU64>>,
}

impl Distances {
    /// The minutes to the nearest source, in constant time. It is `None` for rock, for a cell that
    /// no source reaches, and for a position outside the grid.
    pub fn get(&self, position: Position) -> Option<u64> {
        if !self.size.contains(position) {
            return None;
        }
        self.cells[self.size.index(position)].map(|cell| cell.get() - 1)
    }
}

impl Solver {
    /// The minutes from every cell to the nearest of `sources`, which must be open cells.
    ///
    /// It takes time in proportion to the cells reached, and eight bytes for each cell of the grid.
    pub fn distances(
        &mut self,
        grid: &Grid,
        sources: &[Position],
    ) -> Result<Distances, BuildError> {
        let size = grid.size;
        let count = usize::try_from(size.cells()).map_err(|_| OutOfMemory)?;
        let mut cells = bytemuck::try_zeroed_vec(count).map_err(|()| OutOfMemory)?;
        grid.flood(sources, |cell, minutes| {
            cells[size.index(cell)] = NonZeroU64::new(minutes + 1)
        })?;
        Ok(Distances { size, cells })
    }
}

impl Grid {
    /// Calls `visit` with each cell that the sources reach and its minutes, nearest first. It takes
    /// a bit for each cell, and the queue.
    #[doc(hidden)]
    pub fn flood(
        &self,
        sources: &[Position],
        mut visit: impl FnMut(Position, u64),
    ) -> Result<(), BuildError> {
        sources.iter().try_for_each(|&source| self.open_index(source).map(drop))?;
        let mut unseen = self.try_clone()?;
        let mut queue = VecDeque::new();
        let mut enter = |queue: &mut VecDeque<_>, cell, minutes: u64| {
            if unseen.is_open(cell) {
                unseen.set_open(cell, false);
                queue.try_reserve(1)?;
                queue.push_back((cell, minutes));
            }
            Ok::<(), OutOfMemory>(())
        };
        sources.iter().try_for_each(|&source| enter(&mut queue, source, 0))?;
        while let Some((cell, minutes)) = queue.pop_front() {
            visit(cell, minutes);
            cell.neighbours(self.size).try_for_each(|next| enter(&mut queue, next, minutes + 1))?;
        }
        Ok(())
    }
}
