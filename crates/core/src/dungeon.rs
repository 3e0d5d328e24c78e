//! One case, as a grid of bits.

use std::fmt;

use crate::layout::Layout;
use crate::memory::Buffer;
use crate::text::open_cells;
use crate::vectors::{Machine, vectorised};
use crate::{OutOfMemory, Position, Size, bits};

/// A block of open cells and rock, with a start and an exit. It takes about a bit per cell.
///
/// It displays as one case in the canonical form, and parses from text that holds one case.
pub struct Dungeon {
    pub(crate) size: Size,
    pub(crate) layout: Layout,
    pub(crate) grid: Buffer,
    /// The bit of the start in the grid.
    pub(crate) start: usize,
    /// The bit of the exit in the grid.
    pub(crate) exit: usize,
}

/// Why a dungeon could not be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The start or the exit is not a cell of the dungeon.
    #[error("{0:?} lies outside a dungeon of size {1}")]
    Outside(Position, Size),
    /// There must be one start and one exit, in two different cells.
    #[error("a dungeon needs one start and one exit, in different cells")]
    Ends,
    /// The number of cells given is not that of the size.
    #[error("{0} cells do not fill a dungeon of size {1}")]
    CellCount(usize, Size),
    /// A byte is none of `#`, `.`, `S` and `E`.
    #[error("the byte at offset {0} is not a cell")]
    NotACell(usize),
    /// The grid is too large.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
}

impl Dungeon {
    /// Builds a dungeon by asking `is_open` about each cell, in the order of the text. The start
    /// and the exit are open whatever it says.
    pub fn from_fn(
        size: Size,
        start: Position,
        exit: Position,
        mut is_open: impl FnMut(Position) -> bool,
    ) -> Result<Self, BuildError> {
        if let Some(outside) = [start, exit].into_iter().find(|&end| !size.contains(end)) {
            return Err(BuildError::Outside(outside, size));
        }
        if start == exit {
            return Err(BuildError::Ends);
        }
        let mut dungeon = Self::solid(size)?;
        let (layout, grid) = (dungeon.layout, &mut *dungeon.grid);
        for first in row_starts(size) {
            let row = &mut grid[layout.index(first) / 8..];
            for column in 0..size.columns {
                row[column / 8] |= u8::from(is_open(Position { column, ..first })) << (column % 8);
            }
        }
        dungeon.open_ends(layout.index(start), layout.index(exit));
        Ok(dungeon)
    }

    /// Builds a dungeon from one byte per cell (`#`, `.`, `S` or `E`), in the order of the text
    /// but without line ends.
    pub fn from_cells(size: Size, cells: &[u8]) -> Result<Self, BuildError> {
        if size.cells() != cells.len() as u64 {
            return Err(BuildError::CellCount(cells.len(), size));
        }
        if cells.is_empty() {
            return Err(BuildError::Ends);
        }
        let mut dungeon = Self::solid(size)?;
        let (layout, grid) = (dungeon.layout, &mut *dungeon.grid);
        let (mut start, mut exit) = (None, None);
        vectorised!(Machine::default(), simd => {
            for (first, row) in row_starts(size).zip((0..).step_by(size.columns)) {
                for column in (0..size.columns).step_by(64) {
                    let count = (size.columns - column).min(64);
                    let (open, others) = open_cells(simd, &cells[row + column..], count);
                    let index = layout.index(first) + column;
                    bits::merge(grid, index, open);
                    for bit in bits::ones(others) {
                        let end = match cells[row + column + bit] {
                            b'S' => &mut start,
                            b'E' => &mut exit,
                            _ => return Err(BuildError::NotACell(row + column + bit)),
                        };
                        if end.replace(index + bit).is_some() {
                            return Err(BuildError::Ends);
                        }
                    }
                }
            }
            Ok(())
        })?;
        let (start, exit) = start.zip(exit).ok_or(BuildError::Ends)?;
        dungeon.open_ends(start, exit);
        Ok(dungeon)
    }

    /// A stand-in with no grid, for a reader to fill.
    pub(crate) fn blank() -> Self {
        let layout = Layout { row: 1, level: 1, is_pocket: false };
        Self { size: Size::new(0, 0, 0), layout, grid: Buffer::default(), start: 0, exit: 0 }
    }

    fn solid(size: Size) -> Result<Self, OutOfMemory> {
        let mut dungeon = Self { size, layout: Layout::padded(size)?, ..Self::blank() };
        dungeon.grid.reset(dungeon.layout.bytes(size))?;
        Ok(dungeon)
    }

    #[inline]
    pub(crate) fn open_ends(&mut self, start: usize, exit: usize) {
        (self.start, self.exit) = (start, exit);
        bits::set(&mut self.grid, start);
        bits::set(&mut self.grid, exit);
    }

    /// A copy, or an error where [`Clone::clone`] would panic for want of memory.
    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        Ok(Self { grid: self.grid.try_clone()?, ..*self })
    }

    /// The three sides.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Where `S` is.
    #[inline]
    pub fn start(&self) -> Position {
        self.layout.position(self.start)
    }

    /// Where `E` is.
    #[inline]
    pub fn exit(&self) -> Position {
        self.layout.position(self.exit)
    }

    /// Whether the position is inside the dungeon and not rock. The start and the exit are open.
    #[inline]
    pub fn is_open(&self, position: Position) -> bool {
        self.size.contains(position) && bits::get(&self.grid, self.layout.index(position))
    }
}

/// The first cell of each row, in the order of the text.
pub(crate) fn row_starts(size: Size) -> impl Iterator<Item = Position> {
    (0..size.levels)
        .flat_map(move |level| (0..size.rows).map(move |row| Position::new(level, row, 0)))
}

impl Clone for Dungeon {
    fn clone(&self) -> Self {
        self.try_clone().expect("memory for a copy of the dungeon")
    }
}

impl PartialEq for Dungeon {
    fn eq(&self, other: &Self) -> bool {
        let same_row = |first: Position| {
            let mut cells = (0..self.size.columns).map(|column| Position { column, ..first });
            cells.all(|cell| self.is_open(cell) == other.is_open(cell))
        };
        (self.size, self.start(), self.exit()) == (other.size, other.start(), other.exit())
            && row_starts(self.size).all(same_row)
    }
}

impl Eq for Dungeon {}

impl fmt::Debug for Dungeon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
