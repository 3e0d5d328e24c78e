//! Dungeons that are built for a purpose rather than drawn at random.
//!
//! Those that take any sides give `None` where they leave no room for two ends.

use std::iter::successors;

use dungeon_generate::{Error, Family, Generator, Recipe, Sizes};

use crate::case::{Case, Point, Sides, distance, index, point};

/// The judges' sample.
pub(crate) fn sample() -> Vec<Case> {
    let levels = "S.... .###. .##.. ###.#  ##### ##### ##.## ##...  ##### ##### #.### ####E";
    vec![Case::spelled([3, 4, 5], levels), Case::spelled([1, 3, 3], "S## #E# ###")]
}

/// The start next to the exit, and nothing else.
pub(crate) fn smallest() -> Case {
    Case::spelled([1, 1, 2], "SE")
}

/// Every dungeon of at most `cells` cells and sides up to `max_side`, smallest first.
pub(crate) fn tiny(cells: usize, max_side: usize) -> Result<Vec<Case>, Error> {
    let generator = generator(Family::Exhaustive, Sizes::up_to(max_side.min(cells)), 0)?;
    let numbers = 1..=generator.case_count().unwrap_or(0);
    let cases = numbers.map(|number| Case::generated(&generator.case(number)?));
    cases.take_while(|case| case.iter().all(|case| case.cells().len() <= cells)).collect()
}

pub(crate) fn generator(family: Family, sizes: Sizes, seed: u64) -> Result<Generator, Error> {
    let mut recipe = Recipe::new(family, seed);
    recipe.sizes = sizes;
    Generator::new(recipe)
}

/// The generator's cases with these numbers.
pub(crate) fn drawn(
    generator: &Generator,
    numbers: impl IntoIterator<Item = u64>,
) -> Result<Vec<Case>, Error> {
    numbers.into_iter().map(|number| Case::generated(&generator.case(number)?)).collect()
}

/// One of the eight corners, and the one opposite.
fn corners(sides: Sides, corner: usize) -> [Point; 2] {
    [corner, !corner].map(|bits| [0, 1, 2].map(|axis| (bits >> axis & 1) * (sides[axis] - 1)))
}

/// Empty space, from one of the eight corners to the one opposite.
pub(crate) fn across(sides: Sides, corner: usize) -> Option<Case> {
    Case::from_fn(sides, corners(sides, corner), |_| true)
}

/// Empty space from the middle to a corner, which gives the widest frontier.
pub(crate) fn outwards(sides: Sides) -> Option<Case> {
    Case::from_fn(sides, [sides.map(|side| side / 2), [0; 3]], |_| true)
}

/// The same case with rock all round the exit, so that a search visits everything else.
pub(crate) fn walled_in(case: &Case) -> Option<Case> {
    let ends = case.ends();
    Case::from_fn(case.sides(), ends, |point| case.is_open(point) && distance(point, ends[1]) > 1)
}

/// Two empty halves with a wall across `axis`. Only a step over the border could join them.
pub(crate) fn halved(sides: Sides, axis: usize, corner: usize) -> Option<Case> {
    Case::from_fn(sides, corners(sides, corner), |point| point[axis] != sides[axis] / 2)
}

/// A single row, column or shaft of this length.
pub(crate) fn line(axis: usize, length: usize) -> Sides {
    [0, 1, 2].map(|other| if other == axis { length } else { 1 })
}

/// One corridor through two fifths of a cube, where a snake that folds plane by plane fills a
/// quarter. It digs to the earliest cell that touches no other part of it, fills dead ends in
/// again, and stops where it was longest.
pub(crate) fn labyrinth(sides: Sides) -> Option<Case> {
    let in_text_order = [(0, -1), (1, -1), (2, -1), (2, 1), (1, 1), (0, 1)];
    let neighbours = |cell: usize| {
        in_text_order.into_iter().filter_map(move |(axis, step)| {
            let mut next = point(sides, cell);
            next[axis] = next[axis].checked_add_signed(step).filter(|&to| to < sides[axis])?;
            Some(index(sides, next))
        })
    };
    let cells = sides.iter().product();
    let (mut came_from, mut open) = (vec![None; cells], vec![false; cells]);
    let (mut corridor, mut longest) = (vec![0], (0, 0));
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
    Case::from_fn(sides, [[0; 3], point(sides, exit)], |point| open[index(sides, point)])
}
