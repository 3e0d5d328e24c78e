//! The judges' wording of an answer, in both directions.

use std::io::{self, BufRead, Read, Write};

const BEFORE: &str = "Escaped in ";
const AFTER: &str = " minute(s).";
const TRAPPED: &str = "Trapped!";

/// The longest piece of a line that is held in memory. The rest counts as further lines.
const LONGEST_LINE: u64 = 1 << 20;

/// Appends the line for an answer, with its line end.
pub fn write_answer(text: &mut Vec<u8>, minutes: Option<u64>) {
    let written = match minutes {
        Some(minutes) => writeln!(text, "{BEFORE}{minutes}{AFTER}"),
        None => writeln!(text, "{TRAPPED}"),
    };
    written.expect("writing to memory cannot fail");
}

/// The line for an answer, without its line end.
pub fn answer_line(minutes: Option<u64>) -> String {
    minutes.map_or_else(|| TRAPPED.to_owned(), |minutes| format!("{BEFORE}{minutes}{AFTER}"))
}

/// The whole output that gives these answers.
pub fn answer_file(answers: impl IntoIterator<Item = Option<u64>>) -> Vec<u8> {
    let mut text = Vec::new();
    answers.into_iter().for_each(|minutes| write_answer(&mut text, minutes));
    text
}

/// Reads a file of answers. A line that is no answer is an error of the kind `InvalidData`.
pub fn read_answers(mut text: impl BufRead) -> impl Iterator<Item = io::Result<Option<u64>>> {
    let (mut line, mut number) = (Vec::new(), 0u64);
    let mut next = move || {
        number += 1;
        let mut after_gap = false;
        while read_line(&mut text, &mut line)? {
            let words = line.trim_ascii_end();
            if words.is_empty() {
                after_gap = true;
                continue;
            }
            let found = if after_gap { &[] } else { words };
            return parse(found).map(Some).ok_or_else(|| {
                let found = found[..found.len().min(60)].escape_ascii();
                let problem = format!("line {number}: expected an answer, found `{found}`");
                io::Error::new(io::ErrorKind::InvalidData, problem)
            });
        }
        Ok(None)
    };
    std::iter::from_fn(move || next().transpose())
}

fn parse(line: &[u8]) -> Option<Option<u64>> {
    let line = str::from_utf8(line).ok()?;
    if line == TRAPPED {
        return Some(None);
    }
    line.strip_prefix(BEFORE)?.strip_suffix(AFTER)?.parse().ok().map(Some)
}

/// Replaces `line` with the next line and its end. Returns whether there was one.
pub(crate) fn read_line(text: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    Ok(text.take(LONGEST_LINE).read_until(b'\n', line)? > 0)
}
