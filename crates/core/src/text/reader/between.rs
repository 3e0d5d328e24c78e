//! The text that belongs to no case: a title, what follows a fault, and what follows `0 0 0`.

use super::{ReadEvent, Reader, Section, StepResult, warn};
use crate::text::Window;
use crate::text::fault::{Problem, WarningKind};
use crate::text::symbol::{
    BYTE_ORDER_MARK, CTRL_Z, CellKind, Symbol, first_word, is_number, is_signed_number,
};

impl Reader {
    pub(super) fn before_first_header(
        &mut self,
        window: &Window<'_>,
        symbol: Symbol,
        has_title: bool,
    ) -> StepResult {
        let word = first_word(self.rest(window));
        let is_header = is_number(word) || is_signed_number(word);
        if symbol == Symbol::EndOfInput && has_title {
            self.section = Section::Done;
            Err(self.fault_at_mark(window, Problem::NoHeader))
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
            self.pass_lines(BYTE_ORDER_MARK.len(), 0);
            Ok(None)
        } else if word.iter().all(|&byte| CellKind::of(byte).is_some()) {
            match has_title {
                true => Err(self.fault_at_mark(window, Problem::TitleForHeader(self.place()))),
                false => Err(self.fault_here(window, Problem::RowBeforeHeader)),
            }
        } else {
            if !has_title {
                self.set_mark();
            }
            self.section = Section::Title;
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
            Symbol::EndOfInput => self.section = Section::Preamble { has_title: true },
            Symbol::Other if self.found(window).is_binary() => {
                return Err(self.fault_here(window, Problem::NotAHeader(self.found(window))));
            }
            _ => self.consume(symbol, len),
        }
        Ok(None)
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

    pub(super) fn after_terminator(&mut self, window: &Window<'_>, symbol: Symbol) -> StepResult {
        if symbol == Symbol::EndOfInput {
            self.section = Section::Done;
            Ok(None)
        } else if self.is_canonical() {
            Err(self.not_canonical(window, "the end of the file"))
        } else if self.rest(window)[0] == CTRL_Z {
            self.consume(Symbol::Space, 1);
            Ok(None)
        } else {
            self.section = Section::Done;
            warn(WarningKind::TextAfterTerminator, self.place())
        }
    }
}
