//! The inputs of a benchmark: the standard sets, and the user's files in the canonical form.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use dungeon_core::internal::Form;
use dungeon_core::{Dungeon, Solver};
use dungeon_engine::Options;
use dungeon_engine::internal::map_cases;
use dungeon_generate::{Family, Generator, Recipe};
use dungeon_judge::internal::{CaseStream, write_answer};

use super::report::Workload;
use crate::output::Output;
use crate::source::{Source, each_case};
use crate::terminal;

pub(super) const STANDARD_SEED: u64 = 532;

/// A workload that is generated. Baselines depend on these, so a changed one needs a new name.
#[derive(Clone, Copy)]
pub(super) struct Standard {
    pub(super) name: &'static str,
    family: Family,
    size: &'static str,
    rock: Option<&'static str>,
    pub(super) cases: u64,
}

const fn standard(
    name: &'static str,
    family: Family,
    size: &'static str,
    rock: Option<&'static str>,
    cases: u64,
) -> Standard {
    Standard { name, family, size, rock, cases }
}

pub(super) const JUDGE_SIZE: [Standard; 6] = [
    standard("random", Family::Random, "30x30x30", Some("0-0.6"), 2000),
    standard("mixed", Family::Mixed, "1-30x1-30x1-30", None, 10_000),
    standard("critical", Family::Critical, "30x30x30", None, 1500),
    standard("maze", Family::Maze, "29x29x29", None, 1500),
    standard("snake", Family::Snake, "29x29x29", None, 1500),
    standard("tiny", Family::Random, "1-5x1-5x1-5", None, 200_000),
];

pub(super) const LARGE: [Standard; 6] = [
    standard("big-open", Family::Critical, "400x400x400", Some("0.3"), 1),
    standard("big-critical", Family::Critical, "400x400x400", None, 1),
    standard("big-maze", Family::Maze, "401x401x401", None, 1),
    standard("big-sealed", Family::Sealed, "400x400x400", Some("0.1"), 1),
    standard("flat", Family::Critical, "1x6000x6000", Some("0.35"), 1),
    standard("shaft", Family::Critical, "5000000x2x2", Some("0"), 1),
];

/// A workload on disk, with the answers that every run must give.
pub(super) struct Prepared {
    pub(super) workload: Workload,
    pub(super) input: PathBuf,
    pub(super) answers: PathBuf,
}

/// Where a workload comes from.
pub(super) enum Origin {
    Generated { standard: Standard, seed: u64 },
    Given(Source),
}

impl Origin {
    /// Every workload uses the same names in `scratch`, so only one takes room at a time.
    pub(super) fn prepare(&self, scratch: &Path, quiet: bool) -> Result<Prepared> {
        let (copy, answers) = (scratch.join("workload.in"), scratch.join("workload.ans"));
        let (name, recipe, input) = match self {
            &Self::Generated { standard, seed } => {
                standard.write(seed, &copy, quiet)?;
                (standard.name.into(), Some(standard.command(seed)), copy)
            }
            Self::Given(source) => match source.path().filter(|path| is_canonical(path)) {
                Some(path) => (source.name(), None, path.into()),
                None => {
                    write_canonical(source, &copy, quiet)?;
                    (source.name(), None, copy)
                }
            },
        };
        let cases = write_answers(&Source::new(Some(&input)), &answers, quiet)?;
        let bytes = input.metadata().with_context(|| format!("cannot read {name}"))?.len();
        Ok(Prepared { workload: Workload { name, recipe, cases, bytes }, input, answers })
    }
}

impl Standard {
    fn write(self, seed: u64, path: &Path, quiet: bool) -> Result<()> {
        let mut recipe = Recipe::new(self.family, seed);
        recipe.sizes = self.size.parse()?;
        recipe.rock = self.rock.map(str::parse).transpose()?;
        let (generator, numbers) = (&Generator::new(recipe)?, 1..=self.cases);
        let mut output = Output::create(Some(path), &[])?;
        let _ = quiet;
        CaseStream { generator, numbers, enough_bytes: None, threads: 0 }.write(
            &mut output,
            None,
            |_, _| {},
        )?;
        Ok(output.finish()?)
    }

    fn command(self, seed: u64) -> String {
        let Self { family, size, cases, .. } = self;
        let rock = self.rock.map(|rock| format!(" --rock {rock}")).unwrap_or_default();
        format!("dungeon gen {family} --size {size}{rock} --cases {cases} --seed {seed}")
    }
}

/// Whether any solver can be expected to read this file as it is, and more than once.
fn is_canonical(path: &Path) -> bool {
    let mut options = Options::default();
    options.tuning.form = Form::Canonical { max_side: u64::MAX };
    let check = || {
        // An archive starts with no digit, and the engine would look inside it.
        let mut first = [0];
        File::open(path).ok()?.read_exact(&mut first).ok()?;
        let input = first[0].is_ascii_digit().then(|| Source::new(Some(path)).open().ok())??;
        map_cases(input, &options, |_, _| Ok(()), |_| std::ops::ControlFlow::<()>::Continue(()))
            .ok()
    };
    path.is_file() && check().is_some()
}

fn write_canonical(source: &Source, path: &Path, quiet: bool) -> Result<()> {
    let mut output = Output::create(Some(path), &[])?;
    let write = |dungeon: Dungeon| Ok(dungeon.write_to(&mut output).map(|()| true)?);
    each_case(source, &Options::default(), quiet, |_, dungeon| dungeon.try_clone(), write)?;
    output.write_all(b"0 0 0\n")?;
    if !quiet {
        let name = terminal::escape(&source.name());
        terminal::note(format_args!("{name}: the solvers get a plain copy in the canonical form"));
    }
    Ok(output.finish()?)
}

/// Returns the number of cases.
fn write_answers(source: &Source, path: &Path, quiet: bool) -> Result<u64> {
    let (mut output, mut line, mut cases) = (Output::create(Some(path), &[])?, Vec::new(), 0);
    each_case(source, &Options::default(), quiet, Solver::minutes, |minutes| {
        cases += 1;
        line.clear();
        write_answer(&mut line, minutes);
        Ok(output.write_all(&line).map(|()| true)?)
    })?;
    output.finish()?;
    Ok(cases)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_workloads_are_those_whose_hashes_are_published() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../datasets/README.md");
        let readme = std::fs::read_to_string(path).unwrap();
        for standard in JUDGE_SIZE.into_iter().chain(LARGE) {
            let row = format!("| {} | `{}` |", standard.name, standard.command(STANDARD_SEED));
            assert!(readme.contains(&row), "{row}");
        }
    }
}
