//! The search: a bidirectional BFS on bitsets, in the form that suits the dungeon.
//!
//! A dungeon that was read into the compact layout goes to [`tiny`]. For any other, [`policy`]
//! chooses the kernels to try in turn, and [`tiled`] answers if they all give up.

mod chessboard;
mod corridor;
mod dense;
mod detours;
mod flood;
mod kernel;
mod maze;
mod policy;
mod route;
mod sample;
mod straight;
mod sweep;
#[cfg(test)]
mod tests;
mod tiled;
mod tiny;

pub use route::Route;

use crate::vectors::{Machine, vectorised};
use crate::{Dungeon, OutOfMemory};
use detours::DetourMarks;
use kernel::{Outcome, View};
use policy::{Policy, Scratch};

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
    machine: Machine,
    policy: Policy,
    scratch: Scratch,
}

impl Solver {
    /// A solver with the default search.
    pub fn new() -> Self {
        Self::default()
    }

    /// A solver with the given search.
    pub fn with_search(search: Search) -> Self {
        let mut solver = Self::default();
        configure_solver(&mut solver, search, Machine::default());
        solver
    }

    /// The fewest minutes from the start to the exit, or `None` if the start is trapped.
    ///
    /// It passes over the grid some tens of times at most, many cells to an instruction, and beyond
    /// that takes time in proportion to the cells it visits. A large dungeon needs about two more
    /// bits a cell.
    #[inline(always)]
    pub fn minutes(&mut self, dungeon: &Dungeon) -> Result<Option<u64>, OutOfMemory> {
        if dungeon.grid.layout.is_compact {
            Ok(self.search_tiny(dungeon))
        } else {
            self.search(dungeon)
        }
    }

    fn search_tiny(&self, dungeon: &Dungeon) -> Option<u64> {
        log::debug!("{}: tiny", dungeon.size());
        vectorised!(self.machine, simd => tiny::minutes(simd, dungeon))
    }

    fn search(&mut self, dungeon: &Dungeon) -> Result<Option<u64>, OutOfMemory> {
        let view = View::new(dungeon, self.machine);
        match self.try_kernels(dungeon, &view)? {
            Outcome::Found(minutes) => Ok(Some(minutes)),
            Outcome::Trapped => Ok(None),
            Outcome::GaveUp => {
                self.scratch.tiled.minutes(&view, self.policy.rounds, &mut self.scratch.bitsets)
            }
        }
    }

    /// Tries the chosen kernels until one does not give up.
    #[inline(always)]
    fn try_kernels(&mut self, dungeon: &Dungeon, view: &View<'_>) -> Result<Outcome, OutOfMemory> {
        let (mut outcome, mut tried) = (Outcome::GaveUp, 0);
        for kernel in self.policy.choose(view) {
            outcome = (kernel.search)(&self.policy, view, &mut self.scratch)?;
            tried += 1;
            if outcome != Outcome::GaveUp {
                break;
            }
        }
        if log::log_enabled!(log::Level::Debug) {
            let names = self.policy.choose(view).take(tried).map(|kernel| kernel.name);
            let names: Vec<_> =
                names.chain((outcome == Outcome::GaveUp).then_some("tiled")).collect();
            log::debug!("{}: {}", dungeon.size(), names.join(", "));
        }
        Ok(outcome)
    }

    /// A shortest route from the start to the exit, or `None` if the start is trapped.
    ///
    /// The route depends on the dungeon alone. It takes up to a second search, two more bits for
    /// each cell, and a byte for each move.
    pub fn route(&mut self, dungeon: &Dungeon) -> Result<Option<Route>, OutOfMemory> {
        if dungeon.grid.layout.is_compact {
            let is_trapped = self.search_tiny(dungeon).is_none();
            return if is_trapped { Ok(None) } else { self.route(&dungeon.to_padded()?) };
        }
        let view = View::new(dungeon, self.machine);
        let outcome = self.try_kernels(dungeon, &view)?;
        let Scratch { bitsets, words, tiled, .. } = &mut self.scratch;
        if let Outcome::Found(minutes) = outcome
            && let Some(marks) =
                DetourMarks::new(&view, minutes, self.policy.detour_budget(&view), bitsets, words)?
        {
            return Route::descend(dungeon, &view, minutes, |cell, at| marks.is_at(cell, at))
                .map(Some);
        }
        if outcome == Outcome::Trapped {
            return Ok(None);
        }
        let Some((minutes, marks)) = tiled.mark(&view, self.policy.rounds, bitsets)? else {
            return Ok(None);
        };
        Route::descend(dungeon, &view, minutes, |cell, at| marks.is_at(cell, at)).map(Some)
    }
}

/// Sets how a solver searches, and with what.
pub fn configure_solver(solver: &mut Solver, search: Search, machine: Machine) {
    solver.policy.uses_short_cuts = search == Search::Auto;
    solver.machine = machine;
}
