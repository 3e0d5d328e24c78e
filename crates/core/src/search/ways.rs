//! The search for a small dungeon with narrow fronts: mazes and corridors.
//!
//! Vectors first turn the bitset into a byte per cell, with a bit for each open neighbour and a
//! bit for each side that has been there. Visiting a cell is then one load, and a table puts all
//! its onward neighbours on the next front with one store and no branch. A cell may be put there
//! more than once, but leads on only the first time. It costs a few cycles per cell visited.

use fearless_simd::{Simd, mask8x64, prelude::*, u8x64, u32x8};

use crate::layout::{Layout, SLACK};
use crate::memory::{Buffer, lengthen};
use crate::{Dungeon, OutOfMemory, bits};

/// Bits 0 to 5 of a cell's byte. Opposite directions differ in the lowest bit of their number.
const WAYS: u8 = 0b11_1111;
const SEEN_FROM_START: u8 = 1 << 6;
const SEEN_FROM_EXIT: u8 = 1 << 7;

/// A cell on a front: its index, above a byte with the ways that do not lead straight back.
type Entry = u32;

/// For each set of ways, what to add to a cell's index to get the entries that they lead to.
type Onward = [[Entry; 8]; 64];

#[derive(Debug, Default)]
pub(super) struct Walk {
    /// The grid with rock before and after it.
    open: Buffer,
    ways: Buffer,
    onward: Option<(Layout, Box<Onward>)>,
    fronts: [[Vec<Entry>; 2]; 2],
}

struct Front<'a> {
    now: &'a mut Vec<Entry>,
    next: &'a mut Vec<Entry>,
    len: usize,
    mark: u8,
}

