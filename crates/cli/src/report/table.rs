//! One table of columns, which prints as text, as Markdown and as CSV.

use std::fmt::Display;

use dungeon_judge::wording::{self, escape, grouped};
use unicode_width::UnicodeWidthStr;

/// The width of text where no terminal says otherwise.
pub(crate) const USUAL_WIDTH: usize = 80;

/// `COLUMNS` if it is set, or else the width of the terminal on standard output.
pub(crate) fn width() -> Option<usize> {
    let from_environment = std::env::var("COLUMNS").ok().and_then(|text| text.parse().ok());
    let from_terminal = || Some(terminal_size::terminal_size_of(std::io::stdout())?.0.0.into());
    from_environment.filter(|&width| width > 0).or_else(from_terminal)
}

/// A value, both as people read it and as a CSV file holds it.
#[derive(Default)]
pub(crate) struct Cell {
    shown: String,
    stored: String,
    is_figure: bool,
}

impl Cell {
    pub(crate) fn text(text: impl Display) -> Option<Self> {
        let shown = text.to_string();
        Some(Self { stored: escape_formula(&shown, "'"), shown, is_figure: false })
    }

    pub(crate) fn path(path: &str) -> Option<Self> {
        Some(Self { shown: path.into(), stored: escape_formula_in_path(path), is_figure: false })
    }

    pub(crate) fn figure(shown: String, exact: impl Display) -> Option<Self> {
        Some(Self { shown, stored: exact.to_string(), is_figure: true })
    }

    pub(crate) fn count(count: u64) -> Option<Self> {
        Self::figure(grouped(count), count)
    }

    pub(crate) fn number(number: f64) -> Option<Self> {
        Self::figure(wording::number(number), number)
    }

    pub(crate) fn seconds(seconds: f64) -> Option<Self> {
        Self::figure(wording::seconds(seconds), seconds)
    }

    /// A word for why there is no value. In CSV it is empty.
    pub(crate) fn missing(why: impl Display) -> Option<Self> {
        Some(Self { shown: why.to_string(), ..Self::default() })
    }
}

/// A column, which may be meant for people, for CSV, or for both.
struct Column {
    heading: Option<String>,
    field: Option<String>,
    cells: Vec<Cell>,
}

/// How a report for people is marked up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Markup {
    Plain,
    Markdown,
}

impl Markup {
    /// Sentences outside a table, each escaped and on a line of its own.
    pub(crate) fn sentences(self, sentences: &[String]) -> String {
        let line = |sentence: &String| match self {
            Self::Plain => escape(sentence) + "\n",
            Self::Markdown => format!("\n{}\n", escape_markdown(sentence)),
        };
        sentences.iter().map(line).collect()
    }
}

/// A row for each item. Each column is a function of the item, where `None` leaves the cell empty.
/// Users' text is escaped as it is printed.
pub(crate) struct Table<R> {
    rows: Vec<R>,
    columns: Vec<Column>,
}

impl<R: Copy> Table<R> {
    pub(crate) fn of(rows: impl IntoIterator<Item = R>) -> Self {
        Self { rows: rows.into_iter().collect(), columns: Vec::new() }
    }

    /// Adds a column that has this heading for people, and this name in CSV.
    pub(crate) fn column(&mut self, heading: &str, field: &str, cell: impl Fn(R) -> Option<Cell>) {
        self.add(Some(heading), Some(field), cell);
    }

    /// Adds one that only people see.
    pub(crate) fn shown(&mut self, heading: &str, cell: impl Fn(R) -> Option<Cell>) {
        self.add(Some(heading), None, cell);
    }

    /// Adds one that only CSV has. Programs may count those, so a new one goes at the end.
    pub(crate) fn stored(&mut self, field: &str, cell: impl Fn(R) -> Option<Cell>) {
        self.add(None, Some(field), cell);
    }

    fn add(
        &mut self,
        heading: Option<&str>,
        field: Option<&str>,
        cell: impl Fn(R) -> Option<Cell>,
    ) {
        let cells = self.rows.iter().map(|&row| cell(row).unwrap_or_default()).collect();
        let (heading, field) = (heading.map(String::from), field.map(String::from));
        self.columns.push(Column { heading, field, cells });
    }

