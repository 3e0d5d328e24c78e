//! Sizes, outcomes, and the recipes that are refused.

use std::collections::HashSet;

use dungeon_core::{Size, Solver};
use dungeon_generate::{Error, Family, Generator, Outcome, Recipe, Sizes};

use crate::{cases, recipe};

fn wanting(outcome: Outcome, family: Family, sizes: &str) -> Recipe {
    let mut recipe = recipe(family, sizes);
    recipe.outcome = outcome;
    recipe
}

fn solved(recipe: Recipe, count: u64) -> Vec<Option<u64>> {
    let mut solver = Solver::new();
    cases(recipe, count).map(|case| solver.minutes(&case.to_dungeon().unwrap()).unwrap()).collect()
}

#[test]
fn sizes_that_a_family_cannot_make_are_redrawn() {
    let sizes: HashSet<_> =
        cases(recipe(Family::Braid, "1-3x1-3x3"), 300).map(|c| c.size().to_string()).collect();
    assert_eq!(sizes, ["1x3x3", "2x3x3", "3x1x3", "3x2x3", "3x3x3"].map(String::from).into());
}

#[test]
fn mixed_draws_from_all_other_random_families() {
    let families: HashSet<_> =
        cases(Recipe::new(Family::Mixed, 1), 300).map(|case| case.family()).collect();
    assert_eq!(families.len(), 12);
}

#[test]
fn every_case_has_the_wanted_outcome() {
    for (family, sizes) in [(Family::Mixed, "1-9x1-9x1-9"), (Family::Exhaustive, "1x2x5")] {
        let answers = |outcome| solved(wanting(outcome, family, sizes), 200);
        assert!(answers(Outcome::Trapped).iter().all(Option::is_none));
        assert!(answers(Outcome::Escaped).iter().all(Option::is_some));
        assert_eq!(answers(Outcome::AtLeast(6)).into_iter().min(), Some(Some(6)));
    }
}

#[test]
fn exhaustive_outcomes_divide_the_whole() {
    let count = |outcome| {
        Generator::new(wanting(outcome, Family::Exhaustive, "1x1x3")).unwrap().case_count()
    };
    assert_eq!(count(Outcome::Any), Some(12));
    assert_eq!(count(Outcome::Trapped), Some(2));
    assert_eq!(count(Outcome::Escaped), Some(10));
}

#[test]
fn impossible_recipes_are_refused_at_once() {
    for (outcome, family, sizes, cause) in [
        (Outcome::Any, Family::Mixed, "1x1x1", "two cells"),
        (Outcome::Any, Family::Maze, "1-2x2x2", "a side of at least 3"),
        (Outcome::Any, Family::Spiral, "1x2x90", "two sides of at least 3"),
        (Outcome::Any, Family::Exhaustive, "4x4x4", "from 2 to 40 cells"),
        (Outcome::Any, Family::Open, "9999999x9999999x9999999", "too large"),
        (Outcome::Trapped, Family::Maze, "9x9x9", "is trapped"),
        (Outcome::Trapped, Family::Random, "1x1x2", "is trapped"),
        (Outcome::Trapped, Family::Exhaustive, "1x1x2", "is trapped"),
        (Outcome::Trapped, Family::Exhaustive, "3x3x3", "too many"),
        (Outcome::Escaped, Family::Sealed, "9x9x9", "has a way out"),
        (Outcome::AtLeast(27), Family::Mixed, "3x3x3", "at least 27 minutes"),
    ] {
        let error = Generator::new(wanting(outcome, family, sizes)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn unsound_sizes_are_refused() {
    let backwards = Sizes::between(Size::new(5, 5, 5), Size::new(4, 9, 9));
    for sizes in [Sizes::up_to(0), Sizes::exactly(Size::new(0, 4, 4)), backwards] {
        let mut recipe = Recipe::new(Family::Mixed, 1);
        recipe.sizes = sizes;
        assert!(matches!(Generator::new(recipe), Err(Error::NoSizeFits { .. })));
    }
}

#[test]
fn an_outcome_that_never_comes_ends_the_search() {
    let generator = Generator::new(wanting(Outcome::AtLeast(8), Family::Open, "3x3x3")).unwrap();
    assert!(matches!(generator.case(4), Err(Error::RareOutcome { number: 4, .. })));
}

#[test]
fn only_existing_cases_can_be_had() {
    let generator = Generator::new(recipe(Family::Exhaustive, "1x1x2")).unwrap();
    assert!(generator.case(2).is_ok());
    for number in [0, 3] {
        assert!(matches!(generator.case(number), Err(Error::NoSuchCase { last: 2, .. })));
    }
}
