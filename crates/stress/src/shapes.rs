//! Dungeons that are built for a purpose rather than drawn at random.
//!
//! Those that take any size give `None` where it leaves no room for two ends.

use std::iter::successors;

use dungeon_core::{Dungeon, Move, Position, Size};
use dungeon_generate::{Error, Family, Generator, Recipe, Sizes};

use crate::edits::{build, cells, ends};

const ORIGIN: Position = Position::new(0, 0, 0);

/// The judges' sample.
pub(crate) fn sample() -> Vec<Dungeon> {
    let text = "3 4 5  S.... .###. .##.. ###.#  ##### ##### ##.## ##...  ##### ##### #.### ####E
        1 3 3  S## #E# ###";
    dungeon_core::parse(text).expect("valid cases")
}

/// The start next to the exit, and nothing else.
pub(crate) fn smallest() -> Dungeon {
    across(Size::new(1, 1, 2), 0).expect("room for two ends")
}

/// Every dungeon of at most `most_cells` cells and sides up to `max_side`, smallest first.
pub(crate) fn tiny(most_cells: usize, max_side: usize) -> Result<Vec<Dungeon>, Error> {
    let generator = generator(Family::Exhaustive, Sizes::up_to(max_side.min(most_cells)), 0)?;
    let numbers = 1..=generator.case_count().unwrap_or(0);
    let cases = numbers.map(|number| generator.case(number)?.to_dungeon());
    cases.take_while(|case| case.iter().all(|case| cells(case) <= most_cells as u64)).collect()
}

/// That of a family with its own rock.
pub fn generator(family: Family, sizes: Sizes, seed: u64) -> Result<Generator, Error> {
    let mut recipe = Recipe::new(family, seed);
    recipe.sizes = sizes;
    Generator::new(recipe)
}

/// The generator's cases with these numbers.
pub fn drawn(
    generator: &Generator,
    numbers: impl IntoIterator<Item = u64>,
) -> Result<Vec<Dungeon>, Error> {
    numbers.into_iter().map(|number| Ok(generator.case(number)?.into_dungeon())).collect()
}

/// One of the eight corners, and the one opposite. Bit `n` of `corner` picks the far end of axis `n`.
pub(crate) fn corners(size: Size, corner: usize) -> [Position; 2] {
    let coordinate = |bits: usize, axis: usize| (bits >> axis & 1) * (size.sides()[axis] - 1);
    [corner, !corner]
        .map(|bits| Position::from_coordinates([0, 1, 2].map(|axis| coordinate(bits, axis))))
}

/// Empty space, from one of the eight corners to the one opposite.
pub fn across(size: Size, corner: usize) -> Option<Dungeon> {
    build(size, corners(size, corner), |_| true)
}

/// Empty space from the middle to a corner, which gives the widest frontier.
pub fn outwards(size: Size) -> Option<Dungeon> {
    let middle = Position::from_coordinates(size.sides().map(|side| side / 2));
    build(size, [middle, ORIGIN], |_| true)
}

/// The same case with rock all round the exit, so that a search visits everything else.
pub fn walled_in(case: &Dungeon) -> Option<Dungeon> {
    let exit = case.exit();
    build(case.size(), ends(case), |cell| case.is_open(cell) && cell.distance(exit) > 1)
}

/// Two empty halves with a wall across `axis`. Only a step over the border could join them.
pub(crate) fn halved(size: Size, axis: usize, corner: usize) -> Option<Dungeon> {
    build(size, corners(size, corner), |cell| cell.coordinates()[axis] != size.sides()[axis] / 2)
}

/// A winding corridor that never leads away from the exit, and two levels off a hall with a far
/// shorter route. Only a search that ignores the minutes so far takes the corridor.
pub(crate) fn greedy_trap(max_side: usize) -> Option<Dungeon> {
    // With such a last row, the corridor ends in the corner opposite its start.
    let last = (max_side.min(13) - 1) / 4 * 4;
    let ends = [ORIGIN, Position::new(0, last, last)];
    build(Size::new(3, last + 1, last + 1), ends, |Position { level, row, column }| match level {
        0 => row % 2 == 0 || column == if row % 4 == 1 { last } else { 0 },
        1 => row == column && row % last == 0,
        _ => true,
    })
}

/// The size with one length on this axis, and another on the other two.
pub fn block(axis: usize, on_axis: usize, on_others: usize) -> Size {
    Size::from_sides([0, 1, 2].map(|it| if it == axis { on_axis } else { on_others }))
}

/// One corridor through two fifths of a cube, where a snake that folds plane by plane fills a
/// quarter. It digs to the earliest cell that touches no other part of it, fills dead ends in
/// again, and stops where it was longest.
pub fn labyrinth(size: Size) -> Option<Dungeon> {
    let in_text_order = [Move::Up, Move::North, Move::West, Move::East, Move::South, Move::Down];
    let neighbours = |cell: usize| {
        let here = size.position(cell);
        in_text_order.into_iter().filter_map(move |to| Some(size.index(here.step(to, size)?)))
    };
    let mut came_from = vec![None; size.cells() as usize];
    let mut open = vec![false; came_from.len()];
    let mut corridor = vec![0];
    let mut longest = (0, 0);
    while let Some(&here) = corridor.last() {
        open[here] = true;
        longest = longest.max((corridor.len(), here));
        let is_new = |&cell: &usize| cell != 0 && came_from[cell].is_none();
        let touches_only_here = |&cell: &usize| neighbours(cell).all(|it| it == here || !open[it]);
        if let Some(next) = neighbours(here).filter(is_new).find(touches_only_here) {
            came_from[next] = Some(here);
            corridor.push(next);
        } else {
            open[here] = false;
            corridor.pop();
        }
    }
    let (_, exit) = longest;
    successors(Some(exit), |&cell| came_from[cell]).for_each(|cell| open[cell] = true);
    build(size, [ORIGIN, size.position(exit)], |cell| open[size.index(cell)])
}
