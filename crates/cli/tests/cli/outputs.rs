//! No output costs its user a file, and those that belong together change together.
#![cfg(unix)]

use std::fs;
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use crate::common::{command, dungeon_in, finish, shell};

const CASES: &str = "1 1 2\nSE\n\n0 0 0\n";
const ANSWER: &str = "Escaped in 1 minute(s).\n";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn names(folder: &TempDir) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_file_that_the_command_names_is_not_overwritten() {
    let files =
        [("t.in", CASES), ("t.out", ANSWER), ("t.ans", ANSWER), ("my data", "1"), ("a.cpp", "2")];
    let folder = folder(&files);
    for line in [
        "stress --export-csv t.ans -- cat ./t.ans",
        "stress --export-csv t.ans -- sh -c 'cat<t.ans'",
        "stress --export-csv t.ans --reference 'cat t.ans' -- true",
        "stress --export-csv 'my data' --generator 'cat \"my data\" {seed}' -- true",
        "stress --export-csv a.cpp -- true",
        "bench t.in --solver 'mine=cat t.ans' --export-json t.ans",
        "check --protocol testlib t.in t.out t.ans t.ans",
        "gen --seed 1 -o a.cpp",
    ] {
        let ran = shell(&folder, &format!("$0 {line}"));
        assert!(ran.status >= 2 && ran.stderr.contains("refusing to overwrite"), "{line}: {ran:?}");
        assert!(files.iter().all(|(name, text)| read(&folder, name) == *text), "{line}");
    }
}

#[test]
fn a_word_that_is_no_path_protects_no_file() {
    let folder = folder(&[("maze", "old"), ("1", "old")]);
    assert_eq!(shell(&folder, "$0 gen maze --seed 1 -o maze --answers 1").status, 0);
    assert_eq!(dungeon_in(&folder, &["maze"]).stdout, read(&folder, "1"));
}

#[test]
fn a_file_holds_what_its_name_says() {
    let folder = folder(&[("t.in", CASES)]);
    for name in ["x.xz", "x.bz2", "x.ZIP", "x.tar.gz"] {
        let ran = dungeon_in(&folder, &["fmt", "t.in", "-o", name]);
        assert!(ran.status == 2 && ran.stderr.contains("use .gz or .zst"), "{ran:?}");
    }
    assert_eq!(names(&folder), ["t.in"]);
    for (name, magic) in [("x.GZ", [0x1f, 0x8b]), ("x.zstd", [0x28, 0xb5])] {
        assert_eq!(dungeon_in(&folder, &["fmt", "t.in", "-o", name]).status, 0);
        assert!(fs::read(folder.path().join(name)).unwrap().starts_with(&magic));
    }
}

#[test]
fn cases_and_answers_stay_a_pair_among_writers_and_interrupts() {
    let folder = folder(&[("t.in", CASES), ("t.ans", ANSWER)]);
    for round in 0..60 {
        let writers = [2 * round, 2 * round + 1].map(|seed| {
            let line =
                format!("gen open --size 2-9x9x9 --cases 9 --seed {seed} -o t.in --answers t.ans");
            command(&line.split(' ').collect::<Vec<_>>()).current_dir(&folder).spawn().unwrap()
        });
        std::thread::sleep(Duration::from_micros(200 * round));
        Command::new("sh").args(["-c", &format!("kill {}", writers[0].id())]).status().unwrap();
        let [_, second] = writers.map(finish);
        assert!(second.status.success());
        assert_eq!(dungeon_in(&folder, &["t.in"]).stdout, read(&folder, "t.ans"));
        // Elsewhere a file has a temporary name while it is being written.
        assert!(!cfg!(target_os = "linux") || names(&folder) == ["t.ans", "t.in"]);
    }
}

#[test]
fn a_suite_that_does_not_fit_leaves_nothing() {
    let folder = folder(&[]);
    let ran = shell(&folder, "ulimit -f 4; $0 suite --max-side 5 new/problem");
    assert!(ran.status == 2 && ran.stderr.contains("File too large"), "{ran:?}");
    assert!(names(&folder).is_empty());
}

