//! Stress-tests a closure, and prints its shrunk failure.
//!
//!     cargo run --release -p dungeon-stress --example stress_a_closure

use dungeon_core::{Dungeon, Solver};
use dungeon_stress::{Options, stress};

fn main() {
    // This solver keeps its minutes in a byte.
    let solver = |dungeon: &Dungeon| {
        let minutes = Solver::new().minutes(dungeon).expect("the case fits into memory");
        minutes.map(|minutes| u64::from(minutes as u8))
    };
    match stress(&Options::default(), solver) {
        Ok(coverage) => println!("{} cases passed\n{coverage}", coverage.cases),
        Err(failure) => println!("{failure}"),
    }
}
