//! A Rust function as a solver: the same search, behind an executor that starts no process.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use dungeon_core::{AnswerLine, Dungeon};
use dungeon_engine::internal::thread_count;
use dungeon_generate::internal::fresh_seed;
use dungeon_judge::internal::{Bytes, Error, Executed, Executor, Harness, Job, Submission};
use dungeon_run::{Ending, Execution, Program};

use crate::bounds::Bounds;
use crate::failure::Failure;
use crate::search::{Coverage, Plan};

/// The status with which a Rust program ends after a panic.
const PANICKED: i32 = 101;

/// The settings of [`stress`]. Start from the default, and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How long to look for a failure. With neither this nor `cases`, the search takes 10 s, or as
    /// long as its fixed tests need.
    pub time: Option<Duration>,
    /// Stop after so many cases.
    pub cases: Option<u64>,
    /// Decides the cases. The default is a new seed each time, which a failure names.
    pub seed: u64,
    /// The longest side, from 2 to 2^20; 30 by default.
    pub max_side: usize,
    /// How many threads call the function. The default, 0, means one for each core.
    pub threads: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            time: None,
            cases: None,
            seed: fresh_seed(),
            max_side: Bounds::JUDGES_SIDE,
            threads: 0,
        }
    }
}

/// Tests a function that gives a dungeon's minutes, or `None` if the start is trapped.
///
/// A wrong answer or a panic is a failure, which is then shrunk for at most 30 s. The function runs
/// in this process and under no limit, so if it hangs, so does the test.
///
/// # Panics
///
/// If the options are out of range or allow no case, or if the search itself runs out of memory.
pub fn stress(
    options: &Options,
    solver: impl Fn(&Dungeon) -> Option<u64> + Send + Sync + 'static,
) -> Result<Coverage, Box<Failure>> {
    assert!((2..=Bounds::LONGEST_SIDE).contains(&options.max_side), "max_side is out of range");
    let plan = Plan {
        time: options.time,
        count: options.cases,
        bounds: Bounds { side: options.max_side, ..Bounds::default() },
        piped_files: &[],
        jobs: thread_count(options.threads),
        ..Plan::new(options.seed)
    };
    record_panics();
    let rules = Harness::new(Arc::new(InProcess(solver)));
    let submission = Submission::command("the function".into(), Program::new(["function"]), &rules);
    let report = plan.test(&submission, &|_| {});
    match (report.failure, report.error) {
        (Some(failure), _) => Err(Box::new(failure)),
        (None, Some(error)) => panic!("the stress test could not go on: {error}"),
        (None, None) => {
            assert!(report.verdict.is_some(), "the options allow no case");
            Ok(report.details.coverage)
        }
    }
}

struct InProcess<F>(F);

impl<F: Fn(&Dungeon) -> Option<u64> + Send + Sync> Executor for InProcess<F> {
    fn execute(&self, job: &Job) -> Result<Executed, Error> {
        let cases = job.cases.dungeons()?;
        let mut output = Vec::new();
        let answer_all = || {
            for case in &cases {
                AnswerLine((self.0)(case)).append_to(&mut output);
            }
        };
        let began = Instant::now();
        IS_IN_SOLVER.set(true);
        let has_panicked = panic::catch_unwind(AssertUnwindSafe(answer_all)).is_err();
        IS_IN_SOLVER.set(false);
        let ending = Ending::Exited(if has_panicked { PANICKED } else { 0 });
        let mut execution = Execution::unmeasured(ending, began.elapsed());
        execution.stderr = PANIC_MESSAGE.take().into_bytes();
        Ok(Executed { execution, output: Bytes::Memory(output), was_concurrent: false })
    }
}

thread_local! {
    static IS_IN_SOLVER: Cell<bool> = const { Cell::new(false) };
    static PANIC_MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Shrinking makes a solver panic hundreds of times, so those messages are kept for the report
/// instead of being printed. Every other panic goes to the hook that was there before.
fn record_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let earlier_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if IS_IN_SOLVER.get() {
                PANIC_MESSAGE.set(info.to_string())
            } else {
                earlier_hook(info)
            }
        }));
    });
}
