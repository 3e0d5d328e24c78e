//! A short cut: walk from an end for as long as there is no choice.
//!
//! If no way from that end comes to a junction, the walks are all the routes that there are, and
//! the shortest that reaches the other end is the answer. A straight stretch costs a few instructions
//! for each 512 cells along a row, and about as much for each 16 [`across`] rows.

mod across;

use across::Axis;
use fearless_simd::Simd;

use super::kernel::{KernelResult, Outcome, View};
use crate::bits;
use crate::memory::Buffer;
use crate::prefetch::prefetch;
use crate::vectors::{VECTOR, vectorised};

/// West, east, north, south, up and down. Opposite ways differ in the lowest bit of their number.
type Steps = [isize; 6];

/// How many steps ahead of a corridor that leaves a row the rows are prefetched.
const PREFETCH_STEPS: isize = 8;

pub(super) fn search(view: &View<'_>, [by_rows, by_levels]: &mut [Buffer; 2]) -> KernelResult {
    let (row, level) = (view.layout.row.cast_signed(), view.layout.level.cast_signed());
    let steps = [-1, 1, -row, row, -level, level];
    let ends = [view.west, view.east].map(|end| view.layout.index(end));
    let mut axes = [
        Axis::new(view, [view.row_step(), view.level_step()], by_rows),
        Axis::new(view, [view.level_step(), view.row_step()], by_levels),
    ];
    let mut shortest = None;
    for way in bits::ones(ways_from(view, ends[0])) {
        match vectorised!(view.machine, simd => walk(simd, view, &steps, &mut axes, ends, way))? {
            Outcome::Found(minutes) => shortest = Some(minutes.min(shortest.unwrap_or(minutes))),
            Outcome::Trapped => {}
            Outcome::GaveUp => return Ok(Outcome::GaveUp),
        }
    }
    Ok(shortest.into())
}

/// Follows the corridor that leaves `from` by one way.
#[inline(always)]
fn walk<S: Simd>(
    simd: S,
    view: &View<'_>,
    steps: &Steps,
    axes: &mut [Axis<'_>; 2],
    [from, to]: [usize; 2],
    mut way: usize,
) -> KernelResult {
    let (mut cell, mut minutes) = (from, 0);
    loop {
        let step = steps[way];
        cell = cell.wrapping_add_signed(step);
        minutes += 1;
        let mut ways_on = ways_from(view, cell) & !(1 << (way ^ 1));
        if ways_on == 1 << way {
            let count = match way {
                0 => along_row(simd, view, cell, false),
                1 => along_row(simd, view, cell, true),
                _ => axes[way / 2 - 1].straight_cells(simd, view, cell, way % 2 == 1)?,
            };
            let mut count = count.cast_signed();
            for end in [from, to] {
                let ahead = end.wrapping_sub(cell).cast_signed();
                if (0..count * step.abs()).contains(&(ahead * step.signum())) && ahead % step == 0 {
                    count = ahead / step;
                }
            }
            cell = cell.wrapping_add_signed(count * step);
            minutes += count as u64;
            ways_on = ways_from(view, cell) & !(1 << (way ^ 1));
        }
        if cell == to {
            return Ok(Outcome::Found(minutes));
        }
        if cell == from || ways_on == 0 {
            return Ok(Outcome::Trapped);
        }
        if !ways_on.is_power_of_two() {
            return Ok(Outcome::GaveUp);
        }
        let next = ways_on.trailing_zeros() as usize;
        if way < 2 && next >= 2 {
            prefetch_rows(view, cell, steps[next], steps[if next < 4 { 4 } else { 2 }]);
        }
        way = next;
    }
}

/// Asks for a later row and those beside it, since a corridor that winds to and fro keeps leaving
/// its rows the same way.
#[inline(always)]
fn prefetch_rows(view: &View<'_>, cell: usize, step: isize, aside: isize) {
    for beside in [0, step, aside, -aside] {
        let byte = cell.wrapping_add_signed(PREFETCH_STEPS * step + beside) / 8;
        for at in [byte.wrapping_sub(VECTOR), byte, byte + VECTOR] {
            prefetch(view.open, at);
        }
    }
}

/// A bit for each way that leads to an open cell.
#[inline(always)]
fn ways_from(view: &View<'_>, cell: usize) -> u64 {
    let byte = |at: usize| view.open.get(at).map_or(0, |&byte| u64::from(byte));
    let around = |step: usize| byte((cell / 8).wrapping_sub(step)) | byte(cell / 8 + step) << 8;
    // Each byte holds the neighbour in the same bit as the cell, and a product gathers those bits.
    let across = (around(view.row_step()) | around(view.level_step()) << 16) >> (cell % 8);
    let across = ((across & 0x0101_0101) * 0x0102_0408) >> 24 & 0b1111;
    let along = (byte((cell / 8).wrapping_sub(1)) | view.word(cell / 8) << 8) >> (cell % 8 + 7);
    along & 1 | along >> 1 & 2 | across << 2
}

/// How many cells from `cell` on have a way straight on, and none to a side.
#[inline(always)]
fn along_row<S: Simd>(simd: S, view: &View<'_>, cell: usize, is_eastwards: bool) -> usize {
    // The cells of the first vector that lie behind.
    let behind = if is_eastwards { cell % 8 } else { 7 - cell % 8 };
    let mut at = if is_eastwards { cell / 8 } else { (cell / 8).wrapping_sub(VECTOR - 1) };
    let (mut count, mut counted) = (0, if is_eastwards { !0 << behind } else { !0 >> behind });
    loop {
        let mut stops = if is_eastwards {
            !(view.vector(simd, at) >> 1 | view.vector(simd, at + 8) << 63)
        } else {
            !(view.vector(simd, at) << 1 | view.vector(simd, at.wrapping_sub(8)) >> 63)
        };
        for step in [view.row_step(), view.level_step()] {
            stops |=
                view.vector(simd, at.wrapping_sub(step)) | view.vector(simd, at.wrapping_add(step));
        }
        for index in 0..VECTOR / 8 {
            let stops = stops[if is_eastwards { index } else { VECTOR / 8 - 1 - index }] & counted;
            if stops != 0 {
                let run = if is_eastwards { stops.trailing_zeros() } else { stops.leading_zeros() };
                return count + run as usize - behind;
            }
            (count, counted) = (count + 64, !0);
        }
        at = if is_eastwards { at + VECTOR } else { at.wrapping_sub(VECTOR) };
    }
}
