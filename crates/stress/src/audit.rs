//! How strong a test set is: what it is made of, and which known mistakes it catches.
//!
//! Most models need only one case, and run on the threads that read the set. Those that remember
//! earlier cases run in order. A model that has been caught runs no more.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dungeon_core::{Dungeon, OutOfMemory, Size, Solver};
use serde::Serialize;
use twox_hash::XxHash64;

use crate::mistakes::{MISTAKES, Mistake, MistakenSolver, ModelCase, Setup, longest};

/// So many of the longest routes are named.
const LONGEST_ROUTES: usize = 10;

/// And so many of the duplicates. Tiny cases repeat each other by the million.
const MOST_DUPLICATES: usize = 1000;

/// Fingerprints are sorted once there are so many, and then whenever they have doubled.
const FEWEST_SORTED: usize = 1 << 20;

/// Where a case is in a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CasePlace {
    /// The index of the file.
    pub file: usize,
    /// The number of the case in that file, from 1.
    pub case: u64,
}

/// Whether a test set catches a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detection {
    /// It first shows on this case.
    Caught(CasePlace),
    /// The limit on the sides leaves no room to show it.
    NotExpected,
    /// Every case was too large to try.
    NotTried,
    /// It passes every case that was tried.
    Missed,
}

/// A set of mistakes, with a bit for each index in the catalogue.
type Mask = u64;

/// What an audit needs of a case.
pub struct Examined {
    size: Size,
    /// Its answer.
    pub minutes: Option<u64>,
    /// `None` if the case is too large for the models.
    fingerprint: Option<u64>,
    /// The mistakes that it catches by itself, and those of the cases before it in its batch.
    catches: Mask,
    /// The case itself, while a model that runs in order still needs it.
    case: Option<Box<ModelCase>>,
}

/// The figures of a test set. Of equal cases, the first is named.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub files: usize,
    pub cases: u64,
    pub most_cases_in_a_file: u64,
    /// The size with the fewest cells.
    pub smallest: Option<Size>,
    /// The case with the most cells.
    pub largest: Option<(Size, CasePlace)>,
    /// The most levels, the most rows and the most columns.
    pub longest_sides: [usize; 3],
    /// Cases without a route.
    pub trapped: u64,
    /// The minutes and the places of the ten longest routes, the longest first.
    pub longest_routes: Vec<(u64, CasePlace)>,
    /// Cases that repeat an earlier one, as far as [`Audit::count_duplicates`] has found them.
    pub duplicates: u64,
    /// The first of those, in order.
    pub first_duplicates: Vec<Duplicate>,
    /// The cells of each case.
    pub cells: Histogram,
    /// The minutes of each case that has a route.
    pub minutes: Histogram,
    /// Cases that are too large to try mistakes on.
    pub too_large: u64,
}

/// A case that repeats an earlier one.
#[derive(Clone, Copy, Debug)]
pub struct Duplicate {
    /// Where it is.
    pub place: CasePlace,
    /// The first case that is the same.
    pub of: CasePlace,
}

impl Statistics {
    fn add(&mut self, place: CasePlace, size: Size, minutes: Option<u64>) {
        self.cases += 1;
        self.most_cases_in_a_file = self.most_cases_in_a_file.max(place.case);
        self.cells.add(size.cells());
        self.longest_sides = longest(self.longest_sides, size);
        if self.smallest.is_none_or(|smallest| size.cells() < smallest.cells()) {
            self.smallest = Some(size);
        }
        if self.largest.is_none_or(|(largest, _)| size.cells() > largest.cells()) {
            self.largest = Some((size, place));
        }
        let Some(minutes) = minutes else {
            self.trapped += 1;
            return;
        };
        self.minutes.add(minutes);
        let rank = self.longest_routes.partition_point(|&(longer, _)| longer >= minutes);
        if rank < LONGEST_ROUTES {
            self.longest_routes.insert(rank, (minutes, place));
            self.longest_routes.truncate(LONGEST_ROUTES);
        }
    }
}

/// How many cases have each value. The values are at least 1.
#[derive(Clone, Debug, Default)]
pub struct Histogram(BTreeMap<u64, u64>);

/// The cases whose values lie in a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Bar {
    /// The least value.
    pub from: u64,
    /// The greatest.
    pub to: u64,
    /// How many there are.
    pub cases: u64,
}

impl Histogram {
    fn add(&mut self, value: u64) {
        *self.0.entry(value).or_default() += 1;
    }

    /// A bar for each number of digits, from the fewest to the most.
    pub fn by_digits(&self) -> Vec<Bar> {
        let Some(all) = self.bar(1, u64::MAX) else { return Vec::new() };
        let bar = |power| {
            let (from, to) = (10u64.pow(power), 10u64.saturating_pow(power + 1) - 1);
            Bar { from, to, cases: self.bar(from, to).map_or(0, |bar| bar.cases) }
        };
        (all.from.ilog10()..=all.to.ilog10()).map(bar).collect()
    }

