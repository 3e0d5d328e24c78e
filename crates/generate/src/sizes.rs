//! A range of sizes, such as `1-30x1-30x5`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use dungeon_core::Size;

use crate::ParseError;
use crate::random::Random;

/// The sizes that cases may have: a range for each side.
///
/// Its text is `LxRxC`, where a side is a number or a range: `30x30x30`, `1-30x1-30x5`.
/// The default is the judges' limit, 1 to 30 for each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    smallest: Size,
    largest: Size,
}

impl Sizes {
    /// Each side lies between that of `smallest` and that of `largest`.
    pub fn between(smallest: Size, largest: Size) -> Self {
        Self { smallest, largest }
    }

    /// Only `size`.
    pub fn exactly(size: Size) -> Self {
        Self::between(size, size)
    }

    /// Each side lies between 1 and `side`.
    pub fn up_to(side: usize) -> Self {
        Self::between(Size::new(1, 1, 1), Size::new(side, side, side))
    }

    /// The size with the longest side on every axis.
    pub fn largest(self) -> Size {
        self.largest
    }

    pub(crate) fn ranges(self) -> [RangeInclusive<usize>; 3] {
        [0, 1, 2].map(|axis| self.smallest.sides()[axis]..=self.largest.sides()[axis])
    }

    /// The size whose sides lie in the middle of their ranges.
    pub(crate) fn middle(self) -> Size {
        Size::from_sides(self.ranges().map(|range| range.start().midpoint(*range.end())))
    }

    /// Whether no range is empty or admits a side of 0.
    pub(crate) fn is_sound(self) -> bool {
        self.ranges().iter().all(|range| !range.is_empty() && !range.contains(&0))
    }

    #[inline(always)]
    pub(crate) fn draw(self, random: &mut Random) -> Size {
        let [levels, rows, columns] = self.ranges();
        Size::new(random.within(levels), random.within(rows), random.within(columns))
    }

    /// Like `draw`, but two sides in three lie at an end of their range.
    pub(crate) fn draw_extreme(self, random: &mut Random) -> Size {
        Size::from_sides(self.ranges().map(|range| {
            let choices = [*range.start(), *range.end(), random.within(range)];
            random.pick(&choices)
        }))
    }
}

impl Default for Sizes {
    fn default() -> Self {
        Self::up_to(30)
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = self.ranges().map(|range| match range.into_inner() {
            (low, high) if low == high => low.to_string(),
            (low, high) => format!("{low}-{high}"),
        });
        f.write_str(&sides.join("x"))
    }
}

impl FromStr for Sizes {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let [levels, rows, columns] = text.split(['x', 'X', '×']).collect::<Vec<_>>()[..] else {
            return Err(ParseError("expected three sides, as in 30x30x30 or 1-30x1-30x5".into()));
        };
        let ranges = [range(levels)?, range(rows)?, range(columns)?];
        Ok(Self::between(
            Size::from_sides(ranges.map(|(low, _)| low)),
            Size::from_sides(ranges.map(|(_, high)| high)),
        ))
    }
}

fn range(text: &str) -> Result<(usize, usize), ParseError> {
    let side = |digits: &str| match digits.trim().parse() {
        Ok(0) => Err(ParseError("a side must be at least 1".into())),
        Ok(side) => Ok(side),
        Err(_) => Err(ParseError(format!("{text:?} is not a side like 30 or a range like 1-30"))),
    };
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    match (side(low)?, side(high)?) {
        (low, high) if low > high => Err(ParseError(format!("{low}-{high} runs backwards"))),
        range => Ok(range),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_survives_a_round_trip() {
        for text in ["30x30x30", "1-30x1-30x5", "2x3-4x5-600"] {
            assert_eq!(text.parse::<Sizes>().unwrap().to_string(), text);
        }
    }

    #[test]
    fn bad_text_is_refused_with_its_cause() {
        for (text, cause) in [
            ("30", "three sides"),
            ("1x2x3x4", "three sides"),
            ("0x2x2", "at least 1"),
            ("5-3x2x2", "backwards"),
            ("-3x2x2", "\"-3\" is not a side"),
            ("2x2x99999999999999999999999", "is not a side"),
        ] {
            assert!(text.parse::<Sizes>().unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
