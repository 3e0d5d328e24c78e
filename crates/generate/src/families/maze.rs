//! Mazes, dug by a depth-first walk over the junctions: the cells whose coordinates are all even.

use std::array;
use std::sync::LazyLock;

use dungeon_core::{Grid, OutOfMemory, Size};

use crate::canvas::{Canvas, OPEN, Point};
use crate::definition::{Definition, Drawn, Method, Need, Outcomes};
use crate::draft::{Draft, KnownAnswer};
use crate::random::{Random, two_different};

pub(super) const MAZE: Definition = Definition {
    needs: Need::LongSide,
    outcomes: Outcomes::Escaped,
    ..Definition::new(
        "maze",
        "a maze with exactly one route between any two cells",
        Method::Plain(perfect),
    )
};

pub(super) const BRAID: Definition = Definition {
    needs: Need::TwoLongSides,
    outcomes: Outcomes::Escaped,
    ..Definition::new(
        "braid",
        "a maze with loops, so some routes are longer than others",
        Method::Plain(braided),
    )
};

/// Every number of directions divides this. So drawing one of so many lots picks the same direction
/// as drawing among those that are left, and need not wait for them to be counted.
const LOTS: usize = 60;

/// The direction that each lot picks from each set of them. A direction is twice its axis, plus one
/// if it leads backwards.
static PICKS: LazyLock<[[u8; 64]; LOTS]> = LazyLock::new(|| {
    let pick = |lot: usize, set: usize| {
        let mut members = (0..6).filter(|direction| set >> direction & 1 == 1);
        members.nth(lot * set.count_ones() as usize / LOTS).unwrap_or(0)
    };
    array::from_fn(|lot| array::from_fn(|set| pick(lot, set)))
});

/// The exit is the junction farthest from the start, or in half of the cases any other.
fn perfect(grid: &mut Grid, random: &mut Random) -> Drawn {
    let mut canvas = Canvas::new(grid, [1, 1, 1], random);
    let [root, other] = two_different(|| canvas.any_even_point(random));
    let [start, other] = [root, other].map(|end| canvas.position(end));
    let wanted = random.one_in(2).then_some(canvas.grid.edit().index(other));
    let (mut exit, mut minutes) = (0, 0);
    dig(&mut canvas, root, random, |junction, depth| {
        if wanted.map_or(depth > minutes, |wanted| junction == wanted) {
            (exit, minutes) = (junction, depth);
        }
    })?;
    let ends = [start, canvas.grid.edit().position(exit)];
    Ok(Draft { ends, answer: KnownAnswer::Minutes(minutes) }.either_way(random))
}

/// A perfect maze with some of its walls knocked through, each of which closes a loop.
fn braided(grid: &mut Grid, random: &mut Random) -> Drawn {
    let mut canvas = Canvas::new(grid, [1, 1, 1], random);
    let [start, exit] = two_different(|| canvas.any_even_point(random));
    dig(&mut canvas, start, random, |_, _| {})?;

    let least_tries = junctions(&canvas) >> random.within(1..=6);
    let mut tries = 0;
    let mut has_loop = false;
    while tries < least_tries || !has_loop {
        let mut wall = canvas.any_even_point(random);
        let axis = random.below(3);
        if wall[axis] > 0 {
            wall[axis] -= 1;
            has_loop |= !canvas.is_open(wall);
            canvas.set(wall, OPEN);
        }
        tries += 1;
    }
    Ok(canvas.finish(start, exit, KnownAnswer::Unknown))
}

fn junctions(canvas: &Canvas) -> usize {
    canvas.sides.iter().map(|side| side.div_ceil(2)).product()
}

/// Joins all junctions in a tree, and tells `visit` each one's index in the grid and its minutes
/// from `root`.
fn dig(
    canvas: &mut Canvas,
    root: Point,
    random: &mut Random,
    mut visit: impl FnMut(usize, u64),
) -> Result<(), OutOfMemory> {
    // A byte for each junction says whether it is still undug. Zeros border every axis that has two
    // junctions. Along any other, a junction looks at itself, and is dug.
    let counts = canvas.sides.map(|side| side.div_ceil(2));
    let (mut strides, mut len) = ([0; 3], 1);
    for axis in (0..3).rev().filter(|&axis| counts[axis] > 1) {
        (strides[axis], len) = (len, len * (counts[axis] + 1));
    }
    let margin = strides.into_iter().fold(0, usize::max);
    let byte_of = |[x, y, z]: Point| margin + x * strides[0] + y * strides[1] + z * strides[2];
    let mut undug = Vec::new();
    undug.try_reserve_exact(margin + len)?;
    undug.resize(margin + len, 0u8);
    for first in Size::from_sides(counts).row_starts() {
        undug[byte_of(first.coordinates())..][..counts[2]].fill(1);
    }

    let both_ways = |strides: [usize; 3]| strides.map(|stride| [stride, stride.wrapping_neg()]);
    let (jumps, steps) = (both_ways(strides), both_ways(canvas.strides()));
    let (jumps, steps) = (jumps.as_flattened(), steps.as_flattened());
    // The way back: a direction for each junction on it.
    let mut trail: Vec<u8> = Vec::new();
    trail.try_reserve_exact(junctions(canvas))?;
    let first = canvas.position(root);
    let mut grid = canvas.grid.edit();
    let (mut index, mut here) = (grid.index(first), byte_of(root.map(|along| along / 2)));
    grid.set_open(index, OPEN);
    undug[here] = 0;
    // A local copy lets the compiler keep the random state in registers.
    let mut local = random.clone();
    let picks = &*PICKS;
    loop {
        let ways = (0..6).fold(0, |ways, way| ways | undug[here.wrapping_add(jumps[way])] << way);
        if ways != 0 {
            let direction = picks[local.below(LOTS)][usize::from(ways)];
            let step = steps[usize::from(direction)];
            here = here.wrapping_add(jumps[usize::from(direction)]);
            undug[here] = 0;
            trail.push(direction);
            for _ in 0..2 {
                index = index.wrapping_add(step);
                grid.set_open(index, OPEN);
            }
            visit(index, 2 * trail.len() as u64);
        } else if let Some(direction) = trail.pop() {
            index = index.wrapping_sub(steps[usize::from(direction)].wrapping_mul(2));
            here = here.wrapping_sub(jumps[usize::from(direction)]);
        } else {
            *random = local;
            return Ok(());
        }
    }
}
