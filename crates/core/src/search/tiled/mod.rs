//! The search for any dungeon: two sides, each with its own copy of the grid, cut into tiles.
//!
//! A side clears the cells that it has seen from its copy. Its front is a list of tiles with a mask
//! each, so the cost follows the tiles that the fronts cross, however narrow or wide they are.
//!
//! The sides advance in rounds without looking at each other, by turns or on a thread each. Once
//! they have seen a cell in common, the fronts of the last round tell the minute at which they met.

mod fronts;
mod moves;
mod side;
mod tiling;

use super::kernel::View;
use crate::memory::Buffer;
use crate::{OutOfMemory, Position};
use fronts::Fronts;
use side::Side;
use tiling::{Cells, Tiling};

/// How much a side does in a round, in entries of its fronts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rounds {
    /// The work of a side after which each gets a thread of its own.
    pub(super) work_alone: usize,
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

impl TiledSearch {
    /// It never gives up.
    pub(super) fn minutes(
        &mut self,
        view: &View<'_>,
        rounds: Rounds,
        memory: &mut [Buffer; 2],
    ) -> Result<Option<u64>, OutOfMemory> {
        self.phases.iter_mut().for_each(Buffer::clear);
        self.begin(view, memory)?.meet(view, rounds)
    }

    /// Searches, and returns the minutes and the distances from the western end if there is a route.
    pub(super) fn mark<'a>(
        &'a mut self,
        view: &View<'_>,
        rounds: Rounds,
        memory: &'a mut [Buffer; 2],
    ) -> Result<Option<(u64, TiledMarks<'a>)>, OutOfMemory> {
        let tiling = Tiling::new(view.size);
        self.phases.iter_mut().try_for_each(|phases| phases.reset(8 * tiling.len))?;
        let mut sides = self.begin(view, memory)?;
        let Some(minutes) = sides.meet(view, rounds)? else { return Ok(None) };
        // The western side goes on, but only through cells from which the eastern end is as far as
        // there are minutes left.
        let Sides { mut west, east, .. } = sides;
        while west.radius() < minutes {
            let left = minutes - west.radius();
            west.begin_round(|cells| east.seen_at(cells, left));
            west.advance(view.machine, 16)?;
        }
        Ok(Some((minutes, TiledMarks { tiling, west })))
    }

    fn begin<'a>(
        &'a mut self,
        view: &View<'_>,
        memory: &'a mut [Buffer; 2],
    ) -> Result<Sides<'a>, OutOfMemory> {
        let tiling = Tiling::new(view.size);
        tiling.cut(view, memory)?;
        let words =
            |buffer: &'a mut Buffer| bytemuck::try_cast_slice_mut(buffer).unwrap_or_default();
        let ([west, east], [west_phases, east_phases]) = (memory, &mut self.phases);
        let [west_fronts, east_fronts] = &mut self.fronts;
        let east_end = tiling.locate(view.east);
        Ok(Sides {
            west: Side::new(
                tiling,
                tiling.locate(view.west),
                [words(west), words(west_phases)],
                west_fronts,
            )?,
            east: Side::new(tiling, east_end, [words(east), words(east_phases)], east_fronts)?,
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
    /// Runs rounds until the sides overlap, or one has seen all that it can reach.
    fn meet(&mut self, view: &View<'_>, rounds: Rounds) -> Result<Option<u64>, OutOfMemory> {
        let machine = view.machine;
        while self.west.width() > 0 && self.east.width() > 0 {
            let Self { west, east, .. } = self;
            west.begin_round(|cells| cells.mask);
            east.begin_round(|cells| cells.mask);
            let done = west.work.min(east.work);
            if machine.parallel && done >= rounds.work_alone {
                let work = rounds.work.max(rounds.minutes * west.width().max(east.width()));
                let (one, other) =
                    rayon::join(|| west.advance(machine, work), || east.advance(machine, work));
                one.and(other)?;
            } else {
                let side = if west.work <= east.work { west } else { east };
                side.advance(machine, (done / 8 + 32).min(rounds.work))?;
            }
            if self.overlap() {
                return Ok(Some(self.minutes()));
            }
        }
        Ok(None)
    }

    /// If the radii add up to the answer or more, a shortest route ends within the western side, or
    /// crosses its front within the eastern.
    fn overlap(&self) -> bool {
        let mut front = self.west.fronts.cells(self.west.fronts.last());
        self.west.seen(self.east_end) != 0 || front.any(|cells| self.east.seen(cells) != 0)
    }

    /// The sum of the radii at which the sides first overlapped, had the western one gone first.
    fn minutes(&mut self) -> u64 {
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
    west: Side<'a>,
}

impl TiledMarks<'_> {
    /// Whether an open neighbour of a cell on a shortest route, at `minutes + 1`, is at `minutes`.
    ///
    /// Otherwise it is at `minutes + 2`, so the second lowest bit of its distance tells.
    pub(super) fn is_at(&self, cell: Position, minutes: u64) -> bool {
        self.west.seen_at(self.tiling.locate(cell), minutes) != 0
    }
}
