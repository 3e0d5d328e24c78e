//! Every dungeon of some small sizes, numbered so that any one can be built alone.
//!
//! Sizes go by their cells, then by their sides. Within a size the exit changes fastest, then the
//! start, then the rock, which counts up in binary over the other cells.

use dungeon_core::{Size, Solver};

use crate::definition::{Definition, MOST_COUNTABLE_CELLS, Method, Need};
use crate::draft::{Draft, KnownAnswer};
use crate::{Case, Error, Family, Outcome, Sizes};

pub(super) const EXHAUSTIVE: Definition = Definition {
    needs: Need::FewCells,
    ..Definition::new(
        "exhaustive",
        "every dungeon of a small size, smallest first",
        Method::Enumeration,
    )
};

/// Choosing by outcome solves every dungeon beforehand. This allows one size of 16 cells.
const MOST_TO_SIFT: u64 = 1 << 22;

#[derive(Clone, Debug)]
pub(crate) struct Enumeration {
    /// Each size, after the number of dungeons that come before it.
    sizes: Vec<(u64, Size)>,
    total: u64,
    /// The places of the dungeons that have the wanted outcome, if one is wanted.
    chosen: Option<Vec<u32>>,
}

impl Enumeration {
    pub(crate) fn new(sizes: Sizes, outcome: Outcome) -> Result<Self, Error> {
        let family = Family::Exhaustive;
        let mut enumeration = Self { sizes: Vec::new(), total: 0, chosen: None };
        for size in small_sizes(sizes) {
            let cells = size.cells();
            enumeration.sizes.push((enumeration.total, size));
            enumeration.total += (cells * (cells - 1)) << (cells - 2);
        }
        if enumeration.total == 0 {
            return Err(Error::NoSizeFits { family, sizes });
        }
        if outcome != Outcome::Any {
            if enumeration.total > MOST_TO_SIFT {
                return Err(Error::TooManyToSift { sizes, most: MOST_TO_SIFT });
            }
            enumeration.chosen = Some(enumeration.sift(outcome)?);
        }
        if enumeration.len() == 0 {
            return Err(Error::ImpossibleOutcome { family, sizes, outcome });
        }
        Ok(enumeration)
    }

    pub(crate) fn len(&self) -> u64 {
        self.chosen.as_ref().map_or(self.total, |chosen| chosen.len() as u64)
    }

    /// Builds the `nth` dungeon, counted from 0.
    pub(crate) fn make(&self, nth: u64, case: &mut Case) -> Result<(), Error> {
        let place = self.chosen.as_ref().map_or(nth, |chosen| chosen[nth as usize].into());
        let (before, size) = self.sizes[self.sizes.partition_point(|size| size.0 <= place) - 1];
        let mut digits = place - before;
        let mut next_digit = |base: usize| {
            let digit = digits % base as u64;
            digits /= base as u64;
            digit as usize
        };

        let cells = size.cells() as usize;
        let other = next_digit(cells - 1);
        let start = next_digit(cells);
        let exit = other + usize::from(other >= start);
        // The binary digits that are left are the rock. A gap is made in them for each end.
        let with_gap = |rock: u64, end: usize| rock + (rock >> end << end);
        let rock = with_gap(with_gap(digits, start.min(exit)), start.max(exit));
        let ends = [start, exit].map(|end| size.position(end));
        case.redraw(Family::Exhaustive, size, |grid| {
            grid.open_by_words(|| !rock);
            Ok(Draft { ends, answer: KnownAnswer::Unknown })
        })
    }

    fn sift(&self, outcome: Outcome) -> Result<Vec<u32>, Error> {
        let (mut solver, mut case) = (Solver::new(), Case::blank());
        let mut chosen = Vec::new();
        for place in 0..self.total {
            self.make(place, &mut case)?;
            if outcome.admits(case.minutes(&mut solver)?) {
                chosen.push(place as u32);
            }
        }
        Ok(chosen)
    }
}

fn small_sizes(sizes: Sizes) -> Vec<Size> {
    let [levels, rows, columns] =
        sizes.ranges().map(|range| *range.start()..=MOST_COUNTABLE_CELLS.min(*range.end()));
    let mut small = Vec::new();
    for levels in levels {
        for rows in rows.clone() {
            small.extend(columns.clone().map(|columns| Size::new(levels, rows, columns)));
        }
    }
    small.retain(|&size| EXHAUSTIVE.needs.is_met_by(size));
    small.sort_by_key(|&size| (size.cells(), size.sides()));
    small
}
