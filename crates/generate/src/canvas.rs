//! A grid seen with its axes in a random order and each of them mirrored or not.
//!
//! A family draws its one shape, and the canvas lays it down in any of the 48 orientations.

use dungeon_core::{Grid, Position};

use crate::draft::{Draft, KnownAnswer};
use crate::random::Random;

/// A place on a canvas, as a coordinate on each of the canvas's own axes.
pub(crate) type Point = [usize; 3];

pub(crate) const OPEN: bool = true;
pub(crate) const ROCK: bool = false;

pub(crate) struct Canvas<'a> {
    pub(crate) grid: &'a mut Grid,
    /// The sides, in the order of the canvas's axes.
    pub(crate) sides: [usize; 3],
    /// The canvas's axis for each of the grid's.
    own_axes: [usize; 3],
    mirrored: [bool; 3],
}

impl<'a> Canvas<'a> {
    /// Turns `grid` so that each side is at least that in `shortest`. Some turn must do that.
    pub(crate) fn new(grid: &'a mut Grid, shortest: [usize; 3], random: &mut Random) -> Self {
        let mirrored = [(); 3].map(|()| random.one_in(2));
        let mut axes = [0, 1, 2];
        loop {
            random.shuffle(&mut axes);
            let sides = axes.map(|axis| grid.size().sides()[axis]);
            if (0..3).all(|axis| sides[axis] >= shortest[axis]) {
                let mut own_axes = [0; 3];
                (0..3).for_each(|own| own_axes[axes[own]] = own);
                return Self { grid, sides, own_axes, mirrored };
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

    /// The minutes from one point to another with nothing in the way.
    pub(crate) fn distance(from: Point, to: Point) -> u64 {
        Position::from_coordinates(from).distance(Position::from_coordinates(to)) as u64
    }

    pub(crate) fn is_open(&self, point: Point) -> bool {
        self.grid.is_open(self.position(point))
    }

    pub(crate) fn set(&mut self, point: Point, is_open: bool) {
        self.grid.set_open(self.position(point), is_open);
    }

    /// Fills the box, plane or line that has these opposite corners.
    pub(crate) fn fill(&mut self, corner: Point, opposite: Point, is_open: bool) {
        let (corner, opposite) = (self.position(corner), self.position(opposite));
        self.grid.edit().fill(corner, opposite, is_open);
    }

    /// What a step forwards on each axis adds to an index in the grid, with wrapping.
    pub(crate) fn strides(&mut self) -> [usize; 3] {
        let mut strides = [0; 3];
        for (axis, stride) in self.own_axes.into_iter().zip(self.grid.edit().strides()) {
            strides[axis] = if self.mirrored[axis] { stride.wrapping_neg() } else { stride };
        }
        strides
    }

    /// Where a point lies in the grid.
    #[inline(always)]
    pub(crate) fn position(&self, point: Point) -> Position {
        let along = |axis: usize| {
            if self.mirrored[axis] { self.sides[axis] - 1 - point[axis] } else { point[axis] }
        };
        let [level, row, column] = self.own_axes;
        Position::new(along(level), along(row), along(column))
    }

    pub(crate) fn finish(self, start: Point, exit: Point, answer: KnownAnswer) -> Draft {
        Draft { ends: [start, exit].map(|end| self.position(end)), answer }
    }
}
