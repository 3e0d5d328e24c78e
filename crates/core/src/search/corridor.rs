//! A short cut: walk from an end for as long as there is no choice.
//!
//! If no way from that end comes to a junction, the walks are all the routes that there are, and
//! the shortest that reaches the other end is the answer. It needs no memory. A straight stretch
//! costs a few instructions for each cell, or along a row for each 56 cells.

use super::kernel::{Outcome, View};
use crate::bits;
use crate::vectors::vectorised;

/// West, east, north, south, up and down. Opposite ways differ in the lowest bit of their number.
type Steps = [isize; 6];

/// A run along a row that is this long may go on in the next word.
const STRIDE: usize = 56;

pub(super) fn search(view: &View<'_>) -> Outcome {
    let (row, level) = (view.layout.row.cast_signed(), view.layout.level.cast_signed());
    let steps = [-1, 1, -row, row, -level, level];
    let ends = [view.west, view.east].map(|end| view.layout.index(end));
    let mut shortest = None;
    for way in bits::ones(ways_from(view, &steps, ends[0])) {
        match vectorised!(view.machine, _ => walk(view, &steps, ends, way)) {
            Outcome::Found(minutes) => shortest = Some(minutes.min(shortest.unwrap_or(minutes))),
            Outcome::Trapped => {}
            Outcome::GaveUp => return Outcome::GaveUp,
        }
    }
    shortest.into()
}

/// Follows the corridor that leaves `from` by one way.
#[inline(always)]
fn walk(view: &View<'_>, steps: &Steps, [from, to]: [usize; 2], mut way: usize) -> Outcome {
    let (mut cell, mut minutes) = (from, 0);
    loop {
        let step = steps[way];
        cell = cell.wrapping_add_signed(step);
        minutes += 1;
        let mut ways_on = ways_from(view, steps, cell) & !(1 << (way ^ 1));
        if ways_on == 1 << way {
            let mut count = straight_cells(view, cell, way).cast_signed();
            for end in [from, to] {
                let ahead = end.wrapping_sub(cell).cast_signed();
                if (0..count * step.abs()).contains(&(ahead * step.signum())) && ahead % step == 0 {
                    count = ahead / step;
                }
            }
            cell = cell.wrapping_add_signed(count * step);
            minutes += count as u64;
            ways_on = ways_from(view, steps, cell) & !(1 << (way ^ 1));
        }
        if cell == to {
            return Outcome::Found(minutes);
        }
        if cell == from || ways_on == 0 {
            return Outcome::Trapped;
        }
        if !ways_on.is_power_of_two() {
            return Outcome::GaveUp;
        }
        way = ways_on.trailing_zeros() as usize;
    }
}

/// A bit for each way that leads to an open cell.
#[inline(always)]
fn ways_from(view: &View<'_>, steps: &Steps, cell: usize) -> u64 {
    let is_open = |&step: &isize| {
        let neighbour = cell.wrapping_add_signed(step);
        view.open.get(neighbour / 8).map_or(0, |&byte| u64::from(byte >> (neighbour % 8) & 1))
    };
    steps.iter().rev().fold(0, |ways, step| ways << 1 | is_open(step))
}

/// How many cells from `cell` on have a way straight on, and none to a side. It may count too few.
#[inline(always)]
fn straight_cells(view: &View<'_>, cell: usize, way: usize) -> usize {
    let (row, level) = (view.row_step().cast_signed(), view.level_step().cast_signed());
    match way {
        0 | 1 => along_row(view, cell, way == 1),
        2 => across_rows(view, cell, -row, level),
        3 => across_rows(view, cell, row, level),
        4 => across_rows(view, cell, -level, row),
        _ => across_rows(view, cell, level, row),
    }
}

#[inline(always)]
fn along_row(view: &View<'_>, mut cell: usize, is_eastwards: bool) -> usize {
    let (first, row, level) = (cell, view.row_step(), view.level_step());
    // A word that began before the grid would hide the open cells in it, so bytes are taken from
    // the start of the row at the earliest.
    let row_start = cell / view.layout.row * row;
    loop {
        let byte =
            if is_eastwards { cell / 8 } else { (cell / 8).saturating_sub(7).max(row_start) };
        let beside = |step: usize| view.word(byte.wrapping_sub(step)) | view.word(byte + step);
        let (open, closed) = (view.word(byte), !(beside(row) | beside(level)));
        let bit = cell - 8 * byte;
        let run = if is_eastwards {
            ((open >> 1 & closed) >> bit).trailing_ones() as usize
        } else {
            ((open << 1 & closed) << (63 - bit)).leading_ones() as usize
        };
        cell = if is_eastwards { cell + run } else { cell - run };
        if run < STRIDE {
            return cell.abs_diff(first);
        }
    }
}

/// `step` leads on, and `aside` to the rows on either side. Both are in bytes.
#[inline(always)]
fn across_rows(view: &View<'_>, cell: usize, step: isize, aside: isize) -> usize {
    // The word begins with the cell's western neighbour, unless it is the first of its row.
    let mut byte = (cell - usize::from(!cell.is_multiple_of(view.layout.row))) / 8;
    let bit = 1u64 << (cell - 8 * byte);
    let (mut count, mut here) = (0, view.word(byte));
    loop {
        let word = |step: isize| view.word(byte.wrapping_add_signed(step));
        let ahead = word(step);
        if here & (bit << 1 | bit >> 1) | (word(aside) | word(-aside) | !ahead) & bit != 0 {
            return count;
        }
        (byte, here, count) = (byte.wrapping_add_signed(step), ahead, count + 1);
    }
}
