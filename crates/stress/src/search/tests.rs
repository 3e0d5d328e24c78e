//! Whole stress tests on solvers that are functions, with no process and no clock.

use dungeon_core::Dungeon;
use dungeon_judge::internal::{Helper, Job, Oracle, answer_text, case_text, reference_minutes};
use dungeon_judge::testing::{Reply, simulated};
use dungeon_run::{Ending, Program};

use super::*;
use crate::edits::cells;
use crate::failure::Remedy;

fn plan() -> Plan {
    Plan { time: Some(Duration::from_secs(10)), ..Plan::new(1) }
}

fn tested(
    plan: &Plan,
    solver: impl FnMut(&Job, &[Dungeon]) -> Reply + Send + 'static,
) -> Report<Search> {
    let submission =
        Submission::command("solver".into(), Program::new(["solver"]), &simulated(solver));
    plan.test(&submission, &|_| {})
}

/// Tests a right solver that takes these seconds for a file.
fn timed(plan: &Plan, seconds: fn(&[Dungeon]) -> f64) -> Report<Search> {
    tested(plan, move |_, cases| Reply::right(cases, seconds(cases)))
}

/// The seconds of a solver that gets through the short files at once, and some long ones.
const FAST: f64 = 0.04;

/// A fast solver whose answers to a whole file pass through `spoil`.
fn spoilt(plan: &Plan, spoil: fn(&[Dungeon], &mut [Option<u64>])) -> Failure {
    let report = tested(plan, move |_, cases| {
        let mut solver = dungeon_core::Solver::new();
        let mut answers: Vec<_> = cases.iter().map(|case| solver.minutes(case).unwrap()).collect();
        spoil(cases, &mut answers);
        Reply { output: answer_text(answers), seconds: FAST, ending: Ending::Exited(0) }
    });
    report.failure.expect("it fails")
}

#[test]
fn a_fast_solver_meets_long_runs_and_a_slow_one_is_not_blamed_for_missing_them() {
    let fast = timed(&Plan { time: Some(Duration::from_secs(7)), ..plan() }, |_| FAST);
    let Coverage { most_cases_in_a_run, most_bytes_in, .. } = fast.details.coverage;
    assert!(most_cases_in_a_run > 1 << 17 && most_bytes_in > 32 << 20, "{}", fast.details.coverage);

    let slow = timed(&plan(), |cases| cases.iter().map(|it| 1e-5 + 5e-7 * cells(it) as f64).sum());
    let coverage = slow.details.coverage;
    assert!(coverage.sources.contains_key("many-bytes") && coverage.most_bytes_in < 4 << 20);
    assert_eq!((slow.verdict, coverage.split_batches), (Some(Verdict::Accepted), 0));
}

#[test]
fn no_run_exceeds_the_bounds_before_a_failure_or_after() {
    let bounds = Bounds { side: 100, cases: 20, cells: 5000 };
    for needed in [usize::MAX, 20] {
        let report = tested(&Plan { bounds, ..plan() }, move |_, cases| {
            assert_eq!(bounds.fitting(cases), cases.len());
            Reply::right(&cases[..cases.len().min(needed - 1)], 0.01)
        });
        assert_eq!(report.failure.is_some(), needed == 20);
        assert!(needed == 20 || report.details.coverage.longest_sides == [100; 3]);
    }
}

#[test]
fn the_quantity_that_a_failure_needs_is_named_with_the_bound_that_avoids_it() {
    let by_count =
        spoilt(&plan(), |_, answers| answers.iter_mut().skip(65_535).for_each(|it| *it = None));
    assert!(by_count.to_string().contains("it fails from 65,536 cases on"), "{by_count}");
    assert_eq!(by_count.remedies().collect::<Vec<_>>(), [Remedy::MostCases(65_535)]);

    let by_offset = spoilt(&plan(), |cases, answers| {
        let text = case_text(cases);
        if text.get(65_535..65_537).is_some_and(|two| two.iter().all(u8::is_ascii_digit)) {
            let whole_cases = text[..65_535].iter().filter(|&&byte| byte == b'S').count();
            answers[whole_cases] = Some(999);
        }
    });
    let text = by_offset.to_string();
    assert!(
        text.contains("first wrong case lies across byte 65,536:") && !text.contains("state"),
        "{text}"
    );
}

