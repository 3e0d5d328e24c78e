//! The solver that people write: a plain BFS on arrays that last from case to case.
//!
//! Its [`Habits`] start out right. A mistake changes one or two of them.

use std::collections::VecDeque;

use crate::answer::answer_line;
use crate::case::{Case, Point, ROCK, Sides, distance, fits, index, points};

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
    /// The sides of `cells` and `marks`.
    room: Sides,
    cells: Vec<u8>,
    marks: Vec<bool>,
    queue: VecDeque<(Point, u64)>,
}

impl Model {
    pub(super) fn new(habits: Habits) -> Self {
        Self { habits, room: [0; 3], cells: Vec::new(), marks: Vec::new(), queue: VecDeque::new() }
    }

    /// Whether its answers depend on the order of its moves, which a sound BFS's do not.
    pub(super) fn minds_move_order(&self) -> bool {
        self.habits.order != Order::Oldest || !self.habits.clears_queue
    }

    /// The line that it prints for the next case.
    pub(super) fn answer(&mut self, case: &Case) -> Result<String, Breakdown> {
        let case = case.reshaped((self.habits.header)(case.sides()));
        self.read(&case);
        Ok(self.search(&case)?.map_or_else(|| answer_line(None), self.habits.wording))
    }

    fn read(&mut self, case: &Case) {
        let (habits, sides) = (&self.habits, case.sides());
        let remembers = !habits.clears_cells || !habits.clears_marks;
        if !remembers || !fits(sides, self.room) {
            let usual = [habits.max_side; 3];
            self.room = if remembers && fits(sides, usual) { usual } else { sides };
            self.cells = vec![ROCK; self.room.iter().product()];
            self.marks = vec![false; self.cells.len()];
        }
        for (first, row) in points([sides[0], sides[1], 1]).zip(case.cells().chunks(sides[2])) {
            self.cells[index(self.room, first)..][..row.len()].copy_from_slice(row);
        }
        if habits.clears_marks {
            self.marks.fill(false);
        }
        if habits.clears_queue {
            self.queue.clear();
        }
    }

    fn search(&mut self, case: &Case) -> Result<Option<u64>, Breakdown> {
        let Self { habits, room, cells, marks, queue } = self;
        let [start, exit] = case.ends();
        let sides = case.sides().map(|side| side as isize);
        let bounds = (habits.bounds)(case.sides());
        let bounds = [0, 1, 2].map(|axis| bounds[axis].min(room[axis]));
        let mut copies = Copies::new(if habits.marks_on_push { 0 } else { cells.len() });
        let (mut answer, mut pushes) = (None, 1);
        marks[index(*room, start)] = true;
        queue.push_back((start, 0));

        while let Some((here, minutes)) = queue.pop_front() {
            if pushes > habits.queue_length || !fits(here.map(|at| at + 1), habits.array) {
                return Err(Breakdown::Overflow);
            }
            if here == exit {
                answer = Some(minutes);
                if habits.stops_at_exit {
                    break;
                }
                continue;
            }
            copies.take(index(*room, here))?;
            for step in &habits.moves {
                let next = [0, 1, 2].map(|axis| here[axis] as isize + step[axis]);
                // A negative coordinate becomes a huge one, and fails the same test.
                let next = (habits.landing)(next, sides).map(|at| at as usize);
                if (0..3).any(|axis| next[axis] >= bounds[axis]) {
                    continue;
                }
                let cell = index(*room, next);
                let is_new = cells[cell] != ROCK && !marks[cell];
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
fn push(queue: &mut VecDeque<(Point, u64)>, entry: (Point, u64), order: Order, exit: Point) {
    match order {
        Order::Oldest => queue.push_back(entry),
        Order::Newest => queue.push_front(entry),
        Order::NearestToExit => {
            let is_nearer =
                |other: &(Point, u64)| distance(other.0, exit) < distance(entry.0, exit);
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
