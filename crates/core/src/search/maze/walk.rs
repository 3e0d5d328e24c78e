//! The breadth-first search of a [map](super::map), from both ends in one queue.
//!
//! Visiting a node is one load, and a table queues all its onward neighbours with one store. A node
//! may be queued more than once, but leads on only the first time. The sides' fronts alternate in
//! the queue, so each change of side is a step. That leaves no branch to mispredict.
//!
//! In a wide passage most cells would be queued twice or more. So, as in jump point search, a route
//! does not turn on to an earlier axis if it could have taken that way one cell before. No distance
//! is lost by that. Of the moves by which shortest routes enter a cell, take one on the latest axis.
//! If it were refused, it could be swapped with the move before it, which is on a later axis still.

use fearless_simd::{Simd, prelude::*, u64x4};

use super::map::Map;
use crate::memory::lengthen;
use crate::prefetch::prefetch;
use crate::search::kernel::{KernelResult, Outcome};

/// Bits 0 to 5 of a node's byte. Opposite directions differ in the lowest bit of their number.
const WAYS: u8 = 0b11_1111;
/// The mark of a side takes the place of the ways in each node that it visits.
pub(super) const MARKS: [u8; 2] = [1 << 6, 1 << 7];

/// The fewest entries to queue between looks at the queue as a whole.
const STRETCH: usize = 96;

/// Following a corridor beats the queue while its straight runs are this long on average.
const RUN: u64 = 3;

/// A larger map than this does not fit in the second-level cache.
const CACHED_BYTES: usize = 1 << 20;

/// A queued node: its index, above a byte with the other side's mark and the ways that it may take.
pub(super) type Entry = u64;

#[inline(always)]
fn entry(node: usize, byte: u8) -> Entry {
    (node as Entry) << 8 | Entry::from(byte)
}

/// The entry with which a side begins.
pub(super) fn first_entry(node: usize, mark: u8) -> Entry {
    entry(node, !mark)
}

/// A row for each set of ways, with a lane for each way in it.
type Table = [[Entry; 8]; 64];

/// The ways along earlier axes than each way.
static EARLIER: Table = table([0, 0, 0b11, 0b11, 0b1111, 0b1111]);

const fn table(by_way: [Entry; 6]) -> Table {
    let mut table = [[0; 8]; 64];
    let mut ways = 1usize;
    while ways < 64 {
        // The row is that of the same set without its last way, and that way.
        let last = ways.ilog2() as usize;
        table[ways] = table[ways ^ 1 << last];
        table[ways][ways.count_ones() as usize - 1] = by_way[last];
        ways += 1;
    }
    table
}

/// What to add to a node to get the entries that its ways lead to.
#[derive(Debug)]
#[repr(align(64))]
pub(super) struct Onward {
    entries: Table,
    pub(super) steps: [usize; 3],
}

impl Onward {
    pub(super) fn new(steps: [usize; 3]) -> Self {
        let by_way = std::array::from_fn(|way| {
            let step = if way % 2 == 0 { steps[way / 2].wrapping_neg() } else { steps[way / 2] };
            entry(step, WAYS ^ 1 << (way ^ 1))
        });
        Self { entries: table(by_way), steps }
    }
}

/// One search, and the memory that it works in.
pub(super) struct Walk<'a> {
    pub(super) ways: &'a mut [u8],
    pub(super) onward: &'a Onward,
    pub(super) queue: &'a mut Vec<Entry>,
    /// The entries in the queue.
    pub(super) len: usize,
    /// It gives up with more than this.
    pub(super) widest: usize,
}

