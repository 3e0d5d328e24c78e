//! A byte for each node, with a bit for each way that leads on from it.
//!
//! Every cell is a node, unless the dungeon is drawn on a lattice, as mazes with walls one cell thick
//! are. The nodes of a lattice are every second cell along each axis. If no open cell is off it along
//! more than one axis, every other open cell is a passage between two nodes, with no way to a side.
//! A way then leads two cells at once, so the search has half as much to do, on a far smaller map.

use fearless_simd::{Simd, prelude::*, u8x64, u64x8};

use crate::memory::Buffer;
use crate::search::kernel::View;
use crate::vectors::VECTOR;
use crate::{OutOfMemory, Position, Size, bits};

/// Where the nodes are in the dungeon and in the map. Bits 0 to 5 of a node's byte are north, south,
/// west, east, up and down, as in [`Move::ALL`](crate::Move::ALL).
#[derive(Clone, Copy, Debug)]
pub(super) struct Map {
    /// The first node, if they form a lattice.
    pub(super) lattice: Option<Position>,
    /// From a node to the next by rows, by columns and by levels.
    pub(super) steps: [usize; 3],
    /// The bytes that drawing it needs.
    pub(super) len: usize,
}

impl Map {
    #[inline(always)]
    pub(super) fn new(view: &View<'_>, lattice: Option<Position>) -> Self {
        let (mut row, mut level, mut levels) =
            (view.layout.row, view.layout.level, view.size.levels);
        if lattice.is_some() {
            row /= if has_long_rows(view) { 2 } else { 1 };
            if !has_short_levels(view) {
                // An odd number of cache lines spreads the levels over the cache.
                level = ((view.size.rows.div_ceil(2) * row).div_ceil(64) | 1) * 64;
            }
            levels = levels.div_ceil(2);
        }
        Self { lattice, steps: [row, 1, level], len: levels * level + 8 * VECTOR }
    }

    /// The moves from a node to the next.
    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        if self.lattice.is_some() { 2 } else { 1 }
    }

    /// The byte of a cell, if it is a node.
    #[inline(always)]
    pub(super) fn index(&self, cell: Position) -> Option<usize> {
        let Position { level, row, column } = cell;
        let [row_step, _, level_step] = self.steps;
        match self.lattice {
            None => Some(level * level_step + row * row_step + column),
            Some(first) => (first == Position::new(level % 2, row % 2, column % 2))
                .then_some(level / 2 * level_step + row / 2 * row_step + column / 2),
        }
    }

    /// Writes the byte of every node. What is written past a row or a level is overwritten by the next.
    #[inline(always)]
    pub(super) fn draw<S: Simd>(&self, simd: S, view: &View<'_>, ways: &mut [u8]) {
        let Some(first) = self.lattice else {
            for (vector, bytes) in ways.as_chunks_mut::<{ 8 * VECTOR }>().0.iter_mut().enumerate() {
                let [even, odd] = pairs_of_ways::<S, 1>(simd, view, vector * VECTOR);
                let (even, odd) = (to_bytes(even), to_bytes(odd));
                for quarter in 0..4 {
                    let (low, high) = even[quarter].interleave(odd[quarter]);
                    low.store_array(&mut bytes.as_chunks_mut().0[2 * quarter]);
                    high.store_array(&mut bytes.as_chunks_mut().0[2 * quarter + 1]);
                }
            }
            return;
        };
        let Size { levels, rows, .. } = view.size;
        let (levels_at_once, rows_at_once, bytes) = if has_long_rows(view) {
            (2, 2, view.row_step())
        } else if has_short_levels(view) {
            (levels, rows, (levels - first.level) * view.level_step())
        } else {
            (2, rows, (rows - first.row) * view.row_step())
        };
        for level in (first.level..levels).step_by(levels_at_once) {
            for row in (first.row..rows).step_by(rows_at_once) {
                let from = level * view.level_step() + row * view.row_step();
                let to = level / 2 * self.steps[2] + row / 2 * self.steps[0];
                for at in (0..bytes).step_by(VECTOR) {
                    let [even, odd] = pairs_of_ways::<S, 2>(simd, view, from + at);
                    let bytes = to_bytes(if first.column == 0 { even } else { odd });
                    let room = ways[to + 4 * at..][..4 * VECTOR].as_chunks_mut().0;
                    for quarter in 0..4 {
                        bytes[quarter].store_array(&mut room[quarter]);
                    }
                }
            }
        }
    }
}

