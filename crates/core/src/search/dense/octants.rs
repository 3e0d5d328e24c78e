//! The grid split into eight, by whether each coordinate of a cell is even or odd.
//!
//! Each octant is a bitset of half the sides. A move changes the parity of one coordinate, so it
//! leads to another octant: to the same place there, or to the next along that axis.

use fearless_simd::{Simd, prelude::*, u8x64, u16x32, u32x16};

use crate::search::kernel::View;
use crate::vectors::{VECTOR, load};
use crate::{Position, Size, bits};

/// The bytes from an octant to the next. It is constant, so that one register addresses several,
/// and no multiple of a page, so that they spread over the cache.
pub(super) const STRIDE: usize = 8192 + 9 * VECTOR;

/// The four octants of one colour, by the parities of level and row. The column's follows.
pub(super) const GROUP: usize = 4 * STRIDE;

/// The colour of a cell on a chessboard. Every move changes it.
#[inline(always)]
pub(super) fn is_black(cell: Position) -> bool {
    (cell.level + cell.row + cell.column).is_multiple_of(2)
}

/// The layout of every octant, in bytes. As in the grid, rock ends each row and each level.
#[derive(Clone, Copy)]
pub(super) struct Octants {
    pub(super) row: usize,
    pub(super) level: usize,
    /// The bytes that hold cells.
    pub(super) used: usize,
    /// Those, up to a multiple of [`VECTOR`].
    pub(super) len: usize,
    /// The longest step that can lead to a cell.
    pub(super) longest_step: usize,
    /// The zeros before and after it, so that every step stays in bounds.
    pub(super) margin: usize,
}

impl Octants {
    /// `None` if they do not fit in [`STRIDE`].
    #[inline(always)]
    pub(super) fn of(view: &View<'_>) -> Option<Self> {
        let row = view.row_step().div_ceil(2);
        let tight = (view.size.rows / 2 + 1) * row;
        let aligned = tight.next_multiple_of(VECTOR / 2);
        let level = if aligned - tight <= tight / 8 { aligned } else { tight };
        let used = view.size.levels.div_ceil(2) * level;
        let len = used.next_multiple_of(VECTOR);
        let longest_step = if view.size.levels > 1 { level } else { row };
        let margin = longest_step.next_multiple_of(VECTOR);
        (len + 2 * margin + VECTOR <= STRIDE).then_some(Self {
            row,
            level,
            used,
            len,
            longest_step,
            margin,
        })
    }

    /// Where the octant of a cell begins in its group, and the cell's bit in that.
    #[inline(always)]
    pub(super) fn locate(self, cell: Position) -> (usize, usize) {
        let Position { level, row, column } = cell;
        let byte = level / 2 * self.level + row / 2 * self.row;
        (self.begin(level % 2 * 2 + row % 2), 8 * byte + column / 2)
    }

    #[inline(always)]
    pub(super) fn begin(self, octant: usize) -> usize {
        octant * STRIDE + self.margin
    }

    /// Fills the groups of black and of white open cells. `rows` is scratch space.
    #[inline(always)]
    pub(super) fn split<S: Simd, const OCTANTS: usize>(
        self,
        simd: S,
        view: &View<'_>,
        [black, white]: [&mut [u8]; 2],
        rows: &mut [u8],
    ) {
        let parts = &mut rows.as_chunks_mut().0[..OCTANTS];
        self.sort_rows(simd, view, parts);
        for (octant, rows) in parts.iter().enumerate() {
            let first = Position::new(octant / 2, octant % 2, 0);
            let [even, odd] = if is_black(first) {
                [&mut *black, &mut *white]
            } else {
                [&mut *white, &mut *black]
            };
            let [even, odd] =
                [even, odd].map(|it| it[self.begin(octant)..][..self.len].as_chunks_mut().0);
            for ((both, even), odd) in
                rows.as_chunks::<{ 2 * VECTOR }>().0.iter().zip(even).zip(odd)
            {
                let [low, high] =
                    [unzip_bits(simd, &both[..VECTOR]), unzip_bits(simd, &both[VECTOR..])];
                let (even_bits, odd_bits) = low.deinterleave(high);
                even_bits.store_array(even);
                odd_bits.store_array(odd);
            }
        }
    }

