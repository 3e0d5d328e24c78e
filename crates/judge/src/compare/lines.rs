//! Reading an output line by line, and which lines pass for the right one.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use super::Rule;

/// The longest piece of a line that is held in memory. The rest counts as further lines.
const LONGEST_LINE: usize = 1 << 20;

/// How far [`Lines::look_ahead`] sees.
const LOOK_AHEAD_BYTES: u64 = 1 << 20;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const CTRL_Z: &[u8] = b"\x1a";

/// The differences from the judges' text that an output may have.
#[derive(Clone, Copy, Debug)]
pub struct ComparisonRule {
    spacing: LineSpacing,
    ignores_case: bool,
    skips_byte_order_mark: bool,
    skips_closing_ctrl_z: bool,
}

/// Where white space may differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum LineSpacing {
    Nowhere,
    /// At the end of a line, and of the output.
    Trailing,
    /// Wherever it stands between words.
    Anywhere,
}

impl ComparisonRule {
    /// testlib skips a byte-order mark in an output, but takes Ctrl-Z for text.
    pub fn testlib() -> Self {
        Self { skips_closing_ctrl_z: false, ..Rule::Lenient.into() }
    }

    /// That of the default validator of the Kattis package format, with its two flags.
    pub fn kattis(case_sensitive: bool, space_change_sensitive: bool) -> Self {
        let spacing =
            if space_change_sensitive { LineSpacing::Nowhere } else { LineSpacing::Anywhere };
        Self { spacing, ignores_case: !case_sensitive, ..Rule::Exact.into() }
    }

    /// Whether `line` passes for `right`, which is empty where the output should end.
    pub(super) fn accepts(self, line: &[u8], right: &[u8]) -> bool {
        let [line, right] = [line, right].map(|text| {
            if self.spacing == LineSpacing::Nowhere { text } else { text.trim_ascii_end() }
        });
        line == right || self.ignores_case && line.eq_ignore_ascii_case(right)
    }
}

impl From<Rule> for ComparisonRule {
    fn from(rule: Rule) -> Self {
        let is_lenient = rule == Rule::Lenient;
        Self {
            spacing: if is_lenient { LineSpacing::Trailing } else { LineSpacing::Nowhere },
            ignores_case: false,
            skips_byte_order_mark: is_lenient,
            skips_closing_ctrl_z: is_lenient,
        }
    }
}

/// The lines of a text, without what a [`ComparisonRule`] skips.
#[derive(Debug)]
pub(crate) struct Lines<R> {
    /// What has been looked ahead at, and not yet read.
    ahead: VecDeque<u8>,
    rest: R,
    rule: ComparisonRule,
    is_at_start: bool,
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(text: R, rule: ComparisonRule) -> Self {
        Self { ahead: VecDeque::new(), rest: text, rule, is_at_start: true }
    }

    fn text(&mut self) -> impl BufRead {
        (&mut self.ahead).chain(&mut self.rest)
    }

    /// Replaces `line` with the next line and its end. Returns whether there was one.
    pub(crate) fn read(&mut self, line: &mut Vec<u8>) -> io::Result<bool> {
        line.clear();
        if self.rule.spacing == LineSpacing::Anywhere {
            self.read_words(line)?;
        } else {
            self.text().take(LONGEST_LINE as u64).read_until(b'\n', line)?;
        }
        let is_first = std::mem::take(&mut self.is_at_start);
        if is_first && self.rule.skips_byte_order_mark && line.starts_with(BYTE_ORDER_MARK) {
            line.drain(..BYTE_ORDER_MARK.len());
        }
        if self.rule.skips_closing_ctrl_z
            && let Some(before) = line.trim_ascii_end().strip_suffix(CTRL_Z)
            && self.text().fill_buf()?.is_empty()
        {
            line.truncate(before.len());
        }
        Ok(!line.is_empty())
    }

    /// Skips `line` if it is next in the reader's buffer, byte for byte.
    #[inline]
    pub(super) fn skip_if_next(&mut self, line: &[u8]) -> io::Result<bool> {
        let is_next = self.ahead.is_empty()
            && match self.rest.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => false,
                text => text?.starts_with(line),
            };
        if is_next {
            self.rest.consume(line.len());
            self.is_at_start = false;
        }
        Ok(is_next)
    }

    /// Some of the text that comes next, which stays to be read.
    pub(super) fn look_ahead(&mut self) -> io::Result<&[u8]> {
        io::copy(&mut (&mut self.rest).take(LOOK_AHEAD_BYTES), &mut self.ahead)?;
        Ok(self.ahead.make_contiguous())
    }

    /// Reads the words of one answer, however they are spread over lines, with single spaces.
    fn read_words(&mut self, line: &mut Vec<u8>) -> io::Result<()> {
        for byte in self.text().bytes() {
            let byte = byte?;
            // As in C, a vertical tab is white space.
            if !byte.is_ascii_whitespace() && byte != b'\x0b' {
                line.push(byte);
            } else if line.last().is_some_and(|&last| last != b' ') {
                let goes_on = line.get(..7).is_some_and(|it| it.eq_ignore_ascii_case(b"escaped"));
                if matches!(line.last(), Some(b'.' | b'!')) || byte == b'\n' && !goes_on {
                    break;
                }
                line.push(b' ');
            }
            if line.len() >= LONGEST_LINE {
                break;
            }
        }
        Ok(())
    }
}
