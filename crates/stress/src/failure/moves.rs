//! Finds out which moves a solver makes.
//!
//! Where only the start and the exit are open, the answer is 1 if the solver steps from one to the
//! other. One file of such cases suggests the faults. Each is then tried on a case of its own,
//! because state that is left between cases could imitate any of them.

use std::collections::HashMap;

use dungeon_core::{Dungeon, Move, Position, Size};
use dungeon_judge::internal::Error;

use super::move_fault::{MoveFault, Offset, axis_and_sense};
use crate::edits::{build, cube, moved};
use crate::shrink::Trials;

/// The least side at which two cells with rock between them can touch one border and no other.
const SIDE: usize = 5;
const MIDDLE: Position = Position::new(2, 2, 2);

/// Each axis is longer than each other one in one of these, so that a wrong bound shows.
const BLOCKS: [Size; 4] =
    [Size::new(3, 4, 5), Size::new(4, 5, 3), Size::new(5, 3, 4), Size::new(SIDE, SIDE, SIDE)];

/// A dungeon in which only the ends are open.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pair {
    size: Size,
    start: Position,
    exit: Position,
}

impl Pair {
    fn in_cube(start: Position, exit: Position) -> Self {
        Self { size: cube(SIDE), start, exit }
    }

    fn case(self) -> Option<Dungeon> {
        build(self.size, [self.start, self.exit], |_| false)
    }

    fn offset(self) -> Offset {
        let [start, exit] = [self.start, self.exit].map(Position::coordinates);
        [0, 1, 2].map(|axis| exit[axis] as isize - start[axis] as isize)
    }
}

/// What the solver printed for each pair, unless it crashed.
type Printed = HashMap<Pair, Option<u64>>;

fn is_made(printed: &Printed, step: &Pair) -> bool {
    printed.get(step) == Some(&Some(1))
}

/// A fault that the pairs suggest.
struct Suspicion {
    fault: MoveFault,
    /// The case on which it is tried alone.
    case: Option<Dungeon>,
    /// Whether an answer to that case bears it out.
    is_shown_by: fn(Option<u64>) -> bool,
}

pub(super) fn move_faults(trials: &Trials) -> Result<Vec<MoveFault>, Error> {
    if trials.bounds.side < SIDE {
        return Ok(Vec::new());
    }
    let printed = answer_pairs(trials)?;
    // An answer tells of a step only if the solver counts a right step as 1, and not all else.
    let counts_steps = steps().any(|(_, step)| is_made(&printed, &step))
        && leaps().any(|leap| !is_made(&printed, &leap));
    if !counts_steps {
        return Ok(Vec::new());
    }
    let mut faults = Vec::new();
    for find in [missing_steps, extra_steps, wrapping_steps, ways_round] {
        for Suspicion { fault, case, is_shown_by } in find(&printed) {
            let answers = trials.printed_answers(case.as_slice())?;
            if answers.first().is_some_and(|&minutes| is_shown_by(minutes)) {
                faults.push(fault);
            }
        }
    }
    Ok(faults)
}

/// All pairs in one run. A wrong bound may crash that, and then each line has its own.
fn answer_pairs(trials: &Trials) -> Result<Printed, Error> {
    let at_borders = Move::ALL.into_iter().flat_map(|it| wraps(it).chain([along_border(it)]));
    let mut groups: Vec<Vec<Pair>> = vec![leaps().chain(at_borders).chain([inside()]).collect()];
    for size in BLOCKS {
        for axis in 0..3 {
            let steps = steps().map(|(_, step)| step);
            groups.push(steps.filter(|it| it.size == size && it.offset()[axis] != 0).collect());
        }
    }
    let answer = |pairs: Vec<Pair>| -> Result<Printed, Error> {
        let cases: Vec<_> = pairs.iter().filter_map(|pair| pair.case()).collect();
        Ok(pairs.into_iter().zip(trials.printed_answers(&cases)?).collect())
    };
    let mut printed = answer(groups.concat())?;
    if printed.is_empty() {
        for group in groups {
            printed.extend(answer(group)?);
        }
    }
    Ok(printed)
}

/// Every right step along a line through each block, on each axis.
fn steps() -> impl Iterator<Item = (Move, Pair)> {
    BLOCKS.into_iter().flat_map(|size| {
        Move::ALL.into_iter().flat_map(move |direction| {
            let (axis, _) = axis_and_sense(direction);
            (0..size.sides()[axis]).filter_map(move |layer| {
                let start = moved(Position::new(1, 1, 1), axis, |_| layer);
                Some((direction, Pair { size, start, exit: start.step(direction, size)? }))
            })
        })
    })
}

/// From the middle of the cube to every cell that is no neighbour.
fn leaps() -> impl Iterator<Item = Pair> {
    let exits = cube(SIDE).positions().filter(|&exit| MIDDLE.distance(exit) > 1);
    exits.map(|exit| Pair::in_cube(MIDDLE, exit))
}

/// The middle of the border that a move leads to.
fn border(direction: Move) -> Position {
    let (axis, is_forward) = axis_and_sense(direction);
    moved(MIDDLE, axis, |_| if is_forward { SIDE - 1 } else { 0 })
}

/// From a border to the nine cells in the middle of the opposite one.
fn wraps(direction: Move) -> impl Iterator<Item = Pair> {
    let (axis, _) = axis_and_sense(direction);
    let pairs = cube(SIDE).positions().map(move |exit| Pair::in_cube(border(direction), exit));
    pairs.filter(move |pair| {
        let lengths = pair.offset().map(isize::unsigned_abs);
        (0..3).all(|it| if it == axis { lengths[it] == SIDE - 1 } else { lengths[it] <= 1 })
    })
}

