//! `dungeon show`: draws one case and a shortest route.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use dungeon_core::{Dungeon, Route};
use dungeon_judge::internal::answer_line;

use crate::Status;
use crate::draw::picture::{self, Format};
use crate::draw::terminal::{self, terminal_width};
use crate::draw::window::Selection;
use crate::flags::Reading;
use crate::output::{Output, print};
use crate::source::{Source, each_case};

const EXAMPLES: &str = "\
Examples:
  dungeon show judge.in --case 2
  dungeon gen maze --size 9x29x29 | dungeon show --levels 1-3 -o maze.png";

/// A pipe or a file has no width, so there a level may be as wide as this.
const WIDEST_UNWRAPPED: usize = 1000;

/// Draw a dungeon and its shortest route
///
/// A trapped case shows what each end can reach.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A case file, plain, gzip or zstd; none or '-' means standard input
    file: Option<PathBuf>,
    /// The case to draw, counted from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    case: u64,
    #[command(flatten)]
    selection: Selection,
    /// Write to this file: a picture if it ends in .svg or .png, text if in .txt
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Wrap text to this many characters [default: COLUMNS, or the terminal's width, or 80]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    width: Option<u16>,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: Args) -> Result<Status> {
    let path = args.output.as_deref().filter(|&path| path != "-");
    let format = path.map(picture_format).transpose()?.flatten();
    let source = Source::new(args.file.as_deref());
    let mut output = Output::create(path, std::slice::from_ref(&source))?;

    let (dungeon, route) = read_case(&source, &args)?;
    let route = route.as_ref();
    let answer = answer_line(route.map(|route| route.moves().len() as u64));
    let part = args.selection.describe(dungeon.size());
    let title = format!("Case {}, {}{part}: {answer}", args.case, dungeon.size());

    if let Some(format) = format {
        output.write_all(&picture::render(&dungeon, route, args.selection, &title, format)?)?;
    } else {
        let options = text_options(&args, &dungeon);
        let title = if title.len() > options.width { title.replace(": ", ":\n") } else { title };
        let text = format!("{title}\n\n{}", terminal::render(&dungeon, route, &options)?);
        match path {
            Some(_) => write!(output, "{}", anstream::adapter::strip_str(&text))?,
            None => print(&text)?,
        }
    }
    output.finish()?;
    Ok(Status::Success)
}

/// `None` stands for text.
fn picture_format(path: &Path) -> Result<Option<Format>> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    Ok(match extension.to_str() {
        Some("svg") => Some(Format::Svg),
        Some("png") => Some(Format::Png),
        Some("txt") => None,
        _ => bail!("cannot tell how to draw {}: end it in .svg, .png or .txt", path.display()),
    })
}

fn text_options(args: &Args, dungeon: &Dungeon) -> terminal::Options {
    let mut options = terminal::Options { selection: args.selection, ..Default::default() };
    let chosen = args.selection.columns.map_or(usize::MAX, |span| span.last - span.first + 1);
    let one_level = dungeon.size().columns.min(chosen).min(WIDEST_UNWRAPPED);
    let width = args.width.map(usize::from).or_else(terminal_width);
    options.width = width.unwrap_or(one_level.max(options.width));
    options
}

fn read_case(source: &Source, args: &Args) -> Result<(Dungeon, Option<Route>)> {
    let mut options = args.reading.options();
    options.cases = Some(args.case..=args.case);
    let mut found = None;
    each_case(
        source,
        &options,
        args.reading.quiet,
        |solver, dungeon| Ok((dungeon.try_clone()?, solver.route(dungeon)?)),
        |case| {
            found = Some(case);
            Ok(true)
        },
    )?;
    found.with_context(|| format!("{}: there is no case {}", source.name(), args.case))
}
