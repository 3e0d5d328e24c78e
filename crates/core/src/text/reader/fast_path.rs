//! Where the state machine skips ahead with the fast path, and how it catches up afterwards.

use fearless_simd::Simd;

use super::{Reader, Section};
use crate::layout::COMPACT_BITS;
use crate::text::Window;
use crate::text::fast::{Ends, Lines, Rows, open_cells, read_compact, read_header};
use crate::text::place::Place;
use crate::vectors::vectorised;
use crate::{Position, Size};

/// After so many vain tries in a row, the rows of a case are taken to have some other layout.
const MAX_MISSES: u8 = 3;

/// The fast path loads whole vectors, so it stays this far from the end of the text.
const VECTOR: usize = 64;

impl Reader {
    #[inline]
    pub(super) fn may_use_fast_path(&self) -> bool {
        self.rules.band_bytes.is_some()
            && match self.section {
                Section::Header(0) => true,
                Section::Rows if self.in_word => self.partial.next.column > 0 && !self.is_spaced,
                Section::Rows => self.misses < MAX_MISSES && self.partial.next.column == 0,
                _ => false,
            }
    }

    /// Takes what it can of a header and its rows.
    #[inline(always)]
    pub(super) fn fast_path<S: Simd>(&mut self, simd: S, window: &Window<'_>) {
        if self.is_at_header() {
            self.take_header(window);
        }
        if self.section == Section::Rows && self.in_word && self.partial.next.column > 0 {
            self.take_cells(simd, window);
        } else if self.section == Section::Rows
            && !self.partial.is_full()
            && (self.expected_space.is_empty() || !self.is_canonical())
            && matches!(self.rest(window).first(), Some(b'#'..))
        {
            self.take_rows(simd, window);
        }
    }

    /// The bytes from the reader to the end of the window.
    #[inline(always)]
    fn left(&self, window: &Window<'_>) -> usize {
        window.end.saturating_sub(self.index(window))
    }

    #[inline(always)]
    fn lines(&self, text: &[u8], columns: usize, rows_left_in_level: usize) -> Lines {
        match self.is_canonical() {
            true => Lines::CANONICAL,
            false => Lines::guess(text, columns, rows_left_in_level),
        }
    }

    /// A plain header that is within the window and the limits, and its length.
    #[inline(always)]
    fn plain_header(&self, window: &Window<'_>) -> Option<(Size, usize)> {
        let (size, len) = read_header(self.rest(window), !self.is_canonical())?;
        let longest = size.levels.max(size.rows).max(size.columns) as u64;
        let is_allowed = longest <= self.max_side() && size.cells() <= self.rules.max_cells;
        (is_allowed && len <= self.left(window)).then_some((size, len))
    }

    /// Takes a whole tiny case, up to the next header, or nothing.
    pub(super) fn try_compact_case(&mut self, window: &Window<'_>) -> bool {
        vectorised!(self.rules.machine, simd => self.take_compact_case(simd, window).is_some())
    }

    #[inline(always)]
    fn take_compact_case<S: Simd>(&mut self, simd: S, window: &Window<'_>) -> Option<()> {
        let (size, header) = self.plain_header(window)?;
        let text = &self.rest(window)[header..];
        let lines = self.lines(text, size.columns, size.rows);
        let len = lines.level_bytes(size).saturating_mul(size.levels);
        if len > COMPACT_BITS || header + len >= self.left(window) || !text[len].is_ascii_digit() {
            return None;
        }
        read_compact(simd, text, size, lines, &mut self.partial.dungeon)?;
        self.pass_lines(
            header + len,
            1 + (size.levels * (size.rows + usize::from(lines.gap > 0))) as u64,
        );
        self.cases += 1;
        Some(())
    }

    #[inline(always)]
    fn take_header(&mut self, window: &Window<'_>) {
        if let Some((size, len)) = self.plain_header(window)
            && self.begin_case(size).is_ok()
        {
            self.set_mark();
            self.pass_lines(len, 1);
            self.expected_space = b"";
        }
    }

    /// Takes as many whole rows as are regular and at hand.
    #[inline(always)]
    fn take_rows<S: Simd>(&mut self, simd: S, window: &Window<'_>) {
        let (text, size, first) = (self.rest(window), self.partial.size(), self.partial.next);
        let rows = Rows {
            size,
            layout: self.partial.dungeon.grid.layout,
            lines: self.lines(text, size.columns, size.rows - first.row),
            any_case: !self.is_canonical(),
        };
        let limit = rows.limit(first, self.left(window).min(text.len().saturating_sub(VECTOR)));
        if limit == first {
            return;
        }
        if self.partial.make_room(limit).is_err() {
            self.misses = MAX_MISSES;
            return;
        }
        let mut ends: Ends = self.partial.ends.map(|end| end.and(Some(Position::new(0, 0, 0))));
        let grid = &mut self.partial.dungeon.grid.bits[rows.layout.index(first) / 8..];
        let (machine, span) = (self.rules.machine, [first, limit]);
        let reached = match self.rules.band_bytes.filter(|_| machine.parallel && self.is_regular) {
            Some(band_bytes) => {
                rows.read_in_bands(machine, band_bytes, text, grid, span, &mut ends)
            }
            None => rows.read(simd, text, grid, span, &mut ends),
        };
        self.is_regular &= reached == limit;
        if reached == first {
            self.misses += 1;
        } else {
            self.account_for_rows(rows, reached, ends);
        }
    }

    /// Accounts for the rows up to `reached` as if they had been read a symbol at a time.
    #[inline(always)]
    fn account_for_rows(&mut self, rows: Rows, reached: Position, ends: Ends) {
        let (first, here) = (self.partial.next, self.place());
        let bytes_to = |cell| rows.offset(cell) - rows.offset(first);
        let lines_to = |cell| rows.lines_before(cell) - rows.lines_before(first);
        for (known, found) in self.partial.ends.iter_mut().zip(ends) {
            if let (None, Some(cell)) = (*known, found) {
                let place = Place {
                    offset: here.offset + bytes_to(cell) as u64,
                    line: here.line + lines_to(cell),
                    column: cell.column as u64 + if lines_to(cell) == 0 { here.column } else { 1 },
                };
                *known = Some((rows.layout.index(cell), place));
            }
        }
        if rows.lines.gap > 0 {
            // Two empty lines a level apart already show that nothing is swapped.
            for level in (first.level + 1..=reached.level).take(2) {
                self.partial.note_empty_line(level * rows.size.rows);
            }
        }
        self.pass_lines(bytes_to(reached), lines_to(reached));
        self.partial.next = reached;
        self.misses = 0;
    }

    /// Takes the plain cells that come next in a row, which may be irregular or longer than the
    /// window.
    #[inline(always)]
    fn take_cells<S: Simd>(&mut self, simd: S, window: &Window<'_>) {
        loop {
            let wanted = self.partial.size().columns - self.partial.next.column;
            let most = wanted.min(self.left(window)).min(56);
            let (open, others) = open_cells(simd, self.rest(window), most);
            let count = most.min(others.trailing_zeros() as usize);
            if count == 0 || self.partial.push_cells(open & crate::bits::low(count), count).is_err()
            {
                return;
            }
            self.pass_word(count);
        }
    }
}
