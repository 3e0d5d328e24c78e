//! Charts as SVG: sections of text, bars, intervals and plots, one below the other.

mod intervals;

pub use self::intervals::IntervalRow;
use crate::surface::{Colour, INK, Pixel, Surface, text_width};
use crate::svg::Svg;

const MARGIN: i32 = 20;
const LINE: i32 = 22;
const LONGEST_BAR: i32 = 420;

const PLOT: Pixel = (420, 260);
const PLOT_LEFT: i32 = 100;
const GRID: Colour = [0xe0; 3];

/// The colours of the labels, in order. The first seven are Okabe and Ito's, which people with colour
/// blindness can tell apart, and the others are from Paul Tol's muted scheme.
const COLOURS: [Colour; 12] = [
    [0x00, 0x72, 0xb2],
    [0xe6, 0x9f, 0x00],
    [0x00, 0x9e, 0x73],
    [0xd5, 0x5e, 0x00],
    [0xcc, 0x79, 0xa7],
    [0x56, 0xb4, 0xe9],
    [0xf0, 0xe4, 0x42],
    [0x33, 0x22, 0x88],
    [0x99, 0x99, 0x33],
    [0x88, 0x22, 0x55],
    [0x11, 0x77, 0x33],
    [0x99; 3],
];

/// A line of [`Chart::bars`].
pub struct Bar<'a> {
    /// One of the chart's labels.
    pub label: &'a str,
    /// Its length. Without one there is only the note.
    pub value: Option<f64>,
    /// How far its whisker reaches to either side.
    pub spread: f64,
    /// What stands after it.
    pub note: String,
}

/// A line of [`Chart::log_log_plot`].
pub struct Line<'a> {
    /// One of the chart's labels.
    pub label: &'a str,
    /// What follows that in the key.
    pub note: String,
    /// How far across and how far up each is. Both are positive.
    pub points: &'a [[f64; 2]],
}

/// A chart that grows downwards as parts are added.
pub struct Chart {
    title: String,
    svg: Svg,
    labels: Vec<String>,
    /// Where bars start, to the right of their labels.
    bars_left: i32,
    /// The right edge of all that is drawn.
    right: i32,
    /// The middle of the last line.
    y: i32,
}

