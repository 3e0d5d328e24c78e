//! Which kernels get a dungeon, in what order, and with what budgets. Nothing here can change an
//! answer.

use std::ops::Range;

use super::chessboard::Chessboard;
use super::dense::DenseBudget;
use super::detours::DetourBudget;
use super::flood::FloodBudget;
use super::kernel::{KernelResult, View};
use super::maze::MazeSearch;
use super::tiled::{Rounds, TiledSearch};
use super::{corridor, dense, detours, flood, sample, straight};
use crate::memory::Buffer;

/// The thresholds, as measured. Tests change them to force every hand-over.
#[derive(Clone, Debug)]
pub(super) struct Policy {
    pub(super) uses_short_cuts: bool,
    /// A grid is small up to this many bytes...
    pub(super) small_bytes: usize,
    /// ...or up to this sum of its sides. Sweeping all of it again and again is cheap.
    pub(super) small_girth: usize,
    pub(super) dense: DenseBudget,
    /// A breadth-first search passes this many cells in the time that a sweep takes for a word.
    pub(super) cells_per_swept_word: usize,
    /// The flood is tried on grids of at least this many bytes...
    pub(super) flood_bytes: usize,
    /// ...for as long as it takes to look at the grid this often.
    pub(super) flood_passes: usize,
    /// The maze kernel takes grids of so many bytes, and the smaller ones that the dense gives up.
    pub(super) maze_bytes: Range<usize>,
    /// It goes first if more than this share of the open cells lie in corridors.
    pub(super) corridor_percent: u32,
    /// It gives up with more cells than this in its queue.
    pub(super) maze_width: usize,
    pub(super) rounds: Rounds,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            uses_short_cuts: true,
            small_bytes: 4 << 10,
            small_girth: 150,
            dense: DenseBudget { free_sweeps: 32, bytes_per_cell: 512 },
            cells_per_swept_word: 4,
            flood_bytes: 128 << 10,
            flood_passes: 32,
            maze_bytes: 512..512 << 10,
            corridor_percent: 65,
            maze_width: 2048,
            rounds: Rounds { work_alone: 20_000, work: 50_000, minutes: 10 },
        }
    }
}

/// What the kernels keep from case to case, so as not to allocate it again.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// For any kernel's bitsets, so that one that gives up leaves its memory to the next.
    pub(super) bitsets: [Buffer; 2],
    pub(super) words: Vec<u64>,
    board: Chessboard,
    maze: MazeSearch,
    pub(super) tiled: TiledSearch,
}

pub(super) struct Kernel {
    pub(super) name: &'static str,
    suits: fn(&Policy, &View<'_>) -> bool,
    pub(super) search: fn(&Policy, &View<'_>, &mut Scratch) -> KernelResult,
}

/// The kernels that may give up, in the order in which they are tried. [`TiledSearch`] takes
/// whatever they leave.
pub(super) const KERNELS: [Kernel; 7] = [
    Kernel {
        name: "straight",
        suits: |policy, _| policy.uses_short_cuts,
        search: |_, view, scratch| straight::search(view, &mut scratch.words),
    },
    Kernel {
        name: "corridor",
        suits: |policy, view| policy.uses_short_cuts && !policy.is_small(view),
        search: |_, view, _| Ok(corridor::search(view)),
    },
    // `detours` starts from the western end, and is slow to see that the eastern is walled in.
    Kernel {
        name: "short flood",
        suits: |policy, view| policy.uses_short_cuts && !policy.is_small(view),
        search: |_, view, scratch| {
            let budget = FloodBudget { bytes: view.len() / 8, spreading_passes: usize::MAX };
            flood::search(view, [view.east, view.west], budget, &mut scratch.bitsets[0])
        },
    },
    Kernel {
        name: "detours",
        suits: |policy, view| policy.uses_short_cuts && !policy.is_small(view),
        search: |policy, view, scratch| {
            let Scratch { bitsets: [bitset, _], words, .. } = scratch;
            detours::search(view, policy.detour_budget(view), bitset, words)
        },
    },
    Kernel {
        name: "flood",
        suits: |policy, view| policy.uses_short_cuts && view.len() >= policy.flood_bytes,
        search: |policy, view, scratch| {
            let budget =
                FloodBudget { bytes: policy.flood_passes * view.len(), spreading_passes: 4 };
            flood::search(view, [view.west, view.east], budget, &mut scratch.bitsets[0])
        },
    },
    Kernel {
        name: "dense",
        suits: |policy, view| policy.is_small(view) && !policy.is_maze(view),
        search: |policy, view, scratch| {
            dense::search(view, policy.dense, &mut scratch.bitsets[0], &mut scratch.board)
        },
    },
    Kernel {
        name: "maze",
        suits: |policy, view| view.len() < policy.maze_bytes.end,
        search: |policy, view, scratch| {
            scratch.maze.search(view, policy.maze_width, &mut scratch.board)
        },
    },
];

impl Policy {
    /// The kernels to try on a dungeon, in order. It depends on nothing but the dungeon, and looks
    /// at it only as far as the kernels are taken.
    #[inline(always)]
    pub(super) fn choose(&self, view: &View<'_>) -> impl Iterator<Item = &'static Kernel> {
        KERNELS.iter().filter(move |kernel| (kernel.suits)(self, view))
    }

    /// Counting detours may cost as much as a breadth-first search would, and twice the memory.
    pub(super) fn detour_budget(&self, view: &View<'_>) -> DetourBudget {
        let apart = view.west.distance(view.east);
        let in_reach: usize = view.size.sides().map(|side| side.min(apart + 1)).iter().product();
        DetourBudget {
            work: in_reach / self.cells_per_swept_word + 4096,
            memory: view.len() / 4 + (1 << 17),
        }
    }

    fn is_small(&self, view: &View<'_>) -> bool {
        view.len() <= self.small_bytes
            || view.size.sides().iter().sum::<usize>() <= self.small_girth
    }

    /// Fronts stay narrow in a maze, whereas in rubble a narrow start says little.
    fn is_maze(&self, view: &View<'_>) -> bool {
        self.maze_bytes.contains(&view.len())
            && sample::corridor_percent(view) > self.corridor_percent
    }
}
