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
use map::{Map, Stride};

use super::chessboard::{Chessboard, is_black};
use super::kernel::{KernelResult, Outcome, View};
use crate::memory::lengthen;
use crate::vectors::vectorised;
use crate::{Move, bits};

/// Bits 0 to 5 of a cell's byte. Opposite directions differ in the lowest bit of their number.
const WAYS: u8 = 0b11_1111;
const SEEN_FROM_WEST: u8 = 1 << 6;
const SEEN_FROM_EAST: u8 = 1 << 7;

/// A queued cell: its index, above a byte with its side's mark and the ways that do not lead back.
type Entry = u32;

/// The fewest cells to visit between looks at the queue as a whole.
const STRETCH: usize = 48;

/// For each set of ways, what to add to a cell's index to get the entries that they lead to.
type Onward = [[Entry; 8]; 64];

#[derive(Debug, Default)]
pub(super) struct MazeSearch {
    map: Map,
    /// The table, and the steps along each axis that it was made for.
    onward: Option<([usize; 3], Box<Onward>)>,
    queue: Vec<Entry>,
}

impl MazeSearch {
    /// It gives up if more than `widest` cells are queued, or the grid has 2^23 bits or more.
    pub(super) fn search(
        &mut self,
        view: &View<'_>,
        widest: usize,
        board: &mut Chessboard,
    ) -> KernelResult {
        if view.open.len() >= 1 << 20 {
            return Ok(Outcome::GaveUp);
        }
        let layout = view.layout;
        let stride = vectorised!(view.machine, simd => self.map.draw(simd, view, board))?;
        let cells = if stride == Stride::Single { 1 } else { 2 };
        let onward =
            onward_table(&mut self.onward, [cells, cells * layout.row, cells * layout.level]);

        // An end on the colour that is passed over first steps to its neighbours.
        let (mut tail, mut first_steps) = (0, 0);
        lengthen(&mut self.queue, 2 * Move::ALL.len())?;
        for (end, mark) in [(view.west, SEEN_FROM_WEST), (view.east, SEEN_FROM_EAST)] {
            let mut push = |cell| {
                self.queue[tail] = entry(cell, mark | WAYS);
                tail += 1;
            };
            if stride == (Stride::Double { on_black: !is_black(end) }) {
                first_steps += 1;
                let neighbours = end.neighbours(view.size).map(|cell| layout.index(cell));
                neighbours.filter(|&cell| bits::get(view.open, cell)).for_each(push);
            } else {
                push(layout.index(end));
            }
        }
        let (queue, ways) = (&mut self.queue, &mut *self.map.ways);
        Ok(
            match vectorised!(view.machine, simd => walk(simd, queue, tail, widest, ways, onward))?
            {
                Outcome::Found(steps) => Outcome::Found(first_steps + cells as u64 * steps),
                other => other,
            },
        )
    }
}

/// The fewest ways from an entry of one side to an entry of the other.
#[inline(always)]
fn walk<S: Simd>(
    simd: S,
    queue: &mut Vec<Entry>,
    mut tail: usize,
    widest: usize,
    ways: &mut [u8],
    onward: &Onward,
) -> KernelResult {
    // The fronts begun so far. The first two are where the sides begin, and take no steps.
    let (mut fronts, mut side) = (0, 0);
    // A side with nothing queued has seen all that it can, and has not met the other.
    while queue[..tail].iter().fold(0, |marks, &entry| marks | entry as u8) & !WAYS == !WAYS {
        if tail > widest {
            return Ok(Outcome::GaveUp);
        }
        let stretch = STRETCH.max(4 * tail);
        lengthen(queue, tail + 6 * stretch + 8)?;
        let queue = queue.as_mut_slice();
        for head in 0..stretch {
            if head == tail {
                return Ok(Outcome::Trapped);
            }
            let queued = queue[head];
            let (cell, mark) = ((queued >> 8) as usize, queued as u8 & !WAYS);
            fronts += u64::from(mark != side);
            side = mark;
            let byte = ways[cell];
            if byte & !WAYS & !mark != 0 {
                return Ok(Outcome::Found(fronts - 2));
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
    Ok(Outcome::Trapped)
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
