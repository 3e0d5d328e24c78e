//! The quantities that a fast solver keeps in some width or buffer, and the files that push each of
//! them past the powers of two.
//!
//! The file for an amount also passes every smaller notable number, so a search can take long
//! steps, and go as far as the solver's speed allows.

use std::rc::Rc;

use dungeon_core::{Dungeon, Size, Solver};
use dungeon_generate::{Error, Family, Sizes};

use crate::bounds::Bounds;
use crate::edits::cube;
use crate::shapes::{across, drawn, generator, labyrinth, outwards, smallest, tiny, walled_in};

/// The cases of one run. Most of a long one are copies of a few.
pub(super) type File = Vec<Rc<Dungeon>>;

pub(super) struct Quantity {
    /// The name of its files in a report.
    pub(super) name: &'static str,
    /// The first amount.
    pub(super) least: u64,
    /// The last amount, or 0 if the fixed tests go as far as the bounds.
    pub(super) most: fn(Bounds) -> u64,
    /// Whether its cases are cubes so large that nobody has to finish them within the limits.
    pub(super) is_optional: bool,
    /// The file that goes just past an amount.
    pub(super) file: fn(u64, Bounds, u64) -> Result<File, Error>,
}

/// Long, thin cases cost almost nothing, so these come before the fixed tests of full size.
pub(super) const SIDES: [Quantity; 3] =
    [side("many-levels", long::<0>), side("many-rows", long::<1>), side("many-columns", long::<2>)];

/// Our own memory sets the last amount of each of these.
pub(super) const SIZES: [Quantity; 4] = [
    Quantity {
        name: "many-bytes",
        least: 1 << 17,
        most: |_| 1 << 26,
        is_optional: false,
        file: many_bytes,
    },
    // The bytes of output grow with the cases.
    Quantity {
        name: "many-cases",
        least: 1 << 12,
        most: |_| 1 << 20,
        is_optional: false,
        file: many_cases,
    },
    Quantity {
        name: "many-minutes",
        least: 1 << 14,
        most: |bounds| cells_beyond_fixed_tests(bounds) / 8,
        is_optional: true,
        file: many_minutes,
    },
    // The width of a front grows with the cells.
    Quantity {
        name: "many-cells",
        least: 1 << 16,
        most: cells_beyond_fixed_tests,
        is_optional: true,
        file: many_cells,
    },
];

const fn side(name: &'static str, file: fn(u64, Bounds, u64) -> Result<File, Error>) -> Quantity {
    let most = |bounds: Bounds| {
        let longest = bounds.longest_side_on(1);
        if longest > bounds.cube_side() { longest as u64 } else { 0 }
    };
    Quantity { name, least: 1 << 8, most, is_optional: false, file }
}

/// The most cells of a cube that is tried as far as the solver is fast enough.
fn cells_beyond_fixed_tests(bounds: Bounds) -> u64 {
    let most = (bounds.longest_side_on(3) as u64).pow(3).min(1 << 25);
    if bounds.side > Bounds::LONGEST_CUBE_SIDE { most } else { 0 }
}

/// The powers of two and the round numbers at which a program's arrays and types end, ascending.
pub(crate) fn notable_numbers() -> impl Iterator<Item = u64> {
    let powers = (7..48).map(|exponent| 1 << exponent);
    let round = (2..14).flat_map(|exponent| [1, 2, 5].map(|digit| digit * 10u64.pow(exponent)));
    let mut numbers: Vec<u64> = powers.chain(round).collect();
    numbers.sort_unstable();
    numbers.into_iter()
}

fn file_of(cases: impl IntoIterator<Item = Option<Dungeon>>) -> File {
    cases.into_iter().flatten().map(Rc::new).collect()
}

/// Lines in both directions, a corridor that folds, and rubble, all with one long axis.
fn long<const AXIS: usize>(amount: u64, bounds: Bounds, seed: u64) -> Result<File, Error> {
    // A coordinate must itself pass the amount, and with a border round the case.
    let length = bounds.longest_side_on(1).min(amount as usize + 3);
    let block = |across: [usize; 2]| {
        let mut sides = [across[0], across[1], length];
        sides.swap(AXIS, 2);
        Size::from_sides(sides)
    };
    let [line, sheet] = [[1, 1], [1, 3]].map(block);
    let trapped = across(line, 0).as_ref().and_then(walled_in);
    let rubble = drawn(&generator(Family::Open, Sizes::exactly(sheet), seed)?, [amount])?.pop();
    Ok(file_of([across(line, 0), across(line, 7), trapped, labyrinth(sheet), rubble]))
}

/// Tiny cases, with larger ones around every multiple of a power of two.
///
/// Solvers stamp each visited cell with the number of the case, so as not to clear their arrays.
/// When that number wraps round, a cell that was never touched, or was last touched one period
/// ago, looks visited. So the cases around a multiple of 2^k are blocks of about side k, each a
/// layer larger than the one before. Their outer cells are new at 2^k, and next met at a multiple.
fn many_cases(amount: u64, bounds: Bounds, _: u64) -> Result<File, Error> {
    const WIDTHS: std::ops::RangeInclusive<u32> = 7..=16;
    /// Arrays often have a few entries more than their round number.
    const SPARE_CASES: u64 = 200;
    let side = bounds.cube_side();
    let mut blocks = Vec::new();
    for width in WIDTHS {
        let [short, long] = [width, width + 1].map(|it| side.min(it as usize));
        let sizes = [cube(short), Size::new(long, short, short), Size::new(long, long, short)];
        blocks.push(file_of(sizes.map(|size| across(size, 0))));
    }
    let usual = file_of(tiny(4, side)?.into_iter().map(Some));
    let mut file = Vec::new();
    for (number, case) in (1..=amount + SPARE_CASES).zip(usual.iter().cycle()) {
        let around = (0..3).find_map(|place| {
            let width = (number + 1 - place).trailing_zeros().min(*WIDTHS.end());
            let blocks = blocks.get(width.checked_sub(*WIDTHS.start())? as usize)?;
            blocks.get(place as usize).filter(|_| number > 1)
        });
        file.push(Rc::clone(around.unwrap_or(case)));
    }
    Ok(file)
}

