//! The small process that starts programs for a runner, and watches them.
//!
//! It prints the name of its temporary folder, then answers each request on its standard input
//! with a run, one line of JSON apiece, until the runner closes the pipes.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeWriter, Read, Write};
use std::process::{Child, ExitCode, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use wait4::Wait4;

use super::clock::Clock;
use super::system::{self, ProcessTree};
use super::{Ending, Execution, Interrupts, Limits, Program, linux};

/// The argument that turns the executable into a supervisor.
pub(super) const FLAG: &str = "--supervise-solvers";

/// What the names of the supervisors' temporary folders begin with.
pub(super) const SCRATCH_PREFIX: &str = "dungeon-";

/// Printed at each check of the limits. It wakes the runner to look for Ctrl-C, and a failure to
/// print it shows that the runner has gone.
pub(super) const HEARTBEAT: &[u8] = b"\n";

/// How often the limits are checked. The end of a program is noticed at once.
const CHECK_EVERY: Duration = Duration::from_millis(10);

/// How long to wait for the end of a pipe, which a process that escaped may hold open.
const PIPE_WAIT: Duration = Duration::from_secs(1);

/// With fewer bytes than this free, a write may have failed a moment ago.
const NEARLY_FULL: u64 = 1 << 20;

/// How many bytes are kept of the start of standard error, and of its end.
const STDERR_KEPT: usize = 32 << 10;

/// What the JVM and Node print when their heap is exhausted. The JVM may still exit with 0, if it
/// was not the main thread that died.
const HEAP_EXHAUSTED: [&str; 3] = [
    "java.lang.OutOfMemoryError: Java heap space",
    "java.lang.OutOfMemoryError thrown from the UncaughtExceptionHandler",
    "JavaScript heap out of memory",
];

/// What the runtimes call `EACCES` and `EPERM`, in lower case. The last two are Pascal's.
const ACCESS_REFUSED: [&str; 7] = [
    "permission denied",
    "operation not permitted",
    "eacces",
    "accessdeniedexception",
    "unauthorizedaccessexception",
    "runtime error 5 ",
    "access denied",
];

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) program: Program,
    pub(super) stdin: OsString,
    pub(super) is_piped: bool,
    pub(super) stdout: OsString,
    pub(super) limits: Limits,
}

/// What kept a run from being made or from counting, with the reason.
#[derive(Serialize, Deserialize)]
pub(super) enum Refusal {
    Start(String),
    Input(String),
    TemporaryFolder(String),
    Supervisor(String),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::Supervisor(error.to_string())
    }
}

pub(super) fn send(mut pipe: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    pipe.write_all(&line)
}

/// If a runner started this process, serves it and returns the status to exit with.
pub fn supervise_if_asked() -> Option<ExitCode> {
    let asked = std::env::args_os().nth(1)? == FLAG;
    asked.then(|| if serve().is_ok() { ExitCode::SUCCESS } else { ExitCode::from(2) })
}

fn serve() -> io::Result<()> {
    system::prepare()?;
    let scratch = TempDir::with_prefix(SCRATCH_PREFIX);
    let greeting = scratch.as_ref().map(|folder| folder.path().as_os_str());
    send(io::stdout(), &greeting.map_err(ToString::to_string))?;
    let mut supervisor = Supervisor {
        scratch: scratch?,
        cores: thread::available_parallelism().map_or(1, |cores| cores.get() as u32),
        waiter: Background::new()?,
        reader: Background::new()?,
    };
    for request in io::stdin().lines() {
        send(io::stdout(), &supervisor.run(&serde_json::from_str(&request?)?))?;
        if Interrupts::caught() {
            break;
        }
    }
    Ok(())
}

struct Supervisor {
    scratch: TempDir,
    /// How many of them a program can use.
    cores: u32,
    /// One waits for the end of a program, and one reads its standard error.
    waiter: Background,
    reader: Background,
}

/// A program that has been started, with what has been seen of it so far.
struct Running {
    tree: ProcessTree,
    started: Instant,
    output: File,
    /// What became of feeding its pipe, if it has one.
    fed: Option<Receiver<io::Result<()>>>,
    /// How long the thread that feeds it has waited for a core.
    feeder_waited: Arc<Mutex<Duration>>,
    /// Its own working folder, if it has one.
    _folder: Option<TempDir>,
    was_disk_full: bool,
}

