//! Reasons not to trust a time.

use super::report::Race;
use super::statistics::Estimate;
use super::units::seconds;

/// Below this, starting a process is a large part of the time.
const SHORTEST_SECONDS: f64 = 0.005;

/// A spread beyond this share of the median is noise worth a warning.
const WIDEST_SPREAD: f64 = 0.1;

/// So is a single run that takes this many times the median.
const WORST_OUTLIER: f64 = 2.0;

/// A warning for each solver whose time is in doubt.
pub(super) fn about(race: &Race) -> impl Iterator<Item = String> {
    race.results.iter().filter_map(|entry| {
        let doubt = doubt(entry.wall()?)?;
        Some(format!("{} on {}: {doubt}", entry.solver, race.workload.name))
    })
}

fn doubt(Estimate { median, spread, least, most }: Estimate) -> Option<String> {
    if median < SHORTEST_SECONDS {
        Some(format!("{} is too short to time well; use a larger workload", seconds(median)))
    } else if spread > WIDEST_SPREAD * median || most > WORST_OUTLIER * median {
        let (least, most) = (seconds(least), seconds(most));
        Some(format!("noisy runs, from {least} to {most}; stop other programs or raise --runs"))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_and_noisy_runs_are_doubted_and_steady_ones_are_not() {
        let race = Race::of_times(&[
            ("steady", &[1.0, 1.02, 0.99, 1.3, 1.01]),
            ("short", &[0.001, 0.001]),
            ("scattered", &[1.0, 1.5, 1.0, 1.5, 1.2]),
            ("disturbed", &[1.0, 1.0, 3.0, 1.0, 1.0]),
            ("wrong", &[]),
        ]);
        let doubts: Vec<_> = about(&race).collect();
        let openings: Vec<_> = doubts.iter().filter_map(|doubt| doubt.split(';').next()).collect();
        assert_eq!(
            openings,
            [
                "short on test: 1.00 ms is too short to time well",
                "scattered on test: noisy runs, from 1.00 s to 1.50 s",
                "disturbed on test: noisy runs, from 1.00 s to 3.00 s",
            ]
        );
    }
}
