//! The middle of some measurements, their spread, and how well the middle is known. All go by rank,
//! so none is moved by one disturbed run, or assumes anything of the noise.

use serde::Serialize;

/// How often an [`Interval`] may miss the truth.
pub(super) const RISK: f64 = 0.05;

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

/// An estimate, and the bounds of its confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    pub(super) low: f64,
    pub(super) middle: f64,
    pub(super) high: f64,
}

fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    Estimate::of(values).map(|estimate| estimate.median)
}

impl Estimate {
    pub(super) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values = sorted(values);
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

impl Interval {
    /// The fewest values that give an interval with this risk.
    pub(super) fn fewest_values(risk: f64) -> u32 {
        (2.0 / risk).log2().ceil() as u32
    }

    /// Each value falls below the true median as a coin falls heads, so the binomial distribution
    /// tells how many of the lowest and the highest can be left outside.
    pub(super) fn of_median(values: impl IntoIterator<Item = f64>, risk: f64) -> Option<Self> {
        let values = sorted(values);
        let count = values.len();
        // As a logarithm, since 2 to the power of a few thousand is out of range.
        let mut log_chance = -(count as f64) * 2f64.ln();
        let mut tail = 0.0;
        let is_unlikely = |&heads: &usize| {
            tail += log_chance.exp();
            log_chance += ((count - heads) as f64 / (heads + 1) as f64).ln();
            2.0 * tail <= risk
        };
        let outside = (0..count).take_while(is_unlikely).last()?;
        let (low, high) = (values[outside], values[count - 1 - outside]);
        Some(Self { low, middle: median(values)?, high })
    }

    /// The mean of independent estimates. Their errors add as squares, on each side.
    pub(super) fn of_mean(parts: &[Self]) -> Option<Self> {
        let count = parts.len() as f64;
        let middle = parts.iter().map(|part| part.middle).reduce(|sum, it| sum + it)? / count;
        let error = |bound: fn(&Self) -> f64| {
            parts.iter().map(|part| (bound(part) - part.middle).powi(2)).sum::<f64>().sqrt() / count
        };
        Some(Self { low: middle - error(|it| it.low), middle, high: middle + error(|it| it.high) })
    }
}

#[cfg(test)]
mod tests {
    use dungeon_generate::internal::Random;

    use super::*;

    #[test]
    fn intervals_have_the_ranks_of_the_sign_test() {
        let ranks = |count: u32| {
            Interval::of_median((1..=count).map(f64::from), RISK).map(|it| [it.low, it.high])
        };
        assert_eq!((Interval::fewest_values(RISK), ranks(5)), (6, None));
        for (count, low) in [(6, 1), (10, 2), (20, 6), (100, 40), (10_000, 4902)] {
            assert_eq!(ranks(count), Some([low, count + 1 - low].map(f64::from)));
        }
    }

    #[test]
    fn the_interval_of_a_mean_holds_the_truth_as_often_as_it_claims() {
        let mut random = Random::new(1, 0);
        let mut part = |scale: f64| {
            // Skewed noise with a long tail, and a median of 0.
            let noise = |_| scale * (1000.0 / (random.below(1000) as f64 + 0.5) - 2.0);
            Interval::of_median((0..30).map(noise), RISK).unwrap()
        };
        let means = (0..2000).map(|_| Interval::of_mean(&[1.0, 1.0, 2.0, 9.0].map(&mut part)));
        let misses = means.flatten().filter(|mean| mean.low > 0.0 || mean.high < 0.0).count();
        assert!((20..=110).contains(&misses), "{misses} of 2000");
    }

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
