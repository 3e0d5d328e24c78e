//! What `check` found, for people and for scripts.

use dungeon_judge::internal::CheckReport;
use serde::Serialize;

use super::Args;
use crate::judging::wording::{self, count, grouped};
use crate::table;

pub(super) fn text(report: &CheckReport, args: &Args) -> String {
    let verdict = wording::verdict(report.verdict());
    let cases = count(report.cases, "case");
    let scope = if args.shard.is_some() { " of the shard" } else { "" };
    let Some(difference) = &report.difference else {
        return format!("{verdict}: {cases}{scope}\n");
    };
    let place = match difference.expected {
        Some(_) => format!("in case {}", difference.case),
        None => format!("after all {cases}"),
    };
    let first = format!("{verdict} {place}{scope}\n{}", wording::difference(difference));
    if args.all { format!("{first}\n{}", overview(report)) } else { first }
}

fn overview(report: &CheckReport) -> String {
    let counts = [report.right(), report.wrong, report.misworded, report.missing];
    let [right, wrong, misworded, missing] = counts.map(grouped);
    let mut text = format!(
        "{}: {right} right, {wrong} wrong, {misworded} misworded, {missing} missing\n",
        count(report.cases, "case")
    );
    let mut rows = vec![["Case", "Size", "Fault", "Expected", "Actual"].map(String::from)];
    rows.extend(report.bad_cases.iter().map(|bad| {
        let actual = wording::actual_line(bad.actual.as_deref());
        [
            bad.number.to_string(),
            bad.size.to_string(),
            bad.kind.into(),
            bad.expected.to_string(),
            actual,
        ]
    }));
    if !report.bad_cases.is_empty() {
        text += &table::align(&rows, rows[0].len());
    }
    let unlisted = report.cases - report.right() - report.bad_cases.len() as u64;
    if unlisted > 0 {
        text += &format!("  and {} more\n", grouped(unlisted));
    }
    if report.surplus.is_some() {
        let line = wording::actual_line(report.surplus.as_deref());
        text += &format!("After the last case, the output goes on: {line}\n");
    }
    text
}

/// Fields may be added to a format version, but never removed or changed.
#[derive(Serialize)]
struct JsonCheck {
    format_version: u32,
    verdict: String,
    cases: u64,
    right: u64,
    wrong: u64,
    misworded: u64,
    missing: u64,
    bad_cases: Vec<JsonBadCase>,
    surplus: Option<String>,
    stray_text: Option<String>,
}

#[derive(Serialize)]
struct JsonBadCase {
    case: u64,
    size: [usize; 3],
    kind: &'static str,
    expected: String,
    actual: Option<String>,
}

pub(super) fn json(report: &CheckReport) -> anyhow::Result<String> {
    let line = |line: &Vec<u8>| {
        String::from_utf8_lossy(line.strip_suffix(b"\n").unwrap_or(line)).into_owned()
    };
    let bad_cases = report.bad_cases.iter().map(|bad| JsonBadCase {
        case: bad.number,
        size: bad.size.sides(),
        kind: bad.kind,
        expected: bad.expected.to_string(),
        actual: bad.actual.as_ref().map(line),
    });
    let stray = report.difference.as_ref().and_then(|difference| difference.stray.as_ref());
    let json = JsonCheck {
        format_version: 1,
        verdict: report.verdict().to_string(),
        cases: report.cases,
        right: report.right(),
        wrong: report.wrong,
        misworded: report.misworded,
        missing: report.missing,
        bad_cases: bad_cases.collect(),
        surplus: report.surplus.as_ref().map(line),
        stray_text: stray.map(|stray| line(&stray.text)),
    };
    Ok(serde_json::to_string_pretty(&json)? + "\n")
}