impl Supervisor {
    fn run(&mut self, request: &Request) -> Result<Execution, Refusal> {
        let Limits { stack, memory, expected_output, .. } = request.limits;
        let stack = system::limit_stack(Limits::stack_size(stack, memory));
        let (mut running, mut head) = self.start(request)?;
        let stderr = Arc::new(Mutex::new(Excerpt::default()));
        let (pipe, excerpt) = (head.stderr.take().expect("it is piped"), stderr.clone());
        let drained = self.reader.start(move || drain(pipe, &excerpt));

        let mut run = self.watch(&mut running, head, &request.limits)?;
        drop(running.tree);
        if drained.recv_timeout(PIPE_WAIT).is_err() {
            self.reader = Background::new()?;
        }
        if let Some(Ok(Err(error))) = running.fed.map(|fed| fed.recv_timeout(PIPE_WAIT)) {
            return Err(Refusal::Input(error.to_string()));
        }

        // The room that was set aside does not cover a program that opens its output anew, which
        // frees it, or that writes other files.
        let is_complete = running.output.metadata()?.len() == expected_output;
        let seems_right = is_complete && run.ending == Ending::Exited(0);
        if !seems_right && (running.was_disk_full || self.is_disk_full()) {
            return Err(Refusal::TemporaryFolder("it is full".into()));
        }

        run.stack = stack;
        run.stderr = lock(&stderr).to_bytes();
        let messages = String::from_utf8_lossy(&run.stderr);
        if !seems_right && HEAP_EXHAUSTED.iter().any(|sign| messages.contains(sign)) {
            run.ending = Ending::OutOfMemory;
        }
        if request.program.is_confined() {
            // A program that catches the error may print it in place of its answers.
            let mut printed = run.stderr.clone();
            if !seems_right && let Ok(output) = File::open(&request.stdout) {
                output.take(STDERR_KEPT as u64).read_to_end(&mut printed)?;
            }
            let printed = String::from_utf8_lossy(&printed).to_ascii_lowercase();
            run.was_refused_access = ACCESS_REFUSED.iter().any(|sign| printed.contains(sign));
        }
        Ok(run)
    }

    /// Also gives the program's own process, at the top of the tree.
    fn start(&self, request: &Request) -> Result<(Running, Child), Refusal> {
        let Request { program, stdin, stdout, limits, .. } = request;
        let cannot_start = |error: io::Error| Refusal::Start(error.to_string());
        let cannot_write = |error: io::Error| Refusal::TemporaryFolder(error.to_string());
        let input = File::open(stdin).map_err(|error| Refusal::Input(error.to_string()))?;
        let output = File::create(stdout).map_err(cannot_write)?;
        // A quarter more is enough for CRLF and a space after the shortest answer.
        let room = limits.expected_output.saturating_add(limits.expected_output / 4);
        linux::reserve(&output, room).map_err(cannot_write)?;

        let mut command = program.command().map_err(cannot_start)?;
        command.stdout(output.try_clone()?).stderr(Stdio::piped());
        let folder = program.wants_empty_folder().then(|| TempDir::new_in(&self.scratch));
        let folder = folder.transpose().map_err(cannot_write)?;
        if let Some(folder) = &folder {
            command.current_dir(folder).env("TMPDIR", folder.path());
        }
        if let Some(sandbox) = &program.sandbox {
            sandbox.confine(&mut command, stdin.as_ref(), stdout.as_ref())?;
        }

        let feeder_waited = Arc::new(Mutex::default());
        let mut fed = None;
        if request.is_piped {
            let ((reader, writer), waited) = (io::pipe()?, Arc::clone(&feeder_waited));
            command.stdin(reader);
            fed = Some(Background::new()?.start(move || feed(input, writer, &waited)));
        } else {
            command.stdin(input);
        }

        let was_disk_full = self.is_disk_full();
        let started = Instant::now();
        let (tree, head) = ProcessTree::start(&mut command).map_err(cannot_start)?;
        let _folder = folder;
        Ok((Running { tree, started, output, fed, feeder_waited, _folder, was_disk_full }, head))
    }

    /// Waits for the end of a program, and brings it about at a limit.
    fn watch(&self, running: &mut Running, head: Child, limits: &Limits) -> io::Result<Execution> {
        let started = running.started;
        let ended = self.waiter.start(move || {
            let waited = linux::waited_in_all(&head);
            (head.wait4(), started.elapsed(), waited)
        });
        // While the feeder waits for a core, the program waits for the feeder.
        let own_time = |clock: Clock, wall| {
            let waited = clock.waited + *lock(&running.feeder_waited);
            Clock { waited, ..clock }.own_time(wall, self.cores)
        };

        let mut peak_memory = 0;
        let mut clock = Clock::default();
        let mut stopped = None;
        let (usage, wall, head_waited) = loop {
            match ended.recv_timeout(CHECK_EVERY) {
                Ok((usage, wall, waited)) => break (usage?, wall, waited),
                Err(RecvTimeoutError::Timeout) if !Interrupts::caught() => {}
                Err(_) => return Err(io::ErrorKind::Interrupted.into()),
            }
            io::stdout().write_all(HEARTBEAT)?;
            running.was_disk_full |= self.is_disk_full();
            peak_memory = peak_memory.max(running.tree.memory(limits.memory));
            let wall = started.elapsed();
            clock.advance(running.tree.clock());
            let too_large = over_size(limits, peak_memory, &running.output)?;
            stopped = stopped.or(too_large).or(clock.ending(own_time(clock, wall), limits));
            if stopped.is_some() {
                running.tree.kill();
            }
        };

        let cpu = running.tree.final_cpu_time(usage.rusage.utime + usage.rusage.stime);
        clock.advance(Clock { cpu, waited: head_waited, is_ready: false });
        let own = own_time(clock, wall);
        let peak_memory = peak_memory.max(usage.rusage.maxrss);
        // Some systems tell the CPU time only now. A run that has ended by itself has not stalled.
        let timed_out = clock.ending(own, limits).filter(|&it| it == Ending::TimedOut);
        let ending = over_size(limits, peak_memory, &running.output)?.or(timed_out).or(stopped);
        Ok(Execution {
            waited: wall - own,
            cpu: clock.cpu,
            peak_memory,
            counts_cpu_alone: limits.counts_cpu_alone,
            ..Execution::unmeasured(ending.unwrap_or(system::ending(usage.status)), wall)
        })
    }

