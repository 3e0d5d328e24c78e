//! Finds, builds, confines, limits and measures other people's programs. It knows no dungeon.
//!
//! It serves the `dungeon` command, and nothing in it is promised to stay.
//!
//! **Building.** A [`Builder`] takes the files and folders that a user names, and gives what is
//! [`Built`] of them: a [`BuiltSolver`] for each submission, and a list of the rest. A solver's
//! [`Build`] is a [`Program`] or a [`BuildFailure`], and after a crash it finds the [`CrashSite`].
//! [`Confine`] says which programs get a sandbox, on a system that [`can_confine`].
//!
//! **Running.** A [`Runner`] runs a [`Program`] on a [`Stdin`] within [`Limits`]. That gives a
//! [`Execution`] with its [`Ending`], or a [`RunError`], which is never the program's fault. For this,
//! `main` must begin with [`supervise_if_asked`]. [`Interrupts`] lets Ctrl-C end the runs.
//!
//! **For the callers too.** [`on_threads`] and [`map_on_threads`] give each runner a thread.
//! [`absolute`] and [`natural_order`] compare paths as this crate does.
#![doc(hidden)]

mod build;
mod crash;
mod files;
mod find;
mod language;
mod neighbours;
mod process;
mod source;

pub use build::{Build, BuildFailure, Builder, Built, BuiltSolver, Confine};
pub use crash::CrashSite;
pub use files::{absolute, natural_order};
pub use process::{
    Ending, Execution, Interrupts, Limits, Program, RunError, Runner, Stdin, can_confine,
    map_on_threads, on_threads, supervise_if_asked,
};
