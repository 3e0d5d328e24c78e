//! Turns bits into canonical text, 32 cells at a time.
//!
//! Each step writes all 32 bytes and then advances by as many as the row has, so short rows need
//! no special care. The two ends are put in afterwards, by their offsets.

use dungeon_core::Size;

use crate::case::Layout;
use crate::grid::{Point, sides};

/// The cells spelt in one step.
pub(crate) const STEP: usize = 32;

/// The text is handed over in pieces of about this many bytes.
const PIECE: usize = 64 << 10;

/// The text of each pattern of eight cells.
static SPELLINGS: [[u8; 8]; 256] = {
    let mut table = [[b'#'; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (pattern, cell) = (entry / 8, entry % 8);
        if pattern >> cell & 1 == 1 {
            table[pattern][cell] = b'.';
        }
        entry += 1;
    }
    table
};

#[inline]
pub(crate) fn spell(bits: u32) -> [u8; STEP] {
    let mut text = [0; STEP];
    for (eight, pattern) in text.as_chunks_mut().0.iter_mut().zip(bits.to_le_bytes()) {
        *eight = SPELLINGS[usize::from(pattern)];
    }
    text
}

/// The bytes in the canonical text of a case of this size.
pub fn text_len(size: Size) -> u64 {
    offset(size, [size.levels, 0, 0])
}

/// Where the cell at a point stands in the text.
fn offset(size: Size, [level, row, column]: Point) -> u64 {
    let header: u32 = sides(size).iter().map(|side| side.ilog10() + 2).sum();
    let lines = level as u64 * size.rows as u64 + row as u64;
    u64::from(header) + lines * (size.columns as u64 + 1) + level as u64 + column as u64
}

pub(crate) fn write<E>(
    layout: &Layout,
    sink: &mut dyn FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let Layout { grid, start, exit, .. } = layout;
    let size = grid.size();
    let ends = [(start, b'S'), (exit, b'E')].map(|(&at, end)| (offset(size, grid.point(at)), end));
    let mut written = 0;
    let mut hand_over = |piece: &mut [u8]| {
        for (at, end) in ends {
            if (written..written + piece.len() as u64).contains(&at) {
                piece[(at - written) as usize] = end;
            }
        }
        written += piece.len() as u64;
        sink(piece)
    };

    let mut buffer = vec![0; text_len(size).min(PIECE as u64) as usize + 2 * STEP];
    let mut len = write_header(size, &mut buffer);
    let mut index = 0;
    for _ in 0..size.levels {
        for _ in 0..size.rows {
            let row_end = index + size.columns;
            while index < row_end {
                if len >= PIECE {
                    hand_over(&mut buffer[..len])?;
                    len = 0;
                }
                buffer[len..len + STEP].as_chunks_mut().0[0] = spell(grid.bits_from(index));
                let count = STEP.min(row_end - index);
                (index, len) = (index + count, len + count);
            }
            buffer[len] = b'\n';
            len += 1;
        }
        buffer[len] = b'\n';
        len += 1;
    }
    hand_over(&mut buffer[..len])
}

/// Returns its length. The formatting machinery would double the cost of a tiny case.
fn write_header(size: Size, buffer: &mut [u8]) -> usize {
    let mut len = 0;
    for (mut side, separator) in sides(size).into_iter().zip(*b"  \n") {
        let digits = side.ilog10() as usize + 1;
        for digit in buffer[len..][..digits].iter_mut().rev() {
            *digit = b'0' + (side % 10) as u8;
            side /= 10;
        }
        buffer[len + digits] = separator;
        len += digits + 1;
    }
    len
}
