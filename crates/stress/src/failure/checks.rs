//! The explanations of a failure, as one table of checks.
//!
//! Each check looks at the runs so far, and may make a few more. It says no more than it has seen.

use std::cell::OnceCell;

use dungeon_core::{Dungeon, Size};
use dungeon_generate::{Family, Sizes};
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Error, Run};
use dungeon_judge::wording::{count, grouped, mebibytes};
use serde::Serialize;

use super::move_fault::LAYERS;
use super::moves::move_faults;
use super::{FEW_CELLS, Failure};
use crate::bounds::Bounds;
use crate::edits::{cube, cut, fits, stretched};
use crate::mistakes::{Mistake, hints, probe};
use crate::search::{Fronts, notable_numbers};
use crate::shapes::{across, drawn, generator, labyrinth, outwards, sample, walled_in};
use crate::shrink::{Symptom, Trials, with_reduced_limits};

/// One way to learn something about a failure.
struct Check {
    /// Whether it draws a conclusion from a run that passes. Of a solver that fails only sometimes,
    /// such a run shows nothing.
    needs_steady_failure: bool,
    /// Whether it can also explain TLE and MLE.
    is_for_limits: bool,
    /// Whether what it finds makes the later checks needless.
    is_conclusive: bool,
    run: fn(&Inquiry) -> Result<Vec<Finding>, Error>,
}

/// They run in this order, the vaguest last.
const CHECKS: [Check; 11] = [
    check(no_output),
    check(needs_stack).if_steady(),
    check(out_of_order),
    check(long_run).if_steady().also_for_limits(),
    check(stops_early).if_steady().inconclusive(),
    check(passes_alone).if_steady().inconclusive(),
    check(known_mistakes),
    check(moves).if_steady(),
    check(long_side).if_steady(),
    check(large_case),
    check(common_error),
];

const fn check(run: fn(&Inquiry) -> Result<Vec<Finding>, Error>) -> Check {
    Check { needs_steady_failure: false, is_for_limits: false, is_conclusive: true, run }
}

impl Check {
    const fn if_steady(self) -> Self {
        Self { needs_steady_failure: true, ..self }
    }

    const fn also_for_limits(self) -> Self {
        Self { is_for_limits: true, ..self }
    }

    const fn inconclusive(self) -> Self {
        Self { is_conclusive: false, ..self }
    }
}

/// What a check has found.
enum Finding {
    Mistake(&'static Mistake),
    Observation(Observation),
}

/// A fact about a failure that narrows down its cause.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Observation {
    /// Its name in the JSON.
    pub(super) name: &'static str,
    /// One or two sentences.
    pub(super) text: String,
    /// What the report prints before it.
    #[serde(skip)]
    pub(super) label: &'static str,
    #[serde(skip)]
    pub(super) remedy: Option<Remedy>,
}

/// A setting under which a failure would not have been seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// A stack of so many bytes.
    Stack(u64),
    /// At most so many cases in a run.
    MostCases(u64),
    /// At most so many cells in a run.
    MostCells(u64),
}

impl Observation {
    fn new(name: &'static str, text: impl Into<String>) -> Self {
        Self { name, text: text.into(), label: "Seen:", remedy: None }
    }

    fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// The result of a check that has found this, if `holds`.
    fn found_if(self, holds: bool) -> Result<Vec<Finding>, Error> {
        Ok(if holds { vec![Finding::Observation(self)] } else { Vec::new() })
    }
}

/// What the checks work with.
struct Inquiry<'a> {
    original: &'a Run,
    shrunk: &'a Run,
    trials: &'a Trials,
    /// The index of the shrunk case at fault, if that is known.
    at_fault: Option<usize>,
    is_fully_shrunk: bool,
    /// A run on a file on which the known mistakes differ, once it has been needed.
    probed: OnceCell<Option<Run>>,
}

impl Inquiry<'_> {
    fn probed(&self) -> Result<Option<&Run>, Error> {
        if self.probed.get().is_none() {
            let run = self.trials.run(&probe(self.shrunk, self.trials.bounds.cube_side())?)?;
            self.probed.get_or_init(|| run);
        }
        Ok(self.probed.get().and_then(Option::as_ref))
    }

    /// All the runs with many answers that there are to learn from.
    fn runs(&self) -> Result<Vec<&Run>, Error> {
        Ok([self.original, self.shrunk].into_iter().chain(self.probed()?).collect())
    }
}

