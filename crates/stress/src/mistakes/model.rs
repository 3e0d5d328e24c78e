//! What the models of mistaken solvers have in common.

use dungeon_core::{AnswerLine, Dungeon, OutOfMemory, Position, Size};

/// A move, or a point that may lie outside the dungeon.
pub(crate) type Step = [isize; 3];

pub(crate) const SIX_MOVES: [Step; 6] =
    [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

/// One run of a mistaken solver. It gets the cases of one file, in order.
///
/// A case must cost it time in proportion to that case's cells, and at most 12 bytes for each.
pub(super) trait Model {
    fn answer(&mut self, case: &ModelCase) -> Result<Printed, Breakdown>;

    /// Takes a case on which the mistake cannot show, for what that leaves in memory.
    fn pass_over(&mut self, _case: &ModelCase) {}

    /// Whether its answers depend on what earlier cases left in memory.
    fn keeps_state(&self) -> bool {
        false
    }

    /// Whether its answers depend on the order of its moves, which a right solver's do not.
    fn depends_on_move_order(&self) -> bool {
        false
    }
}

/// What a model does not decide for itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup {
    /// The longest side that the solver was written for.
    pub(crate) max_side: usize,
    pub(crate) moves: [Step; 6],
    /// Whether it reads each row as a C string, whose end closes the cell after it.
    pub(crate) reads_strings: bool,
    /// A search that repeats this many steps counts as over a judge's limits.
    pub(crate) step_limit: u32,
}

impl Setup {
    pub(crate) fn new(max_side: usize) -> Self {
        Self { max_side, moves: SIX_MOVES, reads_strings: true, step_limit: 10_000_000 }
    }

    /// For hints. A solver in a slow language takes seconds for a few times as many steps.
    pub(super) fn quick(max_side: usize) -> Self {
        Self { step_limit: 100_000, ..Self::new(max_side) }
    }
}

/// Why a model gives no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Breakdown {
    /// It leaves an array, after which anything may happen.
    Overflow,
    /// It runs out of time or memory.
    Explosion,
}

/// What a model prints for a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Printed {
    Answer(Option<u64>),
    /// A line that is not in the judges' words.
    Other(String),
    Nothing,
}

impl Printed {
    pub(super) fn into_line(self) -> Option<String> {
        match self {
            Self::Answer(minutes) => Some(AnswerLine(minutes).to_string()),
            Self::Other(line) => Some(line),
            Self::Nothing => None,
        }
    }
}

/// A case as a solver has read it, with its right answer and what came before it.
pub(crate) struct ModelCase {
    pub(super) size: Size,
    /// `#`, `.`, `S` or `E` for each cell, in the order of the text. There are fewer than 2^32.
    pub(crate) cells: Vec<u8>,
    pub(super) start: Position,
    pub(super) exit: Position,
    pub(super) minutes: Option<u64>,
    /// The longest sides among the earlier cases of its file, or zeros.
    pub(crate) earlier_sides: [usize; 3],
}

impl ModelCase {
    /// As the first of its file.
    pub(crate) fn new(dungeon: &Dungeon, minutes: Option<u64>) -> Result<Self, OutOfMemory> {
        let cells = dungeon.cells()?;
        let [start, exit] = [dungeon.start(), dungeon.exit()];
        Ok(Self { size: dungeon.size(), cells, start, exit, minutes, earlier_sides: [0; 3] })
    }

    /// Whether it leaves some cell of an earlier case in place.
    pub(super) fn follows_a_longer_case(&self) -> bool {
        longest(self.earlier_sides, self.size) != self.size.sides()
    }
}

/// The longer side on each axis.
pub(crate) fn longest(sides: [usize; 3], size: Size) -> [usize; 3] {
    [0, 1, 2].map(|axis| sides[axis].max(size.sides()[axis]))
}

/// Where a step leads, which may be outside the dungeon.
#[inline]
pub(super) fn after(from: Position, step: Step) -> Step {
    [0, 1, 2].map(|axis| from.coordinates()[axis] as isize + step[axis])
}

/// The point, if it lies within `bounds`.
#[inline]
pub(super) fn within(bounds: Size, point: Step) -> Option<Position> {
    // A negative coordinate becomes a huge one, and fails the same test.
    Some(Position::from_coordinates(point.map(|at| at as usize))).filter(|&at| bounds.contains(at))
}

/// A solver's global array, with a byte for each cell. It starts as zeros.
pub(super) struct Array {
    pub(super) size: Size,
    pub(super) bytes: Vec<u8>,
}

impl Array {
    pub(super) fn new(size: Size) -> Self {
        Self { size, bytes: vec![0; size.cells() as usize] }
    }

    pub(super) fn empty() -> Self {
        Self::new(Size::new(0, 0, 0))
    }

    /// Becomes a new array if a case of `size` does not fit, and returns whether it did. It has the
    /// sides that the solver was written for, if those will do.
    pub(super) fn renew_for(&mut self, size: Size, max_side: usize) -> bool {
        let is_too_small = longest(self.size.sides(), size) != self.size.sides();
        if is_too_small {
            let usual = [max_side; 3];
            let is_usual = longest(usual, size) == usual;
            *self = Self::new(if is_usual { Size::from_sides(usual) } else { size });
        }
        is_too_small
    }

    /// Row `first` of the array, from its first column on.
    #[inline]
    pub(super) fn row(&mut self, first: Position) -> &mut [u8] {
        &mut self.bytes[self.size.index(first)..][..self.size.columns]
    }
}
