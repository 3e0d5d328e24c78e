//! Light rubble cut in two by a wall, so that a search from either end has much to exhaust.
//!
//! The wall is the cells whose first one, two or three coordinates add up to a constant. A move
//! changes that sum by at most one, so none gets past, though a diagonal move would pass a slanted wall.

use dungeon_core::Grid;

use crate::canvas::{Canvas, OPEN, Point, ROCK};
use crate::definition::{Definition, Drawn, Method, Need, Outcomes};
use crate::draft::{KnownAnswer, rubble};
use crate::random::Random;
use crate::rock::{Rock, Share};

pub(super) const SEALED: Definition = Definition {
    needs: Need::LongSide,
    outcomes: Outcomes::Trapped,
    ..Definition::new(
        "sealed",
        "trapped, with a large region on each side of a wall",
        Method::WithRock(|_| Rock::per_mille(0, 200), draw),
    )
};

fn draw(grid: &mut Grid, rock: Share, random: &mut Random) -> Drawn {
    let mut canvas = Canvas::new(rubble(grid, rock, random), [3, 1, 1], random);
    let summed_axes = random.pick(&[1, 1, 2, 3]);
    let sum = |point: Point| point[..summed_axes].iter().sum::<usize>();
    let greatest = sum(canvas.far_corner());
    let margin = (greatest * 2 / 5).max(1);
    let wall = random.within(margin..=greatest - margin);

    let [start, exit] = [0..wall, wall + 1..greatest + 1].map(|half| {
        loop {
            let point = canvas.any_point(random);
            if half.contains(&sum(point)) {
                return point;
            }
        }
    });
    // Tunnels through each end keep the rubble from shutting it into a small pocket.
    for end in [start, exit] {
        for axis in 0..3 {
            let (mut near, mut far) = (end, end);
            (near[axis], far[axis]) = (0, canvas.sides[axis] - 1);
            canvas.fill(near, far, OPEN);
        }
    }

    let [length, width, depth] = canvas.sides;
    for y in 0..width {
        for z in 0..depth {
            if let Some(x) = wall.checked_sub(sum([0, y, z])).filter(|&x| x < length) {
                canvas.set([x, y, z], ROCK);
            }
        }
    }
    Ok(canvas.finish(start, exit, KnownAnswer::Trapped))
}
