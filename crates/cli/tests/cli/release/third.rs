//! The files of commit a1f1a79.
#![cfg(unix)]

use super::stored::{Release, assert_keeps_fields, json};
use crate::common::{PROGRAM, dungeon_in};

const RELEASE: Release = Release("a1f1a79");

fn assert_keeps_values(name: &str, new: &str) {
    let new = json(new);
    for (field, old) in json(&RELEASE.text(name)).as_object().unwrap() {
        assert_eq!(&new[field], old, "{name}: {field}");
    }
}

#[test]
fn the_json_of_audit_validate_and_suite_keeps_its_values() {
    assert_keeps_values("audit.json", &RELEASE.run("audit --json pack/data", &[]).stdout);
    let validated = RELEASE.run("validate --json --max-side 3 pack/data", &[]);
    assert_keeps_values("validate.json", &validated.stdout);
    let folder = tempfile::tempdir().unwrap();
    let suite = dungeon_in(&folder, &["suite", "s", "--max-side", "2", "--json"]);
    assert_keeps_values("suite.json", &suite.stdout);
}

#[test]
fn the_reports_of_judge_keep_their_fields_and_its_folders_replay() {
    let folder = tempfile::tempdir().unwrap();
    let package = RELEASE.path("pack").display().to_string();
    let args = ["judge", &package, "--json", "--export-csv", "new.csv", "--out", "reports"];
    let ran = dungeon_in(&folder, &args);
    assert_keeps_fields(&json(&RELEASE.text("judge.json")), &json(&ran.stdout), "");
    let csv = std::fs::read_to_string(folder.path().join("new.csv")).unwrap();
    assert_eq!(csv.lines().next(), RELEASE.text("judge.csv").lines().next());

    let replayed = RELEASE.run("stress --replay reports --", &[PROGRAM, "reference"]);
    assert_eq!((replayed.status, replayed.stdout.matches(".in: AC").count()), (0, 2));
}
