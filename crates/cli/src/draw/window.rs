//! The part of a dungeon that is drawn, and the advice for when that is too much.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use dungeon_core::{Position, Size};

use crate::flags;

const AXES: [&str; 3] = ["levels", "rows", "columns"];

/// Some levels, rows or columns as the user names them: `4` or `2-7`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    pub(crate) first: usize,
    pub(crate) last: usize,
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = flags::case_range(text)?.into_inner();
        let [first, last] = [first, last].map(|end| end.try_into().unwrap_or(usize::MAX));
        Ok(Self { first, last })
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last {
            write!(f, "{}", self.first)
        } else {
            write!(f, "{}-{}", self.first, self.last)
        }
    }
}

/// What the user wants to see. The default is everything.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(crate) struct Selection {
    /// Draw only these levels, counted from 1
    #[arg(long, value_name = "N[-M]")]
    pub(crate) levels: Option<Span>,

    /// Draw only these rows
    #[arg(long, value_name = "N[-M]")]
    pub(crate) rows: Option<Span>,

    /// Draw only these columns
    #[arg(long, value_name = "N[-M]")]
    pub(crate) columns: Option<Span>,
}

impl Selection {
    /// For a title: nothing if the whole dungeon is drawn, or else as in ` (levels 2-3, rows 1-40)`.
    pub(crate) fn describe(self, size: Size) -> String {
        match Window::new(self, size).map(|window| window.narrowed(window.sides())) {
            Ok(spans) if !spans.is_empty() => format!(" ({})", spans.join(", ")),
            _ => String::new(),
        }
    }
}

/// A selection laid on a dungeon. Never empty; its ranges count from 0.
#[derive(Clone, Debug)]
pub(super) struct Window {
    ranges: [Range<usize>; 3],
    whole: [usize; 3],
}

impl Window {
    /// A span may reach beyond the dungeon, but not start there.
    pub(super) fn new(selection: Selection, size: Size) -> Result<Self> {
        let whole = [size.levels, size.rows, size.columns];
        let mut ranges = whole.map(|side| 0..side);
        let spans = [selection.levels, selection.rows, selection.columns];
        for (axis, span) in spans.into_iter().enumerate() {
            let Some(span) = span else { continue };
            let (name, side) = (AXES[axis], whole[axis]);
            ensure!(span.first <= side, "--{name} {span} is outside a case of the size {size}");
            ranges[axis] = span.first - 1..span.last.min(side);
        }
        Ok(Self { ranges, whole })
    }

    pub(super) fn size(&self) -> Size {
        to_size(self.sides())
    }

    fn sides(&self) -> [usize; 3] {
        self.ranges.each_ref().map(Range::len)
    }

    /// The dungeon's position for one inside the window.
    pub(super) fn to_dungeon(&self, at: Position) -> Position {
        let [levels, rows, columns] = &self.ranges;
        Position::new(levels.start + at.level, rows.start + at.row, columns.start + at.column)
    }

    /// Where a position of the dungeon lies inside the window, if it does.
    pub(super) fn locate(&self, at: Position) -> Option<Position> {
        let inside = |axis: usize, along| {
            let range: &Range<usize> = &self.ranges[axis];
            range.contains(&along).then(|| along - range.start)
        };
        Some(Position::new(inside(0, at.level)?, inside(1, at.row)?, inside(2, at.column)?))
    }

    /// Fails with the options that select as much as `fits` accepts.
    pub(super) fn must_fit(&self, medium: &str, fits: impl Fn(Size) -> bool) -> Result<()> {
        if fits(self.size()) {
            return Ok(());
        }
        // Start from the largest square on one level, then stretch it along each axis.
        let wanted = self.sides();
        let square = |side: usize| [1, wanted[1].min(side), wanted[2].min(side)];
        let side = largest(wanted[1].max(wanted[2]), |side| fits(to_size(square(side))));
        let mut sides = square(side);
        for axis in [2, 1, 0] {
            sides[axis] = largest(wanted[axis], |side| {
                let mut stretched = sides;
                stretched[axis] = side;
                fits(to_size(stretched))
            });
        }
        let (size, options) = (self.size(), self.narrowed(sides).join(" --"));
        bail!("{size} is too large to draw {medium}; narrow it, for example with `--{options}`")
    }

    /// Names each axis on which a window with this origin and these sides leaves something out.
    fn narrowed(&self, sides: [usize; 3]) -> Vec<String> {
        let narrowed = (0..3).filter(|&axis| sides[axis] < self.whole[axis]);
        narrowed
            .map(|axis| {
                let start = self.ranges[axis].start;
                format!("{} {}", AXES[axis], Span { first: start + 1, last: start + sides[axis] })
            })
            .collect()
    }
}

fn to_size([levels, rows, columns]: [usize; 3]) -> Size {
    Size::new(levels, rows, columns)
}

/// The largest number up to `most` that `fits`, by bisection; at least 1.
fn largest(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (1, most);
    while low < high {
        let middle = high - (high - low) / 2;
        if fits(middle) { low = middle } else { high = middle - 1 }
    }
    low
}
