//! What is found in each file. Faults are reported as they are met.

use std::io;
use std::ops::ControlFlow::{Break, Continue};

use anyhow::anyhow;
use dungeon_core::{Dungeon, Fault};
use dungeon_engine::Error;
use dungeon_engine::internal::Results;
use dungeon_judge::wording::{count, escape};
use dungeon_stress::internal::Bounds;
use serde::Serialize;

use crate::input::{Flow, Sink, Source};
use crate::output::terminal;

/// A file in the wrong form has a fault in every case, and the first few tell the story.
const MAX_FAULTS: usize = 20;

#[derive(Default, Serialize)]
pub(super) struct FileReport {
    file: String,
    pub(super) valid: bool,
    faults: Vec<JsonFault>,
    /// Why the file was not read to its end.
    error: Option<String>,
    #[serde(skip)]
    pub(super) is_unreadable: bool,
    #[serde(skip)]
    pub(super) has_large_side: bool,
}

#[derive(Serialize)]
struct JsonFault {
    case: u64,
    line: Option<u64>,
    column: Option<u64>,
    message: String,
}

/// What the flags need of some sound cases. Either list stays empty if none needs it.
#[derive(Default)]
pub(super) struct SoundCases {
    pub(super) cells: Vec<u64>,
    pub(super) kept: Vec<Dungeon>,
}

impl Results for SoundCases {
    fn clear(&mut self) {
        self.cells.clear();
        self.kept.clear();
    }
}

#[derive(Default)]
pub(super) struct Validator {
    pub(super) bounds: Bounds,
    pub(super) files: Vec<FileReport>,
    pub(super) kept: Vec<Dungeon>,
    /// The current file, and the cells in its sound cases so far.
    report: FileReport,
    cells: u64,
}

impl Validator {
    pub(super) fn new(bounds: Bounds) -> Self {
        Self { bounds, ..Self::default() }
    }
}

impl Sink<SoundCases> for Validator {
    fn begin_file(&mut self, source: &Source) -> io::Result<()> {
        (self.report.file, self.cells) = (source.name(), 0);
        Ok(())
    }

    /// The first case beyond a bound ends the file.
    fn cases(&mut self, first: u64, sound: &mut SoundCases) -> Flow {
        self.kept.append(&mut sound.kept);
        let bounds = self.bounds;
        for (case, cells) in (first..).zip(&sound.cells) {
            self.cells += cells;
            let message = if case > bounds.cases {
                format!(
                    "expected at most {} in a file (see --max-cases)",
                    count(bounds.cases, "case")
                )
            } else if self.cells > bounds.cells {
                let [found, most] = [self.cells, bounds.cells].map(|cells| count(cells, "cell"));
                format!(
                    "this makes {found}; expected at most {most} in a file (see --max-total-cells)"
                )
            } else {
                continue;
            };
            terminal::report(&anyhow!("{}: case {case}: {message}", self.report.file));
            self.report.faults.push(JsonFault { case, line: None, column: None, message });
            return Ok(Break(()));
        }
        Ok(Continue(()))
    }

    fn invalid(&mut self, fault: &Fault) -> Flow {
        let FileReport { file, faults, has_large_side, .. } = &mut self.report;
        *has_large_side |= fault.is_large_side();
        let (line, column) = (fault.place().line(), fault.place().column());
        faults.push(JsonFault { case: fault.case(), line, column, message: fault.message() });
        if faults.len() < MAX_FAULTS {
            return Ok(Continue(()));
        }
        terminal::note(format_args!("{}: stopping after {MAX_FAULTS} faults", escape(file)));
        Ok(Break(()))
    }

    fn end_file(&mut self, read: anyhow::Result<()>) -> Flow {
        let report = self.files.push_mut(std::mem::take(&mut self.report));
        report.valid = read.is_ok() && report.faults.is_empty();
        if let Err(error) = read {
            terminal::report(&error);
            report.error = Some(format!("{error:#}"));
            report.is_unreadable = !matches!(error.downcast_ref(), Some(Error::Compressed));
        }
        Ok(Continue(()))
    }
}
