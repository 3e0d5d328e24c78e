//! Sizes, positions and moves.

use std::fmt;

/// The three sides of a dungeon. It displays as `LxRxC`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of levels.
    pub levels: usize,
    /// The number of rows in each level.
    pub rows: usize,
    /// The number of cells in each row.
    pub columns: usize,
}

impl Size {
    /// The size that the header `levels rows columns` gives.
    pub const fn new(levels: usize, rows: usize, columns: usize) -> Self {
        Self { levels, rows, columns }
    }

    /// The number of cells, or `u64::MAX` if there are more.
    #[inline]
    pub const fn cells(self) -> u64 {
        (self.levels as u64).saturating_mul(self.rows as u64).saturating_mul(self.columns as u64)
    }

    /// Whether the position lies inside a dungeon of this size.
    #[inline]
    pub const fn contains(self, position: Position) -> bool {
        position.level < self.levels && position.row < self.rows && position.column < self.columns
    }

    /// Every cell, in the order of the text.
    #[inline]
    pub fn positions(self) -> impl Iterator<Item = Position> {
        self.row_starts().flat_map(move |first| {
            (0..self.columns).map(move |column| Position { column, ..first })
        })
    }
}

/// For the sibling crates. Nothing here is promised to stay.
#[doc(hidden)]
impl Size {
    pub const fn from_sides([levels, rows, columns]: [usize; 3]) -> Self {
        Self { levels, rows, columns }
    }

    #[inline]
    pub const fn sides(self) -> [usize; 3] {
        [self.levels, self.rows, self.columns]
    }

    /// The first cell of each row, in the order of the text.
    #[inline]
    pub fn row_starts(self) -> impl Iterator<Item = Position> {
        (0..self.levels)
            .flat_map(move |level| (0..self.rows).map(move |row| Position::new(level, row, 0)))
    }

    /// How many cells come before this one in the text.
    #[inline]
    pub const fn index(self, position: Position) -> usize {
        (position.level * self.rows + position.row) * self.columns + position.column
    }

    /// The inverse of [`Size::index`].
    #[inline]
    pub const fn position(self, index: usize) -> Position {
        let line = index / self.columns;
        Position::new(line / self.rows, line % self.rows, index % self.columns)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}x{}", self.levels, self.rows, self.columns)
    }
}

/// Where a cell is. Each coordinate counts from 0, in the order of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The level.
    pub level: usize,
    /// The row within the level.
    pub row: usize,
    /// The cell within the row.
    pub column: usize,
}

impl Position {
    /// The position with these coordinates.
    pub const fn new(level: usize, row: usize, column: usize) -> Self {
        Self { level, row, column }
    }

    /// Where a move leads, or `None` if it leaves a dungeon of this size.
    #[inline]
    pub fn step(self, direction: Move, size: Size) -> Option<Self> {
        let there = self.moved(direction);
        // A coordinate that has wrapped round from the largest number would look sound.
        (size.contains(there) && there.distance(self) == 1).then_some(there)
    }

    /// Where a move leads. Below 0 a coordinate wraps round.
    #[inline(always)]
    pub(crate) fn moved(self, direction: Move) -> Self {
        let [level, row, column] =
            [[0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1], [-1, 0, 0], [1, 0, 0]]
                [direction as usize];
        Self {
            level: self.level.wrapping_add_signed(level),
            row: self.row.wrapping_add_signed(row),
            column: self.column.wrapping_add_signed(column),
        }
    }
}

/// For the sibling crates. Nothing here is promised to stay.
#[doc(hidden)]
impl Position {
    #[inline]
    pub const fn from_coordinates([level, row, column]: [usize; 3]) -> Self {
        Self { level, row, column }
    }

    #[inline]
    pub const fn coordinates(self) -> [usize; 3] {
        [self.level, self.row, self.column]
    }

    /// The Manhattan distance: the minutes to `other` if there were no rock.
    #[inline]
    pub const fn distance(self, other: Self) -> usize {
        self.level.abs_diff(other.level)
            + self.row.abs_diff(other.row)
            + self.column.abs_diff(other.column)
    }

    /// The cells one move away, in the order of [`Move::ALL`].
    #[inline]
    pub fn neighbours(self, size: Size) -> impl Iterator<Item = Self> {
        Move::ALL.into_iter().filter_map(move |direction| self.step(direction, size))
    }
}

/// A step to one of the six neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// To the row before.
    North,
    /// To the row after.
    South,
    /// To the column before.
    West,
    /// To the column after.
    East,
    /// To the level before.
    Up,
    /// To the level after.
    Down,
}

impl Move {
    /// All six moves.
    pub const ALL: [Self; 6] =
        [Self::North, Self::South, Self::West, Self::East, Self::Up, Self::Down];

    /// The move's initial, which stands for it in a route.
    pub const fn letter(self) -> char {
        match self {
            Self::North => 'N',
            Self::South => 'S',
            Self::West => 'W',
            Self::East => 'E',
            Self::Up => 'U',
            Self::Down => 'D',
        }
    }
}
