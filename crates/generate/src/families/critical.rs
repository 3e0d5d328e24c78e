//! Rubble so dense that its open cells barely hold together.
//!
//! Near this percolation threshold the largest region is a fractal full of dead ends, and routes
//! wind far from the straight line. The ends are a cell of that region and the cell farthest from it.

use dungeon_core::internal::{GridEditor, with_vectors};
use dungeon_core::{Grid, Size};

use crate::definition::{Definition, Drawn, Method, Outcomes};
use crate::draft::{Draft, KnownAnswer, rubble};
use crate::random::Random;
use crate::rock::{Rock, Share};

pub(super) const CRITICAL: Definition = Definition {
    outcomes: Outcomes::Escaped,
    ..Definition::new(
        "critical",
        "rubble that barely connects, both ends in one region",
        Method::WithRock(usual_rock, draw),
    )
};

/// A little less rock than the threshold, which is 0.407 in a plane and nears 0.688 as a slab
/// thickens. A line has no threshold.
fn usual_rock(size: Size) -> Rock {
    let mut sides = size.sides();
    sides.sort_unstable();
    let threshold = match sides {
        [1, 1, _] => 100,
        [1, ..] => 407,
        [thickness, ..] => 688 - 330 / thickness,
    };
    Rock::per_mille(threshold - 50, threshold)
}

fn draw(grid: &mut Grid, rock: Share, random: &mut Random) -> Drawn {
    let size = rubble(grid, rock, random).size();
    // However much rock there is, two neighbours on the last axis that has two are left open.
    let first = random.below(size.cells() as usize);
    let pair = first - first % size.sides().into_iter().rfind(|&side| side > 1).unwrap_or(1);
    for index in [pair, pair + 1] {
        grid.set_open(size.position(index), true);
    }

    // The regions are flooded from the first cell on, round the grid, until no larger can be left.
    let mut copy = grid.try_clone()?;
    let mut unreached = copy.edit();
    let mut left = unreached.count_open();
    let mut source = unreached.index(size.position(first));
    let (mut largest, mut fronts) = (Region::default(), [vec![0], vec![0]]);
    while largest.cells < left {
        source = unreached.next_open(source).or_else(|| unreached.next_open(0)).expect("a cell");
        let region = with_vectors(
            #[inline(always)]
            || flood(&mut unreached, source, &mut fronts),
        );
        left -= region.cells;
        if region.cells > largest.cells {
            largest = region;
        }
    }
    let ends = [largest.source, largest.farthest].map(|end| unreached.position(end));
    Ok(Draft { ends, answer: KnownAnswer::Minutes(largest.minutes) }.either_way(random))
}

#[derive(Default)]
struct Region {
    cells: usize,
    source: usize,
    farthest: usize,
    minutes: u64,
}

/// Turns the region of `source` into rock. It is a breadth-first search of its own, since the ends
/// depend on the order in which it meets cells. The fronts are scratch space that only grows.
#[inline(always)]
fn flood(grid: &mut GridEditor<'_>, source: usize, fronts: &mut [Vec<usize>; 2]) -> Region {
    let [mut front, mut next] = fronts.each_mut();
    let strides = grid.strides();
    let mut region = Region { cells: 0, source, farthest: source, minutes: 0 };
    let mut width = 1;
    front[0] = source;
    grid.set_open(source, false);
    loop {
        // Every neighbour is written down and only the open ones are counted, since a branch on
        // random rock is mispredicted half of the time. Then those that came twice are dropped.
        if next.len() <= 6 * width {
            next.resize(6 * width + 1, 0);
        }
        let (room, mut open, mut reached) = (next.as_mut_slice(), 0, 0);
        for &index in &front[..width] {
            for stride in strides {
                for neighbour in [index.wrapping_sub(stride), index + stride] {
                    room[open] = neighbour;
                    open += usize::from(grid.is_open(neighbour));
                }
            }
        }
        for nth in 0..open {
            let index = room[nth];
            room[reached] = index;
            reached += usize::from(grid.is_open(index));
            grid.set_open(index, false);
        }
        region.cells += std::mem::replace(&mut width, reached);
        let Some(&farthest) = room[..reached].last() else { return region };
        region.farthest = farthest;
        region.minutes += 1;
        (front, next) = (next, front);
    }
}
