//! The cases that a hunt starts from, likeliest first, so that a short hunt meets those too.

use dungeon_core::{Dungeon, Size};
use dungeon_generate::internal::Random;
use dungeon_generate::{Error, Family, Sizes};
use dungeon_stress::internal::shapes::{
    across, block, cube, ends, generator, labyrinth, outwards, walled_in, with_ends,
};
use dungeon_stress::internal::{Bounds, drawn_families};

use super::edits::{with_far_ends, with_farthest_exit};

/// A case, after the family or shape that it is from.
type Candidate = (String, Dungeon);

/// An endless sequence.
pub(super) fn candidates(
    max_side: usize,
    seed: u64,
) -> impl Iterator<Item = Result<Candidate, Error>> {
    let mut random = Random::new(seed, 1);
    let rounds = (0..).flat_map(|round| drawn_families().map(move |family| (round, family)));
    let drawn = rounds.flat_map(move |(round, family)| {
        match outcomes(family, sizes(max_side, round), random.bits()) {
            Ok(cases) => cases.into_iter().map(|case| Ok((family.to_string(), case))).collect(),
            Err(error) => vec![Err(error)],
        }
    });
    let lines = (0..3).filter(move |_| max_side > Bounds::LONGEST_CUBE_SIDE);
    let lines = lines.map(move |axis| block(axis, max_side, 1));
    lines.chain([full_size(max_side)]).flat_map(constructed).map(Ok).chain(drawn)
}

/// Empty space that must all be searched, and the longest corridor in both directions.
fn constructed(size: Size) -> impl Iterator<Item = Candidate> {
    let corridor = labyrinth(size);
    let reversed = corridor.as_ref().and_then(|case| {
        let [start, exit] = ends(case);
        with_ends(case, [exit, start])
    });
    let open = [outwards(size), across(size, 0), across(size, 7)].into_iter().flatten();
    let open = open.flat_map(|case| [walled_in(&case), Some(case)]).map(|case| ("open", case));
    let all = [("labyrinth", corridor), ("labyrinth", reversed)].into_iter().chain(open);
    all.filter_map(|(name, case)| Some((name.to_owned(), case?)))
}

/// The largest cube that is tried.
pub(super) fn full_size(max_side: usize) -> Size {
    cube(max_side.min(Bounds::LONGEST_CUBE_SIDE))
}

/// Every other round has the full size. Those between have any size, or one axis cut to 1.
fn sizes(max_side: usize, round: usize) -> Sizes {
    let full_size = full_size(max_side);
    let flat = |axis| block(axis, 1, max_side.min(full_size.cells().isqrt() as usize));
    match round % 8 {
        1 => Sizes::exactly(flat(0)),
        3 => Sizes::up_to(full_size.levels),
        5 => Sizes::exactly(flat(1)),
        7 => Sizes::exactly(flat(2)),
        _ => Sizes::exactly(full_size),
    }
}

/// A case of the family as it is drawn, with its ends far apart, and trapped.
fn outcomes(family: Family, sizes: Sizes, seed: u64) -> Result<Vec<Dungeon>, Error> {
    // A family that needs longer sides is left out.
    let Ok(generator) = generator(family, sizes, seed) else { return Ok(Vec::new()) };
    let case = generator.case(1)?.into_dungeon();
    let trapped = with_farthest_exit(&case).as_ref().and_then(walled_in);
    Ok([trapped, with_far_ends(&case), Some(case)].into_iter().flatten().collect())
}