#[test]
fn a_producer_that_fails_leaves_the_old_file() {
    let folder = folder(&[("old", "old"), ("empty", ""), ("unclosed", "1 1 2\nSE\n")]);
    for (script, cause) in [
        ("$0 gen mazee | $0 -o old", "is empty"),
        ("false | $0 fmt -o old", "is empty"),
        ("$0 empty -o old", "is empty"),
        ("cat unclosed | $0 -o old", "ended without '0 0 0'"),
        ("cat unclosed | $0 fmt -q /dev/stdin -o old", "ended without '0 0 0'"),
        ("echo 1 1 2 SE 1 2 2 SE | $0 --keep-going -o old", "ended without '0 0 0'"),
        ("$0 check empty empty", "is empty"),
        ("echo 0 0 0 | $0 check - empty", "nothing was checked"),
    ] {
        let ran = shell(&folder, script);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{script}: {ran:?}");
        assert_eq!(read(&folder, "old"), "old");
    }
    for script in ["$0 unclosed -o new", "$0 -o new < unclosed", "cat unclosed | $0 > new"] {
        assert_eq!(shell(&folder, &format!("rm -f new; {script}")).status, 0, "{script}");
        assert_eq!(read(&folder, "new"), ANSWER);
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs the program `script`"]
fn a_terminal_gets_no_control_character_from_a_file_name() {
    let folder = folder(&[("a\x1b[2J.in", CASES)]);
    let ran = shell(&folder, "script -qec \"'$0' --format csv .\" /dev/null < /dev/null");
    assert!(ran.stdout.contains("a\\u{1b}[2J.in,1,") && !ran.stdout.contains('\x1b'), "{ran:?}");
}

#[test]
fn only_cases_replace_a_case_file() {
    let folder = tempfile::tempdir().unwrap();
    for seed in ["1", "2"] {
        for name in ["a.in", "b.in"] {
            assert_eq!(dungeon_in(&folder, &["gen", "--seed", seed, "-o", name]).status, 0);
        }
    }
    let before = fs::read(folder.path().join("a.in")).unwrap();
    for start in [&["solve", "-o"][..], &["bench", "--export-json"], &["show", "-o"]] {
        let ran = dungeon_in(&folder, &[start, &["a.in", "b.in"]].concat());
        assert_eq!(ran.status, 2, "{ran:?}");
    }
    assert_eq!(fs::read(folder.path().join("a.in")).unwrap(), before);
}

#[test]
fn standard_output_by_any_name_is_the_descriptor_that_we_have() {
    let folder = folder(&[("a.in", CASES)]);
    let script = "ln -s /dev/stdout link
        { echo before; $0 a.in -o /dev/stdout; $0 a.in -o link; echo after; } > out";
    assert_eq!(shell(&folder, script).status, 0);
    assert_eq!(read(&folder, "out"), format!("before\n{ANSWER}{ANSWER}after\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_read_only_file_is_refused() {
    let folder = folder(&[("a.in", CASES), ("old", "old")]);
    let script =
        "[ $(id -u) = 0 ] && as='setpriv --bounding-set=-dac_override --inh-caps=-dac_override'
        chmod 444 old; $as $0 a.in -o old";
    let ran = shell(&folder, script);
    assert!(ran.status == 2 && ran.stderr.contains("cannot write to old"), "{ran:?}");
    assert_eq!(read(&folder, "old"), "old");
}

#[test]
#[cfg(target_os = "linux")]
fn a_replaced_file_keeps_its_acl() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};
    const NAME: &str = "system.posix_acl_access";
    // After the version, each entry has a kind, its rights and an id. The owner may read and write,
    // user 1234 may read, and the group and all others nothing.
    let mut acl = 2u32.to_le_bytes().to_vec();
    for (kind, rights, id) in
        [(1u16, 6u16, !0u32), (2, 4, 1234), (4, 0, !0), (16, 4, !0), (32, 0, !0)]
    {
        acl.extend([&kind.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat());
    }
    let folder = folder(&[("a.in", CASES), ("old", "old")]);
    let path = folder.path().join("old");
    if setxattr(&path, NAME, &acl, XattrFlags::empty()) == Err(rustix::io::Errno::NOTSUP) {
        return eprintln!("this file system has no ACLs");
    }
    assert_eq!(dungeon_in(&folder, &["a.in", "-o", "old"]).status, 0);
    let mut kept = [0; 100];
    let length = getxattr(&path, NAME, &mut kept[..]).unwrap();
    assert_eq!((&kept[..length], &*read(&folder, "old")), (&acl[..], ANSWER));
}

#[test]
fn a_file_of_a_pair_has_its_name_at_every_moment() {
    let folder = folder(&[("a.in", CASES), ("a.ans", ANSWER)]);
    let paths = ["a.in", "a.ans"].map(|name| folder.path().join(name));
    let script = "for n in $(seq 30); do $0 gen --seed $n -o a.in --answers a.ans || exit; done";
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| shell(&folder, script).status);
        while !writer.is_finished() {
            assert!(paths.iter().all(|path| path.exists()));
        }
        assert_eq!(writer.join().unwrap(), 0);
    });
}
