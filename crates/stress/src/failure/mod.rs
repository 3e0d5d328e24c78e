//! Turns a failed run into something to act on: does it repeat, how small can it get, and what
//! do further runs show of its cause?

mod checks;
mod investigation;
mod line;
mod move_fault;
mod moves;
mod text;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anstream::adapter::strip_str;
use checks::Observation;
pub use checks::Remedy;
use dungeon_core::Dungeon;
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Amount, Cases, Error, Harness, Run, Submission};
use dungeon_judge::wording::headline;
use dungeon_run::Limits;
use investigation::Investigation;
pub(crate) use line::{FaultyLine, with_room_for_sanitizers};
use serde::{Deserialize, Serialize};
pub use text::drawing;

use crate::bounds::Bounds;
use crate::mistakes::Mistake;
use crate::report::{Report, as_seconds, versioned};
use crate::shrink::{InParts, run_in_parts};

pub(crate) const SHRUNK_INPUT: &str = "failure.in";
pub(crate) const ORIGINAL_INPUT: &str = "original.in";
pub(crate) const RATE: &str = "failure.json";
pub(crate) const LATER_FOLDER: &str = "failure-";

/// No longer input is loaded, to be explained or saved.
const MOST_LOADED_BYTES: u64 = 1 << 27;

/// An input of at most so many cells is small enough to read.
const FEW_CELLS: u64 = 100;

/// A failure of a solver, shrunk and explained. It displays as the report of `dungeon stress`, and
/// so does its `Debug` form, which makes it readable when it is unwrapped in a test.
#[derive(Serialize)]
pub struct Failure {
    /// The run on the smallest input that failed alike.
    #[serde(flatten)]
    shrunk: Run,
    /// The input on which the solver first failed.
    original: Amount,
    #[serde(flatten)]
    rate: Rate,
    /// Whether shrinking came to its end, rather than to the end of its time.
    fully_shrunk: bool,
    #[serde(rename = "shrink_seconds", serialize_with = "as_seconds")]
    shrink_time: Duration,
    lines: Vec<FaultyLine>,
    /// The known mistakes that would explain it.
    hints: Vec<&'static Mistake>,
    observations: Vec<Observation>,
    stray_text: Option<String>,
    /// Where it is saved.
    #[doc(hidden)]
    pub folder: Option<String>,
    /// The command that runs it again.
    #[doc(hidden)]
    pub replay: Option<String>,
    /// The family, the fixed test or the file in which it was found.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// When and where it was found. It completes the first line of the report.
    #[doc(hidden)]
    #[serde(skip)]
    pub context: String,
    /// The first run that failed or, if its input is long, that on the failing range of it. `None`
    /// if no shrinking was tried.
    #[serde(skip)]
    first_run: Option<Run>,
    /// In a file of the user's with several cases, the number of the first with a wrong line.
    #[serde(skip)]
    first_wrong_in_file: Option<usize>,
    #[serde(skip)]
    limits: Limits,
}

/// How often the shrunk input was run, and how often it failed alike.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Rate {
    runs: u32,
    failed_runs: u32,
}

impl Rate {
    const ONCE: Self = Self { runs: 1, failed_runs: 1 };

    fn is_steady(self) -> bool {
        self.failed_runs >= self.runs
    }

    /// The runs after which the failure has shown about so many times, at this rate.
    fn runs_to_show(self, times: u32) -> usize {
        const MOST_RUNS: u64 = 10_000;
        // The first run was chosen because it failed, so it counts for only half a failure.
        let half_failures = u64::from(self.failed_runs.max(1)) * 2 - 1;
        let runs = (2 * u64::from(times) * u64::from(self.runs)).div_ceil(half_failures);
        if self.is_steady() { 1 } else { runs.min(MOST_RUNS) as usize }
    }

    /// The runs that an unmended solver passes once in a thousand times, even if it fails only half
    /// as often as was measured.
    pub(crate) fn runs_to_rule_out(self) -> usize {
        self.runs_to_show(14)
    }
}

