//! Which kernel gets a dungeon, and when it hands over. Nothing here can change an answer.

use std::ops::Range;

use fearless_simd::Simd;

use super::dense::Verdict;
use super::{Search, Solver};
use crate::layout::SLACK;
use crate::vectors::vectorised;
use crate::{Dungeon, OutOfMemory, Size};

/// The words of a grid that are looked at to tell a maze.
const SAMPLES: u32 = 24;

/// The thresholds, as measured. Tests shrink them to force every hand-over.
#[derive(Clone, Debug)]
pub(super) struct Budgets {
    /// Sweeping all of a dungeon again and again is cheap up to this many bytes of grid...
    pub(super) dense_bytes: usize,
    /// ...or up to this sum of its sides.
    pub(super) dense_girth: usize,
    /// The dense kernel may sweep the whole grid this often for nothing in return...
    pub(super) free_sweeps: usize,
    /// ...and this many bytes more for each cell that it has reached.
    pub(super) bytes_per_cell: usize,
    /// A grid of so many bytes is walked as a maze at once...
    pub(super) maze_bytes: Range<usize>,
    /// ...if more than this share of its open cells lie in corridors.
    pub(super) corridor_percent: u32,
    /// The flood is tried on rows of at least this many columns...
    pub(super) flood_columns: usize,
    /// ...for this many passes, and this many fills of a row on average.
    pub(super) flood_passes: usize,
    pub(super) flood_fills: usize,
    /// A front goes by bricks when it has this many cells to a brick.
    pub(super) cells_per_brick: usize,
    /// The same in a dungeon that is one long brick thick.
    pub(super) cells_per_rod_brick: usize,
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
            dense_bytes: 4 << 10,
            dense_girth: 150,
            free_sweeps: 32,

            bytes_per_cell: 512,
            maze_bytes: 512..512 << 10,
            corridor_percent: 65,
            flood_columns: 128,
            flood_passes: 12,
            flood_fills: 5,
            cells_per_brick: 2,
            cells_per_rod_brick: 0,
            review_minutes: 64,
            work_alone: 20_000,
            work_per_turn: 50_000,
            minutes_per_round: 10,
        }
    }
}

impl Solver {
    pub(super) fn choose_kernels(&mut self, dungeon: &Dungeon) -> Result<Option<u64>, OutOfMemory> {
        let (machine, budgets, short_cuts) =
            (self.machine, &self.budgets, self.search == Search::Auto);
        if short_cuts && let Some(minutes) = self.straight.minutes(dungeon)? {
            return Ok(Some(minutes));
        }
        let (Size { levels, rows, columns }, bytes) = (dungeon.grid.size, dungeon.grid.bits.len());
        let is_small =
            bytes <= budgets.dense_bytes || levels + rows + columns <= budgets.dense_girth;
        let is_maze = budgets.maze_bytes.contains(&bytes)
            && vectorised!(machine, _ => is_mostly_corridors(budgets, dungeon));
        if is_small || is_maze {
            return vectorised!(machine, simd => {
                if !is_maze && let Verdict::Settled(minutes) = self.dense.search(simd, budgets, dungeon, &mut self.board)? {
                    return Ok(minutes);
                }
                simd.vectorize(#[inline(always)] || self.ways.minutes(simd, dungeon, &mut self.board))
            });
        }
        if short_cuts
            && columns >= budgets.flood_columns
            && vectorised!(machine, _ => self.flood.proves_trapped(budgets, dungeon, self.tiled.lend_memory(), machine.parallel))?
        {
            return Ok(None);
        }
        self.tiled.minutes(machine, budgets, dungeon)
    }
}

/// Whether, in a sample, nearly all open cells have just two open neighbours. Fronts stay narrow
/// there, whereas in rubble a narrow start says little.
#[inline(always)]
fn is_mostly_corridors(budgets: &Budgets, dungeon: &Dungeon) -> bool {
    let (grid, layout) = (&*dungeon.grid.bits, dungeon.grid.layout);
    let word = |at: usize| {
        grid.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |&word| u64::from_le_bytes(word))
    };
    let (words, mut cells, mut others) = ((grid.len() - SLACK) / 8, 0, 0);
    for sample in 1..=SAMPLES {
        // Steps by the golden ratio fall into step with no pattern of walls.
        let at = 8 * ((u64::from(sample.wrapping_mul(0x9e37_79b9)) * words as u64) >> 32) as usize;
        let open = word(at);
        let across = |step: usize| [word(at.wrapping_sub(step / 8)), word(at + step / 8)];
        let (mut one, mut two, mut three) = (0, 0, 0);
        for neighbours in
            [[open << 1, open >> 1], across(layout.row), across(layout.level)].as_flattened()
        {
            (one, two, three) =
                (one | neighbours, two | one & neighbours, three | two & neighbours);
        }
        cells += open.count_ones();
        others += (open & (three | !two)).count_ones();
        if sample == SAMPLES / 4 && 2 * others > cells {
            return false;
        }
    }
    100 * (cells - others) > budgets.corridor_percent * cells
}
