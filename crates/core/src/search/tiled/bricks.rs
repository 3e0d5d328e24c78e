//! A wide front, as a list of bricks with a bit for each of its cells in them.
//!
//! All the cells of a brick take their step at once: shifts move them within it, and what would
//! leave by a face is handed to the brick behind that face. It costs about as much per brick as a
//! narrow front does for two cells.

use fearless_simd::{Simd, prelude::*, u64x8};

use super::side::Limits;
use super::tiling::{Axis, BRICK_CELLS, Tiling};
use crate::memory::lengthen;
use crate::prefetch::prefetch;
use crate::{OutOfMemory, bits};

/// The bricks that move together. Their parcels fit in the first-level cache.
const BLOCK: usize = 32;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Brick([u64; 8]);

/// The bricks of one front, each once, and their cells.
#[derive(Debug, Default)]
pub(super) struct List {
    numbers: Vec<usize>,
    cells: Vec<Brick>,
    len: usize,
}

impl List {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    fn make_room(&mut self, bricks: usize) -> Result<(), OutOfMemory> {
        lengthen(&mut self.numbers, bricks)?;
        lengthen(&mut self.cells, bricks)
    }

    pub(super) fn copy_from(&mut self, other: &Self) -> Result<(), OutOfMemory> {
        self.make_room(other.len)?;
        self.numbers[..other.len].copy_from_slice(&other.numbers[..other.len]);
        self.cells[..other.len].copy_from_slice(&other.cells[..other.len]);
        self.len = other.len;
        Ok(())
    }

    /// The number of each brick, and its cells less those that are rock or seen.
    #[inline(always)]
    pub(super) fn unseen(&self, unseen: &[u8]) -> impl Iterator<Item = (usize, [u64; 8])> {
        let unseen: &[[u64; 8]] = bytemuck::cast_slice(unseen);
        self.numbers[..self.len].iter().zip(&self.cells).map(|(&number, Brick(cells))| {
            (number, std::array::from_fn(|word| cells[word] & unseen[number][word]))
        })
    }
}

/// What a front of bricks needs in order to move.
///
/// It goes a block of bricks at a time: first each posts parcels of cells to its neighbours, then
/// the parcels are sorted into the next front. Neither loop has a branch to mispredict.
#[derive(Debug, Default)]
pub(super) struct Mover {
    parcels: List,
    next: List,
    /// For each brick of the grid, one more than `base` plus its place in the next front. The base
    /// grows with each front, so older entries lapse by themselves.
    places: Vec<u32>,
    base: u32,
    /// The highest entry so far, which is the next base even if a front is abandoned half made.
    top: u32,
}

impl Mover {
    /// Begins the next front, in a grid of so many bricks.
    #[inline(always)]
    fn begin(&mut self, bricks: usize) -> Result<(), OutOfMemory> {
        lengthen(&mut self.places, bricks)?;
        self.parcels.make_room(7 * BLOCK)?;
        self.next.clear();
        self.base = self.top;
        let most = u32::try_from(bricks + 1).map_err(|_| OutOfMemory)?;
        if self.base.checked_add(most).is_none() {
            self.places.fill(0);
            (self.base, self.top) = (0, 0);
        }
        Ok(())
    }

    /// Adds the first `count` parcels to the next front.
    #[inline(always)]
    fn deliver<S: Simd>(&mut self, simd: S, count: usize) -> Result<(), OutOfMemory> {
        let mut len = self.next.len;
        self.next.make_room(len + count)?;
        let (numbers, cells) =
            (&mut self.next.numbers[..len + count], &mut self.next.cells[..len + count]);
        let (places, first) = (self.places.as_mut_slice(), self.base + 1);
        for (&number, parcel) in self.parcels.numbers[..count].iter().zip(&self.parcels.cells) {
            let known = places[number].wrapping_sub(first) as usize;
            let (is_new, place) = (known >= len, known.min(len));
            // A new brick is merged with itself rather than with a line that is not in the cache.
            let earlier = std::hint::select_unpredictable(is_new, parcel, &cells[place]);
            let merged =
                u64x8::load_array_ref(simd, &parcel.0) | u64x8::load_array_ref(simd, &earlier.0);
            (numbers[place], cells[place]) = (number, Brick(merged.to_array()));
            places[number] = first + place as u32;
            len += usize::from(is_new);
        }
        (self.next.len, self.top) = (len, self.base + len as u32);
        Ok(())
    }

