//! Bit grids, a vectorised reader and an exact bidirectional search for the Dungeon Master problem.
