//! Which kernels the policy picks for which dungeons.

use super::*;
use crate::{Position, Size};

#[test]
fn the_choice_of_kernels() {
    let choose = |search, side, is_open: fn(Position) -> bool| {
        let ends = (Position::new(0, 0, 0), Position::new(side - 1, side - 1, side - 1));
        let dungeon =
            Dungeon::from_fn(Size::new(side, side, side), ends.0, ends.1, is_open).unwrap();
        let (policy, view) =
            (Solver::with_search(search).policy, View::new(&dungeon, Machine::default()));
        policy.choose(&view).kernels().map(|kernel| kernel.name).collect::<Vec<_>>().join(", ")
    };
    let corridors = |at: Position| at.level.is_multiple_of(2) && at.row.is_multiple_of(2);
    assert_eq!(choose(Search::Auto, 30, |_| true), "straight, dense, maze");
    assert_eq!(choose(Search::Auto, 15, |_| true), "straight, paired, dense, maze");
    assert_eq!(choose(Search::Bfs, 15, corridors), "maze");
    assert_eq!(choose(Search::Bfs, 30, |_| true), "dense, maze");
    assert_eq!(choose(Search::Bfs, 30, corridors), "maze");
    assert_eq!(
        choose(Search::Auto, 200, |_| true),
        "straight, corridor, short flood, detours, flood, dense"
    );
    assert_eq!(choose(Search::Auto, 60, |_| true), "straight, corridor, short flood, flood, dense");
    assert_eq!(choose(Search::Bfs, 200, corridors), "maze");
    let passages = |at: Position| at.level % 4 < 2 && at.row % 4 < 2;
    assert_eq!(choose(Search::Bfs, 30, passages), "maze");
    assert_eq!(choose(Search::Bfs, 200, passages), "");
}

#[test]
fn a_long_dungeon_is_turned_unless_it_is_long_in_its_levels() {
    for (sides, kernel) in [
        ([3000, 8, 8], "dense"),
        ([8, 3000, 8], "turned dense"),
        ([8, 8, 3000], "turned dense"),
        ([1, 3000, 20], "dense"),
        ([20, 1, 3000], "turned dense"),
    ] {
        let ends = (Position::new(0, 0, 0), Position::new(0, 0, 1));
        let dungeon = Dungeon::from_fn(Size::from_sides(sides), ends.0, ends.1, |_| true).unwrap();
        let policy = Solver::with_search(Search::Bfs).policy;
        let view = View::new(&dungeon, Machine::default());
        assert_eq!(policy.choose(&view).kernels().next().unwrap().name, kernel);
    }
}
