//! Every small dungeon, random families of larger ones, and what each kernel is there to answer.

use super::placement::{Figure, ORDERS};
use super::*;
use crate::bits::to_usize;
use crate::layout::COMPACT_WORDS;
use crate::search::corridor::CorridorSearch;
use crate::search::kernel::Bitsets;
use crate::search::maze::{MazeSearch, Nodes};
use crate::testing::Plain;
use crate::{Grid, Size};

fn usual_budgets(dungeon: &Dungeon) -> Budgets {
    Budgets::usual(&View::new(dungeon, Machine::default()))
}

/// The default solver, the plain search, and one without each kernel, on each instruction set.
fn solvers() -> Vec<(String, Solver)> {
    let on_set = |instructions: InstructionSet| {
        let usual = [("none", Solver::new()), ("short cuts", Solver::with_search(Search::Bfs))];
        usual.into_iter().chain(solvers_without_a_kernel()).map(move |(name, mut solver)| {
            solver.machine.instructions = instructions;
            (format!("without {name} on {}", instructions.name()), solver)
        })
    };
    InstructionSet::all().into_iter().flat_map(on_set).collect()
}

/// Checks the minutes with each solver, and that each gives the same sound route.
fn check(solvers: &mut [(String, Solver)], plain: &Plain) {
    let (dungeon, expected) = (plain.dungeon(), plain.minutes());
    let route = expected.map(|minutes| expected_route(&dungeon, minutes));
    let _case = OnPanic(|| eprintln!("{dungeon}"));
    for (name, solver) in solvers {
        assert_eq!(solver.minutes(&dungeon), Ok(expected), "{name}");
        assert_eq!(solver.route(&dungeon).unwrap(), route, "{name}");
        check_kernels(solver, &dungeon, expected);
        // Without memory to spare, bricks have the shapes of large dungeons.
        let budget = BrickBudget { memory: 0, ..usual_budgets(&dungeon).bricks };
        assert_eq!(brick_route(solver, &dungeon, budget), route, "{name}");
    }
}

