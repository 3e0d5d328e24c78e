//! The families with a single corridor: `snake` and `spiral`.
//!
//! Both lay one path in every second plane, forwards and backwards in turn, and join the planes
//! where the path ends. The corridor never touches itself, so its length is the answer.

use dungeon_core::Size;

use crate::Error;
use crate::canvas::Canvas;
use crate::case::{Answer, Layout};
use crate::grid::{Cell, Grid, distance};
use crate::random::Random;

type Corner = [usize; 2];

pub(super) fn snake(size: Size, random: &mut Random) -> Result<Layout, Error> {
    let canvas = Canvas::new(Grid::filled(size, Cell::Rock)?, [2, 1, 1], random);
    let [length, width, _] = canvas.sides;
    // Two corners for each line: 0 and the far end, then the far end and 0, and so on.
    let corner = |nth: usize| [nth.div_ceil(2) % 2 * (length - 1), nth / 2 * 2];
    Ok(stack(canvas, 2 * width.div_ceil(2), corner).either_way(random))
}

pub(super) fn spiral(size: Size, random: &mut Random) -> Result<Layout, Error> {
    let canvas = Canvas::new(Grid::filled(size, Cell::Rock)?, [3, 3, 1], random);
    let mut corners = vec![[0, 0]];
    let mut here: Corner = [0, 0];
    for leg in 0usize.. {
        // The first three legs follow the border. Then each is two shorter than the last parallel one.
        let axis = leg % 2;
        let length = (canvas.sides[axis] - 1).saturating_sub(leg.saturating_sub(1) / 2 * 2);
        here[axis] = if leg % 4 < 2 { here[axis] + length } else { here[axis] - length };
        corners.push(here);
        if length < 2 {
            break;
        }
    }
    Ok(stack(canvas, corners.len(), |nth| corners[nth]).either_way(random))
}

/// Digs through the `count` corners of a path, which starts at the origin, in every second plane.
fn stack(mut canvas: Canvas, count: usize, corner: impl Fn(usize) -> Corner) -> Layout {
    let (mut here, mut minutes) = ([0; 3], 0);
    for plane in (0..canvas.sides[2]).step_by(2) {
        for nth in 0..count {
            let [x, y] = corner(if plane % 4 == 0 { nth } else { count - 1 - nth });
            let next = [x, y, plane];
            canvas.fill(here, next, Cell::Open);
            minutes += distance(here, next);
            here = next;
        }
    }
    canvas.finish([0; 3], here, Answer::Minutes(minutes))
}
