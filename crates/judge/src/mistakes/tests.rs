//! The catalogue against the suite and the shrinker.

use std::convert::Infallible;

use dungeon_core::Dungeon;

use super::*;
use crate::cases::{cells, reference_minutes, total_cells};
use crate::shrink::{Scope, shrink};
use crate::suite::suite;

fn shows(mistake: &Mistake, cases: &[Dungeon]) -> bool {
    let mut model = mistake.model(30, SIX_MOVES);
    cases.iter().any(|case| model.answer(case) != Ok(answer_line(reference_minutes(case))))
}

#[test]
fn the_model_is_right_until_a_mistake_is_applied() {
    let none = mistake("none", "", 2, |_| {});
    for file in suite(12, 1) {
        assert!(!shows(&none, &file.unwrap().cases));
    }
}

#[test]
fn the_suite_catches_every_mistake_that_its_sides_have_room_for() {
    for max_side in (2..=15).chain([30]) {
        let mut audit = Audit::new(max_side);
        for file in suite(max_side, max_side as u64) {
            audit.start_file();
            for case in file.unwrap().cases {
                audit.add(Ok(&case), reference_minutes(&case));
            }
        }
        assert_eq!(audit.make_up().longest_sides, [max_side; 3]);
        let uncaught = audit.results().filter(|(_, catch)| catch.is_none());
        let uncaught: Vec<_> = uncaught.map(|(mistake, _)| mistake.name).collect();
        let beyond = MISTAKES.iter().filter(|mistake| mistake.needs_side > max_side);
        let beyond: Vec<_> = beyond.map(|mistake| mistake.name).collect();
        assert_eq!(uncaught, beyond, "sides up to {max_side}");
    }
}

#[test]
fn every_mistake_shrinks_from_large_cases_to_about_its_minimum() {
    let files = suite(30, 1).map(|file| file.unwrap().cases);
    let large: Vec<_> = files.filter(|cases| cells(&cases[0]) == 27_000).collect();
    for mistake in MISTAKES {
        let most_cells = match mistake.name {
            "stale-queue" | "stale-marks" | "stale-cells" => 10,
            "depth-first" | "no-stop" => 8,
            "greedy" => 24,
            "short-levels" | "short-rows" | "short-columns" => 30,
            // A long corridor needs at least one cell of rock for every two of its own.
            "signed-8-bit" => 2 * 192,
            "unsigned-8-bit" => 2 * 384,
            "capped-distance" => 2 * 1500,
            "mark-on-pop" => 343,
            "short-queue" => 15_000,
            "short-ring" => 20_000,
            _ => 4,
        };
        let Some(cases) = large.iter().rev().find(|cases| shows(mistake, cases)) else {
            // Cubes hide these.
            assert!(mistake.name.starts_with("swapped") || mistake.name == "singular-minute");
            continue;
        };
        let fails = |cases: &[Dungeon]| Ok::<_, Infallible>(shows(mistake, cases).then_some(()));
        let scope = Scope { largest: cube(30), is_costly: false };
        let ((smallest, ()), _) = shrink((cases.clone(), ()), scope, fails);
        assert!(shows(mistake, &smallest));
        let cells = total_cells(&smallest);
        assert!(cells <= most_cells, "{} ends at {cells} cells", mistake.name);
    }
}
