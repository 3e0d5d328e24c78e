//! One end's half of the search: the cells that it has not seen, and its front in one of two forms.
//!
//! The front holds the candidates for the next minute. Some may have been seen already, or be
//! rock; they drop out when they are visited.

use fearless_simd::{Simd, prelude::*, u64x8};

use super::bricks::{Faces, List, Mover};
use super::cells::Cells;
use super::tiling::{BRICK_BYTES, Tiling};
use crate::memory::Buffer;
use crate::search::policy::Budgets;
use crate::{OutOfMemory, bits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    /// The side has visited a cell in the other's ball.
    Met,
    /// It has seen all that it can reach.
    Dry,
    /// It has done its share of work.
    Tired,
}

#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub(super) tiling: &'a Tiling,
    pub(super) budgets: &'a Budgets,
    /// The cells that the other side has not seen.
    pub(super) other: &'a [u8],
    /// How many cells or bricks to visit, at least. A turn ends on a whole minute.
    pub(super) work: usize,
}

/// The cells at one distance from an end. At most one of the two forms holds anything.
#[derive(Debug, Default)]
pub(super) struct Front {
    pub(super) minutes: u64,
    cells: Cells,
    bricks: List,
}

impl Front {
    pub(super) fn copy_from(&mut self, other: &Self) -> Result<(), OutOfMemory> {
        self.minutes = other.minutes;
        self.bricks.copy_from(&other.bricks)?;
        self.cells.clear();
        self.cells.extend(other.cells.as_slice().iter().copied())
    }
}

// Two threads write to the two sides all the time, so they must not share a cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Side {
    pub(super) unseen: Buffer,
    pub(super) front: Front,
    pub(super) work: usize,
    mover: Mover,
    /// The form is reconsidered at this minute, or when the front grows beyond this width.
    review: (u64, usize),
}

impl Side {
    pub(super) fn begin(&mut self, end: usize) -> Result<(), OutOfMemory> {
        (self.front.minutes, self.work, self.review) = (0, 0, (0, 0));
        self.front.bricks.clear();
        self.front.cells.clear();
        self.front.cells.extend([end])
    }

    /// Goes back to an earlier front.
    pub(super) fn rewind(&mut self, front: &mut Front) {
        std::mem::swap(&mut self.front, front);
        (self.work, self.review) = (0, (0, 0));
    }

    /// The distance of the farthest cells seen.
    pub(super) fn radius(&self) -> u64 {
        self.front.minutes - 1
    }

    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        self.front.cells.len() + self.front.bricks.len()
    }

    /// Visits one front after another. It looks for the other side's ball only if `WATCH`.
    #[inline(always)]
    pub(super) fn advance<S: Simd, const WATCH: bool>(
        &mut self,
        simd: S,
        turn: Turn<'_>,
    ) -> Result<Stop, OutOfMemory> {
        let until = self.work + turn.work;
        while self.work < until && self.width() > 0 {
            if self.front.minutes >= self.review.0 || self.width() > self.review.1 {
                self.review(simd, turn)?;
            }
            let (Front { minutes, cells, bricks }, unseen) = (&mut self.front, &mut *self.unseen);
            let mut limits =
                Limits { minutes: *minutes, work: self.work, until, review: self.review };
            let met = if bricks.len() == 0 {
                cells.advance::<WATCH>(turn.tiling, unseen, turn.other, &mut limits)?
            } else {
                let faces = Faces::new(simd, turn.tiling);
                self.mover.advance::<S, WATCH>(&faces, bricks, unseen, turn.other, &mut limits)?
            };
            (*minutes, self.work) = (limits.minutes, limits.work);
            if met {
                return Ok(Stop::Met);
            }
        }
        Ok(if self.width() == 0 { Stop::Dry } else { Stop::Tired })
    }

    /// Puts the front in the form that is cheaper for it.
    #[inline(always)]
    fn review<S: Simd>(
        &mut self,
        simd: S,
        Turn { tiling, budgets, .. }: Turn<'_>,
    ) -> Result<(), OutOfMemory> {
        // Where bricks are long, a front of any width is mostly within one.
        let cells_per_brick =
            if tiling.is_rod() { budgets.cells_per_rod_brick } else { budgets.cells_per_brick };
        let (Front { minutes, cells, bricks }, unseen) = (&mut self.front, &*self.unseen);
        if cells.len() >= cells_per_brick.max(1) {
            self.mover.gather(simd, cells.as_slice(), unseen.len() / BRICK_BYTES, bricks)?;
            cells.clear();
        }
        let mut count = 0;
        for (_, words) in bricks.unseen(unseen) {
            count += u64x8::from_slice(simd, &words).count_ones().reduce_sum() as usize;
        }
        if count < cells_per_brick * (bricks.len() + 1) {
            for (number, words) in bricks.unseen(unseen) {
                for (word, bits) in (number * 8..).zip(words) {
                    cells.extend(bits::ones(bits).map(|bit| word * 64 + bit))?;
                }
            }
            bricks.clear();
        }
        self.review = (*minutes + budgets.review_minutes, 2 * (cells.len() + bricks.len()) + 4);
        Ok(())
    }

    /// Calls `visit` with the index and the bits of each word of the front, less what is seen.
    #[inline(always)]
    fn each_word(&self, mut visit: impl FnMut(usize, u64)) {
        let unseen: &[u64] = bytemuck::cast_slice(&self.unseen);
        for &cell in self.front.cells.as_slice() {
            visit(cell / 64, unseen[cell / 64] & 1 << (cell % 64));
        }
        for (number, words) in self.front.bricks.unseen(&self.unseen) {
            (number * 8..).zip(words).for_each(|(word, bits)| visit(word, bits));
        }
    }

    pub(super) fn clear_front_in(&self, marks: &mut [u8]) {
        let marks: &mut [u64] = bytemuck::cast_slice_mut(marks);
        self.each_word(|word, bits| marks[word] &= !bits);
    }

    /// Whether the answer is at most this front's distance plus the other's radius. If so, a
    /// shortest route ends within this ball, or crosses this front within the other's.
    pub(super) fn has_reached(&self, other: &Self, other_end: usize) -> bool {
        let (theirs, mut shared): (&[u64], _) = (bytemuck::cast_slice(&other.unseen), 0);
        self.each_word(|word, bits| shared |= bits & !theirs[word]);
        shared != 0 || !bits::get(&self.unseen, other_end)
    }
}

/// How far a front has come, and how far it may go in its present form.
pub(super) struct Limits {
    minutes: u64,
    work: usize,
    until: usize,
    review: (u64, usize),
}

impl Limits {
    #[inline(always)]
    pub(super) fn minutes(&self) -> u64 {
        self.minutes
    }

    /// Accounts for minutes that each took one unit of work.
    #[inline(always)]
    pub(super) fn pass(&mut self, minutes: usize) {
        self.minutes += minutes as u64;
        self.work += minutes;
    }

    /// Accounts for visiting a front, and says whether one of the given width may be visited next.
    #[inline(always)]
    pub(super) fn spend(&mut self, work: usize, next_width: usize) -> bool {
        self.minutes += 1;
        self.work += work;
        (self.work < self.until)
            & (self.minutes < self.review.0)
            & (1..=self.review.1).contains(&next_width)
    }

    /// How many minutes may pass like that before the last one of this turn.
    #[inline(always)]
    pub(super) fn spare_work(&self) -> usize {
        self.until - self.work - 1
    }
}
