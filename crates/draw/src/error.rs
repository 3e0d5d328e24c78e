//! Why a dungeon could not be drawn.

use dungeon_core::OutOfMemory;

#[derive(Debug, thiserror::Error)]
pub enum DrawError {
    /// The selection is outside the dungeon, or too large. The text says what to select instead.
    #[error("{0}")]
    Selection(String),
    #[error(transparent)]
    Search(#[from] OutOfMemory),
    #[error(transparent)]
    Png(#[from] png::EncodingError),
}
