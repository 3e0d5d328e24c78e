//! Processes on Unix.
//!
//! A program and its children share a process group, which one signal kills. On Linux the
//! supervisor also adopts those that leave the group, once their parents are dead.

use std::ffi::OsStr;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, mem, ptr, thread};

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
pub(super) use shlex::split;
use signal_hook::flag;

use super::clock::Clock;
#[cfg(target_os = "linux")]
use super::linux as kernel;
use super::{CAUGHT, Ending};

/// The pause between looks at processes that are dying.
const RETRY_PAUSE: Duration = Duration::from_micros(200);

/// How long to wait for processes that we may not kill, such as those of another user.
const GIVE_UP: Duration = Duration::from_secs(3);

/// Sets up the supervisor, before its first program.
pub(super) fn prepare() -> io::Result<()> {
    reset_signals();
    catch(libc::SIGINT)?;
    catch(libc::SIGTERM)?;
    // Whether a hangup matters is the runner's decision, and we end when it does. Unlike an
    // ignored signal, a handled one has its default action again in a program.
    flag::register(libc::SIGHUP, Arc::default())?;
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;
    // Shrinking crashes a solver hundreds of times, and nobody wants those core files.
    Ok(process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?)
}

/// Programs would inherit the signals that we ignore or block, and so would behave unlike on a
/// judge. The standard library resets SIGPIPE for them, and the supervisor goes on ignoring it.
#[allow(unsafe_code)]
fn reset_signals() {
    const HIGHEST_SIGNAL: i32 = 64;
    // SAFETY: default actions run none of our code, a number that is no signal is only an error,
    // and the set is initialised before it is read.
    unsafe {
        for signal in (1..=HIGHEST_SIGNAL).filter(|&signal| signal != libc::SIGPIPE) {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::pthread_sigmask(libc::SIG_SETMASK, &none, ptr::null_mut());
    }
}

/// Sets the stack limit that programs inherit, as far as the system allows, and returns it.
pub(super) fn limit_stack(bytes: u64) -> Option<u64> {
    let maximum = process::getrlimit(Resource::Stack).maximum;
    let current = Some(granted_stack(bytes));
    // macOS may refuse any change. Programs then run with the old limit, which is reported.
    let _ = process::setrlimit(Resource::Stack, Rlimit { current, maximum });
    process::getrlimit(Resource::Stack).current
}

/// How much of so many bytes of stack the system allows.
pub(super) fn granted_stack(bytes: u64) -> u64 {
    // Runtimes pass the limit on to their threads, for which macOS takes only whole pages.
    let bytes = if cfg!(target_os = "macos") { bytes - bytes % (16 << 10) } else { bytes };
    bytes.min(process::getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX))
}

pub(super) fn shield_from_ctrl_c(command: &mut Command) {
    command.process_group(0);
}

pub(super) fn catch_interrupts() -> io::Result<()> {
    catch(libc::SIGINT)?;
    catch(libc::SIGTERM)?;
    // Under `nohup`, we are meant to outlive the terminal.
    if is_ignored(libc::SIGHUP) { Ok(()) } else { catch(libc::SIGHUP) }
}

fn catch(signal: i32) -> io::Result<()> {
    flag::register_usize(signal, CAUGHT.clone(), signal as usize).map(drop)
}

#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeroes are a valid action, and with no new action the call only fills in the old.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

pub(super) fn die_of(signal: i32) {
    // This fails only for a signal that it does not know.
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

pub(super) fn ending(status: ExitStatus) -> Ending {
    status.code().map_or(Ending::Signalled(status.signal().unwrap_or_default()), Ending::Exited)
}

pub(super) fn crash_name(signal: u32) -> Option<&'static str> {
    signal_hook::low_level::signal_name(signal as i32)
}

/// A program with every process that it starts. Dropping it kills them, and waits for their end.
pub(super) struct ProcessTree {
    /// The program's own process, whose id is also that of the group.
    head: Pid,
}

impl ProcessTree {
    pub(super) fn start(command: &mut Command) -> io::Result<(Self, Child)> {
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
        let head = command.process_group(0).spawn()?;
        Ok((Self { head: Pid::from_child(&head) }, head))
    }

    /// The bytes that the tree holds now. If they are within `limit`, the figure may be too low.
    pub(super) fn memory(&self, limit: Option<u64>) -> u64 {
        limit.map_or(0, |limit| kernel::tree_memory(self.head, limit))
    }

    /// What the processes that are still there have done.
    pub(super) fn clock(&self) -> Clock {
        kernel::tree_clock(self.head)
    }

