//! The search for any dungeon: two sides that grow over bricks of 512 cells. It never gives up.
//!
//! A front has cells of one chessboard colour only, and one colour of a [brick](shape) is a vector.
//! A side keeps the cells that it has reached, by colour. In a minute, each brick at its front gains
//!
//! ```text
//! neighbours(reached[other colour]) & open[colour] & !reached[colour]
//! ```
//!
//! The colour that is read is not written, so threads can share a front in [`bands`]. A front
//! with too few cells in a brick goes through a [`queue`] instead. So the cost follows the fronts,
//! however wide or narrow they are.
//!
//! The sides advance in rounds without looking at each other, by turns or at the same time. A round
//! after which they overlap is taken back, and ever shorter ones find the minute at which they meet.

mod bands;
mod cut;
mod flood;
mod moves;
mod queue;
mod shape;
mod side;

use bytemuck::{cast_slice, cast_slice_mut};
use moves::Moves;
use shape::{BRICK_BITS, Brick, Shape};
use side::{Lists, Round, Side};

use super::kernel::{Bitsets, KernelResult, View};
use super::route::Route;
use crate::memory::Buffer;
use crate::vectors::Machine;
use crate::{Dungeon, OutOfMemory, bits};

/// How much memory and how many threads the search may use.
#[derive(Clone, Copy, Debug)]
pub(super) struct BrickBudget {
    /// Up to so many bytes in a bitset, bricks are shaped for speed alone.
    pub(super) memory: usize,
    /// The sides go at the same time in rounds of this many bricks.
    pub(super) round: usize,
    /// A front gets a thread for every so many of its bricks.
    pub(super) band: usize,
    /// Threads cut the grid in parts of so many bricks...
    pub(super) cut_part: usize,
    /// ...and compare a front with the other side in parts of so many.
    pub(super) compared_part: usize,
    /// A route of more moves than this gets the memory of the bitsets.
    pub(super) long_route: u64,
}

/// A round is this share of the work so far, so that little is lost by taking the last one back.
const ROUND_SHARE: usize = 16;
const FIRST_ROUND: usize = 32;

/// It lists what it gains, so it has at most this much work, or this many minutes of a wider front.
const ROUND_WORK: usize = 16 << 10;
const ROUND_MINUTES: usize = 4;

#[derive(Debug, Default)]
pub(super) struct BrickSearch {
    /// Kept for as long as the dungeons have the same shape.
    moves: Option<Moves>,
    lists: [Lists; 2],
    /// For a route, the second lowest bit of each cell's distance from the western end.
    marks: Buffer,
}

impl BrickSearch {
    pub(super) fn search(
        &mut self,
        view: &View<'_>,
        budget: BrickBudget,
        memory: &mut Bitsets,
    ) -> KernelResult {
        Ok(self.run(view, budget, memory, false)?.into())
    }

    pub(super) fn route(
        &mut self,
        dungeon: &Dungeon,
        view: &View<'_>,
        budget: BrickBudget,
        memory: &mut Bitsets,
    ) -> Result<Option<Route>, OutOfMemory> {
        let Some(minutes) = self.run(view, budget, memory, true)? else { return Ok(None) };
        let shape = self.moves.as_ref().expect("a search has run").shape;
        // A long route gets the memory of the bitsets, as each has done its work.
        let [open, east, west] = memory;
        let is_long = minutes > budget.long_route;
        let release = |buffers: [&mut Buffer; 2]| is_long.then(|| buffers.map(std::mem::take));
        release([open, east]);
        // A neighbour of a cell on the route is a minute nearer or farther, so its mark tells.
        let route = Route::descend(dungeon, minutes, |cell, at| {
            let bit = shape.bit(View::seen_cell(dungeon.size(), cell));
            bits::get(west, bit) && bits::get(&self.marks, bit) == (at & 2 != 0)
        });
        release([west, &mut self.marks]);
        route.map(Some)
    }

