//! Small dungeons, moved through large grids of rock. The answer cannot change, so one plain search
//! serves thousands of cases.

use super::composition::compose;
use super::{Checker, moved};
use crate::layout::Layout;
use crate::testing::{Dice, Plain};
use crate::{Dungeon, Grid, Position, Size};

const MOST_OPEN_CELLS: usize = 60;

/// Every order of the three axes.
pub(super) const ORDERS: [[usize; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// A small dungeon, as a list of its open cells.
pub(super) struct Figure {
    pub(super) size: Size,
    /// The start and the exit come first.
    cells: Vec<Position>,
    pub(super) minutes: Option<u64>,
}

impl Figure {
    pub(super) fn of(plain: &Plain) -> Self {
        let mut cells = Vec::new();
        for &kind in b"SE." {
            let is_of_kind = |cell: &Position| plain.cells[plain.size.index(*cell)] == kind;
            cells.extend(plain.size.positions().filter(is_of_kind));
        }
        Self { size: plain.size, cells, minutes: plain.minutes() }
    }

    /// One with sides of 2 to 7, or a plane, and without a straight route.
    fn random(dice: &mut Dice) -> Self {
        loop {
            let levels = if dice.below(4) == 0 { 1 } else { 2 + dice.below(6) };
            let size = Size::new(levels, 2 + dice.below(6), 2 + dice.below(6));
            if let Some(figure) = compose(dice, size).as_ref().map(Self::of)
                && figure.cells.len() <= MOST_OPEN_CELLS
            {
                return figure;
            }
        }
    }

    /// The same with its axes in this order, and mirrored along those that have a bit in `mirrors`.
    pub(super) fn turned(&self, order: [usize; 3], mirrors: usize) -> Self {
        let sides = self.size.sides();
        let turn = |cell: &Position| {
            Position::from_coordinates(order.map(|axis| {
                let at = cell.coordinates()[axis];
                if mirrors >> axis & 1 == 0 { at } else { sides[axis] - 1 - at }
            }))
        };
        Self {
            size: Size::from_sides(order.map(|axis| sides[axis])),
            cells: self.cells.iter().map(turn).collect(),
            minutes: self.minutes,
        }
    }

    /// Cuts it into a grid of rock, so far from the grid's first cell.
    pub(super) fn place(&self, mut grid: Grid, offset: [usize; 3]) -> Dungeon {
        for &cell in &self.cells {
            grid.set_open(moved(cell, offset), true);
        }
        Dungeon::new(grid, moved(self.cells[0], offset), moved(self.cells[1], offset)).unwrap()
    }

    /// Checks it at every offset along each axis. It moves along all three at once, and comes back
    /// in where it leaves the grid.
    pub(super) fn slide_through(&self, size: Size, checker: &mut Checker) {
        let offsets = [0, 1, 2].map(|axis| size.sides()[axis] - self.size.sides()[axis] + 1);
        let first = offsets.map(|count| checker.dice.below(count));
        for step in 0..offsets.into_iter().fold(0, usize::max) {
            let offset = [0, 1, 2].map(|axis| (first[axis] + step) % offsets[axis]);
            let dungeon = self.place(Grid::rock(size).unwrap(), offset);
            checker.check_minutes(&dungeon, self.cells.len(), self.minutes);
        }
    }
}

/// A size that holds `inner`. In a skewed one, levels do not begin at multiples of a row's length.
fn awkward_size(dice: &mut Dice, inner: Size, is_skewed: bool) -> Size {
    loop {
        let most_cells = dice.pick(&[500, 5000, 40_000, 170_000]);
        let near_seams = dice.size(most_cells).sides();
        let sides = [(0, 17), (1, 67), (2, 147)].map(|(axis, most)| {
            let side = if dice.below(2) == 0 { near_seams[axis] } else { 1 + dice.below(most) };
            side.max(inner.sides()[axis])
        });
        let size = Size::from_sides(sides);
        let layout = Layout::padded(size).unwrap();
        if size.cells() <= most_cells && layout.level.is_multiple_of(layout.row) != is_skewed {
            return size;
        }
    }
}

/// Slides so many new figures through grids, each in all 48 orientations.
pub(super) fn check(checker: &mut Checker, figures: usize) {
    for _ in 0..figures {
        let figure = Figure::random(&mut checker.dice);
        for order in ORDERS {
            for mirrors in 0..8 {
                let turned = figure.turned(order, mirrors);
                let is_skewed = checker.dice.below(2) == 0;
                let size = awkward_size(&mut checker.dice, turned.size, is_skewed);
                turned.slide_through(size, checker);
            }
        }
    }
}

#[test]
fn small_dungeons_anywhere_in_large_grids() {
    let mut checker = Checker::new(1);
    check(&mut checker, 20);
    checker.assert_every_kernel_took_part();
}
