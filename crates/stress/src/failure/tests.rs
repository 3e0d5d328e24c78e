//! Investigations of simulated solvers, with no process and no clock.

use std::collections::{HashSet, VecDeque};

use dungeon_core::{Position, Size};
use dungeon_generate::internal::Random;
use dungeon_judge::internal::answer_text;
use dungeon_judge::testing::{Reply, simulated};
use dungeon_run::{Ending, Program};

use super::move_fault::Offset;
use super::*;
use crate::edits::{build, cells, cube, ends};
use crate::shapes::{across, sample, tiny};

fn investigated(
    cases: &[Dungeon],
    mut solver: impl FnMut(&[Dungeon]) -> Reply + Send + 'static,
) -> Failure {
    investigated_with(&simulated(move |_, cases| solver(cases)), cases, 30)
}

fn investigated_with(harness: &Harness, cases: &[Dungeon], seconds: u64) -> Failure {
    let submission = Submission::command("solver".into(), Program::new(["solver"]), harness);
    let cases = harness.solve(cases).unwrap();
    let failed = (0..1000).flat_map(|_| harness.run(&cases)).find(|run| !run.is_accepted());
    let time = Duration::from_secs(seconds);
    Failure::investigate(&submission, harness, failed.unwrap(), Bounds::default(), time).unwrap()
}

/// A quick solver whose answers pass through `spoil`.
fn answering(
    spoil: impl Fn(&Dungeon, Option<u64>) -> Option<u64> + Send,
) -> impl FnMut(&[Dungeon]) -> Reply + Send {
    move |cases| {
        let answer = |case| spoil(case, dungeon_core::Solver::new().minutes(case).unwrap());
        Reply { output: answer_text(cases.iter().map(answer)), ..Reply::right(&[], 0.001) }
    }
}

fn hint_names(failure: &Failure) -> Vec<&str> {
    failure.hints.iter().map(|mistake| mistake.name).collect()
}

fn observed(failure: &Failure) -> Vec<&str> {
    failure.observations.iter().map(|observation| observation.name).collect()
}

#[test]
fn right_answers_in_another_order_are_called_so() {
    let reversed =
        |cases: &[Dungeon]| Reply::right(&cases.iter().rev().cloned().collect::<Vec<_>>(), 0.001);
    assert_eq!(observed(&investigated(&sample(), reversed)), ["out-of-order"]);
}

#[test]
fn a_round_quantity_is_blamed_only_if_other_cases_that_have_it_fail_too() {
    let line = across(Size::new(1, 2, 500), 0).unwrap();
    let overflows = |case: &Dungeon, minutes: Option<u64>| minutes.filter(|_| cells(case) < 1000);
    let failure = investigated(&[across(cube(11), 0).unwrap()], answering(overflows));
    assert!(failure.to_string().contains("ends near 1,000"), "{failure}");

    let rock = Position::new(0, 1, 7);
    let one = build(line.size(), ends(&line), |cell| cell != rock).unwrap();
    let misled = one.clone();
    let errs_once = move |case: &Dungeon, minutes: Option<u64>| minutes.filter(|_| *case != misled);
    let failure = investigated(&[one], answering(errs_once));
    assert!(failure.fully_shrunk && observed(&failure).is_empty(), "{failure}");
}

#[test]
fn a_rare_failure_is_shrunk_and_its_rate_asks_for_enough_replays() {
    let mut random = Random::new(1, 0);
    let failure = investigated(&sample(), move |cases| {
        Reply::right(if random.one_in(40) { &[] } else { cases }, 0.001)
    });
    let chance_to_pass = (1.0 - 1.0 / 40.0f64).powi(failure.rate.runs_to_rule_out() as i32);
    assert!(failure.cases()[0].size().cells() == 2 && chance_to_pass < 0.001, "{failure}");
    assert_eq!(Rate { runs: 11, failed_runs: 11 }.runs_to_rule_out(), 1);
}

#[test]
fn silence_and_an_early_stop_are_named() {
    let silent = investigated(&sample(), |_| Reply::right(&[], 0.001));
    assert_eq!((hint_names(&silent), observed(&silent)), (vec![], vec!["no-output"]));
    let once = investigated(&sample(), |cases| Reply::right(&cases[..1], 0.001));
    assert_eq!(hint_names(&once), ["one-case"]);
    assert!(once.to_string().contains("it stopped early, after case 1."), "{once}");
}