/// The cells on either side of `rock`, along `axis`.
fn either_side(rock: Position, axis: usize) -> Pair {
    Pair::in_cube(moved(rock, axis, |at| at - 1), moved(rock, axis, |at| at + 1))
}

fn along_border(direction: Move) -> Pair {
    either_side(border(direction), (axis_and_sense(direction).0 + 1) % 3)
}

fn inside() -> Pair {
    either_side(MIDDLE, 0)
}

/// The rules that together cover just the right steps that were not made. If some are left over,
/// the cause is not in the moves.
fn missing_steps(printed: &Printed) -> Vec<Suspicion> {
    let steps = || steps().filter(|(_, step)| printed.contains_key(step));
    let is_missing = |step: &Pair| !is_made(printed, step);
    let mut unexplained: Vec<_> = steps().filter(|(_, step)| is_missing(step)).collect();
    let wrong_bounds = (0..3).flat_map(|axis| {
        [1, 2].map(|further| MoveFault::WrongBound { axis, bound: (axis + further) % 3 })
    });
    let rules = [MoveFault::Missing, MoveFault::StopsShort].map(|rule| Move::ALL.map(rule));
    let mut suspicions = Vec::<Suspicion>::new();
    for rule in rules.into_iter().flatten().chain(wrong_bounds) {
        let is_covered = |&(direction, step): &(Move, Pair)| forbids(rule, direction, step);
        if steps().filter(is_covered).all(|(_, step)| is_missing(&step))
            && let Some(&(direction, step)) = unexplained.iter().find(|it| is_covered(it))
        {
            let case = there_and_back(direction, step);
            suspicions.push(Suspicion { fault: rule, case, is_shown_by: |it| it != Some(4) });
            unexplained.retain(|it| !is_covered(it));
        }
    }
    if unexplained.is_empty() { suspicions } else { Vec::new() }
}

fn forbids(rule: MoveFault, direction: Move, Pair { size, exit, .. }: Pair) -> bool {
    match rule {
        MoveFault::Missing(it) => it == direction,
        MoveFault::StopsShort(it) => it == direction && exit.step(it, size).is_none(),
        MoveFault::WrongBound { axis, bound } => exit.coordinates()[axis] >= size.sides()[bound],
        _ => false,
    }
}

/// A corridor of four minutes that makes the step, goes sideways, and comes back. A solver that
/// merely overlooks an exit in some places finds this one.
fn there_and_back(direction: Move, step: Pair) -> Option<Dungeon> {
    let sideways = usize::from(axis_and_sense(direction).0 == 0);
    let far = [0, 1, 2].map(|layer| moved(step.exit, sideways, |_| layer));
    let ends = [0, 2].map(|layer| moved(step.start, sideways, |_| layer));
    build(step.size, ends, |cell| far.contains(&cell))
}

fn extra_steps(printed: &Printed) -> Vec<Suspicion> {
    let made: Vec<_> = leaps().filter(|leap| is_made(printed, leap)).collect();
    let are_just = |is_wanted: fn([usize; 3]) -> bool| {
        let wanted = leaps().filter(|leap| is_wanted(leap.offset().map(isize::unsigned_abs)));
        wanted.eq(made.iter().copied())
    };
    let extra = |leap: &Pair, others| MoveFault::Extra { offset: leap.offset(), others };
    let faults = match &made[..] {
        _ if are_just(|lengths| lengths == [0, 1, 1]) => vec![MoveFault::Diagonals],
        _ if are_just(|lengths| !lengths.contains(&2)) => vec![MoveFault::AllDiagonals],
        [first, others @ ..] if others.len() > 1 => vec![extra(first, others.len())],
        few => few.iter().map(|leap| extra(leap, 0)).collect(),
    };
    faults.into_iter().zip(made).map(|(fault, leap)| in_one_minute(fault, leap)).collect()
}

fn wrapping_steps(printed: &Printed) -> Vec<Suspicion> {
    let first_made = |direction| {
        let wrap = wraps(direction).find(|wrap| is_made(printed, wrap))?;
        let mut shift = wrap.offset();
        shift[axis_and_sense(direction).0] = 0;
        Some(in_one_minute(MoveFault::Wraps(direction, shift), wrap))
    };
    Move::ALL.into_iter().filter_map(first_made).collect()
}

fn in_one_minute(fault: MoveFault, pair: Pair) -> Suspicion {
    Suspicion { fault, case: pair.case(), is_shown_by: |minutes| minutes == Some(1) }
}

/// How the solver gets past one cell of rock: through it, or round it outside the dungeon.
fn ways_round(printed: &Printed) -> Vec<Suspicion> {
    let minutes = |pair| printed.get(&pair).copied().flatten();
    if let Some(through) = minutes(inside()) {
        let (fault, case) = (MoveFault::IgnoresRock, inside().case());
        let suspicion = Suspicion { fault, case, is_shown_by: |minutes| minutes == Some(2) };
        return if through == 2 { vec![suspicion] } else { Vec::new() };
    }
    let is_short: fn(Option<u64>) -> bool = |minutes| matches!(minutes, Some(2..=4));
    let mut suspicions = Vec::new();
    for direction in Move::ALL.into_iter().filter(|&it| is_short(minutes(along_border(it)))) {
        let (fault, case) = (MoveFault::Leaves(direction), along_border(direction).case());
        suspicions.push(Suspicion { fault, case, is_shown_by: is_short });
    }
    suspicions
}
