//! The rows of a case, a symbol at a time. A row is one word of cells, or one line of one-cell words.

use super::{ReadEvent, Reader, Section, StepResult, warn};
use crate::Position;
use crate::text::Window;
use crate::text::fault::{Fault, Problem, WarningKind};
use crate::text::symbol::{CellKind, Symbol, first_word, is_number, is_signed_number};

impl Reader {
    /// Handles white space or the end of the input, which may end a row, soundly or not.
    #[inline]
    pub(super) fn end_word_in_rows(
        &mut self,
        window: &Window<'_>,
        symbol: Symbol,
    ) -> Result<(), Fault> {
        let expected = self.partial.size().columns;
        let found = self.partial.next.column;
        if found == expected {
            self.partial.end_row();
            self.is_spaced = false;
            self.expected_space = if self.partial.next.row == 0 { b"\n\n" } else { b"\n" };
        } else if found == 0 {
            if symbol == Symbol::LineEnd && self.line_is_empty {
                self.partial.note_empty_line(self.partial.rows_read());
            }
        } else if symbol == Symbol::Space && (found == 1 || self.is_spaced) {
            self.is_spaced = true;
        } else if symbol != Symbol::EndOfInput {
            return Err(self.fault_here(window, Problem::ShortRow { expected, found }));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn in_rows(&mut self, window: &Window<'_>, symbol: Symbol) -> StepResult {
        let size = self.partial.size();
        let may_be_text = matches!(symbol, Symbol::Cell(CellKind::End(_)) | Symbol::Other);
        // The pasted answers end the cases, as the end of the input would.
        let is_heading = may_be_text && self.is_at_output_heading(window);
        let symbol = if is_heading { Symbol::EndOfInput } else { symbol };
        let problem = match symbol {
            Symbol::Cell(_) if self.partial.is_full() => Problem::ManyRows(size),
            Symbol::Cell(_) if self.partial.next.column == size.columns => {
                Problem::LongRow(size.columns)
            }
            Symbol::Cell(_) if self.is_spaced && self.in_word => Problem::SplitRow(size.columns),
            Symbol::Cell(cell) => return self.take_cell(window, cell),
            _ if self.partial.is_full() => return self.after_last_row(window, symbol),
            Symbol::EndOfInput => Problem::CutOff { size, found: self.partial.rows_read() },
            Symbol::Digit if !self.in_word && is_number(first_word(self.rest(window))) => {
                match self.partial.next {
                    Position { level: 0, row: 0, column: 0 } => Problem::FourthNumber,
                    _ => Problem::FewRows { size, found: self.partial.rows_read() },
                }
            }
            _ => Problem::NotACell(self.found(window)),
        };
        // A row of strange characters is still a row, and the next number begins a header.
        if matches!(problem, Problem::NotACell(_)) {
            self.partial.next.column += 1;
        }
        Err(self.fault_here(window, problem))
    }

    #[inline]
    fn take_cell(&mut self, window: &Window<'_>, cell: CellKind) -> StepResult {
        if let CellKind::End(end) = cell {
            if self.is_canonical() && self.rest(window)[0].is_ascii_lowercase() {
                return Err(self.not_canonical(window, "a capital letter"));
            }
            self.partial
                .note_end(end, self.place())
                .map_err(|second| self.fault_here(window, second))?;
        }
        let pushed = self.partial.push_cells(u64::from(cell == CellKind::Open), 1);
        pushed.map_err(|full| self.fault_at_mark(window, full.into()))?;
        self.pass_word(1);
        Ok(None)
    }

    /// A case is over only when a header or the end of the input shows that no surplus follows.
    fn after_last_row(&mut self, window: &Window<'_>, symbol: Symbol) -> StepResult {
        if symbol == Symbol::Other && !is_signed_number(first_word(self.rest(window))) {
            return Err(self.fault_here(window, Problem::AfterCase(self.found(window))));
        }
        if self.partial.take_swapped() {
            return warn(WarningKind::SwappedSides(self.partial.size()), self.mark.0);
        }
        let event = match self.partial.finish() {
            Ok(()) => ReadEvent::Case,
            Err(problem) => ReadEvent::Fault(self.fault_at_mark(window, problem)),
        };
        self.cases += 1;
        self.section = Section::Header(0);
        Ok(Some(event))
    }
}
