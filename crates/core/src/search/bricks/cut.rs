//! Cutting a grid into bricks.

use std::iter::zip;
use std::ops::{BitAnd, BitXor, Shl, Shr};

use fearless_simd::{prelude::*, u64x4};
use rayon::prelude::*;

use super::shape::{Brick, Shape};
use crate::bits;
use crate::search::kernel::View;
use crate::vectors::vectorised;

/// A layer of bricks, the word of the grid's rows at which the part begins, and both its colours.
type Part<'a> = (usize, usize, [&'a mut [Brick]; 2]);
type CutPart = fn(&View<'_>, &Shape, Part<'_>);

/// Fills a bitset with the open cells, and leaves its margins alone. Threads take parts of
/// `part_bricks` bricks or more.
pub(super) fn cut(view: &View<'_>, shape: &Shape, part_bricks: usize, open: &mut [Brick]) {
    let [black, white] =
        open.get_disjoint_mut([shape.bricks(0), shape.bricks(1)]).expect("a bitset");
    let last = shape.len - 1;
    (black[last], white[last]) = ([0; 4], [0; 4]);
    // A word from each row of the grid fills a strip of bricks.
    let (layer, strip, cut_part): (_, _, CutPart) = match shape.axes {
        [_, _, 2] => (
            shape.levels.stride,
            64 / shape.columns.extent * shape.columns.stride,
            match shape.columns.extent {
                2 => cut_part::<32>,
                4 => cut_part::<16>,
                8 => cut_part::<8>,
                16 => cut_part::<4>,
                32 => cut_part::<2>,
                _ => cut_part::<1>,
            },
        ),
        _ => (
            shape.columns.stride,
            64 / shape.rows.extent,
            match shape.slice_bits() {
                8 => cut_transposed::<8>,
                16 => cut_transposed::<16>,
                32 => cut_transposed::<32>,
                _ => cut_transposed::<64>,
            },
        ),
    };
    let words = part_bricks.div_ceil(strip);
    let layers = black[..last].chunks_mut(layer).zip(white.chunks_mut(layer)).enumerate();
    let parts = layers.flat_map(|(layer, (black, white))| {
        let parts = black.chunks_mut(words * strip).zip(white.chunks_mut(words * strip));
        parts.enumerate().map(move |(part, (black, white))| (layer, part * words, [black, white]))
    });
    if view.machine.parallel && shape.len > 2 * part_bricks {
        parts.par_bridge().for_each(|part| cut_part(view, shape, part));
    } else {
        parts.for_each(|part| cut_part(view, shape, part));
    }
}

/// Fills bricks of one layer, from a word of the grid's rows on. A word of theirs has `N` pairs.
fn cut_part<const N: usize>(
    view: &View<'_>,
    shape: &Shape,
    (layer, first_word, [black, white]): Part<'_>,
) {
    let Shape { rows, columns, levels, .. } = *shape;
    let [to_level, to_row] = [0, 1].map(|axis| starts_along(view, shape.axes[axis]));
    vectorised!(view.machine, simd => for line in 0..rows.count {
        // For each pair of a word, and each word of a brick, where its two rows begin.
        let mut starts = [[[0; 4]; 2]; N];
        for (pair, starts) in starts.iter_mut().enumerate() {
            let level = layer * levels.extent + (pair & (levels.extent - 1));
            let row = line * rows.extent + 2 * (pair >> levels.extent.trailing_zeros());
            for at in 0..8 {
                let row = row + at / 2 * rows.extent / 4 + at % 2;
                starts[at % 2][at / 2] = to_level(level) + to_row(row);
            }
        }
        let strips = (line..black.len()).step_by(N * columns.stride);
        for (word, first_brick) in (first_word..).zip(strips) {
            let inside = bits::low(columns.side.saturating_sub(64 * word).min(64));
            let mut matrices = [[u64x4::splat(simd, 0); N]; 2];
            for (row, matrix) in matrices.iter_mut().enumerate() {
                for (cells, starts) in matrix.iter_mut().zip(&starts) {
                    let get = |lane: usize| view.word(starts[row][lane] + 8 * word);
                    *cells = u64x4::from_slice(simd, &[get(0), get(1), get(2), get(3)]) & inside;
                }
                for halving in 1..N.ilog2() + 1 {
                    exchange(matrix, N >> halving, 64 >> halving);
                }
            }
            let first_rows = shape.first_rows(0);
            let bricks = (first_brick..black.len()).step_by(columns.stride);
            for (index, brick) in (0..N).zip(bricks) {
                let [first, second] = [matrices[0][index], matrices[1][index]];
                (first & first_rows | second & !first_rows).store_array(&mut black[brick]);
                (second & first_rows | first & !first_rows).store_array(&mut white[brick]);
            }
        }
    })
}

