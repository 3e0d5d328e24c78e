//! Cutting a grid into bricks of 512 cells, a cache line each.
//!
//! A brick is 8×8×8 where the dungeon allows, so that a front of any slope has many cells in each
//! brick that it crosses. In a thin dungeon it stretches along the long axes, and wastes little.
//! It is eight words, stacked along one axis; a word is a box of 64 cells.
//!
//! An axis of several bricks ends in rock, so a step off the dungeon always lands on rock. An axis
//! of one brick needs none: a step off it stays where it is.

use rayon::prelude::*;

use crate::memory::{Buffer, lengthen};
use crate::{Dungeon, OutOfMemory, Position, Size, bits};

pub(super) const BRICK_CELLS: usize = 512;
pub(super) const BRICK_BYTES: usize = BRICK_CELLS / 8;

/// The least of a grid that is worth cutting on another thread.
const PARALLEL_BYTES: usize = 1 << 17;

/// How one axis is laid out in words, in bricks and between bricks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Axis {
    side: usize,
    /// Log 2 of a brick's extent.
    brick_bits: u32,
    /// Log 2 of a word's extent. It is three less on the axis along which words are stacked.
    pub(super) word_bits: u32,
    /// Log 2 of the step to the next cell within a word.
    pub(super) shift: u32,
    bricks: usize,
    /// The step to the next brick, or zero if there is only one.
    pub(super) stride: usize,
}

impl Axis {
    /// What this coordinate adds to the index of a cell.
    #[inline(always)]
    fn offset(self, at: usize) -> usize {
        let in_brick = at & ((1 << self.brick_bits) - 1);
        let in_word = in_brick & ((1 << self.word_bits) - 1);
        (at >> self.brick_bits) * self.stride * BRICK_CELLS
            + (in_brick >> self.word_bits) * 64
            + (in_word << self.shift)
    }

    /// The steps back and forth from this coordinate within a brick.
    fn steps(self, at: usize) -> [isize; 2] {
        let extent = 1 << self.brick_bits;
        [at + extent - 1, at + extent + 1].map(|to| match self.stride == 0 && to / extent != 1 {
            true => 0,
            false => self.offset(to).cast_signed() - self.offset(at + extent).cast_signed(),
        })
    }

    /// The coordinates in one brick, as far as the dungeon has them.
    fn span(self, brick: usize) -> std::ops::Range<usize> {
        brick << self.brick_bits..self.side.min((brick + 1) << self.brick_bits)
    }

    pub(super) fn stacks_words(self) -> bool {
        self.word_bits < self.brick_bits
    }
}

#[derive(Debug, Default)]
pub(super) struct Tiling {
    /// Columns, rows and levels.
    pub(super) axes: [Axis; 3],
    /// The bricks of rock before the first one, and after the last.
    margin: usize,
    /// For each place in a brick, the steps to the six neighbours.
    steps: Vec<[isize; 6]>,
    /// The level and the row of each row in a brick, and the place where it begins.
    rows: Vec<(usize, usize, usize)>,
}

impl Tiling {
    pub(super) fn fit(&mut self, size: Size) -> Result<(), OutOfMemory> {
        let sides = [size.columns, size.rows, size.levels];
        if self.axes.map(|axis| axis.side) == sides {
            return Ok(());
        }
        lengthen(&mut self.steps, BRICK_CELLS)?;
        let mut brick_bits = [0; 3];
        for _ in 0..BRICK_CELLS.ilog2() {
            let is_covered = |axis: usize| sides[axis] <= 1 << brick_bits[axis];
            let shortest = (0..3).min_by_key(|&axis| (is_covered(axis), brick_bits[axis]));
            brick_bits[shortest.expect("three axes")] += 1;
        }
        let stacked = brick_bits.iter().rposition(|&bits| bits >= 3).expect("nine bits in all");

        let (mut shift, mut stride) = (0, 1);
        for (index, axis) in self.axes.iter_mut().enumerate() {
            let (side, brick_bits) = (sides[index], brick_bits[index]);
            let word_bits = brick_bits - if index == stacked { 3 } else { 0 };
            let bricks = if side <= 1 << brick_bits { 1 } else { (side >> brick_bits) + 1 };
            let step = if bricks == 1 { 0 } else { stride };
            *axis = Axis { side, brick_bits, word_bits, shift, bricks, stride: step };
            shift += word_bits;
            stride *= bricks;
        }
        self.margin = self.axes.iter().map(|axis| axis.stride).max().unwrap_or(0);

        let [columns, rows, levels] = self.axes;
        self.rows.clear();
        for level in levels.span(0) {
            for row in rows.span(0) {
                self.rows.push((level, row, levels.offset(level) + rows.offset(row)));
                let ([north, south], [up, down]) = (rows.steps(row), levels.steps(level));
                for column in columns.span(0) {
                    let [west, east] = columns.steps(column);
                    let place = levels.offset(level) + rows.offset(row) + columns.offset(column);
                    self.steps[place] = [west, east, north, south, up, down];
                }
            }
        }
        Ok(())
    }

