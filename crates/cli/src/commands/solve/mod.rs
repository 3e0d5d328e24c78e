//! `dungeon solve`, which is also what a bare `dungeon` does.

mod format;

use std::io;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::ensure;
use dungeon_core::Search;
use dungeon_engine::{Answer, Error, Event, Options, Shard, Summary};
use format::{Format, Printer};

use crate::flags::{self, Reading};
use crate::output::{Output, is_closed_pipe};
use crate::progress::{Progress, Unit};
use crate::source::Source;
use crate::{Status, terminal};

const EXAMPLES: &str = "\
Examples:
  dungeon solve tests.in -o tests.ans
  dungeon solve --format jsonl --route --case 2-5 tests.in.zst";

/// Print the shortest way out of each dungeon
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Case files, plain, gzip or zstd; none or '-' means standard input
    #[arg(value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    /// Write to this file, once the input has been read to its end; .gz and .zst compress
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How answers are written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Add a shortest route: N/S by rows, W/E by columns, U/D by levels
    #[arg(long)]
    route: bool,
    /// Only case N, or cases N to M, of each file
    #[arg(long, value_name = "N[-M]", value_parser = flags::case_range)]
    case: Option<RangeInclusive<u64>>,
    /// Only the cases whose headers start in the Kth Nth of the file
    #[arg(long, value_name = "K/N", conflicts_with = "case")]
    shard: Option<Shard>,
    /// Print 'Invalid case.' for a faulty case and go on; the exit status is still 2
    #[arg(long)]
    keep_going: bool,
    /// Print totals, time and throughput on standard error
    #[arg(long)]
    stats: bool,
    /// How to search; the answers are the same
    #[arg(long, value_enum, default_value_t)]
    search: SearchFlag,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::ValueEnum, Clone, Copy, Default)]
enum SearchFlag {
    /// Exact short cuts first, then the search
    #[default]
    Auto,
    /// The bidirectional breadth-first search alone
    Bfs,
}

impl Args {
    fn options(&self) -> anyhow::Result<Options> {
        if self.shard.is_some() {
            ensure!(
                self.format == Format::Judge,
                "cannot take a shard in a format with case numbers, which a shard does not know"
            );
            ensure!(
                self.files.len() <= 1,
                "cannot take a shard of several files: the shards' answers would not join in order"
            );
        }
        let mut options = self.reading.options();
        options.keep_going = self.keep_going;
        options.route = self.route;
        options.cases = self.case.clone();
        options.shard = self.shard;
        options.search = match self.search {
            SearchFlag::Auto => Search::Auto,
            SearchFlag::Bfs => Search::Bfs,
        };
        Ok(options)
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let began = Instant::now();
    let (options, sources) = (args.options()?, Source::all(&args.files));
    let output = Output::create(args.output.as_deref(), &sources)?;
    let mut run = Run {
        shares_terminal: output.is_terminal(),
        printer: Printer::new(output, args.format, args.route),
        quiet: args.reading.quiet,
        is_complete: true,
        totals: Totals::default(),
    };
    let written = run.solve_all(&sources, &options).and_then(|()| match run.is_complete {
        true => run.printer.finish(),
        false => run.printer.flush(),
    });
    let has_failed = !run.is_complete || run.totals.invalid > 0;
    match written.map_err(anyhow::Error::from) {
        // A closed pipe does not undo what has been reported.
        Err(error) if has_failed && is_closed_pipe(&error) => {}
        written => written?,
    }
    if args.stats {
        run.totals.report(began.elapsed());
    }
    Ok(if has_failed { Status::Trouble } else { Status::Success })
}

struct Run {
    printer: Printer,
    /// Whether answers go to the terminal, where they must not mix with the progress bar.
    shares_terminal: bool,
    quiet: bool,
    /// Whether every file has been read to its end.
    is_complete: bool,
    totals: Totals,
}

impl Run {
    /// Reports whatever is wrong with the files, and fails only if the output does.
    fn solve_all(&mut self, sources: &[Source], options: &Options) -> io::Result<()> {
        for source in sources {
            let error = match source.open().map(|input| self.solve(source, input, options)) {
                Ok(Ok(())) => continue,
                Ok(Err(Error::Sink(error))) => return Err(error),
                Ok(Err(error)) => source.error(error),
                Err(error) => error,
            };
            self.is_complete = false;
            let flushed = self.printer.flush();
            terminal::report(&error);
            flushed?;
            if !options.keep_going {
                break;
            }
        }
        Ok(())
    }

    fn solve(
        &mut self,
        source: &Source,
        input: dungeon_engine::Input,
        options: &Options,
    ) -> Result<(), Error> {
        let mut progress = Progress::new(Unit::Bytes, self.quiet);
        self.printer.begin_file(source);
        let bytes_before = self.totals.bytes;
        let summary: Summary = dungeon_engine::solve(
            input,
            options,
            #[inline(always)]
            |event| match event {
                Event::Case { number, value } => {
                    self.totals.cases += 1;
                    self.totals.escaped += u64::from(value.minutes.is_some());
                    if self.shares_terminal {
                        progress.hide();
                    }
                    self.printer.answer(number, &value)
                }
                Event::Progress { done, total } => {
                    self.totals.bytes = bytes_before + done;
                    if self.shares_terminal {
                        self.printer.flush()?;
                    }
                    progress.update(done, total);
                    Ok(())
                }
                event => self.on_rare_event(event, source, &mut progress),
            },
        )?;
        self.totals.bytes = bytes_before + summary.bytes;
        Ok(())
    }

    #[cold]
    fn on_rare_event(
        &mut self,
        event: Event<Answer>,
        source: &Source,
        progress: &mut Progress,
    ) -> io::Result<()> {
        let flushed = self.printer.flush();
        match event {
            Event::Invalid(fault) => {
                self.totals.invalid += 1;
                progress.hide();
                terminal::report(&source.fault(&fault));
                self.printer.invalid(&fault)?;
            }
            Event::Warning(warning) if !self.quiet => {
                progress.hide();
                source.warn(&warning);
            }
            _ => {}
        }
        flushed
    }
}

#[derive(Default)]
struct Totals {
    cases: u64,
    escaped: u64,
    invalid: u64,
    bytes: u64,
}

impl Totals {
    fn report(&self, time: Duration) {
        let Self { cases, escaped, invalid, bytes } = *self;
        let seconds = time.as_secs_f64();
        let invalid_line =
            if invalid > 0 { format!("invalid: {invalid}\n") } else { String::new() };
        terminal::note(format_args!(
            "cases: {}\nescaped: {escaped}\ntrapped: {}\n{invalid_line}bytes: {bytes}\n\
             time: {seconds:.4} s\nthroughput: {:.1} MB/s, {:.0} cases/s",
            cases + invalid,
            cases - escaped,
            bytes as f64 / 1e6 / seconds,
            cases as f64 / seconds,
        ));
    }
}