impl Walk<'_> {
    /// The fewest steps from an entry of one side to an entry of the other.
    #[inline(always)]
    pub(super) fn meet<S: Simd>(self, simd: S, map: &Map) -> KernelResult {
        // Two steps on a lattice cannot be swapped: a wall may stand between two open nodes.
        match map.lattice {
            None => self.run::<S, true, false>(simd),
            Some(_) if map.len <= CACHED_BYTES => self.run::<S, false, false>(simd),
            Some(_) => self.run::<S, false, true>(simd),
        }
    }

    #[inline(always)]
    fn run<S: Simd, const PRUNES: bool, const PREFETCHES: bool>(self, simd: S) -> KernelResult {
        let Self { ways, onward, queue, len: mut tail, widest } = self;
        // The fronts begun after the first. The second, too, is where a side begins.
        let (mut fronts, mut previous) = (0, queue[0]);
        // A side with nothing queued has seen all that it can, and has not met the other.
        while queue[..tail].iter().fold(WAYS, |marks, &entry| marks | entry as u8) == u8::MAX {
            if tail > widest {
                return Ok(Outcome::GaveUp);
            }
            let len = STRETCH.max(8 * tail) + 8;
            lengthen(queue, len)?;
            let queue = &mut queue[..len];
            let (mut head, last) = (0, queue.len().checked_sub(8).expect("room for a row"));
            while tail <= last
                && let Some(&queued) = queue[..tail].get(head)
            {
                let node = (queued >> 8) as usize;
                if PREFETCHES {
                    for step in &onward.steps[1..] {
                        prefetch(ways, node.wrapping_sub(*step));
                        prefetch(ways, node + step);
                    }
                }
                fronts += (queued ^ previous) >> 6 & 1;
                previous = queued;
                let byte = std::mem::replace(&mut ways[node], !(queued as u8 | WAYS));
                let exits = usize::from(byte & queued as u8);
                // Only the other side's mark takes it past the table.
                let Some(steps) = onward.entries.get(exits) else {
                    return Ok(Outcome::Found(fronts - 1));
                };
                let (count, room) = (exits.count_ones() as usize, &mut queue[tail..][..8]);
                for lane in [0, 4] {
                    let lanes = |row: &[Entry; 8]| u64x4::from_slice(simd, &row[lane..lane + 4]);
                    let mut entries = lanes(steps) + (queued & !Entry::from(WAYS));
                    if PRUNES {
                        entries &= !(lanes(&EARLIER[exits]) & Entry::from(byte));
                    }
                    entries.store_slice(&mut room[lane..lane + 4]);
                    if count <= 4 {
                        break;
                    }
                }
                (head, tail) = (head + 1, tail + count);
            }
            queue.copy_within(head..tail, 0);
            tail -= head;
            if let [first, second] = &mut queue[..tail]
                && (*first ^ *second) as u8 > WAYS
            {
                fronts +=
                    follow_corridor(first, ways, onward) + follow_corridor(second, ways, onward);
            }
        }
        Ok(Outcome::Trapped)
    }
}

/// Moves a side's only entry on for as long as nobody has been there, it has one way on, and it
/// seldom turns. Returns the steps that this took.
#[inline(always)]
fn follow_corridor(front: &mut Entry, ways: &mut [u8], onward: &Onward) -> u64 {
    let (mut node, mut allowed) = ((*front >> 8) as usize, *front as u8 & WAYS);
    let mark = !(*front as u8 | WAYS);
    let (mut steps, mut runs) = (0, 0);
    loop {
        let exit = ways[node] & allowed;
        if !exit.is_power_of_two() || RUN * runs > RUN + steps {
            *front = entry(node, !(mark | WAYS) | allowed);
            return steps;
        }
        let next = onward.entries[usize::from(exit)][0];
        let step = (next.cast_signed() >> 8) as isize;
        allowed = next as u8;
        // Within a straight run the next node does not depend on this one's byte. Nobody can enter
        // it but by its first node or its last, so only those are marked.
        let straight = exit | (WAYS ^ allowed);
        ways[node] = mark;
        loop {
            node = node.wrapping_add_signed(step);
            steps += 1;
            if ways[node] != straight {
                break;
            }
        }
        ways[node.wrapping_sub(step.cast_unsigned())] = mark;
        runs += 1;
    }
}
