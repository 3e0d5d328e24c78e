//! A dungeon as a picture: a panel for each level, with a heat map of distance under the route.

mod layout;
mod legend;
mod marks;

use anyhow::Result;
use dungeon_core::{Dungeon, Position, Route};

use self::layout::{Layout, MARGIN};
use self::legend::Legend;
use self::marks::{OPEN, ROCK, heat};
use super::raster::Raster;
use super::scene::{End, Ground, Scene};
use super::surface::{CHARACTER, Colour, INK, Surface, text_width};
use super::svg::Svg;
use super::window::{Selection, Window};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Svg,
    Png,
}

impl Format {
    /// What viewers still open with ease. In SVG each cell may be an element of its own.
    fn most_cells(self) -> u64 {
        match self {
            Self::Svg => 1 << 18,
            Self::Png => 1 << 24,
        }
    }
}

/// Returns the file's bytes. Without a route, the picture shows what each end can reach.
///
/// Fails if the selection is too large, with a message that says how to narrow it.
pub(crate) fn render(
    dungeon: &Dungeon,
    route: Option<&Route>,
    selection: Selection,
    title: &str,
    format: Format,
) -> Result<Vec<u8>> {
    let window = Window::new(selection, dungeon.size())?;
    let label_width = text_width(&format!("level {}", dungeon.size().levels));
    let medium = if format == Format::Svg { "as SVG (PNG holds more)" } else { "as PNG" };
    window.must_fit(medium, |size| {
        size.cells() <= format.most_cells() && Layout::new(size, label_width).is_viewable()
    })?;

    let layout = Layout::new(window.size(), label_width);
    let mut scene = Scene::new(dungeon, route, window);
    let from_start = scene.flood(End::Start);
    let legend = Legend { from_start, from_exit: route.is_none().then(|| scene.flood(End::Exit)) };
    let (width, height) = layout.extent();
    let width = width.max(text_width(title).max(Legend::WIDTH) + 2 * MARGIN);
    let extent = (width, height + legend.height() + MARGIN);

    let paint = |surface: &mut dyn Surface| {
        surface.text((MARGIN, MARGIN + CHARACTER.1 / 2), title);
        paint_levels(surface, &scene, &layout, &legend);
        marks::paint_route(surface, &scene, &layout);
        legend.paint(surface, (MARGIN, height));
    };
    match format {
        Format::Svg => {
            let mut svg = Svg::new(extent, title);
            paint(&mut svg);
            Ok(svg.finish().into_bytes())
        }
        Format::Png => {
            let mut raster = Raster::new(extent);
            paint(&mut raster);
            Ok(raster.finish()?)
        }
    }
}

fn paint_levels(surface: &mut dyn Surface, scene: &Scene, layout: &Layout, legend: &Legend) {
    let (size, cell) = (scene.size(), layout.cell);
    let colour = |at| match scene.ground(at) {
        Ground::Rock => ROCK,
        Ground::Open => OPEN,
        Ground::Reached(end, minutes) => heat(end, minutes, legend.farthest(end)),
    };
    for level in 0..size.levels {
        let ((left, top), (width, height)) =
            (layout.corner(Position::new(level, 0, 0)), layout.panel);
        surface.text((left, top - CHARACTER.1), &scene.label(level));
        surface.rectangle((left - 1, top - 1), (width + 2, height + 2), INK);
        surface.rectangle((left, top), layout.panel, ROCK);
        for row in 0..size.rows {
            let colours: Vec<Colour> =
                (0..size.columns).map(|column| colour(Position::new(level, row, column))).collect();
            let (mut x, y) = layout.corner(Position::new(level, row, 0));
            for run in colours.chunk_by(Colour::eq) {
                let length = run.len() as i32 * cell;
                if run[0] != ROCK {
                    surface.rectangle((x, y), (length, cell), run[0]);
                }
                x += length;
            }
        }
    }
}
