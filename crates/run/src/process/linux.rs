//! What only Linux offers.
//!
//! Most of it is what `/proc` tells of the processes below the supervisor. Any of them may end at
//! any moment, and one that cannot be read counts as gone.

use std::fs::File;
use std::io::{self, PipeWriter};
use std::process::Child;
use std::time::Duration;

use procfs::FromRead;
use procfs::process::{Process, Schedstat, Stat, all_processes};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{FallocateFlags, fallocate};
use rustix::io::{Errno, retry_on_intr};
use rustix::pipe::{fcntl_getpipe_size, fcntl_setpipe_size};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, getpid, kill_process, waitid};

use super::clock::Clock;

/// Sets aside room on the disk for so many bytes of an empty file, whose length stays 0.
pub(super) fn reserve(file: &File, bytes: u64) -> io::Result<()> {
    match retry_on_intr(|| fallocate(file, FallocateFlags::KEEP_SIZE, 0, bytes)) {
        Err(full @ (Errno::NOSPC | Errno::DQUOT)) => Err(full.into()),
        // Not every file system can do it, and none takes a length of 0.
        _ => Ok(()),
    }
}

/// Waits until the last piece of at most a page has been read, or the reader has gone.
pub(super) fn wait_until_read(pipe: &PipeWriter) -> io::Result<()> {
    // A pipe of one page takes more only when it is empty.
    let usual_size = fcntl_getpipe_size(pipe)?;
    fcntl_setpipe_size(pipe, 1)?;
    retry_on_intr(|| poll(&mut [PollFd::new(pipe, PollFlags::OUT)], None))?;
    // This fails if the user's pipes take too much memory, and a small one works too.
    let _ = fcntl_setpipe_size(pipe, usual_size);
    Ok(())
}

/// Waits for the end of a child, and tells how long its first thread has waited for a core. That
/// can be read until the child is reaped, which is left to the caller.
pub(super) fn waited_in_all(child: &Child) -> Duration {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    // If this fails, so does the reaping.
    let _ = retry_on_intr(|| waitid(WaitId::Pid(Pid::from_child(child)), options));
    run_delay(&format!("/proc/{}/schedstat", child.id()))
}

/// How long the calling thread has waited for a core.
pub(super) fn own_wait() -> Duration {
    run_delay("/proc/thread-self/schedstat")
}

fn run_delay(schedstat: &str) -> Duration {
    Duration::from_nanos(Schedstat::from_file(schedstat).map_or(0, |it| it.run_delay))
}

pub(super) fn tree_clock(head: Pid) -> Clock {
    let mut clock = Clock::default();
    let mut ticks = 0;
    // A parent is read before its children, so one that it reaps meanwhile is not counted twice.
    for (process, stat) in descendants(head.as_raw_pid()) {
        ticks += stat.utime + stat.stime + (stat.cutime + stat.cstime).unsigned_abs();
        for thread in process.tasks().into_iter().flatten().flatten() {
            let waited = thread.schedstat().map_or(0, |it| it.run_delay);
            clock.waited = clock.waited.max(Duration::from_nanos(waited));
            clock.is_ready |= thread.stat().is_ok_and(|it| it.state == 'R');
        }
    }
    Clock { cpu: Duration::from_secs(ticks) / procfs::ticks_per_second() as u32, ..clock }
}

/// The memory of all the processes below the supervisor, with shared pages counted once. That
/// takes a walk over their page tables, so unless they might exceed `limit` it is the largest's.
pub(super) fn tree_memory(head: Pid, limit: u64) -> u64 {
    let members: Vec<_> = descendants(head.as_raw_pid()).into_iter().map(|it| it.0).collect();
    let sizes: Vec<u64> = members.iter().map(resident_bytes).collect();
    if sizes.iter().sum::<u64>() <= limit || members.len() == 1 {
        return sizes.into_iter().max().unwrap_or(0);
    }
    let shares: Vec<_> = members.iter().map(proportional_bytes).collect();
    // A process that has ended meanwhile has left its share to those that were read after it.
    let still_held = |(member, share): (_, Option<u64>)| {
        let resident = resident_bytes(member);
        share.map_or(resident, |share| share.min(resident))
    };
    members.iter().zip(shares).map(still_held).sum()
}

/// Kills the supervisor's children. Their own children then become ours.
pub(super) fn kill_children() {
    let everyone = all_processes().into_iter().flatten().flatten();
    let stats = everyone.filter_map(|process| process.stat().ok());
    let children = stats.filter(|stat| stat.ppid == getpid().as_raw_pid());
    for child in children.filter_map(|stat| Pid::from_raw(stat.pid)) {
        // This fails for a process of another user.
        let _ = kill_process(child, Signal::KILL);
    }
}

fn descendants(head: i32) -> Vec<(Process, Stat)> {
    // The head is named apart because a kernel can be built without lists of children.
    let adopted = Process::myself().map(|supervisor| children(&supervisor)).unwrap_or_default();
    let roots = adopted.into_iter().filter(|&id| id != head).chain([head]);
    let mut pending: Vec<_> = roots.map(|id| (id, None)).collect();
    let mut found = Vec::new();
    while let Some((id, lent_size)) = pending.pop() {
        let Ok(process) = Process::new(id) else { continue };
        let Ok(stat @ Stat { state, vsize, .. }) = process.stat() else { continue };
        // After `vfork` a parent sleeps in state D, and its child reports the same memory.
        let lends = (state == 'D').then_some(vsize);
        pending.extend(children(&process).into_iter().map(|child| (child, lends)));
        if lent_size != Some(vsize) {
            found.push((process, stat));
        }
    }
    found
}

fn children(process: &Process) -> Vec<i32> {
    let threads = process.tasks().into_iter().flatten().flatten();
    threads.flat_map(|thread| thread.children().unwrap_or_default()).map(|id| id as i32).collect()
}

fn resident_bytes(process: &Process) -> u64 {
    process.statm().map_or(0, |pages| pages.resident * procfs::page_size())
}

/// Its resident size, with each page divided among the processes that share it.
fn proportional_bytes(process: &Process) -> Option<u64> {
    let total = process.smaps_rollup().ok()?.memory_map_rollup.into_iter().next()?;
    total.extension.map.get("Pss").copied()
}
