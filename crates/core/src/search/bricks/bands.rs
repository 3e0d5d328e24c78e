//! Sharing a front among threads, in bands that each have an equal part of it as a round begins.

use std::mem::swap;
use std::ops::Range;

use fearless_simd::Simd;

use super::band::{Band, Minute};
use super::shape::Brick;
use crate::OutOfMemory;
use crate::memory::{List, lengthen};
use crate::vectors::Machine;

/// So many bricks stand for the front in a band.
const SAMPLES: usize = 64;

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
            next[first..].iter_mut().for_each(|it| *it = it.wrapping_add(band.range.start as u32));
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
    pub(super) fn gained_any(&self, minute: usize, cells: &[Brick], machine: Machine) -> bool {
        self.bands[..self.count].iter().any(|band| band.gained_any(minute, cells, machine))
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
