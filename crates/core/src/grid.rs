//! Open cells and rock, as a bit each.

use std::fmt;

use crate::bits::Spread;
use crate::layout::{Layout, Row, TEXT_COLUMNS};
use crate::memory::Buffer;
use crate::{OutOfMemory, Position, Size, bits};

/// So many bits fit in eight bytes, wherever in the first byte they begin.
const FIELD_BITS: usize = 56;

/// Why a grid, a dungeon or a table of distances could not be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// An end or a source is not a cell of the grid.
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
    /// An end or a source is rock.
    #[error("{0:?} is rock")]
    Rock(Position),
    /// A side is zero.
    #[error("a grid of size {0} has no cells")]
    Empty(Size),
}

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

    /// The three sides.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whether the position is inside the grid and not rock. [`Size::positions`] lists them all.
    #[inline]
    pub fn is_open(&self, position: Position) -> bool {
        self.size.contains(position) && bits::get(&self.bits, self.layout.index(position))
    }

    /// A stand-in with no cells, for a reader to fill.
    pub(crate) fn blank() -> Self {
        let layout = Layout { row: 1, level: 1, is_compact: false };
        Self { size: Size::new(0, 0, 0), layout, bits: Buffer::default() }
    }

    /// A grid with no open cell. No side may be zero.
    #[inline(always)]
    pub(crate) fn rock(size: Size) -> Result<Self, OutOfMemory> {
        let mut grid = Self::blank();
        grid.reset(size).map(|()| grid)
    }

    /// Becomes a block of rock in the usual layout, in the memory that it has.
    #[inline(always)]
    pub(crate) fn reset(&mut self, size: Size) -> Result<(), OutOfMemory> {
        (self.size, self.layout) = (size, Layout::padded(size)?);
        self.bits.reset(self.layout.bytes(size))
    }

    /// Becomes a padded copy of these open cells, which are laid out as a text.
    #[inline(always)]
    pub(crate) fn set_from_text_layout(
        &mut self,
        size: Size,
        text: Layout,
        open: &[u8],
    ) -> Result<(), OutOfMemory> {
        self.reset(size)?;
        let (layout, grid) = (self.layout, &mut *self.bits);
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
    #[inline]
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
    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        Ok(Self { bits: self.bits.try_clone()?, ..*self })
    }

    /// Panics if the position is outside the grid.
    #[inline(always)]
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

/// Filling and changing many cells at a time, for generators. Nothing here is promised to stay.
#[doc(hidden)]
impl Grid {
    /// Carves a block of rock by words of 64 cells each, lowest bit first, in the order of the text.
    /// A set bit is an open cell. It takes no more words than it needs.
    #[inline(always)]
    pub fn open_by_words(&mut self, mut next_word: impl FnMut() -> u64) {
        let (size, layout, bytes) = (self.size, self.layout, &mut *self.bits);
        // The cells of the last word that have not been used yet.
        let mut unused = 0u64;
        let mut unused_count = 0;
        // The eight bytes last stored are kept here, since loading them again would stall.
        let mut stored = 0u64;
        let mut stored_at = 0;
        for Row { mut index, .. } in layout.rows(size) {
            let row_end = index + size.columns;
            while index < row_end {
                let count = FIELD_BITS.min(row_end - index);
                let mut field = unused;
                if unused_count < count {
                    let word = next_word();
                    field |= word << unused_count;
                    unused = word >> (count - unused_count);
                    unused_count += 64;
                } else {
                    unused >>= count;
                }
                unused_count -= count;
                // The count wraps after a level whose rows are about a multiple of 2^32 cells
                // long, which opens a few more cells in the next. Seeds have to keep those.
                stored = stored.unbounded_shr(bits::wrap_u32(8 * (index / 8 - stored_at)));
                stored |= (field & bits::low(count)) << (index % 8);
                stored_at = index / 8;
                bytes[stored_at..][..8].copy_from_slice(&stored.to_le_bytes());
                index += count;
            }
        }
    }