impl Walk {
    /// The grid must have fewer than 2^24 bits.
    #[inline(always)]
    pub(super) fn minutes<S: Simd>(
        &mut self,
        simd: S,
        dungeon: &Dungeon,
    ) -> Result<Option<u64>, OutOfMemory> {
        self.find_ways(simd, dungeon)?;
        let onward = onward_table(&mut self.onward, dungeon.layout);
        let ways = &mut *self.ways;
        let [first, second] = &mut self.fronts;
        let mut from_start = Front::new(first, dungeon.start, SEEN_FROM_START)?;
        let mut from_exit = Front::new(second, dungeon.exit, SEEN_FROM_EXIT)?;
        from_start.visit(simd, ways, onward)?;
        from_exit.visit(simd, ways, onward)?;

        // The radii of the two balls add up to this, and they have no cell in common.
        let mut minutes = 0;
        while from_start.len != 0 && from_exit.len != 0 {
            for front in [&mut from_start, &mut from_exit] {
                if front.len == 1 {
                    minutes += front.follow_corridor(ways, onward);
                }
                minutes += 1;
                if front.visit(simd, ways, onward)? {
                    return Ok(Some(minutes));
                }
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn find_ways<S: Simd>(&mut self, simd: S, dungeon: &Dungeon) -> Result<(), OutOfMemory> {
        let (row, level) = (dungeon.layout.row / 8, dungeon.layout.level / 8);
        let words = (dungeon.layout.bytes(dungeon.size) - SLACK).div_ceil(8);
        assert!(words * 64 < 1 << 24, "the index of a cell must fit in an entry");
        let margin = level + 8;
        self.open.reset(words * 8 + 2 * margin)?;
        self.open[margin..][..words * 8].copy_from_slice(&dungeon.grid[..words * 8]);
        self.ways.reuse(words * 64)?;

        let open = |from: usize| &self.open[from..].as_chunks::<8>().0[..words];
        let (before, after) = (open(margin - 1), open(margin + 1));
        let across =
            [open(margin - row), open(margin + row), open(margin - level), open(margin + level)];
        let (here, ways) = (open(margin), &mut self.ways.as_chunks_mut::<64>().0[..words]);
        for i in 0..words {
            let word = |words: &[[u8; 8]]| u64::from_le_bytes(words[i]);
            let neighbours = [
                word(here) << 1 | word(before) >> 7 & 1,
                word(here) >> 1 | word(after) >> 56 << 63,
                word(across[0]),
                word(across[1]),
                word(across[2]),
                word(across[3]),
            ];
            let mut bytes = u8x64::splat(simd, 0);
            for (way, open) in neighbours.into_iter().enumerate() {
                bytes = mask8x64::from_bitmask(simd, open).select(bytes + (1 << way), bytes);
            }
            bytes.store_slice(&mut ways[i]);
        }
        Ok(())
    }
}

#[inline(always)]
fn onward_table(cache: &mut Option<(Layout, Box<Onward>)>, layout: Layout) -> &Onward {
    let stale = Layout { row: 0, ..layout };
    let (made_for, table) = cache.get_or_insert_with(|| (stale, Box::new([[0; 8]; 64])));
    if std::mem::replace(made_for, layout) != layout {
        for (ways, entries) in table.iter_mut().enumerate() {
            for (entry, way) in entries.iter_mut().zip(bits::ones(ways as u64)) {
                let step = ([1, layout.row, layout.level][way / 2] as Entry) << 8;
                let not_back = WAYS ^ 1 << (way ^ 1);
                *entry =
                    if way % 2 == 0 { step.wrapping_neg() } else { step } | Entry::from(not_back);
            }
        }
    }
    table
}

impl<'a> Front<'a> {
    #[inline(always)]
    fn new(
        [now, next]: &'a mut [Vec<Entry>; 2],
        cell: usize,
        mark: u8,
    ) -> Result<Self, OutOfMemory> {
        lengthen(now, 1)?;
        now[0] = (cell as Entry) << 8 | Entry::from(WAYS);
        Ok(Self { now, next, len: 1, mark })
    }

    /// Visits the cells of the front and moves on to their neighbours. Returns whether the other
    /// side had been to one of them.
    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        ways: &mut [u8],
        onward: &Onward,
    ) -> Result<bool, OutOfMemory> {
        lengthen(self.next, 6 * self.len + 8)?;
        let (next, mut len, mut marks) = (self.next.as_mut_slice(), 0, 0);
        for &entry in &self.now[..self.len] {
            let byte = &mut ways[(entry >> 8) as usize];
            let exits = std::hint::select_unpredictable(
                *byte & self.mark == 0,
                *byte & entry as u8 & WAYS,
                0,
            );
            marks |= *byte;
            *byte |= self.mark;
            let entries = u32x8::from_slice(simd, &onward[usize::from(exits)]) + (entry & !0xff);
            entries.store_slice(&mut next[len..len + 8]);
            len += exits.count_ones() as usize;
        }
        std::mem::swap(&mut self.now, &mut self.next);
        self.len = len;
        Ok(marks & !WAYS & !self.mark != 0)
    }

    /// Moves a front of one cell on for as long as nobody has been there and it has one way on.
    /// Returns the minutes that this took.
    #[inline(always)]
    fn follow_corridor(&mut self, ways: &mut [u8], onward: &Onward) -> u64 {
        let (mut cell, mut not_back) = ((self.now[0] >> 8) as usize, self.now[0] as u8);
        let mut minutes = 0;
        loop {
            let exit = ways[cell] & (not_back | !WAYS);
            if exit > WAYS || !exit.is_power_of_two() {
                self.now[0] = (cell as Entry) << 8 | Entry::from(not_back);
                return minutes;
            }
            let entry = onward[usize::from(exit)][0];
            let step = (entry.cast_signed() >> 8) as isize;
            not_back = entry as u8;
            // In a straight run the next cell does not depend on this one's byte.
            let straight = exit | (WAYS ^ not_back);
            loop {
                ways[cell] |= self.mark;
                cell = cell.wrapping_add_signed(step);
                minutes += 1;
                if ways[cell] != straight {
                    break;
                }
            }
        }
    }
}
