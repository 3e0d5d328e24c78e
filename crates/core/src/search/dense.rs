//! The search for a small dungeon with wide fronts: grow both sides over the whole grid at once.
//!
//! A vector holds 512 cells. A move by a row or a level is a load at an offset, and a move by a
//! column is a shift.
//!
//! Colour the cells like a chessboard: every move changes the colour. So after each minute it is
//! enough to keep the cells of a side that have the colour of its front. The two sides are started on
//! opposite colours, and then share one bitset without mixing, and one sweep grows both. They have
//! met when a cell is set after two sweeps in a row.
//!
//! A sweep costs the same however few cells it gains, so the kernel gives up when the gain does not
//! pay for it.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u8x64, u32x16, u64x8};

use super::chessboard::{Chessboard, is_black};
use super::kernel::{KernelResult, Outcome, View};
use crate::bits;
use crate::memory::Buffer;
use crate::vectors::vectorised;

pub(super) const VECTOR: usize = 64;

/// Seeing whether the sides still grow, and how much, is a sweep too. So it is done only this often,
/// and less often as the search goes on.
const SWEEPS_PER_REVIEW: u64 = 6;

/// How much the kernel may sweep.
#[derive(Clone, Copy, Debug)]
pub(super) struct DenseBudget {
    /// The whole grid this often, for nothing in return...
    pub(super) free_sweeps: usize,
    /// ...and this many bytes more for each cell that it has reached.
    pub(super) bytes_per_cell: usize,
}

/// The steps of a grid, in bytes.
#[derive(Clone, Copy)]
struct Steps {
    row: usize,
    level: usize,
    /// The zeros before and after the bitsets, so that every step stays in bounds.
    margin: usize,
}

pub(super) fn search(
    view: &View<'_>,
    budget: DenseBudget,
    memory: &mut Buffer,
    board: &mut Chessboard,
) -> KernelResult {
    let (layout, longest) = (view.layout, view.longest_step());
    let steps =
        Steps { row: view.row_step(), level: longest, margin: longest.next_multiple_of(VECTOR) };
    let len = view.len().next_multiple_of(VECTOR);
    let open = &view.open[..len];
    memory.reset(2 * len + 3 * steps.margin)?;
    let memory = &mut **memory;
    let (mut now, mut next) = (0, len + steps.margin);

    // If the ends have the same colour, the eastern side has its first minute alone.
    let (west, east) = (layout.index(view.west), layout.index(view.east));
    let mut minutes = u64::from(is_black(view.west) == is_black(view.east));
    let seen = &mut memory[steps.margin..];
    bits::set(seen, west);
    if minutes == 0 {
        bits::set(seen, east);
    } else {
        for cell in view.east.neighbours(view.size).map(|cell| layout.index(cell)) {
            seen[cell / 8] |= open[cell / 8] & 1 << (cell % 8);
        }
    }

    let widen =
        |bytes: Range<usize>| bytes.start.saturating_sub(longest)..len.min(bytes.end + longest);
    let mut reach = widen(west.min(east) / 8..west.max(east) / 8 + 1);
    let (mut counts, mut bytes_swept) = ([0; 2], 0);
    vectorised!(view.machine, simd => loop {
        for _ in 0..SWEEPS_PER_REVIEW + minutes / 32 * 2 {
            reach = widen(reach);
            bytes_swept += reach.len();
            let met = match steps.row {
                4 => sweep::<_, JUDGE_ROWS>(simd, steps, open, memory, [now, next], &reach),
                1 | 2 | 8 => sweep::<_, EVEN_ROWS>(simd, steps, open, memory, [now, next], &reach),
                _ => sweep::<_, ANY_ROWS>(simd, steps, open, memory, [now, next], &reach),
            };
            if met {
                return Ok(Outcome::Found(minutes + 1));
            }
            minutes += 2;
            (now, next) = (next, now);
        }
        // After an even number of sweeps each side is back on its colour, and has only grown.
        let earlier = counts;
        counts = count(simd, &memory[now + steps.margin..][..len], board.black(layout, len)?);
        if counts[0] == earlier[0] || counts[1] == earlier[1] {
            return Ok(Outcome::Trapped);
        }
        let cells = 2 * (counts[0] + counts[1]);
        if bytes_swept > budget.free_sweeps * len + budget.bytes_per_cell * cells {
            return Ok(Outcome::GaveUp);
        }
    })
}

