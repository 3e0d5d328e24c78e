//! The resumable reader: its state, and the loop that feeds it symbols.

mod between;
mod cells;
mod fast_path;
mod header;

use super::fast::Templates;
use super::fault::{Fault, Problem, Warning, WarningKind};
use super::partial::PartialCase;
use super::place::{Origin, Place, Quote};
use super::symbol::{Found, Symbol};
use super::{Form, Rules, Window};
use crate::Dungeon;
use crate::vectors::Machine;

/// What a reader came to.
#[derive(Debug)]
pub enum ReadEvent {
    /// A case is ready in [`Reader::dungeon`].
    Case,
    /// A case is faulty. Reading on resumes at the next header.
    Fault(Fault),
    /// Something is doubtful.
    Warning(Warning),
    /// The first header, or the first after a fault, comes next.
    Header,
    /// The window is used up.
    NeedInput,
    /// Nothing more will be read.
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Section {
    /// Before the first header, at the first word of a line.
    Preamble,
    /// In a line of the title.
    Title,
    /// In a header, after this many numbers.
    Header(usize),
    /// After a header. A case lasts until the next one.
    Rows,
    /// After a fault. The numbers left in a faulty header do not begin another.
    Recovering {
        in_header: bool,
    },
    /// After `0 0 0`.
    Terminated,
    Done,
}

/// Reads cases from one window after another, and keeps none of their text.
#[derive(Debug)]
pub struct Reader {
    rules: Rules,
    section: Section,
    partial: PartialCase,
    templates: Templates,
    sides: [usize; 3],
    /// The cases that are over, sound or not.
    cases: u64,
    /// Whether it has read all the text before it, and whether that began with a title.
    is_from_beginning: bool,
    has_title: bool,
    /// Whether it has met `0 0 0`, or the heading of the answers.
    is_terminated: bool,
    offset: u64,
    line: u64,
    /// The offset at which the line would begin if each of its characters were one byte.
    line_start: u64,
    line_is_empty: bool,
    in_word: bool,
    /// Whether the current row has spaces between its cells.
    is_spaced: bool,
    /// How many times running the measured spacing held for only a few rows.
    misses: u8,
    /// Whether the rows of this case have been regular enough to read in bands.
    is_regular: bool,
    /// What may still be skipped after a fault.
    skip_allowance: u64,
    /// The white space that the canonical form has next.
    expected_space: &'static [u8],
    /// Where the title or the header began, with its quote once the window has moved on.
    mark: (Place, Option<Quote>),
}

/// What one step of the machine comes to. A step that reports something consumes nothing.
type StepResult = Result<Option<ReadEvent>, Fault>;

impl Reader {
    /// A reader at the beginning of an input.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            section: Section::Preamble,
            partial: PartialCase::new(),
            templates: Templates::default(),
            sides: [0; 3],
            cases: 0,
            is_from_beginning: true,
            has_title: false,
            is_terminated: false,
            offset: 0,
            line: 1,
            line_start: 0,
            line_is_empty: true,
            in_word: false,
            is_spaced: false,
            misses: 0,
            is_regular: true,
            skip_allowance: 0,
            expected_space: b"",
            mark: (Origin::BEGINNING.place, None),
        }
    }

    /// Starts afresh at a header, and counts lines and cases from there.
    pub fn restart(&mut self, offset: u64) {
        let mut fresh = Self {
            section: Section::Header(0),
            is_from_beginning: false,
            offset,
            line_start: offset,
            ..Self::new(self.rules)
        };
        std::mem::swap(&mut fresh.partial, &mut self.partial);
        std::mem::swap(&mut fresh.templates, &mut self.templates);
        *self = fresh;
    }

    /// Changes what the reader reads with.
    pub fn set_machine(&mut self, machine: Machine) {
        self.rules.machine = machine;
    }

    /// The offset in the input of the next byte to read.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The lines and cases read so far.
    pub fn progress(&self) -> Origin {
        Origin { place: self.place(), cases: self.cases }
    }

    /// Whether a header comes next, so that a fresh reader could take over.
    #[inline]
    pub fn is_at_header(&self) -> bool {
        self.section == Section::Header(0)
    }

    /// Whether it has met `0 0 0` or the heading of the answers, so that no case was cut off.
    pub fn is_terminated(&self) -> bool {
        self.is_terminated
    }

    /// The case that [`ReadEvent::Case`] announced.
    #[inline]
    pub fn dungeon(&self) -> &Dungeon {
        &self.partial.dungeon
    }

    /// Gives up the case that [`ReadEvent::Case`] announced, and its memory. It reads on in that of
    /// `spare`, if there is one.
    pub fn take_dungeon(&mut self, spare: Option<Dungeon>) -> Dungeon {
        std::mem::replace(&mut self.partial.dungeon, spare.unwrap_or_else(Dungeon::blank))
    }

    /// Reads on until there is something to report. The window may change only after
    /// [`ReadEvent::NeedInput`], or when a header comes next.
    #[inline]
    pub fn next(&mut self, window: &Window<'_>) -> ReadEvent {
        // Small cases come by the million, so they have a path of their own.
        if self.is_at_header() && self.try_template(window) {
            return ReadEvent::Case;
        }
        self.read_on(window)
    }

    fn read_on(&mut self, window: &Window<'_>) -> ReadEvent {
        if self.is_at_header() && self.try_learning_template(window) && self.try_template(window) {
            return ReadEvent::Case;
        }
        loop {
            self.try_fast_path(window);
            if self.section == Section::Done {
                return ReadEvent::Done;
            }
            if self.index(window) >= window.end && !window.is_last {
                self.keep_mark(window);
                self.misses = 0;
                return ReadEvent::NeedInput;
            }
            match self.step(window) {
                Ok(None) => {}
                Ok(Some(event)) => return event,
                Err(fault) => {
                    self.begin_recovery();
                    return ReadEvent::Fault(fault);
                }
            }
        }
    }

    #[inline]
    fn step(&mut self, window: &Window<'_>) -> StepResult {
        let (symbol, len) = Symbol::first(self.rest(window));
        if self.section == Section::Rows && symbol.ends_word() {
            self.end_word_in_rows(window, symbol)?;
        }
        if matches!(self.section, Section::Recovering { .. }) {
            if !self.may_skip(window) {
                self.section = Section::Done;
                return warn(WarningKind::GaveUp, self.place());
            }
        } else if self.is_canonical() {
            self.check_spacing(window, symbol)?;
        }
        if matches!(symbol, Symbol::Space | Symbol::LineEnd) {
            if symbol == Symbol::LineEnd && self.section == Section::Title {
                self.section = Section::Preamble;
            }
            self.consume(symbol, len);
            return Ok(None);
        }
        match self.section {
            Section::Preamble => self.before_first_header(window, symbol),
            Section::Title => self.in_title(window, symbol, len),
            Section::Header(numbers) => self.in_header(window, symbol, numbers),
            Section::Rows => self.in_rows(window, symbol),
            Section::Recovering { in_header } => Ok(self.recover(window, symbol, len, in_header)),
            Section::Terminated => self.after_terminator(window, symbol),
            Section::Done => Ok(Some(ReadEvent::Done)),
        }
    }

    /// Holds the white space against what the canonical form has at this point.
    fn check_spacing(&mut self, window: &Window<'_>, symbol: Symbol) -> Result<(), Fault> {
        let expected = match self.expected_space {
            [] if !matches!(symbol, Symbol::Space | Symbol::LineEnd) => return Ok(()),
            [expected_space, later @ ..] if self.rest(window).first() == Some(expected_space) => {
                self.expected_space = later;
                return Ok(());
            }
            [b' '] => "one space",
            [b'\n'] if self.line_is_empty => "an empty line after the level",
            [_, ..] => "a line end (LF)",
            [] => match self.section {
                Section::Terminated => "the end of the file",
                Section::Header(1..) => "a number",
                Section::Rows if !self.partial.is_full() => "a cell",
                _ => "a header",
            },
        };
        Err(self.not_canonical(window, expected))
    }

    #[inline]
    fn is_canonical(&self) -> bool {
        self.rules.form != Form::Tolerant
    }

    #[inline]
    fn index(&self, window: &Window<'_>) -> usize {
        window.index(self.offset)
    }

    #[inline]
    fn rest<'a>(&self, window: &Window<'a>) -> &'a [u8] {
        &window.text[self.index(window)..]
    }

    #[inline]
    fn place(&self) -> Place {
        Place { offset: self.offset, line: self.line, column: self.offset - self.line_start + 1 }
    }

    #[inline]
    fn consume(&mut self, symbol: Symbol, len: usize) {
        match symbol {
            Symbol::LineEnd => self.pass_lines(len, 1, 0),
            _ => {
                self.offset += len as u64;
                self.line_start += len as u64 - 1;
                self.in_word = symbol != Symbol::Space;
                self.line_is_empty &= !self.in_word;
            }
        }
    }

    /// Moves over ASCII characters of a word.
    #[inline]
    fn pass_word(&mut self, len: usize) {
        self.offset += len as u64;
        self.in_word = true;
        self.line_is_empty = false;
    }

    /// Moves over `len` bytes that end in white space. They hold `lines` line ends, and `indent`
    /// ASCII characters after the last.
    #[inline]
    fn pass_lines(&mut self, len: usize, lines: usize, indent: usize) {
        self.offset += len as u64;
        self.line += lines as u64;
        if lines > 0 {
            self.line_start = self.offset - indent as u64;
        }
        self.in_word = false;
        self.line_is_empty = lines > 0;
    }

    #[inline]
    fn set_mark(&mut self) {
        self.mark = (self.place(), None);
    }

    fn keep_mark(&mut self, window: &Window<'_>) {
        use Section::{Header, Preamble, Rows, Title};
        let is_after_title = self.section == Preamble && self.has_title;
        if is_after_title || matches!(self.section, Title | Header(1..) | Rows) {
            self.mark.1 = Some(self.quote_mark(window));
        }
    }

    fn quote_mark(&self, window: &Window<'_>) -> Quote {
        let (place, kept) = &self.mark;
        kept.clone().unwrap_or_else(|| Quote::around(window.text, window.index(place.offset)))
    }

    #[cold]
    fn fault_at_mark(&self, window: &Window<'_>, problem: Problem) -> Fault {
        Fault::new(problem, self.mark.0, self.cases + 1, self.quote_mark(window))
    }

    #[cold]
    pub(super) fn fault_here(&self, window: &Window<'_>, problem: Problem) -> Fault {
        let quote = Quote::around(window.text, self.index(window));
        Fault::new(problem, self.place(), self.cases + 1, quote)
    }

    #[cold]
    fn not_canonical(&self, window: &Window<'_>, expected: &'static str) -> Fault {
        self.fault_here(window, Problem::NotCanonical(expected, self.found(window)))
    }

    fn found(&self, window: &Window<'_>) -> Found {
        Found::first(self.rest(window))
    }
}

fn warn(kind: WarningKind, place: Place) -> StepResult {
    Ok(Some(ReadEvent::Warning(Warning { kind, place })))
}
