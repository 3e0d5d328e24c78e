//! The text that belongs to no case: a title, what follows a fault, and what follows `0 0 0`.

use super::{ReadEvent, Reader, Section, StepResult, warn};
use crate::Position;
use crate::text::Window;
use crate::text::fault::{Problem, WarningKind};
use crate::text::symbol::{
    BYTE_ORDER_MARK, CTRL_Z, Symbol, first_word, is_line_of_cells, is_number, is_signed_number,
};

/// The bytes that are searched for a header after a fault, so that an endless input ends.
const MAX_SKIPPED_BYTES: u64 = 16 << 20;

/// What UVa and POJ, AcWing and Baekjoon put above the sample's answers.
const OUTPUT_HEADINGS: [&str; 3] = ["Sample Output", "输出样例", "예제 출력"];

impl Reader {
    pub(super) fn before_first_header(
        &mut self,
        window: &Window<'_>,
        symbol: Symbol,
    ) -> StepResult {
        let (word, has_title) = (first_word(self.rest(window)), self.has_title);
        let is_header = is_number(word) || is_signed_number(word);
        if symbol == Symbol::EndOfInput && has_title {
            self.section = Section::Done;
            Err(self.fault_at_mark(window, Problem::NoHeader))
        } else if is_number(word) && word.iter().all(|&digit| digit == b'0') {
            // No other reader may take over here, since only this one knows that no case came before.
            self.section = Section::Header(0);
            self.in_header(window, symbol, 0)
        } else if is_header || symbol == Symbol::EndOfInput {
            self.section = Section::Header(0);
            if has_title {
                warn(WarningKind::Title, self.mark.0)
            } else {
                Ok(Some(ReadEvent::Header))
            }
        } else if self.is_canonical() {
            Err(self.not_canonical(window, "a header 'L R C'"))
        } else if self.offset == 0 && word.starts_with(BYTE_ORDER_MARK) {
            self.offset = BYTE_ORDER_MARK.len() as u64;
            self.line_start = self.offset;
            Ok(None)
        } else if is_line_of_cells(self.rest(window)) {
            if has_title {
                Err(self.fault_at_mark(window, Problem::TitleForHeader(self.place())))
            } else {
                Err(self.fault_here(window, Problem::RowBeforeHeader))
            }
        } else {
            if !has_title {
                self.set_mark();
            }
            (self.section, self.has_title) = (Section::Title, true);
            Ok(None)
        }
    }

    pub(super) fn in_title(
        &mut self,
        window: &Window<'_>,
        symbol: Symbol,
        len: usize,
    ) -> StepResult {
        match symbol {
            Symbol::EndOfInput => self.section = Section::Preamble,
            Symbol::Other if self.found(window).is_binary() => {
                return Err(self.fault_here(window, Problem::NotAHeader(self.found(window))));
            }
            _ => self.consume(symbol, len),
        }
        Ok(None)
    }

    /// Gives up the current case after a fault, and looks for the next header.
    pub(super) fn begin_recovery(&mut self) {
        self.cases += 1;
        self.expected_space = b"";
        self.skip_allowance = MAX_SKIPPED_BYTES;
        self.section = match self.section {
            Section::Terminated | Section::Done => Section::Done,
            // Past the end, the first of four numbers may belong to a title: `Sample Input 2`.
            Section::Rows
                if self.rules.reads_past_end
                    && self.partial.next == Position::new(0, 0, 0)
                    && !self.in_word =>
            {
                self.sides.rotate_left(1);
                Section::Header(2)
            }
            Section::Rows => {
                if self.is_canonical() {
                    // The rest of this case may have a CRLF after each cell, and empty lines.
                    let case_bytes = self.partial.size().cells().saturating_mul(5);
                    self.skip_allowance = case_bytes.saturating_add(MAX_SKIPPED_BYTES);
                }
                Section::Recovering { in_header: self.partial.next == Position::new(0, 0, 0) }
            }
            _ => Section::Recovering { in_header: true },
        };
    }

    /// Counts the next symbol against the allowance. A tolerant reader counts only binary data,
    /// since answers may follow any amount of text. For a validator the first fault has decided.
    pub(super) fn may_skip(&mut self, window: &Window<'_>) -> bool {
        self.skip_allowance -= u64::from(self.is_canonical() || self.found(window).is_binary());
        self.skip_allowance > 0
    }

    pub(super) fn recover(
        &mut self,
        window: &Window<'_>,
        symbol: Symbol,
        len: usize,
        in_header: bool,
    ) -> Option<ReadEvent> {
        match symbol {
            Symbol::EndOfInput => self.section = Section::Done,
            _ if self.is_at_output_heading(window) => self.section = Section::Header(0),
            Symbol::Digit
                if !in_header && !self.in_word && is_number(first_word(self.rest(window))) =>
            {
                self.section = Section::Header(0);
                return Some(ReadEvent::Header);
            }
            Symbol::Cell(_) => {
                self.section = Section::Recovering { in_header: false };
                self.consume(symbol, len);
            }
            _ => self.consume(symbol, len),
        }
        None
    }

    /// Whether the heading of the answers comes next, as in a judge's page that was pasted whole.
    pub(super) fn is_at_output_heading(&self, window: &Window<'_>) -> bool {
        let is_next = |heading: &&str| {
            let text = self.rest(window).get(..heading.len());
            text.is_some_and(|text| text.eq_ignore_ascii_case(heading.as_bytes()))
        };
        !self.in_word && OUTPUT_HEADINGS.iter().any(is_next)
    }

    pub(super) fn after_terminator(&mut self, window: &Window<'_>, symbol: Symbol) -> StepResult {
        if symbol == Symbol::EndOfInput {
            self.section = Section::Done;
            Ok(None)
        } else if self.is_canonical() {
            Err(self.not_canonical(window, "the end of the file"))
        } else if self.rest(window)[0] == CTRL_Z {
            self.consume(Symbol::Space, 1);
            Ok(None)
        } else if self.is_from_beginning && self.cases == 0 {
            Err(self.fault_here(window, Problem::NoCase))
        } else {
            let warning = self.ignore_rest(WarningKind::TextAfterTerminator);
            if self.rest(window).starts_with(BYTE_ORDER_MARK) && self.rules.reads_past_end {
                self.offset += BYTE_ORDER_MARK.len() as u64;
            }
            warning
        }
    }

    /// The cases have ended, and other text comes next.
    pub(super) fn ignore_rest(&mut self, kind: WarningKind) -> StepResult {
        self.is_terminated = true;
        self.section = Section::Done;
        if self.rules.reads_past_end {
            self.section = Section::Recovering { in_header: false };
            self.skip_allowance = MAX_SKIPPED_BYTES;
            // Inside a word, the same heading is not found again.
            self.in_word = kind == WarningKind::PastedAnswers;
        }
        warn(kind, self.place())
    }
}
