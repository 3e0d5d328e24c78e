//! Ways out of a local minimum.
//!
//! Each is a file of dungeons that are smaller than the best so far, smallest first. One run tells
//! whether any of them fails, and dropping cases then finds the first that does.

use std::iter::successors;

use dungeon_core::{Dungeon, Position, Size};
use dungeon_generate::internal::Random;
use dungeon_judge::internal::reference_minutes;

use super::TINY_CELLS;
use crate::edits::{build, cells};
use crate::shapes::{across, labyrinth, outwards, walled_in};

/// A file of one shape at growing sizes stops at this many cells.
const MOST_GROWN_CELLS: u64 = 50_000;

/// The cells in a file of random dungeons.
const RANDOM_FILE_CELLS: usize = 40_000;

/// Makes a dungeon of about so many cells, within the longest sides.
type Shape = fn(usize, [usize; 3]) -> Option<Dungeon>;

/// Open space comes first: where it makes a solver slow, it does so with the fewest cells.
pub(super) const GROWING_SHAPES: [Shape; 5] = [
    |cells, [_, rows, columns]| across(roundest(cells, [1, rows, columns]), 0),
    |cells, limit| across(roundest(cells, limit), 0),
    |cells, limit| labyrinth(flattest(cells, limit)),
    |cells, limit| labyrinth(roundest(cells, limit)),
    |cells, limit| walled_in(&outwards(roundest(cells, limit))?),
];

/// The shape in sizes below `most_cells`, each a sixth larger than the one before.
pub(super) fn growing_sizes(shape: Shape, limit: [usize; 3], most_cells: u64) -> Vec<Dungeon> {
    let top = most_cells.min(MOST_GROWN_CELLS) as usize;
    let sizes = successors(Some(TINY_CELLS), |cells| Some(cells + cells / 6));
    let sizes = sizes.take_while(|&cells| cells < top);
    let mut file: Vec<_> = sizes.filter_map(|cells| shape(cells, limit)).collect();
    file.dedup();
    file
}

/// The file with this number, of random dungeons of at most `most_cells` cells.
pub(super) fn random_file(most_cells: usize, number: u64) -> Vec<Dungeon> {
    let mut random = Random::new(most_cells as u64, number);
    let draws = 0..RANDOM_FILE_CELLS / most_cells;
    let mut file: Vec<_> = draws.filter_map(|_| draw(most_cells, &mut random)).collect();
    file.sort_by_key(cells);
    file
}

/// A block of about `cells` cells with the longest rows and the fewest levels.
fn flattest(cells: usize, [levels, rows, columns]: [usize; 3]) -> Size {
    let columns = cells.min(columns);
    let rows = (cells / columns).min(rows);
    Size::new((cells / (rows * columns)).min(levels), rows, columns)
}

/// A block of at most `cells` cells that is as close to a cube as the limit allows.
fn roundest(cells: usize, limit: [usize; 3]) -> Size {
    let mut sides = [1; 3];
    loop {
        let growing = (0..3).rev().filter(|&axis| sides[axis] < limit[axis]);
        let Some(axis) = growing.min_by_key(|&axis| sides[axis]) else { break };
        if sides.iter().product::<usize>() / sides[axis] * (sides[axis] + 1) > cells {
            break;
        }
        sides[axis] += 1;
    }
    Size::from_sides(sides)
}

/// A random dungeon of at most `most_cells` cells. Half of them are the most roundabout of several,
/// since a search that is nearly right fails only where the route has to turn away from the exit.
fn draw(most_cells: usize, random: &mut Random) -> Option<Dungeon> {
    let cells = random.within(most_cells / 2..=most_cells);
    let first = random.within(1..=(1..).take_while(|side| side * side * side <= cells).count());
    let second = random.within(first..=(cells / first).isqrt());
    let mut sides = [first, second, cells / (first * second)];
    random.shuffle(&mut sides);
    let rock_percent = random.within(0..=45);
    let draws = random.pick(&[1, 8]);
    let rubble = |_| {
        let ends = [(); 2].map(|()| sides.map(|side| random.below(side)));
        build(Size::from_sides(sides), ends.map(Position::from_coordinates), |_| {
            random.below(100) >= rock_percent
        })
    };
    let detour = |case: &Dungeon| {
        let straight = case.start().distance(case.exit()) as u64;
        reference_minutes(case).map(|minutes| (minutes - straight, minutes))
    };
    (0..draws).filter_map(rubble).max_by_key(detour)
}
