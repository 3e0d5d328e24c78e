//! Shortest routes.

use std::fmt::{self, Write};

use super::kernel::View;
use crate::{Dungeon, Move, OutOfMemory, Position, bits};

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

    /// Walks from the eastern end, always by the first move to a cell that is a minute nearer the
    /// western. `is_at` is asked about open neighbours, as the view places them.
    pub(super) fn descend(
        dungeon: &Dungeon,
        view: &View<'_>,
        minutes: u64,
        is_at: impl Fn(Position, u64) -> bool,
    ) -> Result<Self, OutOfMemory> {
        let mut moves = Vec::new();
        moves.try_reserve_exact(bits::to_usize(minutes))?;
        let mut here = view.east;
        for left in (0..minutes).rev() {
            let steps =
                Move::ALL.into_iter().filter_map(|way| Some((way, here.step(way, view.size)?)));
            let (way, there) = steps
                .filter(|&(_, there)| bits::get(view.open, view.layout.index(there)))
                .find(|&(_, there)| is_at(there, left))
                .expect("every cell but the end has a neighbour nearer to it");
            moves.push(way);
            here = there;
        }
        if view.layout.index(view.west) == dungeon.start {
            moves.reverse();
            moves.iter_mut().for_each(|way| *way = opposite(*way));
        }
        if view.size != dungeon.size() {
            let has_rows = dungeon.size().rows > 1;
            moves.iter_mut().for_each(|way| *way = upright(*way, has_rows));
        }
        Ok(Self { moves })
    }
}

fn opposite(way: Move) -> Move {
    // Opposite moves stand side by side in the list.
    Move::ALL[way as usize ^ 1]
}

/// The dungeon's own move, where the view takes its levels for rows, and any rows for columns.
fn upright(way: Move, has_rows: bool) -> Move {
    match way {
        Move::North => Move::Up,
        Move::South => Move::Down,
        Move::West if has_rows => Move::North,
        Move::East if has_rows => Move::South,
        other => other,
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves.iter().try_for_each(|way| f.write_char(way.letter()))
    }
}
