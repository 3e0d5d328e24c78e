//! Benchmarks of simulated solvers, with no process and no clock.

use std::sync::{Arc, Mutex};

use dungeon_core::{Dungeon, Solver};
use dungeon_generate::Sizes;
use dungeon_generate::internal::Random;
use dungeon_judge::internal::{Cases, case_text};
use dungeon_judge::testing::{Reply, simulated};
use dungeon_stress::internal::shapes::{across, cube};
use tempfile::{NamedTempFile, TempDir};

use super::measure::{Samples, SolverSamples};
use super::results::*;
use super::*;

struct Options {
    warmup: u32,
    runs: u32,
    mode: Mode,
    baseline: Option<Baseline>,
    tolerance: f64,
}

fn options(mode: Mode) -> Options {
    Options { warmup: 0, runs: 3, mode, baseline: None, tolerance: 0.1 }
}

fn ranking() -> Options {
    options(Mode::WithOurs { threads: Vec::new() })
}

fn pairs(seconds: u64) -> Options {
    let time = Duration::from_secs(seconds);
    Options {
        tolerance: 0.02,
        ..options(Mode::Pairs { time, fills_time: true, may_leave_out: true })
    }
}

/// The user's solver is `mine`, and a pair's other one `old`. `solver` is told the last word of
/// the command that it stands for.
fn benchmark(
    options: Options,
    mut solver: impl FnMut(&str, &[Dungeon]) -> Reply + Send + 'static,
) -> Bench {
    let mut rules = simulated(move |job, cases| {
        solver(job.program.to_string().rsplit(' ').next().unwrap(), cases)
    });
    rules.limits.time = Duration::from_secs(600);
    let Options { warmup, runs, mode, baseline, tolerance } = options;
    let old = matches!(mode, Mode::Pairs { .. }).then_some(("old", Role::Old));
    let entrant = |(name, role): (&str, _)| {
        let submission = Submission::command(name.into(), Program::new([name]), &rules);
        Entrant { name: name.into(), role, submission }
    };
    let entrants = [("mine", Role::User)].into_iter().chain(old).map(entrant).collect();
    Bench {
        entrants,
        workloads: Vec::new(),
        seed: None,
        warmup,
        runs,
        mode,
        baseline,
        tolerance,
        rules,
    }
}

struct Silent;

impl Progress for Silent {
    fn running(&mut self, _: &str, _: u64, _: u64) {}

    fn finished(&mut self, _: &mut BenchReport) -> Result<(), Error> {
        Ok(())
    }
}

fn on_cases(mut bench: Bench, cases: &[Dungeon]) -> BenchReport {
    let scratch = TempDir::new().unwrap();
    let file = NamedTempFile::new_in(&scratch).unwrap();
    std::fs::write(&file, case_text(cases)).unwrap();
    let cases = Cases::of_own_file(file, scratch.path()).unwrap();
    bench.workloads.push(Workload::file("cases".into(), cases));
    bench.run(scratch.path(), &mut Silent).unwrap()
}

fn on_selection(mut bench: Bench, selection: &Selection) -> BenchReport {
    bench.seed = Some(selection.seed(bench.baseline.as_ref()));
    bench.workloads = selection.workloads(bench.baseline.as_ref()).unwrap();
    bench.run(TempDir::new().unwrap().path(), &mut Silent).unwrap()
}

fn stored(report: &BenchReport) -> Baseline {
    serde_json::from_str(&serde_json::to_string(report).unwrap()).unwrap()
}

fn sample() -> Vec<Dungeon> {
    dungeon_core::parse("1 1 4 S..E  1 2 3 S#E .#.").unwrap()
}

fn cells(case: &Dungeon) -> u64 {
    case.size().cells()
}

fn total_cells(cases: &[Dungeon]) -> u64 {
    cases.iter().map(cells).sum()
}

fn unknown(reason: Inseparable) -> Split {
    Split { unknown: Some(reason), ..Split::default() }
}

