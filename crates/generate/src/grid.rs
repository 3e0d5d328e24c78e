//! The cells of a dungeon under construction: a bit each, in the order of the text.

use std::ops::Range;

use dungeon_core::Size;

use crate::Error;
use crate::error::reserve;
use crate::random::Random;
use crate::rock::Share;

/// A place, as a coordinate on each of three axes.
pub(crate) type Point = [usize; 3];

pub(crate) fn sides(size: Size) -> [usize; 3] {
    [size.levels, size.rows, size.columns]
}

/// The minutes from one point to another with nothing in the way.
pub(crate) fn distance(from: Point, to: Point) -> u64 {
    (0..3).map(|axis| from[axis].abs_diff(to[axis]) as u64).sum()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cell {
    Rock,
    Open,
}

impl Cell {
    fn word(self) -> u64 {
        if self == Self::Open { u64::MAX } else { 0 }
    }
}

/// A set bit is an open cell. Bits beyond the last cell mean nothing.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    size: Size,
    /// Has a spare word at the end, so that 32 cells from any index lie within two.
    words: Vec<u64>,
}

impl Grid {
    pub(crate) fn filled(size: Size, cell: Cell) -> Result<Self, Error> {
        Self::from_words(size, |_| cell.word())
    }

    /// Each cell is rock with the chance `rock`.
    pub(crate) fn rubble(size: Size, rock: Share, random: &mut Random) -> Result<Self, Error> {
        let Ok(fraction) = u32::try_from(rock.of(1 << 32)) else {
            return Self::filled(size, Cell::Rock);
        };
        // A local copy lets the compiler keep the random state in registers.
        let mut local = random.clone();
        let grid = Self::from_words(size, |_| !local.biased_bits(fraction));
        *random = local;
        grid
    }

    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        Self::from_words(self.size, |word| self.words[word])
    }

    #[inline]
    fn from_words(size: Size, word: impl FnMut(usize) -> u64) -> Result<Self, Error> {
        let count = size.cells().div_ceil(64) as usize;
        let mut words = reserve(count + 1, size)?;
        words.extend((0..count).map(word));
        words.push(0);
        Ok(Self { size, words })
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn cells(&self) -> usize {
        self.size.levels * self.size.rows * self.size.columns
    }

    /// How far the index moves with a step along each axis.
    pub(crate) fn strides(&self) -> [usize; 3] {
        [self.size.rows * self.size.columns, self.size.columns, 1]
    }

    #[inline]
    pub(crate) fn index(&self, [level, row, column]: Point) -> usize {
        (level * self.size.rows + row) * self.size.columns + column
    }

    #[inline]
    pub(crate) fn point(&self, index: usize) -> Point {
        let line = index / self.size.columns;
        [line / self.size.rows, line % self.size.rows, index % self.size.columns]
    }

    #[inline]
    pub(crate) fn is_open(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    /// The cell at `index` and the 31 after it.
    #[inline]
    pub(crate) fn bits_from(&self, index: usize) -> u32 {
        let pair = &self.words[index / 64..][..2];
        ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (index % 64)) as u32
    }

    pub(crate) fn first_open(&self, indices: Range<usize>) -> Option<usize> {
        let mut groups = indices.clone().step_by(32).map(|index| (index, self.bits_from(index)));
        let (index, bits) = groups.find(|group| group.1 != 0)?;
        Some(index + bits.trailing_zeros() as usize).filter(|&open| open < indices.end)
    }

    /// Opens those of the 32 cells from `index` whose bits are set.
    #[inline]
    pub(crate) fn open_from(&mut self, index: usize, bits: u32) {
        let shifted = u128::from(bits) << (index % 64);
        self.words[index / 64] |= shifted as u64;
        self.words[index / 64 + 1] |= (shifted >> 64) as u64;
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, cell: Cell) {
        self.set_masked(index / 64, 1 << (index % 64), cell);
    }

    pub(crate) fn set_run(&mut self, Range { mut start, end }: Range<usize>, cell: Cell) {
        while start < end {
            let count = (end - start).min(64 - start % 64);
            self.set_masked(start / 64, u64::MAX >> (64 - count) << (start % 64), cell);
            start += count;
        }
    }

    #[inline]
    fn set_masked(&mut self, word: usize, mask: u64, cell: Cell) {
        self.words[word] = self.words[word] & !mask | cell.word() & mask;
    }
}
