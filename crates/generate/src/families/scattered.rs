//! The family `random`: rubble without structure.

use dungeon_core::Grid;

use crate::definition::{Definition, Drawn, Method};
use crate::draft::{Draft, KnownAnswer, rubble};
use crate::random::{Random, two_different};
use crate::rock::{Rock, Share};

pub(super) const RANDOM: Definition = Definition::new(
    "random",
    "rock scattered at random, with the ends anywhere",
    Method::WithRock(|_| Rock::per_mille(0, 600), draw),
);

fn draw(grid: &mut Grid, rock: Share, random: &mut Random) -> Drawn {
    let size = rubble(grid, rock, random).size();
    let ends = two_different(|| random.below(size.cells() as usize));
    Ok(Draft { ends: ends.map(|end| size.position(end)), answer: KnownAnswer::Unknown })
}
