//! The search for any dungeon: two sides, each with its own copy of the grid, cut into tiles.
//!
//! A side clears the cells that it has seen from its copy. Its front is a list of tiles with a mask
//! each, so the cost follows the tiles that the fronts cross, however narrow or wide they are.
//!
//! The sides advance in rounds without looking at each other, by turns or on a thread each. Once
//! they have seen a cell in common, the fronts of the last round tell the minute at which they met.

mod fronts;
mod heading;
mod moves;
mod side;
mod steps;
mod tiling;
mod unseen;

use super::kernel::{KernelResult, Outcome, View};
use crate::memory::Buffer;
use crate::{OutOfMemory, Position};
use fronts::Fronts;
use heading::Heading;
use moves::Moves;
use side::Side;
use tiling::{Cells, Tiling};

/// How much a side does in a round, in entries of its fronts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rounds {
    /// The work of a side after which each gets a thread of its own.
    pub(super) work_alone: usize,
    /// The most work of a round on one thread. Little keeps the fronts in the cache.
    pub(super) work_in_turn: usize,
    /// The work of a round on two threads...
    pub(super) work: usize,
    /// ...unless a wide front needs more for this many minutes.
    pub(super) minutes: usize,
}

#[derive(Debug, Default)]
pub(super) struct TiledSearch {
    fronts: [Fronts; 2],
    phases: [Buffer; 2],
}

/// What a front is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Metric {
    /// The cells at one distance. This search never gives up.
    Minutes,
    /// The cells that need so many moves back: see [`heading`]. The search gives up if a front needs
    /// more entries than this.
    MovesBack { widest: usize },
}

impl Metric {
    fn minutes(self, view: &View<'_>, radius: u64) -> u64 {
        match self {
            Self::Minutes => radius,
            Self::MovesBack { .. } => view.west.distance(view.east) as u64 + 2 * radius,
        }
    }
}

impl TiledSearch {
    pub(super) fn search(
        &mut self,
        view: &View<'_>,
        metric: Metric,
        rounds: Rounds,
        memory: &mut [Buffer; 2],
    ) -> KernelResult {
        self.phases.iter_mut().for_each(Buffer::clear);
        Ok(match self.begin(view, metric, memory)?.meet(view, rounds)? {
            Outcome::Found(radius) => Outcome::Found(metric.minutes(view, radius)),
            other => other,
        })
    }

    /// Also returns the distances from the western end, which are complete if a route is found.
    pub(super) fn mark<'a>(
        &'a mut self,
        view: &View<'_>,
        metric: Metric,
        rounds: Rounds,
        memory: &'a mut [Buffer; 2],
    ) -> Result<(Outcome, TiledMarks<'a>), OutOfMemory> {
        let tiling = Tiling::new(view.size);
        self.phases.iter_mut().try_for_each(|phases| phases.reset(8 * tiling.len))?;
        let mut sides = self.begin(view, metric, memory)?;
        let mut outcome = sides.meet(view, rounds)?;
        let Sides { mut west, east, .. } = sides;
        if let Outcome::Found(radius) = outcome {
            // The western side goes on, but only through cells from which the eastern end is as far
            // as is left.
            while west.radius() < radius && !west.has_given_up {
                let left = radius - west.radius();
                west.begin_round(|cells| east.seen_at(cells, left));
                west.advance(view.machine, 16)?;
            }
            outcome = if west.has_given_up {
                Outcome::GaveUp
            } else {
                Outcome::Found(metric.minutes(view, radius))
            };
        }
        Ok((outcome, TiledMarks { tiling, metric, ends: [view.west, view.east], west }))
    }

    fn begin<'a>(
        &'a mut self,
        view: &View<'_>,
        metric: Metric,
        memory: &'a mut [Buffer; 2],
    ) -> Result<Sides<'a>, OutOfMemory> {
        let tiling = Tiling::new(view.size);
        tiling.cut(view, memory)?;
        let headings = match metric {
            Metric::Minutes => [None; 2],
            Metric::MovesBack { widest } => {
                Heading::pair(&Moves::new(&tiling), [view.west, view.east], widest).map(Some)
            }
        };
        let words =
            |buffer: &'a mut Buffer| bytemuck::try_cast_slice_mut(buffer).unwrap_or_default();
        let ([west, east], [west_phases, east_phases]) = (memory, &mut self.phases);
        let [west_fronts, east_fronts] = &mut self.fronts;
        let east_end = tiling.locate(view.east);
        Ok(Sides {
            west: Side::new(
                tiling,
                tiling.locate(view.west),
                headings[0],
                [words(west), words(west_phases)],
                west_fronts,
            )?,
            east: Side::new(
                tiling,
                east_end,
                headings[1],
                [words(east), words(east_phases)],
                east_fronts,
            )?,
            east_end,
        })
    }
}

