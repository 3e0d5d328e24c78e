//! Times solvers of the Dungeon Master problem, and checks every answer.
//!
//! It serves the `dungeon` command, and nothing in it is promised to stay.
//!
//! - A [`Bench`] runs its [`Entrant`]s on each [`Workload`], and gives a [`BenchReport`]. A later run
//!   can take that report as its [`Baseline`]. A [`Selection`] says which workloads to generate.
//! - A [`Hunt`] looks for the case on which one solver is slowest.
#![doc(hidden)]

mod bench;
mod hunt;

pub use bench::{
    Baseline, Bench, BenchReport, Entrant, Mode, Progress, Role, Selection, Workload, results,
};
pub use hunt::{Hunt, Leader, Slowest, hunt};
