//! What `check` found, for people.

use dungeon_judge::internal::{CheckReport, Shift};

use super::Args;
use crate::report::table;
use dungeon_judge::wording::{self, count, grouped};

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
    if let Some(Shift { case, by }) = report.shift {
        let lines = if by.abs() == 1 { "one".into() } else { by.abs().to_string() };
        let cause = if by < 0 { "too few" } else { "too many" };
        text += &format!(
            "The answers are shifted by {lines} from case {case} on: the output has {lines} {cause} by then.\n"
        );
    }
    let mut rows = vec![["Case", "Size", "Fault", "Expected", "Actual"].map(String::from)];
    rows.extend(report.bad_cases.iter().map(|bad| {
        let actual = wording::actual_line(bad.actual.as_deref());
        [
            bad.number.to_string(),
            bad.size.to_string(),
            bad.flaw.name().into(),
            bad.expected.to_string(),
            actual,
        ]
    }));
    if !report.bad_cases.is_empty() {
        text += &table::align(&rows, &[]);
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
