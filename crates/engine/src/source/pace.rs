//! Whether reading on would mean waiting. All that differs between platforms for pipes is here.

use std::fs::File;
use std::time::Instant;

pub(super) enum Pace {
    /// A read never waits for anyone.
    Ready,
    /// A short read is the only sign that the next may wait.
    Unknown,
    /// The system can be asked.
    #[cfg(unix)]
    Polled(File),
}

impl Pace {
    #[cfg(unix)]
    pub(super) fn of(pipe: &File) -> Self {
        // A larger pipe means fewer turns between the writer and us. It is only a wish.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
        pipe.try_clone().map_or(Self::Unknown, Self::Polled)
    }

    #[cfg(not(unix))]
    pub(super) fn of(_: &File) -> Self {
        Self::Unknown
    }

    pub(super) fn is_terminal(&self) -> bool {
        match self {
            #[cfg(unix)]
            Self::Polled(file) => std::io::IsTerminal::is_terminal(file),
            _ => false,
        }
    }

    /// Whether more can be read by the deadline.
    #[cfg_attr(not(unix), expect(unused_variables))]
    pub(super) fn has_more(&self, after_short_read: bool, deadline: Instant) -> bool {
        match self {
            Self::Ready => true,
            Self::Unknown => !after_short_read,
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
    #[cfg(not(unix))]
    None
}
