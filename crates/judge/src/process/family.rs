//! A program together with every process that it starts.
//!
//! They share a process group, which one signal kills. On Linux the supervisor also adopts those
//! that leave the group, once their parents are dead, and so finds them too.

use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, Command};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use wait4::{ResUse, Wait4};

/// The pause between looks at processes that are dying.
const MOMENT: Duration = Duration::from_micros(200);

/// How long to wait for processes that we may not kill, such as those of another user.
const GIVE_UP: Duration = Duration::from_secs(3);

/// Sets up the supervisor, before its first program.
pub(super) fn prepare() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;
    // Shrinking crashes a solver hundreds of times, and nobody wants those core files.
    Ok(process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?)
}

/// Dropping it kills every member, and waits until they have gone.
pub(super) struct Family {
    head: Child,
    group: Pid,
}

impl Family {
    pub(super) fn start(command: &mut Command) -> io::Result<(Self, Option<ChildStderr>)> {
        // A hook also makes `spawn` use `fork` rather than `vfork`, after which the program's
        // peak memory would start from the supervisor's whole size.
        #[allow(unsafe_code)]
        // SAFETY: the hook makes one system call, and neither allocates nor takes a lock.
        unsafe {
            command.pre_exec(|| {
                #[cfg(target_os = "linux")]
                process::set_parent_process_death_signal(Some(Signal::KILL))?;
                Ok(())
            });
        }
        let mut head = command.process_group(0).spawn()?;
        let stderr = head.stderr.take();
        Ok((Self { group: Pid::from_child(&head), head }, stderr))
    }

    /// What the program used, if it has ended.
    pub(super) fn try_wait(&mut self) -> io::Result<Option<ResUse>> {
        self.head.try_wait4()
    }

    /// Ends the program now, and tells what it used.
    pub(super) fn kill(&mut self) -> io::Result<ResUse> {
        self.head.kill()?;
        self.kill_group();
        loop {
            match self.try_wait()? {
                Some(usage) => return Ok(usage),
                None => thread::sleep(MOMENT),
            }
        }
    }

    /// The memory that the group holds now. Without `/proc` this is 0, and only the peak counts.
    pub(super) fn resident_bytes(&self) -> u64 {
        let members = processes().filter(|&pid| group_of(pid) == self.group.as_raw_pid());
        members.filter_map(|pid| status_field(pid, "VmRSS:")).sum::<u64>() * 1024
    }

    fn kill_group(&self) {
        // This fails if the group is empty, which is the usual case.
        let _ = process::kill_process_group(self.group, Signal::KILL);
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.kill_group();
        let supervisor = Some(u64::from(std::process::id()));
        let started = Instant::now();
        // `wait` fails once no child is left.
        while let Ok(ended) = process::wait(WaitOptions::NOHANG)
            && started.elapsed() < GIVE_UP
        {
            if ended.is_none() {
                for orphan in processes().filter(|&pid| status_field(pid, "PPid:") == supervisor) {
                    let _ = process::kill_process(orphan, Signal::KILL);
                }
                thread::sleep(MOMENT);
            }
        }
    }
}

fn processes() -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

/// Far cheaper than reading a status. rustix's version cannot take a kernel thread, whose group is 0.
#[allow(unsafe_code)]
fn group_of(pid: Pid) -> libc::pid_t {
    // SAFETY: the call takes a number and touches no memory.
    unsafe { libc::getpgid(pid.as_raw_pid()) }
}

fn status_field(pid: Pid, name: &str) -> Option<u64> {
    let status = fs::read(format!("/proc/{}/status", pid.as_raw_nonzero())).ok()?;
    let status = String::from_utf8_lossy(&status);
    let value = status.lines().find_map(|line| line.strip_prefix(name))?;
    value.split_whitespace().next()?.parse().ok()
}
