//! The one loop over the events of case files. It shows faults, warnings and progress.
//!
//! A large file is shared among all threads. Small ones would not keep them busy, so each of those
//! is read ahead by one thread, and its events are kept until its turn comes.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::{bail, ensure};
use dungeon_core::{Dungeon, Fault, OutOfMemory, Solver};
use dungeon_engine::internal::{Archive, Results, Scratch, collect_cases, ordered};
use dungeon_engine::{Event, Options, Summary};

use super::source::Source;
use crate::output::{Output, Progress, Unit, terminal};

/// The most text in a file that is read ahead, and the most events, since each fault takes memory.
const SMALL_FILE_BYTES: u64 = 2 << 20;
const MOST_KEPT_EVENTS: usize = 1000;

/// Opening a file takes as long as solving this much text.
const OPENING_BYTES: usize = 16 << 10;

/// Whether to go on.
pub(crate) type Flow = anyhow::Result<ControlFlow<()>>;

/// What a command does with its files, in the order of their cases.
pub(crate) trait Sink<R> {
    fn begin_file(&mut self, _: &Source) -> io::Result<()> {
        Ok(())
    }

    /// Takes the results of some sound cases in a row. The first of them has this number. A break
    /// ends the file.
    fn cases(&mut self, first: u64, results: &mut R) -> Flow;

    /// Takes a faulty case under `keep_going`, after it has been reported.
    fn invalid(&mut self, _: &Fault) -> Flow {
        Ok(Continue(()))
    }

    /// Writes out what it holds, because a message or a wait for input comes next.
    fn write_out(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Takes the error that has ended a file, if any. A break leaves out the later files.
    fn end_file(&mut self, read: anyhow::Result<()>) -> Flow {
        read.map(Continue)
    }
}

/// A function takes one result at a time.
impl<T, F: FnMut(T) -> Flow> Sink<Vec<T>> for F {
    fn cases(&mut self, _: u64, results: &mut Vec<T>) -> Flow {
        for result in results.drain(..) {
            if self(result)?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }
}

/// All that came of reading a small file.
struct Recording<R> {
    events: Vec<Event<R>>,
    summary: Summary,
}

/// Which inputs without a `0 0 0` are refused, beyond the warning that all of them get.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unterminated {
    Accept,
    /// One without a case.
    RefuseEmpty,
    /// A stream too. A program that fails must not cost the file that its output would replace.
    RefuseEmptyAndStreams,
}

impl Unterminated {
    pub(crate) fn for_output(output: &Output) -> Self {
        if output.replaces_file() { Self::RefuseEmptyAndStreams } else { Self::Accept }
    }

    fn check(self, source: &Source, summary: Summary) -> anyhow::Result<()> {
        if !summary.is_unterminated || self == Self::Accept {
            return Ok(());
        }
        let name = source.name();
        ensure!(summary.cases + summary.invalid > 0, "{name}: the input is empty");
        ensure!(
            self == Self::RefuseEmpty || !source.is_stream(),
            "{name}: the stream ended without '0 0 0', so the output file is not written"
        );
        Ok(())
    }
}

/// How to read case files.
#[derive(Clone, Debug)]
pub(crate) struct Scan {
    pub(crate) options: Options,
    /// Whether a warning is an error.
    pub(crate) is_strict: bool,
    pub(crate) unterminated: Unterminated,
    pub(crate) shows_warnings: bool,
    pub(crate) shows_progress: bool,
}

impl Scan {
    pub(crate) fn new(quiet: bool) -> Self {
        Self {
            options: Options::default(),
            is_strict: false,
            unterminated: Unterminated::Accept,
            shows_warnings: !quiet,
            shows_progress: !quiet,
        }
    }

    /// The sources one by one, with a bar that counts them if they are several.
    pub(crate) fn with_progress<'a>(
        &self,
        sources: &'a [Source],
    ) -> impl Iterator<Item = &'a Source> + use<'a> {
        let is_wanted = self.shows_progress && !sources.iter().any(Source::is_typed);
        let progress = Progress::new(Unit::Files, !is_wanted || sources.len() == 1);
        (0..).zip(sources).map(move |(done, source)| {
            progress.update(done, Some(sources.len() as u64));
            progress.set_label(&source.name());
            source
        })
    }

    /// Does `task` for each case in parallel, and hands the results to `each` in order.
    pub(crate) fn each_case<T: Send>(
        &self,
        source: &Source,
        task: impl Fn(&mut Solver, &Dungeon) -> Result<T, OutOfMemory> + Sync,
        mut each: impl FnMut(T) -> Flow,
    ) -> anyhow::Result<()> {
        let push =
            |solver: &mut _, case: &_, all: &mut Vec<T>| task(solver, case).map(|it| all.push(it));
        self.run(std::slice::from_ref(source), push, &mut each).map(drop)
    }

