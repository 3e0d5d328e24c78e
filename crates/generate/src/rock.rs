//! The share of a dungeon that is rock, kept in millionths so that no platform rounds it its own way.

use std::str::FromStr;

use crate::ParseError;
use crate::random::Random;

const DECIMALS: usize = 6;
const WHOLE: usize = 1_000_000;

/// The share of cells that are rock, or a range from which each case draws its share.
///
/// Its text is a number from 0 to 1 with at most six decimals, or two of them: `0.3`, `0-0.6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rock {
    least: usize,
    most: usize,
}

impl Rock {
    pub(crate) const fn per_mille(least: usize, most: usize) -> Self {
        Self { least: least * 1000, most: most * 1000 }
    }

    pub(crate) fn draw(self, random: &mut Random) -> Share {
        Share(random.within(self.least..=self.most) as u64)
    }
}

/// The share of rock in one dungeon.
#[derive(Clone, Copy)]
pub(crate) struct Share(u64);

impl Share {
    /// This share of `total`, rounded down.
    pub(crate) fn of(self, total: u64) -> u64 {
        total * self.0 / WHOLE as u64
    }

    /// Draws 64 cells at each call. A bit is set if its cell is open.
    #[inline]
    pub(crate) fn open_cells(self, random: &mut Random) -> impl FnMut() -> u64 {
        let fraction = u32::try_from(self.of(1 << 32)).ok();
        move || fraction.map_or(0, |fraction| !random.biased_bits(fraction))
    }
}

impl FromStr for Rock {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (least, most) = text.split_once('-').unwrap_or((text, text));
        match millionths(least).zip(millionths(most)) {
            Some((least, most)) if least <= most => Ok(Self { least, most }),
            Some(_) => Err(ParseError(format!("{text} runs backwards"))),
            None => Err(ParseError(
                "expected a share from 0 to 1 with at most six decimals, as in 0.3 or 0-0.6".into(),
            )),
        }
    }
}

fn millionths(text: &str) -> Option<usize> {
    let (units, decimals) = text.split_once('.').unwrap_or((text, ""));
    let mut digits = units.bytes().chain(decimals.bytes()).peekable();
    let is_number = digits.peek().is_some() && digits.all(|byte| byte.is_ascii_digit());
    let decimals = decimals.trim_end_matches('0');
    if !is_number || decimals.len() > DECIMALS {
        return None;
    }
    format!("{units}{decimals:0<DECIMALS$}").parse().ok().filter(|&share| share <= WHOLE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_read_exactly() {
        assert_eq!("0.3".parse(), Ok(Rock::per_mille(300, 300)));
        assert_eq!(".25-1".parse(), Ok(Rock::per_mille(250, 1000)));
        assert_eq!("0-0.600000000".parse(), Ok(Rock::per_mille(0, 600)));
        assert_eq!("0.000001".parse(), Ok(Rock { least: 1, most: 1 }));
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", ".", "1.01", "30", "-0.1", "0.6-0.3", "0,3", "NaN", "1e-3", "0.1234567"] {
            assert!(text.parse::<Rock>().is_err(), "{text}");
        }
    }
}
