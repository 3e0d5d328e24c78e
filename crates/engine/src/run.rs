//! One run: the input is cut into jobs, workers turn them into batches, and a tally takes those.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use dungeon_core::internal::Origin;
use dungeon_core::{Dungeon, OutOfMemory, Solver};

use crate::batch::{Batch, Job, Note, Scratch, Work};
use crate::jobs::Jobs;
use crate::pipeline::{BARRIER, WORTH_THREADS, Workers};
use crate::results::Results;
use crate::shard::Span;
use crate::source::{Seekable, Source};
use crate::tally::{Halt, Tally};
use crate::{Error, Event, Input, Options, Summary};

const SPARE_RESULTS: usize = 64;

/// Damage to a stream often spoils a case before any checksum shows it. So this much more of it is
/// unpacked after a fault, to name the true cause. An endless one still ends soon.
const DAMAGE_SEARCH_BYTES: u64 = 256 << 20;

/// Like [`map_cases`](crate::map_cases), but the task adds each case to the results of its job,
/// such as some lines of text. An [`Event::Case`] has the results of many cases in a row, and the
/// first one's number. The sink can stop the run.
pub fn collect_cases<R: Results, B>(
    input: Input,
    options: &Options,
    scratch: &mut Scratch,
    task: impl Fn(&mut Solver, &Dungeon, &mut R) -> Result<(), OutOfMemory> + Sync,
    mut sink: impl FnMut(Event<&mut R>) -> ControlFlow<B>,
) -> Result<ControlFlow<B, Summary>, Error> {
    let threshold = WORTH_THREADS.min(options.tuning.chunk_bytes);
    let workers = Arc::new(Workers::new(options.threads, threshold));
    let opened = input.start(options, &workers).map_err(Error::Read)?;
    if !options.tuning.unpacks && opened.is_packed_stream() {
        return Err(Error::Compressed);
    }
    let Some(span) = Span::of(&opened, options)? else {
        return options.ensure_chosen_among(0).map(|()| Continue(Summary::default()));
    };
    let origin = match opened.seekable() {
        _ if options.shard.is_none() => Origin::BEGINNING,
        _ if !options.tuning.counts_earlier_shards => Origin::unknown(span.from),
        Ok(text) if span.from > 0 => {
            let progress = |done, total| sink(Event::Progress { done, total });
            match count_before(text, span.from, options, &workers, progress)? {
                Continue(counted) => counted,
                Break(reason) => return Ok(Break(reason)),
            }
        }
        _ => Origin::BEGINNING,
    };
    let total = opened.seekable().ok().map(|text| span.bytes_of(text.len()));
    let source = opened.into_source(span.from).map_err(Error::Read)?;
    let part = Reading { source, span, origin, total };
    Ok(part.run(options, &workers, scratch, task, sink)?.map_continue(|(summary, _)| summary))
}

/// The cases and lines before the header at `offset`. Their faults are for other shards to report.
fn count_before<B>(
    text: &Seekable,
    offset: u64,
    options: &Options,
    workers: &Workers,
    mut progress: impl FnMut(u64, Option<u64>) -> ControlFlow<B>,
) -> Result<ControlFlow<B, Origin>, Error> {
    let earlier = Reading {
        source: text.source_at(0).map_err(Error::Read)?,
        span: Span { from: 0, until: Some(offset) },
        origin: Origin::BEGINNING,
        total: Some(offset),
    };
    let mut options =
        Options { keep_going: true, cases: None, earlier_cases: Vec::new(), ..options.clone() };
    options.tuning.refuses_cases_after_end = false;
    let sink = |event: Event<&mut Vec<()>>| match event {
        Event::Progress { done, total } => progress(done, total),
        _ => Continue(()),
    };
    let flow = earlier.run(&options, workers, &mut Scratch::default(), |_, _, _| Ok(()), sink)?;
    Ok(flow.map_continue(|(_, end)| end))
}

/// A span of text that is about to be read.
struct Reading {
    source: Source,
    span: Span,
    /// What comes before it.
    origin: Origin,
    /// Its bytes, if they are known.
    total: Option<u64>,
}

impl Reading {
    /// Gives the totals, and where the span ended.
    fn run<R: Results, B>(
        self,
        options: &Options,
        workers: &Workers,
        scratch: &mut Scratch,
        task: impl Fn(&mut Solver, &Dungeon, &mut R) -> Result<(), OutOfMemory> + Sync,
        mut sink: impl FnMut(Event<&mut R>) -> ControlFlow<B>,
    ) -> Result<ControlFlow<B, (Summary, Origin)>, Error> {
        let Self { source, span, origin, total } = self;
        let options = &options.for_text_of(total.unwrap_or(0), R::GROWTH);
        let (solved, spare_cases) = crossbeam_channel::bounded(1);
        let mut jobs = Jobs::new(source, span, options, workers, spare_cases);
        let (recycle, spare) = crossbeam_channel::bounded(SPARE_RESULTS);
        let work = Work { options, task, spare, solved };
        let mut tally = Tally {
            options,
            sink: &mut sink,
            recycle,
            origin,
            from: span.from,
            total,
            warned: Vec::new(),
            summary: Summary::default(),
            end: None,
        };
        let mut own_scratch = Scratch::default();
        let deliver = |mut batch: Batch<R>| loop {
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
        let weighed = jobs.by_ref().map(|job| weigh(job, R::GROWTH));
        let flow = workers.run(weighed, scratch, |scratch, job| work.run(scratch, job), deliver);

        match flow {
            Continue(()) | Break(Halt::Done)
                if span.until.is_some() && (flow.is_break() || tally.end.is_some()) =>
            {
                return Err(Error::Unshardable(
                    "there are cases after a '0 0 0', which a whole run ignores and later shards would answer",
                ));
            }
            Continue(()) => {
                jobs.error.map_or(Ok(()), Err).map_err(Error::Read)?;
                options.ensure_chosen_among(tally.cases())?;
            }
            Break(Halt::Sink(reason)) => {
                if options.tuning.verifies_after_stop && total.is_none() {
                    jobs.source.verify(jobs.error, u64::MAX).map_err(Error::Read)?;
                }
                return Ok(Break(reason));
            }
            Break(Halt::Error(Error::Fault(fault))) if total.is_none() => {
                let until = fault.place().offset() + DAMAGE_SEARCH_BYTES;
                jobs.source.verify(jobs.error, until).map_err(Error::Read)?;
                return Err(Error::Fault(fault));
            }
            Break(Halt::Error(error)) => return Err(error),
            // In an archive of known length, each frame has been verified before it was read.
            Break(Halt::LastChosen) if total.is_some() => {}
            Break(Halt::LastChosen) => {
                jobs.source.verify(jobs.error, u64::MAX).map_err(Error::Read)?;
            }
            Break(Halt::Done) => {
                jobs.source.verify(jobs.error, u64::MAX).map_err(Error::Read)?;
                options.ensure_chosen_among(tally.cases())?;
            }
        }
        Ok(Continue((tally.summary, tally.origin)))
    }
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
