//! A byte for each cell, with a bit for each way that leads on from it.
//!
//! In a maze drawn with walls one cell thick, and in most corridors, all bends and junctions lie
//! on one colour of the chessboard. A route then passes straight through every cell of the other
//! colour, so a way can lead two cells at once, and the search has half as much to do.

use fearless_simd::{Simd, mask8x64, prelude::*, u8x64, u64x8};

use crate::OutOfMemory;
use crate::memory::Buffer;
use crate::search::chessboard::Chessboard;
use crate::search::kernel::View;
use crate::vectors::{VECTOR, load};

#[derive(Debug, Default)]
pub(super) struct Map {
    /// The grid with rock before and after it.
    open: Buffer,
    /// Bits 0 to 5 are west, east, north, south, up and down.
    pub(super) ways: Buffer,
}

/// How far a way leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stride {
    Single,
    /// Two cells, between black cells or between white ones.
    Double {
        on_black: bool,
    },
}

/// The padded grid, for looking at the neighbours of 512 cells at a time.
#[derive(Clone, Copy)]
struct Padded<'a> {
    bytes: &'a [u8],
    margin: usize,
    row: usize,
    level: usize,
}

impl Padded<'_> {
    #[inline(always)]
    fn cells<S: Simd>(self, simd: S, at: usize) -> u64x8<S> {
        load(simd, &self.bytes[at..])
    }

    /// For each way, the cells of a vector that have an open cell `distance` along it.
    #[inline(always)]
    fn around<S: Simd>(self, simd: S, vector: usize, distance: u32) -> [u64x8<S>; 6] {
        let at = self.margin + vector * VECTOR;
        let (here, row, level) =
            (self.cells(simd, at), self.row * distance as usize, self.level * distance as usize);
        [
            here << distance | self.cells(simd, at - 8) >> (64 - distance),
            here >> distance | self.cells(simd, at + 8) << (64 - distance),
            self.cells(simd, at - row),
            self.cells(simd, at + row),
            self.cells(simd, at - level),
            self.cells(simd, at + level),
        ]
    }

    #[inline(always)]
    fn stride<S: Simd>(self, simd: S, black: &[[u8; VECTOR]]) -> Stride {
        let (mut on_black, mut on_white) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
        for (vector, black) in black.iter().enumerate() {
            let [west, east, north, south, up, down] = self.around(simd, vector, 1);
            let (x, y, z) = (west | east, north | south, up | down);
            let bends = (x & y | x & z | y & z) & self.cells(simd, self.margin + vector * VECTOR);
            on_black |= bends & load(simd, black);
            on_white |= bends & !load(simd, black);
        }
        match (on_black.simd_ne(0).any_true(), on_white.simd_ne(0).any_true()) {
            (true, true) => Stride::Single,
            (on_black, _) => Stride::Double { on_black },
        }
    }
}

impl Map {
    #[inline(always)]
    pub(super) fn draw<S: Simd>(
        &mut self,
        simd: S,
        view: &View<'_>,
        board: &mut Chessboard,
    ) -> Result<Stride, OutOfMemory> {
        let (row, level) = (view.row_step(), view.level_step());
        let len = view.len().next_multiple_of(VECTOR);
        let margin = (2 * level).next_multiple_of(VECTOR);
        self.open.reset(len + 2 * margin)?;
        self.open[margin..][..len].copy_from_slice(&view.open[..len]);
        self.ways.reuse(len * 8)?;

        let padded = Padded { bytes: &self.open, margin, row, level };
        let black = board.black(view.layout, len)?.as_chunks().0;
        let stride = padded.stride(simd, black);
        for (vector, bytes) in self.ways.as_chunks_mut::<{ 8 * VECTOR }>().0.iter_mut().enumerate()
        {
            let mut open = padded.around(simd, vector, 1);
            if let Stride::Double { on_black } = stride {
                // Nobody will look at a level that has only cells to pass through.
                let stops = load(simd, &black[vector]) ^ if on_black { 0 } else { u64::MAX };
                if !(stops & padded.cells(simd, margin + vector * VECTOR)).simd_ne(0).any_true() {
                    continue;
                }
                for (near, far) in open.iter_mut().zip(padded.around(simd, vector, 2)) {
                    *near &= far;
                }
            }
            for (word, bytes) in bytes.as_chunks_mut::<VECTOR>().0.iter_mut().enumerate() {
                let mut ways = u8x64::splat(simd, 0);
                for (way, open) in open.iter().enumerate() {
                    ways = mask8x64::from_bitmask(simd, open[word]).select(ways + (1 << way), ways);
                }
                ways.store_array(bytes);
            }
        }
        Ok(stride)
    }
}
