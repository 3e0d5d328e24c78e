//! `dungeon judge` on a folder of tests.
#![cfg(unix)]

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{PROGRAM, Ran, command, dungeon, dungeon_in, finish, wait_until};

pub(crate) const ESCAPED: (&str, &str) = ("1 1 3\nS.E\n\n0 0 0\n", "Escaped in 2 minute(s).\n");
pub(crate) const TRAPPED: (&str, &str) = ("1 1 3\nS#E\n\n0 0 0\n", "Trapped!\n");

/// A C program that is right on single rows, but does this first where `rock` is in the way.
pub(crate) fn row_solver(when_trapped: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>
int main(void) {{
    int l, r, c; char row[99];
    while (scanf(\"%d %d %d\", &l, &r, &c) == 3 && l && scanf(\"%98s\", row) == 1) {{
        int rock = strchr(row, '#') != 0;
        if (rock) {{ {when_trapped}; }}
        if (rock) puts(\"Trapped!\"); else printf(\"Escaped in %d minute(s).\\n\", c - 1);
    }}
    return 0;
}}\n"
    )
}

pub(crate) struct Folder(pub(crate) TempDir);

impl Folder {
    /// With the tests `sample/1` and `secret/2` and `secret/10` below `tests`.
    pub(crate) fn with_tests(tests: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, (input, answer)) in
            [("sample/1", ESCAPED), ("secret/2", TRAPPED), ("secret/10", ESCAPED)]
        {
            folder.write(&format!("{tests}/{name}.in"), input);
            folder.write(&format!("{tests}/{name}.ans"), answer);
        }
        folder
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Runs `dungeon judge ARGS`, which is split at spaces.
    pub(crate) fn judge(&self, args: &str) -> Ran {
        let args = ["judge"].into_iter().chain(args.split(' '));
        dungeon_in(&self.0, &args.collect::<Vec<_>>())
    }

    pub(crate) fn json(&self, args: &str) -> (i32, Value) {
        let ran = self.judge(&format!("--json {args}"));
        (ran.status, serde_json::from_str(&ran.stdout).expect(&ran.stderr))
    }
}

/// The words of the line that starts with `first`.
fn row<'a>(text: &'a str, first: &str) -> Vec<&'a str> {
    let mut rows = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    rows.find(|words| words.first() == Some(&first)).expect(text)
}

fn class() -> Folder {
    let folder = Folder::with_tests("tests");
    folder.write("class/ann/main.c", &row_solver(""));
    folder.write("class/bob/main.c", &row_solver("rock = 0"));
    folder.write("class/cat/main.c", "int main(void) { return nothing; }\n");
    folder
}

#[test]
fn one_solver_gets_a_line_for_each_test_and_its_first_wrong_case() {
    let folder = class();
    let ran = folder.judge("tests class/bob/main.c");
    assert_eq!(ran.status, 1, "{ran:?}");
    assert_eq!(row(&ran.stdout, "secret/2")[1..5], ["WA", "at", "case", "1"]);
    assert_eq!(row(&ran.stdout, "secret/10")[1], "AC");
    assert_eq!(row(&ran.stdout, "secret/"), ["secret/", "1", "of", "2"]);
    for part in ["2 of 3 tests passed", "expected  Trapped!", "actual    Escaped in 2"] {
        assert!(ran.stdout.contains(part), "{ran:?}");
    }
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2, "nothing is saved without --out");
    assert_eq!(dungeon_in(&folder.0, &["judge", "tests", "--", PROGRAM]).status, 0);
}

#[test]
fn several_solvers_get_a_grid_a_csv_and_json() {
    let folder = class();
    let ran = folder.judge("tests class --export-csv grades.csv");
    assert_eq!(ran.status, 1, "{ran:?}");
    let bob = row(&ran.stdout, "class/bob/main.c");
    assert_eq!([&bob[1..5], &bob[7..]].concat(), ["WA", "2/3", "1/1", "1/2", ".", "W."]);
    let csv = folder.read("grades.csv");
    let starts: Vec<_> =
        csv.lines().map(|it| it.splitn(5, ',').take(4).collect::<Vec<_>>().join(",")).collect();
    let rows = ["class/ann/main.c,AC,3,3", "class/bob/main.c,WA,2,3", "class/cat/main.c,CE,0,3"];
    assert_eq!(
        (&*starts[0], &starts[1..4]),
        ("solver,verdict,passed,tests", &rows.map(String::from)[..])
    );

    let (_, report) = folder.json("tests class");
    assert_eq!(report["tests"][1], json!({"name": "secret/2", "group": "secret", "cases": 1}));
    assert_eq!(
        report["solvers"][1]["groups"][1],
        json!({"name": "secret", "passed": 1, "tests": 2})
    );
    assert_eq!(folder.judge("tests class --export-csv tests/secret/2.ans").status, 2);
    assert_eq!(folder.read("tests/secret/2.ans"), TRAPPED.1);
}

