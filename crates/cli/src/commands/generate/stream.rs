//! Makes cases in parallel, in batches, and writes them in order.
//!
//! Where the file ends is decided as the batches are written, one case at a time, so neither the
//! batches nor the threads leave a trace in it.

use std::io::Write;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use dungeon_core::Solver;
use dungeon_engine::internal::{ordered, thread_count};
use dungeon_generate::{Case, Generator};
use dungeon_judge::internal::write_answer;

use crate::output::Output;
use crate::progress::{Progress, Unit};

const END: &[u8] = b"0 0 0\n";

/// A batch of this much text is still in the processor's cache when it is written.
const BATCH_BYTES: u64 = 256 << 10;

/// Tiny cases cost more than their text. This also covers all that `exhaustive` makes.
const LEAST_CASE_BYTES: u64 = 128;

/// Batches are alike, so a shorter queue than the pipeline's usual one keeps every thread busy.
/// Together with the limit on threads, this keeps the text in flight under 64 MiB.
const QUEUE_SHORTENING: u64 = 8;

/// More threads would only wait for the one that writes.
const MOST_THREADS: usize = 64;

/// A larger case travels as bits, and is turned into text as it is written.
const LARGEST_TEXT: u64 = 4 << 20;

/// Which cases to write, and how.
pub(crate) struct Stream<'a> {
    pub(crate) generator: &'a Generator,
    pub(crate) numbers: RangeInclusive<u64>,
    /// The file ends with the first case that makes it at least this large.
    pub(crate) enough_bytes: Option<u64>,
    pub(crate) threads: usize,
    pub(crate) quiet: bool,
}

#[derive(Default)]
struct Batch {
    text: Vec<u8>,
    /// Stands in for the text. Such a case is alone in its batch.
    large: Option<Case>,
    answers: Vec<u8>,
    /// The bytes of cases and of answers, up to and with each case.
    ends: Vec<(u64, usize)>,
    /// What kept the next case from being made. It counts only if the file gets that far.
    error: Option<anyhow::Error>,
}

/// Why no more batches are wanted: an error, or `None` if the file is large enough.
type Halt = Option<anyhow::Error>;

impl Stream<'_> {
    /// Writes a complete file, and its answers if there is a place for them.
    pub(crate) fn write(
        &self,
        output: &mut Output,
        mut answers: Option<&mut Output>,
    ) -> Result<()> {
        let (unit, total) = match self.enough_bytes {
            Some(bytes) => (Unit::Bytes, bytes),
            None => (Unit::Cases, self.numbers.end() - (self.numbers.start() - 1)),
        };
        let progress = Progress::new(unit, self.quiet);
        let (mut cases, mut bytes) = (0, END.len() as u64);
        let with_answers = answers.is_some();

        // Fresh memory for each batch would cost as much in page faults as the cases do.
        let spare_texts = Mutex::new(Vec::new());
        let spare_texts = || spare_texts.lock().unwrap_or_else(PoisonError::into_inner);

        let mut deliver = |batch: Batch| -> Result<(), Halt> {
            let is_enough = |text| self.enough_bytes.is_some_and(|enough| bytes + text >= enough);
            let last = batch.ends.iter().find(|end| is_enough(end.0));
            let &(text_end, answers_end) = last.or(batch.ends.last()).unwrap_or(&(0, 0));
            let written = match &batch.large {
                Some(case) => case.write_to(output),
                None => output.write_all(&batch.text[..text_end as usize]),
            };
            written.map_err(anyhow::Error::from)?;
            if let Some(answers) = &mut answers {
                answers.write_all(&batch.answers[..answers_end]).map_err(anyhow::Error::from)?;
            }
            if last.is_some() {
                return Err(None);
            }
            (cases, bytes) = (cases + batch.ends.len() as u64, bytes + text_end);
            progress.update(if self.enough_bytes.is_some() { bytes } else { cases }, Some(total));
            spare_texts().push(batch.text);
            batch.error.map_or(Ok(()), |error| Err(Some(error)))
        };
        let work = |solver: &mut Solver, numbers| {
            let mut batch =
                Batch { text: spare_texts().pop().unwrap_or_default(), ..Batch::default() };
            batch.error = self.fill(&mut batch, numbers, with_answers.then_some(solver)).err();
            batch
        };
        let threads = thread_count(self.threads).min(MOST_THREADS);
        let deliver = |batch| deliver(batch).map_or_else(Break, Continue);
        if let Break(Some(error)) = ordered(threads, self.batches(), work, deliver) {
            return Err(error);
        }
        Ok(output.write_all(END)?)
    }

    /// The numbers in each batch, and its weight in the pipeline.
    fn batches(&self) -> impl Iterator<Item = (RangeInclusive<u64>, usize)> {
        let case_bytes = self.most_case_bytes();
        let (count, last) = ((BATCH_BYTES / case_bytes).max(1), *self.numbers.end());
        self.numbers.clone().step_by(count as usize).map(move |first| {
            let count = count.min(last - first + 1);
            let weight = (count * case_bytes).min(LARGEST_TEXT) * QUEUE_SHORTENING;
            (first..=first + (count - 1), weight as usize)
        })
    }

    fn most_case_bytes(&self) -> u64 {
        match self.generator.case_count() {
            Some(_) => LEAST_CASE_BYTES,
            None => self.generator.recipe().sizes.largest().text_len().max(LEAST_CASE_BYTES),
        }
    }

    fn fill(
        &self,
        batch: &mut Batch,
        numbers: RangeInclusive<u64>,
        mut solver: Option<&mut Solver>,
    ) -> Result<()> {
        batch.text.clear();
        let mut bytes = 0;
        for number in numbers {
            let case = self.generator.case(number)?;
            if let Some(solver) = &mut solver {
                write_answer(&mut batch.answers, case.minutes(solver)?);
            }
            bytes += case.size().text_len();
            if bytes > LARGEST_TEXT {
                batch.large = Some(case);
            } else {
                case.write_to(&mut batch.text)?;
            }
            batch.ends.push((bytes, batch.answers.len()));
        }
        Ok(())
    }
}
