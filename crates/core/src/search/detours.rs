//! A short cut for routes with few detours: count the moves that go the wrong way.
//!
//! Along each axis one move leads from the western end towards the eastern, and the other leads
//! back. A route's length is the Manhattan distance plus twice its moves back (F. O. Hadlock, 1977).
//! Each [sweep](super::sweep) lets the cells reached so far take one move back, and then any number
//! of moves forward. So the first sweep to reach the eastern end gives the fewest moves back.
//!
//! A route with n moves back stays within n cells of the box between the ends. The search begins
//! with a narrow margin round that box, and starts again with a wider one when it must.
//!
//! A sweep costs about 15 instructions per 64 cells. Where detours grow with distance, as in dense
//! rubble, too many are needed. The search sees that from its progress, and gives up.

use super::kernel::{Bitsets, Conclusion, KernelResult, View};
use super::sweep::Region;
use crate::bits::to_usize;
use crate::memory::Buffer;
use crate::vectors::vectorised;
use crate::{OutOfMemory, Position};

const FIRST_MARGIN: usize = 3;

/// The last move back is mostly near the eastern end. So each sweep is first tried on one in so
/// many of the slices.
const TRIAL_SHARE: usize = 16;

/// Progress is reviewed at most so often in a whole budget: over less, one dead end can hide it.
const MOST_REVIEWS: usize = 32;

/// What the search may use, in words.
#[derive(Clone, Copy, Debug)]
pub(super) struct DetourBudget {
    /// The words of all sweeps together.
    pub(super) work: usize,
    /// The words of the region.
    pub(super) memory: usize,
}

pub(super) fn search(view: &View<'_>, budget: DetourBudget, memory: &mut Bitsets) -> KernelResult {
    let [memory, slices, _] = memory;
    let (mut margin, mut spent) = (FIRST_MARGIN, 0);
    // The sweeps, the work and the distance left when progress was last reviewed.
    let (mut reviewed, mut reviewed_at, mut gap) = (0, 0, view.west.distance(view.east));
    loop {
        let region = Region::new(view, margin);
        let words = region.len();
        if words > budget.memory || spent + words > budget.work {
            return Ok(Conclusion::GaveUp);
        }
        let mut reached = Reached::new(view, region, memory, slices)?;
        for moves_back in 0..=margin {
            let is_near = reached.is_one_sweep_short();
            spent += if is_near { 0 } else { reached.sweep(moves_back) };
            if is_near || reached.contains(view.east) {
                return Ok(Conclusion::Found(
                    (view.west.distance(view.east) + 2 * moves_back) as u64,
                ));
            }
            // Sweeps that die near the western end cost little, and say little.
            let enough = (words / 2).max(budget.work / MOST_REVIEWS);
            if moves_back >= reviewed && spent - reviewed_at >= enough {
                let left = reached.gap(gap);
                let gain = ((gap - left) / (moves_back + 1 - reviewed)).max(1);
                let sweeps = left.div_ceil(gain);
                let to_come = sweeps.saturating_mul(Region::new(view, margin.max(sweeps)).len());
                if spent.saturating_add(to_come) > budget.work {
                    return Ok(Conclusion::GaveUp);
                }
                (reviewed, reviewed_at, gap) = (moves_back + 1, spent, left);
            }
        }
        margin *= 4;
    }
}

/// The cells of a region that the sweeps so far have reached.
struct Reached<'a> {
    view: &'a View<'a>,
    region: Region,
    /// The region's slices, and one that stays empty before them and after them.
    cells: &'a mut [u64],
    /// The slice that is being swept, and room for another.
    slices: [&'a mut [u64]; 2],
    /// The slices from here on are empty.
    end: usize,
    /// The words of `cells` that have been cleared. A sweep that dies soon never touches the rest.
    cleared: usize,
}

impl<'a> Reached<'a> {
    fn new(
        view: &'a View<'a>,
        region: Region,
        memory: &'a mut Buffer,
        slices: &'a mut Buffer,
    ) -> Result<Self, OutOfMemory> {
        let len = region.slice_words();
        memory.reuse((region.slices.len + 2) * len * 8)?;
        slices.reuse(2 * len * 8)?;
        let slices = bytemuck::cast_slice_mut(slices).split_at_mut(len).into();
        Ok(Self {
            view,
            region,
            cells: bytemuck::cast_slice_mut(memory),
            slices,
            end: 0,
            cleared: 0,
        })
    }

    fn contains(&self, cell: Position) -> bool {
        let cells = &self.cells[..self.cleared];
        locate(&self.region, cell)
            .is_some_and(|(at, mask)| cells.get(at).is_some_and(|it| it & mask != 0))
    }

    /// Clears what a sweep up to this slice reads.
    #[inline(always)]
    fn clear_for(&mut self, slice: usize) {
        let words = (slice + 3) * self.region.slice_words();
        if words > self.cleared {
            let words = words.next_multiple_of(512).min(self.cells.len());
            self.cells[self.cleared..words].fill(0);
            self.cleared = words;
        }
    }

    /// Adds the cells that need so many moves back. Returns the words swept.
    fn sweep(&mut self, moves_back: usize) -> usize {
        let (view, region) = (self.view, self.region);
        let (len, words) = (region.slice_words(), region.words);
        let home = region.slices.offset(view.west);
        let first = home.saturating_sub(moves_back);
        vectorised!(view.machine, _ => {
            for index in first..region.slices.len {
                self.clear_for(index);
                let slice = &mut *self.slices[0];
                let (before, rest) = self.cells[index * len..].split_at_mut(len);
                let (cells, after) = rest.split_at_mut(len);
                enter(slice, before, cells, after, words);
                if index == home {
                    let (word, mask) = region.locate(view.west);
                    slice[word] |= mask;
                }
                if region.fill_slice(view, index, slice) {
                    cells.copy_from_slice(slice);
                    self.end = self.end.max(index + 1);
                } else if index >= self.end {
                    break;
                }
            }
        });
        (self.end + 1 - first) * len
    }

