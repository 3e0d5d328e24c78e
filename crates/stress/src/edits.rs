//! Building dungeons, and making one from another.

use std::ops::Range;

use dungeon_core::{Dungeon, Position, Size};

/// `None` if the start and the exit are the same cell.
pub fn build(
    size: Size,
    [start, exit]: [Position; 2],
    is_open: impl FnMut(Position) -> bool,
) -> Option<Dungeon> {
    (start != exit).then(|| {
        Dungeon::from_fn(size, start, exit, is_open).expect("ends inside, and memory for a case")
    })
}

/// The start and the exit.
pub fn ends(case: &Dungeon) -> [Position; 2] {
    [case.start(), case.exit()]
}

/// The same rock with other ends. The old ends become open cells.
pub fn with_ends(case: &Dungeon, ends: [Position; 2]) -> Option<Dungeon> {
    let mut grid = case.grid().clone();
    ends.into_iter().for_each(|end| grid.set_open(end, true));
    Dungeon::new(grid, ends[0], ends[1]).ok()
}

/// Without the rock among these cells, which are counted in the order of the text.
pub(crate) fn opened(case: &Dungeon, cells: Range<usize>) -> Option<Dungeon> {
    let size = case.size();
    build(size, ends(case), |cell| case.is_open(cell) || cells.contains(&size.index(cell)))
}

/// Without some layers across `axis`. An end among them moves to a layer next to the gap.
pub(crate) fn cut(case: &Dungeon, axis: usize, layers: Range<usize>) -> Option<Dungeon> {
    let mut sides = case.size().sides();
    sides[axis] -= layers.len();
    let last = sides[axis].checked_sub(1)?;
    let gone_before = |at: usize| at.saturating_sub(layers.start).min(layers.len());
    let ends = ends(case).map(|end| moved(end, axis, |at| last.min(at - gone_before(at))));
    let old_layer = |at| if at < layers.start { at } else { at + layers.len() };
    build(Size::from_sides(sides), ends, |cell| case.is_open(moved(cell, axis, old_layer)))
}

/// With some layers across `axis` repeated, so that there are `length`. Ends in the first or the
/// last layer stay there.
pub(crate) fn stretched(case: &Dungeon, axis: usize, length: usize) -> Option<Dungeon> {
    let mut sides = case.size().sides();
    let old_length = std::mem::replace(&mut sides[axis], length);
    let old_layer = |at| at * old_length / length;
    let last_copy = |at: usize| ((at + 1) * length).div_ceil(old_length) - 1;
    let ends = ends(case).map(|end| moved(end, axis, |at| if at == 0 { 0 } else { last_copy(at) }));
    build(Size::from_sides(sides), ends, |cell| case.is_open(moved(cell, axis, old_layer)))
}

/// The same dungeon turned or mirrored, so that its axis `axes[n]` becomes axis `n`.
pub fn with_axes(case: &Dungeon, axes: [usize; 3]) -> Option<Dungeon> {
    let reorder = |values: [usize; 3]| axes.map(|axis| values[axis]);
    let ends = ends(case).map(|end| Position::from_coordinates(reorder(end.coordinates())));
    build(Size::from_sides(reorder(case.size().sides())), ends, |cell| {
        let mut old = [0; 3];
        axes.into_iter().zip(cell.coordinates()).for_each(|(axis, at)| old[axis] = at);
        case.is_open(Position::from_coordinates(old))
    })
}

/// The position with another coordinate on one axis.
pub fn moved(position: Position, axis: usize, to: impl Fn(usize) -> usize) -> Position {
    let mut coordinates = position.coordinates();
    coordinates[axis] = to(coordinates[axis]);
    Position::from_coordinates(coordinates)
}

/// The block with this side on every axis.
pub fn cube(side: usize) -> Size {
    Size::new(side, side, side)
}

/// Whether a block is nowhere longer than `limit`.
pub(crate) fn fits(size: Size, limit: Size) -> bool {
    size.levels <= limit.levels && size.rows <= limit.rows && size.columns <= limit.columns
}

pub(crate) fn cells(case: &Dungeon) -> u64 {
    case.size().cells()
}
