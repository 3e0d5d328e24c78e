//! What a stress test has tried.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use dungeon_core::{Dungeon, Size};
use dungeon_judge::internal::{Error, Run};
use dungeon_judge::wording::{count, grouped, time};
use serde::Serialize;

use crate::mistakes::longest;
use crate::report::as_seconds;

/// The cases that a solver has passed. It displays as a few lines that sum them up.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// How many there were.
    pub cases: u64,
    /// Their cells together.
    pub cells: u64,
    /// How many had no route.
    pub trapped: u64,
    /// The runs that they took.
    pub runs: u64,
    /// The most cases in one run.
    pub most_cases_in_a_run: u64,
    /// The most bytes of input in one run.
    pub most_bytes_in: u64,
    /// The most bytes of output in one run.
    pub most_bytes_out: u64,
    /// The levels, rows and columns of the case with the most cells.
    pub largest: Option<[usize; 3]>,
    /// The most levels, the most rows and the most columns.
    pub longest_sides: [usize; 3],
    /// The largest answer.
    pub longest_route: Option<u64>,
    /// The most cells at one distance from the start, in the cases that are made for a wide front.
    pub widest_front: u64,
    /// The runs that broke a limit by their size alone, for which the solver is not blamed.
    pub split_batches: u64,
    /// The most time that one run used.
    #[serde(rename = "slowest_run_seconds", serialize_with = "as_seconds")]
    pub slowest_run: Duration,
    /// How many cases came from each family, and from each fixed test.
    pub sources: BTreeMap<String, u64>,
}

impl Coverage {
    /// Adds a run that has passed these cases.
    pub(super) fn add(
        &mut self,
        source: &str,
        cases: &[impl Borrow<Dungeon>],
        run: &Run,
    ) -> Result<(), Error> {
        let amount = run.cases.amount();
        self.cases += amount.cases;
        self.cells += amount.cells;
        self.runs += 1;
        self.most_cases_in_a_run = self.most_cases_in_a_run.max(amount.cases);
        self.most_bytes_in = self.most_bytes_in.max(amount.bytes);
        self.most_bytes_out = self.most_bytes_out.max(run.cases.answer_bytes()?);
        self.slowest_run = self.slowest_run.max(run.execution.time_used());
        *self.sources.entry(source.to_owned()).or_default() += amount.cases;
        for (case, minutes) in cases.iter().zip(run.cases.answers()?) {
            self.trapped += u64::from(minutes.is_none());
            self.longest_route = self.longest_route.max(minutes);
            let size = case.borrow().size();
            if self.largest.is_none_or(|sides| size.cells() > Size::from_sides(sides).cells()) {
                self.largest = Some(size.sides());
            }
            self.longest_sides = longest(self.longest_sides, size);
        }
        Ok(())
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(largest) = self.largest.map(Size::from_sides) else { return Ok(()) };
        let (escaped, trapped) = (grouped(self.cases - self.trapped), grouped(self.trapped));
        write!(f, "  answers    {escaped} escaped, {trapped} trapped")?;
        if let Some(minutes) = self.longest_route {
            write!(f, "; longest route {}", count(minutes, "minute"))?;
        }
        writeln!(f, "\n  sizes      up to {largest}; {} in all", count(self.cells, "cell"))?;
        let [levels, rows, columns] = self.longest_sides;
        let sides = [count(levels, "level"), count(rows, "row"), count(columns, "column")];
        write!(f, "  sides      up to {}", sides.join(", "))?;
        if self.widest_front > 0 {
            write!(f, "; widest front {}", count(self.widest_front, "cell"))?;
        }
        let cases = count(self.most_cases_in_a_run, "case");
        let (bytes_in, bytes_out) =
            (count(self.most_bytes_in, "byte"), grouped(self.most_bytes_out));
        writeln!(f, "\n  one run    up to {cases}, {bytes_in} in and {bytes_out} out")?;
        write!(
            f,
            "  runs       {}; the slowest took {}",
            grouped(self.runs),
            time(self.slowest_run)
        )?;
        if self.split_batches > 0 {
            write!(f, "; {} more were too large for the limits", grouped(self.split_batches))?;
        }
        writeln!(f)
    }
}
