//! What `check` found, for scripts.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{BufReader, BufWriter, Seek};

use anyhow::{Context, Result};
use dungeon_judge::Verdict;
use dungeon_judge::internal::{BadCase, CheckReport, Shift};
use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};
use serde_json::Deserializer;
use serde_json::value::RawValue;
use tempfile::SpooledTempFile;

use crate::report::print_json;

/// A longer list goes to a temporary file.
const MOST_HELD_BYTES: usize = 1 << 20;

const CANNOT_KEEP: &str = "cannot keep the bad cases in a temporary file";

#[derive(Serialize)]
struct JsonCheck<'a> {
    verdict: Verdict,
    cases: u64,
    right: u64,
    wrong: u64,
    misworded: u64,
    missing: u64,
    shift: Option<Shift>,
    surplus: Option<Cow<'a, str>>,
    stray_text: Option<Cow<'a, str>>,
    bad_cases: BadCases,
}

#[derive(Serialize)]
struct JsonBadCase<'a> {
    case: u64,
    size: [usize; 3],
    kind: &'static str,
    expected: String,
    actual: Option<Cow<'a, str>>,
}

/// The bad cases so far, as one JSON value after another. They are held back, since a later error
/// must leave no report, and there may be more of them than fit into memory.
pub(super) struct BadCases(RefCell<BufWriter<SpooledTempFile>>);

impl BadCases {
    pub(super) fn new() -> Self {
        Self(BufWriter::new(SpooledTempFile::new(MOST_HELD_BYTES)).into())
    }

    pub(super) fn push(&mut self, bad: &BadCase) -> Result<()> {
        let item = JsonBadCase {
            case: bad.number,
            size: bad.size.sides(),
            kind: bad.flaw.name(),
            expected: bad.expected.to_string(),
            actual: bad.actual.as_deref().map(line),
        };
        serde_json::to_writer(self.0.get_mut(), &item).context(CANNOT_KEEP)
    }

    /// Prints the whole report.
    pub(super) fn print_in(mut self, report: &CheckReport) -> Result<()> {
        self.0.get_mut().rewind().context(CANNOT_KEEP)?;
        let stray = report.difference.as_ref().and_then(|difference| difference.stray.as_ref());
        print_json(JsonCheck {
            verdict: report.verdict(),
            cases: report.cases,
            right: report.right(),
            wrong: report.wrong,
            misworded: report.misworded,
            missing: report.missing,
            shift: report.shift,
            surplus: report.surplus.as_deref().map(line),
            stray_text: stray.map(|stray| line(&stray.text)),
            bad_cases: self,
        })
    }
}

impl Serialize for BadCases {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut held = self.0.borrow_mut();
        let mut list = serializer.serialize_seq(None)?;
        for item in
            Deserializer::from_reader(BufReader::new(held.get_mut())).into_iter::<Box<RawValue>>()
        {
            list.serialize_element(&item.map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}

fn line(line: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(line.strip_suffix(b"\n").unwrap_or(line))
}