#[test]
fn a_limit_on_one_axis_is_observed() {
    for (rows, hints) in [(29, &["short-rows"][..]), (8, &[])] {
        let solver = answering(move |case, minutes| minutes.filter(|_| case.size().rows <= rows));
        let failure = investigated(&[across(cube(30), 0).unwrap()], solver);
        assert_eq!(hint_names(&failure), hints);
        let said =
            format!("with {} rows, and passed every case tried of up to 30x{rows}x30", rows + 1);
        assert!(
            observed(&failure) == ["long-side"] && failure.to_string().contains(&said),
            "{failure}"
        );
    }
    let only_seven = answering(|case, minutes| minutes.filter(|_| case.size().rows != 7));
    assert_eq!(observed(&investigated(&[across(cube(7), 0).unwrap()], only_seven)), [""; 0]);
}

#[test]
fn a_time_where_there_is_no_route_is_not_called_too_low() {
    let failure = investigated(&sample(), answering(|_, minutes| minutes.or(Some(100_001))));
    assert_eq!(observed(&failure), ["never-trapped"]);
}

#[test]
fn a_limit_on_the_cells_is_not_taken_for_one_on_the_minutes() {
    let open_cells =
        |case: &Dungeon| case.size().positions().filter(|&it| case.is_open(it)).count();
    let solver = answering(move |case, minutes| minutes.filter(|_| open_cells(case) < 1200));
    let failure = investigated(&[crate::shapes::labyrinth(cube(16)).unwrap()], solver);
    assert_eq!(hint_names(&failure), [""; 0]);
}

#[test]
fn no_mistake_is_named_that_the_solver_avoids_elsewhere() {
    // It agrees with `one-too-many` on most cases, but is right on the others.
    let solver = answering(|_, minutes| minutes.map(|it| if it == 3 { it } else { it + 1 }));
    let failure = investigated(&sample(), solver);
    assert_eq!(hint_names(&failure), [""; 0]);
    assert_eq!(observed(&failure), ["too-high"]);
}

#[test]
fn an_explosion_is_named_only_if_the_solver_behaves_like_it() {
    let hints = |weight: fn(&Dungeon) -> u64, most, ending| {
        let failure = investigated(&[across(cube(30), 0).unwrap()], move |cases| {
            let explodes = cases.iter().any(|case| weight(case) > most);
            let ending = if explodes { ending } else { Ending::Exited(0) };
            Reply { ending, ..Reply::right(cases, 0.001) }
        });
        hint_names(&failure).join(" ")
    };
    let open_squares = |case: &Dungeon| {
        let corners = [[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1]];
        let is_open = |at: [usize; 3]| {
            let cells = corners.map(|corner| [0, 1, 2].map(|axis| at[axis] + corner[axis]));
            cells.iter().all(|&cell| case.is_open(dungeon_core::Position::from_coordinates(cell)))
        };
        case.size().positions().filter(|cell| is_open(cell.coordinates())).count() as u64
    };
    assert_eq!(hints(open_squares, 20, Ending::TimedOut), "backtrack");
    assert_eq!(hints(open_squares, 200, Ending::OutOfMemory), "mark-on-pop");
    assert_eq!(hints(open_squares, 200, Ending::TimedOut), "", "no queue has grown");
    assert_eq!(hints(cells, 40, Ending::TimedOut), "", "a corridor fails too");
}

#[test]
fn a_slow_solver_is_shrunk_against_a_shorter_limit() {
    let seconds = |case: &Dungeon| 1.02f64.powi(cells(case).min(2000) as i32) / 1000.0;
    let solver = move |cases: &[Dungeon]| Reply::right(cases, cases.iter().map(seconds).sum());
    let failure = investigated(&[across(cube(30), 0).unwrap()], solver);
    assert_eq!(failure.verdict(), Verdict::TimeLimitExceeded);
    assert!(failure.shrunk.cases.amount().cells < 500, "{failure}");
    assert!(failure.shrink_time < Duration::from_secs(30), "{:?}", failure.shrink_time);
}

const SIX: [Offset; 6] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

/// Where a step to a point really leads, given the sides. Points outside count as open.
type Landing = fn(Offset, Offset) -> Option<Offset>;

fn inside(point: Offset, sides: Offset) -> Option<Offset> {
    (0..3).all(|axis| (0..sides[axis]).contains(&point[axis])).then_some(point)
}

