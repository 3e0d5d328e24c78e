//! Seeded families of test cases for the Dungeon Master problem.
