//! The colours and the symbols.
//!
//! Only blue and orange are used, which stay apart under every common kind of colour blindness.
//! Distance is told by lightness, and everything on the route has a shape of its own.

use dungeon_core::Move;

use super::layout::Layout;
use crate::scene::{End, Scene};
use crate::surface::{CHARACTER, Colour, INK, Pixel, Surface, WHITE};

pub(super) const ROCK: Colour = [0x33, 0x33, 0x36];
pub(super) const OPEN: Colour = WHITE;
pub(super) const ROUTE: Colour = [0xff, 0x9d, 0x00];

/// The colours of the nearest and the farthest cell.
const FROM_START: [Colour; 2] = [[0xbf, 0xe8, 0xff], [0x10, 0x5c, 0xc8]];
const FROM_EXIT: [Colour; 2] = [[0xff, 0xdd, 0xa1], [0xc8, 0x50, 0x00]];

/// An end must hold its letter, however small the cells are.
pub(super) const SMALLEST_END: i32 = 9;

pub(super) fn heat(end: End, minutes: u32, farthest: u32) -> Colour {
    let [near, far] = if end == End::Start { FROM_START } else { FROM_EXIT };
    let share = f64::from(minutes) / f64::from(farthest.max(1));
    [0, 1, 2].map(|at| (f64::from(near[at]) * (1.0 - share) + f64::from(far[at]) * share) as u8)
}

/// Paints the route, if there is one, and the ends.
pub(super) fn paint_route(surface: &mut dyn Surface, scene: &Scene, layout: &Layout) {
    let cell = layout.cell;
    let width = (cell / 4).max(2).min(cell);
    // All outlines go first, so that none cuts across the line at a bend.
    let outline = (cell >= 6).then_some((width + 2, INK));
    for (width, colour) in outline.into_iter().chain([(width, ROUTE)]) {
        for (at, step) in scene.steps() {
            let (across, down) = match step {
                Move::North => (0, -1),
                Move::South => (0, 1),
                Move::West => (-1, 0),
                Move::East => (1, 0),
                Move::Up | Move::Down => continue,
            };
            // Where the route leaves the window, the line stops at the edge.
            let reach = if at.step(step, scene.size()).is_some() { cell } else { cell / 2 };
            let (x, y) = layout.centre(at);
            line(surface, (x, y), (x + across * reach, y + down * reach), width, colour);
        }
    }

    let end_radius = (cell * 3 / 10).max(SMALLEST_END);
    for (at, end) in scene.ends() {
        paint_end(surface, layout.centre(at), end_radius, end);
    }
    for (at, step) in scene.steps().filter(|(_, step)| matches!(step, Move::Up | Move::Down)) {
        let (x, y) = layout.centre(at);
        let is_on_start = scene.ends().any(|(end, _)| end == at);
        let aside = if is_on_start { end_radius } else { 0 };
        let radius = if is_on_start { 6 } else { (cell / 2).clamp(2, 12) };
        paint_stair(surface, (x + aside, y + aside), radius, step);
    }
}

/// A horizontal or vertical line with square ends.
pub(super) fn line(surface: &mut dyn Surface, from: Pixel, to: Pixel, width: i32, colour: Colour) {
    let corner = (from.0.min(to.0) - width / 2, from.1.min(to.1) - width / 2);
    let extent = ((from.0 - to.0).abs() + width, (from.1 - to.1).abs() + width);
    surface.rectangle(corner, extent, colour);
}

pub(super) fn paint_end(surface: &mut dyn Surface, (x, y): Pixel, radius: i32, end: End) {
    surface.disc((x, y), radius + 2, INK);
    surface.disc((x, y), radius, WHITE);
    surface.text((x - CHARACTER.0 / 2, y), &end.letter().to_string());
}

/// A triangle that points the way of `step`, up or down.
pub(super) fn paint_stair(surface: &mut dyn Surface, (x, y): Pixel, radius: i32, step: Move) {
    let sign = if step == Move::Up { -1 } else { 1 };
    let triangle = |radius: i32, tip: i32, base: i32| {
        [(x, y + sign * tip), (x - radius, y - sign * base), (x + radius, y - sign * base)]
    };
    surface.triangle(triangle(radius + 1, radius + 2, radius), INK);
    surface.triangle(triangle(radius - 1, radius - 1, radius - 1), ROUTE);
}
