//! What a line of output says, whatever its wording.

use dungeon_core::AnswerLine;

/// The most bytes in an answer as the judges word it.
const LONGEST_ANSWER: usize = 48;

/// The answer that a piece of output gives, or `None` if it is nonsense.
pub(crate) type Claim = Option<AnswerLine>;

pub(super) enum Meaning<'a> {
    /// Answers in the judges' very words, and the first other text, such as a prompt.
    Verbatim(Vec<Claim>, Option<&'a [u8]>),
    /// Answers in nearly those words.
    Reworded(Vec<Claim>),
    /// Either answers in the solver's own words, or no answers at all.
    Unclear(Vec<Claim>),
}

pub(super) fn read(line: &[u8]) -> Meaning<'_> {
    if denies_an_answer(line) {
        return Meaning::Reworded(vec![None]);
    }
    let mut claims = Vec::new();
    let mut others = Vec::new();
    let mut rest = line;
    while let Some((before, answer, after)) = split_at_answer(rest) {
        claims.push(Some(answer));
        others.push(before);
        rest = after;
    }
    if !claims.is_empty() {
        let mut others = others.into_iter().chain([rest]).map(<[u8]>::trim_ascii);
        return Meaning::Verbatim(claims, others.find(|text| !text.is_empty()));
    }
    let letters = line.iter().filter(|byte| byte.is_ascii_alphabetic());
    let is_trapped = letters.map(u8::to_ascii_lowercase).eq(*b"trapped");
    let is_escaped = line.iter().any(u8::is_ascii_digit)
        && count_of(b"escaped in", line) + count_of(b" minute", line) > 0;
    let claims = numbers_and_traps(line);
    if is_trapped || is_escaped { Meaning::Reworded(claims) } else { Meaning::Unclear(claims) }
}

/// The first answer in the judges' words, with the text before and after it.
fn split_at_answer(text: &[u8]) -> Option<(&[u8], AnswerLine, &[u8])> {
    (0..text.len()).filter(|&start| matches!(text[start], b'E' | b'T')).find_map(|start| {
        let (before, rest) = text.split_at(start);
        let last = rest.iter().take(LONGEST_ANSWER).position(|byte| matches!(byte, b'.' | b'!'))?;
        let (answer, after) = rest.split_at(last + 1);
        Some((before, AnswerLine::parse(answer)?, after))
    })
}

/// The words in lower case. An apostrophe is part of its word.
fn words(text: &[u8]) -> Vec<Vec<u8>> {
    let words = text.split(|&byte| !byte.is_ascii_alphabetic() && byte != b'\'');
    words.filter(|word| !word.is_empty()).map(<[u8]>::to_ascii_lowercase).collect()
}

/// As in `Not trapped!`, which holds an answer's word and is not that answer.
fn denies_an_answer(line: &[u8]) -> bool {
    words(line).array_windows().any(|[before, word]| {
        let is_denial = matches!(&before[..], b"not" | b"never") || before.ends_with(b"n't");
        is_denial && matches!(&word[..], b"trapped" | b"escaped")
    })
}

/// Each number claims that many minutes, and each word that begins with "trap" claims that there
/// is no route. A number before a colon is a label, as in `Case 1:`. There is always a claim.
fn numbers_and_traps(line: &[u8]) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut rest = line;
    while !rest.is_empty() {
        let (text, from_digit) =
            rest.split_at(rest.iter().take_while(|it| !it.is_ascii_digit()).count());
        let traps = words(text).into_iter().filter(|word| word.starts_with(b"trap"));
        claims.extend(traps.map(|_| Some(AnswerLine(None))));
        let number;
        (number, rest) = from_digit.split_at(number_len(from_digit));
        if !number.is_empty() && !rest.starts_with(b":") {
            let minutes = whole_value(number).filter(|_| !text.ends_with(b"-"));
            claims.push(minutes.map(|minutes| AnswerLine(Some(minutes))));
        }
    }
    if claims.is_empty() {
        claims.push(None);
    }
    claims
}

/// A number goes on wherever a point, a comma or an exponent stands between two digits.
fn number_len(text: &[u8]) -> usize {
    let mut len = 0;
    loop {
        len += match text[len..] {
            [b'0'..=b'9', ..] | [b'.' | b',' | b'e' | b'E', b'0'..=b'9', ..] => 1,
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 2,
            _ => return len,
        };
    }
}

/// The value of `11`, `11.0`, `11,0`, `1.1e1` or `1,100`, unless it has a fraction.
fn whole_value(number: &[u8]) -> Option<u64> {
    /// Above this, a float does not tell neighbouring whole numbers apart.
    const MOST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let number = str::from_utf8(number).ok()?;
    let has_thousands = number.split(',').skip(1).all(|group| group.len() == 3);
    let value: f64 = number.replace(',', if has_thousands { "" } else { "." }).parse().ok()?;
    (value.fract() == 0.0 && value < MOST_EXACT).then_some(value as u64)
}

fn count_of(word: &[u8], text: &[u8]) -> usize {
    text.windows(word.len()).filter(|window| window.eq_ignore_ascii_case(word)).count()
}
