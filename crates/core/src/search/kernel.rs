//! What every kernel is given, and what it returns.

use fearless_simd::{Simd, prelude::*, u64x8};

use crate::layout::{Layout, SLACK};
use crate::memory::Buffer;
use crate::vectors::{Machine, VECTOR, load};
use crate::{Dungeon, Grid, OutOfMemory, Position, Size, bits};

/// What a kernel says of a dungeon. It is never wrong, but may give up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Conclusion {
    /// The fewest minutes.
    Found(u64),
    Trapped,
    GaveUp,
}

impl Conclusion {
    /// The answer of a kernel that has not given up.
    #[inline(always)]
    pub(super) fn minutes(self) -> Option<u64> {
        match self {
            Self::Found(minutes) => Some(minutes),
            Self::Trapped => None,
            Self::GaveUp => unreachable!("the last resort never gives up"),
        }
    }
}

impl From<Option<u64>> for Conclusion {
    #[inline(always)]
    fn from(minutes: Option<u64>) -> Self {
        minutes.map_or(Self::Trapped, Self::Found)
    }
}

pub(super) type KernelResult = Result<Conclusion, OutOfMemory>;

/// The memory that all kernels share, so that one that gives up leaves its pages to the next.
pub(super) type Bitsets = [Buffer; 3];

/// A dungeon in the padded layout, as the kernels see it.
///
/// Levels of one row or one column are seen as the rows of a single level, so a plane is searched
/// the same way whichever of its axes is flat. And since a route can be reversed, the ends are
/// known only as the western and the eastern one.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    /// The open cells, and [`SLACK`] zeros.
    pub(super) open: &'a [u8],
    pub(super) size: Size,
    pub(super) layout: Layout,
    /// The end in the lower column, or the exit if they share one.
    pub(super) west: Position,
    pub(super) east: Position,
    pub(super) machine: Machine,
}

impl<'a> View<'a> {
    #[inline]
    pub(super) fn new(dungeon: &'a Dungeon, machine: Machine) -> Self {
        Self::between(&dungeon.grid, [dungeon.start, dungeon.exit], machine)
    }

    /// The view of a grid with its ends at these bits.
    #[inline]
    pub(super) fn between(grid: &'a Grid, [start, exit]: [usize; 2], machine: Machine) -> Self {
        let (mut size, mut layout) = (grid.size, grid.layout);
        debug_assert!(!layout.is_compact);
        if size.rows == 1 || layout.row == 1 {
            size = Size::new(1, size.levels, size.rows * size.columns);
            layout = Layout { row: layout.level, level: layout.level * size.rows, ..layout };
        }
        let open = &grid.bits[..grid.layout.bytes(grid.size)];
        let (start, exit) = (layout.position(start), layout.position(exit));
        let (west, east) = if start.column < exit.column { (start, exit) } else { (exit, start) };
        Self { open, size, layout, west, east, machine }
    }

    /// Where a cell of a grid of this size lies in its view.
    #[inline(always)]
    pub(super) fn seen_cell(size: Size, cell: Position) -> Position {
        let is_flat = size.rows == 1 || size.columns == 1;
        if is_flat { Position::new(0, cell.level, cell.row + cell.column) } else { cell }
    }

    /// The inverse of [`Self::seen_cell`].
    #[inline(always)]
    pub(super) fn own_cell(size: Size, cell: Position) -> Position {
        match size {
            Size { columns: 1, .. } => Position::new(cell.row, cell.column, 0),
            Size { rows: 1, .. } => Position::new(cell.row, 0, cell.column),
            _ => cell,
        }
    }

    /// The bytes that hold cells.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.open.len() - SLACK
    }

    /// The step from a row to the next, in bytes.
    #[inline(always)]
    pub(super) fn row_step(&self) -> usize {
        self.layout.row / 8
    }

    /// The step from a level to the next, in bytes. On a single level it leaves the grid.
    #[inline(always)]
    pub(super) fn level_step(&self) -> usize {
        self.layout.level / 8
    }

    /// The longest step, in bytes, that can lead to a cell.
    #[inline(always)]
    pub(super) fn longest_step(&self) -> usize {
        if self.size.levels > 1 { self.level_step() } else { self.row_step() }
    }

    /// The 64 bits that begin at byte `offset`. Outside the grid they are rock.
    #[inline(always)]
    pub(super) fn word(&self, offset: usize) -> u64 {
        let last = self.open.len().checked_sub(8).expect("slack");
        if offset <= last { bits::word(self.open, offset) } else { 0 }
    }

    /// The vector at byte `at`, which may have wrapped round below 0. Outside the grid is rock.
    #[inline(always)]
    pub(super) fn vector<S: Simd>(&self, simd: S, at: usize) -> u64x8<S> {
        if at <= self.open.len().checked_sub(VECTOR).expect("slack") {
            return load(simd, &self.open[at..at + VECTOR]);
        }
        let before = at.wrapping_add(VECTOR);
        if before >= VECTOR {
            return u64x8::splat(simd, 0);
        }
        let mut bytes = [0; 2 * VECTOR];
        bytes[VECTOR..].copy_from_slice(&self.open[..VECTOR]);
        load(simd, &bytes[before..])
    }

    /// For those cells, whether the one to the west, east, north, south, above and below is open.
    #[inline(always)]
    pub(super) fn neighbours<S: Simd>(&self, simd: S, at: usize) -> [u64x8<S>; 6] {
        let (here, row, level) = (self.vector(simd, at), self.row_step(), self.level_step());
        [
            here << 1 | self.vector(simd, at.wrapping_sub(8)) >> 63,
            here >> 1 | self.vector(simd, at + 8) << 63,
            self.vector(simd, at.wrapping_sub(row)),
            self.vector(simd, at + row),
            self.vector(simd, at.wrapping_sub(level)),
            self.vector(simd, at + level),
        ]
    }
}
