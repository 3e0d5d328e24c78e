//! Fronts by moves back instead of minutes, for ends that lie far apart in rubble.
//!
//! As in [`detours`](crate::search::detours), one move along each axis leads forward and is free,
//! and the other leads back. A front is the cells that need one more move back than the last. A
//! side then heads for the other end rather than spreading all round, and crosses a tile in one
//! visit rather than in one for each minute.

use super::fronts::Fronts;
use super::moves::Moves;
use super::unseen::Unseen;
use crate::prefetch::prefetch;
use crate::{OutOfMemory, Position};

/// The moves of one side, along the columns, the rows and the levels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heading {
    forward: [Way; 3],
    back: [Way; 3],
    /// The side gives up if a front needs more entries than this.
    widest: usize,
}

/// One of the six moves. Rotations stand for shifts in either direction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    /// The cells that stay in their tile, and the rotation that moves them.
    pub(super) inner: u64,
    pub(super) step: u32,
    /// The cells that leave it, the rotation that moves them, and the step to their new tile.
    pub(super) face: u64,
    pub(super) across: u32,
    pub(super) stride: u64,
}

impl Way {
    #[inline(always)]
    fn within(self, mask: u64) -> u64 {
        (mask & self.inner).rotate_left(self.step)
    }

    /// The next tile, and the cells that are entered there.
    #[inline(always)]
    pub(super) fn out_of(self, tile: u64, mask: u64) -> (u64, u64) {
        (tile.wrapping_add(self.stride), (mask & self.face).rotate_left(self.across))
    }

    /// Where a single cell goes. It stays if the dungeon has no room for the move.
    pub(super) fn step_from(self, bit: u32) -> isize {
        let (tile, outside) = self.out_of(0, 1 << bit);
        match (self.within(1 << bit), outside) {
            (0, 0) => 0,
            (0, _) => 64 * tile as isize + outside.ilog2() as isize - bit as isize,
            (inside, _) => inside.ilog2() as isize - bit as isize,
        }
    }
}

impl Heading {
    /// Those of the western side and of the eastern.
    pub(super) fn pair(moves: &Moves, [west, east]: [Position; 2], widest: usize) -> [Self; 2] {
        let ascends = [true, west.row <= east.row, west.level <= east.level];
        let forward = [0, 1, 2].map(|axis| moves.way(axis, ascends[axis]));
        let back = [0, 1, 2].map(|axis| moves.way(axis, !ascends[axis]));
        [Self { forward, back, widest }, Self { forward: back, back: forward, widest }]
    }

    /// Makes the first front all that its end reaches with no move back. Returns whether it could.
    pub(super) fn begin(
        &self,
        unseen: &Unseen<'_>,
        fronts: &mut Fronts,
    ) -> Result<bool, OutOfMemory> {
        unseen.here[fronts.tiles[0] as usize].update(|it| it | fronts.masks[0]);
        Ok(self.run_forward(unseen, fronts, 0, 1)?.map(|end| fronts.set_only(end)).is_some())
    }

    /// Adds the next front, and returns whether it could.
    #[inline(always)]
    pub(super) fn step(
        &self,
        unseen: &Unseen<'_>,
        fronts: &mut Fronts,
    ) -> Result<bool, OutOfMemory> {
        let front = fronts.last();
        fronts.make_room(front.end + 4 * front.len(), 1)?;
        let mut tail = front.end;
        let [tiles, masks] = [&mut fronts.tiles[..], &mut fronts.masks[..]];
        let [a, b, c] = self.back;
        for entry in front.clone() {
            prefetch_targets(unseen, self.back, tiles, entry);
            let (tile, mask) = (tiles[entry], masks[entry]);
            let own = (tile, a.within(mask) | b.within(mask) | c.within(mask));
            let targets = [own, a.out_of(tile, mask), b.out_of(tile, mask), c.out_of(tile, mask)];
            tail += enqueue(unseen, targets, &mut tiles[tail..], &mut masks[tail..]);
        }
        Ok(self.run_forward(unseen, fronts, front.end, tail)?.map(|end| fronts.push(end)).is_some())
    }

    /// Turns the entries from `first` to `tail` into a front: the unseen cells among them, and all
    /// that those reach by forward moves. Returns where that ends, unless it is too wide.
    #[inline(always)]
    fn run_forward(
        &self,
        unseen: &Unseen<'_>,
        fronts: &mut Fronts,
        first: usize,
        mut tail: usize,
    ) -> Result<Option<usize>, OutOfMemory> {
        let [a, b, c] = self.forward;
        let (mut head, mut end) = (first, first);
        while head < tail {
            if tail - first > self.widest {
                return Ok(None);
            }
            let queued = head..tail;
            fronts.make_room(tail + 3 * queued.len(), 0)?;
            let [tiles, masks] = [&mut fronts.tiles[..], &mut fronts.masks[..]];
            head = tail;
            for entry in queued {
                prefetch_targets(unseen, self.forward, tiles, entry);
                let tile = tiles[entry];
                let open = unseen.here[tile as usize].get();
                let grow =
                    |mask: u64| mask | (a.within(mask) | b.within(mask) | c.within(mask)) & open;
                let mut mask = masks[entry] & open;
                // Most runs are short, so looking only every few moves spares mispredictions.
                loop {
                    let before = grow(grow(grow(mask)));
                    mask = grow(before);
                    if mask == before {
                        break;
                    }
                }
                unseen.here[tile as usize].set(open ^ mask);
                (tiles[end], masks[end]) = (tile, mask);
                end += usize::from(mask != 0);
                let targets = [a.out_of(tile, mask), b.out_of(tile, mask), c.out_of(tile, mask)];
                tail += enqueue(unseen, targets, &mut tiles[tail..], &mut masks[tail..]);
            }
        }
        Ok(Some(end))
    }
}

/// Asks for a later entry's tile and those that these moves enter. The next along the columns mostly
/// shares its cache line.
#[inline(always)]
fn prefetch_targets(unseen: &Unseen<'_>, ways: [Way; 3], tiles: &[u64], entry: usize) {
    let [_, by_row, by_level] = ways;
    if let Some(soon) = unseen.tile_to_prefetch(tiles, entry) {
        for stride in [0, by_row.stride, by_level.stride] {
            prefetch(unseen.here, soon.wrapping_add(stride as usize));
        }
    }
}

/// Writes an entry for each target that has unseen cells, and returns how many.
#[inline(always)]
fn enqueue<const N: usize>(
    unseen: &Unseen<'_>,
    mut targets: [(u64, u64); N],
    tiles: &mut [u64],
    masks: &mut [u64],
) -> usize {
    // All loads come first, or each might wait to know where the store before it goes.
    for (tile, mask) in &mut targets {
        *mask &= unseen.with_margins[unseen.margin.wrapping_add(*tile as usize)].get();
    }
    let [tiles, masks] = [&mut tiles[..N], &mut masks[..N]];
    let mut count = 0;
    for (tile, mask) in targets {
        (tiles[count], masks[count]) = (tile, mask);
        count += usize::from(mask != 0);
    }
    count
}
