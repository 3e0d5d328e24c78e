//! `dungeon suite`: writes a ready test set, with its answers.

use std::fs;
use std::path::{Path, PathBuf};

use dungeon_judge::wording::{count, escape, mebibytes};
use dungeon_stress::internal::{Audit, Suite};
use serde::Serialize;

use crate::Status;
use crate::args::{FileBounds, MaxCubeSide};
use crate::output::{Existing, Progress, Unit, is_occupied, print, save};
use crate::report::{json, versioned};

const EXAMPLES: &str = "\
Examples:
  dungeon suite dungeonmaster
  dungeon suite . --layout oj --max-side 100 --seed 7
  dungeon suite dungeonmaster --max-side 100 --max-cases 20 --max-total-cells 2000000";

/// Write a test set that catches every known mistake
///
/// It never replaces a file that has other contents.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The problem's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Where the files go, and what they are called
    #[arg(long, value_enum, default_value_t = Layout::Kattis)]
    layout: Layout,
    #[command(flatten)]
    sides: MaxCubeSide,
    #[command(flatten)]
    bounds: FileBounds,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// The source of every random choice
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Layout {
    /// data/sample and data/secret, with .in and .ans
    Kattis,
    /// test, with .in and .out, for online-judge-tools
    Oj,
}

impl Layout {
    /// The paths of the input and of the answers.
    fn paths(self, folder: &Path, stem: &str, is_sample: bool) -> [PathBuf; 2] {
        let (inner, extension) = match self {
            Self::Kattis if is_sample => ("data/sample", "ans"),
            Self::Kattis => ("data/secret", "ans"),
            Self::Oj => ("test", "out"),
        };
        ["in", extension].map(|end| folder.join(inner).join(format!("{stem}.{end}")))
    }
}

#[derive(Serialize)]
struct JsonSuite {
    cases: usize,
    bytes: u64,
    files: Vec<JsonFile>,
    /// The mistakes that need longer sides.
    beyond_sides: Vec<&'static str>,
    /// Those that no file within the bounds catches.
    beyond_bounds: Vec<&'static str>,
}

#[derive(Serialize)]
struct JsonFile {
    input: String,
    answers: String,
    cases: usize,
    cells: u64,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let max_side = args.sides.max_side;
    let progress = Progress::new(Unit::Files, false);
    let advance = |number| progress.update(number, None);
    let suite = Suite::new(args.bounds.with_side(max_side), args.seed, advance)?;
    let mut files = Vec::new();
    let mut texts = Vec::new();
    for (number, test) in (1..).zip(&suite.files) {
        advance(number);
        let paths = args.layout.paths(
            &args.folder,
            &format!("{number:02}-{}", test.name),
            test.is_sample(),
        );
        let [input, answers] = paths.each_ref().map(|path| path.display().to_string());
        let cells = test.cases.iter().map(|case| case.size().cells()).sum();
        files.push(JsonFile { input, answers, cases: test.cases.len(), cells });
        texts.extend(paths.into_iter().zip([test.input(), test.answers()]));
    }
    let report = JsonSuite {
        cases: files.iter().map(|file| file.cases).sum(),
        bytes: texts.iter().map(|(_, text)| text.len() as u64).sum(),
        files,
        beyond_sides: Audit::mistakes_beyond(max_side),
        beyond_bounds: suite.missed,
    };

    texts.retain(|(path, text)| !fs::read(path).is_ok_and(|old| old == *text));
    match save(&texts, Existing::Refuse) {
        Err(error) if is_occupied(&error) => {
            return Err(error.context("refusing to replace a file, so nothing was written"));
        }
        saved => saved?,
    }
    drop(progress);
    print(&if args.json { json(&versioned(report))? } else { describe(&report, &args) })?;
    Ok(Status::Success)
}

fn describe(report: &JsonSuite, args: &Args) -> String {
    let (cases, files) = (count(report.cases, "case"), count(report.files.len(), "file"));
    let (bytes, folder) = (mebibytes(report.bytes), escape(&args.folder.display().to_string()));
    let mut text = format!("Wrote {cases} in {files}, with answers ({bytes}), to {folder}\n");
    for (reason, names) in [
        (
            &*format!("Sides up to {} are too short to show", args.sides.max_side),
            &report.beyond_sides,
        ),
        ("Within these bounds, no file catches", &report.beyond_bounds),
    ] {
        if !names.is_empty() {
            text += &format!("{reason}: {}\n", names.join(", "));
        }
    }
    text
}
