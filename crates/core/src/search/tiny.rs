//! The search for a dungeon that fits in 128 bits: the whole algorithm, with nothing around it.
//!
//! Each end has a ball, the cells within so many minutes of it, and one vector holds both. They
//! first share a cell when their radii add up to the answer, and a ball that stops growing before
//! then is sealed in. It costs some tens of instructions for every two minutes.

use fearless_simd::{Simd, prelude::*, u8x16, u64x2, u64x4};

use crate::Dungeon;
use crate::layout::{Layout, every, first};

/// Most tiny cases are settled within so many rounds, so the one branch is easy to predict.
const ROUNDS: usize = 3;

#[inline(always)]
pub(super) fn minutes<S: Simd>(simd: S, dungeon: &Dungeon) -> Option<u64> {
    let Layout { row, level, .. } = dungeon.grid.layout;
    let open = u64x4::block_splat(u8x16::from_slice(simd, &dungeon.grid.bits[..16]).bitcast());
    // No rock lies between levels here, so a move by a row must not cross into a first row, or
    // back out of one.
    let later_rows = !first(row).wrapping_mul(every(level));
    let later_rows = u64x4::block_splat(u64x2::from_slice(
        simd,
        &[later_rows as u64, (later_rows >> 64) as u64],
    ));
    // A step of 64 or more has nowhere to lead, so a step by a column stands in for it.
    let short = |step: usize| if step < 64 { step as u32 } else { 1 };
    let (row, level) = (short(row), short(level));

    let [start, exit] = [dungeon.start as u64, dungeon.exit as u64];
    let bit = u64x4::from_slice(simd, &[start, start ^ 64, exit, exit ^ 64]);
    let mut balls =
        bit.simd_lt(64).select(u64x4::splat(simd, 1) << (bit & 63), u64x4::splat(simd, 0));
    let mut minutes = 1;
    loop {
        let (mut earlier, mut met) = (balls, false);
        for _ in 0..ROUNDS {
            earlier = balls;
            let by_rows = forth(balls, row) & later_rows | back(balls & later_rows, row);
            balls |= (forth(balls, 1)
                | back(balls, 1)
                | by_rows
                | forth(balls, level)
                | back(balls, level))
                & open;
            // Balls that have met stay so, and every sum of radii at which they have not is a minute.
            let swapped = balls.rotate_elements_left::<2>();
            met = (balls & swapped).simd_ne(0).any_true();
            minutes += u64::from(!met) + u64::from(!(earlier & swapped).simd_ne(0).any_true());
        }
        let same = balls.simd_eq(earlier).to_bitmask();
        if met | (same & same >> 1 & 0b0101 != 0) {
            return met.then_some(minutes);
        }
    }
}

/// Shifts each half of the vector, as one number of 128 bits, towards later cells.
#[inline(always)]
fn forth<S: Simd>(cells: u64x4<S>, step: u32) -> u64x4<S> {
    cells << step | u64x4::splat(cells.simd, 0).slide_within_blocks::<1>(cells) >> (64 - step)
}

/// The same towards earlier cells.
#[inline(always)]
fn back<S: Simd>(cells: u64x4<S>, step: u32) -> u64x4<S> {
    cells >> step | cells.slide_within_blocks::<1>(u64x4::splat(cells.simd, 0)) << (64 - step)
}
