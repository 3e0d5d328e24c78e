//! Each form in `inputs/` is read or refused as `docs/format.md` says.

use std::fs;
use std::path::PathBuf;

use crate::common::{Ran, dungeon, project};

fn inputs(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(project("crates/cli/tests/inputs").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().unwrap() == "in");
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

fn clean(extension: &str) -> String {
    fs::read_to_string(project("crates/cli/tests/inputs/clean").with_extension(extension)).unwrap()
}

/// Runs on the file by name and through a pipe, which must come to the same.
fn both_ways(args: &[&str], path: &PathBuf) -> Ran {
    let name = path.to_str().unwrap();
    let mut named = dungeon(&[args, &[name]].concat(), "");
    named.stderr = named.stderr.replace(name, "<stdin>");
    assert_eq!(dungeon(args, fs::read(path).unwrap()), named, "{name}");
    named
}

#[test]
fn accepted_forms_read_silently_like_the_clean_file() {
    for path in inputs("accept") {
        let silent = |stdout| Ran { status: 0, stdout, stderr: String::new() };
        assert_eq!(both_ways(&[], &path), silent(clean("ans")), "{path:?}");
        assert_eq!(both_ways(&["fmt"], &path), silent(clean("in")), "{path:?}");
    }
}

#[test]
fn doubtful_forms_are_read_with_one_warning() {
    let warnings = [
        "line 21, column 1: there is no closing '0 0 0' before the sample's output",
        "line 1, column 1: the header says 3 levels of 2 rows",
        "line 21, column 1: there is no closing '0 0 0'",
        "line 22, column 1: the text after '0 0 0' is ignored",
        "line 1, column 1: the text before the first header",
        "line 1, column 1: the text before the first header",
    ];
    assert_eq!(inputs("warn").len(), warnings.len());
    for (path, warning) in inputs("warn").iter().zip(warnings) {
        let answers =
            fs::read_to_string(path.with_extension("ans")).unwrap_or_else(|_| clean("ans"));
        let ran = both_ways(&[], path);
        assert_eq!((ran.status, &ran.stdout, ran.stderr.lines().count()), (0, &answers, 1));
        assert!(ran.stderr.starts_with(&format!("warning: <stdin>: {warning}")), "{ran:?}");
        assert_eq!(both_ways(&["-q"], path).stderr, "");
    }
}

/// Each faulty file, the line and column of its fault, and a part of the message.
const REFUSALS: [(&str, usize, usize, &str); 17] = [
    ("absurd-size", 4, 1, "at most 17179869184 cells"),
    ("case-count-first", 2, 5, "a fourth number"),
    ("cut-off", 8, 2, "ends inside the case"),
    ("ellipsis", 5, 2, "three dots"),
    ("long-row", 5, 4, "too long: expected 3 cells"),
    ("negative-side", 4, 3, "rows is negative"),
    ("no-exit", 4, 1, "no exit"),
    ("no-start", 4, 1, "no start"),
    ("overflowing-side", 4, 5, "columns is too large"),
    ("short-row", 6, 3, "expected 3 cells, found 2"),
    ("too-few-rows", 8, 1, "too few rows"),
    ("too-many-rows", 7, 1, "too many rows"),
    ("two-exits", 6, 2, "the first is at line 5, column 2"),
    ("two-numbers", 5, 1, "three numbers"),
    ("two-starts", 6, 1, "the first is at line 5, column 1"),
    ("unknown-cell", 5, 3, "found 'X'"),
    ("zero-side", 4, 1, "levels is zero"),
];

#[test]
fn faults_are_placed_named_and_quoted() {
    assert_eq!(inputs("refuse").len(), REFUSALS.len());
    for (path, (name, line, column, cause)) in inputs("refuse").iter().zip(REFUSALS) {
        let (case, before, after) = match name {
            "case-count-first" => (1, "", "Escaped in 1 minute(s).\n"),
            "cut-off" => (2, "Escaped in 1 minute(s).\n", ""),
            _ => (2, "Escaped in 1 minute(s).\n", "Trapped!\n"),
        };
        let ran = both_ways(&[], path);
        let text = fs::read_to_string(path).unwrap();
        assert_eq!((ran.status, ran.stdout.as_str()), (2, before), "{name}");
        assert!(
            ran.stderr.contains(&format!("line {line}, column {column}, case {case}: ")),
            "{ran:?}"
        );
        assert!(ran.stderr.contains(cause), "{ran:?}");
        assert!(
            ran.stderr.contains(&format!("| {}\n", text.lines().nth(line - 1).unwrap())),
            "{ran:?}"
        );
        let stdout = format!("{before}Invalid case.\n{after}");
        assert_eq!(both_ways(&["--keep-going"], path), Ran { stdout, ..ran });
    }
}

#[test]
fn a_fault_deep_in_a_large_file_keeps_its_place() {
    const COPIES: usize = 20_000;
    let filler = clean("in").replace("0 0 0\n", "").repeat(COPIES);
    let file = tempfile::NamedTempFile::new().unwrap();
    for (path, (_, line, column, _)) in inputs("refuse").iter().zip(REFUSALS).skip(3) {
        fs::write(&file, filler.clone() + &fs::read_to_string(path).unwrap()).unwrap();
        let ran = both_ways(&[], &file.path().to_owned());
        let place = format!(
            "line {}, column {column}, case {}: ",
            line + filler.lines().count(),
            3 * COPIES + 2
        );
        assert!(ran.stderr.contains(&place), "{}", ran.stderr);
        assert!(ran.stdout == clean("ans").repeat(COPIES) + "Escaped in 1 minute(s).\n");
    }
}

#[test]
fn the_wrong_kind_of_file_is_refused_and_an_empty_one_is_not() {
    let refusals: [(&[u8], &str); 5] = [
        (b"1,1,2\nSE\n", "line 1, column 1, case 1: expected a header"),
        (b"#include <cstdio>\nint main() {}\n", "is this the right file?"),
        (b"\x7fELF\x02\x01\x01\0", "binary data"),
        (b"S..\n..E\n", "found a row of cells"),
        (b"1 1 3\nS\x1b[2JE\n", "| S\\u{1b}[2JE\n"),
    ];
    for (text, message) in refusals {
        let ran = dungeon(&[], text);
        assert!(
            ran.status == 2 && ran.stderr.contains(message) && !ran.stderr.contains('\x1b'),
            "{ran:?}"
        );
    }
    let empty = dungeon(&[], "");
    assert!(
        empty.status == 0 && empty.stdout.is_empty() && empty.stderr.contains("no closing"),
        "{empty:?}"
    );
}

#[test]
fn text_without_a_case_is_refused_even_if_a_line_would_end_a_file() {
    for (text, line) in [
        ("START 2\nOO\nXO\n0 0 0\n1 1 1\nEND\n", 4),
        ("A title\n0 0 0\n", 2),
        ("0 0 0\n1 1 1\nEND\n", 2),
    ] {
        for args in [&[][..], &["fmt"], &["--keep-going"]] {
            let ran = dungeon(args, text);
            let error =
                format!("error: <stdin>: line {line}, column 1, case 1: there is text, but");
            assert!(ran.status == 2 && ran.stderr.starts_with(&error), "{args:?}: {ran:?}");
        }
        assert!(dungeon_core::parse(text).is_err());
        assert_eq!(dungeon(&["reference"], text).status, 2);
    }
    assert_eq!(dungeon(&["reference"], "0 0 0\r\n\r\n").status, 0);
    for text in ["0 0 0\n", "\u{feff}\r\n 0 0 0 \r\n\r\n\x1a"] {
        assert_eq!(dungeon(&[], text), Ran { status: 0, stdout: "".into(), stderr: "".into() });
    }
}

#[test]
fn only_the_canonical_form_is_valid() {
    for path in ["accept", "warn", "refuse"].into_iter().flat_map(inputs) {
        let ran = both_ways(&["validate"], &path);
        assert!(ran.status == 1 && ran.stderr.contains(", column "), "{path:?}: {ran:?}");
    }
    let long = format!("1 1 31\nS{}E\n\n0 0 0\n", ".".repeat(29));
    let status = |args: &[&str], text: &str| dungeon(&[&["validate"], args].concat(), text).status;
    for (protocol, statuses) in [
        (&[][..], [0, 1]),
        (&["--protocol", "kattis"], [42, 43]),
        (&["--protocol", "testlib"], [0, 3]),
    ] {
        assert_eq!([status(protocol, &clean("in")), status(protocol, &long)], statuses);
    }
    assert_eq!(
        ["none", "31", "30", "0"].map(|side| status(&["--max-side", side], &long)),
        [0, 0, 1, 2]
    );
    assert_eq!(status(&["--protocol", "kattis", "no-such-file"], ""), 2);
}
