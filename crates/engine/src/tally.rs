//! Taking batches in order, to give the events that reading from the start would.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

use crossbeam_channel::Sender;
use dungeon_core::Warning;
use dungeon_core::internal::Origin;

use crate::batch::{Batch, End, Note};
use crate::results::Results;
use crate::{Error, Event, Options, Summary};

/// Why no more batches are wanted.
pub(crate) enum Halt<B> {
    /// The cases have ended.
    Done,
    /// The last of the chosen cases has been delivered.
    LastChosen,
    /// The sink has stopped the run.
    Sink(B),
    Error(Error),
}

/// Gives the batches their true case and line numbers, and passes them to the sink.
pub(crate) struct Tally<'a, R, B> {
    pub(crate) options: &'a Options,
    pub(crate) sink: &'a mut dyn FnMut(Event<&mut R>) -> ControlFlow<B>,
    /// Takes the results back to the workers.
    pub(crate) recycle: Sender<R>,
    /// Where the reader of the next batch started.
    pub(crate) origin: Origin,
    /// The offset at which the run began, and the bytes that it has to read if that is known.
    pub(crate) from: u64,
    pub(crate) total: Option<u64>,
    pub(crate) warned: Vec<Warning>,
    pub(crate) summary: Summary,
    /// Set while the text after the cases is searched for another.
    pub(crate) end: Option<End>,
}

impl<R: Results, B> Tally<'_, R, B> {
    pub(crate) fn deliver(&mut self, batch: &mut Batch<R>) -> ControlFlow<Halt<B>> {
        self.summary.bytes = batch.offset - self.from;
        for mut part in batch.parts.drain(..) {
            if !part.numbers.is_empty() {
                if let Some(end) = &self.end {
                    return Break(Halt::Error(Error::CasesAfterEnd(end.warning.place())));
                }
                let number = self.origin.cases() + part.numbers.start;
                self.summary.cases += part.numbers.end - part.numbers.start;
                self.send(Event::Case { number, value: &mut part.results })?;
                self.halt_after(self.origin.cases() + part.numbers.end - 1)?;
                part.results.clear();
                let _ = self.recycle.try_send(part.results);
            }
            if let Some(note) = part.note {
                self.deliver_note(note, self.origin.cases() + part.numbers.end)?;
            }
        }
        self.send(Event::Progress { done: self.summary.bytes, total: self.total })
    }

    fn deliver_note(&mut self, note: Note, next_case: u64) -> ControlFlow<Halt<B>> {
        let fail = |error| Break(Halt::Error(error));
        match note {
            Note::Fault(fault) if self.end.is_some() && !fault.is_out_of_memory() => Continue(()),
            Note::Warning(_) | Note::End(_) if self.end.is_some() => Continue(()),
            Note::End(End { mut warning, cases }) => {
                self.origin.settle_warning(&mut warning);
                self.end = Some(End { warning, cases: self.origin.cases() + cases });
                Continue(())
            }
            Note::Fault(mut fault) => {
                self.origin.settle_fault(&mut fault);
                let case = fault.case();
                if fault.is_out_of_memory() {
                    return fail(Error::OutOfMemory { case });
                }
                if !self.options.keep_going {
                    return fail(Error::Fault(fault));
                }
                if self.options.is_chosen(case) {
                    self.summary.invalid += 1;
                    self.send(Event::Invalid(fault))?;
                }
                self.halt_after(case)
            }
            Note::Warning(mut warning) => {
                if self.warned.iter().any(|earlier| earlier.is_same_kind(&warning)) {
                    return Continue(());
                }
                self.origin.settle_warning(&mut warning);
                self.warned.push(warning.clone());
                self.send(Event::Warning(warning))
            }
            Note::OutOfMemory => fail(Error::OutOfMemory { case: next_case }),
            Note::FileChanged => {
                fail(Error::Read(io::Error::other("the file changed while it was being read")))
            }
            Note::Waiting => self.send(Event::Waiting),
            Note::HandOver(progress) => {
                self.origin.advance(progress);
                Continue(())
            }
            Note::Done { progress, is_terminated } => {
                self.origin.advance(progress);
                self.summary.is_unterminated = !is_terminated && self.end.is_none();
                if let Some(end) = &self.end {
                    self.send(Event::Warning(end.warning.clone()))?;
                }
                Break(Halt::Done)
            }
        }
    }

    /// How many cases there have been, sound or not.
    pub(crate) fn cases(&self) -> u64 {
        self.end.as_ref().map_or(self.origin.cases(), |end| end.cases)
    }

    fn halt_after(&self, case: u64) -> ControlFlow<Halt<B>> {
        if case == *self.options.chosen().end() { Break(Halt::LastChosen) } else { Continue(()) }
    }

    fn send(&mut self, event: Event<&mut R>) -> ControlFlow<Halt<B>> {
        (self.sink)(event).map_break(Halt::Sink)
    }
}
