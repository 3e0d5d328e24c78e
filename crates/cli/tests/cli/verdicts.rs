//! A verdict is earned, and `judge` neither loses nor leaks anything on the way to it.
#![cfg(unix)]

use std::fs;

use crate::common::{Ran, shell};
use crate::judge::{ESCAPED, Folder, TRAPPED, row_solver};

fn run(folder: &Folder, script: &str) -> Ran {
    shell(&folder.0, script)
}

/// A folder whose `tests` are so many copies of one test.
fn many_tests(count: usize) -> Folder {
    let folder = Folder(tempfile::tempdir().unwrap());
    (0..count).for_each(|number| folder.write(&format!("tests/{number}.in"), ESCAPED.0));
    folder
}

/// A script that counts its runs, and is wrong in every tenth.
const RACY: &str = "echo >> runs; sleep 0.02
if [ $(($(wc -l < runs) % 10)) = 0 ]; then echo 'Trapped!'; else \"$1\" reference; fi";

#[test]
fn a_failure_that_comes_only_sometimes_stands() {
    let folder = many_tests(30);
    folder.write("racy", RACY);
    let ran = run(&folder, "$0 judge -j2 --timeout 1m tests -- sh racy $0");
    assert!(ran.status == 1 && !ran.stdout.contains("alone"), "{ran:?}");
}

