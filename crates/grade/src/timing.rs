//! What the times of a package's submissions say of its time limit.
//!
//! A run that must be fast enough bounds the limit from below, and one that must be too slow bounds
//! it from above. With the factors 2 and 1.5, runs of 0.4 s and 3 s leave 0.8 s to 2 s for it.

use std::time::Duration;

use dungeon_judge::internal::Harness;
use dungeon_stress::internal::as_seconds;
use serde::Serialize;

/// The margins around a time limit.
#[derive(Clone, Copy, Debug)]
pub struct Factors {
    /// From the slowest run that must pass to the time limit.
    pub to_limit: f64,
    /// From the time limit to the fastest submission that must be too slow.
    pub to_too_slow: f64,
    /// The limit is a multiple of this.
    pub(crate) resolution: Duration,
}

/// A run that bounds the time limit.
#[derive(Clone, Debug, Serialize)]
pub struct BoundingRun {
    /// The name of its submission.
    pub solver: String,
    /// The name of its test.
    pub test: String,
    /// The time that it used.
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub time: Duration,
    /// Whether it was stopped, and so would have taken longer.
    pub stopped: bool,
}

/// What the submissions say of the time limit. It serialises as that of the JSON report.
#[derive(Clone, Debug, Serialize)]
pub struct Timing {
    /// The limit by which they were judged.
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub limit: Duration,
    /// The slowest run of those that must be fast enough.
    pub slowest: Option<BoundingRun>,
    /// The slowest run of the fastest of those that must be too slow.
    pub fastest_too_slow: Option<BoundingRun>,
    /// The least limit that leaves both of those their margins.
    pub suggested_seconds: Option<f64>,
    /// Whether `limit` leaves both of them their margins.
    pub has_margins: bool,
    /// The least limit that leaves `slowest` its margin, unless that run was stopped.
    #[serde(skip)]
    pub least: Option<Duration>,
    /// The margins.
    #[serde(skip)]
    pub factors: Factors,
}

impl Timing {
    /// The limit is the stated one, or else the least that leaves `slowest` its margin.
    pub(crate) fn new(
        slowest: Option<BoundingRun>,
        fastest_too_slow: Option<BoundingRun>,
        stated: Option<Duration>,
        factors: Factors,
    ) -> Self {
        let least = slowest.as_ref().filter(|run| !run.stopped).map(|run| {
            let steps = run.time.mul_f64(factors.to_limit).div_duration_f64(factors.resolution);
            factors.resolution.mul_f64(steps.ceil().max(1.0))
        });
        let limit = stated.or(least).unwrap_or(Harness::USUAL_LIMITS.time);
        let fits = |limit: &Duration| {
            slowest.iter().all(|it| it.time.mul_f64(factors.to_limit) <= *limit)
                && fastest_too_slow.iter().all(|it| it.time >= limit.mul_f64(factors.to_too_slow))
        };
        let suggested_seconds = least.filter(fits).map(|limit| limit.as_secs_f64());
        let has_margins = fits(&limit);
        Self { limit, slowest, fastest_too_slow, suggested_seconds, has_margins, least, factors }
    }
}
