//! What a benchmark runs on: files of the user's, and generated cases.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use dungeon_generate::internal::{self as generate, CaseStream, StreamError};
use dungeon_generate::{Error as GenerateError, Family, Generator, Sizes};
use dungeon_judge::internal::{Cases, Error};
use dungeon_run::Interrupts;
use dungeon_stress::internal::shapes::{cube, generator};
use tempfile::NamedTempFile;

use super::baseline::{Baseline, describe_file};

/// The seed of the generated workloads, unless the user or the baseline has another.
const STANDARD_SEED: u64 = 532;

/// Unless told how many, a workload of a family has the cases that give it about this many cells.
const FAMILY_CELLS: u64 = 8_000_000;
const MOST_FAMILY_CASES: u64 = 100_000;

/// The cases that get one table of a report.
pub struct Workload {
    /// Its name in the report.
    pub name: String,
    source: WorkloadSource,
}

enum WorkloadSource {
    File(Cases),
    Generated {
        generator: Box<Generator>,
        /// Its entry in the table of standard workloads, if it is one.
        standard: Option<generate::Workload>,
        cases: u64,
        /// Whether nobody chose that number.
        is_usual_count: bool,
    },
}

impl Workload {
    /// A file of the user's.
    pub fn file(name: String, cases: Cases) -> Self {
        Self { name, source: WorkloadSource::File(cases) }
    }

    fn standard(standard: generate::Workload, seed: u64) -> Result<Self, GenerateError> {
        let source = WorkloadSource::Generated {
            generator: Generator::new(standard.recipe(seed))?.into(),
            standard: Some(standard),
            cases: standard.cases,
            is_usual_count: standard.cases > 1,
        };
        Ok(Self { name: standard.name.into(), source })
    }

    fn of_family(family: Family, sizes: Sizes, seed: u64) -> Result<Self, GenerateError> {
        let generator = Box::new(generator(family, sizes, seed)?);
        let most = generator.case_count().unwrap_or(u64::MAX);
        let cases = (FAMILY_CELLS / sizes.largest().cells()).clamp(1, MOST_FAMILY_CASES).min(most);
        let source =
            WorkloadSource::Generated { generator, standard: None, cases, is_usual_count: true };
        Ok(Self { name: format!("{family}-{sizes}"), source })
    }

    /// The generated one that has this name in a report.
    fn named(name: &str, seed: u64) -> Option<Self> {
        if let Some(standard) = generate::Workload::all().find(|workload| workload.name == name) {
            return Self::standard(standard, seed).ok();
        }
        let (family, sizes) = name.split_once('-')?;
        Self::of_family(family.parse().ok()?, sizes.parse().ok()?, seed).ok()
    }

    /// Its family, unless it is a standard workload or a file.
    pub(super) fn family(&self) -> Option<Family> {
        match &self.source {
            WorkloadSource::Generated { generator, standard: None, .. } => {
                Some(generator.recipe().family)
            }
            _ => None,
        }
    }

    pub(super) fn case_count(&self) -> u64 {
        match &self.source {
            WorkloadSource::File(cases) => cases.amount().cases,
            WorkloadSource::Generated { cases, .. } => *cases,
        }
    }

    /// Whether a run may have fewer cases, and each run others. A family that lists all its cases
    /// has no others that are alike.
    pub(super) fn may_be_sized(&self) -> bool {
        matches!(&self.source, WorkloadSource::Generated { generator, is_usual_count: true, .. } if generator.case_count().is_none())
    }

    /// The command that writes so many of its first cases, unless it is a file.
    pub(super) fn recipe(&self, cases: u64) -> Option<String> {
        let WorkloadSource::Generated { generator, standard, .. } = &self.source else {
            return None;
        };
        let recipe = generator.recipe();
        let (family, sizes, seed) = (recipe.family, recipe.sizes, recipe.seed);
        Some(match *standard {
            Some(standard) => generate::Workload { cases, ..standard }.command(seed),
            None => format!("dungeon gen {family} --size {sizes} --cases {cases} --seed {seed}"),
        })
    }

    /// What must agree for two workloads of one name to be the same.
    pub(super) fn contents(&self) -> String {
        match &self.source {
            WorkloadSource::File(cases) => {
                describe_file(cases.amount().cases, cases.amount().bytes)
            }
            WorkloadSource::Generated { cases, .. } => self.recipe(*cases).unwrap_or_default(),
        }
    }

