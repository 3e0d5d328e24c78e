//! Mazes, dug by a depth-first walk over the junctions: the cells whose coordinates are all even.

use dungeon_core::Size;

use super::two_different;
use crate::Error;
use crate::canvas::Canvas;
use crate::case::{Answer, Layout};
use crate::error::reserve;
use crate::grid::{Cell, Grid, Point};
use crate::random::Random;

/// The exit is the junction farthest from the start, or in half of the cases any other.
pub(super) fn perfect(size: Size, random: &mut Random) -> Result<Layout, Error> {
    let mut canvas = Canvas::new(Grid::filled(size, Cell::Rock)?, [1, 1, 1], random);
    let (start, other) = two_different(|| canvas.any_even_point(random));
    let wanted = random.one_in(2).then_some(other);
    let (mut exit, mut minutes) = (start, 0);
    dig(&mut canvas, start, random, |junction, depth| {
        if wanted.map_or(depth > minutes, |wanted| junction == wanted) {
            (exit, minutes) = (junction, depth);
        }
    })?;
    Ok(canvas.finish(start, exit, Answer::Minutes(minutes)).either_way(random))
}

/// A perfect maze with some of its walls knocked through, each of which closes a loop.
pub(super) fn braided(size: Size, random: &mut Random) -> Result<Layout, Error> {
    let mut canvas = Canvas::new(Grid::filled(size, Cell::Rock)?, [1, 1, 1], random);
    let (start, exit) = two_different(|| canvas.any_even_point(random));
    dig(&mut canvas, start, random, |_, _| {})?;

    let blows = junctions(&canvas) >> random.within(1..=6);
    let (mut struck, mut has_loop) = (0, false);
    while struck < blows || !has_loop {
        let (mut wall, axis) = (canvas.any_even_point(random), random.below(3));
        if wall[axis] > 0 {
            wall[axis] -= 1;
            has_loop |= !canvas.is_open(wall);
            canvas.set(wall, Cell::Open);
        }
        struck += 1;
    }
    Ok(canvas.finish(start, exit, Answer::Unknown))
}

fn junctions(canvas: &Canvas) -> usize {
    canvas.sides.iter().map(|side| side.div_ceil(2)).product()
}

/// Joins all junctions in a tree, and tells `visit` each one's minutes from `root`.
///
/// A direction is twice its axis, plus one if it leads backwards. The way back to the root is kept
/// as directions, a byte for each junction on it.
fn dig(
    canvas: &mut Canvas,
    root: Point,
    random: &mut Random,
    mut visit: impl FnMut(Point, u64),
) -> Result<(), Error> {
    let (sides, strides, junctions) = (canvas.sides, canvas.strides(), junctions(canvas));
    let steps: [usize; 6] = std::array::from_fn(|direction| match direction % 2 {
        0 => strides[direction / 2],
        _ => strides[direction / 2].wrapping_neg(),
    });
    let (grid, mut index) = canvas.grid_at(root);
    let mut trail: Vec<u8> = reserve(junctions, grid.size())?;
    let mut here = root;
    grid.set(index, Cell::Open);
    loop {
        let (mut undug, mut count) = ([0; 8], 0);
        for (direction, step) in steps.into_iter().enumerate() {
            let axis = direction / 2;
            let is_inside = [here[axis] + 2 < sides[axis], here[axis] >= 2][direction % 2];
            // Beyond the border it looks at its own cell, which is open. That saves a branch.
            let junction = index.wrapping_add(step.wrapping_mul(2 * usize::from(is_inside)));
            undug[count] = direction as u8;
            count += usize::from(!grid.is_open(junction));
        }
        let direction = if count > 0 {
            let forth = random.pick(&undug[..count]);
            trail.push(forth);
            usize::from(forth)
        } else {
            let Some(forth) = trail.pop() else { return Ok(()) };
            usize::from(forth ^ 1)
        };
        here[direction / 2] = here[direction / 2] + 2 - 4 * (direction % 2);
        for _ in 0..2 {
            index = index.wrapping_add(steps[direction]);
            grid.set(index, Cell::Open);
        }
        if count > 0 {
            visit(here, 2 * trail.len() as u64);
        }
    }
}
