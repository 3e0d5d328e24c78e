//! Who runs when. There is no clock and no process in here: a `Track` does the running.
//!
//! The solvers take turns, and each round starts with the next one, so that a drift in the
//! machine's speed, or a cache left warm by the one before, favours nobody.

use anyhow::Result;
use dungeon_judge::Verdict;

use super::report::Sample;

/// Why a solver gets no time.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Failure {
    pub(super) verdict: Verdict,
    pub(super) detail: String,
}

/// One workload, ready to be run on.
pub(super) trait Track {
    /// Runs a solver once and checks its answers.
    fn run(&mut self, solver: usize) -> Result<Result<Sample, Failure>>;

    /// Returns the seconds it takes to read the workload and do nothing with it.
    fn read(&mut self) -> Result<f64>;
}

#[derive(Clone, Copy)]
pub(super) struct Rounds {
    pub(super) warmup: u32,
    pub(super) timed: u32,
}

#[derive(Debug, PartialEq)]
pub(super) struct Timings {
    pub(super) read_seconds: Vec<f64>,
    pub(super) solvers: Vec<Result<Vec<Sample>, Failure>>,
}

/// A solver that fails in any round, a warm-up included, loses its times and runs no more.
pub(super) fn race(track: &mut impl Track, solvers: usize, rounds: Rounds) -> Result<Timings> {
    let mut timings = Timings { read_seconds: Vec::new(), solvers: vec![Ok(Vec::new()); solvers] };
    for round in 0..rounds.warmup as usize + rounds.timed as usize {
        let is_timed = round >= rounds.warmup as usize;
        let read_seconds = track.read()?;
        timings.read_seconds.extend(is_timed.then_some(read_seconds));
        for solver in (0..solvers).map(|turn| (round + turn) % solvers) {
            let Ok(samples) = &mut timings.solvers[solver] else { continue };
            match track.run(solver)? {
                Ok(sample) => samples.extend(is_timed.then_some(sample)),
                Err(failure) => timings.solvers[solver] = Err(failure),
            }
        }
    }
    Ok(timings)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its nth run takes n seconds.
    #[derive(Default)]
    struct Script {
        order: Vec<usize>,
        failing_run: Option<usize>,
    }

    fn wrong() -> Failure {
        Failure { verdict: Verdict::WrongAnswer, detail: String::new() }
    }

    fn sample(run: usize) -> Sample {
        Sample { wall_seconds: run as f64, cpu_seconds: 0.0, peak_memory_bytes: 0 }
    }

    impl Track for Script {
        fn run(&mut self, solver: usize) -> Result<Result<Sample, Failure>> {
            self.order.push(solver);
            let run = self.order.len();
            Ok(if self.failing_run == Some(run) { Err(wrong()) } else { Ok(sample(run)) })
        }

        fn read(&mut self) -> Result<f64> {
            Ok(self.order.len() as f64)
        }
    }

    #[test]
    fn solvers_take_turns_and_warm_ups_do_not_count() {
        let mut script = Script::default();
        let timings = race(&mut script, 3, Rounds { warmup: 1, timed: 2 }).unwrap();
        assert_eq!(script.order, [0, 1, 2, 1, 2, 0, 2, 0, 1]);
        let solvers = [[6, 8], [4, 9], [5, 7]].map(|runs| Ok(runs.map(sample).to_vec())).to_vec();
        assert_eq!(timings, Timings { read_seconds: vec![3.0, 6.0], solvers });
    }

    #[test]
    fn a_late_failure_wipes_out_the_earlier_times() {
        let mut script = Script { failing_run: Some(3), ..Script::default() };
        let timings = race(&mut script, 2, Rounds { warmup: 0, timed: 3 }).unwrap();
        assert_eq!(script.order, [0, 1, 1, 0, 0]);
        assert_eq!(timings.solvers, [Ok([1, 4, 5].map(sample).to_vec()), Err(wrong())]);
    }

    #[test]
    fn a_failure_in_the_warm_up_counts() {
        let mut script = Script { failing_run: Some(1), ..Script::default() };
        let timings = race(&mut script, 1, Rounds { warmup: 1, timed: 3 }).unwrap();
        assert_eq!(timings.solvers, [Err(wrong())]);
    }
}
