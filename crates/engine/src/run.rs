//! One run: jobs go out, and their batches are settled in order, as reading from the start would.

use std::io;

use dungeon_core::internal::Origin;
use dungeon_core::{Dungeon, OutOfMemory, Solver, Warning};

use crate::batch::{Batch, Note, Scratch, growth};
use crate::chunks::Jobs;
use crate::pipeline::{WORTH_THREADS, Workers};
use crate::{Error, Event, Input, Options, Summary};

const RECYCLED_VECTORS: usize = 64;

/// Like [`solve`](crate::solve), with any task for each case.
pub fn map_cases<T: Send>(
    input: Input,
    options: &Options,
    task: impl Fn(&mut Solver, &Dungeon) -> Result<T, OutOfMemory> + Sync,
    sink: impl FnMut(Event<T>) -> io::Result<()>,
) -> Result<Summary, Error> {
    let opened = input.start(options).map_err(Error::Read)?;
    let (from, stop) = match options.shard {
        None => (0, None),
        Some(_) if options.cases.is_some() => {
            return Err(Error::Unshardable("a shard does not know the numbers of its cases"));
        }
        Some(shard) => {
            let text = opened.seekable().map_err(Error::Unshardable)?;
            let Some(span) = shard.locate(text, options).map_err(Error::Read)? else {
                return Ok(Summary::default());
            };
            span
        }
    };
    let total = opened.seekable().ok().map(|text| stop.unwrap_or(text.len()).saturating_sub(from));
    let options = &options.for_text_of(total.unwrap_or(0), growth::<T>());
    let origin = if options.shard.is_some() { Origin::unknown(from) } else { Origin::BEGINNING };
    let mut tally = Tally {
        options,
        sink,
        origin,
        from,
        total,
        warned: Vec::new(),
        summary: Summary::default(),
    };

    let workers = Workers::new(options.threads, WORTH_THREADS.min(options.tuning.chunk_bytes));
    let mut jobs =
        Jobs::new(opened.into_source(from).map_err(Error::Read)?, (from, stop), options, &workers);
    // Vectors of results go back to the threads, which spares the faults of fresh pages.
    let (recycle, emptied) = crossbeam_channel::bounded(RECYCLED_VECTORS);
    let work = |scratch: &mut Scratch, job| scratch.work(job, options, &task, &emptied);
    let mut own_scratch = Scratch::default();
    let deliver = |mut batch: Batch<T>| loop {
        tally.settle(&mut batch)?;
        if batch.values.capacity() > 1 {
            let _ = recycle.try_send(batch.values);
        }
        match batch.rest {
            Some(rest) => batch = work(&mut own_scratch, *rest),
            None => return Ok(()),
        }
    };
    match workers.run(&mut jobs, work, deliver) {
        Ok(()) => jobs.error.map_or(Ok(tally.summary), |error| Err(Error::Read(error))),
        Err(Halt::Error(error)) => Err(error),
        Err(Halt::Enough) => {
            jobs.source.verify(jobs.error).map(|()| tally.summary).map_err(Error::Read)
        }
        Err(Halt::Done) if stop.is_some() => Err(Error::Unshardable(
            "there are cases after a '0 0 0', which a whole run ignores and later shards would answer",
        )),
        Err(Halt::Done) => {
            jobs.source.verify(jobs.error).map_err(Error::Read)?;
            let found = tally.origin.cases();
            match options.cases.as_ref().filter(|chosen| found < *chosen.end()) {
                Some(chosen) => {
                    Err(Error::NoSuchCase { wanted: (found + 1).max(*chosen.start()), found })
                }
                None => Ok(tally.summary),
            }
        }
    }
}

/// Why no more batches are wanted.
enum Halt {
    /// The cases have ended.
    Done,
    /// The last chosen case has been delivered.
    Enough,
    Error(Error),
}

/// Gives the batches their true case and line numbers, and passes them to the sink.
struct Tally<'a, Sink> {
    options: &'a Options,
    sink: Sink,
    /// Where the reader of the next batch began.
    origin: Origin,
    from: u64,
    total: Option<u64>,
    warned: Vec<Warning>,
    summary: Summary,
}

impl<Sink> Tally<'_, Sink> {
    fn settle<T>(&mut self, batch: &mut Batch<T>) -> Result<(), Halt>
    where
        Sink: FnMut(Event<T>) -> io::Result<()>,
    {
        self.summary.bytes = batch.offset - self.from;
        let last = self.options.cases.as_ref().map_or(u64::MAX, |chosen| *chosen.end());
        let mut number = self.origin.cases() + batch.before;
        let (count, mut values) = (batch.values.len(), batch.values.drain(..));
        let notes = batch.notes.drain(..).map(|(after, note)| (after, Some(note)));
        for (after, note) in notes.chain([(count, None)]) {
            let due = after - (count - values.len());
            for value in values.by_ref().take(due) {
                number += 1;
                self.summary.cases += 1;
                self.send(Event::Case { number, value })?;
                if number == last {
                    return Err(Halt::Enough);
                }
            }
            if let Some(note) = note {
                self.settle_note(note, &mut number)?;
                if number == last {
                    return Err(Halt::Enough);
                }
            }
        }
        self.send(Event::Progress { done: self.summary.bytes, total: self.total })
    }

    /// `number` is that of the latest case.
    fn settle_note<T>(&mut self, note: Note, number: &mut u64) -> Result<(), Halt>
    where
        Sink: FnMut(Event<T>) -> io::Result<()>,
    {
        match note {
            Note::Fault(mut fault) => {
                self.origin.settle_fault(&mut fault);
                *number = fault.case();
                if fault.is_out_of_memory() {
                    return Err(Halt::Error(Error::OutOfMemory { case: *number }));
                }
                if !self.options.keep_going {
                    return Err(Halt::Error(Error::Fault(fault)));
                }
                if self.options.cases.as_ref().is_none_or(|chosen| chosen.contains(number)) {
                    self.summary.invalid += 1;
                    self.send(Event::Invalid(fault))?;
                }
            }
            Note::Warning(mut warning) => {
                if !self.warned.iter().any(|earlier| earlier.is_same_kind(&warning)) {
                    self.origin.settle_warning(&mut warning);
                    self.warned.push(warning.clone());
                    self.send(Event::Warning(warning))?;
                }
            }
            Note::OutOfMemory => return Err(Halt::Error(Error::OutOfMemory { case: *number + 1 })),
            Note::Changed => {
                let error = io::Error::other("the file changed while it was being read");
                return Err(Halt::Error(Error::Read(error)));
            }
            Note::Waiting => self.send(Event::Waiting)?,
            Note::HandOver(progress) => self.origin.advance(progress),
            Note::Done(progress) => {
                self.origin.advance(progress);
                return Err(Halt::Done);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn send<T>(&mut self, event: Event<T>) -> Result<(), Halt>
    where
        Sink: FnMut(Event<T>) -> io::Result<()>,
    {
        (self.sink)(event).map_err(|error| Halt::Error(Error::Sink(error)))
    }
}
