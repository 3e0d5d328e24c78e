//! The workloads and the baselines that the benchmarks share. See `docs/performance.md`.

mod baselines;
mod workloads;

use std::time::Duration;

pub use baselines::{Padded, TunedQueue, a_star, plain_queue, read_cases};
use criterion::Criterion;
pub use workloads::{Input, inputs};

/// Few and short samples, since there are many workloads and some take seconds.
pub fn quick() -> Criterion {
    let (warm_up, measurement) = (Duration::from_millis(200), Duration::from_millis(600));
    Criterion::default().sample_size(10).warm_up_time(warm_up).measurement_time(measurement)
}
