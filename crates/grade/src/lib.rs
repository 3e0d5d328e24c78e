//! Grades solvers of the Dungeon Master problem on a folder of tests, and verifies problem packages.
//!
//! It serves the `dungeon` command, and nothing in it is promised to stay.
//!
//! - A [`Grader`] runs solvers on a [`TestSet`], and gives each a report with its [`Results`].
//! - A [`Package`] has a grader run its own submissions. The [`Grades`] then tell whether they do
//!   what it says, and which time limit fits them. It also has limits and a validator for others.
#![doc(hidden)]

mod grader;
mod package;
mod test_set;
mod timing;

pub use grader::{Grader, Grades, Results, Shrinks, TestResult};
pub use package::Package;
pub use test_set::{Test, TestSet};
pub use timing::{BoundingRun, Timing};