fn cubes(sides: &[usize], cases: Option<u64>) -> Selection {
    let sizes = sides.iter().map(|&side| Sizes::exactly(cube(side))).collect();
    Selection { sizes, cases, ..Selection::default() }
}

fn mine(report: &BenchReport) -> &SolverResult {
    report.workloads[0].result("mine").unwrap()
}

/// The nth run on the sample takes n seconds. Gives the initials of those runs too.
fn scripted(options: Options, wrong_run: usize) -> (BenchReport, String) {
    let order = Arc::new(Mutex::new(String::new()));
    let log = Arc::clone(&order);
    let benchmark = benchmark(options, move |name, cases| {
        if cases != sample() {
            return Reply::right(cases, 0.0);
        }
        let mut log = log.lock().unwrap();
        log.push_str(&name[..1]);
        Reply::right(if log.len() == wrong_run { &[] } else { cases }, log.len() as f64)
    });
    (on_cases(benchmark, &sample()), order.lock().unwrap().clone())
}

#[test]
fn solvers_take_turns_and_warm_ups_do_not_count() {
    let (report, order) = scripted(Options { warmup: 1, runs: 2, ..ranking() }, 0);
    assert_eq!(order, "srmrmsmsr");
    let times = |it: &SolverResult| it.runs.iter().map(|run| run.wall_seconds).collect::<Vec<_>>();
    let times: Vec<_> = report.workloads[0].results.iter().map(times).collect();
    assert_eq!(times, [[6.0, 8.0], [4.0, 9.0], [5.0, 7.0]]);
    let ranking = report.workloads[0].ranking().into_iter();
    let ranking: Vec<_> = ranking.map(|it| (&*it.solver, it.summary.unwrap().ratio)).collect();
    assert_eq!(ranking, [("mine", 1.0), ("reference", 6.5 / 6.0), ("dungeon", 7.0 / 6.0)]);
}

#[test]
fn a_failure_in_any_run_wipes_out_the_times() {
    for (warmup, wrong_run, expected_order) in [(1, 3, "srmrssrsr"), (0, 5, "srmrmssr")] {
        let (report, order) = scripted(Options { warmup, ..ranking() }, wrong_run);
        let last = report.workloads[0].ranking()[2];
        assert_eq!((&*order, &*last.solver), (expected_order, "mine"));
        assert!(
            last.verdict == Verdict::WrongAnswer && last.runs.is_empty() && last.summary.is_none()
        );
        let round = if warmup == 1 { "(in warm-up 1 of 1)" } else { "(in run 2 of 3)" };
        assert!(last.failure.as_ref().unwrap().ends_with(round));
    }
}

#[test]
fn growth_is_fitted_without_starting_up() {
    let benchmark = benchmark(ranking(), |name, cases| {
        let work: f64 = cases.iter().map(|case| 2e-5 * ((cells(case) - 2) as f64).powf(1.5)).sum();
        Reply::right(cases, work + if name == "mine" { 0.04 } else { 0.01 })
    });
    let report = on_selection(benchmark, &cubes(&[4, 8, 16], Some(2)));
    assert_eq!(report.growth.len(), 3);
    let is_right = |it: &Growth| (it.exponent.unwrap() - 1.5).abs() < 0.02;
    assert!(report.growth.iter().all(is_right), "{:?}", report.growth);
    let last = report.ranking.last().unwrap();
    assert_eq!((&*last.solver, &*last.worst_workload), ("mine", "random-4x4x4"));
}

