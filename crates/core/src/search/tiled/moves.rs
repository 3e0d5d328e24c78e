//! Moving the cells of a tile: shifts move them within it, and across its faces to its neighbours.

use fearless_simd::{Simd, prelude::*, u64x4};

use super::heading::Way;
use super::tiling::Tiling;

pub(super) type CellSteps = [[isize; 6]; 64];

/// The shifts and masks of a tiling. Each array has the columns, the rows and the levels, and a
/// fourth lane that moves nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moves {
    /// The shift from a cell to the next.
    step: [u64; 4],
    /// The shift from the first cells to the last.
    across: [u64; 4],
    /// The cells that have a next one within the tile.
    inner: [u64; 4],
    /// The first cells, if there are other tiles along this axis.
    first: [u64; 4],
    /// The step to the next tile.
    stride: [u64; 4],
}

/// Cells in up to four tiles, a lane each.
pub(super) struct Targets<S: Simd> {
    pub(super) tiles: u64x4<S>,
    pub(super) masks: u64x4<S>,
}

impl Moves {
    pub(super) fn new(tiling: &Tiling) -> Self {
        let mut moves = Self::default();
        for (lane, axis) in tiling.axes.into_iter().enumerate() {
            moves.step[lane] = axis.step();
            moves.across[lane] = axis.across();
            moves.inner[lane] = !(axis.first_cells() << axis.across());
            moves.first[lane] = if axis.stride == 0 { 0 } else { axis.first_cells() };
            moves.stride[lane] = axis.stride as u64;
        }
        moves
    }

    /// The neighbours of these cells within their own tile.
    #[inline(always)]
    pub(super) fn within(&self, mask: u64) -> u64 {
        let along = |axis: usize| {
            let (step, inner) = (self.step[axis], self.inner[axis]);
            (mask & inner) << step | mask >> step & inner
        };
        along(0) | along(1) | along(2)
    }

    /// The move along an axis to higher coordinates, or to lower ones.
    pub(super) fn way(&self, axis: usize, ascends: bool) -> Way {
        let [step, across] = [self.step[axis], self.across[axis]].map(|shift| shift as u32);
        let [inner, first, stride] = [self.inner[axis], self.first[axis], self.stride[axis]];
        if ascends {
            Way { inner, step, face: first << across, across: 64 - across, stride }
        } else {
            Way {
                inner: inner << step,
                step: 64 - step,
                face: first,
                across,
                stride: stride.wrapping_neg(),
            }
        }
    }

    /// For each cell of a tile, the steps to its neighbours, with cells counted tile by tile.
    pub(super) fn cell_steps(&self) -> CellSteps {
        let ways: [_; 6] = std::array::from_fn(|way| self.way(way / 2, way % 2 == 1));
        std::array::from_fn(|bit| ways.map(|way| way.step_from(bit as u32)))
    }

    /// The cells of a tile that touch a cell of the tiles before it or after it.
    #[inline(always)]
    pub(super) fn touching(&self, before: [u64; 3], after: [u64; 3]) -> u64 {
        let along = |axis: usize| {
            let (across, first) = (self.across[axis], self.first[axis]);
            before[axis] >> across & first | (after[axis] & first) << across
        };
        along(0) | along(1) | along(2)
    }

    /// All neighbours of these cells: in the three tiles before theirs and in that one itself, and
    /// in the three tiles after it.
    #[inline(always)]
    pub(super) fn neighbours<S: Simd>(&self, simd: S, tile: usize, mask: u64) -> [Targets<S>; 2] {
        let lanes = |lanes: &[u64; 4]| u64x4::from_slice(simd, lanes);
        let (step, across, inner) = (lanes(&self.step), lanes(&self.across), lanes(&self.inner));
        let (first, stride) = (lanes(&self.first), lanes(&self.stride));
        let (tile, mask) = (u64x4::splat(simd, tile as u64), u64x4::splat(simd, mask));

        // Two rotations leave the union of the three axes' moves in every lane.
        let mut within = (mask & inner) << step | mask >> step & inner;
        within |= within.rotate_elements_left::<2>();
        within |= within.slide_within_blocks::<1>(within);
        let own_lane = lanes(&[0, 0, 0, u64::MAX]);
        [
            Targets { tiles: tile - stride, masks: (mask & first) << across | within & own_lane },
            Targets { tiles: tile + stride, masks: mask >> across & first },
        ]
    }
}