/// Rows that cross 64-bit lanes, so that a step by a column needs a carry.
const ANY_ROWS: u8 = 0;
/// Rows that fill lanes evenly.
const EVEN_ROWS: u8 = 1;
/// Rows of 32 bits, where a step by a row is a shuffle: cheaper than a load across two cache lines.
const JUDGE_ROWS: u8 = 2;

/// Moves every cell of the bitset at `now` to its open neighbours in the bitset at `next`, and
/// returns whether the two have a cell in common. The margin between them serves both.
#[inline(always)]
fn sweep<S: Simd, const ROWS: u8>(
    simd: S,
    Steps { row, level, margin }: Steps,
    open: &[u8],
    memory: &mut [u8],
    [now, next]: [usize; 2],
    reach: &Range<usize>,
) -> bool {
    let first = reach.start / VECTOR * VECTOR;
    let count = (reach.end - first).div_ceil(VECTOR);
    let (now, next) = if now < next {
        let (now, next) = memory.split_at_mut(next + margin);
        (&*now, next)
    } else {
        let (next, now) = memory.split_at_mut(now);
        (&*now, &mut next[margin..])
    };
    let at = margin + first;
    let vectors = |from: usize| &now[from..].as_chunks::<VECTOR>().0[..count];
    let (here, west, east) = (vectors(at), vectors(at - 8), vectors(at + 8));
    let (north, south, up, down) =
        (vectors(at - row), vectors(at + row), vectors(at - level), vectors(at + level));
    let open = &open[first..].as_chunks::<VECTOR>().0[..count];
    let next = &mut next[first..].as_chunks_mut::<VECTOR>().0[..count];

    let ahead = vectors(at + VECTOR);
    let (mut behind, mut carried) = (load(simd, &vectors(at - VECTOR)[0]), load(simd, &here[0]));
    let mut common = u64x8::splat(simd, 0);
    for i in 0..count {
        let before = if ROWS == JUDGE_ROWS { carried } else { load(simd, &here[i]) };
        let mut after = before << 1 | before >> 1;
        if ROWS == ANY_ROWS {
            after |= load(simd, &west[i]) >> 63 | load(simd, &east[i]) << 63;
        }
        if ROWS == JUDGE_ROWS {
            let (rows, later) = (before.bitcast::<u32x16<S>>(), load(simd, &ahead[i]));
            let by_rows = behind.bitcast::<u32x16<S>>().slide::<15>(rows)
                | rows.slide::<1>(later.bitcast::<u32x16<S>>());
            after |= by_rows.bitcast::<u64x8<S>>();
            (behind, carried) = (before, later);
        } else {
            after |= load(simd, &north[i]) | load(simd, &south[i]);
        }
        after |= load(simd, &up[i]) | load(simd, &down[i]);
        after &= load(simd, &open[i]);
        after.to_bytes().store_slice(&mut next[i]);
        common |= after & before;
    }
    common.simd_ne(0).any_true()
}

/// The number of cells on each colour.
#[inline(always)]
fn count<S: Simd>(simd: S, cells: &[u8], black: &[u8]) -> [usize; 2] {
    let (mut on_black, mut on_white) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
    for (cells, black) in cells.as_chunks().0.iter().zip(black.as_chunks().0) {
        let (cells, black) = (load(simd, cells), load(simd, black));
        on_black += (cells & black).count_ones();
        on_white += (cells & !black).count_ones();
    }
    [on_black.reduce_sum() as usize, on_white.reduce_sum() as usize]
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, bytes: &[u8; VECTOR]) -> u64x8<S> {
    u8x64::from_slice(simd, bytes).bitcast()
}
