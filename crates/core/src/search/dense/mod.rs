//! The search for a dungeon with wide fronts: grow both sides over whole levels at once.
//!
//! Colour the cells like a chessboard: every move changes the colour. So a sweep finds the white
//! cells that a side reaches from its black ones, and the next the black from the white. With the
//! grid in [`octants`], a vector holds 512 cells of one colour, and the six moves are three loads,
//! two loads at an offset and a shift. The sides are compared whenever both are on black.
//!
//! A sweep covers the levels near those that have lately gained cells. It costs the same however few
//! it gains there, so the kernel gives up when the gain does not pay for it.

mod octants;

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u64x4};
use octants::{LARGE, Octants, SMALL, is_black};

use super::kernel::{Conclusion, KernelResult, View};
use crate::memory::Buffer;
use crate::vectors::{BLOCK, VECTOR, load_block, vectorised};
use crate::{Position, bits};

/// Rows that cross 64-bit lanes, so that a step by a column needs a carry.
const ANY_ROWS: u8 = 0;
/// Rows that fill lanes evenly.
const EVEN_ROWS: u8 = 1;
/// A level of an octant is one block, as at the judges' limit, and stays in registers for the next.
const JUDGE_ROWS: u8 = 2;

/// How much the kernel may sweep.
#[derive(Clone, Copy, Debug)]
pub(super) struct DenseBudget {
    /// The whole grid this often, for nothing in return...
    pub(super) free_sweeps: usize,
    /// ...and this many bytes more for each cell that it has reached.
    pub(super) bytes_per_cell: usize,
}

pub(super) fn search(view: &View<'_>, budget: DenseBudget, memory: &mut Buffer) -> KernelResult {
    let Some(octants) = Octants::of(view) else { return Ok(Conclusion::GaveUp) };
    memory.reuse(6 * octants.group() + 2 * octants.stride)?;
    let has_even_rows = matches!(octants.row, 1 | 2 | 4 | 8);
    let grow = match (octants.stride, view.size.levels) {
        (SMALL, 1) if has_even_rows => grow::<SMALL, EVEN_ROWS, 2>,
        (SMALL, 1) => grow::<SMALL, ANY_ROWS, 2>,
        (SMALL, _) if octants.row == 2 && octants.level == BLOCK => grow::<SMALL, JUDGE_ROWS, 4>,
        (SMALL, _) if has_even_rows => grow::<SMALL, EVEN_ROWS, 4>,
        (SMALL, _) => grow::<SMALL, ANY_ROWS, 4>,
        (_, 1) => grow::<LARGE, ANY_ROWS, 2>,
        _ if has_even_rows => grow::<LARGE, EVEN_ROWS, 4>,
        _ => grow::<LARGE, ANY_ROWS, 4>,
    };
    Ok(grow(view, octants, memory, budget))
}

/// Only `OCTANTS` of each group hold cells: two in a plane, which has no odd level, and else four.
fn grow<const STRIDE: usize, const ROWS: u8, const OCTANTS: usize>(
    view: &View<'_>,
    octants: Octants,
    memory: &mut [u8],
    budget: DenseBudget,
) -> Conclusion {
    vectorised!(view.machine, simd => {
        let octants = Octants { stride: STRIDE, ..octants };
        let (group, padding) = (octants.group(), octants.padding());
        let (open, rest) = memory.split_at_mut(2 * group);
        let (sides, counts) = rest[..4 * group + 2 * STRIDE].split_at_mut(4 * group);
        octants.split::<_, OCTANTS>(simd, view, halves(open), sides);
        for vector in 0..(octants.len + 2 * octants.margin) / VECTOR {
            let clear = |octant: &mut [u8; STRIDE]| octant.as_chunks_mut().0[vector] = [0; VECTOR];
            for group in sides.chunks_exact_mut(group) {
                group[padding..].as_chunks_mut().0[..OCTANTS].iter_mut().for_each(clear);
            }
            counts.as_chunks_mut().0.iter_mut().for_each(clear);
        }
        let ([west, east], [west_counts, east_counts]) = (halves(sides), halves(counts));
        let west = Side::new(octants, view.west, halves(west), west_counts);
        let east = Side::new(octants, view.east, halves(east), east_counts);
        meet::<_, ROWS, OCTANTS>(simd, octants, open.split_at(group).into(), [west, east], budget)
    })
}

