//! The jobs that threads take, and the batches of results that they give back.

use std::ops::Range;

use crossbeam_channel::Receiver;
use dungeon_core::internal::{Origin, ReadEvent, Reader, configure_solver};
use dungeon_core::{Dungeon, Fault, OutOfMemory, Solver, Warning};

use crate::Options;
use crate::source::Piece;

/// A fault takes far more memory than its text, so a batch ends after this many.
const MOST_NOTES: usize = 1024;

/// How many times more memory to allow for results than for their text. One that owns memory, like
/// a route or a dungeon, is many times the size of a tiny case.
pub(crate) const fn growth<T>() -> usize {
    if std::mem::needs_drop::<T>() { 16 } else { 1 }
}

pub(crate) enum Job<T> {
    /// Cases to read and solve: from the header at `from` to the one at `until`, or to the end.
    Chunk { piece: Piece, from: u64, until: Option<u64> },
    /// A case that has been read already, up to `offset` and after `before` others by the same reader.
    Case { dungeon: Dungeon, before: u64, offset: u64, parallel: bool },
    /// News that only needs its place in the order.
    Pass(Batch<T>),
}

/// What one reader made of a stretch of text. Lines and cases count from where that reader began.
pub(crate) struct Batch<T> {
    /// The cases before the first of these.
    pub(crate) before: u64,
    pub(crate) values: Vec<T>,
    /// Everything else, each with the number of values that come before it.
    pub(crate) notes: Vec<(usize, Note)>,
    /// The offset reached.
    pub(crate) offset: u64,
    /// The part of a chunk that did not fit in this batch, for whoever takes it to do next.
    pub(crate) rest: Option<Box<Job<T>>>,
}

pub(crate) enum Note {
    Fault(Fault),
    Warning(Warning),
    OutOfMemory,
    /// The header at which a chunk was cut is no longer there.
    Changed,
    /// The input is slow, and nothing more will come for a while.
    Waiting,
    /// The reader has come this far, and another takes over.
    HandOver(Origin),
    /// The reader has come this far, and nothing after that counts.
    Done(Origin),
}

impl<T> Batch<T> {
    pub(crate) fn new(offset: u64) -> Self {
        Self { before: 0, values: Vec::new(), notes: Vec::new(), offset, rest: None }
    }

    pub(crate) fn with(mut self, note: Note) -> Self {
        self.note(note);
        self
    }

    fn note(&mut self, note: Note) {
        self.notes.push((self.values.len(), note));
    }
}

/// What a thread keeps from job to job.
#[derive(Default)]
pub(crate) struct Scratch {
    reader: Option<Reader>,
    solver: Solver,
}

impl Scratch {
    pub(crate) fn work<T>(
        &mut self,
        job: Job<T>,
        options: &Options,
        task: &impl Fn(&mut Solver, &Dungeon) -> Result<T, OutOfMemory>,
        emptied: &Receiver<Vec<T>>,
    ) -> Batch<T> {
        match job {
            Job::Pass(batch) => batch,
            Job::Case { dungeon, before, offset, parallel } => {
                configure_solver(&mut self.solver, options.search, options.machine(parallel));
                let batch = Batch { before, ..Batch::new(offset) };
                match task(&mut self.solver, &dungeon) {
                    Ok(value) => Batch { values: vec![value], ..batch },
                    Err(_) => batch.with(Note::OutOfMemory),
                }
            }
            Job::Chunk { piece, from, until } => {
                configure_solver(&mut self.solver, options.search, options.machine(false));
                piece.prepare(from..until.unwrap_or(piece.end_offset()));
                let values = emptied.try_recv().unwrap_or_default();
                let range = from..until.unwrap_or(u64::MAX);
                let mut batch = self.read_chunk(&piece, range.clone(), options, task, values);
                piece.release(from..batch.offset);
                if matches!(batch.notes.last(), Some((_, Note::HandOver(_))))
                    && batch.offset < range.end
                {
                    batch.rest = Some(Box::new(Job::Chunk { piece, from: batch.offset, until }));
                }
                batch
            }
        }
    }

    fn read_chunk<T>(
        &mut self,
        piece: &Piece,
        Range { start: from, end: until }: Range<u64>,
        options: &Options,
        task: &impl Fn(&mut Solver, &Dungeon) -> Result<T, OutOfMemory>,
        values: Vec<T>,
    ) -> Batch<T> {
        let (rules, window) = (options.rules(false), piece.window());
        let reader = self.reader.get_or_insert_with(|| Reader::new(rules));
        reader.restart(from);
        let mut batch = Batch { values, ..Batch::new(from) };
        let last = loop {
            if (reader.offset() >= until || batch.notes.len() >= MOST_NOTES)
                && reader.is_at_header()
            {
                break Note::HandOver(reader.progress());
            }
            match reader.next(&window) {
                ReadEvent::Case => match task(&mut self.solver, reader.dungeon()) {
                    Ok(value) => batch.values.push(value),
                    Err(_) => break Note::OutOfMemory,
                },
                ReadEvent::Fault(fault) if options.keep_going => batch.note(Note::Fault(fault)),
                ReadEvent::Fault(fault) => break Note::Fault(fault),
                ReadEvent::Warning(warning) => batch.note(Note::Warning(warning)),
                ReadEvent::Header => {}
                ReadEvent::Done => break Note::Done(reader.progress()),
                ReadEvent::NeedInput => break Note::Changed,
            }
        };
        Batch { offset: reader.offset(), ..batch.with(last) }
    }
}
