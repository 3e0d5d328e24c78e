//! The text that belongs to no case: a title, what follows a fault, and what follows `0 0 0`.

use super::{Event, Reader, State, Step, warn};
use crate::text::Window;
use crate::text::fault::{Doubt, Problem};
use crate::text::symbol::{
    BYTE_ORDER_MARK, CTRL_Z, Cell, Symbol, first_word, is_number, is_signed_number,
};

impl Reader {
    pub(super) fn before_first_header(
        &mut self,
        window: &Window<'_>,
        symbol: Symbol,
        has_title: bool,
    ) -> Step {
        let word = first_word(self.rest(window));
        let is_header = is_number(word) || is_signed_number(word);
        if symbol == Symbol::EndOfInput && has_title {
            self.state = State::Done;
            Err(self.fault_at_mark(window, Problem::NoHeader))
        } else if is_header || symbol == Symbol::EndOfInput {
            self.state = State::Header(0);
            if has_title { warn(Doubt::Title, self.mark.0) } else { Ok(Some(Event::Header)) }
        } else if self.is_canonical() {
            Err(self.not_canonical(window, "a header 'L R C'"))
        } else if self.offset == 0 && word.starts_with(BYTE_ORDER_MARK) {
            self.pass_lines(BYTE_ORDER_MARK.len(), 0);
            Ok(None)
        } else if word.iter().all(|&byte| Cell::of(byte).is_some()) {
            match has_title {
                true => Err(self.fault_at_mark(window, Problem::TitleForHeader(self.place()))),
                false => Err(self.fault_here(window, Problem::RowBeforeHeader)),
            }
        } else {
            if !has_title {
                self.set_mark();
            }
            self.state = State::Title;
            Ok(None)
        }
    }

    pub(super) fn in_title(&mut self, window: &Window<'_>, symbol: Symbol, len: usize) -> Step {
        match symbol {
            Symbol::EndOfInput => self.state = State::Preamble { has_title: true },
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
    ) -> Option<Event> {
        match symbol {
            Symbol::EndOfInput => self.state = State::Done,
            Symbol::Digit
                if !in_header && !self.in_word && is_number(first_word(self.rest(window))) =>
            {
                self.state = State::Header(0);
                return Some(Event::Header);
            }
            Symbol::Cell(_) => {
                self.state = State::Recovering { in_header: false };
                self.consume(symbol, len);
            }
            _ => self.consume(symbol, len),
        }
        None
    }

    pub(super) fn after_terminator(&mut self, window: &Window<'_>, symbol: Symbol) -> Step {
        if symbol == Symbol::EndOfInput {
            self.state = State::Done;
            Ok(None)
        } else if self.is_canonical() {
            Err(self.not_canonical(window, "the end of the file"))
        } else if self.rest(window)[0] == CTRL_Z {
            self.consume(Symbol::Space, 1);
            Ok(None)
        } else {
            self.state = State::Done;
            warn(Doubt::TextAfterTerminator, self.place())
        }
    }
}