    /// Puts cells of a grid of so many bricks into a list.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(
        &mut self,
        simd: S,
        cells: &[usize],
        bricks: usize,
        list: &mut List,
    ) -> Result<(), OutOfMemory> {
        self.begin(bricks)?;
        for block in cells.chunks(BLOCK) {
            for (index, &cell) in block.iter().enumerate() {
                self.parcels.numbers[index] = cell / BRICK_CELLS;
                self.parcels.cells[index] = Brick::default();
                self.parcels.cells[index].0[cell % BRICK_CELLS / 64] = 1 << (cell % 64);
            }
            self.deliver(simd, block.len())?;
        }
        std::mem::swap(list, &mut self.next);
        Ok(())
    }

    /// Visits fronts within the limits. Returns whether the last had a cell in the other's ball.
    #[inline(always)]
    pub(super) fn advance<S: Simd, const WATCH: bool>(
        &mut self,
        faces: &Faces<S>,
        list: &mut List,
        unseen: &mut [u8],
        other: &[u8],
        limits: &mut Limits,
    ) -> Result<bool, OutOfMemory> {
        let simd = faces.simd;
        let unseen: &mut [[u64; 8]] = bytemuck::cast_slice_mut(unseen);
        let other: &[[u64; 8]] = if WATCH { bytemuck::cast_slice(other) } else { &[] };
        loop {
            if list.len == 1 {
                let number = list.numbers[0];
                let theirs = if WATCH {
                    !u64x8::load_array_ref(simd, &other[number])
                } else {
                    u64x8::splat(simd, 0)
                };
                let minutes = faces.wander(
                    &mut list.cells[0].0,
                    &mut unseen[number],
                    theirs,
                    limits.spare_work(),
                );
                limits.pass(minutes);
            }
            self.begin(unseen.len())?;
            let (numbers, mut shared) = (&list.numbers[..list.len], u64x8::splat(simd, 0));
            for first in (0..numbers.len()).step_by(BLOCK) {
                let (to, parcels) =
                    (&mut self.parcels.numbers[..7 * BLOCK], &mut self.parcels.cells[..7 * BLOCK]);
                let mut count = 0;
                for index in first..numbers.len().min(first + BLOCK) {
                    let (number, soon) =
                        (numbers[index], numbers.get(index + BLOCK).map_or(0, |&soon| soon));
                    prefetch(unseen, soon);
                    let before = u64x8::load_array_ref(simd, &unseen[number]);
                    let front = u64x8::load_array_ref(simd, &list.cells[index].0) & before;
                    unseen[number] = (before ^ front).to_array();
                    if WATCH {
                        prefetch(other, soon);
                        shared |= front & !u64x8::load_array_ref(simd, &other[number]);
                    }
                    let mut reached = faces.step(front);
                    reached[0] &= before ^ front;
                    for (cells, stride) in reached.into_iter().zip(faces.strides) {
                        (to[count], parcels[count]) =
                            (number.wrapping_add_signed(stride), Brick(cells.to_array()));
                        count += usize::from(cells.simd_ne(0).any_true());
                    }
                }
                self.deliver(simd, count)?;
            }
            let (visited, met) = (list.len, WATCH && shared.simd_ne(0).any_true());
            std::mem::swap(list, &mut self.next);
            if !limits.spend(visited, list.len) || met {
                return Ok(met);
            }
        }
    }
}

/// The shifts and masks that move the cells of a brick along one axis.
#[derive(Clone, Copy)]
struct Shifts<S: Simd> {
    /// From a cell to the next in a word.
    step: u64x8<S>,
    /// From the first cell of a word to the last.
    across: u64x8<S>,
    /// The last cells of a word.
    last: u64x8<S>,
    /// All ones if there are other bricks along this axis.
    leads_out: u64x8<S>,
}

