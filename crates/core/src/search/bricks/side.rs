//! One end's half of the search: the cells that it has reached, and its last round.

use std::mem::swap;

use super::bands::{Bands, Minute};
use super::moves::Moves;
use super::queue::CellQueue;
use super::shape::Brick;
use crate::memory::List;
use crate::vectors::{Machine, vectorised};
use crate::{OutOfMemory, Position, bits};

/// Moving on two bricks costs as much as this many single cells.
const CELLS_IN_TWO_BRICKS: usize = 3;

/// The lists of a side, which are kept from case to case.
// Two threads write to the two sides all the time, so they must not share a cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Lists {
    /// The bricks that may gain cells in the next minute, and those as the round began.
    next: List<u32>,
    began_with: List<u32>,
    bands: Bands,
    queue: CellQueue,
}

/// How far a side goes in one round, and with what.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    /// The bitset of the cells that it may enter.
    pub(super) open: &'a [Brick],
    /// It stops after so many bricks and single cells, or after so many minutes.
    pub(super) work: usize,
    pub(super) minutes: u64,
    pub(super) bands: usize,
    pub(super) machine: Machine,
}

pub(super) struct Side<'a> {
    moves: &'a Moves,
    end: Position,
    pub(super) reached: &'a mut [Brick],
    lists: &'a mut Lists,
    /// The minutes before this round, and in it.
    began: u64,
    minutes: usize,
    /// The bricks and single cells of all rounds, and of a minute of the last.
    pub(super) work: usize,
    pub(super) width: usize,
}

impl<'a> Side<'a> {
    /// The bitset `reached` must be empty. Only a flood has several ends, which have one colour.
    pub(super) fn new(
        moves: &'a Moves,
        ends: &[Position],
        reached: &'a mut [Brick],
        lists: &'a mut Lists,
    ) -> Result<Self, OutOfMemory> {
        lists.next.clear();
        for &end in ends {
            bits::set(bytemuck::cast_slice_mut(reached), moves.shape.bit(end));
            let (colour, cell) = moves.shape.locate(end);
            lists.next.extend(&moves.bricks_around(colour, cell))?;
        }
        Ok(Self { moves, end: ends[0], reached, lists, began: 0, minutes: 0, work: 0, width: 1 })
    }

    pub(super) fn radius(&self) -> u64 {
        self.began + self.minutes as u64
    }

    /// Whether it has seen all that it can reach.
    pub(super) fn is_exhausted(&self) -> bool {
        self.lists.next.is_empty()
    }

    /// Whether the sides overlap, just after a round of this one. If they do, a shortest route ends
    /// within this side, or crosses its front within the other. Threads share the work in parts of
    /// `part_bricks`, if that is given.
    pub(super) fn meets(&self, other: &Self, part_bricks: Option<usize>) -> bool {
        if self.radius() + other.radius() < self.end.distance(other.end) as u64 {
            return false;
        }
        let last = self.minutes - 1;
        let theirs = &other.reached[self.moves.shape.bricks(self.colour(last))];
        let is_theirs = |cell| bits::get(bytemuck::cast_slice(theirs), cell);
        self.lists.bands.gained_any(last, theirs, part_bricks)
            || self.lists.queue.front(last).any(is_theirs)
            || bits::get(bytemuck::cast_slice(self.reached), self.moves.shape.bit(other.end))
    }

    /// Takes back the last round.
    pub(super) fn undo(&mut self) {
        let reached = std::mem::take(&mut self.reached);
        for minute in 0..self.minutes {
            self.each_gain(minute, |word, cells| reached.as_flattened_mut()[word] &= !cells);
        }
        (self.reached, self.minutes) = (reached, 0);
        swap(&mut self.lists.next, &mut self.lists.began_with);
    }

    /// Marks the cells of the last round whose distance has its second lowest bit set.
    pub(super) fn mark(&self, marks: &mut [u64]) {
        for minute in (0..self.minutes).filter(|&minute| (self.began + 1 + minute as u64) & 2 != 0)
        {
            self.each_gain(minute, |word, cells| marks[word] |= cells);
        }
    }

