//! Whether reading on would mean waiting. All that differs between platforms for pipes is here.

use std::fs::File;
use std::io::IsTerminal;
use std::time::Instant;

/// How to tell whether a read would return at once.
pub(super) enum Readiness {
    /// It never waits for anyone.
    Always,
    /// A short read is the only sign that the next may wait.
    Unknown,
    /// As for `Unknown`, since macOS cannot poll a device.
    Terminal,
    /// The system can be asked.
    #[cfg(unix)]
    Polled(File),
}

impl Readiness {
    /// That of a pipe or a device.
    pub(super) fn of(file: &File) -> Self {
        if file.is_terminal() {
            return Self::Terminal;
        }
        // A larger pipe means fewer turns between the writer and us. It is only a wish.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(file, 1 << 20);
        #[cfg(unix)]
        if let Ok(pipe) = file.try_clone() {
            return Self::Polled(pipe);
        }
        Self::Unknown
    }

    /// Whether more can be read by the deadline.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub(super) fn has_more(&self, after_short_read: bool, deadline: Instant) -> bool {
        match self {
            Self::Always => true,
            Self::Unknown | Self::Terminal => !after_short_read,
            #[cfg(unix)]
            Self::Polled(pipe) => {
                use rustix::event::{PollFd, PollFlags, poll};
                let timeout = deadline.saturating_duration_since(Instant::now()).try_into().ok();
                poll(&mut [PollFd::new(pipe, PollFlags::IN)], timeout.as_ref())
                    .is_ok_and(|ready| ready > 0)
            }
        }
    }
}

/// Standard input as a file, so that it can be mapped or polled.
pub(super) fn standard_input() -> Option<File> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&std::io::stdin()).try_clone_to_owned().ok().map(File::from);
    // A console needs the standard library's conversion to UTF-8, and Ctrl-Z.
    #[cfg(windows)]
    return std::os::windows::io::AsHandle::as_handle(&std::io::stdin())
        .try_clone_to_owned()
        .ok()
        .map(File::from)
        .filter(is_on_disk);
    #[cfg(not(any(unix, windows)))]
    None
}

/// On Windows, the metadata of a pipe calls it a file.
#[cfg_attr(not(windows), expect(unused_variables))]
pub(super) fn is_on_disk(file: &File) -> bool {
    #[cfg(windows)]
    return winapi_util::file::typ(file).is_ok_and(|kind| kind.is_disk());
    #[cfg(not(windows))]
    true
}
