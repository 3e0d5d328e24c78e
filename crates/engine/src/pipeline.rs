//! Running jobs in parallel and taking their results in order, in bounded memory.
//!
//! The calling thread draws the jobs and delivers the results. Each job has a channel of its own
//! with room for its one result, so workers never block, and a panic shows as a closed channel.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use crossbeam_channel::Receiver;
use rayon::ThreadPool;

/// The weight of a job that must be delivered before another is drawn.
pub(crate) const BARRIER: usize = usize::MAX;

/// The bytes in flight, and the number of jobs, for each thread.
const WINDOW: (usize, usize) = (8 << 20, 64);

/// Less work than this is done sooner than threads are started.
pub(crate) const WORTH_THREADS: usize = 256 << 10;

/// The number of threads that `threads` asks for, where 0 means one for each core.
pub fn thread_count(threads: usize) -> usize {
    match threads {
        0 => std::thread::available_parallelism().map_or(1, usize::from),
        _ => threads,
    }
}

/// Threads that start when they are first needed.
pub(crate) struct Workers {
    threads: usize,
    /// The bytes of work that are done without them.
    pub(crate) threshold: usize,
    pool: OnceCell<Option<ThreadPool>>,
}

impl Workers {
    pub(crate) fn new(threads: usize, threshold: usize) -> Self {
        Self { threads, threshold, pool: OnceCell::new() }
    }

    /// The pool, unless one thread was asked for or the system refuses more.
    pub(crate) fn pool(&self) -> Option<&ThreadPool> {
        let start = || match thread_count(self.threads) {
            1 => None,
            threads => rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok(),
        };
        self.pool.get_or_init(start).as_ref()
    }

    /// See [`ordered`].
    pub(crate) fn run<Job: Send, Scratch: Default + Send, Output: Send, E>(
        &self,
        mut jobs: impl Iterator<Item = (Job, usize)>,
        work: impl Fn(&mut Scratch, Job) -> Output + Sync,
        mut deliver: impl FnMut(Output) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut scratch, mut done) = (Scratch::default(), 0usize);
        while let Some((job, bytes)) = jobs.next() {
            done = done.saturating_add(if bytes == BARRIER { 0 } else { bytes });
            if done >= self.threshold
                && let Some(pool) = self.pool()
            {
                return in_parallel(
                    pool,
                    [(job, bytes)].into_iter().chain(jobs),
                    scratch,
                    work,
                    deliver,
                );
            }
            deliver(work(&mut scratch, job))?;
        }
        Ok(())
    }
}

/// Does `work` for each job on `threads` threads, and calls `deliver` on this thread with the
/// results in order, until it fails.
///
/// Each job comes with the bytes that it or its result holds. Jobs are drawn only while few bytes
/// are in flight, or while a thread would be idle. Scratch space is reused from job to job.
pub fn ordered<Job: Send, Scratch: Default + Send, Output: Send, E>(
    threads: usize,
    jobs: impl Iterator<Item = (Job, usize)>,
    work: impl Fn(&mut Scratch, Job) -> Output + Sync,
    deliver: impl FnMut(Output) -> Result<(), E>,
) -> Result<(), E> {
    Workers::new(threads, WORTH_THREADS).run(jobs, work, deliver)
}

fn in_parallel<Job: Send, Scratch: Default + Send, Output: Send, E>(
    pool: &ThreadPool,
    jobs: impl Iterator<Item = (Job, usize)>,
    scratch: Scratch,
    work: impl Fn(&mut Scratch, Job) -> Output + Sync,
    mut deliver: impl FnMut(Output) -> Result<(), E>,
) -> Result<(), E> {
    // Not thread-local: a thread that waits within one job may begin another.
    let spare = Mutex::new(vec![scratch]);
    let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
    let cancelled = AtomicBool::new(false);
    let run = |job| {
        let mut scratch = spare().pop().unwrap_or_default();
        let output = work(&mut scratch, job);
        spare().push(scratch);
        output
    };
    let threads = pool.current_num_threads();

    pool.in_place_scope_fifo(|scope| {
        let mut flight = Flight { results: VecDeque::new(), bytes: 0 };
        let outcome = (|| {
            for (job, bytes) in jobs {
                let (sender, receiver) = crossbeam_channel::bounded(1);
                let (run, cancelled) = (&run, &cancelled);
                scope.spawn_fifo(move |_| {
                    if !cancelled.load(Ordering::Relaxed) {
                        // Nobody listens once the run has failed.
                        let _ = sender.send(run(job));
                    }
                });
                flight.push(receiver, if bytes == BARRIER { 0 } else { bytes });
                while let Some(output) = flight.pop(bytes == BARRIER || flight.is_full(threads)) {
                    deliver(output)?;
                }
            }
            std::iter::from_fn(|| flight.pop(true)).try_for_each(&mut deliver)
        })();
        cancelled.store(true, Ordering::Relaxed);
        outcome
    })
}

/// The jobs that have been drawn and not delivered, oldest first.
struct Flight<Output> {
    results: VecDeque<(Receiver<Output>, usize)>,
    bytes: u128,
}

impl<Output> Flight<Output> {
    fn push(&mut self, receiver: Receiver<Output>, bytes: usize) {
        self.results.push_back((receiver, bytes));
        self.bytes += bytes as u128;
    }

    fn is_full(&self, threads: usize) -> bool {
        let (bytes, jobs) = (self.bytes / threads as u128, self.results.len() / threads);
        jobs >= WINDOW.1 || jobs >= 1 && bytes >= WINDOW.0 as u128
    }

    /// The oldest result, if it is ready or `wait` is set.
    fn pop(&mut self, wait: bool) -> Option<Output> {
        let (receiver, bytes) =
            self.results.pop_front_if(|(receiver, _)| wait || !receiver.is_empty())?;
        self.bytes -= bytes as u128;
        Some(receiver.recv().expect("a job panicked"))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn results_keep_their_order_and_few_are_in_flight() {
        for threads in [1, 2, 3, 8] {
            let (drawn, mut delivered) = (Cell::new(0), 0);
            let jobs = (0..500).map(|job| (job, 1 << 20)).inspect(|_| drawn.set(drawn.get() + 1));
            let outcome = ordered(
                threads,
                jobs,
                |(), job: usize| job,
                |job| {
                    assert_eq!(job, delivered);
                    assert!(drawn.get() - delivered <= 8 * threads);
                    delivered += 1;
                    if job == 400 { Err("enough") } else { Ok(()) }
                },
            );
            assert_eq!((outcome, delivered), (Err("enough"), 401));
        }
    }

    #[test]
    fn little_work_stays_on_the_calling_thread() {
        let caller = std::thread::current().id();
        let worker = |(): &mut (), ()| std::thread::current().id();
        let is_caller = |id| if id == caller { Ok(()) } else { Err(()) };
        assert_eq!(ordered(4, [((), 100); 9].into_iter(), worker, is_caller), Ok(()));
        assert_eq!(ordered(4, [((), 1 << 20)].into_iter(), worker, is_caller), Err(()));
    }

    #[test]
    #[should_panic(expected = "panicked")]
    fn a_panic_in_a_job_reaches_the_caller() {
        let work = |(): &mut (), job| assert!(job != 7, "the job panicked");
        let _ = ordered(2, (0..20).map(|job| (job, 1 << 20)), work, Ok::<(), ()>);
    }
}
