//! The cells that wait to be searched, in each order that solvers take them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// A cell's index in the solver's array, and the minutes in which it was reached.
pub(super) type Entry = (u32, u32);

/// Each variant is named for the entry that leaves first.
pub(super) enum Queue {
    Oldest(VecDeque<Entry>),
    Newest(Vec<Entry>),
    /// By the distance to the exit, and then newest first. The number counts the entries so far.
    NearestToExit(BinaryHeap<(Reverse<u32>, u32, Entry)>, u32),
}

impl Queue {
    #[inline]
    pub(super) fn push(&mut self, entry: Entry, distance_to_exit: usize) {
        match self {
            Self::Oldest(queue) => queue.push_back(entry),
            Self::Newest(stack) => stack.push(entry),
            Self::NearestToExit(heap, count) => {
                *count += 1;
                heap.push((Reverse(distance_to_exit as u32), *count, entry));
            }
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<Entry> {
        match self {
            Self::Oldest(queue) => queue.pop_front(),
            Self::Newest(stack) => stack.pop(),
            Self::NearestToExit(heap, _) => heap.pop().map(|(_, _, entry)| entry),
        }
    }

    /// Empties it and frees its memory, since many models take turns on a case.
    pub(super) fn clear(&mut self) {
        *self = match self {
            Self::Oldest(_) => Self::Oldest(VecDeque::new()),
            Self::Newest(_) => Self::Newest(Vec::new()),
            Self::NearestToExit(..) => Self::NearestToExit(BinaryHeap::new(), 0),
        };
    }

    /// Loses what a circular queue of this length does when its tail catches up with its head.
    #[inline]
    pub(super) fn wrap_at(&mut self, length: usize) {
        if let Self::Oldest(queue) = self
            && queue.len() >= length
        {
            queue.drain(..length);
        }
    }
}