/// The first node of a lattice that holds the whole dungeon, if there is one. `scratch` gets the
/// union of the even levels and that of the odd ones.
#[inline(always)]
pub(super) fn first_node(
    view: &View<'_>,
    scratch: &mut Buffer,
) -> Result<Option<Position>, OutOfMemory> {
    let (mut levels, row_step, level_step) = (view.open, view.row_step(), view.level_step());
    if view.size.levels > 2 {
        scratch.reset(2 * level_step + 8)?;
        let unions = &mut **scratch;
        for pair in view.open[..view.len()].chunks(2 * level_step) {
            unions.iter_mut().zip(pair).for_each(|(union, cells)| *union |= cells);
        }
        levels = unions;
    }
    // A bit for each lattice that is still possible.
    let mut possible = u8::MAX;
    for level in 0..view.size.levels.min(2) {
        let mut unions = [0; 2];
        for row in 0..view.size.rows {
            let cells = &levels[level * level_step + row * row_step..];
            for at in (0..row_step).step_by(8) {
                unions[row % 2] |= bits::word_before(cells, at, row_step);
            }
        }
        for cell in 0..4 {
            let is_open = unions[cell / 2] & (u64::MAX / 3) << (cell % 2) != 0;
            possible &= if is_open { lattices_with(4 * level + cell) } else { u8::MAX };
        }
    }
    let first = possible.trailing_zeros() as usize;
    Ok((possible != 0).then_some(Position::new(first / 4, first / 2 % 2, first % 2)))
}

/// A bit for each lattice that a cell is off along at most one axis. Cells and lattices are numbered
/// by the parities of their level, row and column.
#[inline(always)]
fn lattices_with(cell: usize) -> u8 {
    1 << cell | 1 << (cell ^ 1) | 1 << (cell ^ 2) | 1 << (cell ^ 4)
}

/// Long rows of a lattice are drawn one by one. Short ones are drawn with the rows between them.
#[inline(always)]
fn has_long_rows(view: &View<'_>) -> bool {
    view.row_step() >= VECTOR / 2
}

/// Short levels, in turn, are drawn with the levels between them.
#[inline(always)]
fn has_short_levels(view: &View<'_>) -> bool {
    view.level_step() < VECTOR / 2
}

/// For the even and for the odd columns of the vector at byte `at`, and for each axis, two bits a
/// cell: whether `STRIDE` cells are open before it, and after it.
#[inline(always)]
fn pairs_of_ways<S: Simd, const STRIDE: u32>(
    simd: S,
    view: &View<'_>,
    at: usize,
) -> [[u64x8<S>; 3]; 2] {
    let (west, here) = (view.vector(simd, at.wrapping_sub(8)), view.vector(simd, at));
    let east = view.vector(simd, at + 8);
    let mut ways = [[u64x8::splat(simd, u64::MAX); 2]; 3];
    for distance in 1..STRIDE + 1 {
        ways[0][0] &= here << distance | west >> (64 - distance);
        ways[0][1] &= here >> distance | east << (64 - distance);
        for (axis, step) in [(1, view.row_step()), (2, view.level_step())] {
            ways[axis][0] &= view.vector(simd, at.wrapping_sub(distance as usize * step));
            ways[axis][1] &= view.vector(simd, at + distance as usize * step);
        }
    }
    let [x, y, z] = [zip(ways[0], 1), zip(ways[1], 1), zip(ways[2], 1)];
    [[y[0], x[0], z[0]], [y[1], x[1], z[1]]]
}

/// Joins the three pairs of bits of each node into a byte. A byte of the axes holds four nodes.
#[inline(always)]
fn to_bytes<S: Simd>([x, y, z]: [u64x8<S>; 3]) -> [u8x64<S>; 4] {
    let (low, high) = (zip([x, y], 2), zip([z, u64x8::splat(x.simd, 0)], 2));
    let ([first, third], [second, fourth]) = (zip([low[0], high[0]], 4), zip([low[1], high[1]], 4));
    let even = first.to_bytes().interleave(third.to_bytes());
    let odd = second.to_bytes().interleave(fourth.to_bytes());
    let ((a, b), (c, d)) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
    [a, b, c, d]
}

/// Cuts two vectors into fields of `width` bits, and puts each field beside its like from the other:
/// first the even fields, and then the odd.
#[inline(always)]
fn zip<S: Simd>([low, high]: [u64x8<S>; 2], width: u32) -> [u64x8<S>; 2] {
    let even = u64::MAX / ((1 << width) + 1);
    [low & even | (high & even) << width, low >> width & even | high & !even]
}
