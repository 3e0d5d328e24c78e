//! Cutting a grid into tiles: boxes of 64 cells, a word each.
//!
//! A tile is 4×4×4 where the dungeon allows, so that a front of any slope has several cells in each
//! tile that it crosses. In a thin dungeon it stretches along the long axes: to 8×8 on a single
//! level, and to 2×2×16 in a shaft.
//!
//! An axis of several tiles ends in rock, so a step off the dungeon always lands on rock. An axis
//! of one tile needs none, because no step is taken to another tile along it.

use rayon::prelude::*;

use crate::memory::Buffer;
use crate::search::kernel::View;
use crate::vectors::vectorised;
use crate::{OutOfMemory, Position, Size, bits};

/// The least of a grid that is worth cutting on another thread.
const PARALLEL_TILES: usize = 1 << 14;

/// How one axis is laid out within a tile, and between tiles.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Axis {
    side: usize,
    /// Log 2 of a tile's extent.
    extent_bits: u32,
    /// Log 2 of the step to the next cell within a tile.
    step_bits: u32,
    tiles: usize,
    /// The step to the next tile, or zero if there is only one.
    pub(super) stride: usize,
}

impl Axis {
    /// The shift from a cell to the next one within a tile.
    pub(super) fn step(self) -> u64 {
        // A step of 64 belongs to an axis with one cell to a tile, where the masks leave nothing.
        (1 << self.step_bits) % 64
    }

    /// The shift from a tile's first cells along this axis to its last.
    pub(super) fn across(self) -> u64 {
        ((1 << self.extent_bits) - 1) << self.step_bits
    }

    /// A tile's first cells along this axis.
    pub(super) fn first_cells(self) -> u64 {
        // Dividing all ones by n ones leaves a bit at every multiple of n.
        let period = 1 << (self.step_bits + self.extent_bits);
        u64::MAX / bits::low(period) * bits::low(1 << self.step_bits)
    }

    /// The coordinates in one tile, as far as the dungeon has them.
    fn span(self, tile: usize) -> std::ops::Range<usize> {
        tile << self.extent_bits..self.side.min((tile + 1) << self.extent_bits)
    }
}

/// Some cells of one tile.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cells {
    pub(super) tile: usize,
    pub(super) mask: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tiling {
    /// Columns, rows and levels.
    pub(super) axes: [Axis; 3],
    /// The tiles of rock before the first one, and after the last.
    pub(super) margin: usize,
    /// The tiles between the margins.
    pub(super) len: usize,
}

impl Tiling {
    pub(super) fn new(size: Size) -> Self {
        let sides = [size.columns, size.rows, size.levels];
        let mut extent_bits = [0; 3];
        for _ in 0..u64::BITS.ilog2() {
            let is_covered = |axis: usize| sides[axis] <= 1 << extent_bits[axis];
            let shortest = (0..3).min_by_key(|&axis| (is_covered(axis), extent_bits[axis]));
            extent_bits[shortest.expect("three axes")] += 1;
        }
        let (mut step_bits, mut len) = (0, 1);
        let axes = [0, 1, 2].map(|axis| {
            let (side, extent_bits) = (sides[axis], extent_bits[axis]);
            let tiles = match (side >> extent_bits) + 1 {
                _ if side <= 1 << extent_bits => 1,
                // Steps of a power of two would put a tile and its neighbours in one set of the cache.
                tiles if tiles.is_multiple_of(32) => tiles + 1,
                tiles => tiles,
            };
            let stride = if tiles == 1 { 0 } else { len };
            let axis = Axis { side, extent_bits, step_bits, tiles, stride };
            step_bits += extent_bits;
            len *= tiles;
            axis
        });
        Self { axes, margin: axes[0].stride.max(axes[1].stride).max(axes[2].stride), len }
    }

    /// Whether the tiles lie in a single line, as in a shaft.
    #[inline(always)]
    pub(super) fn is_line(&self) -> bool {
        self.margin <= 1
    }

    /// A cell's tile counts from the end of the first margin.
    #[inline]
    pub(super) fn locate(&self, cell: Position) -> Cells {
        let (mut tile, mut bit) = (0, 0);
        for (axis, at) in self.axes.iter().zip([cell.column, cell.row, cell.level]) {
            tile += (at >> axis.extent_bits) * axis.stride;
            bit += (at & ((1 << axis.extent_bits) - 1)) << axis.step_bits;
        }
        Cells { tile, mask: 1 << bit }
    }

