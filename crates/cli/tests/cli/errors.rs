//! When files, disks, pipes or memory fail there is a message and status 2, and nothing is lost.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::process::Stdio;

use crate::common::{Ran, command, dungeon_in, finish, shell};
use tempfile::TempDir;

const CASE: &str = "1 1 2\nSE\n\n";
const ANSWER: &str = "Escaped in 1 minute(s).\n";

/// A folder with a sound file, a faulty one, and an old output.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let (sound, faulty) = (format!("{CASE}0 0 0\n"), format!("{CASE}1 1 2\nSS\n\n0 0 0\n"));
    for (name, text) in [("sound", sound.as_str()), ("faulty", &faulty), ("out", "old")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[track_caller]
fn assert_error(ran: &Ran, message: &str) {
    assert!(ran.status == 2 && ran.stderr.contains(message), "{ran:?}");
}

#[test]
fn unreadable_inputs_and_unwritable_outputs() {
    let folder = folder();
    assert_error(&dungeon_in(&folder, &["missing.in"]), "cannot open missing.in");
    assert_error(&dungeon_in(&folder, &["."]), "there is no *.in file in .");
    assert_error(&dungeon_in(&folder, &["sound", "-o", "."]), "Is a directory");
    assert_error(&dungeon_in(&folder, &["sound", "-o", "no/folder"]), "cannot write to no/folder");
    assert_error(&dungeon_in(&folder, &["sound", "-o", "/dev/full"]), "No space left");
    assert_error(&shell(&folder, "$0 sound > /dev/full"), "No space left");
    assert_error(&shell(&folder, "ulimit -f 0; $0 sound -o out"), "File too large");
    assert_eq!(read(&folder, "out"), "old");
}

#[test]
fn an_output_is_replaced_only_when_the_input_was_read_to_its_end() {
    let folder = folder();
    for args in
        [&["faulty"][..], &["sound", "missing.in"], &["--keep-going", "missing.in", "sound"]]
    {
        assert_eq!(dungeon_in(&folder, &[args, &["-o", "out"]].concat()).status, 2);
        assert_eq!(read(&folder, "out"), "old");
    }
    let mut killed = command(&["-o", "out"]).current_dir(&folder).spawn().unwrap();
    killed.stdin.as_mut().unwrap().write_all(CASE.repeat(300_000).as_bytes()).unwrap();
    killed.kill().unwrap();
    killed.wait().unwrap();
    assert_eq!(read(&folder, "out"), "old");

    std::os::unix::fs::symlink("out", folder.path().join("link")).unwrap();
    assert_eq!(dungeon_in(&folder, &["faulty", "--keep-going", "-o", "link"]).status, 2);
    assert_eq!(read(&folder, "out"), format!("{ANSWER}Invalid case.\n"));
}

#[test]
fn an_input_is_not_overwritten_under_any_name() {
    let folder = folder();
    for script in
        ["$0 sound -o ./sound", "ln sound twin; $0 fmt sound -o twin", "$0 -o sound < sound"]
    {
        assert_error(&shell(&folder, script), "refusing to overwrite");
    }
    assert_eq!(read(&folder, "sound"), format!("{CASE}0 0 0\n"));
}

#[test]
fn outputs_are_kept_apart_and_replaced_together() {
    let folder = folder();
    for script in
        ["--answers new > new", "--answers /dev/stdout | cat", "-o out --answers - >> out"]
    {
        let ran = shell(&folder, &format!("$0 gen --seed 1 {script}"));
        assert!(ran.stderr.contains("two outputs cannot share a file"), "{script}: {ran:?}");
    }
    std::os::unix::fs::symlink("/dev/full", folder.path().join("full.gz")).unwrap();
    assert_error(&shell(&folder, "$0 gen --seed 1 -o out --answers full.gz"), "No space left");
    assert_eq!(read(&folder, "out"), "old");
}

#[test]
fn help_that_cannot_be_written_is_an_error() {
    for args in ["--help", "gen -h", "--version", "man", "completions bash", "gen --list"] {
        assert_error(&shell(&folder(), &format!("$0 {args} > /dev/full")), "No space left");
    }
}

#[test]
fn an_endless_invalid_input_ends() {
    for script in ["< /dev/zero $0", "yes | $0", "yes '' | $0", "{ echo 1 1 2; yes; } | $0"] {
        assert_eq!(shell(&folder(), &format!("{script} validate")).status, 1, "{script}");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = folder();
    fs::write(folder.path().join("many"), CASE.repeat(300_000)).unwrap();
    let ran = shell(&folder, "{ $0 many; echo $? >&2; } | head -n 1");
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), (ANSWER, "0\n"));

    // What has gone wrong by then still counts.
    let status = |args| {
        shell(&folder, &format!("{{ $0 {args} 2> /dev/null; echo $? >&2; }} | head -n 1")).stderr
    };
    assert_eq!(status("--keep-going faulty many"), "2\n");
    assert_eq!(status("gen --seed 1 --cases 5000 --answers out"), "2\n");
}

#[test]
fn standard_input_is_mapped_from_where_it_stands() {
    let folder = folder();
    fs::write(folder.path().join("many"), format!("skipped\0{}0 0 0\n", CASE.repeat(30_000)))
        .unwrap();
    let mut file = File::open(folder.path().join("many")).unwrap();
    file.seek(SeekFrom::Start(8)).unwrap();
    let ran = Ran::from(finish(command(&["-"]).stdin(file).spawn().unwrap()));
    assert!(ran.status == 0 && ran.stdout == ANSWER.repeat(30_000), "{}", ran.stderr);
}

#[test]
fn a_file_truncated_during_the_run() {
    let folder = folder();
    let path = folder.path().join("many");
    fs::write(&path, CASE.repeat(1_000_000)).unwrap();
    // The program stops at its full output pipe, with most of the file still to read.
    let mut child =
        command(&["-j", "1", "many"]).current_dir(&folder).stdin(Stdio::null()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    File::create(&path).unwrap();
    assert_error(&finish(child).into(), "truncated");
}

#[test]
fn a_case_that_does_not_fit_in_memory() {
    let script = "{ echo 1 1 2 SE 4000000000 1 1; yes .; } | { ulimit -v 60000; $0 -j 1; }";
    let ran = shell(&folder(), script);
    assert_error(&ran, "not enough memory for case 2");
    assert_eq!(ran.stdout, ANSWER);
}

#[test]
fn a_descriptor_is_written_to_and_not_replaced() {
    let folder = folder();
    assert_eq!(
        shell(&folder, "$0 sound -o /dev/stderr 2>> out && $0 sound -o /dev/fd/3 3>> out").status,
        0
    );
    assert_eq!(read(&folder, "out"), format!("old{ANSWER}{ANSWER}"));
    assert_error(&dungeon_in(&folder, &["sound", "-o", "new/"]), "is a directory");
}

#[test]
fn results_that_are_far_larger_than_their_text_fit_in_little_memory() {
    let folder = folder();
    fs::write(folder.path().join("tiny"), CASE.repeat(1_000_000)).unwrap();
    fs::write(folder.path().join("bad"), CASE.replace('E', ".").repeat(1_000_000)).unwrap();
    for (args, status) in [("fmt tiny", 0), ("--route tiny", 0), ("validate bad", 1)] {
        let ran = shell(&folder, &format!("ulimit -d 50000; $0 {args} -q -j 1 > /dev/null"));
        assert_eq!(ran.status, status, "{args}: {}", ran.stderr);
    }
}
