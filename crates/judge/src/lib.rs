//! Stress-tests Dungeon Master solvers against a reference and shrinks their failures.
