//! Halls made by dividing the block with walls, again and again.
//!
//! Walls stand on odd coordinates and doors on even ones, so no wall blocks an earlier door.

use dungeon_core::Grid;

use crate::canvas::{Canvas, OPEN, ROCK};
use crate::definition::{Definition, Drawn, Method, Need};
use crate::draft::{KnownAnswer, open_space};
use crate::random::{Random, two_different};

pub(super) const ROOMS: Definition = Definition {
    needs: Need::LongSide,
    ..Definition::new(
        "rooms",
        "halls behind thin walls with narrow doors, a few locked",
        Method::Plain(draw),
    )
};

fn draw(grid: &mut Grid, random: &mut Random) -> Drawn {
    let mut canvas = Canvas::new(open_space(grid), [1, 1, 1], random);
    let longest_side = canvas.sides.into_iter().fold(0, usize::max);
    let widest_room = random.within(4..=(longest_side / 2).clamp(4, 32)).min(longest_side - 1);
    let has_locks = random.one_in(4);

    let mut halls = vec![([0; 3], canvas.far_corner())];
    while let Some((low, high)) = halls.pop() {
        let span = |axis: usize| high[axis] - low[axis];
        let axis = (0..3).max_by_key(|&axis| span(axis)).unwrap_or(0);
        if span(axis) < widest_room {
            continue;
        }
        let wall = low[axis] + 1 + 2 * random.below(span(axis) / 2);
        let moved = |mut point: [usize; 3], along| {
            point[axis] = along;
            point
        };
        canvas.fill(moved(low, wall), moved(high, wall), ROCK);
        let doors = if has_locks && random.one_in(6) { 0 } else { random.within(1..=3) };
        for _ in 0..doors {
            let door = [0, 1, 2].map(|axis| low[axis] + 2 * random.within(0..=span(axis) / 2));
            canvas.set(moved(door, wall), OPEN);
        }
        halls.extend([(low, moved(high, wall - 1)), (moved(low, wall + 1), high)]);
    }
    let [start, exit] = two_different(|| canvas.any_even_point(random));
    Ok(canvas.finish(start, exit, KnownAnswer::Unknown))
}
