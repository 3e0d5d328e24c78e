//! Which kernels get a dungeon, in what order, and with what budgets. Nothing here can change an
//! answer. Each number names the workload of `benches` that sets it.

use std::cell::OnceCell;
use std::ops::Range;

use super::bricks::{BrickBudget, BrickSearch};
use super::corridor::{CorridorBudget, CorridorSearch};
use super::dense::DenseBudget;
use super::detours::DetourBudget;
use super::kernel::{Bitsets, Conclusion, KernelResult, View};
use super::maze::{MazeBudget, MazeSearch, Nodes};
use super::sample::Sample;
use super::{dense, detours, flood, straight, tiny};
use crate::Dungeon;
use crate::vectors::{BLOCK, Machine, vectorised};

/// Up to this many bytes, a grid is swept sooner than a short cut is tried (caves-49).
const SMALL_BYTES: usize = 24 << 10;
/// Up to this many, even rubble is swept sooner than its nodes are walked (judge-critical)...
const SWEPT_RUBBLE_BYTES: usize = 4 << 10;
/// ...and up to this many, anything is (up-to-10).
const SWEPT_BYTES: usize = 96;
/// A longer dungeon than this takes too many sweeps (thin-rooms).
const SWEPT_SIDE: usize = 256;
/// Up to this many bytes, the nodes of rubble are walked sooner than its bricks (critical-65).
const WALKED_RUBBLE_BYTES: usize = 128 << 10;
/// Up to this many, so are those of open space, for a route (judge-rooms).
const TRACED_OPEN_BYTES: usize = 1 << 10;

/// The flood of a pocket may look at one byte of the grid in so many (trapped-100)...
const POCKET_SHARE: usize = 8;
/// ...and the other at the whole grid this often (sealed-512).
const FLOOD_PASSES: usize = 32;
/// Counting detours may sweep a word for so many cells within reach of the ends (rooms-151).
const CELLS_PER_WORD: usize = 16;
/// A kernel may take this much memory, however small the grid is (holed-41).
const MEMORY: usize = 4 << 20;
/// A queue of more nodes than this, and than one for each block of the grid, is slower than bricks
/// (braid-151).
const QUEUED_NODES: usize = 4096;
/// A larger map than this does not fit in the second-level cache.
const CACHED_BYTES: usize = 1 << 20;
/// Memory is not worth giving back for a route of fewer moves, or for one smaller than a bitset.
const LONG_ROUTE: usize = 1 << 20;

/// A grid is long corridors if this share of its open cells lie in one (maze-15)...
const LONG_CORRIDOR_PERCENT: u32 = 96;
/// ...corridors if more than this share do (judge-braid)...
const CORRIDOR_PERCENT: u32 = 65;
/// ...passages if more than this share lie in one (wide-maze)...
const PASSAGE_PERCENT: u32 = 60;
/// ...and open space if more than this share have four open neighbours (critical-65).
const OPEN_PERCENT: u32 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum KernelRole {
    /// [`Search::Bfs`](super::Search::Bfs) leaves it out.
    ShortCut,
    Search,
    /// It suits every dungeon, and never gives up.
    LastResort,
}

