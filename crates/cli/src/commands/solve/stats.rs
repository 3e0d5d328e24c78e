//! The totals that `--stats` prints.

use std::time::Duration;

use dungeon_core::internal::InstructionSet;

/// How many cases had each kind of answer.
#[derive(Clone, Copy, Default)]
pub(super) struct Stats {
    pub(super) escaped: u64,
    pub(super) trapped: u64,
    pub(super) invalid: u64,
}

impl Stats {
    /// The report of a run that read so many bytes of text in this time.
    pub(super) fn report(self, bytes: u64, time: Duration) -> String {
        let Self { escaped, trapped, invalid } = self;
        let (cases, seconds) = (escaped + trapped + invalid, time.as_secs_f64());
        let invalid = if invalid > 0 { format!("invalid: {invalid}\n") } else { String::new() };
        format!(
            "cases: {cases}\nescaped: {escaped}\ntrapped: {trapped}\n{invalid}bytes: {bytes}\n\
             time: {seconds:.4} s\nthroughput: {:.1} MB/s, {:.0} cases/s\ninstructions: {}",
            bytes as f64 / 1e6 / seconds,
            (escaped + trapped) as f64 / seconds,
            InstructionSet::default().name()
        )
    }
}
