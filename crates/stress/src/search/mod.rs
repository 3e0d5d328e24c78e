//! Feeds a solver file after file, on several threads, until one fails or the time is spent.
//!
//! [`files`] says which files, [`quantities`] makes the largest of them, and [`batches`] says how
//! much of a file goes to one process. A solver that passes is also tried for two things that change
//! no verdict: undefined behaviour, and input through a pipe.

mod batches;
mod coverage;
mod files;
mod quantities;
mod workers;

use std::panic::resume_unwind;
use std::thread;
use std::time::Duration;

pub use coverage::Coverage;
use dungeon_engine::Shard;
use dungeon_engine::internal::thread_count;
use dungeon_generate::{Family, Sizes};
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Error, Harness, Oracle, Submission, unless_stopped};
use dungeon_judge::wording::{count, time, verdict};
use dungeon_run::map_on_threads;
pub(crate) use quantities::{Fronts, notable_numbers};
use serde::Serialize;
use workers::{Found, Workers};

use crate::bounds::Bounds;
use crate::failure::{Failure, FaultyLine, with_room_for_sanitizers};
use crate::report::{Report, as_seconds};
use crate::shapes::{drawn, generator};
use crate::shrink::settle_batch;
use crate::suite::{ONE_CASE, fixed_tests};

/// The time of a test for which neither a time nor a count is given.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// The runs under the sanitizers get at least this long.
const LEAST_SANITIZED_TIME: Duration = Duration::from_secs(2);

const UNFINISHED: &str = "the time ended before every fixed test had run under the sanitizers";

/// The last is longer than a pipe's buffer.
const PIPED_FILES: [(u64, usize); 3] = [(3, 4), (200, 5), (30, Bounds::JUDGES_SIDE)];

/// Where the cases of a stress test come from.
#[derive(Clone, Debug)]
pub enum CaseSource {
    /// The fixed tests, every family, and the files that push each quantity.
    Everything,
    /// Only this family.
    Family(Family),
    /// Only this command line, in which `{seed}` is replaced.
    Generator(String),
}

/// What to try, and for how long.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Where the cases come from.
    pub source: CaseSource,
    /// What one run may hold.
    pub bounds: Bounds,
    /// The source of every random choice.
    pub seed: u64,
    /// No run starts after this time. With neither this nor a count, the test takes 10 s, or as long
    /// as the fixed tests need.
    pub time: Option<Duration>,
    /// The number of cases, for all shards together.
    pub count: Option<u64>,
    /// Shard K of N takes every Nth file, starting with file K.
    pub shard: Option<Shard>,
    /// The files that go through a pipe have so many cases, with sides up to so long.
    pub piped_files: &'static [(u64, usize)],
    /// How many copies of a solver run at once.
    pub jobs: usize,
    /// How long a failure may be shrunk.
    pub shrink_time: Duration,
}

/// How far the test of one solver has come.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// So many cases have passed.
    Passed(u64),
    /// A failure with this verdict is being shrunk.
    Shrinking(Verdict),
}

/// What a stress test covered. It serialises as fields of the JSON report.
#[derive(Default, Serialize)]
pub struct Search {
    /// The plan's.
    pub seed: u64,
    /// How long it took, without shrinking.
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub elapsed: Duration,
    /// The cases that passed.
    pub coverage: Coverage,
    /// The fixed tests of which no case passed.
    pub not_tried: Vec<String>,
    /// Those of which only some did.
    pub partly_tried: Vec<String>,
    /// Where the sanitizers stopped a solver that passed.
    #[serde(rename = "luck")]
    pub undefined_behaviour: Option<UndefinedBehaviour>,
    /// The verdict that a solver which passed gets when its input is a pipe, unless that is AC.
    pub on_a_pipe: Option<Verdict>,
}

#[derive(Serialize)]
pub struct UndefinedBehaviour {
    #[serde(flatten)]
    pub line: FaultyLine,
    /// The fixed test on which it showed.
    pub source: String,
}

/// What came of running the fixed tests under the sanitizers.
enum Sanitized {
    /// They report nothing, or the solver cannot have them.
    Silent,
    Unfinished,
    Found(UndefinedBehaviour),
}

