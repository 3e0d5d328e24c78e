//! Telling corridors, passages, rubble and open space apart, by a sample of the grid.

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
    /// Those with just four, as in a passage two cells wide and high.
    pub(super) in_passages: u32,
    /// Those with four or more.
    pub(super) in_the_open: u32,
    /// Whether it has four open cells in a square, which walls one cell apart rule out.
    pub(super) has_square: bool,
}

impl Sample {
    /// With `is_hasty`, it stops early where plainly few cells are in corridors or passages.
    pub(super) fn of(view: &View<'_>, is_hasty: bool) -> Self {
        let mut sample = Self::default();
        vectorised!(view.machine, _ => {
            for count in 1..=WORDS {
                // Steps by the golden ratio fall into step with no pattern of walls.
                let share = u64::from(count.wrapping_mul(0x9e37_79b9));
                sample.add(view, 8 * ((share * (view.len() / 8) as u64) >> 32) as usize);
                let is_narrow = 2 * sample.in_corridors.max(sample.in_passages) >= sample.cells;
                if is_hasty && count == WORDS / 4 && sample.has_square && !is_narrow {
                    break;
                }
            }
        });
        sample
    }

    /// Counts the word at byte `at`.
    #[inline(always)]
    fn add(&mut self, view: &View<'_>, at: usize) {
        let open = view.word(at);
        let [rows, levels] = [view.row_step(), view.level_step()]
            .map(|step| [view.word(at.wrapping_sub(step)), view.word(at + step)]);
        // The cells with at least one open neighbour, at least two, and so on.
        let [mut one, mut two, mut three, mut four, mut five] = [0; 5];
        for neighbours in [[open << 1, open >> 1], rows, levels].as_flattened() {
            five |= four & neighbours;
            four |= three & neighbours;
            three |= two & neighbours;
            two |= one & neighbours;
            one |= neighbours;
        }
        self.cells += open.count_ones();
        self.in_corridors += (open & two & !three).count_ones();
        self.in_passages += (open & four & !five).count_ones();
        self.in_the_open += (open & four).count_ones();
        let [by_rows, by_levels] = [open & rows[1], open & levels[1]];
        self.has_square |= by_rows & by_rows << 1 | by_levels & by_levels << 1 != 0;
    }
}
