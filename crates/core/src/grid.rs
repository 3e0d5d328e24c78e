//! Open cells and rock, as a bit each.

mod editor;

use std::fmt;

use crate::layout::Layout;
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
        // Comparing with values that do not change is all the checking of bounds that is left.
        let [last_from, last_to] = [open, grid].map(|it| it.len().checked_sub(8).expect("slack"));
        // The surplus of each word is zeros, and falls on cells that are still to come.
        let mut store =
            |at: usize, word: u64| grid[at..at + 8].copy_from_slice(&word.to_le_bytes());
        for level in 0..size.levels {
            let (mut from, mut to) = (level * text.level, level * layout.level / 8);
            if size.columns == 1 {
                for row in (0..size.rows).step_by(32) {
                    let count = (size.rows - row).min(32);
                    store(to + row / 8, bits::gather(open, from + row * text.row, text.row, count));
                }
                continue;
            }
            for _ in 0..size.rows {
                assert!(from / 8 <= last_from && to <= last_to);
                store(to, bits::field(open, from, size.columns));
                (from, to) = (from + text.row, to + layout.row / 8);
            }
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
