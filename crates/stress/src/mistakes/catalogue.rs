//! The list of known mistakes.
//!
//! A new one is an entry here, and a module with a [`Model`](super::Model) if it is no variation of
//! the usual search. Tests then check that the suite catches it, and that its `only_if` is true.

use std::collections::BinaryHeap;

use dungeon_core::{Dungeon, Size};

use super::Cause::{self, Output, OwnModel, Search};
use super::Mistake;
use super::backtrack::Backtrack;
use super::bfs::{Behaviour, Queue, UNBOUNDED_REACH};
use super::model::{ModelCase, Printed, Setup, Step, after, within};
use super::stale_grid::StaleGrid;
use crate::edits::cube;
use crate::shapes::{greedy_trap, labyrinth};

/// Every known mistake.
#[rustfmt::skip]
pub(crate) const MISTAKES: &[Mistake] = &[
    mistake("stale-queue", "the queue is not cleared between cases",
        Search(|bfs| bfs.clears_queue = false))
        .spans_cases(),
    mistake("stale-marks", "the visited marks are not cleared between cases",
        Search(|bfs| bfs.clears_marks = false))
        .spans_cases(),
    mistake("stale-cells", "the search walks into cells left from a larger case",
        Search(|bfs| {
            bfs.clears_cells = false;
            bfs.bounds = |sides| sides.map(|side| side + UNBOUNDED_REACH);
        }))
        .only_if(|case, _| case.follows_a_longer_case())
        .spans_cases(),
    mistake("stale-grid", "cells left from a larger case stay in the grid that holds the marks",
        OwnModel(|setup| Box::new(StaleGrid::new(setup))))
        .only_if(|case, _| case.follows_a_longer_case())
        .spans_cases(),
    mistake("one-case", "it stops after the first case",
        Output(|case| {
            let is_first = case.earlier_sides == [0; 3];
            if is_first { Printed::Answer(case.minutes) } else { Printed::Nothing }
        }))
        .spans_cases(),
    mistake("mark-on-pop", "cells are marked on leaving the queue, so it explodes",
        Search(|bfs| bfs.marks_on_push = false))
        .only_if(may_have_many_routes)
        .needs_side(7),
    mistake("backtrack", "backtracking tries every route, which takes exponential time",
        OwnModel(|setup| Box::new(Backtrack::new(setup))))
        .needs_side(3)
        .spans_cases(),
    mistake("short-queue", "the queue has room for only half the cells",
        Search(|bfs| bfs.queue_length = bfs.max_side.pow(3) / 2))
        .only_if(|case, setup| has_open_cells_over(case, setup.max_side.pow(3) / 2)),
    mistake("short-ring", "a circular queue has room for only one level",
        Search(|bfs| bfs.ring_length = bfs.max_side.pow(2)))
        .only_if(may_fill_a_level),
    mistake("short-levels", "the arrays are one level too short",
        Search(|bfs| bfs.declared.levels = bfs.max_side - 1))
        .only_if(|case, setup| case.size.levels >= setup.max_side)
        .observed(),
    mistake("short-rows", "the arrays are one row too short",
        Search(|bfs| bfs.declared.rows = bfs.max_side - 1))
        .only_if(|case, setup| case.size.rows >= setup.max_side)
        .observed(),
    mistake("short-columns", "the arrays are one column too short",
        Search(|bfs| bfs.declared.columns = bfs.max_side - 1))
        .only_if(|case, setup| case.size.columns >= setup.max_side)
        .observed(),
    mistake("swapped-levels-rows", "the header is read as R L C",
        Search(|bfs| bfs.header = |[levels, rows, columns]| [rows, levels, columns]))
        .only_if(|case, _| case.size.levels != case.size.rows)
        .needs_side(3),
    mistake("swapped-rows-columns", "the header is read as L C R",
        Search(|bfs| bfs.header = |[levels, rows, columns]| [levels, columns, rows]))
        .only_if(|case, _| case.size.rows != case.size.columns)
        .needs_side(3),
    mistake("swapped-bounds", "rows are checked against C, and columns against R",
        Search(|bfs| bfs.bounds = |[levels, rows, columns]| [levels, columns, rows]))
        .only_if(|case, _| case.size.rows != case.size.columns)
        .observed(),
    mistake("rows-wrap", "a step off the end of a row lands in the next row",
        Search(|bfs| bfs.landing = Some(|point, sides| {
            let is_in_row = (0..sides[2]).contains(&point[2]);
            if is_in_row { point } else { carry(carry(point, sides, 2), sides, 1) }
        })))
        .observed(),
    mistake("levels-leak", "a step off the last row lands in the next level",
        Search(|bfs| bfs.landing = Some(|point, sides| carry(point, sides, 1))))
        .only_if(|case, _| case.size.levels > 1)
        .observed(),
    mistake("no-up", "there is no move to the level before", Search(|bfs| omit(bfs, [-1, 0, 0])))
        .only_if(|case, _| may_need(case, [-1, 0, 0]))
        .observed(),
    mistake("no-down", "there is no move to the next level", Search(|bfs| omit(bfs, [1, 0, 0])))
        .only_if(|case, _| may_need(case, [1, 0, 0]))
        .observed(),
    mistake("no-north", "there is no move to the row before", Search(|bfs| omit(bfs, [0, -1, 0])))
        .only_if(|case, _| may_need(case, [0, -1, 0]))
        .observed(),
    mistake("no-south", "there is no move to the next row", Search(|bfs| omit(bfs, [0, 1, 0])))
        .only_if(|case, _| may_need(case, [0, 1, 0]))
        .observed(),
    mistake("no-west", "there is no move to the column before", Search(|bfs| omit(bfs, [0, 0, -1])))
        .only_if(|case, _| may_need(case, [0, 0, -1]))
        .observed(),
    mistake("no-east", "there is no move to the next column", Search(|bfs| omit(bfs, [0, 0, 1])))
        .only_if(|case, _| may_need(case, [0, 0, 1]))
        .observed(),
    mistake("diagonals", "diagonal moves within a level are allowed",
        Search(|bfs| bfs.moves.extend([[0, 1, 1], [0, 1, -1], [0, -1, 1], [0, -1, -1]])))
        .only_if(|case, _| case.size.rows > 1 && case.size.columns > 1)
        .observed(),
    mistake("all-diagonals", "all 26 cells around are taken for neighbours",
        Search(|bfs| {
            let around = Size::new(3, 3, 3).positions();
            bfs.moves = around.map(|at| at.coordinates().map(|at| at as isize - 1)).collect();
        }))
        .observed(),
    mistake("depth-first", "a depth-first search reports the first route it finds",
        Search(|bfs| bfs.queue = Queue::Newest(Vec::new())))
        .only_if(is_escaped),
    mistake("greedy", "the cell nearest to the exit is always tried first",
        Search(|bfs| bfs.queue = Queue::NearestToExit(BinaryHeap::new(), 0)))
        .only_if(is_escaped)
        .needs_side(3)
        .witnessed_by(greedy_trap),
    mistake("no-stop", "the search goes on, and reports its last arrival at the exit",
        Search(|bfs| bfs.stops_at_exit = false))
        .only_if(is_escaped),
    mistake("signed-8-bit", "distances are kept in a signed byte",
        Output(|case| match case.minutes.map(|minutes| minutes as i8) {
            Some(minutes @ ..0) => Printed::Other(format!("Escaped in {minutes} minute(s).")),
            minutes => Printed::Answer(minutes.map(|minutes| minutes as u64)),
        }))
        .needs_side(7),
    mistake("unsigned-8-bit", "distances are kept in an unsigned byte",
        Output(|case| Printed::Answer(case.minutes.map(|minutes| minutes % 256))))
        .needs_side(9)
        .witnessed_by(|side| labyrinth(cube(side.min(12)))),
    mistake("capped-distance", "infinity is a distance like 1000",
        Output(|case| Printed::Answer(case.minutes.filter(|&minutes| minutes < 1000))))
        .needs_side(14),
    mistake("one-too-many", "the start counts as a minute",
        Output(|case| Printed::Answer(case.minutes.map(|minutes| minutes + 1)))),
    mistake("one-too-few", "the step onto the exit is not counted",
        Output(|case| Printed::Answer(case.minutes.map(|minutes| minutes - 1)))),
    mistake("singular-minute", "it prints `minute.` for 1",
        Output(|case| match case.minutes {
            Some(1) => Printed::Other("Escaped in 1 minute.".to_owned()),
            minutes => Printed::Answer(minutes),
        })),
];

