//! Processes on Windows.
//!
//! The supervisor puts itself in a job object. So every process that a program starts is in the
//! job from its first moment, and the system kills them all when the supervisor ends.

use std::ffi::OsStr;
use std::os::windows::process::CommandExt;
use std::process::{self, Child, Command, ExitStatus};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{io, thread};

use win32job::{ExtendedLimitInfo, Job};
use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

use handle::ProcessHandle;
pub(super) use handle::catch_interrupts;

use super::Ending;
use super::clock::Clock;

/// How long to wait for processes that we may not kill.
const GIVE_UP: Duration = Duration::from_secs(3);

static JOB: OnceLock<Job> = OnceLock::new();

/// Sets up the supervisor, before its first program.
pub(super) fn prepare() -> io::Result<()> {
    catch_interrupts()?;
    handle::suppress_crash_dialogs();
    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    Ok(JOB.get_or_init(|| job).assign_current_process()?)
}

/// There is no such limit: an executable states the size of its own stack.
pub(super) fn limit_stack(_bytes: u64) -> Option<u64> {
    None
}

pub(super) fn granted_stack(bytes: u64) -> u64 {
    bytes
}

pub(super) fn shield_from_ctrl_c(command: &mut Command) {
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
}

pub(super) fn die_of(_signal: i32) {
    process::exit(STATUS_CONTROL_C_EXIT);
}

/// A program with every process that it starts. Dropping it kills them, and waits for their end.
pub(super) struct ProcessTree {
    job: &'static Job,
    /// The program's own process, which can be killed even if the job cannot be listed.
    head: ProcessHandle,
    /// The time of earlier programs.
    cpu_before: Duration,
}

impl ProcessTree {
    pub(super) fn start(command: &mut Command) -> io::Result<(Self, Child)> {
        let job = JOB.get().ok_or(io::ErrorKind::NotFound)?;
        let cpu_before = cpu_time_of_programs(job);
        let head = command.spawn()?;
        Ok((Self { job, head: ProcessHandle::of(&head)?, cpu_before }, head))
    }

    /// The bytes that the tree holds now.
    pub(super) fn memory(&self, _limit: Option<u64>) -> u64 {
        self.members().iter().map(ProcessHandle::private_resident_bytes).sum()
    }

    /// Windows does not tell how long a thread has waited for a core.
    pub(super) fn clock(&self) -> Clock {
        let cpu = cpu_time_of_programs(self.job).saturating_sub(self.cpu_before);
        Clock { cpu, ..Clock::default() }
    }

    /// The time of all its processes.
    pub(super) fn final_cpu_time(&self, of_head: Duration) -> Duration {
        self.clock().cpu.max(of_head)
    }

    pub(super) fn kill(&self) {
        self.head.kill();
        self.members().iter().for_each(ProcessHandle::kill);
    }

    fn members(&self) -> Vec<ProcessHandle> {
        let ids = self.job.query_process_id_list().unwrap_or_default();
        let others = ids.into_iter().map(|id| id as u32).filter(|&id| id != process::id());
        others.filter_map(|id| ProcessHandle::open_member(self.job, id)).collect()
    }
}

fn cpu_time_of_programs(job: &Job) -> Duration {
    let Ok(job) = job.query_basic_and_io_accounting_info() else { return Duration::ZERO };
    (job.total_user_time + job.total_kernel_time).saturating_sub(handle::own_cpu_time())
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        let started = Instant::now();
        while !self.members().is_empty() && started.elapsed() < GIVE_UP {
            self.kill();
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// An unhandled exception ends a process with the exception's code as its exit status.
pub(super) fn ending(status: ExitStatus) -> Ending {
    let status = status.code().unwrap_or_default();
    let code = status as u32;
    // The system's own error codes. `return -1` gives a status above them.
    if matches!(code, 0xC000_0000..0xC100_0000) || crash_name(code).is_some() {
        Ending::Exception(code)
    } else {
        Ending::Exited(status)
    }
}

pub(super) fn crash_name(code: u32) -> Option<&'static str> {
    Some(match code {
        0x8000_0003 => "breakpoint",
        0xC000_0005 => "access violation",
        0xC000_0017 => "out of memory",
        0xC000_001D => "illegal instruction",
        0xC000_008C => "array bounds exceeded",
        0xC000_008E => "floating-point division by zero",
        0xC000_0094 => "integer division by zero",
        0xC000_0095 => "integer overflow",
        0xC000_0096 => "privileged instruction",
        0xC000_00FD => "stack overflow",
        0xC000_0135 => "a DLL was not found",
        0xC000_0139 => "a DLL lacks a function",
        0xC000_0374 => "heap corruption",
        0xC000_0409 => "abort, or a buffer overrun on the stack",
        0xE06D_7363 => "uncaught C++ exception",
        _ => return None,
    })
}

/// The words that come before a command line. `/d` skips the user's start-up commands, and `/s`
/// takes off the outer quotes and no others.
pub(super) const SHELL: &[&str] = &["cmd", "/d", "/s", "/c"];

/// The characters that only a shell can interpret.
pub(super) const SHELL_OPERATORS: &[char] = &['|', '&', '<', '>', '^', '%', '\n'];

/// `cmd` does not know the `\"` with which other programs' arguments are escaped.
pub(super) fn add_line(command: &mut Command, line: &OsStr) {
    command.raw_arg(format!("\"{}\"", line.display()));
}

/// Splits at white space outside double quotes. A backslash is a character like any other.
pub(super) fn split(line: &str) -> Option<Vec<String>> {
    let mut is_quoted = false;
    let words = line.split(|character: char| {
        is_quoted ^= character == '"';
        !is_quoted && character.is_whitespace()
    });
    let words = words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect();
    (!is_quoted).then_some(words)
}

/// Quotes a word so that it passes through `cmd`, and then the C runtime's splitting, unchanged.
/// Control characters cannot be typed there, and are shown escaped.
pub(super) fn quote(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    let is_plain = |character: char| character.is_alphanumeric() || r"-_.:/\+".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into_owned();
    }
    let mut quoted = String::from('"');
    for character in word.chars() {
        match character {
            '"' => push_quote(&mut quoted, "\"\""),
            // Variables are expanded even within quotes, and `^` escapes only outside them.
            '%' => push_quote(&mut quoted, "\"^%\""),
            _ if character.is_control() => quoted.extend(character.escape_default()),
            _ => quoted.push(character),
        }
    }
    push_quote(&mut quoted, "\"");
    quoted
}