    /// At most so many bars that fit the values: the fullest is halved until there are enough.
    pub fn fitted(&self, most_bars: usize) -> Vec<Bar> {
        let mut bars: Vec<Bar> = self.bar(1, u64::MAX).into_iter().collect();
        while bars.len() < most_bars {
            let divisible = (0..bars.len()).filter(|&index| bars[index].from < bars[index].to);
            let Some(fullest) = divisible.max_by_key(|&index| bars[index].cases) else { break };
            let Bar { from, to, .. } = bars[fullest];
            // Values that span many powers of two are halved on that scale.
            let is_wide = to / from >= 16;
            let middle = if is_wide { from * (to / from).isqrt() } else { from.midpoint(to) };
            let halves = [self.bar(from, middle), self.bar(middle + 1, to)];
            bars.splice(fullest..=fullest, halves.into_iter().flatten());
        }
        bars
    }

    /// From the least value in the range to the greatest, if it has any.
    fn bar(&self, from: u64, to: u64) -> Option<Bar> {
        let values = || self.0.range(from..=to);
        let (from, to) = (*values().next()?.0, *values().next_back()?.0);
        Some(Bar { from, to, cases: values().map(|(_, cases)| cases).sum() })
    }
}

/// Runs every mistake that is not yet caught over the cases, as they come.
pub struct Audit {
    max_side: usize,
    statistics: Statistics,
    case_in_file: u64,
    longest_sides_in_file: [usize; 3],
    /// That of every case that has one. Sorting them is faster than looking each one up.
    fingerprints: Vec<(u64, CasePlace)>,
    /// How many there may be before the duplicates are taken out.
    counts_at: usize,
    /// The models that run in order, each after the index of its mistake.
    in_order: Vec<(usize, MistakenSolver)>,
    catches: Vec<Option<CasePlace>>,
    /// The mistakes that the cases added so far do not catch. The threads that examine later cases
    /// see this late, which costs them only time.
    uncaught: Arc<AtomicU64>,
}

impl Audit {
    /// A larger case counts in the statistics, but no mistake is tried on it.
    pub const MOST_CELLS: u64 = Mistake::MOST_MODELLED_CELLS;

    /// Models solvers that were written for sides up to `max_side`.
    pub fn new(max_side: usize) -> Self {
        Self {
            max_side,
            statistics: Statistics::default(),
            case_in_file: 0,
            longest_sides_in_file: [0; 3],
            fingerprints: Vec::new(),
            counts_at: FEWEST_SORTED,
            in_order: Vec::new(),
            catches: vec![None; MISTAKES.len()],
            uncaught: Arc::new(AtomicU64::new((1 << MISTAKES.len()) - 1)),
        }
    }

