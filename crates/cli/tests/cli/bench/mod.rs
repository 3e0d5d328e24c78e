//! `dungeon bench`, with real child processes. No test here depends on how fast anything is.
#![cfg(unix)]

mod against;
mod baseline;

use std::fs;
use std::process::Command;

use crate::common::{InTime, PROGRAM, Ran, dungeon_in, project};
use dungeon_generate::Family;
use serde_json::{Value, json};
use tempfile::TempDir;

const QUICK: [&str; 5] = ["bench", "--warmup", "0", "--runs", "2"];

/// A folder with the judges' sample in it.
struct Bench(TempDir);

impl Bench {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::copy(project("datasets/sample.in"), folder.path().join("a.in")).unwrap();
        Self(folder)
    }

    fn run(&self, args: &[&str]) -> Ran {
        dungeon_in(&self.0, &[&QUICK, args].concat())
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// The exit status and the JSON report.
    fn report(&self, args: &[&str]) -> (i32, Value) {
        let ran = self.run(&[args, &["--export-json", "-"]].concat());
        (ran.status, serde_json::from_str(&ran.stdout).expect(&ran.stderr))
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    items(list).map(|item| item[field].as_str().unwrap()).collect()
}

#[test]
fn the_standard_workloads_are_generated_and_every_run_is_reported() {
    let (status, report) = Bench::new().report(&["--cases", "3", "--threads", "1,2"]);
    assert_eq!((status, &report["format_version"], &report["seed"]), (0, &json!(1), &json!(532)));
    assert!(report["machine"]["cores"].as_u64() >= Some(1));
    let names = column(&report["workloads"], "name");
    assert_eq!(names, ["random", "mixed", "critical", "maze", "snake", "tiny"]);
    for workload in items(&report["workloads"]) {
        let solvers = column(&workload["results"], "solver");
        assert_eq!(solvers, ["dungeon", "dungeon -j1", "dungeon -j2", "reference"]);
        assert_eq!((&workload["cases"], items(&workload["read_seconds"]).count()), (&json!(3), 2));
        assert!(items(&workload["results"]).all(|result| items(&result["runs"]).count() == 2));

        let recipe: Vec<_> = workload["recipe"].as_str().unwrap().split(' ').skip(1).collect();
        assert_eq!(workload["bytes"], crate::common::dungeon(&recipe, "").stdout.len());
    }
}

#[test]
fn each_family_and_size_is_a_workload_and_three_sizes_give_growth() {
    let bench = Bench::new();
    let args = "--family maze --family open --size 3x3x3 --size 5x5x5 --size 9x9x9 --cases 2";
    let args: Vec<_> = args.split(' ').chain(["--export-svg", "a.svg"]).collect();
    let (status, report) = bench.report(&args);
    let names = column(&report["workloads"], "name");
    assert_eq!((status, names.len(), names[0], names[5]), (0, 6, "maze-3x3x3", "open-9x9x9"));
    assert_eq!(column(&report["growth"], "family"), ["maze", "maze", "open", "open"]);
    assert!(items(&report["overall"]).all(|solver| solver["mean_ratio"].as_f64() >= Some(1.0)));
    assert_eq!(bench.read("a.svg").matches("log-log").count(), 2);

    let (_, report) = bench.report(&["--family", "all", "--size", "5x5x5", "--cases", "1"]);
    let names = column(&report["workloads"], "name");
    assert!(names.len() == Family::ALL.len() - 1 && !names.contains(&"exhaustive-5x5x5"));
}

#[test]
fn a_solver_that_cannot_be_built_or_started_stops_no_other() {
    let bench = Bench::new();
    bench.write("broken.c", "int main( {");
    let (status, report) =
        bench.report(&["a.in", "--solver", "broken.c", "--solver", "x=./missing"]);
    assert_eq!(column(&report["workloads"][0]["results"], "verdict"), ["AC", "AC", "CE"]);
    assert_eq!((status, column(&report["not_run"], "solver")), (2, vec!["x"]));
}

#[test]
fn a_folder_stands_for_its_case_files_in_natural_order() {
    let bench = Bench::new();
    for name in ["10.in", "9.in.gz"] {
        dungeon_in(&bench.0, &["fmt", "a.in", "-o", name]);
    }
    assert_eq!(
        column(&bench.report(&["."]).1["workloads"], "name"),
        ["./9.in.gz", "./10.in", "./a.in"]
    );
}

#[test]
fn a_solver_that_fails_gets_a_verdict_and_no_time() {
    let flaky = format!("flaky=test -e ran && exit; touch ran; '{PROGRAM}'");
    let right = format!("right='{PROGRAM}' | sed 's/$/ /'");
    let bench = Bench::new();
    let mut args = vec!["a.in", "--timeout", "1s"];
    for solver in [
        "wrong=echo Trapped!; echo Trapped!",
        "wording=echo 11; echo trapped",
        "crash=echo oops >&2; exit 3",
        "hang=sleep 60",
        "flood=yes",
        &flaky,
        &right,
    ] {
        args.extend(["--solver", solver]);
    }
    let (status, report) = bench.report(&args);
    let results = &report["workloads"][0]["results"];
    assert_eq!(status, 1);
    assert_eq!(
        column(results, "verdict"),
        ["AC", "AC", "WA", "PE", "RTE", "TLE", "OLE", "WA", "AC"]
    );
    for result in items(results).filter(|result| result["verdict"] != "AC") {
        assert_eq!((&result["runs"], &result["summary"]), (&json!([]), &Value::Null));
    }
    assert_eq!(
        results[2]["failure"],
        "case 1: expected `Escaped in 11 minute(s).`, got `Trapped!` (in run 1 of 2)"
    );
    assert_eq!(results[4]["failure"], "exited with status 3: oops (in run 1 of 2)");
}

#[test]
fn solvers_get_the_canonical_form_of_any_readable_file() {
    let bench = Bench::new();
    bench.write("odd.in", bench.read("a.in").replace('\n', "\r\n").to_lowercase());
    dungeon_in(&bench.0, &["fmt", "a.in", "-o", "a.gz"]);
    let picky = format!("picky=cmp -s - a.in && '{PROGRAM}' a.in");
    let ran = bench.run(&["a.in", "odd.in", "a.gz", "--solver", &picky]);
    assert_eq!(ran.status, 0, "{ran:?}");
    assert!(ran.stderr.contains("odd.in, a.gz: the solvers get a plain copy"), "{ran:?}");
    assert_eq!(ran.stderr.matches("fewer than 3 runs").count(), 1);
}

#[test]
fn a_spoilt_answer_file_is_named_and_no_solver_is_blamed() {
    let bench = Bench::new();
    bench.write("a.ans", "Escaped in 11 minute(s).\nEscaped in 2 minute(s).\n");
    let ran = bench.run(&["a.in"]);
    assert!(ran.status == 0 && ran.stderr.contains("warning: a.ans: case 2:"), "{ran:?}");
}

#[test]
fn ours_can_be_left_out_and_the_limits_are_those_of_stress() {
    let bench = Bench::new();
    let spaced = format!("spaced='{PROGRAM}' | sed 's/$/ /'");
    for (flags, verdict) in [(&[][..], "AC"), (&["--exact"], "PE"), (&["--memory", "64K"], "MLE")] {
        let ran = bench
            .run(&[&["a.in", "--solver", &spaced, "--solvers-only", "--json"], flags].concat());
        let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
        assert_eq!(column(&report["workloads"][0]["results"], "verdict"), [verdict], "{flags:?}");
    }
}

#[test]
fn the_input_of_a_first_failure_is_kept_and_the_shrink_line_works() {
    let bench = Bench::new();
    let args = ["--only", "maze,tiny", "--solver", "lazy=echo Trapped! | cat", "--cases"];
    for (cases, input) in [("2", "maze.in"), ("2", "maze.in"), ("1", "maze-2.in")] {
        let (status, report) = bench.report(&[&args[..], &[cases]].concat());
        let [saved, later] = [0, 1].map(|index| &report["workloads"][index]["results"][2]["saved"]);
        let input = format!("bench-failures/{input}");
        assert_eq!((status, &saved["input"], later), (1, &json!(input), &Value::Null));
        assert_eq!(report["workloads"][0]["bytes"], bench.read(&input).len());
    }
    let text = bench.run(&["a.in", "--solver", args[3]]).stdout;
    let line = text.lines().find_map(|line| line.split_once("smallest case: ")).expect(&text).1;
    let shrunk =
        Command::new("sh").args(["-c", line]).current_dir(&bench.0).output_in_time().unwrap();
    assert_eq!(shrunk.status.code(), Some(1), "{shrunk:?}");
    assert_eq!(bench.read("stress-failures/failure.in"), "1 1 2\nSE\n\n0 0 0\n");
}

#[test]
fn an_interrupted_run_exports_what_had_finished_and_replaces_no_baseline() {
    let bench = Bench::new();
    bench.write("b.in", "1 1 3\nS.E\n\n0 0 0\n");
    // Once there is a file `pid`, it interrupts the benchmark when it is given `b.in`.
    let solver =
        format!("mine=cat >in; cmp -s in b.in && kill -INT $(cat pid) && sleep 60; '{PROGRAM}' in");
    let args = ["a.in", "b.in", "--solver", &solver, "--export-json"];
    assert_eq!(bench.run(&[&args[..], &["old.json"]].concat()).status, 0);
    let old = bench.read("old.json");
    for json in ["new.json", "old.json"] {
        let further =
            [json, "--baseline", "old.json", "--export-csv", "a.csv", "--export-svg", "a.svg"];
        let script = ["-c", "echo $$ >pid; exec \"$0\" \"$@\"", PROGRAM];
        let mut shell = Command::new("sh");
        let output = shell
            .args(script)
            .args(QUICK)
            .args(args)
            .args(further)
            .current_dir(&bench.0)
            .output_in_time();
        assert_eq!(output.unwrap().status.code(), None, "it dies of the signal");
    }
    let new: Value = serde_json::from_str(&bench.read("new.json")).unwrap();
    assert_eq!(
        (&new["interrupted"], column(&new["workloads"], "name")),
        (&json!(true), vec!["a.in"])
    );
    assert!(
        bench.read("a.csv").contains(",interrupted,")
            && bench.read("a.svg").contains("interrupted")
    );
    assert_eq!(bench.read("old.json"), old);
}

#[test]
fn names_stay_text_in_every_export() {
    let bench = Bench::new();
    let solver = "<b>&|,\"\u{1b}=false";
    let exports = ["--export-csv", "a.csv", "--export-markdown", "a.md", "--export-svg", "a.svg"];
    let ran = bench.run(&[&["a.in", "--solver", solver][..], &exports].concat());
    assert_eq!(ran.status, 1);
    assert!(ran.stdout.contains(r#"<b>&|,"\u{1b} is not ranked: RTE"#), "{}", ran.stdout);
    assert!(bench.read("a.md").contains(r#"| \<b\>\&\|,"\\u{1b} | RTE |"#));
    assert!(bench.read("a.svg").contains(r#">&lt;b&gt;&amp;|,"\u{1b}</text>"#));

    let table = bench.read("a.csv");
    let rows: Vec<_> = csv::Reader::from_reader(table.as_bytes()).into_records().collect();
    let [fastest, _, failed] = &rows[..] else { panic!("{table}") };
    let (fastest, failed) = (fastest.as_ref().unwrap(), failed.as_ref().unwrap());
    assert_eq!([&fastest[5], &fastest[fastest.len() - 1]], ["AC", "1"]);
    assert_eq!([&failed[4], &failed[5], &failed[6]], ["<b>&|,\"\u{1b}", "RTE", ""]);
}

#[test]
fn an_error_is_not_a_verdict() {
    let bench = Bench::new();
    bench.write("bad.in", "1 1 3\nS?E\n");
    for (args, cause) in [
        (&["missing.in"][..], "cannot open missing.in"),
        (&["bad.in"], "bad.in: line 2"),
        (&["a.in", "--solver", "./a.out"], "NAME=COMMAND"),
        (&["a.in", "--solver", "x=./missing"], "cannot run"),
        (&["a.in", "--solver", "dungeon=cat"], "two solvers are named"),
        (&["a.in", "--large"], "cannot be used with"),
        (&["a.in", "--baseline", "a.in"], "not a JSON report"),
        (&["a.in", "--export-csv", "a.in"], "also an input"),
        (&["a.in", "--export-csv", "x", "--export-svg", "./x"], "cannot share a file"),
        (&["a.in", "--export-json", "no/folder"], "cannot write"),
        (&["--only", "mace"], "maze"),
        (&["--against", "x=cat"], "--solver"),
        (&["--solver", "x=cat", "--solver", "y=cat", "--against", "z=cat"], "not 2 with 1"),
        (&["a.in", "--solver", "x=./missing", "--against", "z=./missing"], "cannot run"),
        (&["a.in", "--tolerance", "5%"], "--baseline"),
    ] {
        let ran = bench.run(args);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{args:?}: {ran:?}");
    }
    assert_eq!(fs::read_dir(&bench.0).unwrap().count(), 2);
}
