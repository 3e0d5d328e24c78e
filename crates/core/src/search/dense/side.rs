//! One end's half of the search: the cells that it has reached, and where it may reach more.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u64x4};

use super::octants::{Octants, is_black};
use crate::vectors::{BLOCK, load_block};
use crate::{Position, bits};

pub(super) struct Side<'a> {
    /// The cells that it has reached, in a group of octants for each colour.
    pub(super) black: &'a mut [u8],
    pub(super) white: &'a mut [u8],
    /// Whether its latest cells are black. Only its end can make them white.
    pub(super) is_on_black: bool,
    pub(super) reach: Reach,
    /// The black cells at the last review: in all, and in each word of the octants.
    pub(super) count: usize,
    counts: &'a mut [u8],
}

/// The bytes of an octant in which a side can gain cells.
///
/// In a long dungeon a side has two fronts that move apart, and nothing changes between them.
pub(super) struct Reach {
    parts: [Range<usize>; 2],
    /// If not, the first part is all.
    is_split: bool,
}

impl<'a> Side<'a> {
    /// The groups and the counts must be zeros.
    #[inline(always)]
    pub(super) fn new(
        octants: Octants,
        end: Position,
        [black, white]: [&'a mut [u8]; 2],
        counts: &'a mut [u8],
    ) -> Self {
        let (octant, bit) = octants.locate(end);
        bits::set(&mut (if is_black(end) { &mut *black } else { &mut *white })[octant..], bit);
        let reach = Reach::of(octants, bit / 8..bit / 8 + 1, 0..0);
        Self { black, white, is_on_black: is_black(end), reach, count: 0, counts }
    }

    /// Counts the cells, and narrows the reach to the blocks that have gained any since the last
    /// review: only a new cell can lead to another. Returns whether there are such blocks.
    #[inline(always)]
    pub(super) fn review<S: Simd, const OCTANTS: usize>(
        &mut self,
        simd: S,
        octants: Octants,
    ) -> bool {
        let (black, counted) = (&self.black[..octants.group()], &mut self.counts[..octants.stride]);
        let mut gained = u64x4::splat(simd, 0);
        let (mut start, mut end) = (usize::MAX, 0);
        // The longest stretch between two of those blocks.
        let (mut gap_len, mut gap_end) = (0, 0);
        for part in self.reach.parts() {
            for block in part.start / BLOCK..part.end.div_ceil(BLOCK) {
                let at = block * BLOCK;
                let mut counts = u64x4::splat(simd, 0);
                for octant in 0..OCTANTS {
                    counts += load_block(simd, black, octants.begin(octant) + at).count_ones();
                }
                let gain = counts - load_block(simd, counted, at);
                counts.to_bytes().store_slice(&mut counted[at..at + BLOCK]);
                gained += gain;

                let has_gained = gain.simd_ne(0).any_true();
                let gap = select_unpredictable(has_gained & (end > 0), at.wrapping_sub(end), 0);
                gap_end = select_unpredictable(gap > gap_len, at, gap_end);
                gap_len = gap_len.max(gap);
                start = start.min(select_unpredictable(has_gained, at, usize::MAX));
                end = select_unpredictable(has_gained, at + BLOCK, end);
            }
        }
        self.reach = Reach::of(octants, start..end, gap_end - gap_len..gap_end);
        self.count += gained.reduce_sum() as usize;
        end > 0
    }
}

impl Reach {
    /// So few bytes are always swept whole, because a loop of constant length is well predicted.
    const SWEPT_WHOLE: usize = 8 * BLOCK;
    /// A shorter gap is swept sooner than skipped. So the parts never share a block, either.
    const LEAST_GAP: usize = 8 * BLOCK;

    /// All of `bytes`, but for a gap in it.
    #[inline(always)]
    fn of(octants: Octants, bytes: Range<usize>, gap: Range<usize>) -> Self {
        let bytes = if octants.len <= Self::SWEPT_WHOLE { 0..octants.used } else { bytes };
        let is_split = gap.len() >= Self::LEAST_GAP;
        let first_end = if is_split { gap.start } else { bytes.end };
        Self { parts: [bytes.start..first_end, gap.end..bytes.end], is_split }
    }

    #[inline(always)]
    pub(super) fn parts(&self) -> &[Range<usize>] {
        &self.parts[..1 + usize::from(self.is_split)]
    }

    /// Makes room for what two more minutes can reach: at most a level and a row on.
    #[inline(always)]
    pub(super) fn widen(&mut self, octants: Octants) {
        if octants.len <= Self::SWEPT_WHOLE {
            return;
        }
        let step = octants.longest_step + octants.row;
        let [first, last] = &self.parts;
        let bytes = first.start.saturating_sub(step)..octants.used.min(last.end + step);
        let gap =
            if self.is_split { first.end + step..last.start.saturating_sub(step) } else { 0..0 };
        *self = Self::of(octants, bytes, gap);
    }
}