    /// The names of the mistakes that a test set with sides up to `max_side` has no room to show.
    pub fn mistakes_beyond(max_side: usize) -> Vec<&'static str> {
        let beyond = MISTAKES.iter().filter(|mistake| mistake.needs_side > max_side);
        beyond.map(|mistake| mistake.name).collect()
    }

    /// The part of the work on a case that any thread can do. It appends to a batch of cases in a row.
    pub fn examiner(
        &self,
    ) -> impl Fn(&mut Solver, &Dungeon, &mut Vec<Examined>) -> Result<(), OutOfMemory> + Sync + use<>
    {
        let (uncaught, setup) = (Arc::clone(&self.uncaught), Setup::new(self.max_side));
        move |solver, dungeon, batch| {
            let (size, minutes) = (dungeon.size(), solver.minutes(dungeon)?);
            let catches = batch.last().map_or(0, |earlier| earlier.catches);
            let examined =
                batch.push_mut(Examined { size, minutes, fingerprint: None, catches, case: None });
            if size.cells() > Self::MOST_CELLS {
                return Ok(());
            }
            let case = ModelCase::new(dungeon, minutes)?;
            // With the number of cells, two sides tell the third.
            let seed = (size.rows as u64) << 32 | size.columns as u64;
            examined.fingerprint = Some(XxHash64::oneshot(seed, &case.cells));
            let mut is_needed_in_order = false;
            for index in indices(uncaught.load(Relaxed) & !catches) {
                if MISTAKES[index].spans_cases {
                    is_needed_in_order = true;
                } else if MISTAKES[index].shows_on(&case, setup) {
                    examined.catches |= 1 << index;
                }
            }
            examined.case = is_needed_in_order.then(|| Box::new(case));
            Ok(())
        }
    }

    /// Starts a file, which every solver meets with fresh memory.
    pub fn start_file(&mut self) {
        self.statistics.files += 1;
        self.case_in_file = 0;
        self.longest_sides_in_file = [0; 3];
        let setup = Setup::new(self.max_side);
        let spanning = indices(self.uncaught.load(Relaxed)).filter(|&it| MISTAKES[it].spans_cases);
        self.in_order = spanning.map(|index| (index, MISTAKES[index].start(setup))).collect();
    }

    /// Adds the next case of the file.
    pub fn add(&mut self, examined: Examined) {
        let Examined { size, minutes, fingerprint, mut catches, case } = examined;
        self.case_in_file += 1;
        let place = CasePlace { file: self.statistics.files - 1, case: self.case_in_file };
        self.statistics.add(place, size, minutes);
        self.statistics.too_large += u64::from(fingerprint.is_none());
        self.fingerprints.extend(fingerprint.map(|fingerprint| (fingerprint, place)));
        if self.fingerprints.len() == self.counts_at {
            self.count_duplicates();
        }
        if let Some(mut case) = case {
            case.earlier_sides = self.longest_sides_in_file;
            self.longest_sides_in_file = longest(case.earlier_sides, size);
            self.in_order.retain_mut(|(index, solver)| {
                let is_right = solver.is_right_on(&case);
                catches |= Mask::from(!is_right) << *index;
                is_right
            });
        }
        for index in indices(catches & self.uncaught.load(Relaxed)) {
            self.catches[index] = Some(place);
            self.uncaught.fetch_and(!(1 << index), Relaxed);
        }
    }

    /// Adds a whole file, on this thread.
    pub(crate) fn add_file(&mut self, cases: &[Dungeon]) -> Result<(), OutOfMemory> {
        let (examine, mut solver, mut batch) = (self.examiner(), Solver::new(), Vec::new());
        self.start_file();
        for case in cases {
            examine(&mut solver, case, &mut batch)?;
            batch.drain(..).for_each(|examined| self.add(examined));
        }
        Ok(())
    }

    /// What the cases so far are made of.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    /// Moves the cases so far that repeat an earlier one from the fingerprints to the statistics.
    pub fn count_duplicates(&mut self) {
        let mut found = Vec::new();
        self.fingerprints.sort_unstable_by_key(|&(fingerprint, _)| fingerprint);
        for same in self.fingerprints.chunk_by_mut(|one, other| one.0 == other.0) {
            same.sort_unstable();
            found.extend(same[1..].iter().map(|&(_, place)| Duplicate { place, of: same[0].1 }));
        }
        self.fingerprints.dedup_by_key(|&mut (fingerprint, _)| fingerprint);
        self.counts_at = (2 * self.fingerprints.len()).max(FEWEST_SORTED);

        let Statistics { duplicates, first_duplicates, .. } = &mut self.statistics;
        *duplicates += found.len() as u64;
        found.sort_unstable_by_key(|duplicate| duplicate.place);
        first_duplicates.extend(found.into_iter().take(MOST_DUPLICATES - first_duplicates.len()));
    }

    /// Every mistake, and whether the cases so far catch it.
    pub fn results(&self) -> impl Iterator<Item = (&'static Mistake, Detection)> {
        let Statistics { cases, too_large, .. } = self.statistics;
        MISTAKES.iter().zip(&self.catches).map(move |(mistake, catch)| {
            let detection = match catch {
                Some(place) => Detection::Caught(*place),
                None if too_large == cases && cases > 0 => Detection::NotTried,
                None if mistake.needs_side > self.max_side => Detection::NotExpected,
                None => Detection::Missed,
            };
            (mistake, detection)
        })
    }

    /// The names of the mistakes that are missed.
    pub fn missed(&self) -> Vec<&'static str> {
        let missed = self.results().filter(|(_, detection)| *detection == Detection::Missed);
        missed.map(|(mistake, _)| mistake.name).collect()
    }
}

fn indices(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then_some(mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn duplicates_are_counted_alike_however_often_they_are_taken_out() {
        let cases = crate::shapes::tiny(3, 3).unwrap();
        let mut audit = Audit::new(3);
        audit.counts_at = cases.len() + 7;
        for _ in 0..40 {
            audit.add_file(&cases).unwrap();
        }
        audit.count_duplicates();
        let Statistics { duplicates, first_duplicates, .. } = audit.statistics();
        assert_eq!((*duplicates, audit.fingerprints.len()), (39 * cases.len() as u64, cases.len()));
        assert_eq!(first_duplicates.len(), MOST_DUPLICATES);
        for (nth, Duplicate { place, of }) in first_duplicates.iter().enumerate() {
            let (file, case) = (1 + nth / cases.len(), 1 + (nth % cases.len()) as u64);
            assert_eq!((*place, *of), (CasePlace { file, case }, CasePlace { file: 0, case }));
        }
    }

    #[test]
    fn a_histogram_divides_a_crowd_that_lies_between_outliers() {
        let mut histogram = Histogram::default();
        (0..4850)
            .map(|nth| 1000 + nth % 97)
            .chain([2, 30, 500_000])
            .for_each(|it| histogram.add(it));
        let bars = histogram.fitted(10);
        assert_eq!((bars.len(), bars.iter().map(|bar| bar.cases).sum()), (10, 4853));
        assert!(bars.iter().all(|bar| bar.cases < 1300), "{bars:?}");
        let counts: Vec<_> = histogram.by_digits().iter().map(|bar| bar.cases).collect();
        assert_eq!(counts, [1, 1, 0, 4850, 0, 1]);
    }
}
