//! Rubble so dense that its open cells barely hold together.
//!
//! Near this percolation threshold the largest region is a fractal full of dead ends, and routes
//! wind far from the straight line. The ends are a cell of that region and the cell farthest from it.

use dungeon_core::Size;

use crate::case::{Answer, Layout};
use crate::grid::{Cell, Grid, sides};
use crate::random::Random;
use crate::rock::Share;
use crate::{Error, Rock};

/// A little less rock than the threshold, which is 0.407 in a plane and nears 0.688 as a slab
/// thickens. A line has no threshold.
pub(super) fn usual_rock(size: Size) -> Rock {
    let mut sides = sides(size);
    sides.sort_unstable();
    let threshold = match sides {
        [1, 1, _] => 100,
        [1, ..] => 407,
        [thickness, ..] => 688 - 330 / thickness,
    };
    Rock::per_mille(threshold - 50, threshold)
}

pub(super) fn draw(size: Size, rock: Share, random: &mut Random) -> Result<Layout, Error> {
    let mut grid = Grid::rubble(size, rock, random)?;
    // However much rock there is, two neighbours on the last axis that has two are left open.
    let first = random.below(grid.cells());
    let pair = first - first % sides(size).into_iter().rfind(|&side| side > 1).unwrap_or(1);
    grid.set_run(pair..pair + 2, Cell::Open);

    let mut flood = Flood { dry: grid.try_clone()?, front: vec![0], next: Vec::new() };
    let mut largest = Region::default();
    for mut unseen in [first..grid.cells(), 0..first] {
        while let Some(source) = flood.dry.first_open(unseen.clone()) {
            unseen.start = source;
            let region = flood.fill_from(source);
            if region.cells > largest.cells {
                largest = region;
            }
        }
    }
    let Region { source, farthest, minutes, .. } = largest;
    Ok(Layout::new(grid, source, farthest, Answer::Minutes(minutes)).either_way(random))
}

#[derive(Default)]
struct Region {
    cells: usize,
    source: usize,
    farthest: usize,
    minutes: u64,
}

/// A breadth-first search that turns the cells it reaches to rock, in a copy of the grid.
struct Flood {
    dry: Grid,
    /// The cells reached last, at the beginning of a buffer that only grows.
    front: Vec<usize>,
    next: Vec<usize>,
}

impl Flood {
    fn fill_from(&mut self, source: usize) -> Region {
        let (sides, strides) = (sides(self.dry.size()), self.dry.strides());
        let mut region = Region { cells: 0, source, farthest: source, minutes: 0 };
        let mut width = 1;
        self.front[0] = source;
        self.dry.set(source, Cell::Rock);
        loop {
            // Every neighbour is written down and only the dry ones are counted, since a branch
            // on random rock is mispredicted half of the time.
            if self.next.len() <= 6 * width {
                self.next.resize(6 * width + 1, 0);
            }
            let mut reached = 0;
            for &index in &self.front[..width] {
                for (axis, along) in self.dry.point(index).into_iter().enumerate() {
                    let before = index - strides[axis] * usize::from(along > 0);
                    let after = index + strides[axis] * usize::from(along + 1 < sides[axis]);
                    for neighbour in [before, after] {
                        self.next[reached] = neighbour;
                        reached += usize::from(self.dry.is_open(neighbour));
                        self.dry.set(neighbour, Cell::Rock);
                    }
                }
            }
            region.cells += std::mem::replace(&mut width, reached);
            let Some(&farthest) = self.next[..reached].last() else { return region };
            region.farthest = farthest;
            region.minutes += 1;
            std::mem::swap(&mut self.front, &mut self.next);
        }
    }
}
