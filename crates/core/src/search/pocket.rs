//! The search for a dungeon that fits in 128 bits: the whole algorithm, with nothing around it.
//!
//! Each end has a ball, the cells within so many minutes of it. The balls take turns to grow by a
//! minute. They first share a cell when their radii add up to the answer, and a ball that stops
//! growing before then is sealed in. It costs a few instructions per minute.

use crate::Dungeon;
use crate::layout::{Layout, every};

#[inline]
pub(super) fn minutes(dungeon: &Dungeon) -> Option<u64> {
    let Layout { row, level, .. } = dungeon.layout;
    let open = u128::from_le_bytes(*dungeon.grid.first_chunk().expect("a grid has slack"));
    // No rock lies between levels here, so moves by a row must not cross into a first row, or
    // out of one.
    let first_rows = (every(level) << row).wrapping_sub(every(level));
    let grow = |ball: u128| {
        let by_rows = (ball << row & !first_rows) | (ball & !first_rows) >> row;
        (ball | ball << 1 | ball >> 1 | by_rows | ball << level | ball >> level) & open
    };

    let (mut from_start, mut from_exit) = (1u128 << dungeon.start, 1u128 << dungeon.exit);
    let mut minutes = 0;
    loop {
        let (next_start, next_exit) = (grow(from_start), grow(from_exit));
        minutes += 2;
        let met = next_start & next_exit != 0;
        if met | (next_start == from_start) | (next_exit == from_exit) {
            return met.then_some(minutes - u64::from(next_start & from_exit != 0));
        }
        (from_start, from_exit) = (next_start, next_exit);
    }
}
