//! One suite for every kernel on every instruction set, against a plain BFS.
//!
//! A kernel goes wrong where one small shape meets one seam of its layout: a word, a vector, a brick,
//! a padded level. Random dungeons seldom put the one on the other. So [`placement`] moves small
//! shapes over every seam, and [`composition`] builds the shapes that rubble and mazes lack. Both
//! hand their dungeons to a [`Checker`].

mod composition;
mod huge;
mod kernels;
mod placement;

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Instant;
use std::{env, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::bricks::BrickBudget;
use super::corridor::CorridorBudget;
use super::dense::DenseBudget;
use super::detours::DetourBudget;
use super::maze::{MazeBudget, Nodes};
use super::policy::Kernel;
use super::*;
use crate::testing::Dice;
use crate::vectors::InstructionSet;
use crate::{Move, Position, bits, parse};

/// For each of the [`KERNELS`], the dungeons on which it did not give up.
type Concluded = [usize; KERNELS.len()];

/// A kernel must give the answer, or give up if it may. Returns whether it gave the answer.
fn check_kernel(
    kernel: &Kernel,
    survey: &Survey<'_>,
    scratch: &mut Scratch,
    expected: Option<u64>,
) -> bool {
    let conclusion = (kernel.search)(survey, scratch).unwrap();
    if conclusion == Conclusion::GaveUp && kernel.role != KernelRole::LastResort {
        return false;
    }
    assert_eq!(conclusion, expected.into(), "{} on {}", kernel.name, survey.dungeon.size());
    true
}

/// Runs every kernel alone, whether or not it would be chosen, and leaves its memory dirty.
fn check_kernels(solver: &mut Solver, dungeon: &Dungeon, expected: Option<u64>) -> Concluded {
    let survey = Survey::new(dungeon, solver.machine, solver.budgets.as_ref());
    let mut concluded = Concluded::default();
    for index in if dungeon.grid.layout.is_compact { COMPACT } else { PADDED } {
        let has_concluded = check_kernel(&KERNELS[index], &survey, &mut solver.scratch, expected);
        concluded[index] = usize::from(has_concluded);
        soil(&mut solver.scratch);
    }
    concluded
}

/// Sets every bit that the last kernel was given, since the next may assume nothing of them.
fn soil(scratch: &mut Scratch) {
    for bitset in &mut scratch.bitsets {
        bitset.fill(u8::MAX);
    }
}

/// The route by bricks alone.
fn brick_route(solver: &mut Solver, dungeon: &Dungeon, budget: BrickBudget) -> Option<Route> {
    let view = View::new(dungeon, solver.machine);
    solver.scratch.bricks.route(dungeon, &view, budget, &mut solver.scratch.bitsets).unwrap()
}

/// The route that the manual promises, read off the distances of the plain search.
fn expected_route(dungeon: &Dungeon, minutes: u64) -> Route {
    let (size, start, exit) = (dungeon.size(), dungeon.start(), dungeon.exit());
    let along = |end: Position| if size.columns == 1 { end.row } else { end.column };
    let [west, mut here] = if along(start) < along(exit) { [start, exit] } else { [exit, start] };
    let distances = plain_distances(dungeon, west);
    let mut order = Move::ALL;
    if size.rows == 1 || size.columns == 1 {
        order.rotate_right(2);
    }
    let mut moves = Vec::new();
    for left in (0..minutes).rev() {
        let steps = order.into_iter().filter_map(|way| Some((way, here.step(way, size)?)));
        let mut nearer = steps.filter(|&(_, there)| distances[size.index(there)] == Some(left));
        let (way, there) = nearer.next().unwrap();
        moves.push(way);
        here = there;
    }
    let route = Route::new(moves, west == start);
    assert_route(dungeon, &route, minutes);
    route
}

fn plain_distances(dungeon: &Dungeon, from: Position) -> Vec<Option<u64>> {
    let size = dungeon.size();
    let mut distances = vec![None; bits::to_usize(size.cells())];
    let mut queue = VecDeque::from([(from, 0)]);
    while let Some((cell, minutes)) = queue.pop_front() {
        if dungeon.is_open(cell) && distances[size.index(cell)].is_none() {
            distances[size.index(cell)] = Some(minutes);
            queue.extend(cell.neighbours(size).map(|next| (next, minutes + 1)));
        }
    }
    distances
}

/// The flood must meet each cell once and in order, and the distances from two ends must be right.
fn check_distances(solver: &mut Solver, dungeon: &Dungeon) {
    let (size, ends) = (dungeon.size(), [dungeon.start(), dungeon.exit()]);
    let [from_start, from_exit] = ends.map(|end| plain_distances(dungeon, end));
    let (mut flooded, mut latest) = (vec![None; from_start.len()], 0);
    let visit = |cell, minutes| {
        assert!(flooded[size.index(cell)].replace(minutes).is_none() && minutes >= latest);
        latest = minutes;
    };
    solver.flood(dungeon.grid(), &ends[..1], &Solver::EVERYWHERE, visit).unwrap();
    assert!(flooded == from_start);
    let (only_exit, mut at_exit) = (ends[1].coordinates().map(|at| at..at + 1), None);
    let visit = |cell, minutes| at_exit = at_exit.or((cell == ends[1]).then_some(minutes));
    solver.flood(dungeon.grid(), &ends[..1], &only_exit, visit).unwrap();
    assert_eq!(at_exit, from_start[size.index(ends[1])]);
    soil(&mut solver.scratch);
    let distances = solver.distances(dungeon.grid(), &ends).unwrap();
    for (index, cell) in size.positions().enumerate() {
        assert_eq!(
            distances.get(cell),
            from_start[index].into_iter().chain(from_exit[index]).min()
        );
    }
}

/// The routes by each kind of walk, whether or not it would be chosen, must be this one.
fn check_traces(solver: &mut Solver, dungeon: &Dungeon, route: Option<&Route>) {
    let view = View::new(dungeon, solver.machine);
    let budget = solver.budgets.expect("they have been drawn").maze;
    let Scratch { maze, bitsets: [ways, ..], .. } = &mut solver.scratch;
    for nodes in [Nodes::Lattice, Nodes::EveryCell] {
        let mut moves = Vec::new();
        let traced = maze.search(&view, nodes, budget, ways, Some(&mut moves)).unwrap();
        if traced != Conclusion::GaveUp {
            assert_eq!(traced.minutes().map(|_| Route::from_west(dungeon, moves)).as_ref(), route);
        }
    }
}

/// Only the reader makes the compact layout, and only with enough text after the case.
fn compact(dungeon: &Dungeon) -> Option<Dungeon> {
    let text = (dungeon.size().text_len() <= 520).then(|| format!("{dungeon}0 0 0{:600}", ""))?;
    parse(&text).unwrap().pop().filter(|read| read.grid.layout.is_compact)
}

fn assert_route(dungeon: &Dungeon, route: &Route, minutes: u64) {
    let mut here = dungeon.start();
    for &way in route.moves() {
        here = here.step(way, dungeon.size()).expect("the route stays inside");
        assert!(dungeon.is_open(here), "the route {route} goes through rock at {here:?}");
    }
    assert_eq!((here, route.moves().len() as u64), (dungeon.exit(), minutes));
}

fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// Prints something if a panic passes it, so that a kernel's own assertion names its dungeon too.
struct OnPanic<F: Fn()>(F);

impl<F: Fn()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0();
        }
    }
}

