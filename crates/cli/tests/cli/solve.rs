//! The flags and formats of `dungeon solve`, and `dungeon fmt`.

use std::fs;
use std::io::{BufRead, BufReader, Write};

use crate::common::{DEADLINE, command, dungeon, dungeon_in, feed, finish};
use dungeon_core::internal::InstructionSet;

const CASES: &str = "2 2 2\nS#\n.#\n\n#E\n..\n\n1 1 3\nS#E\n\n1 1 2\nES\n\n0 0 0\n";
const ANSWERS: &str = "Escaped in 4 minute(s).\nTrapped!\nEscaped in 1 minute(s).\n";

fn stdout(args: &[&str]) -> String {
    let ran = dungeon(args, CASES);
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    ran.stdout
}

#[test]
fn formats_with_and_without_routes() {
    assert_eq!([stdout(&[]), stdout(&["solve", "-", "--search", "bfs", "-j", "3"])], [ANSWERS; 2]);
    assert_eq!(
        stdout(&["--route"]),
        "Escaped in 4 minute(s). SDEN\nTrapped!\nEscaped in 1 minute(s). W\n"
    );
    assert_eq!(
        stdout(&["--format", "csv", "--case", "1-2"]),
        "file,case,levels,rows,columns,minutes\n-,1,2,2,2,4\n-,2,1,1,3,\n"
    );
    assert_eq!(
        stdout(&["--format", "csv", "--case", "2-3", "--route"]),
        "file,case,levels,rows,columns,minutes,route\n-,2,1,1,3,,\n-,3,1,1,2,1,W\n"
    );
    assert_eq!(
        stdout(&["--format", "jsonl", "--case", "1"]),
        "{\"file\":\"-\",\"case\":1,\"size\":[2,2,2],\"minutes\":4}\n"
    );
    assert_eq!(
        stdout(&["--format", "jsonl", "--case", "2-3", "--route"]),
        "{\"file\":\"-\",\"case\":2,\"size\":[1,1,3],\"minutes\":null,\"route\":null}\n\
         {\"file\":\"-\",\"case\":3,\"size\":[1,1,2],\"minutes\":1,\"route\":\"W\"}\n"
    );
}

#[test]
fn long_and_repeated_answers_are_spelled_in_full() {
    let corridor =
        |minutes: usize| format!("1 1 {}\nS{}E\n\n", minutes + 1, ".".repeat(minutes - 1));
    let lengths = [9, 10, 255, 256, 100_000, 9, 255, 256];
    let ran = dungeon(&["-q"], lengths.map(corridor).concat());
    assert_eq!(
        ran.stdout,
        lengths.map(|minutes| format!("Escaped in {minutes} minute(s).\n")).concat()
    );
}

#[test]
fn a_faulty_case_is_never_taken_for_a_trapped_one() {
    let run = |format| dungeon(&["--keep-going", "--format", format], "1 1 2\nS\"\n0 0 0\n").stdout;
    assert!(run("csv").ends_with("\n-,1,,,,invalid\n"));
    let line: serde_json::Value = serde_json::from_str(&run("jsonl")).unwrap();
    assert!(line.get("minutes").is_none() && line["error"].as_str().unwrap().contains("line 2"));
}

#[cfg(unix)]
#[test]
fn file_names_stay_text_and_cases_count_within_each_file() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["a \"b\",\n\\c", "=1+1"];
    names.iter().for_each(|name| fs::write(folder.path().join(name), CASES).unwrap());
    let run = |format| dungeon_in(&folder, &["--format", format, names[0], names[1]]).stdout;
    let lines: Vec<serde_json::Value> =
        run("jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        (&lines[0]["file"], &lines[3]["file"], &lines[3]["case"]),
        (&names[0].into(), &names[1].into(), &1.into())
    );
    let records: Vec<_> =
        csv::Reader::from_reader(run("csv").as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!((&records[2][0], &records[3][0], &records[3][1]), (names[0], "./=1+1", "1"));
    assert!(dungeon_in(&folder, &["\x1b[2J.in"]).stderr.contains("cannot open \\u{1b}[2J.in"));
}

