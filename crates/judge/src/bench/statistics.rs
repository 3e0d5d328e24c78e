//! The middle and the spread of a few measurements. Neither is moved by one disturbed run.

use serde::Serialize;

/// Below this, starting a process is a large part of a time.
const SHORTEST_SECONDS: f64 = 0.005;

/// Runs are noisy if their spread is beyond this share of the median.
const WIDEST_SPREAD: f64 = 0.1;

/// They are also noisy if one takes this many times the median.
const WORST_OUTLIER: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub median: f64,
    /// Half the distance between the quartiles.
    pub spread: f64,
    pub least: f64,
    pub most: f64,
}

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    Estimate::of(values).map(|estimate| estimate.median)
}

impl Estimate {
    pub(super) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        let least = *values.first()?;
        let most = *values.last()?;
        let quantile = |share: f64| {
            let rank = share * (values.len() - 1) as f64;
            let below = values[rank.floor() as usize];
            let above = values[rank.ceil() as usize];
            below + (above - below) * rank.fract()
        };
        let spread = (quantile(0.75) - quantile(0.25)) / 2.0;
        Some(Self { median: quantile(0.5), spread, least, most })
    }

    /// Whether these seconds say more about starting a process than about the solver.
    pub fn is_too_short(self) -> bool {
        self.median < SHORTEST_SECONDS
    }

    pub fn is_noisy(self) -> bool {
        self.spread > WIDEST_SPREAD * self.median || self.most > WORST_OUTLIER * self.median
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_outlier_moves_nothing() {
        let estimate = Estimate::of([11.0, 900.0, 10.0, 13.0, 12.0]);
        assert_eq!(
            estimate,
            Some(Estimate { median: 12.0, spread: 1.0, least: 10.0, most: 900.0 })
        );
    }

    #[test]
    fn scattered_and_disturbed_runs_are_noisy_and_steady_ones_are_not() {
        let steady = [1.0, 1.02, 0.99, 1.3, 1.01];
        let scattered = [1.0, 1.5, 1.0, 1.5, 1.2];
        let disturbed = [1.0, 1.0, 3.0, 1.0, 1.0];
        let is_noisy = |runs| Estimate::of(runs).unwrap().is_noisy();
        assert_eq!([steady, scattered, disturbed].map(is_noisy), [false, true, true]);
    }

    #[test]
    fn few_values_are_interpolated() {
        assert_eq!(Estimate::of([]), None);
        assert_eq!(Estimate::of([3.0]).map(|e| (e.median, e.spread)), Some((3.0, 0.0)));
        assert_eq!(Estimate::of([8.0, 4.0]).map(|e| (e.median, e.spread)), Some((6.0, 1.0)));
    }
}
