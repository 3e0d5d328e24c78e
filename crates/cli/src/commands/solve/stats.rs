//! The totals that `--stats` prints.

use std::fmt;
use std::time::Instant;

use dungeon_core::internal::InstructionSet;
use memchr::{memchr_iter, memmem};

use super::format::Format;

pub(super) struct Stats {
    began: Instant,
    sound: usize,
    trapped: usize,
    pub(super) invalid: usize,
    /// The bytes of text in the files that are over, and so far in the current one.
    pub(super) earlier_bytes: u64,
    pub(super) file_bytes: u64,
}

impl Stats {
    pub(super) fn new() -> Self {
        let began = Instant::now();
        Self { began, sound: 0, trapped: 0, invalid: 0, earlier_bytes: 0, file_bytes: 0 }
    }

    pub(super) fn count_lines(&mut self, lines: &[u8], format: Format) {
        self.sound += memchr_iter(b'\n', lines).count();
        self.trapped += match format {
            Format::Judge => memchr_iter(b'!', lines).count(),
            Format::Jsonl => memmem::find_iter(lines, r#""minutes":null"#).count(),
            Format::Csv => memmem::find_iter(lines, ",\n").count(),
        };
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sound, trapped, invalid, .. } = *self;
        let bytes = self.earlier_bytes + self.file_bytes;
        let seconds = self.began.elapsed().as_secs_f64();
        writeln!(
            f,
            "cases: {}\nescaped: {}\ntrapped: {trapped}",
            sound + invalid,
            sound - trapped
        )?;
        if invalid > 0 {
            writeln!(f, "invalid: {invalid}")?;
        }
        writeln!(f, "bytes: {bytes}\ntime: {seconds:.4} s")?;
        let megabytes = bytes as f64 / 1e6;
        write!(
            f,
            "throughput: {:.1} MB/s, {:.0} cases/s\ninstructions: {}",
            megabytes / seconds,
            sound as f64 / seconds,
            InstructionSet::default().name()
        )
    }
}
