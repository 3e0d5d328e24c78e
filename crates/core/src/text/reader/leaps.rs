//! Where the state machine skips ahead with the fast path, and how it catches up afterwards.

use fearless_simd::Simd;

use super::{Reader, State};
use crate::Position;
use crate::text::Window;
use crate::text::fast::{Ends, Lines, Rows, open_cells, read_header, read_pocket};
use crate::text::place::Place;

/// After so many vain tries in a row, the rows of a case are taken to have some other layout.
const MAX_MISSES: u8 = 3;

/// The fast path loads whole vectors, so it stays this far from the end of the text.
const VECTOR: usize = 64;

impl Reader {
    #[inline]
    pub(super) fn can_leap(&self) -> bool {
        self.rules.band_bytes.is_some()
            && match self.state {
                State::Header(0) => true,
                State::Rows if self.in_word => self.draft.next.column > 0 && !self.is_spaced,
                State::Rows => self.misses < MAX_MISSES && self.draft.next.column == 0,
                _ => false,
            }
    }

    /// Takes what it can, and returns whether that was a whole case, up to the next header.
    #[inline(always)]
    pub(super) fn leap<S: Simd>(&mut self, simd: S, window: &Window<'_>) -> bool {
        if self.is_at_header() && self.leap_header(simd, window) == Some(true) {
            return true;
        }
        if self.state == State::Rows && self.in_word && self.draft.next.column > 0 {
            self.leap_cells(simd, window);
        } else if self.state == State::Rows
            && !self.draft.is_full()
            && (self.owed.is_empty() || !self.is_canonical())
            && matches!(self.rest(window).first(), Some(b'#'..))
        {
            self.leap_rows(simd, window);
        }
        false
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

    /// Takes a plain header, and the rest of a tiny case too. Returns whether it did both.
    #[inline(always)]
    fn leap_header<S: Simd>(&mut self, simd: S, window: &Window<'_>) -> Option<bool> {
        let text = self.rest(window);
        let (size, header) = read_header(text, !self.is_canonical())?;
        let longest = size.levels.max(size.rows).max(size.columns) as u64;
        if header > self.left(window)
            || longest > self.max_side()
            || size.cells() > self.rules.max_cells
        {
            return None;
        }
        let lines = self.lines(&text[header..], size.columns, size.rows);
        let len = lines.level_bytes(size).checked_mul(size.levels)?.checked_add(header)?;
        if len < self.left(window).min(2 * VECTOR + header)
            && text[len].is_ascii_digit()
            && read_pocket(simd, &text[header..], size, lines, &mut self.draft.dungeon).is_some()
        {
            self.pass_lines(
                len,
                1 + (size.levels * (size.rows + usize::from(lines.gap > 0))) as u64,
            );
            self.cases += 1;
            return Some(true);
        }
        self.set_mark();
        self.begin_case(size).ok()?;
        self.pass_lines(header, 1);
        self.owed = b"";
        Some(false)
    }

    /// Takes as many whole rows as are regular and at hand.
    #[inline(always)]
    fn leap_rows<S: Simd>(&mut self, simd: S, window: &Window<'_>) {
        let (text, size, first) = (self.rest(window), self.draft.size(), self.draft.next);
        let rows = Rows {
            size,
            layout: self.draft.dungeon.layout,
            lines: self.lines(text, size.columns, size.rows - first.row),
            any_case: !self.is_canonical(),
        };
        let limit = rows.limit(first, self.left(window).min(text.len().saturating_sub(VECTOR)));
        if limit == first {
            return;
        }
        if self.draft.make_room(limit).is_err() {
            self.misses = MAX_MISSES;
            return;
        }
        let mut ends: Ends = self.draft.ends.map(|end| end.and(Some(Position::new(0, 0, 0))));
        let grid = &mut self.draft.dungeon.grid[rows.layout.index(first) / 8..];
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
            self.catch_up(rows, reached, ends);
        }
    }

    /// Accounts for the rows up to `reached` as if they had been read a symbol at a time.
    #[inline(always)]
    fn catch_up(&mut self, rows: Rows, reached: Position, ends: Ends) {
        let (first, here) = (self.draft.next, self.place());
        let bytes_to = |cell| rows.offset(cell) - rows.offset(first);
        let lines_to = |cell| rows.lines_before(cell) - rows.lines_before(first);
        for (known, found) in self.draft.ends.iter_mut().zip(ends) {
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
                self.draft.note_empty_line(level * rows.size.rows);
            }
        }
        self.pass_lines(bytes_to(reached), lines_to(reached));
        self.draft.next = reached;
        self.misses = 0;
    }

    /// Takes the plain cells that come next in a row, which may be irregular or longer than the
    /// window.
    #[inline(always)]
    fn leap_cells<S: Simd>(&mut self, simd: S, window: &Window<'_>) {
        loop {
            let wanted = self.draft.size().columns - self.draft.next.column;
            let most = wanted.min(self.left(window)).min(56);
            let (open, others) = open_cells(simd, self.rest(window), most);
            let count = most.min(others.trailing_zeros() as usize);
            if count == 0 || self.draft.push_cells(open & crate::bits::low(count), count).is_err() {
                return;
            }
            self.pass_word(count);
        }
    }
}
