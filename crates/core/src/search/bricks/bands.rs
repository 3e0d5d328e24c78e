//! The minutes of a wide front. Threads share it in bands of bricks, which each have an equal part of
//! it as a round begins.
//!
//! Each listed brick takes the open neighbours of what its side has reached. The next list is the
//! bricks that gained cells, and those beyond the faces that the new cells lie on. That is made in
//! passes of their own, so that no load has to wait for the address of a store.

use std::iter::zip;
use std::mem::swap;
use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u32x8, u64x4};
use rayon::prelude::*;

use super::moves::{Dilation, Moves};
use super::shape::Brick;
use crate::OutOfMemory;
use crate::bits::{to_u32, wrap_u32};
use crate::memory::{List, lengthen};
use crate::prefetch::prefetch;

/// So many bricks stand for the front in a band.
const SAMPLES: usize = 64;

/// How far ahead in a list bricks are prefetched.
const PREFETCH_BRICKS: usize = 48;

/// What all bands read during a minute.
#[derive(Clone, Copy)]
pub(super) struct Minute<'a> {
    pub(super) moves: &'a Moves,
    /// The colour that gains cells, and its open ones.
    pub(super) colour: usize,
    pub(super) open: &'a [Brick],
    /// The cells reached of the other colour, with their margins.
    pub(super) from: &'a [Brick],
}

#[derive(Debug, Default)]
pub(super) struct Bands {
    /// Only the first `count` take part in this round.
    bands: Vec<Band>,
    count: usize,
    /// The next bricks by each band's last minute, and where that band lies.
    handed_on: Vec<(List<u32>, Range<usize>)>,
    /// Scratch space, with an item for each brick.
    places: Vec<u32>,
}

impl Bands {
    /// Cuts `len` bricks into `count` bands, of which `next` are to be listed first.
    pub(super) fn begin(
        &mut self,
        next: &[u32],
        count: usize,
        len: usize,
    ) -> Result<(), OutOfMemory> {
        self.count = count;
        self.bands.resize_with(self.bands.len().max(count), Band::default);
        self.handed_on.resize_with(self.bands.len(), Default::default);
        lengthen(&mut self.places, len)?;
        let sample = &mut self.handed_on[0].0;
        sample.clear();
        if count > 1 {
            let step = next.len() / (SAMPLES * count) + 1;
            next.iter().step_by(step).try_for_each(|&brick| sample.push(brick))?;
            sample.sort_unstable();
        }
        let mut first = 0;
        for (nth, band) in (1..).zip(&mut self.bands[..count]) {
            let end =
                sample.get(nth * sample.len() / count).map_or(len, |&at| len.min(at as usize));
            band.begin(first..end);
            first = end;
        }
        self.bands[0].next.extend(next)
    }

    /// Adds the bricks that are to be listed next to `next`.
    pub(super) fn end(&self, next: &mut List<u32>) -> Result<(), OutOfMemory> {
        for band in &self.bands[..self.count] {
            let first = next.len();
            next.extend(&band.next)?;
            next[first..].iter_mut().for_each(|it| *it = it.wrapping_add(to_u32(band.range.start)));
        }
        Ok(())
    }

    /// The bricks listed in this round.
    #[inline(always)]
    pub(super) fn work(&self) -> usize {
        self.bands[..self.count].iter().map(Band::work).sum()
    }

    /// The bricks listed in a minute of this round, and what they gained.
    #[inline(always)]
    pub(super) fn gains(&self, minute: usize) -> impl Iterator<Item = (usize, &Brick)> {
        self.bands[..self.count].iter().flat_map(move |band| band.gains(minute))
    }

    /// Whether a minute of this round gained any of these cells.
    pub(super) fn gained_any(&self, minute: usize, cells: &[Brick], part: Option<usize>) -> bool {
        self.bands[..self.count].iter().any(|band| band.gained_any(minute, cells, part))
    }

