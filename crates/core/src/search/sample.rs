//! Telling corridors, rubble and open space apart, by a sample of the grid.

use super::kernel::View;
use crate::vectors::vectorised;

const WORDS: u32 = 24;

/// Counts over some words of a grid.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    /// The open cells.
    pub(super) cells: u32,
    /// Those with just two open neighbours.
    pub(super) in_corridors: u32,
    /// Those with four or more.
    pub(super) in_the_open: u32,
}

impl Sample {
    /// With `is_hasty`, it stops early where plainly less than half the cells are in corridors.
    pub(super) fn of(view: &View<'_>, is_hasty: bool) -> Self {
        let mut sample = Self::default();
        vectorised!(view.machine, _ => {
            for count in 1..=WORDS {
                // Steps by the golden ratio fall into step with no pattern of walls.
                let share = u64::from(count.wrapping_mul(0x9e37_79b9));
                let at = 8 * ((share * (view.len() / 8) as u64) >> 32) as usize;
                let open = view.word(at);
                let across = |step: usize| [view.word(at.wrapping_sub(step)), view.word(at + step)];
                let around = [[open << 1, open >> 1], across(view.row_step()), across(view.level_step())];
                // The cells with at least one open neighbour, at least two, and so on.
                let [mut one, mut two, mut three, mut four] = [0; 4];
                for neighbours in around.as_flattened() {
                    four |= three & neighbours;
                    three |= two & neighbours;
                    two |= one & neighbours;
                    one |= neighbours;
                }
                sample.cells += open.count_ones();
                sample.in_corridors += (open & two & !three).count_ones();
                sample.in_the_open += (open & four).count_ones();
                if is_hasty && count == WORDS / 4 && 2 * sample.in_corridors < sample.cells {
                    break;
                }
            }
        });
        sample
    }
}
