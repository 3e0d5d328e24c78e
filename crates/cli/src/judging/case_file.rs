//! A user's case file, in the form that every solver can be expected to read.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::ControlFlow::Continue;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use dungeon_core::Dungeon;
use dungeon_core::internal::Form;
use dungeon_judge::internal::CaseFile;

use crate::scan::Scan;
use crate::source::Source;

const SCRATCH: &str = "cannot use a temporary file";

/// The file itself if it is in the canonical form, or else a copy that is, with its answers.
/// Temporary files get the path `stem`, with the extensions `in` and `ans`.
pub(crate) fn prepare(source: &Source, stem: &Path, scan: &Scan) -> Result<CaseFile> {
    let copy = stem.with_extension("in");
    let input = match source.path().filter(|path| is_canonical(path, scan)) {
        Some(path) => path,
        None => write_canonical(source, &copy, scan).map(|()| &*copy)?,
    };
    let file = CaseFile::solve(input, stem.with_extension("ans"))?;
    ensure!(file.cases > 0, "{} has no cases", source.name());
    Ok(file)
}

fn write_canonical(source: &Source, path: &Path, scan: &Scan) -> Result<()> {
    let mut copy = BufWriter::new(File::create(path).context(SCRATCH)?);
    let write = |case: Dungeon| case.write_to(&mut copy).map(Continue).context(SCRATCH);
    scan.each_case(source, |_, case| case.try_clone(), write)?;
    copy.write_all(Dungeon::END_OF_FILE).and_then(|()| copy.flush()).context(SCRATCH)
}

/// Whether any solver can be expected to read this file as it is, and more than once.
fn is_canonical(path: &Path, scan: &Scan) -> bool {
    let mut scan = scan.clone();
    scan.options.tuning.unpacks = false;
    scan.options.tuning.form = Form::Canonical { max_side: u64::MAX };
    scan.shows_warnings = false;
    let source = Source::new(Some(path));
    path.is_file() && scan.each_case(&source, |_, _| Ok(()), |()| Ok(Continue(()))).is_ok()
}
