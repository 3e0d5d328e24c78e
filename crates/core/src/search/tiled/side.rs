//! One end's half of the search: the cells that it has not seen, and its fronts.

use super::fronts::Fronts;
use super::heading::Heading;
use super::moves::{CellSteps, Moves};
use super::steps::{NARROW, follow, step_narrow, step_wide};
use super::tiling::{Cells, Tiling};
use super::unseen::Unseen;
use crate::OutOfMemory;
use crate::vectors::{Machine, vectorised};

// Two threads write to the two sides all the time, so they must not share a cache line.
#[repr(align(128))]
pub(super) struct Side<'a> {
    tiling: Tiling,
    moves: Moves,
    cell_steps: CellSteps,
    /// If there is one, distances are in moves back, and not in minutes.
    heading: Option<Heading>,
    /// Whether a front of moves back has become too wide. The side is then of no further use.
    pub(super) has_given_up: bool,
    /// The open cells that are farther than the last front, between the tiling's margins.
    unseen: &'a mut [u64],
    /// The cells whose distance has its [phase bit](Self::phase_bit) set. It is empty if nobody asks.
    phases: &'a mut [u64],
    pub(super) fronts: &'a mut Fronts,
    /// The distance of the first of the fronts.
    pub(super) round_began: u64,
    /// The entries of fronts that have been moved on.
    pub(super) work: usize,
}

impl<'a> Side<'a> {
    pub(super) fn new(
        tiling: Tiling,
        end: Cells,
        heading: Option<Heading>,
        [unseen, phases]: [&'a mut [u64]; 2],
        fronts: &'a mut Fronts,
    ) -> Result<Self, OutOfMemory> {
        fronts.begin(end)?;
        unseen[tiling.margin + end.tile] &= !end.mask;
        let moves = Moves::new(&tiling);
        let has_given_up = match heading {
            Some(heading) => !heading.begin(&Unseen::new(&tiling, unseen), fronts)?,
            None => false,
        };
        Ok(Self {
            tiling,
            moves,
            cell_steps: moves.cell_steps(),
            heading,
            has_given_up,
            unseen,
            phases,
            fronts,
            round_began: 0,
            work: 0,
        })
    }

    /// The distance of the last front.
    pub(super) fn radius(&self) -> u64 {
        self.round_began + self.fronts.minutes() as u64
    }

    /// The entries in the last front. With none, the side has seen all that it can reach.
    pub(super) fn width(&self) -> usize {
        self.fronts.last().len()
    }

    /// Those of some open cells that this side has seen.
    #[inline(always)]
    pub(super) fn seen(&self, cells: Cells) -> u64 {
        cells.mask & !self.unseen[self.tiling.margin + cells.tile]
    }

    /// The lowest bit in which two distances of one cell could differ. By minutes, the chessboard
    /// decides the one below it.
    #[inline(always)]
    fn phase_bit(&self) -> u64 {
        if self.heading.is_some() { 1 } else { 2 }
    }

    /// How many fronts are about as much work as so many minutes.
    pub(super) fn steps_in(&self, minutes: usize) -> usize {
        if self.heading.is_some() { 1 } else { minutes }
    }

    /// Those of some open cells that were seen at this distance, as far as the phase bit tells.
    #[inline(always)]
    pub(super) fn seen_at(&self, cells: Cells, distance: u64) -> u64 {
        let phases = self.phases[cells.tile];
        self.seen(cells) & if distance & self.phase_bit() == 0 { !phases } else { phases }
    }

    /// Makes the cells that this round has seen unseen, or seen again.
    pub(super) fn toggle_round(&mut self) {
        for cells in self.fronts.cells(self.fronts.later()) {
            self.unseen[self.tiling.margin + cells.tile] ^= cells.mask;
        }
    }

    /// Begins a round with those cells of the last front that `filter` returns.
    pub(super) fn begin_round(&mut self, filter: impl Fn(Cells) -> u64) {
        self.round_began = self.radius();
        self.fronts.restart(filter);
    }

    /// Adds fronts until at least `work` entries have been moved on, or there is none left.
    pub(super) fn advance(&mut self, machine: Machine, work: usize) -> Result<(), OutOfMemory> {
        let phase_bit = self.phase_bit();
        let Self { tiling, moves, cell_steps, heading, fronts, has_given_up, .. } = self;
        let unseen = Unseen::new(tiling, self.unseen);
        let goal = fronts.last().start + work;
        vectorised!(machine, simd => {
            while fronts.last().start < goal && !fronts.last().is_empty() {
                if let Some(heading) = heading {
                    *has_given_up = !heading.step(&unseen, fronts)?;
                    if *has_given_up {
                        break;
                    }
                } else if fronts.last().len() == 1 && tiling.is_line() {
                    follow(moves, &unseen, fronts, goal)?;
                    step_wide(simd, moves, &unseen, fronts)?;
                } else if fronts.has_at_most(NARROW) && !tiling.is_line() {
                    step_narrow(cell_steps, &unseen, fronts, goal)?;
                } else {
                    step_wide(simd, moves, &unseen, fronts)?;
                }
            }
            Ok::<(), OutOfMemory>(())
        })?;
        self.work += fronts.last().start;
        if !self.phases.is_empty() {
            for minute in
                (1..=fronts.minutes()).filter(|&at| (self.round_began + at as u64) & phase_bit != 0)
            {
                for cells in fronts.cells(fronts.at(minute)) {
                    self.phases[cells.tile] |= cells.mask;
                }
            }
        }
        Ok(())
    }
}
