//! The standard workloads, and variations of them that no family makes.

use dungeon_core::{Dungeon, Position, Size};
use dungeon_generate::Generator;
use dungeon_generate::internal::Workload;

/// A kind of input.
#[derive(Clone, Copy, Debug)]
pub struct Scenario {
    /// Its name in reports.
    pub name: &'static str,
    /// The cases that it is made from.
    pub workload: Workload,
    variation: Option<Variation>,
}

/// What is done to each case, in words and in code.
type Variation = (&'static str, fn(&Dungeon) -> Dungeon);

/// A name, the workload that it varies, how many of that one's cases it takes, and how.
const VARIATIONS: [(&str, &str, u64, Variation); 10] = [
    ("wide-maze", "maze-15", 3000, ("each cell made a cube of side 2", magnified::<2>)),
    ("big-halls", "maze-41", 1, ("each cell made a cube of side 9", magnified::<9>)),
    ("big-wall", "open-512", 1, ("a floor that is open in one corner", with_floors::<1>)),
    ("big-floors", "open-512", 1, ("12 such floors", with_floors::<12>)),
    ("detour-512", "open-512", 1, ("ends that must first step away", with_detours)),
    ("holed-maze", "maze-511", 1, ("one more open cell", with_hole)),
    ("holed-41", "maze-41", 1000, ("one more open cell", with_hole)),
    ("broken-snake", "big-snake", 1, ("a gap", with_gap)),
    ("holed-snake", "big-snake", 1, ("one more open cell", with_hole)),
    ("trapped-100", "random-100", 100, ("the exit walled in", with_exit_walled_in)),
];

/// Every standard workload but those of `dungeon bench`, and then the variations.
pub fn scenarios() -> impl Iterator<Item = Scenario> {
    let standard =
        |&workload: &Workload| Scenario { name: workload.name, workload, variation: None };
    let varied = VARIATIONS.map(|(name, of, cases, variation)| Scenario {
        name,
        workload: Workload { cases, ..workload(of) },
        variation: Some(variation),
    });
    Workload::EXTENDED.iter().map(standard).chain(varied)
}

pub(crate) fn workload(name: &str) -> Workload {
    Workload::all().find(|workload| workload.name == name).expect("a workload")
}

/// `BENCH_SEED`, or 1.
pub(crate) fn seed() -> u64 {
    let seed = std::env::var("BENCH_SEED").map_or(Ok(1), |seed| seed.parse());
    seed.expect("a number in BENCH_SEED")
}

impl Scenario {
    /// Its cases in a few words.
    pub fn description(&self) -> String {
        let Workload { name, cases, family, size, rock } = self.workload;
        match (self.variation, rock) {
            (Some((change, _)), _) => format!("{cases} of {name}, with {change}"),
            (None, Some(rock)) => format!("{cases} × `{family}` {size}, rock {rock}"),
            (None, None) => format!("{cases} × `{family}` {size}"),
        }
    }

    /// Its cases as a file.
    pub(crate) fn text(&self) -> String {
        let recipe = self.workload.recipe(seed());
        let generator = Generator::new(recipe).expect("a recipe that can be made");
        let mut text = Vec::new();
        for number in 1..=self.workload.cases {
            let dungeon = generator.case(number).expect("a case").into_dungeon();
            let varied = self.variation.map(|(_, vary)| vary(&dungeon));
            varied.unwrap_or(dungeon).write_to(&mut text).expect("memory");
        }
        text.extend(Dungeon::END_OF_FILE);
        String::from_utf8(text).expect("ASCII")
    }
}

/// The same size and ends, with other cells.
fn redrawn(dungeon: &Dungeon, is_open: impl Fn(Position) -> bool) -> Dungeon {
    Dungeon::from_fn(dungeon.size(), dungeon.start(), dungeon.exit(), is_open).expect("memory")
}

fn magnified<const TIMES: usize>(dungeon: &Dungeon) -> Dungeon {
    let scaled =
        |at: Position, by: fn(usize) -> usize| Position::from_coordinates(at.coordinates().map(by));
    let [start, exit] = [dungeon.start(), dungeon.exit()].map(|end| scaled(end, |at| TIMES * at));
    let size = Size::from_sides(dungeon.size().sides().map(|side| TIMES * side));
    Dungeon::from_fn(size, start, exit, |cell| dungeon.is_open(scaled(cell, |at| at / TIMES)))
        .expect("memory")
}

/// The ends lie above the floors and below them, and the openings in opposite corners by turns.
fn with_floors<const FLOORS: usize>(dungeon: &Dungeon) -> Dungeon {
    let size = dungeon.size();
    let spacing = size.levels.div_ceil(FLOORS + 1);
    let ends = [5, size.levels - 6].map(|level| Position::new(level, 20, 20));
    let is_open = |at: Position| {
        let corner = Position::new(at.level, size.rows - 1, size.columns - 1);
        match at.level / spacing {
            _ if ends.iter().any(|&end| at.distance(end) < 5) => true,
            floor if floor == 0 || !at.level.is_multiple_of(spacing) => dungeon.is_open(at),
            floor if floor % 2 == 1 => at.distance(corner) < 24,
            _ => at.row + at.column < 24,
        }
    };
    Dungeon::from_fn(size, ends[0], ends[1], is_open).expect("memory")
}

/// The ends stand in clearings near opposite corners, with rock on the sides that face each other.
fn with_detours(dungeon: &Dungeon) -> Dungeon {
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

/// The cell lies off the lattice of a maze or a snake.
fn with_hole(dungeon: &Dungeon) -> Dungeon {
    redrawn(dungeon, |at| dungeon.is_open(at) || at == Position::new(10, 11, 11))
}

fn with_gap(dungeon: &Dungeon) -> Dungeon {
    redrawn(dungeon, |at| dungeon.is_open(at) && at != Position::new(200, 200, 200))
}

fn with_exit_walled_in(dungeon: &Dungeon) -> Dungeon {
    redrawn(dungeon, |at| dungeon.is_open(at) && at.distance(dungeon.exit()) != 2)
}
