//! Random changes to a case that keep it valid, and its sides within the longest that it has.

use dungeon_core::{Dungeon, Position, Size, Solver};
use dungeon_generate::internal::Random;
use dungeon_stress::internal::shapes::{build, ends, moved, walled_in, with_axes, with_ends};

/// `None` where it does not apply to the case.
type Edit = fn(&Dungeon, &mut Random) -> Option<Dungeon>;

const EDITS: &[Edit] = &[
    move_an_end,
    move_an_end,
    |case, _| with_ends(case, [case.exit(), case.start()]),
    |case, _| with_farthest_exit(case),
    |case, _| with_far_ends(case),
    |case, _| walled_in(case),
    |case, _| walled_in(&with_farthest_exit(case)?),
    mirror,
    turn,
    change_rock,
    change_rock,
    change_rock,
    change_rock,
    add_wall,
];

/// A case that differs from this one.
pub(super) fn edited(case: &Dungeon, random: &mut Random) -> Dungeon {
    loop {
        if let Some(edited) = random.pick(EDITS)(case, random).filter(|edited| edited != case) {
            return edited;
        }
    }
}

/// The exit goes to the cell that a search from the start reaches last.
pub(super) fn with_farthest_exit(case: &Dungeon) -> Option<Dungeon> {
    with_ends(case, [case.start(), farthest(case, case.start())?])
}

/// The ends go about as far apart as the start's region allows.
pub(super) fn with_far_ends(case: &Dungeon) -> Option<Dungeon> {
    let start = farthest(case, case.start())?;
    with_ends(case, [start, farthest(case, start)?])
}

fn farthest(case: &Dungeon, from: Position) -> Option<Position> {
    let mut last = (0, from);
    let visit = |cell, minutes| last = last.max((minutes, cell));
    Solver::new().flood(case.grid(), &[from], &Solver::EVERYWHERE, visit).ok()?;
    Some(last.1)
}

fn any_cell(size: Size, random: &mut Random) -> Position {
    Position::from_coordinates(size.sides().map(|side| random.below(side)))
}

/// To a corner, to any cell, or by a few steps.
fn move_an_end(case: &Dungeon, random: &mut Random) -> Option<Dungeon> {
    let sides = case.size().sides();
    let mut ends = ends(case);
    let end = &mut ends[random.below(2)];
    *end = match random.below(3) {
        0 => Position::from_coordinates(sides.map(|side| random.pick(&[0, side - 1]))),
        1 => any_cell(case.size(), random),
        _ => {
            let axis = random.below(3);
            let step = random.within(0..=6);
            moved(*end, axis, |at| (at + step).saturating_sub(3).min(sides[axis] - 1))
        }
    };
    with_ends(case, ends)
}

fn mirror(case: &Dungeon, random: &mut Random) -> Option<Dungeon> {
    let axis = random.below(3);
    let mirrored = |cell| moved(cell, axis, |at| case.size().sides()[axis] - 1 - at);
    build(case.size(), ends(case).map(mirrored), |cell| case.is_open(mirrored(cell)))
}

fn turn(case: &Dungeon, random: &mut Random) -> Option<Dungeon> {
    let mut axes = [0, 1, 2];
    random.shuffle(&mut axes);
    with_axes(case, axes)
}

/// Opens or closes some of the cells, everywhere or within some distance of one.
fn change_rock(case: &Dungeon, random: &mut Random) -> Option<Dungeon> {
    let centre = any_cell(case.size(), random);
    let longest = case.size().sides().into_iter().max()?;
    let reach = if random.one_in(2) { usize::MAX } else { random.below(longest) };
    let one_in = 1 << random.below(9);
    let opens = random.one_in(2);
    build(case.size(), ends(case), |cell| {
        // The wall round a trapped exit stays.
        let may_change = cell.distance(centre) <= reach && cell.distance(case.exit()) > 1;
        if may_change && random.one_in(one_in) { opens } else { case.is_open(cell) }
    })
}

/// A wall across one axis, with a door.
fn add_wall(case: &Dungeon, random: &mut Random) -> Option<Dungeon> {
    let axis = random.below(3);
    let door = any_cell(case.size(), random);
    let is_wall = |cell: Position| cell.coordinates()[axis] == door.coordinates()[axis];
    build(case.size(), ends(case), |cell| cell == door || case.is_open(cell) && !is_wall(cell))
}