    #[inline]
    pub fn edit(&mut self) -> GridEditor<'_> {
        GridEditor { layout: self.layout, words: self.bits.as_chunks_mut().0 }
    }
}

/// Changes a grid by the indices of its cells, which the caller must keep inside it.
#[doc(hidden)]
pub struct GridEditor<'a> {
    layout: Layout,
    words: &'a mut [[u8; 8]],
}

#[allow(missing_docs)]
impl GridEditor<'_> {
    #[inline]
    pub fn index(&self, position: Position) -> usize {
        self.layout.index(position)
    }

    /// What a step to the next level, row and column adds to an index.
    #[inline]
    pub fn strides(&self) -> [usize; 3] {
        [self.layout.level, self.layout.row, 1]
    }

    #[inline]
    pub fn position(&self, index: usize) -> Position {
        self.layout.position(index)
    }

    #[inline(always)]
    pub fn set_open(&mut self, index: usize, is_open: bool) {
        let bytes = self.words.as_flattened_mut();
        if is_open { bits::set(bytes, index) } else { bits::clear(bytes, index) }
    }

    /// The index may be a step outside the grid, where all is rock.
    #[inline(always)]
    pub fn is_open(&self, index: usize) -> bool {
        self.words
            .get(index / 64)
            .is_some_and(|&it| u64::from_le_bytes(it) >> (index % 64) & 1 == 1)
    }

    /// The first open cell from this index on.
    #[inline]
    pub fn next_open(&self, mut index: usize) -> Option<usize> {
        loop {
            match u64::from_le_bytes(*self.words.get(index / 64)?) >> (index % 64) {
                0 => index += 64 - index % 64,
                rest => return Some(index + rest.trailing_zeros() as usize),
            }
        }
    }

    pub fn count_open(&self) -> usize {
        self.words.iter().map(|word| u64::from_le_bytes(*word).count_ones() as usize).sum()
    }

    /// Opens those of the cells from `first` to the end of its row whose bits are set.
    #[inline]
    pub fn open_in_row(&mut self, first: Position, cells: u32) {
        let index = self.index(first);
        let (cells, bit) = (u64::from(cells), index % 64);
        self.set_masked(index / 64, cells << bit, true);
        self.set_masked(index / 64 + 1, cells >> 1 >> (63 - bit), true);
    }

    /// Sets the box, plane or line that has these opposite corners.
    #[inline]
    pub fn fill(&mut self, corner: Position, opposite: Position, is_open: bool) {
        let span = |one: usize, other: usize| one.min(other)..one.max(other) + 1;
        let columns = span(corner.column, opposite.column);
        for level in span(corner.level, opposite.level) {
            for row in span(corner.row, opposite.row) {
                let mut index = self.index(Position::new(level, row, columns.start));
                let end = index + columns.len();
                while index < end {
                    let count = (end - index).min(64 - index % 64);
                    self.set_masked(index / 64, u64::MAX >> (64 - count) << (index % 64), is_open);
                    index += count;
                }
            }
        }
    }

    #[inline]
    fn set_masked(&mut self, word: usize, mask: u64, is_open: bool) {
        let old = u64::from_le_bytes(self.words[word]);
        self.words[word] = if is_open { old | mask } else { old & !mask }.to_le_bytes();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_fill_the_cells_in_the_order_of_the_text() {
        let word = |nth: usize| (nth as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        for columns in (1..=130).chain([1000]) {
            let size = Size::new(3, 5, columns);
            let mut taken = 0;
            let mut grid = Grid::rock(size).unwrap();
            grid.open_by_words(|| {
                taken += 1;
                word(taken - 1)
            });
            let is_open = |at| word(size.index(at) / 64) >> (size.index(at) % 64) & 1 == 1;
            assert_eq!(*grid.bits, *Grid::from_fn(size, is_open).unwrap().bits, "{size}");
            assert_eq!(taken, (15 * columns).div_ceil(64));
        }
    }
}
