//! `dungeon validate`: accepts the canonical form and nothing else.

mod file;
mod testlib;

use std::path::PathBuf;

use anyhow::ensure;
use dungeon_core::Dungeon;
use dungeon_core::internal::Form;
use dungeon_engine::Shard;
use dungeon_stress::internal::Bounds;
use file::{FileReport, SoundCases, Validator};
use serde::Serialize;
use testlib::TestlibFlags;

use crate::Status;
use crate::args::{FileBounds, Protocol, Reading};
use crate::input::Source;
use crate::output::terminal;
use crate::report::print_json;

const EXAMPLES: &str = "\
Examples:
  dungeon validate data/secret/*.in
  dungeon validate --max-side 100 --max-cases 20 --max-total-cells 2000000 data
  dungeon validate --protocol kattis < 1.in";

const JUDGES_SIDE: u64 = Bounds::JUDGES_SIDE as u64;

/// Check that files are in the canonical form, byte for byte
///
/// It reports the first fault of each faulty case, and exits 1 if there is any.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Case files, plain, gzip or zstd, or folders to search for *.in; none or '-' means standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The longest side allowed, or 'none' [default: 30]
    #[arg(long, value_name = "N", value_parser = max_side)]
    max_side: Option<u64>,
    #[command(flatten)]
    bounds: FileBounds,
    /// Exit as a problem package expects: 42 or 43 for kattis, 0 or 3 for testlib
    #[arg(long, value_enum)]
    protocol: Option<Protocol>,
    /// Cut each file into N equal parts, and take only the cases that start in part K
    #[arg(long, value_name = "K/N", conflicts_with_all = ["max_cases", "max_total_cells"])]
    shard: Option<Shard>,
    /// Also print the result for each file as JSON
    #[arg(long, conflicts_with = "protocol")]
    json: bool,
    #[command(flatten)]
    testlib: TestlibFlags,
    #[command(flatten)]
    reading: Reading,
}

fn max_side(text: &str) -> Result<u64, &'static str> {
    match text.parse() {
        Ok(side @ 1..) => Ok(side),
        _ if text == "none" => Ok(u64::MAX),
        _ => Err("expected a number from 1, or 'none'"),
    }
}

#[derive(Serialize)]
struct JsonValidate<'a> {
    valid: bool,
    files: &'a [FileReport],
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let mut scan = args.reading.scan();
    scan.options.keep_going = true;
    scan.options.tuning.form = Form::Canonical { max_side: args.max_side.unwrap_or(JUDGES_SIDE) };
    scan.options.shard = args.shard;
    // A judge hands a file to solvers as it is.
    scan.options.tuning.unpacks = args.protocol.is_none();
    let sources = Source::expand(&args.files)?;
    let keeps_cases = args.testlib.need_cases();
    ensure!(!keeps_cases || sources.len() == 1, "testlib's markup and cases are for one file");

    let mut validator = Validator::new(args.bounds.with_side(usize::MAX));
    let counts_cells = validator.bounds.limits_a_file();
    let task = |_: &mut _, case: &Dungeon, sound: &mut SoundCases| {
        if counts_cells {
            sound.cells.push(case.size().cells());
        }
        if keeps_cases {
            sound.kept.push(case.try_clone()?);
        }
        Ok(())
    };
    scan.run(&sources, task, &mut validator)?;
    let Validator { files, kept, .. } = validator;
    if args.max_side.is_none() && files.iter().any(|file| file.has_large_side) {
        terminal::note(format_args!(
            "Sides above {JUDGES_SIDE} need --max-side, with a number or 'none'."
        ));
    }
    let valid = files.iter().all(|file| file.valid);
    if args.json {
        print_json(JsonValidate { valid, files: &files })?;
    }
    if valid {
        args.testlib.write(&kept, &sources)?;
    }
    Ok(match (args.protocol, valid) {
        _ if files.iter().any(|file| file.is_unreadable) => Status::Error,
        (None | Some(Protocol::Testlib), true) => Status::Success,
        (None, false) => Status::Finding,
        (Some(Protocol::Testlib), false) => Status::Code(3),
        (Some(Protocol::Kattis), true) => Status::Code(42),
        (Some(Protocol::Kattis), false) => Status::Code(43),
    })
}