/// Adds the hints and the observations to a shrunk failure.
pub(super) fn explain(failure: &mut Failure, original: &Run, trials: &Trials) -> Result<(), Error> {
    let shrunk = failure.shrunk.clone();
    let at_fault = failure.case_at_fault();
    let (is_fully_shrunk, probed) = (failure.fully_shrunk, OnceCell::new());
    let inquiry = Inquiry { original, shrunk: &shrunk, trials, at_fault, is_fully_shrunk, probed };
    if !failure.hints.is_empty() {
        return Ok(());
    }
    for check in &CHECKS {
        let is_skipped = check.needs_steady_failure && !failure.rate.is_steady()
            || !check.is_for_limits && trials.is_over_limit();
        let findings = if is_skipped { Vec::new() } else { (check.run)(&inquiry)? };
        let is_explained = check.is_conclusive && !findings.is_empty();
        for finding in findings {
            match finding {
                Finding::Mistake(mistake) => failure.hints.push(mistake),
                Finding::Observation(seen) => failure.observations.push(seen),
            }
        }
        if is_explained {
            break;
        }
    }
    // One tiny case does not show that the answers are right apart from stray text.
    if let Some(stray) = failure.shrunk.difference.as_mut().and_then(|it| it.stray.as_mut())
        && let Some(probed) = inquiry.probed()?
    {
        stray.answers_are_right &=
            probed.is_accepted() || matches!(Symptom::of(probed), Symptom::OnlyStrayText(_));
    }
    Ok(())
}

fn no_output(Inquiry { original, shrunk, trials, .. }: &Inquiry) -> Result<Vec<Finding>, Error> {
    let is_silent =
        |run: &Run| run.verdict == Verdict::WrongAnswer && run.output.trim_ascii().is_empty();
    let is_always_silent = is_silent(original)
        && is_silent(shrunk)
        && trials.run(&sample())?.is_some_and(|run| is_silent(&run));
    let text = "it printed nothing, not even for the sample. It must read standard input, not a \
        named file, and write all its answers to standard output before it ends.";
    Observation::new("no-output", text).found_if(is_always_silent)
}

fn needs_stack(Inquiry { original, shrunk, trials, .. }: &Inquiry) -> Result<Vec<Finding>, Error> {
    /// A crash is tried with this many times the stack, and with at least so many bytes.
    const FACTOR: u64 = 4;
    const AMPLE: u64 = 256 << 20;
    let (Verdict::RuntimeError, Some(stack)) = (shrunk.verdict, shrunk.execution.stack) else {
        return Ok(Vec::new());
    };
    let larger = stack.saturating_mul(FACTOR).max(AMPLE);
    let mut roomy = trials.harness.clone();
    roomy.limits.stack = Some(larger);
    roomy.limits.memory = roomy.limits.memory.map(|bytes| bytes.saturating_add(larger));
    let helps = roomy.run(&shrunk.cases)?.ended_well() && roomy.run(&original.cases)?.ended_well();
    let text = format!("it runs out of stack: with {} it does not crash.", mebibytes(larger));
    Observation::new("needs-stack", text).with_remedy(Remedy::Stack(larger)).found_if(helps)
}

fn out_of_order(Inquiry { original, shrunk, .. }: &Inquiry) -> Result<Vec<Finding>, Error> {
    let is_shuffled = |run: &Run| -> Result<bool, Error> {
        let Some(mut printed) = run.printed_answers()? else { return Ok(false) };
        let mut right = run.cases.answers()?;
        let differs = printed != right;
        printed.sort_unstable();
        right.sort_unstable();
        Ok(differs && printed == right)
    };
    let text = "the answers are right, but in another order. They must come in the order of the \
        cases, whichever is solved first.";
    Observation::new("out-of-order", text).found_if(is_shuffled(shrunk)? && is_shuffled(original)?)
}

/// The power of two or the round number that `amount` is close to.
fn notable_near(amount: u64) -> Option<u64> {
    notable_numbers().find(|&notable| amount.abs_diff(notable) <= 2 + notable / 128)
}

