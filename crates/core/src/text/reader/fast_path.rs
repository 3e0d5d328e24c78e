//! Where the state machine skips ahead with vectors, and how it accounts for what was skipped.

use fearless_simd::Simd;

use super::{Reader, Section};
use crate::text::Window;
use crate::text::fast::{Ends, Gap, RowReader, Spacing, open_cells, read_header};
use crate::text::place::Place;
use crate::vectors::vectorised;
use crate::{Position, bits};

/// Measuring the spacing costs as much as reading a few rows one by one. So it is given up for the
/// rest of the case or the window once it has held for under `FEW_ROWS`, `MAX_MISSES` times running.
const MAX_MISSES: u8 = 3;
const FEW_ROWS: usize = 4;

impl Reader {
    /// Takes a whole small case that fits a template, up to the next header, or nothing.
    pub(super) fn try_template(&mut self, window: &Window<'_>) -> bool {
        vectorised!(self.rules.machine, simd => self.take_by_template(simd, window).is_some())
    }

    /// Makes a template for the case that comes next, or none.
    pub(super) fn try_learning_template(&mut self, window: &Window<'_>) -> bool {
        let text = self.rest(window);
        self.rules.band_bytes.is_some()
            && vectorised!(self.rules.machine, simd => self.templates.learn(simd, text, &self.rules).is_some())
    }

    /// Takes what it can of a header and its rows.
    #[inline]
    pub(super) fn try_fast_path(&mut self, window: &Window<'_>) {
        if self.rules.band_bytes.is_some() && (self.is_at_header() || self.is_at_cells(window)) {
            vectorised!(self.rules.machine, simd => self.take_header_and_rows(simd, window));
        }
    }

    /// Whether cells are due, and something other than white space comes next.
    #[inline(always)]
    fn is_at_cells(&self, window: &Window<'_>) -> bool {
        self.section == Section::Rows
            && !self.partial.is_full()
            && !self.is_spaced
            && (self.expected_space.is_empty() || !self.is_canonical())
            && matches!(self.rest(window).first(), Some(b'#'..))
    }

    /// The bytes from the reader to the end of the window.
    #[inline(always)]
    fn left(&self, window: &Window<'_>) -> usize {
        window.end.saturating_sub(self.index(window))
    }

    #[inline(always)]
    fn take_by_template<S: Simd>(&mut self, simd: S, window: &Window<'_>) -> Option<()> {
        let extent = self.templates.read(simd, self.rest(window), &mut self.partial.dungeon)?;
        if extent.bytes >= self.left(window) {
            return None;
        }
        self.pass_lines(extent.bytes, extent.lines, extent.indent);
        self.cases += 1;
        Some(())
    }

    #[inline(always)]
    fn take_header_and_rows<S: Simd>(&mut self, simd: S, window: &Window<'_>) {
        if self.is_at_header() {
            self.take_header(window);
        }
        while self.is_at_cells(window) {
            if self.partial.next.column == 0 && self.misses < MAX_MISSES {
                let before = self.partial.rows_read();
                self.take_regular_rows(simd, window);
                let is_miss = self.partial.rows_read() - before < FEW_ROWS;
                self.misses = if is_miss { self.misses + 1 } else { 0 };
            }
            if self.partial.is_full() || self.take_one_row(simd, window).is_none() {
                return;
            }
        }
    }

    #[inline(always)]
    fn take_header(&mut self, window: &Window<'_>) -> Option<()> {
        let (size, len) = read_header(self.rest(window), self.rules.form)
            .filter(|&(size, _)| self.rules.allow(size))?;
        let most = self.left(window).checked_sub(len)?;
        let gap = Gap::measure(&self.rest(window)[len..], most)?;
        if self.is_canonical() && gap != Gap::LINE_END {
            return None;
        }
        self.begin_case(size).ok()?;
        self.set_mark();
        self.pass_lines(len + gap.bytes.len(), gap.lines, gap.indent);
        self.expected_space = b"";
        Some(())
    }

