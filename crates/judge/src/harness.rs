//! The one way to run a solver and give a verdict.
//!
//! [`Harness::run`] makes one run. Its failure may be our doing, so nobody is told of it until
//! [`Harness::confirm`] has ruled out the three ways in which it could be:
//!
//! - **A wrong expected answer.** The reference solver repeats the case.
//! - **The machine.** Our other runs take time and memory. A run that broke such a limit beside
//!   them, that stalled, or that something else killed, is made once more, alone.
//! - **A clash.** Two copies of a solver may share a file. That goes away when no copy runs, whereas
//!   a data race comes back in repeated runs. A confined solver shares nothing, so it cannot clash.

use std::borrow::Borrow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use dungeon_core::{Dungeon, Solver};
use dungeon_run::{Ending, Interrupts, Limits, Program};

use crate::Rule;
use crate::cases::Cases;
use crate::compare::{ComparisonRule, Validator};
use crate::error::Error;
use crate::executor::{Conditions, Executed, Executor, Job};
use crate::oracle::{MOST_CONFIRMED_CELLS, Oracle, disagreement};
use crate::run::{LINE_BYTES, Run};

const SIGKILL: i32 = 9;

/// A failure is taken for a clash once it has stayed away for so many runs, or for the fewest and
/// this long.
const CLASH_RUNS: usize = 400;
const FEWEST_CLASH_RUNS: usize = 10;
const CLASH_TIME: Duration = Duration::from_secs(3);

/// The time to start up is the least of so many runs, or of as many as take this long.
const START_UP_RUNS: usize = 5;
const START_UP_TIME: Duration = Duration::from_millis(500);

/// A solver, and all that it is judged by. Clones share what its runs have shown.
#[derive(Clone)]
pub struct Harness {
    /// It reads standard input and writes standard output.
    pub program: Program,
    /// What one run may use.
    pub limits: Limits,
    /// The limit on the output grows by so many bytes for each case.
    pub output_per_case: u64,
    /// How its output is compared.
    pub rule: ComparisonRule,
    /// If there is one, it decides whether an output passes, and `rule` only explains why not.
    pub validator: Option<Validator>,
    /// Where the answers to new cases come from.
    pub oracle: Oracle,
    /// From then on, every run ends with [`Error::OutOfTime`].
    pub deadline: Option<Instant>,
    /// How its runs are made.
    pub conditions: Conditions,
    executor: Arc<dyn Executor>,
    history: Arc<History>,
}

/// What a solver's runs have shown so far.
#[derive(Default)]
struct History {
    /// Why it runs with no other program of ours beside it, once it does.
    reason_to_run_alone: OnceLock<&'static str>,
    helpers_must_run_alone: AtomicBool,
    has_broken_limit_alone: AtomicBool,
    was_refused_access: AtomicBool,
    start_up: OnceLock<Run>,
    /// Held while a clash is told from a race. One result makes the next inquiry needless.
    inquiry: Mutex<()>,
}

impl Harness {
    /// The limits of a run, unless the user chooses others.
    pub const USUAL_LIMITS: Limits = Limits {
        time: Duration::from_secs(2),
        memory: Some(1 << 30),
        stack: None,
        output: 16 << 20,
        expected_output: 0,
        counts_cpu_alone: false,
    };

    /// With the usual rules. [`Harness::running`] gives it a solver.
    pub fn new(executor: Arc<dyn Executor>) -> Self {
        Self {
            program: Program::new(["solver"]),
            limits: Self::USUAL_LIMITS,
            output_per_case: LINE_BYTES,
            rule: Rule::Lenient.into(),
            validator: None,
            oracle: Oracle::ENGINE,
            deadline: None,
            conditions: Conditions::default(),
            executor,
            history: Arc::default(),
        }
    }

    /// The same rules for another solver, of which nothing is known yet.
    pub fn running(&self, program: Program) -> Self {
        Self { program, history: Arc::default(), ..self.clone() }
    }

    /// The same solver with a deadline after so much time.
    pub fn within(&self, time: Duration) -> Self {
        Self { deadline: Some(self.now() + time), ..self.clone() }
    }

    /// The time by the executor's clock.
    pub fn now(&self) -> Instant {
        self.executor.now()
    }