/// Whether the failure needs a notable number of cases, or of bytes in or out.
fn long_run(Inquiry { shrunk, trials, at_fault, .. }: &Inquiry) -> Result<Vec<Finding>, Error> {
    let Some(index) = at_fault.filter(|&index| index > 0) else { return Ok(Vec::new()) };
    let Some((text, remedy)) = notable_place(shrunk, index)? else { return Ok(Vec::new()) };
    // Where shrinking was cut short, the place may be chance. Then the case fails earlier too.
    let earlier = trials.harness.run(&shrunk.cases.slice(index / 2 + 1..index + 1)?)?;
    Observation::new("long-run", text).with_remedy(remedy).found_if(earlier.is_accepted())
}

/// What is notable about the place of the case with this index, and a bound that ends before it.
fn notable_place(shrunk: &Run, index: usize) -> Result<Option<(String, Remedy)>, Error> {
    /// A file has at most so many bytes for each cell, and so many more for its end.
    const BYTES_OF_A_CELL: u64 = 6;
    /// An answer with its line end has at most so many bytes, in a case of the judges' size.
    const BYTES_OF_AN_ANSWER: u64 = 28;
    let cases = index as u64 + 1;
    // A failure that needs only a number of cases shrinks to tiny ones.
    let are_tiny = shrunk.cases.amount().cells <= FEW_CELLS * cases;
    if are_tiny && notable_near(cases).is_some() {
        let text = format!(
            "it fails from {} on: look for a counter or an array that is too small for so many.",
            count(cases, "case")
        );
        return Ok(Some((text, Remedy::MostCases(cases - 1))));
    }
    let (before, through) = (shrunk.cases.slice(0..index)?, shrunk.cases.slice(0..index + 1)?);
    let start = before.amount().bytes - Dungeon::END_OF_FILE.len() as u64;
    if let Some(Crossing { byte, buffer }) = Crossing::within(start, through.amount().bytes) {
        let which = if shrunk.wrong_case().is_some() { "first wrong" } else { "last" };
        let multiple =
            if byte > buffer { format!(", a multiple of {}", grouped(buffer)) } else { "".into() };
        let text = format!(
            "the {which} case lies across byte {}{multiple}: look at the size of its input buffer, \
             and at how it refills that.",
            grouped(byte)
        );
        return Ok(Some((text, Remedy::MostCells(buffer / BYTES_OF_A_CELL - 1))));
    }
    let printed = Crossing::within(before.answer_bytes()?, through.answer_bytes()? + 1);
    let Some(Crossing { byte, .. }) = printed else { return Ok(None) };
    let text = format!(
        "it fails as its output reaches byte {}: look at the size of its output buffer.",
        grouped(byte)
    );
    Ok(Some((text, Remedy::MostCases(byte / BYTES_OF_AN_ANSWER - 1))))
}

/// A place where a buffer of a notable size would end.
struct Crossing {
    byte: u64,
    /// The largest such size.
    buffer: u64,
}

impl Crossing {
    /// One between these two offsets, if that is unlikely to be chance.
    fn within(start: u64, end: u64) -> Option<Self> {
        const LEAST_RATIO: u64 = 32;
        let buffers = notable_numbers().filter(|&size| size >= LEAST_RATIO * (end - start));
        let crossings = buffers.map(|buffer| Self { byte: start.next_multiple_of(buffer), buffer });
        // A buffer that is refilled ends at every multiple, and nearly always has a power of two.
        let is_likely = |it: &Self| it.byte == it.buffer || it.buffer.is_power_of_two();
        crossings.filter(|it| it.byte < end && is_likely(it)).last()
    }
}

fn stops_early(inquiry: &Inquiry) -> Result<Vec<Finding>, Error> {
    let answered = inquiry.at_fault.unwrap_or(0);
    let text = format!("it stopped early, after case {answered}. It must read on until `0 0 0`.");
    let holds = answered > 0 && has_stopped(inquiry.original) && has_stopped(inquiry.shrunk);
    Observation::new("stops-early", text).found_if(holds)
}

fn has_stopped(run: &Run) -> bool {
    run.difference.as_ref().is_some_and(|difference| difference.actual.is_none())
}

