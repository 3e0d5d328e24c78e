//! The standard workloads, and variations of them that no family makes.

use dungeon_core::{Dungeon, Position, Size};
use dungeon_generate::Generator;
use dungeon_generate::internal::Workload;

use crate::{plain_queue, read_cases};

/// A kind of input.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    /// Its name in reports.
    pub name: &'static str,
    /// The cases that it is made from.
    pub workload: Workload,
    vary: fn(Dungeon) -> Dungeon,
}

/// Every standard workload but those of `dungeon bench`, and then the variations.
pub fn inputs() -> impl Iterator<Item = Input> {
    let variation = |name, of, vary| {
        let workload = Workload::all().find(|workload| workload.name == of).expect("a workload");
        Input { name, workload, vary }
    };
    let standard =
        Workload::EXTENDED.iter().map(move |it| variation(it.name, it.name, |case| case));
    standard.chain([
        variation("wide-maze", "maze-15", doubled),
        variation("detour-512", "open-512", with_detours),
    ])
}

impl Input {
    /// The first `cases` cases as a file, and their answers by the plain queue. The seed is
    /// `BENCH_SEED`, or 1.
    pub fn text_and_answers(&self, cases: u64) -> (String, Vec<Option<u64>>) {
        let seed = std::env::var("BENCH_SEED").map_or(Ok(1), |seed| seed.parse());
        let recipe = self.workload.recipe(seed.expect("a number in BENCH_SEED"));
        let generator = Generator::new(recipe).expect("a recipe that can be made");
        let mut text = Vec::new();
        for number in 1..=cases {
            let dungeon = generator.case(number).expect("a case").into_dungeon();
            (self.vary)(dungeon).write_to(&mut text).expect("memory");
        }
        text.extend(Dungeon::END_OF_FILE);
        let mut answers = Vec::new();
        read_cases(&text, |case| answers.push(plain_queue(case)));
        (String::from_utf8(text).expect("ASCII"), answers)
    }
}

/// Each cell becomes a cube of side 2.
fn doubled(dungeon: Dungeon) -> Dungeon {
    let scaled =
        |at: Position, by: fn(usize) -> usize| Position::from_coordinates(at.coordinates().map(by));
    let [start, exit] = [dungeon.start(), dungeon.exit()].map(|end| scaled(end, |at| 2 * at));
    let size = Size::from_sides(dungeon.size().sides().map(|side| 2 * side));
    Dungeon::from_fn(size, start, exit, |cell| dungeon.is_open(scaled(cell, |at| at / 2)))
        .expect("memory")
}

/// The ends stand in clearings near opposite corners, with rock on the sides that face each other.
fn with_detours(dungeon: Dungeon) -> Dungeon {
    let size = dungeon.size();
    let start = Position::new(9, 9, 9);
    let exit = Position::from_coordinates(size.sides().map(|side| side - 10));
    let is_open = |cell: Position| match [cell.distance(start), cell.distance(exit)] {
        [1, other] | [other, 1] => other > start.distance(exit),
        [..=6, _] | [_, ..=6] => true,
        _ => dungeon.is_open(cell),
    };
    Dungeon::from_fn(size, start, exit, is_open).expect("memory")
}
