//! `dungeon judge` on a Kattis package.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::common::{PROGRAM, command, feed};
use crate::judge::{ESCAPED, Folder, TRAPPED, row_solver};

const MODERN: &str = "problem_format_version: 2025-09\nlimits: { time_resolution: 0.25 }\n";
const CUSTOM: &str = "validation: custom\n";

/// What a solver may do where it is trapped.
const SHOUTS: &str = "puts(\"TRAPPED!\"); continue";
const WALKS_THROUGH: &str = "rock = 0";

fn package(metadata: &str, submissions: &[(&str, &str)]) -> Folder {
    let folder = Folder::with_tests("dm/data");
    folder.write("dm/problem.yaml", metadata);
    folder.write("dm/data/invalid_input/1.in", "no case");
    folder.write("dm/submissions/rejected/.gitkeep", "");
    for (name, when_trapped) in [("accepted/right.c", "")].iter().chain(submissions) {
        folder.write(&format!("dm/submissions/{name}"), &row_solver(when_trapped));
    }
    folder
}

fn violations(report: &Value) -> Vec<&str> {
    report["solvers"].as_array().unwrap().iter().filter_map(|it| it["breach"].as_str()).collect()
}

fn busy_for(seconds: f64) -> String {
    format!("while (clock() < CLOCKS_PER_SEC * {seconds}) {{}}")
}

fn write_script(folder: &Folder, name: &str, lines: &str) {
    folder.write(name, &format!("#!/bin/sh\n{lines}\n"));
    fs::set_permissions(folder.0.path().join(name), PermissionsExt::from_mode(0o755)).unwrap();
}

