//! A narrow front, as a list of cells. It costs some tens of instructions per cell visited.

use super::side::Limits;
use super::tiling::{BRICK_CELLS, Tiling};
use crate::memory::lengthen;
use crate::prefetch::prefetch;
use crate::{OutOfMemory, bits};

const MINUTES_PER_PREFETCH: u64 = 4;

#[derive(Debug, Default)]
pub(super) struct Cells {
    now: Vec<usize>,
    next: Vec<usize>,
    len: usize,
}

impl Cells {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[usize] {
        &self.now[..self.len]
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(super) fn extend(
        &mut self,
        cells: impl IntoIterator<Item = usize>,
    ) -> Result<(), OutOfMemory> {
        for cell in cells {
            lengthen(&mut self.now, self.len + 1)?;
            self.now[self.len] = cell;
            self.len += 1;
        }
        Ok(())
    }

    /// Visits fronts within the limits. Returns whether the last had a cell in the other's ball.
    #[inline(always)]
    pub(super) fn advance<const WATCH: bool>(
        &mut self,
        tiling: &Tiling,
        unseen: &mut [u8],
        other: &[u8],
        limits: &mut Limits,
    ) -> Result<bool, OutOfMemory> {
        let steps = tiling.steps();
        let unseen: &mut [u64] = bytemuck::cast_slice_mut(unseen);
        loop {
            if self.len == 1 {
                let minutes =
                    follow::<WATCH>(steps, unseen, other, &mut self.now[0], limits.spare_work());
                limits.pass(minutes);
            }
            // A corridor wanders at random, so the bricks all round it are fetched in good time.
            if limits.minutes().is_multiple_of(MINUTES_PER_PREFETCH) {
                for &cell in self.as_slice() {
                    for axis in tiling.axes {
                        prefetch(unseen, (cell / 64).wrapping_sub(8 * axis.stride));
                        prefetch(unseen, cell / 64 + 8 * axis.stride);
                    }
                }
            }
            lengthen(&mut self.next, 6 * self.len)?;
            let (next, mut len, mut met) = (self.next.as_mut_slice(), 0, false);
            for &cell in &self.now[..self.len] {
                let is_new = bit(unseen, cell);
                unseen[cell / 64] &= !(1 << (cell % 64));
                met |= WATCH && !bits::get(other, cell);
                // Every neighbour is written down, and kept only if it is unseen: no branch.
                let room: &mut [usize; 6] = next[len..].first_chunk_mut().expect("six per cell");
                let mut kept = 0;
                for step in steps[cell % BRICK_CELLS] {
                    let neighbour = cell.wrapping_add_signed(step);
                    room[kept] = neighbour;
                    kept += bit(unseen, neighbour);
                }
                len += kept * is_new;
            }
            std::mem::swap(&mut self.now, &mut self.next);
            let visited = std::mem::replace(&mut self.len, len);
            if !limits.spend(visited, len) || met {
                return Ok(met);
            }
        }
    }
}

#[inline(always)]
fn bit(words: &[u64], index: usize) -> usize {
    (words[index / 64] >> (index % 64) & 1) as usize
}

/// Moves a front of one cell along a corridor, for at most `most` cells, and returns how many.
#[inline(always)]
fn follow<const WATCH: bool>(
    steps: &[[isize; 6]; BRICK_CELLS],
    unseen: &mut [u64],
    other: &[u8],
    front: &mut usize,
    most: usize,
) -> usize {
    let (mut cell, mut followed) = (*front, 0);
    let ways_on = |unseen: &[u64], cell: usize| {
        let is_open =
            |&step: &isize| bit(unseen, cell.wrapping_add_signed(step)) & usize::from(step != 0);
        steps[cell % BRICK_CELLS].iter().rev().fold(0, |ways, step| 2 * ways + is_open(step))
    };
    let mut ways = ways_on(unseen, cell) * bit(unseen, cell);
    'corridor: while ways.is_power_of_two() {
        // While the corridor runs straight, the next cell does not wait for this one's neighbours.
        let (straight, way) = (ways, ways.trailing_zeros() as usize);
        while ways == straight {
            if followed == most || WATCH && !bits::get(other, cell) {
                break 'corridor;
            }
            unseen[cell / 64] &= !(1 << (cell % 64));
            cell = cell.wrapping_add_signed(steps[cell % BRICK_CELLS][way]);
            followed += 1;
            ways = ways_on(unseen, cell);
        }
    }
    *front = cell;
    followed
}
