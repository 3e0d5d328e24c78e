//! Counts, times and a solver's text, put into words for people.

use std::fmt::Display;
use std::time::Duration;

use anstyle::AnsiColor;
use dungeon_run::Execution;

use crate::{Difference, Verdict};

/// How many characters of a solver's line are shown.
const LINE_SHOWN: usize = 100;

const END_OF_OUTPUT: &str = "(the end of the output)";

/// Such as `12,345`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Such as `1 case` or `1,200 cases`.
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// Such as `a, b, c and 4 more`.
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    const MOST_LISTED: usize = 6;
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(MOST_LISTED).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// How many decimals leave three significant digits.
pub fn decimals(value: f64) -> usize {
    usize::from(value < 99.95) + usize::from(value < 9.995)
}

/// With three significant digits, or all that stand before the point.
pub fn number(value: f64) -> String {
    format!("{value:.*}", decimals(value))
}

/// The unit that suits so many seconds, after how many of it make a second.
pub fn time_unit(seconds: f64) -> (f64, &'static str) {
    match seconds {
        ..0.000_999_5 => (1e6, "µs"),
        ..0.9995 => (1e3, "ms"),
        _ => (1.0, "s"),
    }
}

/// Such as `12.3 ms`.
pub fn seconds(seconds: f64) -> String {
    let (factor, unit) = time_unit(seconds);
    format!("{} {unit}", number(seconds * factor))
}

/// Likewise.
pub fn time(time: Duration) -> String {
    seconds(time.as_secs_f64())
}

/// Such as `3.4 MiB`.
pub fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}

/// Such as `WA (wrong answer)`.
pub fn verdict(verdict: Verdict) -> String {
    format!("{verdict} ({})", verdict.description())
}

/// The same in colour.
pub fn headline(of: Verdict) -> String {
    let colour = if of == Verdict::Accepted { AnsiColor::Green } else { AnsiColor::Red };
    let style = colour.on_default().bold();
    format!("{style}{}{style:#}", verdict(of))
}

/// Makes a user's text safe to show on one line: control characters become escapes.
pub fn escape(text: &str) -> String {
    let mut shown = String::new();
    for char in text.chars() {
        let turns_text = matches!(char, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if char.is_control() || turns_text {
            shown.extend(char.escape_default());
        } else {
            shown.push(char);
        }
    }
    shown
}

/// A line of a solver's, clipped and safe to show, with its invisible characters spelt out.
pub fn clipped(line: &[u8]) -> String {
    clipped_to(line, LINE_SHOWN)
}

/// The same with at most so many characters.
pub fn clipped_to(line: &[u8], characters: usize) -> String {
    let mut text = String::new();
    for chunk in line[..line.len().min(4 * characters)].utf8_chunks() {
        for char in escape(chunk.valid()).chars() {
            // Beyond ASCII, this escapes what shows as nothing or as a space.
            if char.is_ascii() { text.push(char) } else { text.extend(char.escape_debug()) }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// How a program ended, and the last line of its standard error. It completes "The program …".
pub fn last_words(execution: &Execution) -> String {
    let ending = execution.describe_ending();
    match execution.stderr.trim_ascii().rsplit(|&byte| byte == b'\n').next() {
        Some(line @ [_, ..]) => format!("{ending}: {}", clipped(line)),
        _ => ending,
    }
}

/// A line of an output with its line end, or `None` where the output had ended.
pub fn actual_line(line: Option<&[u8]>) -> String {
    match line.map(without_line_end) {
        None => END_OF_OUTPUT.to_owned(),
        Some([]) => "(an empty line)".to_owned(),
        Some(line) => clipped(line),
    }
}

fn without_line_end(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n").unwrap_or(line)
}

/// The expected line above the actual one. Wrong wording gets a mark where it begins, and text that
/// is not an answer is quoted.
pub fn difference(difference: &Difference) -> String {
    let expected = difference.expected.as_deref();
    let bare = difference.actual.as_deref().map(without_line_end);
    let actual = actual_line(difference.actual.as_deref());
    let mut text =
        format!("  expected  {}\n  actual    {actual}\n", expected.unwrap_or(END_OF_OUTPUT));
    if let (Verdict::PresentationError, Some(expected), Some(line @ [_, ..])) =
        (difference.verdict, expected, bare)
    {
        let same = expected.bytes().zip(line).take_while(|(right, byte)| right == *byte).count();
        let remark = match &line[same..] {
            [] if same == expected.len() => " no line end",
            _ if same < expected.len() => "",
            rest if !rest.trim_ascii().is_empty() => " extra text",
            [b' ', ..] => " a trailing space",
            _ => "",
        };
        text += &format!("            {:same$}^{remark}\n", "");
    }
    // A byte-order mark or a Ctrl-Z is no prompt, and the lines above show it.
    let is_visible = |text: &[u8]| !matches!(text, b"\xef\xbb\xbf" | b"\x1a");
    if let Some(stray) = difference.stray.as_ref().filter(|it| is_visible(&it.text)) {
        text +=
            &format!("The output holds text that is not an answer: `{}`\n", clipped(&stray.text));
        if stray.answers_are_right {
            text += "The answers are right without it. Prompts and debug lines belong on standard error.\n";
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_up_moves_to_the_next_unit() {
        let times = [0.0123, 0.09999, 0.9999, 12.0].map(seconds);
        assert_eq!(times, ["12.3 ms", "100 ms", "1.00 s", "12.0 s"]);
    }
}
