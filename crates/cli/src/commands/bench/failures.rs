//! Keeps the input on which a solver first fails, and says how to shrink it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use dungeon_judge::Verdict;
use dungeon_judge::internal::bench::{SavedInput, WorkloadResult};

use super::flags::{Args, UserSolver};
use crate::judging::solvers::{as_argument, own_command};
use crate::output::Output;
use crate::terminal;

pub(super) struct Failures<'a> {
    args: &'a Args,
    /// The user's solvers that have not failed so far.
    unfailed: Vec<&'a UserSolver>,
}

impl<'a> Failures<'a> {
    pub(super) fn new(args: &'a Args, solvers: &'a [UserSolver]) -> Self {
        Self { args, unfailed: solvers.iter().collect() }
    }

    /// The solvers were given `input`. It is copied unless the user has the `original`.
    pub(super) fn record(
        &mut self,
        workload: &mut WorkloadResult,
        input: &Path,
        original: Option<&Path>,
    ) {
        let mut path = original.map(Path::to_owned);
        let stem =
            if workload.identity.recipe.is_some() { &workload.identity.name } else { "input" };
        for result in &mut workload.results {
            let has_run_badly =
                !matches!(result.verdict, Verdict::Accepted | Verdict::CompileError);
            let is_first = |user: &mut &UserSolver| has_run_badly && user.name == result.solver;
            let Some(user) = self.unfailed.extract_if(.., is_first).next() else { continue };
            let saved = match path.take().map_or_else(|| save(input, &self.args.out, stem), Ok) {
                Ok(saved) => path.insert(saved),
                // The verdict stands without it.
                Err(error) => return terminal::warn(format_args!("{error:#}")),
            };
            let shrink = shrink_command(self.args, saved, user);
            result.saved = Some(SavedInput { input: saved.display().to_string(), shrink });
        }
    }
}

fn shrink_command(args: &Args, input: &Path, UserSolver { solver, .. }: &UserSolver) -> String {
    let start = own_command("shrink").args([as_argument(input)]);
    let start = start.args(args.limits().arguments());
    match &solver.program {
        Ok(command) if solver.arguments.is_empty() => format!("{start} -- {command}"),
        _ => start.args(&solver.arguments).to_string(),
    }
}

/// Under the first of `STEM.in`, `STEM-2.in` and so on that is free, or holds the same already.
fn save(input: &Path, folder: &Path, stem: &str) -> Result<PathBuf> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let mut path = folder.join(format!("{stem}.in"));
    for number in 2.. {
        if path.symlink_metadata().is_err() {
            let mut copy = Output::create(Some(&path), &[])?;
            io::copy(&mut File::open(input)?, &mut copy)?;
            copy.finish()?;
            break;
        } else if path.is_file() && are_equal([input, &path]).unwrap_or(false) {
            break;
        }
        path = folder.join(format!("{stem}-{number}.in"));
    }
    Ok(path)
}

fn are_equal(paths: [&Path; 2]) -> io::Result<bool> {
    const BLOCK: u64 = 1 << 20;
    let mut files = [File::open(paths[0])?, File::open(paths[1])?];
    loop {
        let mut blocks = [Vec::new(), Vec::new()];
        for (file, block) in files.iter_mut().zip(&mut blocks) {
            file.take(BLOCK).read_to_end(block)?;
        }
        if blocks[0] != blocks[1] || blocks[0].is_empty() {
            return Ok(blocks[0] == blocks[1]);
        }
    }
}
