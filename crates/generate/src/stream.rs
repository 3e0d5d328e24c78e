//! Generates cases in parallel, in batches, and writes them in order.
//!
//! Where the file ends is decided as the batches are written, and the last of them is made again
//! up to there. So neither the batches nor the threads leave a trace in the file.

use std::borrow::Cow;
use std::io::{self, Write};
use std::mem;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use dungeon_core::{AnswerLine, Dungeon, Solver};
use dungeon_engine::internal::{CaseText, Results, ordered, thread_count};

use crate::{Case, Error, Generator};

/// A batch of about this much text is still in the processor's cache when it is written.
const BATCH_BYTES: u64 = 256 << 10;

/// Tiny cases cost more than their text. This also covers all that `exhaustive` makes.
const LEAST_CASE_BYTES: u64 = 128;

/// Batches are alike, so a shorter queue than the pipeline's usual one keeps every thread busy. It
/// also leaves room for a batch whose cases all have the longest sides.
const QUEUE_SHORTENING: u64 = 8;

/// More threads would only wait for the one that writes.
const MOST_THREADS: usize = 64;

/// Why a file was not completed.
#[derive(Debug, thiserror::Error)]
pub enum StreamError {
    /// A case could not be made.
    #[error(transparent)]
    Generate(#[from] Error),
    /// The cases or the answers could not be written.
    #[error(transparent)]
    Write(#[from] io::Error),
}

/// Which cases of a generator to write.
pub struct CaseStream<'a> {
    /// What makes them.
    pub generator: &'a Generator,
    /// Their numbers.
    pub numbers: &'a [RangeInclusive<u64>],
    /// The file ends with the first case that makes it at least this large.
    pub enough_bytes: Option<u64>,
    /// 0 means one for each core.
    pub threads: usize,
}

#[derive(Default)]
struct CaseBatch {
    text: CaseText,
    answers: Vec<u8>,
    cases: u64,
    bytes: u64,
    /// What kept the next case from being made. It counts only if the file gets that far.
    error: Option<Error>,
}

impl CaseStream<'_> {
    /// Writes a complete file, and its answers if there is a place for them. `progress` is told the
    /// cases and the bytes so far.
    pub fn write(
        &self,
        output: &mut impl Write,
        mut answers: Option<&mut dyn Write>,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<(), StreamError> {
        // Fresh memory for each batch would cost as much in page faults as the cases do.
        let spare_texts = Mutex::new(Vec::new());
        let spare_texts = || spare_texts.lock().unwrap_or_else(PoisonError::into_inner);
        let with_answers = answers.is_some();
        let make = |solver: &mut Solver, numbers, room| {
            let text = spare_texts().pop().unwrap_or_default();
            let mut batch = CaseBatch { text, ..CaseBatch::default() };
            batch.error =
                self.fill(&mut batch, numbers, room, with_answers.then_some(solver)).err();
            batch
        };

        let mut cases = 0;
        let mut bytes = Dungeon::END_OF_FILE.len() as u64;
        let mut deliver = |mut batch: CaseBatch, numbers| -> Result<ControlFlow<()>, StreamError> {
            let room = self.enough_bytes.unwrap_or(u64::MAX).saturating_sub(bytes).max(1);
            if batch.bytes >= room && batch.cases > 1 {
                batch = make(&mut Solver::new(), numbers, room);
            }
            batch.text.write_to(output)?;
            if let Some(answers) = &mut answers {
                answers.write_all(&batch.answers)?;
            }
            (cases, bytes) = (cases + batch.cases, bytes + batch.bytes);
            progress(cases, bytes);
            batch.text.clear();
            spare_texts().push(batch.text);
            match batch.error {
                _ if batch.bytes >= room => Ok(Break(())),
                Some(error) => Err(error.into()),
                None => Ok(Continue(())),
            }
        };
        let flow = ordered(
            thread_count(self.threads).min(MOST_THREADS),
            self.batches(),
            |solver, numbers| (make(solver, numbers.clone(), u64::MAX), numbers),
            |(batch, numbers)| match deliver(batch, numbers) {
                Ok(flow) => flow.map_break(Ok),
                Err(error) => Break(Err(error)),
            },
        );
        flow.break_value().transpose()?;
        Ok(output.write_all(Dungeon::END_OF_FILE)?)
    }

    /// The numbers in each batch, and its weight in the pipeline.
    fn batches(&self) -> impl Iterator<Item = (RangeInclusive<u64>, usize)> {
        let case_bytes = match self.generator.case_count() {
            Some(_) => LEAST_CASE_BYTES,
            None => self.generator.recipe().sizes.middle().text_len().max(LEAST_CASE_BYTES),
        };
        let count = (BATCH_BYTES / case_bytes).max(1);
        self.numbers.iter().flat_map(move |numbers| {
            numbers.clone().step_by(count as usize).map(move |first| {
                let count = count.min(numbers.end() - first + 1);
                let weight = (count * case_bytes).min(CaseText::MOST_CELLS) * QUEUE_SHORTENING;
                (first..=first + (count - 1), weight as usize)
            })
        })
    }

    /// Adds these cases, up to the first that brings the batch to `room` bytes.
    fn fill(
        &self,
        batch: &mut CaseBatch,
        numbers: RangeInclusive<u64>,
        room: u64,
        mut solver: Option<&mut Solver>,
    ) -> Result<(), Error> {
        let mut case = Case::blank();
        for number in numbers {
            self.generator.make(number, &mut case)?;
            let size = case.size();
            if let Some(solver) = &mut solver {
                AnswerLine(case.minutes(solver)?).append_to(&mut batch.answers);
            }
            // A huge case stays a grid, and a copy would double its memory.
            let dungeon = if size.cells() > CaseText::MOST_CELLS {
                Cow::Owned(mem::replace(&mut case.dungeon, Dungeon::blank()))
            } else {
                Cow::Borrowed(&case.dungeon)
            };
            batch.text.push(dungeon).map_err(|_| Error::OutOfMemory { size })?;
            (batch.cases, batch.bytes) = (batch.cases + 1, batch.bytes + size.text_len());
            if batch.bytes >= room {
                break;
            }
        }
        Ok(())
    }
}
