//! Prints 100 mazes that take 50 to 80 minutes, as a complete case file.
//!
//!     cargo run --release -p dungeon-generate --example generate_set > mazes.in

use std::io::{self, BufWriter, Write};

use dungeon_generate::{Family, Generator, Outcome, Recipe};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut recipe = Recipe::new(Family::Maze, 1);
    recipe.sizes = "1-9x9x9".parse()?;
    recipe.outcome = Outcome::Between(50, 80);
    let generator = Generator::new(recipe)?;

    let mut out = BufWriter::new(io::stdout().lock());
    for number in 1..=100 {
        generator.case(number)?.write_to(&mut out)?;
    }
    writeln!(out, "0 0 0")?;
    Ok(out.flush()?)
}