pub(super) struct Kernel {
    pub(super) name: &'static str,
    pub(super) role: KernelRole,
    pub(super) suits: fn(&Survey<'_>) -> bool,
    pub(super) search: fn(&Survey<'_>, &mut Scratch) -> KernelResult,
}

/// The kernels that take the compact layout. The others take the padded one.
pub(super) const COMPACT: Range<usize> = 0..1;
pub(super) const PADDED: Range<usize> = COMPACT.end..KERNELS.len();
/// The padded ones begin with the short cuts.
pub(super) const SHORT_CUTS: Range<usize> = COMPACT.end..6;

/// Every kernel, in the order in which they are tried.
pub(super) const KERNELS: [Kernel; 10] = [
    Kernel {
        name: "tiny",
        role: KernelRole::Search,
        suits: |_| true,
        search: |it, _| Ok(vectorised!(it.machine, simd => tiny::minutes(simd, it.dungeon)).into()),
    },
    Kernel {
        name: "straight",
        role: KernelRole::ShortCut,
        suits: |_| true,
        search: |it, scratch| straight::search(it.view(), &mut scratch.bitsets[0]),
    },
    Kernel {
        name: "corridor",
        role: KernelRole::ShortCut,
        suits: |it| it.bytes() > SWEPT_BYTES && it.terrain() == Terrain::LongCorridors,
        search: |it, Scratch { bitsets, corridor, .. }| {
            corridor.search(it.view(), it.budgets().corridor, bitsets)
        },
    },
    Kernel {
        name: "pocket",
        role: KernelRole::ShortCut,
        suits: |it| it.bytes() > SMALL_BYTES,
        search: |it, Scratch { bitsets: [bitset, ..], .. }| {
            let (view, budget) = (it.view(), it.budgets().pocket);
            match flood::search(view, [view.east, view.west], budget, bitset)? {
                Conclusion::GaveUp => flood::search(view, [view.west, view.east], budget, bitset),
                conclusion => Ok(conclusion),
            }
        },
    },
    Kernel {
        name: "detours",
        role: KernelRole::ShortCut,
        suits: |it| it.bytes() > SMALL_BYTES && it.terrain() > Terrain::Corridors,
        search: |it, scratch| {
            detours::search(it.view(), it.budgets().detours, &mut scratch.bitsets)
        },
    },
    Kernel {
        name: "flood",
        role: KernelRole::ShortCut,
        // A block of shorter rows has to be filled again for each of them.
        suits: |it| {
            it.bytes() > SMALL_BYTES
                && it.view().row_step() >= size_of::<u64>()
                && it.terrain() == Terrain::Open
        },
        search: |it, Scratch { bitsets: [bitset, ..], .. }| {
            let view = it.view();
            flood::search(view, [view.west, view.east], it.budgets().flood, bitset)
        },
    },
    Kernel {
        name: "dense",
        role: KernelRole::Search,
        suits: |it| it.bytes() <= SWEPT_BYTES || it.is_worth_sweeping(),
        search: |it, scratch| dense::search(it.view(), it.budgets().dense, &mut scratch.bitsets[0]),
    },
    Kernel {
        name: "lattice",
        role: KernelRole::Search,
        suits: |it| it.terrain() <= Terrain::Corridors,
        search: |it, Scratch { bitsets: [ways, ..], maze, .. }| {
            maze.search(it.view(), Nodes::Lattice, it.budgets().maze, ways, None)
        },
    },
    Kernel {
        name: "maze",
        role: KernelRole::Search,
        suits: |it| match it.terrain() {
            Terrain::LongCorridors | Terrain::Corridors | Terrain::Passages => true,
            Terrain::Rubble => it.bytes() <= WALKED_RUBBLE_BYTES,
            Terrain::Open => it.bytes() <= SMALL_BYTES,
        },
        search: |it, Scratch { bitsets: [ways, ..], maze, .. }| {
            maze.search(it.view(), Nodes::EveryCell, it.budgets().maze, ways, None)
        },
    },
    Kernel {
        name: "bricks",
        role: KernelRole::LastResort,
        suits: |_| true,
        search: |it, Scratch { bitsets, bricks, .. }| {
            bricks.search(it.view(), it.budgets().bricks, bitsets)
        },
    },
];

/// What each kernel may spend on one dungeon, and the sizes from which it works another way.
///
/// A threshold that only a large grid passes belongs here and not in its kernel, so that tests can
/// lower it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budgets {
    pub(super) corridor: CorridorBudget,
    /// The bytes that each kind of flood may look at.
    pub(super) pocket: usize,
    pub(super) flood: usize,
    pub(super) detours: DetourBudget,
    pub(super) dense: DenseBudget,
    pub(super) maze: MazeBudget,
    pub(super) bricks: BrickBudget,
}

impl Budgets {
    #[inline(always)]
    pub(super) fn usual(view: &View<'_>) -> Self {
        let (bytes, apart) = (view.len(), view.west.distance(view.east));
        let in_reach: usize = view.size.sides().map(|side| side.min(apart + 1)).iter().product();
        // In a large grid, a kernel may take as much as two sides of bricks would.
        let memory = MEMORY.max(2 * bytes);
        Self {
            // With more junctions, the cells of corridors are walked sooner (holed-snake, maze-15).
            corridor: CorridorBudget { free_junctions: 16, bytes_per_junction: 512, memory },
            pocket: bytes / POCKET_SHARE,
            flood: FLOOD_PASSES * bytes,
            detours: DetourBudget {
                // Every search of bricks begins with a pass over the grid.
                work: in_reach / CELLS_PER_WORD + bytes / size_of::<u64>(),
                memory: memory / size_of::<u64>(),
            },
            // Sweeps are wasted on corridors that the sample has missed (judge-rooms).
            dense: DenseBudget { free_sweeps: 32, bytes_per_cell: 128 },
            maze: MazeBudget { memory, width: QUEUED_NODES + bytes / BLOCK, cached: CACHED_BYTES },
            bricks: BrickBudget {
                memory: MEMORY,
                // Fewer bricks than these do not pay for waking a thread (big-floors, big-wall).
                round: 4 << 10,
                band: 1 << 10,
                cut_part: 8 << 10,
                // Each of these misses the cache, so a few are worth a thread.
                compared_part: 512,
                long_route: LONG_ROUTE.max(bytes) as u64,
            },
        }
    }
}

/// What the kernels keep from case to case, so as not to allocate it again.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub(super) bitsets: Bitsets,
    corridor: CorridorSearch,
    pub(super) maze: MazeSearch,
    pub(super) bricks: BrickSearch,
}

