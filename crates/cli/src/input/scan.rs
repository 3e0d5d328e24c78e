//! The one loop over the events of a case file. It shows faults, warnings and progress.

use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::{bail, ensure};
use dungeon_core::{Dungeon, Fault, OutOfMemory, Solver};
use dungeon_engine::internal::collect_cases;
use dungeon_engine::{Event, Options, Summary};

use super::source::Source;
use crate::output::{Output, Progress, Unit, terminal};

/// Whether to go on with a file.
pub(crate) type Flow = anyhow::Result<ControlFlow<()>>;

/// What a command does with a file, in the order of its cases.
pub(crate) trait Sink<T> {
    /// Takes the results of some sound cases in a row. The first of them has this number.
    fn cases(&mut self, first: u64, results: &mut Vec<T>) -> Flow;

    /// Takes a faulty case under `keep_going`, after it has been reported.
    fn invalid(&mut self, _: &Fault) -> Flow {
        Ok(Continue(()))
    }

    /// Writes out what it holds, because a message or a wait for input comes next.
    fn write_out(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Learns how many bytes of text have been read so far.
    fn advance(&mut self, _bytes: u64) {}
}

/// A function takes one result at a time.
impl<T, F: FnMut(T) -> Flow> Sink<T> for F {
    fn cases(&mut self, _: u64, results: &mut Vec<T>) -> Flow {
        for result in results.drain(..) {
            if self(result)?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }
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
        self.run(source, |solver, case, all| task(solver, case).map(|it| all.push(it)), &mut each)
    }

    /// Has `task` append the results of each case in parallel, and hands them to the sink.
    pub(crate) fn run<T: Send>(
        &self,
        source: &Source,
        task: impl Fn(&mut Solver, &Dungeon, &mut Vec<T>) -> Result<(), OutOfMemory> + Sync,
        sink: &mut impl Sink<T>,
    ) -> anyhow::Result<()> {
        let input = source.open()?;
        let progress = Progress::new(Unit::Bytes, !self.shows_progress || source.is_typed());
        let flow = collect_cases(input, &self.options, task, |event| {
            match self.handle(event, source, sink, &progress) {
                Ok(flow) => flow.map_break(Ok),
                Err(error) => Break(Err(error)),
            }
        });
        match flow.map_err(|error| source.error(error))? {
            Continue(summary) => {
                sink.advance(summary.bytes);
                self.unterminated.check(source, summary)?;
            }
            Break(outcome) => outcome?,
        }
        Ok(())
    }

    fn handle<T>(
        &self,
        event: Event<&mut Vec<T>>,
        source: &Source,
        sink: &mut impl Sink<T>,
        progress: &Progress,
    ) -> Flow {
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
            Event::Progress { done, total } => {
                sink.advance(done);
                progress.update(done, total);
            }
            Event::Waiting => sink.write_out()?,
            _ => {}
        }
        Ok(Continue(()))
    }
}
