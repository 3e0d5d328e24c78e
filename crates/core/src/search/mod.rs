//! The search: a bidirectional BFS on bitsets, in the form that suits the dungeon.
//!
//! Every kernel is exact on every dungeon that it takes. [`policy`] only decides which goes first.

mod chessboard;
mod dense;
mod flood;
mod policy;
mod route;
mod straight;
#[cfg(test)]
mod tests;
mod tiled;
mod tiny;
mod ways;

pub use route::Route;

use crate::vectors::{Machine, vectorised};
use crate::{Dungeon, OutOfMemory};
use policy::Budgets;

/// How a [`Solver`] goes about it. The answers are the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Try cheap exact short cuts, then the breadth-first search.
    #[default]
    Auto,
    /// Only the bidirectional breadth-first search.
    Bfs,
}

/// Finds shortest ways out. It keeps its working memory, so reuse it: once it has met its largest
/// dungeon it allocates nothing more.
#[derive(Debug, Default)]
pub struct Solver {
    search: Search,
    machine: Machine,
    budgets: Budgets,
    straight: straight::Sweep,
    flood: flood::Flood,
    board: chessboard::Chessboard,
    dense: dense::Balls,
    ways: ways::Walk,
    tiled: tiled::Duel,
}

impl Solver {
    /// A solver with the default search.
    pub fn new() -> Self {
        Self::default()
    }

    /// A solver with the given search.
    pub fn with_search(search: Search) -> Self {
        Self { search, ..Self::default() }
    }

    /// The fewest minutes from the start to the exit, or `None` if the start is trapped.
    ///
    /// It passes over the grid a few times, many cells to an instruction, and beyond that takes
    /// time in proportion to the cells it visits. A large dungeon needs about two more bits a cell.
    #[inline(always)]
    pub fn minutes(&mut self, dungeon: &Dungeon) -> Result<Option<u64>, OutOfMemory> {
        match dungeon.grid.layout.is_compact {
            true => Ok(self.in_tiny(dungeon)),
            false => self.choose_kernels(dungeon),
        }
    }

    fn in_tiny(&self, dungeon: &Dungeon) -> Option<u64> {
        vectorised!(self.machine, simd => tiny::minutes(simd, dungeon))
    }

    /// A shortest route from the start to the exit, or `None` if the start is trapped.
    ///
    /// The route depends on the dungeon alone. It takes a second search, from the exit only, and a
    /// byte for each move.
    pub fn route(&mut self, dungeon: &Dungeon) -> Result<Option<Route>, OutOfMemory> {
        let Some(minutes) = self.minutes(dungeon)? else { return Ok(None) };
        let marks = self.tiled.mark_distances(self.machine, &self.budgets, dungeon, minutes)?;
        Route::descend(dungeon, minutes, |position, minutes| marks.may_be_at(position, minutes))
            .map(Some)
    }
}

/// Sets how a solver searches, and with what.
pub fn configure_solver(solver: &mut Solver, search: Search, machine: Machine) {
    (solver.search, solver.machine) = (search, machine);
}
