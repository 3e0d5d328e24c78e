//! Files of answers.

use std::io::{self, BufRead};

use dungeon_core::internal::AnswerLine;

use crate::Rule;
use crate::compare::Lines;

/// The whole output that gives these answers.
pub(crate) fn answer_file(answers: impl IntoIterator<Item = Option<u64>>) -> Vec<u8> {
    let mut text = Vec::new();
    answers.into_iter().for_each(|minutes| AnswerLine(minutes).append_to(&mut text));
    text
}

/// Reads a file of answers, with what [`Rule::Lenient`] lets pass. A line that is no answer is an
/// error of the kind `InvalidData`.
pub(crate) fn read_answers(text: impl BufRead) -> impl Iterator<Item = io::Result<Option<u64>>> {
    let mut lines = Lines::new(text, Rule::Lenient.into());
    let mut line = Vec::new();
    let mut number = 0u64;
    let mut next = move || {
        number += 1;
        let mut after_gap = false;
        while lines.read(&mut line)? {
            let words = line.trim_ascii_end();
            if words.is_empty() {
                after_gap = true;
                continue;
            }
            let found = if after_gap { &[] } else { words };
            return AnswerLine::parse(found).map(|answer| Some(answer.0)).ok_or_else(|| {
                let found = found[..found.len().min(60)].escape_ascii();
                let problem = format!("line {number}: expected an answer, found `{found}`");
                io::Error::new(io::ErrorKind::InvalidData, problem)
            });
        }
        Ok(None)
    };
    std::iter::from_fn(move || next().transpose())
}
