//! Guesses which known mistake a failing solver makes.
//!
//! Many mistakes give the same answer on one tiny case. So a model must also err on mostly the
//! same cases of a second file, the probe. No hint is better than a wrong one.

use dungeon_core::{AnswerLine, Dungeon, Position, Size};
use dungeon_generate::{Family, Sizes};
use dungeon_judge::internal::{Error, Run};

use super::model::{ModelCase, SIX_MOVES, Setup, Step};
use super::{MISTAKES, Mistake, model_cases};
use crate::edits::cube;
use crate::shapes::{across, drawn, generator, labyrinth, tiny};

/// Of the probe's cases that the solver or a model gets wrong, the share that both must.
const LEAST_AGREEMENT: f64 = 0.6;

/// Up to this many cells, models are tried with their moves in every usual order.
const FEW_CELLS: u64 = 100;

/// Beyond this, modelling would add noticeably to the wait.
const MOST_CELLS: u64 = 100_000;

/// A file on which the mistakes differ: small cases, and open ones of the failure's sizes, which
/// tell a limit on the cells from one on the minutes.
pub(crate) fn probe(failure: &Run, max_side: usize) -> Result<Vec<Dungeon>, Error> {
    let mut cases = tiny(3, max_side)?;
    cases.extend(drawn(&generator(Family::Random, Sizes::up_to(max_side.min(4)), 0)?, 1..=400)?);
    // Its route fits in an unsigned byte, but not in a signed one.
    cases.extend(labyrinth(Size::new(1, max_side.min(18), max_side.min(18))));
    let amount = failure.cases.amount();
    if amount.cases == 1 && (FEW_CELLS..=MOST_CELLS).contains(&amount.cells) {
        cases.extend(across(failure.cases.size(0)?, 0));
    }
    Ok(cases)
}

/// The cases of a run, and the lines that the solver printed for them.
struct Seen {
    cases: Vec<ModelCase>,
    printed: Vec<String>,
}

impl Seen {
    fn in_run(run: &Run) -> Result<Self, Error> {
        Ok(Self { cases: model_cases(&run.cases)?, printed: run.printed_lines()? })
    }
}

/// The mistakes that best explain the wrong output of a shrunk failure and of a run on its probe.
pub(crate) fn hints(
    failure: &Run,
    probed: &Run,
    max_side: usize,
) -> Result<Vec<&'static Mistake>, Error> {
    let cells = failure.cases.amount().cells;
    if cells > MOST_CELLS || !failure.ended_well() || !probed.ended_well() {
        return Ok(Vec::new());
    }
    let (failure, probed) = (Seen::in_run(failure)?, Seen::in_run(probed)?);
    let mut scored = Vec::new();
    for mistake in MISTAKES.iter().filter(|mistake| !mistake.is_observed) {
        let tries_all_orders = cells <= FEW_CELLS && mistake.depends_on_move_order();
        let mut score: f64 = 0.0;
        for moves in move_orders().take(if tries_all_orders { usize::MAX } else { 1 }) {
            // How rows are read matters only for what a case leaves to the next.
            for reads_strings in [true, false].into_iter().take(failure.cases.len()) {
                let setup = Setup { moves, reads_strings, ..Setup::quick(max_side) };
                if mistake.predict(setup, &failure.cases).as_ref() == Ok(&failure.printed)
                    && let Ok(predicted) = mistake.predict(setup, &probed.cases)
                {
                    score = score.max(agreement(&predicted, &probed, mistake.is_exact()));
                }
            }
        }
        scored.push((mistake, score));
    }
    let best = scored.iter().map(|&(_, score)| score).fold(LEAST_AGREEMENT, f64::max);
    Ok(scored
        .into_iter()
        .filter_map(|(mistake, score)| (score == best).then_some(mistake))
        .collect())
}

/// Of the cases that the model or the solver gets wrong, the share on which both print the same. It
/// is 0 if the solver is right where an exact model says that it cannot be.
fn agreement(predicted: &[String], seen: &Seen, is_exact: bool) -> f64 {
    let mut either = 0;
    let mut same = 0;
    for (index, case) in seen.cases.iter().enumerate() {
        let right = Some(&AnswerLine(case.minutes).to_string());
        let (predicted, printed) = (predicted.get(index), seen.printed.get(index));
        if is_exact && predicted != right && printed == right {
            return 0.0;
        }
        if predicted != right || printed != right {
            either += 1;
            same += u32::from(predicted == printed);
        }
    }
    if either == 0 { 1.0 } else { f64::from(same) / f64::from(either) }
}

/// The six moves, axis by axis: in any order of the axes, with either direction first on each.
fn move_orders() -> impl Iterator<Item = [Step; 6]> {
    let triples = |side| cube(side).positions().map(Position::coordinates);
    let axis_orders = triples(3).filter(|[a, b, c]| a != b && b != c && a != c);
    axis_orders.flat_map(move |axes| {
        triples(2).map(move |first| {
            std::array::from_fn(|nth| SIX_MOVES[2 * axes[nth / 2] + ((nth % 2) ^ first[nth / 2])])
        })
    })
}
