//! The report of a new solver against an old one. The answer comes first.

use dungeon_judge::wording::{listed, mebibytes, seconds};
use dungeon_timing::results::{Comparison, Effect, PairedWorkload, Trend};
use dungeon_timing::{BenchReport, Role};

use super::{ranking, wording};
use crate::report::table::{Cell, Markup, Table};

/// From this factor on, a change is also given as one.
const LARGE_FACTOR: f64 = 1.25;

/// The whole report.
pub(super) fn document(report: &BenchReport, markup: Markup) -> String {
    let mut text = markup.sentences(&answer(report));
    if let Some(comparison) = &report.against {
        text += &changes(report, comparison, markup);
        text += &splits(report, markup);
    }
    text
}

/// Such as `4.3% slower (4.1 to 4.6)`.
pub(super) fn in_words(effect: Effect) -> String {
    let [low, change, high] = [effect.low, effect.change, effect.high].map(|it| it.abs() * 100.0);
    let ratio = 1.0 + effect.change;
    let mut text = match effect.trend {
        Trend::Slower => format!("{change:.1}% slower ({low:.1} to {high:.1})"),
        Trend::Faster => format!("{change:.1}% faster ({high:.1} to {low:.1})"),
        // A bound is rounded outwards.
        Trend::Same => {
            format!("no clear change (within {:.1}%)", (low.max(high) * 10.0).ceil() / 10.0)
        }
    };
    match effect.trend {
        Trend::Slower if ratio >= LARGE_FACTOR => text += &format!(", {ratio:.1} times as slow"),
        Trend::Faster if 1.0 / ratio >= LARGE_FACTOR => {
            text += &format!(", {:.1} times as fast", 1.0 / ratio)
        }
        _ => {}
    }
    if effect.is_undecided { text + ", undecided" } else { text }
}

/// The overall change, what that means for the exit status, and any failure.
pub(super) fn answer(report: &BenchReport) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(comparison @ Comparison { new, old, overall, workloads, .. }) = &report.against {
        let average = if workloads.len() > 1 { ", averaged over the workloads" } else { "" };
        lines.push(format!("{new} against {old}: {}{average}", in_words(*overall)));
        lines.push(gate(report, comparison));
    }
    for role in [Role::User, Role::Old] {
        for (workload, result) in report.results().filter(|(_, result)| result.role == role) {
            lines.extend(wording::failure(&format!("fails on {}", workload.identity.name), result));
        }
    }
    lines
}

fn gate(report: &BenchReport, Comparison { overall, workloads, .. }: &Comparison) -> String {
    const ADVICE: &str = "A longer --time narrows it.";
    let tolerance = wording::tolerance(report);
    // Where an effect passes the test, as the end of a sentence.
    let place = |test: fn(Effect) -> bool| {
        let names = listed(workloads.iter().filter(|it| test(it.effect)).map(|it| &it.name));
        if test(*overall) {
            Some(String::new())
        } else {
            (!names.is_empty()).then(|| format!(" on {names}"))
        }
    };
    if let Some(place) = place(|effect| effect.is_regression) {
        format!("FAILED: slower by more than the tolerance of {tolerance}{place}.")
    } else if report.interrupted || workloads.len() < report.workloads.len() {
        "Not complete: that is only for the workloads below.".into()
    } else if let Some(place) = place(|effect| effect.is_undecided) {
        format!(
            "Undecided: the change{place} is over the tolerance of {tolerance}, but its interval reaches under that. {ADVICE}"
        )
    } else if Some(overall.high) > report.tolerance {
        format!("Passed, though the interval reaches over the tolerance of {tolerance}. {ADVICE}")
    } else {
        format!("Passed, with a tolerance of {tolerance}.")
    }
}

/// What the times are, and why.
pub(super) fn heading(comparison: &Comparison) -> String {
    let measure = wording::measure_and_reason(comparison.measure, comparison.wall_time_reason);
    format!("By {measure}, with 95% intervals")
}

fn changes(report: &BenchReport, comparison: &Comparison, markup: Markup) -> String {
    let mut table: Table<&PairedWorkload> = Table::of(&comparison.workloads);
    table.shown("workload", |it| Cell::text(&it.name));
    table.shown("change", |it| Cell::text(in_words(it.effect)));
    table.shown("old", |it| Cell::seconds(it.old_seconds));
    table.shown("new", |it| Cell::seconds(it.new_seconds));
    table.shown("cases", |it| Cell::count(it.cases));
    table.shown("pairs", |it| Cell::count(it.pairs as u64));

    let (old, new) = (comparison.old_peak_memory_bytes, comparison.new_peak_memory_bytes);
    let change = wording::percentage(new / old - 1.0);
    let mut notes = vec![
        format!(
            "Peak memory: {} before, {} now ({change}).",
            mebibytes(old as u64),
            mebibytes(new as u64)
        ),
        format!(
            "Starting up is {} of a run. {}.",
            seconds(comparison.start_up_seconds),
            wording::conditions(report)
        ),
    ];
    let unchanging =
        listed(comparison.workloads.iter().filter(|it| !it.fresh_cases).map(|it| &it.name));
    if !unchanging.is_empty() {
        notes.push(format!(
            "On {unchanging} every pair ran the same cases, so the interval covers noise alone."
        ));
    }
    if !report.left_out.is_empty() {
        let names = listed(&report.left_out);
        notes.push(format!("That left no time for {names}; a longer --time or --only runs them."));
    }
    table.section(&heading(comparison), &notes, markup)
}

fn splits(report: &BenchReport, markup: Markup) -> String {
    let timed = report
        .workloads
        .iter()
        .filter(|it| it.results.iter().all(|result| result.summary.is_some()));
    let mut table = Table::of(timed.clone());
    table.shown("workload", |it| Cell::text(&it.identity.name));
    table.shown("floor", |it| Cell::number(it.read_ns_per_byte()?));
    // The new solver's result comes first.
    for (heading, index) in [("read, old", 1), ("read, new", 0)] {
        table.shown(heading, |it| {
            ranking::split(it.results.get(index)?, |split| split.read_ns_per_byte)
        });
    }
    for (heading, index) in [("search, old", 1), ("search, new", 0)] {
        table.shown(heading, |it| {
            ranking::split(it.results.get(index)?, |split| split.search_ns_per_cell)
        });
    }
    let mut notes = vec!["The floor is the cost of a byte if the file is only read.".into()];
    notes.extend(wording::not_told_apart(timed.flat_map(|it| &it.results)));
    notes.extend(report.build_notes.iter().cloned());
    table.section(
        "Estimated nanoseconds of reading for each byte, and of searching for each open cell",
        &notes,
        markup,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_put_into_words() {
        let words = |trend, [low, change, high]: [f64; 3], is_undecided| {
            in_words(Effect { change, low, high, trend, is_regression: false, is_undecided })
        };
        assert_eq!(words(Trend::Slower, [0.041, 0.043, 0.046], false), "4.3% slower (4.1 to 4.6)");
        assert_eq!(
            words(Trend::Slower, [0.08, 0.13, 0.2], true),
            "13.0% slower (8.0 to 20.0), undecided"
        );
        assert_eq!(
            words(Trend::Faster, [-0.48, -0.47, -0.45], false),
            "47.0% faster (45.0 to 48.0), 1.9 times as fast"
        );
        assert_eq!(
            words(Trend::Same, [-0.0032, 0.0, 0.001], false),
            "no clear change (within 0.4%)"
        );
    }
}
