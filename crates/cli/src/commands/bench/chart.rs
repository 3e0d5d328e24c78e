//! The report as an SVG bar chart: a group of bars for each workload, on a scale of its own.

use super::contender::ENGINE;
use super::report::{Entry, Race, Report};
use super::{table, units};
use crate::draw::surface::{Colour, INK, Pixel, Surface, text_width};
use crate::draw::svg::Svg;

const TITLE: &str = "Median wall time: shorter is faster";

const MARGIN: i32 = 20;
const LINE: i32 = 22;
const LONGEST_BAR: i32 = 420;
const FIGURES_WIDTH: i32 = 190;

const OURS: Colour = [0x10, 0x5c, 0xc8];
const OTHERS: Colour = [0xb0, 0xb4, 0xbc];

pub(super) fn render(report: &Report) -> String {
    let races = &report.workloads;
    let caption = table::conditions(report);
    let entries = || races.iter().flat_map(|race| &race.results);
    let names_width = entries().map(|entry| text_width(&entry.solver)).max().unwrap_or(0);
    let bars_left = 2 * MARGIN + names_width + 10;

    let headings = races.iter().map(|race| table::heading(&race.workload));
    let texts_width = headings.chain([caption.clone()]).map(|text| text_width(&text)).max();
    let width = (bars_left + LONGEST_BAR + FIGURES_WIDTH).max(MARGIN + texts_width.unwrap_or(0));
    let lines = 2 + entries().count() + races.len();
    let height = 2 * MARGIN + lines as i32 * LINE + races.len() as i32 * LINE / 2;

    let mut svg = Svg::new((width + MARGIN, height), TITLE);
    let mut y = MARGIN + LINE / 2;
    svg.text((MARGIN, y), TITLE);
    y += LINE;
    svg.text((MARGIN, y), &caption);
    for race in races {
        y += LINE + LINE / 2;
        svg.text((MARGIN, y), &table::heading(&race.workload));
        for entry in race.ranking() {
            y += LINE;
            svg.text((2 * MARGIN, y), &entry.solver);
            paint_bar(&mut svg, (bars_left, y), entry, race);
        }
    }
    svg.finish()
}

fn paint_bar(svg: &mut Svg, (left, y): Pixel, entry: &Entry, race: &Race) {
    let Some(summary) = entry.summary else {
        return svg.text((left, y), &format!("{}, not ranked", entry.verdict));
    };
    let walls = race.results.iter().filter_map(Entry::wall);
    let full = walls.map(|wall| wall.median + wall.spread).fold(0.0, f64::max);
    let length = |seconds: f64| (seconds / full * f64::from(LONGEST_BAR)).round() as i32;

    let wall = summary.wall_seconds;
    let (bar, whisker) = (length(wall.median).max(1), length(wall.spread));
    let is_ours = entry.solver.split(' ').next() == Some(ENGINE);
    svg.rectangle((left, y - 8), (bar, 16), if is_ours { OURS } else { OTHERS });
    if whisker > 0 {
        svg.rectangle((left + bar - whisker, y - 1), (2 * whisker, 2), INK);
    }
    let figures = format!("{} ({}×)", units::seconds(wall.median), units::number(summary.ratio));
    svg.text((left + bar + whisker + 8, y), &figures);
}
