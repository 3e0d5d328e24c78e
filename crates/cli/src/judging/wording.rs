//! Counts, times and differences, put into words for people.

use std::time::Duration;

use dungeon_judge::{Difference, Verdict};

use crate::terminal::escape;

/// How many characters of a solver's line are shown.
const LINE_SHOWN: usize = 100;

/// Such as `12,345`.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Such as `1 case` or `1,200 cases`.
pub(crate) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub(crate) fn seconds(time: Duration) -> String {
    format!("{:.2} s", time.as_secs_f64())
}

pub(crate) fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}

/// Such as `WA (wrong answer)`.
pub(crate) fn verdict(verdict: Verdict) -> String {
    format!("{verdict} ({})", verdict.description())
}

/// A line of a solver's, clipped and safe to show.
pub(crate) fn clipped(line: &[u8]) -> String {
    let mut text = String::new();
    for chunk in line[..line.len().min(4 * LINE_SHOWN)].utf8_chunks() {
        text += &escape(chunk.valid());
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    match text.char_indices().nth(LINE_SHOWN) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// The expected line above the actual one. Wrong wording gets a mark where it begins.
pub(crate) fn difference(difference: &Difference) -> String {
    const END: &str = "(the end of the output)";
    let expected = difference.expected.as_deref();
    let whole = difference.actual.as_deref();
    let bare = whole.map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    let actual = match bare {
        None => END.to_owned(),
        Some([]) => "(an empty line)".to_owned(),
        Some(line) => clipped(line),
    };
    let mut text = format!("  expected  {}\n  actual    {actual}\n", expected.unwrap_or(END));
    if let (Verdict::PresentationError, Some(expected), Some(line @ [_, ..])) =
        (difference.verdict, expected, bare)
    {
        let same = expected.bytes().zip(line).take_while(|(right, byte)| right == *byte).count();
        let remark = match &line[same..] {
            [] if same == expected.len() => " no line end",
            [b' ', ..] if same == expected.len() => " a trailing space",
            _ => "",
        };
        text += &format!("            {:same$}^{remark}\n", "");
    }
    text
}
