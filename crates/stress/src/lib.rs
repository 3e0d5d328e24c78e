//! Looks for a case on which a solver of the Dungeon Master problem fails, makes that case small,
//! and explains it.
//!
//! [`stress`] does so for a Rust function, with the search of the command `dungeon stress`. It gives
//! the [`Coverage`] of a function that passes, or the [`Failure`], which prints as a report.
//!
//! ```
//! use dungeon_core::{Dungeon, Solver};
//! use dungeon_stress::{Options, stress};
//!
//! let mut options = Options::default();
//! options.cases = Some(2000);
//!
//! let right = |dungeon: &Dungeon| Solver::new().minutes(dungeon).unwrap();
//! assert_eq!(stress(&options, right).unwrap().cases, 2000);
//!
//! let never_trapped = move |dungeon: &Dungeon| right(dungeon).or(Some(1));
//! let failure = stress(&options, never_trapped).unwrap_err();
//! assert_eq!(failure.cases()[0].size().cells(), 3);
//! assert!(failure.to_string().contains("expected  Trapped!"));
//! ```

mod audit;
mod bounds;
mod edits;
mod failure;
mod in_process;
mod mistakes;
mod replay;
mod report;
mod search;
mod shapes;
mod shrink;
mod suite;

pub use failure::Failure;
pub use in_process::{Options, stress};
pub use search::Coverage;

/// What the sibling crates need. Nothing here is promised to stay.
///
/// A `Plan` is a stress test, `SavedFailures` replays one, and `shrink_file` starts from a file of
/// the user's. Each gives a `Report`. `Suite` and `Audit` make and rate a test set.
#[doc(hidden)]
pub mod internal {
    pub use crate::audit::{Audit, Bar, CasePlace, Detection, Examined, Histogram};
    pub use crate::bounds::Bounds;
    pub use crate::failure::{Explained, Remedy, Shrinking, drawing, folders, shrink_file};
    pub use crate::replay::{Replay, SavedFailures};
    pub use crate::report::{FORMAT_VERSION, Report, as_seconds, versioned};
    pub use crate::search::{CaseSource, Plan, Search, Step};
    pub use crate::suite::{Suite, drawn_families};

    /// Dungeons that are built for a purpose.
    pub mod shapes {
        pub use crate::edits::{build, cube, ends, moved, with_axes, with_ends};
        pub use crate::shapes::{across, block, drawn, generator, labyrinth, outwards, walled_in};
    }
}
