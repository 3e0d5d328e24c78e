//! Running the built program.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_dungeon");

/// No wait in a test is longer than this.
pub(crate) const DEADLINE: Duration = Duration::from_secs(300);

/// A path from the top of the workspace.
pub(crate) fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        Self {
            status: output.status.code().expect("an exit status, not a signal"),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

pub(crate) fn command(args: &[impl AsRef<OsStr>]) -> Command {
    let mut command = Command::new(PROGRAM);
    // A solver that panics would spend its memory limit on a backtrace.
    command.env_remove("RUST_BACKTRACE");
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs a command with this text on a pipe to its standard input.
pub(crate) fn feed(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The program may rightly stop reading early.
    std::thread::spawn(move || stdin.write_all(&input).ok());
    finish(child).into()
}

/// Waits for a child and its output, up to the deadline.
pub(crate) fn finish(child: Child) -> std::process::Output {
    let (sender, output) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait_with_output().unwrap()).ok());
    output.recv_timeout(DEADLINE).expect("the program ends in time")
}

/// `Command::output`, with the deadline.
#[cfg(unix)]
pub(crate) trait InTime {
    fn output_in_time(&mut self) -> std::io::Result<std::process::Output>;
}

#[cfg(unix)]
impl InTime for Command {
    fn output_in_time(&mut self) -> std::io::Result<std::process::Output> {
        self.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map(finish)
    }
}

/// Runs `dungeon ARGS` with this text on a pipe to its standard input.
pub(crate) fn dungeon(args: &[&str], input: impl AsRef<[u8]>) -> Ran {
    feed(&mut command(args), input)
}

/// Runs `dungeon ARGS` in a folder, with nothing on its standard input.
pub(crate) fn dungeon_in(folder: impl AsRef<Path>, args: &[&str]) -> Ran {
    feed(command(args).current_dir(folder), "")
}

/// Runs a script in a folder, with the program as `$0`.
#[cfg(unix)]
pub(crate) fn shell(folder: &tempfile::TempDir, script: &str) -> Ran {
    Command::new("sh")
        .args(["-c", script, PROGRAM])
        .current_dir(folder)
        .output_in_time()
        .unwrap()
        .into()
}

/// Waits for a condition, and fails if it takes far longer than a busy machine could explain.
#[cfg(unix)]
pub(crate) fn wait_until(mut is_met: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !is_met() {
        assert!(started.elapsed() < DEADLINE, "waited for too long");
        std::thread::sleep(Duration::from_millis(5));
    }
}
