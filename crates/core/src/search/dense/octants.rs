//! The grid split into eight, by whether each coordinate of a cell is even or odd.
//!
//! Each octant is a bitset of half the sides. A move changes the parity of one coordinate, so it
//! leads to another octant: to the same place there, or to the next along that axis.

use fearless_simd::{Simd, prelude::*, u8x64, u16x32, u32x16};

use crate::search::kernel::View;
use crate::vectors::{VECTOR, load};
use crate::{Position, Size, bits};

/// The bytes from an octant to the next, for a small grid and for a large one. A constant lets one
/// register address several. They are no multiples of a page, so that octants spread over the cache.
pub(super) const SMALL: usize = (2 << 10) + 9 * VECTOR;
pub(super) const LARGE: usize = (14 << 10) + 9 * VECTOR;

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
    /// [`SMALL`] or [`LARGE`].
    pub(super) stride: usize,
}

impl Octants {
    /// `None` if even [`LARGE`] is too little for them.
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
        let stride = [SMALL, LARGE].into_iter().find(|&it| len + 2 * margin + VECTOR <= it)?;
        Some(Self { row, level, used, len, longest_step, margin, stride })
    }

    /// The bytes before and after a group. They are never touched, but let the compiler see that any
    /// step stays in bounds: none is this long, since an octant has a margin of one step on either side.
    #[inline(always)]
    pub(super) fn padding(self) -> usize {
        self.stride.next_power_of_two() / 2
    }

    /// The bytes of a group: the four octants of one colour, by the parities of level and row. The
    /// column's follows.
    #[inline(always)]
    pub(super) fn group(self) -> usize {
        4 * self.stride + 2 * (self.padding() + VECTOR)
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
        self.padding() + octant * self.stride + self.margin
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
        let parts = &mut rows[..OCTANTS * 2 * self.stride];
        self.sort_rows(simd, view, parts);
        for (octant, rows) in parts.chunks_exact(2 * self.stride).enumerate() {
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
    fn sort_rows<S: Simd>(self, simd: S, view: &View<'_>, parts: &mut [u8]) {
        let Size { levels, rows, .. } = view.size;
        let step = view.row_step();
        let part = 2 * self.stride;
        for vector in 0..2 * self.len / VECTOR {
            for part in parts.chunks_exact_mut(part) {
                part.as_chunks_mut().0[vector] = [0; VECTOR];
            }
        }
        // What is stored after the rows at hand is zeros, and falls on rows that are still to come.
        for level in 0..levels {
            let from = &view.open[level * view.level_step()..];
            let (even, odd) = parts[level % 2 * 2 * part..][..2 * part].split_at_mut(part);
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
                    let word = bits::word_before(from, row * step + at, (row + 1) * step);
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
