//! Runs saved failures again.

use std::fs;
use std::path::{Path, PathBuf};

use dungeon_judge::Verdict;
use dungeon_judge::internal::{Cases, Error, Harness, Run, Submission};
use dungeon_judge::wording::escape;
use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

use crate::failure::{Failure, LATER_FOLDER, ORIGINAL_INPUT, RATE, Rate, SHRUNK_INPUT};
use crate::report::Report;

/// The inputs of all the failures in a folder or below it, oldest first.
pub struct SavedFailures(Vec<SavedInput>);

struct SavedInput {
    path: PathBuf,
    cases: Cases,
    /// How often it must pass.
    runs: usize,
}

/// What a solver made of the saved inputs.
#[derive(Default, Serialize)]
pub struct Replay {
    /// One for each input.
    pub replayed: Vec<Replayed>,
    /// The first that failed, with its file as its source.
    #[serde(skip)]
    pub first_failure: Option<Failure>,
}

#[derive(Serialize)]
pub struct Replayed {
    pub file: String,
    /// How often it was run.
    pub runs: usize,
    /// The last of those runs.
    #[serde(flatten)]
    pub run: Run,
}

impl SavedFailures {
    /// Finds the inputs, and has `prepare` read each.
    pub fn find<E: From<Error>>(
        folder: &Path,
        prepare: impl Fn(&Path) -> Result<Cases, E>,
    ) -> Result<Self, E> {
        let name = folder.display();
        let age = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let number = name.strip_prefix(LATER_FOLDER).and_then(|it| it.parse::<u64>().ok());
            (entry.file_type().is_dir(), number, name.into_owned())
        };
        let mut inputs = Vec::new();
        for entry in WalkDir::new(folder).min_depth(1).sort_by_key(age) {
            let entry = entry.map_err(|error| Error::Other(format!("cannot read {name}: {error}")));
            let path = entry?.into_path();
            if path.ends_with(SHRUNK_INPUT) {
                inputs.push(SavedInput { cases: prepare(&path)?, runs: runs_needed(&path)?, path });
            } else if path.ends_with(ORIGINAL_INPUT) {
                inputs.push(SavedInput { cases: prepare(&path)?, runs: 1, path });
            }
        }
        if inputs.is_empty() {
            return Err(Error::Other(format!("there is no saved {SHRUNK_INPUT} in {name}")).into());
        }
        Ok(Self(inputs))
    }

    /// Runs a solver on each input, against the answers of its harness's oracle.
    pub fn replay(&self, submission: &Submission) -> Report<Replay> {
        Report::of(submission, Replay::default(), |report, harness| {
            let Replay { replayed, first_failure } = &mut report.details;
            for input in &self.0 {
                let Replayed { file, run, .. } = replayed.push_mut(input.replay(harness)?);
                if !run.is_accepted() && first_failure.is_none() {
                    let failure = Failure::unshrunk(submission, harness, run.clone());
                    let failure = first_failure.insert(failure);
                    failure.context = format!("on {}", escape(file));
                    failure.source = Some(file.clone());
                }
            }
            report.verdict =
                Some(first_failure.as_ref().map_or(Verdict::Accepted, Failure::verdict));
            Ok(())
        })
    }
}

impl SavedInput {
    fn replay(&self, harness: &Harness) -> Result<Replayed, Error> {
        let cases = harness.solve(&self.cases.dungeons()?)?;
        let mut runs = 0;
        loop {
            let run = harness.confirm(harness.repeat(&cases, runs)?)?;
            runs += 1;
            if !run.is_accepted() || runs == self.runs {
                return Ok(Replayed { file: self.path.display().to_string(), runs, run });
            }
        }
    }
}

/// By the rate that is saved beside a shrunk input. Without one, it is run once.
fn runs_needed(input: &Path) -> Result<usize, Error> {
    let path = input.with_file_name(RATE);
    if !path.exists() {
        return Ok(1);
    }
    let read = || -> std::io::Result<Rate> { Ok(serde_json::from_slice(&fs::read(&path)?)?) };
    let rate =
        read().map_err(|error| Error::File(path.display().to_string(), error.to_string()))?;
    Ok(rate.runs_to_rule_out())
}
