//! Open cells and rock, as a bit each.

mod editor;

use std::fmt;

use crate::bits::Spread;
use crate::layout::{Layout, TEXT_COLUMNS};
use crate::memory::Buffer;
use crate::{BuildError, OutOfMemory, Position, Size, bits};

/// A block of open cells and rock. It takes about a bit per cell.
pub struct Grid {
    pub(crate) size: Size,
    pub(crate) layout: Layout,
    /// A set bit is an open cell.
    pub(crate) bits: Buffer,
}

impl Grid {
    /// Builds a grid by asking `is_open` once about each cell, in the order of the text.
    pub fn from_fn(
        size: Size,
        mut is_open: impl FnMut(Position) -> bool,
    ) -> Result<Self, BuildError> {
        if size.cells() == 0 {
            return Err(BuildError::Empty(size));
        }
        let mut grid = Self::rock(size)?;
        let bytes = &mut *grid.bits;
        for first in size.row_starts() {
            let row = grid.layout.index(first);
            for column in 0..size.columns {
                let bit = u8::from(is_open(Position { column, ..first }));
                bytes[(row + column) / 8] |= bit << ((row + column) % 8);
            }
        }
        Ok(grid)
    }

    /// A stand-in with no cells, for a reader to fill.
    pub(crate) fn blank() -> Self {
        let layout = Layout { row: 1, level: 1, is_compact: false };
        Self { size: Size::new(0, 0, 0), layout, bits: Buffer::default() }
    }

    /// Becomes a padded copy of these open cells, which are laid out as a text.
    #[inline(always)]
    pub(crate) fn set_from_text_layout(
        &mut self,
        size: Size,
        text: Layout,
        open: &[u8],
    ) -> Result<(), OutOfMemory> {
        let layout = Layout::padded(size)?;
        (self.size, self.layout) = (size, layout);
        self.bits.reset(layout.bytes(size))?;
        let grid = &mut *self.bits;
        if size.columns == 1 {
            for level in 0..size.levels {
                for row in (0..size.rows).step_by(32) {
                    let from = level * text.level + row * text.row;
                    let cells = bits::gather(open, from, text.row, (size.rows - row).min(32));
                    grid[(level * layout.level + row) / 8..][..8]
                        .copy_from_slice(&cells.to_le_bytes());
                }
            }
        } else if size.rows > 2 && 4 * text.row <= TEXT_COLUMNS {
            copy_rows::<4>(size, (open, text), (grid, layout));
        } else {
            copy_rows::<1>(size, (open, text), (grid, layout));
        }
        Ok(())
    }

    /// The bit of a cell that must be open.
    pub(crate) fn open_index(&self, position: Position) -> Result<usize, BuildError> {
        if !self.size.contains(position) {
            return Err(BuildError::Outside(position, self.size));
        }
        let index = self.layout.index(position);
        if bits::get(&self.bits, index) { Ok(index) } else { Err(BuildError::Rock(position)) }
    }
}

/// For the sibling crates. Nothing here is promised to stay.
#[doc(hidden)]
impl Grid {
    /// A grid with no open cell. No side may be zero.
    pub fn rock(size: Size) -> Result<Self, OutOfMemory> {
        let layout = Layout::padded(size)?;
        let mut bits = Buffer::default();
        bits.reset(layout.bytes(size))?;
        Ok(Self { size, layout, bits })
    }

    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        Ok(Self { bits: self.bits.try_clone()?, ..*self })
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether the position is inside the grid and not rock.
    #[inline]
    pub fn is_open(&self, position: Position) -> bool {
        self.size.contains(position) && bits::get(&self.bits, self.layout.index(position))
    }

    /// Panics if the position is outside the grid.
    #[inline]
    pub fn set_open(&mut self, position: Position, is_open: bool) {
        assert!(self.size.contains(position), "a cell of the grid");
        let index = self.layout.index(position);
        if is_open { bits::set(&mut self.bits, index) } else { bits::clear(&mut self.bits, index) }
    }
}

impl Clone for Grid {
    fn clone(&self) -> Self {
        self.try_clone().expect("memory for a copy of the grid")
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size
            && self.size.positions().all(|cell| self.is_open(cell) == other.is_open(cell))
    }
}

impl Eq for Grid {}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid").field("size", &self.size).finish_non_exhaustive()
    }
}

/// Copies the rows of a text's layout to a padded one, `ROWS` to a word.
#[inline(always)]
fn copy_rows<const ROWS: usize>(
    size: Size,
    (open, text): (&[u8], Layout),
    (grid, layout): (&mut [u8], Layout),
) {
    let spread = Spread::new(size.columns, text.row, layout.row);
    // Comparing with values that do not change is all the checking of bounds that is left.
    let [last_from, last_to] = [open, grid].map(|it| it.len().checked_sub(8).expect("slack"));
    let words = (size.rows - 1) / ROWS;
    let cells_of = |rows: usize| bits::low((rows - 1) * text.row + size.columns);
    let (whole, rest) = (cells_of(ROWS), cells_of(size.rows - words * ROWS));
    for level in 0..size.levels {
        let (mut from, mut to) = (level * text.level, level * layout.level / 8);
        for word in 0..words + 1 {
            assert!(from / 8 <= last_from && to <= last_to);
            let mask = if word < words { whole } else { rest };
            let cells = bits::word(open, from / 8) >> (from % 8) & mask;
            // The surplus of each word is zeros, and falls on cells that are still to come.
            grid[to..to + 8].copy_from_slice(&spread.rows::<ROWS>(cells).to_le_bytes());
            (from, to) = (from + ROWS * text.row, to + ROWS * layout.row / 8);
        }
    }
}
