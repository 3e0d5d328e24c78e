//! The input of a run: cases in the canonical form, with their right answers.
//!
//! A [`Store`] holds the text of some cases, and an index that tells where each of them lies and
//! what its answer is. [`Cases`] is a list of spans in such stores. So dropping or replacing a case
//! copies no text, and works alike on three cases in memory and on a file of a billion.

mod prepare;
mod store;

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use dungeon_core::{AnswerLine, Dungeon, Size};
use serde::Serialize;
pub use store::Bytes;
use store::{Mark, Store};

use crate::error::Error;

/// Cases in a row, with their right answers. A clone shares their text.
#[derive(Clone, Debug, Default)]
pub struct Cases {
    spans: Vec<Span>,
}

/// Cases that follow each other in one store. There is at least one.
#[derive(Clone, Debug)]
struct Span {
    store: Arc<Store>,
    cases: Range<usize>,
    start: Mark,
    end: Mark,
}

/// How much input there is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Amount {
    /// The number of cases.
    pub cases: u64,
    /// Their cells together.
    pub cells: u64,
    /// The length of the file that holds them, with its `0 0 0`.
    pub bytes: u64,
}

impl Cases {
    /// Writes the cases to memory. Each comes with its right answer.
    pub fn new<'a>(solved: impl IntoIterator<Item = (&'a Dungeon, Option<u64>)>) -> Self {
        Self::all_of(Store::in_memory(solved))
    }

    fn all_of(store: Store) -> Self {
        let (cases, end) = (0..store.len, store.end);
        let span = Span { store: Arc::new(store), cases, start: Mark::default(), end };
        Self { spans: if span.cases.is_empty() { Vec::new() } else { vec![span] } }
    }

    /// The number of cases.
    pub fn len(&self) -> usize {
        self.spans.iter().map(|span| span.cases.len()).sum()
    }

    /// Whether there is no case.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The cases, cells and bytes.
    pub fn amount(&self) -> Amount {
        let mut amount = Amount { bytes: Dungeon::END_OF_FILE.len() as u64, ..Amount::default() };
        for span in &self.spans {
            amount.cases += span.cases.len() as u64;
            amount.cells += span.end.cells - span.start.cells;
            amount.bytes += span.end.offset - span.start.offset;
        }
        amount
    }

    /// The cases with these indices, as far as there are such.
    pub fn slice(&self, wanted: Range<usize>) -> Result<Self, Error> {
        let mut spans = Vec::new();
        let mut before = 0;
        for Span { store, cases, .. } in &self.spans {
            let in_store =
                |index: usize| cases.start + index.saturating_sub(before).min(cases.len());
            let part = in_store(wanted.start)..in_store(wanted.end);
            before += cases.len();
            if !part.is_empty() {
                let (start, end) = (store.mark(part.start)?, store.mark(part.end)?);
                spans.push(Span { store: Arc::clone(store), cases: part, start, end });
            }
        }
        Ok(Self { spans })
    }

    /// The same list with `replacement` in place of the cases with these indices.
    pub fn splice(&self, replaced: Range<usize>, replacement: &Self) -> Result<Self, Error> {
        let mut spans = self.slice(0..replaced.start)?.spans;
        spans.extend_from_slice(&replacement.spans);
        spans.extend(self.slice(replaced.end..usize::MAX)?.spans);
        Ok(Self { spans })
    }

    /// Calls `take` with the minutes of each case in turn.
    pub(crate) fn for_each_answer(
        &self,
        mut take: impl FnMut(Option<u64>) -> io::Result<()>,
    ) -> io::Result<()> {
        for span in &self.spans {
            span.store.for_each_answer(span.cases.clone(), &mut take)?;
        }
        Ok(())
    }

    /// The minutes of each case.
    pub fn answers(&self) -> Result<Vec<Option<u64>>, Error> {
        let mut answers = Vec::with_capacity(self.len());
        self.for_each_answer(|minutes| {
            answers.push(minutes);
            Ok(())
        })?;
        Ok(answers)
    }

    /// What a right solver prints.
    pub fn answer_text(&self) -> Result<Vec<u8>, Error> {
        Ok(answer_text(self.answers()?))
    }

    /// The length of that.
    pub fn answer_bytes(&self) -> Result<u64, Error> {
        let mut bytes = 0;
        self.for_each_answer(|minutes| {
            bytes += match minutes {
                Some(minutes) => {
                    "Escaped in  minute(s).\n".len() + minutes.max(1).ilog10() as usize + 1
                }
                None => "Trapped!\n".len(),
            };
            Ok(())
        })?;
        Ok(bytes as u64)
    }

    /// Writes the whole input file. With no case it writes nothing.
    pub fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        for span in &self.spans {
            io::copy(&mut span.store.text.read(span.start.offset..span.end.offset)?, out)?;
        }
        out.write_all(if self.is_empty() { b"" } else { Dungeon::END_OF_FILE })
    }

    /// The whole input file.
    pub fn text(&self) -> Result<Vec<u8>, Error> {
        let mut text = Vec::with_capacity(self.amount().bytes as usize);
        let written = self.write_to(&mut text);
        self.ensure_unchanged()?;
        written?;
        Ok(text)
    }

    /// All the cases, in memory.
    pub fn dungeons(&self) -> Result<Vec<Dungeon>, Error> {
        let text = self.text()?;
        let text = str::from_utf8(&text).expect("the canonical form is ASCII");
        Ok(dungeon_core::parse(text).expect("a store holds sound cases"))
    }

    /// The case with this index, and its minutes.
    pub fn case(&self, index: usize) -> Result<(Dungeon, Option<u64>), Error> {
        let one = self.slice(index..index + 1)?;
        Ok((one.dungeons()?.remove(0), one.answers()?[0]))
    }

    /// The sides of the case with this index. Only its header is read.
    pub fn size(&self, index: usize) -> Result<Size, Error> {
        let span = self.slice(index..index + 1)?.spans.remove(0);
        let size = span.store.size_at(span.start.offset..span.end.offset);
        self.ensure_unchanged()?;
        Ok(size?)
    }

    /// The file that holds just these cases, if there is one.
    pub fn path(&self) -> Option<&Path> {
        match &self.spans[..] {
            [span] if span.cases.len() == span.store.len => span.store.text.path(),
            _ => None,
        }
    }

    /// Whether any of them is one of the cases of `other`, rather than a case made from those.
    pub fn shares_a_case_with(&self, other: &Self) -> bool {
        let is_shared =
            |span: &Span| other.spans.iter().any(|it| Arc::ptr_eq(&it.store, &span.store));
        self.spans.iter().any(is_shared)
    }

    /// Fails if they lie in a file of the user's that is no longer as it was read.
    pub(crate) fn ensure_unchanged(&self) -> Result<(), Error> {
        self.spans.iter().try_for_each(|span| span.store.text.ensure_unchanged())
    }
}

/// A whole input file in the canonical form.
pub fn case_text<'a>(cases: impl IntoIterator<Item = &'a Dungeon>) -> Vec<u8> {
    let mut text = Vec::new();
    for case in cases {
        case.write_to(&mut text).expect("writing to memory cannot fail");
    }
    text.extend_from_slice(Dungeon::END_OF_FILE);
    text
}

/// The whole output that gives these answers.
pub fn answer_text(answers: impl IntoIterator<Item = Option<u64>>) -> Vec<u8> {
    let mut text = Vec::new();
    answers.into_iter().for_each(|minutes| AnswerLine(minutes).append_to(&mut text));
    text
}

#[cfg(test)]
mod tests;
