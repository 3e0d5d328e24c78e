//! Each family is what its description says.

use std::collections::HashSet;

use dungeon_core::{Dungeon, Move, Position, Solver};
use dungeon_generate::{Case, Family};

use crate::{cases, recipe};

/// What a plain flood fill finds from one cell.
struct Region {
    cells: usize,
    /// Pairs of neighbours.
    links: usize,
    most_neighbours: usize,
}

fn region(dungeon: &Dungeon, from: Position) -> Region {
    let key = |at: Position| (at.level, at.row, at.column);
    let (mut seen, mut pending) = (HashSet::from([key(from)]), vec![from]);
    let (mut link_ends, mut most_neighbours) = (0, 0);
    while let Some(here) = pending.pop() {
        let steps = Move::ALL.into_iter().filter_map(|step| here.step(step, dungeon.size()));
        let neighbours: Vec<_> = steps.filter(|&next| dungeon.is_open(next)).collect();
        link_ends += neighbours.len();
        most_neighbours = most_neighbours.max(neighbours.len());
        pending.extend(neighbours.into_iter().filter(|&next| seen.insert(key(next))));
    }
    Region { cells: seen.len(), links: link_ends / 2, most_neighbours }
}

fn dungeons(family: Family, sizes: &str, count: u64) -> impl Iterator<Item = Dungeon> {
    cases(recipe(family, sizes), count).map(|case| case.to_dungeon().unwrap())
}

fn minutes(dungeon: &Dungeon) -> Option<u64> {
    Solver::new().minutes(dungeon).unwrap()
}

/// How far apart the ends are on each axis.
fn offsets(dungeon: &Dungeon) -> [usize; 3] {
    let (a, b) = (dungeon.start(), dungeon.exit());
    [a.level.abs_diff(b.level), a.row.abs_diff(b.row), a.column.abs_diff(b.column)]
}

fn direct_minutes(dungeon: &Dungeon) -> Option<u64> {
    Some(offsets(dungeon).iter().sum::<usize>() as u64)
}

fn rock_share(case: &Case) -> f64 {
    let cells = case.cells().unwrap();
    cells.iter().filter(|&&cell| cell == b'#').count() as f64 / cells.len() as f64
}

#[test]
fn the_share_of_rock_is_the_one_asked_for() {
    for (family, slack) in [(Family::Random, 0.015), (Family::Open, 0.015), (Family::Caves, 0.12)] {
        for share in [0.0, 0.3, 0.75, 1.0] {
            let mut recipe = recipe(family, "30x30x30");
            recipe.rock = Some(share.to_string().parse().unwrap());
            for case in cases(recipe, 10) {
                assert!((rock_share(&case) - share).abs() < slack, "{family} at {share}");
            }
        }
    }
}

#[test]
fn a_maze_is_a_tree_and_a_braid_is_not() {
    for family in [Family::Maze, Family::Braid] {
        for dungeon in dungeons(family, "1-12x1-12x1-12", 200) {
            let Region { cells, links, .. } = region(&dungeon, dungeon.start());
            assert_eq!(cells, dungeon.to_string().matches(['.', 'S', 'E']).count());
            assert_eq!(links == cells - 1, family == Family::Maze, "{dungeon}");
        }
    }
}

#[test]
fn a_corridor_has_no_branch_and_fills_the_block() {
    for family in [Family::Snake, Family::Spiral] {
        for dungeon in dungeons(family, "1-12x1-12x1-12", 200) {
            let corridor = region(&dungeon, dungeon.start());
            assert!(corridor.most_neighbours <= 2, "{dungeon}");
            assert_eq!(minutes(&dungeon), Some(corridor.cells as u64 - 1), "{dungeon}");
            assert!(corridor.cells as u64 * 4 >= dungeon.size().cells(), "{dungeon}");
        }
    }
}

#[test]
fn a_snake_lies_in_every_orientation() {
    let snakes: HashSet<_> =
        dungeons(Family::Snake, "5x5x5", 1000).map(|snake| snake.to_string()).collect();
    assert_eq!(snakes.len(), 48);
}

#[test]
fn both_sides_of_a_seal_are_large() {
    for dungeon in dungeons(Family::Sealed, "20x20x20", 30) {
        for end in [dungeon.start(), dungeon.exit()] {
            assert!(region(&dungeon, end).cells > 8000 / 8, "{dungeon}");
        }
    }
}

#[test]
fn a_decoy_always_needs_a_detour() {
    for dungeon in dungeons(Family::Decoy, "1-12x1-12x1-12", 200) {
        assert!(minutes(&dungeon) > direct_minutes(&dungeon), "{dungeon}");
    }
}

#[test]
fn critical_routes_wind() {
    for sizes in ["30x30x30", "1x100x100", "60x3x60"] {
        let winding = dungeons(Family::Critical, sizes, 30)
            .filter(|dungeon| minutes(dungeon) > direct_minutes(dungeon).map(|n| n * 5 / 4));
        assert!(winding.count() > 15, "{sizes}");
    }
}

#[test]
fn rooms_are_mostly_unlocked() {
    let trapped = dungeons(Family::Rooms, "1x30x30", 300).filter(|d| minutes(d).is_none());
    assert!((5..90).contains(&trapped.count()));
}

#[test]
fn edges_hold_every_special_case() {
    let all: Vec<_> = dungeons(Family::Edges, "1-8x1-8x1-8", 1000).collect();
    let has = |kind: fn(&Dungeon) -> bool| all.iter().any(kind);
    assert!(has(|d| offsets(d) == [7, 7, 7]), "opposite corners");
    assert!(has(|d| offsets(d) == [1, 0, 0]), "adjacent ends");
    assert!(has(|d| d.size().levels == 1 && d.size().rows == 1), "sides of 1");
    assert!(has(|d| offsets(d) == [0, 1, 1] && minutes(d).is_none()), "a shared edge");
    assert!(has(|d| offsets(d) == [1, 1, 1] && minutes(d).is_none()), "a shared corner");
    assert!(has(|d| offsets(d) == [0, 1, 7] && minutes(d).is_none()), "a row that wraps");
    assert!(has(|d| offsets(d) == [1, 7, 0] && minutes(d).is_none()), "a level that leaks");
    assert!(has(|d| offsets(d) == [7, 0, 0] && minutes(d).is_none()), "opposite faces");
}

#[test]
fn exhaustive_gives_every_dungeon_once() {
    // Three shapes of 2 cells, three of 4 and one of 8, with n(n-1) ends and 2^(n-2) rocks each.
    let expected = 3 * 2 + 3 * 12 * 4 + 56 * 64;
    let all: Vec<_> = cases(recipe(Family::Exhaustive, "1-2x1-2x1-2"), u64::MAX).collect();
    assert_eq!(all.len(), expected);
    assert_eq!(all.iter().map(Case::to_string).collect::<HashSet<_>>().len(), expected);
    assert!(all.is_sorted_by_key(|case| case.size().cells()));
}
