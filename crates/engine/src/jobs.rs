//! Turning a source into jobs.
//!
//! The source is taken a piece at a time. Each piece is searched at most once, from its end, for a
//! header. All before that header is a chunk, which a worker reads and solves. What cannot be cut
//! so is read on the calling thread: a title, a case longer than a piece, the last lines from a
//! slow pipe, and cases that are only counted.

use std::io;

use crossbeam_channel::Receiver;
use dungeon_core::Dungeon;
use dungeon_core::internal::{ReadEvent, Reader};

use crate::Options;
use crate::batch::{Chunk, Job, Note};
use crate::pipeline::Workers;
use crate::shard::Span;
use crate::source::{Piece, Source};

/// Up to this many chosen cases are read one by one, so that nothing after them is touched.
const FEW_CASES: u64 = 1000;

/// A piece that was copied is still in the cache when a worker gets to it, if it is this short.
const STREAM_PIECE_BYTES: usize = 1 << 20;

/// An iterator over the jobs of a span of text, in order.
pub(crate) struct Jobs<'a> {
    pub(crate) source: Source,
    /// Why the jobs ended early.
    pub(crate) error: Option<io::Error>,
    options: &'a Options,
    workers: &'a Workers,
    span: Span,
    /// Cases that the workers have finished with.
    solved: Receiver<Dungeon>,
    /// Reads what is in no chunk. It always stands where the jobs so far have ended.
    reader: Reader,
    /// Where the reader last started, and began to count lines and cases.
    reader_from: u64,
    /// Where the reader's current case began.
    case_from: u64,
    /// The text that the reader is in.
    piece: Option<Piece>,
    /// The text before this offset has no further place to cut.
    searched_until: u64,
    /// The length of the last chunk.
    chunk_len: u64,
    is_done: bool,
}

impl<'a> Jobs<'a> {
    pub(crate) fn new(
        source: Source,
        span: Span,
        options: &'a Options,
        workers: &'a Workers,
        solved: Receiver<Dungeon>,
    ) -> Self {
        let mut reader = Reader::new(options.rules());
        if span.from > 0 {
            reader.restart(span.from);
        }
        Self {
            source,
            error: None,
            options,
            workers,
            span,
            solved,
            reader,
            reader_from: span.from,
            case_from: span.from,
            piece: None,
            searched_until: span.from,
            chunk_len: 0,
            is_done: false,
        }
    }

    fn next_job(&mut self) -> io::Result<Job> {
        loop {
            if self.reader.is_at_header() {
                let here = self.reader.offset();
                self.case_from = here;
                if self.span.until.is_some_and(|until| here >= until) || self.is_past_chosen() {
                    self.is_done = true;
                    return Ok(self.hand_over());
                }
                if here >= self.searched_until && !self.is_counting() {
                    if here > self.reader_from {
                        return Ok(self.hand_over());
                    }
                    if let Some(chunk) = self.cut_chunk()? {
                        return Ok(Job::Chunk(chunk));
                    }
                }
            }
            if let Some(job) = self.read_on()? {
                return Ok(job);
            }
        }
    }

    /// Cuts off the text up to a late header of a piece that begins here, if it has one.
    fn cut_chunk(&mut self) -> io::Result<Option<Chunk>> {
        let from = self.reader.offset();
        // Fetching more from a slow input would hold back the answers to the text at hand.
        let piece = match self.piece.take() {
            Some(piece) if piece.is_stalled => piece,
            _ => self.fetch()?,
        };
        if piece.window().is_last {
            self.is_done = true;
            return Ok(Some(Chunk { piece, from, until: None }));
        }
        // Cases of one size give chunks of one length, which spares a search of the last case.
        let guess = from + self.chunk_len;
        let is_right =
            2 * self.chunk_len > piece.end_offset() - from && piece.window().has_header_at(guess);
        let header = if is_right { Some(guess) } else { piece.window().last_header_after(from) };
        if header.is_none() || piece.is_stalled {
            self.searched_until = piece.end_offset();
            self.piece = Some(piece.clone());
        }
        Ok(header.map(|until| {
            self.restart_reader(until);
            self.chunk_len = until - from;
            Chunk { piece, from, until: Some(until) }
        }))
    }

    /// Reports what the reader has counted, and has it count afresh from here.
    fn hand_over(&mut self) -> Job {
        let job = self.note(Some(Note::HandOver(self.reader.progress())));
        self.restart_reader(self.reader.offset());
        job
    }

    fn restart_reader(&mut self, offset: u64) {
        self.reader.restart(offset);
        self.reader_from = offset;
        self.case_from = offset;
    }