    /// Adds a minute's cells to `to`, and returns whether there are any.
    #[inline(always)]
    pub(super) fn step<S: Simd>(
        &mut self,
        simd: S,
        minute: Minute<'_>,
        to: &mut [Brick],
    ) -> Result<bool, OutOfMemory> {
        let (bands, places) = (&mut self.bands[..self.count], &mut self.places[..to.len()]);
        if let [band] = bands {
            band.step(simd, minute, to, places)?;
            return Ok(!band.next.is_empty());
        }
        let handed_on = &mut self.handed_on[..self.count];
        for (band, (bricks, range)) in bands.iter_mut().zip(&mut *handed_on) {
            swap(&mut band.next, bricks);
            *range = band.range.clone();
        }
        // A band lists only bricks near its own, but a round begins with them all in the first.
        let is_first = bands.iter().all(|band| band.work() == 0);
        let reach = if is_first { to.len() } else { minute.moves.shape.margin };
        share(bands, to, places, &|band, to, places| {
            simd.vectorize(
                #[inline(always)]
                || {
                    band.next.clear();
                    for (bricks, Range { start, end }) in &*handed_on {
                        if *start < band.range.end + reach && band.range.start < end + reach {
                            band.take(simd, bricks, *start)?;
                        }
                    }
                    band.step(simd, minute, to, places)
                },
            )
        })?;
        Ok(bands.iter().any(|band| !band.next.is_empty()))
    }
}

/// Does `work` for all bands at once, each with its own part of the two slices.
fn share(
    bands: &mut [Band],
    to: &mut [Brick],
    places: &mut [u32],
    work: &(impl Fn(&mut Band, &mut [Brick], &mut [u32]) -> Result<(), OutOfMemory> + Sync),
) -> Result<(), OutOfMemory> {
    if let [band] = bands {
        return work(band, to, places);
    }
    let (first, second) = bands.split_at_mut(bands.len() / 2);
    let middle = second[0].range.start - first[0].range.start;
    let (to, places) = (to.split_at_mut(middle), places.split_at_mut(middle));
    let (one, other) =
        rayon::join(|| share(first, to.0, places.0, work), || share(second, to.1, places.1, work));
    one.and(other)
}

/// The bricks that one thread has to itself.
// Each thread writes to its own all the time, so two must not share a cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Band {
    /// Its bricks. The lists count from the first of them.
    range: Range<usize>,
    /// The bricks that may gain cells in the next minute, some of them several times.
    next: List<u32>,
    /// The bricks listed in this round, what each gained, and where each minute ends.
    listed: List<u32>,
    gained: Vec<Brick>,
    ends: List<usize>,
    faces: Vec<u8>,
}

impl Band {
    fn begin(&mut self, range: Range<usize>) {
        self.range = range;
        self.next.clear();
        self.listed.clear();
        self.ends.clear();
    }

    /// The bricks listed in this round.
    #[inline(always)]
    fn work(&self) -> usize {
        self.listed.len()
    }

    /// The bricks listed in a minute of this round, and what they gained.
    #[inline(always)]
    fn gains(&self, minute: usize) -> impl Iterator<Item = (usize, &Brick)> {
        let entries = self.ends.span(minute);
        let bricks = self.listed[entries.clone()].iter();
        bricks.map(|&brick| self.range.start + brick as usize).zip(&self.gained[entries])
    }

    /// Whether a minute of this round gained any of these cells.
    fn gained_any(&self, minute: usize, cells: &[Brick], part: Option<usize>) -> bool {
        let (entries, cells) = (self.ends.span(minute), &cells[self.range.clone()]);
        let (listed, gained) = (&self.listed[entries.clone()], &self.gained[entries]);
        let has_any = |(listed, gained): (&[u32], &[Brick])| {
            let pairs =
                listed.iter().zip(gained).flat_map(|(&at, it)| zip(it, &cells[at as usize]));
            pairs.fold(0, |common, (gained, cells)| common | gained & cells) != 0
        };
        if let Some(part) = part.filter(|part| listed.len() > 2 * part) {
            listed.par_chunks(part).zip(gained.par_chunks(part)).any(has_any)
        } else {
            has_any((listed, gained))
        }
    }

