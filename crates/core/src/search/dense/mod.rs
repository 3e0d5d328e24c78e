//! The search for a small dungeon with wide fronts: grow both sides over whole levels at once.
//!
//! Colour the cells like a chessboard: every move changes the colour. So a sweep finds the white
//! cells that a side reaches from its black ones, and the next the black from the white. With the
//! grid in [`octants`], a vector holds 512 cells of one colour, and the six moves are three loads,
//! two loads at an offset and a shift. The sides are compared whenever both are on black.
//!
//! A sweep costs the same however few cells it gains, so the kernel gives up when the gain does not
//! pay for it.

mod octants;

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u8x32, u64x4};
use octants::{GROUP, Octants, STRIDE, is_black};

use super::kernel::{KernelResult, Outcome, View};
use crate::memory::Buffer;
use crate::vectors::{VECTOR, vectorised};
use crate::{Position, bits};

/// Seeing whether the sides still grow, and how much, is a sweep too. So it is done only after this
/// many rounds of two minutes a side: sooner at first, to catch a walled-in end, and later less often.
const ROUNDS_PER_REVIEW: u64 = 3;

/// The bytes that are swept at a time. Wider loads at an offset would all cross cache lines.
const BLOCK: usize = 32;

/// Rows that cross 64-bit lanes, so that a step by a column needs a carry.
const ANY_ROWS: u8 = 0;
/// Rows that fill lanes evenly.
const EVEN_ROWS: u8 = 1;
/// A level of an octant is one block, as at the judges' limit, and stays in registers for the next.
const JUDGE_ROWS: u8 = 2;

type Group = [u8; GROUP];

/// How much the kernel may sweep.
#[derive(Clone, Copy, Debug)]
pub(super) struct DenseBudget {
    /// The whole grid this often, for nothing in return...
    pub(super) free_sweeps: usize,
    /// ...and this many bytes more for each cell that it has reached.
    pub(super) bytes_per_cell: usize,
}

/// The cells that one end has reached, in a group of octants for each colour.
struct Side<'a> {
    black: &'a mut Group,
    white: &'a mut Group,
    /// The bytes of an octant outside of which all are empty.
    reach: Range<usize>,
    /// The black cells at the last review.
    count: usize,
    /// Whether its latest cells are black. Only its end can make them white.
    is_on_black: bool,
}

/// Whether the grid is small enough for this kernel.
pub(super) fn fits(view: &View<'_>) -> bool {
    Octants::of(view).is_some()
}

pub(super) fn search(view: &View<'_>, budget: DenseBudget, memory: &mut Buffer) -> KernelResult {
    let Some(octants) = Octants::of(view) else { return Ok(Outcome::GaveUp) };
    memory.reuse(6 * GROUP)?;
    let groups = memory.as_chunks_mut::<GROUP>().0.first_chunk_mut().expect("six groups");
    let has_even_rows = matches!(octants.row, 1 | 2 | 4 | 8);
    let grow = match view.size.levels {
        1 if has_even_rows => grow::<EVEN_ROWS, 2>,
        1 => grow::<ANY_ROWS, 2>,
        _ if octants.row == 2 && octants.level == BLOCK => grow::<JUDGE_ROWS, 4>,
        _ if has_even_rows => grow::<EVEN_ROWS, 4>,
        _ => grow::<ANY_ROWS, 4>,
    };
    Ok(grow(view, octants, groups, budget))
}

/// Only `OCTANTS` of each group hold cells: two in a plane, which has no odd level, and else four.
fn grow<const ROWS: u8, const OCTANTS: usize>(
    view: &View<'_>,
    octants: Octants,
    [black, white, sides @ ..]: &mut [Group; 6],
    budget: DenseBudget,
) -> Outcome {
    vectorised!(view.machine, simd => {
        octants.split::<_, OCTANTS>(simd, view, [black, white], sides.as_flattened_mut());
        for vector in 0..(octants.len + 2 * octants.margin) / VECTOR {
            for group in &mut *sides {
                for octant in &mut group.as_chunks_mut::<STRIDE>().0[..OCTANTS] {
                    octant.as_chunks_mut().0[vector] = [0; VECTOR];
                }
            }
        }
        let [west_black, west_white, east_black, east_white] = sides;
        let west = Side::new(octants, view.west, [west_black, west_white]);
        let east = Side::new(octants, view.east, [east_black, east_white]);
        meet::<_, ROWS, OCTANTS>(simd, octants, [black, white], [west, east], budget)
    })
}

