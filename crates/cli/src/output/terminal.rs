//! Messages on standard error. A failure to write one is ignored: there is nowhere to report it.

use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use dungeon_judge::wording::escape;

use super::progress::without_bars;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// A message with a line of the input under it, and a mark at the place.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Quoted {
    pub(crate) message: String,
    pub(crate) before: String,
    pub(crate) after: String,
}

/// Prints an error with its causes, and the line that it quotes if there is one.
pub(crate) fn report(error: &anyhow::Error) {
    let mut text = format!("{ERROR}error:{ERROR:#} {}", escape(&format!("{error:#}")));
    if let Some(Quoted { before, after, .. }) = error.downcast_ref()
        && !(before.is_empty() && after.is_empty())
    {
        let indent = before.chars().count();
        text += &format!("\n  | {before}{after}\n  | {:indent$}{ERROR}^{ERROR:#}", "");
    }
    note(text);
}

pub(crate) fn warn(message: impl Display) {
    note(format_args!("{WARNING}warning:{WARNING:#} {}", escape(&message.to_string())));
}

/// Prints a line as it is. Any text of the user's in it must have been escaped.
pub(crate) fn note(message: impl Display) {
    let line = format!("{message}\n");
    let _ = without_bars(|| anstream::stderr().write_all(line.as_bytes()));
}

/// Shows the libraries' warnings, and whatever more of their log `RUST_LOG` asks for.
pub(crate) fn show_log() {
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("dungeon=warn"))
        .format(|out, record| {
            let level = record.level().as_str().to_lowercase().replace("warn", "warning");
            writeln!(out, "{level}: {}", record.args())
        })
        .init();
}
