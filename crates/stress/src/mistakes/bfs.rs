//! The solver that most people write: a search with a queue, on global arrays.
//!
//! Its [`Behaviour`] starts out right. A mistake changes a field or two.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use dungeon_core::Size;

use super::model::{Array, Breakdown, Model, ModelCase, Printed, Setup, Step, after, within};

/// The flags in a byte of the array.
const OPEN: u8 = 1;
const MARKED: u8 = 2;

/// A search without bounds is followed this far beyond the case. That keeps a small case cheap
/// after a large one, and can only hide a wrong answer, never invent one.
pub(super) const UNBOUNDED_REACH: usize = 4;

pub(super) struct Behaviour {
    pub(super) max_side: usize,
    /// The sides that it takes a header to mean.
    pub(super) header: fn([usize; 3]) -> [usize; 3],
    /// The sides that it checks a step against.
    pub(super) bounds: fn([usize; 3]) -> [usize; 3],
    /// Where a point just outside a dungeon of these sides really lies.
    pub(super) landing: Option<fn(Step, Step) -> Step>,
    pub(super) moves: Vec<Step>,
    pub(super) queue: Queue,
    pub(super) clears_cells: bool,
    pub(super) clears_marks: bool,
    pub(super) clears_queue: bool,
    pub(super) marks_on_push: bool,
    pub(super) stops_at_exit: bool,
    /// The size that it declares its arrays with.
    pub(super) declared: Size,
    /// How many entries the queue can take in one case.
    pub(super) queue_length: usize,
    /// How many entries can wait before the queue's tail catches up with its head.
    pub(super) ring_length: usize,
}

pub(super) struct Bfs {
    behaviour: Behaviour,
    step_limit: u32,
    array: Array,
}

impl Bfs {
    pub(super) fn new(setup: Setup, spoil: fn(&mut Behaviour)) -> Self {
        let mut behaviour = Behaviour {
            max_side: setup.max_side,
            header: |sides| sides,
            bounds: |sides| sides,
            landing: None,
            moves: setup.moves.to_vec(),
            queue: Queue::Oldest(VecDeque::new()),
            clears_cells: true,
            clears_marks: true,
            clears_queue: true,
            marks_on_push: true,
            stops_at_exit: true,
            declared: Size::from_sides([usize::MAX; 3]),
            queue_length: usize::MAX,
            ring_length: usize::MAX,
        };
        spoil(&mut behaviour);
        Self { behaviour, step_limit: setup.step_limit, array: Array::empty() }
    }

    /// Copies the cells into the array. Returns the size that it took them for, and its bounds.
    fn read(&mut self, case: &ModelCase) -> [Size; 2] {
        let size = Size::from_sides((self.behaviour.header)(case.size.sides()));
        if !self.keeps_state() {
            self.array = Array::new(size);
        } else if self.array.renew_for(size, self.behaviour.max_side) {
            self.behaviour.queue.clear();
        }
        let bounds = (self.behaviour.bounds)(size.sides());
        let bounds = [0, 1, 2].map(|axis| bounds[axis].min(self.array.size.sides()[axis]));
        let bounds = Size::from_sides(bounds);

        if self.keeps_state() && self.behaviour.clears_marks {
            for first in bounds.row_starts() {
                self.array.row(first)[..bounds.columns].iter_mut().for_each(|it| *it &= !MARKED);
            }
        }
        for (first, cells) in size.row_starts().zip(case.cells.chunks(size.columns)) {
            for (byte, &cell) in self.array.row(first).iter_mut().zip(cells) {
                *byte = *byte & MARKED | if cell == b'#' { 0 } else { OPEN };
            }
        }
        [size, bounds]
    }

