//! Seeded texts of every shape. They come from the families of `dungeon gen`, with seed 1.

use dungeon_core::{Dungeon, Position, Size};
use dungeon_generate::{Family, Generator, Recipe};

use crate::{plain_queue, read_cases};

/// A kind of input.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// Its name in reports.
    pub name: &'static str,
    /// How many cases a whole file has.
    pub cases: u64,
    family: Family,
    size: &'static str,
    rock: Option<&'static str>,
    /// Each generated cell becomes a cube of this side.
    zoom: usize,
}

const fn workload(
    name: &'static str,
    family: Family,
    size: &'static str,
    rock: Option<&'static str>,
    cases: u64,
) -> Workload {
    Workload { name, cases, family, size, rock, zoom: 1 }
}

/// Files of many cases, then single huge cases, then shapes between the kernels' strengths.
#[rustfmt::skip]
pub const WORKLOADS: [Workload; 23] = [
    workload("judge-random", Family::Random, "30x30x30", Some("0-0.6"), 10_000),
    workload("judge-mixed", Family::Random, "1-30x1-30x1-30", Some("0-0.6"), 60_000),
    workload("judge-critical", Family::Critical, "30x30x30", Some("0.62-0.69"), 5000),
    workload("judge-maze", Family::Maze, "29x29x29", None, 5000),
    workload("judge-snake", Family::Snake, "29x29x29", None, 5000),
    workload("tiny", Family::Random, "1-5x1-5x1-5", Some("0-0.6"), 3_000_000),
    workload("big-open", Family::Critical, "512x512x512", Some("0.3"), 1),
    workload("big-critical", Family::Critical, "512x512x512", Some("0.66"), 1),
    workload("big-maze", Family::Maze, "511x511x511", None, 1),
    workload("big-sealed", Family::Sealed, "512x512x512", Some("0.1"), 1),
    workload("flat", Family::Critical, "1x8192x8192", Some("0.35"), 1),
    workload("shaft", Family::Critical, "5000000x2x2", Some("0"), 1),
    workload("judge-braid", Family::Braid, "29x29x29", None, 3000),
    Workload { zoom: 2, ..workload("judge-wide-maze", Family::Maze, "15x15x15", None, 3000) },
    workload("judge-rooms", Family::Rooms, "30x30x30", None, 3000),
    workload("judge-caves", Family::Caves, "30x30x30", None, 3000),
    workload("judge-decoy", Family::Decoy, "30x30x30", None, 3000),
    workload("small", Family::Random, "1-10x1-10x1-10", Some("0-0.6"), 300_000),
    workload("critical-65", Family::Critical, "65x65x65", Some("0.67"), 300),
    workload("big-snake", Family::Snake, "401x401x401", None, 1),
    workload("big-spiral", Family::Spiral, "401x401x401", None, 1),
    workload("big-rooms", Family::Rooms, "400x400x400", None, 1),
    workload("one-column", Family::Critical, "4000x4000x1", Some("0.35"), 1),
];

impl Workload {
    /// The first `cases` cases as a file, and their answers by the plain queue.
    pub fn text_and_answers(&self, cases: u64) -> (String, Vec<Option<u64>>) {
        let mut recipe = Recipe::new(self.family, 1);
        recipe.sizes = self.size.parse().expect("a size");
        recipe.rock = self.rock.map(|rock| rock.parse().expect("a share of rock"));
        let generator = Generator::new(recipe).expect("a recipe that can be made");
        let mut text = Vec::new();
        for number in 1..=cases {
            let dungeon =
                generator.case(number).and_then(|case| case.to_dungeon()).expect("a case");
            let dungeon = if self.zoom == 1 { dungeon } else { zoomed(&dungeon, self.zoom) };
            dungeon.write_to(&mut text).expect("memory");
        }
        text.extend(b"0 0 0\n");
        let mut answers = Vec::new();
        read_cases(&text, |case| answers.push(plain_queue(case)));
        (String::from_utf8(text).expect("ASCII"), answers)
    }
}

fn zoomed(dungeon: &Dungeon, zoom: usize) -> Dungeon {
    let Size { levels, rows, columns } = dungeon.size();
    let out = |at: Position| Position::new(at.level * zoom, at.row * zoom, at.column * zoom);
    let is_open = |at: Position| {
        dungeon.is_open(Position::new(at.level / zoom, at.row / zoom, at.column / zoom))
    };
    let size = Size::new(levels * zoom, rows * zoom, columns * zoom);
    Dungeon::from_fn(size, out(dungeon.start()), out(dungeon.exit()), is_open).expect("memory")
}
