//! Caverns where a smooth random landscape lies above a threshold.
//!
//! The landscape has a hashed height at each knot of a coarse lattice and is linear between them,
//! so it takes no memory.

use dungeon_core::Size;

use super::two_different;
use crate::Error;
use crate::case::{Answer, Layout};
use crate::grid::{Cell, Grid, Point, sides};
use crate::random::{Random, scramble};
use crate::rock::Share;

/// The threshold is read off this many heights at most, so the share of rock is only near the wish.
const MOST_SAMPLES: usize = 256;

/// The ends look for open cells this often before they are cut into the rock.
const TRIES_FOR_THE_ENDS: usize = 128;

pub(super) fn draw(size: Size, rock: Share, random: &mut Random) -> Result<Layout, Error> {
    let mut grid = Grid::filled(size, Cell::Rock)?;
    let longest_side = sides(size).into_iter().fold(0, usize::max);
    let spacing = random.within(2..=(longest_side / 4).clamp(2, 16));
    let landscape = Landscape { key: random.bits(), spacing };

    let mut samples: Vec<u64> = (0..grid.cells().min(MOST_SAMPLES))
        .map(|_| landscape.height(sides(size).map(|side| random.below(side))))
        .collect();
    samples.sort_unstable();
    let threshold = match rock.of(samples.len() as u64) as usize {
        0 => 0,
        rank => samples.get(rank).copied().unwrap_or(u64::MAX),
    };

    for line in 0..size.levels * size.rows {
        let (level, row) = (line / size.rows, line % size.rows);
        let mut after = landscape.at_knot(level, row, 0);
        for (knot, first) in (0..size.columns).step_by(spacing).enumerate() {
            let before = std::mem::replace(&mut after, landscape.at_knot(level, row, knot + 1));
            for past in 0..spacing.min(size.columns - first) {
                let is_open = landscape.blend(before, after, past) >= threshold;
                let cell = if is_open { Cell::Open } else { Cell::Rock };
                grid.set(line * size.columns + first + past, cell);
            }
        }
    }

    // With a single open cell, only the limit on tries lets the second end differ from the first.
    let mut tries = 0;
    let (start, exit) = two_different(|| {
        loop {
            let index = random.below(grid.cells());
            tries += 1;
            if grid.is_open(index) || tries > TRIES_FOR_THE_ENDS {
                return index;
            }
        }
    });
    Ok(Layout::new(grid, start, exit, Answer::Unknown))
}

struct Landscape {
    key: u64,
    /// The cells from one knot to the next.
    spacing: usize,
}

impl Landscape {
    fn height(&self, [level, row, column]: Point) -> u64 {
        self.along(column, |knot| self.at_knot(level, row, knot))
    }

    /// The height in a row, at the column of its `knot`th knot.
    #[inline]
    fn at_knot(&self, level: usize, row: usize, knot: usize) -> u64 {
        let column_key = scramble(self.key ^ knot as u64);
        self.along(level, |level_knot| {
            let level_key = scramble(column_key ^ level_knot as u64);
            self.along(row, |row_knot| scramble(level_key ^ row_knot as u64) >> 32)
        })
    }

    /// Interpolates between the two knots on either side of a coordinate.
    #[inline]
    fn along(&self, coordinate: usize, height: impl Fn(usize) -> u64) -> u64 {
        let knot = coordinate / self.spacing;
        self.blend(height(knot), height(knot + 1), coordinate % self.spacing)
    }

    /// Heights are only compared, so the weights need not be divided out.
    #[inline]
    fn blend(&self, before: u64, after: u64, past: usize) -> u64 {
        before * (self.spacing - past) as u64 + after * past as u64
    }
}