pub(super) const fn mistake(
    name: &'static str,
    description: &'static str,
    cause: Cause,
) -> Mistake {
    Mistake {
        name,
        description,
        is_observed: false,
        spans_cases: false,
        needs_side: 2,
        cause,
        can_show: |_, _| true,
        witness: |_| None,
    }
}

impl Mistake {
    const fn observed(self) -> Self {
        Self { is_observed: true, ..self }
    }

    const fn spans_cases(self) -> Self {
        Self { spans_cases: true, ..self }
    }

    const fn witnessed_by(self, witness: fn(usize) -> Option<Dungeon>) -> Self {
        Self { witness, ..self }
    }

    const fn needs_side(self, needs_side: usize) -> Self {
        Self { needs_side, ..self }
    }

    const fn only_if(self, can_show: fn(&ModelCase, Setup) -> bool) -> Self {
        Self { can_show, ..self }
    }
}

fn is_escaped(case: &ModelCase, _: Setup) -> bool {
    case.minutes.is_some()
}

/// A search that marks on leaving the queue has an entry for each shortest route to each cell. Those
/// of up to m minutes are fewer than 2·5^m, since none turns back. Those among n open cells are at
/// most 2·3^(n/3), which is reached if three cells lie at each distance.
fn may_have_many_routes(case: &ModelCase, setup: Setup) -> bool {
    let half = setup.step_limit / 2;
    case.minutes.is_none_or(|minutes| minutes > half.ilog(5).into())
        && has_open_cells_over(case, 3 * half.ilog(3) as usize)
}