#[test]
fn reading_is_told_from_searching_where_walls_save_time() {
    let split = |solver: fn(&[Dungeon], f64) -> Reply| {
        let benchmark =
            benchmark(options(Mode::SolversOnly { has_control: false }), move |_, cases| {
                let mut reached = 0.0;
                for case in cases.iter().filter(|case| cells(case) > 2) {
                    Solver::new()
                        .flood(case.grid(), &[case.start()], &Solver::EVERYWHERE, |_, minutes| {
                            reached += f64::from(minutes > 0)
                        })
                        .unwrap();
                }
                solver(cases, reached)
            });
        let report = on_cases(benchmark, &[across(cube(10), 0).unwrap()]);
        assert!(report.is_clean());
        mine(&report).split.unwrap()
    };
    fn reading(cases: &[Dungeon]) -> f64 {
        if total_cells(cases) > 2 { 1e-3 * case_text(cases).len() as f64 } else { 0.0 }
    }
    let known = split(|cases, reached| Reply::right(cases, 0.1 + reading(cases) + 0.002 * reached));
    let [read, search] = [known.read_ns_per_byte, known.search_ns_per_cell].map(Option::unwrap);
    assert!((read / 1e6 - 1.0).abs() < 1e-6 && (search / 1.998e6 - 1.0).abs() < 1e-6, "{known:?}");
    assert_eq!(
        split(|cases, _| Reply::right(cases, 0.1 + reading(cases))),
        unknown(Inseparable::NoQuicker)
    );
    let quick = split(|cases, reached| Reply::right(cases, 0.1 + reached / 1e3));
    assert_eq!((quick.read_ns_per_byte, quick.unknown), (None, Some(Inseparable::TooShort)));
    assert_eq!(quick.search_ns_per_cell.map(f64::round), Some(999_000.0));
    let needs_a_route =
        |cases: &[Dungeon], reached| Reply::right(&cases[..usize::from(reached > 0.0)], 0.1);
    assert_eq!(split(needs_a_route), unknown(Inseparable::Failed));
}

/// The engine, the reference and `mine` take these seconds.
fn timed(options: Options, seconds: [f64; 3]) -> Bench {
    benchmark(options, move |name, cases| {
        Reply::right(
            cases,
            seconds[["solve", "reference", "mine"].iter().position(|&it| it == name).unwrap()],
        )
    })
}

#[test]
fn a_solver_is_held_against_the_reference_whether_or_not_that_has_a_row() {
    let hidden = || options(Mode::SolversOnly { has_control: true });
    for options in [ranking, hidden] {
        let before = on_cases(timed(options(), [1.0; 3]), &sample());
        for (seconds, is_clean) in [
            ([1.0, 1.0, 1.05], true),
            ([1.0, 1.0, 1.3], false),
            ([2.0, 2.0, 2.0], true),
            ([2.0, 2.0, 2.6], false),
            ([1.0, 2.0, 1.0], true),
            ([0.5, 0.5, 0.5], true),
            ([0.5, 0.5, 0.65], false),
            ([2.0, 1.0, 1.0], true),
        ] {
            let options = Options { baseline: Some(stored(&before)), ..options() };
            assert_eq!(
                on_cases(timed(options, seconds), &sample()).is_clean(),
                is_clean,
                "{seconds:?}"
            );
        }
    }
}

/// The runs of the reference and of `mine`, each as wall and CPU seconds.
fn report(reference: [f64; 2], mine: [[f64; 2]; 3]) -> BenchReport {
    let mut report = on_cases(timed(ranking(), [1.0; 3]), &sample());
    for (result, runs) in report.workloads[0].results[1..].iter_mut().zip([[reference; 3], mine]) {
        for (run, seconds) in result.runs.iter_mut().zip(runs) {
            [run.wall_seconds, run.cpu_seconds] = seconds;
        }
    }
    report
}

#[test]
#[cfg_attr(windows, ignore = "needs a fine count of CPU time")]
fn a_busy_machine_neither_hides_a_slowdown_nor_makes_one() {
    let quiet = || report([1.0; 2], [[1.0; 2]; 3]);
    let busy = || report([3.0, 1.0], [[2.5, 1.0]; 3]);
    for (before, mut now, trend) in [
        (busy(), report([1.0; 2], [[1.29; 2]; 3]), Trend::Slower),
        (quiet(), report([3.0, 1.0], [[3.0, 1.29]; 3]), Trend::Slower),
        (busy(), quiet(), Trend::Same),
        (quiet(), busy(), Trend::Same),
        (quiet(), report([1.0; 2], [[0.7; 2]; 3]), Trend::Faster),
        // Disturbed runs, and then a solver that has begun to sleep.
        (quiet(), report([1.0; 2], [[1.0; 2], [1.5; 2], [1.6; 2]]), Trend::Same),
        (quiet(), report([1.0; 2], [[2.0, 1.0]; 3]), Trend::Slower),
    ] {
        stored(&before).compare(&mut now.workloads[0], 0.1);
        assert_eq!(mine(&now).baseline.unwrap().trend, trend, "{:?}", mine(&now));
    }
}

