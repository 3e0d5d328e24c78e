//! One case: a grid with two ends.

use std::fmt;

use crate::layout::Layout;
use crate::text::open_cells;
use crate::vectors::{Machine, vectorised};
use crate::{BuildError, Grid, OutOfMemory, Position, Size, bits};

/// A [`Grid`] with a start and an exit, in two different open cells.
///
/// It displays as one case in the canonical form, and parses from text that holds one case.
#[derive(Clone)]
pub struct Dungeon {
    pub(crate) grid: Grid,
    /// The bit of the start in the grid.
    pub(crate) start: usize,
    /// The bit of the exit in the grid.
    pub(crate) exit: usize,
}

impl Dungeon {
    /// Puts two ends on a grid, in constant time. They must be different open cells.
    #[inline]
    pub fn new(grid: Grid, start: Position, exit: Position) -> Result<Self, BuildError> {
        let mut dungeon = Self { grid, start: 0, exit: 0 };
        dungeon.set_ends(start, exit)?;
        Ok(dungeon)
    }

    /// Builds a dungeon by asking `is_open` about each cell, in the order of the text. The start
    /// and the exit are open whatever it says.
    pub fn from_fn(
        size: Size,
        start: Position,
        exit: Position,
        is_open: impl FnMut(Position) -> bool,
    ) -> Result<Self, BuildError> {
        check_ends(size, start, exit)?;
        let mut grid = Grid::from_fn(size, is_open)?;
        grid.set_open(start, true);
        grid.set_open(exit, true);
        Self::new(grid, start, exit)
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
        let mut dungeon = Self { grid: Grid::rock(size)?, start: 0, exit: 0 };
        let Grid { layout, bits: grid, .. } = &mut dungeon.grid;
        let (mut start, mut exit) = (None, None);
        vectorised!(Machine::default(), simd => {
            for (first, row) in size.row_starts().zip((0..).step_by(size.columns)) {
                for column in (0..size.columns).step_by(64) {
                    let count = (size.columns - column).min(64);
                    let (open, others) = open_cells(simd, &cells[row + column..], count);
                    let index = layout.index(first) + column;
                    bits::append(grid, index, open);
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

    /// Moves the ends, in constant time. They must be different open cells; if they are not,
    /// nothing changes.
    #[inline(always)]
    pub fn set_ends(&mut self, start: Position, exit: Position) -> Result<(), BuildError> {
        check_ends(self.size(), start, exit)?;
        (self.start, self.exit) = (self.grid.open_index(start)?, self.grid.open_index(exit)?);
        Ok(())
    }

    /// A copy in the padded layout, of a dungeon in the compact one.
    pub(crate) fn to_padded(&self) -> Result<Self, OutOfMemory> {
        let (Grid { size, layout, bits }, mut padded) = (&self.grid, Self::blank());
        padded.set_from_text_layout(*size, *layout, bits, [self.start, self.exit])?;
        Ok(padded)
    }

    /// Becomes a padded copy of these open cells and ends, which are laid out as a text.
    #[inline(always)]
    pub(crate) fn set_from_text_layout(
        &mut self,
        size: Size,
        text: Layout,
        open: &[u8],
        ends: [usize; 2],
    ) -> Result<(), OutOfMemory> {
        self.grid.set_from_text_layout(size, text, open)?;
        [self.start, self.exit] = ends.map(|end| self.grid.layout.index(text.position(end)));
        Ok(())
    }

    /// A stand-in with no cells, for a reader or a generator to fill.
    #[doc(hidden)]
    pub fn blank() -> Self {
        Self { grid: Grid::blank(), start: 0, exit: 0 }
    }

    /// Becomes a block of rock for a generator to carve, which must then set the ends.
    #[doc(hidden)]
    #[inline(always)]
    pub fn reset(&mut self, size: Size) -> Result<&mut Grid, OutOfMemory> {
        self.grid.reset(size).map(|()| &mut self.grid)
    }

    #[inline]
    pub(crate) fn open_ends(&mut self, start: usize, exit: usize) {
        (self.start, self.exit) = (start, exit);
        bits::set(&mut self.grid.bits, start);
        bits::set(&mut self.grid.bits, exit);
    }

    /// A copy, or an error where [`Clone::clone`] would panic for want of memory.
    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        Ok(Self { grid: self.grid.try_clone()?, ..*self })
    }

    /// The open cells and the rock.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The three sides.
    #[inline]
    pub fn size(&self) -> Size {
        self.grid.size
    }

    /// Where `S` is.
    #[inline]
    pub fn start(&self) -> Position {
        self.grid.layout.position(self.start)
    }

    /// Where `E` is.
    #[inline]
    pub fn exit(&self) -> Position {
        self.grid.layout.position(self.exit)
    }

    /// Whether the position is inside the dungeon and not rock. The start and the exit are open.
    #[inline]
    pub fn is_open(&self, position: Position) -> bool {
        self.grid.is_open(position)
    }
}

#[inline]
fn check_ends(size: Size, start: Position, exit: Position) -> Result<(), BuildError> {
    if let Some(outside) = [start, exit].into_iter().find(|&end| !size.contains(end)) {
        return Err(BuildError::Outside(outside, size));
    }
    if start == exit { Err(BuildError::Ends) } else { Ok(()) }
}

impl PartialEq for Dungeon {
    fn eq(&self, other: &Self) -> bool {
        self.start() == other.start() && self.exit() == other.exit() && self.grid == other.grid
    }
}

impl Eq for Dungeon {}

impl fmt::Debug for Dungeon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