/// Calls `visit` with every dungeon of at most `most` cells, up to swapping its ends.
fn each_dungeon(most: usize, mut visit: impl FnMut(&Plain)) {
    let sides = || 1..=most;
    let sizes =
        sides().flat_map(|l| sides().flat_map(move |r| sides().map(move |c| Size::new(l, r, c))));
    for size in sizes.filter(|size| (2..=most as u64).contains(&size.cells())) {
        let count = to_usize(size.cells());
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
    let mut count = 0;
    each_dungeon(10, |plain| {
        // The solvers take turns, and each runs every kernel.
        let turn = count % solvers.len();
        check(&mut solvers[turn..=turn], plain);
        count += 1;
    });
    assert!(count > 100_000);
}

#[test]
fn compact_dungeons_in_each_layout_of_text() {
    let (mut dice, mut solver, sets) = (Dice::new(1), Solver::new(), InstructionSet::all());
    let mut seen_by_words = [0; COMPACT_WORDS + 1];
    let mut check = |plain: &Plain, dice: &mut Dice| {
        let line_end = dice.pick(&["\n", "\n", "\r\n", " \n  "]);
        let text = plain.text(line_end, dice.pick(&["", line_end]));
        // With enough text after it, the reader takes a case in one go.
        let dungeon = parse(&format!("{text}0 0 0{:600}", "")).unwrap().remove(0);
        let (layout, expected) = (dungeon.grid.layout, plain.minutes());
        seen_by_words[if layout.is_compact { layout.compact_words(plain.size) } else { 0 }] += 1;
        for &instructions in &sets {
            solver.machine.instructions = instructions;
            assert_eq!(solver.minutes(&dungeon), Ok(expected), "{dungeon}");
        }
        if let Some(minutes) = expected {
            assert_route(&dungeon, &solver.route(&dungeon).unwrap().unwrap(), minutes);
        }
    };
    each_dungeon(10, |plain| check(plain, &mut dice));
    for _ in 0..30_000 {
        let longest = [(); 3].map(|()| dice.pick(&[2, 6, 12, 64]));
        let size = Size::from_sides(longest.map(|side| 1 + dice.below(side)));
        if (2..500).contains(&size.cells()) {
            check(&Plain::random(&mut dice, size), &mut dice);
        }
    }
    assert!(seen_by_words.iter().all(|&seen| seen > 200), "{seen_by_words:?}");
}

fn check_random(seed: u64, cases: usize, most_cells: u64) {
    let (mut dice, mut solvers) = (Dice::new(seed), solvers());
    let per_set = solvers.len() / InstructionSet::all().len();
    for _ in 0..cases {
        let size = dice.size(most_cells);
        let plain = Plain::random(&mut dice, size);
        for on_set in solvers.chunks_mut(per_set) {
            let turn = dice.below(on_set.len());
            check(&mut on_set[turn..=turn], &plain);
        }
    }
}

#[test]
fn small_random_dungeons() {
    check_random(2, 6000, 600);
}

#[test]
fn larger_random_dungeons() {
    check_random(3, 600, 40_000);
}

#[test]
fn fronts_shared_among_any_number_of_threads() {
    let (mut dice, sets) = (Dice::new(12), InstructionSet::all());
    let (mut solver, pools) = (Solver::new(), [2, 3, 7].map(pool));
    for case in 0..180 {
        let size = dice.size(20_000);
        let plain = Plain::random(&mut dice, size);
        let dungeon = plain.dungeon();
        let route = plain.minutes().map(|minutes| expected_route(&dungeon, minutes));
        solver.machine = Machine { instructions: dice.pick(&sets), parallel: true };
        // The sides go together, or by turns. Even a front of a few bricks is shared.
        let budget = BrickBudget {
            round: dice.pick(&[1, usize::MAX]),
            band: dice.pick(&[2, 5]),
            ..usual_budgets(&dungeon).bricks
        };
        let found = pools[case % 3].install(|| brick_route(&mut solver, &dungeon, budget));
        assert_eq!(found, route, "{budget:?} in case {case}: {dungeon}");
    }
}

#[test]
fn a_large_walled_dungeon_is_cut_and_searched_by_several_threads() {
    let mut plain = Plain::rubble(&mut Dice::new(5), Size::new(210, 205, 215), 20);
    let floor = plain.cells.chunks_mut(205 * 215).nth(105).unwrap();
    floor[9..].iter_mut().filter(|cell| **cell == b'.').for_each(|cell| *cell = b'#');
    let (dungeon, minutes) = (plain.dungeon(), plain.minutes().unwrap());
    let route = expected_route(&dungeon, minutes);
    for threads in [3, 7] {
        let mut solver = Solver::new();
        solver.machine.parallel = true;
        let budget = BrickBudget { round: 1000, band: 100, ..usual_budgets(&dungeon).bricks };
        let found = pool(threads).install(|| brick_route(&mut solver, &dungeon, budget));
        assert_eq!(found.as_ref(), Some(&route), "{threads} threads");
    }
}

/// A kernel that always gave up, or that was never chosen, would pass every other test.
#[test]
fn each_kernel_answers_the_dungeon_that_it_is_for() {
    fn snake(at: Position) -> bool {
        let turn = if at.row % 4 == 1 { 169 } else { 0 };
        at.row.is_multiple_of(2) || at.column == turn
    }
    fn ladders(at: Position) -> bool {
        let turn = if at.row % 8 == 3 { 168 } else { 0 };
        at.row.is_multiple_of(2)
            || at.column == turn
            || at.row % 4 == 1 && at.column.is_multiple_of(2)
    }
    fn wall(at: Position) -> bool {
        at.level != 9 || at.column == 0 && at.row == 0
    }
    type Example = (&'static str, [usize; 3], fn(Position) -> bool);
    let examples: [Example; PADDED.end - PADDED.start] = [
        ("straight", [30; 3], |_| true),
        ("corridor", [1, 100, 170], snake),
        ("pocket", [100; 3], |at| at.distance(Position::new(99, 99, 99)) != 3),
        ("detours", [100; 3], |at| at.distance(Position::new(0, 1, 1)) != 1 || at.row == 0),
        ("flood", [100; 3], |at| at.level != 50),
        ("dense", [30; 3], wall),
        ("lattice", [1, 101, 169], ladders),
        ("maze", [1, 100, 170], ladders),
        ("bricks", [100; 3], |at| wall(at) && (at.level != 5 || at.row > 90)),
    ];
    for (kernel, (name, sides, is_open)) in std::iter::zip(&KERNELS[PADDED], examples) {
        let start = if is_open(Position::new(0, 1, 1)) { [0, 1, 1] } else { [0; 3] };
        let [start, exit] = [start, sides.map(|side| side - 1)].map(Position::from_coordinates);
        let dungeon = Dungeon::from_fn(Size::from_sides(sides), start, exit, is_open).unwrap();
        for instructions in InstructionSet::all() {
            let survey = Survey::new(&dungeon, Machine { instructions, parallel: false }, None);
            let answers = |it: &&Kernel| {
                (it.suits)(&survey)
                    && (it.search)(&survey, &mut Scratch::default()) != Ok(Conclusion::GaveUp)
            };
            let first = KERNELS[PADDED].iter().find(answers).unwrap();
            assert_eq!((first.name, name), (kernel.name, kernel.name));
        }
    }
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
                let budget =
                    MazeBudget { memory: 1 << 24, width: 1 << 22, ..usual_budgets(&dungeon).maze };
                assert_eq!(
                    maze.search(&view, Nodes::Lattice, budget, &mut ways, None),
                    Ok(expected.into()),
                    "{size}"
                );
            }
        }
    }
}

