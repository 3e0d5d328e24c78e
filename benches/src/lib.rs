//! The workloads and the contenders that the benchmarks share. See `docs/performance.md`.

mod baselines;
mod contenders;
mod fixture;
mod tasks;
mod workloads;

pub use contenders::{Contender, Contest, LAYOUTS, contenders};
pub use fixture::Fixture;
pub use tasks::{Set, TASKS, Task};
pub use workloads::{Scenario, scenarios};
