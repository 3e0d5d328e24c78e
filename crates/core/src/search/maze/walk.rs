//! The breadth-first search of a [map](super::map), from both ends in one queue.
//!
//! Visiting a node is one load, and a table queues all its onward neighbours with one store. A node
//! may be queued more than once, but leads on only the first time. An entry carries its own
//! distance, so no loop ends with a front. That leaves no branch to mispredict.
//!
//! In a wide passage most cells would be queued twice or more. So, as in jump point search, a route
//! does not turn on to an earlier axis if it could have taken that way one cell before. No distance
//! is lost by that. Of the moves by which shortest routes enter a cell, take one on the latest axis.
//! If it were refused, it could be swapped with the move before it, which is on a later axis still.
//!
//! For a route, only one side walks, and each node keeps the way by which it was first entered. The
//! queue takes the ways of a node in order, so those lead back along the first of the shortest routes.
//! That one never takes a turn that it could have taken earlier, so it is not pruned.

use std::hint::select_unpredictable;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u64x4};

use super::MazeBudget;
use super::map::Map;
use crate::bits::low_byte;
use crate::memory::lengthen;
use crate::prefetch::prefetch;
use crate::search::kernel::{Conclusion, KernelResult};

/// Bits 0 to 5 of a node's byte. Opposite directions differ in the lowest bit of their number.
const WAYS: u8 = 0b11_1111;
/// The mark of a side takes the place of the ways in each node that it visits.
pub(super) const MARKS: [u8; 2] = [1 << 6, 1 << 7];

/// The fewest entries to queue between looks at the queue as a whole.
const STRETCH: usize = 96;

/// A queued node. From the top: 32 bits of its index, 24 of its depth, and a byte with the other
/// side's mark and the ways that it may take. The depth counts from the head of the queue as the
/// stretch began.
pub(super) type Entry = u64;

/// The most nodes that entries can tell apart.
pub(super) const MOST_NODES: usize = u32::MAX as usize;

/// One step of depth, and all its bits.
const DEEPER: Entry = 1 << 8;
const DEPTH: Entry = (1 << 32) - DEEPER;

/// A stretch queues no more entries than this, so that no depth overflows.
const LONGEST_STRETCH: usize = 1 << 23;

#[inline(always)]
fn entry(node: usize, byte: u8) -> Entry {
    (node as Entry) << 32 | Entry::from(byte)
}

/// The entry with which a side begins.
pub(super) fn first_entry(node: usize, mark: u8) -> Entry {
    entry(node, !mark)
}

/// The way back from a node that a tracing walk has visited: the last of those that its entry
/// could not take. Any others lie along earlier axes.
#[inline(always)]
pub(super) fn way_back(byte: u8) -> usize {
    (!byte & WAYS).ilog2() as usize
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
            entry(step, WAYS ^ 1 << (way ^ 1)) + DEEPER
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
    pub(super) budget: MazeBudget,
}

impl Walk<'_> {
    /// The fewest steps from an entry of one side to an entry of the other. With `TRACES`, the second
    /// side has only a mark, and the steps count twice.
    #[inline(always)]
    pub(super) fn meet<S: Simd, const TRACES: bool>(self, simd: S, map: &Map) -> KernelResult {
        // Two steps on a lattice cannot be swapped: a wall may stand between two open nodes.
        match map.lattice {
            None => self.run::<S, true, false, TRACES>(simd),
            Some(_) if map.len <= self.budget.cached => self.run::<S, false, false, TRACES>(simd),
            Some(_) => self.run::<S, false, true, TRACES>(simd),
        }
    }

    #[inline(always)]
    fn run<S: Simd, const PRUNES: bool, const PREFETCHES: bool, const TRACES: bool>(
        self,
        simd: S,
    ) -> KernelResult {
        let Self { ways, onward, queue, len: mut tail, budget } = self;
        // The steps of both sides that the depths in the queue leave out.
        let mut steps = 0;
        // A side with nothing queued has seen all that it can, and has not met the other.
        let given = if TRACES { MARKS[0] | WAYS } else { WAYS };
        while low_byte(queue[..tail].iter().fold(0, |marks, entry| marks | entry)) | given
            == u8::MAX
        {
            if tail > budget.width {
                return Ok(Conclusion::GaveUp);
            }
            debug_assert!(steps <= 2 * ways.len() as u64, "a walk never ends");
            let len = tail + (8 * tail).clamp(STRETCH, LONGEST_STRETCH);
            lengthen(queue, len)?;
            let queue = &mut queue[..len];
            let left = match visit::<S, PRUNES, PREFETCHES, TRACES>(simd, ways, onward, queue, tail)
            {
                Continue(left) => left,
                // At each depth the first side goes first, so it meets the other a step sooner.
                Break(entry) => {
                    let is_first_side = low_byte(entry) & MARKS[1] != 0;
                    let depth = (entry & DEPTH) / DEEPER;
                    return Ok(Conclusion::Found(steps + 2 * depth - u64::from(is_first_side)));
                }
            };
            tail = left.len();
            let depth = queue[left.start] & DEPTH;
            steps += 2 * (depth / DEEPER);
            queue.copy_within(left, 0);
            queue[..tail].iter_mut().for_each(|entry| *entry = entry.wrapping_sub(depth));
        }
        Ok(Conclusion::Trapped)
    }
}

/// Visits the entries of a queue that ends at `tail`, until it is empty or out of room. Gives the
/// entries that are left, or breaks with one whose node the other side has visited.
#[inline(always)]
fn visit<S: Simd, const PRUNES: bool, const PREFETCHES: bool, const TRACES: bool>(
    simd: S,
    ways: &mut [u8],
    onward: &Onward,
    queue: &mut [Entry],
    mut tail: usize,
) -> ControlFlow<Entry, Range<usize>> {
    let mut head = 0;
    let last = queue.len().checked_sub(8).expect("room for a row");
    while tail <= last && head < tail {
        let queued = queue[head];
        let node = (queued >> 32) as usize;
        if PREFETCHES {
            for step in [onward.steps[0], onward.steps[2]] {
                prefetch(ways, node.wrapping_sub(step));
                prefetch(ways, node + step);
            }
        }
        let mut byte = std::mem::replace(&mut ways[node], !(low_byte(queued) | WAYS));
        if TRACES {
            let is_new = byte & MARKS[0] == 0;
            ways[node] = select_unpredictable(is_new, low_byte(queued) ^ !WAYS, byte);
            byte = select_unpredictable(is_new, byte, 0);
        }
        let exits = usize::from(byte & low_byte(queued));
        // Only the other side's mark takes it past the table.
        let Some(steps) = onward.entries.get(exits) else { return Break(queued) };
        let (count, room) = (exits.count_ones() as usize, &mut queue[tail..tail + 8]);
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
    Continue(head..tail)
}
