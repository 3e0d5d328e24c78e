//! What a family makes, and the grids that it may begin with.

use dungeon_core::{Dungeon, Grid, OutOfMemory, Position, Size};

use crate::random::Random;
use crate::rock::Share;

/// What a family knows of the answer from the way it built the dungeon.
#[derive(Clone, Copy, Debug)]
pub(crate) enum KnownAnswer {
    Minutes(u64),
    Trapped,
    Unknown,
}

pub(crate) struct Draft {
    pub(crate) grid: Grid,
    /// The start and the exit: two different cells, which need not be open yet.
    pub(crate) ends: [Position; 2],
    pub(crate) answer: KnownAnswer,
}

impl Draft {
    /// Lets the start and the exit change places half of the time.
    pub(crate) fn either_way(mut self, random: &mut Random) -> Self {
        if random.one_in(2) {
            self.ends.reverse();
        }
        self
    }

    #[inline(always)]
    pub(crate) fn into_dungeon(mut self) -> Dungeon {
        let [start, exit] = self.ends;
        self.grid.set_open(start, true);
        self.grid.set_open(exit, true);
        Dungeon::new(self.grid, start, exit).expect("a family draws two different ends")
    }
}

/// A grid without rock.
pub(crate) fn open_space(size: Size) -> Result<Grid, OutOfMemory> {
    Grid::from_words(size, || u64::MAX)
}

/// A grid in which each cell is rock with the chance `rock`.
#[inline]
pub(crate) fn rubble(size: Size, rock: Share, random: &mut Random) -> Result<Grid, OutOfMemory> {
    Grid::from_words(size, rock.open_cells(random))
}