#[test]
fn its_workloads_and_their_cases_are_restored() {
    let selection = Selection { only: vec!["tiny".into()], ..cubes(&[3, 4], Some(7)) };
    let before = on_selection(timed(ranking(), [1.0; 3]), &selection);
    let options = Options { baseline: Some(stored(&before)), ..ranking() };
    let now = on_selection(timed(options, [1.0; 3]), &Selection::default());
    let identities =
        |it: BenchReport| it.workloads.into_iter().map(|it| it.identity).collect::<Vec<_>>();
    assert_eq!(before.workloads.len(), 3);
    assert_eq!(identities(now), identities(before));
}

#[test]
fn each_goes_first_as_often_and_a_failure_ends_it() {
    assert_eq!(scripted(pairs(1), 0).1, "moommoommoom");
    for (wrong_run, is_clean) in [(4, false), (3, true)] {
        let (report, order) = scripted(pairs(1), wrong_run);
        assert_eq!(
            (&*order, report.is_clean(), report.against.is_none()),
            ("moom", is_clean, true)
        );
    }
}

/// On a machine whose speed drifts by up to half, and in which one run in ten is disturbed.
/// `mine` takes `factor(cells)` times as long on cases of so many cells.
fn compared(seed: u64, factor: fn(u64) -> f64) -> Comparison {
    let mut random = Random::new(seed, 0);
    let mut phase: f64 = 0.0;
    let benchmark = benchmark(pairs(3), move |name, cases| {
        phase += 0.02;
        let most = if random.below(10) == 0 { 1000 } else { 20 };
        let noise = random.below(most) as f64 / 1000.0;
        let own = if name == "mine" { factor(cells(&cases[0])) } else { 1.0 };
        let seconds = 0.0005 + 2e-5 * total_cells(cases) as f64;
        Reply::right(cases, seconds * own * (1.25 + phase.sin() / 4.0) * (1.0 + noise))
    });
    on_selection(benchmark, &cubes(&[3, 4, 5], Some(8))).against.unwrap()
}

#[test]
fn a_small_change_shows_through_drift_and_noise() {
    for seed in 0..2 {
        let same = compared(seed, |_| 1.0);
        assert!(!same.is_regression() && same.overall.change.abs() < 0.01, "{same:?}");
        let Effect { low, high, is_regression, .. } = compared(seed, |_| 1.06).overall;
        assert!(is_regression && low < 0.06 && 0.06 < high && high - low < 0.02, "{low} to {high}");
    }
}

#[test]
fn one_slow_workload_fails_a_solver_that_is_faster_overall() {
    let mixed = compared(1, |cells| if cells == 64 { 1.1 } else { 0.5 });
    let slow: Vec<_> = mixed.workloads.iter().map(|it| it.effect.is_regression).collect();
    assert_eq!((mixed.overall.trend, &slow[..]), (Trend::Faster, &[false, true, false][..]));
    assert!((mixed.overall.change - (0.275f64.cbrt() - 1.0)).abs() < 0.01 && mixed.is_regression());
}

#[test]
fn files_are_sized_to_the_start_up_and_the_time_is_kept() {
    for (start_up, workloads) in [(0.015, 6), (0.06, 2)] {
        let spent = Arc::new(Mutex::new(0.0));
        let sum = Arc::clone(&spent);
        let benchmark = benchmark(pairs(10), move |_, cases| {
            let work = cases.iter().map(|case| 1e-4 + 4e-7 * cells(case) as f64).sum::<f64>();
            *sum.lock().unwrap() += start_up + work;
            Reply::right(cases, start_up + work)
        });
        let comparison = on_selection(benchmark, &Selection::default()).against.unwrap();
        assert_eq!(comparison.workloads.len(), workloads);
        let is_sized =
            |it: &results::PairedWorkload| (3.0..6.0).contains(&(it.old_seconds / start_up));
        assert!(comparison.workloads.iter().all(is_sized), "{comparison:?}");
        let spent = *spent.lock().unwrap();
        assert!((9.0..13.0).contains(&spent), "{spent}");
    }
}

