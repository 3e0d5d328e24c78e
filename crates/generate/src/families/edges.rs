//! The special cases: ends on the border of the block, ends that touch, and ends that only seem to.
//!
//! Sides favour the ends of their ranges. A variant that the size has no room for gives way to another.

use dungeon_core::{Grid, Position};

use crate::canvas::{Canvas, ROCK};
use crate::definition::{Definition, Drawn, Method};
use crate::draft::{Draft, KnownAnswer, open_space, rubble};
use crate::random::{Random, two_different};
use crate::rock::{Rock, Share};

pub(super) const EDGES: Definition = Definition {
    favours_extremes: true,
    ..Definition::new(
        "edges",
        "corners, faces, adjacent ends, thin sides, false neighbours",
        Method::WithRock(|_| Rock::per_mille(0, 300), draw),
    )
};

fn draw(grid: &mut Grid, rock: Share, random: &mut Random) -> Drawn {
    let sides_over_one = grid.size().sides().into_iter().filter(|&side| side > 1).count();
    loop {
        let draft = match random.below(6) {
            0 => Some(on_border(grid, rock, 3, random)),
            1 => Some(on_border(grid, rock, random.within(1..=2), random)),
            2 => Some(touching(grid, rock, 1, random)),
            3 if sides_over_one > 1 => {
                Some(touching(grid, rock, random.within(2..=sides_over_one), random))
            }
            _ => wrapped(grid, random),
        };
        if let Some(draft) = draft {
            return Ok(draft.either_way(random));
        }
    }
}

/// Each end lies at the border on `pinned` axes: on a face, an edge or a corner.
fn on_border(grid: &mut Grid, rock: Share, pinned: usize, random: &mut Random) -> Draft {
    let size = rubble(grid, rock, random).size();
    let ends = two_different(|| {
        let mut point = size.sides().map(|side| random.below(side));
        let mut axes = [0, 1, 2];
        random.shuffle(&mut axes);
        for &axis in &axes[..pinned] {
            point[axis] = random.pick(&[0, size.sides()[axis] - 1]);
        }
        Position::from_coordinates(point)
    });
    Draft { ends, answer: KnownAnswer::Unknown }
}

/// The ends are one step apart on each of `apart` axes, so they share a face, an edge or a corner.
/// Half of the time all else is rock.
fn touching(grid: &mut Grid, rock: Share, apart: usize, random: &mut Random) -> Draft {
    let is_solid = random.one_in(2);
    let grid = if is_solid { grid } else { rubble(grid, rock, random) };
    let offset = [0, 1, 2].map(|axis| usize::from(axis < apart));
    let canvas = Canvas::new(grid, offset.map(|step| step + 1), random);
    let start = [0, 1, 2].map(|axis| random.below(canvas.sides[axis] - offset[axis]));
    let exit = [0, 1, 2].map(|axis| start[axis] + offset[axis]);
    let answer = match (apart, is_solid) {
        (1, _) => KnownAnswer::Minutes(1),
        (_, true) => KnownAnswer::Trapped,
        (_, false) => KnownAnswer::Unknown,
    };
    canvas.finish(start, exit, answer)
}

/// The exit is where a step off the border would land in a solver that does not check: on the
/// opposite face, or in the next row or level. All else is rock, or open but for a wall between them.
fn wrapped(grid: &mut Grid, random: &mut Random) -> Option<Draft> {
    let sides = grid.size().sides();
    let axis = random.below(3);
    let mut start = sides.map(|side| random.below(side));
    start[axis] = sides[axis] - 1;
    let mut exit = start;
    exit[axis] = 0;
    if !random.one_in(3) {
        for outer in (0..axis).rev() {
            exit[outer] = (exit[outer] + 1) % sides[outer];
            if exit[outer] != 0 {
                break;
            }
        }
    }
    let ends = [start, exit].map(Position::from_coordinates);
    if ends[0].distance(ends[1]) < 2 {
        return None;
    }

    if sides[axis] >= 3 && random.one_in(2) {
        let wall = random.within(1..=sides[axis] - 2);
        let [corner, opposite] = [[0; 3], sides.map(|side| side - 1)].map(|mut corner| {
            corner[axis] = wall;
            Position::from_coordinates(corner)
        });
        open_space(grid).edit().fill(corner, opposite, ROCK);
    }
    Some(Draft { ends, answer: KnownAnswer::Trapped })
}
