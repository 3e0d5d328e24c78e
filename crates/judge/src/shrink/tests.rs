//! The shrinker on failures whose smallest form is known.

use super::*;
use crate::cases::{cells, cube, fits, input_file};
use crate::shapes::{across, drawn, generator};
use dungeon_generate::{Family, Sizes};

const SCOPE: Scope = Scope { largest: Size::new(12, 12, 12), is_costly: false };

fn file(count: u64) -> Vec<Dungeon> {
    drawn(&generator(Family::Mixed, Sizes::up_to(12), 7).unwrap(), 1..=count).unwrap()
}

/// Also checks that every candidate is a valid file within the limits.
fn shrunk(original: Vec<Dungeon>, fails: impl Fn(&[Dungeon]) -> bool) -> Vec<Dungeon> {
    assert!(fails(&original));
    let ((smallest, seen), ending) = shrink((original.clone(), original), SCOPE, |cases| {
        assert!(cases.iter().all(|case| fits(case.size(), SCOPE.largest)));
        let parsed = dungeon_core::parse(str::from_utf8(&input_file(cases)).unwrap());
        assert_eq!(parsed.unwrap().len(), cases.len());
        Ok::<_, ()>(fails(cases).then(|| cases.to_vec()))
    });
    assert_eq!(ending, Ok(()));
    assert_eq!(seen, smallest, "the evidence belongs to the result");
    smallest
}

#[test]
fn a_failure_that_needs_hundreds_of_cases_keeps_them_and_makes_them_trivial() {
    let smallest = shrunk(file(400), |cases| cases.len() > 256);
    assert_eq!((smallest.len(), total_cells(&smallest)), (257, 2 * 257));
}

#[test]
fn two_cases_far_apart_are_kept_and_both_shrink() {
    let smallest = shrunk(file(300), |cases| {
        let mut after_tall = cases.iter().skip_while(|case| case.size().levels < 11).skip(1);
        after_tall.any(|case| case.size().columns == 12)
    });
    assert_eq!(
        smallest.iter().map(|case| case.size().sides()).collect::<Vec<_>>(),
        [[11, 1, 1], [1, 1, 12]]
    );
}

#[test]
fn a_failure_that_needs_a_large_case_keeps_its_size_and_loses_its_rock() {
    let is_large = |case: &Dungeon| fits(Size::new(7, 8, 9), case.size());
    let smallest = shrunk(file(100), |cases| cases.iter().any(is_large));
    assert_eq!(weight(&smallest), [7 * 8 * 9, 1, 1, 0]);
}

#[test]
fn the_best_so_far_survives_an_error() {
    let original = vec![across(cube(12), 0).unwrap()];
    let mut runs = 0;
    let ((best, ()), ending) = shrink((original, ()), SCOPE, |cases| {
        runs += 1;
        if runs > 5 { Err("out of time") } else { Ok((cells(&cases[0]) > 50).then_some(())) }
    });
    assert_eq!(ending, Err("out of time"));
    assert!((51..12 * 12 * 12).contains(&total_cells(&best)));
}
