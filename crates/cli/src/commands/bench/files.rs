//! The user's own case files as workloads.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use dungeon_judge::internal::CaseFile;
use dungeon_judge::internal::bench::{Baseline, Identity};

use super::flags::Args;
use super::wording::listed;
use crate::judging::case_file::prepare;
use crate::scan::Scan;
use crate::source::Source;
use crate::stored_answers::check_stored_answers;
use crate::terminal;

/// The files that are named, or else those of the baseline unless other workloads are asked for.
pub(super) fn sources(args: &Args, baseline: Option<&Baseline>) -> Result<Vec<Source>> {
    let mut paths = args.files.clone();
    let mut origin = "";
    if paths.is_empty() && args.selection().is_open() {
        let stored = baseline.into_iter().flat_map(Baseline::workloads);
        paths.extend(stored.filter(|it| it.recipe.is_none()).map(|it| it.name.clone().into()));
        origin = ", which is a workload of the baseline";
    }
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let is_plain = args.selection().cases.or(args.seed).is_none();
    ensure!(is_plain, "the baseline's workloads are files, so --cases and --seed do not apply");
    let sources = Source::expand(&paths)?;
    for path in sources.iter().filter_map(Source::path) {
        path.metadata().with_context(|| format!("cannot open {}{origin}", path.display()))?;
    }
    Ok(sources)
}

/// A file that has been found sound.
pub(super) struct UserFile {
    pub(super) identity: Identity,
    source: Source,
    /// The copy of a pipe, which cannot be read again. Other copies are made one at a time.
    kept: Option<CaseFile>,
}

impl UserFile {
    /// Reads them all, so that a fault or a mismatch is found before anything is timed.
    pub(super) fn inspect(sources: Vec<Source>, scratch: &Path, quiet: bool) -> Result<Vec<Self>> {
        let (mut files, mut copied, mut spoilt) = (Vec::new(), Vec::new(), Vec::new());
        for source in sources {
            let is_pipe = !source.path().is_some_and(Path::is_file);
            let stem = if is_pipe { format!("pipe-{}", files.len()) } else { "file".into() };
            let cases = prepare(&source, &scratch.join(stem), &Scan::new(quiet))?;
            copied.extend((source.path() != Some(&cases.input)).then(|| source.name()));
            if !is_pipe {
                spoilt.extend(check_stored_answers(&source).err());
            }
            let identity = Identity::new(&source.name(), None, &cases);
            files.push(Self { identity, source, kept: is_pipe.then_some(cases) });
        }
        if !quiet && !copied.is_empty() {
            let names = terminal::escape(&listed(copied));
            terminal::note(format_args!(
                "{names}: the solvers get a plain copy in the canonical form"
            ));
        }
        if let Some(first) = spoilt.first().filter(|_| !quiet) {
            let more = match spoilt.len() - 1 {
                0 => String::new(),
                more => format!(", and the answers of {more} more are wrong too"),
            };
            terminal::warn(format_args!("{first:#}{more}; solvers are held to the right answers"));
        }
        Ok(files)
    }

    pub(super) fn open(&self, scratch: &Path) -> Result<CaseFile> {
        self.kept
            .clone()
            .map_or_else(|| prepare(&self.source, &scratch.join("file"), &Scan::new(true)), Ok)
    }

    /// Where a later command can read it.
    pub(super) fn lasting_path(&self) -> Option<&Path> {
        self.source.path().filter(|_| self.kept.is_none())
    }
}