/// Cases of all sizes, placed so that every notable offset falls between two digits of a header.
/// The multiples of those offsets fall anywhere, and so mostly within a row.
fn many_bytes(amount: u64, bounds: Bounds, seed: u64) -> Result<File, Error> {
    const FIRST_OFFSET: u64 = 1000;
    /// Any gap of at least so many bytes can be filled with cases of 10 bytes and of 11.
    const LEAST_GAP: u64 = 90;
    let side = bounds.cube_side().min(Bounds::JUDGES_SIDE);
    let mut fillers = drawn(&generator(Family::Random, Sizes::exactly(cube(side)), seed)?, 1..=8)?;
    fillers.extend(drawn(&generator(Family::Mixed, Sizes::up_to(side), seed)?, 1..=24)?);
    fillers.sort_by_key(|case| std::cmp::Reverse(case.size().text_len()));
    let fillers = file_of(fillers.into_iter().map(Some));
    let (ten_bytes, eleven_bytes) = (Rc::new(smallest()), file_of([across(Size::new(1, 2, 1), 0)]));
    let straddling = file_of([across(Size::new(side.min(12), 1, 2), 0)]);

    let mut file = Vec::new();
    let mut bytes = 0;
    for offset in notable_numbers().filter(|offset| (FIRST_OFFSET..=amount).contains(offset)) {
        let Some(mut gap) = (offset - 1).checked_sub(bytes).filter(|&gap| gap >= LEAST_GAP) else {
            continue;
        };
        let mut has_added = true;
        while std::mem::take(&mut has_added) {
            for filler in &fillers {
                if gap >= filler.size().text_len() + LEAST_GAP {
                    gap -= filler.size().text_len();
                    file.push(Rc::clone(filler));
                    has_added = true;
                }
            }
        }
        let elevens = (gap % 10) as usize;
        file.extend(eleven_bytes.iter().cycle().take(elevens).cloned());
        file.extend(std::iter::repeat_n(Rc::clone(&ten_bytes), gap as usize / 10 - elevens));
        file.extend_from_slice(&straddling);
        bytes = offset - 1 + straddling[0].size().text_len();
    }
    // Buffers often have a few bytes more than their round number.
    file.extend(fillers.into_iter().take(2));
    Ok(file)
}

/// The least cube with more than so many cells, as far as the bounds allow.
fn cube_beyond(cells: u64, bounds: Bounds) -> Size {
    cube(bounds.longest_side_on(3).min((cells as f64).cbrt() as usize + 2))
}

/// One corridor, which fills a quarter of its cube.
fn many_minutes(amount: u64, bounds: Bounds, seed: u64) -> Result<File, Error> {
    let sizes = Sizes::exactly(cube_beyond(4 * amount, bounds));
    Ok(file_of([drawn(&generator(Family::Snake, sizes, seed)?, [1])?.pop()]))
}

/// Empty space from its middle, all of which has to be searched.
fn many_cells(amount: u64, bounds: Bounds, _: u64) -> Result<File, Error> {
    Ok(file_of([outwards(cube_beyond(amount, bounds))]))
}

/// What a breadth-first search from the start meets.
pub(crate) struct Fronts {
    /// The cells in all its fronts.
    pub(crate) reached: u64,
    /// The most cells at one distance.
    pub(crate) widest: u64,
}

impl Fronts {
    pub(crate) fn of(case: &Dungeon) -> Self {
        let mut fronts = Self { reached: 0, widest: 0 };
        let (mut distance, mut width) = (0, 0);
        let flooded =
            Solver::new().flood(case.grid(), &[case.start()], &Solver::EVERYWHERE, |_, minutes| {
                width = if minutes == distance { width + 1 } else { 1 };
                distance = minutes;
                fronts.reached += 1;
                fronts.widest = fronts.widest.max(width);
            });
        flooded.expect("the start is open, and there is memory for a copy of a case");
        fronts
    }
}

#[cfg(test)]
mod tests {
    use dungeon_judge::internal::case_text;

    use super::*;
    use crate::edits::fits;

    #[test]
    fn a_header_is_split_at_each_power_of_two() {
        for seed in 0..3 {
            let file = many_bytes(1 << 20, Bounds::default(), seed).unwrap();
            let text = case_text(file.iter().map(|case| &**case));
            for offset in (12..=20).map(|exponent| 1 << exponent).chain([100_000]) {
                assert_eq!(&text[offset - 2..offset + 2], b"\n12 ", "{offset}");
            }
        }
    }

    #[test]
    fn the_cases_around_a_power_of_two_are_each_the_largest_so_far() {
        let file = many_cases(1 << 17, Bounds::default(), 0).unwrap();
        for index in [254, 255, 256, 65_534, 65_535, 65_536] {
            let is_within = |earlier: &Rc<Dungeon>| fits(file[index].size(), earlier.size());
            assert!(!file[..index].iter().any(is_within), "{index}");
        }
    }
}