impl Plan {
    /// The default plan, with one job.
    pub fn new(seed: u64) -> Self {
        Self {
            source: CaseSource::Everything,
            bounds: Bounds::default(),
            seed,
            time: None,
            count: None,
            shard: None,
            piped_files: &PIPED_FILES,
            jobs: 1,
            shrink_time: Duration::from_secs(30),
        }
    }

    /// How long the test is meant to take, unless only a count ends it.
    pub fn time_limit(&self) -> Option<Duration> {
        self.time.or(self.count.is_none().then_some(DEFAULT_TIME))
    }

    /// This shard's part of the count.
    pub fn own_count(&self) -> Option<u64> {
        let (index, shards) = self.shard.map_or((1, 1), |shard| (shard.index(), shard.count()));
        self.count.map(|count| count / shards + u64::from(index <= count % shards))
    }

    /// Calls `test` for each solver, with a plan that has its share of the jobs. Solvers are tested
    /// side by side only as far as each gets a core, so that each has the whole of the time.
    pub fn for_each<R: Send + Sync>(
        &self,
        submissions: &[Submission],
        test: impl Fn(&Self, &Submission) -> R + Sync,
    ) -> Result<Vec<R>, Error> {
        let cores = self.jobs.min(thread_count(0));
        let threads = cores.min(submissions.len()).max(1);
        let jobs = if threads == 1 { self.jobs } else { cores / threads };
        let plan = Self { jobs, ..self.clone() };
        Ok(map_on_threads(0..threads, submissions, |_, _, submission| test(&plan, submission))?)
    }

