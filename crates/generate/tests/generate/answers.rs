//! Every case's text and answer, against a search that shares no code with the solver.

use std::collections::VecDeque;

use dungeon_core::{Dungeon, Solver};
use dungeon_generate::{Case, Family, Generator};

use crate::{cases, recipe};

/// A breadth-first search on the text itself, where line ends serve as rock.
fn minutes_by_plain_search(text: &str) -> Option<u64> {
    let (header, body) = text.split_once('\n').unwrap();
    let sides: Vec<usize> = header.split(' ').map(|side| side.parse().unwrap()).collect();
    let row_len = sides[2] + 1;
    // The empty line after a level is widened to a whole row.
    let mut cells = body.replace("\n\n", &"\n".repeat(row_len + 1)).into_bytes();
    let steps = [1, row_len, row_len * (sides[1] + 1)];
    let mut queue = VecDeque::from([(cells.iter().position(|&cell| cell == b'S').unwrap(), 0)]);
    while let Some((here, minutes)) = queue.pop_front() {
        for next in steps.into_iter().flat_map(|step| [here + step, here.wrapping_sub(step)]) {
            match cells.get(next) {
                Some(b'E') => return Some(minutes + 1),
                Some(b'.') => {
                    cells[next] = b'#';
                    queue.push_back((next, minutes + 1));
                }
                _ => {}
            }
        }
    }
    None
}

fn check(case: &Case, solver: &mut Solver) {
    let text = case.to_string();
    let dungeon: Dungeon = text.parse().unwrap();
    let about = format!("{} {}", case.family(), case.size());
    assert_eq!(text.len() as u64, case.size().text_len(), "{about}");
    assert!(dungeon == case.to_dungeon().unwrap(), "{about} differs from its text");
    let cells: String = text.lines().skip(1).collect();
    assert!(case.cells().unwrap() == cells.as_bytes(), "{about} differs from its cells");
    let minutes = minutes_by_plain_search(&text);
    assert_eq!(case.minutes(solver).unwrap(), minutes, "{about}, as generated");
    assert_eq!(solver.minutes(&case.to_dungeon().unwrap()).unwrap(), minutes, "{about}, solved");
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
    let mut solver = Solver::new();
    for &family in Family::ALL.iter().filter(|&&family| family != Family::Exhaustive) {
        for sizes in ["120-135x120-135x120-135", "1x900-1100x900-1100", "40000-50000x3-5x1-5"] {
            cases(recipe(family, sizes), 1).for_each(|case| check(&case, &mut solver));
        }
    }
}
