//! The families with a single corridor: `snake` and `spiral`.
//!
//! Both lay one path in every second plane, forwards and backwards in turn, and join the planes
//! where the path ends. The corridor never touches itself, so its length is the answer.

use dungeon_core::Grid;

use crate::canvas::{Canvas, OPEN};
use crate::definition::{Definition, Drawn, Method, Need, Outcomes};
use crate::draft::{Draft, KnownAnswer};
use crate::random::Random;

pub(super) const SNAKE: Definition = Definition {
    outcomes: Outcomes::Escaped,
    ..Definition::new(
        "snake",
        "one corridor that fills the block: a very long route",
        Method::Plain(snake),
    )
};

pub(super) const SPIRAL: Definition = Definition {
    needs: Need::TwoLongSides,
    outcomes: Outcomes::Escaped,
    ..Definition::new(
        "spiral",
        "one corridor that winds inwards and outwards",
        Method::Plain(spiral),
    )
};

type Corner = [usize; 2];

fn snake(grid: &mut Grid, random: &mut Random) -> Drawn {
    let canvas = Canvas::new(grid, [2, 1, 1], random);
    let [length, width, _] = canvas.sides;
    // Two corners for each line: 0 and the far end, then the far end and 0, and so on.
    let corner = |nth: usize| [nth.div_ceil(2) % 2 * (length - 1), nth / 2 * 2];
    Ok(stack(canvas, 2 * width.div_ceil(2), corner).either_way(random))
}

fn spiral(grid: &mut Grid, random: &mut Random) -> Drawn {
    let canvas = Canvas::new(grid, [3, 3, 1], random);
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
fn stack(mut canvas: Canvas, count: usize, corner: impl Fn(usize) -> Corner) -> Draft {
    let mut here = [0; 3];
    let mut minutes = 0;
    for plane in (0..canvas.sides[2]).step_by(2) {
        for nth in 0..count {
            let [x, y] = corner(if plane % 4 == 0 { nth } else { count - 1 - nth });
            let next = [x, y, plane];
            canvas.fill(here, next, OPEN);
            minutes += Canvas::distance(here, next);
            here = next;
        }
    }
    canvas.finish([0; 3], here, KnownAnswer::Minutes(minutes))
}