    /// Lists those of some bricks that are its own. They count from `first`.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, bricks: &[u32], first: usize) -> Result<(), OutOfMemory> {
        let (room, mut count) = (self.next.room(bricks.len() + 8)?, 0);
        let (whole, rest) = bricks.as_chunks::<8>();
        let offset = wrap_u32(first.wrapping_sub(self.range.start));
        for bricks in whole {
            let bricks = u32x8::from_slice(simd, bricks) + offset;
            let is_own = bricks.simd_lt(to_u32(self.range.len()));
            bricks.compress(is_own).store_slice(&mut room[count..count + 8]);
            count += is_own.to_bitmask().count_ones() as usize;
        }
        for brick in rest {
            room[count] = brick.wrapping_add(offset);
            count += usize::from(room[count] < to_u32(self.range.len()));
        }
        self.next.advance(count);
        Ok(())
    }

    /// Adds a minute's cells to `to`. Both that and `places` have an item for each of its bricks.
    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        minute: Minute<'_>,
        to: &mut [Brick],
        places: &mut [u32],
    ) -> Result<(), OutOfMemory> {
        let first = self.listed.len();
        self.list_once(simd, places)?;
        self.ends.push(self.listed.len())?;
        let listed = &self.listed[first..];
        lengthen(&mut self.gained, first + listed.len())?;
        lengthen(&mut self.faces, listed.len())?;
        let (gained, faces) = (&mut self.gained[first..], &mut self.faces[..listed.len()]);
        let (dilation, first) = (minute.moves.dilations[minute.colour], self.range.start);
        match dilation.of_cubes() {
            Some(dilation) => pull(simd, (minute, dilation), first, listed, to, gained),
            None => pull(simd, (minute, dilation), first, listed, to, gained),
        }
        let masks = minute.moves.faces[minute.colour];
        for (faces, gained) in faces.iter_mut().zip(gained) {
            *faces = masks.touched_by(simd, gained);
        }
        self.next.clear();
        let (room, mut count) = (self.next.room(7 * listed.len() + 8)?, 0);
        for (&brick, &faces) in listed.iter().zip(&*faces) {
            let steps = u32x8::from_slice(simd, &minute.moves.beyond[usize::from(faces)]);
            (steps + brick).store_slice(&mut room[count..count + 8]);
            count += faces.count_ones() as usize;
        }
        self.next.advance(count);
        Ok(())
    }

    /// Lists each of the next bricks once. They all note their place, and the last to do so stays.
    #[inline(always)]
    fn list_once<S: Simd>(&mut self, simd: S, places: &mut [u32]) -> Result<(), OutOfMemory> {
        let Some(last) = places.len().checked_sub(1) else { return Ok(()) };
        // It does no harm to list the last brick in place of one outside.
        let inside = |brick: u32| last.min(brick as usize);
        let (whole, rest) = self.next.as_chunks::<8>();
        for (&bricks, first) in whole.iter().zip((0..).step_by(8)) {
            for lane in 0..8 {
                places[inside(bricks[lane])] = first + to_u32(lane);
            }
        }
        for (&brick, own) in rest.iter().zip(to_u32(8 * whole.len())..) {
            places[inside(brick)] = own;
        }

        let (room, mut count) = (self.listed.room(self.next.len())?, 0);
        let mut own = u32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]);
        for bricks in whole {
            let mut noted = [0; 8];
            for lane in 0..8 {
                noted[lane] = places[inside(bricks[lane])];
            }
            let stays = u32x8::from_slice(simd, &noted).simd_eq(own);
            let bricks = u32x8::from_slice(simd, bricks).min(to_u32(last));
            bricks.compress(stays).store_slice(&mut room[count..count + 8]);
            count += stays.to_bitmask().count_ones() as usize;
            own += 8;
        }
        for (&brick, own) in rest.iter().zip(to_u32(8 * whole.len())..) {
            room[count] = to_u32(inside(brick));
            count += usize::from(places[inside(brick)] == own);
        }
        self.listed.advance(count);
        Ok(())
    }
}

/// Gives each listed brick of a band that begins at `first` its new cells.
#[inline(always)]
fn pull<S: Simd>(
    simd: S,
    (Minute { moves, open, from, .. }, dilation): (Minute<'_>, Dilation),
    first: usize,
    listed: &[u32],
    to: &mut [Brick],
    gained: &mut [Brick],
) {
    let open = &open[first..][..to.len()];
    let around = dilation.around(from, moves.shape.margin + first, to.len());
    for (index, (&brick, gained)) in listed.iter().zip(gained).enumerate() {
        if let Some(&soon) = listed.get(index + PREFETCH_BRICKS) {
            prefetch(open, soon as usize);
            prefetch(to, soon as usize);
            around.into_iter().for_each(|bricks| prefetch(bricks, soon as usize));
        }
        let brick = brick as usize;
        let old = u64x4::from_slice(simd, &to[brick]);
        let unseen = u64x4::from_slice(simd, &open[brick]) & !old;
        let new = dilation.neighbours(simd, around, brick) & unseen;
        (old | new).store_array(&mut to[brick]);
        new.store_array(gained);
    }
}
