//! Caverns where a smooth random landscape lies above a threshold.
//!
//! The landscape has a hashed height at each knot of a coarse lattice and is linear between them,
//! so it takes no memory.

use dungeon_core::internal::with_vectors;
use dungeon_core::{Grid, Position, Size};

use crate::definition::{Definition, Drawn, Method};
use crate::draft::{Draft, KnownAnswer};
use crate::random::{Random, scramble, two_different};
use crate::rock::{Rock, Share};

pub(super) const CAVES: Definition = Definition::new(
    "caves",
    "rounded caverns and tunnels",
    Method::WithRock(|_| Rock::per_mille(400, 750), draw),
);

/// The threshold is read off this many heights at most, so the share of rock is only near the wish.
const MOST_SAMPLES: usize = 256;

/// The ends look for open cells this often before they are cut into the rock.
const TRIES_FOR_THE_ENDS: usize = 128;

/// So many columns are carved at a time.
const WIDTH: usize = 32;

fn draw(grid: &mut Grid, rock: Share, random: &mut Random) -> Drawn {
    let size = grid.size();
    let cells = size.cells() as usize;
    let longest_side = size.sides().into_iter().fold(0, usize::max);
    let spacing = random.within(2..=(longest_side / 4).clamp(2, 16));
    let landscape = Landscape { key: random.bits(), spacing };

    let samples = &mut [0; MOST_SAMPLES][..cells.min(MOST_SAMPLES)];
    with_vectors(
        #[inline(always)]
        || landscape.sample(size, samples, random),
    );
    let threshold = match rock.of(samples.len() as u64) as usize {
        0 => 0,
        rank if rank < samples.len() => *samples.select_nth_unstable(rank).1,
        _ => u64::MAX,
    };
    for level in (0..size.levels).step_by(spacing) {
        for column in (0..size.columns).step_by(WIDTH) {
            with_vectors(
                #[inline(always)]
                || landscape.carve(grid, level, column, threshold),
            );
        }
    }

    // With a single open cell, only the limit on tries lets the second end differ from the first.
    let mut tries = 0;
    let ends = two_different(|| {
        loop {
            let cell = size.position(random.below(cells));
            tries += 1;
            if grid.is_open(cell) || tries > TRIES_FOR_THE_ENDS {
                return cell;
            }
        }
    });
    Ok(Draft { ends, answer: KnownAnswer::Unknown })
}

struct Landscape {
    key: u64,
    /// The cells from one knot to the next.
    spacing: usize,
}

impl Landscape {
    /// Fills in the heights of random cells. They are all drawn first, so that vectors can hash them.
    #[inline(always)]
    fn sample(&self, size: Size, heights: &mut [u64], random: &mut Random) {
        let (mut knots, mut past) = ([[0; MOST_SAMPLES]; 3], [[0; MOST_SAMPLES]; 3]);
        for nth in 0..heights.len() {
            for (axis, side) in size.sides().into_iter().enumerate() {
                let along = random.below(side);
                (knots[axis][nth], past[axis][nth]) = (along / self.spacing, along % self.spacing);
            }
        }
        for (nth, height) in heights.iter_mut().enumerate() {
            let [level, row, column] = [knots[0][nth], knots[1][nth], knots[2][nth]];
            let mut lines = [0; 4];
            for (corner, line) in lines.iter_mut().enumerate() {
                let key = self.line_key(level + corner % 2, column + corner / 2);
                *line = self.blend(knot_height(key, row), knot_height(key, row + 1), past[1][nth]);
            }
            let before = self.blend(lines[0], lines[1], past[0][nth]);
            let after = self.blend(lines[2], lines[3], past[0][nth]);
            *height = self.blend(before, after, past[2][nth]);
        }
    }

    /// Opens the cells at or above `threshold`: in the levels from a knot to the next, in all their
    /// rows, and in up to [`WIDTH`] columns.
    #[inline(always)]
    fn carve(&self, grid: &mut Grid, first_level: usize, first_column: usize, threshold: u64) {
        let (size, spacing) = (grid.size(), self.spacing);
        let width = WIDTH.min(size.columns - first_column);
        let (first_knot, offset) = (first_column / spacing, first_column % spacing);
        let mut keys = [[0; WIDTH]; 2];
        for knot in 0..(offset + width).div_ceil(spacing) + 1 {
            for (next, keys) in keys.iter_mut().enumerate() {
                keys[knot] = self.line_key(first_level / spacing + next, first_knot + knot);
            }
        }

        // The heights along two rows of knots, each in the levels of two knots.
        let mut lines = [[[0; WIDTH]; 2]; 2];
        let mut editor = grid.edit();
        for knot in 0..size.rows.div_ceil(spacing) + 1 {
            for (line, keys) in lines[knot % 2].iter_mut().zip(&keys) {
                self.trace_line(&mut line[..width], keys, knot, offset);
            }
            let Some(first_row) = (knot * spacing).checked_sub(spacing) else { continue };
            let (north, south) = (&lines[1 - knot % 2], &lines[knot % 2]);
            for down in 0..spacing.min(size.levels - first_level) {
                // From row to row, a column's height changes by the same amount.
                let (mut heights, mut slopes) = ([0; WIDTH], [0; WIDTH]);
                for column in 0..WIDTH {
                    let before = self.blend(north[0][column], north[1][column], down);
                    let after = self.blend(south[0][column], south[1][column], down);
                    (heights[column], slopes[column]) =
                        (self.blend(before, after, 0), after.wrapping_sub(before));
                }
                for row in first_row..size.rows.min(first_row + spacing) {
                    let mut open = 0;
                    for column in 0..WIDTH {
                        open |= u64::from(heights[column] >= threshold) << column;
                        heights[column] = heights[column].wrapping_add(slopes[column]);
                    }
                    let first = Position::new(first_level + down, row, first_column);
                    editor.open_in_row(first, open as u32 & u32::MAX >> (WIDTH - width));
                }
            }
        }
    }

    /// Fills in the heights along a row of knots, from `past` cells beyond that of the first key.
    #[inline(always)]
    fn trace_line(&self, heights: &mut [u64], keys: &[u64], row_knot: usize, mut past: usize) {
        let (mut knot, mut before) = (1, knot_height(keys[0], row_knot));
        let mut after = knot_height(keys[1], row_knot);
        for height in heights {
            if past == self.spacing {
                (knot, past) = (knot + 1, 0);
                (before, after) = (after, knot_height(keys[knot], row_knot));
            }
            *height = self.blend(before, after, past);
            past += 1;
        }
    }

    /// What the knots of one level and one column have in common.
    #[inline]
    fn line_key(&self, level_knot: usize, column_knot: usize) -> u64 {
        scramble(scramble(self.key ^ column_knot as u64) ^ level_knot as u64)
    }

    /// The height `past` cells beyond a knot. Heights are only compared, so the weights need not be
    /// divided out.
    #[inline]
    fn blend(&self, before: u64, after: u64, past: usize) -> u64 {
        before * (self.spacing - past) as u64 + after * past as u64
    }
}

#[inline]
fn knot_height(line_key: u64, row_knot: usize) -> u64 {
    scramble(line_key ^ row_knot as u64) >> 32
}
