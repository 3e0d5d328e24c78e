//! `dungeon solve`, which is also what a bare `dungeon` does.

mod format;
mod printer;
mod stats;

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use dungeon_core::{AnswerLine, Search};
use dungeon_engine::Shard;
use format::{Format, Lines};
use printer::Printer;

use crate::Status;
use crate::args::{CaseList, Reading};
use crate::input::{Scan, Source, Unterminated};
use crate::output::{Outputs, is_closed_pipe, terminal};

const EXAMPLES: &str = "\
Examples:
  dungeon solve tests.in -o tests.ans
  dungeon solve --format jsonl --route --case 2-5 tests.in.zst";

/// Print the shortest way out of each dungeon
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Case files, plain, gzip or zstd, or folders to search for *.in; none or '-' means standard input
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
    /// Only these cases of each file, as in 5,900,2000-2001; N- goes to the end
    #[arg(long, value_name = "LIST")]
    case: Option<CaseList>,
    /// Cut the file into N equal parts, and take only the cases that start in part K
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
    fn scan(&self) -> Scan {
        let mut scan = self.reading.scan();
        let options = &mut scan.options;
        options.keep_going = self.keep_going;
        self.case.iter().for_each(|list| list.choose_in(options));
        options.shard = self.shard;
        options.tuning.counts_earlier_shards = self.format != Format::Judge;
        options.search = match self.search {
            SearchFlag::Auto => Search::Auto,
            SearchFlag::Bfs => Search::Bfs,
        };
        scan
    }

    /// Returns the bytes of text that were read.
    fn solve(&self, scan: &Scan, sources: &[Source], printer: &mut Printer) -> anyhow::Result<u64> {
        let Self { format, route, .. } = *self;
        if format != Format::Judge || route {
            let task = |solver: &mut _, case: &_, lines: &mut _| {
                format.append_line(route, solver, case, lines)
            };
            return scan.run(sources, task, printer);
        }
        scan.run(
            sources,
            #[inline(always)]
            |solver, case, lines: &mut Lines| {
                let minutes = solver.minutes(case)?;
                AnswerLine(minutes).append_to(lines.count(minutes));
                Ok(())
            },
            printer,
        )
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let began = Instant::now();
    let mut scan = args.scan();
    let sources = Source::expand(&args.files)?;
    ensure!(
        args.shard.is_none() || sources.len() == 1,
        "cannot take a shard of several files: the shards' answers would not join in order"
    );
    let output = Outputs::new(&sources, scan.options.threads).create(args.output.as_deref())?;
    scan.unterminated = Unterminated::for_output(&output);
    let mut printer = Printer::new(output, &args);
    if args.shard.is_none_or(|shard| shard.index() == 1) {
        printer.print_header()?;
    }

    let solved = args.solve(&scan, &sources, &mut printer);
    let Printer { mut output, stats, is_complete, .. } = printer;
    let written = solved.and_then(|bytes| {
        if is_complete {
            output.finish()?
        } else {
            output.flush()?
        }
        Ok(bytes)
    });
    let has_failed = !is_complete || stats.invalid > 0;
    match written {
        Ok(bytes) if args.stats => terminal::note(stats.report(bytes, began.elapsed())),
        // A closed pipe does not undo what has been reported.
        Err(error) if !(has_failed && is_closed_pipe(&error)) => return Err(error),
        _ => {}
    }
    Ok(if has_failed { Status::Error } else { Status::Success })
}
