//! `dungeon check`, plain and under both protocols.

use std::fs;

use crate::common::{Ran, command, dungeon_in, feed};
use tempfile::TempDir;

const INPUT: &str = "1 1 3\nS.E\n\n1 1 3\nS#E\n\n0 0 0\n";
const RIGHT: &str = "Escaped in 2 minute(s).\nTrapped!\n";
const WRONG: &str = "Escaped in 2 minute(s).\nEscaped in 2 minute(s).\n";
const MISWORDED: &str = "Escaped in 2 minutes.\nTrapped!\n";

/// Runs `dungeon check ARGS` among the files `in`, `out` and `ans`, with `out` on standard input.
fn check(args: &str, output: &str, answers: &str) -> (Ran, TempDir) {
    let folder = TempDir::new().unwrap();
    for (name, text) in [("in", INPUT), ("out", output), ("ans", answers)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let args: Vec<_> = ["check"].into_iter().chain(args.split(' ')).collect();
    (feed(command(&args).current_dir(&folder), output), folder)
}

#[test]
fn each_protocol_has_its_statuses() {
    let crlf = RIGHT.replace('\n', "\r\n");
    for (args, statuses) in [
        ("in out", [0, 0, 1, 1]),
        ("in - ans", [0, 0, 1, 1]),
        ("--exact in out", [0, 1, 1, 1]),
        ("--protocol testlib in out ans", [0, 0, 1, 2]),
        ("--protocol kattis in ans .", [42, 42, 43, 43]),
    ] {
        let status = |output| check(args, output, RIGHT).0.status;
        assert_eq!([RIGHT, &crlf, WRONG, MISWORDED].map(status), statuses, "{args}");
    }
}

#[test]
fn the_first_wrong_case_is_named() {
    let message = "\
WA (wrong answer) in case 2
  expected  Trapped!
  actual    Escaped in 2 minute(s).
";
    assert_eq!(check("in out", WRONG, "").0.stdout, message);
    assert_eq!(check("--protocol testlib in out ans", WRONG, RIGHT).0.stderr, message);
    let (_, feedback) = check("--protocol kattis in ans .", WRONG, RIGHT);
    assert_eq!(fs::read_to_string(feedback.path().join("judgemessage.txt")).unwrap(), message);
    let surplus = check("in out", &RIGHT.repeat(2), "").0.stdout;
    assert!(surplus.starts_with("WA (wrong answer) after all 2 cases"), "{surplus}");
}

#[test]
fn a_bad_answer_file_is_the_checkers_own_failure() {
    for (answers, cause) in [
        (WRONG, "ans is wrong in case 2"),
        (MISWORDED, "ans is wrong in case 1: it says `Escaped in 2 minutes.`"),
        ("", "ans has no answer for case 1"),
        (&RIGHT.repeat(2), "ans has more answers than the 2 cases"),
    ] {
        for (args, status) in [
            ("in out ans", 2),
            ("--protocol testlib in out ans", 3),
            ("--protocol kattis in ans .", 2),
        ] {
            let (ran, _) = check(args, RIGHT, answers);
            assert!(ran.status == status && ran.stderr.contains(cause), "{args}: {ran:?}");
        }
    }
    assert_eq!(check("--protocol testlib missing out ans", RIGHT, RIGHT).0.status, 3);
    assert_eq!(check("- -", RIGHT, RIGHT).0.status, 2);
}

#[test]
fn a_late_mistake_in_a_long_output_is_found_and_archives_are_read() {
    let folder = TempDir::new().unwrap();
    let input = "1 1 3\nS#E\n\n".repeat(300_000) + "0 0 0\n";
    fs::write(folder.path().join("in"), input).unwrap();
    fs::write(folder.path().join("out"), "Trapped!\n".repeat(299_999)).unwrap();
    for archive in ["ans.gz", "ans.zst"] {
        assert_eq!(dungeon_in(&folder, &["solve", "in", "-o", archive]).status, 0);
        assert_eq!(dungeon_in(&folder, &["check", "in", archive]).status, 0);
    }
    let ran = dungeon_in(&folder, &["check", "in", "out", "ans.gz"]);
    assert!(ran.stdout.starts_with("WA (wrong answer) in case 300000\n"), "{ran:?}");
}

#[test]
fn a_closed_pipe_does_not_hide_a_finding() {
    let (_, folder) = check("in out", WRONG, "");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = feed(command(&["check", "in", "out"]).current_dir(&folder).stdout(writer), "");
    assert_eq!((ran.status, ran.stderr.as_str()), (1, ""));
}

#[test]
fn each_protocol_has_its_own_rule() {
    let outputs = [
        "\u{feff}Escaped in 2 minute(s).\nTrapped!\n",
        "Escaped in 2 minute(s).\nTrapped!\n\x1a",
        "ESCAPED IN 2 MINUTE(S).\ntrapped!\n",
        " Escaped\nin\x0b2\n\nminute(s). Trapped!",
        "Escaped in 2 minute(s).Trapped!",
        "Escaped in 02 minute(s).\nTrapped!\n",
    ];
    for (args, statuses) in [
        ("in out ans", [0, 0, 1, 1, 1, 1]),
        ("in out ans --exact", [1; 6]),
        ("--protocol testlib in out ans", [0, 2, 2, 1, 2, 2]),
        ("--protocol kattis in ans .", [43, 43, 42, 42, 43, 43]),
        ("--protocol kattis in ans . float_tolerance 1e-6", [43, 43, 42, 42, 43, 43]),
        ("--protocol kattis in ans . case_sensitive", [43, 43, 43, 42, 43, 43]),
        ("--protocol kattis in ans . space_change_sensitive", [43, 43, 42, 43, 43, 43]),
        ("--protocol kattis in ans . --exact", [43; 6]),
    ] {
        assert_eq!(outputs.map(|output| check(args, output, RIGHT).0.status), statuses, "{args}");
    }
    for answers in &outputs[..2] {
        assert_eq!(check("in out ans", RIGHT, answers).0.status, 0, "{answers:?}");
    }
}

#[test]
fn invisible_characters_and_stray_text_are_shown() {
    let shown = |output: &str| check("--exact in out", output, "").0.stdout;
    assert!(shown(&format!("\u{feff}{RIGHT}")).contains("actual    \\u{feff}Escaped"));
    assert!(!shown(&format!("{RIGHT}\x1a")).contains("Prompts"));
    assert!(shown(&RIGHT.replace(' ', "\u{a0}")).contains("Escaped\\u{a0}in"));
    let report = shown(&format!("Ready\n{RIGHT}"));
    assert!(
        report.contains("not an answer: `Ready`\nThe answers are right without it"),
        "{report}"
    );
}

#[test]
fn testlib_gets_its_report_file() {
    let report = |args: &str, output| {
        let args = format!("--protocol testlib --testset tests --group 1 {args}");
        let (ran, folder) = check(&args, output, RIGHT);
        (ran.status, fs::read_to_string(folder.path().join("report")).unwrap())
    };
    assert_eq!(report("in out ans report", RIGHT), (0, "AC (accepted): 2 cases\n".into()));
    for (args, output, status, part) in [
        ("in out ans report -appes", RIGHT, 0, "<result outcome = \"accepted\">AC"),
        ("in out ans report -APPES", "<&", 1, "actual    &lt;&amp;</result>"),
        ("in missing ans report -appes", RIGHT, 2, "\"presentation-error\">PE"),
        ("missing missing ans report -appes", RIGHT, 3, "\"fail\">cannot open missing"),
    ] {
        let found = report(args, output);
        assert!(found.0 == status && found.1.contains(part), "{args}: {found:?}");
    }
    for args in ["in out ans report more", "in out ans no/report", "in", "in out --nonsense"] {
        assert_eq!(
            check(&format!("--protocol testlib {args}"), RIGHT, RIGHT).0.status,
            3,
            "{args}"
        );
    }
}

#[test]
fn all_counts_each_kind_of_case_and_lists_the_first_twenty() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("in"), "1 1 3\nS#E\n\n".repeat(30) + "0 0 0\n").unwrap();
    let output = "Trapped!\nEscaped in 2 minute(s).\ndebug\nTrapped!\ntrapped\nTrapped!\n";
    fs::write(folder.path().join("out"), output).unwrap();
    let ran = dungeon_in(&folder, &["check", "--all", "in", "out"]);
    assert!(ran.status == 1 && ran.stdout.starts_with("WA (wrong answer) in case 2\n"), "{ran:?}");
    assert!(
        ran.stdout.contains("30 cases: 3 right, 1 wrong, 1 misworded, 25 missing\n"),
        "{ran:?}"
    );
    assert!(ran.stdout.matches("1x1x3").count() == 20 && ran.stdout.ends_with("and 7 more\n"));

    let ran = dungeon_in(&folder, &["check", "--json", "in", "out"]);
    let json: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(["right", "wrong", "misworded", "missing"].map(|it| &json[it]), [3, 1, 1, 25]);
    assert_eq!([&json["verdict"], &json["stray_text"]], ["WA", "debug"]);
    let second = serde_json::json!({
        "case": 4, "size": [1, 1, 3], "kind": "misworded", "expected": "Trapped!", "actual": "trapped"
    });
    assert_eq!((ran.status, &json["bad_cases"][1]), (1, &second));
}

