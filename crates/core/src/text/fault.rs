//! What can be wrong with an input, and how that is worded.

use std::fmt;

use super::place::{Origin, Place, Quote};
use super::symbol::{Endpoint, Found};
use crate::{OutOfMemory, Size};

/// The reason why a case cannot be read. It displays as its place, its case and its message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}, case {}: {}", .0.place, .0.case, .0.problem)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    problem: Problem,
    place: Place,
    case: u64,
    quote: Quote,
}

impl Fault {
    #[cold]
    pub(super) fn new(problem: Problem, place: Place, case: u64, quote: Quote) -> Self {
        Self(Box::new(Details { problem, place, case, quote }))
    }

    /// Where it is.
    pub fn place(&self) -> Place {
        self.0.place
    }

    /// The number of the faulty case, from 1.
    pub fn case(&self) -> u64 {
        self.0.case
    }

    /// What was expected and what was found. The wording may change.
    pub fn message(&self) -> String {
        self.0.problem.to_string()
    }

    /// The faulty line, before the place and from it on. Both are clipped, and have their control
    /// characters escaped.
    pub fn quote(&self) -> (&str, &str) {
        (&self.0.quote.before, &self.0.quote.after)
    }

    /// Whether the case may be sound, and only did not fit in memory.
    #[doc(hidden)]
    pub fn is_out_of_memory(&self) -> bool {
        self.0.problem == Problem::OutOfMemory
    }

    /// Whether a side is over the limit.
    #[doc(hidden)]
    pub fn is_large_side(&self) -> bool {
        matches!(self.0.problem, Problem::LargeSide(..))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Problem {
    #[error("expected a header 'L R C', found a row of cells")]
    RowBeforeHeader,
    #[error("expected a header 'L R C' between here and the row at {0}, found only other text")]
    TitleForHeader(Place),
    #[error("expected a header 'L R C', but the text has none; is this the right file?")]
    NoHeader,
    #[error("there is text, but no case before the closing '0 0 0'; is this the right file?")]
    NoCase,
    #[error("expected a header 'L R C', found {0}")]
    NotAHeader(Found),
    #[error("expected the number of {0}, found {1}; a header is three numbers, 'L R C'")]
    NotASide(HeaderField, Found),
    #[error("the number of {0} is negative; expected at least 1")]
    NegativeSide(HeaderField),
    #[error("the number of {0} is zero; expected at least 1, or '0 0 0' to end the file")]
    ZeroSide(HeaderField),
    #[error("the number of {0} is too large; expected at most {1}")]
    LargeSide(HeaderField, u64),
    #[error("a dungeon of size {0} is too large; expected at most {1} cells (see --max-cells)")]
    TooManyCells(Size, u64),
    #[error(
        "expected the first row, found a fourth number; a header is three numbers, \
         and no count of cases comes before it"
    )]
    FourthNumber,
    #[error("expected a cell ('#', '.', 'S' or 'E'), found {0}")]
    NotACell(Found),
    #[error("expected the next header or '0 0 0', found {0}")]
    AfterCase(Found),
    #[error("the row is too short: expected {}, found {found}", counted(*.expected, "cell"))]
    ShortRow { expected: usize, found: usize },
    #[error("the row is too long: expected {}, found more", counted(*.0, "cell"))]
    LongRow(usize),
    #[error("the row is split: expected one word of {0} cells, or {0} words of one cell")]
    SplitRow(usize),
    #[error("too few rows: expected {}, found {found} before the next header", rows(*.size))]
    FewRows { size: Size, found: usize },
    #[error("too many rows: expected {}, and then a header", rows(*.0))]
    ManyRows(Size),
    #[error("the file ends inside the case: expected {}, found {found}", rows(*.size))]
    CutOff { size: Size, found: usize },
    #[error("the case has no {0}; expected exactly one")]
    Missing(Endpoint),
    #[error("a second {0}; expected only one, and the first is at {1}")]
    Second(Endpoint, Place),
    #[error("{OutOfMemory}")]
    OutOfMemory,
    #[error("not the canonical form: expected {0}, found {1}")]
    NotCanonical(&'static str, Found),
    #[error("expected a text with exactly one case")]
    NotOneCase,
}

/// One of the three numbers of a header, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct HeaderField(pub(super) usize);

impl fmt::Display for HeaderField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["levels", "rows", "columns"][self.0])
    }
}

fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn rows(size: Size) -> String {
    let all = counted(size.levels * size.rows, "row");
    format!("{all} ({} of {})", counted(size.levels, "level"), size.rows)
}

/// Something that was read, but may not be what its author meant. It displays as its place and
/// its message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(super) kind: WarningKind,
    pub(super) place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WarningKind {
    NoTerminator,
    TextAfterTerminator,
    PastedAnswers,
    GaveUp,
    Title,
    SwappedSides(Size),
}

impl Warning {
    /// Where it is.
    pub fn place(&self) -> Place {
        self.place
    }

    /// Whether both say the same thing, perhaps of different places.
    #[doc(hidden)]
    pub fn is_same_kind(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.kind) == std::mem::discriminant(&other.kind)
    }

    /// Whether the cases have ended here, and more text follows.
    #[doc(hidden)]
    pub fn is_ignored_text(&self) -> bool {
        matches!(self.kind, WarningKind::TextAfterTerminator | WarningKind::PastedAnswers)
    }

    /// What is doubtful. The wording may change.
    pub fn message(&self) -> String {
        match self.kind {
            WarningKind::NoTerminator => {
                "there is no closing '0 0 0'; the file may be cut off".into()
            }
            WarningKind::TextAfterTerminator => "the text after '0 0 0' is ignored".into(),
            WarningKind::PastedAnswers => {
                "there is no closing '0 0 0' before the sample's output, which is ignored".into()
            }
            WarningKind::GaveUp => {
                "no header has come for many megabytes since the fault; the rest is not read".into()
            }
            WarningKind::Title => "the text before the first header is skipped as a title".into(),
            WarningKind::SwappedSides(Size { levels, rows, .. }) => format!(
                "the header says {levels} levels of {rows} rows, but empty lines mark {rows} \
                 groups of {levels}; levels and rows may be swapped, and the header wins"
            ),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message())
    }
}

impl Origin {
    /// Places the fault of a reader that began here in the whole input.
    pub fn settle_fault(self, fault: &mut Fault) {
        fault.0.place.rebase(self.place);
        fault.0.case += self.cases;
        if let Problem::Second(_, first) = &mut fault.0.problem {
            first.rebase(self.place);
        }
    }

    /// Places the warning of a reader that began here in the whole input.
    pub fn settle_warning(self, warning: &mut Warning) {
        warning.place.rebase(self.place);
    }
}
