//! The flags of `bench`, and the benchmark that they ask for.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ArgGroup;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use dungeon_generate::{Family, Sizes, internal as generate};
use dungeon_judge::internal::{Harness, Submission};
use dungeon_run::{Builder, Confine, Limits};
use dungeon_timing::{Baseline, Entrant, Mode, Role, Selection};

use super::export;
use crate::args::{MAX_JOBS, SolverFlags, duration};
use crate::input::{Source, Workbench};

const EXAMPLES: &str = "\
Examples:
  dungeon bench --solver sol.cpp --against old.cpp --tolerance 2%
  dungeon bench --solver 'o3=sol.cpp -O3 -march=native' --against sol.cpp
  dungeon bench --solver sol.cpp --solver submissions/ --export-svg chart.svg
  dungeon bench judge.in --solver 'pypy=pypy3 bfs.py' --runs 3
  dungeon bench --solver sol.cpp --family maze --size 7x7x7 --size 15x15x15 --size 29x29x29
  dungeon bench --threads 1,2,4 --baseline last-week.json";

/// The workloads are far longer than a judge's tests.
const USUAL_TIMEOUT: Duration = Duration::from_secs(60);

const USUAL_RUNS: u32 = 5;

/// Time solvers against each other, checking every answer
///
/// It ranks them with our engine and the reference, or with --against tells whether an edit made a
/// solver faster. It exits 1 if a solver answers wrongly, crashes or times out, or has become slower.
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    group = ArgGroup::new("earlier").args(["against", "baseline"]),
    mut_arg("timeout", |it| it.help("The time that one run may use [default: 60s]")),
    mut_arg("memory", |it| it.help("The memory that one run may keep resident [default: no limit]")),
)]
pub(crate) struct Args {
    /// Case files, plain, gzip or zstd, or folders to search for *.in; none means a standard set of generated workloads
    #[arg(value_name = "FILE", conflicts_with_all = ["large", "only", "cases", "seed", "family", "size"])]
    files: Vec<PathBuf>,
    /// Add a source file, a folder of them, an executable, NAME=COMMAND or 'NAME=SOURCE FLAGS'; may be repeated
    #[arg(long = "solver", value_name = "SOLVER")]
    solvers: Vec<String>,
    /// Run the one --solver in pairs with this older one, and report the change
    #[arg(long, value_name = "SOLVER", requires = "solvers")]
    against: Option<String>,
    /// About how long --against takes in all
    #[arg(long, default_value = "10s", value_parser = duration, requires = "against", conflicts_with_all = ["runs", "baseline"])]
    time: Duration,
    /// Compare with an earlier report from --export-json, on its workloads
    #[arg(long, value_name = "FILE")]
    pub(super) baseline: Option<PathBuf>,
    /// How much slower than the old solver, or than in the baseline, a solver may be, as in 2% or 0.5%.
    /// Without the sign, a number below 1 is a share: 0.5 is 50%
    #[arg(long, value_name = "PERCENT", default_value = "10%", requires = "earlier", value_parser = share)]
    pub(super) tolerance: f64,
    /// Leave out our engine and the reference
    #[arg(long, requires = "solvers")]
    solvers_only: bool,
    /// Also run our engine on each of these numbers of threads
    #[arg(long, value_name = "N,...", value_delimiter = ',', conflicts_with_all = ["against", "solvers_only"], value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_JOBS))]
    pub(super) threads: Vec<usize>,
    /// Run this family in each --size, or 'all' that take a seed; may be repeated [default: random]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = family_names())]
    family: Vec<String>,
    /// Run each --family in this size; three or more give each solver's growth [default: 30x30x30]
    #[arg(long, value_name = "LxRxC", value_delimiter = ',')]
    size: Vec<Sizes>,
    /// Add the standard workloads of one huge case each
    #[arg(long)]
    large: bool,
    /// Run only these standard workloads
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = workload_names())]
    only: Vec<String>,
    /// Put N cases in each workload but the huge ones, as for a slow solver
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// The seed of the generated workloads [default: the baseline's, or 532]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many runs of each solver are checked but not timed
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(super) warmup: u32,
    /// How many runs of each solver are timed [default: 5, or with --against as many as fit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    #[command(flatten)]
    flags: SolverFlags,
    /// Where the input on which a solver fails is saved
    #[arg(long, value_name = "DIR", default_value = "bench-failures")]
    pub(super) out: PathBuf,
    #[command(flatten)]
    pub(super) exports: export::Paths,
    /// Print no warnings and no progress
    #[arg(short, long)]
    pub(super) quiet: bool,
}

fn workload_names() -> PossibleValuesParser {
    generate::Workload::JUDGE_SIZE
        .iter()
        .chain(generate::Workload::LARGE)
        .map(|workload| workload.name)
        .into()
}

fn family_names() -> PossibleValuesParser {
    Family::ALL.iter().map(|family| family.name()).chain(["all"]).into()
}

