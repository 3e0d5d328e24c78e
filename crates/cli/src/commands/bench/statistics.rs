//! The middle and the spread of a few measurements. Neither is moved by one disturbed run.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Estimate {
    pub(super) median: f64,
    /// Half the distance between the quartiles.
    pub(super) spread: f64,
    pub(super) least: f64,
    pub(super) most: f64,
}

impl Estimate {
    pub(super) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        let (least, most) = (*values.first()?, *values.last()?);
        let quantile = |share: f64| {
            let rank = share * (values.len() - 1) as f64;
            let (below, above) = (values[rank.floor() as usize], values[rank.ceil() as usize]);
            below + (above - below) * rank.fract()
        };
        let spread = (quantile(0.75) - quantile(0.25)) / 2.0;
        Some(Self { median: quantile(0.5), spread, least, most })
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
    fn few_values_are_interpolated() {
        assert_eq!(Estimate::of([]), None);
        assert_eq!(Estimate::of([3.0]).map(|e| (e.median, e.spread)), Some((3.0, 0.0)));
        assert_eq!(Estimate::of([8.0, 4.0]).map(|e| (e.median, e.spread)), Some((6.0, 1.0)));
    }
}