/// What most of a grid is like, from the narrowest fronts to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Terrain {
    LongCorridors,
    Corridors,
    Passages,
    Rubble,
    Open,
}

/// A dungeon, and what is found out about it once a kernel asks.
pub(super) struct Survey<'a> {
    pub(super) dungeon: &'a Dungeon,
    machine: Machine,
    /// Those that replace the usual ones.
    budgets: Option<&'a Budgets>,
    view: OnceCell<View<'a>>,
    terrain: OnceCell<Terrain>,
}

impl<'a> Survey<'a> {
    #[inline(always)]
    pub(super) fn new(
        dungeon: &'a Dungeon,
        machine: Machine,
        budgets: Option<&'a Budgets>,
    ) -> Self {
        Self { dungeon, machine, budgets, view: OnceCell::new(), terrain: OnceCell::new() }
    }

    #[inline(always)]
    pub(super) fn view(&self) -> &View<'a> {
        self.view.get_or_init(|| View::new(self.dungeon, self.machine))
    }

    fn bytes(&self) -> usize {
        self.view().len()
    }

    fn is_worth_sweeping(&self) -> bool {
        let most_bytes = match self.terrain() {
            Terrain::LongCorridors | Terrain::Corridors | Terrain::Passages => 0,
            Terrain::Rubble => SWEPT_RUBBLE_BYTES,
            Terrain::Open => SMALL_BYTES,
        };
        self.bytes() <= most_bytes
            && self.view().size.sides().iter().all(|&side| side <= SWEPT_SIDE)
    }

    /// The nodes of the walks that find a route sooner than bricks would, in the order of trying.
    pub(super) fn traced_nodes(&self) -> &'static [Nodes] {
        match self.terrain() {
            Terrain::LongCorridors | Terrain::Corridors => &[Nodes::Lattice, Nodes::EveryCell],
            Terrain::Rubble if self.bytes() > WALKED_RUBBLE_BYTES => &[],
            Terrain::Open if self.bytes() > TRACED_OPEN_BYTES => &[],
            _ => &[Nodes::EveryCell],
        }
    }

    /// A kernel takes only its own, so the others are never worked out.
    #[inline(always)]
    pub(super) fn budgets(&self) -> Budgets {
        match self.budgets {
            Some(budgets) => *budgets,
            None => Budgets::usual(self.view()),
        }
    }

    fn terrain(&self) -> Terrain {
        *self.terrain.get_or_init(|| {
            let sample = Sample::of(self.view());
            let exceeds = |cells: u32, percent: u32| 100 * cells > percent * sample.cells;
            if 100 * sample.in_corridors >= LONG_CORRIDOR_PERCENT * sample.cells {
                Terrain::LongCorridors
            } else if !sample.has_square || exceeds(sample.in_corridors, CORRIDOR_PERCENT) {
                Terrain::Corridors
            } else if exceeds(sample.in_passages, PASSAGE_PERCENT) {
                Terrain::Passages
            } else if exceeds(sample.in_the_open, OPEN_PERCENT) {
                Terrain::Open
            } else {
                Terrain::Rubble
            }
        })
    }
}