#[inline(always)]
fn meet<S: Simd, const ROWS: u8, const OCTANTS: usize>(
    simd: S,
    octants: Octants,
    [open_black, open_white]: [&Group; 2],
    mut sides: [Side<'_>; 2],
    budget: DenseBudget,
) -> Outcome {
    let [mut side, mut other] = sides.each_mut();
    // A white end goes first. A sweep on to black then sees any side that stands on black already.
    if side.is_on_black {
        (side, other) = (other, side);
    }
    let (mut minutes, mut swept) = (0, 0);
    loop {
        for _ in 0..2 * ((1 + minutes / 8).min(ROUNDS_PER_REVIEW) + minutes / 48) {
            side.widen(octants);
            let Side { black, white, reach, is_on_black, .. } = side;
            swept += 2 * OCTANTS * reach.len();
            if std::mem::replace(is_on_black, true) {
                let groups = [&**black, open_white, black];
                sweep::<S, ROWS, OCTANTS, false>(simd, octants, reach, groups, white);
                minutes += 1;
            }
            minutes += 1;
            let groups = [&**white, open_black, other.black];
            if sweep::<S, ROWS, OCTANTS, true>(simd, octants, reach, groups, black) {
                return Outcome::Found(minutes);
            }
            (side, other) = (other, side);
        }
        if !(side.review::<S, OCTANTS>(simd, octants) & other.review::<S, OCTANTS>(simd, octants)) {
            return Outcome::Trapped;
        }
        let cells = 2 * (side.count + other.count);
        if swept > budget.free_sweeps * 2 * OCTANTS * octants.len + budget.bytes_per_cell * cells {
            return Outcome::GaveUp;
        }
    }
}

/// Sets `to` to the open neighbours of `from`. If they are black, it returns whether `other` has any.
#[inline(always)]
fn sweep<S: Simd, const ROWS: u8, const OCTANTS: usize, const TO_BLACK: bool>(
    simd: S,
    Octants { row, longest_step: level, margin, .. }: Octants,
    reach: &Range<usize>,
    [from, open, other]: [&Group; 3],
    to: &mut Group,
) -> bool {
    let [row, level] = if ROWS == JUDGE_ROWS { [2, BLOCK] } else { [row, level] };
    let mut at = margin + reach.start / BLOCK * BLOCK;
    let end = margin + reach.end;
    assert!(
        at >= level.max(8)
            && row <= level
            && level < STRIDE
            && end <= STRIDE - BLOCK - level.max(8)
    );
    let get = |group, octant, at| load_block(simd, group, octant, at);
    let zero = u64x4::splat(simd, 0);
    let mut common = zero;
    let mut behind = [get(from, 2, at - level), get(from, 3, at - level)];
    let mut ahead = [get(from, 0, at), get(from, 1, at)];
    while at < end {
        let mut here = [ahead[0], ahead[1], get(from, 2, at), get(from, 3, at)];
        if ROWS != JUDGE_ROWS {
            [here[0], here[1]] = [get(from, 0, at), get(from, 1, at)];
            behind = [get(from, 2, at - level), get(from, 3, at - level)];
        }
        ahead = [get(from, 0, at + level), get(from, 1, at + level)];
        for octant in 0..OCTANTS {
            // The second neighbour along an axis comes before an even coordinate, and after an odd.
            let [level_parity, row_parity] = [octant / 2, octant % 2];
            let is_column_even = (level_parity == row_parity) == TO_BLACK;
            let mut cells = if is_column_even { here[octant] << 1 } else { here[octant] >> 1 };
            if ROWS == ANY_ROWS {
                cells |= if is_column_even {
                    get(from, octant, at - 8) >> 63
                } else {
                    get(from, octant, at + 8) << 63
                };
            }
            cells |= here[octant] | here[octant ^ 1];
            cells |= get(from, octant ^ 1, [at - row, at + row][row_parity]);
            if OCTANTS == 4 {
                cells |= here[octant ^ 2] | [behind, ahead][level_parity][row_parity];
            }
            cells &= get(open, octant, at);
            cells.to_bytes().store_slice(&mut to[octant * STRIDE..][..STRIDE][at..at + BLOCK]);
            if TO_BLACK {
                common |= cells & get(other, octant, at);
            }
        }
        behind = [here[2], here[3]];
        at += BLOCK;
    }
    common.simd_ne(0).any_true()
}

#[inline(always)]
fn load_block<S: Simd>(simd: S, group: &Group, octant: usize, at: usize) -> u64x4<S> {
    u8x32::from_slice(simd, &group[octant * STRIDE..][..STRIDE][at..at + BLOCK]).bitcast()
}

impl<'a> Side<'a> {
    #[inline(always)]
    fn new(octants: Octants, end: Position, [black, white]: [&'a mut Group; 2]) -> Self {
        let (octant, bit) = octants.locate(end);
        bits::set(&mut (if is_black(end) { &mut *black } else { &mut *white })[octant..], bit);
        Self { black, white, reach: bit / 8..bit / 8 + 1, count: 0, is_on_black: is_black(end) }
    }

    /// Makes room for what two more minutes can reach: at most a level and a row on.
    #[inline(always)]
    fn widen(&mut self, octants: Octants) {
        // A few blocks are swept whole, because a loop of constant length is well predicted.
        let step =
            if octants.len <= 8 * BLOCK { octants.len } else { octants.longest_step + octants.row };
        self.reach = self.reach.start.saturating_sub(step)..octants.used.min(self.reach.end + step);
    }

    /// Counts the cells, and narrows the reach to the blocks that hold any. Returns whether the
    /// side has grown.
    #[inline(always)]
    fn review<S: Simd, const OCTANTS: usize>(&mut self, simd: S, octants: Octants) -> bool {
        let mut counts = u64x4::splat(simd, 0);
        let (mut start, mut end) = (usize::MAX, 0);
        for block in self.reach.start / BLOCK..self.reach.end.div_ceil(BLOCK) {
            let at = block * BLOCK;
            let mut any = u64x4::splat(simd, 0);
            for octant in 0..OCTANTS {
                let cells = load_block(simd, self.black, octant, octants.margin + at);
                counts += cells.count_ones();
                any |= cells;
            }
            let is_empty = any.simd_eq(0).all_true();
            start = start.min(select_unpredictable(is_empty, usize::MAX, at));
            end = select_unpredictable(is_empty, end, at + BLOCK);
        }
        self.reach = start..end;
        let count = counts.reduce_sum() as usize;
        count > std::mem::replace(&mut self.count, count)
    }
}
