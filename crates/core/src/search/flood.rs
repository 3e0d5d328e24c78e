//! A short cut: is the start sealed off from the exit?
//!
//! A flood that does not count minutes can fill a whole run of open cells at once. Passes go
//! forwards and backwards over the rows whose neighbours have changed. If nothing changes any more,
//! the flood is all that the start can reach, so an exit outside it cannot be reached. If it gets to
//! the exit, or runs out of its budget of passes and rows, nothing is concluded.

use super::policy::Budgets;
use super::straight::run_on;
use crate::memory::{Buffer, lengthen};
use crate::{Dungeon, OutOfMemory, Position, bits};

#[derive(Debug, Default)]
pub(super) struct Flood {
    /// For each row, whether a row next to it has changed since it was last filled.
    is_stale: Vec<bool>,
    entered: Vec<u64>,
}

impl Flood {
    /// `memory` is only borrowed, from the search that would come next.
    #[inline(always)]
    pub(super) fn proves_trapped(
        &mut self,
        budgets: &Budgets,
        dungeon: &Dungeon,
        memory: &mut Buffer,
        parallel: bool,
    ) -> Result<bool, OutOfMemory> {
        let (size, layout, grid) = (dungeon.grid.size, dungeon.grid.layout, &*dungeon.grid.bits);
        let (rows, words) = (size.levels * size.rows, size.columns / 64 + 1);
        memory.reset(rows * words * 8)?;
        if parallel {
            memory.touch_in_parallel();
        }
        let wet: &mut [u64] = bytemuck::cast_slice_mut(memory);
        lengthen(&mut self.is_stale, rows)?;
        lengthen(&mut self.entered, words)?;
        let (is_stale, entered) = (&mut self.is_stale[..rows], &mut self.entered[..words]);
        let [(start_row, start), (exit_row, exit)] = [dungeon.start(), dungeon.exit()]
            .map(|end| (end.level * size.rows + end.row, end.column));
        is_stale.fill(false);
        is_stale[start_row] = true;

        let mut budget = budgets.flood_fills * rows;
        for pass in 0..budgets.flood_passes {
            for step in 0..rows {
                let row = if pass % 2 == 0 { step } else { rows - 1 - step };
                if !std::mem::take(&mut is_stale[row]) {
                    continue;
                }
                // A row stands in for any neighbour that it lacks.
                let first = Position::new(row / size.rows, row % size.rows, 0);
                let neighbours = [
                    row - usize::from(first.row > 0),
                    row + usize::from(first.row + 1 < size.rows),
                    row.checked_sub(size.rows).unwrap_or(row),
                    if row + size.rows < rows { row + size.rows } else { row },
                ];
                let cells = |row: usize| &wet[row * words..][..words];
                let (north, south, up, down) = (
                    cells(neighbours[0]),
                    cells(neighbours[1]),
                    cells(neighbours[2]),
                    cells(neighbours[3]),
                );
                for word in 0..words {
                    entered[word] = north[word] | south[word] | up[word] | down[word];
                }
                entered[start / 64] |= u64::from(row == start_row) << (start % 64);
                if fill_row(
                    &grid[layout.index(first) / 8..],
                    entered,
                    &mut wet[row * words..][..words],
                ) {
                    neighbours.into_iter().for_each(|other| is_stale[other] |= other != row);
                }
                if budget == 0 || wet[exit_row * words + exit / 64] >> (exit % 64) & 1 != 0 {
                    return Ok(false);
                }
                budget -= 1;
            }
            if !is_stale.contains(&true) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Wets every run of open cells that is entered anywhere. Returns whether a dry cell got wet.
#[inline(always)]
fn fill_row(open: &[u8], entered: &[u64], wet: &mut [u64]) -> bool {
    let (mut gained, mut carry) = (0, 0);
    for (word, (wet, entered)) in wet.iter_mut().zip(entered).enumerate() {
        let open = bits::word(open, 8 * word);
        let fresh = run_on(open, (entered | carry) & open & !*wet);
        (*wet, gained, carry) = (*wet | fresh, gained | fresh, fresh >> 63);
    }
    if gained == 0 {
        return false;
    }
    // No carry runs downwards, so the reach is doubled six times instead.
    for (word, wet) in wet.iter_mut().enumerate().rev() {
        let mut open = bits::word(open, 8 * word);
        *wet |= carry << 63 & open;
        if *wet >> 1 & open & !*wet != 0 {
            for doubling in 0..6 {
                *wet |= *wet >> (1 << doubling) & open;
                open &= open >> (1 << doubling);
            }
        }
        carry = *wet & 1;
    }
    true
}
