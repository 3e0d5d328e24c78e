//! Shortest routes.
//!
//! Of all shortest routes, a dungeon's own is the one that leaves the eastern end by the earliest
//! move in [`moves_in_order`] that can begin one, and goes on in the same way. Every way of finding a
//! route gives that one.

use std::fmt::{self, Write};

use crate::layout::COMPACT_WORDS;
use crate::{Dungeon, Move, OutOfMemory, Position, Size, bits};

/// The moves of a shortest way from the start to the exit. It displays as their letters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    moves: Vec<Move>,
}

impl Route {
    /// The moves, one for each minute.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// How long it takes.
    pub fn minutes(&self) -> u64 {
        self.moves.len() as u64
    }

    /// Walks from the eastern end, always by the first move that may lead to the western in time.
    ///
    /// `may_be_at` is asked whether an open neighbour is so many minutes from the western end. If it
    /// cannot know, it may say yes once, and the walk comes back if that was wrong.
    #[inline]
    pub(super) fn descend(
        dungeon: &Dungeon,
        minutes: u64,
        mut may_be_at: impl FnMut(Position, u64) -> bool,
    ) -> Result<Self, OutOfMemory> {
        let (size, [west, mut here]) = (dungeon.size(), west_and_east(dungeon));
        let is_from_exit = dungeon.grid.layout.index(west) == dungeon.start;
        let mut moves = Vec::new();
        moves.try_reserve_exact(bits::to_usize(minutes))?;
        let order = moves_in_order(size);
        while let Some(left) = (minutes - moves.len() as u64).checked_sub(1) {
            let has_slack = left >= here.distance(west) as u64;
            let mut steps = bits::ones(ways_on(dungeon, here, west, has_slack))
                .map(|nth| (order[nth], here.moved(order[nth])));
            if let Some((way, there)) = steps.find(|&(_, there)| may_be_at(there, left)) {
                moves.push(way);
                here = there;
            } else {
                here = here.moved(opposite(moves.pop().expect("a route of these minutes")));
            }
        }
        Ok(Self::new(moves, is_from_exit))
    }

    /// The route of a dungeon in the compact layout, by trying each cell again only with more time.
    /// Most tiny dungeons need no detour, so few moves are taken back.
    pub(super) fn by_trial(dungeon: &Dungeon, minutes: u64) -> Result<Self, OutOfMemory> {
        // The minutes that a cell may have are all odd or all even, so their halves tell them apart.
        let mut tried = [0; 64 * COMPACT_WORDS];
        Self::descend(dungeon, minutes, |cell, left| {
            let tried = &mut tried[dungeon.grid.layout.index(cell)];
            let time = bits::low_byte(left / 2 + 1);
            std::mem::replace(tried, time.max(*tried)) < time
        })
    }

    /// The route whose moves lead from the western end to the eastern, as the kernels see them.
    pub(super) fn from_west(dungeon: &Dungeon, mut moves: Vec<Move>) -> Self {
        let own = moves_in_order(dungeon.size());
        if own != Move::ALL {
            moves.iter_mut().for_each(|way| *way = own[*way as usize]);
        }
        Self::new(moves, west_and_east(dungeon)[0] == dungeon.exit())
    }

    /// The route whose moves lead from the start to the exit, or else the other way.
    #[inline]
    pub(super) fn new(mut moves: Vec<Move>, is_from_exit: bool) -> Self {
        if is_from_exit {
            moves.reverse();
            moves.iter_mut().for_each(|way| *way = opposite(*way));
        }
        Self { moves }
    }
}

/// The ends as the kernels [see](super::kernel::View) them, but in the dungeon's own coordinates.
#[inline]
fn west_and_east(dungeon: &Dungeon) -> [Position; 2] {
    let (start, exit) = (dungeon.start(), dungeon.exit());
    let along = |end: Position| if dungeon.size().columns == 1 { end.row } else { end.column };
    if along(start) < along(exit) { [start, exit] } else { [exit, start] }
}

/// The dungeon's own moves for those that the kernels see as [`Move::ALL`]. They take flat levels for
/// rows, and the rows of a lone column for columns.
#[inline]
fn moves_in_order(size: Size) -> [Move; 6] {
    use Move::*;
    match size {
        Size { columns: 1, .. } => [Up, Down, North, South, West, East],
        Size { rows: 1, .. } => [Up, Down, West, East, North, South],
        _ => Move::ALL,
    }
}

/// A bit for each of the [`moves_in_order`] that leads to an open cell. Without slack it must lead
/// towards the goal too. Branches would be mispredicted here.
#[inline(always)]
fn ways_on(dungeon: &Dungeon, here: Position, goal: Position, has_slack: bool) -> u64 {
    let (size, layout) = (dungeon.size(), dungeon.grid.layout);
    let (bit, grid) = (layout.index(here), &*dungeon.grid.bits);
    let along = |at: usize, goal: usize, side: usize, step: usize| {
        let [back, on] =
            [(at > goal) | has_slack & (at > 0), (at < goal) | has_slack & (at + 1 < side)];
        u64::from(back & bits::get(grid, bit - step * usize::from(back)))
            | u64::from(on & bits::get(grid, bit + step * usize::from(on))) << 1
    };
    let levels = along(here.level, goal.level, size.levels, layout.level);
    let rows = along(here.row, goal.row, size.rows, layout.row);
    let columns = along(here.column, goal.column, size.columns, 1);
    let is_flat = (size.rows == 1) | (size.columns == 1);
    if is_flat { levels | (rows | columns) << 2 } else { rows | columns << 2 | levels << 4 }
}

fn opposite(way: Move) -> Move {
    // Opposite moves stand side by side in the list.
    Move::ALL[way as usize ^ 1]
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves.iter().try_for_each(|way| f.write_char(way.letter()))
    }
}
