//! Solves Dungeon Master case files of any size in parallel, with the answers in order.
