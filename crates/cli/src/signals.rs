//! Signals that stand for I/O errors. This is the crate's only unsafe code.
#![allow(unsafe_code)]

/// From now on, a mapped file that shrinks or an output over the size limit gives a message and
/// this exit status, not a bare signal.
#[cfg_attr(not(unix), expect(unused_variables))]
pub(crate) fn turn_into_errors(status: u8) {
    #[cfg(unix)]
    {
        use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};

        static STATUS: AtomicU8 = AtomicU8::new(0);
        STATUS.store(status, Ordering::Relaxed);

        extern "C" fn on_bus_error(_: libc::c_int) {
            static REPORTED: AtomicBool = AtomicBool::new(false);
            const MESSAGE: &str = "error: the input file was truncated, or its disk failed, while it was being read\n";
            // SAFETY: these calls are async-signal-safe, and the message outlives the write. Any
            // other thread that faults meanwhile waits for the first to end the process.
            unsafe {
                while REPORTED.swap(true, Ordering::Relaxed) {
                    libc::pause();
                }
                libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
                libc::_exit(STATUS.load(Ordering::Relaxed).into());
            }
        }
        // SAFETY: the handler has the signature that `signal` expects, and never returns.
        unsafe { libc::signal(libc::SIGBUS, on_bus_error as *const () as libc::sighandler_t) };
        // SAFETY: ignoring a signal runs no code. A write over the file size limit now fails with
        // an error, like one to a full disk.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    }
}