fn search(case: &Dungeon, moves: &[Offset], landing: Landing) -> Option<u64> {
    let signed = |values: [usize; 3]| values.map(|it| it as isize);
    let [start, exit] = [case.start(), case.exit()].map(|end| signed(end.coordinates()));
    let sides = signed(case.size().sides());
    let is_open = |point: &Offset| {
        let cell = Position::from_coordinates(point.map(|it| it as usize));
        inside(*point, sides).is_none() || case.is_open(cell)
    };
    let (mut queue, mut seen) = (VecDeque::from([(start, 0)]), HashSet::from([start]));
    while let Some((here, minutes)) = queue.pop_front() {
        if here == exit {
            return Some(minutes);
        }
        let points = moves.iter().map(|step| [0, 1, 2].map(|axis| here[axis] + step[axis]));
        let next = points.filter_map(|point| landing(point, sides)).filter(is_open);
        queue.extend(next.filter(|&it| seen.insert(it)).map(|it| (it, minutes + 1)));
    }
    None
}

fn said(solver: impl FnMut(&[Dungeon]) -> Reply + Send + 'static) -> String {
    let failure = investigated(&tiny(4, 4).unwrap(), solver);
    let moves = failure.observations.iter().filter(|it| it.label == "Moves:");
    let names = hint_names(&failure).into_iter().map(|name| format!("[{name}]"));
    moves.map(|it| it.text.clone()).chain(names).collect::<Vec<_>>().join(" ")
}

#[test]
fn wrong_moves_are_put_into_words() {
    let typo = [&SIX[..4], &[[0, 1, 1], [0, 0, -1]]].concat();
    let check = |moves: &[Offset], landing: Landing, expected: &str| {
        let moves = moves.to_vec();
        assert_eq!(said(answering(move |case, _| search(case, &moves, landing))), expected);
    };
    check(
        &typo,
        inside,
        "it never steps east, to the next column. \
         it steps one row south and one column east at once. [no-east]",
    );
    check(
        &SIX,
        |point, sides| inside(point, sides).filter(|_| point[1] > 0),
        "it never steps north into the first row.",
    );
    check(
        &SIX,
        |point, [levels, rows, columns]| inside(point, [levels, rows, columns + 1]),
        "it walks outside the dungeon, east from the last column.",
    );
    check(
        &SIX,
        |[level, row, column], sides| {
            inside([level, row, if column == -1 { sides[2] - 1 } else { column }], sides)
        },
        "it steps off the first column and lands in the last column.",
    );
    check(
        &SIX,
        |point, [levels, rows, columns]| inside(point, [levels, columns, rows]),
        "it reaches only as many rows as the dungeon has columns. \
         it reaches only as many columns as the dungeon has rows. [swapped-bounds]",
    );
}

#[test]
fn an_exit_that_is_overlooked_is_not_a_missing_move() {
    let solver = answering(|case, minutes| {
        let [start, exit] = [case.start(), case.exit()];
        let follows_in_row = Position { column: exit.column, ..start } == exit && exit > start;
        minutes.filter(|_| !follows_in_row)
    });
    assert_eq!(said(solver), "");
}

/// 497 of these cases fill the buffer, which is only by chance near a round number.
#[test]
fn a_full_buffer_is_not_taken_for_a_limit_on_the_cases() {
    let case = across(cube(6), 0).unwrap();
    let failure = investigated(&vec![case; 520], |cases| {
        let mut bytes = 0;
        let fitting = cases.iter().take_while(|case| {
            bytes += case.size().text_len();
            bytes <= 1 << 17
        });
        Reply::right(&cases[..fitting.count()], 0.001)
    });
    assert!(failure.diagnosis().contains("lies across byte 131,072"), "{failure}");
}

#[test]
fn answers_that_differ_only_in_their_line_ends_are_not_out_of_order() {
    let mut harness = simulated(|_, cases| {
        let text = String::from_utf8(Reply::right(cases, 0.0).output).unwrap();
        Reply { output: text.replace('\n', "\r\n").into(), ..Reply::right(&[], 0.001) }
    });
    harness.rule = dungeon_judge::Rule::Exact.into();
    assert_eq!(observed(&investigated_with(&harness, &sample(), 30)), [""; 0]);
}

#[test]
fn a_round_number_of_cases_is_no_cause_if_fewer_fail_too() {
    // It fails on the case of three cells, wherever that is. There is no time to find that out.
    let harness = simulated(|_, cases| {
        let answered = cases.iter().take_while(|case| cells(case) != 3).count();
        Reply::right(&cases[..answered], 0.8)
    });
    let mut cases = vec![crate::shapes::smallest(); 1000];
    cases[999] = across(dungeon_core::Size::new(1, 1, 3), 0).unwrap();
    let failure = investigated_with(&harness, &cases, 1);
    assert_eq!((failure.cases().len(), failure.remedies().count()), (1000, 0), "{failure}");
}
