//! Shrinking a failure of time or memory, where each failing candidate would cost a whole timeout.
//!
//! It is shrunk against a much shorter limit. If the result also fails the real one, it is a hang.
//! If not, the solver is slow, and the result is enlarged step by step until it does fail.

use std::iter::successors;
use std::slice;
use std::time::Duration;

use dungeon_core::{Dungeon, Size};

use super::{Investigation, SHORT_LIMIT_SHARES, SHRINKING_SHARE, Stop, unless_stopped};
use crate::cases::{cells, stretched};
use crate::judge::TestRun;
use crate::shapes::smallest;

impl Investigation {
    /// Tells whether nothing is left to do.
    pub(super) fn shrink_costly(&mut self, best: &mut TestRun) -> Result<bool, Stop> {
        let timeout = self.judge.submission.timeout;
        let short = self.short_limit()?;
        self.check_steadiness(&best.cases, short)?;
        for share in SHORT_LIMIT_SHARES {
            self.share = share;
            let (small, ending) = self.shrink_within(best, short);
            self.share = SHRINKING_SHARE;
            let is_finished = unless_stopped(ending)?.is_some();
            let is_smaller = small.cases != best.cases;
            if is_smaller {
                let Some(confirmed) = self.fails(&small.cases, timeout)? else {
                    let [small] = &small.cases[..] else { return Ok(false) };
                    return self.enlarge(small, best);
                };
                *best = confirmed;
            }
            if is_finished {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A twentieth of the timeout, or more for a solver that is slow to start.
    fn short_limit(&mut self) -> Result<Duration, Stop> {
        let timeout = self.judge.submission.timeout;
        let trivial = self.run(&[smallest()], timeout)?;
        let start_up = if self.is_alike(&trivial) { Duration::ZERO } else { trivial.run().wall };
        Ok((4 * start_up).min(start_up + timeout / 4).clamp(timeout / 20, timeout))
    }

    /// Tells whether `best` is now about as small as a case that fails can be.
    fn enlarge(&mut self, small: &Dungeon, best: &mut TestRun) -> Result<bool, Stop> {
        let timeout = self.judge.submission.timeout;
        let largest = self.scope.largest;
        let most_cells = best.cells();
        let mut steps = successors(enlarged(small, largest), |case| enlarged(case, largest))
            .take_while(|case| cells(case) < most_cells);
        let mut is_near_the_limit = false;
        while let Some(case) = steps.next() {
            let test = self.run(slice::from_ref(&case), timeout)?;
            if self.is_alike(&test) {
                *best = test;
                // The first step that fails may do so narrowly, and pass when it is replayed.
                if let Some(larger) = steps.next()
                    && let Some(test) = self.fails(&[larger], timeout)?
                {
                    *best = test;
                }
                return Ok(true);
            }
            is_near_the_limit = test.run().wall > timeout / 4;
        }
        Ok(is_near_the_limit)
    }
}

/// The case with its shortest side longer by a layer, or by an eighth if that is more. A flat case
/// stays flat for as long as it can.
fn enlarged(case: &Dungeon, largest: Size) -> Option<Dungeon> {
    let sides = case.size().sides();
    let limits = largest.sides();
    let with_room = (0..3).filter(|&axis| sides[axis] < limits[axis]);
    let axis = with_room.min_by_key(|&axis| (sides[axis] == 1, sides[axis]))?;
    stretched(case, axis, limits[axis].min(sides[axis] + (sides[axis] / 8).max(1)))
}
