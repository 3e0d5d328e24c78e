//! Finding a side's next fronts. There is a loop for wide fronts, for narrow ones, and for one tile.

use std::cell::Cell;
use std::hint::select_unpredictable;

use fearless_simd::{Simd, prelude::*, u64x4};

use super::fronts::Fronts;
use super::moves::{CellSteps, Moves, Targets};
use super::unseen::Unseen;
use crate::{OutOfMemory, bits};

/// A front is narrow up to this many cells.
pub(super) const NARROW: usize = 12;

/// The cells of narrow fronts that are moved on in one go.
const STRETCH: usize = 254;

/// Writes an entry for each tile in which these cells have unseen neighbours, and returns how many.
#[inline(always)]
fn spread<S: Simd>(
    simd: S,
    moves: &Moves,
    unseen: &Unseen<'_>,
    (tile, mask): (usize, u64),
    [next_tiles, next_masks]: [&mut [u64]; 2],
) -> usize {
    let [next_tiles, next_masks] = [&mut next_tiles[..8], &mut next_masks[..8]];
    let (own, [[a, b, c], [x, y, z]]) = (unseen.here[tile].get(), unseen.around(tile));
    let targets = moves.neighbours(simd, tile, mask);
    let mut count = 0;
    for (Targets { tiles, masks }, unseen) in
        targets.into_iter().zip([[a, b, c, own], [x, y, z, 0]])
    {
        let masks = masks & u64x4::from_slice(simd, &unseen);
        let is_entered = masks.simd_ne(0);
        tiles.compress(is_entered).store_slice(&mut next_tiles[count..count + 4]);
        masks.compress(is_entered).store_slice(&mut next_masks[count..count + 4]);
        count += (is_entered.to_bitmask() & 15).count_ones() as usize;
    }
    count
}

/// Adds the next front, with one entry for each tile. No loop has a branch but its own.
#[inline(always)]
pub(super) fn step_wide<S: Simd>(
    simd: S,
    moves: &Moves,
    unseen: &Unseen<'_>,
    fronts: &mut Fronts,
) -> Result<(), OutOfMemory> {
    let front = fronts.last();
    fronts.make_room(front.end + 8 * front.len(), 1)?;
    let (tiles, next_tiles) = fronts.tiles[front.start..].split_at_mut(front.len());
    let (masks, next_masks) = fronts.masks[front.start..].split_at_mut(front.len());
    let [next_tiles, next_masks] =
        [&mut next_tiles[..8 * front.len()], &mut next_masks[..8 * front.len()]];
    let mut count = 0;
    for (entry, (&tile, &mask)) in tiles.iter().zip(&*masks).enumerate() {
        if let Some(soon) = unseen.tile_to_prefetch(tiles, entry) {
            unseen.prefetch(soon);
        }
        count += spread(
            simd,
            moves,
            unseen,
            (tile as usize, mask),
            [&mut next_tiles[count..count + 8], &mut next_masks[count..count + 8]],
        );
    }
    let len = take_cells(unseen, &mut next_tiles[..count], &mut next_masks[..count]);
    fronts.push(front.end + len);
    Ok(())
}