/// Appends text that starts with a quote. The backslashes before a quote must be doubled.
fn push_quote(quoted: &mut String, text: &str) {
    let backslashes = quoted.len() - quoted.trim_end_matches('\\').len();
    *quoted += &("\\".repeat(backslashes) + text);
}

/// The system calls that `win32job` does not wrap.
#[allow(unsafe_code)]
mod handle {
    use std::io;
    use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
    use std::process::Child;
    use std::sync::atomic::Ordering;
    use std::time::Duration;

    use win32job::Job;
    use win32job::utils::get_process_memory_info;
    use windows_sys::Win32::Foundation::{FALSE, FILETIME, TRUE};
    use windows_sys::Win32::System::Console::{
        CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler,
    };
    use windows_sys::Win32::System::Diagnostics::Debug::{
        SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
    };
    use windows_sys::Win32::System::JobObjects::IsProcessInJob;
    use windows_sys::Win32::System::Threading::{
        GetCurrentProcess, GetProcessTimes, OpenProcess, PROCESS_QUERY_INFORMATION,
        PROCESS_TERMINATE, TerminateProcess,
    };
    use windows_sys::core::BOOL;

    use crate::process::CAUGHT;

    pub(super) struct ProcessHandle(OwnedHandle);

    impl ProcessHandle {
        pub(super) fn of(child: &Child) -> io::Result<Self> {
            child.as_handle().try_clone_to_owned().map(Self)
        }

        /// `None` if the process has ended, even if one outside the job has its id by now.
        pub(super) fn open_member(job: &Job, id: u32) -> Option<Self> {
            // With the limited right to query, Wine does not tell whether a process is in a job.
            let rights = PROCESS_QUERY_INFORMATION | PROCESS_TERMINATE;
            let mut is_member = FALSE;
            // SAFETY: a handle that is not null is new and ours to close, and the job's is open.
            let process = unsafe {
                let handle = OpenProcess(rights, FALSE, id);
                if handle.is_null() {
                    return None;
                }
                IsProcessInJob(handle, job.handle() as _, &mut is_member);
                Self(OwnedHandle::from_raw_handle(handle))
            };
            (is_member != FALSE).then_some(process)
        }

        pub(super) fn kill(&self) {
            // SAFETY: the handle is open. The call fails if the process is ending already.
            unsafe { TerminateProcess(self.0.as_raw_handle(), 1) };
        }

        /// The working set includes shared pages, and committed memory includes untouched ones. The
        /// smaller of the two is the nearer to what the process alone keeps resident.
        pub(super) fn private_resident_bytes(&self) -> u64 {
            let counters = get_process_memory_info(self.0.as_raw_handle() as isize);
            counters.map_or(0, |bytes| bytes.working_set_size.min(bytes.pagefile_usage) as u64)
        }
    }

    /// Otherwise a program that crashes would wait for a click. Programs inherit the setting.
    pub(super) fn suppress_crash_dialogs() {
        // SAFETY: the call takes flags and touches no memory.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    }

    /// Catches Ctrl-C and Ctrl-Break.
    pub(crate) fn catch_interrupts() -> io::Result<()> {
        extern "system" fn on_event(event: u32) -> BOOL {
            let is_interrupt = matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT);
            CAUGHT.fetch_or(is_interrupt.into(), Ordering::Relaxed);
            is_interrupt.into()
        }
        // SAFETY: the handler has the signature that the call expects, and only sets a flag.
        let is_set = unsafe { SetConsoleCtrlHandler(Some(on_event), TRUE) } != FALSE;
        if is_set { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    pub(super) fn own_cpu_time() -> Duration {
        let mut times = [FILETIME::default(); 4];
        let [created, ended, kernel, user] = &mut times;
        // SAFETY: each pointer is to a whole `FILETIME`.
        unsafe { GetProcessTimes(GetCurrentProcess(), created, ended, kernel, user) };
        let ticks =
            |time: &FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
        Duration::from_nanos(100 * (ticks(kernel) + ticks(user)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_quoted_for_cmd() {
        for (word, quoted) in [
            (r".\out\a.exe", r".\out\a.exe"),
            ("", r#""""#),
            ("532 - A & B.cpp", r#""532 - A & B.cpp""#),
            (r"C:\My Files\", r#""C:\My Files\\""#),
            (r#"say "no""#, r#""say ""no""""#),
            ("%PATH%", r#"""^%"PATH"^%"""#),
        ] {
            assert_eq!(quote(word.as_ref()), quoted);
        }
    }

    #[test]
    fn backslashes_survive_splitting() {
        assert_eq!(split(r#" "C:\A B\a.exe"  .\x "#).unwrap(), [r"C:\A B\a.exe", r".\x"]);
    }
}
