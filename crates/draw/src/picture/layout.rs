//! Where the panels go, and how large a cell is.

use dungeon_core::{Position, Size};

use crate::surface::Pixel;

pub(super) const MARGIN: i32 = 20;
const TITLE_HEIGHT: i32 = 30;
const LABEL_HEIGHT: i32 = 26;
const GAP: i32 = 20;

/// Cells shrink from the largest size until the picture's longer side is about this.
const PREFERRED_SIDE: i64 = 2400;
const LARGEST_CELL: i32 = 40;

/// A band may be this wide whatever that does to the picture's shape.
const BAND_WIDTH: usize = 1200;

/// Beyond these, viewers refuse a picture or crawl.
const LONGEST_SIDE: i64 = 16_000;
const MOST_PIXELS: i64 = 40_000_000;

pub(super) struct Layout {
    /// The side of a cell.
    pub(super) cell: i32,
    /// The extent of one level.
    pub(super) panel: Pixel,
    /// The distance from one panel to the next.
    pitch: Pixel,
    abreast: usize,
    bands: usize,
}

impl Layout {
    /// `size` must have fewer than 2^25 cells.
    pub(super) fn new(size: Size, label_width: i32) -> Self {
        let mut layout = Self::with_cell(size, label_width, LARGEST_CELL);
        while layout.cell > 1 && layout.longer_side() > PREFERRED_SIDE {
            layout = Self::with_cell(size, label_width, layout.cell - 1);
        }
        layout
    }

    fn with_cell(size: Size, label_width: i32, cell: i32) -> Self {
        let panel = (size.columns as i32 * cell, size.rows as i32 * cell);
        let pitch = (panel.0.max(label_width) + GAP, panel.1 + LABEL_HEIGHT + GAP);
        // Somewhat wider than high, like a screen, but a few small levels stay in one band.
        let for_shape = (size.levels as f64 * 1.3 * f64::from(pitch.1) / f64::from(pitch.0)).sqrt();
        let preferred = (for_shape.round() as usize).max(BAND_WIDTH / pitch.0 as usize).max(1);
        let bands = size.levels.div_ceil(preferred);
        Self { cell, panel, pitch, abreast: size.levels.div_ceil(bands), bands }
    }

    pub(super) fn is_viewable(&self) -> bool {
        let (width, height) = self.exact_extent();
        self.longer_side() <= LONGEST_SIDE && width * height <= MOST_PIXELS
    }

    /// The room that the title and the panels take, in a viewable layout.
    pub(super) fn extent(&self) -> Pixel {
        let (width, height) = self.exact_extent();
        (width as i32, height as i32)
    }

    fn exact_extent(&self) -> (i64, i64) {
        let span = |count: usize, pitch: i32| count as i64 * i64::from(pitch);
        (
            span(self.abreast, self.pitch.0) + i64::from(2 * MARGIN - GAP),
            span(self.bands, self.pitch.1) + i64::from(MARGIN + TITLE_HEIGHT),
        )
    }

    fn longer_side(&self) -> i64 {
        let (width, height) = self.exact_extent();
        width.max(height)
    }

    /// The top left corner of a cell.
    pub(super) fn corner(&self, at: Position) -> Pixel {
        let band = (at.level / self.abreast) as i32;
        let place = (at.level % self.abreast) as i32;
        (
            MARGIN + place * self.pitch.0 + at.column as i32 * self.cell,
            MARGIN + TITLE_HEIGHT + LABEL_HEIGHT + band * self.pitch.1 + at.row as i32 * self.cell,
        )
    }

    pub(super) fn centre(&self, at: Position) -> Pixel {
        let (x, y) = self.corner(at);
        (x + self.cell / 2, y + self.cell / 2)
    }
}
