//! Text that is laid out for the terminal.

use std::io::Write;

use tabwriter::{Alignment, TabWriter};

use crate::terminal::escape;

/// The width of text where no terminal says otherwise.
pub(crate) const USUAL_WIDTH: usize = 80;

/// `COLUMNS` if it is set, or else the width of the terminal on standard output.
pub(crate) fn width() -> Option<usize> {
    let from_environment = std::env::var("COLUMNS").ok().and_then(|text| text.parse().ok());
    let from_terminal = || Some(terminal_size::terminal_size_of(std::io::stdout())?.0.0.into());
    from_environment.filter(|&width| width > 0).or_else(from_terminal)
}

/// Escapes and lines up rows: the first `left_columns` on the left, and the others on the right.
pub(crate) fn align(rows: &[impl AsRef<[String]>], left_columns: usize) -> String {
    let halves = rows.iter().map(|row| row.as_ref().split_at(left_columns));
    let left = columns(halves.clone().map(|(left, _)| left), Alignment::Left);
    let right = columns(halves.map(|(_, right)| right), Alignment::Right);
    let lines = left.lines().zip(right.lines()).map(|(left, right)| format!("  {left}{right}"));
    lines.map(|line| format!("{}\n", line.trim_end())).collect()
}

fn columns<'a>(rows: impl Iterator<Item = &'a [String]>, alignment: Alignment) -> String {
    let line = |row: &[String]| row.iter().map(|cell| escape(cell) + "\t").collect::<String>();
    let text: String = rows.map(|row| line(row) + "\n").collect();
    let mut writer = TabWriter::new(Vec::new()).minwidth(0).alignment(alignment);
    writer.write_all(text.as_bytes()).expect("writing to memory cannot fail");
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into()
}
