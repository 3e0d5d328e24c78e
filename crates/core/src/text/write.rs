//! Writing a case in the canonical form.

use std::{fmt, io};

use crate::{Dungeon, bits};

/// The text of the eight cells in each byte of a grid.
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

const PIECE_BYTES: usize = 2048;

impl Dungeon {
    /// Writes this case in the canonical form: the header, and the levels with an empty line after
    /// each. It writes no `0 0 0`, and never holds more than a few kilobytes of the text.
    pub fn write_to(&self, out: &mut impl io::Write) -> io::Result<()> {
        let [levels, rows, columns] = self.size().sides();
        writeln!(out, "{levels} {rows} {columns}")?;
        self.spell_rows(|piece| out.write_all(piece))
    }

    fn spell_rows<E>(&self, mut emit: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        let (size, grid) = (self.size(), &*self.grid.bits);
        let mut piece = [0; PIECE_BYTES + 64];
        let mut len = 0;
        for first in size.row_starts() {
            for column in (0..size.columns).step_by(32) {
                if len >= PIECE_BYTES {
                    emit(&piece[..std::mem::take(&mut len)])?;
                }
                let (index, count) =
                    (self.grid.layout.index(first) + column, (size.columns - column).min(32));
                let open = (bits::field(grid, index, count) as u32).to_le_bytes();
                let cells = &mut piece[len..len + 32];
                cells.copy_from_slice(open.map(|byte| SPELLINGS[usize::from(byte)]).as_flattened());
                for (end, letter) in [(self.start, b'S'), (self.exit, b'E')] {
                    if (index..index + count).contains(&end) {
                        cells[end - index] = letter;
                    }
                }
                len += count;
            }
            piece[len..len + 2].fill(b'\n');
            len += if first.row + 1 == size.rows { 2 } else { 1 };
        }
        emit(&piece[..len])
    }
}

impl fmt::Display for Dungeon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [levels, rows, columns] = self.size().sides();
        writeln!(f, "{levels} {rows} {columns}")?;
        self.spell_rows(|piece| f.write_str(str::from_utf8(piece).map_err(|_| fmt::Error)?))
    }
}
