//! The search for a small dungeon with narrow fronts: mazes and corridors.
//!
//! Vectors first turn the bitset into a byte per cell, with a bit for each open neighbour and a
//! bit for each side that has been there. Visiting a cell is then one load, and a table queues all
//! its onward neighbours with one store. A cell may be queued more than once, but leads on only
//! the first time.
//!
//! Both sides share one queue, so their fronts alternate in it, and each change of side is a
//! minute. That leaves no branch to mispredict, and a cell costs about ten cycles.

mod map;

use std::hint::select_unpredictable;

use fearless_simd::{Simd, prelude::*, u32x8};
use map::{Map, Pace};

use super::chessboard::{Chessboard, is_black};
use crate::memory::lengthen;
use crate::{Dungeon, Move, OutOfMemory, bits};

/// Bits 0 to 5 of a cell's byte. Opposite directions differ in the lowest bit of their number.
const WAYS: u8 = 0b11_1111;
const SEEN_FROM_START: u8 = 1 << 6;
const SEEN_FROM_EXIT: u8 = 1 << 7;

/// A queued cell: its index, above a byte with its side's mark and the ways that do not lead back.
type Entry = u32;

/// The fewest cells to visit between looks at the queue as a whole.
const STRETCH: usize = 48;

/// For each set of ways, what to add to a cell's index to get the entries that they lead to.
type Onward = [[Entry; 8]; 64];

#[derive(Debug, Default)]
pub(super) struct Walk {
    map: Map,
    /// The table, and the steps along each axis that it was made for.
    onward: Option<([usize; 3], Box<Onward>)>,
    queue: Vec<Entry>,
}

impl Walk {
    /// The grid must have fewer than 2^23 bits.
    #[inline(always)]
    pub(super) fn minutes<S: Simd>(
        &mut self,
        simd: S,
        dungeon: &Dungeon,
        board: &mut Chessboard,
    ) -> Result<Option<u64>, OutOfMemory> {
        let (size, layout) = (dungeon.grid.size, dungeon.grid.layout);
        assert!(layout.bytes(size) < 1 << 20, "the index of a cell must fit in an entry");
        let pace = self.map.draw(simd, dungeon, board)?;
        let stride = if pace == Pace::Single { 1 } else { 2 };
        let onward =
            onward_table(&mut self.onward, [stride, stride * layout.row, stride * layout.level]);

        // An end on the colour that is passed over first steps to its neighbours.
        let (mut tail, mut first_steps) = (0, 0);
        lengthen(&mut self.queue, 2 * Move::ALL.len())?;
        for (end, mark) in [(dungeon.start(), SEEN_FROM_START), (dungeon.exit(), SEEN_FROM_EXIT)] {
            let mut push = |cell| {
                self.queue[tail] = entry(layout.index(cell), mark | WAYS);
                tail += 1;
            };
            if pace == (Pace::Double { on_black: !is_black(end) }) {
                first_steps += 1;
                let neighbours = Move::ALL.into_iter().filter_map(|way| end.step(way, size));
                neighbours.filter(|&cell| dungeon.is_open(cell)).for_each(push);
            } else {
                push(end);
            }
        }
        let steps = search(simd, &mut self.queue, tail, &mut self.map.ways, onward)?;
        Ok(steps.map(|steps| first_steps + stride as u64 * steps))
    }
}

/// The fewest ways from an entry of the start's to one of the exit's.
#[inline(always)]
fn search<S: Simd>(
    simd: S,
    queue: &mut Vec<Entry>,
    mut tail: usize,
    ways: &mut [u8],
    onward: &Onward,
) -> Result<Option<u64>, OutOfMemory> {
    // The fronts begun so far. The first two are where the sides begin, and take no steps.
    let (mut fronts, mut side) = (0, 0);
    // A side with nothing queued has seen all that it can, and has not met the other.
    while queue[..tail].iter().fold(0, |marks, &entry| marks | entry as u8) & !WAYS == !WAYS {
        let stretch = STRETCH.max(4 * tail);
        lengthen(queue, tail + 6 * stretch + 8)?;
        let queue = queue.as_mut_slice();
        for head in 0..stretch {
            if head == tail {
                return Ok(None);
            }
            let queued = queue[head];
            let (cell, mark) = ((queued >> 8) as usize, queued as u8 & !WAYS);
            fronts += u64::from(mark != side);
            side = mark;
            let byte = ways[cell];
            if byte & !WAYS & !mark != 0 {
                return Ok(Some(fronts - 2));
            }
            ways[cell] = byte | mark;
            let exits = select_unpredictable(byte > WAYS, 0, byte & queued as u8);
            let entries =
                u32x8::from_slice(simd, &onward[usize::from(exits & WAYS)]) + entry(cell, mark);
            entries.store_slice(&mut queue[tail..tail + 8]);
            tail += exits.count_ones() as usize;
        }
        queue.copy_within(stretch..tail, 0);
        tail -= stretch;
        if let [first, second] = &mut queue[..tail]
            && (*first ^ *second) as u8 > WAYS
        {
            fronts += follow_corridor(first, ways, onward) + follow_corridor(second, ways, onward);
        }
    }
    Ok(None)
}

#[inline(always)]
fn onward_table(cache: &mut Option<([usize; 3], Box<Onward>)>, steps: [usize; 3]) -> &Onward {
    let (made_for, table) = cache.get_or_insert_with(|| ([0; 3], Box::new([[0; 8]; 64])));
    if std::mem::replace(made_for, steps) != steps {
        for (ways, entries) in table.iter_mut().enumerate() {
            for (next, way) in entries.iter_mut().zip(bits::ones(ways as u64)) {
                let step =
                    if way % 2 == 0 { steps[way / 2].wrapping_neg() } else { steps[way / 2] };
                *next = entry(step, WAYS ^ 1 << (way ^ 1));
            }
        }
    }
    table
}

#[inline(always)]
fn entry(cell: usize, byte: u8) -> Entry {
    (cell as Entry) << 8 | Entry::from(byte)
}

/// Moves a side's only entry on for as long as nobody has been there and it has one way on.
/// Returns the minutes that this took.
#[inline(always)]
fn follow_corridor(front: &mut Entry, ways: &mut [u8], onward: &Onward) -> u64 {
    let (mut cell, mut not_back, mark) =
        ((*front >> 8) as usize, *front as u8 & WAYS, *front as u8 & !WAYS);
    let mut minutes = 0;
    loop {
        let exit = ways[cell] & (not_back | !WAYS);
        if exit > WAYS || !exit.is_power_of_two() {
            *front = entry(cell, mark | not_back);
            return minutes;
        }
        let next = onward[usize::from(exit)][0];
        let step = (next.cast_signed() >> 8) as isize;
        not_back = next as u8;
        // In a straight run the next cell does not depend on this one's byte.
        let straight = exit | (WAYS ^ not_back);
        loop {
            ways[cell] |= mark;
            cell = cell.wrapping_add_signed(step);
            minutes += 1;
            if ways[cell] != straight {
                break;
            }
        }
    }
}
