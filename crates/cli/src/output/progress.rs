//! Progress bars for long work, on a terminal only.
//!
//! Each has a thread that shows it after a delay and keeps it moving, also while the work reports
//! nothing. Bars that exist at the same time stand one below the other.

use std::io::{self, IsTerminal, Read};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use dungeon_judge::wording::escape;
use indicatif::{MultiProgress, ProgressBar, ProgressBarIter, ProgressStyle};

/// Work must last this long to get a bar.
const DELAY: Duration = Duration::from_millis(500);

const TICK: Duration = Duration::from_millis(100);

static SHOWN: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// What a bar counts.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unit {
    Bytes,
    Cases,
    Runs,
    Files,
    Solvers,
    Seconds,
    /// Nothing: the bar shows only its label and the time.
    None,
}

/// A bar, which is cleared when this is dropped.
pub(crate) struct Progress(Option<Ticking>);

struct Ticking {
    bar: ProgressBar,
    /// The thread ends when this is dropped.
    alive: Sender<()>,
    thread: JoinHandle<()>,
}

impl Progress {
    pub(crate) fn new(unit: Unit, quiet: bool) -> Self {
        if quiet || !io::stderr().is_terminal() {
            return Self(None);
        }
        let bar = ProgressBar::hidden();
        let (alive, dropped) = mpsc::channel();
        let shared = bar.clone();
        let thread = thread::Builder::new().spawn(move || tick(&shared, unit, &dropped));
        Self(thread.ok().map(|thread| Ticking { bar, alive, thread }))
    }

    /// For work whose steps cannot be counted.
    pub(crate) fn spinner(label: &str, quiet: bool) -> Self {
        let progress = Self::new(Unit::None, quiet);
        progress.set_label(label);
        progress
    }

    pub(crate) fn set_label(&self, label: &str) {
        if let Some(Ticking { bar, .. }) = &self.0 {
            bar.set_message(escape(label) + " ");
        }
    }

    /// A reader that moves the bar, and has `total` bytes if that is known.
    pub(crate) fn counting<R: Read>(&self, reader: R, total: Option<u64>) -> ProgressBarIter<R> {
        self.update(0, total);
        self.0.as_ref().map_or_else(ProgressBar::hidden, |it| it.bar.clone()).wrap_read(reader)
    }

    pub(crate) fn update(&self, done: u64, total: Option<u64>) {
        if let Some(Ticking { bar, .. }) = &self.0 {
            if let Some(total) = total.filter(|&total| bar.length() != Some(total)) {
                bar.set_length(total);
            }
            bar.set_position(done);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Ticking { bar, alive, thread }) = self.0.take() {
            drop(alive);
            let _ = thread.join();
            bar.finish_and_clear();
            SHOWN.remove(&bar);
        }
    }
}

fn tick(bar: &ProgressBar, unit: Unit, dropped: &Receiver<()>) {
    let mut is_shown = false;
    while dropped.recv_timeout(if is_shown { TICK } else { DELAY })
        == Err(RecvTimeoutError::Timeout)
    {
        // Standard output stays locked while a pager does not read, and a bar would draw over it.
        let _stdout = io::stdout().lock();
        let template = format!("{{spinner}} {{msg}}{}", template(unit, bar.length().is_some()));
        bar.set_style(ProgressStyle::with_template(&template).expect("a valid template"));
        if !std::mem::replace(&mut is_shown, true) {
            SHOWN.add(bar.clone());
        }
        bar.tick();
    }
}

fn template(unit: Unit, has_total: bool) -> String {
    let noun = match unit {
        Unit::Bytes if has_total => {
            return "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left".into();
        }
        Unit::Bytes => return "{bytes}, {bytes_per_sec}".into(),
        Unit::None => return "{elapsed}".into(),
        Unit::Seconds => return "{wide_bar} {pos} of {len} s".into(),
        Unit::Cases => "cases",
        Unit::Runs => "runs",
        Unit::Files => "files",
        Unit::Solvers => "solvers",
    };
    if has_total {
        format!("{{wide_bar}} {{human_pos}} of {{human_len}} {noun}, {{eta}} left")
    } else {
        format!("{{human_pos}} {noun}, {{elapsed}}")
    }
}

/// Takes the bars off the terminal while `print` writes to it.
pub(crate) fn without_bars<T>(print: impl FnOnce() -> T) -> T {
    // A bar's thread takes the two locks in this order too.
    let _stdout = io::stdout().lock();
    SHOWN.suspend(print)
}
