//! The six moves among bricks of one shape: for a whole brick at once, and for a single cell.

use fearless_simd::{Simd, prelude::*, u64x4};

use super::shape::{AxisShift, BRICK_BITS, Brick, Shape};
use crate::bits::{self, low_byte, wrap_u32};
use crate::vectors::{BLOCK, load_block};

#[derive(Debug)]
#[repr(align(64))]
pub(super) struct Moves {
    /// For each set of [faces](Faces::touched_by), the steps to the bricks beyond them, side by side.
    pub(super) beyond: [[u32; 8]; 256],
    /// For each colour and each bit of a word, the steps to that cell's neighbours: in its pair,
    /// in the next pair, west, east, up and down.
    pub(super) cell_steps: [[[usize; 6]; 64]; 2],
    pub(super) shape: Shape,
    /// By the colour that gains cells.
    pub(super) dilations: [Dilation; 2],
    pub(super) faces: [Faces; 2],
}

/// How the cells of one colour are entered.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dilation {
    shifts: [AxisShift; 2],
    pub(super) strides: [usize; 2],
    slice_bytes: usize,
    /// Whether the bricks are cubes, with several along the columns and the levels.
    has_cubes: bool,
    first_rows: u64,
}

/// The cells of one colour on the faces of a brick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Faces {
    /// Those of any word, for the two faces by columns and the two by levels.
    sides: [u64; 4],
    /// Those of the first word and of the last, for the faces by rows.
    rows: Brick,
}

impl Moves {
    pub(super) fn new(shape: Shape) -> Self {
        let (shifts, slice) = (shape.shifts(), shape.slice_bits());
        let first_rows = [0, 1].map(|colour| shape.first_rows(colour));
        let strides = shape.strides();
        let has_rows = if shape.rows.count > 1 { bits::low(slice) } else { 0 };
        let [a, b] = strides.map(bits::to_u32);
        let by_face = [a.wrapping_neg(), a, b.wrapping_neg(), b, u32::MAX, 0, 0, 1];
        let mut beyond = [[0; 8]; 256];
        for faces in 1..256usize {
            let last = faces.ilog2() as usize;
            beyond[faces] = beyond[faces ^ 1 << last];
            beyond[faces][faces.count_ones() as usize - 1] = by_face[last];
        }
        let cell_steps = |first_rows: u64, bit: usize| {
            let [[west, east], [up, down]] = [0, 1].map(|axis| {
                let AxisShift { step, across, first, last, .. } = shifts[axis];
                // Along an axis of one brick, a step leaves the dungeon.
                let out = if strides[axis] > 0 { strides[axis] } else { shape.len } * BRICK_BITS
                    - across as usize;
                [first, last].map(|face| if face >> bit & 1 != 0 { out } else { step as usize })
            });
            let by_row = if first_rows >> bit & 1 != 0 { slice.wrapping_neg() } else { slice };
            [0, by_row, west.wrapping_neg(), east, up.wrapping_neg(), down]
        };
        Self {
            beyond,
            cell_steps: first_rows.map(|rows| std::array::from_fn(|bit| cell_steps(rows, bit))),
            shape,
            dilations: first_rows.map(|first_rows| Dilation {
                shifts,
                strides,
                slice_bytes: slice / 8,
                has_cubes: [shape.columns, shape.levels]
                    .iter()
                    .all(|it| it.extent == 8 && it.count > 1),
                first_rows,
            }),
            faces: first_rows.map(|it| Faces {
                sides: bytemuck::cast(shifts.map(|shift| shift.faces)),
                rows: [it & has_rows, 0, 0, !it & has_rows << (64 - slice)],
            }),
        }
    }

    /// The bricks that hold the neighbours of a cell. Some may lie outside the dungeon.
    pub(super) fn bricks_around(&self, colour: usize, cell: usize) -> [u32; 6] {
        self.cell_steps[colour][cell % 64]
            .map(|step| wrap_u32(cell.wrapping_add(step) / BRICK_BITS))
    }
}

impl Dilation {
    /// The same, with constants that spare some instructions, if it has cubes.
    #[inline(always)]
    pub(super) fn of_cubes(self) -> Option<Self> {
        const fn shift(step: u32, first: u64) -> AxisShift {
            let last = first << (7 * step);
            AxisShift { step, across: 7 * step, first, last, faces: [first, last] }
        }
        let shifts = [shift(1, u64::MAX / 0xff), shift(8, 0xff)];
        self.has_cubes.then_some(Self { shifts, slice_bytes: 8, ..self })
    }

    /// The `len` bricks from `first` on, and the same moved by each step. With one length for
    /// all, one check of a brick's number serves for them all.
    #[inline(always)]
    pub(super) fn around(self, from: &[Brick], first: usize, len: usize) -> [&[[u8; BLOCK]]; 7] {
        let bytes: &[u8] = bytemuck::cast_slice(from);
        let at = |offset: usize| &bytes[offset..].as_chunks().0[..len];
        let (here, a) = (BLOCK * first, self.slice_bytes);
        let (b, c) = (BLOCK * self.strides[0], BLOCK * self.strides[1]);
        [
            at(here),
            at(here - a),
            at(here + a),
            at(here - b),
            at(here + b),
            at(here - c),
            at(here + c),
        ]
    }

    /// The cells of a brick that have a neighbour in those [around](Self::around) it.
    #[inline(always)]
    pub(super) fn neighbours<S: Simd>(
        self,
        simd: S,
        around: [&[[u8; BLOCK]]; 7],
        brick: usize,
    ) -> u64x4<S> {
        let get = |step: usize| load_block(simd, &around[step][brick], 0);
        // One neighbour by a row is in the same bit, and the other in the slice before or after.
        let here = get(0);
        let mut cells = here | get(1) & self.first_rows | get(2) & !self.first_rows;
        for axis in 0..2 {
            let AxisShift { step, across, first, last, faces } = self.shifts[axis];
            cells |= (here << step & !first | get(3 + 2 * axis) >> across & faces[0])
                | (here >> step & !last | get(4 + 2 * axis) << across & faces[1]);
        }
        cells
    }
}

impl Faces {
    /// A bit for each face that these cells lie on, and one if there are any.
    #[inline(always)]
    pub(super) fn touched_by<S: Simd>(self, simd: S, cells: &Brick) -> u8 {
        let lanes = |lanes: &[u64; 4]| u64x4::from_slice(simd, lanes);
        let union = u64x4::splat(simd, cells[0] | cells[1] | cells[2] | cells[3]);
        let sides = union & lanes(&self.sides);
        let rows = lanes(cells) & lanes(&self.rows) | union & lanes(&[0, u64::MAX, 0, 0]);
        !low_byte(sides.simd_eq(0).to_bitmask() | rows.simd_eq(0).to_bitmask() << 4)
    }
}
