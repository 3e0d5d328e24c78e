//! Dungeons for tests, as plain bytes, and a plain BFS that shares nothing with the kernels.

use std::collections::VecDeque;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::bits::to_usize;
use crate::{Dungeon, Position, Size};

pub(crate) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        to_usize(self.0.next_u64() % bound as u64)
    }

    /// A number up to `most`, which is as likely to have few digits as many.
    pub(crate) fn of_any_magnitude(&mut self, most: usize) -> usize {
        let halvings = self.below((most | 1).ilog2() as usize + 1);
        self.below((most >> halvings) + 1)
    }

    pub(crate) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A size of 2 to `most` cells, with sides near the widths of words and bricks.
    pub(crate) fn size(&mut self, most: u64) -> Size {
        loop {
            let mut side = || match self.pick(&[1, 2, 4, 4, 8, 8, 16, 32, 64, 128, 256, 512]) {
                1 => 1,
                near => near - 2 + self.below(5),
            };
            let size = Size::new(side(), side(), side());
            if (2..=most).contains(&size.cells()) {
                return size;
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct Plain {
    pub(crate) size: Size,
    pub(crate) cells: Vec<u8>,
}

impl Plain {
    pub(crate) fn filled(size: Size, cell: u8) -> Self {
        Self { size, cells: vec![cell; to_usize(size.cells())] }
    }

    /// Rubble of any density, a maze with or without loops, a corridor, a lattice or wide passages.
    pub(crate) fn random(dice: &mut Dice, size: Size) -> Self {
        let mut plain = Self::filled(size, b'#');
        match dice.below(8) {
            0 => plain.dig(dice, false),
            1 => plain.dig(dice, true),
            2 => {
                plain.dig(dice, false);
                let rock = 90 + dice.below(10);
                plain.scatter(dice, rock);
            }
            3 => return Self::lattice(dice, size),
            4 => {
                plain.dig(dice, false);
                plain.widen(2 + dice.below(2));
            }
            _ => {
                let rock = dice.pick(&[0, 5, 20, 30, 40, 50, 60, 66, 80]);
                return Self::rubble(dice, size, rock);
            }
        }
        plain.with_ends(dice)
    }

    pub(crate) fn rubble(dice: &mut Dice, size: Size, percent_rock: usize) -> Self {
        let mut plain = Self::filled(size, b'#');
        plain.scatter(dice, percent_rock);
        plain.with_ends(dice)
    }

    /// A lattice that begins at any of the first eight cells, with rock on some nodes and passages.
    pub(crate) fn lattice(dice: &mut Dice, size: Size) -> Self {
        let (first, rock) = ([0; 3].map(|_| dice.below(2)), dice.pick(&[2, 10, 25, 40]));
        let cells = size.positions().map(|cell| {
            let off = (0..3).filter(|&axis| cell.coordinates()[axis] % 2 != first[axis]).count();
            if off <= 1 && dice.below(100) >= rock { b'.' } else { b'#' }
        });
        Self { size, cells: cells.collect() }.with_ends(dice)
    }

    fn with_ends(mut self, dice: &mut Dice) -> Self {
        for end in [b'S', b'E'] {
            let mut tries = 0..;
            let cell = loop {
                let cell = dice.below(self.cells.len());
                if self.cells[cell] == b'.' || self.cells[cell] == b'#' && tries.next() > Some(20) {
                    break cell;
                }
            };
            self.cells[cell] = end;
        }
        self
    }

    /// Magnifies the first corner until it fills the dungeon.
    fn widen(&mut self, times: usize) {
        let Size { rows, columns, .. } = self.size;
        let source =
            |at: Position| (at.level / times * rows + at.row / times) * columns + at.column / times;
        self.cells = self.size.positions().map(|at| self.cells[source(at)]).collect();
    }

    fn scatter(&mut self, dice: &mut Dice, percent_rock: usize) {
        self.cells
            .iter_mut()
            .filter(|_| dice.below(100) >= percent_rock)
            .for_each(|cell| *cell = b'.');
    }

    /// Digs a maze depth first. Always taking the first way gives long straight corridors.
    fn dig(&mut self, dice: &mut Dice, straight: bool) {
        let mut trail = vec![0];
        self.cells[0] = b'.';
        while let Some(&here) = trail.last() {
            let ways: Vec<_> =
                self.around(here, 2).filter(|&there| self.cells[there] == b'#').collect();
            if ways.is_empty() {
                trail.pop();
                continue;
            }
            let there = if straight { ways[0] } else { dice.pick(&ways) };
            (self.cells[there], self.cells[(here + there) / 2]) = (b'.', b'.');
            trail.push(there);
        }
    }

    fn around(&self, cell: usize, distance: usize) -> impl Iterator<Item = usize> + use<> {
        let Size { levels, rows, columns } = self.size;
        [(1, columns), (columns, rows), (columns * rows, levels)].into_iter().flat_map(
            move |(step, side)| {
                let at = cell / step % side;
                let back = (at >= distance).then(|| cell - distance * step);
                back.into_iter().chain((at + distance < side).then_some(cell + distance * step))
            },
        )
    }

    pub(crate) fn minutes(&self) -> Option<u64> {
        let find = |end| self.cells.iter().position(|&cell| cell == end).unwrap();
        self.distances(find(b'S'))[find(b'E')]
    }

    /// The minutes from one cell to each.
    pub(crate) fn distances(&self, from: usize) -> Vec<Option<u64>> {
        let mut distances = vec![None; self.cells.len()];
        let mut queue = VecDeque::from([(from, 0)]);
        distances[from] = Some(0);
        while let Some((here, minutes)) = queue.pop_front() {
            for there in self.around(here, 1) {
                if self.cells[there] != b'#' && distances[there].is_none() {
                    distances[there] = Some(minutes + 1);
                    queue.push_back((there, minutes + 1));
                }
            }
        }
        distances
    }

    pub(crate) fn dungeon(&self) -> Dungeon {
        Dungeon::from_cells(self.size, &self.cells).unwrap()
    }

    /// The case as text, with the given bytes after each line and after each level.
    pub(crate) fn text(&self, line_end: &str, gap: &str) -> String {
        let Size { levels, rows, columns } = self.size;
        let mut text = format!("{levels} {rows} {columns}{line_end}");
        for level in self.cells.chunks(rows * columns) {
            for row in level.chunks(columns) {
                text += str::from_utf8(row).unwrap();
                text += line_end;
            }
            text += gap;
        }
        text
    }
}