/// How much the kernels may spend. Either way it is finite, so that a fault fails and does not hang.
#[derive(Clone, Copy, PartialEq)]
enum Spending {
    /// Enough for nearly any dungeon with so many open cells.
    Ample,
    /// Anything from nothing up to that.
    Random,
}

/// Checks one dungeon after another on one solver, each with other instructions and budgets.
struct Checker {
    dice: Dice,
    solver: Solver,
    sets: Vec<InstructionSet>,
    dungeons: usize,
    concluded: Concluded,
}

impl Checker {
    fn new(seed: u64) -> Self {
        let (dice, sets) = (Dice::new(seed), InstructionSet::all());
        Self { dice, solver: Solver::new(), sets, dungeons: 0, concluded: Concluded::default() }
    }

    /// Every kernel must give the answer, or give up.
    fn check_minutes(&mut self, dungeon: &Dungeon, open_cells: usize, expected: Option<u64>) {
        let _case = self.prepare(dungeon, open_cells, Spending::Ample, false);
        self.run_kernels(dungeon, expected);
    }

    /// The same under any budgets and on any number of threads, and the routes must be right too.
    fn check_routes(&mut self, dungeon: &Dungeon, open_cells: usize, expected: Option<u64>) {
        // One thread takes the branches for several too, and always in the same order.
        static POOLS: LazyLock<[ThreadPool; 4]> = LazyLock::new(|| [1, 2, 3, 7].map(pool));
        let pool = POOLS.get(self.dice.pick(&[0, 0, 0, 1, 2, 3, 4, 4, 4, 4, 4, 4]));
        let spending = self.dice.pick(&[Spending::Ample, Spending::Random]);
        let _case = self.prepare(dungeon, open_cells, spending, pool.is_some());
        let route = expected.map(|minutes| expected_route(dungeon, minutes));
        let checks_distances = self.dice.below(4) == 0;
        let mut check = || {
            self.run_kernels(dungeon, expected);
            let solver = &mut self.solver;
            assert_eq!(solver.minutes(dungeon), Ok(expected));
            soil(&mut solver.scratch);
            for dungeon in compact(dungeon).iter().chain([dungeon]) {
                assert_eq!(solver.route(dungeon).unwrap(), route);
                soil(&mut solver.scratch);
                if checks_distances {
                    check_distances(solver, dungeon);
                }
            }
            check_traces(solver, dungeon, route.as_ref());
            let budget = solver.budgets.expect("they have been drawn").bricks;
            assert_eq!(brick_route(solver, dungeon, budget), route);
            soil(&mut solver.scratch);
        };
        match pool {
            Some(pool) => pool.install(check),
            None => check(),
        }
    }