    /// Sorts the rows by the parities of level and row. They get twice the steps of an octant.
    #[inline(always)]
    fn sort_rows<S: Simd>(self, simd: S, view: &View<'_>, parts: &mut [[u8; 2 * STRIDE]]) {
        let Size { levels, rows, .. } = view.size;
        let step = view.row_step();
        for vector in 0..2 * self.len / VECTOR {
            parts.iter_mut().for_each(|part| part.as_chunks_mut().0[vector] = [0; VECTOR]);
        }
        // What is stored after the rows at hand is zeros, and falls on rows that are still to come.
        for level in 0..levels {
            let from = &view.open[level * view.level_step()..];
            let [even, odd] = &mut parts.as_chunks_mut().0[level % 2];
            let [even, odd] =
                [&mut even[level / 2 * 2 * self.level..], &mut odd[level / 2 * 2 * self.level..]];
            if matches!(step, 1 | 2 | 4) {
                for at in (0..rows * step).step_by(VECTOR) {
                    let [first, second] = deal_rows(simd, &from[at..], rows * step - at, step);
                    let to = if step == 1 { at } else { at / 2 };
                    first.store_slice(&mut even[to..][..VECTOR]);
                    second.store_slice(&mut odd[to..][..VECTOR]);
                }
                continue;
            }
            for row in 0..rows {
                let to = &mut (if row % 2 == 0 { &mut *even } else { &mut *odd })
                    [row / 2 * 2 * self.row..];
                for at in (0..step).step_by(8) {
                    let word = bits::word(from, row * step + at) & bits::low(8 * (step - at));
                    to[at..at + 8].copy_from_slice(&word.to_le_bytes());
                }
            }
        }
    }
}

/// The even rows and the odd rows of a vector, of which `len` bytes count. Rows of one byte get two.
#[inline(always)]
fn deal_rows<S: Simd>(simd: S, bytes: &[u8], len: usize, step: usize) -> [u8x64<S>; 2] {
    const ONES_THEN_ZEROS: [[u8; VECTOR]; 2] = [[u8::MAX; VECTOR], [0; VECTOR]];
    let counted = load(simd, &ONES_THEN_ZEROS.as_flattened()[VECTOR.saturating_sub(len)..]);
    let rows = load(simd, bytes) & counted;
    match step {
        1 => {
            let pairs: u16x32<S> = rows.bitcast();
            [(pairs & 0xff).bitcast(), (pairs >> 8).bitcast()]
        }
        2 => {
            let (even, odd) = rows.bitcast::<u16x32<S>>().deinterleave(u16x32::splat(simd, 0));
            [even.bitcast(), odd.bitcast()]
        }
        _ => {
            let (even, odd) = rows.bitcast::<u32x16<S>>().deinterleave(u32x16::splat(simd, 0));
            [even.bitcast(), odd.bitcast()]
        }
    }
}

/// Sorts each 16 bits into a byte of the even ones and a byte of the odd ones.
///
/// Each step swaps the two middle quarters of a field: of 4 bits, then of 8, then of 16.
#[inline(always)]
fn unzip_bits<S: Simd>(simd: S, bytes: &[u8]) -> u8x64<S> {
    let mut lanes: u16x32<S> = u8x64::from_slice(simd, bytes).bitcast();
    for (shift, second_quarters) in [(1, 0x2222), (2, 0x0c0c), (4, 0x00f0)] {
        let differing = (lanes ^ lanes >> shift) & second_quarters;
        lanes ^= differing | differing << shift;
    }
    lanes.bitcast()
}
