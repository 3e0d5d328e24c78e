//! A progress bar for long runs, on a terminal only.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// A run, or a pause in its output, must last this long to get a bar.
const DELAY: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unit {
    Bytes,
    Cases,
}

pub(crate) struct Progress {
    unit: Unit,
    /// Since when no bar has been shown, unless none ever may be.
    hidden_since: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(crate) fn new(unit: Unit, quiet: bool) -> Self {
        let may_show = !quiet && std::io::stderr().is_terminal();
        Self { unit, hidden_since: may_show.then(Instant::now), bar: None }
    }

    pub(crate) fn update(&mut self, done: u64, total: Option<u64>) {
        if self.bar.is_none() && self.hidden_since.is_some_and(|since| since.elapsed() >= DELAY) {
            let template = match (self.unit, total) {
                (Unit::Bytes, Some(_)) => {
                    "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left"
                }
                (Unit::Bytes, None) => "{spinner} {bytes}, {bytes_per_sec}",
                (Unit::Cases, Some(_)) => "{wide_bar} {human_pos} of {human_len} cases, {eta} left",
                (Unit::Cases, None) => "{spinner} {human_pos} cases",
            };
            let style = ProgressStyle::with_template(template).expect("a valid template");
            let bar = total.map_or_else(ProgressBar::no_length, ProgressBar::new);
            let bar = bar.with_style(style).with_position(done);
            // What was done before the bar appeared must not count as one instant's work.
            bar.tick();
            bar.reset_eta();
            self.bar = Some(bar);
        }
        if let Some(bar) = &self.bar {
            bar.set_position(done);
        }
    }

    /// Clears the bar, so that something else can be printed. It comes back after a while.
    pub(crate) fn hide(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        if let Some(since) = &mut self.hidden_since {
            *since = Instant::now();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.hide();
    }
}
