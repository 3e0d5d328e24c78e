//! The catalogue against the suite and the shrinker.

use dungeon_core::AnswerLine;
use dungeon_generate::{Family, Sizes};
use dungeon_judge::internal::reference_minutes;

use super::*;
use crate::audit::{Audit, Detection};
use crate::edits::cells;
use crate::shapes::{drawn, generator};
use crate::shrink::tests::shrunk;
use crate::suite::whole_suite as suite;

/// A low limit keeps the tests quick.
fn quick(max_side: usize) -> Setup {
    Setup { step_limit: 50_000, ..Setup::new(max_side) }
}

fn modelled(cases: &[Dungeon]) -> Vec<ModelCase> {
    model_cases(&Cases::new(cases.iter().map(|case| (case, reference_minutes(case))))).unwrap()
}

fn shows(mistake: &Mistake, cases: &[Dungeon]) -> bool {
    let cases = modelled(cases);
    let right = cases.iter().map(|case| AnswerLine(case.minutes).to_string());
    mistake.predict(quick(30), &cases) != Ok(right.collect())
}

#[test]
fn the_model_is_right_until_a_mistake_is_applied() {
    let none = catalogue::mistake("none", "", Cause::Search(|_| {}));
    for file in suite(12, 1) {
        assert!(!shows(&none, &file.unwrap().cases));
    }
}

#[test]
fn passing_over_cases_changes_no_prediction() {
    for (side, cases_in_a_file) in [(3, 4), (5, 3), (8, 2)] {
        let cases = drawn(&generator(Family::Mixed, Sizes::up_to(side), 7).unwrap(), 1..=600);
        for file in cases.unwrap().chunks(cases_in_a_file) {
            let cases = modelled(file);
            for mistake in MISTAKES {
                let thorough = Mistake { can_show: |_, _| true, ..*mistake };
                let [one, other] = [mistake, &thorough].map(|it| it.predict(quick(side), &cases));
                assert_eq!(one, other, "{} on {file:?}", mistake.name);
            }
        }
    }
}

#[test]
fn a_stale_grid_keeps_its_exit_and_its_marks() {
    let last_line = |text| {
        let cases = modelled(&dungeon_core::parse(text).unwrap());
        Mistake::named("stale-grid").predict(quick(30), &cases).unwrap().pop().unwrap()
    };
    assert_eq!(last_line("1 2 3 ##S E##  1 1 3 S#E"), "Escaped in 1 minute(s).");
    assert_eq!(last_line("1 4 3 ### ... ### SE#  1 1 3 S#E"), "Escaped in 4 minute(s).");
    assert_eq!(last_line("1 2 3 S#E ...  1 1 3 S#E"), "Trapped!");
}

#[test]
fn the_suite_catches_every_mistake_that_its_sides_have_room_for() {
    for max_side in (2..=15).chain([30]) {
        let mut audit = Audit::new(max_side);
        for file in suite(max_side, max_side as u64) {
            audit.add_file(&file.unwrap().cases).unwrap();
        }
        assert_eq!(audit.statistics().longest_sides, [max_side; 3]);
        let uncaught = audit.results().filter(|it| !matches!(it.1, Detection::Caught(_)));
        let uncaught: Vec<_> = uncaught.map(|(mistake, _)| mistake.name).collect();
        assert_eq!(uncaught, Audit::mistakes_beyond(max_side), "sides up to {max_side}");
    }
}

#[test]
fn every_mistake_shrinks_from_large_cases_to_about_its_minimum() {
    let files = suite(30, 1).map(|file| file.unwrap().cases);
    let large: Vec<_> = files.filter(|cases| cells(&cases[0]) == 27_000).collect();
    let check = |mistake: &'static Mistake| {
        let most_cells = match mistake.name {
            "stale-queue" | "stale-marks" | "stale-cells" | "stale-grid" => 10,
            "depth-first" | "no-stop" => 8,
            "greedy" => 24,
            "backtrack" => 36,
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
            // Cubes of one size hide these.
            assert!(["swapped", "singular", "stale"].iter().any(|it| mistake.name.starts_with(it)));
            return;
        };
        let cells: u64 = shrunk(30, cases, |cases| shows(mistake, cases)).iter().map(cells).sum();
        assert!(cells <= most_cells, "{} ends at {cells} cells", mistake.name);
    };
    std::thread::scope(|scope| MISTAKES.iter().for_each(|it| _ = scope.spawn(|| check(it))));
}

#[test]
fn a_mistake_that_does_not_span_cases_shows_on_a_case_wherever_that_stands() {
    let cases =
        modelled(&drawn(&generator(Family::Mixed, Sizes::up_to(6), 3).unwrap(), 1..=300).unwrap());
    for mistake in MISTAKES.iter().filter(|mistake| !mistake.spans_cases) {
        let mut in_order = mistake.start(quick(6));
        for case in &cases {
            assert_eq!(
                mistake.shows_on(case, quick(6)),
                !in_order.is_right_on(case),
                "{}",
                mistake.name
            );
        }
    }
}

#[test]
fn a_witness_shows_its_mistake() {
    let greedy = Mistake::named("greedy");
    for side in [5, 9, 30] {
        assert!(shows(greedy, &[greedy.witness(side).unwrap()]), "{side}");
    }
    assert_eq!(greedy.witness(4), None);
}
