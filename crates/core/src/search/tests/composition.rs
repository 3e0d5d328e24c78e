//! Dungeons composed from parts: boxes, walls with doors, walks, loops, lattices and scaled copies,
//! with a few cells flipped. Only those without a straight route are kept, since a kernel can get
//! much wrong and still find one of those.

use super::{Checker, moved};
use crate::testing::{Dice, Plain};
use crate::{Position, Size};

/// A dungeon without a straight route, unless the parts leave no place for such ends.
pub(super) fn compose(dice: &mut Dice, size: Size) -> Option<Plain> {
    let mut canvas = Canvas::new(dice, size);
    canvas.add_parts();
    canvas.with_ends()
}

/// A box within a grid.
#[derive(Clone, Copy)]
struct Block {
    first: [usize; 3],
    size: Size,
}

/// A dungeon that has no ends yet.
struct Canvas<'a> {
    dice: &'a mut Dice,
    plain: Plain,
}

impl<'a> Canvas<'a> {
    fn new(dice: &'a mut Dice, size: Size) -> Self {
        let plain = Plain::filled(size, dice.pick(b"###."));
        Self { dice, plain }
    }

    fn add_parts(&mut self) {
        for _ in 0..self.dice.pick(&[1, 1, 2, 3, 4, 6]) {
            let block = self.block();
            match self.dice.below(9) {
                0 => self.add_box(block),
                1 | 2 => self.add_wall(block),
                3 | 4 => self.add_walk(block),
                5 => self.add_loop(block),
                6 => self.add_lattice(block),
                7 => self.add_scaled_copy(block),
                _ => self.add_rubble_or_maze(block),
            }
        }
        for _ in 0..self.dice.pick(&[0, 0, 1, 2, 5]) {
            let cell = self.cell_in(self.whole());
            self.set(cell, !self.is_open(cell));
        }
    }

    fn add_box(&mut self, block: Block) {
        let is_open = self.dice.below(3) > 0;
        self.paint(block, |_| is_open);
    }

    /// Rock across a block, with up to three doors.
    fn add_wall(&mut self, mut block: Block) {
        let (axis, mut sides) = (self.dice.below(3), block.size.sides());
        block.first[axis] += self.dice.below(sides[axis]);
        sides[axis] = 1;
        block.size = Size::from_sides(sides);
        self.paint(block, |_| false);
        for _ in 0..self.dice.pick(&[0, 1, 1, 2, 3]) {
            let door = self.cell_in(block);
            self.set(door, true);
        }
    }

    /// A corridor of straight legs. They are all short, as on a staircase, or of any length.
    fn add_walk(&mut self, block: Block) {
        let mut here = self.cell_in(block);
        let longest_leg = self.dice.pick(&[1, 2, 4, 1000]);
        let mut goal = self.cell_in(block);
        for _ in 0..3 + self.dice.of_any_magnitude(200) {
            if here == goal || self.dice.below(16) == 0 {
                goal = self.cell_in(block);
            }
            let axis = self.dice.below(3);
            here = self.dig(here, axis, goal.coordinates()[axis], longest_leg);
        }
    }

    /// A corridor along the edges of a box, to the opposite corner and back another way.
    fn add_loop(&mut self, block: Block) {
        let corners = [self.cell_in(block), self.cell_in(block)];
        let (mut here, first_axis) = (corners[0], self.dice.below(3));
        for goal in [corners[1], corners[0]] {
            for axis in (first_axis..first_axis + 3).map(|axis| axis % 3) {
                here = self.dig(here, axis, goal.coordinates()[axis], usize::MAX);
            }
        }
    }

    fn add_lattice(&mut self, block: Block) {
        if block.size.cells() > 1 {
            let lattice = Plain::lattice(self.dice, block.size);
            self.paste(block, &lattice);
        }
    }

    fn add_rubble_or_maze(&mut self, block: Block) {
        if block.size.cells() > 1 {
            let part = Plain::random(self.dice, block.size);
            self.paste(block, &part);
        }
    }

    /// A small composition, stretched along each axis to fill the block.
    fn add_scaled_copy(&mut self, block: Block) {
        let sides = block.size.sides().map(|side| side.min(2 + self.dice.below(8)));
        let mut small = Canvas::new(self.dice, Size::from_sides(sides));
        small.add_parts();
        let small = small.plain;
        self.paste(block, &small);
    }

