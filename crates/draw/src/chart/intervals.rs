//! Estimates with their confidence intervals, one below the other on a common axis.

use super::{COLOURS, Chart, GRID, LINE, LONGEST_BAR};
use crate::surface::{Colour, INK, Surface, text_width};

const WITHIN_LIMIT: Colour = COLOURS[0];
const OVER_LIMIT: Colour = COLOURS[3];

/// The axis has at most this many steps, and one more at each end.
const MOST_STEPS: f64 = 5.0;

/// A line of [`Chart::intervals`].
pub struct IntervalRow<'a> {
    /// What stands before it.
    pub label: &'a str,
    /// The lower bound, the estimate and the upper bound.
    pub percentages: [f64; 3],
    /// What stands after it.
    pub note: String,
}

impl Chart {
    /// The axis has a black line at 0, and a coloured one at `limit`. An interval that lies wholly
    /// beyond the limit has that colour too.
    pub fn intervals(&mut self, rows: &[IntervalRow], limit: f64) {
        let values = || rows.iter().flat_map(|row| row.percentages).chain([0.0, limit]);
        let (least, most) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));
        let step = round_step((most - least) / MOST_STEPS);
        let (first, last) = ((least / step).floor(), (most / step).ceil().max(1.0));
        let left = self.bars_left + LINE;
        let x = |value: f64| {
            left + ((value / step - first) / (last - first) * f64::from(LONGEST_BAR)).round() as i32
        };
        let (top, height) = (self.y + LINE / 2, rows.len() as i32 * LINE);
        for value in (first as i32..=last as i32).map(|mark| f64::from(mark) * step) {
            let text = format!("{value:.*}%", usize::from(step < 1.0));
            self.svg.rectangle((x(value), top), (1, height), if value == 0.0 { INK } else { GRID });
            self.svg.text((x(value) - text_width(&text) / 2, top + height + LINE / 2), &text);
        }
        self.svg.rectangle((x(limit), top), (1, height), OVER_LIMIT);
        for &IntervalRow { label, percentages: [low, middle, high], ref note } in rows {
            let colour = if low > limit { OVER_LIMIT } else { WITHIN_LIMIT };
            self.label(label);
            self.svg.rectangle((x(low), self.y - 1), (x(high) - x(low), 3), colour);
            self.svg.disc((x(middle), self.y), 4, colour);
            self.text(left + LONGEST_BAR + LINE, note);
        }
        self.y += LINE;
    }
}

/// The least of 0.1, 0.2, 0.5, 1, 2 and so on that is at least `step`.
fn round_step(step: f64) -> f64 {
    let power = 10f64.powf(step.max(0.1).log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&it| it >= step)
        .unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_round() {
        assert_eq!([0.0, 0.15, 1.0, 3.0, 60.0].map(round_step), [0.1, 0.2, 1.0, 5.0, 100.0]);
    }
}