    fn is_disk_full(&self) -> bool {
        // A file system with no limit has a size of 0.
        let space = fs4::statvfs(&self.scratch);
        space.is_ok_and(|space| space.total_space() > 0 && space.available_space() < NEARLY_FULL)
    }
}

fn over_size(limits: &Limits, memory: u64, output: &File) -> io::Result<Option<Ending>> {
    Ok(if output.metadata()?.len() > limits.output {
        Some(Ending::Flooded)
    } else {
        limits.memory.is_some_and(|limit| memory > limit).then_some(Ending::OutOfMemory)
    })
}

/// A thread for calls that block. Starting one for each run would show in a quick solver's time.
struct Background(Sender<Box<dyn FnOnce() + Send>>);

impl Background {
    fn new() -> io::Result<Self> {
        let (sender, tasks) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        thread::Builder::new().spawn(|| tasks.into_iter().for_each(|task| task()))?;
        Ok(Self(sender))
    }

    /// Gives the channel on which the result will come. It closes if the thread has died.
    fn start<T: Send + 'static>(&self, task: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
        let (sender, result) = mpsc::channel();
        let _ = self.0.send(Box::new(move || _ = sender.send(task())));
        result
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Copies a file into a pipe until either ends.
///
/// Pieces that lie in the pipe together are read as one. So each of the first, which are small,
/// must have been read before the next is written. The rest go at full speed.
fn feed(input: File, mut pipe: PipeWriter, waited: &Mutex<Duration>) -> io::Result<()> {
    const PACED: [u64; 16] = [3, 1, 7, 13, 5, 31, 61, 11, 127, 509, 251, 1021, 17, 2039, 997, 4093];
    const UNPACED: [u64; 4] = [8191, 65521, 20011, 32749];
    let mut piece = Vec::new();
    for (index, &size) in PACED.iter().chain(UNPACED.iter().cycle()).enumerate() {
        piece.clear();
        // A program may rightly stop reading.
        if (&input).take(size).read_to_end(&mut piece)? == 0 || pipe.write_all(&piece).is_err() {
            break;
        }
        if index < PACED.len() {
            linux::wait_until_read(&pipe)?;
        }
        *lock(waited) = linux::own_wait();
    }
    Ok(())
}

/// Reads a pipe to its end, so that a program never blocks on it.
fn drain(mut pipe: impl Read, excerpt: &Mutex<Excerpt>) {
    let mut buffer = [0; 1 << 14];
    while let Ok(length @ 1..) = pipe.read(&mut buffer) {
        lock(excerpt).push(&buffer[..length]);
    }
}

/// The start and the end of a stream of any length.
#[derive(Default)]
struct Excerpt {
    start: Vec<u8>,
    left_out: u64,
    end: VecDeque<u8>,
}

impl Excerpt {
    fn push(&mut self, bytes: &[u8]) {
        let (first, rest) = bytes.split_at(bytes.len().min(STDERR_KEPT - self.start.len()));
        self.start.extend(first);
        self.end.extend(rest);
        let surplus = self.end.len().saturating_sub(STDERR_KEPT);
        self.end.drain(..surplus);
        self.left_out += surplus as u64;
    }

    /// All that was kept, with a line in place of what was not.
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.start.clone();
        if self.left_out > 0 {
            bytes.extend(format!("\n[{} bytes left out]\n", self.left_out).bytes());
        }
        bytes.extend(&self.end);
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn excerpt(stream: &[u8]) -> Vec<u8> {
        let mut excerpt = Excerpt::default();
        stream.chunks(5000).for_each(|chunk| excerpt.push(chunk));
        excerpt.to_bytes()
    }

    #[test]
    fn only_the_middle_of_a_long_stream_is_left_out() {
        const KEPT: usize = STDERR_KEPT;
        let stream: Vec<u8> = (0..=250).cycle().take(2 * KEPT + 7).collect();
        assert_eq!(excerpt(&stream[..2 * KEPT]), stream[..2 * KEPT]);
        let expected = [&stream[..KEPT], b"\n[7 bytes left out]\n", &stream[KEPT + 7..]].concat();
        assert_eq!(excerpt(&stream), expected);
    }
}
