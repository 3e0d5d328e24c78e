//! Writing a case in the canonical form.
//!
//! Each step spells 32 cells and then advances by as many as the row has, so short rows need no
//! special care.

use std::{fmt, io};

use crate::{Dungeon, OutOfMemory, Size, bits};

/// The cells spelt in one step.
const STEP: usize = 32;

/// The text is handed over in pieces of about this many bytes.
const PIECE_BYTES: usize = 2048;

/// The text of each pattern of eight cells.
static SPELLINGS: [[u8; 8]; 256] = {
    let mut spellings = [[b'#'; 8]; 256];
    let mut cell = 0;
    while cell < 256 * 8 {
        if (cell / 8) >> (cell % 8) & 1 == 1 {
            spellings[cell / 8][cell % 8] = b'.';
        }
        cell += 1;
    }
    spellings
};

impl Dungeon {
    /// The line that ends a file.
    #[doc(hidden)]
    pub const END_OF_FILE: &[u8] = b"0 0 0\n";

    /// Writes this case in the canonical form: the header, and the levels with an empty line after
    /// each. It writes no `0 0 0`, and never holds more than a few kilobytes of the text.
    pub fn write_to(&self, out: &mut impl io::Write) -> io::Result<()> {
        self.spell::<true, _>(|piece| out.write_all(piece))
    }

    /// A byte for each cell: what [`Dungeon::from_cells`] takes.
    #[doc(hidden)]
    pub fn cells(&self) -> Result<Vec<u8>, OutOfMemory> {
        let mut cells = Vec::new();
        cells.try_reserve_exact(bits::to_usize(self.size().cells()))?;
        self.spell::<false, _>(|piece| {
            cells.extend_from_slice(piece);
            Ok::<_, OutOfMemory>(())
        })?;
        Ok(cells)
    }

    /// Emits the cells, with the header and the line ends if `AS_LINES` is set.
    fn spell<const AS_LINES: bool, E>(
        &self,
        mut emit: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let size = self.size();
        let layout = self.grid.layout;
        let grid = &*self.grid.bits;
        let mut piece = [0; PIECE_BYTES + 2 * STEP];
        let mut len = if AS_LINES { write_header(size, &mut piece) } else { 0 };
        for level in 0..size.levels {
            for row in 0..size.rows {
                let mut index = level * layout.level + row * layout.row;
                let row_end = index + size.columns;
                while index < row_end {
                    if len >= PIECE_BYTES {
                        emit(&piece[..len])?;
                        len = 0;
                    }
                    let open = bits::field(grid, index, STEP).to_le_bytes();
                    let cells = &mut piece[len..len + STEP];
                    for (eight, pattern) in cells.as_chunks_mut().0.iter_mut().zip(open) {
                        *eight = SPELLINGS[usize::from(pattern)];
                    }
                    // An end that lies outside this step goes to a spare byte, without a branch.
                    let step = &mut piece[len..=len + STEP];
                    step[self.start.wrapping_sub(index).min(STEP)] = b'S';
                    step[self.exit.wrapping_sub(index).min(STEP)] = b'E';
                    let count = STEP.min(row_end - index);
                    index += count;
                    len += count;
                }
                piece[len] = b'\n';
                len += usize::from(AS_LINES);
            }
            piece[len] = b'\n';
            len += usize::from(AS_LINES);
        }
        emit(&piece[..len])
    }
}

impl fmt::Display for Dungeon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spell::<true, _>(|piece| f.write_str(str::from_utf8(piece).map_err(|_| fmt::Error)?))
    }
}

impl Size {
    /// The bytes in the canonical text of a case of this size. No side may be zero.
    #[doc(hidden)]
    #[inline]
    pub fn text_len(self) -> u64 {
        let header: u32 = self.sides().iter().map(|side| side.ilog10() + 2).sum();
        let [levels, rows, columns] = self.sides().map(|side| side as u64);
        u64::from(header) + levels * (rows * (columns + 1) + 1)
    }
}

/// Returns its length. Formatting it with `write!` would double the cost of a tiny case.
#[inline]
fn write_header(size: Size, text: &mut [u8]) -> usize {
    let mut len = 0;
    for (mut side, separator) in size.sides().into_iter().zip(*b"  \n") {
        let digits = side.ilog10() as usize + 1;
        for digit in text[len..][..digits].iter_mut().rev() {
            *digit = b'0' + bits::low_byte(side as u64 % 10);
            side /= 10;
        }
        text[len + digits] = separator;
        len += digits + 1;
    }
    len
}
