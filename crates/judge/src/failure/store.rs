//! Failures on disk. The first goes into the folder itself, and later ones into `failure-2`,
//! `failure-3` and so on inside it, so that nothing is ever overwritten.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Failure;
use crate::answer::answer_file;
use crate::cases::input_file;

const SHRUNK: &str = "failure.in";
const ORIGINAL: &str = "original.in";
const LATER: &str = "failure-";

impl Failure {
    /// The files of a saved failure.
    pub const FILES: [&str; 5] = [SHRUNK, "failure.ans", "failure.out", "failure.err", ORIGINAL];

    /// Writes the files, and tells in which folder they are.
    pub fn save(&self, out: &Path) -> io::Result<PathBuf> {
        let contents = [
            input_file(&self.shrunk.cases),
            answer_file(self.shrunk.answers.iter().copied()),
            self.shrunk.judgement.output.clone(),
            self.shrunk.run().stderr.clone(),
            input_file(&self.original.cases),
        ];
        let mut folder = out.to_owned();
        let mut number = 1;
        while !save_if_free(&folder, &contents)? {
            number += 1;
            folder = out.join(format!("{LATER}{number}"));
        }
        Ok(folder)
    }

    /// The inputs of all the failures that are saved in a folder or below it, oldest first.
    pub fn saved_inputs(out: &Path) -> io::Result<Vec<PathBuf>> {
        let age = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let number = name.strip_prefix(LATER).and_then(|it| it.parse::<u64>().ok());
            (entry.file_type().is_dir(), number, name.into_owned())
        };
        let mut inputs = Vec::new();
        for entry in WalkDir::new(out).min_depth(1).sort_by_key(age) {
            let path = entry?.into_path();
            if path.ends_with(SHRUNK) || path.ends_with(ORIGINAL) {
                inputs.push(path);
            }
        }
        Ok(inputs)
    }
}

fn save_if_free(folder: &Path, contents: &[Vec<u8>; 5]) -> io::Result<bool> {
    if Failure::FILES.iter().any(|name| folder.join(name).exists()) {
        return Ok(false);
    }
    fs::create_dir_all(folder)?;
    for (name, content) in Failure::FILES.iter().zip(contents) {
        match File::create_new(folder.join(name)) {
            // Another stress test has taken the folder meanwhile.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
            file => file?.write_all(content)?,
        }
    }
    Ok(true)
}
