//! The shrinker on failures whose smallest form is known.

use std::ops::Range;
use std::time::Duration;

use dungeon_generate::{Family, Sizes};
use dungeon_judge::Verdict;
use dungeon_judge::internal::Harness;
use dungeon_judge::testing::{Reply, simulated};
use dungeon_run::Ending;

use super::*;
use crate::bounds::Bounds;
use crate::edits::cube;
use crate::shapes::{drawn, generator};

fn file(count: u64) -> Vec<Dungeon> {
    drawn(&generator(Family::Mixed, Sizes::up_to(12), 7).unwrap(), 1..=count).unwrap()
}

fn total_cells(cases: &[Dungeon]) -> u64 {
    cases.iter().map(cells).sum()
}

/// A solver that takes a second, and crashes where `fails` says so.
fn crashing(side: usize, fails: impl Fn(&[Dungeon]) -> bool + Send + 'static) -> Harness {
    simulated(move |_, cases| {
        assert!(cases.iter().all(|case| fits(case.size(), cube(side))));
        Reply { ending: Ending::Exited(fails(cases).into()), ..Reply::right(cases, 1.0) }
    })
}

fn shrink(
    harness: Harness,
    side: usize,
    original: &[Dungeon],
) -> (Vec<Dungeon>, Result<(), Error>) {
    let mut best = harness.run(&harness.solve(original).unwrap()).unwrap();
    assert!(!best.is_accepted());
    let mut trials = Trials::new(harness, Bounds::default(), &best);
    let ending = Shrinker { best: &mut best, trials: &mut trials, largest: cube(side) }.run();
    (best.cases.dungeons().unwrap(), ending)
}

/// Also checks that every candidate has sides up to `side`.
pub(crate) fn shrunk(
    side: usize,
    original: &[Dungeon],
    fails: impl Fn(&[Dungeon]) -> bool + Clone + Send + 'static,
) -> Vec<Dungeon> {
    let (smallest, ending) = shrink(crashing(side, fails.clone()), side, original);
    assert!(ending.is_ok() && fails(&smallest));
    smallest
}

#[test]
fn a_failure_that_needs_hundreds_of_cases_keeps_them_and_makes_them_trivial() {
    let smallest = shrunk(12, &file(400), |cases| cases.len() > 256);
    assert_eq!((smallest.len(), total_cells(&smallest)), (257, 2 * 257));
}

#[test]
fn two_cases_far_apart_are_kept_and_both_shrink() {
    let smallest = shrunk(12, &file(300), |cases| {
        let mut after_tall = cases.iter().skip_while(|case| case.size().levels < 11).skip(1);
        after_tall.any(|case| case.size().columns == 12)
    });
    let sizes: Vec<_> = smallest.iter().map(|case| case.size().sides()).collect();
    assert_eq!(sizes, [[11, 1, 1], [1, 1, 12]]);
}

#[test]
fn a_failure_that_needs_a_large_case_keeps_its_size_and_loses_its_rock() {
    let is_large = |case: &Dungeon| fits(Size::new(7, 8, 9), case.size());
    let [case] = &shrunk(12, &file(100), move |cases| cases.iter().any(is_large))[..] else {
        panic!("one case is enough");
    };
    assert_eq!((case.size(), case.start().distance(case.exit())), (Size::new(7, 8, 9), 1));
    assert!(case.size().positions().all(|cell| case.is_open(cell)));
}

#[test]
fn the_best_so_far_survives_the_deadline() {
    let harness = crashing(12, |cases| cells(&cases[0]) > 50).within(Duration::from_secs(7));
    let (best, ending) = shrink(harness, 12, &[across(cube(12), 0).unwrap()]);
    assert!(matches!(ending, Err(Error::OutOfTime)));
    assert!((51..12 * 12 * 12).contains(&total_cells(&best)));
}

/// Runs in parts 36,000 of the smallest case, but for lines of these lengths at these indices.
fn in_parts(lines: &[(usize, usize)], time: u64, seconds: fn(&[Dungeon]) -> f64) -> InParts {
    let mut cases = vec![smallest(); 36_000];
    lines
        .iter()
        .for_each(|&(index, length)| cases[index] = across(block(2, length, 1), 0).unwrap());
    let harness = simulated(move |_, cases| Reply::right(cases, seconds(cases)));
    let whole = harness.run(&harness.solve(&cases).unwrap()).unwrap();
    assert!(whole.verdict.is_over_limit());
    run_in_parts(&harness.within(Duration::from_secs(time)), whole).unwrap()
}

#[test]
fn a_hang_that_takes_two_cases_is_found_wherever_they_lie() {
    for indices in [[20_000, 20_001], [8191, 8192], [5, 35_000]] {
        let parts = in_parts(&[(indices[0], 3), (indices[1], 4)], 30, |cases| {
            let has = |length| cases.iter().any(|case| cells(case) == length);
            if has(3) && has(4) { 99.0 } else { 0.01 }
        });
        assert!(matches!(parts, InParts::Failed(_)), "{indices:?}");
    }
}

#[test]
fn a_solver_that_needs_longer_for_more_cases_passes_as_far_as_the_time_goes() {
    let slow = |cases: &[Dungeon]| cases.len() as f64 / 3000.0;
    assert!(matches!(in_parts(&[], 60, slow), InParts::Passed(36_000)));
    assert!(matches!(in_parts(&[], 8, slow), InParts::Passed(1..36_000)));
}

/// Settles a batch of so many cases, of which those with these indices have three cells.
fn settled(count: usize, larger: Range<usize>, solver: fn(&[Dungeon]) -> Reply) -> Run {
    let mut cases = vec![smallest(); count];
    cases[larger].fill(across(block(2, 3, 1), 0).unwrap());
    let harness = simulated(move |_, cases| solver(cases));
    let whole = harness.run(&harness.solve(&cases).unwrap()).unwrap();
    assert!(whole.verdict.is_over_limit());
    settle_batch(&harness, whole).unwrap()
}

#[test]
fn slow_cases_that_add_up_are_not_blamed_in_a_batch_of_any_length() {
    let slow = |cases: &[Dungeon]| {
        Reply::right(cases, 0.7 * cases.iter().filter(|case| cells(case) == 3).count() as f64)
    };
    for count in 3..70 {
        for first in [0, (count - 3) / 2, count - 3] {
            assert!(settled(count, first..first + 3, slow).is_accepted(), "{first} of {count}");
        }
    }
}

#[test]
fn a_wrong_answer_in_half_of_a_batch_that_is_too_large_counts() {
    let run = settled(64, 0..0, |cases| match cases.len() {
        ..20 => Reply::right(cases, 0.01),
        20..40 => Reply::right(&cases[1..], 0.01),
        count => Reply::right(cases, if count < 64 { 1.0 } else { 9.0 }),
    });
    assert_eq!((run.verdict, run.cases.len()), (Verdict::WrongAnswer, 32));
}

#[test]
fn parts_grow_again_after_a_few_slow_cases() {
    let parts = in_parts(&[(0, 3), (1, 3), (2, 3)], 30, |cases| {
        0.01 + 0.9 * cases.iter().filter(|case| cells(case) == 3).count() as f64
    });
    assert!(matches!(parts, InParts::Passed(36_000)));
}
