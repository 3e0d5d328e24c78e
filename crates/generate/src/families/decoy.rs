//! The start lies in a large pocket, the exit just behind the pocket's bottom, and the only door
//! at its other end. Seen along the third axis, in which the door is a single cell:
//!
//! ```text
//! .....#..
//! ...S.#E.      x runs to the right
//! .....#..      y runs down
//! .#####..
//! ........
//! ```

use dungeon_core::Grid;

use crate::canvas::{Canvas, OPEN, ROCK};
use crate::definition::{Definition, Drawn, Method, Need, Outcomes};
use crate::draft::{KnownAnswer, open_space};
use crate::random::Random;

pub(super) const DECOY: Definition = Definition {
    needs: Need::TwoLongSides,
    outcomes: Outcomes::Escaped,
    ..Definition::new(
        "decoy",
        "heading for the exit leads into a large dead end",
        Method::Plain(draw),
    )
};

fn draw(grid: &mut Grid, random: &mut Random) -> Drawn {
    let mut canvas = Canvas::new(open_space(grid), [3, 3, 1], random);
    let [length, width, depth] = canvas.sides;
    let [bottom, flank] = [length, width].map(|side| random.within(side / 2..=side - 2));
    canvas.fill([bottom, 0, 0], [bottom, flank, depth - 1], ROCK);
    canvas.fill([0, flank, 0], [bottom, flank, depth - 1], ROCK);
    let door_depth = random.below(depth);
    canvas.set([0, flank, door_depth], OPEN);

    let [start, exit] = [bottom / 2..=bottom - 1, bottom + 1..=length - 1]
        .map(|along| [random.within(along), random.below(flank), random.below(depth)]);
    // Every route crosses the doorstep outside, and nothing forces a detour before or after it.
    let doorstep = [0, flank + 1, door_depth];
    let minutes = Canvas::distance(start, doorstep) + Canvas::distance(doorstep, exit);
    Ok(canvas.finish(start, exit, KnownAnswer::Minutes(minutes)))
}