#[inline(always)]
fn halves(bytes: &mut [u8]) -> [&mut [u8]; 2] {
    bytes.split_at_mut(bytes.len() / 2).into()
}

#[inline(always)]
fn meet<S: Simd, const ROWS: u8, const OCTANTS: usize>(
    simd: S,
    octants: Octants,
    [open_black, open_white]: [&[u8]; 2],
    mut sides: [Side<'_>; 2],
    budget: DenseBudget,
) -> Conclusion {
    let [mut side, mut other] = sides.each_mut();
    // A white end goes first. A sweep on to black then sees any side that stands on black already.
    if side.is_on_black {
        (side, other) = (other, side);
    }
    let (mut minutes, mut swept) = (0, 0);
    loop {
        // A review is a sweep too. The first come soon, to catch a walled-in end.
        for _ in 0..2 * ((1 + minutes / 8).min(3) + (minutes / 48).min(4)) {
            side.widen(octants);
            let Side { black, white, reach, is_on_black, .. } = side;
            if std::mem::replace(is_on_black, true) {
                let groups = [&**black, open_white, black];
                sweep::<S, ROWS, OCTANTS, false>(simd, octants, reach, groups, white);
                minutes += 1;
            }
            minutes += 1;
            swept += 2 * OCTANTS * reach.len();
            let groups = [&**white, open_black, other.black];
            if sweep::<S, ROWS, OCTANTS, true>(simd, octants, reach, groups, black) {
                return Conclusion::Found(minutes);
            }
            (side, other) = (other, side);
        }
        if !(side.review::<S, OCTANTS>(simd, octants) & other.review::<S, OCTANTS>(simd, octants)) {
            return Conclusion::Trapped;
        }
        let cells = 2 * (side.count + other.count);
        if swept > budget.free_sweeps * 2 * OCTANTS * octants.len + budget.bytes_per_cell * cells {
            return Conclusion::GaveUp;
        }
    }
}

/// Sets `to` to the open neighbours of `from`. If they are black, it returns whether `other` has any.
#[inline(always)]
fn sweep<S: Simd, const ROWS: u8, const OCTANTS: usize, const TO_BLACK: bool>(
    simd: S,
    octants: Octants,
    reach: &Range<usize>,
    [from, open, other]: [&[u8]; 3],
    to: &mut [u8],
) -> bool {
    let Octants { row, longest_step: level, margin, stride, .. } = octants;
    let (len, padding) = (octants.group(), octants.padding());
    let (from, open, other, to) = (&from[..len], &open[..len], &other[..len], &mut to[..len]);
    let [row, level] = if ROWS == JUDGE_ROWS { [2, BLOCK] } else { [row, level] };
    // The minimums and the remainder change nothing, but show the compiler that all is in bounds.
    let mut at = (margin + reach.start / BLOCK * BLOCK).min(stride);
    let end = (margin + reach.end).min(stride);
    let offset = |step: usize| padding.wrapping_add(step) % (2 * padding);
    let [by_row, by_level] = [row, level].map(|step| [offset(step.wrapping_neg()), offset(step)]);
    let get = |group: &[u8], octant, at| load_block(simd, group, octant * stride + at);
    let mut common = u64x4::splat(simd, 0);
    let mut behind = [get(from, 2, at + by_level[0]), get(from, 3, at + by_level[0])];
    let mut ahead = [get(from, 0, at + padding), get(from, 1, at + padding)];
    while at < end {
        let middle = at + padding;
        let mut here = [ahead[0], ahead[1], get(from, 2, middle), get(from, 3, middle)];
        if ROWS != JUDGE_ROWS {
            [here[0], here[1]] = [get(from, 0, middle), get(from, 1, middle)];
            behind = [get(from, 2, at + by_level[0]), get(from, 3, at + by_level[0])];
        }
        ahead = [get(from, 0, at + by_level[1]), get(from, 1, at + by_level[1])];
        for octant in 0..OCTANTS {
            // The second neighbour along an axis comes before an even coordinate, and after an odd.
            let [level_parity, row_parity] = [octant / 2, octant % 2];
            let is_column_even = (level_parity == row_parity) == TO_BLACK;
            let mut cells = if is_column_even { here[octant] << 1 } else { here[octant] >> 1 };
            if ROWS == ANY_ROWS {
                cells |= if is_column_even {
                    get(from, octant, middle - 8) >> 63
                } else {
                    get(from, octant, middle + 8) << 63
                };
            }
            cells |= here[octant] | here[octant ^ 1];
            cells |= get(from, octant ^ 1, at + by_row[row_parity]);
            if OCTANTS == 4 {
                cells |= here[octant ^ 2] | [behind, ahead][level_parity][row_parity];
            }
            cells &= get(open, octant, middle);
            cells.to_bytes().store_slice(&mut to[octant * stride + middle..][..BLOCK]);
            if TO_BLACK {
                common |= cells & get(other, octant, middle);
            }
        }
        behind = [here[2], here[3]];
        at += BLOCK;
    }
    common.simd_ne(0).any_true()
}

/// One end's half of the search: the cells that it has reached, and where it may reach more.
struct Side<'a> {
    /// The cells that it has reached, in a group of octants for each colour.
    black: &'a mut [u8],
    white: &'a mut [u8],
    /// Whether its latest cells are black. Only its end can make them white.
    is_on_black: bool,
    /// The bytes of an octant in which it can gain cells.
    reach: Range<usize>,
    /// The black cells at the last review: in all, and in each word of the octants.
    count: usize,
    counts: &'a mut [u8],
}