    /// Whether the dungeon is one row of bricks, each much longer than it is thick.
    #[inline(always)]
    pub(super) fn is_rod(&self) -> bool {
        self.axes.iter().all(|axis| axis.stride == 0 || axis.brick_bits > 4 && self.margin == 1)
    }

    pub(super) fn index(&self, position: Position) -> usize {
        let [columns, rows, levels] = self.axes;
        self.margin * BRICK_CELLS
            + levels.offset(position.level)
            + rows.offset(position.row)
            + columns.offset(position.column)
    }

    #[inline(always)]
    pub(super) fn steps(&self) -> &[[isize; 6]; BRICK_CELLS] {
        self.steps.first_chunk().expect("a fitted tiling")
    }

    /// Fills both buffers with the dungeon's open cells, in bricks.
    pub(super) fn cut(
        &self,
        dungeon: &Dungeon,
        copies: [&mut Buffer; 2],
        parallel: bool,
    ) -> Result<(), OutOfMemory> {
        let line = self.axes[0].bricks * BRICK_BYTES;
        let (margin, len) =
            (self.margin * BRICK_BYTES, line * self.axes[1].bricks * self.axes[2].bricks);
        // Nothing ever sets a bit in a margin, but the margins of the last dungeon lay elsewhere.
        let [first, second] = copies.map(|copy| {
            copy.reuse(len + 2 * margin)?;
            copy[..margin].fill(0);
            copy[margin + len..].fill(0);
            Ok::<_, OutOfMemory>(&mut copy[margin..margin + len])
        });
        let (first, second) = (first?, second?);
        let cut_line = |(index, (first, second)): (usize, (&mut [u8], &mut [u8]))| {
            self.cut_line(dungeon, index, first);
            second.copy_from_slice(first);
        };
        if parallel && len >= 2 * PARALLEL_BYTES {
            let lines = first.par_chunks_mut(line).zip(second.par_chunks_mut(line));
            lines.enumerate().with_min_len(PARALLEL_BYTES.div_ceil(line)).for_each(cut_line);
        } else {
            first.chunks_mut(line).zip(second.chunks_mut(line)).enumerate().for_each(cut_line);
        }
        Ok(())
    }

    /// Fills one line of bricks along the columns.
    fn cut_line(&self, dungeon: &Dungeon, index: usize, line: &mut [u8]) {
        let [columns, rows, levels] = self.axes;
        let (grid, layout) = (&*dungeon.grid.bits, dungeon.grid.layout);
        let (level_span, row_span) =
            (levels.span(index / rows.bricks), rows.span(index % rows.bricks));
        let corner = layout.index(Position::new(level_span.start, row_span.start, 0));
        let inside = self
            .rows
            .iter()
            .filter(|&&(level, row, _)| level < level_span.len() && row < row_span.len());
        let rows =
            inside.map(|&(level, row, to)| (corner + level * layout.level + row * layout.row, to));
        line.fill(0);
        if (columns.brick_bits, columns.word_bits) == (3, 3) && !layout.is_compact {
            let (bricks, _) = line.as_chunks_mut::<BRICK_BYTES>();
            for (from, to) in rows {
                for (brick, &cells) in
                    bricks.iter_mut().zip(&grid[from / 8..][..columns.side.div_ceil(8)])
                {
                    brick[to / 8 % BRICK_BYTES] = cells;
                }
            }
            return;
        }
        let (words, width): (&mut [u64], _) =
            (bytemuck::cast_slice_mut(line), 1 << columns.word_bits);
        if layout.row == 8
            && columns.brick_bits <= 2
            && self.axes[1].word_bits >= 3
            && !layout.is_compact
        {
            for level in 0..level_span.len() {
                for row in (0..row_span.len()).step_by(8) {
                    let from = corner + level * layout.level + row * layout.row;
                    let cells = bits::field(grid, from, 8 * (row_span.len() - row).min(8));
                    let to = levels.offset(level) + self.axes[1].offset(row);
                    words[to / 64] |= close_up(cells, width) << (to % 64);
                }
            }
            return;
        }
        for column in (0..columns.side).step_by(width) {
            let (offset, count) = (columns.offset(column), width.min(columns.side - column));
            for (from, to) in rows.clone() {
                words[(to + offset) / 64] |=
                    bits::field(grid, from + column, count) << ((to + offset) % 64);
            }
        }
    }
}

/// Packs the lowest `width` bits of each byte together. The others must be clear.
#[inline(always)]
fn close_up(bytes: u64, width: usize) -> u64 {
    let pairs = (bytes & 0xff00_ff00_ff00_ff00) >> (8 - width) | bytes & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs & 0xffff_0000_ffff_0000) >> (16 - 2 * width) | pairs & 0x0000_ffff_0000_ffff;
    (fours & 0xffff_ffff_0000_0000) >> (32 - 4 * width) | fours & 0x0000_0000_ffff_ffff
}