#[test]
fn stats_limits_and_missing_cases() {
    let stats = dungeon(&["--stats"], CASES).stderr;
    assert!(
        stats.starts_with(&format!(
            "cases: 3\nescaped: 2\ntrapped: 1\nbytes: {}\ntime: ",
            CASES.len()
        )),
        "{stats}"
    );
    for flags in [&["--route"][..], &["--format", "jsonl"], &["--format", "csv", "--route"]] {
        let faulty = CASES.replace("0 0 0", "1 1 2\nS.\n\n0 0 0");
        let stats = dungeon(&[flags, &["--stats", "--keep-going"]].concat(), faulty).stderr;
        assert!(stats.contains("cases: 4\nescaped: 2\ntrapped: 1\ninvalid: 1\n"), "{stats}");
    }
    assert_eq!(
        [
            dungeon(&["--max-cells", "8"], CASES).status,
            dungeon(&["--max-cells", "7"], CASES).status
        ],
        [0, 2]
    );
    assert!(dungeon(&["--stats", "--case", "1"], CASES).stderr.contains("bytes: 20\n"));
    let beyond_memory =
        dungeon(&["--max-cells", &u64::MAX.to_string()], "4294967295 4294967295 1\nS\n");
    assert!(
        beyond_memory.stderr.contains("line 1, column 1, case 1: a dungeon of size"),
        "{beyond_memory:?}"
    );
    for subcommand in ["solve", "fmt"] {
        let beyond = dungeon(&[subcommand, "--case", "4"], CASES);
        assert!(
            beyond.status == 2 && beyond.stderr.contains("no case 4: the input has 3"),
            "{beyond:?}"
        );
    }
    assert_eq!(stdout(&["fmt", "--case", "2"]), "1 1 3\nS#E\n\n0 0 0\n");
}

#[test]
fn a_slow_pipe_is_answered_case_by_case() {
    let mut child = command(&["-"]).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let (sender, answers) = std::sync::mpsc::channel();
    std::thread::spawn(move || lines.try_for_each(|line| sender.send(line.unwrap())));
    for (text, answer) in
        [("1 1 2\nSE\n\n1 1 3\n", "Escaped in 1 minute(s)."), ("S#E\n\n0 0 0\n", "Trapped!")]
    {
        stdin.write_all(text.as_bytes()).unwrap();
        assert_eq!(answers.recv_timeout(DEADLINE).expect("no answer is held back"), answer);
    }
    drop(stdin);
    assert!(finish(child).status.success());
}

#[test]
fn archives_are_written_by_extension_and_read_by_content() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("plain"), CASES).unwrap();
    for (name, magic) in [("cases.gz", 0x1f), ("cases.zst", 0x28)] {
        assert_eq!(dungeon_in(&folder, &["fmt", "plain", "-o", name]).status, 0);
        let archive = fs::read(folder.path().join(name)).unwrap();
        assert_eq!((archive[0], dungeon(&[], &archive).stdout.as_str()), (magic, ANSWERS));
        assert_eq!(dungeon_in(&folder, &["validate", name]).status, 0);
        assert_eq!(dungeon(&["validate"], &archive[..archive.len() - 2]).status, 2);
    }
}

#[test]
fn a_validator_takes_its_protocols_flags_and_no_archive() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("plain"), CASES).unwrap();
    let status = |line: String| dungeon_in(&folder, &line.split(' ').collect::<Vec<_>>()).status;
    let testlib = "testlib --testset tests --group -1 --testOverviewLogFileName log";
    for (name, expected) in [("text", [42, 0]), ("x.gz", [43, 3]), ("x.zst", [43, 3])] {
        assert_eq!(status(format!("fmt plain -o {name}")), 0);
        let validate = |protocol| status(format!("validate {name} --protocol {protocol}"));
        assert_eq!(["kattis", testlib].map(validate), expected, "{name}");
    }
    assert!(folder.path().join("log").exists());
}

#[test]
fn the_instruction_set_can_be_capped_and_is_named() {
    let run = |name: &str| feed(command(&["--stats"]).env("DUNGEON_SIMD", name), CASES);
    for name in InstructionSet::all().into_iter().map(InstructionSet::name) {
        let ran = run(name);
        assert_eq!(ran.stdout, ANSWERS);
        let wide = format!("1 1 75\nS{}.E\n\n0 0 0\n", "#..#.#".repeat(12));
        assert_eq!(feed(command(&["fmt"]).env("DUNGEON_SIMD", name), &wide).stdout, wide);
        assert!(ran.stderr.ends_with(&format!("instructions: {name}\n")), "{ran:?}");
    }
    let absent = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (name, why) in [("avx3", "none of avx512"), (absent, "this processor")] {
        let ran = run(name);
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(why), "{ran:?}");
    }
    if cfg!(target_arch = "aarch64") {
        assert!(run("").stderr.ends_with("neon\n"));
    }
}

#[test]
fn the_null_device_takes_any_outputs() {
    let null = if cfg!(windows) { "NUL" } else { "/dev/null" };
    assert_eq!(stdout(&["-o", null]), "");
    assert_eq!(stdout(&["gen", "--seed", "1", "-o", null, "--answers", null]), "");
}

#[cfg(windows)]
#[test]
fn wildcards_are_expanded() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.in", "b.in", "c.txt"] {
        fs::write(folder.path().join(name), CASES).unwrap();
    }
    assert_eq!(dungeon_in(&folder, &["*.in"]).stdout, ANSWERS.repeat(2));
}