/// These are enough for any dungeon that the tests below draw.
const ANY_JUNCTIONS: CorridorBudget =
    CorridorBudget { free_junctions: 10_000, bytes_per_junction: 1, memory: 1 << 30 };
const ANY_DETOURS: DetourBudget = DetourBudget { work: 1 << 26, memory: 1 << 20 };

#[test]
fn the_short_cuts_conclude_whenever_they_can() {
    let (mut dice, memory) = (Dice::new(4), &mut Bitsets::default());
    for _ in 0..2000 {
        let size = dice.size(3000);
        let plain = Plain::random(&mut dice, size);
        let (dungeon, minutes) = (plain.dungeon(), plain.minutes());
        let view = View::new(&dungeon, Machine::default());
        let is_straight = minutes == Some(view.west.distance(view.east) as u64);
        let concluded_if = |holds| Ok(if holds { minutes.into() } else { Conclusion::GaveUp });
        assert_eq!(straight::search(&view, &mut memory[0]), concluded_if(is_straight), "{dungeon}");
        // The flood gives up only after a pass that fills more than a few blocks.
        if view.len() <= 64 && view.row_step() > 8 {
            let flooded = flood::search(&view, [view.west, view.east], 1 << 20, &mut memory[0]);
            assert_eq!(flooded, concluded_if(minutes.is_none()), "{dungeon}");
        }
        if minutes.is_some() {
            assert_eq!(
                detours::search(&view, ANY_DETOURS, memory),
                concluded_if(true),
                "{dungeon}"
            );
        }
        let contracted = CorridorSearch::default().search(&view, ANY_JUNCTIONS, memory);
        assert_eq!(contracted, concluded_if(true), "{dungeon}");
    }
}

#[test]
fn detours_are_counted_wherever_they_lie_between_far_ends() {
    let (mut dice, mut memory) = (Dice::new(7), Default::default());
    let mut with_detours = 0;
    for _ in 0..300 {
        let size = Size::new(60 + dice.below(60), 4 + dice.below(4), dice.pick(&[5, 9, 70]));
        let plain = Plain::rubble(&mut dice, size, 42);
        let (dungeon, Some(minutes)) = (plain.dungeon(), plain.minutes()) else { continue };
        let view = View::new(&dungeon, Machine::default());
        with_detours += usize::from(minutes > view.west.distance(view.east) as u64);
        let conclusion = detours::search(&view, ANY_DETOURS, &mut memory);
        assert_eq!(conclusion, Ok(Conclusion::Found(minutes)), "{dungeon}");
    }
    assert!(with_detours > 100);
}

