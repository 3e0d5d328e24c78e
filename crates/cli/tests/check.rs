//! `dungeon check`, plain and under both protocols.

mod common;

use std::fs;

use common::{Ran, command, dungeon_in, feed};
use tempfile::TempDir;

const INPUT: &str = "1 1 3\nS.E\n\n1 1 3\nS#E\n\n0 0 0\n";
const RIGHT: &str = "Escaped in 2 minute(s).\nTrapped!\n";
const WRONG: &str = "Escaped in 2 minute(s).\nEscaped in 2 minute(s).\n";
const MISWORDED: &str = "Escaped in 2 minutes.\nTrapped!\n";

/// Runs `dungeon check ARGS` among the files `in`, `out` and `ans`, with `out` on standard input.
fn check(args: &str, output: &str, answers: &str) -> (Ran, TempDir) {
    let folder = TempDir::new().unwrap();
    for (name, text) in [("in", INPUT), ("out", output), ("ans", answers)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let args: Vec<_> = ["check"].into_iter().chain(args.split(' ')).collect();
    (feed(command(&args).current_dir(&folder), output), folder)
}

#[test]
fn each_protocol_has_its_statuses() {
    let crlf = RIGHT.replace('\n', "\r\n");
    for (args, statuses) in [
        ("in out", [0, 0, 1, 1]),
        ("in - ans", [0, 0, 1, 1]),
        ("--exact in out", [0, 1, 1, 1]),
        ("--protocol testlib in out ans", [0, 0, 1, 2]),
        ("--protocol kattis in ans .", [42, 42, 43, 43]),
    ] {
        let status = |output| check(args, output, RIGHT).0.status;
        assert_eq!([RIGHT, &crlf, WRONG, MISWORDED].map(status), statuses, "{args}");
    }
}

#[test]
fn the_first_wrong_case_is_named() {
    let message = "\
WA (wrong answer) in case 2
  expected  Trapped!
  actual    Escaped in 2 minute(s).
";
    assert_eq!(check("in out", WRONG, "").0.stdout, message);
    assert_eq!(check("--protocol testlib in out ans", WRONG, RIGHT).0.stderr, message);
    let (_, feedback) = check("--protocol kattis in ans .", WRONG, RIGHT);
    assert_eq!(fs::read_to_string(feedback.path().join("judgemessage.txt")).unwrap(), message);
    let surplus = check("in out", &RIGHT.repeat(2), "").0.stdout;
    assert!(surplus.starts_with("WA (wrong answer) after all 2 cases"), "{surplus}");
}

#[test]
fn a_bad_answer_file_is_the_checkers_own_failure() {
    for (answers, cause) in [
        (WRONG, "ans is wrong in case 2"),
        (MISWORDED, "ans: line 1: expected an answer"),
        ("", "ans has no answer for case 1"),
        (&RIGHT.repeat(2), "ans has more answers than the 2 cases"),
    ] {
        for (args, status) in [
            ("in out ans", 2),
            ("--protocol testlib in out ans", 3),
            ("--protocol kattis in ans .", 2),
        ] {
            let (ran, _) = check(args, RIGHT, answers);
            assert!(ran.status == status && ran.stderr.contains(cause), "{args}: {ran:?}");
        }
    }
    assert_eq!(check("--protocol testlib missing out ans", RIGHT, RIGHT).0.status, 3);
    assert_eq!(check("- -", RIGHT, RIGHT).0.status, 2);
}

#[test]
fn a_late_mistake_in_a_long_output_is_found_and_archives_are_read() {
    let folder = TempDir::new().unwrap();
    let input = "1 1 3\nS#E\n\n".repeat(300_000) + "0 0 0\n";
    fs::write(folder.path().join("in"), input).unwrap();
    fs::write(folder.path().join("out"), "Trapped!\n".repeat(299_999)).unwrap();
    for archive in ["ans.gz", "ans.zst"] {
        assert_eq!(dungeon_in(&folder, &["solve", "in", "-o", archive]).status, 0);
        assert_eq!(dungeon_in(&folder, &["check", "in", archive]).status, 0);
    }
    let ran = dungeon_in(&folder, &["check", "in", "out", "ans.gz"]);
    assert!(ran.stdout.starts_with("WA (wrong answer) in case 300000\n"), "{ran:?}");
}

#[test]
fn a_closed_pipe_does_not_hide_a_finding() {
    let (_, folder) = check("in out", WRONG, "");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = feed(command(&["check", "in", "out"]).current_dir(&folder).stdout(writer), "");
    assert_eq!((ran.status, ran.stderr.as_str()), (1, ""));
}
