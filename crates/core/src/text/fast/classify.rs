//! Turning a block of text into a bit for each cell.

use fearless_simd::{Simd, prelude::*, u8x32, u8x64};

use crate::bits;

/// What stands in the places of some cells, with the first in the lowest bit.
#[derive(Clone, Copy)]
pub(super) struct CellMasks {
    /// Each `.`.
    pub(super) open: u64,
    /// Each `.` or `#`.
    pub(super) plain: u64,
}

/// Classifies the first 64 bytes.
#[inline(always)]
pub(super) fn classify<S: Simd>(simd: S, text: &[u8]) -> CellMasks {
    classify_vector(u8x64::from_slice(simd, &text[..64]))
}

/// Classifies the first `count` bytes, at most 64, and maybe more.
#[inline(always)]
pub(super) fn classify_at_least<S: Simd>(simd: S, text: &[u8], count: usize) -> CellMasks {
    if count <= 32 {
        classify_vector(u8x32::from_slice(simd, &text[..32]))
    } else {
        classify(simd, text)
    }
}

/// Classifies the 32 bytes at even offsets. Also returns a bit for each that `separator` follows.
#[inline(always)]
pub(super) fn classify_pairs<S: Simd>(simd: S, text: &[u8], separator: u8) -> (CellMasks, u64) {
    let (low, high) = u8x64::from_slice(simd, &text[..64]).split();
    let (cells, separators) = low.deinterleave(high);
    (classify_vector(cells), separators.simd_eq(separator).to_bitmask())
}

#[inline(always)]
fn classify_vector<S: Simd, V: SimdInt<S, Element = u8>>(bytes: V) -> CellMasks {
    // Joining the masks as vectors instead makes the compiler go lane by lane on AVX2.
    let open = bytes.simd_eq(b'.').to_bitmask();
    CellMasks { open, plain: open | bytes.simd_eq(b'#').to_bitmask() }
}

/// Looks at the first `count` bytes, at most 64. Returns a bit for each that is `.`, and a bit for
/// each that is neither `.` nor `#`.
#[inline(always)]
pub(crate) fn open_cells<S: Simd>(simd: S, text: &[u8], count: usize) -> (u64, u64) {
    let cells = if text.len() >= 64 {
        classify(simd, text)
    } else {
        let mut block = [0; 64];
        block[..text.len()].copy_from_slice(text);
        classify(simd, &block)
    };
    (cells.open & bits::low(count), !cells.plain & bits::low(count))
}