/// A bare number below 1 is a share, since nobody means 0.1% by `0.1` or 1000% by `10`.
fn share(text: &str) -> Result<f64, &'static str> {
    let digits = text.strip_suffix('%');
    match digits.unwrap_or(text).parse::<f64>() {
        Ok(share @ 0.0..1.0) if digits.is_none() => Ok(share),
        Ok(percent @ 0.0..f64::INFINITY) => Ok(percent / 100.0),
        _ => Err("expected a percentage, as in 10%"),
    }
}

impl Args {
    pub(super) fn is_paired(&self) -> bool {
        self.against.is_some()
    }

    pub(super) fn runs(&self) -> u32 {
        self.runs.unwrap_or(USUAL_RUNS)
    }

    pub(super) fn mode(&self) -> Mode {
        if self.is_paired() {
            let fills_time = self.runs.is_none();
            let may_leave_out = fills_time && self.files.is_empty() && self.selection().is_open();
            Mode::Pairs { time: self.time, fills_time, may_leave_out }
        } else if self.solvers_only {
            Mode::SolversOnly { has_control: self.baseline.is_some() || self.exports.has_json() }
        } else {
            Mode::WithOurs { threads: self.threads.clone() }
        }
    }

    pub(super) fn selection(&self) -> Selection {
        Selection {
            large: self.large,
            only: self.only.clone(),
            families: self.family.iter().filter_map(|name| name.parse().ok()).collect(),
            all_families: self.family.iter().any(|name| name == "all"),
            sizes: self.size.clone(),
            cases: self.cases,
            seed: self.seed,
        }
    }

    /// The files that are named, or else those of the baseline unless other workloads are asked for.
    pub(super) fn sources(&self, baseline: Option<&Baseline>) -> Result<Vec<Source>> {
        let mut paths = self.files.clone();
        if paths.is_empty() && self.selection().is_open() {
            for stored in
                baseline.into_iter().flat_map(Baseline::workloads).filter(|it| it.recipe.is_none())
            {
                let missing =
                    || format!("cannot open {}, which is a workload of the baseline", stored.name);
                paths.push_mut(stored.name.clone().into()).metadata().with_context(missing)?;
            }
        }
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let is_plain = self.cases.or(self.seed).is_none();
        ensure!(is_plain, "the baseline's workloads are files, so --cases and --seed do not apply");
        Source::expand(&paths)
    }

    pub(super) fn workbench(&self) -> Result<Workbench> {
        let usual = Limits { time: USUAL_TIMEOUT, memory: None, ..Harness::USUAL_LIMITS };
        let mut workbench = self.flags.workbench_with(usual, Confine::Found, self.quiet)?;
        workbench.builder.hidden = vec![self.out.clone()];
        Ok(workbench)
    }

    /// What follows the file in a `shrink` command. That has a shorter timeout, so ours is spelt out.
    pub(super) fn shrink_arguments(&self, submission: &Submission) -> Vec<OsString> {
        let mut flags = self.flags;
        flags.timeout.get_or_insert(USUAL_TIMEOUT);
        flags.arguments_for(submission)
    }

    /// The user's solvers. The old one, if there is one, comes last.
    pub(super) fn entrants(&self, workbench: &Workbench) -> Result<Vec<Entrant>> {
        let mut entrants = Vec::new();
        for flag in &self.solvers {
            entrants.extend(build(flag, Role::User, workbench)?);
        }
        if let Some(flag) = &self.against {
            let mut old = build(flag, Role::Old, workbench)?;
            let (new_count, old_count) = (entrants.len(), old.len());
            ensure!(
                new_count == 1 && old_count == 1,
                "--against compares one solver with one, not {new_count} with {old_count}"
            );
            if old[0].name == entrants[0].name {
                old[0].name += " (old)";
            }
            entrants.extend(old);
        }
        Ok(entrants)
    }
}

fn build(flag: &str, role: Role, workbench: &Workbench) -> Result<Vec<Entrant>> {
    let path = Path::new(flag);
    let is_missing_source = Builder::is_source(path) && !flag.contains([' ', '=']);
    if path.exists() || is_missing_source || Workbench::is_source_with_flags(flag) {
        let entrant =
            |submission: Submission| Entrant { name: submission.name.clone(), role, submission };
        return Ok(workbench.build(&[path.into()])?.into_iter().map(entrant).collect());
    }
    match flag.split_once('=').map(|(name, line)| (name.trim(), line.trim())) {
        None | Some(("", _) | (_, "")) => {
            bail!(
                "'{flag}' is no solver: expected a file, a folder or NAME=COMMAND, as in 'mine=./a.out'"
            )
        }
        Some((name, line)) => {
            Ok(vec![Entrant { name: name.into(), role, submission: workbench.line(line)? }])
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tolerances_are_read_as_people_mean_them() {
        for text in ["25%", "25", "0.25"] {
            assert_eq!(share(text), Ok(0.25));
        }
        assert_eq!(share("0.5%"), Ok(0.005));
        for text in ["", "%", "-5%", "NaN", "inf", "ten"] {
            assert!(share(text).is_err(), "{text}");
        }
    }
}
