//! One end's half of the search: the cells that it has not seen, and its fronts.

use std::cell::Cell;

use fearless_simd::{Simd, prelude::*, u64x4};

use super::fronts::Fronts;
use super::moves::{Moves, Targets};
use super::tiling::{Cells, Tiling};
use crate::OutOfMemory;
use crate::prefetch::prefetch;
use crate::vectors::{Machine, vectorised};

/// More tiles than this do not fit in the second-level cache.
const CACHED_TILES: usize = 1 << 16;
const PREFETCH_ENTRIES: usize = 8;

// Two threads write to the two sides all the time, so they must not share a cache line.
#[repr(align(128))]
pub(super) struct Side<'a> {
    tiling: Tiling,
    moves: Moves,
    /// The open cells that are farther than the last front, between the tiling's margins.
    unseen: &'a mut [u64],
    /// The cells whose distance has its second lowest bit set. It is empty if nobody asks.
    phases: &'a mut [u64],
    pub(super) fronts: &'a mut Fronts,
    /// The distance of the first of the fronts.
    pub(super) round_began: u64,
    /// The entries of fronts that have been moved on.
    pub(super) work: usize,
}

impl<'a> Side<'a> {
    pub(super) fn new(
        tiling: Tiling,
        end: Cells,
        [unseen, phases]: [&'a mut [u64]; 2],
        fronts: &'a mut Fronts,
    ) -> Result<Self, OutOfMemory> {
        fronts.begin(end)?;
        unseen[tiling.margin + end.tile] &= !end.mask;
        Ok(Self {
            tiling,
            moves: Moves::new(&tiling),
            unseen,
            phases,
            fronts,
            round_began: 0,
            work: 0,
        })
    }

    /// The distance of the last front.
    pub(super) fn radius(&self) -> u64 {
        self.round_began + self.fronts.minutes() as u64
    }

    /// The entries in the last front. With none, the side has seen all that it can reach.
    pub(super) fn width(&self) -> usize {
        self.fronts.last().len()
    }

    /// Those of some open cells that this side has seen.
    #[inline(always)]
    pub(super) fn seen(&self, cells: Cells) -> u64 {
        cells.mask & !self.unseen[self.tiling.margin + cells.tile]
    }

    /// Those of some open cells that were seen after `minutes`, give or take a multiple of four.
    /// They must be of the colour that cells at that distance have on a chessboard.
    #[inline(always)]
    pub(super) fn seen_at(&self, cells: Cells, minutes: u64) -> u64 {
        let phases = self.phases[cells.tile];
        self.seen(cells) & if minutes & 2 == 0 { !phases } else { phases }
    }

    /// Makes the cells that this round has seen unseen, or seen again.
    pub(super) fn toggle_round(&mut self) {
        for cells in self.fronts.cells(self.fronts.later()) {
            self.unseen[self.tiling.margin + cells.tile] ^= cells.mask;
        }
    }

    /// Begins a round with those cells of the last front that `filter` returns.
    pub(super) fn begin_round(&mut self, filter: impl Fn(Cells) -> u64) {
        self.round_began = self.radius();
        self.fronts.restart(filter);
    }

    /// Adds fronts until at least `work` entries have been moved on, or there is none left.
    pub(super) fn advance(&mut self, machine: Machine, work: usize) -> Result<(), OutOfMemory> {
        let Self { tiling, moves, fronts, .. } = self;
        let unseen = Unseen::new(tiling, self.unseen);
        let goal = fronts.last().start + work;
        vectorised!(machine, simd => {
            while fronts.last().start < goal && !fronts.last().is_empty() {
                if fronts.last().len() == 1 {
                    follow(moves, &unseen, fronts, goal)?;
                }
                step(simd, moves, &unseen, fronts)?;
            }
            Ok::<(), OutOfMemory>(())
        })?;
        self.work += fronts.last().start;
        if !self.phases.is_empty() {
            for minute in
                (1..=fronts.minutes()).filter(|&at| (self.round_began + at as u64) & 2 != 0)
            {
                for cells in fronts.cells(fronts.at(minute)) {
                    self.phases[cells.tile] |= cells.mask;
                }
            }
        }
        Ok(())
    }
}

/// The unseen cells, and the same moved by a tile along each axis. All have one length, so that
/// one check of a tile's number serves for them all.
struct Unseen<'a> {
    here: &'a [Cell<u64>],
    before: [&'a [Cell<u64>]; 3],
    after: [&'a [Cell<u64>]; 3],
}

impl<'a> Unseen<'a> {
    #[inline(always)]
    fn new(tiling: &Tiling, unseen: &'a mut [u64]) -> Self {
        let unseen = Cell::from_mut(unseen).as_slice_of_cells();
        let from = |first: usize| &unseen[first..][..tiling.len];
        let ([a, b, c], margin) = (tiling.axes.map(|axis| axis.stride), tiling.margin);
        Self {
            here: from(margin),
            before: [from(margin - a), from(margin - b), from(margin - c)],
            after: [from(margin + a), from(margin + b), from(margin + c)],
        }
    }

    /// The tiles before one, and those after it.
    #[inline(always)]
    fn around(&self, tile: usize) -> [[u64; 3]; 2] {
        let len = self.here.len();
        let get = |[a, b, c]: [&[Cell<u64>]; 3]| {
            [a[..len][tile].get(), b[..len][tile].get(), c[..len][tile].get()]
        };
        [get(self.before), get(self.after)]
    }

    /// Asks for the tiles around one. Those along the columns mostly share its cache line.
    #[inline(always)]
    fn prefetch(&self, tile: usize) {
        for tiles in [self.here, self.before[1], self.after[1], self.before[2], self.after[2]] {
            prefetch(tiles, tile);
        }
    }
}

/// Adds the next front. No loop has a branch but its own.
#[inline(always)]
fn step<S: Simd>(
    simd: S,
    moves: &Moves,
    unseen: &Unseen<'_>,
    fronts: &mut Fronts,
) -> Result<(), OutOfMemory> {
    let front = fronts.last();
    let room = 8 * front.len();
    fronts.make_room(front.end + room, 1)?;
    let (tiles, next_tiles) = fronts.tiles[front.start..].split_at_mut(front.len());
    let (masks, next_masks) = fronts.masks[front.start..].split_at_mut(front.len());
    let (next_tiles, next_masks) = (&mut next_tiles[..room], &mut next_masks[..room]);

    // Each entry hands its unseen neighbours to up to seven tiles.
    let mut count = 0;
    for (entry, (&tile, &mask)) in tiles.iter().zip(&*masks).enumerate() {
        if unseen.here.len() > CACHED_TILES
            && let Some(&soon) = tiles.get(entry + PREFETCH_ENTRIES)
        {
            unseen.prefetch(soon as usize);
        }
        let tile = tile as usize;
        let (own, [[a, b, c], [x, y, z]]) = (unseen.here[tile].get(), unseen.around(tile));
        let targets = moves.neighbours(simd, tile, mask);
        for (Targets { tiles, masks }, unseen) in
            targets.into_iter().zip([[a, b, c, own], [x, y, z, 0]])
        {
            let masks = masks & u64x4::from_slice(simd, &unseen);
            let is_entered = masks.simd_ne(0);
            tiles.compress(is_entered).store_slice(&mut next_tiles[count..count + 4]);
            masks.compress(is_entered).store_slice(&mut next_masks[count..count + 4]);
            count += is_entered.to_bitmask().count_ones() as usize;
        }
    }

    // A tile may have been handed cells several times. Each entry takes its cells from the tile,
    // and notes what was there before. So the first entry of a tile knows all that it has lost.
    let (next_tiles, next_masks) = (&mut next_tiles[..count], &mut next_masks[..count]);
    for (&tile, mask) in next_tiles.iter().zip(&mut *next_masks) {
        let unseen = &unseen.here[tile as usize];
        *mask = unseen.replace(unseen.get() & !*mask);
    }
    // That entry puts them back, so that the later ones find nothing lost, and drop out.
    let mut len = 0;
    for entry in 0..count {
        let (tile, before) = (next_tiles[entry], next_masks[entry]);
        let unseen = &unseen.here[tile as usize];
        let mask = before & !unseen.replace(unseen.get() | before);
        (next_tiles[len], next_masks[len]) = (tile, mask);
        len += usize::from(mask != 0);
    }
    for (&tile, &mask) in next_tiles[..len].iter().zip(&*next_masks) {
        unseen.here[tile as usize].update(|unseen| unseen ^ mask);
    }
    fronts.push(front.end + len);
    Ok(())
}

/// Moves on a front that lies in one tile, in registers, until it is about to leave that tile or
/// to pass the entry `goal`. Corridors and shafts spend most of their minutes here.
#[inline(always)]
fn follow(
    moves: &Moves,
    unseen: &Unseen<'_>,
    fronts: &mut Fronts,
    goal: usize,
) -> Result<(), OutOfMemory> {
    let mut entry = fronts.last().start;
    fronts.make_room(entry + 64, 64)?;
    let (tile, mut mask) = (fronts.tiles[entry], fronts.masks[entry]);
    let (here, [before, after]) = (&unseen.here[tile as usize], unseen.around(tile as usize));
    let (mut left, leaving) = (here.get(), moves.touching(before, after));
    while mask & leaving == 0 && entry + 1 < goal {
        mask = moves.within(mask) & left;
        if mask == 0 {
            break;
        }
        left ^= mask;
        entry += 1;
        (fronts.tiles[entry], fronts.masks[entry]) = (tile, mask);
        fronts.push(entry + 1);
    }
    here.set(left);
    Ok(())
}
