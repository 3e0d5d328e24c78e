//! What is tried, and whose fault it is when that goes wrong.

use serde_json::json;

use super::*;
use crate::common::InTime;

/// Runs `dungeon stress --seed 5 ARGS` on a solver that copies its input to the file `seen`.
fn inputs_seen(args: &[&str]) -> String {
    let desk = Desk::new();
    let solver = ["--", "sh", "-c", "tee -a seen | \"$0\" reference", PROGRAM];
    let args = [&["stress", "--seed", "5", "-j", "1", "--timeout", "20s"], args, &solver].concat();
    let ran = dungeon_in(&desk.0, &args);
    assert_eq!(ran.status, 0, "{ran:?}");
    desk.read("seen").replace("0 0 0\n", "") + "0 0 0\n"
}

#[test]
fn our_engine_agrees_with_the_reference() {
    let ran = dungeon_in(
        Desk::new().0.path(),
        &["stress", "--seed", "1", "--cases", "30000", "--timeout", "20s"],
    );
    assert!(ran.stdout.starts_with("AC (accepted): 30,000 cases passed in "), "{ran:?}");
    assert!(ran.stdout.contains("(seed 1)") && ran.stdout.contains("up to 30x30x30"));
}

#[test]
fn a_correct_solver_passes_with_crlf_unless_the_rule_is_exact() {
    let desk = Desk::new();
    let report = desk.report("stress --seed 1 --cases 200", "crlf");
    assert_eq!((&report["verdict"], &report["coverage"]["cases"]), (&json!("AC"), &json!(200)));
    assert_eq!(report["coverage"]["largest"], json!([30, 30, 30]));
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 0, "a pass writes nothing");
    assert_eq!(desk.report("stress --seed 1 --cases 200 --exact", "crlf")["verdict"], "PE");
}

#[test]
fn the_input_is_canonical_within_the_limit_and_decided_by_the_seed() {
    let args = ["--cases", "2000", "--max-side", "4"];
    let seen = inputs_seen(&args);
    assert_eq!(crate::common::dungeon(&["validate", "--max-side", "4"], &seen).status, 0);
    assert_eq!(inputs_seen(&args), seen);
}

#[test]
fn a_family_is_all_that_is_used() {
    let seen = inputs_seen(&["--cases", "50", "--family", "sealed"]);
    assert_eq!(crate::common::dungeon(&[], seen).stdout, "Trapped!\n".repeat(50));
}

#[test]
fn shards_divide_the_cases() {
    let args = |shard| ["--cases", "13", "--generator", "echo 1 1 2 SE", "--shard", shard];
    assert_eq!(["1/2", "2/2"].map(|it| inputs_seen(&args(it)).matches("SE").count()), [7, 6]);
    let args = |shard| ["--cases", "64", "--family", "maze", "--shard", shard];
    assert_ne!(inputs_seen(&args("1/2")), inputs_seen(&args("2/2")));
}

#[test]
fn the_users_generator_gets_consecutive_seeds() {
    let generator = "echo 1 1 {seed} SE$(head -c $(({seed} - 2)) /dev/zero | tr '\\0' .)";
    let seen = inputs_seen(&["--cases", "3", "--generator", generator]);
    assert_eq!(seen, "1 1 5\nSE...\n\n1 1 6\nSE....\n\n1 1 7\nSE.....\n\n0 0 0\n");
}

#[test]
fn a_failure_names_the_seed_that_made_its_case() {
    let generator = "[ {seed} = 12 ] && echo 2 1 1 E S || echo 2 1 1 S E";
    let args = ["stress", "--seed", "1", "--shrink-time", "1s", "--generator", generator];
    let ran =
        dungeon_in(Desk::new().0.path(), &[&args[..], &["--", &flawed_solver(), "no-up"]].concat());
    assert!(ran.stdout.lines().next().unwrap().ends_with("in generator (seed 12)"), "{ran:?}");
}

#[test]
fn the_users_generator_may_print_an_archive_or_utf_16() {
    let utf_16 = crate::common::project("crates/cli/tests/inputs/accept/utf16-powershell.in");
    let archive = crate::common::project("crates/cli/tests/release/a09b803/set.in.gz");
    for path in [utf_16, archive] {
        let path = path.to_str().unwrap();
        let seen = inputs_seen(&["--cases", "1", "--generator", &format!("cat '{path}'")]);
        let canonical = crate::common::dungeon(&["fmt", path], "").stdout;
        assert!(seen.len() > 6 && canonical.starts_with(seen.trim_end_matches("0 0 0\n")));
    }
}

