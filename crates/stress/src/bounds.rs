//! What the problem's statement allows in one input.

use std::borrow::Borrow;

use dungeon_core::Dungeon;

use crate::edits::cells;

/// The most that a solver has to take.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The longest side.
    pub side: usize,
    /// The most cases in one file.
    pub cases: u64,
    /// The most cells in all the cases of one file.
    pub cells: u64,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { side: Self::JUDGES_SIDE, cases: u64::MAX, cells: u64::MAX }
    }
}

impl Bounds {
    /// The longest side on the judges.
    pub const JUDGES_SIDE: usize = 30;

    /// The most that `side` may be.
    pub const LONGEST_SIDE: usize = 1 << 20;

    /// Up to this `side`, a solver has to take full cubes. Longer sides are meant for thin cases.
    pub const LONGEST_CUBE_SIDE: usize = 200;

    /// Whether it bounds the cases or the cells.
    pub fn limits_a_file(self) -> bool {
        self.cases < u64::MAX || self.cells < u64::MAX
    }

    /// The longest side that a block may have on so many of its axes.
    pub(crate) fn longest_side_on(self, axes: u32) -> usize {
        let fits = |&side: &usize| (side as u64).pow(axes) <= self.cells;
        (2..=self.side).rfind(fits).unwrap_or(2)
    }

    /// The side of the cubes that every solver must finish.
    pub(crate) fn cube_side(self) -> usize {
        let side = if self.side > Self::LONGEST_CUBE_SIDE { Self::JUDGES_SIDE } else { self.side };
        Self { side, ..self }.longest_side_on(3)
    }

    /// How many of the first of these cases fit into one file.
    pub(crate) fn fitting(self, cases: &[impl Borrow<Dungeon>]) -> usize {
        let mut total = 0;
        for (count, case) in cases.iter().enumerate() {
            total += cells(case.borrow());
            if count as u64 == self.cases || total > self.cells {
                return count;
            }
        }
        cases.len()
    }
}