#[test]
fn a_shard_is_judged_by_its_own_output() {
    let folder = TempDir::new().unwrap();
    let run = |line: &str| dungeon_in(&folder, &line.split(' ').collect::<Vec<_>>());
    assert_eq!(run("gen --cases 60 --seed 1 -o in").status, 0);
    for shard in 1..=3 {
        assert_eq!(run(&format!("solve in --shard {shard}/3 -o out{shard}")).status, 0);
        let ran = run(&format!("check --shard {shard}/3 in out{shard} out{shard}"));
        assert!(ran.status == 0 && ran.stdout.contains("cases of the shard"), "{ran:?}");
    }
    let ran = run("check --all --shard 2/3 in out3");
    assert!(ran.status == 1 && ran.stdout.contains(" of the shard\n"), "{ran:?}");
}

/// What `check FLAG` prints for 60 cases that take 1 to 7 minutes, after an edit of the right lines.
fn check_edited(flag: &str, edit: impl FnOnce(&mut Vec<String>)) -> String {
    let folder = TempDir::new().unwrap();
    let minutes = (0..60).map(|index| index % 7 + 1);
    let case = |minutes: usize| format!("1 1 {}\nS{}E\n\n", minutes + 1, ".".repeat(minutes - 1));
    fs::write(folder.path().join("in"), minutes.clone().map(case).collect::<String>()).unwrap();
    let mut lines = minutes.map(|minutes| format!("Escaped in {minutes} minute(s).\n")).collect();
    edit(&mut lines);
    fs::write(folder.path().join("out"), lines.concat()).unwrap();
    dungeon_in(&folder, &["check", flag, "in", "out"]).stdout
}

