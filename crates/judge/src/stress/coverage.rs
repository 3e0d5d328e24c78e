//! What a stress test has tried.

use std::collections::BTreeMap;

use dungeon_core::Size;

use crate::case::{Case, total_cells};

/// The cases that a solver has passed.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// How many there were.
    pub cases: u64,
    /// Their cells together.
    pub cells: u64,
    /// How many had no route.
    pub trapped: u64,
    /// The runs that they took.
    pub runs: u64,
    /// The most of them in one run.
    pub most_cases_in_a_run: u64,
    /// The size with the most cells.
    pub largest: Option<Size>,
    /// The largest answer.
    pub longest_route: Option<u64>,
    /// The batches that broke a limit by their size or on a busy machine, and were handed over again in parts.
    pub split_batches: u64,
    /// How many came from each family, and from each file of the suite.
    pub sources: BTreeMap<String, u64>,
}

impl Coverage {
    pub(super) fn add(&mut self, source: &str, batch: &[Case], answers: &[Option<u64>]) {
        let count = batch.len() as u64;
        self.cases += count;
        self.cells += total_cells(batch) as u64;
        self.trapped += answers.iter().filter(|minutes| minutes.is_none()).count() as u64;
        self.runs += 1;
        self.most_cases_in_a_run = self.most_cases_in_a_run.max(count);
        let sizes = batch.iter().map(Case::size).chain(self.largest);
        self.largest = sizes.max_by_key(|size| size.cells());
        self.longest_route = answers.iter().copied().fold(self.longest_route, Option::max);
        *self.sources.entry(source.to_owned()).or_default() += count;
    }
}