#[test]
fn a_resubmission_replaces_its_own_report_and_no_other() {
    let folder = class();
    let (_, report) = folder.json("tests class --out reports --shrink-time 2s");
    let path = |index: usize| {
        format!("{}/report.txt", report["solvers"][index]["folder"].as_str().unwrap())
    };
    let before = [0, 1, 2].map(|index| folder.read(&path(index)));
    assert!(before[0].contains("3 of 3 tests passed"), "{}", before[0]);
    assert!(before[1].contains("Shrunk from") && !before[1].contains('\x1b'), "{}", before[1]);
    assert!(before[2].contains("nothing"), "{}", before[2]);

    folder.write("class/bob/main.c", &row_solver(""));
    for resubmission in ["class/bob", "class/bob/main.c"] {
        assert_eq!(folder.judge(&format!("tests {resubmission} --out reports")).status, 0);
    }
    let after = [0, 1, 2].map(|index| folder.read(&path(index)));
    assert!(after[1].contains("3 of 3 tests passed"), "{}", after[1]);
    assert_eq!([&after[0], &after[2]], [&before[0], &before[2]]);
}

#[test]
fn a_faulty_test_or_stored_answer_blames_no_solver() {
    for (name, text, cause) in [
        ("secret/2.ans", "Escaped in 2 minute(s).\n", "2.ans: case 1: the stored answer"),
        ("secret/2.out", "Trapped!\nTrapped!\n", "2.out: case 2: the stored answer"),
        ("secret/2.ans", "", "2.ans: case 1: the stored answer"),
        ("secret/2.in", "1 1 3\nS?E\n\n0 0 0\n", "2.in: line 2, column 2"),
        ("secret/2.in", &TRAPPED.0.repeat(2), "2.in: line 5"),
        ("secret/2.in", "0 0 0\n", "2.in has no cases"),
    ] {
        let folder = Folder::with_tests("tests");
        folder.write(&format!("tests/{name}"), text);
        let ran = folder.judge("tests -- false");
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn joined_tests_are_refused_on_a_pipe_too() {
    let ran = dungeon(&["judge", "-q", "-", "--", PROGRAM], [ESCAPED.0, TRAPPED.0].concat());
    assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains("line 5"), "{ran:?}");
}

#[test]
fn solvers_get_any_test_in_the_canonical_form() {
    let folder = Folder::with_tests("tests");
    folder.write("tests/secret/2.in", &TRAPPED.0.replace('\n', "\r\n"));
    folder.write("tests/secret/2.ans", "Trapped!\r\n");
    assert_eq!(
        dungeon_in(&folder.0, &["fmt", "tests/sample/1.in", "-o", "tests/3.in.gz"]).status,
        0
    );
    let solver = "tee -a seen | \"$0\"";
    let ran = dungeon_in(&folder.0, &["judge", "-j1", "tests", "--", "sh", "-c", solver, PROGRAM]);
    assert!(ran.status == 0 && ran.stdout.contains("4 of 4 tests"), "{ran:?}");
    assert_eq!(folder.read("seen"), [ESCAPED.0, ESCAPED.0, TRAPPED.0, ESCAPED.0].concat());
}

#[test]
fn a_pass_near_the_limit_says_so() {
    let folder = Folder::with_tests("tests");
    folder.write("slow.c", &row_solver("while (clock() < CLOCKS_PER_SEC * 0.55) {}"));
    let ran = folder.judge("tests slow.c --timeout 1s");
    assert!(ran.status == 0 && ran.stdout.contains("over half the limit"), "{ran:?}");
}

#[test]
fn a_broken_solver_beside_a_single_right_one_keeps_its_row() {
    for broken in ["int mian(void) { return 0; }\n", ""] {
        let folder = Folder::with_tests("tests");
        folder.write("class/al.c", &row_solver(""));
        folder.write("class/bo.c", broken);
        let (status, report) = folder.json("tests class");
        let verdicts = [0, 1].map(|index| report["solvers"][index]["verdict"].clone());
        assert_eq!((status, verdicts), (1, ["AC", "CE"].map(Value::from)));
    }
}

#[test]
fn a_stalled_run_shows_its_wall_time_and_an_unfinished_search_claims_nothing() {
    let folder = Folder::with_tests("tests");
    folder.write("two.in", &(ESCAPED.0.replace("0 0 0\n", "") + TRAPPED.0));
    let args = "two.in --timeout 100ms --shrink-time 1ms -- sleep 60";
    assert!(folder.json(args).1["solvers"][0]["slowest_seconds"].as_f64().unwrap() >= 0.2);
    let text = folder.judge(args).stdout;
    assert!(text.contains("no time to find") && !text.contains("shorter run"), "{text}");
}

#[test]
fn results_replace_neither_tests_nor_by_an_interrupt_earlier_results() {
    let folder = Folder::with_tests("tests");
    assert_eq!(folder.judge("tests --out tests/reports -- false").status, 2);
    assert_eq!(folder.judge("tests --out other/../tests/reports -- false").status, 2);
    assert_eq!(folder.judge("tests --out tests/../reports --shrink-time 1s -- false").status, 1);
    folder.write("grades.csv", "earlier");
    let args = ["judge", "tests", "--timeout", "1m", "--export-csv", "grades.csv", "--"];
    let mut judge = command(&[&args[..], &["sh", "-c", "touch started; sleep 60"]].concat());
    let child = judge.current_dir(&folder.0).spawn().unwrap();
    wait_until(|| folder.0.path().join("started").exists());
    let kill = format!("kill -TERM {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert!(!finish(child).status.success());
    assert_eq!(folder.read("grades.csv"), "earlier");
}
