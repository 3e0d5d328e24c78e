//! The search for a large dungeon: two sides, each with its own copy of the grid, cut into bricks.
//!
//! A side clears the cells that it has seen, so its ball is what is missing from its copy. The
//! sides take turns by equal amounts of work, and the first cell that both have seen gives the
//! answer. Only the fronts are touched, so the cost follows the cells visited.

mod bricks;
mod cells;
mod side;
mod tiling;

use super::policy::Budgets;
use crate::memory::Buffer;
use crate::vectors::{Machine, vectorised};
use crate::{Dungeon, OutOfMemory, Position, bits};
use side::{Front, Side, Stop, Turn};
use tiling::Tiling;

#[derive(Debug, Default)]
pub(super) struct Duel {
    tiling: Tiling,
    sides: [Side; 2],
    /// The fronts before the sides last ran apart.
    checkpoint: [Front; 2],
}

impl Duel {
    pub(super) fn minutes(
        &mut self,
        machine: Machine,
        budgets: &Budgets,
        dungeon: &Dungeon,
    ) -> Result<Option<u64>, OutOfMemory> {
        self.tiling.fit(dungeon.grid.size)?;
        let ends = [dungeon.start(), dungeon.exit()].map(|end| self.tiling.index(end));
        self.load(machine, dungeon)?;
        for (side, end) in self.sides.iter_mut().zip(ends) {
            side.begin(end)?;
        }
        let patience = if machine.parallel { budgets.work_alone } else { usize::MAX };
        let mut stop = self.take_turns(machine, budgets, patience)?;
        if stop == Stop::Tired {
            stop = self.run_apart(machine, budgets, dungeon, ends)?;
        }
        Ok((stop == Stop::Met).then(|| self.sides[0].radius() + self.sides[1].radius()))
    }

    /// Memory that is free between searches.
    pub(super) fn lend_memory(&mut self) -> &mut Buffer {
        &mut self.sides[0].unseen
    }

    fn load(&mut self, machine: Machine, dungeon: &Dungeon) -> Result<(), OutOfMemory> {
        let [first, second] = &mut self.sides;
        self.tiling.cut(dungeon, [&mut first.unseen, &mut second.unseen], machine.parallel)
    }

    /// Advances the sides on one thread, each watching for the other's ball.
    fn take_turns(
        &mut self,
        machine: Machine,
        budgets: &Budgets,
        patience: usize,
    ) -> Result<Stop, OutOfMemory> {
        // Each ball must hold its first front before the other may grow, or it could be missed.
        for first_turns in (0..2).map(Some).chain(std::iter::repeat(None)) {
            let [first, second] = &mut self.sides;
            let (side, other) =
                match first_turns.map_or(first.work <= second.work, |turn| turn == 0) {
                    true => (first, second),
                    false => (second, first),
                };
            let work = match first_turns {
                Some(_) => 1,
                None if side.work >= patience => break,
                None => (side.work / 8 + 32).min(budgets.work_per_turn),
            };
            let turn = Turn { tiling: &self.tiling, budgets, other: &other.unseen, work };
            match vectorised!(machine, simd => side.advance::<_, true>(simd, turn))? {
                Stop::Tired => {}
                stop => return Ok(stop),
            }
        }
        Ok(Stop::Tired)
    }

    /// Advances the sides on a thread each, blind to each other, and compares after every round.
    ///
    /// Once the balls overlap, the answer is the distance between the fronts as they were before
    /// that round, plus their radii then. So that last stretch is searched again, by turns.
    fn run_apart(
        &mut self,
        machine: Machine,
        budgets: &Budgets,
        dungeon: &Dungeon,
        ends: [usize; 2],
    ) -> Result<Stop, OutOfMemory> {
        let mut has_run = false;
        while !self.sides[0].has_reached(&self.sides[1], ends[1]) {
            if self.sides.iter().any(|side| side.width() == 0) {
                return Ok(Stop::Dry);
            }
            // A longer round is cheaper, but so much more is searched again at the end.
            let widest = self.sides[0].width().max(self.sides[1].width());
            let work = budgets
                .work_per_turn
                .max(widest * budgets.minutes_per_round)
                .max(self.sides[0].work / 64);
            let turn = Turn { tiling: &self.tiling, budgets, other: &[], work };
            let run = |side: &mut Side, checkpoint: &mut Front| {
                checkpoint.copy_from(&side.front)?;
                vectorised!(machine, simd => side.advance::<_, false>(simd, turn))
            };
            let ([first, second], [first_front, second_front]) =
                (&mut self.sides, &mut self.checkpoint);
            let (one, other) =
                rayon::join(|| run(first, first_front), || run(second, second_front));
            one.and(other)?;
            has_run = true;
        }
        if has_run {
            self.load(machine, dungeon)?;
            self.sides
                .iter_mut()
                .zip(&mut self.checkpoint)
                .for_each(|(side, front)| side.rewind(front));
        }
        self.take_turns(machine, budgets, usize::MAX)
    }

    /// Marks every cell nearer to the exit than `minutes`, for a route to be read off.
    pub(super) fn mark_distances(
        &mut self,
        machine: Machine,
        budgets: &Budgets,
        dungeon: &Dungeon,
        minutes: u64,
    ) -> Result<Marks<'_>, OutOfMemory> {
        self.tiling.fit(dungeon.grid.size)?;
        self.load(machine, dungeon)?;
        let [side, Side { unseen: phases, .. }] = &mut self.sides;
        side.begin(self.tiling.index(dungeon.exit()))?;
        vectorised!(machine, simd => {
            while side.front.minutes < minutes {
                if side.front.minutes & 2 != 0 {
                    side.clear_front_in(phases);
                }
                let turn = Turn { tiling: &self.tiling, budgets, other: &[], work: 1 };
                side.advance::<_, false>(simd, turn)?;
            }
            Ok::<(), OutOfMemory>(())
        })?;
        Ok(Marks { tiling: &self.tiling, unseen: &side.unseen, phases })
    }
}

/// The distances from the exit, in two bits a cell.
///
/// Neighbours are always exactly a minute apart, as on a chessboard. So one bit of the distance,
/// its second lowest, tells the neighbours that are nearer from those that are farther.
pub(super) struct Marks<'a> {
    tiling: &'a Tiling,
    unseen: &'a Buffer,
    /// Set where that bit is clear.
    phases: &'a Buffer,
}

impl Marks<'_> {
    /// Whether an open neighbour of a cell at `minutes + 1` from the exit is itself at `minutes`.
    pub(super) fn may_be_at(&self, position: Position, minutes: u64) -> bool {
        let cell = self.tiling.index(position);
        !bits::get(self.unseen, cell) && bits::get(self.phases, cell) == (minutes & 2 == 0)
    }
}
