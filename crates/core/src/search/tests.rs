//! One suite for every kernel on every instruction set, against a plain BFS.

use super::*;
use crate::testing::{Dice, Plain};
use crate::vectors::InstructionSet;
use crate::{Size, parse};

/// Solvers whose budgets force each kernel and each hand-over.
fn solvers() -> Vec<(String, Solver)> {
    let usual = Budgets::default;
    let small = || Budgets { dense_girth: usize::MAX, maze_bytes: 0..0, ..usual() };
    let tiled = || Budgets { dense_bytes: 0, dense_girth: 0, maze_bytes: 0..0, ..usual() };
    let hasty = || Budgets { review_minutes: 1, work_alone: 1, work_per_turn: 1, ..tiled() };
    let kernels = [
        ("default", Search::Auto, false, usual()),
        ("dense", Search::Bfs, false, Budgets { free_sweeps: 1 << 20, ..small() }),
        (
            "dense, then ways",
            Search::Bfs,
            false,
            Budgets { free_sweeps: 0, bytes_per_cell: 0, ..small() },
        ),
        (
            "flood",
            Search::Auto,
            false,
            Budgets { flood_columns: 0, flood_passes: 1 << 20, flood_fills: 1 << 20, ..tiled() },
        ),
        (
            "flood, cut short",
            Search::Auto,
            false,
            Budgets { flood_columns: 0, flood_passes: 3, flood_fills: 1, ..tiled() },
        ),
        (
            "cells",
            Search::Bfs,
            false,
            Budgets { cells_per_brick: 1 << 30, cells_per_rod_brick: 1 << 30, ..tiled() },
        ),
        ("bricks", Search::Bfs, false, Budgets { cells_per_brick: 0, ..tiled() }),
        ("changing forms", Search::Bfs, false, hasty()),
        (
            "apart, short rounds",
            Search::Bfs,
            true,
            Budgets { work_per_turn: 40, minutes_per_round: 1, ..hasty() },
        ),
        ("apart, long rounds", Search::Bfs, true, Budgets { work_alone: 1, ..tiled() }),
    ];
    let on_each_set = |(name, search, parallel, budgets): (_, _, _, Budgets)| {
        InstructionSet::all().into_iter().map(move |instructions| {
            let (machine, budgets) = (Machine { instructions, parallel }, budgets.clone());
            (
                format!("{name} on {instructions:?}"),
                Solver { search, machine, budgets, ..Solver::default() },
            )
        })
    };
    kernels.into_iter().flat_map(on_each_set).collect()
}

fn assert_route(dungeon: &Dungeon, route: &Route, minutes: u64) {
    let mut here = dungeon.start();
    for &way in route.moves() {
        here = here.step(way, dungeon.size()).expect("the route stays inside");
        assert!(dungeon.is_open(here), "the route {route} goes through rock in {dungeon}");
    }
    assert_eq!((here, route.moves().len() as u64), (dungeon.exit(), minutes), "{dungeon}");
}

/// Checks the minutes with each solver, and that each gives the same sound route.
fn check(solvers: &mut [(String, Solver)], plain: &Plain) {
    let (dungeon, expected) = (plain.dungeon(), plain.minutes());
    let mut first_route = None;
    for (name, solver) in solvers {
        assert_eq!(solver.minutes(&dungeon), Ok(expected), "{name}: {dungeon}");
        let ways = vectorised!(solver.machine, simd => solver.ways.minutes(simd, &dungeon, &mut solver.board));
        assert_eq!(ways, Ok(expected), "ways alone, {name}: {dungeon}");
        let route = solver.route(&dungeon).unwrap();
        assert_eq!(route.is_some(), expected.is_some(), "{name}: {dungeon}");
        if let Some((route, minutes)) = route.zip(expected) {
            assert_route(&dungeon, &route, minutes);
            assert_eq!(
                first_route.get_or_insert_with(|| route.clone()),
                &route,
                "{name}: {dungeon}"
            );
        }
    }
}

