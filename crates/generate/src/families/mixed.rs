//! Another family for each case.

use crate::Family::*;
use crate::definition::{Definition, Method};

/// A new family must not join this list, or stored seeds would give other cases.
pub(super) const MIXED: Definition = Definition::new(
    "mixed",
    "another family for each case (all but exhaustive)",
    Method::Mixture(&[
        Random, Random, Random, Open, Critical, Maze, Braid, Snake, Spiral, Rooms, Caves, Sealed,
        Decoy, Edges,
    ]),
);
