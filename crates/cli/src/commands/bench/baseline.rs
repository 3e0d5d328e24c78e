//! Compares a benchmark with the JSON report of an earlier one.

use std::fs;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::machine::Machine;
use super::report::{FORMAT_VERSION, Race};
use super::statistics::Estimate;
use super::units::seconds;

/// However steady the runs were, starting a process varies by about this much.
const LEAST_NOISE_SECONDS: f64 = 0.001;

/// Two medians differ by more than noise if they are this many times their spreads apart.
const SPREADS: f64 = 2.0;

/// The slowdown that still passes, as a share of the earlier time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tolerance(f64);

impl Tolerance {
    pub(super) fn percent(self) -> f64 {
        self.0 * 100.0
    }
}

impl FromStr for Tolerance {
    type Err = &'static str;

    /// A bare number below 1 is a share, since nobody means 0.1% by `0.1` or 1000% by `10`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.strip_suffix('%');
        match digits.unwrap_or(text).parse::<f64>() {
            Ok(share @ 0.0..1.0) if digits.is_none() => Ok(Self(share)),
            Ok(percent @ 0.0..f64::INFINITY) => Ok(Self(percent / 100.0)),
            _ => Err("expected a percentage, as in 10%"),
        }
    }
}

/// What a comparison needs of a report.
#[derive(Debug, Deserialize)]
pub(super) struct Baseline {
    pub(super) machine: Machine,
    pub(super) seed: Option<u64>,
    workloads: Vec<Race>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trend {
    Slower,
    Same,
    Faster,
}

/// One solver on one workload, then and now.
pub(super) struct Change<'a> {
    pub(super) workload: &'a str,
    pub(super) solver: &'a str,
    before: Estimate,
    now: Estimate,
}

impl Baseline {
    pub(super) fn load(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).map_err(Into::into);
        let baseline = text.and_then(|text| Self::parse(&text));
        baseline.with_context(|| format!("cannot read the baseline {}", path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u32,
        }
        let text = text.trim_start_matches('\u{feff}');
        let not_ours = "it is not a report from --export-json";
        let Versioned { format_version } = serde_json::from_str(text).context(not_ours)?;
        ensure!(
            format_version == FORMAT_VERSION,
            "it has the format version {format_version}, and this release knows {FORMAT_VERSION}"
        );
        serde_json::from_str(text).context(not_ours)
    }

    /// The solvers that have a time in both reports, on what is the same input in both.
    pub(super) fn changes<'a>(&self, race: &'a Race) -> Vec<Change<'a>> {
        let earlier = self.workloads.iter().find(|earlier| earlier.workload == race.workload);
        let changes = race.results.iter().filter_map(|entry| {
            let before = earlier?.entry(&entry.solver)?.wall()?;
            let (workload, solver) = (&race.workload.name, &entry.solver);
            Some(Change { workload, solver, before, now: entry.wall()? })
        });
        changes.collect()
    }
}

impl Change<'_> {
    pub(super) fn trend(&self, tolerance: Tolerance) -> Trend {
        let (before, now) = (self.before.median, self.now.median);
        let noise = (SPREADS * (self.before.spread + self.now.spread)).max(LEAST_NOISE_SECONDS);
        if (now - before).abs() <= noise.max(tolerance.0 * before.min(now)) {
            Trend::Same
        } else if now > before {
            Trend::Slower
        } else {
            Trend::Faster
        }
    }

    /// The earlier time, the present one, and the change in percent.
    pub(super) fn figures(&self) -> [String; 3] {
        let (before, now) = (self.before.median, self.now.median);
        [seconds(before), seconds(now), format!("{:+.1}%", (now / before - 1.0) * 100.0)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn baseline(solvers: &[(&str, &[f64])]) -> Baseline {
        Baseline { machine: Machine::this(), seed: None, workloads: vec![Race::of_times(solvers)] }
    }

    fn trend(before: &[f64], now: &[f64]) -> Trend {
        let race = Race::of_times(&[("a", now)]);
        baseline(&[("a", before)]).changes(&race)[0].trend(Tolerance(0.1))
    }

    #[test]
    fn a_slowdown_must_exceed_both_the_tolerance_and_the_noise() {
        assert_eq!(trend(&[1.0], &[1.11]), Trend::Slower);
        assert_eq!(trend(&[1.0], &[1.09]), Trend::Same);
        assert_eq!(trend(&[1.0], &[0.8]), Trend::Faster);
        assert_eq!(trend(&[0.8, 1.0, 1.2], &[1.0, 1.2, 1.4]), Trend::Same);
        assert_eq!(trend(&[0.8, 1.0, 1.2], &[1.3, 1.5, 1.7]), Trend::Slower);
        assert_eq!(trend(&[0.001], &[0.0019]), Trend::Same);
    }

    #[test]
    fn only_the_same_solver_on_the_same_input_is_compared() {
        let baseline = baseline(&[("kept", &[1.0]), ("gone", &[1.0]), ("mended", &[])]);
        let mut race = Race::of_times(&[("new", &[1.0]), ("kept", &[1.0]), ("mended", &[1.0])]);
        let solvers: Vec<_> = baseline.changes(&race).iter().map(|change| change.solver).collect();
        assert_eq!(solvers, ["kept"]);
        race.workload.bytes += 1;
        assert!(baseline.changes(&race).is_empty());
    }

    #[test]
    fn tolerances_are_read_as_people_mean_them() {
        for text in ["25%", "25", "0.25"] {
            assert_eq!(text.parse(), Ok(Tolerance(0.25)));
        }
        assert_eq!("0.5%".parse(), Ok(Tolerance(0.005)));
        for text in ["", "%", "-5%", "NaN", "inf", "ten"] {
            assert!(text.parse::<Tolerance>().is_err(), "{text}");
        }
    }

    /// Every later release must pass this test as it stands.
    #[test]
    fn the_first_format_stays_readable() {
        let text = r#"{
            "format_version": 1, "seed": null,
            "machine": {"os": "linux", "architecture": "x86_64", "cpu": null, "cores": 2},
            "workloads": [{
                "name": "test", "recipe": null, "cases": 1000, "bytes": 2000000,
                "read_seconds": [0.001],
                "results": [{
                    "solver": "a", "command": "./a", "verdict": "AC", "failure": null,
                    "runs": [{"wall_seconds": 2.0, "cpu_seconds": 1.9, "peak_memory_bytes": 4096}]
                }]
            }]
        }"#;
        let race = Race::of_times(&[("a", &[3.0])]);
        let figures = Baseline::parse(text).unwrap().changes(&race)[0].figures();
        assert_eq!(figures, ["2.00 s", "3.00 s", "+50.0%"]);

        let newer = Baseline::parse(r#"{"format_version": 2}"#).unwrap_err();
        assert!(newer.to_string().contains("format version 2"));
    }
}
