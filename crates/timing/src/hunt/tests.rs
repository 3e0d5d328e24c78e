//! Hunts for simulated solvers, with no process and no clock.

use dungeon_judge::testing::{Reply, simulated};
use dungeon_run::Program;

use super::*;

const SIDE: usize = 6;

fn hunted(mut solver: impl FnMut(&[Dungeon]) -> Reply + Send + 'static) -> Report<Hunt> {
    let rules = simulated(move |_, cases| solver(cases));
    let submission = Submission::command("solver".into(), Program::new(["solver"]), &rules);
    hunt(&submission, SIDE, 1, Duration::from_secs(60), &|_| {})
}

/// A right solver that starts in 30 ms, and takes these seconds for a case.
fn costing(seconds: fn(&Dungeon) -> f64) -> Hunt {
    hunted(move |cases| {
        assert!(cases.iter().all(|case| case.size().sides().iter().all(|&side| side <= SIDE)));
        Reply::right(cases, 0.03 + cases.iter().map(seconds).sum::<f64>())
    })
    .details
}

fn reached(case: &Dungeon) -> f64 {
    let mut count = 0.0;
    Solver::new()
        .flood(case.grid(), &[case.start()], &Solver::EVERYWHERE, |_, _| count += 1.0)
        .unwrap();
    count
}

#[test]
fn the_time_of_a_case_is_that_without_starting_up() {
    let result = costing(|case| 1e-5 * reached(case));
    let slowest = result.slowest.unwrap();
    assert_eq!(reached(&slowest.leader.case), 216.0);
    assert!((slowest.leader.seconds / 216e-5 - 1.0).abs() < 0.01, "{}", slowest.leader.seconds);
    assert!(result.typical_seconds.unwrap() < slowest.leader.seconds);
    assert!(result.elapsed < Duration::from_secs(61));
}

#[test]
fn edits_find_what_no_family_has() {
    // No family has rock in the first level alone. Empty space scores 180 of 216.
    let cost = |case: &Dungeon| {
        let fitting = case.size().positions().filter(|&at| case.is_open(at) == (at.level > 0));
        1e-5 * fitting.count() as f64
    };
    let slowest = costing(cost).slowest.unwrap();
    assert!(slowest.leader.edits > 0 && cost(&slowest.leader.case) > 195e-5, "{slowest:?}");
}

#[test]
fn a_case_over_the_timeout_wins() {
    let slowest = costing(|case| if reached(case) == 216.0 { 9.0 } else { 1e-3 }).slowest.unwrap();
    assert!(slowest.over_timeout && slowest.leader.case.size().cells() == 216);
}

#[test]
fn a_wrong_answer_ends_the_hunt() {
    let result = hunted(|cases| Reply::right(&cases[..cases.len().min(2)], 0.01));
    assert!(result.details.slowest.is_none());
    assert_eq!(result.failure.unwrap().verdict(), Verdict::WrongAnswer);
}

#[test]
fn noise_does_not_wear_the_winner_down() {
    let winner = |seed| {
        let mut random = Random::new(seed, 0);
        let result = hunted(move |cases| {
            let noise = 1.0 + random.below(40) as f64 / 100.0;
            Reply::right(cases, 0.001 + noise * 1e-4 * cases.iter().map(reached).sum::<f64>())
        });
        reached(&result.details.slowest.unwrap().leader.case)
    };
    let winners: Vec<_> = (0..3).map(winner).collect();
    let are_all_near = winners.iter().all(|&cells| cells >= 0.9 * 216.0);
    assert!(are_all_near && median(winners.clone()) >= Some(0.95 * 216.0), "{winners:?} of 216");
}
