//! What building can fail with.

use crate::{OutOfMemory, Position, Size};

/// Why a grid, a dungeon or a table of distances could not be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// An end or a source is not a cell of the grid.
    #[error("{0:?} lies outside a dungeon of size {1}")]
    Outside(Position, Size),
    /// There must be one start and one exit, in two different cells.
    #[error("a dungeon needs one start and one exit, in different cells")]
    Ends,
    /// The number of cells given is not that of the size.
    #[error("{0} cells do not fill a dungeon of size {1}")]
    CellCount(usize, Size),
    /// A byte is none of `#`, `.`, `S` and `E`.
    #[error("the byte at offset {0} is not a cell")]
    NotACell(usize),
    /// The grid is too large.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    /// An end or a source is rock.
    #[error("{0:?} is rock")]
    Rock(Position),
    /// A side is zero.
    #[error("a grid of size {0} has no cells")]
    Empty(Size),
}