/// Calls `visit` with every dungeon of at most `most` cells, up to swapping its ends.
fn each_dungeon(most: usize, mut visit: impl FnMut(&Plain)) {
    let sides = || 1..=most;
    let sizes =
        sides().flat_map(|l| sides().flat_map(move |r| sides().map(move |c| Size::new(l, r, c))));
    for size in sizes.filter(|size| (2..=most as u64).contains(&size.cells())) {
        let count = size.cells() as usize;
        for (start, exit) in (0..count).flat_map(|exit| (0..exit).map(move |start| (start, exit))) {
            for rock in (0..1usize << count).filter(|rock| rock & (1 << start | 1 << exit) == 0) {
                let mut cells: Vec<_> = (0..count).map(|cell| b".#"[rock >> cell & 1]).collect();
                let flip = rock.count_ones() as usize % 2;
                (cells[start], cells[exit]) = (b"SE"[flip], b"ES"[flip]);
                visit(&Plain { size, cells });
            }
        }
    }
}

#[test]
fn every_dungeon_of_up_to_ten_cells() {
    let mut solvers = solvers();
    solvers.retain(|(_, solver)| !solver.machine.parallel);
    let mut count = 0;
    each_dungeon(10, |plain| {
        // The default solver gets them all, and the others take turns.
        let turn = count % solvers.len();
        check(&mut solvers[..1], plain);
        check(&mut solvers[turn..=turn], plain);
        count += 1;
    });
    assert!(count > 100_000);
}

/// A tiny case followed by enough text for the reader to take it in one go.
fn parsed(plain: &Plain, line_end: &str, gap: &str) -> Dungeon {
    let text = format!("{}0 0 0{}", plain.text(line_end, gap), " ".repeat(600));
    parse(&text).unwrap().remove(0)
}

#[test]
fn compact_dungeons_in_each_layout_of_text() {
    let (mut dice, mut solver, mut compact) = (Dice::new(1), Solver::new(), 0);
    let sets = InstructionSet::all();
    let mut check = |plain: &Plain, layout: usize| {
        let (line_end, gap) = [("\n", "\n"), ("\n", ""), ("\r\n", "\r\n"), ("\r\n", "")][layout];
        let dungeon = parsed(plain, line_end, gap);
        solver.machine.instructions = sets[compact % sets.len()];
        compact += usize::from(dungeon.grid.layout.is_compact);
        assert_eq!(solver.minutes(&dungeon), Ok(plain.minutes()), "{dungeon}");
        if let Some(minutes) = plain.minutes() {
            assert_route(&dungeon, &solver.route(&dungeon).unwrap().unwrap(), minutes);
        }
    };
    each_dungeon(10, |plain| check(plain, dice.below(4)));
    for _ in 0..20_000 {
        let size = dice.size(126);
        check(&Plain::random(&mut dice, size), dice.below(4));
    }
    assert!(compact > 100_000);
}

fn check_random(seed: u64, cases: usize, most_cells: u64) {
    let (mut dice, mut solvers) = (Dice::new(seed), solvers());
    rayon::scope(|_| {
        for _ in 0..cases {
            let size = dice.size(most_cells);
            check(&mut solvers, &Plain::random(&mut dice, size));
        }
    });
}

#[test]
fn small_random_dungeons() {
    check_random(2, 1500, 600);
}

#[test]
fn larger_random_dungeons() {
    check_random(3, 120, 40_000);
}

#[test]
fn a_grid_large_enough_to_be_cut_by_several_threads() {
    let plain = Plain::random(&mut Dice::new(5), Size::new(131, 129, 140));
    let mut solver = Solver::with_search(Search::Bfs);
    solver.machine.parallel = true;
    assert!(plain.minutes().is_some());
    assert_eq!(solver.minutes(&plain.dungeon()), Ok(plain.minutes()));
}

#[test]
fn the_short_cuts_conclude_whenever_they_can() {
    let (mut dice, mut solver) = (Dice::new(4), Solver::new());
    let unlimited = Budgets { flood_passes: 1 << 20, flood_fills: 1 << 20, ..Budgets::default() };
    for _ in 0..2000 {
        let size = dice.size(3000);
        let plain = Plain::random(&mut dice, size);
        let (dungeon, minutes) = (plain.dungeon(), plain.minutes());
        let (start, exit) = (dungeon.start(), dungeon.exit());
        let apart = start.level.abs_diff(exit.level)
            + start.row.abs_diff(exit.row)
            + start.column.abs_diff(exit.column);
        assert_eq!(
            solver.straight.minutes(&dungeon),
            Ok(minutes.filter(|&minutes| minutes == apart as u64)),
            "{dungeon}"
        );
        let is_sealed =
            solver.flood.proves_trapped(&unlimited, &dungeon, solver.tiled.lend_memory(), false);
        assert_eq!(is_sealed, Ok(minutes.is_none()), "{dungeon}");
    }
}