#[test]
fn corridors_that_share_a_tip_give_the_answer_or_none() {
    let (mut dice, mut corridor) = (Dice::new(10), CorridorSearch::default());
    let (bitsets, mut concluded) = (&mut Bitsets::default(), 0);
    for _ in 0..3000 {
        let size = dice.size(3000);
        let plain = Plain::random(&mut dice, size);
        let (dungeon, expected) = (plain.dungeon(), Conclusion::from(plain.minutes()));
        let view = View::new(&dungeon, Machine::default());
        // This is too little for a tip for each line.
        let memory = dice.below(8 * 16 * view.longest_step());
        let conclusion =
            corridor.search(&view, CorridorBudget { memory, ..ANY_JUNCTIONS }, bitsets).unwrap();
        assert!([expected, Conclusion::GaveUp].contains(&conclusion), "{memory}: {dungeon}");
        concluded += usize::from(conclusion == expected);
    }
    assert!((500..2500).contains(&concluded), "{concluded}");
}

/// The levels are padded to whole vectors, so a cell in the middle of a row can lie at a multiple of a
/// row's length. Here that is the cell above the start's eastern neighbour, and the route turns west
/// in the next level.
#[test]
fn a_corridor_across_levels_has_a_way_to_the_west() {
    let (start, exit) = (Position::new(2, 21, 79), Position::new(0, 22, 79));
    let is_open = |at: Position| match (at.row, at.column) {
        (21, 79) => [0, 2, 3].contains(&at.level),
        (21, 80) => at.level <= 4,
        _ => false,
    };
    let dungeon = Dungeon::from_fn(Size::new(12, 38, 132), start, exit, is_open).unwrap();
    for (name, mut solver) in solvers() {
        assert_eq!(solver.minutes(&dungeon), Ok(Some(5)), "{name}");
        check_kernels(&mut solver, &dungeon, Some(5));
    }
}

/// The bend lies in every bit of a word, at the edge of the box that is swept. And one corridor's
/// length needs more than 16 bits.
#[test]
fn a_hairpin_of_any_length_along_each_axis() {
    let mut checker = Checker::new(11);
    for length in (2..200).chain([70_000]) {
        let cells = format!(
            "S{0}{1}.{2}E.",
            ".".repeat(length - 1),
            "#".repeat(length - 1),
            ".".repeat(length - 2)
        );
        let hairpin =
            Figure::of(&Plain { size: Size::new(1, 3, length), cells: cells.into_bytes() });
        for order in ORDERS {
            let turned = hairpin.turned(order, 0);
            let dungeon = turned.place(Grid::rock(turned.size).unwrap(), [0; 3]);
            checker.check_minutes(&dungeon, 2 * length + 1, Some(length as u64 + 2));
        }
    }
    for (kernel, concluded) in KERNELS.iter().zip(checker.concluded) {
        if matches!(kernel.name, "corridor" | "detours") {
            assert_eq!(concluded, checker.dungeons, "{} gave up", kernel.name);
        }
    }
}

#[test]
fn a_dense_search_follows_its_fronts_through_the_larger_octants() {
    let (mut dice, mut memory) = (Dice::new(9), Default::default());
    let ample = DenseBudget { free_sweeps: 1 << 12, bytes_per_cell: 0 };
    let sizes = [[250, 5, 6], [150, 30, 30], [200, 6, 70], [1, 250, 14], [1, 250, 200], [50; 3]];
    let mut escapes = 0;
    for size in sizes.repeat(12).into_iter().map(Size::from_sides) {
        let rock = if size.levels == 1 { 15 + dice.below(25) } else { 20 + dice.below(40) };
        let plain = Plain::rubble(&mut dice, size, rock);
        let (dungeon, minutes) = (plain.dungeon(), plain.minutes());
        escapes += usize::from(minutes.is_some());
        for instructions in InstructionSet::all() {
            let view = View::new(&dungeon, Machine { instructions, parallel: false });
            assert_eq!(dense::search(&view, ample, &mut memory), Ok(minutes.into()), "{size}");
        }
    }
    assert!((30..72).contains(&escapes), "{escapes}");
}

#[test]
fn a_flood_crosses_short_rows_in_a_few_passes() {
    let (start, exit) = (Position::new(0, 0, 0), Position::new(0, 199, 40));
    let dungeon = Dungeon::from_fn(Size::new(1, 200, 41), start, exit, |at| at.row != 198).unwrap();
    let view = View::new(&dungeon, Machine::default());
    let conclusion = flood::search(&view, [start, exit], 64 * view.len(), &mut Default::default());
    assert_eq!(conclusion, Ok(Conclusion::Trapped));
}