#[test]
fn a_long_side_comes_first_and_is_shown() {
    let plan = Plan { bounds: Bounds { side: 100_000, ..Bounds::default() }, ..plan() };
    let text = spoilt(&plan, |cases, answers| {
        for (case, minutes) in cases.iter().zip(answers) {
            *minutes = minutes.filter(|_| case.size().levels <= 256);
        }
    })
    .to_string();
    for part in ["in many-levels", "it fails with 257 levels", "Its 257 levels", " more] "] {
        assert!(text.contains(part), "{text}");
    }
    let wrapped =
        spoilt(&plan, |_, answers| answers.iter_mut().flatten().for_each(|it| *it %= 65_536));
    assert!(wrapped.to_string().contains("its answer is 65,536 too low"), "{wrapped}");
}

#[test]
fn a_cube_beyond_the_fixed_tests_is_tried_but_need_not_be_finished() {
    let plan = Plan { bounds: Bounds { side: 1000, ..Bounds::default() }, ..plan() };
    let report =
        timed(&plan, |cases| if cases.iter().any(|it| cells(it) > 200_000) { 9.0 } else { 0.03 });
    assert_eq!(report.verdict, Some(Verdict::Accepted));
    assert!(report.details.coverage.sources.contains_key("many-cells"));
}

#[test]
fn a_failure_on_a_pipe_alone_is_a_warning() {
    let report = tested(&Plan { count: Some(5), ..plan() }, |job, cases| {
        Reply::right(&cases[..if job.conditions.is_piped { 1 } else { cases.len() }], 0.01)
    });
    assert_eq!(report.verdict, Some(Verdict::Accepted));
    assert!(
        report.details.warnings().contains("WA (wrong answer) when its input comes through a pipe")
    );
}

#[test]
fn shrinking_uses_the_answers_with_which_the_failure_was_found() {
    // Here the truth is that every route takes a minute longer, so the real engine is the liar.
    let mut rules = simulated(|_, cases| Reply::right(cases, 0.001));
    rules.oracle = Oracle::BuiltIn(|_, case| Ok(reference_minutes(case).map(|it| it + 1)));
    let failed = rules.run(&rules.solve(&crate::shapes::sample()).unwrap()).unwrap();
    let mut trials = crate::shrink::Trials::new(rules, Bounds::default(), &failed);
    let (mut best, largest) = (failed, crate::edits::cube(30));
    crate::shrink::Shrinker { best: &mut best, trials: &mut trials, largest }.run().unwrap();
    assert_eq!((best.cases.amount().cells, best.cases.answers().unwrap()), (2, vec![Some(2)]));
}

#[test]
fn a_batch_that_is_too_slow_by_its_size_is_split_and_not_blamed() {
    let result = timed(&plan(), |cases| {
        0.01 + cases.iter().map(cells).sum::<u64>().saturating_sub(20_000) as f64 / 20_000.0
    });
    assert!(result.failure.is_none());
    assert!(result.details.coverage.split_batches > 0);
}

#[test]
fn a_solver_that_is_quadratic_in_the_file_is_not_blamed() {
    let plan = Plan { time: None, ..plan() };
    let result = timed(&plan, |cases| 0.02 + (cases.len() as f64 / 1000.0).powi(2));
    assert_eq!(result.verdict, Some(Verdict::Accepted));
}

#[test]
fn a_slow_start_does_not_spare_a_solver_the_longest_file() {
    let plan = Plan { time: None, ..plan() };
    let result = tested(&plan, |_, cases| Reply::right(&cases[..cases.len().min(2999)], 1.5));
    assert_eq!(result.verdict, Some(Verdict::WrongAnswer));

    let right = timed(&plan, |_| 1.5);
    assert_eq!((right.verdict, &right.details.not_tried[..]), (Some(Verdict::Accepted), &[][..]));
}

#[test]
fn a_busy_machine_does_not_make_the_fixed_tests_endless() {
    let plan = Plan { time: None, ..plan() };
    let mut seconds = [0.5, 1.5, 0.9, 1.7, 1.2].into_iter().cycle();
    let result = tested(&plan, move |_, cases| Reply::right(cases, seconds.next().unwrap()));
    assert_eq!(result.verdict, Some(Verdict::Accepted));
    assert!(result.details.coverage.runs < 120, "{}", result.details.coverage.runs);
}