/// Whether a queue may hold as many cells as a level has. They lie at two distances at most, so
/// they include no more than two cells of the route.
fn may_fill_a_level(case: &ModelCase, setup: Setup) -> bool {
    let most_open = |minutes| setup.max_side.pow(2) + minutes as usize - 2;
    case.minutes.is_some_and(|minutes| has_open_cells_over(case, most_open(minutes)))
}

fn has_open_cells_over(case: &ModelCase, most: usize) -> bool {
    case.cells.len() > most && case.cells.iter().filter(|&&cell| cell != b'#').count() > most
}

/// Whether a shortest route may have this move. One without a detour only moves towards the exit.
fn may_need(case: &ModelCase, step: Step) -> bool {
    let next = within(case.size, after(case.start, step));
    let direct = case.start.distance(case.exit);
    let has_axis = (0..3).any(|axis| step[axis] != 0 && case.size.sides()[axis] > 1);
    let leads_nearer = next.is_some_and(|next| next.distance(case.exit) < direct);
    has_axis && case.minutes.is_some_and(|minutes| leads_nearer || minutes > direct as u64)
}

fn omit(bfs: &mut Behaviour, missing: Step) {
    bfs.moves.retain(|&step| step != missing);
}

/// What a flat array makes of a point that has left the dungeon along `axis`.
fn carry(mut point: Step, sides: Step, axis: usize) -> Step {
    point[axis - 1] += point[axis].div_euclid(sides[axis]);
    point[axis] = point[axis].rem_euclid(sides[axis]);
    point
}