    fn run_kernels(&mut self, dungeon: &Dungeon, expected: Option<u64>) {
        self.dungeons += 1;
        for dungeon in compact(dungeon).iter().chain([dungeon]) {
            let concluded = check_kernels(&mut self.solver, dungeon, expected);
            for (total, more) in self.concluded.iter_mut().zip(concluded) {
                *total += more;
            }
        }
    }

    /// Sets the solver up for a dungeon. What it returns prints both if the check fails.
    fn prepare<'a>(
        &mut self,
        dungeon: &'a Dungeon,
        open_cells: usize,
        spending: Spending,
        parallel: bool,
    ) -> OnPanic<impl Fn() + use<'a>> {
        let machine = Machine { instructions: self.dice.pick(&self.sets), parallel };
        let bytes = View::new(dungeon, machine).len();
        let budgets = random_budgets(&mut self.dice, bytes, open_cells, spending);
        (self.solver.machine, self.solver.budgets) = (machine, Some(budgets));
        OnPanic(move || eprintln!("{dungeon}{machine:?}\n{budgets:?}"))
    }

    /// Giving up passes every check, so each kernel must have answered some share of the dungeons.
    /// Only `straight` cannot, where no route is straight.
    fn assert_every_kernel_took_part(&self) {
        for (kernel, concluded) in KERNELS.iter().zip(self.concluded) {
            let (name, all) = (kernel.name, self.dungeons);
            println!("{name} answered {concluded} of {all} dungeons");
            assert!(concluded > all / 500 || name == "straight", "{name} answered too few");
        }
    }
}

/// Budgets for a grid of so many bytes. Its thresholds are low enough for any grid to pass them.
fn random_budgets(dice: &mut Dice, bytes: usize, open_cells: usize, spending: Spending) -> Budgets {
    let mut up_to = |ample: usize| match spending {
        Spending::Ample => ample,
        Spending::Random => dice.of_any_magnitude(ample),
    };
    let roomy = 64 * (bytes + 64);
    Budgets {
        corridor: CorridorBudget {
            free_junctions: up_to(open_cells),
            bytes_per_junction: 4096 / (1 + up_to(16)),
            memory: up_to(2 * roomy),
        },
        pocket: up_to(roomy / 8),
        flood: up_to(roomy),
        detours: DetourBudget { work: up_to(64 * (open_cells + 256)), memory: up_to(roomy) },
        dense: DenseBudget { free_sweeps: up_to(256), bytes_per_cell: up_to(256) },
        maze: MazeBudget {
            memory: up_to(roomy),
            width: up_to(6 * open_cells),
            cached: dice.pick(&[0, roomy]),
        },
        bricks: BrickBudget {
            memory: dice.pick(&[0, 1 << 22]),
            round: dice.pick(&[1, 40, 1 << 12]),
            band: dice.pick(&[1, 3, 20, 1 << 10]),
            cut_part: 1 + dice.of_any_magnitude(200),
            compared_part: 1 + dice.of_any_magnitude(20),
            // A long route takes the solver's memory with it, dirt and all. So few are long.
            long_route: if dice.below(32) == 0 { 0 } else { 1 << 20 },
        },
    }
}

/// One small dungeon placed and some composed, on a solver of their own, so that a seed repeats them.
fn check_seed(seed: u64) -> u64 {
    let mut checker = Checker::new(seed);
    placement::check(&mut checker, 1);
    composition::check(&mut checker, 1000);
    checker.dungeons as u64
}

/// `.ci/fuzz/search` runs this, and sets its two variables.
#[test]
#[ignore = "it runs for as long as it is asked to"]
fn fresh_seeds() {
    let number = |name| {
        let text = env::var(name).ok().filter(|text| !text.is_empty())?;
        Some(text.parse::<u64>().unwrap_or_else(|_| panic!("{name} is '{text}', not a number")))
    };
    let seconds = number("FUZZ_SECONDS").unwrap_or(60);
    let first_seed = number("FUZZ_SEED").unwrap_or_else(|| RandomState::new().hash_one(()) >> 16);
    println!("From seed {first_seed}, for {seconds} s");

    let (next_seed, dungeons) = (AtomicU64::new(first_seed), AtomicU64::new(0));
    let (began, has_failed) = (Instant::now(), AtomicBool::new(false));
    let work = || {
        loop {
            let seed = next_seed.fetch_add(1, Ordering::Relaxed);
            let _seed = OnPanic(|| {
                has_failed.store(true, Ordering::Relaxed);
                eprintln!("To repeat this: bash .ci/fuzz/search 0 {seed}");
            });
            dungeons.fetch_add(check_seed(seed), Ordering::Relaxed);
            if began.elapsed().as_secs() >= seconds || has_failed.load(Ordering::Relaxed) {
                break;
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let seeds = next_seed.into_inner().wrapping_sub(first_seed);
    println!("No wrong answer in {} dungeons from {seeds} seeds", dungeons.into_inner());
}

/// The position `by` further along each axis.
fn moved(cell: Position, by: [usize; 3]) -> Position {
    Position::new(cell.level + by[0], cell.row + by[1], cell.column + by[2])
}
