//! Every dungeon of some small sizes, numbered so that any one can be built alone.
//!
//! Sizes go by their cells, then by their sides. Within a size the exit changes fastest, then the
//! start, then the rock, which counts up in binary over the other cells.

use dungeon_core::{Size, Solver};

use crate::case::{Answer, Layout};
use crate::grid::{Cell, Grid, sides};
use crate::{Case, Error, Family, Outcome, Sizes};

/// All dungeons of up to this many cells can be counted in 64 bits.
pub(crate) const MOST_CELLS: usize = 40;

/// Choosing by outcome solves every dungeon beforehand. This allows one size of 16 cells.
const MOST_TO_SIFT: u64 = 1 << 22;

#[derive(Clone, Debug)]
pub(crate) struct Catalogue {
    /// Each size, after the number of dungeons that come before it.
    sizes: Vec<(u64, Size)>,
    total: u64,
    /// The places of the dungeons that have the wanted outcome, if one is wanted.
    chosen: Option<Vec<u32>>,
}

impl Catalogue {
    pub(crate) fn new(sizes: Sizes, outcome: Outcome) -> Result<Self, Error> {
        let family = Family::Exhaustive;
        let mut catalogue = Self { sizes: Vec::new(), total: 0, chosen: None };
        for size in small_sizes(sizes) {
            let cells = size.cells();
            catalogue.sizes.push((catalogue.total, size));
            catalogue.total += (cells * (cells - 1)) << (cells - 2);
        }
        if catalogue.total == 0 {
            return Err(Error::NoSizeFits { family, sizes });
        }
        if outcome != Outcome::Any {
            if catalogue.total > MOST_TO_SIFT {
                return Err(Error::TooManyToSift { sizes, most: MOST_TO_SIFT });
            }
            catalogue.chosen = Some(catalogue.sift(outcome)?);
        }
        if catalogue.len() == 0 {
            return Err(Error::ImpossibleOutcome { family, sizes, outcome });
        }
        Ok(catalogue)
    }

    pub(crate) fn len(&self) -> u64 {
        self.chosen.as_ref().map_or(self.total, |chosen| chosen.len() as u64)
    }

    /// Builds the `nth` dungeon, counted from 0.
    pub(crate) fn case(&self, nth: u64) -> Result<Case, Error> {
        let place = self.chosen.as_ref().map_or(nth, |chosen| chosen[nth as usize].into());
        let (before, size) = self.sizes[self.sizes.partition_point(|size| size.0 <= place) - 1];
        let mut digits = place - before;
        let mut next_digit = |base: usize| {
            let digit = digits % base as u64;
            digits /= base as u64;
            digit as usize
        };

        let mut grid = Grid::filled(size, Cell::Open)?;
        let cells = grid.cells();
        let (other, start) = (next_digit(cells - 1), next_digit(cells));
        let exit = other + usize::from(other >= start);
        for index in (0..cells).filter(|&index| index != start && index != exit) {
            grid.set(index, [Cell::Open, Cell::Rock][next_digit(2)]);
        }
        Ok(Case::new(Family::Exhaustive, Layout::new(grid, start, exit, Answer::Unknown)))
    }

    fn sift(&self, outcome: Outcome) -> Result<Vec<u32>, Error> {
        let (mut solver, mut chosen) = (Solver::new(), Vec::new());
        for place in 0..self.total {
            if outcome.admits(self.case(place)?.minutes(&mut solver)?) {
                chosen.push(place as u32);
            }
        }
        Ok(chosen)
    }
}

fn small_sizes(sizes: Sizes) -> Vec<Size> {
    let [levels, rows, columns] =
        sizes.ranges().map(|range| *range.start()..=MOST_CELLS.min(*range.end()));
    let mut small = Vec::new();
    for levels in levels {
        for rows in rows.clone() {
            small.extend(columns.clone().map(|columns| Size::new(levels, rows, columns)));
        }
    }
    small.retain(|&size| Family::Exhaustive.needs().is_met_by(size));
    small.sort_by_key(|&size| (size.cells(), sides(size)));
    small
}
