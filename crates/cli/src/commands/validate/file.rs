//! Validating one file.

use std::ops::ControlFlow::{Break, Continue};

use anyhow::anyhow;
use dungeon_core::{Dungeon, Fault};
use dungeon_engine::Error;
use dungeon_stress::internal::Bounds;
use serde::Serialize;

use crate::input::Source;
use crate::input::{Flow, Scan, Sink};
use crate::output::terminal;
use dungeon_judge::wording::{count, escape};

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

impl FileReport {
    /// Reports the faults as it meets them. The sound cases are appended to `kept`.
    pub(super) fn of(
        source: &Source,
        scan: &Scan,
        bounds: Bounds,
        kept: Option<&mut Vec<Dungeon>>,
    ) -> Self {
        let report = Self { file: source.name(), ..Self::default() };
        let keeps_cases = kept.is_some();
        let mut sink = Validator { report, bounds, cells: 0, kept };
        let read = if keeps_cases {
            scan.run(source, |_, case, all| case.try_clone().map(|it| all.push(it)), &mut sink)
        } else {
            let task = |_: &mut _, case: &Dungeon, all: &mut Vec<_>| {
                all.extend(bounds.limits_a_file().then(|| case.size().cells()));
                Ok(())
            };
            scan.run(source, task, &mut sink)
        };
        let mut report = sink.report;
        report.valid = read.is_ok() && report.faults.is_empty();
        if let Err(error) = read {
            terminal::report(&error);
            report.error = Some(format!("{error:#}"));
            report.is_unreadable = !matches!(error.downcast_ref(), Some(Error::Compressed));
        }
        report
    }
}

struct Validator<'a> {
    report: FileReport,
    bounds: Bounds,
    /// In the sound cases so far.
    cells: u64,
    kept: Option<&'a mut Vec<Dungeon>>,
}

impl Validator<'_> {
    /// The first case beyond a bound ends the file.
    fn add_cases(&mut self, first: u64, sizes: impl Iterator<Item = u64>) -> Flow {
        let bounds = self.bounds;
        for (case, cells) in (first..).zip(sizes) {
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

    fn note(&mut self, fault: &Fault) -> Flow {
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
}

impl Sink<u64> for Validator<'_> {
    fn cases(&mut self, first: u64, cells: &mut Vec<u64>) -> Flow {
        self.add_cases(first, cells.drain(..))
    }

    fn invalid(&mut self, fault: &Fault) -> Flow {
        self.note(fault)
    }
}

impl Sink<Dungeon> for Validator<'_> {
    fn cases(&mut self, first: u64, cases: &mut Vec<Dungeon>) -> Flow {
        let flow = self.add_cases(first, cases.iter().map(|case| case.size().cells()));
        if let Some(kept) = &mut self.kept {
            kept.append(cases);
        }
        flow
    }

    fn invalid(&mut self, fault: &Fault) -> Flow {
        self.note(fault)
    }
}
