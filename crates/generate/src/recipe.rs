//! Everything that decides what the cases are.

use std::fmt;

use crate::{Family, Rock, Sizes};

/// What to generate. Start from [`Recipe::new`] and set the fields that should differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recipe {
    /// The kind of dungeon.
    pub family: Family,
    /// The source of every random choice.
    pub seed: u64,
    /// The sizes to draw from. Those that the family cannot make are left out.
    pub sizes: Sizes,
    /// The share of rock, where the family [uses one](Family::uses_rock). `None` leaves it to the
    /// family.
    pub rock: Option<Rock>,
    /// The answer that every case must have.
    pub outcome: Outcome,
}

impl Recipe {
    /// Judge-size cases of `family`, with any outcome.
    pub fn new(family: Family, seed: u64) -> Self {
        Self { family, seed, sizes: Sizes::default(), rock: None, outcome: Outcome::Any }
    }
}

/// A condition on the answer. A dungeon that does not meet it is drawn again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Whatever comes.
    #[default]
    Any,
    /// There is a route.
    Escaped,
    /// There is a route, and the shortest takes at least this many minutes.
    AtLeast(u64),
    /// There is no route.
    Trapped,
    /// There is a route, and the shortest takes from the first to the second number of minutes.
    Between(u64, u64),
}

impl Outcome {
    /// Whether a case with this answer meets it.
    #[doc(hidden)]
    pub fn admits(self, minutes: Option<u64>) -> bool {
        match self {
            Self::Any => true,
            Self::Escaped => minutes.is_some(),
            Self::AtLeast(least) => minutes >= Some(least),
            Self::Between(least, most) => minutes.is_some_and(|it| (least..=most).contains(&it)),
            Self::Trapped => minutes.is_none(),
        }
    }
}

/// Completes the sentence "The dungeon …".
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("has any outcome"),
            Self::Escaped => f.write_str("has a way out"),
            Self::AtLeast(least) => write!(f, "takes at least {least} minutes"),
            Self::Between(least, most) => write!(f, "takes from {least} to {most} minutes"),
            Self::Trapped => f.write_str("is trapped"),
        }
    }
}
