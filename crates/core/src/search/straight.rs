//! A short cut: is there a route that never moves away from the exit?
//!
//! No route is shorter than the Manhattan distance, and a route that only ever approaches the exit
//! has exactly that length. So if one exists, that is the answer; if not, nothing is concluded.
//!
//! One sweep of the box between the ends decides it. A row is entered from the two rows before it,
//! and an addition's carry runs along its open cells. The budget is that one sweep, a few
//! instructions per 64 cells, and it ends as soon as a whole slice of the box is out of reach.

use crate::memory::lengthen;
use crate::{Dungeon, OutOfMemory, bits};

#[derive(Debug, Default)]
pub(super) struct Sweep {
    /// The cells reached in each row of the latest slice.
    reached: Vec<u64>,
}

/// One of the two axes across the rows.
struct Span {
    moves: usize,
    /// The bytes to the next row on the way.
    step: isize,
}

impl Span {
    fn new(from: usize, to: usize, stride_bits: usize) -> Self {
        let step = (stride_bits / 8).cast_signed();
        Self { moves: from.abs_diff(to), step: if from < to { step } else { -step } }
    }
}

impl Sweep {
    pub(super) fn minutes(&mut self, dungeon: &Dungeon) -> Result<Option<u64>, OutOfMemory> {
        let (grid, layout) = (&*dungeon.grid.bits, dungeon.grid.layout);
        // Routes can be reversed, and carries run towards higher columns.
        let mut ends = [dungeon.start(), dungeon.exit()];
        ends.sort_by_key(|end| end.column);
        let [from, to] = ends;
        let mut spans = [
            Span::new(from.row, to.row, layout.row),
            Span::new(from.level, to.level, layout.level),
        ];
        spans.sort_by_key(|span| span.moves);
        let [inner, outer] = spans;

        let last_bit = to.column - from.column + from.column % 8;
        let words = last_bit / 64 + 1;
        let len = (inner.moves + 1) * words;
        lengthen(&mut self.reached, len)?;
        let reached = &mut self.reached[..len];
        reached.fill(0);
        reached[0] = 1 << (from.column % 8);

        let mut slice = layout.index(from) / 8;
        for _ in 0..=outer.moves {
            let any = match words {
                1 => sweep_narrow(grid, slice, inner.step, reached),
                _ => sweep_wide(grid, slice, inner.step, reached, words),
            };
            if any == 0 {
                return Ok(None);
            }
            slice = slice.wrapping_add_signed(outer.step);
        }
        let arrived = reached[len - 1] >> (last_bit % 64) & 1 != 0;
        Ok(arrived.then_some((outer.moves + inner.moves + to.column - from.column) as u64))
    }
}

/// Extends each entered cell to the end of its run of open cells. The rock after each row stops it.
#[inline(always)]
pub(super) fn run_on(open: u64, entered: u64) -> u64 {
    ((open.wrapping_add(entered) ^ open) | entered) & open
}

fn sweep_narrow(grid: &[u8], mut row: usize, step: isize, reached: &mut [u64]) -> u64 {
    let (mut before, mut any) = (0, 0);
    for cells in reached {
        let open = bits::word(grid, row);
        before = run_on(open, (before | *cells) & open);
        *cells = before;
        any |= before;
        row = row.wrapping_add_signed(step);
    }
    any
}

fn sweep_wide(grid: &[u8], mut row: usize, step: isize, reached: &mut [u64], words: usize) -> u64 {
    let mut any = 0;
    for first in (0..reached.len()).step_by(words) {
        let before = first.saturating_sub(words);
        let mut carry = 0;
        for word in 0..words {
            let open = bits::word(grid, row + 8 * word);
            let cells =
                run_on(open, (reached[before + word] | reached[first + word] | carry) & open);
            reached[first + word] = cells;
            any |= cells;
            carry = cells >> 63;
        }
        row = row.wrapping_add_signed(step);
    }
    any
}