struct Sides<'a> {
    west: Side<'a>,
    east: Side<'a>,
    east_end: Cells,
}

impl Sides<'_> {
    /// Runs rounds until the sides overlap, or one has seen all that it can reach or gives up. What it
    /// finds is the sum of their radii.
    fn meet(&mut self, view: &View<'_>, rounds: Rounds) -> KernelResult {
        let machine = view.machine;
        loop {
            if self.west.has_given_up || self.east.has_given_up {
                return Ok(Outcome::GaveUp);
            }
            if self.overlap() {
                return Ok(Outcome::Found(self.first_overlap()));
            }
            if self.west.width() == 0 || self.east.width() == 0 {
                return Ok(Outcome::Trapped);
            }
            let Self { west, east, .. } = self;
            west.begin_round(|cells| cells.mask);
            east.begin_round(|cells| cells.mask);
            let done = west.work.min(east.work);
            if machine.parallel && done >= rounds.work_alone {
                let work =
                    rounds.work.max(west.steps_in(rounds.minutes) * west.width().max(east.width()));
                let (one, other) =
                    rayon::join(|| west.advance(machine, work), || east.advance(machine, work));
                one.and(other)?;
            } else {
                let side = if west.work <= east.work { west } else { east };
                side.advance(machine, (done / 8 + 32).min(rounds.work_in_turn))?;
            }
        }
    }

    /// If the radii add up to the answer or more, a shortest route ends within the western side, or
    /// crosses its front within the eastern.
    fn overlap(&self) -> bool {
        let mut front = self.west.fronts.cells(self.west.fronts.last());
        self.west.seen(self.east_end) != 0 || front.any(|cells| self.east.seen(cells) != 0)
    }

    /// The sum of the radii at which the sides first overlapped, had the western one gone first.
    fn first_overlap(&mut self) -> u64 {
        if self.west.radius() + self.east.radius() == 0 {
            return 0;
        }
        let first_contact = |side: &Side<'_>, other: &Side<'_>| {
            let entries = side.fronts.later();
            let index =
                side.fronts.cells(entries.clone()).position(|cells| other.seen(cells) != 0)?;
            Some(side.round_began + side.fronts.minute_of(entries.start + index) as u64)
        };
        let Self { west, east, .. } = self;
        east.toggle_round();
        let early = first_contact(west, east).map(|radius| radius + east.round_began);
        east.toggle_round();
        early.unwrap_or_else(|| west.radius() + first_contact(east, west).expect("an overlap"))
    }
}

/// The distances from the western end, in two bits a cell.
pub(super) struct TiledMarks<'a> {
    tiling: Tiling,
    metric: Metric,
    ends: [Position; 2],
    west: Side<'a>,
}

impl TiledMarks<'_> {
    /// Whether an open neighbour of a cell on a shortest route, at `minutes + 1`, is at `minutes`.
    ///
    /// Otherwise it is at `minutes + 2`, which takes one more move back. So one bit tells.
    pub(super) fn is_at(&self, cell: Position, minutes: u64) -> bool {
        let [west, east] = self.ends.map(Position::coordinates);
        let forward = |axis: usize| {
            let moves = cell.coordinates()[axis] as i64 - west[axis] as i64;
            if west[axis] <= east[axis] { moves } else { -moves }
        };
        let radius = match self.metric {
            Metric::Minutes => minutes,
            Metric::MovesBack { .. } => minutes.wrapping_sub_signed((0..3).map(forward).sum()) / 2,
        };
        self.west.seen_at(self.tiling.locate(cell), radius) != 0
    }
}
