//! Telling a maze from rubble by a sample of the grid.

use super::kernel::View;
use crate::vectors::vectorised;

const SAMPLES: u32 = 24;

/// The share of open cells that have just two open neighbours, in percent. It stops early, and
/// returns 0, where that is plainly less than half.
pub(super) fn corridor_percent(view: &View<'_>) -> u32 {
    let (mut cells, mut others) = (0, 0);
    vectorised!(view.machine, _ => {
        for sample in 1..=SAMPLES {
            // Steps by the golden ratio fall into step with no pattern of walls.
            let share = u64::from(sample.wrapping_mul(0x9e37_79b9));
            let at = 8 * ((share * (view.len() / 8) as u64) >> 32) as usize;
            let open = view.word(at);
            let across = |step: usize| [view.word(at.wrapping_sub(step)), view.word(at + step)];
            let around = [[open << 1, open >> 1], across(view.row_step()), across(view.level_step())];
            // The cells with at least one open neighbour, at least two, and at least three.
            let (mut one, mut two, mut three) = (0, 0, 0);
            for neighbours in around.as_flattened() {
                three |= two & neighbours;
                two |= one & neighbours;
                one |= neighbours;
            }
            cells += open.count_ones();
            others += (open & (three | !two)).count_ones();
            if sample == SAMPLES / 4 && 2 * others > cells {
                return 0;
            }
        }
        100 * (cells - others) / cells.max(1)
    })
}
