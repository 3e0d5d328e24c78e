//! A run and a failure in the JSON reports. Fields may be added, but never removed or changed.

use dungeon_judge::internal::TestRun;
use serde::Serialize;

use super::report::Finding;

/// A run's `stderr` has at most this many bytes: those of the start, a gap, and those of the end.
const STDERR_BYTES: usize = 2048;
const GAP: &[u8] = b"\n[...]\n";

fn start_and_end(bytes: &[u8]) -> Vec<u8> {
    if bytes.len() <= STDERR_BYTES {
        return bytes.into();
    }
    let half = (STDERR_BYTES - GAP.len()) / 2;
    [&bytes[..half], GAP, &bytes[bytes.len() - half..]].concat()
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
            status: run.status(),
            signal: run.signal(),
            seconds: run.wall.as_secs_f64(),
            peak_memory: run.peak_memory,
            stderr: text(&start_and_end(&run.stderr)),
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
    observations: Vec<JsonObservation>,
    stray_text: Option<String>,
    folder: Option<String>,
    replay: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

#[derive(Serialize)]
struct JsonObservation {
    name: &'static str,
    text: String,
}

#[derive(Serialize)]
struct JsonAmount {
    cases: usize,
    cells: usize,
}

impl Finding {
    /// `source` is the family or landmark in which a stress test found it.
    pub(crate) fn json(&self, source: Option<String>) -> JsonFailure {
        let failure = &self.failure;
        let saved = self.saved.as_ref().ok();
        let observations = failure
            .observations
            .iter()
            .map(|it| JsonObservation { name: it.name(), text: it.to_string() });
        let stray = failure.shrunk.judgement.difference.as_ref().and_then(|it| it.stray.as_ref());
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
            observations: observations.collect(),
            stray_text: stray.map(|stray| String::from_utf8_lossy(&stray.text).into()),
            folder: saved.map(|saved| saved.folder.display().to_string()),
            replay: saved.map(|saved| saved.replay.to_string()),
            source,
        }
    }
}
