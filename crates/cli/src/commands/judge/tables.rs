//! The results as a line for each test, as a grid of solvers, and as what a package says.

use anyhow::Result;
use dungeon_grade::{BoundingRun, Results, TestSet, Timing};
use dungeon_judge::Verdict;
use dungeon_judge::wording::{count, escape, headline, mebibytes, seconds, time};
use dungeon_stress::internal::Report;

use crate::report::table::{Cell, Table, align};
use crate::report::{failure, solver};

type Graded = Report<Results>;

/// One solver's tests, and then its first failure.
pub(super) fn one_solver(report: &Graded, set: &TestSet) -> Result<String> {
    let mut text = of_tests(report, set);
    if let Some((failure, test)) = report.failure.as_ref().zip(report.details.first_failed()) {
        let file = set.tests[test].path.as_ref().map(|path| path.display().to_string());
        text += &format!("\n{}", failure::screen(failure, file.as_deref())?);
    }
    Ok(text)
}

/// One solver's tests, its subfolders, and its verdict.
pub(super) fn of_tests(report: &Graded, set: &TestSet) -> String {
    let results @ Results { runs, groups, passed, tests, .. } = &report.details;
    let Some((verdict, slowest)) = report.verdict.zip(results.slowest_seconds) else {
        return String::new();
    };
    let mut table = Table::of(runs);
    table.shown("test", |run| Cell::text(&run.test));
    table.shown("verdict", |run| match run.case {
        Some(case) => Cell::text(format!("{} at case {case}", run.verdict)),
        None => Cell::text(run.verdict),
    });
    table.shown("time", |run| Cell::seconds(run.seconds));
    table.shown("memory", |run| Cell::figure(mebibytes(run.peak_memory), run.peak_memory));
    let mut text = table.text() + "\n";
    if !groups.is_empty() {
        let rows = groups
            .iter()
            .map(|it| [group_name(&it.name), format!("{} of {}", it.passed, it.tests)]);
        text += &(align(&rows.collect::<Vec<_>>(), &[]) + "\n");
    }
    let (verdict, tests, slowest) = (headline(verdict), count(*tests, "test"), seconds(slowest));
    text += &format!("{verdict}: {passed} of {tests} passed; the slowest run took {slowest}.\n");
    if let Some((cases, test)) = results.passed_in_parts.zip(results.first_failed()) {
        let sentence = match cases == set.tests[test].cases.len() {
            true => "every case passes in a shorter run, but together they need too much",
            false => "there was no time to find the cause",
        };
        text += &format!("\nOn {}, {sentence}.\n", escape(&runs[test].test));
    }
    text
}

/// A row for each solver.
pub(super) fn of_solvers<'a>(reports: &'a [Graded], set: &TestSet) -> Table<&'a Graded> {
    // A solver that we could not test has no score, not a score of zero.
    let score = |report: &Graded, passed: usize, all: usize| {
        report.verdict.and(Cell::figure(format!("{passed}/{all}"), passed))
    };
    let group_score = |report: &Graded, index: usize| {
        let group = &report.details.groups[index];
        score(report, group.passed, group.tests)
    };
    let mut table = solver::table(reports);
    table.column("passed", "passed", |it| score(it, it.details.passed, it.details.tests));
    table.stored("tests", |it| Cell::count(it.details.tests as u64));
    for (index, name) in set.groups.iter().enumerate() {
        table.shown(&group_name(name), |it| group_score(it, index));
    }
    table.column("slowest", "slowest_seconds", |it| Cell::seconds(it.details.slowest_seconds?));
    table.shown("tests", |it| Cell::text(marks(&it.details, set)));
    table.stored("first_failed", |it| Cell::path(&set.tests[it.details.first_failed()?].name));
    table.stored("as_expected", |it| Cell::text(it.details.as_expected?));
    table.stored("folder", |it| Cell::path(it.details.folder.as_ref()?));
    table.stored("error", solver::error_cell);
    for (index, name) in set.groups.iter().enumerate() {
        table.stored(&format!("passed in {}", group_name(name)), |it| group_score(it, index));
    }
    table
}

/// A mark for each test, with a space between groups.
fn marks(results: &Results, set: &TestSet) -> String {
    let mut marks = String::new();
    for (index, run) in results.runs.iter().enumerate() {
        if index > 0 && set.tests[index].group != set.tests[index - 1].group {
            marks.push(' ');
        }
        marks.push(mark(run.verdict));
    }
    marks
}

/// The meaning of the marks that occur.
pub(super) fn key(reports: &[Graded]) -> String {
    let runs = reports.iter().flat_map(|report| &report.details.runs);
    let mut verdicts: Vec<_> = runs.map(|run| run.verdict).collect();
    verdicts.sort_by_key(|&verdict| mark(verdict));
    verdicts.dedup();
    let key: String =
        verdicts.iter().map(|&it| format!("  {} {}", mark(it), it.description())).collect();
    if key.is_empty() { key } else { format!("\n{key}\n") }
}

fn mark(verdict: Verdict) -> char {
    match verdict {
        Verdict::Accepted => '.',
        _ => verdict.to_string().remove(0),
    }
}

fn group_name(group: &str) -> String {
    format!("{}/", if group.is_empty() { "." } else { group })
}

/// The time limit of a package, and whether its submissions do what it says.
pub(super) fn verification(reports: &[Graded], timing: &Timing) -> String {
    let run = |run: &Option<BoundingRun>| match run {
        None => "none".into(),
        Some(run @ BoundingRun { solver, test, stopped, .. }) => {
            format!("{}{}: {solver} on {test}", if *stopped { "over " } else { "" }, time(run.time))
        }
    };
    let (to_limit, to_too_slow) = (timing.factors.to_limit, timing.factors.to_too_slow);
    let advice = match (timing.least.map(|it| it.as_secs_f64()), timing.suggested_seconds) {
        (None, _) => "none, since a solver that must be fast enough did not finish".into(),
        (Some(least), Some(_)) => format!(
            "{least} s: at least {to_limit} times the first, and at most 1/{to_too_slow} of the second"
        ),
        (Some(least), None) => format!(
            "none fits: the factor {to_limit} asks for {least} s, and the factor {to_too_slow} then \
             for {} from a solver that is too slow",
            seconds(least * to_too_slow)
        ),
    };
    let flaw = if timing.has_margins { "" } else { ", which lacks the margins" };
    let rows = [
        ["slowest run that must pass".into(), run(&timing.slowest)],
        ["fastest that must time out".into(), run(&timing.fastest_too_slow)],
        ["suggested limit".into(), advice],
        ["limit used".into(), format!("{} s{flaw}", timing.limit.as_secs_f64())],
    ];
    let mut text = format!("\n{}\n", align(&rows, &[]));
    for Report { solver, details, .. } in reports {
        text.extend(details.violation.iter().map(|it| escape(&format!("{solver} {it}.")) + "\n"));
    }
    let right = reports.iter().filter(|it| it.details.as_expected == Some(true)).count();
    text + &format!(
        "{right} of {} did what the package expects.\n",
        count(reports.len(), "submission")
    )
}
