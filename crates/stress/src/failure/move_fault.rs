//! How a solver's moves differ from the six right ones, in the words of the problem.

use std::fmt;

use dungeon_core::Move;

/// A change of level, row and column.
pub(super) type Offset = [isize; 3];

/// What a step along each axis changes.
pub(super) const LAYERS: [&str; 3] = ["level", "row", "column"];

const DIRECTIONS: [[&str; 2]; 3] = [["up", "down"], ["north", "south"], ["west", "east"]];

/// The axis of a move, and whether it leads to later layers.
pub(super) fn axis_and_sense(direction: Move) -> (usize, bool) {
    match direction {
        Move::Up | Move::Down => (0, direction == Move::Down),
        Move::North | Move::South => (1, direction == Move::South),
        Move::West | Move::East => (2, direction == Move::East),
    }
}

/// It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MoveFault {
    /// It never makes this move.
    Missing(Move),
    /// It never makes this move into the layer at the border.
    StopsShort(Move),
    /// It reaches only as many layers of `axis` as the dungeon has of `bound`.
    WrongBound { axis: usize, bound: usize },
    /// It makes this step in one minute, and so many other wrong ones.
    Extra { offset: Offset, others: usize },
    /// It makes the four diagonal steps within a level.
    Diagonals,
    /// It steps to all 26 cells around.
    AllDiagonals,
    /// This move leads over the border and in at the opposite one, shifted along the other axes.
    Wraps(Move, Offset),
    /// It takes the cells beyond this border for open ones.
    Leaves(Move),
    /// It takes rock for open.
    IgnoresRock,
}

impl MoveFault {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Missing(_) | Self::StopsShort(_) | Self::WrongBound { .. } => "missing-step",
            Self::Extra { .. } | Self::Diagonals | Self::AllDiagonals => "extra-step",
            Self::Wraps(..) => "wrapping-step",
            Self::Leaves(_) => "steps-outside",
            Self::IgnoresRock => "steps-into-rock",
        }
    }

    /// The name of the known mistake that it is, if any.
    pub(super) fn mistake(self) -> Option<&'static str> {
        Some(match self {
            Self::Missing(Move::Up) => "no-up",
            Self::Missing(Move::Down) => "no-down",
            Self::Missing(Move::North) => "no-north",
            Self::Missing(Move::South) => "no-south",
            Self::Missing(Move::West) => "no-west",
            Self::Missing(Move::East) => "no-east",
            Self::WrongBound { axis: 2, bound: 1 } => "swapped-bounds",
            Self::Diagonals => "diagonals",
            Self::AllDiagonals => "all-diagonals",
            Self::Wraps(Move::East, [0, 1, 0]) => "rows-wrap",
            Self::Wraps(Move::South, [1, 0, 0]) => "levels-leak",
            _ => return None,
        })
    }
}

/// Such as `east`, `column`, and the borders ahead and behind: `last` and `first`.
fn words(direction: Move) -> [&'static str; 4] {
    let (axis, is_forward) = axis_and_sense(direction);
    let [ahead, behind] = if is_forward { ["last", "first"] } else { ["first", "last"] };
    [DIRECTIONS[axis][usize::from(is_forward)], LAYERS[axis], ahead, behind]
}

/// Such as `one row south and two columns east`.
fn in_words(offset: Offset) -> String {
    let parts = (0..3).filter(|&axis| offset[axis] != 0).map(|axis| {
        let (count, plural) = if offset[axis].abs() == 1 { ("one", "") } else { ("two", "s") };
        let direction = DIRECTIONS[axis][usize::from(offset[axis] > 0)];
        format!("{count} {}{plural} {direction}", LAYERS[axis])
    });
    parts.collect::<Vec<_>>().join(" and ")
}

impl fmt::Display for MoveFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Missing(direction) => {
                let [towards, layer, ..] = words(direction);
                let which = if axis_and_sense(direction).1 { "next" } else { "previous" };
                write!(f, "it never steps {towards}, to the {which} {layer}.")
            }
            Self::StopsShort(direction) => {
                let [towards, layer, ahead, _] = words(direction);
                write!(f, "it never steps {towards} into the {ahead} {layer}.")
            }
            Self::WrongBound { axis, bound } => {
                let [layer, other] = [axis, bound].map(|axis| LAYERS[axis]);
                write!(f, "it reaches only as many {layer}s as the dungeon has {other}s.")
            }
            Self::Extra { offset, others } => {
                write!(f, "it steps {} at once", in_words(offset))?;
                if others > 0 {
                    write!(f, ", and makes {others} more such steps")?;
                }
                f.write_str(".")
            }
            Self::Diagonals => f.write_str("it steps diagonally within a level."),
            Self::AllDiagonals => f.write_str("it steps diagonally, to all 26 cells around."),
            Self::Wraps(direction, shift) => {
                let [_, layer, ahead, behind] = words(direction);
                write!(f, "it steps off the {ahead} {layer} and lands in the {behind} {layer}")?;
                if shift != [0; 3] {
                    write!(f, ", {}", in_words(shift))?;
                }
                f.write_str(".")
            }
            Self::Leaves(direction) => {
                let [towards, layer, ahead, _] = words(direction);
                write!(f, "it walks outside the dungeon, {towards} from the {ahead} {layer}.")
            }
            Self::IgnoresRock => f.write_str("it walks through rock."),
        }
    }
}
