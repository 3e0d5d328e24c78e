//! The minutes of a front that has only a cell or two in a brick, and is moved on cell by cell.

use std::hint::select_unpredictable;

use super::moves::Moves;
use super::shape::Brick;
use crate::memory::List;
use crate::prefetch::prefetch;
use crate::{OutOfMemory, bits};

/// A cell's bit among the bricks of its colour, and in the lowest byte the ways that it may take.
type CellEntry = u64;

/// After each way, all but the way back.
const ONWARD: [u8; 6] = [!1, !2, !8, !4, !32, !16];

#[derive(Debug, Default)]
pub(super) struct CellQueue {
    /// The fronts of this round, and where each ends.
    entries: List<CellEntry>,
    ends: List<usize>,
}

impl CellQueue {
    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.ends.clear();
    }

    /// Begins with what some bricks of this colour have gained. `open` has the other colour.
    pub(super) fn begin<'a>(
        &mut self,
        moves: &Moves,
        colour: usize,
        open: &[Brick],
        gains: impl Iterator<Item = (usize, &'a Brick)>,
    ) -> Result<(), OutOfMemory> {
        for (word, &cells) in gains.flat_map(|(brick, gained)| (4 * brick..).zip(gained)) {
            for cell in bits::ones(cells).map(|bit| 64 * word + bit) {
                let ways = open_ways(&moves.cell_steps[colour], open.as_flattened(), cell);
                self.entries.push((cell as CellEntry) << 8 | ways)?;
            }
        }
        self.ends.push(self.entries.len())
    }

    /// The cells of all its fronts.
    #[inline(always)]
    pub(super) fn work(&self) -> usize {
        self.entries.len()
    }

    /// The cells that a minute of this round gained. Some may be rock, in place of a cell.
    #[inline(always)]
    pub(super) fn front(&self, minute: usize) -> impl Iterator<Item = usize> {
        self.entries[self.ends.span(minute)].iter().map(|entry| (entry >> 8) as usize)
    }

    /// Adds a minute's cells to `to`, which has this colour, and returns whether there are any.
    /// `open` has the other colour.
    #[inline(always)]
    pub(super) fn step(
        &mut self,
        moves: &Moves,
        colour: usize,
        open: &[Brick],
        to: &mut [Brick],
    ) -> Result<bool, OutOfMemory> {
        let (to, open) = (to.as_flattened_mut(), open.as_flattened());
        let front = self.ends.span(self.ends.len() - 1);
        let (entries, room) = self.entries.and_room(6 * front.len() + 1)?;
        let mut count = 0;
        for &entry in &entries[front] {
            let (cell, mut ways) = ((entry >> 8) as usize, bits::low_byte(entry));
            loop {
                let way = (ways | 1 << 5).trailing_zeros() as usize;
                let next = cell.wrapping_add(moves.cell_steps[1 - colour][cell % 64][way]);
                room[count] = (next as CellEntry) << 8 | CellEntry::from(ONWARD[way]);
                count += usize::from(ways != 0);
                ways &= ways.wrapping_sub(1);
                if ways == 0 {
                    break;
                }
            }
        }
        // The front is too short to look ahead in, so the axes take turns to be prefetched.
        let [columns, levels] = moves.dilations[0].strides;
        let ahead = 4 * [2, columns, levels][self.ends.len() / 2 % 3];
        // A cell that has been reached before gives its place to one of the last brick.
        let rock = (64 * (to.len() - 1)) as CellEntry;
        for entry in &mut room[..count] {
            let cell = (*entry >> 8) as usize;
            for word in [cell / 64 + ahead, (cell / 64).wrapping_sub(ahead)] {
                prefetch(open, word);
                prefetch(to, word);
            }
            let onward = *entry & (open_ways(&moves.cell_steps[colour], open, cell) | !0xff);
            let (word, mask) = (&mut to[cell / 64], 1 << (cell % 64));
            *entry = select_unpredictable(*word & mask == 0, onward, rock << 8);
            *word |= mask;
        }
        self.entries.advance(count);
        self.ends.push(self.entries.len())?;
        Ok(count > 0)
    }
}

/// A bit for each way from a cell that leads to an open one.
#[inline(always)]
fn open_ways(steps: &[[usize; 6]; 64], open: &[u64], cell: usize) -> u64 {
    let is_open = |next: usize| open.get(next / 64).map_or(0, |word| word >> (next % 64) & 1);
    let mut ways = is_open(cell);
    for (way, &step) in (1..).zip(&steps[cell % 64][1..]) {
        ways |= is_open(cell.wrapping_add(step)) << way;
    }
    ways
}
