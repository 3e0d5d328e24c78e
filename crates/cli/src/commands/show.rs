//! `dungeon show`: draws cases, each with a shortest route.

use std::io::Write;
use std::ops::ControlFlow::Continue;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use dungeon_core::{AnswerLine, Dungeon, Route};
use dungeon_draw::internal::Drawing;

use crate::Status;
use crate::args::{CaseList, Reading, case_range};
use crate::input::Source;
use crate::output::{Output, Outputs, Progress, print};
use crate::report::table;

const EXAMPLES: &str = "\
Examples:
  dungeon show judge.in --case 2
  dungeon gen maze --size 9x29x29 | dungeon show --levels 1-3 -o maze.png";

/// A pipe or a file has no width, so there a level may be as wide as this.
const WIDEST_UNWRAPPED: usize = 1000;

/// More lines of text than anyone would scroll through.
const MOST_LINES: usize = 2000;

/// Draw a dungeon and its shortest route
///
/// A trapped case shows what each end can reach.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A case file, plain, gzip or zstd; none or '-' means standard input
    file: Option<PathBuf>,
    /// The cases to draw, as in 2 or 5,900-902; a picture holds one
    #[arg(long, value_name = "LIST", default_value = "1")]
    case: CaseList,
    /// Draw only these levels, counted from 1
    #[arg(long, value_name = "N[-M]", value_parser = case_range)]
    levels: Option<RangeInclusive<u64>>,
    /// Draw only these rows
    #[arg(long, value_name = "N[-M]", value_parser = case_range)]
    rows: Option<RangeInclusive<u64>>,
    /// Draw only these columns
    #[arg(long, value_name = "N[-M]", value_parser = case_range)]
    columns: Option<RangeInclusive<u64>>,
    /// Write to this file: a picture if it ends in .svg or .png, text if in .txt
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Wrap text to this many characters [default: COLUMNS, or the terminal's width, or 80]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    width: Option<u16>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy)]
enum Medium {
    Terminal,
    Text,
    Svg,
    Png,
}

pub(crate) fn run(args: Args) -> Result<Status> {
    let path = args.output.as_deref().filter(|&path| path != "-");
    let medium = path.map_or(Ok(Medium::Terminal), medium_of)?;
    let is_picture = matches!(medium, Medium::Svg | Medium::Png);
    ensure!(
        !is_picture || args.case.numbers().nth(1).is_none(),
        "a picture holds one case; give --case one number"
    );
    let source = Source::new(args.file.as_deref());
    let mut output = Outputs::new(&[&source], 0).create(path)?;

    let mut scan = args.reading.scan();
    args.case.choose_in(&mut scan.options);
    let mut numbers = args.case.numbers().enumerate();
    scan.each_case(
        &source,
        |solver, dungeon| Ok((dungeon.try_clone()?, solver.route(dungeon)?)),
        |(dungeon, route)| {
            let (index, number) = numbers.next().expect("only chosen cases come");
            if index > 0 {
                writeln!(output)?;
                output.flush()?;
            }
            draw(&args, number, &dungeon, route.as_ref(), medium, &mut output).map(Continue)
        },
    )?;
    output.finish()?;
    Ok(Status::Success)
}

fn draw(
    args: &Args,
    number: u64,
    dungeon: &Dungeon,
    route: Option<&Route>,
    medium: Medium,
    output: &mut Output,
) -> Result<()> {
    let mut drawing = Drawing::new(dungeon, route);
    drawing.selection = [args.levels.clone(), args.rows.clone(), args.columns.clone()];
    let answer = AnswerLine(route.map(Route::minutes));
    let title = format!("Case {number}, {}: {answer}", drawing.describe()?);

    let text = || -> Result<String> {
        let width = text_width(args, dungeon);
        let title = if title.len() > width { title.replace(": ", ":\n") } else { title.clone() };
        Ok(format!("{title}\n\n{}", drawing.text(width, MOST_LINES)?))
    };
    let _progress = Progress::spinner("drawing", args.reading.quiet);
    match medium {
        Medium::Terminal => print(&text()?)?,
        Medium::Text => write!(output, "{}", anstream::adapter::strip_str(&text()?))?,
        Medium::Svg => output.write_all(drawing.svg(&title)?.as_bytes())?,
        Medium::Png => output.write_all(&drawing.png(&title)?)?,
    }
    Ok(())
}

fn medium_of(path: &Path) -> Result<Medium> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    Ok(match extension.to_str() {
        Some("svg") => Medium::Svg,
        Some("png") => Medium::Png,
        Some("txt") => Medium::Text,
        _ => bail!("cannot tell how to draw {}: end it in .svg, .png or .txt", path.display()),
    })
}

fn text_width(args: &Args, dungeon: &Dungeon) -> usize {
    let selected = args.columns.as_ref().map_or(u64::MAX, |range| range.end() - range.start() + 1);
    let one_level = selected.min(dungeon.size().columns as u64) as usize;
    let known = args.width.map(usize::from).or_else(table::width);
    known.unwrap_or(one_level.clamp(table::USUAL_WIDTH, WIDEST_UNWRAPPED))
}
