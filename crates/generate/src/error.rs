//! What can be wrong with a recipe, or go wrong while following it.

use dungeon_core::Size;

use crate::{Family, Outcome, Sizes};

/// Text that is not a [`Family`], [`Sizes`] or [`Rock`](crate::Rock). It says what was expected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ParseError(pub(crate) String);

/// Why a recipe cannot be followed, or a case cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The family can make none of the sizes.
    #[error("the family {family} cannot make the size {sizes}: it needs {}", family.definition().needs)]
    #[non_exhaustive]
    NoSizeFits {
        /// The recipe's family.
        family: Family,
        /// The recipe's sizes.
        sizes: Sizes,
    },
    /// The largest size has more cells than a generated case may have.
    #[error("the size {size} is too large: a generated case has at most {most_cells} cells")]
    #[non_exhaustive]
    TooLarge {
        /// The recipe's largest size.
        size: Size,
        /// The limit.
        most_cells: u64,
    },
    /// No dungeon of this family and these sizes has the outcome.
    #[error("no dungeon of the family {family} and the size {sizes} {outcome}")]
    #[non_exhaustive]
    ImpossibleOutcome {
        /// The recipe's family.
        family: Family,
        /// The recipe's sizes.
        sizes: Sizes,
        /// The recipe's outcome.
        outcome: Outcome,
    },
    /// Choosing among all dungeons by their outcome would mean solving too many first.
    #[error(
        "the size {sizes} has too many dungeons to choose among them by outcome: the most is {most}"
    )]
    #[non_exhaustive]
    TooManyToSift {
        /// The recipe's sizes.
        sizes: Sizes,
        /// The limit.
        most: u64,
    },
    /// The outcome did not turn up in the bounded number of draws.
    #[error(
        "case {number}: none of {draws} dungeons drawn {outcome}; \
         try another family, size or share of rock"
    )]
    #[non_exhaustive]
    RareOutcome {
        /// The case that was asked for.
        number: u64,
        /// How many dungeons were tried.
        draws: u64,
        /// The recipe's outcome.
        outcome: Outcome,
    },
    /// The case number is 0, or beyond [`Generator::case_count`](crate::Generator::case_count).
    #[error("there is no case {number}: the cases are numbered from 1 to {last}")]
    #[non_exhaustive]
    NoSuchCase {
        /// The case that was asked for.
        number: u64,
        /// The last case there is.
        last: u64,
    },
    /// A case did not fit in memory.
    #[error("not enough memory for a case of the size {size}")]
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the case.
        size: Size,
    },
}
