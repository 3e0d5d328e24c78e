//! What a line of output says, whatever its wording.

use dungeon_core::internal::AnswerLine;

/// The most bytes in an answer as the judges word it.
const LONGEST_ANSWER: usize = 48;

/// The answer that a piece of output gives, or `None` if it is nonsense.
pub(super) type Claim = Option<AnswerLine>;

pub(super) enum Meaning<'a> {
    /// Answers in the judges' very words, and the first other text, such as a prompt.
    Verbatim(Vec<Claim>, Option<&'a [u8]>),
    /// Answers in nearly those words.
    Reworded(Vec<Claim>),
    /// Either answers in the solver's own words, or no answers at all.
    Unclear(Vec<Claim>),
}

pub(super) fn read(line: &[u8]) -> Meaning<'_> {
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

/// Each number claims that many minutes, and each "trap" claims that there is no route. A number
/// before a colon is a label, as in `Case 1:`. There is always a claim.
fn numbers_and_traps(line: &[u8]) -> Vec<Claim> {
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || *byte == b'-';
    let mut claims = Vec::new();
    let mut pieces = line.chunk_by(|a, b| is_numeric(a) == is_numeric(b)).peekable();
    while let Some(piece) = pieces.next() {
        if !piece.iter().any(u8::is_ascii_digit) {
            claims.extend((0..count_of(b"trap", piece)).map(|_| Some(AnswerLine(None))));
        } else if !pieces.peek().is_some_and(|next| next.starts_with(b":")) {
            let minutes = String::from_utf8_lossy(piece).parse().ok();
            claims.push(minutes.map(|minutes| AnswerLine(Some(minutes))));
        }
    }
    if claims.is_empty() {
        claims.push(None);
    }
    claims
}

fn count_of(word: &[u8], text: &[u8]) -> usize {
    text.windows(word.len()).filter(|window| window.eq_ignore_ascii_case(word)).count()
}
