//! How strong a test set is: what it is made of, and which known mistakes it catches.

use std::collections::HashSet;

use dungeon_core::{Dungeon, Size};

use super::{MISTAKES, Mistake, Model, SIX_MOVES};
use crate::answer::answer_line;
use crate::cases::fingerprint;

/// A larger case counts in the make-up, but no mistake is tried on it.
pub const MOST_MODELLED_CELLS: u64 = 1 << 23;

/// What a test set is made of.
#[derive(Clone, Debug, Default)]
pub struct MakeUp {
    /// How many files there are.
    pub files: usize,
    /// How many cases there are.
    pub cases: u64,
    /// The most cases in one file.
    pub most_cases_in_a_file: u64,
    /// The size with the fewest cells.
    pub smallest: Option<Size>,
    /// The size with the most cells.
    pub largest: Option<Size>,
    /// The most levels, the most rows and the most columns.
    pub longest_sides: [usize; 3],
    /// Cases without a route.
    pub trapped: u64,
    /// The largest answer.
    pub longest_route: Option<u64>,
    /// Cases that repeat an earlier one.
    pub duplicates: u64,
    /// Cases of more than [`MOST_MODELLED_CELLS`].
    pub too_large: u64,
}

/// The first case on which a mistake shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Catch {
    /// The index of the file.
    pub file: usize,
    /// The number of the case in that file, from 1.
    pub case: u64,
}

/// Runs every mistake that is not yet caught over the cases, as they come.
pub struct Audit {
    max_side: usize,
    make_up: MakeUp,
    case_in_file: u64,
    hashes: HashSet<u64>,
    models: Vec<Model>,
    catches: Vec<Option<Catch>>,
}

impl Audit {
    /// Models solvers that were written for sides up to `max_side`.
    pub fn new(max_side: usize) -> Self {
        let (make_up, hashes, models) = Default::default();
        let catches = vec![None; MISTAKES.len()];
        Self { max_side, make_up, case_in_file: 0, hashes, models, catches }
    }

    /// Starts a file, which every solver meets with fresh memory.
    pub fn start_file(&mut self) {
        self.make_up.files += 1;
        self.case_in_file = 0;
        let fresh = |mistake: &Mistake| mistake.model(self.max_side, SIX_MOVES);
        self.models = MISTAKES.iter().map(fresh).collect();
    }

    /// The form of a dungeon that [`add`](Self::add) takes. This can be made on any thread.
    pub fn prepare(dungeon: &Dungeon) -> Result<Dungeon, Size> {
        let size = dungeon.size();
        if size.cells() <= MOST_MODELLED_CELLS { Ok(dungeon.clone()) } else { Err(size) }
    }

    /// Adds the next case of the file, or only its size if it is too large, and its answer.
    pub fn add(&mut self, case: Result<&Dungeon, Size>, minutes: Option<u64>) {
        self.case_in_file += 1;
        self.count(case.map_or_else(|size| size, Dungeon::size), minutes);
        let Ok(case) = case else {
            self.make_up.too_large += 1;
            return;
        };
        let hash = fingerprint(std::slice::from_ref(case));
        self.make_up.duplicates += u64::from(!self.hashes.insert(hash));

        let right = Ok(answer_line(minutes));
        for (model, catch) in self.models.iter_mut().zip(&mut self.catches) {
            if catch.is_none() && model.answer(case) != right {
                *catch = Some(Catch { file: self.make_up.files - 1, case: self.case_in_file });
            }
        }
    }

    fn count(&mut self, size: Size, minutes: Option<u64>) {
        let make_up = &mut self.make_up;
        make_up.cases += 1;
        make_up.most_cases_in_a_file = make_up.most_cases_in_a_file.max(self.case_in_file);
        let with_new = |known: Option<Size>| known.into_iter().chain([size]);
        make_up.smallest = with_new(make_up.smallest).min_by_key(|size| size.cells());
        make_up.largest = with_new(make_up.largest).max_by_key(|size| size.cells());
        let [levels, rows, columns] = make_up.longest_sides;
        make_up.longest_sides =
            [levels.max(size.levels), rows.max(size.rows), columns.max(size.columns)];
        make_up.trapped += u64::from(minutes.is_none());
        make_up.longest_route = make_up.longest_route.max(minutes);
    }

    /// What the cases so far are made of.
    pub fn make_up(&self) -> &MakeUp {
        &self.make_up
    }

    /// Every mistake, and where it was caught.
    pub fn results(&self) -> impl Iterator<Item = (&'static Mistake, Option<Catch>)> {
        MISTAKES.iter().zip(self.catches.iter().copied())
    }

    /// The mistakes that were not caught, although the limit on the sides has room for them.
    pub fn missed(&self) -> impl Iterator<Item = &'static Mistake> {
        let uncaught = self.results().filter(|(_, catch)| catch.is_none());
        uncaught.map(|(mistake, _)| mistake).filter(|mistake| mistake.needs_side <= self.max_side)
    }
}