    /// The cases with the oracle's answers.
    pub fn solve(&self, cases: &[impl Borrow<Dungeon>]) -> Result<Cases, Error> {
        self.time_left()?;
        let cases: Vec<&Dungeon> = cases.iter().map(Borrow::borrow).collect();
        let answers = match &self.oracle {
            Oracle::BuiltIn(minutes) => {
                let mut solver = Solver::new();
                cases.iter().map(|case| minutes(&mut solver, case)).collect::<Result<_, _>>()?
            }
            Oracle::Helper(helper) => helper.answers(self, &cases)?,
        };
        Ok(Cases::new(cases.into_iter().zip(answers)))
    }

    /// One run, whose failure does not stand until it is confirmed.
    pub fn run(&self, cases: &Cases) -> Result<Run, Error> {
        let output = self.limits.output.saturating_add(self.output_per_case * cases.len() as u64);
        let limits = Limits { output, expected_output: cases.answer_bytes()?, ..self.limits };
        let mut conditions = self.conditions;
        conditions.is_alone |= self.reason_to_run_alone().is_some();
        let job = Job { program: &self.program, cases, stdin: None, limits, conditions };
        let executed = self.execute(job);
        cases.ensure_unchanged()?;
        let executed = executed?;
        let validator = self.validator.as_ref().filter(|_| executed.execution.status() == Some(0));
        let said = validator.map(|it| it.accepts(cases, &executed.output, |job| self.execute(job)));
        let run = Run::judge(cases, executed, self.rule, said.transpose()?)?;
        let was_refused = run.execution.was_refused_access && !run.is_accepted();
        self.history.was_refused_access.fetch_or(was_refused, Relaxed);
        Ok(run)
    }

    /// The run that stands in place of `first`, which was made under this harness's limits.
    pub fn confirm(&self, first: Run) -> Result<Run, Error> {
        let execution = &first.execution;
        let run = match execution.ending {
            _ if first.is_accepted() => return Ok(first),
            Ending::Stalled | Ending::Signalled(SIGKILL) => self.repeat_alone(&first)?,
            // Repeating every such run of a slow solver would leave all cores but one idle.
            Ending::TimedOut | Ending::OutOfMemory
                if first.was_concurrent && !self.history.has_broken_limit_alone.load(Relaxed) =>
            {
                self.repeat_alone(&first)?
            }
            Ending::TimedOut | Ending::OutOfMemory => first,
            _ if first.was_concurrent && !self.program.is_confined() => {
                self.rule_out_clash(first)?
            }
            _ => first,
        };
        self.confirm_answer(run)
    }

    /// A run whose verdict stands.
    pub fn test(&self, cases: &Cases) -> Result<Run, Error> {
        self.confirm(self.run(cases)?)
    }

    /// The run with this number, from 0, of many on the same cases. Some races show only on a busy
    /// machine and others only on an idle one, so those with odd numbers have load beside them.
    pub fn repeat(&self, cases: &Cases, number: usize) -> Result<Run, Error> {
        let mut harness = self.clone();
        harness.conditions.has_load = number % 2 == 1;
        harness.run(cases)
    }

    /// What the solver needs just to start: its quickest run on a case of two cells, or the first
    /// such run that fails.
    pub fn start_up(&self) -> Result<&Run, Error> {
        if let Some(known) = self.history.start_up.get() {
            return Ok(known);
        }
        let smallest = "1 1 2 SE".parse().expect("a sound case");
        let cases = Cases::new([(&smallest, Some(1))]);
        let began = self.now();
        let mut best = self.test(&cases)?;
        for _ in 1..START_UP_RUNS {
            if !best.is_accepted() || self.now() - began >= START_UP_TIME {
                break;
            }
            let run = self.test(&cases)?;
            if !run.is_accepted() || run.execution.time_used() < best.execution.time_used() {
                best = run;
            }
        }
        Ok(self.history.start_up.get_or_init(|| best))
    }

