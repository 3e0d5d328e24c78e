//! What a family makes of a block of rock, and the ways in which it may begin.

use dungeon_core::{Grid, Position};

use crate::random::Random;
use crate::rock::Share;

/// What a family knows of the answer from the way it built the dungeon.
#[derive(Clone, Copy, Debug)]
pub(crate) enum KnownAnswer {
    Minutes(u64),
    Trapped,
    Unknown,
}

/// What a family tells of the grid that it has carved.
pub(crate) struct Draft {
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
}

/// Opens every cell of a block of rock.
pub(crate) fn open_space(grid: &mut Grid) -> &mut Grid {
    grid.open_by_words(|| u64::MAX);
    grid
}

/// Opens cells of a block of rock, each of which stays rock with the chance `rock`.
#[inline]
pub(crate) fn rubble<'a>(grid: &'a mut Grid, rock: Share, random: &mut Random) -> &'a mut Grid {
    grid.open_by_words(rock.open_cells(random));
    grid
}
