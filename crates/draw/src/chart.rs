//! Charts as SVG: sections of text and bars, one below the other.

use crate::surface::{Colour, INK, Surface, text_width};
use crate::svg::Svg;

const MARGIN: i32 = 20;
const LINE: i32 = 22;
const LONGEST_BAR: i32 = 420;

const HIGHLIGHTED: Colour = [0x10, 0x5c, 0xc8];
const PLAIN: Colour = [0xb0, 0xb4, 0xbc];

/// A chart that grows downwards as parts are added.
pub struct Chart {
    title: String,
    svg: Svg,
    /// Where bars start, to the right of their labels.
    bars_left: i32,
    /// The right edge of all that is drawn.
    right: i32,
    /// The middle of the last line.
    y: i32,
}

impl Chart {
    /// `labels` are all those that bars will have.
    pub fn new<'a>(title: &str, caption: &str, labels: impl Iterator<Item = &'a str>) -> Self {
        let bars_left = 2 * MARGIN + labels.map(text_width).max().unwrap_or(0) + 10;
        let y = MARGIN + LINE / 2;
        let mut chart = Self { title: title.into(), svg: Svg::default(), bars_left, right: 0, y };
        chart.text(MARGIN, title);
        chart.y += LINE;
        chart.text(MARGIN, caption);
        chart
    }

    /// Starts a section.
    pub fn heading(&mut self, heading: &str) {
        self.y += LINE + LINE / 2;
        self.text(MARGIN, heading);
    }

    /// A bar with a whisker of ± `spread`. Both are shares of the longest possible bar.
    pub fn bar(&mut self, label: &str, share: f64, spread: f64, note: &str, is_highlighted: bool) {
        let pixels = |share: f64| (share * f64::from(LONGEST_BAR)).round() as i32;
        let length = pixels(share).max(1);
        let whisker = pixels(spread);
        let end = self.bars_left + length;
        self.label(label);
        let colour = if is_highlighted { HIGHLIGHTED } else { PLAIN };
        self.svg.rectangle((self.bars_left, self.y - 8), (length, 16), colour);
        if whisker > 0 {
            self.svg.rectangle((end - whisker, self.y - 1), (2 * whisker, 2), INK);
        }
        self.text(end + whisker + 8, note);
    }

    /// A note where a bar would be.
    pub fn missing_bar(&mut self, label: &str, note: &str) {
        self.label(label);
        self.text(self.bars_left, note);
    }

    /// The SVG document.
    pub fn finish(self) -> String {
        self.svg.finish((self.right + MARGIN, self.y + LINE / 2 + MARGIN), &self.title)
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
