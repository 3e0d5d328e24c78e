//! What is timed. Every run checks every answer, and the reader the number of its cases.

use std::time::{Duration, Instant};

use dungeon_core::internal::{ReadEvent, Reader, Rules, Window, solvers_without_a_kernel};
use dungeon_core::{Search, Solver};
use dungeon_engine::{Event, Input, Options, solve};

use crate::baselines::{Padded, TunedQueue, a_star, plain_queue, read_cases};
use crate::{Fixture, Scenario};

/// A layout of text: its name, and what it replaces in the canonical form.
pub const LAYOUTS: [(&str, &str, &str); 4] = [
    ("canonical", "\n", "\n"),
    ("crlf", "\n", "\r\n"),
    ("no-empty-lines", "\n\n", "\n"),
    ("indented", "\n", "\n  "),
];

/// What contenders are compared in. All but the engine run on one thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contest {
    /// Whole files: the engine against the two queues with their trusting reader.
    Engine,
    /// The search alone, against the three baselines.
    Search,
    /// The reader alone, in each of the [`LAYOUTS`].
    Parse,
    /// The search alone, with one kernel switched off.
    Without,
}

/// One way of doing a job.
pub struct Contender<On = Fixture> {
    /// Its name in reports.
    pub name: &'static str,
    /// Does the job once, and gives the time that counts.
    pub run: Box<dyn FnMut(&On) -> Duration>,
}

/// The contenders of a contest for one workload.
pub fn contenders(contest: Contest, scenario: &Scenario) -> Vec<Contender> {
    match contest {
        Contest::Engine => vec![
            contender("all-cores", |fixture| engine(fixture, 0)),
            contender("one-thread", |fixture| engine(fixture, 1)),
            contender("tuned-queue", |fixture| {
                let mut queue = TunedQueue::default();
                whole_file(fixture, |case| queue.minutes(case))
            }),
            contender("plain-queue", |fixture| whole_file(fixture, |case| plain_queue(case))),
        ],
        Contest::Search => {
            let mut queue = TunedQueue::default();
            let mut all = vec![
                search(("auto", Solver::new())),
                search(("bfs", Solver::with_search(Search::Bfs))),
                baseline("tuned-queue", move |case| queue.minutes(case)),
                baseline("plain-queue", |case| plain_queue(case)),
                baseline("a-star", |case| a_star(case)),
            ];
            // A* would take minutes and gigabytes on large cases.
            all.truncate(if scenario.workload.cases >= 300 { all.len() } else { 2 });
            all
        }
        Contest::Parse => LAYOUTS.map(reader).into(),
        Contest::Without => solvers_without_a_kernel().map(search).collect(),
    }
}

pub(crate) fn contender<On>(
    name: &'static str,
    run: impl FnMut(&On) -> Duration + 'static,
) -> Contender<On> {
    Contender { name, run: Box::new(run) }
}

pub(crate) fn time(job: impl FnOnce()) -> Duration {
    let began = Instant::now();
    job();
    began.elapsed()
}

fn time_answers(fixture: &Fixture, found: impl Iterator<Item = Option<u64>>) -> Duration {
    time(|| assert!(found.eq(fixture.answers.iter().copied()), "a wrong answer"))
}

fn engine(fixture: &Fixture, threads: usize) -> Duration {
    let mut options = Options::default();
    options.threads = threads;
    time(|| {
        let input = Input::open(&fixture.file).unwrap();
        let summary = solve(input, &options, |event| {
            if let Event::Case { number, value } = event {
                assert_eq!(value.minutes, fixture.answers[number as usize - 1]);
            }
            Ok(())
        });
        assert_eq!(summary.unwrap().cases, fixture.answers.len() as u64);
    })
}

fn whole_file(fixture: &Fixture, mut minutes: impl FnMut(&mut Padded) -> Option<u64>) -> Duration {
    let mut answers = fixture.answers.iter();
    let check = |case: &mut Padded| assert_eq!(Some(&minutes(case)), answers.next());
    time(|| read_cases(fixture.text.as_bytes(), check))
}

fn search((name, mut solver): (&'static str, Solver)) -> Contender {
    contender(name, move |fixture: &Fixture| {
        time_answers(fixture, fixture.dungeons.iter().map(|case| solver.minutes(case).unwrap()))
    })
}

fn baseline(
    name: &'static str,
    mut minutes: impl FnMut(&mut Padded) -> Option<u64> + 'static,
) -> Contender {
    contender(name, move |fixture: &Fixture| {
        let mut cases = Vec::new();
        read_cases(fixture.text.as_bytes(), |case| cases.push(case.clone()));
        time_answers(fixture, cases.iter_mut().map(&mut minutes))
    })
}

fn reader((name, from, to): (&'static str, &'static str, &'static str)) -> Contender {
    let mut text = None;
    contender(name, move |fixture: &Fixture| {
        let text = text.get_or_insert_with(|| fixture.text.replace(from, to));
        let (mut reader, window) = (Reader::new(Rules::default()), Window::whole(text.as_bytes()));
        let cases = std::iter::repeat_with(|| reader.next(&window))
            .take_while(|event| !matches!(event, ReadEvent::Done))
            .filter(|event| matches!(event, ReadEvent::Case));
        time(|| assert_eq!(cases.count(), fixture.answers.len()))
    })
}
