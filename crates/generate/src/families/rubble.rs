//! The families without structure: `random` and `open`.

use dungeon_core::Size;

use super::two_different;
use crate::Error;
use crate::canvas::Canvas;
use crate::case::{Answer, Layout};
use crate::grid::{Cell, Grid, distance};
use crate::random::Random;
use crate::rock::Share;

pub(super) fn scattered(size: Size, rock: Share, random: &mut Random) -> Result<Layout, Error> {
    let grid = Grid::rubble(size, rock, random)?;
    let (start, exit) = two_different(|| random.below(grid.cells()));
    Ok(Layout::new(grid, start, exit, Answer::Unknown))
}

/// Whatever rock there is, one direct route stays clear.
pub(super) fn open(size: Size, rock: Share, random: &mut Random) -> Result<Layout, Error> {
    let mut canvas = Canvas::new(Grid::rubble(size, rock, random)?, [1, 1, 1], random);
    let (start, exit) = if random.one_in(4) {
        ([0; 3], canvas.far_corner())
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
        canvas.set(here, Cell::Open);
    }
    Ok(canvas.finish(start, exit, Answer::Minutes(distance(start, exit))))
}
