//! Which kernels get a dungeon, in what order, and with what budgets. Nothing here can change an
//! answer.

use std::cell::OnceCell;
use std::ops::Range;

use super::dense::DenseBudget;
use super::detours::DetourBudget;
use super::flood::FloodBudget;
use super::kernel::{KernelResult, View};
use super::maze::{MazeBudget, MazeSearch};
use super::sample::Sample;
use super::tiled::{Metric, Rounds, TiledSearch};
use super::turn::Turn;
use super::{corridor, dense, detours, flood, paired, straight};
use crate::memory::Buffer;
use crate::vectors::BLOCK;
use crate::{Dungeon, Size};

/// The thresholds, as measured. Tests change them to force every hand-over.
#[derive(Clone, Debug)]
pub(super) struct Policy {
    pub(super) uses_short_cuts: bool,
    /// A grid is small up to this many bytes...
    pub(super) small_bytes: usize,
    /// ...or up to this sum of its sides. Sweeping all of it again and again is cheap.
    pub(super) small_girth: usize,
    /// Below this many bytes a plane is swept so fast that only its corridors are worth telling apart.
    pub(super) plane_bytes: usize,
    /// Up to this many bytes, and half as many in a plane, `dense` is quicker than counting detours.
    pub(super) swept_bytes: usize,
    pub(super) dense: DenseBudget,
    /// A dungeon with more cells than this would not fit `dense`, however it were turned.
    pub(super) turned_cells: u64,
    /// A breadth-first search passes this many cells in the time that a sweep takes for a word.
    pub(super) cells_per_swept_word: usize,
    /// Except in open space, the flood is tried only on grids of at least this many bytes.
    pub(super) flood_bytes: usize,
    /// As a rule, it may go on for as long as it takes to look at the grid this often.
    pub(super) flood_passes: usize,
    /// A grid is corridors if more than this share of its open cells lie in one...
    pub(super) corridor_percent: u32,
    /// ...passages if more than this share lie in one...
    pub(super) passage_percent: u32,
    /// ...and open space if more than this share have four open neighbours.
    pub(super) open_percent: u32,
    /// Of what `dense` leaves, the maze kernel takes passages of so many bytes, rubble and open planes
    /// of a quarter as many, small grids, and corridors of any size whose map fits its budget.
    pub(super) maze_bytes: Range<usize>,
    /// Off a lattice, it gives up with more cells than this in its queue.
    pub(super) maze_width: usize,
    /// A front of moves back may have this many entries, and one for every 512 cells.
    pub(super) heading_width: usize,
    pub(super) rounds: Rounds,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            uses_short_cuts: true,
            small_bytes: 4 << 10,
            small_girth: 150,
            plane_bytes: 256,
            swept_bytes: 60 << 10,
            dense: DenseBudget { free_sweeps: 32, bytes_per_cell: 128 },
            turned_cells: 3 << 20,
            cells_per_swept_word: 4,
            flood_bytes: 128 << 10,
            flood_passes: 32,
            corridor_percent: 65,
            passage_percent: 60,
            open_percent: 30,
            maze_bytes: 96..512 << 10,
            maze_width: 2048,
            heading_width: 4096,
            rounds: Rounds { work_alone: 20_000, work_in_turn: 4_000, work: 25_000, minutes: 10 },
        }
    }
}

/// What the kernels keep from case to case, so as not to allocate it again.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// For any kernel's bitsets, so that one that gives up leaves its memory to the next.
    pub(super) bitsets: [Buffer; 2],
    pub(super) words: Vec<u64>,
    maze: MazeSearch,
    pub(super) tiled: TiledSearch,
}

/// What most of a grid is like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Terrain {
    Corridors,
    Passages,
    Rubble,
    Open,
}

/// What the policy makes of one dungeon. It depends on nothing but the two, and looks at the grid
/// only if it must.
pub(super) struct Choice<'a> {
    pub(super) policy: &'a Policy,
    pub(super) view: &'a View<'a>,
    terrain: OnceCell<Terrain>,
}