/// Adds fronts for as long as they stay narrow, and for about [`STRETCH`] cells, or up to `goal`.
///
/// A loop for each minute would be mispredicted every time. So this is one queue of single cells,
/// which become entries as they leave it, and the ends of the minutes are counted without a branch.
#[inline(always)]
pub(super) fn step_narrow(
    steps: &CellSteps,
    unseen: &Unseen<'_>,
    fronts: &mut Fronts,
    goal: usize,
) -> Result<(), OutOfMemory> {
    const ROOM: usize = 6 * (STRETCH + 2 * NARROW + 1);
    let (front, margin, words) = (fronts.last(), unseen.margin, unseen.with_margins);
    fronts.make_room(front.end + ROOM, STRETCH + 2)?;
    let (tiles, queue) = fronts.tiles.split_at_mut(front.end);
    let (masks, next_masks) = fronts.masks.split_at_mut(front.end);
    let [queue, next_masks] = [&mut queue[..ROOM], &mut next_masks[..ROOM]];
    let mut tail = 0;
    for entry in front.clone() {
        for bit in bits::ones(masks[entry]) {
            let cell = 64 * (margin + tiles[entry] as usize) + bit;
            tail += write_neighbours(steps, words, cell, &mut queue[tail..tail + 6]);
        }
    }
    let enough = goal.saturating_sub(front.end).min(STRETCH);
    // Where each front ends.
    let mut ends = [tail as u16; STRETCH + 2];
    let (mut head, mut end, mut minutes) = (0, tail, 0);
    // The width of the next front, less 1, wraps round if it is empty.
    let mut width = tail.wrapping_sub(1);
    while width < NARROW {
        let cell = queue[head] as usize;
        let word = &words[cell / 64];
        let mask = word.get() & 1 << (cell % 64);
        word.set(word.get() ^ mask);
        (queue[head], next_masks[head]) = ((cell / 64 - margin) as u64, mask);
        if head.is_multiple_of(2) && unseen.is_worth_prefetching() {
            unseen.prefetch_beyond(cell / 64 - margin);
        }
        let count = write_neighbours(steps, words, cell, &mut queue[tail..tail + 6]);
        tail += select_unpredictable(mask == 0, 0, count);
        head += 1;
        let is_over = head == end;
        ends[minutes + 1] = tail as u16;
        minutes += usize::from(is_over);
        end = select_unpredictable(is_over, tail, end);
        width = select_unpredictable(head < enough, (tail - head).wrapping_sub(1), usize::MAX);
        width = select_unpredictable(is_over, width, 0);
    }
    for (cell, mask) in queue[head..tail].iter_mut().zip(&mut next_masks[head..]) {
        (*cell, *mask) = (*cell / 64 - margin as u64, 1 << (*cell % 64));
    }
    ends[minutes] =
        (head + take_cells(unseen, &mut queue[head..tail], &mut next_masks[head..tail])) as u16;
    fronts.extend(ends[..=minutes].iter().map(|&end| front.end + usize::from(end)));
    Ok(())
}

/// Writes a cell's unseen neighbours to the front of `room`, and returns how many there are.
#[inline(always)]
fn write_neighbours(
    steps: &CellSteps,
    unseen: &[Cell<u64>],
    cell: usize,
    room: &mut [u64],
) -> usize {
    // All loads come first, or each might wait to know where the store before it goes.
    let mut neighbours = [(0, 0); 6];
    for (neighbour, step) in neighbours.iter_mut().zip(steps[cell % 64]) {
        let next = cell.wrapping_add_signed(step);
        *neighbour = (next as u64, (unseen[next / 64].get() >> (next % 64) & 1) as usize);
    }
    let mut count = 0;
    for (neighbour, is_unseen) in neighbours {
        room[count] = neighbour;
        count += is_unseen;
    }
    count
}

/// Marks the cells of a new front as seen, and leaves one entry for each tile. Returns their number.
#[inline(always)]
fn take_cells(unseen: &Unseen<'_>, tiles: &mut [u64], masks: &mut [u64]) -> usize {
    // A tile may have been handed cells several times. Each entry takes its cells from the tile,
    // and notes what was there before. So the first entry of a tile knows all that it has lost.
    for (&tile, mask) in tiles.iter().zip(&mut *masks) {
        let unseen = &unseen.here[tile as usize];
        *mask = unseen.replace(unseen.get() & !*mask);
    }
    // That entry puts them back, so that the later ones find nothing lost, and drop out.
    let mut len = 0;
    for entry in 0..tiles.len() {
        let (tile, before) = (tiles[entry], masks[entry]);
        let unseen = &unseen.here[tile as usize];
        let mask = before & !unseen.replace(unseen.get() | before);
        (tiles[len], masks[len]) = (tile, mask);
        len += usize::from(mask != 0);
    }
    for (&tile, &mask) in tiles[..len].iter().zip(&*masks) {
        unseen.here[tile as usize].update(|unseen| unseen ^ mask);
    }
    len
}

/// Moves on a front that lies in one tile, in registers, until it is about to leave that tile or
/// to pass the entry `goal`. Shafts spend most of their minutes here.
#[inline(always)]
pub(super) fn follow(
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
