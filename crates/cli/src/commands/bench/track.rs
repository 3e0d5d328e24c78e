//! The real track: child processes, files and clocks. Every run's answers are checked.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use dungeon_judge::internal::{Limits, Run, Runner, read_answers};
use dungeon_judge::{Checker, Difference, Rule, Verdict};

use super::contender::{Contender, REFERENCE};
use super::report::Sample;
use super::schedule::{Failure, Track};
use super::workload::Prepared;

/// Far more than any wording of an answer takes, and what a solver may print besides.
const OUTPUT_PER_CASE: u64 = 128;
const OUTPUT_SLACK: u64 = 1 << 20;

/// How much of a solver's own text a failure quotes.
const QUOTED_CHARACTERS: usize = 100;

const READ_BUFFER_BYTES: usize = 128 << 10;

pub(super) struct Processes<'a> {
    pub(super) runner: &'a mut Runner,
    pub(super) field: &'a [Contender],
    pub(super) prepared: &'a Prepared,
    pub(super) timeout: Duration,
}

impl Track for Processes<'_> {
    fn run(&mut self, solver: usize) -> Result<Result<Sample, Failure>> {
        let (contender, Prepared { workload, input, answers }) =
            (&self.field[solver], self.prepared);
        let output = self.runner.scratch().join("workload.out");
        let most_output = workload.cases * OUTPUT_PER_CASE + OUTPUT_SLACK;
        let limits = Limits { time: self.timeout, memory: None, output: most_output, stack: None };
        let run = self.runner.run(&contender.program, input, &output, &limits)?;
        if let Some(verdict) = run.verdict() {
            return Ok(Err(Failure { verdict, detail: describe_ending(&run) }));
        }

        let check = || {
            let mut checker = Checker::new(BufReader::new(File::open(&output)?), Rule::Lenient);
            read_answers(BufReader::new(File::open(answers)?))
                .try_for_each(|minutes| checker.expect(minutes?))?;
            checker.finish()
        };
        if let Some(difference) = check().context("cannot check a solver's answers")? {
            let detail = describe_difference(&difference);
            ensure!(
                contender.name != REFERENCE,
                "the reference disagrees with the engine on {}, which is a bug in dungeon: {detail}",
                workload.name
            );
            return Ok(Err(Failure { verdict: difference.verdict, detail }));
        }
        Ok(Ok(Sample {
            wall_seconds: run.wall.as_secs_f64(),
            cpu_seconds: run.cpu.as_secs_f64(),
            peak_memory_bytes: run.peak_memory,
        }))
    }

    fn read(&mut self) -> Result<f64> {
        let mut buffer = vec![0; READ_BUFFER_BYTES];
        let mut read = || -> io::Result<f64> {
            let began = Instant::now();
            let mut file = File::open(&self.prepared.input)?;
            while file.read(&mut buffer)? > 0 {}
            Ok(began.elapsed().as_secs_f64())
        };
        read().with_context(|| format!("cannot read {}", self.prepared.workload.name))
    }
}

fn describe_ending(run: &Run) -> String {
    let stderr = String::from_utf8_lossy(&run.stderr);
    match (run.verdict(), stderr.trim().lines().next_back()) {
        (Some(Verdict::TimeLimitExceeded), _) => {
            format!("{}; --timeout allows more", run.describe_ending())
        }
        (_, Some(line)) => format!("{}: {}", run.describe_ending(), clip(line)),
        (_, None) => run.describe_ending(),
    }
}

fn describe_difference(Difference { case, expected, actual, .. }: &Difference) -> String {
    let quote =
        |line: Option<&str>| line.map_or("no more".into(), |line| format!("`{}`", clip(line)));
    let actual = actual.as_deref().map(String::from_utf8_lossy);
    format!(
        "case {case}: expected {}, got {}",
        quote(expected.as_deref()),
        quote(actual.as_deref())
    )
}

fn clip(line: &str) -> String {
    line.trim_end().chars().take(QUOTED_CHARACTERS).collect()
}
