//! The answers that families know by construction, against the solver: each checks the other.

use dungeon_core::{Dungeon, Solver};
use dungeon_generate::internal::text_len;
use dungeon_generate::{Case, Family, Generator};

use crate::{cases, recipe};

fn check(case: &Case, solver: &mut Solver) {
    let text = case.to_string();
    let dungeon: Dungeon = text.parse().unwrap();
    let about = format!("{} {}", case.family(), case.size());
    assert_eq!(text.len() as u64, text_len(case.size()), "{about}");
    assert!(dungeon.to_string() == text, "{about} is not canonical");
    assert!(dungeon == case.to_dungeon().unwrap(), "{about} differs from its text");
    assert_eq!(solver.minutes(&dungeon).unwrap(), case.minutes(solver).unwrap(), "{about}");
}

#[test]
fn at_every_small_size() {
    let mut solver = Solver::new();
    for &family in Family::ALL {
        let mut made = 0;
        for nth in 0..6 * 6 * 6 {
            let size = format!("{}x{}x{}", 1 + nth / 36, 1 + nth / 6 % 6, 1 + nth % 6);
            if Generator::new(recipe(family, &size)).is_ok() {
                cases(recipe(family, &size), 20).for_each(|case| check(&case, &mut solver));
                made += 1;
            }
        }
        assert!(made > 100, "{family} makes only {made} sizes");
    }
}

#[test]
fn at_judge_sizes_and_any_share_of_rock() {
    let mut solver = Solver::new();
    for rock in [None, Some("0"), Some("0-1"), Some("1")] {
        let mut recipe = recipe(Family::Mixed, "1-30x1-30x1-30");
        recipe.rock = rock.map(|rock| rock.parse().unwrap());
        cases(recipe, 700).for_each(|case| check(&case, &mut solver));
    }
}

#[test]
fn at_large_sizes() {
    use Family::*;
    let mut solver = Solver::new();
    for family in [Open, Critical, Maze, Snake, Spiral, Sealed, Decoy] {
        for sizes in ["120-135x120-135x120-135", "1x900-1100x900-1100", "40000-50000x3-5x1-5"] {
            cases(recipe(family, sizes), 2).for_each(|case| check(&case, &mut solver));
        }
    }
}

#[test]
fn at_a_size_that_is_converted_without_bytes() {
    let case = cases(recipe(Family::Decoy, "330x331x332"), 1).next().unwrap();
    let solver = &mut Solver::new();
    assert_eq!(solver.minutes(&case.to_dungeon().unwrap()).unwrap(), case.minutes(solver).unwrap());
}