/// What comes of a file on which a solver has failed.
pub enum Explained {
    /// After TLE or MLE on the whole file, its verdict may be another.
    Failure(Box<Failure>),
    /// The file broke a limit, but so many cases from its start pass in shorter runs. They are all
    /// of them unless the time ran out.
    PassesInParts(usize),
}

impl Failure {
    /// The verdict: a wrong answer or, after a panic, a run-time error.
    pub fn verdict(&self) -> Verdict {
        self.shrunk.verdict
    }

    /// The shrunk input. It is one case, unless the failure needs earlier ones.
    pub fn cases(&self) -> Vec<Dungeon> {
        self.shrunk.cases.dungeons().expect("the cases of a function are in memory")
    }

    /// The index of the case with the wrong line, or else of the last one if the run is known to
    /// pass without that.
    fn case_at_fault(&self) -> Option<usize> {
        let last = self.shrunk.cases.len() - 1;
        self.shrunk.wrong_case().or((last == 0 || self.fully_shrunk).then_some(last))
    }
}

#[doc(hidden)]
impl Failure {
    /// The names of all the files that may be saved of a failure, beside its report.
    pub const FILES: [&str; 6] =
        [SHRUNK_INPUT, "failure.ans", "failure.out", "failure.err", RATE, ORIGINAL_INPUT];

    /// Only what the failed run itself shows. The solver is not run again.
    pub fn unshrunk(submission: &Submission, harness: &Harness, failed: Run) -> Self {
        Self {
            original: failed.cases.amount(),
            rate: Rate::ONCE,
            fully_shrunk: false,
            shrink_time: Duration::ZERO,
            lines: FaultyLine::of_run(submission, &failed).into_iter().collect(),
            hints: Vec::new(),
            observations: Vec::new(),
            stray_text: stray_text(&failed),
            folder: None,
            replay: None,
            source: None,
            context: String::new(),
            first_run: None,
            first_wrong_in_file: None,
            limits: harness.limits,
            shrunk: failed,
        }
    }

    /// Shrinks and explains a confirmed failure, for about `time` at most. After that, or after an
    /// interrupt, the best so far stands.
    pub fn investigate(
        submission: &Submission,
        harness: &Harness,
        failed: Run,
        bounds: Bounds,
        time: Duration,
    ) -> Result<Self, Error> {
        let mut failure = Self::unshrunk(submission, harness, failed);
        Investigation::new(&mut failure, harness, bounds, time)?.run(submission)?;
        failure.stray_text = stray_text(&failure.shrunk);
        Ok(failure)
    }

    /// Likewise for a run on a file of the user's, which may merely be too long for the limits.
    pub fn in_file(
        submission: &Submission,
        harness: &Harness,
        whole: Run,
        bounds: Bounds,
        time: Duration,
    ) -> Result<Explained, Error> {
        let began = harness.now();
        let (original, first_wrong) = (whole.cases.amount(), whole.wrong_case());
        let mut failed = whole;
        if failed.verdict.is_over_limit() && original.cases > 1 {
            failed = match run_in_parts(&harness.within(time), failed)? {
                InParts::Failed(part) => *part,
                InParts::Passed(cases) => return Ok(Explained::PassesInParts(cases)),
            };
        }
        let time_left = time.saturating_sub(harness.now() - began);
        let mut failure = Self::investigate(submission, harness, failed, bounds, time_left)?;
        failure.shrink_time = harness.now() - began;
        failure.original = original;
        failure.first_wrong_in_file = first_wrong.filter(|_| original.cases > 1).map(|it| it + 1);
        Ok(Explained::Failure(Box::new(failure)))
    }

    /// The run on the shrunk input, or on the whole if no shrinking was tried.
    pub fn run(&self) -> &Run {
        &self.shrunk
    }

    /// Whether shrinking was tried.
    pub fn was_shrunk(&self) -> bool {
        self.first_run.is_some()
    }

    /// Whether its input still has a case of `test` as it is, and is too large to be guessed.
    pub fn gives_away(&self, test: &Cases) -> bool {
        self.shrunk.cases.shares_a_case_with(test) && self.shrunk.cases.amount().cells > FEW_CELLS
    }

