//! Investigations of simulated solvers, with no process and no clock.

use super::*;
use crate::cases::{cells, cube};
use crate::executor::{Fake, FakeRun};
use crate::shapes::{across, sample};

fn investigated(
    cases: &[Dungeon],
    solver: impl FnMut(&[Dungeon]) -> FakeRun + Send + 'static,
) -> Failure {
    let mut judge = Fake::judge(solver);
    let mut failure = Failure::new(judge.test(cases).unwrap());
    assert_ne!(failure.original.verdict(), Verdict::Accepted);
    failure.investigate(judge, Duration::from_secs(30)).unwrap();
    failure
}

/// A quick solver whose answers pass through `spoil`.
fn answering(
    spoil: fn(&Dungeon, Option<u64>) -> Option<u64>,
) -> impl FnMut(&[Dungeon]) -> FakeRun + Send {
    move |cases| {
        let answer = |case| spoil(case, dungeon_core::Solver::new().minutes(case).unwrap());
        FakeRun {
            output: crate::answer::answer_file(cases.iter().map(answer)),
            ..FakeRun::right(&[], 0.001)
        }
    }
}

fn hint_names(failure: &Failure) -> Vec<&str> {
    failure.hints.iter().map(|mistake| mistake.name).collect()
}

#[test]
fn silence_and_an_early_stop_are_named() {
    let silent = investigated(&sample(), |_| FakeRun::right(&[], 0.001));
    assert_eq!(
        (hint_names(&silent), &silent.observations[..]),
        (vec![], &[Observation::NoOutput][..])
    );
    let once = investigated(&sample(), |cases| FakeRun::right(&cases[..1], 0.001));
    assert_eq!(hint_names(&once), ["one-case"]);
    assert_eq!(once.observations, [Observation::StopsEarly(1)]);
}

#[test]
fn a_limit_on_one_axis_is_observed() {
    let solver = answering(|case, minutes| minutes.filter(|_| case.size().rows < 30));
    let failure = investigated(&[across(cube(30), 0).unwrap()], solver);
    assert_eq!(hint_names(&failure), ["short-rows"]);
    assert_eq!(failure.observations, [Observation::OneAxis(1), Observation::LongSide(30)]);

    let solver = answering(|case, minutes| minutes.filter(|_| case.size().rows < 20));
    let failure = investigated(&[across(cube(30), 0).unwrap()], solver);
    assert_eq!(failure.observations[..2], [Observation::OneAxis(1), Observation::LongSide(20)]);
}

#[test]
fn no_mistake_is_named_that_the_solver_avoids_elsewhere() {
    // It agrees with `one-too-many` on most cases, but is right on the others.
    let solver = answering(|_, minutes| minutes.map(|it| if it == 3 { it } else { it + 1 }));
    let failure = investigated(&sample(), solver);
    assert_eq!(hint_names(&failure), [""; 0]);
    assert!(matches!(failure.observations[..], [Observation::TooHigh(_)]));
}

#[test]
fn an_explosion_is_named_by_its_size_unless_a_corridor_fails_too() {
    let hints = |weight: fn(&Dungeon) -> usize, most| {
        let failure = investigated(&[across(cube(30), 0).unwrap()], move |cases| {
            let is_slow = cases.iter().any(|case| weight(case) > most);
            FakeRun::right(cases, if is_slow { 9.0 } else { 0.001 })
        });
        hint_names(&failure).join(" ")
    };
    let open_space = |case: &Dungeon| {
        let is_open = case.size().positions().all(|cell| case.is_open(cell));
        let [_, rows, columns] = case.size().sides();
        let is_across = case.start().distance(case.exit()) >= rows + columns - 2;
        if is_open && is_across { rows.min(columns).pow(2) } else { 0 }
    };
    assert_eq!(hints(open_space, 40), "backtrack");
    assert_eq!(hints(open_space, 200), "mark-on-pop");
    assert_eq!(hints(cells, 40), "");
}

#[test]
fn a_slow_solver_is_shrunk_against_a_shorter_limit() {
    let seconds = |case: &Dungeon| 1.02f64.powi(cells(case).min(2000) as i32) / 1000.0;
    let solver = move |cases: &[Dungeon]| FakeRun::right(cases, cases.iter().map(seconds).sum());
    let failure = investigated(&[across(cube(30), 0).unwrap()], solver);
    assert_eq!(failure.shrunk.verdict(), Verdict::TimeLimitExceeded);
    assert!(failure.shrunk.cells() < 500, "{}", failure.shrunk.cells());
    assert!(failure.shrink_time < Duration::from_secs(20), "{:?}", failure.shrink_time);
}
