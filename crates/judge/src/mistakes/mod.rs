//! The catalogue of mistakes that people make, each as a change to one shared [`model`].
//!
//! To add one, add an entry to [`MISTAKES`]. A test then checks that the suite catches it.

mod audit;
mod hint;
mod model;

pub use audit::{Audit, Catch, MOST_MODELLED_CELLS, MakeUp};
pub(crate) use hint::{hints, probe};
use model::{Habits, Model, Order, SIX_MOVES, Step};

use crate::answer::answer_line;
use crate::cases::cube;

/// A known way to get the problem wrong.
#[derive(Debug)]
pub struct Mistake {
    /// A few words joined by hyphens.
    pub name: &'static str,
    /// What the solver does wrong.
    pub description: &'static str,
    /// With a lower limit on the sides, the suite has no room to show it.
    pub needs_side: usize,
    apply: fn(&mut Habits),
}

impl Mistake {
    fn model(&self, max_side: usize, moves: [Step; 6]) -> Model {
        let mut habits = Habits::right(max_side, moves);
        (self.apply)(&mut habits);
        Model::new(habits)
    }
}

const fn mistake(
    name: &'static str,
    description: &'static str,
    needs_side: usize,
    apply: fn(&mut Habits),
) -> Mistake {
    Mistake { name, description, needs_side, apply }
}

/// Every known mistake.
pub const MISTAKES: &[Mistake] = &[
    mistake("stale-queue", "the queue is not cleared between cases", 2, |bfs| {
        bfs.clears_queue = false;
    }),
    mistake("stale-marks", "the visited marks are not cleared between cases", 2, |bfs| {
        bfs.clears_marks = false;
    }),
    mistake("stale-cells", "the search walks into cells left from a larger case", 2, |bfs| {
        bfs.clears_cells = false;
        bfs.bounds = |_| [usize::MAX; 3];
    }),
    mistake("mark-on-pop", "cells are marked on leaving the queue, so it explodes", 7, |bfs| {
        bfs.marks_on_push = false;
    }),
    mistake("short-queue", "the queue has room for only half the cells", 2, |bfs| {
        bfs.queue_length = (bfs.max_side as u64).pow(3) / 2;
    }),
    mistake("short-ring", "a circular queue has room for only one level", 2, |bfs| {
        bfs.ring_length = bfs.max_side.pow(2);
    }),
    mistake("short-levels", "the arrays are one level too short", 2, |bfs| {
        bfs.array[0] = bfs.max_side - 1;
    }),
    mistake("short-rows", "the arrays are one row too short", 2, |bfs| {
        bfs.array[1] = bfs.max_side - 1;
    }),
    mistake("short-columns", "the arrays are one column too short", 2, |bfs| {
        bfs.array[2] = bfs.max_side - 1;
    }),
    mistake("swapped-levels-rows", "the header is read as R L C", 3, |bfs| {
        bfs.header = |[levels, rows, columns]| [rows, levels, columns];
    }),
    mistake("swapped-rows-columns", "the header is read as L C R", 3, |bfs| {
        bfs.header = |[levels, rows, columns]| [levels, columns, rows];
    }),
    mistake("swapped-bounds", "rows are checked against C, and columns against R", 2, |bfs| {
        bfs.bounds = |[levels, rows, columns]| [levels, columns, rows];
    }),
    mistake("rows-wrap", "a step off the end of a row lands in the next row", 2, |bfs| {
        bfs.landing = |point, sides| match point[2] {
            column if (0..sides[2]).contains(&column) => point,
            _ => carry(carry(point, sides, 2), sides, 1),
        };
    }),
    mistake("levels-leak", "a step off the last row lands in the next level", 2, |bfs| {
        bfs.landing = |point, sides| carry(point, sides, 1);
    }),
    mistake("no-up", "there is no move to the level before", 2, |bfs| omit(bfs, [-1, 0, 0])),
    mistake("no-down", "there is no move to the next level", 2, |bfs| omit(bfs, [1, 0, 0])),
    mistake("no-north", "there is no move to the row before", 2, |bfs| omit(bfs, [0, -1, 0])),
    mistake("no-south", "there is no move to the next row", 2, |bfs| omit(bfs, [0, 1, 0])),
    mistake("no-west", "there is no move to the column before", 2, |bfs| omit(bfs, [0, 0, -1])),
    mistake("no-east", "there is no move to the next column", 2, |bfs| omit(bfs, [0, 0, 1])),
    mistake("diagonals", "diagonal moves within a level are allowed", 2, |bfs| {
        bfs.moves.extend([[0, 1, 1], [0, 1, -1], [0, -1, 1], [0, -1, -1]]);
    }),
    mistake("all-diagonals", "all 26 cells around are taken for neighbours", 2, |bfs| {
        bfs.moves =
            cube(3).positions().map(|to| to.coordinates().map(|at| at as isize - 1)).collect();
    }),
    mistake("depth-first", "a depth-first search reports the first route it finds", 2, |bfs| {
        bfs.order = Order::Newest;
    }),
    mistake("greedy", "the cell nearest to the exit is always tried first", 3, |bfs| {
        bfs.order = Order::NearestToExit;
    }),
    mistake("no-stop", "the search goes on, and reports its last arrival at the exit", 2, |bfs| {
        bfs.stops_at_exit = false;
    }),
    mistake("signed-8-bit", "distances are kept in a signed byte", 7, |bfs| {
        bfs.wording = |minutes| format!("Escaped in {} minute(s).", minutes as i8);
    }),
    mistake("unsigned-8-bit", "distances are kept in an unsigned byte", 9, |bfs| {
        bfs.wording = |minutes| answer_line(Some(minutes % 256));
    }),
    mistake("capped-distance", "infinity is a distance like 1000", 14, |bfs| {
        bfs.wording = |minutes| answer_line((minutes < 1000).then_some(minutes));
    }),
    mistake("one-too-many", "the start counts as a minute", 2, |bfs| {
        bfs.wording = |minutes| answer_line(Some(minutes + 1));
    }),
    mistake("one-too-few", "the step onto the exit is not counted", 2, |bfs| {
        bfs.wording = |minutes| answer_line(Some(minutes - 1));
    }),
    mistake("singular-minute", "it prints `minute.` for 1", 2, |bfs| {
        bfs.wording = |minutes| match minutes {
            1 => "Escaped in 1 minute.".to_owned(),
            _ => answer_line(Some(minutes)),
        };
    }),
];

fn omit(bfs: &mut Habits, missing: Step) {
    bfs.moves.retain(|&step| step != missing);
}

/// What a flat array makes of a point that has left the dungeon along `axis`.
fn carry(mut point: Step, sides: Step, axis: usize) -> Step {
    point[axis - 1] += point[axis].div_euclid(sides[axis]);
    point[axis] = point[axis].rem_euclid(sides[axis]);
    point
}

#[cfg(test)]
mod tests;