    /// If the solver no longer runs beside others, a sentence that says why.
    pub(crate) fn reason_to_run_alone(&self) -> Option<&'static str> {
        self.history.reason_to_run_alone.get().copied()
    }

    /// Whether a run has failed after the sandbox refused it something.
    pub fn was_refused_access(&self) -> bool {
        self.history.was_refused_access.load(Relaxed)
    }

    pub(crate) fn helpers_must_run_alone(&self) -> bool {
        self.history.helpers_must_run_alone.load(Relaxed)
    }

    pub(crate) fn run_helpers_alone(&self) {
        self.history.helpers_must_run_alone.store(true, Relaxed);
    }

    /// Runs any program within the deadline.
    pub(crate) fn execute(&self, mut job: Job) -> Result<Executed, Error> {
        let whole_time = job.limits.time;
        job.limits.time = whole_time.min(self.time_left()?);
        let executed = self.executor.execute(&job)?;
        let was_stopped = matches!(executed.execution.ending, Ending::TimedOut | Ending::Stalled);
        // A run that was cut short shows nothing.
        if was_stopped && job.limits.time < whole_time {
            Err(Error::OutOfTime)
        } else {
            Ok(executed)
        }
    }

    fn time_left(&self) -> Result<Duration, Error> {
        match self.deadline {
            _ if Interrupts::caught() => Err(Error::Interrupted),
            Some(deadline) if deadline <= self.now() => Err(Error::OutOfTime),
            Some(deadline) => Ok(deadline.saturating_duration_since(self.now())),
            None => Ok(Duration::MAX),
        }
    }

    fn alone(&self) -> Self {
        Self { conditions: Conditions { is_alone: true, ..self.conditions }, ..self.clone() }
    }

    fn repeat_alone(&self, first: &Run) -> Result<Run, Error> {
        let second = self.alone().run(&first.cases)?;
        if second.is_accepted() {
            self.history.reason_to_run_alone.get_or_init(|| PASSED_ALONE);
        }
        self.history.has_broken_limit_alone.fetch_or(second.verdict.is_over_limit(), Relaxed);
        Ok(second)
    }

    /// A failure that comes again with no copy of the solver running, or else a pass.
    fn rule_out_clash(&self, first: Run) -> Result<Run, Error> {
        let _turn = self.history.inquiry.lock();
        let is_known = self.reason_to_run_alone() == Some(CLASHES);
        let alone = self.alone();
        let began = self.now();
        let mut count = 0;
        loop {
            let run = alone.repeat(&first.cases, count)?;
            let may_be_our_load = run.verdict.is_over_limit() && count % 2 == 1;
            count += 1;
            if may_be_our_load {
                continue;
            }
            if !run.is_accepted() || is_known {
                return Ok(run);
            }
            let is_time_up = count >= FEWEST_CLASH_RUNS && self.now() - began >= CLASH_TIME;
            if count >= CLASH_RUNS || is_time_up {
                self.history.reason_to_run_alone.get_or_init(|| CLASHES);
                return Ok(run);
            }
        }
    }

    /// Has the reference solver repeat the case whose answer is called wrong.
    fn confirm_answer(&self, run: Run) -> Result<Run, Error> {
        let Some(index) = run.wrong_case() else { return Ok(run) };
        if run.cases.size(index)?.cells() > MOST_CONFIRMED_CELLS {
            return Ok(run);
        }
        let (case, minutes) = run.cases.case(index)?;
        let Some(problem) = disagreement(&case, minutes) else { return Ok(run) };
        if matches!(self.oracle, Oracle::Helper(_)) && !self.helpers_must_run_alone() {
            // The user's reference may have clashed with a copy of itself.
            self.run_helpers_alone();
            return self.test(&self.solve(&run.cases.dungeons()?)?);
        }
        Err(self.oracle.blame(&case, problem))
    }
}

const PASSED_ALONE: &str = "a run stalled, met a limit or was killed, and then passed alone, so the \
    rest had one process at a time";

