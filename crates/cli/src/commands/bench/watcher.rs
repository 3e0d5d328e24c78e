//! What happens while a benchmark runs: a bar moves, tables are printed, and failing inputs are kept.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use dungeon_judge::internal::{Cases, Error, as_argument};
use dungeon_timing::results::{Identity, SavedInput};
use dungeon_timing::{BenchReport, Entrant};

use super::flags::Args;
use super::ranking;
use crate::args::own_command;
use crate::output::{Outputs, Progress, Unit, terminal};
use crate::report::table::Markup;

pub(super) struct Watcher<'a> {
    args: &'a Args,
    bar: Option<Progress>,
    /// For each of the user's solvers that has not failed so far, the end of its `shrink` command.
    unfailed: HashMap<String, Vec<OsString>>,
}

impl<'a> Watcher<'a> {
    pub(super) fn new(args: &'a Args, entrants: &[Entrant]) -> Self {
        let entry = |it: &Entrant| (it.name.clone(), args.shrink_arguments(&it.submission));
        Self { args, bar: None, unfailed: entrants.iter().map(entry).collect() }
    }
}

impl dungeon_timing::Progress for Watcher<'_> {
    fn running(&mut self, workload: &str, done: u64, total: u64) {
        let bar = self.bar.get_or_insert_with(|| Progress::new(Unit::Runs, self.args.quiet));
        bar.set_label(workload);
        bar.update(done, Some(total));
    }

    fn finished(&mut self, report: &mut BenchReport) -> Result<(), Error> {
        self.bar = None;
        let last = report.workloads.len() - 1;
        let workload = &mut report.workloads[last];
        for result in &mut workload.results {
            let Some(cases) = result.failed_on.take() else { continue };
            let Some(arguments) = self.unfailed.remove(&result.solver) else { continue };
            match keep(&cases, &workload.identity, &self.args.out) {
                Ok(input) => {
                    let shrink = own_command("shrink").args([as_argument(&input)]).args(arguments);
                    let (input, shrink) = (input.display().to_string(), shrink.to_string());
                    result.saved = Some(SavedInput { input, shrink });
                }
                // The verdict stands without it.
                Err(error) => terminal::warn(format_args!("{error:#}")),
            }
        }
        // A comparison in pairs waits, so that its answer comes first.
        if report.is_paired {
            return Ok(());
        }
        let text = ranking::workload(report, last, &self.args.threads, Markup::Plain);
        self.args.exports.print(&text).map_err(|error| Error::Other(format!("{error:#}")))
    }
}

/// Where a later command can read these cases: the user's own file, or else the first of `NAME.in`,
/// `NAME-2.in` and so on in `folder` that is free or holds them already.
fn keep(cases: &Cases, workload: &Identity, folder: &Path) -> Result<PathBuf> {
    let stem = match workload.recipe {
        Some(_) => &workload.name,
        None if Path::new(&workload.name).is_file() => return Ok(workload.name.clone().into()),
        None => "input",
    };
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let mut path = folder.join(format!("{stem}.in"));
    for number in 2.. {
        if path.symlink_metadata().is_err() {
            let mut copy = Outputs::without_inputs(1).create(Some(&path))?;
            cases.write_to(&mut copy)?;
            copy.finish()?;
            break;
        } else if path.is_file() && cases.path().is_some_and(|own| are_equal(own, &path)) {
            break;
        }
        path = folder.join(format!("{stem}-{number}.in"));
    }
    Ok(path)
}

fn are_equal(one: &Path, other: &Path) -> bool {
    let bytes =
        |path| File::open(path).map(|file| BufReader::new(file).bytes().map_while(Result::ok));
    bytes(one).and_then(|one| Ok(one.eq(bytes(other)?))).unwrap_or(false)
}
