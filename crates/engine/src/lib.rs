//! Solves case files of any size on every core, and hands over the answers in order.
//!
//! A file is memory-mapped, and anything else is streamed. gzip, zstd and UTF-16 are known by
//! their first bytes. The events are the same for every source and every number of threads, and
//! memory follows the largest case and the number of threads, never the length of the input.
//!
//! [`answers`] returns all the answers of an input. [`solve`] hands them over as they come, with the
//! warnings and the progress, and [`map_cases`] does the same for a function of your own.
//!
//! ```
//! use dungeon_engine::{Event, Input, Options, solve};
//!
//! let input = Input::from_bytes(b"1 1 3\nS.E\n\n1 1 3\nS#E\n\n0 0 0\n".to_vec());
//! let mut minutes = Vec::new();
//! solve(input, &Options::default(), |event| {
//!     if let Event::Case { value: answer, .. } = event {
//!         minutes.push(answer.minutes);
//!     }
//!     Ok(())
//! })?;
//! assert_eq!(minutes, [Some(2), None]);
//! # Ok::<(), dungeon_engine::Error>(())
//! ```

mod archive;
mod batch;
mod cutting;
mod event;
mod jobs;
mod options;
mod pipeline;
mod results;
mod run;
mod shard;
mod source;
mod tally;

use std::io;
use std::num::NonZeroU64;
use std::ops::ControlFlow::{Break, Continue};

use dungeon_core::{Dungeon, OutOfMemory, Solver};
pub use event::{Answer, Error, Event, Summary};
pub use options::Options;
pub use shard::{ParseShardError, Shard};
pub use source::Input;

/// What the sibling crates need. Nothing here is promised to stay.
#[doc(hidden)]
pub mod internal {
    pub use crate::archive::{Archive, Packer};
    pub use crate::batch::Scratch;
    pub use crate::cutting::map_text;
    pub use crate::pipeline::{ordered, thread_count};
    pub use crate::results::{CaseText, Results};
    pub use crate::run::collect_cases;
    pub use crate::source::unpack;
}

/// Solves every case of the input, and calls `sink` on this thread with each event in order.
///
/// It stops at the first faulty case unless [`Options::keep_going`] is set, and at the first error
/// from the sink. By then the sink has had the answers to all earlier cases. A small input starts
/// no threads.
///
/// If another process truncates a mapped file meanwhile, the system raises `SIGBUS`. Handle that
/// signal, or turn [`Options::map_files`] off.
pub fn solve(
    input: Input,
    options: &Options,
    mut sink: impl FnMut(Event<Answer>) -> io::Result<()>,
) -> Result<Summary, Error> {
    if options.route {
        return map_cases(input, options, Answer::with_route, sink);
    }
    // Millions of tiny cases go faster if less of each passes between threads.
    map_cases(
        input,
        options,
        #[inline(always)]
        |solver, case| Ok((case.size(), solver.minutes(case)?.and_then(NonZeroU64::new))),
        #[inline(always)]
        |event| {
            sink(event.map(|(size, minutes)| Answer {
                size,
                minutes: minutes.map(NonZeroU64::get),
                route: None,
            }))
        },
    )
}

/// The answers to all cases of the input, in order. Warnings are dropped.
///
/// A faulty case is an error even under [`Options::keep_going`], since it would leave a gap.
///
/// ```
/// use dungeon_engine::{Input, Options, answers};
///
/// let input = Input::from_bytes(b"1 1 3\nS.E\n\n0 0 0\n".to_vec());
/// assert_eq!(answers(input, &Options::default())?[0].minutes, Some(2));
/// # Ok::<(), dungeon_engine::Error>(())
/// ```
pub fn answers(input: Input, options: &Options) -> Result<Vec<Answer>, Error> {
    let mut answers = Vec::new();
    solve(input, &Options { keep_going: false, ..options.clone() }, |event| {
        event.map(|answer| answers.push(answer));
        Ok(())
    })?;
    Ok(answers)
}

/// Like [`solve`], but each case goes to `task`, on any thread, with that thread's solver. The sink
/// gets what the task returns, in the order of the cases. [`Options::route`] has no effect.
///
/// The task may also see cases that lie beyond the end of the run. Their results are dropped.
///
/// ```
/// use dungeon_engine::{Event, Input, Options, map_cases};
///
/// let input = Input::from_bytes(b"1 1 3\nS#E\n\n1 2 2\nS.\n.E\n\n0 0 0\n".to_vec());
/// let mut open_cells = Vec::new();
/// map_cases(
///     input,
///     &Options::default(),
///     |_solver, case| Ok(case.size().positions().filter(|&cell| case.is_open(cell)).count()),
///     |event| {
///         if let Event::Case { value, .. } = event {
///             open_cells.push(value);
///         }
///         Ok(())
///     },
/// )?;
/// assert_eq!(open_cells, [2, 4]);
/// # Ok::<(), dungeon_engine::Error>(())
/// ```
pub fn map_cases<T: Send>(
    input: Input,
    options: &Options,
    task: impl Fn(&mut Solver, &Dungeon) -> Result<T, OutOfMemory> + Sync,
    mut sink: impl FnMut(Event<T>) -> io::Result<()>,
) -> Result<Summary, Error> {
    let mut sink = |event| sink(event).map_or_else(Break, Continue);
    let flow = run::collect_cases(
        input,
        options,
        &mut batch::Scratch::default(),
        #[inline(always)]
        |solver, case, values: &mut Vec<T>| task(solver, case).map(|value| values.push(value)),
        |event| match event {
            Event::Case { number: first, value: values } => (first..)
                .zip(values.drain(..))
                .try_for_each(|(number, value)| sink(Event::Case { number, value })),
            other => sink(other.map(|_| unreachable!("it is no case"))),
        },
    )?;
    match flow {
        Continue(summary) => Ok(summary),
        Break(error) => Err(Error::Sink(error)),
    }
}
