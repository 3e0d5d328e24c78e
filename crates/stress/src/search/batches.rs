//! How many cases to hand a solver at once.
//!
//! Large batches spread the cost of starting a process, but must stay well inside the timeout.
//! The time to start up is paid once, and is kept apart from that of the cases. The latter
//! may follow the number of cases or the number of cells, so both have a cap.
//! The caps grow with what has been seen to be quick, and never again to what was too slow.

use std::borrow::Borrow;
use std::time::Duration;

use dungeon_core::Dungeon;
use dungeon_judge::internal::Amount;

use crate::bounds::Bounds;

/// The cases of a batch should take this share of the time that is left after starting up.
const AIM: f64 = 1.0 / 6.0;

/// The most that one quick run lets the caps grow.
const FASTEST_GROWTH: f64 = 32.0;

#[derive(Clone, Debug)]
pub(super) struct BatchSizer {
    timeout: Duration,
    cases: Cap,
    cells: Cap,
}

#[derive(Clone, Copy, Debug)]
struct Cap {
    now: f64,
    /// It never grows beyond this.
    ceiling: f64,
}

impl Cap {
    fn new(first: u64) -> Self {
        Self { now: first as f64, ceiling: f64::INFINITY }
    }

    fn raise(&mut self, amount: u64, factor: f64) {
        self.now = self.now.max(amount as f64 * factor).min(self.ceiling);
    }

    fn lower(&mut self, amount: u64, factor: f64) {
        self.now = self.now.min(amount as f64 * factor).max(1.0);
        self.ceiling = self.now;
    }
}

impl BatchSizer {
    pub(super) fn new(timeout: Duration, cube_side: usize) -> Self {
        Self { timeout, cases: Cap::new(8), cells: Cap::new(2 * (cube_side as u64).pow(3)) }
    }

    /// How many of the first of `cases` fit in a batch: at least one.
    pub(super) fn fitting(&self, cases: &[impl Borrow<Dungeon>]) -> usize {
        let (most_cases, most_cells) = (self.cases.now as u64, self.cells.now as u64);
        Bounds { cases: most_cases, cells: most_cells, ..Bounds::default() }.fitting(cases).max(1)
    }

    /// Whether batches would grow after a run of this length even if none of it were starting up.
    pub(super) fn is_quick(&self, time: Duration) -> bool {
        time.as_secs_f64() < self.aim(Duration::ZERO) / 4.0
    }

    /// The seconds that the cases of a batch should take.
    fn aim(&self, start_up: Duration) -> f64 {
        self.timeout.saturating_sub(start_up).as_secs_f64() * AIM
    }

    /// Learns from a batch that passed in `time`, of which `start_up` does not depend on it.
    pub(super) fn passed(&mut self, batch: Amount, time: Duration, start_up: Duration) {
        let aim = self.aim(start_up);
        let work = time.saturating_sub(start_up).as_secs_f64();
        if work > 2.0 * aim {
            self.lower(batch, aim / work);
        } else if work < aim / 2.0 {
            let growth = (aim / work).min(FASTEST_GROWTH);
            self.cases.raise(batch.cases, growth);
            self.cells.raise(batch.cells, growth);
        }
    }

    /// Learns from a batch that broke a limit by its size alone.
    pub(super) fn too_large(&mut self, batch: Amount) {
        self.lower(batch, 0.2);
    }

    /// Lowers the cap that the batch came closest to.
    fn lower(&mut self, batch: Amount, factor: f64) {
        if batch.cells as f64 / self.cells.now > batch.cases as f64 / self.cases.now {
            self.cells.lower(batch.cells, factor);
        } else {
            self.cases.lower(batch.cases, factor);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edits::{cells, cube};
    use crate::shapes::{across, smallest};

    /// The seconds of each run, for a solver with these costs to start, per case and per cell.
    fn runs(start_up: f64, per_case: f64, per_cell: f64) -> Vec<f64> {
        let mut sizer = BatchSizer::new(Duration::from_secs(2), 30);
        let tiny = vec![smallest(); 3000];
        let full = vec![across(cube(30), 0).unwrap(); 30];
        let mut seconds = Vec::new();
        for mut rest in [&tiny[..1], &tiny, &full, &tiny, &full] {
            while !rest.is_empty() {
                let batch = &rest[..sizer.fitting(rest)];
                let (cases, cells) = (batch.len() as u64, batch.iter().map(cells).sum());
                let wall = start_up + cases as f64 * per_case + cells as f64 * per_cell;
                let [time, start_up] = [wall, start_up].map(Duration::from_secs_f64);
                sizer.passed(Amount { cases, cells, bytes: 0 }, time, start_up);
                seconds.push(wall);
                rest = &rest[batch.len()..];
            }
        }
        seconds
    }

    #[test]
    fn a_quick_solver_soon_gets_whole_files() {
        assert!(runs(0.001, 1e-6, 1e-8).len() <= 8);
    }

    #[test]
    fn a_slow_start_does_not_keep_batches_small() {
        assert!(runs(1.0, 1e-6, 1e-8).len() <= 12);
    }

    #[test]
    fn a_slow_solver_stays_inside_the_timeout() {
        for (start_up, per_case, per_cell) in
            [(0.02, 0.05, 0.0), (0.02, 0.0, 2e-5), (1.0, 0.01, 5e-6)]
        {
            assert!(runs(start_up, per_case, per_cell).iter().all(|&seconds| seconds < 2.0));
        }
    }
}
