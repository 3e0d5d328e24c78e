//! What a worker does with a job, and the batch of results that it gives back.

use std::ops::Range;

use crossbeam_channel::{Receiver, Sender};
use dungeon_core::internal::{Origin, ReadEvent, Reader, configure_solver};
use dungeon_core::{Dungeon, Fault, OutOfMemory, Solver, Warning};

use crate::Options;
use crate::results::Results;
use crate::source::Piece;

/// A fault takes far more memory than its text, so a batch ends after this many parts.
const MOST_PARTS: usize = 1024;

/// A larger grid is not kept for the next case, since its memory matters more than its time.
const MOST_REUSED_CELLS: u64 = 1 << 28;

/// What a worker is given.
pub(crate) enum Job {
    Chunk(Chunk),
    /// A case that has been read already. It has this number among its reader's cases, and its
    /// text has this length and ends at this offset.
    Case {
        dungeon: Dungeon,
        number: u64,
        bytes: usize,
        offset: u64,
        parallel: bool,
    },
    /// No work: the reader has reached this offset, and its note needs a place in the order.
    Note {
        note: Option<Note>,
        offset: u64,
    },
}

/// Whole cases: from the header at `from` to the one at `until`, or to the end of the text.
pub(crate) struct Chunk {
    pub(crate) piece: Piece,
    pub(crate) from: u64,
    pub(crate) until: Option<u64>,
}

impl Chunk {
    pub(crate) fn end(&self) -> u64 {
        self.until.unwrap_or(self.piece.end_offset())
    }
}

/// What came of a job. Lines and cases count from where its reader started.
pub(crate) struct Batch<R> {
    pub(crate) parts: Vec<Part<R>>,
    /// The offset reached.
    pub(crate) offset: u64,
    /// The chunk that was read, if any.
    pub(crate) chunk: Option<Chunk>,
}

/// Any number of sound cases in a row, and what the reader met after them.
pub(crate) struct Part<R> {
    pub(crate) numbers: Range<u64>,
    pub(crate) results: R,
    pub(crate) note: Option<Note>,
}

/// Anything but a sound case.
pub(crate) enum Note {
    Fault(Fault),
    Warning(Warning),
    /// The cases have ended, and other text follows.
    End(End),
    /// The next case did not fit in memory.
    OutOfMemory,
    /// The header at which the chunk was cut is gone, because the file has changed.
    FileChanged,
    /// The input is slow, and nothing more will come for a while.
    Waiting,
    /// The reader has counted this much, and the next part is from one that starts here.
    HandOver(Origin),
    /// The reader has counted this much, and the cases have ended.
    Done {
        progress: Origin,
        is_terminated: bool,
    },
}

/// The warning at the end of the cases, and how many of them there were.
pub(crate) struct End {
    pub(crate) warning: Warning,
    pub(crate) cases: u64,
}

impl Note {
    pub(crate) fn warning(warning: Warning, reader: &Reader) -> Self {
        if warning.is_ignored_text() {
            return Self::End(End { warning, cases: reader.progress().cases() });
        }
        Self::Warning(warning)
    }

    pub(crate) fn done(reader: &Reader) -> Self {
        Self::Done { progress: reader.progress(), is_terminated: reader.is_terminated() }
    }
}

/// What a thread keeps from job to job, and may keep from run to run under the same options.
#[derive(Default)]
pub struct Scratch {
    reader: Option<Reader>,
    solver: Solver,
}

/// What all threads need to do the jobs of a run.
pub(crate) struct Work<'a, R, Task> {
    pub(crate) options: &'a Options,
    /// Appends the results of one case.
    pub(crate) task: Task,
    /// Results that have been delivered and cleared.
    pub(crate) spare: Receiver<R>,
    /// Gives the grid of a long case back to its reader. The system would have to clear new pages,
    /// which in a virtual machine can take longer than reading and solving the case.
    pub(crate) solved: Sender<Dungeon>,
}

