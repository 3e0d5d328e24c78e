//! A short cut: is one end sealed off from the other?
//!
//! A flood that does not count minutes can fill a whole run of open cells at once. It passes over
//! the grid forwards and backwards, a vector at a time, wherever a neighbour may have changed. A
//! pass that changes nothing shows that the flood is all that its end can reach. If the flood
//! reaches the other end, or runs out of its budget, it gives up.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u8x32, u64x4};

use super::kernel::{KernelResult, Outcome, View};
use crate::memory::Buffer;
use crate::vectors::vectorised;
use crate::{Position, bits};

const VECTOR: usize = 32;

/// Filling a vector costs as much as looking at this many.
const FILL_COST: usize = 6;

/// How long a flood may go on.
#[derive(Clone, Copy, Debug)]
pub(super) struct FloodBudget {
    /// The bytes that it may look at.
    pub(super) bytes: usize,
    /// The passes that may take it to further levels. In dense rubble and in mazes, all do.
    pub(super) spreading_passes: usize,
}

/// Floods from one end towards the other.
pub(super) fn search(
    view: &View<'_>,
    [from, to]: [Position; 2],
    budget: FloodBudget,
    memory: &mut Buffer,
) -> KernelResult {
    let (len, reach) = (view.len().div_ceil(VECTOR), view.longest_step().div_ceil(VECTOR));
    // Vector `index` of the flood lies `reach` vectors into the memory, so that every step from it
    // stays in bounds. It is cleared only as far as the flood comes.
    memory.reuse((len + 2 * reach) * VECTOR)?;
    let flooded = &mut **memory;
    let (from, to) = (view.layout.index(from), view.layout.index(to));
    let around = |index: usize| index.saturating_sub(reach)..len.min(index + reach + 1);
    let mut stale = around(from / 8 / VECTOR);
    let mut cleared = stale.start..stale.start;
    let mut clear_for = |flooded: &mut [u8], Range { start, end }| {
        if start < cleared.start || end + 2 * reach > cleared.end {
            let wanted = cleared.start.min(start)..cleared.end.max(end + 2 * reach);
            flooded[wanted.start * VECTOR..cleared.start * VECTOR].fill(0);
            flooded[cleared.end * VECTOR..wanted.end * VECTOR].fill(0);
            cleared = wanted;
        }
    };
    clear_for(flooded, stale.clone());
    bits::set(&mut flooded[reach * VECTOR..], from);

    let mut is_forwards = from < to;
    let (mut spent, mut spreading_passes) = (0, 0);
    let mut flood = from / 8 / VECTOR..from / 8 / VECTOR + 1;
    vectorised!(view.machine, simd => loop {
        let (mut changed, extent) = (len..0, flood.len());
        // The flood runs ahead of the pass, so the stale vectors are taken a level at a time.
        while !stale.is_empty() {
            let count = stale.len().min(reach.max(64));
            let first = if is_forwards { stale.start } else { stale.end - count };
            clear_for(flooded, first..first + count);
            let filled = fill_stretch(simd, view, flooded, first..first + count, is_forwards);
            changed = changed.start.min(filled.vectors.start)..changed.end.max(filled.vectors.end);
            spent += FILL_COST * filled.count;
            stale = if is_forwards {
                first + count..stale.end.max(around(changed.end).end * usize::from(changed.end > 0))
            } else {
                stale.start.min(if changed.end > 0 { around(changed.start).start } else { len })..first
            };
            spent += count;
            flood = flood.start.min(changed.start)..flood.end.max(changed.end);
            let has_arrived =
                flood.contains(&(to / 8 / VECTOR)) && bits::get(&flooded[reach * VECTOR..], to);
            if has_arrived || spent * VECTOR > budget.bytes {
                return Ok(Outcome::GaveUp);
            }
        }
        if changed.is_empty() {
            return Ok(Outcome::Trapped);
        }
        spreading_passes += usize::from(flood.len() > extent + reach);
        if spreading_passes > budget.spreading_passes {
            return Ok(Outcome::GaveUp);
        }
        stale = around(changed.start).start..around(changed.end).end;
        is_forwards = !is_forwards;
    })
}

/// What a stretch has added to the flood.
struct Filled {
    /// From the first vector that has changed to the last.
    vectors: Range<usize>,
    /// The changes.
    count: usize,
}

/// Fills each of these vectors in turn.
#[inline(always)]
fn fill_stretch<S: Simd>(
    simd: S,
    view: &View<'_>,
    flooded: &mut [u8],
    vectors: Range<usize>,
    is_forwards: bool,
) -> Filled {
    let (open, steps) = (view.open.as_chunks().0, [view.row_step(), view.longest_step()]);
    // A function of its own keeps its few values in registers.
    simd.vectorize(
        #[inline(always)]
        move || {
            let around = 2 * steps[1].next_multiple_of(VECTOR) + VECTOR;
            let (mut start, mut end, mut count) = (usize::MAX, 0, 0);
            for step in 0..vectors.len() {
                let index = if is_forwards { vectors.start + step } else { vectors.end - 1 - step };
                let around = &mut flooded[index * VECTOR..][..around];
                while fill(simd, &open[index], around, steps) {
                    (start, end, count) = (start.min(index), end.max(index + 1), count + 1);
                    // Only short rows lead on to another row in the same vector.
                    if steps[0] >= VECTOR {
                        break;
                    }
                }
            }
            Filled { vectors: start..end, count }
        },
    )
}

/// Floods the runs of `open` cells that touch the flood. Returns whether there were any.
///
/// Their vector is the middle one of `flooded`. So the bounds are the same in every call, and are
/// checked only once.
#[inline(always)]
fn fill<S: Simd>(
    simd: S,
    open: &[u8; VECTOR],
    flooded: &mut [u8],
    [row, level]: [usize; 2],
) -> bool {
    let load = |bytes: &[u8], at: usize| -> u64x4<S> {
        u8x32::from_slice(simd, &bytes[at..at + VECTOR]).bitcast()
    };
    let at = (flooded.len() - VECTOR) / 2;
    let before = load(flooded, at);
    let left = load(open, 0) & !before;
    let mut entered = (before << 1 | load(flooded, at - 8) >> 63)
        | (before >> 1 | load(flooded, at + 8) << 63)
        | (load(flooded, at - row) | load(flooded, at + row))
        | (load(flooded, at - level) | load(flooded, at + level));
    entered &= left;
    if entered.simd_eq(0).all_true() {
        return false;
    }
    let zero = u64x4::splat(simd, 0);
    loop {
        // Eastwards a carry runs along the cells. Westwards the reach is doubled six times.
        entered |= !(left + entered) & left;
        let mut run = left;
        for doubling in 0..6 {
            entered |= entered >> (1 << doubling) & run;
            run &= run >> (1 << doubling);
        }
        let next_lanes = zero.slide::<3>(entered) >> 63 | entered.slide::<1>(zero) << 63;
        let spilled = next_lanes & left & !entered;
        if spilled.simd_eq(0).all_true() {
            break;
        }
        entered |= spilled;
    }
    (before | entered).to_bytes().store_slice(&mut flooded[at..at + VECTOR]);
    true
}
