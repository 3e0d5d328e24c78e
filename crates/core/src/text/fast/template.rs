//! Reading short rows by comparing each with a row of open cells and a row of rock. Most of the text
//! of judge-size cases passes through this one loop.

use fearless_simd::{Simd, prelude::*};

use super::{Lines, PREFETCH_BYTES};
use crate::bits;
use crate::layout::Layout;
use crate::prefetch::prefetch;

/// What a row may look like, line end included. `BYTES` holds a bit for each lane of `V`.
pub(super) struct Template<S, V, const BYTES: usize> {
    all_open: V,
    all_rock: V,
    /// The lanes of the cells, and of the whole line.
    cells: u64,
    line: u64,
    text_step: usize,
    grid_step: usize,
    simd: S,
}

impl<S: Simd, V: SimdInt<S, Element = u8>, const BYTES: usize> Template<S, V, BYTES> {
    #[inline(always)]
    pub(super) fn new(simd: S, columns: usize, lines: Lines, layout: Layout) -> Self {
        let len = columns + lines.line_end;
        let lane = V::from_fn(simd, |lane| lane as u8);
        let is_last = lane.simd_eq(V::splat(simd, len as u8 - 1));
        let line_end = is_last.select(V::splat(simd, b'\n'), V::splat(simd, b'\r'));
        let is_cell = lane.simd_lt(V::splat(simd, columns as u8));
        Self {
            all_open: is_cell.select(V::splat(simd, b'.'), line_end),
            all_rock: is_cell.select(V::splat(simd, b'#'), line_end),
            cells: bits::low(columns),
            line: bits::low(len),
            // Neither is ever larger, but saying so spares the loop two checks of bounds.
            text_step: len.min(V::LEN),
            grid_step: (layout.row / 8).min(BYTES),
            simd,
        }
    }

    /// Reads up to `rows` rows, and returns how many fitted.
    #[inline(always)]
    pub(super) fn read(&self, mut text: &[u8], mut grid: &mut [u8], rows: usize) -> usize {
        for taken in 0..rows {
            if text.len() < V::LEN || grid.len() < BYTES {
                return taken;
            }
            prefetch(text, PREFETCH_BYTES);
            let row = V::from_slice(self.simd, &text[..V::LEN]);
            let (open, rock) = (row.simd_eq(self.all_open), row.simd_eq(self.all_rock));
            if self.line & !(open | rock).to_bitmask() != 0 {
                return taken;
            }
            // The surplus bytes are zeros, and fall on later rows.
            let word = (open.to_bitmask() & self.cells).to_le_bytes();
            *grid.first_chunk_mut::<BYTES>().expect("room") = *word.first_chunk().expect("a word");
            (text, grid) = (&text[self.text_step..], &mut grid[self.grid_step..]);
        }
        rows
    }
}
