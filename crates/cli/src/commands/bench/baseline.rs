//! Reading a baseline, and what is said about the comparison with it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use dungeon_judge::internal::BenchReport;

use crate::units;

/// If the reference waits this many times its CPU time, the machine is called busy.
const BUSY: f64 = 1.1;

pub(super) fn read(path: &Path) -> Result<BenchReport> {
    let read = || -> Result<_> {
        Ok(BenchReport::from_json(fs::read_to_string(path)?.trim_start_matches('\u{feff}'))?)
    };
    read().with_context(|| format!("cannot read the baseline {}", path.display()))
}

/// What weakens the comparison.
pub(super) fn warnings(report: &BenchReport, baseline: &BenchReport) -> Vec<String> {
    let mut warnings = Vec::new();
    if baseline.machine != report.machine {
        warnings.push(format!("the baseline is from another machine: {}", baseline.machine));
    }
    for workload in &report.workloads {
        let name = &workload.identity.name;
        if !baseline.workloads.iter().any(|before| before.identity == workload.identity) {
            warnings.push(format!("the baseline has no times for this {name}"));
            continue;
        }
        let timed = workload.results.iter().filter(|it| it.summary.is_some() && !it.is_reference());
        let new = timed.filter(|it| it.baseline.is_none());
        warnings
            .extend(new.map(|it| format!("the baseline has no time for {} on {name}", it.solver)));
        if workload.waiting() > BUSY {
            let factor = units::number(workload.waiting());
            warnings.push(format!(
                "{name}: the machine was busy, so a solver up to {factor} times as slow passes too"
            ));
        }
    }
    warnings
}
