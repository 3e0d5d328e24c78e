//! The special cases: ends on the border of the block, ends that touch, and ends that only seem to.
//!
//! The generator adds the extreme sizes. A variant that the size has no room for gives way to another.

use dungeon_core::Size;

use super::two_different;
use crate::Error;
use crate::canvas::Canvas;
use crate::case::{Answer, Layout};
use crate::grid::{Cell, Grid, Point, distance, sides};
use crate::random::Random;
use crate::rock::Share;

pub(super) fn draw(size: Size, rock: Share, random: &mut Random) -> Result<Layout, Error> {
    let sides_over_one = sides(size).into_iter().filter(|&side| side > 1).count();
    loop {
        let layout = match random.below(6) {
            0 => Some(on_border(size, rock, 3, random)?),
            1 => Some(on_border(size, rock, random.within(1..=2), random)?),
            2 => Some(touching(size, rock, 1, random)?),
            3 if sides_over_one > 1 => {
                Some(touching(size, rock, random.within(2..=sides_over_one), random)?)
            }
            _ => wrapped(size, random)?,
        };
        if let Some(layout) = layout {
            return Ok(layout.either_way(random));
        }
    }
}

/// Each end lies at the border on `pinned` axes: on a face, an edge or a corner.
fn on_border(size: Size, rock: Share, pinned: usize, random: &mut Random) -> Result<Layout, Error> {
    let grid = Grid::rubble(size, rock, random)?;
    let (start, exit) = two_different(|| {
        let mut point = sides(size).map(|side| random.below(side));
        let mut axes = [0, 1, 2];
        random.shuffle(&mut axes);
        for &axis in &axes[..pinned] {
            point[axis] = random.pick(&[0, sides(size)[axis] - 1]);
        }
        grid.index(point)
    });
    Ok(Layout::new(grid, start, exit, Answer::Unknown))
}

/// The ends are one step apart on each of `apart` axes, so they share a face, an edge or a corner.
/// Half of the time all else is rock.
fn touching(size: Size, rock: Share, apart: usize, random: &mut Random) -> Result<Layout, Error> {
    let is_solid = random.one_in(2);
    let grid =
        if is_solid { Grid::filled(size, Cell::Rock)? } else { Grid::rubble(size, rock, random)? };
    let offset = [0, 1, 2].map(|axis| usize::from(axis < apart));
    let canvas = Canvas::new(grid, offset.map(|step| step + 1), random);
    let start = [0, 1, 2].map(|axis| random.below(canvas.sides[axis] - offset[axis]));
    let exit = [0, 1, 2].map(|axis| start[axis] + offset[axis]);
    let answer = match (apart, is_solid) {
        (1, _) => Answer::Minutes(1),
        (_, true) => Answer::Trapped,
        (_, false) => Answer::Unknown,
    };
    Ok(canvas.finish(start, exit, answer))
}

/// The exit is where a step off the border would land in a solver that does not check: on the
/// opposite face, or in the next row or level. All else is rock, or open but for a wall between them.
fn wrapped(size: Size, random: &mut Random) -> Result<Option<Layout>, Error> {
    let (sides, axis) = (sides(size), random.below(3));
    let mut start: Point = sides.map(|side| random.below(side));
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
    if distance(start, exit) < 2 {
        return Ok(None);
    }

    let has_wall = sides[axis] >= 3 && random.one_in(2);
    let mut grid = Grid::filled(size, if has_wall { Cell::Open } else { Cell::Rock })?;
    if has_wall {
        let (stride, wall) = (grid.strides()[axis], random.within(1..=sides[axis] - 2));
        for first in (wall * stride..grid.cells()).step_by(stride * sides[axis]) {
            grid.set_run(first..first + stride, Cell::Rock);
        }
    }
    let (start, exit) = (grid.index(start), grid.index(exit));
    Ok(Some(Layout::new(grid, start, exit, Answer::Trapped)))
}
