//! Writing a case in the canonical form.
//!
//! Each step spells 32 cells and then advances by as many as the row has, so short rows need no
//! special care.

use std::{fmt, io};

use fearless_simd::{mask8x32, prelude::*, u8x32};

use crate::layout::Row;
use crate::vectors::{Machine, vectorised};
use crate::{Dungeon, OutOfMemory, Size, bits};

/// The cells spelt in one step.
const STEP: usize = 32;

/// A step may write over so many bytes after the text.
const SPARE: usize = 2 * STEP;

/// Text that is not kept is handed over in pieces of about this many bytes.
const PIECE_BYTES: usize = 2048;

impl Dungeon {
    /// The line that ends a file.
    #[doc(hidden)]
    pub const END_OF_FILE: &[u8] = b"0 0 0\n";

    /// Writes this case in the canonical form: the header, and the levels with an empty line after
    /// each. It writes no `0 0 0`, and never holds more than a few kilobytes of the text.
    pub fn write_to(&self, out: &mut impl io::Write) -> io::Result<()> {
        self.spell::<true, _>(&mut [0; PIECE_BYTES], |piece| out.write_all(piece))
    }

    /// Appends the same text.
    #[doc(hidden)]
    #[inline]
    pub fn append_to(&self, text: &mut Vec<u8>) -> Result<(), OutOfMemory> {
        self.spell_after::<true>(text, self.size().text_len())
    }

    /// A byte for each cell: what [`Dungeon::from_cells`] takes.
    #[doc(hidden)]
    pub fn cells(&self) -> Result<Vec<u8>, OutOfMemory> {
        let mut cells = Vec::new();
        self.spell_after::<false>(&mut cells, self.size().cells()).map(|()| cells)
    }

    /// Appends the text, which has `len` bytes, as one piece.
    fn spell_after<const AS_LINES: bool>(
        &self,
        text: &mut Vec<u8>,
        len: u64,
    ) -> Result<(), OutOfMemory> {
        let (start, len) = (text.len(), bits::to_usize(len));
        text.try_reserve(len + SPARE)?;
        text.resize(start + len + SPARE, 0);
        self.spell::<AS_LINES, OutOfMemory>(&mut text[start..], |_| Ok(()))?;
        text.truncate(start + len);
        Ok(())
    }

    /// Spells the cells into `piece`, with the header and the line ends if `AS_LINES` is set. It
    /// emits the text and begins again whenever that is full, and emits the rest.
    fn spell<const AS_LINES: bool, E>(
        &self,
        piece: &mut [u8],
        mut emit: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        vectorised!(Machine::default(), simd => {
            // Copies that are made in here stay in registers.
            let (size, layout, grid) = (self.size(), self.grid.layout, &*self.grid.bits);
            let (ends, piece) = ([(self.start, b'S'), (self.exit, b'E')], &mut *piece);
            let mut len = if AS_LINES { write_header(size, piece) } else { 0 };
            for Row { mut index, is_last } in layout.rows(size) {
                let row_end = index + size.columns;
                while index < row_end {
                    if len + SPARE > piece.len() {
                        emit(&piece[..len])?;
                        len = 0;
                    }
                    let step = &mut piece[len..len + SPARE];
                    let is_open = mask8x32::from_bitmask(simd, bits::field(grid, index, STEP));
                    let cells = is_open.select(u8x32::splat(simd, b'.'), u8x32::splat(simd, b'#'));
                    cells.store_slice(&mut step[..STEP]);
                    // An end that lies outside this step goes to a spare byte, without a branch.
                    for (end, letter) in ends {
                        step[end.wrapping_sub(index).min(STEP)] = letter;
                    }
                    // The next step overwrites these, unless the row or the level has ended.
                    let count = STEP.min(row_end - index);
                    step[count..count + 2].copy_from_slice(b"\n\n");
                    index += count;
                    len += count;
                }
                len += if AS_LINES { 1 + usize::from(is_last) } else { 0 };
            }
            emit(&piece[..len])
        })
    }
}

impl fmt::Display for Dungeon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let emit = |piece: &[u8]| f.write_str(str::from_utf8(piece).map_err(|_| fmt::Error)?);
        self.spell::<true, _>(&mut [0; PIECE_BYTES], emit)
    }
}

impl Size {
    /// The bytes in the canonical text of a case of this size. No side may be zero.
    #[doc(hidden)]
    #[inline(always)]
    pub fn text_len(self) -> u64 {
        let header = digits(self.levels) + digits(self.rows) + digits(self.columns) + 3;
        let [levels, rows, columns] = self.sides().map(|side| side as u64);
        header as u64 + levels * (rows * (columns + 1) + 1)
    }
}

#[inline(always)]
fn digits(side: usize) -> usize {
    if side < 100 { 1 + usize::from(side >= 10) } else { side.ilog10() as usize + 1 }
}

/// Returns its length. Formatting it with `write!` would double the cost of a tiny case.
#[inline(always)]
fn write_header(size: Size, text: &mut [u8]) -> usize {
    let mut len = 0;
    for (mut side, separator) in size.sides().into_iter().zip(*b"  \n") {
        let digits = digits(side);
        for digit in text[len..][..digits].iter_mut().rev() {
            *digit = b'0' + bits::low_byte(side as u64 % 10);
            side /= 10;
        }
        text[len + digits] = separator;
        len += digits + 1;
    }
    len
}
