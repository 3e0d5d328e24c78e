//! The values that flags take: cases, sizes and times.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use dungeon_engine::Options;

/// Parses `N`, `N-M` or `N-`, counted from 1. The last of these ends at `u64::MAX`.
pub(crate) fn case_range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let last = if last.is_empty() { Ok(u64::MAX) } else { last.parse() };
    match (first.parse(), last) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected N, N-M or N-, counted from 1, with N at most M".into()),
    }
}

/// The value of `--case`, such as `5,900,2000-2001`.
///
/// It has at least one range. They ascend and do not touch, and one that ends at `u64::MAX` has no end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CaseList(Vec<RangeInclusive<u64>>);

impl CaseList {
    pub(crate) fn ranges(&self) -> &[RangeInclusive<u64>] {
        &self.0
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = u64> {
        self.0.iter().cloned().flatten()
    }

    /// Has the engine read only these cases.
    pub(crate) fn choose_in(&self, options: &mut Options) {
        options.earlier_cases = self.0.clone();
        options.cases = options.earlier_cases.pop();
    }
}

impl FromStr for CaseList {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut ranges: Vec<_> =
            text.split(',').map(|it| case_range(it.trim())).collect::<Result<_, _>>()?;
        ranges.sort_by_key(|range| *range.start());
        ranges.dedup_by(|later, earlier| {
            let touches = *later.start() - 1 <= *earlier.end();
            if touches {
                *earlier = *earlier.start()..=*earlier.end().max(later.end());
            }
            touches
        });
        Ok(Self(ranges))
    }
}

/// Parses a number of bytes such as `4096`, `512K`, `1.5M` or `10GiB`. The units are powers of 1024.
pub(crate) fn byte_size(text: &str) -> Result<u64, String> {
    // The library refuses `.5G` and rounds up, which would change the files of stored recipes. So
    // it reads only the unit.
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = parse_size::Config::new().with_binary().parse_size(format!("1{unit}"));
    match (number.trim_end().parse::<f64>(), unit) {
        (Ok(number), Ok(unit)) if (1.0..u64::MAX as f64).contains(&(number * unit as f64)) => {
            Ok((number * unit as f64) as u64)
        }
        _ => Err("expected a size of at least one byte, such as 4096, 512K, 256M or 10G".into()),
    }
}

/// Longer than this can only be a slip, and would overflow a clock's arithmetic in the end.
const LONGEST_DURATION: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

/// Parses a time such as `500ms`, `2s` or `1h30m`. A bare number means seconds.
pub(crate) fn duration(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|number| Duration::try_from_secs_f64(number).ok());
    let time = seconds.or_else(|| humantime::parse_duration(text).ok());
    time.filter(|time| !time.is_zero() && *time <= LONGEST_DURATION)
        .ok_or("expected a time above zero, such as 500ms, 2s or 5m")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_sizes() {
        for (text, bytes) in [
            ("7", 7),
            ("7B", 7),
            ("2k", 2048),
            ("1.5MB", 3 << 19),
            ("10GiB", 10 << 30),
            (".7 K", 716),
        ] {
            assert_eq!(byte_size(text), Ok(bytes));
        }
        for text in ["", "0", "-1", "G", "1X", "NaN", "99999999T"] {
            assert!(byte_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn durations() {
        for (text, millis) in [("2", 2000), ("0.25", 250), ("1.5s", 1500), ("1m30s", 90_000)] {
            assert_eq!(duration(text), Ok(Duration::from_millis(millis)));
        }
        for text in ["", "0", "0s", "-1", "NaN", "inf", "1e18", "fast"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn case_ranges() {
        assert_eq!((case_range("3"), case_range("2-9")), (Ok(3..=3), Ok(2..=9)));
        assert_eq!(case_range("2-"), Ok(2..=u64::MAX));
        for text in ["", "0", "0-2", "3-2", "-2", "-", "1-2-3"] {
            assert!(case_range(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_list_is_a_set_in_the_order_of_the_file() {
        assert_eq!("900, 5,2-4,3,5".parse(), Ok(CaseList(vec![2..=5, 900..=900])));
        assert_eq!("9,7-,1".parse(), Ok(CaseList(vec![1..=1, 7..=u64::MAX])));
        for text in ["", "1,", ",1", "1,0", "1;2", "1,000"] {
            assert!(text.parse::<CaseList>().is_err(), "{text}");
        }
    }
}
