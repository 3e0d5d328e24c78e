//! Shortest routes.

use std::fmt::{self, Write};

use crate::{Dungeon, Move, OutOfMemory, Position};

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

    /// Walks from the start, always by the first move to a cell that is a minute nearer the exit.
    pub(super) fn descend(
        dungeon: &Dungeon,
        minutes: u64,
        is_at: impl Fn(Position, u64) -> bool,
    ) -> Result<Self, OutOfMemory> {
        let mut moves = Vec::new();
        moves.try_reserve_exact(minutes as usize)?;
        let mut here = dungeon.start();
        for left in (0..minutes).rev() {
            let mut steps = Move::ALL
                .into_iter()
                .filter_map(|way| Some((way, here.step(way, dungeon.grid.size)?)));
            let (way, there) = steps
                .find(|&(_, there)| dungeon.is_open(there) && is_at(there, left))
                .expect("every cell but the exit has a neighbour nearer to it");
            moves.push(way);
            here = there;
        }
        Ok(Self { moves })
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.moves.iter().try_for_each(|way| f.write_char(way.letter()))
    }
}
