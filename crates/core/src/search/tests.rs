//! One suite for every kernel on every instruction set, against a plain BFS.

use super::dense::DenseBudget;
use super::detours::DetourBudget;
use super::flood::FloodBudget;
use super::maze::{MazeBudget, MazeSearch};
use super::tiled::{Metric, Rounds};
use super::turn::Turn;
use super::*;
use crate::testing::{Dice, Plain};
use crate::vectors::InstructionSet;
use crate::{Position, Size, parse};

/// Solvers whose thresholds force each kernel and each hand-over.
fn solvers() -> Vec<(String, Solver)> {
    let usual = Policy::default;
    let plain = || Policy { uses_short_cuts: false, ..usual() };
    let dense = |free_sweeps| DenseBudget { free_sweeps, bytes_per_cell: 0 };
    let large = |policy| Policy {
        dense: dense(0),
        small_bytes: 0,
        small_girth: 0,
        open_percent: 100,
        maze_bytes: 0..0,
        maze_width: 0,
        ..policy
    };
    let rounds = |work, minutes| Rounds { work_alone: 1, work_in_turn: work, work, minutes };
    let policies = [
        ("default", false, usual()),
        (
            "dense",
            false,
            Policy { small_bytes: 0, small_girth: usize::MAX, dense: dense(1 << 20), ..plain() },
        ),
        (
            "dense, then maze",
            false,
            Policy { small_bytes: 0, dense: dense(0), maze_width: 9, ..plain() },
        ),
        ("short cuts", false, Policy { flood_bytes: 0, flood_passes: 9, ..large(usual()) }),
        ("tiled", false, large(plain())),
        ("tiled by minutes", false, Policy { rounds: rounds(1, 1), ..large(plain()) }),
        ("two threads", true, Policy { rounds: rounds(40, 1), ..large(plain()) }),
        ("two threads, long rounds", true, Policy { rounds: rounds(5000, 9), ..large(plain()) }),
    ];
    let on_each_set = |(name, parallel, policy): (_, _, Policy)| {
        InstructionSet::all().into_iter().map(move |instructions| {
            let (machine, policy) = (Machine { instructions, parallel }, policy.clone());
            (
                format!("{name} on {}", instructions.name()),
                Solver { machine, policy, ..Solver::default() },
            )
        })
    };
    policies.into_iter().flat_map(on_each_set).collect()
}

/// Runs every kernel alone, whether or not it would be chosen.
fn check_kernels(solver: &mut Solver, dungeon: &Dungeon, expected: Option<u64>) {
    let view = View::new(dungeon, solver.machine);
    for kernel in &policy::KERNELS {
        let outcome = (kernel.search)(&solver.policy.choose(&view), &mut solver.scratch).unwrap();
        assert!(
            [expected.into(), Outcome::GaveUp].contains(&outcome),
            "{}: {outcome:?} for {dungeon}",
            kernel.name
        );
    }
}