/// The same if the bricks' rows are the grid's columns. A layer is a line of bricks along them,
/// and each of the `N` bits of a slice comes from another row of the grid.
fn cut_transposed<const N: usize>(
    view: &View<'_>,
    shape: &Shape,
    (layer, first_word, [black, white]): Part<'_>,
) {
    let Shape { rows, columns, levels, .. } = *shape;
    let [to_level, to_column] = [0, 2].map(|axis| starts_along(view, shape.axes[axis]));
    let starts: [usize; N] = std::array::from_fn(|bit| {
        let level = layer / columns.count * levels.extent + bit / columns.extent;
        let column = layer % columns.count * columns.extent + bit % columns.extent;
        to_level(level) + to_column(column)
    });
    let (first_rows, index_bits) = (shape.first_rows(0), N.ilog2() - 1);
    let strips =
        zip(black.as_flattened_mut().chunks_mut(N / 2), white.as_flattened_mut().chunks_mut(N / 2));
    vectorised!(view.machine, _ => for (word, (black, white)) in (first_word..).zip(strips) {
        let inside = bits::low(rows.side.saturating_sub(64 * word).min(64));
        let mut matrix = starts.map(|start| view.word(start + 8 * word) & inside);
        // Each exchange swaps a bit of a cell's place in its word with a bit of the word's number.
        // In the end the low bits of the place are the row, and the high ones the pair of columns.
        // The two columns of a pair are in neighbouring words, and those are in a rotated order.
        exchange(&mut matrix, 1, 1);
        for bit in 1..6 {
            exchange(&mut matrix, 2 << ((bit - 1) % index_bits), 1 << bit);
        }
        for (at, (black, white)) in zip(black, white).enumerate() {
            let rotated = at << (5 % index_bits);
            let pair = 2 * ((rotated | rotated >> index_bits) % (N / 2));
            *black = matrix[pair] & first_rows | matrix[pair + 1] & !first_rows;
            *white = matrix[pair + 1] & first_rows | matrix[pair] & !first_rows;
        }
    })
}

/// The bytes up to each of the grid's levels or rows. They lead outside it where it has no such one.
#[inline(always)]
fn starts_along(view: &View<'_>, axis: usize) -> impl Fn(usize) -> usize {
    let (side, step) = (view.size.sides()[axis], [view.level_step(), view.row_step()][axis]);
    let outside = view.open.len();
    move |at| if at < side { at * step } else { outside }
}

/// A step of a transposition: the odd fields of `width` bits in a word change places with the even
/// ones in the word that lies `apart` after it.
#[inline(always)]
fn exchange<T, const N: usize>(matrix: &mut [T; N], apart: usize, width: u32)
where
    T: Copy
        + BitXor<Output = T>
        + BitAnd<u64, Output = T>
        + Shl<u32, Output = T>
        + Shr<u32, Output = T>,
{
    let even = u64::MAX / ((1 << width) + 1);
    for first in 0..N {
        if first & apart == 0 {
            let swapped = (matrix[first] >> width ^ matrix[first | apart]) & even;
            matrix[first] = matrix[first] ^ swapped << width;
            matrix[first | apart] = matrix[first | apart] ^ swapped;
        }
    }
}
