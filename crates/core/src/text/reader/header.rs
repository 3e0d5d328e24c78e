//! The three numbers that begin a case, or end the file.

use super::{Reader, Section, StepResult, warn};
use crate::Size;
use crate::layout::ADDRESSABLE_CELLS;
use crate::text::Window;
use crate::text::fault::{Fault, HeaderField, Problem, WarningKind};
use crate::text::symbol::{CTRL_Z, MAX_DIGITS, Symbol, first_word, is_signed_number};

impl Reader {
    pub(super) fn in_header(
        &mut self,
        window: &Window<'_>,
        symbol: Symbol,
        numbers: usize,
    ) -> StepResult {
        if numbers == 0 {
            let has_answers = self.is_at_output_heading(window);
            if has_answers || symbol == Symbol::EndOfInput {
                self.section = Section::Done;
                if self.is_canonical() {
                    return Err(self.not_canonical(window, "a header or the closing '0 0 0'"));
                }
                if has_answers {
                    return self.ignore_rest(WarningKind::PastedAnswers);
                }
                return warn(WarningKind::NoTerminator, self.place());
            }
            self.set_mark();
        }
        let (side, digits) = self.read_side(window, HeaderField(numbers))?;
        self.sides[numbers] = side;
        match (self.sides[0], side) {
            (0, 1..) => return Err(self.fault_at_mark(window, Problem::ZeroSide(HeaderField(0)))),
            (1.., 0) => {
                return Err(self.fault_here(window, Problem::ZeroSide(HeaderField(numbers))));
            }
            _ => self.pass_word(digits),
        }
        if !Symbol::first(self.rest(window)).0.ends_word() && self.rest(window)[0] != CTRL_Z {
            let problem = Problem::NotASide(HeaderField(numbers), self.found(window));
            return Err(self.fault_here(window, problem));
        }
        self.expected_space = if numbers < 2 { b" " } else { b"\n" };
        match (numbers, self.sides) {
            (0 | 1, _) => self.section = Section::Header(numbers + 1),
            (_, [0, 0, 0]) => {
                (self.section, self.is_terminated) = (Section::Terminated, true);
                if self.has_title && self.cases == 0 {
                    return Err(self.fault_at_mark(window, Problem::NoCase));
                }
            }
            (_, [levels, rows, columns]) => {
                let size = Size::new(levels, rows, columns);
                self.begin_case(size).map_err(|problem| self.fault_at_mark(window, problem))?;
            }
        }
        Ok(None)
    }

    /// The number that comes next, and its length.
    fn read_side(&self, window: &Window<'_>, side: HeaderField) -> Result<(usize, usize), Fault> {
        let word = first_word(self.rest(window));
        let digits = &word[..word.iter().take_while(|byte| byte.is_ascii_digit()).count()];
        let value = digits.iter().try_fold(0usize, |value, digit| {
            value.checked_mul(10)?.checked_add(usize::from(digit - b'0'))
        });
        let problem = match (digits, value) {
            ([], _) if is_signed_number(word) && word[0] == b'-' => Problem::NegativeSide(side),
            ([], _) => Problem::NotASide(side, self.found(window)),
            ([b'0', _, ..], _) if self.is_canonical() => {
                return Err(self.not_canonical(window, "a number without leading zeros"));
            }
            (_, Some(value))
                if digits.len() <= MAX_DIGITS && value as u64 <= self.rules.max_side() =>
            {
                return Ok((value, digits.len()));
            }
            _ => Problem::LargeSide(side, self.rules.max_side().min(self.rules.max_cells)),
        };
        Err(self.fault_here(window, problem))
    }

    #[inline]
    pub(super) fn begin_case(&mut self, size: Size) -> Result<(), Problem> {
        // The count of cells saturates, so the largest is too many under any limit.
        if size.cells() > self.rules.max_cells.min(u64::MAX - 1) {
            return Err(Problem::TooManyCells(size, self.rules.max_cells));
        }
        self.partial.begin(size).map_err(|_| Problem::TooManyCells(size, ADDRESSABLE_CELLS))?;
        self.section = Section::Rows;
        self.is_spaced = false;
        self.misses = 0;
        self.is_regular = true;
        Ok(())
    }
}