    /// Tests one solver, and shrinks its failure. An interrupt ends either early.
    pub fn test(
        &self,
        submission: &Submission,
        progress: &(dyn Fn(Step) + Sync),
    ) -> Report<Search> {
        let details = Search { seed: self.seed, ..Search::default() };
        Report::of(submission, details, |report, harness| {
            if !matches!(self.source, CaseSource::Everything) {
                return self.search(report, submission, harness, progress);
            }
            thread::scope(|scope| {
                let time = self.time_limit().unwrap_or(DEFAULT_TIME);
                let sanitize = move |time| self.run_sanitized(submission, harness, time);
                // Beside the search those runs take no further time. One job leaves no room there.
                let spawn = || thread::Builder::new().spawn_scoped(scope, move || sanitize(time));
                let beside = if self.jobs > 1 { spawn().ok() } else { None };
                self.search(report, submission, harness, progress)?;
                if report.verdict != Some(Verdict::Accepted) {
                    return Ok(());
                }
                let sanitized = match beside {
                    Some(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic))?,
                    None => sanitize(time / 4)?,
                };
                match sanitized {
                    Sanitized::Silent => {}
                    Sanitized::Unfinished => report.notes.push(UNFINISHED.into()),
                    Sanitized::Found(found) => report.details.undefined_behaviour = Some(found),
                }
                Ok(())
            })
        })
    }

    fn search(
        &self,
        report: &mut Report<Search>,
        submission: &Submission,
        harness: &Harness,
        progress: &(dyn Fn(Step) + Sync),
    ) -> Result<(), Error> {
        let search = &mut report.details;
        let mut found = Workers::search(harness, self, progress, search)?;
        if found.is_none()
            && matches!(self.source, CaseSource::Everything)
            && search.coverage.cases > 0
        {
            found = unless_stopped(self.last_runs(harness, search))?.flatten();
        }
        let Some(Found { run, source, seeds }) = found else {
            let has_all = search.not_tried.is_empty() && search.partly_tried.is_empty();
            let is_enough =
                search.coverage.cases > 0 && (has_all || !self.needs_every_fixed_test());
            let slowest = search.coverage.slowest_run;
            report.verdict = is_enough.then_some(Verdict::Accepted);
            report.note_slowest(slowest, harness.limits.time);
            return Ok(());
        };
        progress(Step::Shrinking(run.verdict));
        let seed = match seeds.unwrap_or(self.seed..=self.seed).into_inner() {
            (first, last) if first == last => format!("seed {first}"),
            (first, last) => format!("one of the seeds {first} to {last}"),
        };
        let (elapsed, passed) = (time(search.elapsed), count(search.coverage.cases, "passed case"));
        let mut failure =
            Failure::investigate(submission, harness, run, self.bounds, self.shrink_time)?;
        failure.context = format!("after {elapsed} and {passed}, in {source} ({seed})");
        failure.source = Some(source);
        report.fail(failure);
        Ok(())
    }

    /// Whether a solver passes only if every fixed test was run.
    fn needs_every_fixed_test(&self) -> bool {
        let is_whole = self.shard.is_none_or(|shard| shard.count() == 1);
        let is_unlimited = self.time.is_none() && self.count.is_none();
        matches!(self.source, CaseSource::Everything) && is_unlimited && is_whole
    }

    /// Builds the solver with sanitizers, and then runs the fixed tests once each for about `time`.
    fn run_sanitized(
        &self,
        submission: &Submission,
        usual: &Harness,
        time: Duration,
    ) -> Result<Sanitized, Error> {
        let Some(program) = submission.built.as_ref().and_then(|built| built.sanitized()) else {
            return Ok(Sanitized::Silent);
        };
        let mut harness =
            with_room_for_sanitizers(usual, program).within(time.max(LEAST_SANITIZED_TIME));
        // No answer counts here, and a whole file may be too much for the user's reference.
        harness.oracle = Oracle::ENGINE;
        for file in fixed_tests(self.bounds.cube_side(), self.seed) {
            let file = file?;
            let cases = &file.cases[..self.bounds.fitting(&file.cases)];
            if cases.is_empty() {
                continue;
            }
            let run = harness.solve(cases).and_then(|cases| harness.run(&cases));
            let Some(run) = unless_stopped(run)? else { return Ok(Sanitized::Unfinished) };
            if let Some(mut line) = FaultyLine::of_run(submission, &run) {
                line.sanitized = true;
                return Ok(Sanitized::Found(UndefinedBehaviour { line, source: file.name }));
            }
        }
        Ok(Sanitized::Silent)
    }

    /// Notes the verdict on the first file that fails through a pipe. If it fails as a file too, that
    /// is a failure like any other. So is one in the runs that measure the time to start up.
    fn last_runs(&self, harness: &Harness, search: &mut Search) -> Result<Option<Found>, Error> {
        let start_up = harness.start_up()?;
        if !start_up.is_accepted() {
            return Ok(Some(Found { run: start_up.clone(), source: ONE_CASE.into(), seeds: None }));
        }
        let mut piped = harness.clone();
        piped.conditions.is_piped = true;
        for &(count, side) in self.piped_files {
            let sizes = Sizes::up_to(side.min(self.bounds.cube_side()));
            let mut cases = drawn(&generator(Family::Random, sizes, self.seed)?, 1..=count)?;
            cases.truncate(self.bounds.fitting(&cases));
            if cases.is_empty() {
                continue;
            }
            let cases = harness.solve(&cases)?;
            let on_a_pipe = piped.test(&cases)?;
            if !on_a_pipe.is_accepted() {
                let run = settle_batch(harness, harness.run(&cases)?)?;
                let passes_whole = run.is_accepted() && run.cases.len() == cases.len();
                search.on_a_pipe = passes_whole.then_some(on_a_pipe.verdict);
                let source = Family::Random.to_string();
                return Ok((!run.is_accepted()).then_some(Found { run, source, seeds: None }));
            }
        }
        Ok(None)
    }
}

impl Search {
    /// What the author of a solver that passed should know all the same, as whole lines.
    pub fn warnings(&self) -> String {
        let mut text = String::new();
        if let Some(UndefinedBehaviour { line, source }) = &self.undefined_behaviour {
            text += &format!(
                "\nWarning: it has undefined behaviour in {source}, and may fail with another \
                 compiler.\n{line}"
            );
        }
        if let Some(on_a_pipe) = self.on_a_pipe {
            text += &format!(
                "\nWarning: it gets {} when its input comes through a pipe, as on some judges.\n\
                 A pipe cannot be mapped, and one read may give only a part of it.\n",
                verdict(on_a_pipe)
            );
        }
        text
    }
}

#[cfg(test)]
mod tests;
