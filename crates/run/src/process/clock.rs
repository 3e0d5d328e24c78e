//! The one rule for "too slow".
//!
//! A run has used its time once both its CPU time and its wall time are over the limit. So
//! neither a pause nor a second thread counts against it. Time spent waiting for a core is no part
//! of the wall time here. A run that neither computes nor ends is stopped by a wall limit.
//!
//! The system also counts it as waiting when a thread waits behind the run's own threads. Of 32
//! threads on two cores, each waits for 15/16 of the time, even on an idle machine. But 12 s of CPU
//! time take 6 s on two cores at best, so only what is beyond that can be other programs' doing.

use std::time::Duration;

use super::run::{Ending, Limits};

/// The wall limit, in time limits.
const WALL_LIMIT: u32 = 2;

/// The same while a thread wants a core. The system counts a wait only once it is over.
const WALL_LIMIT_WHEN_READY: u32 = 20;

/// What the processes of a run have done so far.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    /// User and system time.
    pub(super) cpu: Duration,
    /// The longest that any thread has waited for a core, where the system tells.
    pub(super) waited: Duration,
    /// Whether a thread is running or waiting to.
    pub(super) is_ready: bool,
}

impl Clock {
    /// Takes in a later reading, which lacks the processes that have ended meanwhile.
    pub(super) fn advance(&mut self, later: Self) {
        *self =
            Self { cpu: self.cpu.max(later.cpu), waited: self.waited.max(later.waited), ..later };
    }

    /// The part of `wall` that a run on so many cores would have needed on an idle machine too.
    pub(super) fn own_time(self, wall: Duration, cores: u32) -> Duration {
        wall.saturating_sub(self.waited).max(self.cpu / cores).min(wall)
    }

    /// How a run must end after so much time of its own, if it is too slow.
    pub(super) fn ending(self, own: Duration, limits: &Limits) -> Option<Ending> {
        let used = if limits.counts_cpu_alone { self.cpu } else { own.min(self.cpu) };
        let wall_limit = if self.is_ready { WALL_LIMIT_WHEN_READY } else { WALL_LIMIT };
        if used > limits.time {
            Some(Ending::TimedOut)
        } else {
            (own > limits.time.saturating_mul(wall_limit)).then_some(Ending::Stalled)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How a run with these wall, CPU and waiting seconds ends on four cores, with a limit of 2 s.
    fn ending(times: [f64; 3], is_ready: bool, counts_cpu_alone: bool) -> Option<Ending> {
        let [wall, cpu, waited] = times.map(Duration::from_secs_f64);
        let limits = Limits {
            time: Duration::from_secs(2),
            memory: None,
            output: 0,
            stack: None,
            expected_output: 0,
            counts_cpu_alone,
        };
        let clock = Clock { cpu, waited, is_ready };
        clock.ending(clock.own_time(wall, 4), &limits)
    }

    #[test]
    fn only_time_that_was_used_counts() {
        for (what, times, is_ready, expected) in [
            ("computes", [2.1, 2.1, 0.0], true, Some(Ending::TimedOut)),
            ("computes on a busy machine", [9.0, 2.1, 6.9], true, Some(Ending::TimedOut)),
            ("has four threads", [1.0, 4.0, 0.0], true, None),
            ("has four threads on a busy machine", [9.0, 4.0, 8.0], true, None),
            ("has 32 threads", [3.0, 12.0, 2.6], true, Some(Ending::TimedOut)),
            ("has 32 threads and is quick", [1.9, 7.6, 1.7], true, None),
            ("is starved", [60.0, 0.1, 59.0], false, None),
            ("is starved right now", [30.0, 0.0, 0.0], true, None),
            ("pauses", [3.1, 0.1, 0.0], false, None),
            ("sleeps", [4.1, 0.1, 0.0], false, Some(Ending::Stalled)),
            ("hides its CPU time", [41.0, 0.1, 0.0], true, Some(Ending::Stalled)),
        ] {
            assert_eq!(ending(times, is_ready, false), expected, "a run that {what}");
        }
    }

    #[test]
    fn threads_do_not_help_where_cpu_time_alone_counts() {
        assert_eq!(ending([1.0, 4.0, 0.0], true, true), Some(Ending::TimedOut));
        assert_eq!(ending([3.1, 0.1, 0.0], false, true), None);
    }
}
