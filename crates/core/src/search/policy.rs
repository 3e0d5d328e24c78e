//! Which kernel gets a dungeon, and when it hands over. Nothing here can change an answer.

use super::dense::Verdict;
use super::{Search, Solver};
use crate::vectors::vectorised;
use crate::{Dungeon, OutOfMemory, Size};

/// The thresholds, as measured. Tests shrink them to force every hand-over.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budgets {
    /// Up to this sum of its sides, sweeping all of a dungeon for each minute is cheap.
    pub(super) small_girth: usize,
    /// The dense kernel may sweep the whole grid this often for nothing in return...
    pub(super) free_sweeps: usize,
    /// ...and this many bytes more for each cell that it has reached.
    pub(super) bytes_per_cell: usize,
    /// It gives up at once where there are more open cells than this to a junction.
    pub(super) cells_per_junction: u32,
    /// The flood is tried on rows of at least this many columns...
    pub(super) flood_columns: usize,
    /// ...for this many passes, and this many fills of a row on average.
    pub(super) flood_passes: usize,
    pub(super) flood_fills: usize,
    /// A front goes by bricks when it has this many cells to a brick.
    pub(super) cells_per_brick: usize,
    /// A front reconsiders its form after at most this many minutes.
    pub(super) review_minutes: u64,
    /// The work, in cells or bricks, after which each side gets a thread of its own.
    pub(super) work_alone: usize,
    /// The work of one side before the other has its turn, or before they compare notes.
    pub(super) work_per_turn: usize,
    /// Wide fronts go on for at least this many minutes before they compare notes.
    pub(super) minutes_per_round: usize,
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            small_girth: 200,
            free_sweeps: 64,
            cells_per_junction: 7,
            bytes_per_cell: 128,
            flood_columns: 128,
            flood_passes: 12,
            flood_fills: 5,
            cells_per_brick: 3,
            review_minutes: 64,
            work_alone: 20_000,
            work_per_turn: 50_000,
            minutes_per_round: 10,
        }
    }
}

impl Solver {
    pub(super) fn choose_kernels(&mut self, dungeon: &Dungeon) -> Result<Option<u64>, OutOfMemory> {
        let (machine, budgets) = (self.machine, &self.budgets);
        if self.search == Search::Auto
            && let Some(minutes) = self.straight.minutes(dungeon)?
        {
            return Ok(Some(minutes));
        }
        let Size { levels, rows, columns } = dungeon.size;
        if levels + rows + columns > budgets.small_girth {
            if self.search == Search::Auto
                && columns >= budgets.flood_columns
                && vectorised!(machine, _ => self.flood.proves_trapped(budgets, dungeon, self.tiled.lend_memory()))?
            {
                return Ok(None);
            }
            return self.tiled.minutes(machine, budgets, dungeon);
        }
        match vectorised!(machine, simd => self.dense.search(simd, budgets, dungeon, &mut self.board))?
        {
            Verdict::Settled(minutes) => Ok(minutes),
            Verdict::TooNarrow => {
                vectorised!(machine, simd => self.ways.minutes(simd, dungeon, &mut self.board))
            }
        }
    }
}
