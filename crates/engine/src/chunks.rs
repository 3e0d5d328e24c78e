//! Turning a source into jobs.
//!
//! Wherever a piece of text holds another header, all before that header is a chunk, for some
//! thread to read and solve. Finding it touches only the end of the piece. What cannot be cut so
//! is read here, piece by piece: a title, a case longer than a piece, the last lines from a slow
//! pipe, and cases that are only being counted.

use std::io;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use dungeon_core::internal::{ReadEvent, Reader};

use crate::Options;
use crate::batch::{Batch, Job, Note, growth};
use crate::pipeline::{BARRIER, Workers};
use crate::source::{Piece, Source};

/// Up to this many chosen cases are read one by one, so that nothing after them is touched.
const FEW_CASES: u64 = 1000;

/// The pieces of a long case are this many chunks for each thread, where that costs no copy.
const LONG_PIECE_CHUNKS: usize = 2;

/// A piece that was copied is still in the cache when a thread gets to it, if it is this short.
const STREAM_PIECE_BYTES: usize = 1 << 20;

/// The result of a case this long takes little memory beside its text.
const LARGE_CASE_BYTES: u64 = 512;

pub(crate) struct Jobs<'a, T> {
    pub(crate) source: Source,
    /// Why the jobs ended early.
    pub(crate) error: Option<io::Error>,
    options: &'a Options,
    workers: &'a Workers,
    reader: Reader,
    /// Where the reader began, where its case began, and the header at which to stop.
    reader_from: u64,
    case_from: u64,
    stop: Option<u64>,
    /// The text at hand, and the offset that it was fetched for.
    piece: Option<(Piece, u64)>,
    /// Whether the reader has read every case so far, so that it knows their numbers.
    has_read_all: bool,
    /// Whether the latest chunk was cut before a case of some size.
    has_large_cases: bool,
    is_done: bool,
    values: PhantomData<T>,
}

impl<'a, T> Jobs<'a, T> {
    pub(crate) fn new(
        source: Source,
        (from, stop): (u64, Option<u64>),
        options: &'a Options,
        workers: &'a Workers,
    ) -> Self {
        let mut reader = Reader::new(options.rules(false));
        if from > 0 {
            reader.restart(from);
        }
        Self {
            source,
            error: None,
            options,
            workers,
            reader,
            reader_from: from,
            case_from: from,
            stop,
            piece: None,
            has_read_all: true,
            has_large_cases: false,
            is_done: false,
            values: PhantomData,
        }
    }

    fn next_job(&mut self) -> io::Result<(Job<T>, usize)> {
        loop {
            let at = self.reader.offset();
            if self.reader.is_at_header() {
                self.case_from = at;
                if self.stop.is_some_and(|stop| at >= stop) || self.is_past_chosen_cases() {
                    self.is_done = true;
                    return Ok(self.hand_over());
                }
            }
            let (piece, fetched_for) = match self.piece.take() {
                Some(piece) => piece,
                None => (self.fetch()?, at),
            };
            if self.reader.is_at_header() && !self.is_counting() {
                if let Some(job) = self.cut_chunk(&piece) {
                    // What follows a chunk has no other header, so it is fetched anew with more.
                    let is_spent = matches!(job.0, Job::Chunk { .. }) && !piece.is_stalled;
                    self.piece = (!is_spent).then_some((piece, fetched_for));
                    return Ok(job);
                }
                if fetched_for < at && !piece.is_stalled {
                    continue;
                }
            }
            let event = self.read_on(&piece);
            let is_stalled = piece.is_stalled;
            self.piece = (!matches!(event, ReadEvent::NeedInput)).then_some((piece, fetched_for));
            if let Some(job) = self.job_for(event, is_stalled) {
                return Ok(job);
            }
        }
    }

    fn fetch(&mut self) -> io::Result<Piece> {
        let (at, chunk) = (self.reader.offset(), self.options.tuning.chunk_bytes);
        self.source.release_before(at.saturating_sub(64 * chunk as u64));
        let threads = || self.workers.pool().map_or(1, |pool| pool.current_num_threads());
        let len =
            match self.source.whole_len().map(|len| self.stop.unwrap_or(len).saturating_sub(at)) {
                None => chunk.min(STREAM_PIECE_BYTES),
                Some(_) if self.is_in_long_case() => LONG_PIECE_CHUNKS * threads() * chunk,
                // Large cases leave few results, so fewer and longer chunks spare this thread work.
                // Towards the end they are short again, so that all threads finish together.
                Some(left)
                    if self.has_large_cases && left / chunk as u64 > 6 * threads() as u64 =>
                {
                    2 * chunk
                }
                Some(_) => chunk,
            };
        let mut piece = self.source.piece(at, len)?;
        if let Some(stop) = self.stop {
            piece.end_at_header(stop);
        }
        Ok(piece)
    }