/// The route that the manual promises, read off plain distances.
fn expected_route(dungeon: &Dungeon, minutes: u64) -> Route {
    let view = View::new(dungeon, Machine::default());
    let own = |cell| dungeon.grid.layout.position(view.layout.index(cell));
    let distances = Solver::new().distances(dungeon.grid(), &[own(view.west)]).unwrap();
    Route::descend(dungeon, &view, minutes, |cell, at| distances.get(own(cell)) == Some(at))
        .unwrap()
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
    let route = expected.map(|minutes| expected_route(&dungeon, minutes));
    if let Some((route, minutes)) = route.as_ref().zip(expected) {
        assert_route(&dungeon, route, minutes);
    }
    for (name, solver) in solvers {
        assert_eq!(solver.minutes(&dungeon), Ok(expected), "{name}: {dungeon}");
        assert_eq!(solver.route(&dungeon).unwrap(), route, "{name}: {dungeon}");
        check_kernels(solver, &dungeon, expected);
        let view = View::new(&dungeon, solver.machine);
        let Scratch { tiled, bitsets, .. } = &mut solver.scratch;
        let [unlimited, narrow] = [usize::MAX, 5].map(|widest| Metric::MovesBack { widest });
        for (metric, may_give_up) in [(Metric::Minutes, false), (unlimited, false), (narrow, true)]
        {
            let tiled_route =
                match tiled.mark(&view, metric, solver.policy.rounds, bitsets).unwrap() {
                    (Outcome::GaveUp, _) if may_give_up => continue,
                    (Outcome::Found(minutes), marks) => {
                        Route::descend(&dungeon, &view, minutes, |cell, at| marks.is_at(cell, at))
                            .ok()
                    }
                    (outcome, _) => {
                        assert_eq!(outcome, Outcome::Trapped);
                        None
                    }
                };
            assert_eq!(tiled_route, route, "{name} by {metric:?}: {dungeon}");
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
        // The solvers take turns, and each runs every kernel.
        let turn = count % solvers.len();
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
    let plain = Plain::rubble(&mut Dice::new(5), Size::new(131, 129, 140), 50);
    let mut solver = Solver::with_search(Search::Bfs);
    solver.machine.parallel = true;
    assert!(plain.minutes().is_some());
    assert_eq!(solver.minutes(&plain.dungeon()), Ok(plain.minutes()));
}

#[test]
fn lattices_with_long_rows_and_with_maps_larger_than_the_cache() {
    let (mut dice, mut maze, mut ways) = (Dice::new(6), MazeSearch::default(), Default::default());
    for (size, cases) in [(Size::new(5, 7, 515), 40), (Size::new(150, 201, 300), 2)] {
        for _ in 0..cases {
            let plain = Plain::lattice(&mut dice, size);
            let (dungeon, expected) = (plain.dungeon(), plain.minutes());
            for instructions in InstructionSet::all() {
                let view = View::new(&dungeon, Machine { instructions, parallel: false });
                let budget = MazeBudget { memory: usize::MAX, width: 0, lattice_width: usize::MAX };
                assert_eq!(maze.search(&view, budget, &mut ways), Ok(expected.into()), "{size}");
            }
        }
    }
}

#[test]
fn the_short_cuts_conclude_whenever_they_can() {
    let (mut dice, mut scratch) = (Dice::new(4), Scratch::default());
    let Scratch { bitsets: [bitset, _], words, .. } = &mut scratch;
    let unlimited = DetourBudget { work: 1 << 40, memory: 1 << 40 };
    let endless = FloodBudget { bytes: usize::MAX, spreading_passes: usize::MAX };
    for _ in 0..2000 {
        let size = dice.size(3000);
        let plain = Plain::random(&mut dice, size);
        let (dungeon, minutes) = (plain.dungeon(), plain.minutes());
        let view = View::new(&dungeon, Machine::default());
        let is_straight = minutes == Some(view.west.distance(view.east) as u64);
        let concluded_if = |holds| Ok(if holds { minutes.into() } else { Outcome::GaveUp });
        assert_eq!(straight::search(&view, words), concluded_if(is_straight), "{dungeon}");
        let flooded = flood::search(&view, [view.west, view.east], endless, bitset);
        assert_eq!(flooded, concluded_if(minutes.is_none()), "{dungeon}");
        if minutes.is_some() {
            assert_eq!(
                detours::search(&view, unlimited, bitset, words),
                concluded_if(true),
                "{dungeon}"
            );
        }
        let choices =
            |cell: Position| cell.neighbours(size).filter(|&at| dungeon.is_open(at)).count();
        if size.positions().all(|cell| !dungeon.is_open(cell) || choices(cell) <= 2) {
            assert_eq!(
                corridor::search(&view, &mut Default::default()),
                Ok(minutes.into()),
                "{dungeon}"
            );
        }
    }
}

#[test]
fn detours_are_counted_wherever_they_lie_between_far_ends() {
    let (mut dice, mut bitset, mut words) = (Dice::new(7), Default::default(), Vec::new());
    let unlimited = DetourBudget { work: 1 << 40, memory: 1 << 40 };
    let mut with_detours = 0;
    for _ in 0..300 {
        let size = Size::new(60 + dice.below(60), 4 + dice.below(4), dice.pick(&[5, 9, 70]));
        let plain = Plain::rubble(&mut dice, size, 42);
        let (dungeon, Some(minutes)) = (plain.dungeon(), plain.minutes()) else { continue };
        let view = View::new(&dungeon, Machine::default());
        with_detours += usize::from(minutes > view.west.distance(view.east) as u64);
        let outcome = detours::search(&view, unlimited, &mut bitset, &mut words);
        assert_eq!(outcome, Ok(Outcome::Found(minutes)), "{dungeon}");
    }
    assert!(with_detours > 100);
}

#[test]
fn a_corridor_is_followed_both_ways_along_rows_of_several_vectors() {
    let mut dice = Dice::new(8);
    for _ in 0..200 {
        let size = Size::new(1, 7, 500 + dice.below(1200));
        let [start, exit] = [0, 6].map(|row| Position::new(0, row, dice.below(size.columns)));
        let turn = |row: usize| if row % 4 == 1 { size.columns - 1 } else { 0 };
        let is_open = |at: Position| at.row.is_multiple_of(2) || at.column == turn(at.row);
        let dungeon = Dungeon::from_fn(size, start, exit, is_open).unwrap();
        let minutes = 4 * (size.columns - 1) + 6 - start.column - exit.column;
        for instructions in InstructionSet::all() {
            let view = View::new(&dungeon, Machine { instructions, parallel: false });
            let outcome = corridor::search(&view, &mut Default::default());
            assert_eq!(outcome, Ok(Outcome::Found(minutes as u64)), "{size}");
        }
    }
}

#[test]
fn a_corridor_across_rows_and_levels_stops_at_any_flaw() {
    let (mut dice, mut bitsets) = (Dice::new(10), Default::default());
    let mut concluded = 0;
    for _ in 0..300 {
        // It runs back and forth along one axis, and moves on along the columns at each turn.
        let (axis, length) = (dice.below(2), 20 + dice.below(70));
        let mut sides = [3, 3, 200 + dice.below(500)];
        sides[axis] = length;
        let size = Size::from_sides(sides);
        let is_open = |at: Position| {
            let turn = if at.column % 4 == 1 { length - 1 } else { 0 };
            let at = at.coordinates();
            at[1 - axis] == 1 && (at[2].is_multiple_of(2) || at[axis] == turn)
        };
        let mut cells: Vec<_> =
            size.positions().map(|at| b"#."[usize::from(is_open(at))]).collect();
        for _ in 0..dice.below(3) {
            let flaw = dice.below(cells.len());
            cells[flaw] ^= b'#' ^ b'.';
        }
        for end in *b"SE" {
            let open: Vec<_> = (0..cells.len()).filter(|&at| cells[at] == b'.').collect();
            cells[dice.pick(&open)] = end;
        }
        let plain = Plain { size, cells };
        let (dungeon, expected) = (plain.dungeon(), Outcome::from(plain.minutes()));
        for instructions in InstructionSet::all() {
            let view = View::new(&dungeon, Machine { instructions, parallel: false });
            let outcome = corridor::search(&view, &mut bitsets).unwrap();
            assert!([expected, Outcome::GaveUp].contains(&outcome), "{outcome:?} for {dungeon}");
            concluded += usize::from(outcome == expected);
        }
    }
    assert!(concluded > 100 * InstructionSet::all().len());
}

#[test]
fn rows_are_paired_in_every_size_up_to_the_limit() {
    let (mut dice, mut memory) = (Dice::new(11), Default::default());
    for last in Size::new(16, 16, 16).positions().skip(1) {
        let size = Size::from_sides(last.coordinates().map(|it| it + 1));
        let plain = Plain::random(&mut dice, size);
        let fits = !size.sides().contains(&16);
        let (dungeon, expected) =
            (plain.dungeon(), if fits { plain.minutes().into() } else { Outcome::GaveUp });
        for instructions in InstructionSet::all() {
            let view = View::new(&dungeon, Machine { instructions, parallel: false });
            assert_eq!(paired::search(&view, &mut memory), Ok(expected), "{dungeon}");
        }
    }
}

#[test]
fn the_fronts_of_a_dense_search_move_apart_in_long_dungeons() {
    let (mut dice, mut memory, mut copy) = (Dice::new(9), Default::default(), Default::default());
    let unlimited = DenseBudget { free_sweeps: 1 << 20, bytes_per_cell: 0 };
    let long_in_levels = [[900, 5, 6], [300, 30, 30], [200, 6, 70], [1, 2000, 14], [1, 600, 200]];
    let others = [[2, 900, 9], [11, 6, 901], [1, 14, 2000], [200, 100, 3]];
    let mut escapes = 0;
    for size in [&long_in_levels[..], &others].concat().repeat(8).into_iter().map(Size::from_sides)
    {
        let rock = if size.levels == 1 { 15 + dice.below(25) } else { 20 + dice.below(40) };
        let plain = Plain::rubble(&mut dice, size, rock);
        let (dungeon, minutes) = (plain.dungeon(), plain.minutes());
        escapes += usize::from(minutes.is_some());
        for instructions in InstructionSet::all() {
            let view = View::new(&dungeon, Machine { instructions, parallel: false });
            for view in [view, Turn::of(view.size).apply(&view, &mut copy).unwrap()] {
                let outcome = dense::search(&view, unlimited, &mut memory);
                assert_eq!(outcome, Ok(minutes.into()), "{size} as {}", view.size);
            }
        }
    }
    assert!((30..72).contains(&escapes), "{escapes}");
}

#[test]
fn a_flood_crosses_short_rows_in_a_few_passes() {
    let (start, exit) = (Position::new(0, 0, 0), Position::new(0, 199, 40));
    let dungeon = Dungeon::from_fn(Size::new(1, 200, 41), start, exit, |at| at.row != 198).unwrap();
    let view = View::new(&dungeon, Machine::default());
    let budget = FloodBudget { bytes: 64 * view.len(), spreading_passes: 1 };
    let outcome = flood::search(&view, [start, exit], budget, &mut Default::default());
    assert_eq!(outcome, Ok(Outcome::Trapped));
}