    /// The part with this number, from 0, if each part has `count` cases. A file has only one.
    pub(super) fn cases(&self, part: u64, count: u64, scratch: &Path) -> Result<Cases, Error> {
        let generator = match &self.source {
            WorkloadSource::File(cases) => return Ok(cases.clone()),
            WorkloadSource::Generated { generator, .. } => generator,
        };
        let mut file = BufWriter::new(UntilInterrupted(NamedTempFile::new_in(scratch)?));
        let numbers = &[part * count + 1..=(part + 1) * count];
        let stream = CaseStream { generator, numbers, enough_bytes: None, threads: 0 };
        match stream.write(&mut file, None, |_, _| {}) {
            _ if Interrupts::caught() => return Err(Error::Interrupted),
            Ok(()) => file.flush()?,
            Err(StreamError::Write(error)) => return Err(error.into()),
            Err(StreamError::Generate(error)) => return Err(error.into()),
        }
        let (UntilInterrupted(file), _) = file.into_parts();
        Cases::of_own_file(file, scratch)
    }
}

/// A file that takes no more bytes after Ctrl-C, since a workload may be of any length.
struct UntilInterrupted(NamedTempFile);

impl Write for UntilInterrupted {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if Interrupts::caught() { Ok(0) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Which workloads to generate. What it leaves open is as in the baseline, if there is one.
#[derive(Debug, Default)]
pub struct Selection {
    /// Whether to add the standard workloads of one huge case.
    pub large: bool,
    /// If there are any, only the standard workloads with these names are run.
    pub only: Vec<String>,
    /// Each of these families in each of `sizes` is a workload.
    pub families: Vec<Family>,
    /// Whether to add every family that takes a seed, in the sizes that it can make.
    pub all_families: bool,
    /// The sizes of `families`.
    pub sizes: Vec<Sizes>,
    /// The cases in each workload that is not one huge case.
    pub cases: Option<u64>,
    /// The seed of them all.
    pub seed: Option<u64>,
}

impl Selection {
    /// Whether it leaves the choice of workloads to us.
    pub fn is_open(&self) -> bool {
        !self.large && self.only.is_empty() && !self.has_families()
    }

    /// The seed that applies.
    pub fn seed(&self, baseline: Option<&Baseline>) -> u64 {
        self.seed.or(baseline.and_then(|it| it.seed)).unwrap_or(STANDARD_SEED)
    }

    /// The workloads, in the order in which they run.
    pub fn workloads(&self, baseline: Option<&Baseline>) -> Result<Vec<Workload>, Error> {
        let seed = self.seed(baseline);
        let stored = || baseline.into_iter().flat_map(Baseline::workloads);
        let mut workloads = Vec::new();
        if baseline.is_some() && self.is_open() {
            for name in stored().map(|identity| &identity.name) {
                let unknown = || {
                    format!(
                        "the baseline has a workload `{name}`, which this release cannot generate"
                    )
                };
                workloads.push(Workload::named(name, seed).ok_or_else(|| Error::Other(unknown()))?);
            }
        } else {
            workloads = self.chosen(seed)?;
        }
        for Workload { name, source } in &mut workloads {
            let count = self.cases.or(stored().find(|it| it.name == *name).map(|it| it.cases));
            if let WorkloadSource::Generated {
                generator, cases, is_usual_count: usual @ true, ..
            } = source
                && let Some(count) = count
            {
                (*cases, *usual) = (count.min(generator.case_count().unwrap_or(u64::MAX)), false);
            }
        }
        Ok(workloads)
    }

    fn has_families(&self) -> bool {
        self.all_families || !self.families.is_empty() || !self.sizes.is_empty()
    }

    fn chosen(&self, seed: u64) -> Result<Vec<Workload>, GenerateError> {
        let mut workloads: Vec<Workload> = Vec::new();
        for (group, is_default) in [
            (generate::Workload::JUDGE_SIZE, !self.has_families()),
            (generate::Workload::LARGE, self.large),
        ] {
            for &standard in group {
                let is_named = self.only.iter().any(|name| name == standard.name);
                if is_named || self.only.is_empty() && is_default {
                    workloads.push(Workload::standard(standard, seed)?);
                }
            }
        }
        if !self.has_families() {
            return Ok(workloads);
        }
        let Self { families, all_families, sizes, .. } = self;
        let sizes = if sizes.is_empty() { &[Sizes::exactly(cube(30))][..] } else { sizes };
        // This family makes every size that holds a dungeon.
        let needed = if families.is_empty() { &[Family::Random][..] } else { families };
        let is_wanted = |family: &&Family| *all_families && **family != Family::Exhaustive;
        for family in needed.iter().chain(Family::ALL.iter().filter(is_wanted)) {
            for &sizes in sizes {
                match Workload::of_family(*family, sizes, seed) {
                    Err(GenerateError::NoSizeFits { .. }) if !needed.contains(family) => {}
                    Ok(new) if workloads.iter().any(|old| old.name == new.name) => {}
                    new => workloads.push(new?),
                }
            }
        }
        Ok(workloads)
    }
}
