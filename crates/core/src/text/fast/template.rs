//! Reading short rows by comparing them with rows of open cells and rows of rock, two at a time
//! where a vector holds two. Most of the text of judge-size cases passes through here.

use fearless_simd::{Simd, prelude::*, u8x64};

use super::{Lines, PREFETCH_BYTES};
use crate::bits;
use crate::layout::Layout;
use crate::prefetch::prefetch;

/// The longest row, with its line end, that a template takes.
pub(super) const LONGEST_LINE: usize = 64;

/// What two rows may look like, line ends included.
pub(super) struct Template<S: Simd> {
    all_open: u8x64<S>,
    all_rock: u8x64<S>,
    /// The lanes of the first row's cells.
    cells: u64,
    /// The bytes of a row in the text, and in the grid.
    text_step: usize,
    grid_step: usize,
}

impl<S: Simd> Template<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, columns: usize, lines: Lines, layout: Layout) -> Self {
        let splat = |byte: u8| u8x64::splat(simd, byte);
        let len = columns + lines.line_end;
        let lane = u8x64::from_fn(simd, |lane| lane as u8);
        let column = lane.min(lane - len as u8);
        let line_end = column.simd_eq(len as u8 - 1).select(splat(b'\n'), splat(b'\r'));
        let is_cell = column.simd_lt(columns as u8);
        Self {
            all_open: is_cell.select(splat(b'.'), line_end),
            all_rock: is_cell.select(splat(b'#'), line_end),
            cells: bits::low(columns),
            text_step: len,
            grid_step: layout.row / 8,
        }
    }

    /// Reads up to `rows` rows, and returns how many fitted.
    #[inline(always)]
    pub(super) fn read(&self, mut text: &[u8], mut grid: &mut [u8], rows: usize) -> usize {
        let pairs = if 2 * self.text_step <= LONGEST_LINE { rows / 2 } else { 0 };
        let paired = 2 * self.read_groups::<2>(&mut text, &mut grid, pairs);
        paired + self.read_groups::<1>(&mut text, &mut grid, rows - paired)
    }

    #[inline(always)]
    fn read_groups<const ROWS: usize>(
        &self,
        text: &mut &[u8],
        grid: &mut &mut [u8],
        groups: usize,
    ) -> usize {
        // Neither step is ever larger, but saying so spares the loop two checks of bounds.
        let (text_step, grid_step) =
            ((ROWS * self.text_step).min(64), (ROWS * self.grid_step).min(8));
        let lanes = bits::low(text_step);
        for taken in 0..groups {
            let (Some(block), Some(room)) = (text.first_chunk::<64>(), grid.first_chunk_mut())
            else {
                return taken;
            };
            prefetch(block, PREFETCH_BYTES);
            let block = u8x64::load_array_ref(self.all_open.simd, block);
            let (open, rock) = (
                block.simd_eq(self.all_open).to_bitmask(),
                block.simd_eq(self.all_rock).to_bitmask(),
            );
            if lanes & !(open | rock) != 0 {
                return taken;
            }
            let mut word = open & self.cells;
            if ROWS == 2 {
                word |= (open >> self.text_step & self.cells) << (8 * self.grid_step);
            }
            // The surplus bytes are zeros, and fall on later rows.
            *room = word.to_le_bytes();
            *text = &text[text_step..];
            *grid = &mut std::mem::take(grid)[grid_step..];
        }
        groups
    }
}
