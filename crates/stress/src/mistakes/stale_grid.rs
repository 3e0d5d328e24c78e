//! A solver that marks its visits in the grid itself, and trusts the cells around a case to be
//! closed. They are, until a larger case leaves open cells there, or its exit.

use std::collections::VecDeque;

use dungeon_core::Position;

use super::model::{Array, Breakdown, Model, ModelCase, Printed, Setup, after, within};

pub(super) struct StaleGrid {
    setup: Setup,
    grid: Array,
    /// The start of a case that was passed over. Its marks are made only if a later case sees them.
    unsearched: Option<Position>,
}

impl StaleGrid {
    pub(super) fn new(setup: Setup) -> Self {
        Self { setup, grid: Array::empty(), unsearched: None }
    }

    fn read(&mut self, case: &ModelCase) {
        self.grid.renew_for(case.size, self.setup.max_side);
        for (first, cells) in case.size.row_starts().zip(case.cells.chunks(case.size.columns)) {
            let (row, beyond) = self.grid.row(first).split_at_mut(cells.len());
            row.copy_from_slice(cells);
            if let Some(terminator) = beyond.first_mut().filter(|_| self.setup.reads_strings) {
                *terminator = 0;
            }
        }
    }

    /// It closes each cell that it reaches, so it pays for a stale cell only once.
    fn search(&mut self, start: Position) -> Option<u64> {
        let Array { size, bytes } = &mut self.grid;
        let mut queue = VecDeque::from([(size.index(start) as u32, 0u32)]);
        while let Some((index, minutes)) = queue.pop_front() {
            let here = size.position(index as usize);
            for next in self.setup.moves.iter().filter_map(|&step| within(*size, after(here, step)))
            {
                let index = size.index(next);
                match bytes[index] {
                    b'E' => return Some(u64::from(minutes) + 1),
                    b'.' => {
                        bytes[index] = b'#';
                        queue.push_back((index as u32, minutes + 1));
                    }
                    _ => {}
                }
            }
        }
        None
    }
}

impl Model for StaleGrid {
    fn answer(&mut self, case: &ModelCase) -> Result<Printed, Breakdown> {
        if let Some(start) = self.unsearched.take() {
            self.search(start);
        }
        self.read(case);
        Ok(Printed::Answer(self.search(case.start)))
    }

    /// Such a case overwrites all that is stale.
    fn pass_over(&mut self, case: &ModelCase) {
        self.read(case);
        self.unsearched = Some(case.start);
    }

    fn keeps_state(&self) -> bool {
        true
    }

    fn depends_on_move_order(&self) -> bool {
        true
    }
}
