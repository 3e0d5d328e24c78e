//! A grid seen with its axes in a random order and each of them mirrored or not.
//!
//! A family draws its one shape, and the canvas lays it down in any of the 48 orientations.

use crate::case::{Answer, Layout};
use crate::grid::{Cell, Grid, Point, sides};
use crate::random::Random;

pub(crate) struct Canvas {
    grid: Grid,
    /// The sides, in the order of the canvas's axes.
    pub(crate) sides: [usize; 3],
    /// The grid's axis for each of the canvas's.
    axes: [usize; 3],
    mirrored: [bool; 3],
}

impl Canvas {
    /// Turns `grid` so that each side is at least that in `shortest`. Some turn must do that.
    pub(crate) fn new(grid: Grid, shortest: [usize; 3], random: &mut Random) -> Self {
        let mirrored = [(); 3].map(|()| random.one_in(2));
        let mut axes = [0, 1, 2];
        loop {
            random.shuffle(&mut axes);
            let sides = axes.map(|axis| sides(grid.size())[axis]);
            if (0..3).all(|axis| sides[axis] >= shortest[axis]) {
                return Self { grid, sides, axes, mirrored };
            }
        }
    }

    /// The corner opposite `[0, 0, 0]`.
    pub(crate) fn far_corner(&self) -> Point {
        self.sides.map(|side| side - 1)
    }

    pub(crate) fn any_point(&self, random: &mut Random) -> Point {
        self.sides.map(|side| random.below(side))
    }

    /// A point with even coordinates, where families that build walls on odd ones never put rock.
    pub(crate) fn any_even_point(&self, random: &mut Random) -> Point {
        self.sides.map(|side| 2 * random.below(side.div_ceil(2)))
    }

    pub(crate) fn is_open(&self, point: Point) -> bool {
        self.grid.is_open(self.index(point))
    }

    pub(crate) fn set(&mut self, point: Point, cell: Cell) {
        self.grid.set(self.index(point), cell);
    }

    /// Fills the box, plane or line that has these opposite corners.
    pub(crate) fn fill(&mut self, corner: Point, opposite: Point, cell: Cell) {
        let (corner, opposite) = (self.on_grid(corner), self.on_grid(opposite));
        let low = [0, 1, 2].map(|axis| corner[axis].min(opposite[axis]));
        let end = [0, 1, 2].map(|axis| corner[axis].max(opposite[axis]) + 1);
        for level in low[0]..end[0] {
            for row in low[1]..end[1] {
                let line = self.grid.index([level, row, 0]);
                self.grid.set_run(line + low[2]..line + end[2], cell);
            }
        }
    }

    /// The grid itself, for a loop too hot for points, and the index of `point` in it.
    pub(crate) fn grid_at(&mut self, point: Point) -> (&mut Grid, usize) {
        let index = self.index(point);
        (&mut self.grid, index)
    }

    /// What a step forwards on each axis adds to an index, with wrapping.
    pub(crate) fn strides(&self) -> [usize; 3] {
        [0, 1, 2].map(|axis| {
            let stride = self.grid.strides()[self.axes[axis]];
            if self.mirrored[axis] { stride.wrapping_neg() } else { stride }
        })
    }

    pub(crate) fn finish(self, start: Point, exit: Point, answer: Answer) -> Layout {
        let (start, exit) = (self.index(start), self.index(exit));
        Layout::new(self.grid, start, exit, answer)
    }

    fn index(&self, point: Point) -> usize {
        self.grid.index(self.on_grid(point))
    }

    fn on_grid(&self, point: Point) -> Point {
        let mut turned = [0; 3];
        for (axis, along) in point.into_iter().enumerate() {
            turned[self.axes[axis]] =
                if self.mirrored[axis] { self.sides[axis] - 1 - along } else { along };
        }
        turned
    }
}
