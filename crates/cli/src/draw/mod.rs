//! Drawings of a dungeon: as text for a terminal, and as an SVG or PNG picture.
//!
//! A `Window` says which cells to draw, and a `Scene` works out what there is to see in them.
//! `terminal` spells a scene in characters; `picture` paints it on a `Surface`.

pub(crate) mod picture;
mod raster;
mod scene;
pub(crate) mod surface;
pub(crate) mod svg;
pub(crate) mod terminal;
pub(crate) mod window;
