//! One end's half of the search: the cells that it has not seen, and its front in one of two forms.
//!
//! The front holds the candidates for the next minute. Some may have been seen already, or be
//! rock; they drop out when they are visited.

use fearless_simd::Simd;

use super::bricks::{Bricks, Faces};
use super::cells::Cells;
use super::tiling::{BRICK_CELLS, Tiling};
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

// Two threads write to the two sides all the time, so they must not share a cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Side {
    pub(super) unseen: Buffer,
    /// The distance of the front from this side's end.
    pub(super) minutes: u64,
    pub(super) work: usize,
    /// At most one of the two forms holds anything.
    cells: Cells,
    bricks: Bricks,
    /// The form is reconsidered at this minute, or when the front grows beyond this width.
    review: (u64, usize),
}

impl Side {
    /// Starts from these cells, which lie `minutes` from the end.
    pub(super) fn begin(&mut self, front: &[usize], minutes: u64) -> Result<(), OutOfMemory> {
        (self.minutes, self.work, self.review) = (minutes, 0, (minutes, 0));
        self.bricks.clear();
        self.cells.clear();
        front.iter().try_for_each(|&cell| self.cells.push(cell))
    }

    /// The distance of the farthest cells seen.
    pub(super) fn radius(&self) -> u64 {
        self.minutes - 1
    }

    #[inline(always)]
    fn width(&self) -> usize {
        self.cells.len() + self.bricks.len()
    }

    pub(super) fn is_dry(&self) -> bool {
        self.width() == 0
    }

    /// Visits one front after another. It looks for the other side's ball only if `WATCH`.
    #[inline(always)]
    pub(super) fn advance<S: Simd, const WATCH: bool>(
        &mut self,
        simd: S,
        turn: Turn<'_>,
    ) -> Result<Stop, OutOfMemory> {
        let until = self.work + turn.work;
        while self.work < until && !self.is_dry() {
            if self.minutes >= self.review.0 || self.width() > self.review.1 {
                self.review(simd, turn.budgets)?;
            }
            let unseen = &mut *self.unseen;
            let mut limits =
                Limits { minutes: self.minutes, work: self.work, until, review: self.review };
            let met = match self.bricks.len() {
                0 => self.cells.advance::<WATCH>(turn.tiling, unseen, turn.other, &mut limits)?,
                _ => {
                    let faces = Faces::new(simd, turn.tiling);
                    self.bricks.advance::<S, WATCH>(&faces, unseen, turn.other, &mut limits)?
                }
            };
            (self.minutes, self.work) = (limits.minutes, limits.work);
            if met {
                return Ok(Stop::Met);
            }
        }
        Ok(if self.is_dry() { Stop::Dry } else { Stop::Tired })
    }

    /// Puts the front in the form that is cheaper for it.
    #[inline(always)]
    fn review<S: Simd>(&mut self, simd: S, budgets: &Budgets) -> Result<(), OutOfMemory> {
        if self.width() >= budgets.cells_per_brick || self.bricks.len() > 0 {
            self.bricks.gather(simd, self.cells.as_slice(), self.unseen.len() * 8 / BRICK_CELLS)?;
            self.cells.clear();
            if self.bricks.count(&self.unseen) < budgets.cells_per_brick * self.bricks.len() {
                self.bricks.cells(&self.unseen).try_for_each(|cell| self.cells.push(cell))?;
                self.bricks.clear();
            }
        }
        self.review = (self.minutes + budgets.review_minutes, 2 * self.width() + 4);
        Ok(())
    }

    /// The cells of the front that are still to be seen.
    fn front(&self) -> impl Iterator<Item = usize> {
        let cells = self.cells.as_slice().iter().copied();
        cells.filter(|&cell| bits::get(&self.unseen, cell)).chain(self.bricks.cells(&self.unseen))
    }

    pub(super) fn list_front(&self, list: &mut Vec<usize>) -> Result<(), OutOfMemory> {
        list.clear();
        self.front().try_for_each(|cell| {
            list.try_reserve(1)?;
            list.push(cell);
            Ok(())
        })
    }

    pub(super) fn clear_front_in(&self, marks: &mut [u8]) {
        self.front().for_each(|cell| marks[cell / 8] &= !(1 << (cell % 8)));
    }

    /// Whether the answer is at most this front's distance plus the other's radius. If so, a
    /// shortest route ends within this ball, or crosses this front within the other's.
    pub(super) fn has_reached(&self, other: &Self, other_end: usize) -> bool {
        let is_in = |side: &Self, cell| !bits::get(&side.unseen, cell);
        is_in(self, other_end) || self.front().any(|cell| is_in(other, cell))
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
    /// Accounts for visiting fronts, and says whether one of the given width may be visited next.
    #[inline(always)]
    pub(super) fn spend(&mut self, minutes: u64, work: usize, next_width: usize) -> bool {
        self.minutes += minutes;
        self.work += work;
        (self.work < self.until)
            & (self.minutes < self.review.0)
            & (1..=self.review.1).contains(&next_width)
    }

    /// How many fronts of one cell may be visited before the last one of this turn.
    #[inline(always)]
    pub(super) fn spare_work(&self) -> usize {
        self.until - self.work - 1
    }
}