/// How the cells of a brick move, for one tiling.
pub(super) struct Faces<S: Simd> {
    simd: S,
    /// The axis along which words are stacked comes last.
    axes: [Shifts<S>; 3],
    /// The steps to the brick itself, and to those behind its faces.
    strides: [isize; 7],
    /// The cells from which a step can lead to another brick.
    border: u64x8<S>,
}

impl<S: Simd> Faces<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, tiling: &Tiling) -> Self {
        let mut axes = tiling.axes;
        axes.swap(2, tiling.axes.iter().position(|axis| axis.stacks_words()).unwrap_or(2));
        let [a, b, c] = axes.map(|axis| axis.stride.cast_signed());
        let axes =
            [Shifts::new(simd, axes[0]), Shifts::new(simd, axes[1]), Shifts::new(simd, axes[2])];
        let mut border = u64x8::splat(simd, 0);
        for (index, axis) in axes.iter().enumerate() {
            let all = u64x8::splat(simd, u64::MAX);
            let (first, last) = if index < 2 {
                (all, all)
            } else {
                (all.shift_elements_left::<7>(0), all.shift_elements_right::<7>(0))
            };
            border |= (axis.last >> axis.across & first | axis.last & last) & axis.leads_out;
        }
        Self { simd, axes, strides: [0, -a, a, -b, b, -c, c], border }
    }

    /// Moves a front on within its brick, in registers, for at most `most` minutes, until it
    /// touches a face or a cell of `theirs`. Returns the minutes. A long thin dungeon spends nearly
    /// all its time here.
    #[inline(always)]
    fn wander(
        &self,
        cells: &mut [u64; 8],
        unseen: &mut [u64; 8],
        theirs: u64x8<S>,
        most: usize,
    ) -> usize {
        let mut left = u64x8::load_array_ref(self.simd, unseen);
        let (mut front, mut minutes) = (u64x8::load_array_ref(self.simd, cells) & left, 0);
        let stop = self.border | theirs;
        while minutes < most && !(front & stop).simd_ne(0).any_true() && front.simd_ne(0).any_true()
        {
            left ^= front;
            front = self.step(front)[0] & left;
            minutes += 1;
        }
        (*cells, *unseen) = (front.to_array(), left.to_array());
        minutes
    }

    /// The neighbours of these cells: in the brick itself, and in the bricks behind its faces.
    #[inline(always)]
    fn step(&self, cells: u64x8<S>) -> [u64x8<S>; 7] {
        let zero = u64x8::splat(self.simd, 0);
        let mut reached = [zero; 7];
        for (index, axis) in self.axes.iter().enumerate() {
            reached[0] |= (cells & !axis.last) << axis.step | (cells >> axis.step) & !axis.last;
            let mut back = (cells << axis.across) & axis.last;
            let mut forth = (cells & axis.last) >> axis.across;
            if index == 2 {
                // What leaves a word enters the next, and only the outer words touch other bricks.
                reached[0] |= back.slide::<1>(zero) | zero.slide::<7>(forth);
                (back, forth) = (zero.slide::<1>(back), forth.slide::<7>(zero));
            }
            reached[2 * index + 1] = back & axis.leads_out;
            reached[2 * index + 2] = forth & axis.leads_out;
        }
        reached
    }
}

impl<S: Simd> Shifts<S> {
    #[inline(always)]
    fn new(simd: S, axis: Axis) -> Self {
        let (step, period) = (1 << axis.shift, 1 << (axis.shift + axis.word_bits));
        let first = u64::MAX / bits::low(period) * bits::low(step);
        Self {
            // A step of 64 belongs to an axis with one cell to a word, where `last` masks it all.
            step: u64x8::splat(simd, step as u64 % 64),
            across: u64x8::splat(simd, (period - step) as u64),
            last: u64x8::splat(simd, first << (period - step)),
            leads_out: u64x8::splat(simd, if axis.stride == 0 { 0 } else { u64::MAX }),
        }
    }
}
