//! All that a reader makes of a text, for the tests and the fuzzer to compare.

use super::{Event, Fault, MARGIN, Reader, Rules, Warning, Window};
use crate::Dungeon;

/// One result of reading.
#[derive(Debug, PartialEq)]
pub enum Item {
    Case(Dungeon),
    Fault(Fault),
    Warning(Warning),
}

/// Reads in windows of `step` bytes that show no more than the margins allow.
pub fn transcript(text: &[u8], rules: Rules, step: usize) -> Vec<Item> {
    let (mut reader, mut items) = (Reader::new(rules), Vec::new());
    loop {
        let at = reader.offset() as usize;
        let (first, end) = (at.saturating_sub(MARGIN), text.len().min(at.saturating_add(step)));
        let shown = &text[first..text.len().min(end + MARGIN)];
        let window = Window {
            text: shown,
            base: first as u64,
            end: end - first,
            is_last: end == text.len(),
        };
        loop {
            match reader.next(&window) {
                Event::Case => items.push(Item::Case(reader.dungeon().clone())),
                Event::Fault(fault) => items.push(Item::Fault(fault)),
                Event::Warning(warning) => items.push(Item::Warning(warning)),
                Event::Header => {}
                Event::Starved => break,
                Event::Done => return items,
            }
        }
    }
}
