//! A dungeon as a byte for each cell: the form that is easy to cut up, edit and misread on purpose.

use std::io::Write;
use std::ops::Range;

use dungeon_core::{BuildError, Dungeon, Position, Size};

use crate::reference;

/// Levels, rows and columns.
pub(crate) type Sides = [usize; 3];
/// A level, a row and a column, from 0.
pub(crate) type Point = [usize; 3];

pub(crate) const ROCK: u8 = b'#';
pub(crate) const OPEN: u8 = b'.';
pub(crate) const START: u8 = b'S';
pub(crate) const EXIT: u8 = b'E';

/// A valid case: it has one start and one exit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    sides: Sides,
    cells: Vec<u8>,
}

impl Case {
    /// `None` if the start and the exit are the same cell.
    pub(crate) fn from_fn(
        sides: Sides,
        [start, exit]: [Point; 2],
        mut is_open: impl FnMut(Point) -> bool,
    ) -> Option<Self> {
        let mut cells = Vec::with_capacity(sides.iter().product());
        points(sides).for_each(|point| cells.push(if is_open(point) { OPEN } else { ROCK }));
        cells[index(sides, start)] = START;
        cells[index(sides, exit)] = EXIT;
        (start != exit).then_some(Self { sides, cells })
    }

    /// A case that is spelled out in our own source.
    pub(crate) fn spelled(sides: Sides, rows: &str) -> Self {
        Self { sides, cells: rows.split_whitespace().flat_map(str::bytes).collect() }
    }

    pub(crate) fn generated(
        case: &dungeon_generate::Case,
    ) -> Result<Self, dungeon_generate::Error> {
        Ok(Self { sides: sides(case.size()), cells: case.cells()? })
    }

    /// Its levels, rows and columns.
    pub fn size(&self) -> Size {
        size(self.sides)
    }

    /// The same dungeon as a grid of bits.
    pub fn to_dungeon(&self) -> Result<Dungeon, BuildError> {
        Dungeon::from_cells(self.size(), &self.cells)
    }

    /// The answer, according to the reference solver.
    pub fn reference_minutes(&self) -> Option<u64> {
        reference::minutes(self.sides, self.cells.clone())
    }

    pub(crate) fn sides(&self) -> Sides {
        self.sides
    }

    pub(crate) fn cells(&self) -> &[u8] {
        &self.cells
    }

    pub(crate) fn is_open(&self, point: Point) -> bool {
        self.cells[index(self.sides, point)] != ROCK
    }

    /// The start and the exit.
    pub(crate) fn ends(&self) -> [Point; 2] {
        [START, EXIT].map(|end| {
            let found = self.cells.iter().position(|&cell| cell == end);
            point(self.sides, found.expect("a case has both ends"))
        })
    }

    /// The same cells in the same order, in another shape of the same volume.
    pub(crate) fn reshaped(&self, sides: Sides) -> Self {
        Self { sides, cells: self.cells.clone() }
    }

    /// The same rock with other ends. The old ends become open cells.
    pub(crate) fn with_ends(&self, ends: [Point; 2]) -> Option<Self> {
        Self::from_fn(self.sides, ends, |point| self.is_open(point))
    }

    /// Without the rock among these cells.
    pub(crate) fn opened(&self, cells: Range<usize>) -> Self {
        let mut case = self.clone();
        case.cells[cells].iter_mut().filter(|cell| **cell == ROCK).for_each(|cell| *cell = OPEN);
        case
    }

    /// Without some layers across `axis`. An end among them moves to a layer next to the gap.
    pub(crate) fn cut(&self, axis: usize, layers: Range<usize>) -> Option<Self> {
        let mut sides = self.sides;
        sides[axis] -= layers.len();
        let last = sides[axis].checked_sub(1)?;
        let ends = self.ends().map(|mut end| {
            let gone_before = end[axis].saturating_sub(layers.start).min(layers.len());
            end[axis] = last.min(end[axis] - gone_before);
            end
        });
        Self::from_fn(sides, ends, |mut point| {
            if point[axis] >= layers.start {
                point[axis] += layers.len();
            }
            self.is_open(point)
        })
    }

    /// With the axes rotated: the levels become columns, the rows levels, and the columns rows.
    pub(crate) fn turned(&self) -> Self {
        let turn = |[a, b, c]: Point| [b, c, a];
        let cells = points(turn(self.sides)).map(|point| index(self.sides, turn(turn(point))));
        Self { sides: turn(self.sides), cells: cells.map(|index| self.cells[index]).collect() }
    }
}

impl From<&Dungeon> for Case {
    fn from(dungeon: &Dungeon) -> Self {
        let ends = [dungeon.start(), dungeon.exit()].map(|at| [at.level, at.row, at.column]);
        let is_open =
            |[level, row, column]: Point| dungeon.is_open(Position::new(level, row, column));
        Self::from_fn(sides(dungeon.size()), ends, is_open).expect("a dungeon's ends differ")
    }
}

/// A whole input file in the canonical form.
pub fn input_file(cases: &[Case]) -> Vec<u8> {
    let mut text = Vec::new();
    for Case { sides: [levels, rows, columns], cells } in cases {
        writeln!(text, "{levels} {rows} {columns}").expect("writing to memory cannot fail");
        for level in cells.chunks(rows * columns) {
            for row in level.chunks(*columns) {
                text.extend_from_slice(row);
                text.push(b'\n');
            }
            text.push(b'\n');
        }
    }
    text.extend_from_slice(b"0 0 0\n");
    text
}

/// The cells of all these cases together.
pub fn total_cells(cases: &[Case]) -> usize {
    cases.iter().map(|case| case.cells.len()).sum()
}

/// Every point of a block, in the order of the text.
pub(crate) fn points([levels, rows, columns]: Sides) -> impl Iterator<Item = Point> {
    let lines = (0..levels).flat_map(move |level| (0..rows).map(move |row| (level, row)));
    lines.flat_map(move |(level, row)| (0..columns).map(move |column| [level, row, column]))
}

pub(crate) fn index([_, rows, columns]: Sides, [level, row, column]: Point) -> usize {
    (level * rows + row) * columns + column
}

pub(crate) fn point([_, rows, columns]: Sides, index: usize) -> Point {
    [index / (rows * columns), index / columns % rows, index % columns]
}

/// The moves between two points if there were no rock.
pub(crate) fn distance(from: Point, to: Point) -> usize {
    (0..3).map(|axis| from[axis].abs_diff(to[axis])).sum()
}

/// Whether a block is nowhere longer than `limit`.
pub(crate) fn fits(sides: Sides, limit: Sides) -> bool {
    (0..3).all(|axis| sides[axis] <= limit[axis])
}

pub(crate) fn size([levels, rows, columns]: Sides) -> Size {
    Size::new(levels, rows, columns)
}

fn sides(size: Size) -> Sides {
    [size.levels, size.rows, size.columns]
}
