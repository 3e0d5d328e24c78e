//! A finished case, and the forms in which it can be had.

use std::{fmt, io};

use dungeon_core::{Dungeon, Position, Size, Solver};

use crate::error::reserve;
use crate::grid::{Cell, Grid};
use crate::random::Random;
use crate::{Error, Family, text};

/// Beyond this, a byte for each cell is too much memory to pay for a faster conversion.
const MOST_CELLS_AS_BYTES: usize = 1 << 25;

/// What a family knows of the answer from the way it built the dungeon.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Answer {
    Minutes(u64),
    Trapped,
    Unknown,
}

/// What a family makes: the cells, the indices of the two ends, and perhaps the answer.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) grid: Grid,
    pub(crate) start: usize,
    pub(crate) exit: usize,
    answer: Answer,
}

impl Layout {
    pub(crate) fn new(mut grid: Grid, start: usize, exit: usize, answer: Answer) -> Self {
        debug_assert_ne!(start, exit);
        grid.set(start, Cell::Open);
        grid.set(exit, Cell::Open);
        Self { grid, start, exit, answer }
    }

    /// Lets the start and the exit change places half of the time.
    pub(crate) fn either_way(self, random: &mut Random) -> Self {
        if random.one_in(2) { Self { start: self.exit, exit: self.start, ..self } } else { self }
    }
}

/// One generated dungeon, held in a bit for each cell. It displays as its canonical text.
#[derive(Clone, Debug)]
pub struct Case {
    family: Family,
    layout: Layout,
}

impl Case {
    pub(crate) fn new(family: Family, layout: Layout) -> Self {
        Self { family, layout }
    }

    /// The family that made it, which is never [`Family::Mixed`].
    pub fn family(&self) -> Family {
        self.family
    }

    /// Its levels, rows and columns.
    pub fn size(&self) -> Size {
        self.layout.grid.size()
    }

    /// The minutes of a shortest route, or `None` if it is trapped.
    ///
    /// Where the family knows the answer by construction this is free; otherwise `solver` finds it.
    pub fn minutes(&self, solver: &mut Solver) -> Result<Option<u64>, Error> {
        match self.layout.answer {
            Answer::Minutes(minutes) => Ok(Some(minutes)),
            Answer::Trapped => Ok(None),
            Answer::Unknown => solver.minutes(&self.to_dungeon()?).map_err(|_| self.no_memory()),
        }
    }

    /// A byte for each cell (`#`, `.`, `S` or `E`), level by level and without line ends.
    pub fn cells(&self) -> Result<Vec<u8>, Error> {
        let Layout { grid, start, exit, .. } = &self.layout;
        let mut cells = reserve(grid.cells().next_multiple_of(text::STEP), self.size())?;
        for index in (0..grid.cells()).step_by(text::STEP) {
            cells.extend_from_slice(&text::spell(grid.bits_from(index)));
        }
        cells.truncate(grid.cells());
        (cells[*start], cells[*exit]) = (b'S', b'E');
        Ok(cells)
    }

    /// The same dungeon in the form that the solver takes.
    pub fn to_dungeon(&self) -> Result<Dungeon, Error> {
        let Layout { grid, start, exit, .. } = &self.layout;
        let dungeon = if grid.cells() <= MOST_CELLS_AS_BYTES {
            Dungeon::from_cells(self.size(), &self.cells()?)
        } else {
            let [start, exit] = [start, exit].map(|&index| {
                let [level, row, column] = grid.point(index);
                Position::new(level, row, column)
            });
            let is_open = |at: Position| grid.is_open(grid.index([at.level, at.row, at.column]));
            Dungeon::from_fn(self.size(), start, exit, is_open)
        };
        // The size and the ends are sound, which leaves only one way to fail.
        dungeon.map_err(|_| self.no_memory())
    }

    /// Writes the canonical text, without the `0 0 0` that ends a file, in constant memory.
    pub fn write_to(&self, out: &mut impl io::Write) -> io::Result<()> {
        text::write(&self.layout, &mut |piece| out.write_all(piece))
    }

    fn no_memory(&self) -> Error {
        Error::OutOfMemory { size: self.size() }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        text::write(&self.layout, &mut |piece| f.write_str(&String::from_utf8_lossy(piece)))
    }
}
