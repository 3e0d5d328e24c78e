//! Decides who is to blame when a batch runs out of time or memory: the solver, or we.
//!
//! The batch is run again in parts. If a part fails, the search goes on inside it. If the parts
//! pass but use up a good share of the limit between them, the batch was just too large. If they
//! pass with ease, something in the solver goes wrong only when they are together, unless a busy
//! machine could explain it and the batch passes when it runs alone.

use std::num::NonZero;
use std::thread;

use crate::Verdict;
use crate::case::Case;
use crate::error::Error;
use crate::examiner::{Examiner, Terms, Trial};
use crate::process::Run;
use crate::shapes::smallest;
use crate::shrink::Failing;

/// The bounds on the number of parts. Each level of the search may cost a whole timeout, so there
/// are as many as the time to start up allows.
const FEWEST_PARTS: f64 = 8.0;
const MOST_PARTS: f64 = 256.0;

/// The share of a limit that the parts must use for the batch to count as too large.
const GOOD_SHARE: f64 = 1.0 / 3.0;

/// How much slower a run may be on a busy machine, for each copy of the solver on a core.
const SLOWDOWN_WHEN_BUSY: f64 = 10.0;

/// The failure that the solver must answer for, if any. No other run may be under way.
pub(super) fn blame(
    examiner: &mut Examiner,
    batch: &[Case],
    trial: Trial,
    jobs: NonZero<usize>,
) -> Result<Option<Failing<Trial>>, Error> {
    // Each part pays for starting up, which the whole batch does only once.
    let trivial = [smallest()];
    let idle = examiner.trial(&trivial)?;
    if idle.verdict != Verdict::Accepted {
        return Ok(Some((trivial.to_vec(), idle)));
    }
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let slowdown = SLOWDOWN_WHEN_BUSY * jobs.get().div_ceil(cores) as f64;
    search(examiner, batch, trial, &idle.run, slowdown)
}

fn search(
    examiner: &mut Examiner,
    batch: &[Case],
    trial: Trial,
    idle: &Run,
    slowdown: f64,
) -> Result<Option<Failing<Trial>>, Error> {
    let Terms { timeout, memory, .. } = examiner.terms;
    let parts = (timeout.div_duration_f64(idle.wall) / 10.0).clamp(FEWEST_PARTS, MOST_PARTS);
    let share_of_limit = |run: &Run| match memory {
        Some(limit) if trial.verdict == Verdict::MemoryLimitExceeded => {
            run.peak_memory as f64 / limit as f64
        }
        _ => run.wall.div_duration_f64(timeout),
    };
    let (mut idle_share, mut total, mut used) = (share_of_limit(idle), 0.0, 0.0);
    for (part, runs) in batch.chunks(batch.len().div_ceil(parts as usize)).zip(1..) {
        let tried = examiner.trial(part)?;
        if tried.verdict.is_exhaustion() && part.len() > 1 {
            return search(examiner, part, tried, idle, slowdown);
        }
        if tried.verdict != Verdict::Accepted {
            return Ok(Some((part.to_vec(), tried)));
        }
        // One slow start must not hide the work of every part, so the quickest run counts as idle.
        idle_share = idle_share.min(share_of_limit(&tried.run));
        total += share_of_limit(&tried.run);
        used = total - f64::from(runs) * idle_share;
        if used > GOOD_SHARE * (1.0 - idle_share) {
            return Ok(None);
        }
    }
    if idle_share >= GOOD_SHARE {
        // Where starting up takes much of the limit, the parts say too little to blame anyone.
        return Ok(None);
    }
    if (idle_share + used) * slowdown < 1.0 {
        return Ok(Some((batch.to_vec(), trial)));
    }
    let again = examiner.trial(batch)?;
    Ok((again.verdict != Verdict::Accepted).then(|| (batch.to_vec(), again)))
}
