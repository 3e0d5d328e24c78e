//! The families by name, and what each of them can make.

use std::fmt;
use std::str::FromStr;

use dungeon_core::Size;

use crate::families::exhaustive::MOST_CELLS;
use crate::grid::sides;
use crate::{Outcome, ParseError};

/// A kind of dungeon. Its text is its [name](Family::name).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Rock scattered at random, with the ends anywhere.
    Random,
    /// Empty space.
    Open,
    /// Rubble near the percolation threshold, with both ends in the largest region.
    Critical,
    /// A maze with one route between any two cells.
    Maze,
    /// A maze with loops.
    Braid,
    /// One corridor that folds back and forth through the whole block.
    Snake,
    /// One corridor that winds inwards and outwards.
    Spiral,
    /// Halls behind thin walls with narrow doors.
    Rooms,
    /// Rounded caverns and tunnels.
    Caves,
    /// Two large regions with a wall between them.
    Sealed,
    /// A dead end that lies towards the exit.
    Decoy,
    /// The special cases at the borders of the block and of the rules.
    Edges,
    /// Every dungeon of a small size, in a fixed order.
    Exhaustive,
    /// Another family for each case.
    #[default]
    Mixed,
}

impl Family {
    /// Every family. Later releases may add more.
    pub const ALL: &[Self] = &[
        Self::Random,
        Self::Open,
        Self::Critical,
        Self::Maze,
        Self::Braid,
        Self::Snake,
        Self::Spiral,
        Self::Rooms,
        Self::Caves,
        Self::Sealed,
        Self::Decoy,
        Self::Edges,
        Self::Exhaustive,
        Self::Mixed,
    ];

    /// One lower-case word.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// One line for a list.
    pub fn description(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Random => ("random", "rock scattered at random, with the ends anywhere"),
            Self::Open => ("open", "empty space: the widest frontier and the most equal routes"),
            Self::Critical => ("critical", "rubble that barely connects, both ends in one region"),
            Self::Maze => ("maze", "a maze with exactly one route between any two cells"),
            Self::Braid => ("braid", "a maze with loops, so some routes are longer than others"),
            Self::Snake => ("snake", "one corridor that fills the block: a very long route"),
            Self::Spiral => ("spiral", "one corridor that winds inwards and outwards"),
            Self::Rooms => ("rooms", "halls behind thin walls with narrow doors, a few locked"),
            Self::Caves => ("caves", "rounded caverns and tunnels"),
            Self::Sealed => ("sealed", "trapped, with a large region on each side of a wall"),
            Self::Decoy => ("decoy", "heading for the exit leads into a large dead end"),
            Self::Edges => ("edges", "corners, faces, adjacent ends, thin sides, false neighbours"),
            Self::Exhaustive => ("exhaustive", "every dungeon of a small size, smallest first"),
            Self::Mixed => ("mixed", "another family for each case (all but exhaustive)"),
        }
    }

    /// Whether [`Recipe::rock`](crate::Recipe::rock) has an effect on this family.
    pub fn uses_rock(self) -> bool {
        use Family::*;
        matches!(self, Random | Open | Critical | Caves | Sealed | Edges | Mixed)
    }

    /// What a size must have. Except in `Exhaustive`, a longer side never does harm.
    pub(crate) fn needs(self) -> Need {
        use Family::*;
        match self {
            Random | Open | Critical | Snake | Caves | Edges | Mixed => Need::TwoCells,
            Maze | Rooms | Sealed => Need::LongSide,
            Braid | Spiral | Decoy => Need::TwoLongSides,
            Exhaustive => Need::FewCells,
        }
    }

    /// False if the way this family is built rules the outcome out.
    pub(crate) fn may_give(self, outcome: Outcome) -> bool {
        use Family::*;
        match outcome {
            Outcome::Any => true,
            Outcome::Escaped | Outcome::AtLeast(_) => self != Sealed,
            Outcome::Trapped => {
                !matches!(self, Open | Critical | Maze | Braid | Snake | Spiral | Decoy)
            }
        }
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

/// A condition on the size. A long side has room for a wall between two open cells.
#[derive(Clone, Copy)]
pub(crate) enum Need {
    TwoCells,
    LongSide,
    TwoLongSides,
    FewCells,
}

impl Need {
    pub(crate) fn is_met_by(self, size: Size) -> bool {
        let long_sides = sides(size).into_iter().filter(|&side| side >= 3).count();
        match self {
            Self::TwoCells => size.cells() >= 2,
            Self::LongSide => long_sides >= 1,
            Self::TwoLongSides => long_sides >= 2,
            Self::FewCells => (2..=MOST_CELLS as u64).contains(&size.cells()),
        }
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TwoCells => f.write_str("two cells, for the start and the exit"),
            Self::LongSide => f.write_str("a side of at least 3"),
            Self::TwoLongSides => f.write_str("two sides of at least 3"),
            Self::FewCells => write!(f, "from 2 to {MOST_CELLS} cells"),
        }
    }
}