    /// Reads up to the reader's next event: with every thread, if the case has proved long.
    fn read_on(&mut self) -> io::Result<Option<Job>> {
        let piece = self.piece.take().map_or_else(|| self.fetch(), Ok)?;
        let from = self.reader.offset();
        let is_long = self.is_in_long_case();
        let pool = is_long.then(|| self.workers.pool()).flatten();
        self.reader.set_machine(self.options.machine(pool.is_some()));
        let event = match pool {
            Some(pool) => pool.install(|| self.reader.next(&piece.window())),
            None => self.reader.next(&piece.window()),
        };
        let is_used_up = matches!(event, ReadEvent::NeedInput);
        if is_long || is_used_up {
            // Looking at the edge of this piece may have mapped some of the one before again.
            let before = from.saturating_sub(self.options.tuning.chunk_bytes as u64);
            piece.release(before..self.reader.offset());
        }
        let job = self.job_for(event, piece.is_stalled);
        self.piece = (!is_used_up).then_some(piece);
        Ok(job)
    }

    fn job_for(&mut self, event: ReadEvent, is_stalled: bool) -> Option<Job> {
        // Whoever types `0 0 0` expects the program to end. A pipe is read on, so that it gets the
        // same warning as a file would.
        let is_typed_end = self.reader.is_terminated() && self.source.is_terminal();
        let note = match event {
            ReadEvent::Case => return self.take_case(),
            ReadEvent::Header => return None,
            ReadEvent::NeedInput if !is_typed_end => is_stalled.then_some(Note::Waiting),
            ReadEvent::NeedInput | ReadEvent::Done => {
                self.is_done = true;
                Some(Note::done(&self.reader))
            }
            ReadEvent::Fault(fault) => {
                self.is_done = !self.options.resumes();
                Some(Note::Fault(fault))
            }
            ReadEvent::Warning(warning) => Some(Note::warning(warning, &self.reader)),
        };
        Some(self.note(note))
    }

    fn note(&self, note: Option<Note>) -> Job {
        Job::Note { note, offset: self.reader.offset() }
    }

    /// The case just read, unless it is not chosen.
    fn take_case(&mut self) -> Option<Job> {
        if self.cases_so_far().is_some_and(|number| !self.options.is_chosen(number)) {
            return None;
        }
        let offset = self.reader.offset();
        let bytes = (offset - self.case_from) as usize;
        Some(Job::Case {
            number: self.reader.progress().cases(),
            dungeon: self.reader.take_dungeon(self.solved.try_recv().ok()),
            bytes,
            offset,
            parallel: bytes > self.workers.threshold && self.workers.pool().is_some(),
        })
    }

    /// The next piece, which begins at the reader.
    fn fetch(&mut self) -> io::Result<Piece> {
        let here = self.reader.offset();
        let chunk_bytes = self.options.tuning.chunk_bytes;
        self.source.release_before(here.saturating_sub(64 * chunk_bytes as u64));
        let len = if self.is_in_long_case() {
            2 * chunk_bytes * self.workers.count()
        } else if self.source.is_whole() {
            chunk_bytes
        } else {
            chunk_bytes.min(STREAM_PIECE_BYTES)
        };
        let mut piece = self.source.piece(here, len)?;
        if let Some(until) = self.span.until {
            piece.end_at_header(until);
        }
        Ok(piece)
    }

    /// Whether the case has proved longer than a chunk, in a text whose pieces cost no copy.
    fn is_in_long_case(&self) -> bool {
        let read = self.reader.offset() - self.case_from;
        self.source.is_whole() && read >= self.options.tuning.chunk_bytes as u64
    }

    /// The number of cases before the reader, as long as it has read them all itself.
    fn cases_so_far(&self) -> Option<u64> {
        (self.reader_from == self.span.from).then(|| self.reader.progress().cases())
    }

    fn is_past_chosen(&self) -> bool {
        self.cases_so_far().is_some_and(|cases| cases >= *self.options.chosen().end())
    }

    /// Whether the next case is read here because its number matters.
    fn is_counting(&self) -> bool {
        let (first, last) = self.options.chosen().into_inner();
        self.cases_so_far().is_some_and(|cases| cases + 1 < first || last - cases <= FEW_CASES)
    }
}

impl Iterator for Jobs<'_> {
    type Item = Job;

    fn next(&mut self) -> Option<Job> {
        if self.is_done {
            return None;
        }
        match self.next_job() {
            Ok(job) => Some(job),
            Err(error) => {
                self.is_done = true;
                self.error = Some(error);
                None
            }
        }
    }
}
