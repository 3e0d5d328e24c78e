//! A short cut for long corridors with few junctions, such as a snake or a spiral.
//!
//! One pass over the grid finds the cells where a corridor does anything but run straight on, and
//! joins them up into a [`graph`] of the junctions. So a straight stretch costs nothing more,
//! whichever way it runs. Dijkstra's search of that graph gives the answer.

mod graph;

use fearless_simd::{Simd, prelude::*};
use graph::{Graph, Heap};

use super::kernel::{Bitsets, Conclusion, KernelResult, View};
use crate::bits;
use crate::vectors::{VECTOR, vectorised};

/// How much the kernel may use.
#[derive(Clone, Copy, Debug)]
pub(super) struct CorridorBudget {
    /// It may meet so many junctions...
    pub(super) free_junctions: usize,
    /// ...and one more for every so many bytes that it has passed.
    pub(super) bytes_per_junction: usize,
    /// The bytes of the loose tips along one axis.
    pub(super) memory: usize,
}

impl CorridorBudget {
    #[inline(always)]
    fn junctions_after(self, bytes: usize) -> usize {
        self.free_junctions + bytes / self.bytes_per_junction
    }
}

#[derive(Debug, Default)]
pub(super) struct CorridorSearch {
    heap: Heap,
}

impl CorridorSearch {
    pub(super) fn search(
        &mut self,
        view: &View<'_>,
        budget: CorridorBudget,
        bitsets: &mut Bitsets,
    ) -> KernelResult {
        let mut graph =
            Graph::new(view, budget.junctions_after(view.len()), budget.memory, bitsets)?;
        match vectorised!(view.machine, simd => contract(simd, view, budget, &mut graph)) {
            Some(ends) => Ok(graph.minutes_between(ends, &mut self.heap)?.into()),
            None => Ok(Conclusion::GaveUp),
        }
    }
}

/// Fills the graph, and gives the junctions at the two ends, unless the budget runs out.
#[inline(always)]
fn contract<S: Simd>(
    simd: S,
    view: &View<'_>,
    budget: CorridorBudget,
    graph: &mut Graph<'_>,
) -> Option<[usize; 2]> {
    let end_cells = [view.west, view.east].map(|end| view.layout.index(end));
    let mut ends = [0; 2];
    for at in (0..view.len()).step_by(VECTOR) {
        let open = view.vector(simd, at);
        if open.simd_eq(0).all_true() {
            continue;
        }
        let neighbours = view.neighbours(simd, at);
        let [west, east, north, south, up, down] = neighbours;
        // A corridor stops running straight where an axis is open on one side, or two on both.
        let crossings = west & north | up & (west | north);
        let stops = open & ((west ^ east) | (north ^ south) | (up ^ down) | crossings);
        let mut words = stops.simd_ne(0).to_bitmask();
        for cell in end_cells.into_iter().filter(|cell| cell / 8 / VECTOR == at / VECTOR) {
            words |= 1 << (cell / 64 % 8);
        }
        for word in bits::ones(words) {
            let (first, neighbours) = (8 * at + 64 * word, neighbours.map(|cells| cells[word]));
            let is_end = end_cells.map(|cell| u64::from(cell / 64 == first / 64) << (cell % 64));
            let corners = corners(neighbours) & !(is_end[0] | is_end[1]);
            for bit in bits::ones(stops[word] | is_end[0] | is_end[1]) {
                let is_open = |way: usize| neighbours[way] >> bit & 1 != 0;
                if corners >> bit & 1 != 0 {
                    graph.add_corner(first + bit, is_open)?;
                    continue;
                }
                if graph.junctions() == budget.junctions_after(at) {
                    return None;
                }
                if let Some(end) = end_cells.iter().position(|&end| end == first + bit) {
                    ends[end] = graph.junctions();
                }
                graph.add_junction(first + bit, is_open)?;
            }
        }
    }
    Some(ends)
}

/// The cells with just two ways, along different axes. Any other stop counts as a junction.
#[inline(always)]
fn corners([west, east, north, south, up, down]: [u64; 6]) -> u64 {
    let [x, y, z] = [west | east, north | south, up | down];
    (x | y) & !((x ^ y ^ z) | west & east | north & south | up & down)
}
