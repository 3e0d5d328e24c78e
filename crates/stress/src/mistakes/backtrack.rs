//! A solver that tries every route. Its answers are right, but its time is exponential.

use dungeon_core::{Position, Size};

use super::model::{Array, Breakdown, Model, ModelCase, Printed, Setup};

/// The flags of a cell: whether the route may enter it, and whether it has been on a route before.
const FREE: u8 = 1;
const TRIED: u8 = 2;

pub(super) struct Backtrack {
    setup: Setup,
    /// How often it may still enter a cell again. A judge's limit is for the whole file.
    allowance: u32,
}

impl Backtrack {
    pub(super) fn new(setup: Setup) -> Self {
        Self { setup, allowance: setup.step_limit }
    }
}

impl Model for Backtrack {
    fn answer(&mut self, case: &ModelCase) -> Result<Printed, Breakdown> {
        // A border spares the checks of bounds. The exit ends a route, so it is not entered.
        let mut array = Array::new(Size::from_sides(case.size.sides().map(|side| side + 2)));
        let inside = |at: Position| Position::new(at.level + 1, at.row + 1, at.column);
        for (first, cells) in case.size.row_starts().zip(case.cells.chunks(case.size.columns)) {
            for (flags, &cell) in array.row(inside(first))[1..].iter_mut().zip(cells) {
                *flags = if cell == b'.' { FREE } else { 0 };
            }
        }
        let Array { size, bytes: mut cells } = array;
        let [_, rows, columns] = size.sides().map(|side| side as isize);
        let offsets =
            self.setup.moves.map(|[level, row, column]| (level * rows + row) * columns + column);
        let moves_from = |here: usize, cells: &[u8]| {
            (0..6).fold(0, |moves, nth| {
                moves | (cells[here.wrapping_add_signed(offsets[nth])] & FREE) << nth
            })
        };
        let offset_of_first = |moves: u8| offsets[moves.trailing_zeros() as usize];
        let mut here = size.index(inside(case.start)) + 1;
        let mut moves = moves_from(here, &cells);
        // For each cell before `here`, the moves that are left. The first of them was taken.
        let mut route = Vec::new();
        loop {
            if moves != 0 {
                route.push(moves);
                here = here.wrapping_add_signed(offset_of_first(moves));
                let again = u32::from(std::mem::take(&mut cells[here]) & TRIED != 0);
                self.allowance = self.allowance.checked_sub(again).ok_or(Breakdown::Explosion)?;
                moves = moves_from(here, &cells);
            } else if let Some(before) = route.pop() {
                cells[here] = FREE | TRIED;
                here = here.wrapping_add_signed(-offset_of_first(before));
                moves = before & (before - 1);
            } else {
                return Ok(Printed::Answer(case.minutes));
            }
        }
    }
}
