//! The search for narrow fronts: mazes, corridors and passages.
//!
//! Vectors first turn the bitset into a [`map`], with a byte for each node that tells its ways on.
//! The [`walk`] through that costs about ten cycles a node, however few nodes a front has.

mod map;
mod walk;

use map::{Map, first_node};
use walk::{Entry, MARKS, MOST_NODES, Onward, Walk, first_entry, way_back};

use super::kernel::{Conclusion, KernelResult, View};
use crate::memory::{Buffer, lengthen};
use crate::vectors::vectorised;
use crate::{Move, bits};

#[derive(Clone, Copy, Debug)]
pub(super) enum Nodes {
    EveryCell,
    /// The search gives up unless the dungeon is drawn on a lattice.
    Lattice,
}

/// How much the kernel may use.
#[derive(Clone, Copy, Debug)]
pub(super) struct MazeBudget {
    /// The bytes of the map.
    pub(super) memory: usize,
    /// The nodes in the queue.
    pub(super) width: usize,
    /// The nodes of a lattice are prefetched if its map has more bytes than this.
    pub(super) cached: usize,
}

#[derive(Debug, Default)]
pub(super) struct MazeSearch {
    /// Kept for as long as the maps have the same steps.
    onward: Option<Onward>,
    queue: Vec<Entry>,
}

impl MazeSearch {
    /// If it is given a list, it walks from the eastern end alone, and lists the moves that lead back
    /// to there from the western. Both ends must be nodes for that.
    #[inline]
    pub(super) fn search(
        &mut self,
        view: &View<'_>,
        nodes: Nodes,
        budget: MazeBudget,
        ways: &mut Buffer,
        route: Option<&mut Vec<Move>>,
    ) -> KernelResult {
        let lattice = match nodes {
            Nodes::EveryCell => None,
            Nodes::Lattice => match vectorised!(view.machine, _ => first_node(view, ways))? {
                None => return Ok(Conclusion::GaveUp),
                first => first,
            },
        };
        let map = Map::new(view, lattice);
        if map.len > budget.memory.min(MOST_NODES) {
            return Ok(Conclusion::GaveUp);
        }
        ways.reuse(map.len)?;
        let ways = &mut **ways;
        vectorised!(view.machine, simd => map.draw(simd, view, ways));
        self.onward.take_if(|onward| onward.steps != map.steps);
        let onward = self.onward.get_or_insert_with(|| Onward::new(map.steps));

        let (queue, mut len, mut first_moves) = (&mut self.queue, 0, 0);
        lengthen(queue, 2 * Move::ALL.len())?;
        if let Some(moves) = route {
            let (Some(west), Some(east)) = (map.index(view.west), map.index(view.east)) else {
                return Ok(Conclusion::GaveUp);
            };
            (queue[0], ways[west]) = (first_entry(east, MARKS[0]), MARKS[1]);
            let walk = Walk { ways, onward, queue, len: 1, budget };
            return match vectorised!(view.machine, simd => walk.meet::<_, true>(simd, &map))? {
                Conclusion::Found(twice) => trace_back(&map, ways, west, twice.div_ceil(2), moves),
                other => Ok(other),
            };
        }
        // An end between two nodes first moves to them.
        for (end, mark) in [view.west, view.east].into_iter().zip(MARKS) {
            let mut push = |node| {
                queue[len] = first_entry(node, mark);
                len += 1;
            };
            if let Some(node) = map.index(end) {
                push(node);
            } else {
                first_moves += 1;
                let is_open = |&cell: &_| bits::get(view.open, view.layout.index(cell));
                let neighbours = end.neighbours(view.size).filter(is_open);
                neighbours.filter_map(|cell| map.index(cell)).for_each(push);
            }
        }
        let walk = Walk { ways, onward, queue, len, budget };
        Ok(match vectorised!(view.machine, simd => walk.meet::<_, false>(simd, &map))? {
            Conclusion::Found(steps) => {
                Conclusion::Found(first_moves + map.stride() as u64 * steps)
            }
            other => other,
        })
    }
}

/// Lists the moves of so many steps from a node, each by the way that the walk has left there.
fn trace_back(
    map: &Map,
    ways: &[u8],
    mut node: usize,
    steps: u64,
    moves: &mut Vec<Move>,
) -> KernelResult {
    let offsets = map.steps.map(|step| [step.wrapping_neg(), step]);
    let minutes = bits::to_usize(steps) * map.stride();
    moves.try_reserve_exact(minutes)?;
    moves.resize(minutes, Move::North);
    for step in moves.chunks_exact_mut(map.stride()) {
        let way = way_back(ways[node]);
        (step[0], step[map.stride() - 1]) = (Move::ALL[way], Move::ALL[way]);
        node = node.wrapping_add(offsets.as_flattened()[way]);
    }
    Ok(Conclusion::Found(minutes as u64))
}
