//! `dungeon suite` and `dungeon audit`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{dungeon, dungeon_in};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.retain(|path| path.extension().unwrap() == extension);
    paths.sort();
    paths
}

#[test]
fn the_suite_is_valid_rightly_answered_and_catches_everything() {
    let folder = TempDir::new().unwrap();
    assert_eq!(dungeon_in(&folder, &["suite", "."]).status, 0);
    let inputs = ["data/sample", "data/secret"].map(|it| files(&folder.path().join(it), "in"));
    assert_eq!(inputs[0].len(), 1);
    let mut all = Vec::new();
    for path in inputs.concat() {
        let input = fs::read(&path).unwrap();
        assert_eq!(dungeon(&["validate"], &input).status, 0, "{path:?}");
        let answers = fs::read_to_string(path.with_extension("ans")).unwrap();
        assert_eq!(dungeon(&[], &input).stdout, answers, "{path:?}");
        all.extend(input);
    }
    assert!((2 << 20..5 << 20).contains(&all.len()));
    let hash: String = Sha256::digest(&all)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hash, "a7f3b13ae2e189a4", "a seed must keep giving the same suite");

    fs::create_dir(folder.path().join("data/invalid_input")).unwrap();
    fs::write(folder.path().join("data/invalid_input/1.in"), "1 1 2\nSS\n").unwrap();
    let audit = dungeon_in(&folder, &["audit", "data"]);
    assert!(audit.status == 0 && !audit.stdout.contains("Missed"), "{audit:?}");
    assert!(audit.stdout.contains("Longest routes\n  10,864 minutes"));
}

#[test]
fn a_smaller_suite_in_the_oj_layout_passes_an_audit_at_its_own_limit() {
    let folder = TempDir::new().unwrap();
    let ran = dungeon_in(&folder, &["suite", ".", "--layout", "oj", "--max-side", "10"]);
    assert!(ran.stdout.contains("too short to show: capped-distance"), "{ran:?}");
    let test = folder.path().join("test");
    assert_eq!(files(&test, "in").len(), files(&test, "out").len());
    assert_eq!(dungeon_in(&folder, &["audit", "test", "--max-side", "10"]).status, 0);
    assert_eq!(dungeon_in(&folder, &["audit", "test"]).status, 1);
}

#[test]
fn a_suite_replaces_nothing() {
    let folder = TempDir::new().unwrap();
    let suite = |seed| dungeon_in(&folder, &["suite", ".", "--max-side", "4", "--seed", seed]);
    let contents = || -> Vec<_> {
        let inputs = files(&folder.path().join("data/secret"), "in");
        inputs.iter().map(|path| fs::read(path).unwrap()).collect()
    };
    assert_eq!([suite("1").status, suite("1").status], [0, 0]);
    let before = contents();
    let other = suite("2");
    assert!(other.status == 2 && other.stderr.contains("refusing to replace"), "{other:?}");
    assert!(contents() == before);
}

#[test]
fn an_audit_of_a_weak_set_gives_its_statistics_and_what_it_misses() {
    let ran = dungeon(&["audit"], "1 1 3 S.E  1 2 2 #S E#  1 1 3 S.E  2 1 1 S E  0 0 0");
    let statistics = "\
4 cases in 1 file
  sizes          2x1x1 to 1x2x2
  largest        4 cells (<stdin>, case 2)
  longest sides  L 2, R 2, C 3
  longest file   4 cases
  trapped        1 (25.0%)
  duplicates     1
                 <stdin>, case 3 repeats <stdin>, case 1

Longest routes
  2 minutes  <stdin>, case 1
";
    assert!(ran.status == 1 && ran.stdout.starts_with(statistics), "{ran:?}");
    let (caught, missed) = ran.stdout.split_once("Missed").unwrap();
    assert!(caught.contains("rows-wrap        <stdin>, case 2\n"), "{caught}");
    assert!(missed.contains("unsigned-8-bit") && missed.contains("no-up"), "{missed}");
}

#[test]
fn state_is_not_carried_from_one_file_to_the_next() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("one.in"), "1 1 2 SE 0 0 0").unwrap();
    fs::write(folder.path().join("two.in"), "1 1 2 SE 1 1 2 SE 0 0 0").unwrap();
    let misses_stale_marks = |files: &[&str]| {
        let report = dungeon_in(&folder, &[&["audit"], files].concat()).stdout;
        report.split_once("Missed").unwrap().1.contains("stale-marks")
    };
    assert!(misses_stale_marks(&["one.in", "one.in"]));
    assert!(!misses_stale_marks(&["two.in"]));
}

#[test]
fn cases_too_large_to_try_miss_nothing() {
    let large = dungeon(&["gen", "open", "--size", "1x3000x3000", "--seed", "1"], "").stdout;
    let ran = dungeon(&["audit"], &large);
    assert!(ran.status == 2 && ran.stderr.contains("no mistake was tried"), "{ran:?}");
    assert!(ran.stdout.contains("not tried      1 case") && !ran.stdout.contains("Missed"));
    let ran = dungeon(&["audit"], format!("1 1 2 SE\n{large}"));
    assert!(ran.status == 1 && ran.stdout.contains("in the cases that were tried"), "{ran:?}");
}

#[test]
fn a_bounded_suite_keeps_its_bounds_and_names_what_it_misses() {
    for (cases, cells, missed) in [
        ("5", "8192", &[][..]),
        ("2", "4096", &[]),
        ("1", "4096", &["stale-queue", "stale-marks", "stale-cells", "stale-grid", "one-case"]),
        ("9", "1000", &["short-queue", "short-ring", "capped-distance"]),
    ] {
        let folder = TempDir::new().unwrap();
        let run = |line: String| dungeon_in(&folder, &line.split(' ').collect::<Vec<_>>());
        let json = |line| serde_json::from_str::<Value>(&run(line).stdout).unwrap();
        let bounds = format!("--max-side 16 --max-cases {cases} --max-total-cells {cells}");
        let suite = json(format!("suite . --json {bounds}"));
        assert!(suite["files"].as_array().unwrap().len() <= 60);
        assert_eq!(suite["beyond_bounds"], json!(missed), "{bounds}");
        assert_eq!(run(format!("validate . {bounds}")).status, 0);
        let audit = json("audit . --json --max-side 16".into());
        let found =
            audit["mistakes"].as_array().unwrap().iter().filter(|it| it["result"] != "caught");
        assert_eq!(found.map(|it| it["name"].as_str().unwrap()).collect::<Vec<_>>(), missed);
    }
}

#[test]
fn an_audit_names_its_extreme_cases_and_a_spoilt_answer() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("t.in"), "1 1 2 SE  1 1 4 S..E  1 2 6 SE.... ...... 0 0 0")
        .unwrap();
    fs::write(folder.path().join("t.ans"), "Trapped!\n").unwrap();
    let ran = dungeon_in(&folder, &["audit", "--json", "t.in"]);
    assert!(ran.stderr.contains("t.ans: case 1"), "{ran:?}");
    let audit: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(audit["largest"], json!({"file": "t.in", "case": 3, "size": [1, 2, 6]}));
    assert_eq!(audit["longest_route"], json!({"file": "t.in", "case": 2, "minutes": 3}));
    let cells = json!([{"from": 1, "to": 9, "cases": 2}, {"from": 10, "to": 99, "cases": 1}]);
    assert_eq!(audit["cells"], cells);
}
