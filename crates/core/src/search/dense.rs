//! The search for a small dungeon with wide fronts: grow each ball over the whole grid at once.
//!
//! It is the search of [`super::pocket`] with 512 cells to a vector. A move by a row or a level is
//! a load at an offset, and a move by a column is a shift. A minute costs a sweep of the levels in
//! reach however few cells it gains, so the kernel gives up when the gain does not pay for that.

use std::ops::Range;

use fearless_simd::{Simd, prelude::*, u8x64, u64x8};

use super::policy::Budgets;
use crate::layout::SLACK;
use crate::memory::Buffer;
use crate::{Dungeon, OutOfMemory, bits};

const VECTOR: usize = 64;

/// Counting the cells reached is a sweep too, so it is done only this often.
const MINUTES_PER_COUNT: u64 = 16;

pub(super) enum Verdict {
    Settled(Option<u64>),
    TooNarrow,
}

#[derive(Debug, Default)]
pub(super) struct Balls {
    memory: Buffer,
}

/// The steps of a grid, in bytes.
#[derive(Clone, Copy)]
struct Steps {
    row: usize,
    level: usize,
    /// The zeros before and after a ball, so that every step stays in bounds.
    margin: usize,
    /// The farthest step that can lead to a cell.
    longest: usize,
}

struct Ball<'a> {
    now: &'a mut [u8],
    next: &'a mut [u8],
    /// The bytes of the grid that may be in the ball.
    reach: Range<usize>,
}

impl Balls {
    #[inline(always)]
    pub(super) fn search<S: Simd>(
        &mut self,
        simd: S,
        budgets: &Budgets,
        dungeon: &Dungeon,
    ) -> Result<Verdict, OutOfMemory> {
        let (row, level) = (dungeon.layout.row / 8, dungeon.layout.level / 8);
        let len = (dungeon.layout.bytes(dungeon.size) - SLACK).next_multiple_of(VECTOR);
        let open = &dungeon.grid[..len];
        let longest = if dungeon.size.levels > 1 { level } else { row };
        let steps = Steps { row, level, longest, margin: level.next_multiple_of(VECTOR) };

        let ball_len = len + 2 * steps.margin;
        self.memory.reset(4 * ball_len)?;
        let (first, second) = self.memory.split_at_mut(2 * ball_len);
        let mut from_start = Ball::new(first, steps, dungeon.start);
        let mut from_exit = Ball::new(second, steps, dungeon.exit);

        let (mut minutes, mut bytes_swept) = (0, 0);
        loop {
            // A step by a column leaves its 64-bit lane only if rows do not fill lanes evenly.
            let (grew, met) = match 8 % row {
                0 => from_start.grow::<S, false>(simd, steps, open, &from_exit),
                _ => from_start.grow::<S, true>(simd, steps, open, &from_exit),
            };
            minutes += 1;
            if met || !grew {
                return Ok(Verdict::Settled(met.then_some(minutes)));
            }
            bytes_swept += from_start.reach.len();
            if minutes % MINUTES_PER_COUNT == 0 && bytes_swept > budgets.free_sweeps * len {
                let cells = from_start.count(steps) + from_exit.count(steps);
                if bytes_swept
                    > budgets.free_sweeps * len + budgets.vectors_per_cell * VECTOR * cells
                {
                    return Ok(Verdict::TooNarrow);
                }
            }
            std::mem::swap(&mut from_start, &mut from_exit);
        }
    }
}

impl<'a> Ball<'a> {
    #[inline(always)]
    fn new(memory: &'a mut [u8], steps: Steps, centre: usize) -> Self {
        let (now, next) = memory.split_at_mut(memory.len() / 2);
        bits::set(&mut now[steps.margin..], centre);
        Self { now, next, reach: centre / 8..centre / 8 + 1 }
    }

    /// Grows by a minute. Returns whether it gained a cell, and whether it has met `other`.
    #[inline(always)]
    fn grow<S: Simd, const CARRY: bool>(
        &mut self,
        simd: S,
        steps: Steps,
        open: &[u8],
        other: &Self,
    ) -> (bool, bool) {
        let Steps { row, level, margin, longest } = steps;
        self.reach =
            self.reach.start.saturating_sub(longest)..open.len().min(self.reach.end + longest);
        let first = self.reach.start / VECTOR * VECTOR;
        let count = (self.reach.end - first).div_ceil(VECTOR);
        let at = margin + first;

        let now = |from: usize| vectors(self.now, from, count);
        let (here, west, east) = (now(at), now(at - 8), now(at + 8));
        let (north, south, up, down) =
            (now(at - row), now(at + row), now(at - level), now(at + level));
        let (open, other) = (vectors(open, first, count), vectors(other.now, at, count));
        let next = &mut self.next[at..].as_chunks_mut::<VECTOR>().0[..count];

        let (mut gained, mut shared) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
        for i in 0..count {
            let ball = load(simd, &here[i]);
            let mut grown = ball | ball << 1 | ball >> 1;
            if CARRY {
                grown |= load(simd, &west[i]) >> 63 | load(simd, &east[i]) << 63;
            }
            grown |= load(simd, &north[i]) | load(simd, &south[i]);
            grown |= load(simd, &up[i]) | load(simd, &down[i]);
            grown &= load(simd, &open[i]);
            grown.to_bytes().store_slice(&mut next[i]);
            gained |= grown ^ ball;
            shared |= grown & load(simd, &other[i]);
        }
        std::mem::swap(&mut self.now, &mut self.next);
        (gained.simd_ne(0).any_true(), shared.simd_ne(0).any_true())
    }

    #[inline(always)]
    fn count(&self, steps: Steps) -> usize {
        let bytes = &self.now[steps.margin + self.reach.start..steps.margin + self.reach.end + 7];
        bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word).count_ones() as usize).sum()
    }
}

#[inline(always)]
fn vectors(bytes: &[u8], from: usize, count: usize) -> &[[u8; VECTOR]] {
    &bytes[from..].as_chunks().0[..count]
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8; VECTOR]) -> u64x8<S> {
    u8x64::from_slice(simd, bytes).bitcast()
}
