//! Several solvers in one table.

use serde_json::json;

use super::*;

const STRESS: &str = "stress --seed 1 --cases 3000 --max-side 6 --timeout 20s --shrink-time 5m";

const RIGHT: &str = concat!(
    include_str!("../../solvers/class/two-files/solve.c"),
    include_str!("../../solvers/class/two-files/main.c")
);

/// A desk with a right, a wrong and a broken solver in the folder `all`.
fn desk() -> Desk {
    let desk = Desk::new();
    let all = desk.0.path().join("all");
    fs::create_dir(&all).unwrap();
    let wrong = fs::read_to_string(crate::common::project("datasets/solvers/wrong/stale-queue.c"));
    desk.write("all/1.c", RIGHT);
    desk.write("all/2.c", &wrong.unwrap());
    desk.write("all/10.c", "int main( {");
    desk.write("all/notes.txt", "");
    desk
}

#[test]
fn a_folder_gives_a_row_for_each_source_and_the_replay_builds_the_fix() {
    let desk = desk();
    let ran = desk.dungeon(&format!("{STRESS} all --export-csv all.csv"));
    let row = |name| {
        let line = ran.stdout.lines().rfind(|line| line.trim_start().starts_with(name));
        line.unwrap().split_whitespace().skip(1).collect::<Vec<_>>()
    };
    assert_eq!((ran.status, row("all/1.c"), row("all/10.c")), (1, vec!["AC"], vec!["CE"]));
    assert_eq!(row("all/2.c").last(), Some(&"stress-failures/all/2.c"));
    assert!(desk.read("all.csv").contains(",2,5,passes-alone,stress-failures/all/2.c,\n"));

    desk.write("all/2.c", &desk.read("all/1.c"));
    assert_eq!(desk.dungeon("stress --replay stress-failures/all/2.c all/2.c").status, 0);
}

#[test]
fn our_error_outranks_a_failure_and_stops_no_other_solver() {
    let ran = desk().dungeon(&format!("{STRESS} missing.c all/10.c all/1.c --json"));
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let field = |name: &str| Value::from_iter((0..3).map(|it| report["solvers"][it][name].clone()));
    assert_eq!((ran.status, &report["format_version"]), (2, &json!(1)));
    assert_eq!((field("verdict"), field("seed")), (json!([null, "CE", "AC"]), json!([1, 1, 1])));
}

#[test]
fn further_solvers_after_the_dashes_get_a_warning() {
    let desk = Desk::new();
    let warns =
        |flaw: &str| desk.run("stress --cases 1", flaw).stderr.contains("leave out the `--`");
    assert!(warns(&flawed_solver()) && !warns("crlf"));
}
