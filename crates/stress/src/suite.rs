//! A ready test set: the files that find the most for their size, smallest first.
//!
//! Where a problem bounds the cases or the cells of a file, each file is cut into parts that fit.
//! That may give thousands, so an audit picks the parts that catch a mistake, and the remaining room
//! is shared equally among the files.

use std::collections::BTreeSet;

use dungeon_core::{Dungeon, Position, Size};
use dungeon_generate::{Family, Sizes};
use dungeon_judge::internal::{Error, answer_text, case_text, reference_minutes};

use crate::audit::{Audit, Detection};
use crate::bounds::Bounds;
use crate::edits::{build, cells, cube, fits, with_axes};
use crate::shapes::{
    across, block, drawn, generator, halved, labyrinth, outwards, sample, smallest, tiny, walled_in,
};

/// The name of the file that holds the judges' sample.
const SAMPLE: &str = "sample";

/// That of the file with just the smallest case.
pub(crate) const ONE_CASE: &str = "one-case";

/// The file with the widest fronts, and the one whose purpose is to be long.
pub(crate) const WIDEST_FRONTIER: &str = "widest-frontier";
pub(crate) const THOUSANDS_OF_CASES: &str = "thousands-of-cases";

/// A suite that is cut into parts has at most this many.
const MOST_PARTS: usize = 60;

/// One input file.
#[derive(Clone, Debug)]
pub struct TestFile {
    /// What it is there for, in words joined by hyphens.
    pub name: String,
    /// At least one case.
    pub cases: Vec<Dungeon>,
}

impl TestFile {
    /// Whether it holds the judges' sample.
    pub fn is_sample(&self) -> bool {
        self.name == SAMPLE
    }

    /// The text of its cases.
    pub fn input(&self) -> Vec<u8> {
        case_text(&self.cases)
    }

    /// The text of their answers, by the reference solver.
    pub fn answers(&self) -> Vec<u8> {
        answer_text(self.cases.iter().map(reference_minutes))
    }

    /// Cases stay in order, since many are there for what the one before leaves in memory.
    fn cut(mut self, bounds: Bounds) -> Vec<Self> {
        self.cases.retain(|case| cells(case) <= bounds.cells);
        let mut parts = Vec::new();
        let mut rest = &self.cases[..];
        while !rest.is_empty() {
            let part;
            (part, rest) = rest.split_at(bounds.fitting(rest));
            parts.push(Self { name: self.name.clone(), cases: part.to_vec() });
        }
        parts
    }
}

/// A whole test set.
#[derive(Debug)]
pub struct Suite {
    /// The smallest first.
    pub files: Vec<TestFile>,
    /// The mistakes that the sides have room for, but that no file within the bounds catches.
    pub missed: Vec<&'static str>,
}

/// One of the parts into which the files are cut.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PartIndex {
    file: usize,
    part: usize,
}

impl Suite {
    /// `progress` is told how many files have been built.
    pub fn new(bounds: Bounds, seed: u64, progress: impl Fn(u64)) -> Result<Self, Error> {
        let [line, sheet, cube] = [1, 2, 3].map(|axes| bounds.longest_side_on(axes));
        let mut files = Vec::new();
        for file in whole_suite(cube, seed) {
            files.push(file?);
            progress(files.len() as u64);
        }
        if !bounds.limits_a_file() {
            return Ok(Self { files, missed: Vec::new() });
        }
        // Where no cube of the full side fits, lines and sheets may.
        for side in BTreeSet::from([sheet, line]).into_iter().filter(|&side| side > cube) {
            files.push(TestFile { name: format!("thin-{side}"), cases: thin(side) });
        }
        Self::of_parts(&files.into_iter().map(|file| file.cut(bounds)).collect::<Vec<_>>(), bounds)
    }

    /// Keeps the first part to catch each mistake, and then fills the room that is left.
    fn of_parts(files: &[Vec<TestFile>], bounds: Bounds) -> Result<Self, Error> {
        let mut order = Vec::new();
        for (file, parts) in files.iter().enumerate() {
            order.extend((0..parts.len()).map(|part| PartIndex { file, part }));
        }
        // Each file's first part is kept anyway.
        order.sort_by_key(|index| index.part > 0);
        let mut audit = Audit::new(bounds.side);
        for &PartIndex { file, part } in &order {
            if audit.missed().is_empty() {
                break;
            }
            audit.add_file(&files[file][part].cases)?;
        }
        let mut kept = BTreeSet::new();
        for (_, detection) in audit.results() {
            if let Detection::Caught(place) = detection {
                kept.insert(order[place.file]);
            }
        }
        // Takes a part of each file in turn: its first, then its middle, its quarters and so on.
        for round in 0..2 * MOST_PARTS as u8 {
            for (file, parts) in files.iter().enumerate() {
                if kept.len() < MOST_PARTS && !parts.is_empty() {
                    let part = usize::from(round.reverse_bits()) * parts.len() / 256;
                    kept.insert(PartIndex { file, part });
                }
            }
        }
        let files = kept.iter().map(|index| files[index.file][index.part].clone()).collect();
        Ok(Self { files, missed: audit.missed() })
    }
}

type Made<T> = Result<T, dungeon_generate::Error>;
type Build = fn(usize, u64) -> Made<Vec<Dungeon>>;

