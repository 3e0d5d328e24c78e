//! The search: a bidirectional BFS on bitsets, in the form that suits the dungeon.
//!
//! [`policy`] has the table of kernels. Those that suit a dungeon are tried in turn, and the last
//! of them, [`bricks`], never gives up.

mod bricks;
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
mod tiny;

use std::ops::Range;

pub use route::Route;

use crate::vectors::Machine;
use crate::{Dungeon, OutOfMemory};
use detours::DetourMarks;
use kernel::{Conclusion, KernelResult, View};
use policy::{Budgets, COMPACT, KERNELS, KernelRole, PADDED, SHORT_CUTS, Scratch, Survey};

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
    /// A bit for each of the [`KERNELS`] that is not tried.
    left_out: u32,
    /// Tests set these in place of the usual ones, so that small grids take the branches for large.
    budgets: Option<Budgets>,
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
    /// that takes time in proportion to the cells it visits. A large dungeon needs about three more
    /// bits a cell, unless it is only a few cells thick.
    #[inline]
    pub fn minutes(&mut self, dungeon: &Dungeon) -> Result<Option<u64>, OutOfMemory> {
        if !dungeon.grid.layout.is_compact {
            return self.minutes_when_padded(dungeon);
        }
        let survey = Survey::new(dungeon, self.machine, self.budgets.as_ref());
        match try_kernels(&survey, COMPACT, self.left_out, &mut self.scratch)? {
            Conclusion::GaveUp => self.minutes_when_padded(&dungeon.to_padded()?),
            conclusion => Ok(conclusion.minutes()),
        }
    }

    fn minutes_when_padded(&mut self, dungeon: &Dungeon) -> Result<Option<u64>, OutOfMemory> {
        let survey = Survey::new(dungeon, self.machine, self.budgets.as_ref());
        Ok(try_kernels(&survey, PADDED, self.left_out, &mut self.scratch)?.minutes())
    }

    /// A shortest route from the start to the exit, or `None` if the start is trapped.
    ///
    /// The route depends on the dungeon alone. It takes up to a second search, one more bit for
    /// each cell, and a byte for each move.
    pub fn route(&mut self, dungeon: &Dungeon) -> Result<Option<Route>, OutOfMemory> {
        if dungeon.grid.layout.is_compact {
            return self
                .minutes(dungeon)?
                .map(|minutes| Route::by_trial(dungeon, minutes))
                .transpose();
        }
        // A walk and the last resort find the minutes along with their routes.
        let survey = Survey::new(dungeon, self.machine, self.budgets.as_ref());
        let mut conclusion = try_kernels(&survey, SHORT_CUTS, self.left_out, &mut self.scratch)?;
        if conclusion == Conclusion::GaveUp && survey.traced_nodes().is_empty() {
            let searches = SHORT_CUTS.end..PADDED.end - 1;
            conclusion = try_kernels(&survey, searches, self.left_out, &mut self.scratch)?;
        }
        let (view, budgets) = (survey.view(), survey.budgets());
        let Scratch { bitsets, bricks, maze, .. } = &mut self.scratch;
        if conclusion == Conclusion::Trapped {
            return Ok(None);
        }
        if let Conclusion::Found(minutes) = conclusion
            && let Some(marks) = DetourMarks::new(view, minutes, budgets.detours, bitsets)?
        {
            let is_at = |cell, at| marks.is_at(View::seen_cell(dungeon.size(), cell), at);
            return Route::descend(dungeon, minutes, is_at).map(Some);
        }
        for &nodes in survey.traced_nodes() {
            let mut moves = Vec::new();
            match maze.search(view, nodes, budgets.maze, &mut bitsets[0], Some(&mut moves))? {
                Conclusion::Found(_) => return Ok(Some(Route::from_west(dungeon, moves))),
                Conclusion::Trapped => return Ok(None),
                Conclusion::GaveUp => {}
            }
        }
        bricks.route(dungeon, view, budgets.bricks, bitsets)
    }
}

/// Tries the kernels that suit a dungeon until one does not give up.
#[inline(always)]
fn try_kernels(
    survey: &Survey<'_>,
    kernels: Range<usize>,
    left_out: u32,
    scratch: &mut Scratch,
) -> KernelResult {
    for index in kernels {
        let kernel = &KERNELS[index];
        if left_out >> index & 1 == 0 && (kernel.suits)(survey) {
            let conclusion = (kernel.search)(survey, scratch)?;
            log::debug!("{}: {}: {conclusion:?}", survey.dungeon.size(), kernel.name);
            if conclusion != Conclusion::GaveUp {
                return Ok(conclusion);
            }
        }
    }
    Ok(Conclusion::GaveUp)
}

/// A bit for each kernel with this role.
fn kernels_in(role: KernelRole) -> u32 {
    KERNELS.iter().rev().fold(0, |kernels, kernel| kernels << 1 | u32::from(kernel.role == role))
}

/// Sets how a solver searches, and with what.
pub fn configure_solver(solver: &mut Solver, search: Search, machine: Machine) {
    solver.left_out = if search == Search::Bfs { kernels_in(KernelRole::ShortCut) } else { 0 };
    solver.machine = machine;
}

/// For each kernel but the last resort, its name and a solver that does without it.
pub fn solvers_without_a_kernel() -> impl Iterator<Item = (&'static str, Solver)> {
    let kernels =
        KERNELS.iter().enumerate().filter(|(_, kernel)| kernel.role != KernelRole::LastResort);
    kernels.map(|(index, kernel)| (kernel.name, Solver { left_out: 1 << index, ..Solver::new() }))
}