impl Chart {
    /// `labels` are all those that bars will have. Each has one colour throughout.
    pub fn new<'a>(title: &str, caption: &str, labels: impl Iterator<Item = &'a str>) -> Self {
        let labels: Vec<String> = labels.map(String::from).collect();
        let bars_left = 2 * MARGIN + labels.iter().map(|it| text_width(it)).max().unwrap_or(0) + 10;
        let y = MARGIN + LINE / 2;
        let mut chart =
            Self { title: title.into(), svg: Svg::default(), labels, bars_left, right: 0, y };
        chart.text(MARGIN, title);
        chart.line(caption);
        chart
    }

    /// Starts a section.
    pub fn heading(&mut self, heading: &str) {
        self.y += LINE + LINE / 2;
        self.svg.in_bold(|svg| svg.text((MARGIN, self.y), heading));
        self.right = self.right.max(MARGIN + text_width(heading));
    }

    /// A line of text.
    pub fn line(&mut self, text: &str) {
        self.y += LINE;
        self.text(MARGIN, text);
    }

    /// Bars on one scale. One that would leave the others no room is cut off, and ends in a point.
    pub fn bars(&mut self, bars: &[Bar]) {
        const MOST_MIDDLE_BARS: f64 = 5.0;
        let mut ends: Vec<f64> = bars.iter().filter_map(|it| Some(it.value? + it.spread)).collect();
        ends.sort_by(f64::total_cmp);
        let most = ends.get(ends.len() / 2).map_or(0.0, |middle| MOST_MIDDLE_BARS * middle);
        let full = ends.last().map_or(0.0, |last| last.min(most));
        let left = self.bars_left;
        let x =
            |value: f64| left + ((value / full).clamp(0.0, 1.0) * f64::from(LONGEST_BAR)) as i32;
        for &Bar { label, value, spread, ref note } in bars {
            self.label(label);
            let Some(value) = value else {
                self.text(left, note);
                continue;
            };
            let (y, colour) = (self.y, self.colour(label));
            let (start, mut end) = (x(value - spread), x(value + spread));
            self.svg.rectangle((left, y - 8), ((x(value) - left).max(1), 16), colour);
            if value > full {
                self.svg.triangle([(end, y - 8), (end + 12, y), (end, y + 8)], colour);
                end += 12;
            } else if start < end {
                self.svg.rectangle((start, y - 1), (end - start, 2), INK);
            }
            self.text(end + 8, note);
        }
    }

    /// Labelled lines through positive points, on logarithmic axes with a mark at each power of 10.
    pub fn log_log_plot(&mut self, lines: &[Line]) {
        let decades = [0, 1].map(|axis| {
            let logs = lines.iter().flat_map(|line| line.points).map(|point| point[axis].log10());
            let least = logs.clone().reduce(f64::min).unwrap_or(0.0).floor() as i32;
            least..=logs.fold(f64::from(least + 1), f64::max).ceil() as i32
        });
        let top = self.y + LINE;
        let bottom = top + PLOT.1;
        let offset = |axis: usize, log: f64| {
            let [least, most] = [*decades[axis].start(), *decades[axis].end()].map(f64::from);
            ((log - least) / (most - least) * f64::from([PLOT.0, PLOT.1][axis])).round() as i32
        };
        for decade in decades[0].clone() {
            let x = PLOT_LEFT + offset(0, decade.into());
            self.svg.rectangle((x, top), (1, PLOT.1), GRID);
            self.svg.text((x - 14, bottom + LINE), &format!("1e{decade}"));
        }
        for decade in decades[1].clone() {
            let y = bottom - offset(1, decade.into());
            self.svg.rectangle((PLOT_LEFT, y), (PLOT.0, 1), GRID);
            self.svg.text((2 * MARGIN, y), &format!("1e{decade}"));
        }
        for Line { label, note, points } in lines {
            let colour = self.colour(label);
            let place = |[x, y]: &[f64; 2]| {
                (PLOT_LEFT + offset(0, x.log10()), bottom - offset(1, y.log10()))
            };
            let pixels: Vec<_> = points.iter().map(place).collect();
            self.svg.polyline(&pixels, colour);
            self.y += LINE;
            let key = (PLOT_LEFT + PLOT.0 + 2 * MARGIN, self.y);
            pixels.into_iter().chain([key]).for_each(|pixel| self.svg.disc(pixel, 4, colour));
            self.text(key.0 + 12, &format!("{label}{note}"));
        }
        self.y = self.y.max(bottom + LINE);
    }

    /// The SVG document.
    pub fn finish(self) -> String {
        self.svg.finish((self.right + MARGIN, self.y + LINE / 2 + MARGIN), &self.title)
    }

    fn colour(&self, label: &str) -> Colour {
        COLOURS[self.labels.iter().position(|it| it == label).unwrap_or(0) % COLOURS.len()]
    }

    fn label(&mut self, label: &str) {
        self.y += LINE;
        self.text(2 * MARGIN, label);
    }

    fn text(&mut self, left: i32, text: &str) {
        self.svg.text((left, self.y), text);
        self.right = self.right.max(left + text_width(text));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_whisker_runs_below_zero_and_an_outlier_leaves_the_others_room() {
        let bar =
            |label, value, spread| Bar { label, value: Some(value), spread, note: String::new() };
        let bars = [bar("a", 1.0, 3.0), bar("b", 4.0, 0.0), bar("c", 4000.0, 0.0)];
        let mut chart = Chart::new("", "", bars.iter().map(|bar| bar.label));
        let left = chart.bars_left;
        chart.bars(&bars);
        let svg = chart.finish();
        let starts = svg.lines().filter(|line| line.starts_with(&format!("<rect x=\"{left}\"")));
        let widths: Vec<_> = starts.filter_map(|line| line.split('"').nth(5)).collect();
        assert_eq!((widths, svg.matches("<polygon").count()), (vec!["21", "84", "84", "420"], 1));
    }
}
