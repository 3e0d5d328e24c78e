//! The search for a dungeon with no side longer than 15.
//!
//! Colour the cells like a chessboard: every move changes the colour. Two neighbouring rows have
//! their black cells in different columns, so 16 bits hold the black cells of such a pair, and 16
//! its white ones. A lane has those bits for both sides, and a vector has two levels.
//!
//! So a sweep of a few steps for each vector moves both sides on by a minute. [`dense`](super::dense)
//! is as quick at that, but takes longer to set up than such a dungeon takes to search.

use fearless_simd::{Simd, prelude::*, u8x64, u32x8, u32x16};

use super::kernel::{KernelResult, Outcome, View};
use crate::memory::Buffer;
use crate::vectors::{VECTOR, load, vectorised};
use crate::{Position, bits};

/// The bits of a row, and the rows of a level. The last of each is rock.
const WIDTH: usize = 16;

/// The half of a lane that belongs to each side.
const SIDE_MASKS: [u32; 2] = [0xffff, 0xffff << WIDTH];

/// Two levels: their open cells of each colour, and then those that the sides have reached.
type Slab = [[[u8; VECTOR]; 2]; 2];
const OPEN: usize = 0;
const REACHED: usize = 1;

pub(super) fn fits(view: &View<'_>) -> bool {
    view.size.sides().iter().all(|&side| side < WIDTH)
}

/// It gives up only if the dungeon does not fit.
pub(super) fn search(view: &View<'_>, memory: &mut Buffer) -> KernelResult {
    if !fits(view) {
        return Ok(Outcome::GaveUp);
    }
    // The sides are first compared after both have moved.
    if view.west.distance(view.east) == 1 {
        return Ok(Outcome::Found(1));
    }
    // A slab of rock follows the last.
    memory.reuse((view.size.levels.div_ceil(2) + 1) * size_of::<Slab>())?;
    let slabs: &mut [Slab] = bytemuck::cast_slice_mut(memory);
    Ok(vectorised!(view.machine, simd => {
        pair_rows(simd, view, slabs);
        meet(simd, view, slabs)
    }))
}

/// 0 for black and 1 for white.
#[inline(always)]
fn colour_of(cell: Position) -> usize {
    (cell.level + cell.row + cell.column) % 2
}

/// The columns in which the first row of each pair has this colour.
#[inline(always)]
fn in_first_rows<S: Simd>(simd: S, colour: usize) -> u32x16<S> {
    let on_even_level = u32x8::splat(simd, (u32::MAX / 3) << colour);
    on_even_level.combine(!on_even_level)
}

/// Sets the open cells, and clears those reached.
#[inline(always)]
fn pair_rows<S: Simd>(simd: S, view: &View<'_>, slabs: &mut [Slab]) {
    let rows: [u8; VECTOR] = std::array::from_fn(|byte| (byte / 2 % WIDTH) as u8);
    let inside = u8x64::from_slice(simd, &rows).simd_lt(view.size.rows as u8);
    let zero = u8x64::splat(simd, 0);
    let black = in_first_rows(simd, 0) ^ SIDE_MASKS[1];
    for (index, slab) in slabs.iter_mut().enumerate() {
        let mut even = view.vector(simd, 2 * index * view.level_step()).to_bytes();
        let mut odd = view.vector(simd, (2 * index + 1) * view.level_step()).to_bytes();
        if view.row_step() == 1 {
            (even, odd) = (even.zip_low(zero), odd.zip_low(zero));
        }
        // Each lane has a first row in its low half, and a second in its high half.
        let pairs: u32x16<S> = inside.select(even.split().0.combine(odd.split().0), zero).bitcast();
        for (open, cells) in slab[OPEN].iter_mut().zip([pairs & black, pairs & !black]) {
            (cells | cells << WIDTH as u32 | cells >> WIDTH as u32).to_bytes().store_array(open);
        }
        slab[REACHED] = [[0; VECTOR]; 2];
    }
}

#[inline(always)]
fn meet<S: Simd>(simd: S, view: &View<'_>, slabs: &mut [Slab]) -> Outcome {
    let place = |slabs: &mut [Slab], end: Position, side: usize| {
        let lane = (end.level % 2 * WIDTH + end.row) / 2;
        let reached = &mut slabs[end.level / 2][REACHED][colour_of(end)];
        bits::set(reached, (2 * lane + side) * WIDTH + end.column);
    };
    // The sides must stand on one colour, so the western one may have to move first.
    let mut colour = colour_of(view.east);
    let mut minutes = 0;
    place(slabs, view.west, 0);
    if colour_of(view.west) != colour {
        sweep(simd, slabs, colour);
        minutes += 1;
    }
    place(slabs, view.east, 1);
    loop {
        colour ^= 1;
        minutes += 2;
        let (shared, gained) = sweep(simd, slabs, colour);
        if shared.simd_ne(0).any_true() {
            return Outcome::Found(minutes);
        }
        let [west, east] = [gained & SIDE_MASKS[0], gained & SIDE_MASKS[1]];
        if west.simd_eq(0).all_true() || east.simd_eq(0).all_true() {
            return Outcome::Trapped;
        }
    }
}

/// Sets the cells reached of one colour to the open neighbours of the others. Returns the unions
/// over all slabs of the cells that both sides have, and of those that are new.
#[inline(always)]
fn sweep<S: Simd>(simd: S, slabs: &mut [Slab], colour: usize) -> (u32x16<S>, u32x16<S>) {
    let (to, from) = (colour % 2, 1 - colour % 2);
    let in_first_rows = in_first_rows(simd, to);
    let [mut shared, mut gained] = [u32x16::splat(simd, 0); 2];
    let mut here: u32x16<S> = load(simd, &slabs[0][REACHED][from]).bitcast();
    let mut above = u32x16::splat(simd, 0).slide::<8>(here);
    for index in 0..slabs.len() - 1 {
        let next = load(simd, &slabs[index + 1][REACHED][from]).bitcast();
        let below = here.slide::<8>(next);
        // One neighbour by a row is in the same bit, and the other in the pair before or after.
        let (even, odd) = here.split();
        let before = even.rotate_elements_right::<1>().combine(odd.rotate_elements_right::<1>());
        let after = even.rotate_elements_left::<1>().combine(odd.rotate_elements_left::<1>());
        let by_row = here | before & in_first_rows | after & !in_first_rows;

        let [open, reached] = &mut slabs[index];
        let cells = (here << 1 | here >> 1 | by_row | above | below)
            & load(simd, &open[to]).bitcast::<u32x16<S>>();
        shared |= cells & cells >> WIDTH as u32;
        gained |= cells ^ load(simd, &reached[to]).bitcast::<u32x16<S>>();
        cells.to_bytes().store_array(&mut reached[to]);
        (above, here) = (below, next);
    }
    (shared, gained)
}