pub(super) struct Kernel {
    pub(super) name: &'static str,
    suits: fn(&Choice<'_>) -> bool,
    pub(super) search: fn(&Choice<'_>, &mut Scratch) -> KernelResult,
}

/// The kernels that may give up, in the order in which they are tried. [`TiledSearch`] takes
/// whatever they leave.
pub(super) const KERNELS: [Kernel; 9] = [
    Kernel {
        name: "straight",
        suits: |it| it.policy.uses_short_cuts,
        search: |it, scratch| straight::search(it.view, &mut scratch.words),
    },
    Kernel {
        name: "paired",
        suits: |it| it.is_worth_pairing(),
        search: |it, scratch| paired::search(it.view, &mut scratch.bitsets[0]),
    },
    Kernel {
        name: "corridor",
        suits: |it| it.has_large_short_cuts(),
        search: |it, scratch| corridor::search(it.view, &mut scratch.bitsets),
    },
    // `detours` starts from the western end, and is slow to see that the eastern is walled in.
    Kernel {
        name: "short flood",
        suits: |it| it.has_large_short_cuts(),
        search: |Choice { view, .. }, scratch| {
            let budget = FloodBudget { bytes: view.len() / 8, spreading_passes: usize::MAX };
            flood::search(view, [view.east, view.west], budget, &mut scratch.bitsets[0])
        },
    },
    Kernel {
        name: "detours",
        suits: |it| {
            it.has_large_short_cuts()
                && it.terrain() != Terrain::Corridors
                && !(it.is_quickly_swept() && it.has_wide_fronts())
        },
        search: |it, Scratch { bitsets: [bitset, _], words, .. }| {
            detours::search(it.view, it.detour_budget(), bitset, words)
        },
    },
    Kernel {
        name: "flood",
        suits: |it| it.policy.uses_short_cuts && it.is_worth_flooding(),
        search: |it @ Choice { view, .. }, scratch| {
            flood::search(view, [view.west, view.east], it.flood_budget(), &mut scratch.bitsets[0])
        },
    },
    Kernel {
        name: "turned dense",
        suits: |it| it.has_wide_fronts() && it.is_worth_turning(),
        search: |Choice { view, policy, .. }, Scratch { bitsets: [bitset, copy], .. }| {
            dense::search(&Turn::of(view.size).apply(view, copy)?, policy.dense, bitset)
        },
    },
    Kernel {
        name: "dense",
        suits: |it| it.has_wide_fronts() && !it.is_worth_turning(),
        search: |it, scratch| dense::search(it.view, it.policy.dense, &mut scratch.bitsets[0]),
    },
    Kernel {
        name: "maze",
        suits: |it| it.is_worth_mapping(),
        search: |it, scratch| {
            scratch.maze.search(it.view, it.maze_budget(), &mut scratch.bitsets[0])
        },
    },
];

impl Policy {
    /// Whether the [`tiny`](super::tiny) kernel takes a dungeon, in place of all others.
    #[inline(always)]
    pub(super) fn is_tiny(dungeon: &Dungeon) -> bool {
        dungeon.grid.layout.is_compact
    }

    #[inline(always)]
    pub(super) fn choose<'a>(&'a self, view: &'a View<'a>) -> Choice<'a> {
        Choice { policy: self, view, terrain: OnceCell::new() }
    }
}

