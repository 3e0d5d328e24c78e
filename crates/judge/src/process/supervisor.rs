//! The small process that starts programs for a runner, and watches them.
//!
//! Its standard input is a socket. It sends the name of its temporary folder, then answers each
//! request with a run, one line of JSON apiece, until the socket closes.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{ChildStderr, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::{Deserialize, Serialize};
use signal_hook::consts::SIGCHLD;

use super::tree::{self, ProcessTree};
use super::{Ending, Limits, Program, Run, catch_interrupts, interrupted};

/// The argument that turns the executable into a supervisor.
pub(super) const FLAG: &str = "--supervise-solvers";

/// How often the limits are checked. The end of a program is noticed at once.
const TICK: Duration = Duration::from_millis(10);

/// How many bytes at the end of standard error are kept.
const STDERR_KEPT: usize = 2048;

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) program: Program,
    pub(super) stdin: OsString,
    pub(super) stdout: OsString,
    pub(super) limits: Limits,
}

pub(super) fn send(mut line: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    let mut text = serde_json::to_vec(message)?;
    text.push(b'\n');
    line.write_all(&text)
}

/// If a runner started this process, serves it and returns the status to exit with.
pub fn supervise_if_asked() -> Option<ExitCode> {
    let asked = std::env::args_os().nth(1)? == FLAG;
    asked.then(|| if serve().is_ok() { ExitCode::SUCCESS } else { ExitCode::from(2) })
}

fn serve() -> io::Result<()> {
    let line = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let scratch = tempfile::Builder::new().prefix("dungeon-").tempdir();
    let greeting = scratch.as_ref().map(|folder| folder.path().as_os_str());
    send(&line, &greeting.map_err(ToString::to_string))?;

    catch_interrupts()?;
    tree::prepare()?;
    let (child_ended, notifier) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;

    for request in BufReader::new(&line).lines() {
        let run = run(&serde_json::from_str(&request?)?, &line, &child_ended);
        send(&line, &run.map_err(|error| error.to_string()))?;
    }
    Ok(())
}

fn run(request: &Request, line: &UnixStream, mut child_ended: &UnixStream) -> io::Result<Run> {
    let Request { program, stdin, stdout, limits } = request;
    let (name, arguments) = program.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let output = File::create(stdout)?;
    let mut command = Command::new(name);
    command.args(arguments).stdin(File::open(stdin)?).stdout(output.try_clone()?);

    let started = Instant::now();
    let (mut tree, stderr) = ProcessTree::start(command.stderr(Stdio::piped()))?;
    let mut stderr = Tail::new(stderr)?;
    let (mut next_check, mut resident) = (TICK, 0);
    let usage = loop {
        let [abandoned, has_ended] = wait([line, child_ended], &stderr)?;
        if abandoned || interrupted() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        stderr.read_some();
        if has_ended {
            let _notices = child_ended.read(&mut [0; 64])?;
            if let Some(usage) = tree.try_wait()? {
                break usage;
            }
        }
        let wall = started.elapsed();
        if wall >= next_check {
            next_check = wall + TICK;
            resident = limits.memory.map_or(0, |_| tree.resident_bytes().max(resident));
            if exceeded(limits, wall, resident, &output)?.is_some() {
                break tree.kill()?;
            }
        }
    };
    let wall = started.elapsed();
    drop(tree);
    while stderr.read_some() && started.elapsed() < wall + 10 * TICK {}

    let peak_memory = usage.rusage.maxrss.max(resident);
    let by_itself = match usage.status.code() {
        Some(status) => Ending::Exited(status),
        None => Ending::Signalled(usage.status.signal().unwrap_or_default()),
    };
    let ending = exceeded(limits, wall, peak_memory, &output)?.unwrap_or(by_itself);
    let cpu = usage.rusage.utime + usage.rusage.stime;
    Ok(Run { ending, wall, cpu, peak_memory, stderr: stderr.kept })
}

fn exceeded(
    limits: &Limits,
    wall: Duration,
    resident: u64,
    output: &File,
) -> io::Result<Option<Ending>> {
    Ok(if output.metadata()?.len() > limits.output {
        Some(Ending::Flooded)
    } else if limits.memory.is_some_and(|limit| resident > limit) {
        Some(Ending::OutOfMemory)
    } else {
        (wall > limits.time).then_some(Ending::TimedOut)
    })
}

/// Sleeps for a tick, or until there is something to read. Tells which sockets are ready.
fn wait(sockets: [&UnixStream; 2], stderr: &Tail) -> io::Result<[bool; 2]> {
    let mut watched = Vec::from(sockets.map(|socket| PollFd::new(socket, PollFlags::IN)));
    watched.extend(stderr.pipe.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
    let tick = Timespec::try_from(TICK).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&tick)))?;
    Ok([0, 1].map(|socket| !watched[socket].revents().is_empty()))
}

/// Drains a pipe, so that a program never blocks on it, and keeps the end of what came.
struct Tail {
    pipe: Option<ChildStderr>,
    kept: Vec<u8>,
}

impl Tail {
    fn new(pipe: Option<ChildStderr>) -> io::Result<Self> {
        pipe.iter().try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true))?;
        Ok(Self { pipe, kept: Vec::new() })
    }

    /// Returns whether anything came.
    fn read_some(&mut self) -> bool {
        let mut buffer = [0; 1 << 14];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(0)) => self.pipe = None,
            Some(Ok(length)) => {
                self.kept.extend(&buffer[..length]);
                self.kept.drain(..self.kept.len().saturating_sub(STDERR_KEPT));
                return true;
            }
            Some(Err(_)) | None => {}
        }
        false
    }
}
