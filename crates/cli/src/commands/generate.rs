//! `dungeon gen`: writes a seeded test set.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dungeon_engine::Shard;
use dungeon_generate::internal::{CaseStream, StreamError, fresh_seed};
use dungeon_generate::{Family, Generator, Recipe, Rock, Sizes};

use crate::Status;
use crate::args::{CaseList, Jobs, OutcomeFlags, byte_size};
use crate::output::{Output, Outputs, Progress, Unit, is_closed_pipe, terminal};

const EXAMPLES: &str = "\
Examples:
  dungeon gen --cases 1000 --seed 1 -o tests.in --answers tests.ans
  dungeon gen maze --size 1x21x41 | dungeon show
  dungeon gen random --size 30x30x30 --rock 0-0.6 --bytes 10G | dungeon --stats > /dev/null";

/// Unless told how much, `exhaustive` writes all dungeons of at most this many cells: 2.3 billion
/// of them, and twice as many with each further cell.
const MOST_CELLS_TO_EXHAUST: u64 = 24;

/// Generate a test set, reproducibly
///
/// Case K depends only on the family, the options that shape a case, the seed and K.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The kind of dungeon; --list describes them
    #[arg(default_value_t, value_parser = family_parser())]
    family: Family,
    /// How many cases to write [default: 1; for exhaustive, all]
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Write cases until the text is this large, as in 512K or 10G
    #[arg(long, value_name = "SIZE", value_parser = byte_size, conflicts_with = "cases")]
    bytes: Option<u64>,
    /// Levels, rows and columns; each is a number or a range
    #[arg(long, value_name = "LxRxC", default_value_t)]
    size: Sizes,
    /// The share of rock, as in 0.3 or 0-0.6 [default: the family's own]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    rock: Option<Rock>,
    /// The source of all randomness [default: a new one, printed on standard error]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    outcome: OutcomeFlags,
    /// Only these cases of the set, as in 5,900,2000-2001; N- goes to the last of --cases
    #[arg(long, value_name = "LIST")]
    case: Option<CaseList>,
    /// Split the cases into N parts, and write only part K, as a complete file; needs --seed and --cases
    #[arg(long, value_name = "K/N", conflicts_with = "case")]
    shard: Option<Shard>,
    /// Write to this file, once it is complete; .gz and .zst compress
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write the answers, to this file
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    /// Print no warnings and no progress
    #[arg(short, long)]
    quiet: bool,
    /// Describe each family in a line, and generate nothing
    #[arg(long)]
    list: bool,
}

fn family_parser() -> impl TypedValueParser<Value = Family> {
    PossibleValuesParser::new(Family::ALL.iter().map(|family| family.name()))
        .try_map(|name| name.parse::<Family>())
}

impl Args {
    fn recipe(&self) -> Result<Recipe> {
        let mut recipe = Recipe::new(self.family, self.seed.unwrap_or_else(fresh_seed));
        recipe.sizes = self.size;
        recipe.rock = self.rock;
        recipe.outcome = self.outcome.get()?;
        Ok(recipe)
    }

    /// The numbers of the cases to write, unless --bytes ends them sooner.
    fn numbers(&self, generator: &Generator) -> Result<Vec<RangeInclusive<u64>>> {
        let Self { family, size, .. } = self;
        let available = generator.case_count().unwrap_or(u64::MAX);
        let last = self.cases.unwrap_or(available);
        ensure!(last <= available, "the family {family} has only {available} such cases of {size}");

        if let Some(chosen) = &self.case {
            let is_known = self.seed.is_some() || *family == Family::Exhaustive;
            ensure!(is_known, "--case needs the --seed of the set that the case belongs to");
            let within_set = |range: &RangeInclusive<u64>| {
                let first = *range.start();
                let end = if *range.end() == u64::MAX { last.max(first) } else { *range.end() };
                let has_end = end < u64::MAX || first == end;
                ensure!(has_end, "--case {first}- needs --cases, to say where the set ends");
                ensure!(end <= last, "there is no case {end} among {last}");
                Ok(first..=end)
            };
            return chosen.ranges().iter().map(within_set).collect();
        }
        if let Some(shard) = self.shard {
            ensure!(
                self.cases.is_some(),
                "--shard needs --cases, not --bytes: a shard cannot know how large the others are. \
                 Give each shard a --seed of its own and its share of --bytes, or write the whole \
                 set with -o set.in.zst and take parts with 'dungeon fmt --shard {shard} set.in.zst'"
            );
            ensure!(self.seed.is_some(), "--shard needs a --seed, the same for every shard");
            let part = shard.part_of(last);
            return Ok(vec![part.start + 1..=part.end]);
        }
        if self.cases.is_some() || self.bytes.is_some() {
            return Ok(vec![1..=last]);
        }
        if *family != Family::Exhaustive {
            return Ok(vec![1..=1]);
        }
        ensure!(
            size.largest().cells() <= MOST_CELLS_TO_EXHAUST,
            "writing every dungeon of {size} would never end; give a --size of at most \
             {MOST_CELLS_TO_EXHAUST} cells, such as 2x2x3, or limit it with --cases"
        );
        Ok(vec![1..=last])
    }
}

pub(crate) fn run(args: Args) -> Result<Status> {
    if args.list {
        return list();
    }
    let generator = Generator::new(args.recipe()?)?;
    let numbers = args.numbers(&generator)?;
    let threads = args.jobs.threads();
    let mut outputs = Outputs::without_inputs(threads);
    let mut output = outputs.create_for_cases(args.output.as_deref())?;
    let mut answers = args.answers.as_deref().map(|path| outputs.create(Some(path))).transpose()?;

    if args.rock.is_some() && !args.family.uses_rock() && !args.quiet {
        terminal::warn(format_args!("--rock has no effect on the family {}", args.family));
    }
    // Even -q shows this, since the cases could never be made again without it.
    if args.seed.is_none() && args.family != Family::Exhaustive {
        terminal::note(format_args!("seed: {}", generator.recipe().seed));
    }

    let enough_bytes = args.bytes.filter(|_| args.case.is_none());
    let count = numbers.iter().map(|range| range.end() - (range.start() - 1)).sum();
    let unit = if enough_bytes.is_some() { Unit::Bytes } else { Unit::Cases };
    let progress = Progress::new(unit, args.quiet || output.is_watched());
    let advance = |cases, bytes| match enough_bytes {
        Some(enough) => progress.update(bytes, Some(enough)),
        None => progress.update(cases, Some(count)),
    };
    advance(0, 0);
    let stream = CaseStream { generator: &generator, numbers: &numbers, enough_bytes, threads };
    let written = stream.write(&mut output, answers.as_mut().map(|it| it as _), advance);
    let written = written.map_err(|error| match error {
        StreamError::Write(error) => anyhow::Error::from(error),
        error => error.into(),
    });
    match (written, &args.answers) {
        (Err(error), Some(path)) if is_closed_pipe(&error) && path != Path::new("-") => {
            bail!("{} was not written, because the output was closed early", path.display())
        }
        (written, _) => written?,
    }
    Output::finish_all([output].into_iter().chain(answers))?;
    Ok(Status::Success)
}

fn list() -> Result<Status> {
    let mut output = Output::stdout();
    for family in Family::ALL {
        writeln!(output, "{family:<12}{}", family.description())?;
    }
    output.finish()?;
    Ok(Status::Success)
}
