//! The seconds that a solver takes for one case.
//!
//! Most cases take far less than starting a process. So a run holds many copies of the case, and
//! the time to start up is taken off.

use std::time::Duration;

use dungeon_core::Dungeon;
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Error, Harness, Run};

/// The copies in a run should take this long, or as long as starting up if that is more.
const LEAST_WORK: Duration = Duration::from_millis(20);

/// A run of several copies is given up after this many times the work that it aimed for.
const PATIENCE: u32 = 10;

/// Bounds on the file of one run.
const MOST_COPIES: usize = 20_000;
const MOST_CELLS: u64 = 32 << 20;

/// What ends a hunt early.
pub(super) enum EarlyEnd {
    /// This case alone is over the timeout.
    OverTimeout(Box<Dungeon>),
    /// The solver gave a wrong answer, or crashed.
    Failed(Box<Run>),
    Error(Error),
}

impl<T: Into<Error>> From<T> for EarlyEnd {
    fn from(error: T) -> Self {
        Self::Error(error.into())
    }
}

pub(super) struct Stopwatch<'a> {
    pub(super) harness: &'a Harness,
    /// What the solver needs just to start, once that is measured.
    pub(super) start_up: Duration,
}

impl Stopwatch<'_> {
    /// `expected` is a guess at the result, which decides the number of copies.
    pub(super) fn seconds(&self, case: &Dungeon, expected: f64) -> Result<f64, EarlyEnd> {
        let timeout = self.harness.limits.time;
        // A solver that pauses as it starts can pass with a start-up over the timeout.
        let spare = timeout.saturating_sub(self.start_up) / 4;
        let work = self.start_up.min(spare).max(LEAST_WORK.min(timeout / 4));
        let most = ((MOST_CELLS / case.size().cells()) as usize).clamp(1, MOST_COPIES);
        let copies_for = |seconds: f64| ((work.as_secs_f64() / seconds) as usize).clamp(1, most);
        let mut copies = copies_for(expected);
        let mut may_grow = true;
        loop {
            let limit = timeout.min(self.start_up + PATIENCE * work);
            let Some(wall) = self.run(case, copies, limit)? else {
                (copies, may_grow) = (copies.div_ceil(PATIENCE as usize), false);
                continue;
            };
            // A time that is lost in that of starting up is known only to be short.
            let spent = wall.saturating_sub(self.start_up).max(work / 100);
            let seconds = spent.as_secs_f64() / copies as f64;
            if spent >= work / 4 || copies == most || !may_grow {
                return Ok(seconds);
            }
            copies = copies_for(seconds);
        }
    }

    /// The time of a run, or `None` if so many copies are too much for one.
    fn run(
        &self,
        case: &Dungeon,
        copies: usize,
        limit: Duration,
    ) -> Result<Option<Duration>, EarlyEnd> {
        let cases = self.harness.solve(&vec![case; copies])?;
        if copies == 1 {
            return time_of(self.harness.test(&cases)?).map(Some);
        }
        let mut hurried = self.harness.clone();
        hurried.limits.time = limit;
        let run = hurried.run(&cases)?;
        if run.verdict.is_over_limit() {
            return Ok(None);
        }
        time_of(self.harness.confirm(run)?).map(Some)
    }
}

/// The time of a run whose verdict stands.
pub(super) fn time_of(run: Run) -> Result<Duration, EarlyEnd> {
    match run.verdict {
        Verdict::Accepted => Ok(run.execution.own_time()),
        Verdict::TimeLimitExceeded if run.cases.len() == 1 => {
            Err(EarlyEnd::OverTimeout(Box::new(run.cases.case(0)?.0)))
        }
        _ => Err(EarlyEnd::Failed(Box::new(run))),
    }
}
