//! Tells when the answers are right but out of step, because lines were dropped or added.
//!
//! For each distance it follows the latest run of cases that are explained by it. Only a run that
//! lasts beyond the ends of both the cases and the output counts, so their lengths must agree too.

use std::collections::VecDeque;

use crate::compare::Claim;

/// The most lines by which an output is tried.
pub(super) const MOST_LINES: usize = 8;

/// A run that leaves other wrong answers unexplained must explain this many, or it may be chance.
const FEWEST_EXPLAINED: u64 = 10;

/// From some case on, the output has the right answers in the wrong places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Shift {
    /// The first case whose answer is wrong for this reason.
    pub case: u64,
    /// How many answers have been added there, or dropped if it is negative.
    pub by: i64,
}

/// What the output should say for one case, and what it says. `None` is after the end.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) right: Option<Claim>,
    pub(super) given: Option<Claim>,
}

impl Pair {
    fn is_wrong(self) -> bool {
        self.right.zip(self.given).is_some_and(|(right, given)| right != given)
    }
}

#[derive(Clone, Copy, Default)]
struct Streak {
    first_wrong: u64,
    wrong: u64,
}

#[derive(Default)]
pub(super) struct ShiftFinder {
    cases: u64,
    wrong: u64,
    /// The latest first.
    recent: VecDeque<Pair>,
    /// For each distance from 1: with lines dropped, and with lines added.
    runs: [[Streak; 2]; MOST_LINES],
}

impl ShiftFinder {
    /// Takes each case, and then the surplus answers up to and with the end of the output.
    #[inline(always)]
    pub(super) fn push(&mut self, pair: Pair) {
        self.cases += 1;
        self.wrong += u64::from(pair.is_wrong());
        if self.wrong > 0 {
            self.follow_runs(pair);
        }
    }

    #[cold]
    fn follow_runs(&mut self, pair: Pair) {
        for ((distance, earlier), runs) in (1..).zip(&self.recent).zip(&mut self.runs) {
            let holds = [earlier.given == pair.right, earlier.right == pair.given];
            for (run, holds) in runs.iter_mut().zip(holds) {
                if !holds {
                    run.wrong = 0;
                } else if earlier.is_wrong() {
                    if run.wrong == 0 {
                        run.first_wrong = self.cases - distance;
                    }
                    run.wrong += 1;
                }
            }
        }
        self.recent.truncate(MOST_LINES - 1);
        self.recent.push_front(pair);
    }

    pub(super) fn finish(&self) -> Option<Shift> {
        let runs =
            (1..).zip(&self.runs).flat_map(|(by, [dropped, added])| [(-by, dropped), (by, added)]);
        let mut runs = runs.filter(|(_, run)| run.wrong >= self.wrong.clamp(1, FEWEST_EXPLAINED));
        runs.next().map(|(by, run)| Shift { case: run.first_wrong, by })
    }
}
