//! Looks for the valid case on which a solver is slowest, knowing nothing of it but the clock.
//!
//! A [`survey`] tries every family, shape and outcome. The slowest few cases are then improved by
//! random [`edits`], and the slower half of them goes on, until one is left. The [`stopwatch`] times
//! each case, and checks its answer.

mod edits;
mod stopwatch;
mod survey;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use dungeon_core::{Dungeon, Solver};
use dungeon_generate::internal::Random;
use dungeon_generate::{Family, Sizes};
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Error, Submission};
use dungeon_judge::wording;
use dungeon_stress::Failure;
use dungeon_stress::internal::shapes::{drawn, generator};
use dungeon_stress::internal::{Bounds, Report, as_seconds};
use serde::Serialize;

use self::stopwatch::{EarlyEnd, Stopwatch, time_of};
use crate::bench::median;

const SHRINK_TIME: Duration = Duration::from_secs(30);

/// The share of the time by which the survey ends.
const SURVEY_SHARE: f64 = 0.3;

/// How many cases are improved in each stage, and the share of the time by which it ends.
const STAGES: [(usize, f64); 3] = [(4, 0.5), (2, 0.7), (1, 0.92)];

/// A typical case is the median of this many random ones.
const TYPICAL_CASES: u64 = 9;

/// How often the winner is timed at the end.
const FINAL_RUNS: usize = 7;

/// A leader is timed again after so many edits, since the machine's speed drifts.
const EDITS_BETWEEN_CHECKS: u64 = 8;

/// Most edits do a little harm, and noise lets some of those win once. So an edit is compared with
/// its leader this often.
const COMPARISONS: usize = 4;

/// What a hunt found. It serialises as fields of the JSON report.
#[derive(Debug, Default, Serialize)]
pub struct Hunt {
    /// The source of every random choice.
    pub seed: u64,
    /// How long it took.
    #[serde(rename = "seconds", serialize_with = "as_seconds")]
    pub elapsed: Duration,
    /// How many cases were timed.
    pub candidates: u64,
    /// The seconds to start the solver.
    pub start_up_seconds: f64,
    /// The seconds for a typical random case of full size, if the hunt got that far.
    pub typical_seconds: Option<f64>,
    /// `None` if the solver failed, or the hunt was interrupted before any case was timed.
    pub slowest: Option<Slowest>,
}

impl Hunt {
    /// When it ended. That completes the first line of a report.
    pub fn context(&self) -> String {
        let (time, cases) = (wording::time(self.elapsed), wording::count(self.candidates, "case"));
        format!("after {time} and {cases} (seed {})", self.seed)
    }
}

/// The slowest case that a hunt found.
#[derive(Clone, Debug, Serialize)]
pub struct Slowest {
    /// Where it is saved.
    pub file: Option<String>,
    size: [usize; 3],
    /// Its answer.
    pub minutes: Option<u64>,
    /// The case and its time. Over the timeout, that is the time.
    #[serde(flatten)]
    pub leader: Leader,
    /// That time over the typical one.
    pub ratio: Option<f64>,
    /// Whether it alone takes longer than the timeout.
    pub over_timeout: bool,
}

/// Hunts for about `time`, among cases with sides up to `max_side`. `progress` is told the time
/// spent. After an interrupt, the slowest case so far stands.
pub fn hunt(
    submission: &Submission,
    max_side: usize,
    seed: u64,
    time: Duration,
    progress: &dyn Fn(Duration),
) -> Report<Hunt> {
    Report::of(submission, Hunt { seed, ..Hunt::default() }, |report, harness| {
        let mut hunter = Hunter {
            started: harness.now(),
            stopwatch: Stopwatch { harness, start_up: Duration::ZERO },
            time,
            progress,
            leaders: Vec::new(),
            typical: None,
            origin: "smallest".into(),
            candidates: 0,
        };
        let ending = hunter.run(max_side, seed);
        let hunt = &mut report.details;
        hunt.elapsed = hunter.elapsed();
        hunt.candidates = hunter.candidates;
        hunt.start_up_seconds = hunter.stopwatch.start_up.as_secs_f64();
        hunt.typical_seconds = hunter.typical.map(|typical| typical.seconds);
        let over_timeout = matches!(ending, Err(EarlyEnd::OverTimeout(_)));
        let leader = match ending {
            Ok(()) | Err(EarlyEnd::Error(Error::Interrupted)) => {
                hunter.leaders.into_iter().next().ok_or(Error::Interrupted)?
            }
            Err(EarlyEnd::OverTimeout(case)) => {
                Leader::new(*case, hunter.origin, harness.limits.time.as_secs_f64())
            }
            Err(EarlyEnd::Error(error)) => return Err(error),
            Err(EarlyEnd::Failed(run)) => {
                let bounds = Bounds { side: max_side, ..Bounds::default() };
                let mut failure =
                    Failure::investigate(submission, harness, *run, bounds, SHRINK_TIME)?;
                failure.context = hunt.context();
                report.fail(failure);
                return Ok(());
            }
        };
        let (size, minutes) = (leader.case.size().sides(), Solver::new().minutes(&leader.case)?);
        let ratio = hunt.typical_seconds.map(|typical| leader.seconds / typical);
        hunt.slowest = Some(Slowest { file: None, size, minutes, leader, ratio, over_timeout });
        report.verdict = Some(Verdict::Accepted);
        Ok(())
    })
}

