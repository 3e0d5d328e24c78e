//! The parts of the JSON reports of `stress` and `shrink`. Fields may be added to a format
//! version, but never removed or changed.

use dungeon_core::Size;
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Case, Coverage, Ending, Terms, Trial, total_cells};
use serde_json::{Value, json};

use super::report::{Outcome, case_at_fault};
use crate::output::print;

const FORMAT_VERSION: u32 = 1;

/// Prints a report: the fields that all have, and those of `details`.
pub(crate) fn report(terms: &Terms, verdict: Verdict, mut details: Value) -> anyhow::Result<()> {
    details["format_version"] = FORMAT_VERSION.into();
    details["verdict"] = verdict.to_string().into();
    details["solver"] = terms.solver.to_string().into();
    details["interrupted"] = dungeon_judge::internal::interrupted().into();
    print(&format!("{details:#}\n"))
}

fn sides(size: Size) -> [usize; 3] {
    [size.levels, size.rows, size.columns]
}

pub(crate) fn coverage(coverage: &Coverage) -> Value {
    json!({
        "cases": coverage.cases,
        "cells": coverage.cells,
        "trapped": coverage.trapped,
        "runs": coverage.runs,
        "most_cases_in_a_run": coverage.most_cases_in_a_run,
        "largest": coverage.largest.map(sides),
        "longest_route": coverage.longest_route,
        "split_batches": coverage.split_batches,
        "sources": coverage.sources,
    })
}

pub(crate) fn trial(cases: &[Case], trial: &Trial) -> Value {
    let (run, difference) = (&trial.run, trial.difference.as_ref());
    let actual = difference.and_then(|it| it.actual.as_deref()).map(String::from_utf8_lossy);
    json!({
        "verdict": trial.verdict.to_string(),
        "cases": cases.len(),
        "cells": total_cells(cases),
        "case": difference.map(|it| it.case),
        "size": difference.map(|_| sides(cases[case_at_fault(cases, trial)].size())),
        "expected": difference.and_then(|it| it.expected.as_deref()),
        "actual": actual.as_deref().map(|line| line.strip_suffix('\n').unwrap_or(line)),
        "status": if let Ending::Exited(status) = run.ending { Some(status) } else { None },
        "signal": if let Ending::Signalled(signal) = run.ending { Some(signal) } else { None },
        "seconds": run.wall.as_secs_f64(),
        "peak_memory": run.peak_memory,
        "stderr": String::from_utf8_lossy(&run.stderr),
    })
}

pub(crate) fn failure(Outcome { failure, saved }: &Outcome) -> Value {
    let mut value = trial(&failure.cases, &failure.trial);
    let (original, saved) = (&failure.original, saved.as_ref().ok());
    value["original"] = json!({ "cases": original.len(), "cells": total_cells(original) });
    value["runs"] = failure.runs.into();
    value["failed_runs"] = failure.failed_runs.into();
    value["fully_shrunk"] = failure.is_fully_shrunk.into();
    value["shrink_seconds"] = failure.shrink_time.as_secs_f64().into();
    value["hints"] = failure.hints.iter().map(|mistake| mistake.name).collect();
    value["folder"] = saved.map(|saved| saved.folder.to_string_lossy()).into();
    value["replay"] = saved.map(|saved| saved.replay.to_string()).into();
    value
}
