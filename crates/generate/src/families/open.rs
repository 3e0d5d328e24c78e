//! Empty space. Whatever rock is asked for, one direct route stays clear.

use dungeon_core::Grid;

use crate::canvas::{Canvas, OPEN};
use crate::definition::{Definition, Drawn, Method, Outcomes};
use crate::draft::{KnownAnswer, rubble};
use crate::random::{Random, two_different};
use crate::rock::{Rock, Share};

pub(super) const OPEN_SPACE: Definition = Definition {
    outcomes: Outcomes::Escaped,
    ..Definition::new(
        "open",
        "empty space: the widest frontier and the most equal routes",
        Method::WithRock(|_| Rock::per_mille(0, 0), draw),
    )
};

fn draw(grid: &mut Grid, rock: Share, random: &mut Random) -> Drawn {
    let mut canvas = Canvas::new(rubble(grid, rock, random), [1, 1, 1], random);
    let [start, exit] = if random.one_in(4) {
        [[0; 3], canvas.far_corner()]
    } else {
        two_different(|| canvas.any_point(random))
    };

    // An axis is taken in proportion to the way left on it, so the route stays near the diagonal.
    let mut here = start;
    while here != exit {
        let left = [0, 1, 2].map(|axis| here[axis].abs_diff(exit[axis]));
        let lot = random.below(left.iter().sum());
        let axis = usize::from(lot >= left[0]) + usize::from(lot >= left[0] + left[1]);
        here[axis] = if here[axis] < exit[axis] { here[axis] + 1 } else { here[axis] - 1 };
        canvas.set(here, OPEN);
    }
    Ok(canvas.finish(start, exit, KnownAnswer::Minutes(Canvas::distance(start, exit))))
}
