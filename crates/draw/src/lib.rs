//! Draws dungeons as text, SVG or PNG, and charts as SVG. It is offered through the `dungeon`
//! command, and has no public items.
//!
//! A `Window` says which cells of a dungeon to draw, and a `Scene` works out what is in them.
//! `text` writes a scene in characters, and `picture` paints it on a `Surface`.

mod chart;
mod drawing;
mod error;
mod picture;
mod raster;
mod scene;
mod surface;
mod svg;
mod text;
mod window;

/// For the sibling crates. Nothing here is promised to stay.
#[doc(hidden)]
pub mod internal {
    pub use crate::chart::{Bar, Chart, IntervalRow, Line};
    pub use crate::drawing::Drawing;
}
