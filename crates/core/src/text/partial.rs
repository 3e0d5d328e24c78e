//! A case that is being read. Its grid grows as its rows arrive.

use super::fast::Spacing;
use super::fault::Problem;
use super::place::Place;
use super::symbol::Endpoint;
use crate::layout::{Layout, SLACK};
use crate::{Dungeon, Grid, OutOfMemory, Position, Size, bits};

#[derive(Debug)]
pub(super) struct PartialCase {
    pub(super) dungeon: Dungeon,
    /// The cell that comes next. After a row's last cell it is one past it, until the row ends.
    pub(super) next: Position,
    /// The bit and the place of the start and the exit, by [`Endpoint`].
    pub(super) ends: [Option<(usize, Place)>; 2],
    /// The number of rows before the latest empty line, as long as every empty line has come
    /// where it would if levels and rows were swapped.
    swapped_up_to: Option<usize>,
}

impl PartialCase {
    pub(super) fn new() -> Self {
        let next = Position::new(0, 0, 0);
        Self { dungeon: Dungeon::blank(), next, ends: [None; 2], swapped_up_to: None }
    }

    #[inline]
    pub(super) fn begin(&mut self, size: Size) -> Result<(), OutOfMemory> {
        self.dungeon.grid.size = size;
        self.dungeon.grid.layout = Layout::padded(size)?;
        self.dungeon.grid.bits.clear();
        self.next = Position::new(0, 0, 0);
        self.ends = [None; 2];
        let can_swap = size.levels != size.rows && size.levels.min(size.rows) > 1;
        self.swapped_up_to = can_swap.then_some(0);
        Ok(())
    }

    #[inline]
    pub(super) fn size(&self) -> Size {
        self.dungeon.grid.size
    }

    #[inline]
    pub(super) fn rows_read(&self) -> usize {
        self.next.level * self.size().rows + self.next.row
    }

    #[inline]
    pub(super) fn is_full(&self) -> bool {
        self.next.level == self.size().levels
    }

    /// Makes room for every cell before `position`, and a vector more.
    #[inline]
    pub(super) fn make_room(&mut self, position: Position) -> Result<(), OutOfMemory> {
        let Grid { size, layout, bits } = &mut self.dungeon.grid;
        bits.extend(layout.index(position) / 8 + SLACK, layout.bytes(*size))
    }

    /// Appends up to 56 cells to the row, with a set bit for each open one.
    #[inline]
    pub(super) fn push_cells(&mut self, open: u64, count: usize) -> Result<(), OutOfMemory> {
        let index = self.dungeon.grid.layout.index(self.next);
        if index / 8 + 8 > self.dungeon.grid.bits.len() {
            self.make_room(self.next)?;
        }
        bits::append(&mut self.dungeon.grid.bits, index, open);
        self.next.column += count;
        Ok(())
    }

    /// Notes that the next cell is an end.
    pub(super) fn note_end(&mut self, end: Endpoint, place: Place) -> Result<(), Problem> {
        match self.ends[end as usize].replace((self.dungeon.grid.layout.index(self.next), place)) {
            Some((_, first)) => Err(Problem::Second(end, first)),
            None => Ok(()),
        }
    }

    #[inline]
    pub(super) fn end_row(&mut self) {
        let Position { level, row, .. } = self.next;
        self.next = if row + 1 == self.size().rows {
            Position::new(level + 1, 0, 0)
        } else {
            Position::new(level, row + 1, 0)
        };
    }

    /// Moves on to the row `reached`, over rows with this spacing, and notes their empty lines.
    #[inline(always)]
    pub(super) fn pass_rows(&mut self, reached: Position, spacing: &Spacing<'_>) {
        let rows = self.size().rows;
        let first = self.next;
        self.next = reached;
        // Three regular empty lines at most show that nothing is swapped.
        if spacing.row_gap.has_empty_line() {
            let passed = first.level * rows + first.row + 1..=self.rows_read();
            let has_empty_line =
                |read: &usize| !read.is_multiple_of(rows) || spacing.level_gap.has_empty_line();
            passed.filter(has_empty_line).take(3).for_each(|read| self.note_empty_line(read));
        } else if spacing.level_gap.has_empty_line() {
            (first.level + 1..reached.level + 1)
                .take(2)
                .for_each(|level| self.note_empty_line(level * rows));
        }
    }

    /// Notes an empty line after this many rows.
    #[inline]
    pub(super) fn note_empty_line(&mut self, rows: usize) {
        let size = self.size();
        if let Some(latest) = self.swapped_up_to
            && rows != latest
            && rows < size.levels * size.rows
        {
            self.swapped_up_to = (rows == latest + size.levels).then_some(rows);
        }
    }

    /// Whether empty lines cut the case into R groups of L rows. It answers yes only once.
    #[inline]
    pub(super) fn take_swapped(&mut self) -> bool {
        self.swapped_up_to.take() == Some(self.size().levels * (self.size().rows - 1))
    }

    /// Makes the dungeon ready, once every row is in.
    #[inline]
    pub(super) fn finish(&mut self) -> Result<(), Problem> {
        let (start, _) =
            self.ends[Endpoint::Start as usize].ok_or(Problem::Missing(Endpoint::Start))?;
        let (exit, _) =
            self.ends[Endpoint::Exit as usize].ok_or(Problem::Missing(Endpoint::Exit))?;
        self.make_room(self.next)?;
        self.dungeon.open_ends(start, exit);
        Ok(())
    }
}

impl From<OutOfMemory> for Problem {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}