    /// Has `task` add each case to some results in parallel, and hands those to the sink. Returns
    /// the bytes of text that were read.
    pub(crate) fn run<R: Results>(
        &self,
        sources: &[Source],
        task: impl Fn(&mut Solver, &Dungeon, &mut R) -> Result<(), OutOfMemory> + Sync,
        sink: &mut impl Sink<R>,
    ) -> anyhow::Result<u64> {
        let jobs = sources.iter().map(|source| match source.file_len() {
            Some(len @ ..=SMALL_FILE_BYTES) if sources.len() > 1 => {
                let is_archive = matches!(Archive::named_by(source.as_ref()), Ok(Some(_)));
                let text = if is_archive { SMALL_FILE_BYTES } else { len };
                (Some(source), text as usize + OPENING_BYTES)
            }
            _ => (None, 0),
        });
        let read_ahead = |scratch: &mut _, small: Option<_>| self.record(small?, scratch, &task);
        let (mut in_turn, mut bytes) = (self.with_progress(sources), 0);
        let flow = ordered(self.options.threads, jobs, read_ahead, |recording| {
            let source = in_turn.next().expect("a source for each job");
            let read = self.read(source, recording, &task, sink, &mut bytes);
            as_break(sink.end_file(read))
        });
        flow.break_value().transpose().map(|_| bytes)
    }

    /// Reads a file on this thread. One that fails, or proves too large, is left for its turn.
    fn record<R: Results>(
        &self,
        source: &Source,
        scratch: &mut Scratch,
        task: impl Fn(&mut Solver, &Dungeon, &mut R) -> Result<(), OutOfMemory> + Sync,
    ) -> Option<Recording<R>> {
        let mut options = self.options.clone();
        options.threads = 1;
        let mut events = Vec::new();
        let flow = collect_cases(source.open().ok()?, &options, scratch, task, |event| {
            match event {
                Event::Progress { done, .. } if done > SMALL_FILE_BYTES => return Break(()),
                _ if events.len() == MOST_KEPT_EVENTS => return Break(()),
                event => events.push(event.map(std::mem::take)),
            }
            Continue(())
        });
        Some(Recording { summary: flow.ok()?.continue_value()?, events })
    }

    /// Gives the sink the events of one file, and adds the text that was read to `bytes`.
    fn read<R: Results>(
        &self,
        source: &Source,
        recording: Option<Recording<R>>,
        task: impl Fn(&mut Solver, &Dungeon, &mut R) -> Result<(), OutOfMemory> + Sync,
        sink: &mut impl Sink<R>,
        bytes: &mut u64,
    ) -> anyhow::Result<()> {
        sink.begin_file(source)?;
        let is_quiet = !self.shows_progress || source.is_typed() || recording.is_some();
        let (progress, earlier) = (Progress::new(Unit::Bytes, is_quiet), *bytes);
        let mut handle = |event: Event<&mut R>| {
            if let Event::Progress { done, total } = event {
                *bytes = earlier + done;
                progress.update(done, total);
            }
            as_break(self.handle(event, source, sink))
        };
        let flow = match recording {
            Some(Recording { events, summary }) => {
                let mut held = None;
                let replay = |event: Event<R>| handle(event.map(|results| held.insert(results)));
                events.into_iter().try_for_each(replay).map_continue(|()| summary)
            }
            None => {
                collect_cases(source.open()?, &self.options, &mut Scratch::default(), task, handle)
                    .map_err(|error| source.error(error))?
            }
        };
        match flow {
            Continue(summary) => {
                *bytes = earlier + summary.bytes;
                self.unterminated.check(source, summary)
            }
            Break(outcome) => outcome,
        }
    }

    fn handle<R>(&self, event: Event<&mut R>, source: &Source, sink: &mut impl Sink<R>) -> Flow {
        match event {
            Event::Case { number, value } => return sink.cases(number, value),
            Event::Invalid(fault) => {
                // The fault counts even if the output has failed.
                let flushed = sink.write_out();
                terminal::report(&source.fault(&fault));
                let flow = sink.invalid(&fault);
                flushed?;
                return flow;
            }
            Event::Warning(warning) if self.is_strict => {
                bail!("{}: {warning} (refused by --strict)", source.name());
            }
            Event::Warning(warning) if self.shows_warnings => {
                sink.write_out()?;
                terminal::warn(format_args!("{}: {warning}", source.name()));
            }
            Event::Waiting => sink.write_out()?,
            _ => {}
        }
        Ok(Continue(()))
    }
}

/// An error stops the engine as a break does, and comes out with it.
pub(crate) fn as_break(flow: Flow) -> ControlFlow<anyhow::Result<()>> {
    flow.map_or_else(|error| Break(Err(error)), |flow| flow.map_break(Ok))
}