    /// The settings under which the solver would not have failed in this way.
    pub fn remedies(&self) -> impl Iterator<Item = Remedy> {
        self.observations.iter().filter_map(|observation| observation.remedy)
    }

    /// The names of the known mistakes that fit, or else of what was observed.
    pub fn hint_names(&self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.hints.iter().map(|mistake| mistake.name).collect();
        if names.is_empty() {
            names.extend(self.lines.first().map(|_| "faulty-line"));
            names.extend(self.stray_text.as_ref().map(|_| "stray-text"));
            names.extend(self.observations.iter().map(|observation| observation.name));
            names.dedup();
        }
        names
    }

    /// The name and the content of each of its [`Failure::FILES`], or nothing if its input is still
    /// too long. The original input comes last.
    pub fn files(&self) -> Result<Vec<(&'static str, Vec<u8>)>, Error> {
        let Some(first_run) = self.first_run.as_ref().filter(|_| is_loadable(&self.shrunk)) else {
            return Ok(Vec::new());
        };
        let rate = versioned(self.rate);
        let mut contents = vec![
            self.shrunk.cases.text()?,
            self.shrunk.cases.answer_text()?,
            self.shrunk.output.clone(),
            self.shrunk.execution.stderr.clone(),
            (serde_json::to_string(&rate).expect("numbers have a JSON form") + "\n").into(),
        ];
        if is_loadable(first_run) {
            contents.push(first_run.cases.text()?);
        }
        Ok(Self::FILES.into_iter().zip(contents).collect())
    }

    /// The verdict and the context, and then what leads to the fix.
    pub fn diagnosis(&self) -> String {
        let first_line = format!("{} {}", headline(self.verdict()), self.context);
        format!("{}\n{}{}", first_line.trim_end(), text::leads(self), text::shrinking(self))
    }

    /// The case at fault, what was expected, what happened, and a drawing of at most this width.
    /// `file` is the name under which the user has the input, if there is one.
    pub fn evidence(&self, width: usize, file: Option<&str>) -> Result<String, Error> {
        text::evidence(self, width, file)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let evidence = self.evidence(text::USUAL_WIDTH, None).map_err(|_| fmt::Error)?;
        write!(f, "{}", strip_str(&format!("{}\n{evidence}", self.diagnosis())))
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Failure {}

fn stray_text(run: &Run) -> Option<String> {
    Some(String::from_utf8_lossy(&run.difference.as_ref()?.stray.as_ref()?.text).into())
}

fn is_loadable(run: &Run) -> bool {
    run.cases.amount().bytes <= MOST_LOADED_BYTES
}

/// The folders for the failures in `out`, in the order in which they are filled: `out` itself, and
/// then `failure-2`, `failure-3` and so on inside it.
pub fn folders(out: &Path) -> impl Iterator<Item = PathBuf> {
    let later = (2u64..).map(|number| out.join(format!("{LATER_FOLDER}{number}")));
    [out.to_owned()].into_iter().chain(later)
}

/// What `shrink` found besides a failure.
#[derive(Default, Serialize)]
pub struct Shrinking {
    /// The cases that passed in shorter runs, if the whole file broke a limit.
    pub passed_in_parts: Option<usize>,
    /// The run on the whole file.
    #[serde(skip)]
    pub whole: Option<Run>,
}

/// Runs a solver on a file, and shrinks its failure. `time` counts from the start of the first run,
/// which always gets the whole timeout.
pub fn shrink_file(
    submission: &Submission,
    file: &Cases,
    bounds: Bounds,
    time: Duration,
) -> Report<Shrinking> {
    Report::of(submission, Shrinking::default(), |report, harness| {
        let began = harness.now();
        let whole = report.details.whole.insert(harness.test(file)?).clone();
        if whole.is_accepted() {
            report.verdict = Some(Verdict::Accepted);
            return Ok(());
        }
        let time_left = time.saturating_sub(harness.now() - began);
        match Failure::in_file(submission, harness, whole, bounds, time_left)? {
            Explained::Failure(failure) => report.fail(*failure),
            Explained::PassesInParts(cases) => {
                report.details.passed_in_parts = Some(cases);
                report.verdict = (cases == file.len()).then_some(Verdict::Accepted);
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests;