    fn run(
        &mut self,
        view: &View<'_>,
        budget: BrickBudget,
        [open, east, west]: &mut Bitsets,
        is_marking: bool,
    ) -> Result<Option<u64>, OutOfMemory> {
        let moves = cut_up(view, budget, open, &mut self.moves)?;
        west.reset(open.len())?;
        east.reset(open.len())?;
        self.marks.reset(if is_marking { open.len() } else { 0 })?;
        let [west_lists, east_lists] = &mut self.lists;
        let sides = [
            Side::new(moves, &[view.west], cast_slice_mut(west), west_lists)?,
            Side::new(moves, &[view.east], cast_slice_mut(east), east_lists)?,
        ];
        let marks = is_marking.then(|| cast_slice_mut(&mut self.marks));
        meet(sides, cast_slice(open), marks, view.machine, budget)
    }
}

/// Fills `open` with the bricks of a grid, and gives the moves among them.
fn cut_up<'a>(
    view: &View<'_>,
    budget: BrickBudget,
    open: &mut Buffer,
    moves: &'a mut Option<Moves>,
) -> Result<&'a Moves, OutOfMemory> {
    let shape = Shape::of(view, budget.memory)?;
    open.reuse(shape.bitset_len() * size_of::<Brick>())?;
    cut::cut(view, &shape, budget.cut_part, cast_slice_mut(open));
    moves.take_if(|moves| moves.shape != shape);
    Ok(moves.get_or_insert_with(|| Moves::new(shape)))
}

fn meet(
    [mut west, mut east]: [Side<'_>; 2],
    open: &[Brick],
    mut marks: Option<&mut [u64]>,
    machine: Machine,
    budget: BrickBudget,
) -> Result<Option<u64>, OutOfMemory> {
    let threads = if machine.parallel { rayon::current_num_threads() } else { 1 };
    let compared_part = machine.parallel.then_some(budget.compared_part);
    let round = |side: &Side<'_>, work, minutes, threads| Round {
        open,
        work,
        minutes,
        bands: (side.width / budget.band).clamp(1, threads),
        machine,
    };
    let longest = (open.len() * BRICK_BITS) as u64;
    // The sides are known to overlap once their radii add up to this.
    let mut enough = u64::MAX;
    while let left @ 2.. = enough - west.radius() - east.radius() {
        if west.is_exhausted() || east.is_exhausted() {
            return Ok(None);
        }
        debug_assert!(west.radius() <= longest && east.radius() <= longest, "a side never ends");
        let work = round_work(west.work.min(east.work), west.width.max(east.width));
        let are_together = threads > 1 && work >= budget.round && enough == u64::MAX;
        let is_west = are_together || west.work <= east.work;
        let (side, other) = if is_west { (&mut west, &mut east) } else { (&mut east, &mut west) };
        if are_together {
            let [own, others] =
                [&side, &other].map(|it| round(it, work, left, threads.div_ceil(2)));
            let (one, another) = rayon::join(|| side.advance(own), || other.advance(others));
            one.and(another)?;
        } else {
            side.advance(round(side, work, left / 2, threads))?;
        }
        if side.meets(other, compared_part) {
            enough = side.radius() + other.radius();
            side.undo();
            if are_together {
                other.undo();
            }
        } else if is_west && let Some(marks) = &mut marks {
            side.mark(marks);
        }
    }
    // The rest of every shortest route lies within the eastern side, so the western keeps to that.
    while let Some(marks) = &mut marks
        && west.radius() < enough
    {
        let (work, left) = (round_work(west.work, west.width), enough - west.radius());
        west.advance(Round { open: east.reached, ..round(&west, work, left, threads) })?;
        west.mark(marks);
    }
    Ok(Some(enough))
}

fn round_work(done: usize, width: usize) -> usize {
    (done / ROUND_SHARE + FIRST_ROUND).min(ROUND_WORK.max(ROUND_MINUTES * width))
}