#[test]
fn a_replay_repeats_a_failure_as_often_as_its_rate_asks() {
    let folder = many_tests(0);
    folder.write("racy", RACY);
    folder.write("saved/failure.in", ESCAPED.0);
    let replay = "rm -f runs; $0 stress --timeout 1m --replay saved -- sh racy $0";
    assert_eq!((run(&folder, replay).status, folder.read("runs").len()), (0, 1));
    folder.write("saved/failure.json", r#"{"format_version": 1, "runs": 60, "failed_runs": 6}"#);
    assert_eq!((run(&folder, replay).status, folder.read("runs").len()), (1, 10));
}

#[test]
fn a_test_that_changes_or_goes_during_the_run_gives_no_verdict() {
    for (change, cause) in
        [("cp other tests/1.in", "was changed"), ("rm tests/1.in", "1.in: it has gone")]
    {
        let folder = many_tests(2);
        folder.write("other", &TRAPPED.0.repeat(2));
        let ran =
            run(&folder, &format!("$0 judge -j1 tests -- sh -c '{change}; \"$0\" reference' $0"));
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{ran:?}");
        assert!(!ran.stdout.contains("WA"), "{ran:?}");
    }
}

#[test]
fn every_report_gives_a_run_one_time() {
    let folder = many_tests(1);
    folder.write("dozy", "sleep 0.5; echo 0");
    let solver = &folder.json("tests -- sh dozy").1["solvers"][0];
    assert_eq!(solver["failure"]["seconds"], solver["runs"][0]["seconds"]);
}

#[test]
fn an_authors_folder_has_the_diagnosis_and_the_output_but_no_test_and_no_path() {
    let folder = many_tests(0);
    folder
        .write("class/ann/main.c", "#include <stdio.h>\nint main(void) { puts(\"Trapped!\"); }\n");
    let script = "$0 gen maze --size 9x9x9 --cases 5 --seed 1 -o hidden.in
        $0 judge $PWD/hidden.in $PWD/class/ann/main.c --out $PWD/out --shrink-time 5s";
    assert_eq!(run(&folder, script).status, 1);
    let own = "out/class/ann/main.c";
    let report = folder.read(&format!("{own}/report.txt"));
    assert!(report.starts_with("WA (wrong answer) on hidden.in\n"), "{report}");
    assert!(!report.contains(folder.0.path().to_str().unwrap()), "{report}");
    assert_eq!(folder.read(&format!("{own}/failure.out")), "Trapped!\n");
    let sizes = fs::read_dir(folder.0.path().join(own)).unwrap().map(|it| it.unwrap().metadata());
    assert!(sizes.map(Result::unwrap).all(|it| it.len() < 2000));

    folder.write("class/ann/main.c", &row_solver(""));
    folder.write("easy.in", ESCAPED.0);
    assert_eq!(folder.judge("easy.in class/ann/main.c --out out").status, 0);
    assert!(folder.read(&format!("{own}/report.txt")).contains("an earlier failure"));
}

#[test]
fn a_case_of_the_test_that_could_not_be_shrunk_is_withheld() {
    let folder = many_tests(0);
    let script = "$0 gen maze --size 9x9x9 --seed 1 -o hidden.in
        $0 judge hidden.in --out out --shrink-time 5s -- sh -c 'tee in >&2; cmp -s in hidden.in || \"$0\" in' $0
        ls out/*; cat out/*/report.txt";
    let printed = run(&folder, script).stdout;
    let saved = printed.split_once("Saved:").expect(&printed).1;
    assert!(!saved.contains("failure.in") && !saved.contains("#.#"), "{saved}");
    assert!(saved.contains("still holds a case of the test"), "{saved}");
}

#[test]
fn an_interrupt_starts_no_further_run_and_replaces_no_report() {
    let folder = many_tests(200);
    folder.write(
        "solver",
        "echo >> runs; [ -e stop ] && kill -TERM $(cat pid) && sleep 60; \"$1\" reference",
    );
    let judge = "sh -c 'echo $$ > pid; exec \"$0\" judge -j1 --timeout 1m tests --out out -- sh solver \"$0\"' $0";
    assert_eq!(run(&folder, &format!("{judge}; cp out/*/report.txt before")).status, 0);
    let ran = run(
        &folder,
        &format!("rm runs; touch stop; {judge}; echo $?; cmp before out/*/report.txt"),
    );
    assert!(ran.status == 0 && ran.stdout.ends_with("143\n"), "{ran:?}");
    assert_eq!(folder.read("runs").len(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn memory_does_not_grow_with_what_the_runs_print() {
    let folder = many_tests(150);
    folder.write("line", &"x".repeat(1 << 20));
    // The solver's parent is the supervisor, and that one's parent is `judge`.
    folder.write(
        "solver",
        "grep VmHWM /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/status > peak; cat line",
    );
    assert_eq!(folder.judge("-j1 tests -- sh solver").status, 1);
    let kibibytes: u64 = folder.read("peak").split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(kibibytes < 60_000, "{kibibytes}");
}

#[test]
fn a_file_that_is_no_baseline_is_refused_without_being_read_to_its_end() {
    let ran = run(&many_tests(0), "ulimit -v 2000000; yes | $0 bench --baseline /dev/stdin");
    assert!(ran.status == 2 && ran.stderr.contains("not a JSON report"), "{ran:?}");
}

#[test]
fn quiet_is_silent_and_a_group_may_have_any_name() {
    let folder = many_tests(1);
    folder.write("tests/0.ans", TRAPPED.1);
    assert!(run(&folder, "$0 audit tests").stderr.contains("stored answer"));
    assert_eq!(run(&folder, "$0 audit -q tests").stderr, "");
    assert_eq!(run(&folder, "$0 validate --protocol testlib --group check missing.in").status, 2);
}

/// Runs a subcommand that has its process id in the file `pid`.
fn with_pid(args: &str) -> String {
    format!("sh -c 'echo $$ > pid; exec \"$0\" {args}' $0")
}

#[test]
fn an_interrupt_while_a_failure_is_confirmed_leaves_no_pass() {
    let folder = many_tests(0);
    folder.write(
        "solver",
        "echo >> runs; case $(($(wc -l < runs))) in
        9) kill -KILL $$;; 10) kill -TERM $(cat pid); sleep 60;; *) \"$1\" reference;; esac",
    );
    let stress = with_pid("stress -j1 --cases 999 --timeout 1m --json -- sh solver \"$0\"");
    let printed = run(&folder, &format!("{stress}; true")).stdout;
    assert!(printed.contains("\"verdict\": null"), "{printed}");
}

#[test]
fn a_rate_that_was_measured_before_an_interrupt_is_saved() {
    let folder = many_tests(0);
    folder.write("file.in", &format!("1 1 9\nS.......E\n\n{}", ESCAPED.0));
    folder.write(
        "solver",
        "echo >> runs; cat > in; cmp -s in file.in || { kill -TERM $(cat pid); sleep 60; }
        [ $(($(wc -l < runs) % 2)) = 1 ] || \"$1\" reference in",
    );
    let shrink = with_pid("shrink file.in --timeout 1m --time 1h --out out -- sh solver \"$0\"");
    run(&folder, &format!("{shrink}; true"));
    assert!(folder.read("out/failure.json").contains("\"runs\":11,\"failed_runs\":6"));
}

#[test]
fn an_interrupt_ends_the_making_of_a_workload() {
    // Otherwise it goes on to the limit on a file's size, which is at least 400 MB.
    let script = "ulimit -f 800000; mkdir tmp
        TMPDIR=$PWD/tmp $0 bench --only maze --cases 99999999 &
        until ln $(find tmp -size +1000) workload; do sleep 0.01; done; kill $!; wait $!; echo $?";
    let folder = many_tests(0);
    assert_eq!(run(&folder, script).stdout, "143\n");
    assert!(folder.0.path().join("workload").metadata().unwrap().len() < 400_000_000);
}
