//! Flags that mean the same in every subcommand.

mod solvers;
mod values;

use anyhow::bail;
use clap::builder::RangedU64ValueParser;
use dungeon_core::internal::Rules;
use dungeon_engine::internal::thread_count;
use dungeon_generate::Outcome;
use dungeon_stress::internal::Bounds;
pub(crate) use solvers::{Exact, OneSolver, SolverFlags, Solvers, TestFlags, own_command};
pub(crate) use values::{CaseList, byte_size, case_range, duration};

use crate::input::Scan;

/// More threads than this can only be a slip, and would take minutes to start.
pub(crate) const MAX_JOBS: u64 = 4096;

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct Jobs {
    /// How many threads, or solver processes, work at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_JOBS))]
    jobs: Option<u64>,
}

impl Jobs {
    /// As the engine takes it: 0 means one for each core.
    pub(crate) fn threads(self) -> usize {
        self.jobs.unwrap_or(0) as usize
    }

    /// How many solvers may run at once.
    pub(crate) fn processes(self) -> usize {
        thread_count(self.threads())
    }
}

// The flags of every subcommand that reads case files through the engine.
#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct Reading {
    #[command(flatten)]
    pub(crate) jobs: Jobs,
    /// Refuse a case with more cells than this
    #[arg(long, value_name = "N", default_value_t = Rules::DEFAULT_MAX_CELLS, value_parser = clap::value_parser!(u64).range(1..))]
    pub(crate) max_cells: u64,
    /// Read files instead of mapping them into memory
    #[arg(long)]
    pub(crate) no_mmap: bool,
    /// Make every warning about the input an error, such as a missing '0 0 0'
    #[arg(long)]
    strict: bool,
    /// Print no warnings and no progress
    #[arg(short, long)]
    pub(crate) quiet: bool,
}

impl Reading {
    pub(crate) fn scan(self) -> Scan {
        let mut scan = Scan { is_strict: self.strict, ..Scan::new(self.quiet) };
        scan.options.threads = self.jobs.threads();
        scan.options.max_cells = self.max_cells;
        scan.options.map_files = !self.no_mmap;
        scan
    }
}

// A condition on the answer of a case.
#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct OutcomeFlags {
    /// Only cases with a way out
    #[arg(long)]
    escaped: bool,
    /// Only cases with no way out
    #[arg(long, conflicts_with_all = ["escaped", "min_minutes", "max_minutes"])]
    trapped: bool,
    /// Only cases whose shortest route takes at least N minutes
    #[arg(long, value_name = "N")]
    min_minutes: Option<u64>,
    /// Only cases with a way out that takes at most N minutes
    #[arg(long, value_name = "N")]
    max_minutes: Option<u64>,
}

impl OutcomeFlags {
    pub(crate) fn get(self) -> anyhow::Result<Outcome> {
        let least = self.min_minutes.unwrap_or(1);
        Ok(match self.max_minutes {
            Some(0) => bail!("no case takes 0 minutes"),
            Some(most) if most < least => bail!("no case takes {least} to {most} minutes"),
            Some(most) => Outcome::Between(least, most),
            None if self.min_minutes.is_some() => Outcome::AtLeast(least),
            None if self.escaped => Outcome::Escaped,
            None if self.trapped => Outcome::Trapped,
            None => Outcome::Any,
        })
    }
}

// What a problem's statement allows in one file.
#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct FileBounds {
    /// The most cases in one input
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_cases: Option<u64>,
    /// The most cells in all the cases of one input
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..))]
    max_total_cells: Option<u64>,
}

impl FileBounds {
    pub(crate) fn with_side(self, side: usize) -> Bounds {
        let cases = self.max_cases.unwrap_or(u64::MAX);
        Bounds { side, cases, cells: self.max_total_cells.unwrap_or(u64::MAX) }
    }
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct MaxSide<const MOST: u64 = { Bounds::LONGEST_SIDE as u64 }> {
    /// The longest side that solvers have to take
    #[arg(long, value_name = "N", default_value_t = Bounds::JUDGES_SIDE, value_parser = RangedU64ValueParser::<usize>::new().range(2..=MOST))]
    pub(crate) max_side: usize,
}

/// For the subcommands whose cases are full cubes.
pub(crate) type MaxCubeSide = MaxSide<{ Bounds::LONGEST_CUBE_SIDE as u64 }>;

impl MaxSide {
    pub(crate) fn bounds(self) -> Bounds {
        Bounds { side: self.max_side, ..Bounds::default() }
    }
}

/// The conventions of a problem package for exit statuses.
#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    /// The Kattis problem package format, which DOMjudge uses too
    Kattis,
    /// testlib, as on Polygon
    Testlib,
}

// What testlib tells a checker or a validator about a test. Our rules are the same for all.
#[derive(clap::Args)]
pub(crate) struct TestGroup {
    /// For testlib: accepted and ignored
    #[arg(long, value_name = "T", requires = "protocol", allow_hyphen_values = true)]
    testset: Option<String>,
    /// For testlib: accepted and ignored
    #[arg(long, value_name = "G", requires = "protocol", allow_hyphen_values = true)]
    group: Option<String>,
}