impl Choice<'_> {
    /// The kernels to try, in order.
    #[inline(always)]
    pub(super) fn kernels(&self) -> impl Iterator<Item = &'static Kernel> {
        KERNELS.iter().filter(|kernel| (kernel.suits)(self))
    }

    /// The metrics by which [`TiledSearch`] is tried, in order. The last never gives up.
    pub(super) fn metrics(&self) -> impl Iterator<Item = Metric> + use<> {
        let has_heading = self.policy.uses_short_cuts
            && self.is_crossed()
            && self.terrain() != Terrain::Corridors;
        let by_moves_back =
            Metric::MovesBack { widest: self.policy.heading_width + self.view.len() / 64 };
        has_heading.then_some(by_moves_back).into_iter().chain([Metric::Minutes])
    }

    /// Counting detours may cost as much as a breadth-first search would, and twice the memory.
    pub(super) fn detour_budget(&self) -> DetourBudget {
        let Self { view, policy, .. } = self;
        let apart = view.west.distance(view.east);
        let in_reach: usize = view.size.sides().map(|side| side.min(apart + 1)).iter().product();
        DetourBudget {
            work: in_reach / policy.cells_per_swept_word + 4096,
            memory: view.len() / 4 + (1 << 17),
        }
    }

    /// Open space is the likeliest to be flooded in time. But if it is long, `dense` is nearly as quick.
    fn flood_budget(&self) -> FloodBudget {
        let usual = self.policy.flood_passes;
        let passes = match self.terrain() {
            Terrain::Open if self.is_long() => 3 * usual / 8,
            Terrain::Open => 2 * usual,
            _ => usual,
        };
        FloodBudget { bytes: passes * self.view.len(), spreading_passes: 4 }
    }

    /// A tile holds few nodes of a lattice, so there only the memory of the queue limits its width.
    fn maze_budget(&self) -> MazeBudget {
        let Self { view, policy, .. } = self;
        MazeBudget {
            memory: (8 * policy.maze_bytes.end).max(5 * view.len() / 2),
            width: policy.maze_width,
            lattice_width: policy.maze_width * (8 + view.len() / (128 << 10)),
        }
    }

    fn is_small(&self) -> bool {
        self.view.len() <= self.policy.small_bytes
            || self.view.size.sides().iter().sum::<usize>() <= self.policy.small_girth
    }

    /// Even in so small a grid, corridors take too many minutes for sweeps.
    fn is_worth_pairing(&self) -> bool {
        let Self { view, policy, .. } = self;
        paired::fits(view)
            && view.len() <= policy.small_bytes
            && (view.len() < policy.maze_bytes.start || self.terrain() != Terrain::Corridors)
    }

    /// A small grid is searched sooner than these are tried.
    fn has_large_short_cuts(&self) -> bool {
        self.policy.uses_short_cuts && !self.is_small()
    }

    /// Whether the box between the ends is a good part of the dungeon. If not, sides that head for
    /// each other could pass by, and search far more than lies between them.
    fn is_crossed(&self) -> bool {
        let [west, east] = [self.view.west, self.view.east].map(|end| end.coordinates());
        let between: usize = (0..3).map(|axis| west[axis].abs_diff(east[axis]) + 1).product();
        4 * between as u64 >= self.view.size.cells()
    }

    fn is_plane(&self) -> bool {
        self.view.size.levels == 1
    }

    /// A sweep gains little in a plane, so there a flood pays even on a small grid.
    fn is_worth_flooding(&self) -> bool {
        let Self { view, policy, .. } = self;
        if self.is_small() {
            self.is_plane() && view.len() >= policy.plane_bytes && self.terrain() == Terrain::Open
        } else {
            match self.terrain() {
                Terrain::Corridors => false,
                Terrain::Passages | Terrain::Rubble => view.len() >= policy.flood_bytes,
                // With several rows to a block, a flood crosses a plane no sooner than a search.
                Terrain::Open => {
                    !self.is_plane()
                        || 2 * view.row_step() > BLOCK
                        || view.len() >= policy.flood_bytes
                }
            }
        }
    }

    /// Whether it fits `dense`, and is eight times as long as it has cells across.
    fn is_long(&self) -> bool {
        let size = self.view.size;
        let longest = size.sides().into_iter().fold(1, usize::max) as u64;
        size.cells() <= self.policy.turned_cells && size.cells() <= longest * longest / 8
    }

    fn is_quickly_swept(&self) -> bool {
        self.view.len() <= self.policy.swept_bytes >> u32::from(self.is_plane())
    }

    /// Whether sweeping the whole grid for each minute is likely to pay.
    fn has_wide_fronts(&self) -> bool {
        let Self { view, policy, .. } = self;
        view.len() < policy.maze_bytes.start
            || match self.terrain() {
                Terrain::Corridors => false,
                Terrain::Passages => self.is_plane() && view.len() < policy.plane_bytes,
                Terrain::Rubble => self.is_small() || self.is_plane() && self.is_quickly_swept(),
                Terrain::Open => true,
            }
    }

    /// Whether a turn would leave `dense` a third as much to sweep for a front.
    fn is_worth_turning(&self) -> bool {
        let (size, most) = (self.view.size, self.policy.turned_cells);
        let swept = |Size { levels, rows, columns }| {
            let lines = if levels == 1 { 1 } else { rows / 2 + 1 };
            (lines * (columns / 16 + 1)).max(BLOCK / 2)
        };
        !self.is_small()
            && size.cells() <= most
            && 3 * swept(Turn::of(size).size(size)) <= swept(size)
    }

    /// Whether a byte for each node is likely to be quicker than tiles.
    fn is_worth_mapping(&self) -> bool {
        let (bytes, most) = (self.view.len(), self.policy.maze_bytes.end);
        self.is_small()
            || match self.terrain() {
                Terrain::Corridors => true,
                Terrain::Passages => bytes < most,
                Terrain::Rubble => bytes < most / 4,
                Terrain::Open => self.is_plane() && bytes < most / 4,
            }
    }

    fn terrain(&self) -> Terrain {
        *self.terrain.get_or_init(|| {
            let sample = Sample::of(self.view);
            let exceeds = |cells: u32, percent: u32| 100 * cells > percent * sample.cells;
            if !sample.has_square || exceeds(sample.in_corridors, self.policy.corridor_percent) {
                Terrain::Corridors
            } else if exceeds(sample.in_passages, self.policy.passage_percent) {
                Terrain::Passages
            } else if exceeds(sample.in_the_open, self.policy.open_percent) {
                Terrain::Open
            } else {
                Terrain::Rubble
            }
        })
    }
}
