//! What there is to say about a family: its name, what it can make, and how.

use std::fmt;

use dungeon_core::{Grid, OutOfMemory, Size};

use crate::Outcome;
use crate::draft::Draft;
use crate::random::Random;
use crate::rock::{Rock, Share};

/// All dungeons of up to this many cells can be counted in 64 bits.
pub(crate) const MOST_COUNTABLE_CELLS: usize = 40;

pub(crate) type Drawn = Result<Draft, OutOfMemory>;

pub(crate) struct Definition {
    pub(crate) name: &'static str,
    pub(crate) description: &'static str,
    pub(crate) needs: Need,
    pub(crate) outcomes: Outcomes,
    /// Whether its sides favour the ends of their ranges.
    pub(crate) favours_extremes: bool,
    pub(crate) method: Method,
}

impl Definition {
    /// A family that makes any size, with any outcome.
    pub(crate) const fn new(name: &'static str, description: &'static str, method: Method) -> Self {
        Self {
            name,
            description,
            needs: Need::TwoCells,
            outcomes: Outcomes::Either,
            favours_extremes: false,
            method,
        }
    }
}

/// How a family comes by a dungeon.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    /// It carves one from a block of rock.
    Plain(fn(&mut Grid, &mut Random) -> Drawn),
    /// It does so with a share of rock, for which it has a default.
    WithRock(fn(Size) -> Rock, fn(&mut Grid, Share, &mut Random) -> Drawn),
    /// It leaves each case to one of the families in this list.
    Mixture(&'static [crate::Family]),
    /// It goes through every dungeon.
    Enumeration,
}

/// The outcomes that the way a family is built allows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcomes {
    Escaped,
    Trapped,
    Either,
}

impl Outcomes {
    pub(crate) fn may_give(self, outcome: Outcome) -> bool {
        match outcome {
            Outcome::Any => true,
            Outcome::Escaped | Outcome::AtLeast(_) | Outcome::Between(..) => self != Self::Trapped,
            Outcome::Trapped => self != Self::Escaped,
        }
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
        let long_sides = size.sides().into_iter().filter(|&side| side >= 3).count();
        match self {
            Self::TwoCells => size.cells() >= 2,
            Self::LongSide => long_sides >= 1,
            Self::TwoLongSides => long_sides >= 2,
            Self::FewCells => (2..=MOST_COUNTABLE_CELLS as u64).contains(&size.cells()),
        }
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TwoCells => f.write_str("two cells, for the start and the exit"),
            Self::LongSide => f.write_str("a side of at least 3"),
            Self::TwoLongSides => f.write_str("two sides of at least 3"),
            Self::FewCells => write!(f, "from 2 to {MOST_COUNTABLE_CELLS} cells"),
        }
    }
}
