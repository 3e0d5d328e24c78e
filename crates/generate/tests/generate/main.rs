//! The generator as a library user sees it.

mod answers;
mod pinned;
mod recipes;
mod shapes;

use dungeon_generate::{Case, Family, Generator, Recipe};

fn recipe(family: Family, sizes: &str) -> Recipe {
    let mut recipe = Recipe::new(family, 532);
    recipe.sizes = sizes.parse().unwrap();
    recipe
}

/// The first `count` cases, or all of them if there are fewer.
fn cases(recipe: Recipe, count: u64) -> impl Iterator<Item = Case> {
    let generator = Generator::new(recipe).unwrap();
    let count = count.min(generator.case_count().unwrap_or(count));
    (1..=count).map(move |number| generator.case(number).unwrap())
}