    /// Unix adds a child's time to that of the parent that waits for it.
    pub(super) fn final_cpu_time(&self, of_head: Duration) -> Duration {
        of_head
    }

    /// Kills the head, even if it has left its group, and the group.
    pub(super) fn kill(&self) {
        // These fail for processes that have ended already.
        let _ = process::kill_process(self.head, Signal::KILL);
        let _ = process::kill_process_group(self.head, Signal::KILL);
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // This fails if the group is empty, which is the usual case.
        let _ = process::kill_process_group(self.head, Signal::KILL);
        let started = Instant::now();
        // `wait` fails once no child is left.
        while let Ok(ended) = process::wait(WaitOptions::NOHANG)
            && started.elapsed() < GIVE_UP
        {
            if ended.is_none() {
                #[cfg(target_os = "linux")]
                kernel::kill_children();
                thread::sleep(RETRY_PAUSE);
            }
        }
    }
}

/// The words that come before a command line.
pub(super) const SHELL: &[&str] = &["sh", "-c"];

/// The characters that only a shell can interpret.
pub(super) const SHELL_OPERATORS: &[char] =
    &['|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '?', '[', '{', '~', '#', '!', '\n'];

pub(super) fn add_line(command: &mut Command, line: &OsStr) {
    command.arg(line);
}

/// Control characters and stray bytes must not reach a terminal, and `sh` has no quotes with
/// escapes, so `printf` makes a word that has them.
pub(super) fn quote(word: &OsStr) -> String {
    let printable = word.to_str().filter(|text| !text.contains(char::is_control));
    if let Some(quoted) = printable.and_then(|text| shlex::try_quote(text).ok()) {
        return quoted.into_owned();
    }
    let bytes = word.as_encoded_bytes();
    let mut format = String::new();
    for &byte in bytes {
        if byte.is_ascii_alphanumeric() || b"./_".contains(&byte) {
            format.push(byte.into());
        } else {
            format += &format!("\\{byte:03o}");
        }
    }
    // `$(...)` drops the line ends at the end. The third character of `IFS` is one.
    let line_ends = bytes.iter().rev().take_while(|&&byte| byte == b'\n').count();
    format!("\"$(printf '{format}'){}\"", "${IFS#??}".repeat(line_ends))
}

/// macOS and the BSDs, which have no `/proc`. Only the program's process group can be found.
#[cfg(not(target_os = "linux"))]
mod kernel {
    use super::{Clock, Pid};

    /// Nothing is known before the end, so the wall limit stops every run that is too slow.
    pub(super) fn tree_clock(_group: Pid) -> Clock {
        Clock::default()
    }

    /// The sum of the group's footprints, which is what Activity Monitor calls their memory.
    #[cfg(target_os = "macos")]
    #[allow(unsafe_code)]
    pub(super) fn tree_memory(group: Pid, _limit: u64) -> u64 {
        let mut ids: [libc::pid_t; 1024] = [0; _];
        let bytes = size_of_val(&ids) as libc::c_int;
        // SAFETY: the call writes at most `bytes` bytes, and returns the number of ids.
        let count =
            unsafe { libc::proc_listpgrppids(group.as_raw_pid(), ids.as_mut_ptr().cast(), bytes) };
        let footprint = |&id| {
            // SAFETY: the structure is plain numbers, and is the one that this flavour fills. It stays
            // zero if the process has ended.
            unsafe {
                let mut usage: libc::rusage_info_v0 = std::mem::zeroed();
                libc::proc_pid_rusage(id, libc::RUSAGE_INFO_V0, (&raw mut usage).cast());
                usage.ri_phys_footprint
            }
        };
        ids.iter().take(count.max(0) as usize).map(footprint).sum()
    }

    /// Memory is judged only afterwards, from the peak that `wait4` gives.
    #[cfg(not(target_os = "macos"))]
    pub(super) fn tree_memory(_group: Pid, _limit: u64) -> u64 {
        0
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn sh_reads_back_any_word() {
        let words: [&[u8]; 6] =
            [b"", b"it's $a", b"caf\xe9.py", b"-v\x1b[0m7%s\\n", b"a\nb\n\n", b"'\"`\t`"];
        for word in words {
            let quoted = quote(OsStr::from_bytes(word));
            assert!(!quoted.contains(char::is_control), "{quoted:?}");
            let line = format!("printf '<%s>' {quoted}");
            let printed = Command::new("sh").args(["-c", &line]).output().unwrap().stdout;
            assert_eq!(printed, [b"<", word, b">"].concat(), "{quoted}");
        }
    }
}
