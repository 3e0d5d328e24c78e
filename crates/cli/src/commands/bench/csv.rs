//! The report as CSV: a row for each solver on each workload.
//!
//! Programs may count the columns, so new ones go at the end.

use anyhow::Result;
use dungeon_judge::internal::bench::{
    BenchReport, Effect, Role, SolverResult, Split, WorkloadResult,
};

use crate::judging::several::cell;
use crate::spreadsheet::{escape_formula, escape_formula_in_path};

/// Some columns that a report has or lacks together.
struct Columns {
    names: &'static str,
    is_wanted: fn(&BenchReport) -> bool,
    /// `None` leaves them empty.
    fields: fn(&BenchReport, &WorkloadResult, &SolverResult) -> Option<Vec<String>>,
}

const ALL: &[Columns] = &[
    Columns {
        names: "workload,cases,bytes,read_seconds,solver,verdict",
        is_wanted: |_| true,
        fields: |_, workload, result| {
            Some(vec![
                escape_formula_in_path(&workload.identity.name),
                workload.identity.cases.to_string(),
                workload.identity.bytes.to_string(),
                cell(workload.read().map(|read| read.median)),
                escape_formula(&result.solver, "'"),
                result.verdict.to_string(),
            ])
        },
    },
    Columns {
        names: "wall_seconds,wall_spread,cpu_seconds,cpu_spread,peak_memory_bytes,\
            peak_memory_spread,cases_per_second,megabytes_per_second,ratio",
        is_wanted: |_| true,
        fields: |_, _, result| {
            let it = result.summary?;
            let estimates = [it.wall_seconds, it.cpu_seconds, it.peak_memory_bytes];
            let spreads = estimates.into_iter().flat_map(|of| [of.median, of.spread]);
            Some(figures(spreads.chain([it.cases_per_second, it.megabytes_per_second, it.ratio])))
        },
    },
    Columns {
        names: "baseline_seconds,expected_seconds,change,outcome",
        is_wanted: |report| report.tolerance.is_some() && !report.is_paired,
        fields: |_, _, result| {
            let it = result.baseline?;
            let times = figures([it.before_seconds, it.expected_seconds, it.change]);
            Some([times, vec![it.trend.name().into()]].concat())
        },
    },
    Columns {
        names: "exponent",
        is_wanted: |report| !report.growth.is_empty(),
        fields: |report, workload, result| {
            let mut growth = report.growth.iter().filter(|it| it.solver == result.solver);
            Some(figures([growth
                .find(|it| Some(&it.family) == workload.family.as_ref())?
                .exponent?]))
        },
    },
    Columns {
        names: "read_ns_per_byte,search_ns_per_cell",
        is_wanted: |_| true,
        fields: |_, _, result| {
            let Split { read_ns_per_byte, search_ns_per_cell, .. } = result.split?;
            Some([read_ns_per_byte, search_ns_per_cell].map(cell).into())
        },
    },
    Columns {
        names: "change,change_low,change_high,outcome",
        is_wanted: |report| report.is_paired,
        fields: |report, workload, result| {
            let mut rows =
                report.against.as_ref().filter(|_| result.role == Role::User)?.workloads.iter();
            rows.find(|row| row.name == workload.identity.name).map(|row| effect(row.effect))
        },
    },
    Columns {
        names: "overall_change,overall_low,overall_high,overall_outcome",
        is_wanted: |report| report.is_paired,
        fields: |report, _, result| {
            report
                .against
                .as_ref()
                .filter(|_| result.role == Role::User)
                .map(|it| effect(it.overall))
        },
    },
    Columns {
        names: "interrupted",
        is_wanted: |report| report.interrupted,
        fields: |_, _, _| Some(vec!["true".into()]),
    },
];

fn figures(values: impl IntoIterator<Item = f64>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}

fn effect(it: Effect) -> Vec<String> {
    [figures([it.change, it.low, it.high]), vec![it.trend.name().into()]].concat()
}

pub(super) fn render(report: &BenchReport) -> Result<Vec<u8>> {
    let groups = || ALL.iter().filter(|group| (group.is_wanted)(report));
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    writer.write_record(groups().flat_map(|group| group.names.split(',')))?;
    for workload in &report.workloads {
        for result in workload.ranking() {
            writer.write_record(groups().flat_map(|group| {
                let empty = || group.names.split(',').map(|_| String::new()).collect();
                (group.fields)(report, workload, result).unwrap_or_else(empty)
            }))?;
        }
    }
    Ok(writer.into_inner()?)
}
