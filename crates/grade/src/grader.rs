//! Every solver on every test, on several threads, and then a report for each solver.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use dungeon_judge::Verdict;
use dungeon_judge::internal::{Error, Harness, Run, Submission};
use dungeon_judge::wording::escape;
use dungeon_run::map_on_threads;
use dungeon_stress::Failure;
use dungeon_stress::internal::{Bounds, Explained, Report};
use serde::Serialize;

use crate::test_set::{Test, TestSet};
use crate::timing::Timing;

/// One solver's run on each test, in order. It is empty if the solver could not be built.
pub(crate) type Row = Result<Vec<Run>, String>;

/// Which first failures are worth the time that shrinking takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shrinks {
    /// None.
    Nothing,
    /// Those in which no wrong line tells the case at fault.
    BadEndings,
    /// All.
    Everything,
}

/// How solvers are graded.
pub struct Grader<'a> {
    /// What they run on.
    pub set: &'a TestSet,
    /// How many run at once.
    pub jobs: usize,
    /// Whose first failure is shrunk.
    pub shrinks: Shrinks,
    /// The time for shrinking one.
    pub shrink_time: Duration,
    /// What the further cases that explain a failure may hold.
    pub bounds: Bounds,
    /// Is told each time that a run or a report is finished: how many are, and of how many.
    pub progress: Box<dyn Fn(u64, u64) + Sync>,
}

/// What all the solvers made of the tests. It serialises as the JSON report.
#[derive(Serialize)]
pub struct Grades<'a> {
    /// The tests.
    pub tests: &'a [Test],
    /// One for each solver.
    pub solvers: Vec<Report<Results>>,
    /// Only if a package was verified.
    pub time_limit: Option<Timing>,
    /// Whether a solver has failed or, if a package was verified, whether that falls short.
    #[serde(skip)]
    pub has_finding: bool,
}

/// What one solver made of the tests. It serialises as fields of the JSON report.
#[derive(Default, Serialize)]
pub struct Results {
    /// The tests on which it got AC.
    pub passed: usize,
    /// All the tests.
    pub tests: usize,
    /// The most time that one run used.
    pub slowest_seconds: Option<f64>,
    /// One for each group of the set.
    pub groups: Vec<GroupCount>,
    /// One for each test, or none if the solver was not run.
    pub runs: Vec<TestResult>,
    /// Where its `report.txt` is.
    pub folder: Option<String>,
    /// In a package, whether it does what it must.
    pub as_expected: Option<bool>,
    /// If not, a phrase that says how it falls short.
    #[serde(rename = "breach")]
    pub violation: Option<String>,
    /// If its first failed test broke a limit, so many of the first cases pass in shorter runs.
    #[serde(skip)]
    pub passed_in_parts: Option<usize>,
}

#[derive(Serialize)]
pub struct GroupCount {
    pub name: String,
    pub passed: usize,
    pub tests: usize,
}

/// One solver on one test.
#[derive(Serialize)]
pub struct TestResult {
    /// The test's name.
    pub test: String,
    /// The verdict.
    pub verdict: Verdict,
    /// The time that it used.
    pub seconds: f64,
    /// In bytes.
    pub peak_memory: u64,
    /// The first case with a wrong line.
    pub case: Option<u64>,
}

impl Results {
    fn new(set: &TestSet, runs: &[Run]) -> Self {
        let mut results = Self { tests: set.tests.len(), ..Self::default() };
        for name in &set.groups {
            let tests = set.tests.iter().filter(|test| test.group == *name).count();
            results.groups.push(GroupCount { name: name.clone(), passed: 0, tests });
        }
        for (test, run) in set.tests.iter().zip(runs) {
            let passed = usize::from(run.is_accepted());
            results.passed += passed;
            if let Some(group) = results.groups.iter_mut().find(|it| it.name == test.group) {
                group.passed += passed;
            }
            results.runs.push(TestResult {
                test: test.name.clone(),
                verdict: run.verdict,
                seconds: run.execution.time_used().as_secs_f64(),
                peak_memory: run.execution.peak_memory,
                case: run.difference.as_ref().map(|it| it.case),
            });
        }
        results.slowest_seconds = results.runs.iter().map(|run| run.seconds).reduce(f64::max);
        results
    }

    /// The index of the test that decides the verdict, unless that is AC.
    pub fn first_failed(&self) -> Option<usize> {
        self.runs.iter().position(|run| run.verdict != Verdict::Accepted)
    }
}

