//! Grids with an axis of about 2^32 cells, on which any count that is cut to 32 bits goes wrong.
//!
//! These take minutes and about 5 GB, so only `.ci/release` runs them, one at a time. Their rock
//! is pages that are never written, which Linux does not have to provide.
#![cfg(target_pointer_width = "64")]

use std::io;

use super::placement::{Figure, ORDERS};
use super::*;
use crate::testing::Plain;
use crate::text::{ReadEvent, Reader, Rules, Window};
use crate::{Grid, Size, bits};

/// A figure at the far end of such an axis lies on both sides of cell 2^32.
const LONG: usize = (1 << 32) + 3;

/// A way round a rock, along the last axis.
fn detour() -> Figure {
    Figure::of(&Plain { size: Size::new(1, 2, 5), cells: b"S.#.E.....".to_vec() })
}

/// That figure in the far corner of a long grid that is so thick, with the axes in this order.
fn at_far_end(thickness: usize, order: [usize; 3]) -> Dungeon {
    let figure = detour().turned(order, 0);
    let sides = order.map(|axis| [thickness, 2, LONG][axis]);
    let offset = [0, 1, 2].map(|axis| sides[axis] - figure.size.sides()[axis]);
    figure.place(Grid::rock(Size::from_sides(sides)).unwrap(), offset)
}

/// Checks each kernel, the solver and the route. Each gets new memory, whose zeros cost nothing.
fn check(dungeon: &Dungeon, minutes: u64) {
    // A flood clears a level on either side of its own, so it must give up on the largest levels.
    let usual = Budgets::usual(&View::new(dungeon, Machine::default()));
    let budgets = Budgets { flood: 1 << 32, ..usual };
    let survey = Survey::new(dungeon, Machine::default(), Some(&budgets));
    for kernel in &KERNELS[PADDED] {
        check_kernel(kernel, &survey, &mut Scratch::default(), Some(minutes));
    }
    assert_eq!(Solver::new().minutes(dungeon), Ok(Some(minutes)));
    let mut solver = Solver::new();
    solver.machine.parallel = true;
    assert_route(dungeon, &brick_route(&mut solver, dungeon, usual.bricks).unwrap(), minutes);
}

/// The search sees a plane alike whichever axis is flat, so only a thicker grid has long levels.
fn check_search(order: [usize; 3]) {
    for thickness in [1, 2] {
        check(&at_far_end(thickness, order), 6);
    }
}

#[test]
#[ignore = "it takes gigabytes"]
fn the_far_end_of_the_columns_is_searched() {
    check_search([0, 1, 2]);
}

#[test]
#[ignore = "it takes gigabytes"]
fn the_far_end_of_the_rows_is_searched() {
    check_search([0, 2, 1]);
}

#[test]
#[ignore = "it takes gigabytes"]
fn the_far_end_of_the_levels_is_searched() {
    check_search([2, 0, 1]);
}

/// The first word of each row has 2^32 bits from there to the row's end, and must not count as none.
#[test]
#[ignore = "it takes gigabytes"]
fn the_near_end_of_the_widest_row_is_no_lattice() {
    let cells = format!("S{0}#{0}E{1}", ".".repeat(19), ".".repeat(41)).into_bytes();
    let figure = Figure::of(&Plain { size: Size::new(1, 2, 41), cells });
    let grid = Grid::rock(Size::new(1, 2, (1 << 32) - 1)).unwrap();
    check(&figure.place(grid, [0; 3]), 42);
}

#[test]
#[ignore = "it takes gigabytes"]
fn an_answer_has_more_than_32_bits() {
    for (exit_row, minutes) in [(1, LONG), (0, LONG + 1)] {
        let (start, exit) = (Position::new(0, 0, 0), Position::new(0, exit_row, LONG - 1));
        let mut grid = Grid::rock(Size::new(1, 2, LONG)).unwrap();
        grid.edit().fill(Position::new(0, 1, 0), Position::new(0, 1, LONG - 1), true);
        grid.set_open(start, true);
        grid.set_open(exit, true);
        let dungeon = Dungeon::new(grid, start, exit).unwrap();
        assert_eq!(Solver::new().minutes(&dungeon), Ok(Some(minutes as u64)));
    }
}

/// A seed keeps its bytes, even where [`Grid::open_by_words`] opens more cells than its words do.
#[test]
#[ignore = "it takes gigabytes"]
fn the_widest_rubble_keeps_its_stray_cells() {
    let size = Size::new(2, 2, (1 << 32) - 489);
    let mut left_in_first_level = size.rows * size.columns;
    let open_first_level = || {
        let count = left_in_first_level.min(64);
        left_in_first_level -= count;
        bits::low(count)
    };
    let mut grid = Grid::rock(size).unwrap();
    grid.open_by_words(open_first_level);
    assert_eq!((0..200).filter(|&column| grid.is_open(Position::new(1, 0, column))).count(), 47);
}

/// Gives what is written to a reader, a window at a time.
struct Pipe {
    reader: Reader,
    /// The text from offset `base` on.
    text: Vec<u8>,
    base: u64,
    cases: Vec<Dungeon>,
}

impl Pipe {
    fn read(&mut self, is_last: bool) {
        let end = self.text.len() - if is_last { 0 } else { Window::MARGIN };
        let window = Window { text: &self.text, base: self.base, end, is_last };
        loop {
            match self.reader.next(&window) {
                ReadEvent::Case => self.cases.push(self.reader.take_dungeon(None)),
                ReadEvent::Header => {}
                ReadEvent::NeedInput | ReadEvent::Done => break,
                event => panic!("{event:?}"),
            }
        }
        let used = end.saturating_sub(Window::MARGIN);
        self.text.drain(..used);
        self.base += used as u64;
    }
}

impl io::Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.text.extend_from_slice(bytes);
        if self.text.len() > 1 << 20 {
            self.read(false);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn check_text(long_axis: usize) {
    for order in ORDERS.into_iter().filter(|order| order[long_axis] == 2) {
        let dungeon = at_far_end(1, order);
        let reader = Reader::new(Rules::default());
        let mut pipe = Pipe { reader, text: Vec::new(), base: 0, cases: Vec::new() };
        dungeon.write_to(&mut pipe).unwrap();
        pipe.text.extend(Dungeon::END_OF_FILE);
        pipe.read(true);

        let size = dungeon.size();
        assert_eq!(pipe.reader.offset(), size.text_len() + Dungeon::END_OF_FILE.len() as u64);
        let [read] = &pipe.cases[..] else { panic!("{size} was not read as one case") };
        assert_eq!(
            (read.size(), read.start(), read.exit()),
            (size, dungeon.start(), dungeon.exit())
        );
        assert!(*read.grid.bits == *dungeon.grid.bits, "the cells of {size} have changed");
    }
}

#[test]
#[ignore = "it takes gigabytes"]
fn the_far_end_of_the_columns_is_written_and_read() {
    check_text(2);
}

#[test]
#[ignore = "it takes gigabytes"]
fn the_far_end_of_the_rows_is_written_and_read() {
    check_text(1);
}

#[test]
#[ignore = "it takes gigabytes"]
fn the_far_end_of_the_levels_is_written_and_read() {
    check_text(0);
}
