//! The solver that people write: a plain BFS on arrays that last from case to case.
//!
//! Its [`Habits`] start out right. A mistake changes one or two of them.

use std::collections::VecDeque;

use dungeon_core::{Dungeon, Position, Size};

use crate::answer::answer_line;
use crate::cases::{cube, ends, fits};

type Sides = [usize; 3];

/// A move, or a point that may lie outside the dungeon.
pub(super) type Step = [isize; 3];

pub(super) const SIX_MOVES: [Step; 6] =
    [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

/// A queue that has taken this many entries has broken a judge's limits.
const EXPLOSION: u64 = 10_000_000;

/// Which waiting cell is taken next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Oldest,
    Newest,
    NearestToExit,
}

pub(super) struct Habits {
    /// The longest side that the program was written for.
    pub(super) max_side: usize,
    /// The sides that it takes a header to mean.
    pub(super) header: fn(Sides) -> Sides,
    /// The sides that it checks a step against.
    pub(super) bounds: fn(Sides) -> Sides,
    /// Where a step over a border really lands.
    pub(super) landing: fn(Step, Step) -> Step,
    pub(super) moves: Vec<Step>,
    pub(super) order: Order,
    pub(super) clears_cells: bool,
    pub(super) clears_marks: bool,
    pub(super) clears_queue: bool,
    pub(super) marks_on_push: bool,
    pub(super) stops_at_exit: bool,
    /// The sides of its arrays.
    pub(super) array: Sides,
    /// How many entries the queue can take in one case.
    pub(super) queue_length: u64,
    /// How many entries can wait before the queue's tail laps its head.
    pub(super) ring_length: usize,
    pub(super) wording: fn(u64) -> String,
}

impl Habits {
    pub(super) fn right(max_side: usize, moves: [Step; 6]) -> Self {
        Self {
            max_side,
            header: |sides| sides,
            bounds: |sides| sides,
            landing: |point, _| point,
            moves: moves.to_vec(),
            order: Order::Oldest,
            clears_cells: true,
            clears_marks: true,
            clears_queue: true,
            marks_on_push: true,
            stops_at_exit: true,
            array: [usize::MAX; 3],
            queue_length: u64::MAX,
            ring_length: usize::MAX,
            wording: |minutes| answer_line(Some(minutes)),
        }
    }
}

/// Why a model gives no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Breakdown {
    /// It leaves an array, after which anything may happen.
    Overflow,
    /// It runs out of time or memory.
    Explosion,
}

/// One run of a program. It reads the cases of one file, in order.
pub(super) struct Model {
    habits: Habits,
    /// The size of `open` and `marks`.
    room: Size,
    open: Vec<bool>,
    marks: Vec<bool>,
    queue: VecDeque<(Position, u64)>,
}

impl Model {
    pub(super) fn new(habits: Habits) -> Self {
        Self { habits, room: cube(0), open: Vec::new(), marks: Vec::new(), queue: VecDeque::new() }
    }

    /// Whether its answers depend on the order of its moves, which a sound BFS's do not.
    pub(super) fn minds_move_order(&self) -> bool {
        self.habits.order != Order::Oldest || !self.habits.clears_queue
    }

    /// The line that it prints for the next case.
    pub(super) fn answer(&mut self, case: &Dungeon) -> Result<String, Breakdown> {
        let size = Size::from_sides((self.habits.header)(case.size().sides()));
        self.read(case, size);
        let ends = ends(case).map(|end| size.position(case.size().index(end)));
        Ok(self.search(size, ends)?.map_or_else(|| answer_line(None), self.habits.wording))
    }

    fn read(&mut self, case: &Dungeon, size: Size) {
        let habits = &self.habits;
        let remembers = !habits.clears_cells || !habits.clears_marks;
        if !remembers || !fits(size, self.room) {
            let usual = cube(habits.max_side);
            self.room = if remembers && fits(size, usual) { usual } else { size };
            self.open = vec![false; self.room.cells() as usize];
            self.marks = vec![false; self.open.len()];
        }
        for (to, from) in size.positions().zip(case.size().positions()) {
            self.open[self.room.index(to)] = case.is_open(from);
        }
        if habits.clears_marks {
            self.marks.fill(false);
        }
        if habits.clears_queue {
            self.queue.clear();
        }
    }

    fn search(
        &mut self,
        size: Size,
        [start, exit]: [Position; 2],
    ) -> Result<Option<u64>, Breakdown> {
        let Self { habits, room, open, marks, queue } = self;
        let sides = size.sides().map(|side| side as isize);
        let bounds = (habits.bounds)(size.sides());
        let bounds = [0, 1, 2].map(|axis| bounds[axis].min(room.sides()[axis]));
        let mut copies = Copies::new(if habits.marks_on_push { 0 } else { open.len() });
        let (mut answer, mut pushes) = (None, 1);
        marks[room.index(start)] = true;
        queue.push_back((start, 0));

        while let Some((here, minutes)) = queue.pop_front() {
            if pushes > habits.queue_length || !Size::from_sides(habits.array).contains(here) {
                return Err(Breakdown::Overflow);
            }
            if here == exit {
                answer = Some(minutes);
                if habits.stops_at_exit {
                    break;
                }
                continue;
            }
            copies.take(room.index(here))?;
            for step in &habits.moves {
                let next = [0, 1, 2].map(|axis| here.coordinates()[axis] as isize + step[axis]);
                // A negative coordinate becomes a huge one, and fails the same test.
                let next = (habits.landing)(next, sides).map(|at| at as usize);
                if (0..3).any(|axis| next[axis] >= bounds[axis]) {
                    continue;
                }
                let next = Position::from_coordinates(next);
                let cell = room.index(next);
                let is_new = open[cell] && !marks[cell];
                copies.push(cell, is_new);
                if is_new {
                    marks[cell] = habits.stops_at_exit || next != exit;
                    push(queue, (next, minutes + 1), habits.order, exit);
                    pushes += 1;
                }
            }
            if queue.len() >= habits.ring_length {
                queue.drain(..habits.ring_length);
            }
        }
        Ok(answer)
    }
}

/// Puts an entry where `order` wants it. Entries leave at the front.
fn push(
    queue: &mut VecDeque<(Position, u64)>,
    entry: (Position, u64),
    order: Order,
    exit: Position,
) {
    match order {
        Order::Oldest => queue.push_back(entry),
        Order::Newest => queue.push_front(entry),
        Order::NearestToExit => {
            let is_nearer =
                |other: &(Position, u64)| other.0.distance(exit) < entry.0.distance(exit);
            queue.insert(queue.partition_point(is_nearer), entry);
        }
    }
}

/// Counts the entries of a queue whose cells are marked only when they leave it, without storing
/// them: each copy of a cell pushes a copy of every neighbour that is still waiting.
struct Copies {
    /// Empty for a search that marks on push.
    waiting: Vec<u64>,
    current: u64,
    total: u64,
}

impl Copies {
    fn new(cells: usize) -> Self {
        Self { waiting: vec![0; cells], current: 0, total: 0 }
    }

    fn take(&mut self, cell: usize) -> Result<(), Breakdown> {
        self.current = self.waiting.get_mut(cell).map_or(0, std::mem::take).max(1);
        self.total += self.current - 1;
        if self.total > EXPLOSION { Err(Breakdown::Explosion) } else { Ok(()) }
    }

    fn push(&mut self, cell: usize, is_new: bool) {
        if let Some(waiting) = self.waiting.get_mut(cell).filter(|copies| is_new || **copies > 0) {
            *waiting += self.current;
        }
    }
}
