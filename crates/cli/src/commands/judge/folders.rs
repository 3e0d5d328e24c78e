//! The folder that `--out` gives to a solver's author. It holds no test, and no path of the teacher's.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use dungeon_grade::{Results, TestSet};
use dungeon_judge::internal::{Error, Submission};
use dungeon_judge::wording::escape;
use dungeon_stress::Failure;
use dungeon_stress::internal::Report;

use super::tables;
use crate::args::SolverFlags;
use crate::output::Existing;
use crate::report::failure::{self, Files};
use crate::report::solver;

/// Replaces the solver's earlier report, and touches nobody else's. What goes wrong becomes the
/// report's error.
pub(super) fn save(
    report: &mut Report<Results>,
    submission: &Submission,
    set: &TestSet,
    flags: SolverFlags,
    out: &Path,
) {
    let folder = out.join(&submission.folder);
    let name = folder.display().to_string();
    match write(report, submission, set, &folder)
        .with_context(|| format!("cannot save a report in {name}"))
    {
        Ok(has_input) => {
            if let Some(failure) = &mut report.failure {
                failure.folder = Some(name.clone());
                failure.replay =
                    has_input.then(|| failure::replay_line(&folder, submission, flags));
            }
            report.details.folder = Some(name);
        }
        Err(error) => report.error = Some(Error::Other(format!("{error:#}"))),
    }
}

/// Tells whether the folder got the input of a failure.
fn write(
    report: &Report<Results>,
    submission: &Submission,
    set: &TestSet,
    folder: &Path,
) -> Result<bool> {
    let [.., original] = Failure::FILES;
    let mut files = Files::new();
    let mut text = String::new();
    if let Some((failure, test)) = report.failure.as_ref().zip(report.details.first_failed()) {
        text = failure::diagnosis(failure) + "\n";
        if failure.gives_away(&set.tests[test].cases) {
            text += "Its input is not shown, because that still holds a case of the test.\n\n";
        } else {
            files = failure.files()?;
            files.retain(|(name, _)| *name != original);
            text += &(failure::guide(failure, &files)? + "\n");
        }
    }
    text = solver::text(report, &(text + &tables::of_tests(report, set)));
    text.extend(
        report.error.iter().map(|error| format!("Not judged: {}\n", escape(&error.to_string()))),
    );
    if files.is_empty() && folder.join(Failure::FILES[0]).exists() {
        text += "\nThe other files in this folder are those of an earlier failure.\n";
    }
    failure::write_folder(
        folder,
        &without_paths(text, submission, set),
        &files,
        Existing::Replace,
    )?;
    if !files.is_empty() {
        // It would belong to an earlier failure.
        let _ = fs::remove_file(folder.join(original));
    }
    Ok(!files.is_empty())
}

/// Leaves only the file's name where the text names the solver, a source or a test by its path.
fn without_paths(mut text: String, submission: &Submission, set: &TestSet) -> String {
    let solver = submission.built.iter().map(|built| built.path.as_path());
    let tests = set.tests.iter().filter_map(|test| test.path.as_deref());
    for path in submission.sources().chain(solver).chain(tests) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        text = text.replace(&escape(&path.display().to_string()), &escape(&name));
    }
    text
}
