//! The whole text and JSON of each command's main reports.
//!
//! After a change that is meant, `SNAPSHOTS=overwrite cargo test snapshots` writes the files in
//! `tests/snapshots` again.
#![cfg(target_os = "linux")]

use std::os::unix::fs::symlink;

use regex_lite::Regex;
use snapbox::Data;

use crate::common::{PROGRAM, project, shell};
use crate::judge::{Folder, row_solver};
use crate::stress::flawed_solver;

/// What differs from run to run in every report, and what stands in its place.
const MEASURED: [(&str, &str); 4] = [
    (r"\b[\d.]+( ± [\d.]+)? (µs|ms|s)\b", "TIME"),
    (r"\b[\d.]+( ± [\d.]+)? MiB\b", "MEMORY"),
    (r"\b\d+\.\d+(e-\d+)?\b|\b\d+e-\d+\b", "#"),
    (r#"("(peak_memory|peak_memory_bytes)": )\d+"#, "$1#"),
];

/// In a report of timings, nearly every number is measured, and so is the machine.
const TIMED: [(&str, &str); 6] = [
    (r"(on |\. )[^.\n]*, \d+ cores?, [^;]*", "${1}MACHINE"),
    (r#"("(cpu|architecture|instructions|dungeon_version)": )".*""#, "$1#"),
    (r"(?m)^warning: (noisy|too short|starting up).*\n", ""),
    (r"(?m)^ *\? .*\n", ""),
    (r"[-+]?\b\d[\d,]*(\.\d+)?[kM]?\b|[-+]?#[kM]?|\?", "#"),
    (r#"("(unknown|read_ns_per_byte|search_ns_per_cell)": )[^,\n]*"#, "$1#"),
];

/// A folder with tests, a class and `./solver`, in which `dungeon` is the program.
fn desk() -> Folder {
    let folder = Folder::with_tests("tests");
    symlink(flawed_solver(), folder.0.path().join("solver")).unwrap();
    symlink(PROGRAM, folder.0.path().join("dungeon")).unwrap();
    symlink(project("datasets"), folder.0.path().join("datasets")).unwrap();
    folder.write("class/ann/main.c", &row_solver(""));
    folder.write("class/bob/main.c", &row_solver("rock = 0"));
    folder
}

/// Compares the commands, all that they print and their statuses with the file `name`.
fn assert_transcript(name: &str, folder: &Folder, more: &[(&str, &str)], commands: &[&str]) {
    let mut transcript = String::new();
    for command in commands {
        let ran = shell(&folder.0, &format!("exec 2>&1; PATH=$PWD:$PATH; {command}"));
        let mut printed = ran.stdout;
        // The widths of columns follow those of the figures.
        for (pattern, blank) in MEASURED.iter().chain(more).chain(&[(r"(\S)  +", "$1  ")]) {
            printed = Regex::new(pattern).unwrap().replace_all(&printed, *blank).into();
        }
        transcript += &format!("$ {command}\n{printed}[status {}]\n\n", ran.status);
    }
    let path = project("crates/cli/tests/snapshots").join(name).with_extension("txt");
    snapbox::assert_data_eq!(transcript, Data::read_from(&path, None).raw());
}

#[test]
fn stress() {
    let commands = [
        "dungeon stress -j1 --timeout 1m --seed 1 --cases 40 -- ./solver",
        "dungeon stress -j1 --timeout 1m --seed 1 --cases 3 --json -- ./solver",
        "dungeon stress -j1 --timeout 1m --seed 1 -- ./solver levels-leak",
        "cat stress-failures/report.txt",
        "dungeon stress -j1 --timeout 1m --seed 1 --json -- ./solver one-too-many",
        "dungeon stress --timeout 1m --replay stress-failures -- ./solver levels-leak",
        "dungeon stress --timeout 1m --replay stress-failures --json -- ./solver",
    ];
    assert_transcript("stress", &desk(), &[], &commands);
}

#[test]
fn stress_of_several() {
    let folder = desk();
    folder.write("once", "#!/bin/sh\n./solver | sed -n 1p\n");
    let commands = [
        "chmod +x once; dungeon stress -j1 --timeout 1m --seed 1 --cases 40 solver once --export-csv rows.csv",
        "cat rows.csv",
        "dungeon stress -j1 --timeout 1m --seed 1 --cases 1 --json solver no-such.c",
    ];
    assert_transcript("stress-several", &folder, &[], &commands);
}

#[test]
fn shrink() {
    let commands = [
        "dungeon shrink --timeout 1m datasets/sample.in -- ./solver",
        "dungeon shrink --timeout 1m datasets/sample.in -- ./solver abort",
        "dungeon shrink --timeout 1m --json datasets/sample.in -- ./solver one-too-many",
    ];
    assert_transcript("shrink", &desk(), &[], &commands);
}

#[test]
fn judge() {
    let commands = [
        "dungeon judge tests class/bob/main.c",
        "dungeon judge tests class --export-csv grades.csv",
        "cat grades.csv",
        "dungeon judge tests --json --out reports -- ./solver one-too-many",
        "cat reports/*/report.txt",
    ];
    assert_transcript("judge", &desk(), &[], &commands);
}

#[test]
fn package() {
    let folder = desk();
    folder.write("problem.yaml", "name: Dungeon Master\n");
    folder.write("submissions/accepted/right.c", &row_solver(""));
    folder.write("submissions/wrong_answer/lucky.c", &row_solver(""));
    let commands = ["mv tests data; dungeon judge .", "dungeon judge --json ."];
    let slowest = [(r#"(\.c on |"test": ")s\w+/\d+"#, "${1}TEST")];
    assert_transcript("package", &folder, &slowest, &commands);
}

#[test]
fn check_audit_suite_and_validate() {
    let commands = [
        "./solver no-up < datasets/edges.in | dungeon check --all datasets/edges.in -",
        "./solver one-too-many < datasets/sample.in | dungeon check --json datasets/sample.in -",
        "dungeon audit datasets/mixed.in",
        "dungeon audit --json datasets/sample.in",
        "dungeon suite dm --max-side 5",
        "dungeon suite small --max-side 2 --json",
        "dungeon validate --json --max-side 3 datasets/sample.in",
    ];
    assert_transcript("setting", &desk(), &[], &commands);
}

/// The new solver sleeps for far longer than the old one runs, so no noise changes the outcome.
#[test]
fn bench() {
    let against = "dungeon bench --solver 'new=sleep 0.3; ./solver' --against old=./solver \
        --only tiny --cases 5 --runs 8";
    let ranking = "dungeon bench --solvers-only --solver a=./solver --solver 'b=./solver no-up' \
        --only tiny --cases 50 --runs 1";
    let commands = [against, &format!("{against} --json"), ranking, &format!("{ranking} --json")];
    assert_transcript("bench", &desk(), &TIMED, &commands);
}

/// Every case but the smallest is over the timeout, so the first of them wins.
#[test]
fn hunt() {
    let folder = desk();
    folder.write("slow", "tee cases | grep -q '^2 2 2' && while :; do :; done; ./solver < cases");
    let hunt = "dungeon hunt --seed 1 --max-side 2 --timeout 300ms";
    let commands = [&*format!("{hunt} -- sh slow"), &format!("{hunt} --json -- sh slow")];
    assert_transcript("hunt", &folder, &[], &commands);
}
