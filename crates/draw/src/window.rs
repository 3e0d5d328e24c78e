//! The part of a dungeon that is drawn, and the advice for when that is too much.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use dungeon_core::{Position, Size};

use crate::error::DrawError;

const AXES: [&str; 3] = ["levels", "rows", "columns"];

/// A selection laid on a dungeon. Never empty; its ranges count from 0.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub(crate) ranges: [Range<usize>; 3],
    whole: [usize; 3],
}

impl Window {
    /// A range may reach beyond the dungeon, but not start there.
    pub(crate) fn new(
        selection: &[Option<RangeInclusive<u64>>; 3],
        size: Size,
    ) -> Result<Self, DrawError> {
        let whole = size.sides();
        let mut ranges = whole.map(|side| 0..side);
        for (axis, selected) in selection.iter().enumerate() {
            let Some((first, last)) = selected.clone().map(RangeInclusive::into_inner) else {
                continue;
            };
            let side = whole[axis] as u64;
            if first > side {
                let option = describe_range(axis, first, last);
                let problem = format!("--{option} is outside a case of the size {size}");
                return Err(DrawError::Selection(problem));
            }
            ranges[axis] = first as usize - 1..last.min(side) as usize;
        }
        Ok(Self { ranges, whole })
    }

    pub(crate) fn size(&self) -> Size {
        Size::from_sides(self.sides())
    }

    fn sides(&self) -> [usize; 3] {
        self.ranges.each_ref().map(Range::len)
    }

    /// The dungeon's position for one inside the window.
    pub(crate) fn to_dungeon(&self, at: Position) -> Position {
        let [levels, rows, columns] = &self.ranges;
        Position::new(levels.start + at.level, rows.start + at.row, columns.start + at.column)
    }

    /// Where a position of the dungeon lies inside the window, if it does.
    pub(crate) fn locate(&self, at: Position) -> Option<Position> {
        let inside = |axis: usize, along| {
            let range: &Range<usize> = &self.ranges[axis];
            range.contains(&along).then(|| along - range.start)
        };
        Some(Position::new(inside(0, at.level)?, inside(1, at.row)?, inside(2, at.column)?))
    }

    /// Fails with the options that select as much as `fits` accepts.
    pub(crate) fn must_fit(
        &self,
        medium: &str,
        fits: impl Fn(Size) -> bool,
    ) -> Result<(), DrawError> {
        if fits(self.size()) {
            return Ok(());
        }
        // Start from the largest square on one level, then stretch it along each axis.
        let wanted = self.sides();
        let square = |side: usize| [1, wanted[1].min(side), wanted[2].min(side)];
        let side = largest(wanted[1].max(wanted[2]), |side| fits(Size::from_sides(square(side))));
        let mut sides = square(side);
        for axis in [2, 1, 0] {
            sides[axis] = largest(wanted[axis], |side| {
                let mut stretched = sides;
                stretched[axis] = side;
                fits(Size::from_sides(stretched))
            });
        }
        Err(DrawError::Selection(format!(
            "{} is too large to draw {medium}; narrow it, for example with `--{}`",
            self.size(),
            self.narrowed(sides).join(" --")
        )))
    }

    /// Names each axis on which a window with this origin and these sides leaves something out.
    fn narrowed(&self, sides: [usize; 3]) -> Vec<String> {
        let narrowed = (0..3).filter(|&axis| sides[axis] < self.whole[axis]);
        narrowed
            .map(|axis| {
                let start = self.ranges[axis].start;
                describe_range(axis, start as u64 + 1, (start + sides[axis]) as u64)
            })
            .collect()
    }
}

/// The dungeon's size, and the ranges that leave something out.
impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = Size::from_sides(self.whole);
        match &self.narrowed(self.sides())[..] {
            [] => write!(f, "{size}"),
            ranges => write!(f, "{size} ({})", ranges.join(", ")),
        }
    }
}

/// As in `levels 4` or `rows 2-7`.
fn describe_range(axis: usize, first: u64, last: u64) -> String {
    let name = AXES[axis];
    match last {
        u64::MAX => format!("{name} {first}-"),
        _ if last == first => format!("{name} {first}"),
        _ => format!("{name} {first}-{last}"),
    }
}

/// The largest number up to `most` that `fits`, by bisection; at least 1.
fn largest(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    let mut low = 1;
    let mut high = most;
    while low < high {
        let middle = high - (high - low) / 2;
        if fits(middle) { low = middle } else { high = middle - 1 }
    }
    low
}
