//! Dungeons as bit grids, their text format, and an exact search for the shortest way out.
//!
//! A dungeon is a block of cells with one start and one exit. A move goes to one of the six
//! neighbours that is not rock, and takes a minute. Nothing here does I/O or starts a thread;
//! `dungeon-engine` solves whole files.
//!
//! Parse a dungeon and solve it:
//!
//! ```
//! use dungeon_core::{Dungeon, Solver};
//!
//! let dungeon: Dungeon = "1 2 3\nS#E\n...\n".parse()?;
//! let mut solver = Solver::new();
//! assert_eq!(solver.minutes(&dungeon)?, Some(4));
//! assert_eq!(solver.route(&dungeon)?.unwrap().to_string(), "SEEN");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Or build one from a function of the position:
//!
//! ```
//! use dungeon_core::{Dungeon, Position, Size, Solver};
//!
//! let (start, exit) = (Position::new(0, 0, 0), Position::new(99, 0, 0));
//! let is_open = |at: Position| at.level != 50 || at.row == 10;
//! let dungeon = Dungeon::from_fn(Size::new(100, 100, 100), start, exit, is_open)?;
//! assert_eq!(Solver::new().minutes(&dungeon)?, Some(119));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Many queries on one map share its [`Grid`]:
//!
//! ```
//! use dungeon_core::{Dungeon, Grid, Position, Size, Solver};
//!
//! let grid = Grid::from_fn(Size::new(1, 3, 3), |at| (at.row, at.column) != (1, 1))?;
//! let at = |row, column| Position::new(0, row, column);
//! let mut solver = Solver::new();
//! let mut dungeon = Dungeon::new(grid, at(0, 1), at(2, 1))?;
//! assert_eq!(solver.minutes(&dungeon)?, Some(4));
//! dungeon.set_ends(at(0, 0), at(0, 2))?;
//! assert_eq!(solver.minutes(&dungeon)?, Some(2));
//!
//! let distances = solver.distances(dungeon.grid(), &[at(0, 0), at(2, 2)])?;
//! assert_eq!((distances.get(at(2, 1)), distances.get(at(1, 1))), (Some(1), None));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// A cast that loses bits is a wrong answer on a grid too large for most tests. `bits` has the ways
// to narrow a number.
#![warn(clippy::cast_possible_truncation, clippy::cast_possible_wrap, clippy::cast_sign_loss)]

mod bits;
mod distances;
mod dungeon;
mod geometry;
mod grid;
mod layout;
mod memory;
mod prefetch;
mod search;
#[cfg(test)]
mod testing;
mod text;
mod vectors;

pub use distances::Distances;
pub use dungeon::Dungeon;
pub use geometry::{Move, Position, Size};
pub use grid::{BuildError, Grid};
pub use memory::OutOfMemory;
pub use search::{Route, Search, Solver};
pub use text::{AnswerLine, Fault, Place, Warning, parse};

/// What the sibling crates need. Nothing here is promised to stay.
#[doc(hidden)]
pub mod internal {
    pub use crate::grid::GridEditor;
    pub use crate::search::{configure_solver, solvers_without_a_kernel};
    pub use crate::text::{Form, Origin, ReadEvent, Reader, Rules, Window};
    pub use crate::vectors::{InstructionSet, Machine, with_vectors};
}
