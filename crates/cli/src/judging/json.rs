//! The JSON reports of the subcommands that test a solver. Fields may be added to a format
//! version, but never removed or changed.

use dungeon_judge::Verdict;
use dungeon_judge::internal::{Ending, TestRun, interrupted};
use serde::Serialize;

use super::NamedSolver;
use super::report::Finding;
use crate::output::print;

/// How many bytes at the end of standard error a run's `stderr` has.
const STDERR_END: usize = 2048;

const FORMAT_VERSION: u32 = 1;

/// The fields that every report has, and those of `details`.
#[derive(Serialize)]
pub(crate) struct JsonReport<T> {
    format_version: u32,
    verdict: String,
    solver: String,
    interrupted: bool,
    #[serde(flatten)]
    details: T,
}

impl<T: Serialize> JsonReport<T> {
    pub(crate) fn new(solver: &NamedSolver, verdict: Verdict, details: T) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            verdict: verdict.to_string(),
            solver: solver.name.clone(),
            interrupted: interrupted(),
            details,
        }
    }

    pub(crate) fn print(&self) -> anyhow::Result<()> {
        print(&(serde_json::to_string_pretty(self)? + "\n"))
    }
}

#[derive(Serialize)]
pub(crate) struct JsonRun {
    verdict: String,
    cases: usize,
    cells: usize,
    case: Option<u64>,
    size: Option<[usize; 3]>,
    expected: Option<String>,
    actual: Option<String>,
    status: Option<i32>,
    signal: Option<i32>,
    seconds: f64,
    peak_memory: u64,
    stderr: String,
}

impl From<&TestRun> for JsonRun {
    fn from(test: &TestRun) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let run = test.run();
        let difference = test.judgement.difference.as_ref();
        let actual = difference.and_then(|it| it.actual.as_deref());
        Self {
            verdict: test.verdict().to_string(),
            cases: test.cases.len(),
            cells: test.cells(),
            case: difference.map(|it| it.case),
            size: difference.map(|_| test.cases[test.case_at_fault()].size().sides()),
            expected: difference.and_then(|it| it.expected.clone()),
            actual: actual.map(|line| text(line.strip_suffix(b"\n").unwrap_or(line))),
            status: if let Ending::Exited(status) = run.ending { Some(status) } else { None },
            signal: if let Ending::Signalled(signal) = run.ending { Some(signal) } else { None },
            seconds: run.wall.as_secs_f64(),
            peak_memory: run.peak_memory,
            stderr: text(&run.stderr[run.stderr.len().saturating_sub(STDERR_END)..]),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct JsonFailure {
    #[serde(flatten)]
    shrunk: JsonRun,
    original: JsonAmount,
    runs: u32,
    failed_runs: u32,
    fully_shrunk: bool,
    shrink_seconds: f64,
    hints: Vec<&'static str>,
    folder: Option<String>,
    replay: Option<String>,
    /// The family or landmark in which a stress test found it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) source: Option<String>,
}

#[derive(Serialize)]
struct JsonAmount {
    cases: usize,
    cells: usize,
}

impl Finding {
    pub(crate) fn json(&self) -> JsonFailure {
        let failure = &self.failure;
        let saved = self.saved.as_ref().ok();
        JsonFailure {
            shrunk: (&failure.shrunk).into(),
            original: JsonAmount {
                cases: failure.original.cases.len(),
                cells: failure.original.cells(),
            },
            runs: failure.runs,
            failed_runs: failure.failed_runs,
            fully_shrunk: failure.is_fully_shrunk,
            shrink_seconds: failure.shrink_time.as_secs_f64(),
            hints: failure.hints.iter().map(|mistake| mistake.name).collect(),
            folder: saved.map(|saved| saved.folder.display().to_string()),
            replay: saved.map(|saved| saved.replay.to_string()),
            source: None,
        }
    }
}