    pub(crate) fn text(&self) -> String {
        let (lines, are_figures) = self.for_people();
        align(&lines, &are_figures)
    }

    /// With a title above and notes below. It starts with an empty line, unless it has no row and
    /// so is empty.
    pub(crate) fn section(&self, title: &str, notes: &[String], markup: Markup) -> String {
        if self.rows.is_empty() {
            return String::new();
        }
        if markup == Markup::Plain {
            let notes: String = notes.iter().map(|note| format!("  {}\n", escape(note))).collect();
            return format!("\n{}\n{}{notes}", escape(title), self.text());
        }
        let (lines, are_figures) = self.for_people();
        let mut text = format!("\n### {}\n\n", escape_markdown(title));
        for (index, line) in lines.iter().enumerate() {
            let cells: Vec<_> = line.iter().map(|cell| escape_markdown(cell)).collect();
            text += &format!("| {} |\n", cells.join(" | "));
            if index == 0 {
                text.extend(are_figures.iter().map(|&right| if right { "|--:" } else { "|---" }));
                text += "|\n";
            }
        }
        text + &markup.sentences(notes)
    }

    pub(crate) fn csv(&self) -> anyhow::Result<Vec<u8>> {
        let columns = || self.columns.iter().filter(|column| column.field.is_some());
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(columns().flat_map(|column| &column.field))?;
        for row in 0..self.rows.len() {
            writer.write_record(columns().map(|column| &column.cells[row].stored))?;
        }
        Ok(writer.into_inner()?)
    }

    /// The headings and each row, and which columns hold figures.
    fn for_people(&self) -> (Vec<Vec<String>>, Vec<bool>) {
        let columns = || self.columns.iter().filter(|column| column.heading.is_some());
        let mut lines = vec![columns().filter_map(|column| column.heading.clone()).collect()];
        for row in 0..self.rows.len() {
            lines.push(columns().map(|column| column.cells[row].shown.clone()).collect());
        }
        (lines, columns().map(|column| column.cells.iter().any(|cell| cell.is_figure)).collect())
    }
}

/// Escapes and lines up rows. Figures go to the right, and all other columns to the left.
pub(crate) fn align(rows: &[impl AsRef<[String]>], are_figures: &[bool]) -> String {
    let escaped = |row: &[String]| row.iter().map(|cell| escape(cell)).collect();
    let rows: Vec<Vec<String>> = rows.iter().map(|row| escaped(row.as_ref())).collect();
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..rows.first().map_or(0, Vec::len) {
        let widest = rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        for (line, row) in lines.iter_mut().zip(&rows) {
            let (cell, gap) = (&row[column], " ".repeat(widest - row[column].width()));
            let is_figure = are_figures.get(column) == Some(&true);
            *line += &if is_figure { format!("  {gap}{cell}") } else { format!("  {cell}{gap}") };
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in escape(text).chars() {
        if "\\`*_[]<>|&~#$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// The text, with `guard` in front if a spreadsheet would otherwise run it as a formula.
fn escape_formula(text: &str, guard: &str) -> String {
    let is_formula = text != "-" && text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    format!("{}{text}", if is_formula { guard } else { "" })
}

/// The same for a file's name, which stays the name of that file.
pub(crate) fn escape_formula_in_path(path: &str) -> String {
    escape_formula(path, "./")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_table_serves_people_and_spreadsheets() {
        let mut table = Table::of([("=1+1", Some(0.0123)), ("名前|", None)]);
        table.column("solver", "name", |(name, _)| Cell::text(name));
        table.stored("path", |(name, _)| Cell::path(name));
        table.column("time", "seconds", |(_, time)| {
            time.map_or(Cell::missing("TLE"), Cell::seconds)
        });
        assert_eq!(table.text(), "  solver     time\n  =1+1    12.3 ms\n  名前|       TLE\n");
        assert_eq!(
            table.csv().unwrap(),
            "name,path,seconds\n'=1+1,./=1+1,0.0123\n名前|,名前|,\n".as_bytes()
        );
        assert!(
            table
                .section("", &[], Markup::Markdown)
                .ends_with("|---|--:|\n| =1+1 | 12.3 ms |\n| 名前\\| | TLE |\n")
        );
    }
}