/// Each file is built from the longest side and a seed.
const FIXED_TESTS: &[(&str, Build)] = &[
    (SAMPLE, |_, _| Ok(sample())),
    (ONE_CASE, |_, _| Ok(vec![smallest()])),
    ("all-up-to-4-cells", |side, _| tiny(4, side)),
    ("thin", |side, _| Ok(thin(side))),
    ("longest-route", |side, _| Ok(longest_routes(side))),
    ("large-before-small", |side, _| Ok(large_before_small(side))),
    (WIDEST_FRONTIER, |side, _| Ok(widest_frontiers(side))),
    ("escaped-before-trapped", |side, _| Ok(escaped_before_trapped(side))),
    ("mixed", |side, seed| mixed(Sizes::up_to(side), seed, affordable(side, 40))),
    ("every-corner", |side, _| Ok((0..8).filter_map(|at| across(cube(side), at)).collect())),
    ("walled-halves", |side, _| Ok(walled_halves(side))),
    ("all-up-to-6-cells", |side, _| tiny(6, side)),
    (THOUSANDS_OF_CASES, thousands_of_cases),
];

/// The suite for sides from 1 to `max_side`, which is at least 2.
pub(crate) fn whole_suite(max_side: usize, seed: u64) -> impl Iterator<Item = Made<TestFile>> {
    let full_size = Sizes::exactly(cube(max_side));
    let families = drawn_families().filter_map(move |family| {
        // A family that needs longer sides is left out.
        let generator = generator(family, full_size, seed).ok()?;
        let cases = drawn(&generator, 1..=affordable(max_side, 4));
        Some(cases.map(|cases| TestFile { name: format!("full-size-{family}"), cases }))
    });
    fixed_tests(max_side, seed).chain(families)
}

/// The part of the suite that a stress test begins with.
pub(crate) fn fixed_tests(max_side: usize, seed: u64) -> impl Iterator<Item = Made<TestFile>> {
    FIXED_TESTS.iter().filter_map(move |&(name, build)| {
        let file = build(max_side, seed).map(|mut cases| {
            cases.retain(|case| fits(case.size(), cube(max_side)));
            (!cases.is_empty()).then(|| TestFile { name: name.to_owned(), cases })
        });
        file.transpose()
    })
}

/// The families that have a look of their own.
pub fn drawn_families() -> impl Iterator<Item = Family> {
    // Named one by one, so that a seed keeps its meaning when a family is added.
    use Family::*;
    [Random, Open, Critical, Maze, Braid, Snake, Spiral, Rooms, Caves, Sealed, Decoy, Edges]
        .into_iter()
}

/// As many cases as take the room of `count` at the judges' limit, but never more.
fn affordable(side: usize, count: u64) -> u64 {
    (count * 27_000 / (side as u64).pow(3)).clamp(1, count)
}

fn mixed(sizes: Sizes, seed: u64, count: u64) -> Made<Vec<Dungeon>> {
    drawn(&generator(Family::Mixed, sizes, seed)?, 1..=count)
}

/// Every 256th case reaches cells that the others never touch, for solvers that mark a cell with
/// the number of the case in a byte.
fn thousands_of_cases(side: usize, seed: u64) -> Made<Vec<Dungeon>> {
    let mut cases = mixed(Sizes::up_to(side.min(5)), seed, 3000)?;
    if let Some(larger) = across(cube(side.min(6)), 0) {
        cases.iter_mut().skip(255).step_by(256).for_each(|case| case.clone_from(&larger));
    }
    Ok(cases)
}

/// Lines and sheets of the full length, along each axis and in both directions.
fn thin(side: usize) -> Vec<Dungeon> {
    let blocks =
        cube(2).positions().map(|long| long.coordinates().map(|is_long| [1, side][is_long]));
    let cases = |size| [across(size, 0), across(size, 7), labyrinth(size)];
    blocks
        .filter(|sides| sides.contains(&1))
        .map(Size::from_sides)
        .flat_map(cases)
        .flatten()
        .collect()
}

fn longest_routes(side: usize) -> Vec<Dungeon> {
    std::iter::successors(labyrinth(cube(side)), |case| with_axes(case, [1, 2, 0]))
        .take(3)
        .collect()
}

/// What is left of the large case would open a way round the wall of each small one.
fn large_before_small(side: usize) -> Vec<Dungeon> {
    let small = (0..3).map(|axis| halved(cube(side.min(4) - 1), axis, 0));
    let lines = (0..3).map(|axis| halved(block(axis, 3, 1), axis, 0));
    [across(cube(side), 0)].into_iter().chain(small).chain(lines).flatten().collect()
}

fn widest_frontiers(side: usize) -> Vec<Dungeon> {
    let escaped = outwards(cube(side));
    let trapped = escaped.as_ref().and_then(walled_in);
    escaped.into_iter().chain(trapped).collect()
}

/// The first search stops early with a full queue, on the far side of the second one's wall.
fn escaped_before_trapped(side: usize) -> Vec<Dungeon> {
    let pairs = [side.min(5), side].map(|side| {
        let ends = [side - 1, side / 3].map(|column| Position::new(side - 1, side - 1, column));
        let early = build(cube(side), ends, |_| true);
        [early, halved(cube(side), 0, 0), across(cube(side), 0)]
    });
    pairs.into_iter().flatten().flatten().collect()
}

fn walled_halves(side: usize) -> Vec<Dungeon> {
    (0..3)
        .flat_map(|axis| [0, 7].map(|corner| halved(cube(side), axis, corner)))
        .flatten()
        .collect()
}