const CLASHES: &str = "a run failed beside others, and passed every repeat with no copy of itself \
    running, so the rest had one process at a time; its copies may share a file";

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;
    use crate::Verdict;
    use crate::testing::{Reply, simulated};

    const RIGHT: &str = "Escaped in 2 minute(s).\nTrapped!\n";

    fn two_cases(harness: &Harness) -> Cases {
        harness.solve(&dungeon_core::parse("1 1 3 S.E  1 1 3 S#E").unwrap()).unwrap()
    }

    fn tested(output: &str, seconds: f64, status: i32) -> Run {
        let (output, ending) = (output.as_bytes().to_vec(), Ending::Exited(status));
        let harness = simulated(move |_, _| Reply { output: output.clone(), seconds, ending });
        harness.test(&two_cases(&harness)).unwrap()
    }

    #[test]
    fn a_bad_ending_outranks_the_output() {
        for (output, seconds, status, verdict) in [
            (RIGHT, 1.9, 0, Verdict::Accepted),
            (RIGHT, 2.1, 0, Verdict::TimeLimitExceeded),
            (RIGHT, 0.1, 1, Verdict::RuntimeError),
            ("Trapped!\nTrapped!\n", 0.1, 1, Verdict::RuntimeError),
            ("Trapped!\nTrapped!\n", 0.1, 0, Verdict::WrongAnswer),
            ("2\nTrapped!\n", 0.1, 0, Verdict::PresentationError),
        ] {
            assert_eq!(tested(output, seconds, status).verdict, verdict, "{output:?}");
        }
    }

    #[test]
    fn the_output_limit_grows_with_the_cases_and_little_of_a_flood_is_kept() {
        let most = " ".repeat((16 << 20) + 2 * 64);
        assert_eq!(tested(&most, 0.1, 0).verdict, Verdict::WrongAnswer);
        let flood = tested(&(most + " "), 0.1, 0);
        assert_eq!(flood.verdict, Verdict::OutputLimitExceeded);
        assert_eq!(flood.output.len(), (256 << 10) + 2 * 64);
    }

    #[test]
    fn an_engine_that_lies_is_not_the_solvers_fault() {
        let mut harness = simulated(|_, cases| Reply::right(cases, 0.1));
        harness.oracle = Oracle::BuiltIn(|_, _| Ok(Some(2)));
        let message = harness.test(&two_cases(&harness)).unwrap_err().to_string();
        assert!(message.contains("`Escaped in 2 minute(s).` for `1 1 3 S#E`"), "{message}");
    }

    #[test]
    fn a_run_that_the_deadline_cuts_short_has_no_verdict() {
        let harness = simulated(|_, cases| Reply::right(cases, 1.5));
        let (cases, hurried) = (two_cases(&harness), harness.within(Duration::from_secs(2)));
        assert!(hurried.run(&cases).unwrap().is_accepted());
        assert!(matches!(hurried.run(&cases), Err(Error::OutOfTime)));
    }

    /// Confirms a first run that had others beside it. The runs that `fail` end in this way.
    fn confirmed(ending: Ending, fail: fn(usize) -> bool) -> (Verdict, usize, bool) {
        let count = Arc::new(AtomicUsize::new(0));
        let runs = Arc::clone(&count);
        let harness = simulated(move |_, cases| {
            let ending = if fail(runs.fetch_add(1, Relaxed)) { ending } else { Ending::Exited(0) };
            Reply { ending, ..Reply::right(cases, 0.001) }
        });
        let mut first = harness.run(&two_cases(&harness)).unwrap();
        first.was_concurrent = true;
        let verdict = harness.confirm(first).unwrap().verdict;
        (verdict, count.load(Relaxed), harness.reason_to_run_alone().is_some())
    }

    #[test]
    fn a_race_comes_again_and_a_clash_does_not() {
        let crash = Ending::Exited(1);
        assert_eq!(confirmed(crash, |_| true), (Verdict::RuntimeError, 2, false));
        assert_eq!(confirmed(crash, |run| run % 90 == 0), (Verdict::RuntimeError, 91, false));
        assert_eq!(confirmed(crash, |run| run == 0), (Verdict::Accepted, 1 + CLASH_RUNS, true));
    }

    #[test]
    fn a_limit_that_our_load_breaks_does_not_end_the_search_for_a_race() {
        let mut runs = 0;
        let harness = simulated(move |job, cases| {
            runs += 1;
            let ending = Ending::Exited(i32::from(runs % 9 == 1));
            Reply { ending, ..Reply::right(cases, if job.conditions.has_load { 9.0 } else { 0.1 }) }
        });
        let mut first = harness.run(&two_cases(&harness)).unwrap();
        first.was_concurrent = true;
        assert_eq!(harness.confirm(first).unwrap().verdict, Verdict::RuntimeError);
    }

    #[test]
    fn a_stall_with_nothing_beside_it_is_not_passed_over_in_silence() {
        let mut endings = [Ending::Stalled, Ending::Exited(0)].into_iter();
        let harness = simulated(move |_, cases| Reply {
            ending: endings.next().unwrap(),
            ..Reply::right(cases, 0.1)
        });
        assert!(harness.test(&two_cases(&harness)).unwrap().is_accepted());
        assert!(harness.reason_to_run_alone().is_some());
    }

    #[test]
    fn what_the_machine_may_have_caused_is_tried_once_more() {
        for ending in [Ending::TimedOut, Ending::Stalled, Ending::Signalled(SIGKILL)] {
            assert_eq!(confirmed(ending, |run| run == 0), (Verdict::Accepted, 2, true));
            assert_eq!(confirmed(ending, |_| true).1, 2);
        }
    }
}