#[test]
fn json_lists_every_bad_case() {
    for (kept, bad) in [(5, 55), (60, 0)] {
        let json = check_edited("--json", |lines| lines.truncate(kept));
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        assert_eq!(json["bad_cases"].as_array().unwrap().len(), bad);
    }
}

#[test]
fn answers_that_are_out_of_step_are_called_shifted() {
    let shift = |edit: fn(&mut Vec<String>)| {
        let json: serde_json::Value = serde_json::from_str(&check_edited("--json", edit)).unwrap();
        json["shift"]["case"].as_u64().zip(json["shift"]["by"].as_i64())
    };
    assert_eq!(shift(|lines| drop(lines.remove(9))), Some((10, -1)));
    assert_eq!(shift(|lines| drop(lines.drain(9..12))), Some((10, -3)));
    assert_eq!(shift(|lines| lines.insert(57, "Trapped!\n".into())), Some((58, 1)));
    assert_eq!(shift(|lines| lines[2] = lines.remove(29)), Some((30, -1)));
    assert_eq!(shift(|lines| lines.truncate(59)), None);
    assert_eq!(shift(|lines| lines.rotate_left(1)), None);
    assert_eq!(shift(|lines| lines.swap(3, 4)), None);
    let report = check_edited("--all", |lines| drop(lines.remove(9)));
    assert!(report.contains("shifted by one from case 10 on"), "{report}");
}

#[test]
fn only_white_space_is_called_a_trailing_space() {
    let report = |end: &str| check("--exact in out", &RIGHT.replace('!', end), "").0.stdout;
    assert!(report("!  ").contains("^ a trailing space\n"));
    assert!(report("! (3 ms)").contains("^ extra text\n"));
}

