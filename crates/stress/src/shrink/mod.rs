//! Makes a failing input as small as it can, knowing nothing but whether a candidate fails.
//!
//! Local edits come first: dropping cases, cutting layers out, moving the ends and opening rock.
//! They stop at a local minimum, which may be far above the true one; no cut turns a maze into a
//! compact corridor. So the shrinker also makes [`restarts`], from files of smaller dungeons that
//! often show the same failure.

mod bisect;
mod restarts;
mod trials;

use std::iter::successors;

pub(crate) use bisect::{InParts, run_in_parts, settle_batch, with_reduced_limits};
use bisect::{Pieces, bisect, from_the_back};
use dungeon_core::{Dungeon, Size};
use dungeon_judge::internal::{Cases, Error, MOST_CONFIRMED_CELLS, Run};
use restarts::{GROWING_SHAPES, growing_sizes, random_file};
pub(crate) use trials::{Symptom, Trials};

use crate::edits::{cells, cut, ends, fits, moved, opened, with_ends};
use crate::shapes::{across, block, smallest, tiny};

/// A list is divided into at most about this many pieces, which bounds the runs of a pass. A run on
/// more bytes than these is slow, so those get the fewer pieces.
const MOST_PIECES: usize = 48;
const FEW_BYTES: u64 = 1 << 20;
const FEW_PIECES: usize = 4;

/// Of more cases than this, only the last is edited. The others are there for their number.
const MOST_EDITED_CASES: usize = 16;

/// No more cases than this are replaced with trivial ones.
const MOST_REPLACED_CASES: usize = 1 << 21;

/// Every dungeon of up to this many cells is tried.
const TINY_CELLS: usize = 6;

/// Chance does not help with a failure that needs more cells than this.
const MOST_RANDOM_CELLS: u64 = 200;

/// So many files of random dungeons may bring nothing.
const RANDOM_MISSES: usize = 6;

/// Replaces `best` with ever smaller runs that fail alike. After an error it is the best so far.
pub(crate) struct Shrinker<'a> {
    pub(crate) best: &'a mut Run,
    pub(crate) trials: &'a mut Trials,
    /// The longest sides that the solver can be expected to take.
    pub(crate) largest: Size,
}

