//! What the report says about the habits of real solvers.

use super::*;

#[test]
fn silence_an_early_stop_and_stray_text_are_called_by_their_names() {
    for (script, said, unsaid) in [
        ("$0 > output.txt", "It must read standard input, not a named file", "freopen"),
        ("$0 | sed -n 1p", "stopped early, after case 1", "state"),
        ("echo Welcome; $0", "`Welcome`\nThe answers are right without it", "Hint"),
        ("$0 | sed 's/^/Size? /'", "`Size?`\nThe answers are right without it", "Hint"),
        ("echo Welcome; $0 one-too-many", "not an answer: `Welcome`", "right without it"),
    ] {
        let ran = Desk::new().script("", script);
        assert!(ran.status == 1 && ran.stdout.contains(said), "{script}: {}", ran.stdout);
        assert!(!ran.stdout.contains(unsaid), "{script}: {}", ran.stdout);
    }
}

#[test]
fn stray_text_is_the_hint_in_a_table() {
    let rows = Desk::new().script("--export-csv -", "echo Welcome; $0").stdout;
    assert!(rows.contains(",1,2,stray-text,"), "{rows}");
}

#[test]
fn the_start_the_cause_and_the_end_of_standard_error_are_shown_and_saved() {
    let desk = Desk::new();
    let script =
        "{ echo first; seq 50; echo AddressSanitizer: cause; seq 50000; echo last; } >&2; exit 1";
    let screen = desk.script("", script).stdout;
    let saved = desk.read("stress-failures/failure.err");
    for line in ["first\n", "AddressSanitizer: cause\n", "last\n"] {
        assert!(screen.contains(line) && saved.contains(line), "{screen}");
    }
    assert!(screen.lines().count() < 40 && saved.len() < 70_000);
}

#[test]
fn a_command_that_cannot_start_gets_advice() {
    let desk = Desk::new();
    fs::copy(flawed_solver(), desk.0.path().join("a.out")).unwrap();
    for (command, advice) in [("a.out", "type: ./a.out"), ("sh sol.sh", "type: -- sh sol.sh")] {
        let ran = dungeon_in(&desk.0, &["stress", "--", command]);
        assert!(ran.status == 2 && ran.stderr.contains(advice), "{ran:?}");
    }
}

#[test]
fn the_saved_report_can_be_read_alone() {
    let desk = Desk::new();
    let args = ["stress", "--seed", "1", "--timeout", "20s", "--", &flawed_solver(), "no-up"];
    let mut command = crate::common::command(&args);
    let ran = crate::common::feed(command.current_dir(&desk.0).env("CLICOLOR_FORCE", "1"), "");
    let report = desk.read("stress-failures/report.txt");
    assert!(ran.stdout.contains('\x1b') && !report.contains('\x1b'), "{report}");
    assert!(report.starts_with("WA (wrong answer) after") && report.contains("solver no-up\n"));
    let input = desk.read("stress-failures/failure.in");
    for part in ["it never steps up", "actual    Trapped!", &input, "failure.ans   what it should"]
    {
        assert!(report.contains(part), "{part}: {report}");
    }
}
