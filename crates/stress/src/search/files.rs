//! The endless sequence of files that a stress test works through.
//!
//! It depends only on the options and the seed. The fixed tests come first. Then a short round takes
//! every family from small sides to the full size, and each quantity is pushed as far as it goes.
//! The rounds after that have longer files.

use std::iter::once_with;
use std::ops::RangeInclusive;

use dungeon_core::Dungeon;
use dungeon_generate::internal::Random;
use dungeon_generate::{Error, Family, Generator, Recipe, Sizes};

use super::quantities::{Quantity, SIDES, SIZES};
use super::{CaseSource, Plan};
use crate::bounds::Bounds;
use crate::edits::{cube, with_ends};
use crate::shapes::{block, corners, drawn, generator, tiny};
use crate::suite::{TestFile, drawn_families, fixed_tests};

/// So many of the fixed tests are small.
const SMALL_FIXED_TESTS: usize = 4;

/// The limits on the sides in the early stages of a round.
const STAGE_SIDES: [usize; 4] = [3, 5, 9, 16];

/// The cases and the cells of a file in the first round, in the second, and in all the others.
const FILE_LENGTHS: [Length; 3] = [
    Length { cases: 100, cells: 15_000 },
    Length { cases: 800, cells: 120_000 },
    Length { cases: 1600, cells: 1_920_000 },
];

/// From the third round on, a file of full-size cases is this many times as long as the others.
/// Little of its time goes on starting a solver or a case.
const FULL_SIZE_FACTOR: u64 = 10;

/// The rock at which a route across a block has the most nearly equal rivals.
const RIVAL_ROCK: &str = "0.15-0.45";

#[derive(Clone, Copy)]
struct Length {
    cases: u64,
    cells: u64,
}

/// One file of the plan. Most are made by the worker that takes them.
pub(super) struct PlannedFile {
    pub(super) name: String,
    pub(super) contents: Contents,
    /// Whether it is one of the fixed tests, with all its cases.
    pub(super) is_fixed: bool,
}

pub(super) enum Contents {
    Ready(Vec<Dungeon>),
    Drawn(Generator, RangeInclusive<u64>),
    /// The same with the ends in opposite corners, so that the routes are long.
    Rivals(Generator, RangeInclusive<u64>),
    /// The user's generator, and the seeds whose cases are joined.
    Command(String, Vec<u64>),
    /// Ever larger files, each for one run.
    Growing(&'static Quantity),
}

impl PlannedFile {
    fn new(name: impl ToString, contents: Contents) -> Self {
        Self { name: name.to_string(), contents, is_fixed: false }
    }

    /// Whether the rest of it may be skipped to make room for other kinds of file. A family that
    /// lists its cases in order must have no gaps, and the user's cases are all wanted.
    pub(super) fn may_be_cut(&self) -> bool {
        match &self.contents {
            Contents::Drawn(generator, _) => generator.case_count().is_none(),
            Contents::Command(..) => false,
            _ => true,
        }
    }

    /// Keeps at most `most` cases, and tells how many it has, where that is known beforehand.
    pub(super) fn truncate(&mut self, most: u64) -> u64 {
        match &mut self.contents {
            Contents::Ready(cases) => {
                self.is_fixed &= cases.len() as u64 <= most;
                cases.truncate(most.try_into().unwrap_or(usize::MAX));
                cases.len() as u64
            }
            Contents::Drawn(_, numbers) | Contents::Rivals(_, numbers) => {
                let count = most.min(numbers.end() - numbers.start() + 1);
                *numbers = *numbers.start()..=numbers.start() + count - 1;
                count
            }
            Contents::Command(..) | Contents::Growing(_) => 0,
        }
    }
}

/// The generator's cases with these numbers, each with its ends in opposite corners.
pub(super) fn rivals(
    generator: &Generator,
    numbers: RangeInclusive<u64>,
) -> Result<Vec<Dungeon>, Error> {
    let mut cases = drawn(generator, numbers)?;
    for (corner, case) in cases.iter_mut().enumerate() {
        *case = with_ends(case, corners(case.size(), corner % 8)).expect("a cube has two corners");
    }
    Ok(cases)
}

pub(super) type PlannedFiles = Box<dyn Iterator<Item = Result<PlannedFile, Error>> + Send>;

pub(super) fn files(plan: &Plan) -> Result<PlannedFiles, Error> {
    let Plan { seed, bounds, .. } = *plan;
    let side = bounds.cube_side();
    Ok(match &plan.source {
        CaseSource::Everything => {
            let mut fixed = fixed_tests(side, seed).map(|file| {
                let TestFile { name, cases } = file?;
                Ok(PlannedFile { name, contents: Contents::Ready(cases), is_fixed: true })
            });
            let small: Vec<_> = fixed.by_ref().take(SMALL_FIXED_TESTS).collect();
            let growing = move |quantities: &'static [Quantity]| {
                let wanted = quantities.iter().filter(move |quantity| (quantity.most)(bounds) > 0);
                wanted.map(|quantity| {
                    Ok(PlannedFile::new(quantity.name, Contents::Growing(quantity)))
                })
            };
            let all_tiny = once_with(move || {
                Ok(PlannedFile::new("all-up-to-8-cells", Contents::Ready(tiny(8, side)?)))
            });
            let round = move |number| {
                let families = round(&drawn_families().collect::<Vec<_>>(), bounds, seed, number);
                families.into_iter().chain(rival_files(side, seed, number)).map(Ok)
            };
            let first = small.into_iter().chain(growing(&SIDES)).chain(fixed).chain(round(0));
            Box::new(first.chain(all_tiny).chain(growing(&SIZES)).chain((1..).flat_map(round)))
        }
        &CaseSource::Family(family) => {
            let generator = generator(family, Sizes::up_to(side), seed)?;
            match generator.case_count() {
                Some(count) => Box::new(in_order(generator, count)),
                None => {
                    Box::new((0..).flat_map(move |it| round(&[family], bounds, seed, it)).map(Ok))
                }
            }
        }
        CaseSource::Generator(command) => Box::new(commands(command.clone(), seed)),
    })
}

