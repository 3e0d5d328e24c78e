//! The minutes to every cell.

use crate::{BuildError, Grid, OutOfMemory, Position, Size, Solver};

/// The minutes from each cell of a grid to the nearest of some sources.
#[derive(Clone, Debug)]
pub struct Distances {
    size: Size,
    /// The two halves of one more than each cell's minutes, so that zeroed memory stands for cells
    /// that were not reached. Only a grid of 2^32 cells has high halves. They are written only where
    /// they change, so their pages cost nothing unless the minutes need them.
    low: Vec<u32>,
    high: Vec<u32>,
}

impl Distances {
    /// The minutes to the nearest source, in constant time. It is `None` for rock, for a cell that
    /// no source reaches, and for a position outside the grid.
    #[inline]
    pub fn get(&self, position: Position) -> Option<u64> {
        let index = self.size.contains(position).then(|| self.size.index(position))?;
        let high = self.high.get(index).copied().unwrap_or(0);
        (u64::from(high) << 32 | u64::from(self.low[index])).checked_sub(1)
    }

    #[inline]
    fn set(&mut self, position: Position, minutes: u64) {
        let [low, high] = bytemuck::cast(minutes + 1);
        let index = self.size.index(position);
        self.low[index] = low;
        if let Some(old) = self.high.get_mut(index).filter(|old| **old != high) {
            *old = high;
        }
    }
}

impl Solver {
    /// The minutes from every cell to the nearest of `sources`, which must be open cells.
    ///
    /// It takes a pass over the grid and time in proportion to the cells reached. The result takes
    /// four bytes for each cell of the grid, or eight if the minutes reach 2^32.
    pub fn distances(
        &mut self,
        grid: &Grid,
        sources: &[Position],
    ) -> Result<Distances, BuildError> {
        sources.iter().try_for_each(|&source| grid.open_index(source).map(drop))?;
        let count = usize::try_from(grid.size.cells()).map_err(|_| OutOfMemory)?;
        let zeros = |count| bytemuck::try_zeroed_vec(count).map_err(|()| OutOfMemory);
        let high = zeros(if u32::try_from(count).is_ok() { 0 } else { count })?;
        let mut distances = Distances { size: grid.size, low: zeros(count)?, high };
        // A flood has one colour of a chessboard at its front, so each colour gets its own.
        let is_black = |cell: &Position| (cell.level + cell.row + cell.column).is_multiple_of(2);
        let (black, white): (Vec<_>, Vec<_>) = sources.iter().copied().partition(is_black);
        for (nth, sources) in [black, white].iter().filter(|it| !it.is_empty()).enumerate() {
            self.flood(grid, sources, &Self::EVERYWHERE, |cell, minutes| {
                if nth == 0 || distances.get(cell).is_none_or(|known| minutes < known) {
                    distances.set(cell, minutes);
                }
            })?;
        }
        Ok(distances)
    }
}
