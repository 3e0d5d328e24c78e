//! Filling and changing a grid many cells at a time, for generators.

use crate::layout::Layout;
use crate::{Grid, OutOfMemory, Position, Size, bits};

/// So many bits fit in eight bytes, wherever in the first byte they begin.
const FIELD_BITS: usize = 56;

/// For the sibling crates. Nothing here is promised to stay.
#[doc(hidden)]
impl Grid {
    /// Builds a grid from words of 64 cells each, lowest bit first, in the order of the text. A set
    /// bit is an open cell. It takes no more words than it needs.
    #[inline]
    pub fn from_words(size: Size, mut next_word: impl FnMut() -> u64) -> Result<Self, OutOfMemory> {
        let mut grid = Self::rock(size)?;
        let layout = grid.layout;
        let bytes = &mut *grid.bits;
        // The cells of the last word that have not been used yet.
        let mut unused = 0u64;
        let mut unused_count = 0;
        // The eight bytes last stored are kept here, since loading them again would stall.
        let mut stored = 0u64;
        let mut stored_at = 0;
        for level in 0..size.levels {
            for row in 0..size.rows {
                let mut index = layout.index(Position::new(level, row, 0));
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
                    stored = stored.unbounded_shr(8 * (index / 8 - stored_at) as u32);
                    stored |= (field & bits::low(count)) << (index % 8);
                    stored_at = index / 8;
                    bytes[stored_at..][..8].copy_from_slice(&stored.to_le_bytes());
                    index += count;
                }
            }
        }
        Ok(grid)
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
    pub fn is_open(&self, index: usize) -> bool {
        u64::from_le_bytes(self.words[index / 64]) >> (index % 64) & 1 == 1
    }

    #[inline]
    pub fn set_open(&mut self, index: usize, is_open: bool) {
        self.set_masked(index / 64, 1 << (index % 64), is_open);
    }

    /// Opens those of the cells from `first` to the end of its row whose bits are set.
    #[inline]
    pub fn open_in_row(&mut self, first: Position, cells: u32) {
        let index = self.index(first);
        let shifted = u128::from(cells) << (index % 64);
        self.set_masked(index / 64, shifted as u64, true);
        self.set_masked(index / 64 + 1, (shifted >> 64) as u64, true);
    }

    /// Sets the box, plane or line that has these opposite corners.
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
            let grid = Grid::from_words(size, || {
                taken += 1;
                word(taken - 1)
            });
            let is_open = |at| word(size.index(at) / 64) >> (size.index(at) % 64) & 1 == 1;
            assert_eq!(*grid.unwrap().bits, *Grid::from_fn(size, is_open).unwrap().bits, "{size}");
            assert_eq!(taken, (15 * columns).div_ceil(64));
        }
    }
}