    /// The cases asked for, as long as the reader knows the numbers of its own.
    fn chosen_cases(&self) -> Option<&RangeInclusive<u64>> {
        self.options.cases.as_ref().filter(|_| self.has_read_all)
    }

    /// Whether the case being read has already proved longer than a chunk.
    fn is_in_long_case(&self) -> bool {
        self.reader.offset() - self.case_from >= self.options.tuning.chunk_bytes as u64
    }

    fn is_past_chosen_cases(&self) -> bool {
        self.chosen_cases().is_some_and(|chosen| self.reader.progress().cases() >= *chosen.end())
    }

    /// Whether the next case is read here because its number matters.
    fn is_counting(&self) -> bool {
        let next = self.reader.progress().cases() + 1;
        self.chosen_cases().is_some_and(|chosen| {
            next < *chosen.start() || chosen.end().saturating_sub(next) < FEW_CASES
        })
    }

    fn cut_chunk(&mut self, piece: &Piece) -> Option<(Job<T>, usize)> {
        let (from, window) = (self.reader.offset(), piece.window());
        let until = if window.is_last { None } else { Some(window.last_header(from + 1)?) };
        if from > self.reader_from {
            return Some(self.hand_over());
        }
        let end = until.unwrap_or(piece.end_offset());
        self.has_large_cases = piece.end_offset() - end >= LARGE_CASE_BYTES;
        self.restart(end);
        self.is_done = until.is_none();
        let text = ((end - from) as usize).min(self.options.tuning.chunk_bytes);
        Some((Job::Chunk { piece: piece.clone(), from, until }, text * growth::<T>()))
    }

    fn hand_over(&mut self) -> (Job<T>, usize) {
        let job = self.pass(Note::HandOver(self.reader.progress()));
        self.restart(self.reader.offset());
        job
    }

    fn restart(&mut self, offset: u64) {
        self.reader.restart(offset);
        (self.reader_from, self.has_read_all) = (offset, false);
    }

    /// Reads on here, or with every thread if the case has proved long.
    fn read_on(&mut self, piece: &Piece) -> ReadEvent {
        let (from, window) = (self.reader.offset(), piece.window());
        let is_long = self.source.whole_len().is_some() && self.is_in_long_case();
        let pool = is_long.then(|| self.workers.pool()).flatten();
        self.reader.set_machine(self.options.machine(pool.is_some()));
        let event = match pool {
            Some(pool) => pool.install(|| self.reader.next(&window)),
            None => self.reader.next(&window),
        };
        if is_long || matches!(event, ReadEvent::NeedInput) {
            // Looking at the edge of this piece may have brought back some of the one before.
            let before = from.saturating_sub(self.options.tuning.chunk_bytes as u64);
            piece.release(before..self.reader.offset());
        }
        event
    }

    fn job_for(&mut self, event: ReadEvent, is_stalled: bool) -> Option<(Job<T>, usize)> {
        let cases = self.reader.progress().cases();
        let is_skipped = self.chosen_cases().is_some_and(|chosen| cases < *chosen.start());
        Some(match event {
            ReadEvent::Case if !is_skipped => {
                let bytes = (self.reader.offset() - self.case_from) as usize;
                let parallel = bytes > self.workers.threshold && self.workers.pool().is_some();
                (
                    Job::Case {
                        dungeon: self.reader.take_dungeon(),
                        before: cases - 1,
                        offset: self.reader.offset(),
                        parallel,
                    },
                    bytes,
                )
            }
            ReadEvent::Fault(fault) => {
                self.is_done = !self.options.keep_going;
                self.pass(Note::Fault(fault))
            }
            ReadEvent::Warning(warning) => self.pass(Note::Warning(warning)),
            ReadEvent::Done => self.end(),
            // Whoever types `0 0 0` expects the program to end. A pipe is read on, so that it gets
            // the same warning as a file would.
            ReadEvent::NeedInput if self.reader.is_terminated() && self.source.is_terminal() => {
                self.end()
            }
            ReadEvent::NeedInput if is_stalled => (self.pass(Note::Waiting).0, BARRIER),
            ReadEvent::NeedInput => (Job::Pass(Batch::new(self.reader.offset())), 0),
            ReadEvent::Case | ReadEvent::Header => return None,
        })
    }

    fn end(&mut self) -> (Job<T>, usize) {
        self.is_done = true;
        self.pass(Note::Done(self.reader.progress()))
    }

    fn pass(&self, note: Note) -> (Job<T>, usize) {
        (Job::Pass(Batch::new(self.reader.offset()).with(note)), 0)
    }
}

impl<T> Iterator for Jobs<'_, T> {
    type Item = (Job<T>, usize);

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        self.next_job().map_err(|error| (self.is_done, self.error) = (true, Some(error))).ok()
    }
}
