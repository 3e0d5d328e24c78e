//! The further runs of a solver that has failed.

use std::collections::HashSet;

use dungeon_core::Dungeon;
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Cases, Error, Harness, Run};
use twox_hash::XxHash64;

use crate::bounds::Bounds;

/// Different edits often lead to the same candidate. A longer one is not worth a look for that.
const MOST_REMEMBERED_BYTES: u64 = 1 << 20;

/// What two runs must share to count as the same failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symptom {
    /// TLE or MLE. A queue that explodes breaks both limits, and chance decides which first.
    OverLimit,
    /// The answers are right, among other text.
    OnlyStrayText(Verdict),
    Other(Verdict),
}

impl Symptom {
    pub(crate) fn of(run: &Run) -> Self {
        match run.difference.as_ref().and_then(|it| it.stray.as_ref()) {
            _ if run.verdict.is_over_limit() => Self::OverLimit,
            Some(stray) if stray.answers_are_right => Self::OnlyStrayText(run.verdict),
            _ => Self::Other(run.verdict),
        }
    }
}

/// Runs a solver on other input, and tells whether it fails as before. No run is confirmed.
#[derive(Clone)]
pub(crate) struct Trials {
    /// The one with which the failure was found, so the answers come from the same oracle.
    pub(crate) harness: Harness,
    pub(crate) bounds: Bounds,
    pub(crate) symptom: Symptom,
    /// How often a candidate may pass before it is given up.
    pub(crate) tries: usize,
    /// The hashes of the candidates that were given up.
    passed: HashSet<u64>,
}

impl Trials {
    pub(crate) fn new(harness: Harness, bounds: Bounds, failed: &Run) -> Self {
        Self { harness, bounds, symptom: Symptom::of(failed), tries: 1, passed: HashSet::new() }
    }

    pub(crate) fn is_over_limit(&self) -> bool {
        self.symptom == Symptom::OverLimit
    }

    pub(crate) fn is_alike(&self, run: &Run) -> bool {
        Symptom::of(run) == self.symptom
    }

    /// The run in which these cases fail alike, if they do.
    pub(crate) fn fails(&mut self, cases: &Cases) -> Result<Option<Run>, Error> {
        let is_short = cases.amount().bytes <= MOST_REMEMBERED_BYTES;
        let hash = if is_short { Some(XxHash64::oneshot(0, &cases.text()?)) } else { None };
        if cases.is_empty() || hash.is_some_and(|hash| self.passed.contains(&hash)) {
            return Ok(None);
        }
        for number in 0..self.tries {
            let run = self.harness.repeat(cases, number)?;
            if self.is_alike(&run) {
                return Ok(Some(run));
            }
        }
        self.passed.extend(hash);
        Ok(None)
    }

    /// As many of the first of these cases as one run may have, with their answers.
    pub(crate) fn solve(&self, cases: &[Dungeon]) -> Result<Cases, Error> {
        match self.bounds.fitting(cases) {
            0 => Ok(Cases::default()),
            count => self.harness.solve(&cases[..count]),
        }
    }

    /// `None` if the bounds do not allow these cases in one run.
    pub(crate) fn run(&self, cases: &[Dungeon]) -> Result<Option<Run>, Error> {
        if cases.is_empty() || self.bounds.fitting(cases) < cases.len() {
            return Ok(None);
        }
        self.harness.run(&self.harness.solve(cases)?).map(Some)
    }

    pub(crate) fn passes(&self, cases: &[Dungeon]) -> Result<bool, Error> {
        Ok(self.run(cases)?.is_some_and(|run| run.is_accepted()))
    }

    /// The solver's answer to each case, or none unless it gives a well-worded one to all.
    pub(crate) fn printed_answers(&self, cases: &[Dungeon]) -> Result<Vec<Option<u64>>, Error> {
        let Some(run) = self.run(cases)? else { return Ok(Vec::new()) };
        Ok(run.printed_answers()?.unwrap_or_default())
    }
}
