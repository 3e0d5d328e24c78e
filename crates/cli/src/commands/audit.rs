//! `dungeon audit`: what a test set is made of, and which known mistakes it lets through.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use dungeon_judge::internal::{Audit, MISTAKES, MOST_MODELLED_CELLS, MakeUp};

use crate::Status;
use crate::flags::Reading;
use crate::judging::flags::MaxSide;
use crate::judging::wording::{count, grouped};
use crate::output::print;
use crate::source::{Source, each_case};
use crate::terminal::escape;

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
    let mut files = Vec::new();
    for path in &args.files {
        let found = if path.is_dir() { inputs_in(path)? } else { vec![path.clone()] };
        ensure!(!found.is_empty(), "there is no *.in file in {}", path.display());
        files.extend(found);
    }
    let sources = Source::all(&files);
    let mut audit = Audit::new(args.sides.max_side);
    for source in &sources {
        audit.start_file();
        each_case(
            source,
            &args.reading.options(),
            args.reading.quiet,
            |solver, dungeon| Ok((Audit::prepare(dungeon), solver.minutes(dungeon)?)),
            |(case, minutes)| {
                audit.add(case.as_ref().map_err(|&size| size), minutes);
                Ok(true)
            },
        )?;
    }
    let mistakes = describe_mistakes(&audit, &sources, args.sides.max_side)?;
    print(&(describe_make_up(audit.make_up())? + &mistakes))?;
    Ok(if audit.missed().next().is_none() { Status::Success } else { Status::Finding })
}

/// The `*.in` files below a folder, in the order of their names.
fn inputs_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut inputs = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
    {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_dir() {
            inputs.extend(inputs_in(&entry.path())?);
        } else if [".in", ".in.gz", ".in.zst"].iter().any(|end| name.ends_with(end)) {
            inputs.push(entry.path());
        }
    }
    inputs.sort();
    Ok(inputs)
}

fn describe_make_up(make_up: &MakeUp) -> anyhow::Result<String> {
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
        let (cases, cells) = (count(make_up.too_large, "case"), count(MOST_MODELLED_CELLS, "cell"));
        writeln!(text, "  not tried      {cases} of more than {cells}")?;
    }
    Ok(text)
}

fn describe_mistakes(audit: &Audit, sources: &[Source], max_side: usize) -> anyhow::Result<String> {
    let width = MISTAKES.iter().map(|mistake| mistake.name.len()).max().unwrap_or(0);
    let mut groups: [Vec<String>; 3] = Default::default();
    for (mistake, catch) in audit.results() {
        let (group, remark) = match catch {
            Some(at) => (0, format!("{}, case {}", escape(&sources[at.file].name()), at.case)),
            None if mistake.needs_side > max_side => (1, mistake.description.to_owned()),
            None => (2, mistake.description.to_owned()),
        };
        groups[group].push(format!("  {:width$}  {remark}\n", mistake.name));
    }
    let excused = format!("Not expected with sides up to {max_side}:");
    let mut text = String::new();
    for (title, lines) in ["Caught", &excused, "Missed"].into_iter().zip(groups) {
        if !lines.is_empty() {
            let total = MISTAKES.len();
            write!(
                text,
                "\n{title} {} of {total} known mistakes\n{}",
                lines.len(),
                lines.concat()
            )?;
        }
    }
    Ok(text)
}
