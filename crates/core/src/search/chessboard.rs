//! The cells coloured like a chessboard, so that every move changes the colour.

use crate::layout::Layout;
use crate::memory::Buffer;
use crate::{OutOfMemory, Position};

pub(super) fn is_black(position: Position) -> bool {
    (position.level + position.row + position.column).is_multiple_of(2)
}

/// A bit for each black cell, kept for as long as the layout stays the same.
#[derive(Debug, Default)]
pub(super) struct Chessboard {
    black: Buffer,
    painted: Option<Layout>,
}

impl Chessboard {
    /// The first `len` bytes of the bitset.
    pub(super) fn black(&mut self, layout: Layout, len: usize) -> Result<&[u8], OutOfMemory> {
        if self.painted != Some(layout) || self.black.len() < len {
            let (row, level) = (layout.row / 8, layout.level / 8);
            self.painted = None;
            self.black.reuse(len.max(2 * level))?;
            let black = &mut *self.black;
            for (cells, colour) in black.chunks_mut(level).zip([0x55, 0xaa]) {
                cells[..row].fill(colour);
                cells[row..level.min(2 * row)].fill(!colour);
                repeat(cells, 2 * row);
            }
            repeat(black, 2 * level);
            self.painted = Some(layout);
        }
        Ok(&self.black[..len])
    }
}

/// Fills the bytes with copies of the first `period`.
fn repeat(bytes: &mut [u8], mut period: usize) {
    while period < bytes.len() {
        bytes.copy_within(..period.min(bytes.len() - period), period);
        period *= 2;
    }
}
