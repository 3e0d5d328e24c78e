//! `dungeon audit`: what a test set is made of, and which known mistakes it lets through.

use std::fmt::Write;
use std::ops::ControlFlow::Continue;
use std::path::PathBuf;

use anyhow::{Context, bail};
use dungeon_judge::internal::{Audit, Detection};

use crate::Status;
use crate::flags::Reading;
use crate::judging::flags::MaxSide;
use crate::judging::wording::{count, grouped};
use crate::output::print;
use crate::source::Source;
use crate::table;

const EXAMPLES: &str = "\
Examples:
  dungeon audit data/secret/*.in
  dungeon audit --max-side 100 data";

/// Report how strong a test set is against known mistakes
///
/// It exits 1 if a solver with any of the mistakes would pass every file.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Case files, or folders to search for *.in; none or '-' means standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    sides: MaxSide,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let sources = Source::expand(&args.files)?;
    let scan = args.reading.scan();
    let mut audit = Audit::new(args.sides.max_side);
    for source in scan.with_progress(&sources) {
        audit.start_file();
        scan.each_case(source, Audit::prepare, |case| {
            Ok(Continue(audit.add(case).with_context(|| source.name())?))
        })?;
    }
    let has = |detection| audit.results().any(|result| result.1 == detection);
    let make_up = describe_make_up(&audit)?;
    if has(Detection::NotTried) {
        print(&make_up)?;
        bail!(
            "no mistake was tried, because every case is too large; audit a set of smaller cases"
        );
    }
    print(&(make_up + &describe_mistakes(&audit, &sources, args.sides.max_side)))?;
    Ok(if has(Detection::Missed) { Status::Finding } else { Status::Success })
}

fn describe_make_up(audit: &Audit) -> anyhow::Result<String> {
    let make_up = audit.make_up();
    let mut text =
        format!("{} in {}\n", count(make_up.cases, "case"), count(make_up.files, "file"));
    let Some((smallest, largest)) = make_up.smallest.zip(make_up.largest) else { return Ok(text) };
    let [levels, rows, columns] = make_up.longest_sides;
    let share = 100.0 * make_up.trapped as f64 / make_up.cases as f64;
    let route = make_up.longest_route.map_or("none".into(), |minutes| count(minutes, "minute"));
    writeln!(text, "  sizes          {smallest} to {largest}")?;
    writeln!(text, "  longest sides  L {levels}, R {rows}, C {columns}")?;
    writeln!(text, "  longest file   {}", count(make_up.most_cases_in_a_file, "case"))?;
    writeln!(text, "  trapped        {} ({share:.1}%)", grouped(make_up.trapped))?;
    writeln!(text, "  longest route  {route}")?;
    writeln!(text, "  duplicates     {}", grouped(make_up.duplicates))?;
    if make_up.too_large > 0 {
        let cases = count(make_up.too_large, "case");
        let cells = count(Audit::MOST_CELLS, "cell");
        writeln!(text, "  not tried      {cases} of more than {cells}")?;
    }
    Ok(text)
}

fn describe_mistakes(audit: &Audit, sources: &[Source], max_side: usize) -> String {
    let mut groups: [String; 3] = Default::default();
    let rows = audit.results().map(|(mistake, detection)| match detection {
        Detection::Caught { file, case } => {
            [mistake.name.into(), format!("{}, case {case}", sources[file].name())]
        }
        _ => [mistake.name, mistake.description].map(String::from),
    });
    let rows: Vec<_> = rows.collect();
    for (line, (_, detection)) in table::align(&rows, 2).split_inclusive('\n').zip(audit.results())
    {
        groups[match detection {
            Detection::Caught { .. } => 0,
            Detection::NotExpected => 1,
            Detection::NotTried | Detection::Missed => 2,
        }] += line;
    }
    let not_expected = format!("Not expected with sides up to {max_side}:");
    let scope = if audit.make_up().too_large > 0 { ", in the cases that were tried" } else { "" };
    let titles = [("Caught", ""), (&not_expected, ""), ("Missed", scope)];
    let groups = titles.into_iter().zip(groups).filter(|(_, lines)| !lines.is_empty());
    let describe = |((title, scope), lines): (_, String)| {
        let count = lines.lines().count();
        format!("\n{title} {count} of {} known mistakes{scope}\n{lines}", rows.len())
    };
    groups.map(describe).collect()
}