fn passes_alone(Inquiry { shrunk, trials, at_fault, .. }: &Inquiry) -> Result<Vec<Finding>, Error> {
    let Some(index) = at_fault.filter(|&index| index > 0) else { return Ok(Vec::new()) };
    let is_about_a_case =
        shrunk.verdict == Verdict::RuntimeError || shrunk.printed_answers()?.is_some();
    let holds = is_about_a_case
        && trials.harness.run(&shrunk.cases.slice(index..index + 1)?)?.is_accepted();
    let number = index + 1;
    let text =
        format!("case {number} passes alone: look for state that is left from an earlier case.");
    Observation::new("passes-alone", text).found_if(holds)
}

fn known_mistakes(inquiry: &Inquiry) -> Result<Vec<Finding>, Error> {
    let Some(probed) = inquiry.probed()? else { return Ok(Vec::new()) };
    let side = inquiry.trials.bounds.cube_side();
    let mut findings = Vec::new();
    for mistake in hints(inquiry.shrunk, probed, side)? {
        if !inquiry.trials.passes(mistake.witness(side).as_slice())? {
            findings.push(Finding::Mistake(mistake));
        }
    }
    Ok(findings)
}

fn moves(inquiry: &Inquiry) -> Result<Vec<Finding>, Error> {
    let mut findings = Vec::new();
    for fault in move_faults(inquiry.trials)? {
        let observation = Observation::new(fault.name(), fault.to_string());
        findings.push(Finding::Observation(Observation { label: "Moves:", ..observation }));
        findings.extend(fault.mistake().map(|name| Finding::Mistake(Mistake::named(name))));
    }
    Ok(findings)
}

/// Where the shrunk cases are thin and long, tries cases that are a layer shorter: first with the
/// other sides at full length, and then with all as short.
fn long_side(inquiry @ Inquiry { shrunk, trials, .. }: &Inquiry) -> Result<Vec<Finding>, Error> {
    /// A shorter side is more likely to make room for a pattern than to overflow an array.
    const LONG_SIDE: usize = 5;
    /// The other sides are kept so short that a case has at most about so many cells.
    const MOST_CELLS: usize = 300_000;
    let max_side = trials.bounds.side;
    let failing = shrunk.cases.dungeons()?;
    let longest = |axis: usize| failing.iter().map(|case| case.size().sides()[axis]).max();
    let sides = [0, 1, 2].map(|axis| longest(axis).unwrap_or(0));
    let is_long = |&axis: &usize| {
        let others_are_thin = (0..3).all(|other| other == axis || sides[other] <= 2);
        others_are_thin && (LONG_SIDE..=max_side).contains(&sides[axis])
    };
    let Some(axis) = (0..3).find(is_long) else { return Ok(Vec::new()) };
    let length = sides[axis];
    // What is too short for one length is so for the next.
    let longer = |case: &Dungeon| stretched(case, axis, case.size().sides()[axis] + 1);
    if length < max_side && trials.passes(&failing.iter().filter_map(longer).collect::<Vec<_>>())? {
        return Ok(Vec::new());
    }
    let others = (MOST_CELLS / length).isqrt().clamp(2, max_side.min(Bounds::JUDGES_SIDE));
    let mut one_short = [others; 3];
    one_short[axis] = length - 1;
    for passing in [one_short, one_short.map(|side| side.min(length - 1))].map(Size::from_sides) {
        if fail_only_beyond(passing, &inquiry.runs()?)?
            && trials.passes(&cases_up_to(passing, &failing)?)?
        {
            let advice = match notable_near(length as u64).filter(|_| length < max_side) {
                Some(_) => "an array that is too short, or a coordinate with too few bits",
                None => "an array that is too short, or is only partly cleared",
            };
            let text = format!(
                "it fails with {}, and passed every case tried of up to {passing}: look for \
                 {advice}.",
                count(length, LAYERS[axis])
            );
            let mut findings = Observation::new("long-side", text).found_if(true)?;
            if length == max_side {
                let name = ["short-levels", "short-rows", "short-columns"][axis];
                findings.push(Finding::Mistake(Mistake::named(name)));
            }
            return Ok(findings);
        }
    }
    Ok(Vec::new())
}