/// The verdict of a solver of the user's on each test, in the order of the tests.
fn verdicts(folder: &Folder, when_trapped: &str) -> String {
    folder.write("mine.c", &row_solver(when_trapped));
    let (_, report) = folder.json("dm mine.c");
    let runs = report["solvers"][0]["runs"].as_array().unwrap();
    runs.iter().map(|run| run["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// With the package's own solvers and with the user's, nothing is judged and the cause is named.
fn assert_refused(folder: &Folder, cause: &str) {
    for arguments in ["dm", "dm dm/submissions/accepted/right.c"] {
        let ran = folder.judge(arguments);
        let is_refused = ran.status == 2 && ran.stdout.is_empty();
        assert!(is_refused && ran.stderr.contains(cause), "{cause}: {ran:?}");
    }
}

#[test]
fn submissions_that_do_as_their_folders_say_verify_it() {
    let submissions = [
        ("accepted/shouts.c", SHOUTS),
        ("wrong_answer/walks-through/main.c", WALKS_THROUGH),
        ("time_limit_exceeded/loops.c", "for (;;) clock()"),
        ("run_time_error/aborts.c", "abort()"),
    ];
    let folder = package(MODERN, &submissions);
    let (status, report) = folder.json("dm");
    assert_eq!((status, violations(&report)), (0, vec![]), "{report:#}");
    let limit = &report["time_limit"];
    assert_eq!((&limit["seconds"], &limit["suggested_seconds"]), (&json!(0.25), &json!(0.25)));
    assert_eq!(limit["fastest_too_slow"]["test"], "secret/2");
    let text = folder.judge("dm").stdout;
    assert!(
        text.contains("0.25 s: at least 2 times the first") && text.contains("5 of 5"),
        "{text}"
    );
}

#[test]
fn a_submission_that_does_something_else_is_a_finding() {
    for (name, when_trapped, violation) in [
        ("wrong_answer/a.c", "", "must get WA on some test, but never does"),
        ("wrong_answer/a.c", "abort()", "gets RTE on secret/2, but may only get AC or WA"),
        ("accepted/a.c", WALKS_THROUGH, "gets WA on secret/2, but may only get AC"),
        ("rejected/a.c", "nothing", "does not build"),
    ] {
        let (status, report) = package("", &[(name, when_trapped)]).json("dm");
        assert_eq!((status, violations(&report)), (1, vec![violation]), "{report:#}");
        assert_eq!(report["time_limit"]["suggested_seconds"], 1.0);
    }
}

#[test]
fn no_limit_fits_if_a_slow_solver_is_within_the_margin() {
    let metadata = "problem_format_version: 2025-09
limits: { time_resolution: 0.25, time_multipliers: { time_limit_to_tle: 10 } }";
    let folder = package(metadata, &[("time_limit_exceeded/a.c", &busy_for(0.4))]);
    let ran = folder.judge("dm");
    assert!(ran.status == 1 && ran.stdout.contains("none fits"), "{ran:?}");
}

#[test]
fn the_packages_own_rules_are_obeyed() {
    let folder =
        package(MODERN, &[("partial/a.c", WALKS_THROUGH), ("wrong_answer/b.c", "abort()")]);
    let ran = folder.judge("dm");
    assert!(ran.status == 2 && ran.stderr.contains("partial/a.c is in no folder"), "{ran:?}");
    let rules = |group| {
        let text = format!(
            "wrong_answer: {{ permitted: [AC, RTE], required: [RTE] }}
partial/{{a,b}}.c: {{ authors: A, {group}: {{ permitted: [AC] }} }}"
        );
        folder.write("dm/submissions/submissions.yaml", &text);
        folder.judge("dm").status
    };
    assert_eq!([rules("sample"), rules("secret/1*"), rules("secret")], [0, 0, 1]);
}

#[test]
fn a_faulty_package_is_an_error() {
    for (metadata, cause) in [
        ("limits: { time_limit: -1 }", "`limits: time_limit: -1` must be from"),
        ("limits: { time_multiplier: 0.5 }", "time_multiplier: 0.5` must be from 1"),
        ("limits: { time_multiplier: .nan }", "problem.yaml"),
        ("limits: { memory: 0 }", "problem.yaml"),
        ("- a list", "problem.yaml"),
        ("limits: [", "problem.yaml"),
    ] {
        assert_refused(&package(metadata, &[]), cause);
    }
}

#[test]
fn an_accepted_solver_over_the_stated_limit_still_gives_the_suggestion() {
    let metadata = "problem_format_version: 2025-09\nlimits: { time_limit: 0.25 }";
    let (status, report) = package(metadata, &[("accepted/slow.c", &busy_for(0.6))]).json("dm");
    assert_eq!(
        (status, violations(&report)),
        (1, vec!["gets TLE on secret/2, but may only get AC"])
    );
    assert_eq!(report["time_limit"]["suggested_seconds"], 2.0);
}

#[test]
fn its_files_are_obeyed_and_kept_and_an_idle_pattern_is_named() {
    let folder = package("", &[("wrong_answer/a.c", SHOUTS)]);
    folder.write("dm/data/testdata.yaml", "output_validator_flags: case_sensitive");
    folder.write("dm/submissions/submissions.yaml", "acepted/right.c: { required: [WA] }");
    let ran = folder.judge("dm");
    assert!(ran.status == 0 && ran.stderr.contains("`acepted/right.c`"), "{ran:?}");
    for file in ["problem.yaml", "submissions/submissions.yaml"] {
        assert_eq!(folder.judge(&format!("dm --export-csv dm/{file}")).status, 2);
    }
}

#[test]
fn what_may_change_a_verdict_and_is_not_obeyed_is_refused_by_name() {
    const RULES: &str = "submissions/submissions.yaml";
    for (file, text, cause) in [
        ("problem.yaml", "limits: { timelimit: 1 }", "`limits: timelimit: 1`"),
        ("problem.yaml", "limits: { time_multipliers: { ac_to_limit: 3 } }", "ac_to_limit"),
        ("problem.yaml", "limits: { compilation_time: 1 }", "compilation_time"),
        ("problem.yaml", "limts: { memory: 8 }", "limts"),
        ("problem.yaml", "time_limit: 1", "time_limit"),
        ("problem.yaml", "constants: { name: 30 }", "constants"),
        ("problem.yaml", "languages: [java]", "languages"),
        ("problem.yaml", "type: [scoring, multi-pass]", "multi-pass"),
        ("problem.yaml", "validation: custom interactive", "interactive"),
        ("problem.yaml", "problem_format_version: 2031-01", "2031-01"),
        ("problem.yaml", "validator_flags: float_tolerance 1", "float_tolerance"),
        ("problem.yaml", CUSTOM, "output_validators"),
        (RULES, "accepted/right.c: { language: cpp }", "language"),
        (RULES, "accepted: { entrypoint: Main }", "entrypoint"),
        (RULES, "accepted: { secret: { message: hello } }", "message"),
        (RULES, "accepted: { secret: { group: { required: [WA] } } }", "secret: group"),
        (RULES, "accepted: { permitted: [OK] }", "OK"),
        (RULES, "accepted: { permited: [WA] }", "permited"),
        ("data/secret/test_group.yaml", "args: [fast]", "args"),
        ("data/secret/2.yaml", "output_validator_args: [case_sensitiv]", "case_sensitiv"),
        ("data/testdata.yaml", "output_validator_flag: case_sensitive", "output_validator_flag"),
        ("data/testdata.yaml", "grading: custom", "grading"),
        ("data/testdata.yaml", "grader_flags: always_accept", "always_accept"),
        ("data/secret/2.files/map.txt", "", "2.files"),
        ("include/c/driver.c", "", "include"),
        ("static_validator/a.py", "", "static_validator"),
        ("domjudge-problem.ini", "special_compare = 'float'", "special_compare"),
        ("domjudge-problem.ini", "timelimit = soon", "domjudge-problem.ini"),
        (".timelimit", "0", ".timelimit"),
    ] {
        let folder = package("", &[]);
        folder.write(&format!("dm/{file}"), text);
        assert_refused(&folder, cause);
    }
}

#[test]
fn what_cannot_change_a_verdict_stays_silent() {
    let metadata = "problem_format_version: 2025-09
type: [pass-fail]
name: { en: Dungeon Master, pt-BR: Masmorra / Mestre }
license: cc by-sa
credits: { authors: [{ name: A, email: a@example.org }] }
embargo_until: 2030-01-01
keywords: [bfs]
languages: all
constants: {}
limits:
  time_multipliers:
  code: 128
  compilation_time: 60
  validation_time: 60";
    let folder = package(metadata, &[]);
    folder.write("dm/include/.gitkeep", "");
    folder.write("dm/domjudge-problem.ini", "; timelimit=0\nname=a: b\nspecial_run=''\n");
    folder.write("dm/data/testdata.yaml", "# nothing yet\n");
    folder.write("dm/data/secret/test_group.yaml", "args: []\ninput_validator_args: { a: [1] }");
    folder.write("dm/data/secret/2.yaml", "hint: look up\nfull_feedback: true");
    let rules = "accepted/: { authors: { name: A }, model_solution: true }";
    folder.write("dm/submissions/submissions.yaml", rules);
    let ran = folder.judge("dm");
    assert_eq!((ran.status, &*ran.stderr), (0, ""), "{ran:?}");
}

#[test]
fn only_sample_and_secret_are_tests_and_they_count_in_the_order_of_their_names() {
    let folder = package("", &[]);
    for stray in ["fuzz/1.in", "bad/1.in", "1.in", "secret/.old/1.in"] {
        folder.write(&format!("dm/data/{stray}"), "no case");
    }
    symlink("../sample", folder.0.path().join("dm/data/secret/linked")).unwrap();
    for arguments in ["dm", "dm dm/submissions/accepted/right.c"] {
        let (status, report) = folder.json(arguments);
        let names: Vec<_> =
            report["tests"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
        assert_eq!(names, ["sample/1", "secret/10", "secret/2", "secret/linked/1"]);
        assert_eq!(status, 0);
    }
    let data = folder.0.path().join("dm/data");
    fs::rename(data.join("secret"), data.join("secrets")).unwrap();
    assert_refused(&folder, "dm/data/secret");
}

#[test]
fn the_nearest_validator_flags_hold_for_a_test() {
    let folder = package(MODERN, &[]);
    for name in ["a/1", "a/2", "a/deep/3", "b/4"] {
        folder.write(&format!("dm/data/secret/{name}.in"), TRAPPED.0);
    }
    let [strict, lax] = ["[case_sensitive]", "[]"].map(|it| format!("output_validator_args: {it}"));
    folder.write("dm/data/sample/test_group.yaml", &strict);
    folder.write("dm/data/secret/a/test_group.yaml", &strict);
    folder.write("dm/data/secret/a/1.yaml", "hint: none");
    folder.write("dm/data/secret/a/2.yaml", &lax);
    assert_eq!(verdicts(&folder, SHOUTS), "AC AC AC PE AC PE AC");

    folder.write("dm/problem.yaml", "validator_flags: case_sensitive");
    assert_eq!(verdicts(&folder, SHOUTS), "AC AC PE PE PE PE PE");
}

#[test]
fn the_output_validator_decides_and_gets_what_the_format_promises() {
    let folder = package("validation: custom\nvalidator_flags: all", &[]);
    folder.write("dm/data/secret/testdata.yaml", "output_validator_flags: any thing");
    let run = r#"grep -q '^1 1 3' "$1" && echo > "$3"judgemessage.txt || exit 1
        [ "$4 $5 $6" = 'all any thing' ] && exit 42
        cmp -s - "$2" && exit 43 || exit 42"#;
    write_script(&folder, "dm/output_validators/contrary/run", run);
    assert_eq!(verdicts(&folder, WALKS_THROUGH), "WA AC AC");
    assert_eq!(verdicts(&folder, "abort()"), "WA AC RTE");
    let text = folder.judge("dm mine.c --out reports").stdout;
    assert!(text.contains("the output validator rejected") && !text.contains("Seen:"), "{text}");
    let (status, report) = folder.json("dm");
    assert_eq!(
        (status, violations(&report)),
        (1, vec!["gets WA on sample/1, but may only get AC"])
    );
    assert_eq!(folder.judge("dm --exact").status, 0);

    folder.write("dm/output_validators/second.c", "int main(void) { return 43; }");
    assert_refused(&folder, "expected 1 validator, found 2");
}

#[test]
fn the_format_says_whether_a_validator_is_used() {
    for (metadata, file, status) in [
        (MODERN, "output_validator/no.c", 1),
        (CUSTOM, "output_validators/no/no.c", 1),
        ("", "output_validators/no/no.c", 0),
    ] {
        let folder = package(metadata, &[]);
        folder.write(&format!("dm/{file}"), "int main(void) { return 43; }");
        let ran = folder.judge("dm");
        assert_eq!(
            (ran.status, ran.stderr.contains("is not run")),
            (status, status == 0),
            "{ran:?}"
        );
    }
}

#[test]
fn a_validator_that_fails_is_nobodys_verdict() {
    let metadata = "validation: custom\nlimits: { validation_time: 0.2, time_limit: 1 }";
    for (run, cause) in [
        ("echo no luck >&2", "exited with status 0: no luck"),
        ("kill -9 $$", "killed by signal 9"),
        ("while :; do :; done", "ran out of time"),
    ] {
        let folder = package(metadata, &[]);
        write_script(&folder, "dm/output_validators/v/run", run);
        for arguments in ["dm", "dm dm/submissions/accepted/right.c"] {
            let (status, report) = folder.json(arguments);
            let solver = &report["solvers"][0];
            assert_eq!((status, &solver["verdict"]), (2, &Value::Null), "{report:#}");
            let error = solver["error"].as_str().unwrap();
            assert!(error.contains("output_validators/v") && error.contains(cause), "{error}");
        }
    }
    let folder = package(CUSTOM, &[]);
    folder.write("dm/output_validators/v.c", "int main(void) { return nothing; }");
    assert_refused(&folder, "output_validators/v.c");
}

#[test]
fn the_manuals_validator_needs_no_dungeon_on_the_path() {
    let submissions = [("accepted/shouts.c", SHOUTS), ("wrong_answer/a.c", WALKS_THROUGH)];
    let folder = package(CUSTOM, &submissions);
    write_script(&folder, "dm/output_validators/dungeon/build", "");
    let run = r#"exec dungeon check --protocol kattis "$@""#;
    write_script(&folder, "dm/output_validators/dungeon/run", run);
    let path = std::env::var_os("PATH").unwrap();
    let others = std::env::split_paths(&path).filter(|it| !it.join("dungeon").exists());
    let mut judge = command(&["judge", "dm"]);
    judge.current_dir(&folder.0).env("PATH", std::env::join_paths(others).unwrap());
    let ran = feed(&mut judge, "");
    assert!(ran.status == 0 && ran.stdout.contains("3 of 3"), "{ran:?}");

    folder.write("dm/data/secret/testdata.yaml", "output_validator_flags: case_sensitive");
    assert_eq!(feed(&mut judge, "").status, 1);
}

#[test]
#[ignore = "needs Landlock"]
fn a_packages_programs_cannot_touch_the_users_files() {
    let folder = package(CUSTOM, &[]);
    folder.write("diary", "dear diary");
    let top = folder.0.path().display();
    let pry = format!("echo >> {top}/trace; cat {top}/diary >&2 && exit 1");
    let build = format!("{pry}\necho 'int main(void) {{ return 42; }}' > yes.c; cc -o yes yes.c");
    write_script(&folder, "dm/output_validators/built/build", &build);
    let run = format!("{pry}\necho junk > \"$1\"; exec \"$(dirname \"$0\")/yes\"");
    write_script(&folder, "dm/output_validators/built/run", &run);
    write_script(&folder, "dm/submissions/accepted/a.sh", &format!("{pry}\ntrue"));
    let ran = folder.judge("dm");
    assert!(ran.status == 0 && !folder.0.path().join("trace").exists(), "{ran:?}");
    assert_eq!(folder.read("dm/data/sample/1.in"), ESCAPED.0);

    fs::remove_dir_all(folder.0.path().join("dm/output_validators/built")).unwrap();
    write_script(&folder, "dm/output_validators/alone.sh", &format!("{pry}\nexit 42"));
    assert_eq!([folder.judge("dm").status, folder.judge("dm --no-sandbox").status], [0, 2]);
}

#[test]
fn domjudges_files_give_the_time_limit_unless_they_disagree() {
    for (file, text) in
        [(".timelimit", "0.25\n"), ("domjudge-problem.ini", "timelimit = '.25'\r\n")]
    {
        let folder = package("", &[]);
        folder.write(&format!("dm/{file}"), text);
        assert_eq!(folder.json("dm").1["time_limit"]["seconds"], 0.25);
        assert_eq!(verdicts(&folder, &busy_for(0.4)), "AC AC TLE");
        assert_eq!(folder.judge("dm mine.c --timeout 2s").status, 0);
        assert_eq!(folder.judge(&format!("dm --export-csv dm/{file}")).status, 2);
        folder.write("dm/problem.yaml", "limits: { time_limit: 3 }");
        assert_refused(&folder, file);
    }
}

#[test]
fn the_users_solvers_get_the_limit_that_the_submissions_give() {
    let folder = package(MODERN, &[]);
    assert_eq!(verdicts(&folder, &busy_for(0.4)), "AC AC TLE");
    folder.write("dm/submissions/accepted/slow.c", &row_solver(&busy_for(0.3)));
    assert_eq!(verdicts(&folder, &busy_for(0.4)), "AC AC AC");

    folder.write("dm/submissions/accepted/slow.c", "nothing");
    let ran = folder.judge("dm mine.c");
    assert!(ran.status == 2 && ran.stderr.contains("slow.c") && ran.stderr.contains("--timeout"));
    fs::remove_dir_all(folder.0.path().join("dm/submissions")).unwrap();
    assert_eq!(verdicts(&folder, &busy_for(0.4)), "AC AC AC");
}

#[test]
fn the_time_of_all_cores_counts() {
    let folder = package("limits: { time_limit: 0.5 }", &[]);
    let spin = busy_for(0.3);
    let in_two_processes = format!(
        "int fork(void), wait(int *), child = !fork(); {spin} if (child) _Exit(0); wait(0)"
    );
    assert_eq!(verdicts(&folder, &in_two_processes), "AC AC TLE");
}

#[test]
fn the_limits_on_output_and_code_hold_to_the_byte() {
    let folder = package("limits: { output: 1, code: 1 }", &[]);
    let pads_to = |bytes: usize| format!("printf(\"%*s\", {}, \"\")", bytes - TRAPPED.1.len());
    assert_eq!(verdicts(&folder, &pads_to(1 << 20)), "AC AC AC");
    assert_eq!(verdicts(&folder, &pads_to((1 << 20) + 1)), "AC AC OLE");
    for (bytes, verdict) in [(1024, "AC"), (1025, "CE")] {
        folder.write("mine.c", &format!("{:bytes$}", row_solver("")));
        assert_eq!(folder.json("dm mine.c").1["solvers"][0]["verdict"], verdict);
    }
    folder.write("dm/submissions/accepted/long.c", &folder.read("mine.c"));
    assert_eq!(violations(&folder.json("dm").1), ["does not build"]);

    folder.write("dm/data/secret/many.in", &("1 1 2\nSE\n\n".repeat(50_000) + "0 0 0\n"));
    assert_refused(&folder, "secret/many");
}

#[test]
fn a_stated_limit_without_its_margins_is_a_finding() {
    let metadata = "problem_format_version: 2025-09\nlimits: { time_limit: 0.5 }";
    for (name, seconds, status) in [
        ("accepted/a.c", 0.15, 0),
        ("accepted/a.c", 0.3, 1),
        ("time_limit_exceeded/a.c", 0.6, 1),
        ("time_limit_exceeded/a.c", 0.85, 0),
    ] {
        let folder = package(metadata, &[(name, &busy_for(seconds))]);
        let (found, report) = folder.json("dm");
        assert_eq!((found, violations(&report)), (status, vec![]), "{report:#}");
        assert_eq!(report["time_limit"]["has_margins"], status == 0);
        // The user's own limit is no fault of the package.
        assert_eq!(folder.judge("dm --timeout 500ms").status, 0);
    }
}

#[test]
fn a_solver_that_sleeps_for_ever_is_slow_enough() {
    let sleeps = "int pause(void); pause()";
    let (status, report) = package(MODERN, &[("time_limit_exceeded/a.c", sleeps)]).json("dm");
    assert_eq!((status, &report["time_limit"]["suggested_seconds"]), (0, &json!(0.25)));
}

#[test]
fn a_solver_may_bound_the_limit_from_both_sides() {
    let folder = package(MODERN, &[]);
    let text = row_solver("for (;;) clock()").replace("return 0", &busy_for(0.4));
    folder.write("dm/submissions/half/a.c", &text);
    let rules = "half: { sample: { permitted: [AC] }, secret: { required: [TLE] } }";
    folder.write("dm/submissions/submissions.yaml", rules);
    let (status, report) = folder.json("dm");
    assert_eq!((status, &report["time_limit"]["seconds"]), (0, &json!(1.0)), "{report:#}");
}

#[test]
fn a_scoring_package_is_verified_by_verdicts() {
    let folder = package("type: scoring", &[("partially_accepted/a.c", WALKS_THROUGH)]);
    folder.write("dm/data/testdata.yaml", "range: 0 100\ngrader_flags: accept_if_any_accepted");
    let ran = folder.judge("dm");
    assert!(ran.status == 0 && ran.stderr.contains("scores are not checked"), "{ran:?}");
    for (text, violation) in [
        (&*row_solver(""), "must get WA or TLE or RTE on some test, but never does"),
        ("int main(void) { return 0; }", "must get AC on some test, but never does"),
    ] {
        folder.write("dm/submissions/partially_accepted/a.c", text);
        let (status, report) = folder.json("dm");
        assert_eq!((status, violations(&report)), (1, vec![violation]));
    }
    // A validator may give less than the full score for an output that it accepts.
    folder.write("dm/problem.yaml", "type: scoring\nvalidation: custom score");
    folder.write("dm/output_validators/yes.c", "int main(void) { return 42; }");
    assert_eq!(folder.judge("dm").status, 0);

    let ran = package("", &[("partially_accepted/a.c", WALKS_THROUGH)]).judge("dm");
    assert!(ran.status == 2 && ran.stderr.contains("is in no folder"), "{ran:?}");
}

#[test]
fn each_entry_of_a_verdicts_folder_is_one_submission() {
    let submissions = [("accepted/two/main.c", ""), ("accepted/two/old.c", WALKS_THROUGH)];
    let folder = package("", &submissions);
    let (status, report) = folder.json("dm");
    let names: Vec<_> =
        report["solvers"].as_array().unwrap().iter().map(|it| &it["solver"]).collect();
    assert_eq!(names, ["dm/submissions/accepted/right.c", "dm/submissions/accepted/two"]);
    assert_eq!(status, 0);

    folder.write("dm/submissions/accepted/notes.md", "");
    let ran = folder.judge("dm");
    assert!(ran.status == 2 && ran.stderr.contains("notes.md"), "{ran:?}");
}

#[test]
fn two_packages_in_one_call_are_refused() {
    let [one, other] = [package("", &[]), package("", &[])];
    let ran = one.judge(&format!("dm {}/dm", other.0.path().display()));
    assert!(ran.status == 2 && ran.stderr.contains("one package at a time"), "{ran:?}");
    assert_eq!(one.judge(&format!("dm -- {PROGRAM}")).status, 0);
}
