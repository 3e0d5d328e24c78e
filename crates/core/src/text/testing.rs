//! All that a reader makes of a text, for the tests and the fuzzer to compare.

use super::{Fault, ReadEvent, Reader, Rules, Warning, Window};
use crate::{Dungeon, bits};

/// One result of reading.
#[derive(Debug, PartialEq)]
pub enum TranscriptItem {
    Case(Dungeon),
    Fault(Fault),
    Warning(Warning),
}

impl Rules {
    /// Reads in windows of `step` bytes that show no more than the margins allow.
    pub fn transcript(self, text: &[u8], step: usize) -> Vec<TranscriptItem> {
        let (mut reader, mut items) = (Reader::new(self), Vec::new());
        loop {
            let at = bits::to_usize(reader.offset());
            let (first, end) =
                (at.saturating_sub(Window::MARGIN), text.len().min(at.saturating_add(step)));
            let shown = &text[first..text.len().min(end + Window::MARGIN)];
            let window = Window {
                text: shown,
                base: first as u64,
                end: end - first,
                is_last: end == text.len(),
            };
            loop {
                match reader.next(&window) {
                    ReadEvent::Case => items.push(TranscriptItem::Case(reader.dungeon().clone())),
                    ReadEvent::Fault(fault) => items.push(TranscriptItem::Fault(fault)),
                    ReadEvent::Warning(warning) => items.push(TranscriptItem::Warning(warning)),
                    ReadEvent::Header => {}
                    ReadEvent::NeedInput => break,
                    ReadEvent::Done => return items,
                }
            }
        }
    }
}