impl<R: Results, Task> Work<'_, R, Task>
where
    Task: Fn(&mut Solver, &Dungeon, &mut R) -> Result<(), OutOfMemory>,
{
    pub(crate) fn run(&self, scratch: &mut Scratch, job: Job) -> Batch<R> {
        let (part, offset) = match job {
            Job::Chunk(chunk) => return self.read_chunk(scratch, chunk, u64::MAX),
            Job::Note { note, offset } => {
                (Part { numbers: 0..0, results: R::default(), note }, offset)
            }
            Job::Case { dungeon, number, offset, parallel, .. } => {
                let solver = &mut scratch.solver;
                configure_solver(solver, self.options.search, self.options.machine(parallel));
                let mut part = self.part_from(number);
                part.note = self.add_case(&mut part, solver, &dungeon).err();
                if dungeon.size().cells() <= MOST_REUSED_CELLS {
                    let _dropped_if_one_is_waiting = self.solved.try_send(dungeon);
                }
                (part, offset)
            }
        };
        Batch { parts: vec![part], offset, chunk: None }
    }

    /// Reads and solves a chunk up to case `last`. It stops sooner if it meets many faults.
    pub(crate) fn read_chunk(&self, scratch: &mut Scratch, chunk: Chunk, last: u64) -> Batch<R> {
        let solver = &mut scratch.solver;
        configure_solver(solver, self.options.search, self.options.machine(false));
        let reader = scratch.reader.get_or_insert_with(|| Reader::new(self.options.rules()));
        reader.restart(chunk.from);
        let window = chunk.piece.window();
        let until = chunk.until.unwrap_or(u64::MAX);
        chunk.piece.prefault(chunk.from..chunk.end());

        let mut parts = Vec::new();
        let mut goes_on = true;
        while goes_on {
            let mut part = self.part_from(reader.progress().cases() + 1);
            let until = if parts.len() < MOST_PARTS { until } else { 0 };
            let note = loop {
                if part.numbers.end > last || reader.offset() >= until && reader.is_at_header() {
                    break Note::HandOver(reader.progress());
                }
                match reader.next(&window) {
                    ReadEvent::Case => {
                        if let Err(note) = self.add_case(&mut part, solver, reader.dungeon()) {
                            break note;
                        }
                    }
                    ReadEvent::Header => {}
                    ReadEvent::Fault(fault) => break Note::Fault(fault),
                    ReadEvent::Warning(warning) => break Note::warning(warning, reader),
                    ReadEvent::Done => break Note::done(reader),
                    ReadEvent::NeedInput => break Note::FileChanged,
                }
            };
            goes_on = match note {
                Note::Fault(_) => self.options.resumes(),
                Note::Warning(_) | Note::End(_) => true,
                _ => false,
            };
            parts.push(Part { note: Some(note), ..part });
        }
        chunk.piece.release(chunk.from..reader.offset());
        Batch { parts, offset: reader.offset(), chunk: Some(chunk) }
    }

    fn part_from(&self, number: u64) -> Part<R> {
        let results = self.spare.try_recv().unwrap_or_default();
        Part { numbers: number..number, results, note: None }
    }

    #[inline(always)]
    fn add_case(
        &self,
        part: &mut Part<R>,
        solver: &mut Solver,
        case: &Dungeon,
    ) -> Result<(), Note> {
        (self.task)(solver, case, &mut part.results).map_err(|_| Note::OutOfMemory)?;
        part.numbers.end += 1;
        Ok(())
    }
}

impl<R> Batch<R> {
    /// Whether it has gone past the case with this number.
    pub(crate) fn has_cases_after(&self, number: u64) -> bool {
        self.parts.last().is_some_and(|part| part.numbers.end.saturating_sub(1) > number)
    }

    /// What is left of its chunk, if that did not fit in one batch.
    pub(crate) fn rest(self) -> Option<Chunk> {
        let rest = Chunk { from: self.offset, ..self.chunk? };
        rest.until.is_none_or(|until| rest.from < until).then_some(rest)
    }
}