    /// Calls `visit` with the minutes, the colour, the word among those of that colour and its cells,
    /// for all that the last round has gained. No cell comes twice, and the nearest come first.
    #[inline(always)]
    pub(super) fn each_new_word(&self, mut visit: impl FnMut(u64, usize, usize, u64)) {
        for minute in 0..self.minutes {
            let colour = self.colour(minute);
            let bricks = self.moves.shape.bricks(colour);
            self.each_gain(minute, |word, cells| {
                // The last brick stands in for the cells that a queue has met before.
                if cells != 0 && word / 4 != bricks.end - 1 {
                    visit(self.began + 1 + minute as u64, colour, word - 4 * bricks.start, cells);
                }
            });
        }
    }

    /// The colour that gains cells in a minute of this round.
    #[inline(always)]
    fn colour(&self, minute: usize) -> usize {
        (self.end.distance(Position::new(0, 0, 0)) + (self.began % 2) as usize + 1 + minute) % 2
    }

    /// Calls `visit` with each word of the bitset that a minute of this round looked at, and its gain.
    #[inline(always)]
    fn each_gain(&self, minute: usize, mut visit: impl FnMut(usize, u64)) {
        let first = 4 * self.moves.shape.bricks(self.colour(minute)).start;
        self.lists.bands.gains(minute).for_each(|(brick, gained)| {
            (0..4).for_each(|word| visit(first + 4 * brick + word, gained[word]));
        });
        // A queue begins with a copy of what the bricks gained in the first minute.
        let cells = self.lists.queue.front(minute).filter(|_| minute > 0);
        cells.for_each(|cell| visit(first + cell / 64, 1 << (cell % 64)));
    }

    /// Runs a round. Its first minute, by bricks, shows whether they hold enough of the front.
    pub(super) fn advance(&mut self, round: Round<'_>) -> Result<(), OutOfMemory> {
        self.began = self.radius();
        let (moves, shape, mut colour) = (self.moves, &self.moves.shape, self.colour(0));
        let Lists { next, began_with, bands, queue } = self.lists;
        swap(next, began_with);
        next.clear();
        queue.clear();
        bands.begin(began_with, round.bands, shape.len)?;
        let open = |colour| &round.open[shape.bricks(colour)];
        let is_over = |work, minutes| work >= round.work || minutes as u64 == round.minutes;
        let mut minutes = 0;
        let is_queued = vectorised!(round.machine, simd => loop {
            let (from, to) = shape.split(self.reached, colour);
            let goes_on = bands.step(simd, Minute { moves, colour, open: open(colour), from }, to)?;
            minutes += 1;
            if !goes_on || is_over(bands.work(), minutes) {
                break bands.end(next).map(|()| false);
            }
            if minutes == 1 && round.bands == 1 && is_sparse(bands) {
                break Ok(true);
            }
            colour = 1 - colour;
        })?;
        if is_queued {
            queue.begin(moves, colour, open(1 - colour), bands.gains(0))?;
            vectorised!(round.machine, _ => loop {
                colour = 1 - colour;
                let to = &mut self.reached[shape.bricks(colour)];
                let goes_on = queue.step(moves, colour, open(1 - colour), to)?;
                minutes += 1;
                if !goes_on || is_over(queue.work(), minutes) {
                    let mut front = queue.front(minutes - 1);
                    break front.try_for_each(|cell| next.extend(&moves.bricks_around(colour, cell)));
                }
            })?;
        }
        let work = bands.work() + queue.work();
        (self.minutes, self.work, self.width) = (minutes, self.work + work, work / minutes);
        Ok(())
    }
}

/// Whether single cells would have been quicker in the first minute.
fn is_sparse(bands: &Bands) -> bool {
    let most = CELLS_IN_TWO_BRICKS * bands.work() / 2;
    let mut cells = 0;
    bands.gains(0).all(|(_, gained)| {
        cells += gained.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        cells <= most
    })
}
