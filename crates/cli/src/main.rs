//! The dungeon command: solve, generate, stress-test and benchmark the Dungeon Master problem.
fn main() {}
