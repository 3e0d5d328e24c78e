//! A side's copy of the grid, in which only the cells that it has not seen are set.

use std::cell::Cell;

use super::tiling::Tiling;
use crate::prefetch::prefetch;

/// More tiles than this do not fit in the second-level cache.
const CACHED_TILES: usize = 1 << 16;

/// How far ahead in a wide front tiles are prefetched.
const PREFETCH_ENTRIES: usize = 8;

/// The unseen cells, and the same moved by a tile along each axis. All have one length, so that
/// one check of a tile's number serves for them all.
pub(super) struct Unseen<'a> {
    pub(super) with_margins: &'a [Cell<u64>],
    pub(super) margin: usize,
    pub(super) here: &'a [Cell<u64>],
    before: [&'a [Cell<u64>]; 3],
    after: [&'a [Cell<u64>]; 3],
    /// The steps to the next tile by rows and by levels.
    strides: [usize; 2],
}

impl<'a> Unseen<'a> {
    #[inline(always)]
    pub(super) fn new(tiling: &Tiling, unseen: &'a mut [u64]) -> Self {
        let unseen = Cell::from_mut(unseen).as_slice_of_cells();
        let from = |first: usize| &unseen[first..][..tiling.len];
        let ([a, b, c], margin) = (tiling.axes.map(|axis| axis.stride), tiling.margin);
        Self {
            with_margins: unseen,
            margin,
            here: from(margin),
            before: [from(margin - a), from(margin - b), from(margin - c)],
            after: [from(margin + a), from(margin + b), from(margin + c)],
            strides: [b, c],
        }
    }

    /// The tiles before one, and those after it.
    #[inline(always)]
    pub(super) fn around(&self, tile: usize) -> [[u64; 3]; 2] {
        let len = self.here.len();
        let get = |[a, b, c]: [&[Cell<u64>]; 3]| {
            [a[..len][tile].get(), b[..len][tile].get(), c[..len][tile].get()]
        };
        [get(self.before), get(self.after)]
    }

    #[inline(always)]
    pub(super) fn is_worth_prefetching(&self) -> bool {
        self.here.len() > CACHED_TILES
    }

    /// The tile of a later entry, unless all tiles stay in the cache.
    #[inline(always)]
    pub(super) fn tile_to_prefetch(&self, tiles: &[u64], entry: usize) -> Option<usize> {
        if !self.is_worth_prefetching() {
            return None;
        }
        tiles.get(entry + PREFETCH_ENTRIES).map(|&tile| tile as usize)
    }

    /// Asks for the tiles two steps from one, for a front that is too short to look ahead in.
    #[inline(always)]
    pub(super) fn prefetch_beyond(&self, tile: usize) {
        let [row, level] = self.strides;
        for step in [2 * row, 2 * level, level + row, level.wrapping_sub(row)] {
            prefetch(self.here, tile.wrapping_add(step));
            prefetch(self.here, tile.wrapping_sub(step));
        }
    }

    /// Asks for the tiles around one. Those along the columns mostly share its cache line.
    #[inline(always)]
    pub(super) fn prefetch(&self, tile: usize) {
        for tiles in [self.here, self.before[1], self.after[1], self.before[2], self.after[2]] {
            prefetch(tiles, tile);
        }
    }
}
