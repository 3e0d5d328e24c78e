//! The built program, run as its users run it.

mod bench;
mod builds;
mod check;
mod common;
mod datasets;
mod generate;
mod help;
mod inputs;
mod judge;
mod languages;
mod manual;
mod outputs;
mod package;
mod picking;
mod reference;
mod release;
mod shards;
mod show;
mod snapshots;
mod solve;
mod stress;
mod suite;
mod systems;
mod trouble;
mod validate;
