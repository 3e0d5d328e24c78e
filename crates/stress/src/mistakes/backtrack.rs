//! A solver that tries every route. Its answers are right, but its time is exponential.

use super::model::{Breakdown, Model, ModelCase, Printed, Setup, after, within};

/// The bytes that mark an open cell on the route, and one that has been on a route before.
const ON_ROUTE: u8 = b'*';
const TRIED: u8 = b',';

pub(super) struct Backtrack {
    setup: Setup,
    /// How often it may still enter a cell again. A judge's limit is for the whole file.
    allowance: u32,
}

impl Backtrack {
    pub(super) fn new(setup: Setup) -> Self {
        Self { setup, allowance: setup.step_limit }
    }

    /// A bit for each move to try from a cell. The exit ends a route, so it is not entered.
    fn moves_from(&self, index: usize, cells: &[u8], case: &ModelCase) -> u8 {
        let here = case.size.position(index);
        let mut moves = 0;
        for (nth, &step) in self.setup.moves.iter().enumerate() {
            if let Some(next) = within(case.size, after(here, step)) {
                moves |= u8::from(matches!(cells[case.size.index(next)], b'.' | TRIED)) << nth;
            }
        }
        moves
    }
}

impl Model for Backtrack {
    fn answer(&mut self, case: &ModelCase) -> Result<Printed, Breakdown> {
        let [_, rows, columns] = case.size.sides().map(|side| side as isize);
        let offsets =
            self.setup.moves.map(|[level, row, column]| (level * rows + row) * columns + column);
        let mut cells = case.cells.clone();
        let offset_of_first = |moves: u8| offsets[moves.trailing_zeros() as usize];
        let mut here = case.size.index(case.start);
        let mut moves = self.moves_from(here, &cells, case);
        // For each cell before `here`, the moves that are left. The first of them was taken.
        let mut route = Vec::new();
        loop {
            if moves != 0 {
                route.push(moves);
                here = here.wrapping_add_signed(offset_of_first(moves));
                if std::mem::replace(&mut cells[here], ON_ROUTE) == TRIED {
                    self.allowance = self.allowance.checked_sub(1).ok_or(Breakdown::Explosion)?;
                }
                moves = self.moves_from(here, &cells, case);
            } else if let Some(before) = route.pop() {
                cells[here] = TRIED;
                here = here.wrapping_add_signed(-offset_of_first(before));
                moves = before & (before - 1);
            } else {
                return Ok(Printed::Answer(case.minutes));
            }
        }
    }
}
