//! The characters of the format, and looking ahead at a word.

use std::fmt;

use super::Window;

pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
pub(super) const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
pub(super) const CTRL_Z: u8 = 0x1a;

/// No 64-bit number has more digits.
pub(super) const MAX_DIGITS: usize = 20;

/// How much of a word is looked at ahead of reading it.
const MAX_WORD: usize = 64;

/// One of the two cells that every case has once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Endpoint {
    Start,
    Exit,
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Start => "start 'S'",
            Self::Exit => "exit 'E'",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CellKind {
    Rock,
    Open,
    End(Endpoint),
}

impl CellKind {
    #[inline]
    pub(super) fn of(byte: u8) -> Option<Self> {
        match byte {
            b'#' => Some(Self::Rock),
            b'.' => Some(Self::Open),
            b'S' | b's' => Some(Self::End(Endpoint::Start)),
            b'E' | b'e' => Some(Self::End(Endpoint::Exit)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    Space,
    LineEnd,
    Digit,
    Cell(CellKind),
    Other,
    EndOfInput,
}

impl Symbol {
    /// The symbol that `text` begins with, and its length in bytes.
    #[inline]
    pub(super) fn first(text: &[u8]) -> (Self, usize) {
        match text {
            [] => (Self::EndOfInput, 0),
            [b'\r', b'\n', ..] => (Self::LineEnd, 2),
            [b'\n' | b'\r', ..] => (Self::LineEnd, 1),
            [b' ' | b'\t' | 0x0b | 0x0c, ..] | [CTRL_Z] => (Self::Space, 1),
            [b'0'..=b'9', ..] => (Self::Digit, 1),
            _ if text.starts_with(NO_BREAK_SPACE) => (Self::Space, NO_BREAK_SPACE.len()),
            [byte, ..] => match CellKind::of(*byte) {
                Some(cell) => (Self::Cell(cell), 1),
                None => (Self::Other, first_char(text).map_or(1, char::len_utf8)),
            },
        }
    }

    #[inline]
    pub(super) fn ends_word(self) -> bool {
        matches!(self, Self::Space | Self::LineEnd | Self::EndOfInput)
    }
}

fn first_char(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// The word that `text` begins with. An endless one is judged by its beginning.
pub(super) fn first_word(text: &[u8]) -> &[u8] {
    let ends_here = |&at: &usize| Symbol::first(&text[at..]).0.ends_word();
    &text[..(0..MAX_WORD).find(ends_here).unwrap_or(MAX_WORD)]
}

/// Whether the rest of the line has only cells and spaces. An endless one is judged by its beginning.
pub(super) fn is_line_of_cells(text: &[u8]) -> bool {
    let mut at = 0;
    while at < Window::MARGIN / 2 {
        match Symbol::first(&text[at..]) {
            (Symbol::Cell(_) | Symbol::Space, len) => at += len,
            (symbol, _) => return symbol.ends_word(),
        }
    }
    true
}

pub(super) fn is_number(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(u8::is_ascii_digit)
}

/// Whether the word is meant as a number, though no side may have a sign.
pub(super) fn is_signed_number(word: &[u8]) -> bool {
    matches!(word, [b'-' | b'+', digits @ ..] if is_number(digits))
}

/// What stood where something else was expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Found {
    Char(char),
    Byte(u8),
    EndOfInput,
}

impl Found {
    pub(super) fn first(text: &[u8]) -> Self {
        match (first_char(text), text.first()) {
            (Some(char), _) => Self::Char(char),
            (None, Some(&byte)) => Self::Byte(byte),
            (None, None) => Self::EndOfInput,
        }
    }

    /// Whether this has no place in a text file of any kind.
    pub(super) fn is_binary(self) -> bool {
        matches!(self, Self::Char('\0'..='\x08' | '\x0e'..='\x19' | '\x1c'..='\x1f'))
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::EndOfInput => write!(f, "the end of the file"),
            Self::Byte(byte) => write!(f, "the byte 0x{byte:02X}, which is not UTF-8 text"),
            Self::Char(char) if self.is_binary() => {
                write!(f, "binary data (the byte 0x{:02X})", u32::from(char))
            }
            Self::Char('\n') => write!(f, "a line end"),
            Self::Char('\r') => write!(f, "a carriage return"),
            Self::Char(' ') => write!(f, "a space"),
            Self::Char('\t') => write!(f, "a tab"),
            Self::Char('\u{a0}') => write!(f, "a no-break space"),
            Self::Char('\u{feff}') => write!(f, "a byte-order mark"),
            Self::Char('…') => write!(f, "'…' (U+2026), an editor's sign for three dots '...'"),
            Self::Char(char) if char.is_ascii() => write!(f, "{char:?}"),
            Self::Char(char) => write!(f, "{char:?} (U+{:04X})", u32::from(char)),
        }
    }
}
