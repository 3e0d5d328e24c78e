//! The user's files, in the form that every solver can be expected to read.

use std::io::Write;
use std::ops::ControlFlow::Continue;
use std::path::{Path, PathBuf};

use anyhow::Result;
use dungeon_core::Dungeon;
use dungeon_core::internal::Form;

use crate::output::Output;
use crate::scan::Scan;
use crate::source::Source;
use crate::terminal;

/// The file itself if it is in the canonical form, or else a copy in `scratch` that is.
pub(super) fn canonical(source: &Source, scratch: &Path, quiet: bool) -> Result<PathBuf> {
    if let Some(path) = source.path().filter(|path| is_canonical(path, quiet)) {
        return Ok(path.into());
    }
    let copy = scratch.join("canonical.in");
    let mut output = Output::create(Some(&copy), &[])?;
    let write = |dungeon: Dungeon| Ok(dungeon.write_to(&mut output).map(Continue)?);
    Scan::new(quiet).each_case(source, |_, dungeon| dungeon.try_clone(), write)?;
    output.write_all(Dungeon::END_OF_FILE)?;
    output.finish()?;
    if !quiet {
        let name = terminal::escape(&source.name());
        terminal::note(format_args!("{name}: the solvers get a plain copy in the canonical form"));
    }
    Ok(copy)
}

/// Whether any solver can be expected to read this file as it is, and more than once.
fn is_canonical(path: &Path, quiet: bool) -> bool {
    let mut scan = Scan::new(quiet);
    scan.options.tuning.unpacks = false;
    scan.options.tuning.form = Form::Canonical { max_side: u64::MAX };
    scan.shows_warnings = false;
    let source = Source::new(Some(path));
    path.is_file() && scan.each_case(&source, |_, _| Ok(()), |()| Ok(Continue(()))).is_ok()
}
