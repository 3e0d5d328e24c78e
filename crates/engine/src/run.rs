//! One run: the input is cut into jobs, workers turn them into batches, and a tally takes those.

use std::ops::ControlFlow::{self, Break, Continue};

use dungeon_core::internal::Origin;
use dungeon_core::{Dungeon, OutOfMemory, Solver};

use crate::batch::{Batch, Job, Note, Scratch, Work};
use crate::jobs::Jobs;
use crate::pipeline::{BARRIER, WORTH_THREADS, Workers};
use crate::shard::Span;
use crate::tally::{Halt, Tally};
use crate::{Error, Event, Input, Options, Summary};

const SPARE_VECTORS: usize = 64;

/// Like [`solve`](crate::solve), with any task for each case, and a sink that can stop the run.
pub fn map_cases<T: Send, B>(
    input: Input,
    options: &Options,
    task: impl Fn(&mut Solver, &Dungeon) -> Result<T, OutOfMemory> + Sync,
    mut sink: impl FnMut(Event<T>) -> ControlFlow<B>,
) -> Result<ControlFlow<B, Summary>, Error> {
    collect_cases(
        input,
        options,
        #[inline(always)]
        |solver, dungeon, values| task(solver, dungeon).map(|value| values.push(value)),
        |event| match event.into_case() {
            Ok((first, values)) => (first..)
                .zip(values.drain(..))
                .try_for_each(|(number, value)| sink(Event::Case { number, value })),
            Err(other) => sink(other),
        },
    )
}

/// Like [`map_cases`], but the task appends any number of results for a case, such as the bytes of
/// a line. An [`Event::Case`] has the results of many cases in a row, and the first one's number.
pub fn collect_cases<T: Send, B>(
    input: Input,
    options: &Options,
    task: impl Fn(&mut Solver, &Dungeon, &mut Vec<T>) -> Result<(), OutOfMemory> + Sync,
    mut sink: impl FnMut(Event<&mut Vec<T>>) -> ControlFlow<B>,
) -> Result<ControlFlow<B, Summary>, Error> {
    let workers = Workers::new(options.threads, WORTH_THREADS.min(options.tuning.chunk_bytes));
    let opened = input.start(options).map_err(Error::Read)?;
    let (span, origin) = match options.shard {
        None => (Span::ALL, Origin::BEGINNING),
        Some(_) if options.cases.is_some() => {
            return Err(Error::Unshardable("a shard does not know the numbers of its cases"));
        }
        Some(shard) => {
            let text = opened.seekable().map_err(Error::Unshardable)?;
            let Some(span) = shard.locate(text, options).map_err(Error::Read)? else {
                return Ok(Continue(Summary::default()));
            };
            (span, Origin::unknown(span.from))
        }
    };
    let total = opened.seekable().ok().map(|text| span.bytes_of(text.len()));
    let source = opened.into_source(span.from).map_err(Error::Read)?;

    // Results that own memory, like routes and dungeons, are many times the size of tiny cases.
    let growth = if std::mem::needs_drop::<T>() { 16 } else { 1 };
    let options = &options.for_text_of(total.unwrap_or(0), growth);
    let mut jobs = Jobs::new(source, span, options, &workers);
    let (recycle, spare) = crossbeam_channel::bounded(SPARE_VECTORS);
    let work = Work { options, task, spare };
    let mut tally = Tally {
        options,
        sink: &mut sink,
        recycle,
        origin,
        from: span.from,
        total,
        warned: Vec::new(),
        summary: Summary::default(),
    };
    let mut own_scratch = Scratch::default();
    let deliver = |mut batch: Batch<T>| loop {
        // A worker does not know the numbers of its cases, so it may have solved too many.
        let last = options.chosen().end().saturating_sub(tally.origin.cases());
        if batch.has_cases_after(last)
            && let Some(chunk) = batch.chunk.take()
        {
            batch = work.read_chunk(&mut own_scratch, chunk, last);
        }
        tally.deliver(&mut batch)?;
        let Some(rest) = batch.rest() else { return Continue(()) };
        batch = work.read_chunk(&mut own_scratch, rest, u64::MAX);
    };
    let weighed = jobs.by_ref().map(|job| weigh(job, growth));
    let flow = workers.run(weighed, |scratch, job| work.run(scratch, job), deliver);

    match flow {
        Continue(()) => jobs.error.map_or(Ok(()), Err).map_err(Error::Read)?,
        Break(Halt::Sink(reason)) => return Ok(Break(reason)),
        Break(Halt::Error(error)) => return Err(error),
        Break(Halt::LastChosen) => jobs.source.verify(jobs.error).map_err(Error::Read)?,
        Break(Halt::Done) if span.until.is_some() => {
            return Err(Error::Unshardable(
                "there are cases after a '0 0 0', which a whole run ignores and later shards would answer",
            ));
        }
        Break(Halt::Done) => {
            jobs.source.verify(jobs.error).map_err(Error::Read)?;
            options.ensure_chosen_among(tally.origin.cases())?;
        }
    }
    Ok(Continue(tally.summary))
}

/// A job with its weight in the pipeline.
fn weigh(job: Job, growth: usize) -> (Job, usize) {
    let weight = match &job {
        Job::Chunk(chunk) => (chunk.piece.end_offset() - chunk.from) as usize * growth,
        Job::Case { bytes, .. } => *bytes,
        Job::Note { note: Some(Note::Waiting), .. } => BARRIER,
        Job::Note { .. } => 0,
    };
    (job, weight)
}
