//! Runs other people's programs within limits, and leaves none of their processes behind.
//!
//! A [`Runner`] does not start programs itself. It starts a second, small copy of this executable,
//! the supervisor, and asks that. This has three effects: a program's peak memory does not start
//! from our size; every process below the supervisor belongs to the program, so it is measured and
//! killed with it; and when we die, however that happens, the supervisor's pipes close and it
//! cleans up.
//!
//! What differs between systems is in `unix` and `windows`, which offer the same items. What only
//! Linux can do is in `linux`, and the others do without.

mod clock;
mod program;
mod run;
mod sandbox;
mod supervisor;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

#[cfg(target_os = "linux")]
mod linux;

/// What other systems do in place of Linux's calls.
#[cfg(not(target_os = "linux"))]
mod linux {
    use std::time::Duration;
    use std::{fs, io, process, thread};

    pub(super) fn reserve(_file: &fs::File, _bytes: u64) -> io::Result<()> {
        Ok(())
    }

    /// A reader that has started needs no longer than this.
    pub(super) fn wait_until_read(_pipe: &io::PipeWriter) -> io::Result<()> {
        thread::sleep(Duration::from_millis(1));
        Ok(())
    }

    pub(super) fn waited_in_all(_child: &process::Child) -> Duration {
        Duration::ZERO
    }

    pub(super) fn own_wait() -> Duration {
        Duration::ZERO
    }
}

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::{env, fmt, hint, thread};

use serde::de::DeserializeOwned;

pub use program::Program;
pub use run::{Ending, Execution, Limits};
pub(crate) use sandbox::Sandbox;
pub use sandbox::can_confine;
pub use supervisor::supervise_if_asked;
use supervisor::{FLAG, HEARTBEAT, Refusal, Request, send};

/// Left to itself, this sanitizer reports a fault and goes on as if nothing were wrong. Without a
/// trace, a fault in a library's header names no line of the user's.
const UBSAN_OPTIONS: &str = "halt_on_error=1:print_stacktrace=1";

/// How a program gets the file that is its standard input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stdin<'a> {
    /// As it is, so that the program may seek in it or map it.
    File(&'a Path),
    /// Through a pipe, in pieces of odd sizes, so that a `read` returns less than it was asked for.
    Pipe(&'a Path),
}

/// Why there was no run to judge.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The program is missing or not executable.
    #[error("cannot run {program}: {reason}")]
    Start {
        /// The program.
        program: Program,
        /// What the system said, and what to type instead.
        reason: String,
    },
    /// The file for its standard input has gone, or cannot be read.
    #[error("cannot read {}: {reason}", path.display())]
    Input {
        /// The file.
        path: PathBuf,
        /// What the system said.
        reason: String,
    },
    /// The temporary folder is missing or full, or nothing in it may be run.
    #[error("cannot use the temporary folder {}: {reason}", folder.display())]
    TemporaryFolder {
        /// The system's folder, in which ours are.
        folder: PathBuf,
        /// What is the matter with it.
        reason: String,
    },
    /// The supervisor failed.
    #[error("cannot supervise a program: {0}")]
    Supervisor(io::Error),
    /// The system refused a thread, or the memory for one.
    #[error("cannot start {0} threads: {1}; use a lower -j")]
    Threads(usize, io::Error),
    /// The user asked to stop.
    #[error("interrupted")]
    Interrupted,
}

impl RunError {
    /// The error for a file in [`Runner::scratch`] that could not be written or read.
    pub(crate) fn temporary_folder(reason: impl fmt::Display) -> Self {
        Self::TemporaryFolder { folder: env::temp_dir(), reason: reason.to_string() }
    }
}

impl From<io::Error> for RunError {
    fn from(error: io::Error) -> Self {
        if Interrupts::caught() { Self::Interrupted } else { Self::Supervisor(error) }
    }
}

/// Runs one program at a time. The executable's `main` must begin with [`supervise_if_asked`].
#[derive(Debug)]
pub struct Runner {
    supervisor: Child,
    /// It is there until the runner is dropped.
    replies: Option<BufReader<ChildStdout>>,
    scratch: PathBuf,
}

impl Runner {
    /// Starts a supervisor.
    pub fn new() -> Result<Self, RunError> {
        /// On macOS a new pipe is inheritable for a moment, and another supervisor that got it
        /// would keep it open.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

        let mut command = Command::new(env::current_exe()?);
        command.arg(FLAG).stdin(Stdio::piped()).stdout(Stdio::piped());
        // It has to survive the Ctrl-C that it cleans up after.
        system::shield_from_ctrl_c(&mut command);
        let mut supervisor = {
            let _turn = ONE_AT_A_TIME.lock();
            command.spawn()?
        };
        let replies = supervisor.stdout.take().map(BufReader::new);
        let mut runner = Self { supervisor, replies, scratch: PathBuf::new() };
        let greeting: Result<OsString, String> = runner.receive()?;
        runner.scratch = greeting.map_err(RunError::temporary_folder)?.into();
        Ok(runner)
    }