    /// Puts the start on an open cell, and the exit where no straight route leads.
    fn with_ends(mut self) -> Option<Plain> {
        let size = self.plain.size;
        let open: Vec<_> = size.positions().filter(|&cell| self.is_open(cell)).collect();
        let start = match self.dice.below(4) {
            0 => *open.first()?,
            1 => *open.iter().min_by_key(|cell| cell.column)?,
            _ => *open.get(self.dice.below(open.len().max(1)))?,
        };
        let distances = self.plain.distances(size.index(start));
        let minutes = |cell: &Position| distances[size.index(*cell)];
        let is_trapped = self.dice.below(8) == 0;
        let mut exits = open;
        exits.retain(|exit| match minutes(exit) {
            Some(minutes) => !is_trapped && minutes > start.distance(*exit) as u64,
            None => is_trapped,
        });
        let exit = match self.dice.below(4) {
            0 => *exits.iter().max_by_key(|exit| minutes(exit))?,
            1 => *exits.iter().max_by_key(|exit| start.distance(**exit))?,
            _ => *exits.get(self.dice.below(exits.len().max(1)))?,
        };
        let letters = self.dice.pick(&[b"SE", b"ES"]);
        self.plain.cells[size.index(start)] = letters[0];
        self.plain.cells[size.index(exit)] = letters[1];
        Some(self.plain)
    }

    fn whole(&self) -> Block {
        Block { first: [0; 3], size: self.plain.size }
    }

    /// The whole grid, or the box between two of its cells.
    fn block(&mut self) -> Block {
        let whole = self.whole();
        if self.dice.below(2) == 0 {
            return whole;
        }
        let [one, other] = [(); 2].map(|()| self.cell_in(whole).coordinates());
        let sides = [0, 1, 2].map(|axis| one[axis].abs_diff(other[axis]) + 1);
        Block {
            first: [0, 1, 2].map(|axis| one[axis].min(other[axis])),
            size: Size::from_sides(sides),
        }
    }

    /// A cell of a block. It often lies on a face, since loops go wrong in their first or last turn.
    fn cell_in(&mut self, block: Block) -> Position {
        let within = block.size.sides().map(|side| match self.dice.below(6) {
            0 => 0,
            1 => side - 1,
            _ => self.dice.below(side),
        });
        moved(Position::from_coordinates(within), block.first)
    }

    /// Digs at most so many moves along an axis towards a coordinate. Returns where it stops.
    fn dig(&mut self, from: Position, axis: usize, to: usize, most_moves: usize) -> Position {
        let mut here = from.coordinates();
        self.set(from, true);
        for _ in 0..here[axis].abs_diff(to).min(most_moves) {
            here[axis] = if here[axis] < to { here[axis] + 1 } else { here[axis] - 1 };
            self.set(Position::from_coordinates(here), true);
        }
        Position::from_coordinates(here)
    }

    /// Fills a block with a dungeon of its size or smaller, which is stretched to fit.
    fn paste(&mut self, block: Block, part: &Plain) {
        let (from, to) = (part.size.sides(), block.size.sides());
        self.paint(block, |cell| {
            let source = [0, 1, 2].map(|axis| cell.coordinates()[axis] * from[axis] / to[axis]);
            part.cells[part.size.index(Position::from_coordinates(source))] != b'#'
        });
    }

    /// Sets each cell of a block. `is_open` is given its position within the block.
    fn paint(&mut self, block: Block, is_open: impl Fn(Position) -> bool) {
        for cell in block.size.positions() {
            self.set(moved(cell, block.first), is_open(cell));
        }
    }

    fn is_open(&self, cell: Position) -> bool {
        self.plain.cells[self.plain.size.index(cell)] != b'#'
    }

    fn set(&mut self, cell: Position, is_open: bool) {
        self.plain.cells[self.plain.size.index(cell)] = if is_open { b'.' } else { b'#' };
    }
}

/// Checks so many new dungeons. Most are small, because those are quick.
pub(super) fn check(checker: &mut Checker, dungeons: usize) {
    for _ in 0..dungeons {
        let dice = &mut checker.dice;
        let plain = loop {
            let most_cells = match dice.below(200) {
                0 => 300_000,
                1..20 => 30_000,
                20..140 => 4000,
                _ => 500,
            };
            let size = dice.size(most_cells);
            if let Some(plain) = compose(dice, size) {
                break plain;
            }
        };
        let open_cells = plain.cells.iter().filter(|&&cell| cell != b'#').count();
        checker.check_routes(&plain.dungeon(), open_cells, plain.minutes());
    }
}

#[test]
fn composed_dungeons_under_any_budgets() {
    let mut checker = Checker::new(2);
    check(&mut checker, 16_000);
    checker.assert_every_kernel_took_part();
}