    fn search(&mut self, case: &ModelCase) -> Result<Option<u64>, Breakdown> {
        let [size, bounds] = self.read(case);
        let Self { behaviour, array, .. } = self;
        let [start, exit] = [case.start, case.exit].map(|end| size.position(case.size.index(end)));
        let sides = size.sides().map(|side| side as isize);
        let counted_cells = if behaviour.marks_on_push { 0 } else { array.bytes.len() };
        let mut copies = Copies::new(counted_cells, self.step_limit);
        let mut answer = None;
        let mut pushes = 1;
        array.bytes[array.size.index(start)] |= MARKED;
        behaviour.queue.push((array.size.index(start) as u32, 0), 0);

        while let Some((index, minutes)) = behaviour.queue.pop() {
            let here = array.size.position(index as usize);
            if pushes > behaviour.queue_length || !behaviour.declared.contains(here) {
                return Err(Breakdown::Overflow);
            }
            if here == exit {
                answer = Some(minutes.into());
                if behaviour.stops_at_exit {
                    break;
                }
                continue;
            }
            copies.take(index as usize)?;
            for &step in &behaviour.moves {
                let point = after(here, step);
                let elsewhere = || within(bounds, behaviour.landing?(point, sides));
                let Some(next) = within(bounds, point).or_else(elsewhere) else { continue };
                let index = array.size.index(next);
                let is_new = array.bytes[index] == OPEN;
                copies.push(index, is_new);
                if is_new {
                    if behaviour.stops_at_exit || next != exit {
                        array.bytes[index] |= MARKED;
                    }
                    behaviour.queue.push((index as u32, minutes + 1), next.distance(exit));
                    pushes += 1;
                }
            }
            behaviour.queue.wrap_at(behaviour.ring_length);
        }
        Ok(answer)
    }
}

impl Model for Bfs {
    fn answer(&mut self, case: &ModelCase) -> Result<Printed, Breakdown> {
        let minutes = self.search(case);
        if self.behaviour.clears_queue {
            self.behaviour.queue.clear();
        }
        if !self.keeps_state() {
            self.array = Array::empty();
        }
        minutes.map(Printed::Answer)
    }

    fn pass_over(&mut self, case: &ModelCase) {
        if self.keeps_state() {
            self.read(case);
        }
    }

    fn keeps_state(&self) -> bool {
        let Behaviour { clears_cells, clears_marks, clears_queue, .. } = self.behaviour;
        !(clears_cells && clears_marks && clears_queue)
    }

    fn depends_on_move_order(&self) -> bool {
        !matches!(self.behaviour.queue, Queue::Oldest(_)) || !self.behaviour.clears_queue
    }
}

/// Counts the entries of a queue whose cells are marked only when they leave it, without storing
/// them: each copy of a cell pushes a copy of every neighbour that is still waiting.
struct Copies {
    /// Empty for a search that marks on push.
    waiting: Vec<u32>,
    /// The copies of the cell that was taken last.
    current: u32,
    /// How many more surplus entries the search may take.
    allowance: u32,
}

impl Copies {
    fn new(cells: usize, allowance: u32) -> Self {
        Self { waiting: vec![0; cells], current: 0, allowance }
    }

    #[inline]
    fn take(&mut self, cell: usize) -> Result<(), Breakdown> {
        self.current = self.waiting.get_mut(cell).map_or(0, std::mem::take).max(1);
        self.allowance =
            self.allowance.checked_sub(self.current - 1).ok_or(Breakdown::Explosion)?;
        Ok(())
    }

    #[inline]
    fn push(&mut self, cell: usize, is_new: bool) {
        if let Some(waiting) = self.waiting.get_mut(cell).filter(|copies| is_new || **copies > 0) {
            *waiting = waiting.saturating_add(self.current);
        }
    }
}

/// A cell's index in the solver's array, and the minutes in which it was reached.
type Entry = (u32, u32);

/// The cells that wait to be searched. Each variant is named for the entry that leaves first.
pub(super) enum Queue {
    Oldest(VecDeque<Entry>),
    Newest(Vec<Entry>),
    /// By the distance to the exit, and then newest first. The number counts the entries so far.
    NearestToExit(BinaryHeap<(Reverse<u32>, u32, Entry)>, u32),
}

impl Queue {
    #[inline]
    fn push(&mut self, entry: Entry, distance_to_exit: usize) {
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
    fn pop(&mut self) -> Option<Entry> {
        match self {
            Self::Oldest(queue) => queue.pop_front(),
            Self::Newest(stack) => stack.pop(),
            Self::NearestToExit(heap, _) => heap.pop().map(|(_, _, entry)| entry),
        }
    }

    /// Empties it and frees its memory, since many models take turns on a case.
    fn clear(&mut self) {
        *self = match self {
            Self::Oldest(_) => Self::Oldest(VecDeque::new()),
            Self::Newest(_) => Self::Newest(Vec::new()),
            Self::NearestToExit(..) => Self::NearestToExit(BinaryHeap::new(), 0),
        };
    }

    /// Loses what a circular queue of this length does when its tail catches up with its head.
    #[inline]
    fn wrap_at(&mut self, length: usize) {
        if let Self::Oldest(queue) = self
            && queue.len() >= length
        {
            queue.drain(..length);
        }
    }
}
