//! `dungeon shrink` on the user's own file.

use super::*;
use crate::common::InTime;

/// A cube of side 30 whose halves a wall divides, across the rows or across the columns.
fn halved_cube(is_wall: fn(usize, usize) -> bool) -> String {
    let cell = |level, row, column| match (level, row, column) {
        (0, 0, 0) => 'S',
        (29, 29, 29) => 'E',
        _ if is_wall(row, column) => '#',
        _ => '.',
    };
    let row =
        |level, row| (0..30).map(|column| cell(level, row, column)).collect::<String>() + "\n";
    let level = |level| (0..30).map(|nth| row(level, nth)).collect::<String>() + "\n";
    format!("30 30 30\n{}0 0 0\n", (0..30).map(level).collect::<String>())
}

#[test]
fn a_wrap_or_a_leak_in_a_full_cube_ends_at_four_cells() {
    for (flaw, cube) in [
        ("rows-wrap", halved_cube(|_, column| column == 15)),
        ("levels-leak", halved_cube(|row, _| row == 15)),
    ] {
        let desk = Desk::new();
        desk.write("cube.in", &cube.replace('\n', "\r\n"));
        let failure = &desk.report("shrink cube.in", flaw)["failure"];
        assert_eq!(
            (failure["cells"].as_u64(), failure["fully_shrunk"].as_bool()),
            (Some(4), Some(true))
        );
        assert_eq!(desk.read("stress-failures/original.in"), cube);
    }
}

#[test]
fn the_verdict_is_kept_although_a_smaller_case_fails_in_another_way() {
    let desk = Desk::new();
    desk.write("line.in", "1 1 9\nS...#...E\n\n0 0 0\n");
    let solver = "\"$0\" singular-minute | sed 's/Trapped!/Escaped in 0 minute(s)./'";
    let ran =
        dungeon_in(&desk.0, &["shrink", "line.in", "--", "sh", "-c", solver, &flawed_solver()]);
    assert!(ran.stdout.starts_with("WA (wrong answer) on line.in\n"), "{ran:?}");
    assert_eq!(desk.read("stress-failures/failure.in"), "1 1 3\nS#E\n\n0 0 0\n");
}

#[test]
fn when_time_runs_out_the_best_so_far_is_saved() {
    let desk = Desk::new();
    desk.write("line.in", "1 1 6\n.S..E.\n\n0 0 0\n");
    let ran = desk.run("shrink line.in --time 200ms --timeout 200ms", "hang");
    assert!(ran.status == 1 && ran.stdout.contains("Shrinking ran out of time"), "{ran:?}");
    assert_eq!(desk.read("stress-failures/failure.in"), desk.read("line.in"));
}

#[test]
fn a_file_that_passes_or_cannot_be_read_is_not_shrunk() {
    let desk = Desk::new();
    desk.write("fine.in", "1 1 2\nSE\n\n0 0 0\n");
    desk.write("faulty.in", "1 1 2\nS?\n\n0 0 0\n");
    let (fine, faulty) = (desk.run("shrink fine.in", ""), desk.run("shrink faulty.in", ""));
    assert!(fine.status == 0 && fine.stdout.contains("nothing to shrink"), "{fine:?}");
    assert!(faulty.status == 2 && faulty.stderr.contains("line 2"), "{faulty:?}");
    assert!(!desk.0.path().join("stress-failures").exists());
}

/// Cases of one minute, and between them one of three.
fn long_file(before: usize, after: usize) -> String {
    let short = "1 1 2\nSE\n\n";
    format!("{}1 1 4\nS..E\n\n{}0 0 0\n", short.repeat(before), short.repeat(after))
}

#[test]
fn of_a_long_file_only_the_failing_range_is_saved() {
    let desk = Desk::new();
    desk.write("long.in", &long_file(20_000, 10_000));
    let ran = desk.run("shrink long.in --time 5m --timeout 20s", "binary");
    let story = "Shrunk from 30,001 cases (60,004 cells, 300,018 bytes) to 1 case (4 cells,";
    assert!(ran.stdout.contains(story) && ran.stdout.contains("at case 20,001."), "{ran:?}");
    assert!(desk.read("stress-failures/original.in").len() < 100_000);
}

#[test]
fn with_no_time_to_shrink_the_wrong_case_is_shown_and_the_input_is_saved() {
    let desk = Desk::new();
    desk.write("long.in", &long_file(20_000, 1));
    let ran = desk.run("shrink long.in --time 1ms --timeout 20s", "binary");
    assert!(ran.status == 1 && ran.stdout.contains("Case 20001 of 20002, size 1x1x4"), "{ran:?}");
    assert_eq!(desk.read("stress-failures/failure.in"), desk.read("long.in"));
}

#[test]
fn a_solver_that_only_needs_more_for_more_cases_has_not_failed() {
    let desk = Desk::new();
    desk.write("long.in", &long_file(199, 0));
    let shrink = |time| desk.run(&format!("shrink long.in --memory 64M --time {time}"), "leak");
    let (passed, cut_short) = (shrink("5m"), shrink("1ms"));
    assert!(passed.status == 0 && passed.stdout.contains("200 cases pass in"), "{passed:?}");
    assert!(cut_short.status == 2 && cut_short.stdout.starts_with("No verdict"), "{cut_short:?}");
}

#[test]
fn a_folder_that_cannot_be_written_whole_is_not_written() {
    let desk = Desk::new();
    desk.write("short.in", "1 1 2\nSE\n\n0 0 0\n");
    // `failure.err` is over the limit, and the other files are not.
    let script = "ulimit -f 20; exec \"$0\" shrink short.in -- sh -c 'seq 50000 >&2; exit 1'";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, PROGRAM]).current_dir(&desk.0);
    let ran = Ran::from(shell.output_in_time().unwrap());
    assert!(ran.status == 2 && ran.stderr.contains("cannot save the failure"), "{ran:?}");
    assert!(!desk.0.path().join("stress-failures").exists());
}
