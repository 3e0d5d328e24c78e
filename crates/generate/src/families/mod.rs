//! The list of families. A new one is a module with a `Definition`, and an entry in the list.
//!
//! Stored seeds depend on the order of every random draw in these modules. A different dungeon
//! needs a new family, and the pinned hashes in `tests/` say when one has changed.

mod caves;
mod corridor;
mod critical;
mod decoy;
mod edges;
pub(crate) mod exhaustive;
mod maze;
mod mixed;
mod open;
mod rooms;
mod scattered;
mod sealed;

use std::fmt;
use std::str::FromStr;

use crate::ParseError;
use crate::definition::{Definition, Method};

/// Declares [`Family`] with a variant for each entry.
macro_rules! families {
    ($($(#[$attribute:meta])* $variant:ident => $definition:path,)*) => {
        /// A kind of dungeon. Its text is its [name](Family::name).
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Family {
            $($(#[$attribute])* $variant,)*
        }

        impl Family {
            /// Every family. Later releases may add more.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn definition(self) -> &'static Definition {
                &[$($definition),*][self as usize]
            }
        }
    };
}

families! {
    /// Rock scattered at random, with the ends anywhere.
    Random => scattered::RANDOM,
    /// Empty space.
    Open => open::OPEN_SPACE,
    /// Rubble near the percolation threshold, with both ends in the largest region.
    Critical => critical::CRITICAL,
    /// A maze with one route between any two cells.
    Maze => maze::MAZE,
    /// A maze with loops.
    Braid => maze::BRAID,
    /// One corridor that folds back and forth through the whole block.
    Snake => corridor::SNAKE,
    /// One corridor that winds inwards and outwards.
    Spiral => corridor::SPIRAL,
    /// Halls behind thin walls with narrow doors.
    Rooms => rooms::ROOMS,
    /// Rounded caverns and tunnels.
    Caves => caves::CAVES,
    /// Two large regions with a wall between them.
    Sealed => sealed::SEALED,
    /// A dead end that lies towards the exit.
    Decoy => decoy::DECOY,
    /// The special cases at the borders of the block and of the rules.
    Edges => edges::EDGES,
    /// Every dungeon of a small size, in a fixed order.
    Exhaustive => exhaustive::EXHAUSTIVE,
    /// Another family for each case.
    #[default]
    Mixed => mixed::MIXED,
}

impl Family {
    /// One lower-case word.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// One line for a list.
    pub fn description(self) -> &'static str {
        self.definition().description
    }

    /// Whether [`Recipe::rock`](crate::Recipe::rock) has an effect on this family.
    pub fn uses_rock(self) -> bool {
        matches!(self.definition().method, Method::WithRock(..) | Method::Mixture(_))
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Family {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        Self::ALL.iter().copied().find(|family| family.name() == name).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|family| family.name()).collect();
            ParseError(format!("expected one of {}", names.join(", ")))
        })
    }
}
