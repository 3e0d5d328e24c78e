//! How each family is built.
//!
//! Stored seeds depend on the order of every random draw in here. A different dungeon needs a new
//! family, and the pinned hashes in `tests/` say when one has changed.

mod caves;
mod corridor;
mod critical;
mod decoy;
mod edges;
pub(crate) mod exhaustive;
mod maze;
mod rooms;
mod rubble;
mod sealed;

use dungeon_core::Size;

use crate::case::Layout;
use crate::random::Random;
use crate::{Error, Family, Rock};

/// Draws one dungeon of a size that the family can make.
pub(crate) fn draw(
    family: Family,
    size: Size,
    rock: Option<Rock>,
    random: &mut Random,
) -> Result<Layout, Error> {
    let mut share = |usual: Rock| rock.unwrap_or(usual).draw(random);
    match family {
        Family::Random => rubble::scattered(size, share(Rock::per_mille(0, 600)), random),
        Family::Open => rubble::open(size, share(Rock::per_mille(0, 0)), random),
        Family::Critical => critical::draw(size, share(critical::usual_rock(size)), random),
        Family::Maze => maze::perfect(size, random),
        Family::Braid => maze::braided(size, random),
        Family::Snake => corridor::snake(size, random),
        Family::Spiral => corridor::spiral(size, random),
        Family::Rooms => rooms::draw(size, random),
        Family::Caves => caves::draw(size, share(Rock::per_mille(400, 750)), random),
        Family::Sealed => sealed::draw(size, share(Rock::per_mille(0, 200)), random),
        Family::Decoy => decoy::draw(size, random),
        Family::Edges => edges::draw(size, share(Rock::per_mille(0, 300)), random),
        Family::Exhaustive | Family::Mixed => unreachable!("the generator does not draw {family}"),
    }
}

/// Two different results of `draw`.
fn two_different<T: PartialEq>(mut draw: impl FnMut() -> T) -> (T, T) {
    let first = draw();
    loop {
        let second = draw();
        if second != first {
            return (first, second);
        }
    }
}