    /// Fills both buffers with the dungeon's open cells, in tiles between two margins.
    pub(super) fn cut(&self, view: &View<'_>, copies: &mut [Buffer; 2]) -> Result<(), OutOfMemory> {
        let [first, second] = copies.each_mut().map(|copy| {
            copy.reuse(8 * (self.len + 2 * self.margin))?;
            let (before, rest) = bytemuck::cast_slice_mut::<_, u64>(copy).split_at_mut(self.margin);
            let (tiles, after) = rest.split_at_mut(self.len);
            before.fill(0);
            after.fill(0);
            Ok::<_, OutOfMemory>(tiles)
        });
        let (first, second) = (first?, second?);
        let line = self.axes[0].tiles;
        let lines = PARALLEL_TILES.div_ceil(line);
        let cut_band = |(band, (first, second)): (usize, (&mut [u64], &mut [u64]))| {
            vectorised!(view.machine, _ => {
                for (index, tiles) in first.chunks_exact_mut(line).enumerate() {
                    self.cut_line(view, band * lines + index, tiles);
                }
            });
            second.copy_from_slice(first);
        };
        let band = lines * line;
        if view.machine.parallel && self.len >= 2 * band {
            first
                .par_chunks_mut(band)
                .zip(second.par_chunks_mut(band))
                .enumerate()
                .for_each(cut_band);
        } else {
            first.chunks_mut(band).zip(second.chunks_mut(band)).enumerate().for_each(cut_band);
        }
        Ok(())
    }

    /// Fills one line of tiles along the columns.
    #[inline(always)]
    fn cut_line(&self, view: &View<'_>, line: usize, tiles: &mut [u64]) {
        let [columns, rows, levels] = self.axes;
        let (level_span, row_span) = (levels.span(line / rows.tiles), rows.span(line % rows.tiles));
        // Where each row of these tiles begins in the grid, or outside it if there is none.
        let start_of = |index: usize| {
            let level = level_span.start + (index >> rows.extent_bits);
            let row = row_span.start + (index & ((1 << rows.extent_bits) - 1));
            let exists = level < level_span.end && row < row_span.end;
            if exists { level * view.level_step() + row * view.row_step() } else { usize::MAX / 2 }
        };
        match columns.extent_bits {
            2 if tiles.len() > 1 => transpose::<16>(view, std::array::from_fn(start_of), tiles),
            3 if tiles.len() > 1 => transpose::<8>(view, std::array::from_fn(start_of), tiles),
            _ => {
                let width = 1 << columns.extent_bits;
                for (tile, first) in tiles.iter_mut().zip((0..).step_by(width)) {
                    let inside = bits::low(width.min(columns.side.saturating_sub(first)));
                    let row =
                        |index| view.word(start_of(index) + first / 8) >> (first % 8) & inside;
                    *tile =
                        (0..64 / width).fold(0, |tile, index| tile | row(index) << (index * width));
                }
            }
        }
    }
}

/// Fills a line of tiles that have `N` rows each, `N` tiles at a time.
///
/// A word from each row makes an N×N matrix of the tiles' rows. It is transposed by swapping the
/// two quarters off its diagonal, and then doing the same within each quarter.
#[inline(always)]
fn transpose<const N: usize>(view: &View<'_>, rows: [usize; N], tiles: &mut [u64]) {
    for (word, tiles) in tiles.chunks_mut(N).enumerate() {
        let inside = bits::low(view.size.columns.saturating_sub(64 * word).min(64));
        let mut matrix = [0; N];
        for (cells, row) in matrix.iter_mut().zip(rows) {
            *cells = view.word(row + 8 * word) & inside;
        }
        for halving in 1..=N.ilog2() {
            let (half, shift) = (N >> halving, 64 >> halving);
            let low_halves = u64::MAX / ((1 << shift) + 1);
            for upper in 0..N {
                if upper & half == 0 {
                    let swapped = (matrix[upper] >> shift ^ matrix[upper | half]) & low_halves;
                    matrix[upper] ^= swapped << shift;
                    matrix[upper | half] ^= swapped;
                }
            }
        }
        tiles.copy_from_slice(&matrix[..tiles.len()]);
    }
}