#[test]
fn what_was_left_out_is_named_and_nothing_tested_is_no_verdict() {
    let desk = Desk::new();
    let report = desk.report("stress --cases 3", "");
    assert!(report["not_tried"].as_array().unwrap().contains(&json!("thousands-of-cases")));
    assert!(desk.run("stress --cases 3", "").stdout.contains("  not tried  "));
    let ran = desk.dungeon("stress --cases 3 --shard 5/5 --json -- false");
    assert!(ran.status == 2 && ran.stdout.contains(r#""verdict": null"#), "{ran:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn threads_that_the_system_refuses_are_an_error() {
    let line = "ulimit -v 400000; exec \"$0\" stress -j 128 --cases 1 -- true";
    let mut shell = std::process::Command::new("sh");
    let desk = Desk::new();
    let ran =
        Ran::from(shell.args(["-c", line, PROGRAM]).current_dir(&desk.0).output_in_time().unwrap());
    assert!(ran.status == 2 && ran.stderr.contains("use a lower -j"), "{ran:?}");
}

#[test]
fn the_users_reference_gives_the_answers() {
    let (desk, solver) = (Desk::new(), flawed_solver());
    let reference = format!("echo >> asked; '{solver}'");
    let ran = dungeon_in(
        &desk.0,
        &["stress", "--seed", "1", "--reference", &reference, "--", &solver, "no-up"],
    );
    assert!(ran.status == 1 && ran.stdout.starts_with("WA"), "{ran:?}");
    assert!(!desk.read("asked").is_empty());
}

#[test]
fn our_error_is_never_the_solvers_fault() {
    let solver = flawed_solver();
    let wrong = format!("'{solver}' one-too-many");
    for (args, cause) in [
        (["--reference", "echo oops >&2; exit 3"], "exited with status 3: oops"),
        (["--reference", "echo Trapped!"], "answered 1 of 2 cases"),
        (["--reference", "echo 11"], "printed `11` in line 1, which is no answer"),
        (["--reference", &wrong], "the built-in reference says `Escaped in 11 minute(s).`"),
        (["--generator", "echo 1 1 2 SS # {seed}"], "printed an invalid file"),
        (["--generator", "true {seed}"], "printed no case"),
        (["--generator", "false {seed}"], "exited with status 1"),
        (["--family", "spiral"], "two sides of at least 3"),
        (["--replay", "."], "there is no saved failure.in"),
    ] {
        let desk = Desk::new();
        let side = if args[0] == "--family" { "2" } else { "30" };
        let seed: &[_] = if args[0] == "--replay" { &[] } else { &["--seed", "1"] };
        let ran = dungeon_in(
            &desk.0,
            &[&["stress", "--max-side", side], &args[..], seed, &["--", &solver]].concat(),
        );
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{args:?}: {ran:?}");
        assert!(!ran.stdout.contains("alone"), "{ran:?}");
        let saved = fs::read_dir(desk.0.path().join("stress-failures")).into_iter().flatten();
        let saved: Vec<_> = saved.map(|entry| entry.unwrap().file_name()).collect();
        match args[0] {
            "--reference" => assert_eq!(saved, ["reference.in"]),
            "--generator" => assert_eq!(saved, ["generator.txt"]),
            _ => assert!(saved.is_empty()),
        }
    }
    let ran = dungeon_in(Desk::new().0.path(), &["stress", "--", "./missing"]);
    assert!(ran.status == 2 && ran.stderr.contains("cannot run ./missing"), "{ran:?}");
}

#[test]
#[ignore = "needs a C++ compiler with sanitizers"]
fn a_pass_with_undefined_behaviour_stays_a_pass_and_names_the_line() {
    let desk = Desk::new();
    desk.write("short.cpp", include_str!("../../solvers/slips/short-array.cpp"));
    let ran = desk.dungeon("stress --seed 1 --cases 3 --time 2m short.cpp");
    assert!(ran.status == 0 && ran.stdout.contains("it has undefined behaviour"), "{ran:?}");
    assert!(ran.stdout.contains("short.cpp:11: a write goes outside `g`"), "{ran:?}");
}