    /// Whether the next sweep is sure to reach the eastern end. It sweeps only the last slices
    /// before that, and changes nothing.
    fn is_one_sweep_short(&mut self) -> bool {
        let (view, region) = (self.view, self.region);
        let (len, last) = (region.slice_words(), region.slices.offset(view.east));
        let first = last - last / TRIAL_SHARE;
        if first == last || first > self.end {
            return false;
        }
        self.clear_for(last);
        let [slice, before] = &mut self.slices;
        before.fill(0);
        vectorised!(view.machine, _ => {
            for index in first..last + 1 {
                let (cells, after) = self.cells[(index + 1) * len..].split_at(len);
                enter(slice, before, cells, after, region.words);
                region.fill_slice(view, index, slice);
                std::mem::swap(slice, before);
            }
        });
        let (word, mask) = region.locate(view.east);
        before[word] & mask != 0
    }

    /// About how near the reached cells come to the eastern end, or `most` if no nearer.
    fn gap(&self, mut most: usize) -> usize {
        let (region, goal) = (&self.region, self.view.east);
        let column = goal.column - region.first_column;
        let slices = self.cells.chunks_exact(region.slice_words()).skip(1).take(self.end);
        for (slice, cells) in slices.enumerate().rev() {
            let across = slice.abs_diff(region.slices.offset(goal));
            if across >= most {
                continue;
            }
            for row in (0..region.rows.len).rev() {
                let cells = &cells[row * region.words..][..region.words];
                let across = across + row.abs_diff(region.rows.offset(goal));
                if across < most
                    && let Some(word) = cells.iter().rposition(|&cells| cells != 0)
                {
                    let farthest = 64 * word + cells[word].ilog2() as usize;
                    most = most.min(across + column.saturating_sub(farthest));
                }
            }
        }
        most
    }
}

/// The cells of a slice that are entered by a move forward from the slice before, which has been
/// swept, or by a move back from the cells that have not.
#[inline(always)]
fn enter(entered: &mut [u64], before: &[u64], cells: &[u64], after: &[u64], words: usize) {
    let len = entered.len();
    let (before, cells, after) = (&before[..len], &cells[..len], &after[..len]);
    for word in 0..len {
        entered[word] = before[word] | cells[word] | cells[word] >> 1 | after[word];
    }
    entered.iter_mut().zip(&cells[words..]).for_each(|(entered, &below)| *entered |= below);
    if words > 1 {
        entered.iter_mut().zip(&cells[1..]).for_each(|(entered, &east)| *entered |= east << 63);
        // That moved the first cell of each row into the last bit of the row before.
        entered[words - 1..].iter_mut().step_by(words).for_each(|last| *last &= u64::MAX >> 1);
    }
}

/// The word and the mask of a cell among the slices of [`Reached`], if it has one.
fn locate(region: &Region, cell: Position) -> Option<(usize, u64)> {
    let slice = region.slices.offset(cell);
    let is_inside = slice < region.slices.len
        && region.rows.offset(cell) < region.rows.len
        && cell.column.wrapping_sub(region.first_column) < 64 * region.words;
    let (word, mask) = is_inside.then(|| region.locate(cell))?;
    Some(((slice + 1) * region.slice_words() + word, mask))
}

/// The distances from the western end, for reading off a route whose length is known.
pub(super) struct DetourMarks<'a> {
    reached: Reached<'a>,
    /// Set where the fewest moves back are odd.
    is_odd: &'a [u64],
}

impl<'a> DetourMarks<'a> {
    /// Returns `None` if that would cost more than the budget.
    pub(super) fn new(
        view: &'a View<'a>,
        minutes: u64,
        budget: DetourBudget,
        [memory, slices, parities]: &'a mut Bitsets,
    ) -> Result<Option<Self>, OutOfMemory> {
        let most_back = (to_usize(minutes) - view.west.distance(view.east)) / 2;
        let region = Region::new(view, most_back);
        let words = region.len();
        if words > budget.memory || words.saturating_mul(most_back + 1) > budget.work {
            return Ok(None);
        }
        let mut reached = Reached::new(view, region, memory, slices)?;
        reached.clear_for(region.slices.len - 1);
        parities.reset(8 * reached.cells.len())?;
        let is_odd: &mut [u64] = bytemuck::cast_slice_mut(parities);
        // A cell is flipped after the sweep that reaches it, and after each later one up to the last
        // odd one. That is an odd number of times if its own sweep is odd.
        for moves_back in 0..=most_back {
            reached.sweep(moves_back);
            if moves_back < most_back || most_back % 2 == 1 {
                is_odd.iter_mut().zip(&*reached.cells).for_each(|(is_odd, cells)| *is_odd ^= cells);
            }
        }
        Ok(Some(Self { reached, is_odd }))
    }

    /// Whether a neighbour of a cell on a shortest route, at `minutes + 1`, is itself at `minutes`.
    ///
    /// Otherwise it is at `minutes + 2`, and so needs one more move back.
    pub(super) fn is_at(&self, cell: Position, minutes: u64) -> bool {
        let Reached { view, region, cells, .. } = &self.reached;
        let Some((word, mask)) = locate(region, cell) else { return false };
        let progress = |cell| region.slices.offset(cell) + region.rows.offset(cell) + cell.column;
        let twice_back = (to_usize(minutes) + progress(view.west)).wrapping_sub(progress(cell));
        cells[word] & mask != 0 && (self.is_odd[word] & mask != 0) == (twice_back & 2 != 0)
    }
}
