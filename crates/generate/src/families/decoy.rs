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

use dungeon_core::Size;

use crate::Error;
use crate::canvas::Canvas;
use crate::case::{Answer, Layout};
use crate::grid::{Cell, Grid, distance};
use crate::random::Random;

pub(super) fn draw(size: Size, random: &mut Random) -> Result<Layout, Error> {
    let mut canvas = Canvas::new(Grid::filled(size, Cell::Open)?, [3, 3, 1], random);
    let [length, width, depth] = canvas.sides;
    let [bottom, flank] = [length, width].map(|side| random.within(side / 2..=side - 2));
    canvas.fill([bottom, 0, 0], [bottom, flank, depth - 1], Cell::Rock);
    canvas.fill([0, flank, 0], [bottom, flank, depth - 1], Cell::Rock);
    let door_depth = random.below(depth);
    canvas.set([0, flank, door_depth], Cell::Open);

    let [start, exit] = [bottom / 2..=bottom - 1, bottom + 1..=length - 1]
        .map(|along| [random.within(along), random.below(flank), random.below(depth)]);
    // Every route crosses the doorstep outside, and nothing forces a detour before or after it.
    let doorstep = [0, flank + 1, door_depth];
    let minutes = distance(start, doorstep) + distance(doorstep, exit);
    Ok(canvas.finish(start, exit, Answer::Minutes(minutes)))
}
