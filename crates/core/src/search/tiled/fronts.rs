//! The fronts that a side has had since its round began, one for each minute.

use std::ops::Range;

use super::tiling::Cells;
use crate::OutOfMemory;
use crate::memory::lengthen;

/// Each front is a stretch of entries: a tile, and a mask of cells in it.
#[derive(Debug, Default)]
pub(super) struct Fronts {
    pub(super) tiles: Vec<u64>,
    pub(super) masks: Vec<u64>,
    /// Where each front begins, and where the last one ends.
    bounds: Vec<usize>,
}

impl Fronts {
    pub(super) fn begin(&mut self, end: Cells) -> Result<(), OutOfMemory> {
        self.make_room(1, 2)?;
        (self.tiles[0], self.masks[0]) = (end.tile as u64, end.mask);
        self.set_only(1);
        Ok(())
    }

    /// Makes the first `len` entries the only front.
    pub(super) fn set_only(&mut self, len: usize) {
        self.bounds.clear();
        self.bounds.extend([0, len]);
    }

    /// Makes room for so many entries in all, and for so many more fronts.
    #[inline(always)]
    pub(super) fn make_room(&mut self, entries: usize, fronts: usize) -> Result<(), OutOfMemory> {
        lengthen(&mut self.tiles, entries)?;
        lengthen(&mut self.masks, entries)?;
        Ok(self.bounds.try_reserve(fronts)?)
    }

    /// Adds the entries up to `end` as a new front.
    #[inline(always)]
    pub(super) fn push(&mut self, end: usize) {
        self.bounds.push(end);
    }

    #[inline(always)]
    pub(super) fn extend(&mut self, ends: impl Iterator<Item = usize>) {
        self.bounds.extend(ends);
    }

    /// Whether the last front has at most this many cells.
    #[inline(always)]
    pub(super) fn has_at_most(&self, cells: usize) -> bool {
        let masks = &self.masks[self.last()];
        masks.len() <= cells
            && masks.iter().map(|mask| mask.count_ones() as usize).sum::<usize>() <= cells
    }

    /// The minutes from the first front to the last.
    #[inline(always)]
    pub(super) fn minutes(&self) -> usize {
        self.bounds.len() - 2
    }

    /// The entries of the front that came so many minutes after the first.
    #[inline(always)]
    pub(super) fn at(&self, minute: usize) -> Range<usize> {
        self.bounds[minute]..self.bounds[minute + 1]
    }

    #[inline(always)]
    pub(super) fn last(&self) -> Range<usize> {
        self.at(self.minutes())
    }

    /// The entries of all fronts but the first.
    pub(super) fn later(&self) -> Range<usize> {
        self.at(0).end..self.last().end
    }

    /// How many minutes after the first front an entry came.
    pub(super) fn minute_of(&self, entry: usize) -> usize {
        self.bounds.partition_point(|&bound| bound <= entry) - 1
    }

    #[inline(always)]
    pub(super) fn cells(&self, entries: Range<usize>) -> impl Iterator<Item = Cells> {
        let pairs = self.tiles[entries.clone()].iter().zip(&self.masks[entries]);
        pairs.map(|(&tile, &mask)| Cells { tile: tile as usize, mask })
    }

    /// Forgets all but the last front, and of that keeps the cells that `filter` returns.
    pub(super) fn restart(&mut self, filter: impl Fn(Cells) -> u64) {
        let mut len = 0;
        for entry in self.last() {
            let tile = self.tiles[entry];
            let mask = filter(Cells { tile: tile as usize, mask: self.masks[entry] });
            (self.tiles[len], self.masks[len]) = (tile, mask);
            len += usize::from(mask != 0);
        }
        self.set_only(len);
    }
}