/// What the runs of one solver have shown so far.
struct Tally {
    /// The least index of a test that it has failed.
    first_failed: AtomicUsize,
    /// What has ended its runs.
    error: OnceLock<String>,
}

impl<'a> Grader<'a> {
    /// A report for each solver. Its verdict is that of its first failed test.
    pub fn grade(&self, submissions: &[Submission]) -> Result<Grades<'a>, Error> {
        self.report(submissions, &self.run(submissions)?)
    }

    pub(crate) fn run(&self, submissions: &[Submission]) -> Result<Vec<Row>, Error> {
        let tally = |_| Tally { first_failed: usize::MAX.into(), error: OnceLock::new() };
        let tallies: Vec<Tally> = submissions.iter().map(tally).collect();
        let mut jobs = Vec::new();
        for (submission, tally) in submissions.iter().zip(&tallies) {
            if let Ok(harness) = &submission.harness {
                jobs.extend((0..self.set.tests.len()).map(|test| (harness, tally, test)));
            }
        }
        let runs =
            self.map(&jobs, |&(harness, tally, test)| self.run_test(harness, tally, test))?;

        let mut runs = runs.into_iter();
        let mut rows = Vec::new();
        for (submission, tally) in submissions.iter().zip(&tallies) {
            let count = if submission.harness.is_ok() { self.set.tests.len() } else { 0 };
            let row = runs.by_ref().take(count).flatten().collect();
            rows.push(tally.error.get().cloned().map_or(Ok(row), Err));
        }
        Ok(rows)
    }

    /// `None` after an error, which the tally has.
    fn run_test(&self, harness: &Harness, tally: &Tally, test: usize) -> Option<Run> {
        if tally.error.get().is_some() {
            return None;
        }
        let run = self.set.tests[test].harness(harness).test(&self.set.tests[test].cases);
        let mut run = run.map_err(|error| tally.error.set(error.to_string())).ok()?;
        // Only the first failure is looked into, and the text of all the others would add up.
        if run.is_accepted() || tally.first_failed.fetch_min(test, Relaxed) < test {
            run.forget_text();
        }
        Some(run)
    }

    pub(crate) fn report(&self, solvers: &[Submission], rows: &[Row]) -> Result<Grades<'a>, Error> {
        let solvers: Vec<_> = solvers.iter().zip(rows).collect();
        let solvers = self.map(&solvers, |&(submission, row)| {
            Report::of(submission, Results::new(self.set, &[]), |report, harness| {
                let runs = row.as_ref().map_err(|error| Error::Other(error.clone()))?;
                report.details = Results::new(self.set, runs);
                let failed = report.details.first_failed();
                report.verdict = Some(failed.map_or(Verdict::Accepted, |test| runs[test].verdict));
                let slowest = runs.iter().map(|run| run.execution.time_used()).max();
                report.note_slowest(slowest.unwrap_or_default(), harness.limits.time);
                let Some(test) = failed else { return Ok(()) };
                let harness = self.set.tests[test].harness(harness);
                match self.explain(submission, &harness, runs[test].clone())? {
                    Explained::PassesInParts(cases) => report.details.passed_in_parts = Some(cases),
                    Explained::Failure(mut failure) => {
                        let name = &self.set.tests[test].name;
                        failure.context = format!("on {}", escape(name));
                        failure.source = Some(name.clone());
                        report.failure = Some(*failure);
                    }
                }
                Ok(())
            })
        })?;
        let has_finding = solvers.iter().any(|report| report.verdict != Some(Verdict::Accepted));
        Ok(Grades { tests: &self.set.tests, solvers, time_limit: None, has_finding })
    }

    fn explain(
        &self,
        solver: &Submission,
        harness: &Harness,
        run: Run,
    ) -> Result<Explained, Error> {
        match self.shrinks {
            Shrinks::BadEndings | Shrinks::Everything if !run.ended_well() => {}
            // If only a validator finds fault with the output, further cases cannot tell why.
            Shrinks::Everything if run.difference.is_some() => {}
            _ => return Ok(Explained::Failure(Box::new(Failure::unshrunk(solver, harness, run)))),
        }
        Failure::in_file(solver, harness, run, self.bounds, self.shrink_time)
    }

    fn map<T: Sync, R: Send + Sync>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Result<Vec<R>, Error> {
        let done = AtomicU64::new(0);
        (self.progress)(0, items.len() as u64);
        Ok(map_on_threads(0..self.jobs.min(items.len()), items, |_, _, item| {
            let result = work(item);
            (self.progress)(done.fetch_add(1, Relaxed) + 1, items.len() as u64);
            result
        })?)
    }
}
