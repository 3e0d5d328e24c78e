//! A finished case, and the forms in which it can be had.

use std::{fmt, io};

use dungeon_core::{Dungeon, Grid, Size, Solver};

use crate::definition::Drawn;
use crate::draft::{Draft, KnownAnswer};
use crate::{Error, Family};

/// One generated dungeon, held in about a bit for each cell. It displays as its canonical text.
#[derive(Clone, Debug)]
pub struct Case {
    family: Family,
    pub(crate) dungeon: Dungeon,
    answer: KnownAnswer,
}

impl Case {
    /// A stand-in that is yet to be drawn.
    pub(crate) fn blank() -> Self {
        Self { family: Family::Random, dungeon: Dungeon::blank(), answer: KnownAnswer::Unknown }
    }

    /// Becomes what `draw` carves from a block of rock. That is done in place, since a new grid that
    /// moved from call to call would double the cost of a tiny case.
    #[inline(always)]
    pub(crate) fn redraw(
        &mut self,
        family: Family,
        size: Size,
        draw: impl FnOnce(&mut Grid) -> Drawn,
    ) -> Result<(), Error> {
        let no_memory = |_| Error::OutOfMemory { size };
        let grid = self.dungeon.reset(size).map_err(no_memory)?;
        let Draft { ends: [start, exit], answer } = draw(grid).map_err(no_memory)?;
        grid.set_open(start, true);
        grid.set_open(exit, true);
        self.dungeon.set_ends(start, exit).expect("a family draws two different ends");
        (self.family, self.answer) = (family, answer);
        Ok(())
    }

    /// The family that made it, which is never [`Family::Mixed`].
    pub fn family(&self) -> Family {
        self.family
    }

    /// Its levels, rows and columns.
    pub fn size(&self) -> Size {
        self.dungeon.size()
    }

    /// The minutes of a shortest route, or `None` if it is trapped.
    ///
    /// Where the family knows the answer by construction this is free; otherwise `solver` finds it.
    pub fn minutes(&self, solver: &mut Solver) -> Result<Option<u64>, Error> {
        match self.answer {
            KnownAnswer::Minutes(minutes) => Ok(Some(minutes)),
            KnownAnswer::Trapped => Ok(None),
            KnownAnswer::Unknown => solver.minutes(&self.dungeon).map_err(|_| self.no_memory()),
        }
    }

    /// A byte for each cell (`#`, `.`, `S` or `E`), level by level and without line ends.
    pub fn cells(&self) -> Result<Vec<u8>, Error> {
        self.dungeon.cells().map_err(|_| self.no_memory())
    }

    /// A copy of the dungeon, in the form that the solver takes.
    pub fn to_dungeon(&self) -> Result<Dungeon, Error> {
        self.dungeon.try_clone().map_err(|_| self.no_memory())
    }

    /// The dungeon itself.
    #[doc(hidden)]
    pub fn into_dungeon(self) -> Dungeon {
        self.dungeon
    }

    /// Writes the canonical text, without the `0 0 0` that ends a file, in constant memory.
    pub fn write_to(&self, out: &mut impl io::Write) -> io::Result<()> {
        self.dungeon.write_to(out)
    }

    fn no_memory(&self) -> Error {
        Error::OutOfMemory { size: self.size() }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.dungeon.fmt(f)
    }
}
