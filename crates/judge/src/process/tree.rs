//! A program together with every process that it starts.
//!
//! They share a process group, which one signal kills. On Linux the supervisor also adopts those
//! that leave the group, once their parents are dead, and so finds them too.

use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, Command};
use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use wait4::{ResUse, Wait4};

/// The pause between looks at processes that are dying.
const RETRY_PAUSE: Duration = Duration::from_micros(200);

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
pub(super) struct ProcessTree {
    head: Child,
    group: Pid,
}

impl ProcessTree {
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
                None => thread::sleep(RETRY_PAUSE),
            }
        }
    }

    /// The memory that the group holds now. Without `/proc` this is 0, and only the peak counts.
    pub(super) fn resident_bytes(&self) -> u64 {
        let members = processes().filter(|&(_, _, group, _)| group == self.group.as_raw_pid());
        members.map(|(.., resident)| resident).sum()
    }

    fn kill_group(&self) {
        // This fails if the group is empty, which is the usual case.
        let _ = process::kill_process_group(self.group, Signal::KILL);
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill_group();
        let supervisor = process::getpid().as_raw_pid();
        let started = Instant::now();
        // `wait` fails once no child is left.
        while let Ok(ended) = process::wait(WaitOptions::NOHANG)
            && started.elapsed() < GIVE_UP
        {
            if ended.is_none() {
                let orphans = processes().filter(|&(_, parent, ..)| parent == supervisor);
for orphan in orphans.filter_map(|(id, ..)| Pid::from_raw(id)) {
                    let _ = process::kill_process(orphan, Signal::KILL);
                }
                thread::sleep(RETRY_PAUSE);
            }
        }
    }
}

/// The id, parent, group and resident bytes of every process.
fn processes() -> impl Iterator<Item = (i32, i32, i32, u64)> {
    std::cfg_select! {
        target_os = "linux" => {
            let all = procfs::process::all_processes().into_iter().flatten().flatten();
            let stats = all.filter_map(|process| process.stat().ok());
            stats.map(|stat| (stat.pid, stat.ppid, stat.pgrp, stat.rss * procfs::page_size()))
        }
        _ => { std::iter::empty() }
    }
}
