//! Our end of the line to a supervisor, and the Ctrl-C that cuts it.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use serde::de::DeserializeOwned;
use signal_hook::consts::{SIGINT, SIGTERM};
pub(super) use signal_hook::low_level::signal_name;

use super::supervisor::{FLAG, Request, send};
use super::{Limits, Program, Run, RunError};

/// How soon a waiting runner notices an interrupt.
const INTERRUPT_CHECK: Duration = Duration::from_millis(20);

/// The signal that was caught, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on, Ctrl-C and `kill` end every run with [`RunError::Interrupted`] and spare us.
pub fn catch_interrupts() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize)?;
    }
    Ok(())
}

/// Whether an interrupt has been caught.
pub fn interrupted() -> bool {
    CAUGHT.load(Ordering::Relaxed) != 0
}

/// Dies of the interrupt that was caught, if any, so that a shell loop around us stops too.
pub fn resume_interrupt() {
    if interrupted() {
        let signal = CAUGHT.load(Ordering::Relaxed) as i32;
        // This fails only for a signal that it does not know.
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}

/// Runs one program at a time. The executable's `main` must begin with
/// [`supervise_if_asked`](super::supervise_if_asked).
#[derive(Debug)]
pub struct Runner {
    supervisor: Child,
    line: BufReader<UnixStream>,
    scratch: PathBuf,
}

impl Runner {
    /// Starts a supervisor.
    pub fn new() -> Result<Self, RunError> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(INTERRUPT_CHECK))?;
        // In a group of its own, it survives the Ctrl-C that it has to clean up after.
        let supervisor = Command::new(std::env::current_exe()?)
            .arg(FLAG)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .process_group(0)
            .spawn()?;
        let mut runner = Self { supervisor, line: BufReader::new(ours), scratch: PathBuf::new() };
        runner.scratch = runner.receive::<OsString>()?.map_err(io::Error::other)?.into();
        Ok(runner)
    }

    /// A temporary folder that goes away with the runner, even if this process is killed.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Runs `program` from the file `stdin` to the file `stdout`, which is created or emptied.
    pub fn run(
        &mut self,
        program: &Program,
        stdin: &Path,
        stdout: &Path,
        limits: &Limits,
    ) -> Result<Run, RunError> {
        let (stdin, stdout) = (stdin.into(), stdout.into());
        let request = Request { program: program.clone(), stdin, stdout, limits: *limits };
        send(self.line.get_ref(), &request)?;
        self.receive()?.map_err(|reason| RunError::Start { program: program.clone(), reason })
    }

    fn receive<T: DeserializeOwned>(&mut self) -> Result<Result<T, String>, RunError> {
        let mut reply = Vec::new();
        while !interrupted() {
            match self.line.read_until(b'\n', &mut reply) {
                Ok(0) => return Err(io::Error::other("the supervisor was killed").into()),
                Ok(_) => return Ok(serde_json::from_slice(&reply).map_err(io::Error::from)?),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                Err(error) => return Err(error.into()),
            }
        }
        Err(RunError::Interrupted)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        // Either call fails only if the supervisor has gone already.
        let _ = self.line.get_ref().shutdown(Shutdown::Both);
        let _ = self.supervisor.wait();
    }
}
