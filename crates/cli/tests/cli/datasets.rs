//! `datasets/` is what its README says.

use std::io::Read;
use std::{fs, io};

use crate::common::{command, dungeon, project};
use dungeon_core::AnswerLine;
use dungeon_generate::Family;
use dungeon_judge::reference;
use sha2::{Digest, Sha256};

fn read(name: &str) -> String {
    fs::read_to_string(project("datasets").join(name)).unwrap()
}

/// The rows of the README's tables that have a command and this many cells.
fn rows(cells: usize) -> Vec<Vec<String>> {
    let readme = read("README.md");
    let rows = readme.lines().filter(|line| line.starts_with('|') && line.contains("dungeon gen"));
    let split = |row: &str| -> Vec<_> {
        row.trim_matches('|').split('|').map(|cell| cell.trim_matches([' ', '`']).into()).collect()
    };
    rows.map(split).filter(|row| row.len() == cells).collect()
}

fn arguments(line: &str) -> Vec<&str> {
    line.split(' ').skip(1).collect()
}

#[test]
fn each_family_has_the_file_that_its_command_makes() {
    let rows = rows(2);
    let expected: Vec<_> = Family::ALL.iter().map(|family| format!("{family}.in")).collect();
    assert!(rows.iter().map(|row| &row[0]).eq(&expected));
    for row in rows {
        assert!(dungeon(&arguments(&row[1]), "").stdout == read(&row[0]), "{}", row[0]);
    }
}

#[test]
fn both_solvers_give_the_stored_answers() {
    for name in Family::ALL.iter().map(|family| family.name()).chain(["sample", "small"]) {
        let (cases, answers) = (read(&format!("{name}.in")), read(&format!("{name}.ans")));
        assert_eq!(dungeon(&["validate"], &cases).status, 0, "{name}");
        assert_eq!(dungeon(&["solve"], &cases).stdout, answers, "{name}");
        let by_reference = reference::answers(cases.as_bytes()).map(Result::unwrap);
        let lines: String = by_reference.map(|it| format!("{}\n", AnswerLine(it))).collect();
        assert_eq!(lines, answers, "{name}");
    }
}

#[test]
fn the_folder_stays_under_a_megabyte() {
    let files = fs::read_dir(project("datasets")).unwrap();
    let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
    assert!(bytes < 1_000_000, "{bytes}");
}

/// The length of a text, and the first 16 digits of its SHA-256.
fn fingerprint(mut text: impl Read) -> io::Result<(String, String)> {
    let (mut hasher, mut buffer, mut bytes) = (Sha256::new(), vec![0; 1 << 20], 0);
    while let count @ 1.. = text.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
        bytes += count as u64;
    }
    let digits = hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    Ok((bytes.to_string(), digits))
}

#[test]
#[ignore = "generates 12 GB"]
fn the_large_sets_have_their_hashes() -> io::Result<()> {
    let (folder, rows) = (tempfile::tempdir()?, rows(5));
    assert!(!rows.is_empty());
    for row in rows {
        let mut generator = command(&arguments(&row[1]));
        let mut child = generator.args(["--answers", "a.ans"]).current_dir(&folder).spawn()?;
        let (bytes, cases) = fingerprint(child.stdout.take().unwrap())?;
        assert!(child.wait()?.success(), "{}", row[0]);
        let (_, answers) = fingerprint(fs::File::open(folder.path().join("a.ans"))?)?;
        assert_eq!(
            [bytes, cases, answers],
            [&row[2].replace(',', ""), &row[3], &row[4]].map(String::from)
        );
    }
    Ok(())
}
