//! A wide front, as a list of bricks with a bit for each of its cells in them.
//!
//! All the cells of a brick take their step at once: shifts move them within it, and what would
//! leave by a face is handed to the brick behind that face. It costs about as much per brick as a
//! narrow front does for three cells.

use fearless_simd::{Simd, prelude::*, u64x8};

use super::side::Limits;
use super::tiling::{Axis, BRICK_CELLS, Tiling};
use crate::memory::lengthen;
use crate::{OutOfMemory, bits};

type Brick = [u64; 8];

/// The bricks of one front, each once, and their cells.
#[derive(Debug, Default)]
struct List {
    numbers: Vec<usize>,
    cells: Vec<Brick>,
    len: usize,
}

#[derive(Debug, Default)]
pub(super) struct Bricks {
    now: List,
    next: List,
    /// For each brick of the grid, `base` plus its place in the list that is being filled. The base
    /// only grows, so older entries lapse by themselves.
    places: Vec<u64>,
    base: u64,
}

/// Adds cells to a list.
struct Filler<'a> {
    numbers: &'a mut [usize],
    cells: &'a mut [Brick],
    places: &'a mut [u64],
    base: u64,
    len: usize,
}

impl<'a> Filler<'a> {
    #[inline(always)]
    fn new(
        list: &'a mut List,
        room: usize,
        places: &'a mut [u64],
        base: &mut u64,
    ) -> Result<Self, OutOfMemory> {
        lengthen(&mut list.numbers, room)?;
        lengthen(&mut list.cells, room)?;
        let first = *base + 1;
        *base += room as u64;
        Ok(Self {
            numbers: &mut list.numbers[..room],
            cells: &mut list.cells[..room],
            places,
            base: first,
            len: 0,
        })
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, number: usize, cells: u64x8<S>) {
        let known = self.places[number].wrapping_sub(self.base);
        let is_new = known >= self.len as u64;
        let place = std::hint::select_unpredictable(is_new, self.len, known as usize);
        let earlier = u64x8::from_slice(cells.simd, &self.cells[place]);
        (cells | earlier & u64::from(is_new).wrapping_sub(1)).store_slice(&mut self.cells[place]);
        self.numbers[place] = number;
        self.places[number] = self.base + place as u64;
        self.len += usize::from(is_new);
    }
}

impl Bricks {
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.now.len
    }

    pub(super) fn clear(&mut self) {
        self.now.len = 0;
    }

    /// Takes over a front of cells, if there is one, in a grid of so many bricks.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(
        &mut self,
        simd: S,
        front: &[usize],
        bricks: usize,
    ) -> Result<(), OutOfMemory> {
        if front.is_empty() {
            return Ok(());
        }
        lengthen(&mut self.places, bricks)?;
        let mut list =
            Filler::new(&mut self.now, front.len().min(bricks), &mut self.places, &mut self.base)?;
        for &cell in front {
            let word = cell % BRICK_CELLS / 64;
            list.add(
                cell / BRICK_CELLS,
                u64x8::from_fn(simd, |i| u64::from(i == word) << (cell % 64)),
            );
        }
        self.now.len = list.len;
        Ok(())
    }

    /// The words of the front with their indices, less the cells that are rock or seen.
    #[inline(always)]
    fn words(&self, unseen: &[u8]) -> impl Iterator<Item = (usize, u64)> {
        let unseen: &[Brick] = bytemuck::cast_slice(unseen);
        self.now.numbers[..self.now.len].iter().zip(&self.now.cells).flat_map(
            move |(&number, cells)| {
                (0..8).map(move |word| (number * 8 + word, cells[word] & unseen[number][word]))
            },
        )
    }

    #[inline(always)]
    pub(super) fn count(&self, unseen: &[u8]) -> usize {
        self.words(unseen).map(|(_, cells)| cells.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub(super) fn cells(&self, unseen: &[u8]) -> impl Iterator<Item = usize> {
        self.words(unseen)
            .flat_map(|(word, cells)| bits::ones(cells).map(move |bit| word * 64 + bit))
    }

    /// Visits fronts within the limits. Returns whether the last had a cell in the other's ball.
    #[inline(always)]
    pub(super) fn advance<S: Simd, const WATCH: bool>(
        &mut self,
        faces: &Faces<S>,
        unseen: &mut [u8],
        other: &[u8],
        limits: &mut Limits,
    ) -> Result<bool, OutOfMemory> {
        let simd = faces.simd;
        let unseen: &mut [Brick] = bytemuck::cast_slice_mut(unseen);
        let other: &[Brick] = if WATCH { bytemuck::cast_slice(other) } else { &[] };
        loop {
            let room = (7 * self.now.len).min(unseen.len());
            let mut next = Filler::new(&mut self.next, room, &mut self.places, &mut self.base)?;
            let mut shared = u64x8::splat(simd, 0);
            for (&number, cells) in self.now.numbers[..self.now.len].iter().zip(&self.now.cells) {
                let before = u64x8::from_slice(simd, &unseen[number]);
                let front = u64x8::from_slice(simd, cells) & before;
                let after = before ^ front;
                after.store_slice(&mut unseen[number]);
                if WATCH {
                    shared |= front & !u64x8::from_slice(simd, &other[number]);
                }
                let mut reached = faces.step(front);
                reached[0] &= after;
                let mut ways = 0;
                for (way, cells) in reached.iter().enumerate() {
                    ways |= u64::from(cells.simd_ne(0).any_true()) << way;
                }
                for way in bits::ones(ways) {
                    next.add(number.wrapping_add_signed(faces.strides[way]), reached[way]);
                }
            }
            self.next.len = next.len;
            std::mem::swap(&mut self.now, &mut self.next);
            let met = WATCH && shared.simd_ne(0).any_true();
            if !limits.spend(1, self.next.len, self.now.len) || met {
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
}

impl<S: Simd> Faces<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, tiling: &Tiling) -> Self {
        let mut axes = tiling.axes;
        axes.swap(2, tiling.axes.iter().position(|axis| axis.stacks_words()).unwrap_or(2));
        let [a, b, c] = axes.map(|axis| axis.stride.cast_signed());
        let axes =
            [Shifts::new(simd, axes[0]), Shifts::new(simd, axes[1]), Shifts::new(simd, axes[2])];
        Self { simd, axes, strides: [0, -a, a, -b, b, -c, c] }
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
