//! The seam between judging and the system: everything that runs a program or reads the clock.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::Instant;
use std::{hint, thread};

use dungeon_engine::internal::thread_count;
use dungeon_run::{Execution, Interrupts, Limits, Program, RunError, Runner, Stdin};
use tempfile::NamedTempFile;

use crate::cases::{Bytes, Cases};
use crate::error::Error;

/// Runs programs, on any number of threads at once.
pub trait Executor: Send + Sync {
    /// The time by which deadlines go.
    fn now(&self) -> Instant {
        Instant::now()
    }

    /// Runs one program to its end, or to a limit.
    fn execute(&self, job: &Job) -> Result<Executed, Error>;
}

/// One run that is to be made.
pub struct Job<'a> {
    /// What to run.
    pub program: &'a Program,
    /// Its standard input.
    pub cases: &'a Cases,
    /// A file that it reads in their place.
    pub stdin: Option<&'a Path>,
    /// What it may use.
    pub limits: Limits,
    /// How it is run.
    pub conditions: Conditions,
}

/// What a run may differ in, besides its input and its limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions {
    /// Whether it waits for our other runs to end, and holds off new ones.
    pub is_alone: bool,
    /// Whether busy threads of ours compete with it for every core.
    pub has_load: bool,
    /// Whether its input comes through a pipe, and not from a file.
    pub is_piped: bool,
}

/// A run that has been made, and not yet judged.
pub struct Executed {
    /// How it ended, and what it used.
    pub execution: Execution,
    /// Its standard output.
    pub output: Bytes,
    /// Whether another run of ours overlapped with it.
    pub was_concurrent: bool,
}

/// Runs each program as a process.
pub struct Processes {
    /// It runs nothing, and keeps the temporary folder.
    keeper: Runner,
    idle: Mutex<Vec<Runner>>,
    /// Every run holds this, and one that must be alone holds it for itself.
    machine: RwLock<()>,
    started: AtomicU64,
    ended: AtomicU64,
}

impl Processes {
    /// Makes the temporary folder.
    pub fn new() -> Result<Self, Error> {
        Ok(Self {
            keeper: Runner::new()?,
            idle: Mutex::default(),
            machine: RwLock::default(),
            started: AtomicU64::new(0),
            ended: AtomicU64::new(0),
        })
    }

    /// A temporary folder that goes away with this value, even if we are killed.
    pub fn scratch(&self) -> &Path {
        self.keeper.scratch()
    }

    /// Calls `run` in its turn, and tells whether another call overlapped with it.
    fn in_turn<T>(&self, is_alone: bool, run: impl FnOnce() -> T) -> (T, bool) {
        let _shared = (!is_alone).then(|| self.machine.read());
        let _exclusive = is_alone.then(|| self.machine.write());
        let ended_before = self.ended.load(SeqCst);
        self.started.fetch_add(1, SeqCst);
        let result = run();
        let was_concurrent = self.started.load(SeqCst) > ended_before + 1;
        self.ended.fetch_add(1, SeqCst);
        (result, was_concurrent)
    }

    fn run(&self, job: &Job, input: &Path, output: &Path) -> Result<Execution, RunError> {
        if Interrupts::caught() {
            return Err(RunError::Interrupted);
        }
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut runner = spare.map_or_else(Runner::new, Ok)?;
        let stdin = if job.conditions.is_piped { Stdin::Pipe(input) } else { Stdin::File(input) };
        let load = if job.conditions.has_load { thread_count(0) } else { 0 };
        let execution = beside_load(load, || runner.run(job.program, stdin, output, &job.limits))?;
        idle().push(runner);
        Ok(execution)
    }
}

impl Executor for Processes {
    fn execute(&self, job: &Job) -> Result<Executed, Error> {
        let mut copy = None;
        let input = match job.stdin.or(job.cases.path()) {
            Some(path) => path,
            None => {
                let file = copy.insert(NamedTempFile::new_in(self.scratch())?);
                let mut writer = BufWriter::new(file.as_file());
                job.cases.write_to(&mut writer)?;
                writer.flush()?;
                file.path()
            }
        };
        // Some file systems write a file to disk at once if it was emptied, so only a name is kept.
        let output = NamedTempFile::new_in(self.scratch())?.into_temp_path();
        std::fs::remove_file(&output)?;
        let (execution, was_concurrent) =
            self.in_turn(job.conditions.is_alone, || self.run(job, input, &output));
        Ok(Executed { execution: execution?, output: Bytes::Temporary(output), was_concurrent })
    }
}

/// Calls `work` while so many threads spin, as far as the system grants them.
fn beside_load<T>(threads: usize, work: impl FnOnce() -> T) -> T {
    let is_done = AtomicBool::new(false);
    let spin = || {
        while !is_done.load(SeqCst) {
            hint::spin_loop();
        }
    };
    thread::scope(|scope| {
        for _ in 0..threads {
            let _ = thread::Builder::new().spawn_scoped(scope, spin);
        }
        let result = work();
        is_done.store(true, SeqCst);
        result
    })
}
