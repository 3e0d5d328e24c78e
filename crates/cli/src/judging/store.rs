//! Failures on disk. The first goes into the folder itself, and later ones into `failure-2`,
//! `failure-3` and so on inside it, so that nothing is ever overwritten.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use dungeon_judge::internal::{Failure, answer_file, input_file};

pub(crate) const SHRUNK: &str = "failure.in";
const ORIGINAL: &str = "original.in";
pub(crate) const FILES: [&str; 4] = [SHRUNK, "failure.ans", "failure.out", ORIGINAL];

const LATER: &str = "failure-";

/// Writes the four files, and tells in which folder they are.
pub(crate) fn save(out: &Path, failure: &Failure) -> anyhow::Result<PathBuf> {
    let contents = [
        input_file(&failure.cases),
        answer_file(failure.trial.answers.iter().copied()),
        failure.trial.output.clone(),
        input_file(&failure.original),
    ];
    let (mut folder, mut number) = (out.to_owned(), 1);
    let context = || format!("cannot save the failure in {}", out.display());
    while !save_if_free(&folder, &contents).with_context(context)? {
        number += 1;
        folder = out.join(format!("{LATER}{number}"));
    }
    Ok(folder)
}

fn save_if_free(folder: &Path, contents: &[Vec<u8>; 4]) -> io::Result<bool> {
    if FILES.iter().any(|name| folder.join(name).exists()) {
        return Ok(false);
    }
    fs::create_dir_all(folder)?;
    for (name, content) in FILES.iter().zip(contents) {
        match File::create_new(folder.join(name)) {
            // Another stress test has taken the folder meanwhile.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
            file => file?.write_all(content)?,
        }
    }
    Ok(true)
}

/// The inputs of all the failures in a folder, oldest first.
pub(crate) fn saved_inputs(out: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut later = Vec::new();
    for entry in fs::read_dir(out).with_context(|| format!("cannot read {}", out.display()))? {
        let entry = entry?;
        let number = |name: &str| name.strip_prefix(LATER)?.parse::<u64>().ok();
        later.extend(entry.file_name().to_str().and_then(number).map(|it| (it, entry.path())));
    }
    later.sort();
    let folders = [out.to_owned()].into_iter().chain(later.into_iter().map(|(_, path)| path));
    let inputs = folders.flat_map(|folder| [SHRUNK, ORIGINAL].map(|name| folder.join(name)));
    let inputs: Vec<_> = inputs.filter(|path| path.is_file()).collect();
    anyhow::ensure!(!inputs.is_empty(), "there is no saved {SHRUNK} in {}", out.display());
    Ok(inputs)
}
