//! The junctions of a dungeon, and the lengths of the corridors between them.
//!
//! It is given the corners and junctions in the order of the grid. So a corridor comes in pieces,
//! and each piece has two *tips*. A tip is one of the six ways of a junction, or else it is loose: it
//! runs east, south or down along a *line* of cells, and the next corner on that line takes it up.
//!
//! ```text
//!   J . . 1   2 . 3      Corner 1 makes a piece from J to its column, 2 and 3 make one from
//!         .   .   .      column to column, and 4 and 5 join the two.
//!         4 . 5   .
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bytemuck::cast_slice_mut;

use crate::OutOfMemory;
use crate::bits::to_u32;
use crate::search::kernel::{Bitsets, View};

/// Junctions, by the minutes to them.
pub(super) type Heap = BinaryHeap<Reverse<(u64, usize)>>;

const WAYS: usize = 6;
const TIP_BYTES: usize = 2 * size_of::<u32>() + size_of::<u64>();

/// The tips for the lines along one axis.
#[derive(Clone, Copy)]
struct Lines {
    /// From a cell to the next along a line. It is also the number of lines.
    step: usize,
    first_tip: usize,
    /// If they are fewer than the lines, several lines share each.
    tips: usize,
}

pub(super) struct Graph<'a> {
    axes: [Lines; 3],
    junctions: usize,
    /// For each tip, the other tip of its piece. Those of the junctions come first.
    far_tips: &'a mut [u32],
    /// The length of that piece, less the place of each loose tip along its line. It wraps round.
    lengths: &'a mut [u64],
    /// Which of the lines that share a loose tip had it last.
    owners: &'a mut [u32],
}

impl<'a> Graph<'a> {
    /// It has room for so many junctions, and takes about `memory` bytes more for an axis at most.
    #[inline(always)]
    pub(super) fn new(
        view: &View<'_>,
        junctions: usize,
        memory: usize,
        [far_tips, lengths, owners]: &'a mut Bitsets,
    ) -> Result<Self, OutOfMemory> {
        // Corridors mostly lie two cells apart, and an odd number folds them in between each other.
        let most = (memory / TIP_BYTES).min(1 << 30) | 1;
        let mut len = WAYS * junctions;
        let axes = [1, view.layout.row, 8 * view.longest_step()].map(|step| {
            let lines = Lines { step, first_tip: len, tips: step.min(most) };
            len += lines.tips;
            lines
        });
        u32::try_from(len).map_err(|_| OutOfMemory)?;
        far_tips.reuse(len * size_of::<u32>())?;
        lengths.reuse(len * size_of::<u64>())?;
        owners.reuse(len * size_of::<u32>())?;
        Ok(Self {
            axes,
            junctions: 0,
            far_tips: cast_slice_mut(far_tips),
            lengths: cast_slice_mut(lengths),
            owners: cast_slice_mut(owners),
        })
    }

    #[inline(always)]
    pub(super) fn junctions(&self) -> usize {
        self.junctions
    }

    /// The ways are west, east, north, south, up and down. It fails as [`Self::follow`] does.
    #[inline(always)]
    pub(super) fn add_corner(
        &mut self,
        cell: usize,
        is_open: impl Fn(usize) -> bool,
    ) -> Option<()> {
        let has = |axis: usize| is_open(2 * axis) | is_open(2 * axis + 1);
        let mut follow = |axis: usize| self.follow(cell, axis, is_open(2 * axis + 1));
        let (one, length) = if has(0) { follow(0) } else { follow(1) }?;
        let (other, more) = if has(2) { follow(2) } else { follow(1) }?;
        self.link([one, other], length.wrapping_add(more));
        Some(())
    }

    /// The same for a junction. A way that is rock leads back to itself.
    #[inline(always)]
    pub(super) fn add_junction(
        &mut self,
        cell: usize,
        is_open: impl Fn(usize) -> bool,
    ) -> Option<()> {
        for (way, tip) in (0..WAYS).zip(WAYS * self.junctions..) {
            let (far_tip, length) =
                if is_open(way) { self.follow(cell, way / 2, way % 2 == 1)? } else { (tip, 0) };
            self.link([tip, far_tip], length);
        }
        self.junctions += 1;
        Some(())
    }

    /// The tip at the far end of a way, and the length to it. It fails if two corridors have had
    /// one tip at the same time.
    #[inline(always)]
    fn follow(&mut self, cell: usize, axis: usize, is_onward: bool) -> Option<(usize, u64)> {
        let Lines { step, first_tip, tips } = self.axes[axis];
        // A constant spares the division.
        let step = if axis == 0 { 1 } else { step };
        let (place, line) = ((cell / step) as u64, cell % step);
        let (owner, tip) = if line < tips { (0, line) } else { (line / tips, line % tips) };
        let (owner, tip) = (to_u32(owner), first_tip + tip);
        if is_onward {
            self.owners[tip] = owner;
            return Some((tip, place.wrapping_neg()));
        }
        let length = self.lengths[tip].wrapping_add(place);
        (self.owners[tip] == owner).then_some((self.far_tips[tip] as usize, length))
    }

    #[inline(always)]
    fn link(&mut self, [one, other]: [usize; 2], length: u64) {
        (self.far_tips[one], self.far_tips[other]) = (to_u32(other), to_u32(one));
        (self.lengths[one], self.lengths[other]) = (length, length);
    }

    /// Dijkstra's search, once no tip is loose. A way that has been taken leads back to itself.
    pub(super) fn minutes_between(
        self,
        [from, to]: [usize; 2],
        heap: &mut Heap,
    ) -> Result<Option<u64>, OutOfMemory> {
        heap.clear();
        heap.try_reserve(WAYS * self.junctions)?;
        heap.push(Reverse((0, from)));
        while let Some(Reverse((minutes, junction))) = heap.pop() {
            if junction == to {
                return Ok(Some(minutes));
            }
            for tip in WAYS * junction..WAYS * (junction + 1) {
                let next = std::mem::replace(&mut self.far_tips[tip], to_u32(tip)) as usize / WAYS;
                if next != junction {
                    heap.push(Reverse((minutes + self.lengths[tip], next)));
                }
            }
        }
        Ok(None)
    }
}
