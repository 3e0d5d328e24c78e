//! How a run is set up.

use std::ops::RangeInclusive;

use dungeon_core::Search;
use dungeon_core::internal::{Form, InstructionSet, Machine, Rules};

use crate::pipeline::{WORTH_THREADS, thread_count};
use crate::{Error, Shard};

const CHUNKS_PER_THREAD: u64 = 8;

/// The settings of a run. Start from the default, and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The number of threads that read and solve. The default, 0, means one for each core.
    pub threads: usize,
    /// The most cells in a case; 2^34 by default. A larger case is a fault.
    pub max_cells: u64,
    /// Whether a faulty case is reported to the sink and passed over, rather than ending the run.
    pub keep_going: bool,
    /// Whether answers come with a shortest route.
    pub route: bool,
    /// Whether files are memory-mapped where possible, as they are by default.
    pub map_files: bool,
    /// How cases are searched.
    pub search: Search,
    /// Only these cases, counted from 1. Earlier ones are read but not solved. Later ones are not
    /// read, except that an archive without a seek table is unpacked to its end to see that it is
    /// sound. A range that ends at `u64::MAX` goes to the last case there is.
    pub cases: Option<RangeInclusive<u64>>,
    /// Further cases to solve, in ascending ranges that all end before `cases` begins.
    #[doc(hidden)]
    pub earlier_cases: Vec<RangeInclusive<u64>>,
    /// Only this part of the input, which must be a file or bytes in memory, either plain or in
    /// zstd's seekable format.
    pub shard: Option<Shard>,
    #[doc(hidden)]
    pub tuning: Tuning,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: 0,
            max_cells: Rules::DEFAULT_MAX_CELLS,
            keep_going: false,
            route: false,
            map_files: true,
            search: Search::default(),
            cases: None,
            earlier_cases: Vec::new(),
            shard: None,
            tuning: Tuning::default(),
        }
    }
}

impl Options {
    /// These options, with chunks small enough that every thread gets several of this text, and
    /// that results which are `growth` times as large still fit.
    pub(crate) fn for_text_of(&self, bytes: u64, growth: usize) -> Self {
        let mut options = self.clone();
        let chunk = &mut options.tuning.chunk_bytes;
        *chunk = chunk.div_ceil(growth);
        if bytes > WORTH_THREADS as u64 {
            let share = bytes / (CHUNKS_PER_THREAD * thread_count(self.threads) as u64);
            *chunk = share.max(WORTH_THREADS as u64).min(*chunk as u64) as usize;
        }
        options
    }

    /// The last range of the cases to solve.
    pub(crate) fn chosen(&self) -> RangeInclusive<u64> {
        self.cases.clone().unwrap_or(1..=u64::MAX)
    }

    /// The first case to solve from this number on, as if the last range had no end.
    pub(crate) fn next_chosen(&self, number: u64) -> u64 {
        let index = self.earlier_cases.partition_point(|range| *range.end() < number);
        number.max(*self.earlier_cases.get(index).unwrap_or(&self.chosen()).start())
    }

    pub(crate) fn is_chosen(&self, number: u64) -> bool {
        self.next_chosen(number) == number && number <= *self.chosen().end()
    }

    /// Fails if a case was chosen that an input with `found` cases does not have.
    pub(crate) fn ensure_chosen_among(&self, found: u64) -> Result<(), Error> {
        let Some(chosen) = &self.cases else { return Ok(()) };
        let needed = if *chosen.end() == u64::MAX { chosen.start() } else { chosen.end() };
        if found < *needed {
            return Err(Error::NoSuchCase { wanted: self.next_chosen(found + 1), found });
        }
        Ok(())
    }

    /// Whoever names the last case has no use for later ones.
    fn reads_past_end(&self) -> bool {
        self.tuning.refuses_cases_after_end && *self.chosen().end() == u64::MAX
    }

    /// Whether readers go on after a fault. The text past the end may be full of them.
    pub(crate) fn resumes(&self) -> bool {
        self.keep_going || self.reads_past_end()
    }

    pub(crate) fn machine(&self, parallel: bool) -> Machine {
        Machine { instructions: self.tuning.instructions, parallel }
    }

    pub(crate) fn rules(&self) -> Rules {
        Rules {
            form: self.tuning.form,
            max_cells: self.max_cells,
            reads_past_end: self.reads_past_end(),
            machine: self.machine(false),
            band_bytes: Some(self.tuning.chunk_bytes.div_ceil(4)),
        }
    }
}

/// Settings for sibling crates and tests.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// Which inputs are accepted.
    pub form: Form,
    /// About how much text a thread takes at a time.
    pub chunk_bytes: usize,
    /// The vector instructions to use.
    pub instructions: InstructionSet,
    /// Whether archives and UTF-16 are decoded. If not, an archive is an error.
    pub unpacks: bool,
    /// Whether a shard counts the cases and lines before it, so that its own keep their numbers.
    pub counts_earlier_shards: bool,
    /// Whether a case after `0 0 0` is an error. It is not for use with `keep_going`.
    pub refuses_cases_after_end: bool,
    /// Whether an archive is read on to its checksum when the sink stops, for a sink whose reason
    /// may come of damage.
    pub verifies_after_stop: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            form: Form::Tolerant,
            chunk_bytes: 4 << 20,
            instructions: InstructionSet::default(),
            unpacks: true,
            counts_earlier_shards: false,
            refuses_cases_after_end: false,
            verifies_after_stop: false,
        }
    }
}
