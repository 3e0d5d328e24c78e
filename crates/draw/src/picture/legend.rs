//! The key under the panels: a line of symbols, and a scale for each heat map.

use dungeon_core::Move;

use super::marks::{self, OPEN, ROCK, ROUTE, SMALLEST_END};
use crate::scene::End;
use crate::surface::{Colour, INK, Pixel, Surface, text_width};

const LINE_HEIGHT: i32 = 30;
const SYMBOL: i32 = 20;
const SCALE_STEPS: u32 = 50;
const SCALE_STEP_WIDTH: i32 = 4;

/// The minutes to the farthest cell drawn. The exit has a heat map only where there is no route.
pub(super) struct Legend {
    pub(super) from_start: u32,
    pub(super) from_exit: Option<u32>,
}

enum Symbol {
    End(End),
    Patch(Colour),
    Route,
    Stair(Move),
}

impl Legend {
    /// The longest line of symbols fits in this.
    pub(super) const WIDTH: i32 = 820;

    pub(super) fn farthest(&self, end: End) -> u32 {
        if end == End::Start { self.from_start } else { self.from_exit.unwrap_or(0) }
    }

    pub(super) fn height(&self) -> i32 {
        LINE_HEIGHT * if self.from_exit.is_some() { 3 } else { 2 }
    }

    pub(super) fn paint(&self, surface: &mut dyn Surface, (left, top): Pixel) {
        let mut entries = vec![
            (Symbol::End(End::Start), "start"),
            (Symbol::End(End::Exit), "exit"),
            (Symbol::Patch(ROCK), "rock"),
            (Symbol::Patch(OPEN), "out of reach"),
        ];
        if self.from_exit.is_none() {
            entries.extend([
                (Symbol::Route, "route"),
                (Symbol::Stair(Move::Up), "up a level"),
                (Symbol::Stair(Move::Down), "down a level"),
            ]);
        }
        let mut x = left;
        let y = top + LINE_HEIGHT / 2;
        for (symbol, meaning) in entries {
            paint_symbol(surface, (x + SYMBOL / 2, y), symbol);
            surface.text((x + SYMBOL + 8, y), meaning);
            x += SYMBOL + 8 + text_width(meaning) + 24;
        }

        paint_scale(surface, (left, y + LINE_HEIGHT), End::Start, self.from_start);
        if let Some(farthest) = self.from_exit {
            paint_scale(surface, (left, y + 2 * LINE_HEIGHT), End::Exit, farthest);
        }
    }
}

fn paint_symbol(surface: &mut dyn Surface, (x, y): Pixel, symbol: Symbol) {
    let mut outlined_bar = |reach: i32, width: i32, colour: Colour| {
        marks::line(surface, (x - reach, y), (x + reach, y), width + 2, INK);
        marks::line(surface, (x - reach, y), (x + reach, y), width, colour);
    };
    match symbol {
        Symbol::Patch(colour) => outlined_bar(0, SYMBOL - 4, colour),
        Symbol::Route => outlined_bar(SYMBOL / 2 - 3, 4, ROUTE),
        Symbol::End(end) => marks::paint_end(surface, (x, y), SMALLEST_END, end),
        Symbol::Stair(step) => marks::paint_stair(surface, (x, y), 8, step),
    }
}

fn paint_scale(surface: &mut dyn Surface, (left, y): Pixel, end: End, farthest: u32) {
    let caption = format!("minutes from {}: 0", end.letter());
    surface.text((left, y), &caption);
    let mut x = left + text_width(&caption) + 8;
    for step in 0..=SCALE_STEPS {
        let colour = marks::heat(end, step, SCALE_STEPS);
        surface.rectangle((x, y - 8), (SCALE_STEP_WIDTH, 16), colour);
        x += SCALE_STEP_WIDTH;
    }
    surface.text((x + 8, y), &farthest.to_string());
}
