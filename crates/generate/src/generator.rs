//! Follows a recipe: checks it, then picks each case's family and size and redraws until the
//! outcome is right.

use dungeon_core::{Size, Solver};

use crate::definition::Method;
use crate::families::exhaustive::Enumeration;
use crate::random::Random;
use crate::{Case, Error, Family, Outcome, Recipe};

/// The most cells in a case: 8 GiB of bits, or what a 32-bit machine can index.
const MOST_CELLS: u64 = if usize::BITS < 64 { 1 << 29 } else { 1 << 36 };

/// The search for an outcome ends after this many draws, where a large dungeon counts as several.
const DRAW_BUDGET: u64 = 100_000;
const CELLS_PER_DRAW: u64 = 4096;
const FEWEST_DRAWS: u64 = 10;

/// A checked [`Recipe`]. Any number of threads may take cases from it, in any order.
#[derive(Clone, Debug)]
pub struct Generator {
    recipe: Recipe,
    supply: Supply,
}

#[derive(Clone, Debug)]
enum Supply {
    Drawn(Vec<Family>),
    Listed(Enumeration),
}

impl Generator {
    /// Refuses a recipe that can give no case.
    pub fn new(recipe: Recipe) -> Result<Self, Error> {
        let Recipe { family, sizes, outcome, .. } = recipe;
        if !sizes.is_sound() {
            return Err(Error::NoSizeFits { family, sizes });
        }
        let definition = family.definition();
        if let Method::Enumeration = definition.method {
            return Ok(Self { supply: Supply::Listed(Enumeration::new(sizes, outcome)?), recipe });
        }

        let largest = sizes.largest();
        if largest.cells() > MOST_CELLS {
            return Err(Error::TooLarge { size: largest, most_cells: MOST_CELLS });
        }
        if !definition.needs.is_met_by(largest) {
            return Err(Error::NoSizeFits { family, sizes });
        }
        let mut families = match definition.method {
            Method::Mixture(families) => families.to_vec(),
            _ => vec![family],
        };
        families.retain(|family| {
            let definition = family.definition();
            definition.needs.is_met_by(largest) && definition.outcomes.may_give(outcome)
        });
        if families.is_empty() || !has_room_for(outcome, largest) {
            return Err(Error::ImpossibleOutcome { family, sizes, outcome });
        }
        Ok(Self { recipe, supply: Supply::Drawn(families) })
    }

    /// The recipe that this generator follows.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// How many cases there are, or `None` if they never run out. Only [`Family::Exhaustive`] ends.
    pub fn case_count(&self) -> Option<u64> {
        match &self.supply {
            Supply::Drawn(_) => None,
            Supply::Listed(enumeration) => Some(enumeration.len()),
        }
    }

    /// Makes the case with this number, counted from 1.
    ///
    /// Each draw takes time in proportion to its cells, and a few bits of memory for each.
    pub fn case(&self, number: u64) -> Result<Case, Error> {
        let mut case = Case::blank();
        self.make(number, &mut case).map(|()| case)
    }

    /// The same in the memory of an earlier case.
    #[inline(always)]
    pub(crate) fn make(&self, number: u64, case: &mut Case) -> Result<(), Error> {
        let last = self.case_count().unwrap_or(u64::MAX);
        if !(1..=last).contains(&number) {
            return Err(Error::NoSuchCase { number, last });
        }
        match &self.supply {
            Supply::Drawn(families) => self.draw_until_admitted(families, number, case),
            Supply::Listed(enumeration) => enumeration.make(number - 1, case),
        }
    }

    #[inline(always)]
    fn draw_until_admitted(
        &self,
        families: &[Family],
        number: u64,
        case: &mut Case,
    ) -> Result<(), Error> {
        let Recipe { seed, outcome, .. } = self.recipe;
        let random = &mut Random::new(seed, number);
        if outcome == Outcome::Any {
            return self.draw(families, random, case);
        }
        let mut solver = Solver::new();
        let mut draws = 0;
        let mut spent = 0;
        while draws < FEWEST_DRAWS || spent < DRAW_BUDGET {
            self.draw(families, random, case)?;
            if outcome.admits(case.minutes(&mut solver)?) {
                return Ok(());
            }
            draws += 1;
            spent += case.size().cells().div_ceil(CELLS_PER_DRAW);
        }
        Err(Error::RareOutcome { number, draws, outcome })
    }

    #[inline(always)]
    fn draw(&self, families: &[Family], random: &mut Random, case: &mut Case) -> Result<(), Error> {
        let Recipe { sizes, rock, .. } = self.recipe;
        let family = random.pick(families);
        let definition = family.definition();
        // This ends soon: the largest size fits, and no family asks for more than sides of 3.
        let size = loop {
            let size = if definition.favours_extremes {
                sizes.draw_extreme(random)
            } else {
                sizes.draw(random)
            };
            if definition.needs.is_met_by(size) {
                break size;
            }
        };
        case.redraw(
            family,
            size,
            #[inline(always)]
            |grid| match definition.method {
                Method::Plain(draw) => draw(grid, random),
                Method::WithRock(usual_rock, draw) => {
                    let share = rock.unwrap_or_else(|| usual_rock(size)).draw(random);
                    draw(grid, share, random)
                }
                Method::Mixture(_) | Method::Enumeration => {
                    unreachable!("{family} draws no dungeon")
                }
            },
        )
    }
}

fn has_room_for(outcome: Outcome, size: Size) -> bool {
    match outcome {
        Outcome::Any | Outcome::Escaped => true,
        Outcome::AtLeast(minutes) => minutes < size.cells(),
        Outcome::Between(least, most) => least.max(1) <= most && least < size.cells(),
        Outcome::Trapped => size.cells() > 2,
    }
}