impl Shrinker<'_> {
    /// Shrinks until nothing helps.
    pub(crate) fn run(&mut self) -> Result<(), Error> {
        self.drop_cases()?;
        self.restart_from_tiny_dungeons()?;
        // Cuts make the restarts shorter, but take more failing runs, and those may be slow.
        if !self.trials.is_over_limit() {
            self.edit_each(Self::cut_layers)?;
        }
        self.restart_from_growing_sizes()?;
        self.edit_each(Self::cut_layers)?;
        loop {
            let before = self.best.cases.amount();
            self.restart_from_random_dungeons()?;
            let has_moved = self.edit_each(Self::move_ends)?;
            let has_opened = self.edit_each(Self::open_rock)?;
            self.edit_each(Self::cut_layers)?;
            self.drop_cases()?;
            if !has_moved && !has_opened && self.best.cases.amount() == before {
                return Ok(());
            }
        }
    }

    /// Keeps only the shortest range of cases that fails.
    pub(crate) fn narrow(&mut self) -> Result<(), Error> {
        // A wrong line tells where to look, which saves most of the runs.
        if let Some(index) = self.best.wrong_case() {
            for range in [index..index + 1, 0..index + 1] {
                if range.len() < self.best.cases.len() {
                    self.attempt(&self.best.cases.slice(range)?)?;
                }
            }
        }
        self.drop_pieces(Pieces::Ends)
    }

    fn cells(&self) -> u64 {
        self.best.cases.amount().cells
    }

    /// Adopts the candidate if it fails too, and tells whether it does.
    fn attempt(&mut self, candidate: &Cases) -> Result<bool, Error> {
        let Some(failed) = self.trials.fails(candidate)? else { return Ok(false) };
        *self.best = failed;
        Ok(true)
    }

    fn drop_pieces(&mut self, pieces: Pieces) -> Result<(), Error> {
        bisect(self.best, pieces, |cases, piece| {
            self.trials.fails(&cases.splice(piece, &Cases::default())?)
        })
    }

    /// Keeps only the cases that the failure needs, and makes them trivial where it can.
    fn drop_cases(&mut self) -> Result<(), Error> {
        self.narrow()?;
        let count = self.best.cases.len();
        let is_short = self.best.cases.amount().bytes <= FEW_BYTES;
        let pieces = Pieces::Any(if is_short { MOST_PIECES } else { FEW_PIECES });
        self.drop_pieces(pieces)?;
        if count > MOST_REPLACED_CASES || self.cells() == 2 * self.best.cases.len() as u64 {
            return Ok(());
        }
        let trivial = self.trials.harness.solve(&vec![&smallest(); self.best.cases.len()])?;
        if self.attempt(&trivial)? {
            return Ok(());
        }
        bisect(self.best, pieces, |cases, piece| {
            let candidate = cases.splice(piece.clone(), &trivial.slice(piece)?)?;
            let is_smaller = candidate.amount().cells < cases.amount().cells;
            if is_smaller { self.trials.fails(&candidate) } else { Ok(None) }
        })
    }

    /// Hands each case that is worth editing to `edits`. Tells whether any has changed.
    fn edit_each(
        &mut self,
        edits: fn(&mut Self, &mut Edited) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let count = self.best.cases.len();
        let mut has_changed = false;
        for index in if count > MOST_EDITED_CASES { count - 1 } else { 0 }..count {
            if self.best.cases.size(index)?.cells() <= 2 * MOST_CONFIRMED_CELLS {
                let (case, _) = self.best.cases.case(index)?;
                let mut edited = Edited { index, case: case.clone() };
                edits(self, &mut edited)?;
                has_changed |= edited.case != case;
            }
        }
        Ok(has_changed)
    }

    /// Puts `new` in the place of a case, if it fails too.
    fn replace(&mut self, edited: &mut Edited, new: Option<Dungeon>) -> Result<(), Error> {
        let Some(new) = new.filter(|new| *new != edited.case) else { return Ok(()) };
        let solved = self.trials.harness.solve(&[&new])?;
        if self.attempt(&self.best.cases.splice(edited.index..edited.index + 1, &solved)?)? {
            edited.case = new;
        }
        Ok(())
    }

    /// Removes levels, rows and columns.
    fn cut_layers(&mut self, edited: &mut Edited) -> Result<(), Error> {
        let longest = edited.case.size().sides().into_iter().max().unwrap_or(1);
        for width in widths(longest, 1).skip(1) {
            for axis in 0..3 {
                let side = edited.case.size().sides()[axis];
                // On a very long axis, the pieces at its ends stand for the rest.
                let is_near_an_end = |at: usize| at.min(side - at) <= MOST_PIECES / 2 * width;
                for layers in from_the_back(side, width) {
                    if layers.len() == width && is_near_an_end(layers.start) {
                        self.replace(edited, cut(&edited.case, axis, layers))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Brings the start and the exit closer together.
    fn move_ends(&mut self, edited: &mut Edited) -> Result<(), Error> {
        for (moving, other) in [(0, 1), (1, 0)] {
            for axis in 0..3 {
                let [start, exit] = ends(&edited.case).map(|end| end.coordinates()[axis]);
                for step in widths(start.abs_diff(exit), 1) {
                    let mut ends = ends(&edited.case);
                    let goal = ends[other].coordinates()[axis];
                    let nearer = |at: usize| goal.clamp(at.saturating_sub(step), at + step);
                    ends[moving] = moved(ends[moving], axis, nearer);
                    self.replace(edited, with_ends(&edited.case, ends))?;
                }
            }
        }
        Ok(())
    }

    /// Leaves only the rock that matters.
    fn open_rock(&mut self, edited: &mut Edited) -> Result<(), Error> {
        let cells = cells(&edited.case) as usize;
        for width in widths(cells, cells / MOST_PIECES) {
            for piece in from_the_back(cells, width) {
                self.replace(edited, opened(&edited.case, piece))?;
            }
        }
        Ok(())
    }

    /// Finds the true minimum of whatever shows in a few cells.
    fn restart_from_tiny_dungeons(&mut self) -> Result<(), Error> {
        let longest = self.largest.sides().into_iter().max().unwrap_or(1);
        // The short file first, for solvers that are too slow for the long one.
        if !self.restart_from(tiny(4, longest)?)? && !self.trials.is_over_limit() {
            self.restart_from(tiny(TINY_CELLS, longest)?)?;
        }
        Ok(())
    }

    /// Finds the most compact way to a long side, a long route, a full queue or a wide front.
    fn restart_from_growing_sizes(&mut self) -> Result<(), Error> {
        let limit = self.largest.sides();
        let mut lines = Vec::new();
        for axis in (0..3).filter(|&axis| (limit[axis] as u64) < self.cells()) {
            let line = block(axis, limit[axis], 1);
            lines.extend([across(line, 0), across(line, 7)].into_iter().flatten());
        }
        self.restart_from(lines)?;
        for shape in GROWING_SHAPES {
            let sizes = growing_sizes(shape, limit, self.cells());
            if !self.trials.is_over_limit() {
                self.restart_from(sizes)?;
                continue;
            }
            // Together their times would add up, so this bisects for the first that fails alone.
            let mut untried = &sizes[..];
            while let (smaller, [case, larger @ ..]) = untried.split_at(untried.len() / 2) {
                let candidate = self.trials.solve(std::slice::from_ref(case))?;
                let is_better = cells(case) < self.cells() && self.attempt(&candidate)?;
                untried = if is_better { smaller } else { larger };
            }
        }
        Ok(())
    }

    /// Finds small cases that take a rare pattern of rock.
    fn restart_from_random_dungeons(&mut self) -> Result<(), Error> {
        let mut misses = 0;
        for number in 0.. {
            let is_promising = (TINY_CELLS as u64 + 2..=MOST_RANDOM_CELLS).contains(&self.cells());
            if misses == RANDOM_MISSES || !is_promising || self.trials.is_over_limit() {
                break;
            }
            let file = random_file(self.cells() as usize - 1, number);
            misses += usize::from(!self.restart_from(file)?);
        }
        Ok(())
    }

    /// If `file` fails, shrinks it apart, and adopts the result if that is better.
    fn restart_from(&mut self, mut file: Vec<Dungeon>) -> Result<bool, Error> {
        file.retain(|case| cells(case) < self.cells() && fits(case.size(), self.largest));
        let file = self.trials.solve(&file)?;
        let Some(mut found) = self.trials.fails(&file)? else { return Ok(false) };
        let wants_one_case = self.trials.is_over_limit() && self.best.cases.len() == 1;
        let mut apart = Shrinker { best: &mut found, trials: self.trials, largest: self.largest };
        let ending = if wants_one_case {
            apart.narrow()
        } else {
            apart.drop_cases().and_then(|()| apart.edit_each(Shrinker::cut_layers).map(drop))
        };
        // What needs more cases is another bug, or merely more work.
        let is_better =
            found.cases.amount().cells < self.cells() && found.cases.len() <= self.best.cases.len();
        if is_better {
            *self.best = found;
        }
        ending.map(|()| is_better)
    }
}

/// The case of the best input that is being edited.
struct Edited {
    index: usize,
    case: Dungeon,
}

/// `length`, its half, its quarter, and so on down to `least`.
fn widths(length: usize, least: usize) -> impl Iterator<Item = usize> {
    successors(Some(length), move |&width| (width > least.max(1)).then(|| width.div_ceil(2)))
}

#[cfg(test)]
pub(crate) mod tests;