/// The result of solvers that have one kind of run each: wall, CPU and waiting seconds.
fn analysed(times: &[[f64; 3]]) -> WorkloadResult {
    let mut bench = benchmark(pairs(1), |_, cases| Reply::right(cases, 1.0));
    let solver = |&[wall_seconds, cpu_seconds, waited_seconds]: &[f64; 3]| {
        let run = TimedRun { wall_seconds, cpu_seconds, waited_seconds, peak_memory_bytes: 0 };
        SolverSamples { runs: vec![run; 6], ..SolverSamples::default() }
    };
    let cases = bench.rules.solve(&sample()).unwrap();
    bench.workloads.push(Workload::file("cases".into(), cases.clone()));
    let (read_seconds, solvers) = (Vec::new(), times.iter().map(solver).collect());
    let samples =
        Samples { cases, has_fresh_cases: false, open_cells: None, read_seconds, solvers };
    WorkloadResult::new(&bench.workloads[0], &bench.entrants, samples)
}

#[test]
#[cfg_attr(windows, ignore = "needs a fine count of CPU time")]
fn ranks_and_pairs_go_by_cpu_time_unless_that_would_mislead() {
    for (times, reason, change) in [
        ([1.4, 1.1, 0.0], None, 0.1),
        ([9.0, 0.9, 8.1], None, -0.1),
        ([0.6, 1.1, 0.0], Some(WallTimeReason::Threads), -0.4),
        ([2.6, 1.1, 2.0], Some(WallTimeReason::Threads), -0.4),
        ([3.0, 1.0, 0.0], Some(WallTimeReason::Sleep), 2.0),
    ] {
        let workload = analysed(&[times, [1.0, 1.0, 0.0]]);
        assert_eq!(workload.ranking()[0].solver, if change < 0.0 { "mine" } else { "old" });
        let comparison = Comparison::of(&[workload], 0.02).unwrap();
        assert_eq!(comparison.wall_time_reason, reason);
        assert!((comparison.overall.change - change).abs() < 1e-9, "{comparison:?}");
    }
}

#[test]
fn the_interval_covers_the_choice_of_cases() {
    // A case with its start in the first level costs the new solver 16 times as much as another. That
    // is one in three, so on the whole workload it takes 0.6 times as long as the old one.
    let covers = |seed| {
        let bench = benchmark(pairs(3), |name, cases| {
            let cost = |case: &Dungeon| match (name, case.start().level) {
                ("old", _) => 1.0,
                (_, 0) => 1.6,
                _ => 0.1,
            };
            Reply::right(cases, 2e-4 + 2e-3 * cases.iter().map(cost).sum::<f64>())
        });
        let selection = Selection { seed: Some(seed), ..cubes(&[3], None) };
        let Effect { low, high, .. } = on_selection(bench, &selection).against.unwrap().overall;
        assert!(high - low < 0.3, "{low} to {high}");
        (low..=high).contains(&-0.4)
    };
    assert!((0..20).filter(|&seed| covers(seed)).count() >= 18);
}

#[test]
fn a_workload_is_not_sized_beyond_the_timeout() {
    let mut bench =
        benchmark(pairs(60), |_, cases| Reply::right(cases, 1e-4 * (1 + cases.len()) as f64));
    for entrant in &mut bench.entrants {
        entrant.submission.harness.as_mut().unwrap().limits.time = Duration::from_millis(200);
    }
    bench.rules.limits.time = Duration::from_millis(200);
    assert!(on_selection(bench, &cubes(&[3], None)).is_clean());
}