/// The names of the fixed tests, in order.
pub(super) fn fixed_test_names(bounds: Bounds) -> Result<Vec<String>, Error> {
    // From a side of 3 on there is room for all of them, and small ones are quick to make.
    fixed_tests(bounds.cube_side().min(3), 0).map(|file| Ok(file?.name)).collect()
}

fn length_in_round(number: u64) -> Length {
    FILE_LENGTHS[number.min(2) as usize]
}

fn round(families: &[Family], bounds: Bounds, seed: u64, number: u64) -> Vec<PlannedFile> {
    let Length { cases, cells } = length_in_round(number);
    let cube_side = bounds.cube_side();
    let mut stages = Vec::new();
    for side in STAGE_SIDES.into_iter().filter(|&side| side < cube_side).chain([cube_side]) {
        stages.push((Sizes::up_to(side), cases.min(cells * 8 / (side as u64 + 1).pow(3))));
    }
    let full_size = cube(cube_side);
    stages.push((Sizes::exactly(full_size), (cases / 16).min(cells / full_size.cells())));
    if bounds.side > cube_side {
        // One long axis, or two, and no more cells than the cubes have.
        let axis = number as usize % 3;
        let long = bounds.side.min(full_size.cells() as usize / 9).max(1);
        let wide = bounds.side.min(full_size.cells().isqrt() as usize);
        for largest in [block(axis, long, 3), block(axis, 1, wide)] {
            let sizes = Sizes::between(cube(1), largest);
            stages.push((sizes, (cases / 16).min(4 * cells / full_size.cells())));
        }
    }

    let mut random = Random::new(seed, number);
    let mut files = Vec::new();
    for (sizes, count) in stages {
        // A family that needs longer sides joins at a later stage.
        for generator in families.iter().flat_map(|&it| generator(it, sizes, random.bits())) {
            // A single corridor has only a few forms at any one size.
            let is_varied = !matches!(generator.recipe().family, Family::Snake | Family::Spiral);
            let is_long = number >= 2 && is_varied && sizes == Sizes::exactly(full_size);
            let count = if is_long { FULL_SIZE_FACTOR * count } else { count };
            // Now and then a case has a file to itself.
            let count = if (files.len() as u64 + number) % 11 == 10 { 1 } else { count.max(1) };
            files.push(PlannedFile::new(
                generator.recipe().family,
                Contents::Drawn(generator, 1..=count),
            ));
        }
    }
    files
}

/// Light rubble, as slabs across each axis and as cubes. A search that is nearly right errs where a
/// long route has a rival that is two minutes longer. About one such case in ten misleads it,
/// whether it is a slab or a cube, but only the cubes have the longest routes.
fn rival_files(side: usize, seed: u64, number: u64) -> Vec<PlannedFile> {
    let slab = |axis| Sizes::between(block(axis, 2, side), block(axis, (side / 3).max(2), side));
    let Length { cases, cells } = length_in_round(number);
    let mut random = Random::new(!seed, number);
    let mut files = Vec::new();
    for sizes in [slab(0), slab(1), slab(2), Sizes::exactly(cube(side))] {
        let mut recipe = Recipe::new(Family::Random, random.bits());
        (recipe.sizes, recipe.rock) = (sizes, Some(RIVAL_ROCK.parse().expect("a range of shares")));
        let generator = Generator::new(recipe).expect("rubble fits any block");
        let count = (2 * cells / sizes.largest().cells()).clamp(1, cases);
        files.push(PlannedFile::new("rivals", Contents::Rivals(generator, 1..=count)));
    }
    files
}

/// Every case of a family that has only so many.
fn in_order(generator: Generator, count: u64) -> impl Iterator<Item = Result<PlannedFile, Error>> {
    const LENGTH: u64 = 6400;
    (1..=count).step_by(LENGTH as usize).map(move |first| {
        let contents = Contents::Drawn(generator.clone(), first..=count.min(first + LENGTH - 1));
        Ok(PlannedFile::new(generator.recipe().family, contents))
    })
}

/// The user's generator with consecutive seeds. Some files join several of its outputs, in case
/// it prints a single case.
fn commands(command: String, mut seed: u64) -> impl Iterator<Item = Result<PlannedFile, Error>> {
    [1, 2, 4, 8, 16].into_iter().cycle().map(move |outputs| {
        let seeds = (0..outputs).map(|nth| seed.wrapping_add(nth)).collect();
        seed = seed.wrapping_add(outputs);
        Ok(PlannedFile::new("generator", Contents::Command(command.clone(), seeds)))
    })
}
