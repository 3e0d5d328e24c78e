//! Solvers that are functions, with no process and no clock, for the tests of several crates.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use dungeon_core::{Dungeon, Solver};
use dungeon_run::{Ending, Execution};

use crate::cases::{Bytes, answer_text};
use crate::error::Error;
use crate::executor::{Executed, Executor, Job};
use crate::harness::Harness;

/// What a program would do if it had no limits.
pub struct Reply {
    /// What it prints.
    pub output: Vec<u8>,
    /// How long it takes.
    pub seconds: f64,
    /// How it ends.
    pub ending: Ending,
}

impl Reply {
    /// That of a right solver.
    pub fn right(cases: &[Dungeon], seconds: f64) -> Self {
        let mut solver = Solver::new();
        let output = answer_text(cases.iter().map(|case| solver.minutes(case).unwrap()));
        Self { output, seconds, ending: Ending::Exited(0) }
    }
}

/// A harness with the usual rules that calls `solver` in place of each program. Its clock moves
/// only by the time of the runs.
pub fn simulated(solver: impl FnMut(&Job, &[Dungeon]) -> Reply + Send + 'static) -> Harness {
    let clock = Mutex::new(Instant::now());
    Harness::new(Arc::new(Simulated { solver: Mutex::new(solver), clock }))
}

struct Simulated<F> {
    solver: Mutex<F>,
    clock: Mutex<Instant>,
}

impl<F: FnMut(&Job, &[Dungeon]) -> Reply + Send> Executor for Simulated<F> {
    fn now(&self) -> Instant {
        *self.clock.lock().unwrap()
    }

    fn execute(&self, job: &Job) -> Result<Executed, Error> {
        let cases = job.cases.dungeons()?;
        let Reply { output, seconds, mut ending } = (self.solver.lock().unwrap())(job, &cases);
        let limit = job.limits.time.as_secs_f64();
        if output.len() as u64 > job.limits.output {
            ending = Ending::Flooded;
        } else if seconds > limit {
            ending = Ending::TimedOut;
        }
        let time = Duration::from_secs_f64(seconds.min(limit));
        *self.clock.lock().unwrap() += time;
        let execution = Execution::unmeasured(ending, time);
        Ok(Executed { execution, output: Bytes::Memory(output), was_concurrent: false })
    }
}
