//! Solvers that hang, flood, crash, litter or waver.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use serde_json::json;

use super::*;
use crate::common::{InTime, finish, wait_until};

const STRESS: &str = "stress --seed 1 --cases 20000";

#[test]
fn each_bad_ending_has_its_verdict_and_shrinks() {
    for (flaw, verdict, cells) in [
        ("flood", "OLE", 4),
        ("binary", "WA", 4),
        ("deaf", "WA", 2),
        ("panic", "RTE", 3),
        ("abort", "RTE", 3),
        ("hog", "MLE", 4),
    ] {
        let report = Desk::new().report(&format!("{STRESS} --timeout 20s --memory 32M"), flaw);
        let failure = &report["failure"];
        assert_eq!(
            (&failure["verdict"], &failure["cells"]),
            (&json!(verdict), &json!(cells)),
            "{flaw}"
        );
        assert_eq!(failure["hints"], json!([]), "{flaw}");
    }
}

#[test]
fn a_hang_is_found_and_shrunk_even_if_it_takes_two_cases() {
    let check = |flaw, cases: u64| {
        let failure = &Desk::new().report(&format!("{STRESS} --timeout 400ms"), flaw)["failure"];
        assert_eq!(
            (&failure["verdict"], &failure["cases"]),
            (&json!("TLE"), &json!(cases)),
            "{flaw}"
        );
        assert!(failure["stderr"].as_str().unwrap().len() <= 2048);
    };
    std::thread::scope(|scope| {
        scope.spawn(|| check("hang", 1));
        scope.spawn(|| check("flood-stderr", 1));
        check("hang-after-escape", 2);
    });
}

#[test]
fn a_crash_shows_its_cause_and_binary_output_stays_text() {
    let screen = |flaw| Desk::new().run(STRESS, flaw).stdout;
    assert!(screen("abort").contains("was killed by signal 6 (SIGABRT)"));
    let panic = screen("panic");
    assert!(panic.contains("exited with status 101") && panic.contains("  stderr  "), "{panic}");
    let binary = screen("binary");
    assert!(binary.contains(r"actual    \xff\u{0}\u{1b}[2J"), "{binary}");
}

#[test]
fn a_solver_that_fails_only_sometimes_is_said_to() {
    let screen = Desk::new().run(&format!("{STRESS} -j 1"), "every-other-run counter").stdout;
    assert!(screen.contains("to 1 case (4 cells,"), "{screen}");
    assert!(screen.contains("The solver fails only sometimes"), "{screen}");
}

#[test]
fn a_slow_solver_is_not_blamed_for_a_large_batch() {
    // It takes 60 ms for a large case, so no whole file of those fits in the timeout.
    let report = Desk::new().report("stress --seed 1 --time 2s --timeout 400ms", "slow");
    assert_eq!(report["verdict"], "AC");
}

#[test]
fn one_stall_is_not_blamed_and_neither_is_a_pause_within_the_wall_limit() {
    for pause in ["mkdir first 2> /dev/null && sleep 60", "sleep 1.2"] {
        let solver = format!("{pause}; exec \"$0\"");
        let args =
            ["stress", "--cases", "1", "--timeout", "1s", "--", "sh", "-c", &solver, PROGRAM];
        let ran = dungeon_in(Desk::new().0.path(), &args);
        assert!(ran.stdout.starts_with("AC (accepted): 1 case passed"), "{ran:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_for_a_core_does_not_count() {
    // The solver needs a quarter of its time, and shares one core with fifteen busy loops.
    let desk = Desk::new();
    let spin = "while (clock() < CLOCKS_PER_SEC / 20) {}";
    desk.write(
        "spin.c",
        &format!(
            "#include <stdio.h>\n#include <time.h>\nint main(void) {{ {spin} puts(\"Trapped!\"); }}"
        ),
    );
    desk.write("test.in", "1 1 3\nS#E\n\n0 0 0\n");
    let script = "cc spin.c && taskset -pc $(cut -d' ' -f39 /proc/$$/stat) $$ > /dev/null || exit 9
        for _ in $(seq 15); do timeout 60 sh -c 'while :; do :; done' & loops=\"$loops $!\"; done
        \"$0\" judge test.in --timeout 200ms -- ./a.out; status=$?; kill $loops; exit $status";
    let shell =
        Command::new("sh").args(["-c", script, PROGRAM]).current_dir(&desk.0).output_in_time();
    let ran = Ran::from(shell.unwrap());
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
fn runs_that_clash_over_a_file_go_on_one_at_a_time() {
    let ran = Desk::new().script("--cases 64 -j 4", "cat > tmp; sleep 0.05; \"$0\" < tmp");
    assert!(ran.status == 0 && ran.stdout.contains("one process at a time"), "{ran:?}");
}

fn any_is_alive(ids: &str) -> bool {
    assert!(!ids.is_empty());
    let exists =
        |id| Command::new("sh").args(["-c", "kill -0 $0", id]).stderr(Stdio::null()).status();
    ids.lines().any(|id| exists(id).unwrap().success())
}

#[test]
#[cfg(target_os = "linux")]
fn children_that_leave_the_process_group_are_killed() {
    let desk = Desk::new();
    assert_eq!(desk.report("stress --seed 1 --cases 50", "children ids")["verdict"], "AC");
    assert!(!any_is_alive(&desk.read("ids")));
}

#[test]
fn nothing_outlives_an_interrupt_or_a_kill() {
    for (name, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
        let desk = Desk::new();
        desk.write("ids", "");
        let solver = "sleep 60 & echo $! >> ids; echo $$ >> ids; wait";
        let mut command = crate::common::command(&[
            "stress",
            "--seed",
            "1",
            "--timeout",
            "1m",
            "--",
            "sh",
            "-c",
            solver,
        ]);
        let stress = command.current_dir(&desk.0).env("TMPDIR", desk.0.path()).spawn().unwrap();
        wait_until(|| desk.read("ids").lines().count() >= 2);
        let kill = format!("kill -{name} {}", stress.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        // The supervisors share its standard error, so this waits for them too.
        assert_eq!(finish(stress).status.signal(), Some(number));
        assert!(!any_is_alive(&desk.read("ids")), "{name}");
        assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 1, "temporary files are left");
    }
}