/// So few bytes are always swept whole, because a loop of constant length is well predicted.
const SWEPT_WHOLE: usize = 8 * BLOCK;

impl<'a> Side<'a> {
    /// The groups and the counts must be zeros.
    #[inline(always)]
    fn new(
        octants: Octants,
        end: Position,
        [black, white]: [&'a mut [u8]; 2],
        counts: &'a mut [u8],
    ) -> Self {
        let (octant, bit) = octants.locate(end);
        bits::set(&mut (if is_black(end) { &mut *black } else { &mut *white })[octant..], bit);
        let reach = bit / 8..bit / 8 + 1;
        Self { black, white, is_on_black: is_black(end), reach, count: 0, counts }
    }

    /// Counts the cells, and narrows the reach to the blocks that have gained any since the last
    /// review: only a new cell can lead to another. Returns whether there are such blocks.
    #[inline(always)]
    fn review<S: Simd, const OCTANTS: usize>(&mut self, simd: S, octants: Octants) -> bool {
        let (black, counted) = (&self.black[..octants.group()], &mut self.counts[..octants.stride]);
        let mut gained = u64x4::splat(simd, 0);
        let (mut start, mut end) = (usize::MAX, 0);
        for block in self.reach.start / BLOCK..self.reach.end.div_ceil(BLOCK) {
            let at = block * BLOCK;
            let mut counts = u64x4::splat(simd, 0);
            for octant in 0..OCTANTS {
                counts += load_block(simd, black, octants.begin(octant) + at).count_ones();
            }
            let gain = counts - load_block(simd, counted, at);
            counts.to_bytes().store_slice(&mut counted[at..at + BLOCK]);
            gained += gain;

            let has_gained = gain.simd_ne(0).any_true();
            start = start.min(select_unpredictable(has_gained, at, usize::MAX));
            end = select_unpredictable(has_gained, at + BLOCK, end);
        }
        self.reach = start..end;
        self.count += bits::to_usize(gained.reduce_sum());
        end > 0
    }

    /// Makes room for what two more minutes can reach: at most a level and a row on.
    #[inline(always)]
    fn widen(&mut self, octants: Octants) {
        let step = octants.longest_step + octants.row;
        self.reach = if octants.len <= SWEPT_WHOLE {
            0..octants.used
        } else {
            self.reach.start.saturating_sub(step)..octants.used.min(self.reach.end + step)
        };
    }
}
