//! What the command line names to be read or run: case files, and solvers.

mod scan;
mod source;
mod workbench;

pub(crate) use scan::{Flow, Scan, Sink, Unterminated, as_break};
pub(crate) use source::Source;
pub(crate) use workbench::Workbench;
