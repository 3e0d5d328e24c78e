//! Running jobs in parallel and taking their results in order, in bounded memory.
//!
//! The calling thread draws the jobs and delivers the results. Each job has a channel of its own
//! with room for its one result, so workers never block, and a panic shows as a closed channel.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Continue};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use crossbeam_channel::Receiver;
use rayon::ThreadPool;

/// The weight of a job that must be delivered before another is drawn.
pub(crate) const BARRIER: usize = usize::MAX;

/// The most that is drawn and not yet delivered, for each thread.
const PENDING_BYTES: usize = 8 << 20;
const PENDING_JOBS: usize = 64;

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
    pool: OnceLock<Option<ThreadPool>>,
}

impl Workers {
    pub(crate) fn new(threads: usize, threshold: usize) -> Self {
        Self { threads, threshold, pool: OnceLock::new() }
    }

    /// The pool, unless one thread was asked for or the system refuses more.
    pub(crate) fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let threads = Some(thread_count(self.threads)).filter(|&threads| threads > 1)?;
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            let warn =
                |error: &_| log::warn!("cannot start {threads} threads, so one does all: {error}");
            pool.inspect_err(warn).ok()
        };
        self.pool.get_or_init(start).as_ref()
    }

    /// How many threads there are. It starts them.
    pub(crate) fn count(&self) -> usize {
        self.pool().map_or(1, ThreadPool::current_num_threads)
    }

    /// Starts a job on the pool, or does it now if there is none.
    pub(crate) fn spawn<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Receiver<T> {
        let (sender, receiver) = crossbeam_channel::bounded(1);
        let job = move || drop(sender.send(job()));
        match self.pool() {
            Some(pool) => pool.spawn_fifo(job),
            None => job(),
        }
        receiver
    }

    /// How many spawned jobs of this many bytes each keep all threads busy.
    pub(crate) fn most_spawned(&self, bytes: usize) -> usize {
        match self.count() {
            1 => 1,
            threads => threads + (PENDING_BYTES / bytes.max(1)).clamp(1, threads),
        }
    }

    /// See [`ordered`].
    pub(crate) fn run<Job: Send, Scratch: Default + Send, Output: Send, B>(
        &self,
        mut jobs: impl Iterator<Item = (Job, usize)>,
        scratch: &mut Scratch,
        work: impl Fn(&mut Scratch, Job) -> Output + Sync,
        mut deliver: impl FnMut(Output) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut done = 0usize;
        while let Some((job, bytes)) = jobs.next() {
            done = done.saturating_add(if bytes == BARRIER { 0 } else { bytes });
            if done >= self.threshold
                && let Some(pool) = self.pool()
            {
                let jobs = [(job, bytes)].into_iter().chain(jobs);
                return in_parallel(pool, jobs, std::mem::take(scratch), work, deliver);
            }
            deliver(work(scratch, job))?;
        }
        Continue(())
    }
}

/// Does `work` for each job on `threads` threads, and calls `deliver` on this thread with the
/// results in order, until it breaks.
///
/// Each job comes with the bytes that it or its result holds. Jobs are drawn only while few bytes
/// are pending, or while a thread would be idle. Scratch space is reused from job to job.
pub fn ordered<Job: Send, Scratch: Default + Send, Output: Send, B>(
    threads: usize,
    jobs: impl Iterator<Item = (Job, usize)>,
    work: impl Fn(&mut Scratch, Job) -> Output + Sync,
    deliver: impl FnMut(Output) -> ControlFlow<B>,
) -> ControlFlow<B> {
    Workers::new(threads, WORTH_THREADS).run(jobs, &mut Scratch::default(), work, deliver)
}

fn in_parallel<Job: Send, Scratch: Default + Send, Output: Send, B>(
    pool: &ThreadPool,
    jobs: impl Iterator<Item = (Job, usize)>,
    scratch: Scratch,
    work: impl Fn(&mut Scratch, Job) -> Output + Sync,
    mut deliver: impl FnMut(Output) -> ControlFlow<B>,
) -> ControlFlow<B> {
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
        let mut pending = Pending { results: VecDeque::new(), bytes: 0 };
        let outcome = (|| {
            for (job, bytes) in jobs {
                let (sender, receiver) = crossbeam_channel::bounded(1);
                let (run, cancelled) = (&run, &cancelled);
                scope.spawn_fifo(move |_| {
                    if !cancelled.load(Ordering::Relaxed) {
                        // Nobody listens once the run has stopped.
                        let _ = sender.send(run(job));
                    }
                });
                pending.push(receiver, if bytes == BARRIER { 0 } else { bytes });
                while let Some(output) = pending.pop(bytes == BARRIER || pending.is_full(threads)) {
                    deliver(output)?;
                }
            }
            std::iter::from_fn(|| pending.pop(true)).try_for_each(&mut deliver)
        })();
        cancelled.store(true, Ordering::Relaxed);
        outcome
    })
}

/// The jobs that have been drawn and not delivered, oldest first.
struct Pending<Output> {
    results: VecDeque<(Receiver<Output>, usize)>,
    bytes: u128,
}

impl<Output> Pending<Output> {
    fn push(&mut self, receiver: Receiver<Output>, bytes: usize) {
        self.results.push_back((receiver, bytes));
        self.bytes += bytes as u128;
    }

    fn is_full(&self, threads: usize) -> bool {
        let jobs = self.results.len() / threads;
        jobs >= PENDING_JOBS || jobs >= 1 && self.bytes / threads as u128 >= PENDING_BYTES as u128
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
    use std::ops::ControlFlow::Break;

    use super::*;

    #[test]
    fn results_keep_their_order_and_few_are_pending() {
        for threads in [1, 2, 3, 8] {
            let drawn = Cell::new(0);
            let mut delivered = 0;
            let jobs = (0..500).map(|job| (job, 1 << 20)).inspect(|_| drawn.set(drawn.get() + 1));
            let outcome = ordered(
                threads,
                jobs,
                |(), job: usize| job,
                |job| {
                    assert_eq!(job, delivered);
                    assert!(drawn.get() - delivered <= 8 * threads);
                    delivered += 1;
                    if job == 400 { Break("enough") } else { Continue(()) }
                },
            );
            assert_eq!((outcome, delivered), (Break("enough"), 401));
        }
    }

    #[test]
    fn little_work_stays_on_the_calling_thread() {
        let caller = std::thread::current().id();
        let worker = |(): &mut (), ()| std::thread::current().id();
        let is_caller = |id| if id == caller { Continue(()) } else { Break(()) };
        assert_eq!(ordered(4, [((), 100); 9].into_iter(), worker, is_caller), Continue(()));
        assert_eq!(ordered(4, [((), 1 << 20)].into_iter(), worker, is_caller), Break(()));
    }

    #[test]
    #[should_panic(expected = "panicked")]
    fn a_panic_in_a_job_reaches_the_caller() {
        let work = |(): &mut (), job| assert!(job != 7, "the job panicked");
        let _ = ordered(2, (0..20).map(|job| (job, 1 << 20)), work, Continue::<(), ()>);
    }
}