/// One of the slowest cases so far.
#[derive(Clone, Debug, Serialize)]
pub struct Leader {
    /// The case itself.
    #[serde(skip)]
    pub case: Dungeon,
    /// The solver's seconds for it, without starting up.
    pub seconds: f64,
    /// The family or shape that it started from.
    pub origin: String,
    /// How many edits made it slower.
    pub edits: u32,
}

impl Leader {
    fn new(case: Dungeon, origin: String, seconds: f64) -> Self {
        Self { case, origin, edits: 0, seconds }
    }
}

struct Hunter<'a> {
    stopwatch: Stopwatch<'a>,
    started: Instant,
    time: Duration,
    progress: &'a dyn Fn(Duration),
    /// The slowest first, and at most one from each origin.
    leaders: Vec<Leader>,
    typical: Option<Leader>,
    /// Where the case that is being timed came from.
    origin: String,
    candidates: u64,
}

impl Hunter<'_> {
    fn run(&mut self, max_side: usize, seed: u64) -> Result<(), EarlyEnd> {
        self.stopwatch.start_up = time_of(self.stopwatch.harness.start_up()?.clone())?;
        self.find_typical(max_side, seed)?;
        for candidate in survey::candidates(max_side, seed) {
            if self.is_past(SURVEY_SHARE) {
                break;
            }
            let (origin, case) = candidate?;
            self.enter(origin, case)?;
        }
        let mut random = Random::new(seed, 0);
        for (count, share) in STAGES {
            self.leaders.truncate(count);
            for round in 1.. {
                if self.is_past(share) {
                    break;
                }
                for index in 0..self.leaders.len() {
                    self.improve(index, round % EDITS_BETWEEN_CHECKS == 0, &mut random)?;
                }
            }
            self.time_afresh(3, share + 0.03)?;
        }
        self.time_afresh(FINAL_RUNS, 1.0)
    }

    fn elapsed(&self) -> Duration {
        self.stopwatch.harness.now() - self.started
    }

    fn is_past(&self, share: f64) -> bool {
        (self.progress)(self.elapsed());
        self.elapsed() >= self.time.mul_f64(share)
    }

    fn find_typical(&mut self, max_side: usize, seed: u64) -> Result<(), EarlyEnd> {
        let generator =
            generator(Family::Random, Sizes::exactly(survey::full_size(max_side)), seed)?;
        let mut timed = Vec::new();
        for case in drawn(&generator, 1..=TYPICAL_CASES)? {
            timed.push(self.enter(Family::Random.to_string(), case)?);
            if self.is_past(SURVEY_SHARE / 3.0) {
                break;
            }
        }
        timed.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
        self.typical = Some(timed.swap_remove(timed.len() / 2));
        Ok(())
    }

    /// Times a case of the survey, and keeps it if it is among the slowest.
    fn enter(&mut self, origin: String, case: Dungeon) -> Result<Leader, EarlyEnd> {
        self.origin.clone_from(&origin);
        self.candidates += 1;
        let (most, _) = STAGES[0];
        let rival = self.leaders.iter().find(|leader| leader.origin == origin);
        let to_beat = rival.or(self.leaders.get(most - 1)).map_or(0.0, |it| it.seconds);
        let expected = self.leaders.first().map_or(f64::INFINITY, |it| it.seconds);
        let mut seconds = self.stopwatch.seconds(&case, expected)?;
        if seconds > to_beat {
            // Noise only ever adds time.
            seconds = seconds.min(self.stopwatch.seconds(&case, seconds)?);
        }
        let entrant = Leader::new(case, origin, seconds);
        if seconds > to_beat {
            self.leaders.retain(|leader| leader.origin != entrant.origin);
            self.leaders.push(entrant.clone());
            self.rank();
            self.leaders.truncate(most);
        }
        Ok(entrant)
    }

    /// Tries one edit of a leader. The two are run in turn, and the edit must always be the slower.
    fn improve(&mut self, index: usize, checks: bool, random: &mut Random) -> Result<(), EarlyEnd> {
        let leader = &mut self.leaders[index];
        self.origin.clone_from(&leader.origin);
        let case = edits::edited(&leader.case, random);
        self.candidates += 1;
        let mut seconds = self.stopwatch.seconds(&case, leader.seconds)?;
        if seconds <= leader.seconds && !checks {
            return Ok(());
        }
        for _ in 0..COMPARISONS {
            leader.seconds = self.stopwatch.seconds(&leader.case, leader.seconds)?;
            if seconds <= leader.seconds {
                return Ok(());
            }
            seconds = self.stopwatch.seconds(&case, seconds)?;
            if seconds <= leader.seconds {
                return Ok(());
            }
        }
        (leader.case, leader.seconds) = (case, seconds);
        leader.edits += 1;
        Ok(())
    }

    /// Times the leaders and the typical case in turn: `runs` times, or once if time is short.
    fn time_afresh(&mut self, runs: usize, share: f64) -> Result<(), EarlyEnd> {
        let mut samples = vec![Vec::new(); self.leaders.len() + 1];
        while samples[0].is_empty() || samples[0].len() < runs && !self.is_past(share) {
            for (it, samples) in self.leaders.iter().chain(&self.typical).zip(&mut samples) {
                self.origin.clone_from(&it.origin);
                samples.push(self.stopwatch.seconds(&it.case, it.seconds)?);
            }
        }
        for (it, samples) in self.leaders.iter_mut().chain(&mut self.typical).zip(samples) {
            it.seconds = median(samples).expect("at least one run");
        }
        self.rank();
        Ok(())
    }

    fn rank(&mut self) {
        self.leaders.sort_by(|one, other| other.seconds.total_cmp(&one.seconds));
    }
}
