//! Each kind of mistake is found, shrunk and named.

use serde_json::json;

use super::*;
use crate::common::InTime;

/// Limits on cases, not time, so that a busy machine changes nothing.
const STRESS: &str = "stress --seed 1 --cases 200000 --timeout 20s --shrink-time 5m --memory 16M";

#[test]
fn mistakes_that_show_in_a_few_cells_end_at_their_minimum() {
    for (flaw, verdict, cases, most_cells) in [
        ("stale-queue", "WA", 2, 8),
        ("stale-marks", "WA", 2, 4),
        ("stale-cells", "WA", 2, 12),
        ("swapped-rows-columns", "WA", 1, 6),
        ("rows-wrap", "WA", 1, 4),
        ("levels-leak", "WA", 1, 4),
        ("no-up", "WA", 1, 2),
        ("swapped-bounds", "WA", 1, 2),
        ("diagonals", "WA", 1, 4),
        ("depth-first", "WA", 1, 6),
        ("greedy", "WA", 1, 20),
        ("no-stop", "WA", 1, 4),
        ("one-too-many", "WA", 1, 2),
        ("singular-minute", "PE", 1, 2),
    ] {
        let failure = &Desk::new().report(STRESS, flaw)["failure"];
        let found = (&failure["verdict"], &failure["cases"], &failure["hints"]);
        assert_eq!(found, (&json!(verdict), &json!(cases), &json!([flaw])), "{flaw}");
        assert!(failure["cells"].as_u64().unwrap() <= most_cells, "{flaw}: {failure:#}");
    }
}

#[test]
fn mistakes_that_need_a_large_case_keep_one() {
    for (flaw, verdict, cells) in [
        ("short-rows", "RTE", 30..=30),
        ("unsigned-8-bit", "WA", 257..=600),
        ("mark-on-pop", "MLE", 100..=400),
    ] {
        let failure = &Desk::new().report(STRESS, flaw)["failure"];
        assert_eq!(
            (&failure["verdict"], &failure["cases"]),
            (&json!(verdict), &json!(1)),
            "{flaw}"
        );
        assert!(cells.contains(&failure["cells"].as_u64().unwrap()), "{flaw}: {failure:#}");
    }
}

/// The library's own tests shrink these to the end, which takes thousands of runs.
#[test]
fn mistakes_that_need_thousands_of_cells_are_found() {
    for (flaw, verdict) in [("capped-distance", "WA"), ("short-queue", "RTE")] {
        let report = Desk::new().report("stress --seed 1 --cases 1000 --shrink-time 200ms", flaw);
        assert_eq!(report["verdict"], verdict, "{flaw}");
    }
}

#[test]
fn a_failure_that_needs_hundreds_of_cases_says_so_and_gets_no_hint() {
    let ran = Desk::new().run(STRESS, "case-300");
    assert!(ran.stdout.contains("to 300 cases (600 cells,"), "{}", ran.stdout);
    assert!(ran.stdout.contains("The failure needs 300 cases in one run"));
    assert!(!ran.stdout.contains("Hint"));
}

#[test]
fn the_screen_and_the_saved_files_tell_the_same_story() {
    let desk = Desk::new();
    let ran = desk.run(&format!("{STRESS} --out found"), "singular-minute");
    assert_eq!(ran.status, 1);
    assert!(ran.stdout.starts_with("PE (presentation error) after "));
    let difference = "\
Case 1 of 1, size 1x1x2
  expected  Escaped in 1 minute(s).
  actual    Escaped in 1 minute.
                               ^
";
    assert!(ran.stdout.contains(difference), "{}", ran.stdout);
    assert!(ran.stdout.contains("level 1\nSE\n"));
    assert_eq!(desk.read("found/failure.in"), "1 1 2\nSE\n\n0 0 0\n");
    assert_eq!(desk.read("found/failure.ans"), "Escaped in 1 minute(s).\n");
    assert_eq!(desk.read("found/failure.out"), "Escaped in 1 minute.\n");
    assert_eq!(dungeon_in(&desk.0, &["validate", "found/original.in"]).status, 0);
}

#[test]
fn a_second_failure_keeps_the_first_and_the_printed_command_replays_it() {
    let desk = Desk::new();
    let (solver, out) = (flawed_solver(), "it's $here");
    let stress = |flaw| {
        dungeon_in(
            &desk.0,
            &["stress", "--seed", "1", "--exact", "--out", out, "--", &solver, flaw],
        )
    };
    stress("rows-wrap");
    let first = desk.read("it's $here/failure.in");
    let second = stress("crlf").stdout;
    assert_eq!(desk.read("it's $here/failure.in"), first);
    assert_ne!(desk.read("it's $here/failure-2/failure.in"), first);

    let line = second.lines().find_map(|line| line.strip_prefix("Replay: ")).unwrap();
    let shell =
        std::process::Command::new("sh").args(["-c", line]).current_dir(&desk.0).output_in_time();
    let replayed = Ran::from(shell.unwrap());
    assert_eq!(replayed.status, 1);
    assert!(replayed.stdout.starts_with("it's $here/failure-2/failure.in: PE"), "{replayed:?}");

    let mended = dungeon_in(&desk.0, &["stress", "--replay", out, "--", &solver]);
    assert_eq!((mended.status, mended.stdout.matches(": AC").count()), (0, 4));
}