    /// A temporary folder that goes away with the runner, even if this process is killed.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Runs a program. The file `stdout`, which belongs in the temporary folder, is created or
    /// emptied for it.
    pub fn run(
        &mut self,
        program: &Program,
        stdin: Stdin,
        stdout: &Path,
        limits: &Limits,
    ) -> Result<Execution, RunError> {
        let (Stdin::File(input) | Stdin::Pipe(input)) = stdin;
        let request = Request {
            program: program.clone().sanitizer_default("UBSAN_OPTIONS", UBSAN_OPTIONS),
            stdin: input.into(),
            is_piped: matches!(stdin, Stdin::Pipe(_)),
            stdout: stdout.into(),
            limits: *limits,
        };
        send(self.supervisor.stdin.as_ref().expect("it is piped"), &request)?;
        let reply: Result<Execution, Refusal> = self.receive()?;
        reply.map_err(|refusal| match refusal {
            Refusal::Start(mut reason) => {
                reason.extend(program.advice().map(|advice| format!("; {advice}")));
                RunError::Start { program: program.clone(), reason }
            }
            Refusal::Input(reason) => RunError::Input { path: input.into(), reason },
            Refusal::TemporaryFolder(reason) => RunError::temporary_folder(reason),
            Refusal::Supervisor(reason) => io::Error::other(reason).into(),
        })
    }

    fn receive<T: DeserializeOwned>(&mut self) -> Result<T, RunError> {
        let replies = self.replies.as_mut().expect("it is piped");
        while !Interrupts::caught() {
            let mut line = Vec::new();
            if replies.read_until(b'\n', &mut line)? == 0 {
                return Err(io::Error::other("the supervisor was killed").into());
            }
            if line != HEARTBEAT {
                return Ok(serde_json::from_slice(&line).map_err(io::Error::from)?);
            }
        }
        Err(RunError::Interrupted)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // The supervisor ends when its pipes close, and `wait` closes the other one.
        self.replies = None;
        let _ = self.supervisor.wait();
    }
}

/// The signal that was caught, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Ctrl-C, `kill` and a hangup, held back until solvers are stopped and results are saved.
pub struct Interrupts;

impl Interrupts {
    /// From now on, they end every run with an error, and spare us. A hangup that was ignored, as
    /// under `nohup`, stays so.
    pub fn catch() -> io::Result<()> {
        system::catch_interrupts()
    }

    /// Whether one has been caught.
    pub fn caught() -> bool {
        CAUGHT.load(Ordering::Relaxed) != 0
    }

    /// Dies of the one that was caught, if any, so that a shell loop around us stops too.
    pub fn resume() {
        if Self::caught() {
            system::die_of(CAUGHT.load(Ordering::Relaxed) as i32);
        }
    }
}

/// The address space that each thread must find free for its work. A failed allocation aborts the
/// process, so it is not enough that the stacks fit.
const WORKING_BYTES: usize = 8 << 20;

/// Maps the items in order. Each worker has a thread, and takes the next item when it is free.
pub fn map_on_threads<W: Send, T: Sync, R: Send + Sync>(
    workers: impl ExactSizeIterator<Item = W>,
    items: &[T],
    map: impl Fn(&mut W, usize, &T) -> R + Sync,
) -> Result<Vec<R>, RunError> {
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    on_threads(workers, |mut worker| {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(item) = items.get(index)
        {
            results[index].get_or_init(|| map(&mut worker, index, item));
        }
    })?;
    Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
}

/// Calls `work` with each item, on a thread for each. Unless all of them can start, none does.
pub fn on_threads<T: Send>(
    items: impl ExactSizeIterator<Item = T>,
    work: impl Fn(T) + Sync,
) -> Result<(), RunError> {
    let count = items.len();
    let have_all_started = OnceLock::new();
    let run = |item| {
        if *have_all_started.wait() {
            work(item);
        }
    };
    thread::scope(|scope| {
        let start = |item| {
            let room = reserve()?;
            thread::Builder::new().spawn_scoped(scope, move || run(item)).map(|_| room)
        };
        let started = items.map(start).collect::<io::Result<Vec<_>>>().map(drop);
        have_all_started.get_or_init(|| started.is_ok());
        started.map_err(|error| RunError::Threads(count, error))
    })
}

/// Holds [`WORKING_BYTES`] without touching them, if as much again is free for a thread's stack.
fn reserve() -> io::Result<Vec<u8>> {
    let mut room = Vec::new();
    room.try_reserve_exact(2 * WORKING_BYTES)?;
    hint::black_box(&mut room).shrink_to(WORKING_BYTES);
    Ok(room)
}