#[test]
fn the_reference_gives_a_second_opinion_on_files_archives_pipes_and_shards() {
    let folder = TempDir::new().unwrap();
    let run = |line: &str| dungeon_in(&folder, &line.split(' ').collect::<Vec<_>>());
    // Some of these cases are longer than the stretches that the text is cut into.
    for name in ["set.in", "set.in.gz", "set.in.zst"] {
        run(&format!("gen --size 1-90x1-90x1-90 --cases 30 --seed 1 -o {name} --answers ans"));
        for jobs in [1, 3] {
            let ran = run(&format!("check --reference -j {jobs} {name} ans"));
            assert_eq!((ran.status, &*ran.stdout), (0, "AC (accepted): 30 cases\n"), "{ran:?}");
        }
    }
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    let crlf = read("set.in").replace('\n', "\r\n");
    let piped = feed(command(&["check", "--reference", "-", "ans"]).current_dir(&folder), crlf);
    assert_eq!(piped.stdout, "AC (accepted): 30 cases\n", "{piped:?}");
    for shard in ["1/3", "2/3", "3/3", "500/1000"] {
        run(&format!("--shard {shard} set.in -o part"));
        let [plain, second] = ["check", "check --reference"]
            .map(|check| run(&format!("{check} --shard {shard} set.in.zst part")));
        assert!(second.status == 0 && second == plain, "{second:?}");
    }

    let mut answers: Vec<_> = read("ans").lines().map(|line| format!("{line}\n")).collect();
    answers[22] = "Escaped in 999999 minute(s).\n".into();
    fs::write(folder.path().join("out"), answers.concat()).unwrap();
    for flags in ["--all", "--json", "--exact"] {
        let second = run(&format!("check --reference {flags} set.in.gz out"));
        assert_eq!(second.status, 1);
        assert_eq!(second, run(&format!("check {flags} set.in.gz out")));
    }
}

#[test]
fn the_reference_gets_a_long_case_whole_however_its_header_and_lines_are_spaced() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("out"), "Escaped in 1 minute(s).\n").unwrap();
    for (header, rows, columns, padding) in [
        ("1 10000 400", 10_000, 400, 0),
        ("\n 1  9000 400", 9000, 400, 0),
        ("1 50000 2", 50_000, 2, 78),
    ] {
        let row = ".".repeat(columns) + &" ".repeat(padding) + "\n";
        let text = format!("{header}\n{}\n0 0 0\n", row.repeat(rows).replacen("..", "SE", 1));
        let ran = feed(command(&["check", "--reference", "-", "out"]).current_dir(&folder), text);
        assert_eq!(ran.status, 0, "{header}: {ran:?}");
    }
}

#[test]
fn no_output_is_blamed_for_damage_that_only_the_end_of_an_archive_shows() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("out"), WRONG).unwrap();
    dungeon_in(&folder, &["gen", "--seed", "1", "--bytes", "20M", "-o", "in.gz"]);
    let mut archive = fs::read(folder.path().join("in.gz")).unwrap();
    let checksum = archive.len() - 8;
    archive[checksum] ^= 1;
    for args in [&["check", "-", "out"][..], &["check", "--reference", "-", "out"]] {
        let ran = feed(command(args).current_dir(&folder), &archive);
        assert!(ran.status == 2 && ran.stdout.is_empty(), "{ran:?}");
    }
}

#[test]
fn the_reference_refuses_what_only_the_fast_reader_takes() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("out"), RIGHT).unwrap();
    let check = |flags: &[&str], input: &str| {
        let args = [&["check", "--reference", "-", "out"], flags].concat();
        feed(command(&args).current_dir(&folder), input)
    };
    for (input, case, cause) in [
        (format!("A title\n{INPUT}"), 1, "a title, so pass the text through 'dungeon fmt'"),
        (INPUT.replace("S#E", "s#e"), 2, "a lower-case `s` or `e`, so"),
        (INPUT.replace("S#E", "S # E"), 2, "spaces between cells, so"),
        (INPUT.replace("S#E", &".".repeat(40 << 20)), 2, "expected a row of 3 cells"),
        (INPUT.replace("0 0 0\n", ""), 3, "the input ends without '0 0 0'"),
        (INPUT.repeat(2), 3, "there is text after '0 0 0'"),
    ] {
        let ran = check(&[], &input);
        assert!(ran.status == 2 && ran.stdout.is_empty(), "{ran:?}");
        assert!(ran.stderr.starts_with(&format!("error: <stdin>: case {case}: ")), "{ran:?}");
        assert!(ran.stderr.contains(cause), "{ran:?}");
    }
    assert!(check(&["--max-cells", "2"], INPUT).stderr.contains("more than 2 cells"));
    assert!(check(&[], "0 0 0\n").stderr.contains("nothing was checked"));
}
