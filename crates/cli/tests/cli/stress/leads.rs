//! The first lines of a report lead to the fix, and nothing in it is false.

use super::*;
use crate::common::project;

/// Limits on cases, not time, so that a busy machine changes nothing.
const STRESS: &str = "stress --seed 1 --cases 20000 --timeout 20s --shrink-time 5m";

fn stress(solver: &str, more: &str) -> String {
    let desk = Desk::new();
    let name = Path::new(solver).file_name().unwrap().to_str().unwrap();
    fs::copy(project("crates/cli/tests/solvers").join(solver), desk.0.path().join(name)).unwrap();
    desk.dungeon(format!("{STRESS} {name} {more}").trim_end()).stdout
}

/// The lines between the verdict and the account of the shrinking.
fn leads(screen: &str) -> String {
    let lines = screen.lines().skip(1).take_while(|line| !line.starts_with("Shrunk from"));
    lines.map(|line| line.to_owned() + "\n").collect()
}

#[test]
#[ignore = "needs c++ with sanitizers"]
fn each_slip_gets_its_lead_and_no_other() {
    for (slip, expected) in [
        ("bound-off-by-one", "Moves:  it walks outside the dungeon, east from the last column.\n"),
        (
            "direction-typo",
            "Moves:  it never steps north, to the previous row.\n\
             Moves:  it steps one row north and one column east at once.\n",
        ),
        (
            "short-memset",
            "Seen:   it fails with 9 levels, and passed every case tried of up to 8x30x30: look \
             for an array that is too short, or is only partly cleared.\n",
        ),
    ] {
        assert_eq!(leads(&stress(&format!("slips/{slip}.cpp"), "")), expected);
    }
    let unset = stress("slips/exit-not-set.cpp", "");
    let line = "Line:   exit-not-set.cpp:20: an index of `d` comes from a variable that was never";
    assert!(leads(&unset).starts_with(line) && !unset.contains("Moves:"), "{unset}");
}

#[test]
#[ignore = "needs c++ with sanitizers"]
fn a_sanitizers_report_is_shown_as_the_users_line_alone() {
    let screen = stress("slips/short-array.cpp", "--sanitize");
    assert!(screen.starts_with("RTE") && !screen.contains("stderr"), "{screen}");
    assert!(leads(&screen).starts_with("Line:   short-array.cpp:11: a write goes outside `g`\n"));
}

#[test]
#[ignore = "needs Python"]
fn negative_indices_and_swapped_bounds_are_told_as_moves() {
    let wraps = "Moves:  it steps off the first column and lands in the last column.\n";
    assert_eq!(leads(&stress("slips/negative-index.py", "")), wraps);
    let swapped = leads(&stress("slips/swapped-bounds.py", ""));
    assert!(
        swapped.contains("it reaches only as many columns as the dungeon has rows"),
        "{swapped}"
    );
}

#[test]
fn what_is_said_holds_on_the_original_input_too() {
    let debugging = stress("habits/debug-line-and-wrong.c", "");
    assert!(!debugging.contains("are right") && debugging.contains("in 0 minute"), "{debugging}");
    let infinity = leads(&stress("habits/prints-infinity.c", ""));
    assert!(infinity.starts_with("Seen:   it never printed `Trapped!`"), "{infinity}");
}

#[test]
fn the_stack_is_named_only_if_a_larger_one_cures_the_crash() {
    let screen = |flaw| Desk::new().run(&format!("{STRESS} --stack 1M"), flaw).stdout;
    let cured = "Seen:   it runs out of stack: with 256.0 MiB it does not crash.\n";
    let recursion = screen("recursion");
    assert!(leads(&recursion) == cured && recursion.contains("--stack 256M"), "{recursion}");
    assert!(!recursion.contains("It passed"), "only the crash is known to go: {recursion}");
    assert_eq!(leads(&screen("abort")), "");
}
