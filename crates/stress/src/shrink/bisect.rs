//! Which cases of a failed run does the failure need?
//!
//! [`bisect`] drops those that it can do without. [`settle_batch`] tells whether a solver is to
//! blame for a run that broke a limit, or whether it merely had too many cases.

use std::ops::Range;

use dungeon_judge::internal::{Cases, Error, Harness, Run, unless_stopped};

/// A reduced limit leaves this part of the real one. Twice the cases may cost eight times as much.
const REDUCTION: u32 = 8;

/// Which pieces of the cases a bisection tries to do without.
#[derive(Clone, Copy)]
pub(crate) enum Pieces {
    /// Ever shorter pieces at both ends, which leaves the shortest range that fails. Of several such
    /// ranges it keeps the first.
    Ends,
    /// Ever shorter pieces anywhere, for as long as there are at most so many.
    Any(usize),
}

/// Replaces `failed` with each run that `attempt` gives. That is asked whether the cases still fail
/// without one piece of them.
pub(crate) fn bisect(
    failed: &mut Run,
    pieces: Pieces,
    mut attempt: impl FnMut(&Cases, Range<usize>) -> Result<Option<Run>, Error>,
) -> Result<(), Error> {
    let mut width = failed.cases.len();
    while width > 1 {
        width = width.div_ceil(2);
        let before = failed.cases.len();
        let tried = match pieces {
            Pieces::Ends => vec![before.saturating_sub(width)..before, 0..width],
            Pieces::Any(most) if before > width * most => break,
            Pieces::Any(_) => from_the_back(before, width).collect(),
        };
        for piece in tried {
            if piece.len() < failed.cases.len()
                && let Some(run) = attempt(&failed.cases, piece)?
            {
                *failed = run;
            }
        }
    }
    Ok(())
}

/// Covers `0..length` with pieces, from the back, so that removing one leaves the rest in place.
pub(super) fn from_the_back(length: usize, width: usize) -> impl Iterator<Item = Range<usize>> {
    (1..=length).rev().step_by(width).map(move |end| end.saturating_sub(width)..end)
}

/// The solver under limits on time and memory that leave it an eighth of what it has after starting
/// up.
pub(crate) fn with_reduced_limits(harness: &Harness) -> Result<Harness, Error> {
    let mut reduced = harness.clone();
    let start_up = harness.start_up()?;
    if start_up.is_accepted() {
        let (time, bytes) = (start_up.execution.own_time(), start_up.execution.peak_memory);
        let limits = &mut reduced.limits;
        limits.time = limits.time.min(time + limits.time.saturating_sub(time) / REDUCTION);
        let share = |limit: u64| bytes + limit.saturating_sub(bytes) / u64::from(REDUCTION);
        limits.memory = limits.memory.map(share);
    }
    Ok(reduced)
}

/// Looks into the run of a batch, and gives the run that settles it:
///
/// - a failure, perhaps of fewer cases, for which the solver must answer;
/// - a pass of all the cases;
/// - a pass of fewer cases, if the batch was only too large.
///
/// Enough cases take any solver over its limits. So such a batch is halved for as long as a half
/// breaks a reduced limit. What remains is one case, or cases whose halves are cheap. The solver is
/// blamed only if that breaks the real limit.
pub(crate) fn settle_batch(harness: &Harness, mut run: Run) -> Result<Run, Error> {
    if !run.verdict.is_over_limit() || run.cases.len() == 1 {
        return harness.confirm(run);
    }
    let start_up = harness.start_up()?;
    if !start_up.is_accepted() {
        return Ok(start_up.clone());
    }
    let reduced = with_reduced_limits(harness)?;
    let whole = run.cases.len();
    while run.verdict.is_over_limit() && run.cases.len() > 1 {
        let middle = run.cases.len() / 2;
        let mut half = reduced.run(&run.cases.slice(0..middle)?)?;
        if half.is_accepted() {
            half = reduced.run(&run.cases.slice(middle..usize::MAX)?)?;
        }
        if half.is_accepted() {
            break;
        }
        run = half;
    }
    let broke_only_reduced_limit = run.verdict.is_over_limit() && run.cases.len() < whole;
    if broke_only_reduced_limit { harness.test(&run.cases) } else { harness.confirm(run) }
}

/// What comes of running a file in parts.
pub(crate) enum InParts {
    /// A part fails, perhaps with another verdict than the whole.
    Failed(Box<Run>),
    /// So many cases from its start pass. They are all of them unless the time ran out.
    Passed(usize),
}

/// Tells whether a file that broke a limit as a whole is only too long for one run.
pub(crate) fn run_in_parts(harness: &Harness, whole: Run) -> Result<InParts, Error> {
    let all = whole.cases.clone();
    let mut passed = 0;
    let mut run = whole;
    loop {
        let tried = run.cases.len();
        let Some(settled) = unless_stopped(settle_batch(harness, run))? else { break };
        if !settled.is_accepted() {
            return Ok(InParts::Failed(Box::new(settled)));
        }
        let mut length = settled.cases.len();
        if length == tried {
            passed += length;
            // A few slow cases must not keep all the later parts short.
            if settled.execution.time_used() < harness.limits.time / REDUCTION {
                length *= 2;
            }
        }
        if passed == all.len() {
            break;
        }
        let Some(next) = unless_stopped(harness.run(&all.slice(passed..passed + length)?))? else {
            break;
        };
        run = next;
    }
    Ok(InParts::Passed(passed))
}
