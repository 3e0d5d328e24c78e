//! Telling corridors, passages, rubble and open space apart, by a sample of the grid.

use fearless_simd::{Simd, prelude::*, u64x4};

use super::kernel::View;
use crate::vectors::{BLOCK, vectorised};

/// Counts over some blocks of a grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    /// The open cells.
    pub(super) cells: u32,
    /// Those with just two open neighbours.
    pub(super) in_corridors: u32,
    /// Those with as many as in a passage two cells wide and high: four, or three in a plane.
    pub(super) in_passages: u32,
    /// Those with four or more.
    pub(super) in_the_open: u32,
    /// Whether it has four open cells in a square, which walls one cell apart rule out.
    pub(super) has_square: bool,
}

impl Sample {
    /// Looks at more places in a larger grid, where a wrong choice costs more.
    pub(super) fn of(view: &View<'_>) -> Self {
        let places = 1 + (view.len() / 64 + 1).ilog2();
        let last = view.len().saturating_sub(BLOCK) as u128;
        vectorised!(view.machine, simd => {
            // Each count has 16 bits of a lane.
            let mut counts = u64x4::splat(simd, 0);
            let mut squares = counts;
            for place in 1..places + 1 {
                // Steps by the golden ratio fall into step with no pattern of walls.
                let share = u128::from(place.wrapping_mul(0x9e37_79b9));
                let (kinds, in_squares) = classify(simd, view, ((share * last) >> 32) as usize);
                for (field, cells) in (0..).zip(kinds) {
                    counts += cells.count_ones() << (16 * field);
                }
                squares |= in_squares;
            }
            let counts = counts.reduce_sum();
            let [cells, in_corridors, in_passages, in_the_open] =
                [0, 1, 2, 3].map(|field| (counts >> (16 * field) & 0xffff) as u32);
            let has_square = squares.simd_ne(0).any_true();
            Self { cells, in_corridors, in_passages, in_the_open, has_square }
        })
    }
}

/// The cells at byte `at` for each count of a [`Sample`], and those at the corner of a square.
#[inline(always)]
fn classify<S: Simd>(simd: S, view: &View<'_>, at: usize) -> ([u64x4<S>; 4], u64x4<S>) {
    let open = view.vector(simd, at).split().0;
    let neighbours = view.neighbours(simd, at).map(|cells| cells.split().0);
    // The cells with at least one open neighbour, at least two, and so on.
    let [mut one, mut two, mut three, mut four, mut five] = [u64x4::splat(simd, 0); 5];
    for cells in neighbours {
        five |= four & cells;
        four |= three & cells;
        three |= two & cells;
        two |= one & cells;
        one |= cells;
    }
    let [by_rows, by_levels] = [open & neighbours[3], open & neighbours[5]];
    let in_passages = if view.size.levels == 1 { three & !four } else { four & !five };
    let kinds = [open, open & two & !three, open & in_passages, open & four];
    (kinds, by_rows & by_rows << 1 | by_levels & by_levels << 1)
}
