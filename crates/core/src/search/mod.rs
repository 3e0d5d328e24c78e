//! The search: a bidirectional BFS on bitsets, in the form that suits the dungeon.
//!
//! [`policy`] gives a dungeon that fits in a few registers to [`tiny`]. For any other, it chooses the
//! kernels to try in turn, and [`tiled`] answers if they all give up.

mod corridor;
mod dense;
mod detours;
mod flood;
mod kernel;
mod maze;
mod paired;
mod policy;
#[cfg(test)]
mod policy_tests;
mod route;
mod sample;
mod straight;
mod sweep;
#[cfg(test)]
mod tests;
mod tiled;
mod tiny;
mod turn;

pub use route::Route;

use crate::vectors::{Machine, vectorised};
use crate::{Dungeon, OutOfMemory};
use detours::DetourMarks;
use kernel::{KernelResult, Outcome, View};
use policy::{Choice, Policy, Scratch};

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
    /// that takes time in proportion to the cells it visits. A large dungeon needs two or three more
    /// bits a cell.
    #[inline(always)]
    pub fn minutes(&mut self, dungeon: &Dungeon) -> Result<Option<u64>, OutOfMemory> {
        if Policy::is_tiny(dungeon) { Ok(self.search_tiny(dungeon)) } else { self.search(dungeon) }
    }

    fn search_tiny(&self, dungeon: &Dungeon) -> Option<u64> {
        log::debug!("{}: tiny", dungeon.size());
        vectorised!(self.machine, simd => tiny::minutes(simd, dungeon))
    }

    fn search(&mut self, dungeon: &Dungeon) -> Result<Option<u64>, OutOfMemory> {
        let view = View::new(dungeon, self.machine);
        let choice = self.policy.choose(&view);
        let mut outcome = try_kernels(dungeon, &choice, &mut self.scratch)?;
        if outcome == Outcome::GaveUp {
            let Scratch { bitsets, tiled, .. } = &mut self.scratch;
            for metric in choice.metrics() {
                log::debug!("{}: tiled by {metric:?}", dungeon.size());
                outcome = tiled.search(&view, metric, self.policy.rounds, bitsets)?;
                if outcome != Outcome::GaveUp {
                    break;
                }
            }
        }
        match outcome {
            Outcome::Found(minutes) => Ok(Some(minutes)),
            Outcome::Trapped => Ok(None),
            Outcome::GaveUp => unreachable!("the search by minutes never gives up"),
        }
    }

    /// A shortest route from the start to the exit, or `None` if the start is trapped.
    ///
    /// The route depends on the dungeon alone. It takes up to a second search, two more bits for
    /// each cell, and a byte for each move.
    pub fn route(&mut self, dungeon: &Dungeon) -> Result<Option<Route>, OutOfMemory> {
        if Policy::is_tiny(dungeon) {
            let is_trapped = self.search_tiny(dungeon).is_none();
            return if is_trapped { Ok(None) } else { self.route(&dungeon.to_padded()?) };
        }
        let view = View::new(dungeon, self.machine);
        let choice = self.policy.choose(&view);
        let outcome = try_kernels(dungeon, &choice, &mut self.scratch)?;
        let Scratch { bitsets, words, tiled, .. } = &mut self.scratch;
        if let Outcome::Found(minutes) = outcome
            && let Some(marks) =
                DetourMarks::new(&view, minutes, choice.detour_budget(), bitsets, words)?
        {
            return Route::descend(dungeon, &view, minutes, |cell, at| marks.is_at(cell, at))
                .map(Some);
        }
        if outcome == Outcome::Trapped {
            return Ok(None);
        }
        for metric in choice.metrics() {
            log::debug!("{}: tiled by {metric:?}", dungeon.size());
            match tiled.mark(&view, metric, self.policy.rounds, bitsets)? {
                (Outcome::Found(minutes), marks) => {
                    let is_at = |cell, at| marks.is_at(cell, at);
                    return Route::descend(dungeon, &view, minutes, is_at).map(Some);
                }
                (Outcome::Trapped, _) => return Ok(None),
                (Outcome::GaveUp, _) => {}
            }
        }
        unreachable!("the search by minutes never gives up")
    }
}

/// Tries the chosen kernels until one does not give up.
#[inline(always)]
fn try_kernels(dungeon: &Dungeon, choice: &Choice<'_>, scratch: &mut Scratch) -> KernelResult {
    for kernel in choice.kernels() {
        let outcome = (kernel.search)(choice, scratch)?;
        log::debug!("{}: {}: {outcome:?}", dungeon.size(), kernel.name);
        if outcome != Outcome::GaveUp {
            return Ok(outcome);
        }
    }
    Ok(Outcome::GaveUp)
}

/// Sets how a solver searches, and with what.
pub fn configure_solver(solver: &mut Solver, search: Search, machine: Machine) {
    solver.policy.uses_short_cuts = search == Search::Auto;
    solver.machine = machine;
}