    /// Takes as many whole rows as are at hand and spaced like the first.
    #[inline(always)]
    fn take_regular_rows<S: Simd>(&mut self, simd: S, window: &Window<'_>) -> Option<()> {
        let text = self.rest(window);
        let first = self.partial.next;
        let form = self.rules.form;
        let spacing = Spacing::measure(text, self.partial.size(), first.row, form)?;
        let at_hand = self.left(window).min(text.len().checked_sub(RowReader::OVERREAD)?);
        let limit = spacing.first_row_past(first, at_hand);
        self.partial.make_room(limit).ok()?;

        let layout = self.partial.dungeon.grid.layout;
        let reader = RowReader { spacing, layout, form };
        // An end that was met before stands at the first cell, which is before `first` too.
        let mut ends: Ends = self.partial.ends.map(|end| end.and(Some(Position::new(0, 0, 0))));
        let grid = &mut self.partial.dungeon.grid.bits[layout.index(first) / 8..];
        let machine = self.rules.machine;
        let reached = match self.rules.band_bytes.filter(|_| machine.parallel && self.is_regular) {
            Some(band_bytes) => {
                reader.read_in_bands(machine, band_bytes, text, grid, first..limit, &mut ends)
            }
            None => reader.read(simd, text, grid, first..limit, &mut ends),
        };
        self.is_regular &= reached == limit;
        if reached > first {
            self.account_for_rows(text, &spacing, reached, ends);
        }
        Some(())
    }

    /// Accounts for the rows up to `reached` as if they had been read a symbol at a time.
    #[inline(always)]
    fn account_for_rows(
        &mut self,
        text: &[u8],
        spacing: &Spacing<'_>,
        reached: Position,
        ends: Ends,
    ) {
        let first = self.partial.next;
        let here = self.place();
        let bytes_to = |cell| spacing.offset(cell) - spacing.offset(first);
        let lines_to = |cell| spacing.lines_before(cell) - spacing.lines_before(first);
        for (known, found) in self.partial.ends.iter_mut().zip(ends) {
            if let (None, Some(cell)) = (*known, found) {
                let column = match lines_to(cell) {
                    0 => here.column + bytes_to(cell) as u64,
                    _ => 1 + spacing.bytes_in_line(cell) as u64,
                };
                let offset = here.offset + bytes_to(cell) as u64;
                let place = Place { offset, line: here.line + lines_to(cell) as u64, column };
                *known = Some((self.partial.dungeon.grid.layout.index(cell), place));
            }
        }
        self.partial.pass_rows(reached, spacing);
        let len = bytes_to(reached);
        self.pass_lines(len, lines_to(reached), spacing.bytes_in_line(reached));
        self.line_is_empty &= spacing.row_gap.lines > 0 || reached.row == 0;
        // A gap that ends in CR also matches the first half of a CRLF.
        if text[len - 1..].starts_with(b"\r\n") {
            self.offset += 1;
            self.line_start += 1;
        }
    }

    /// Takes the plain cells that come next in a row, which may be longer than the window. If they
    /// complete it, takes the gap after it too, and succeeds.
    #[inline(always)]
    fn take_one_row<S: Simd>(&mut self, simd: S, window: &Window<'_>) -> Option<()> {
        let columns = self.partial.size().columns;
        while self.partial.next.column < columns {
            let most = (columns - self.partial.next.column).min(self.left(window)).min(56);
            let (open, others) = open_cells(simd, self.rest(window), most);
            let count = most.min(others.trailing_zeros() as usize);
            if count == 0 {
                return None;
            }
            self.partial.push_cells(open & bits::low(count), count).ok()?;
            self.pass_word(count);
        }
        if self.is_canonical() {
            return None;
        }
        let gap = Gap::measure(self.rest(window), self.left(window))?;
        self.partial.end_row();
        if gap.has_empty_line() {
            self.partial.note_empty_line(self.partial.rows_read());
        }
        self.pass_lines(gap.bytes.len(), gap.lines, gap.indent);
        Some(())
    }
}