#[test]
fn what_a_limit_leaves_out_is_named_and_nothing_is_no_pass() {
    let short = timed(&plan(), |_| 1.5);
    assert!(short.details.not_tried.contains(&"thousands-of-cases".into()));
    let empty = Plan { count: Some(3), shard: "5/5".parse().ok(), ..plan() };
    assert_eq!(timed(&empty, |_| 0.1).verdict, None);
}

#[test]
fn a_fixed_test_is_covered_in_part_or_not_tried_but_never_both() {
    let plan = Plan { count: Some(160), ..plan() };
    let Search { coverage, not_tried, partly_tried, .. } = timed(&plan, |_| 0.01).details;
    assert!(!partly_tried.is_empty());
    assert!(partly_tried.iter().all(|name| coverage.sources.contains_key(name)));
    assert!(not_tried.iter().all(|name| !coverage.sources.contains_key(name)));
}

#[test]
fn one_slow_case_is_blamed_alone() {
    let seconds = |cases: &[Dungeon]| {
        if cases.iter().any(|case| case.size().levels == 4) { 9.0 } else { 0.01 }
    };
    let failure = timed(&plan(), seconds).failure.unwrap();
    assert_eq!((failure.verdict(), failure.cases().len()), (Verdict::TimeLimitExceeded, 1));
}

#[test]
fn cases_that_hang_only_together_are_blamed_together() {
    let failure = timed(&plan(), |cases| if cases.len() > 1 { 9.0 } else { 0.01 }).failure.unwrap();
    assert_eq!((failure.verdict(), failure.cases().len()), (Verdict::TimeLimitExceeded, 2));
}

#[test]
fn no_run_of_a_solver_that_passes_has_failed_unreported() {
    let plan = Plan { count: Some(200), ..plan() };
    // Among the first runs are those that measure the time to start up.
    let hangs = |cases: &[Dungeon]| Reply::right(cases, 9.0);
    let errs = |_: &[Dungeon]| Reply::right(&[], 0.4);
    for failure in [hangs, errs] {
        for bad_run in 0..8 {
            let mut runs = 0..;
            let report = tested(&plan, move |_, cases| {
                if runs.next() == Some(bad_run) { failure(cases) } else { Reply::right(cases, 0.1) }
            });
            assert!(report.failure.is_some(), "{bad_run}");
        }
    }
}

#[test]
fn long_sides_do_not_take_the_place_of_the_fixed_tests() {
    let bounds = Bounds { side: 1000, ..Bounds::default() };
    let report = timed(&Plan { time: None, bounds, ..plan() }, |_| 1.5);
    assert_eq!(report.verdict, Some(Verdict::Accepted));
}

/// Tests a quick solver against a reference of the user's that takes these seconds for a file.
fn against_reference(seconds: u64, reference: fn(&[Dungeon]) -> f64) -> Report<Search> {
    let program = Program::new(["reference"]);
    let mut rules = simulated(move |job, cases| {
        let is_reference = job.program.to_string() == "reference";
        Reply::right(cases, if is_reference { reference(cases) } else { 0.001 })
    });
    rules.oracle = Oracle::Helper(Helper { role: "reference", command: String::new(), program });
    let submission = Submission::command("solver".into(), Program::new(["solver"]), &rules);
    Plan { time: Some(Duration::from_secs(seconds)), ..plan() }.test(&submission, &|_| {})
}

#[test]
fn a_reference_gets_batches_that_suit_its_own_limit() {
    let slow_to_start = against_reference(10, |_| 0.7).details.coverage;
    assert!(slow_to_start.most_cases_in_a_run > 8, "{slow_to_start}");

    let slow = against_reference(150, |cases| 0.003 * cases.len() as f64);
    assert!(slow.error.is_none(), "{}", slow.error.unwrap());
    assert!(slow.details.coverage.sources.contains_key("many-bytes"), "{}", slow.details.coverage);
}

#[test]
fn a_function_that_passes_has_given_no_wrong_answer() {
    let calls = std::sync::atomic::AtomicU64::new(0);
    let has_erred = std::sync::Arc::new(std::sync::OnceLock::new());
    let witness = has_erred.clone();
    let options = crate::Options { cases: Some(10), ..crate::Options::default() };
    let result = crate::stress(&options, move |case| {
        if calls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) == 50 {
            return Some(*witness.get_or_init(|| 9999));
        }
        reference_minutes(case)
    });
    assert_eq!(result.is_err(), has_erred.get().is_some());
}