/// Whether none of these runs has failed before it met a case that does not fit into `size`.
fn fail_only_beyond(size: Size, runs: &[&Run]) -> Result<bool, Error> {
    for run in runs.iter().filter(|run| !run.is_accepted()) {
        let up_to_fault = run.cases.slice(0..run.wrong_case().map_or(usize::MAX, |it| it + 1))?;
        if up_to_fault.dungeons()?.iter().all(|case| fits(case.size(), size)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The failing cases and the usual ones cut down to `size`, and the most demanding of that size.
fn cases_up_to(size: Size, failing: &[Dungeon]) -> Result<Vec<Dungeon>, Error> {
    let cut_down = |case: &Dungeon| {
        (0..3).try_fold(case.clone(), |case, axis| {
            let length = case.size().sides()[axis];
            cut(&case, axis, size.sides()[axis].min(length)..length)
        })
    };
    let mut usual =
        drawn(&generator(Family::Mixed, Sizes::up_to(Bounds::JUDGES_SIDE), 0)?, 1..=20)?;
    // A search that is only sometimes wrong also needs some room, and shows in many small cases.
    let small = Size::from_sides(size.sides().map(|side| side.min(7)));
    usual.extend(drawn(&generator(Family::Random, Sizes::exactly(small), 0)?, 1..=400)?);
    let mut cases: Vec<_> = failing.iter().chain(&usual).filter_map(cut_down).collect();
    cases.extend(most_demanding(size));
    Ok(cases)
}

/// The cases of this size with the most cells to reach, the widest front and the longest route.
fn most_demanding(size: Size) -> Vec<Dungeon> {
    let open = across(size, 0);
    let trapped = open.as_ref().and_then(walled_in);
    // Digging it takes many bytes for each cell.
    let long = (size.cells() <= Mistake::MOST_MODELLED_CELLS).then(|| labyrinth(size)).flatten();
    [open, trapped, across(size, 7), outwards(size), long].into_iter().flatten().collect()
}

/// Whether the case at fault has a quantity near a notable number, or its answer has wrapped round.
fn large_case(inquiry @ Inquiry { shrunk, at_fault, .. }: &Inquiry) -> Result<Vec<Finding>, Error> {
    const LEAST_WRAP: i64 = 256;
    let Some(index) = *at_fault else { return Ok(Vec::new()) };
    let (case, minutes) = shrunk.cases.case(index)?;
    let actual = shrunk.difference.as_ref().and_then(|difference| difference.actual.as_deref());
    let words = String::from_utf8_lossy(actual.unwrap_or_default());
    // A signed number that has wrapped round is no answer in the judges' words.
    let printed = words.split_whitespace().find_map(|word| word.parse::<i32>().ok());
    if let Some(error) = printed.zip(minutes).map(|(it, right)| i64::from(it) - right as i64)
        && error != 0
        && error % LEAST_WRAP == 0
    {
        let (error, side) = (grouped(error.unsigned_abs()), if error < 0 { "low" } else { "high" });
        let text =
            format!("its answer is {error} too {side}: look for a number with too few bits.");
        return Observation::new("wrapped-answer", text).found_if(true);
    }
    // Until shrinking has ended, the size of a case is chance.
    if case.size().cells() <= FEW_CELLS || !inquiry.is_fully_shrunk {
        return Ok(Vec::new());
    }
    let (fronts, size) = (Fronts::of(&case), case.size());
    let mut limit = None;
    let mut near = Vec::new();
    // In a thin case several of these are alike, and any of them may be the cause.
    for (amount, what) in [
        (size.levels as u64, "levels"),
        (size.rows as u64, "rows"),
        (size.columns as u64, "columns"),
        (minutes.unwrap_or(0), "minutes on its route"),
        (fronts.widest, "cells on the widest front of a search"),
        (fronts.reached, "cells that the start reaches"),
        (size.cells(), "cells in all"),
    ] {
        if notable_near(amount).is_some_and(|notable| *limit.get_or_insert(notable) == notable) {
            near.push(format!("{} {what}", grouped(amount)));
        }
    }
    let text = format!(
        "the shrunk case has {}: look for an array, a queue or a number that ends near {}.",
        near.join(", and "),
        grouped(limit.unwrap_or(0))
    );
    // One of so many quantities is often round by chance. A limit on it fails other cases too.
    let holds = limit.is_some() && !inquiry.trials.passes(&most_demanding(size))?;
    Observation::new("large-case", text).found_if(holds)
}

/// What all the wrong answers so far have in common.
fn common_error(inquiry: &Inquiry) -> Result<Vec<Finding>, Error> {
    /// Fewer answers than this could all err alike by chance.
    const ENOUGH_ANSWERS: usize = 5;
    let (mut too_high, mut too_low, mut false_routes, mut false_traps) = (0, 0, 0, 0);
    let mut has_printed_trapped = false;
    for run in inquiry.runs()? {
        let Some(printed) = run.printed_answers()? else { return Ok(Vec::new()) };
        for (printed, right) in printed.into_iter().zip(run.cases.answers()?) {
            has_printed_trapped |= printed.is_none();
            match (printed, right) {
                (Some(printed), Some(right)) if printed > right => too_high += 1,
                (Some(printed), Some(right)) if printed < right => too_low += 1,
                (Some(_), None) => false_routes += 1,
                (None, Some(_)) => false_traps += 1,
                _ => {}
            }
        }
    }
    let wrong: usize = too_high + too_low + false_routes + false_traps;
    let one_sided = |side| {
        format!("it knows when there is a route, but all {wrong} wrong times seen are too {side}.")
    };
    let observation = if wrong == too_high {
        Observation::new("too-high", one_sided("high"))
    } else if wrong == too_low {
        Observation::new("too-low", one_sided("low"))
    } else if wrong == false_routes && !has_printed_trapped {
        let text = format!(
            "it never printed `Trapped!`, in {wrong} cases without a route: look at how it tells \
             that the exit was not reached."
        );
        Observation::new("never-trapped", text)
    } else {
        return Ok(Vec::new());
    };
    observation.found_if(wrong >= ENOUGH_ANSWERS && inquiry.shrunk.cases.len() == 1)
}

/// The exponential search that the solver behaves like, if that would explode on `failed` too.
///
/// The size of a shrunk case cannot tell them apart, since it depends on how far shrinking got. So
/// the solver is tried on blocks that only the one or the other cannot finish.
pub(super) fn exponential_search(
    trials: &Trials,
    failed: &Run,
) -> Result<Option<&'static Mistake>, Error> {
    /// An open cube of this side has billions of routes, but no cell has over 1,680 shortest ones.
    const MANY_ROUTES: usize = 4;
    /// One of this side has 2 × 10^11 shortest routes from corner to corner.
    const MANY_SHORTEST_ROUTES: usize = 10;
    /// A queue that explodes grows by more than this, even in a slow language.
    const QUEUE_BYTES: u64 = 16 << 20;
    if failed.cases.amount().cells > Mistake::MOST_MODELLED_CELLS {
        return Ok(None);
    }
    let side = trials.bounds.cube_side();
    let [small, large] = [MANY_ROUTES, MANY_SHORTEST_ROUTES].map(|it| cube(it.min(side)));
    let mut reduced = trials.clone();
    reduced.harness = with_reduced_limits(&trials.harness)?;
    let closed = |case: Option<Dungeon>| walled_in(&case?);
    let breaks_limit = |case: Option<Dungeon>| -> Result<bool, Error> {
        Ok(reduced.run(case.as_slice())?.is_some_and(|run| run.verdict.is_over_limit()))
    };
    // No search explodes in a single corridor.
    let corridors: Vec<_> = labyrinth(large).into_iter().chain(closed(labyrinth(small))).collect();
    let Some(corridors) = reduced.run(&corridors)?.filter(Run::is_accepted) else {
        return Ok(None);
    };
    let has_grown = failed.verdict == Verdict::MemoryLimitExceeded
        || failed.execution.peak_memory > corridors.execution.peak_memory + QUEUE_BYTES;
    // With no route to be found, no bound cuts the search short.
    let name = match (breaks_limit(closed(across(small, 0)))?, has_grown) {
        (true, false) => "backtrack",
        (false, true) if breaks_limit(across(large, 0))? => "mark-on-pop",
        _ => return Ok(None),
    };
    let mistake = Mistake::named(name);
    Ok(mistake.explodes_on(&failed.cases, side)?.then_some(mistake))
}
