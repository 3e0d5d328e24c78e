//! Printing the workers' lines in order.

use std::io::{self, Write};
use std::ops::ControlFlow::Continue;

use dungeon_core::Fault;

use super::format::Format;
use super::stats::Stats;
use crate::input::Source;
use crate::input::{Flow, Sink};
use crate::output::Output;
use crate::report::table::escape_formula_in_path;

pub(super) struct Printer {
    pub(super) output: Output,
    format: Format,
    with_route: bool,
    /// What comes before the number of a case in the current file, in JSON or CSV.
    line_start: Vec<u8>,
    pub(super) has_invalid: bool,
    /// Kept only on request, since they take another pass over the lines.
    pub(super) stats: Option<Stats>,
}

impl Printer {
    pub(super) fn new(
        output: Output,
        format: Format,
        with_route: bool,
        stats: Option<Stats>,
    ) -> Self {
        Self { output, format, with_route, line_start: Vec::new(), has_invalid: false, stats }
    }

    pub(super) fn print_header(&mut self) -> io::Result<()> {
        if self.format == Format::Csv {
            let route = if self.with_route { ",route" } else { "" };
            writeln!(self.output, "file,case,levels,rows,columns,minutes{route}")?;
        }
        Ok(())
    }

    pub(super) fn begin_file(&mut self, source: &Source) -> io::Result<()> {
        let name = source.path().map_or("-".into(), |path| path.to_string_lossy());
        self.line_start.clear();
        match self.format {
            Format::Judge => {}
            Format::Jsonl => {
                write!(self.line_start, r#"{{"file":{},"case":"#, serde_json::Value::from(name))?;
            }
            Format::Csv => {
                // The name, quoted if it must be, and the comma before the next field.
                let mut csv = csv::Writer::from_writer(&mut self.line_start);
                csv.write_field(escape_formula_in_path(&name))?;
                csv.write_field("")?;
                csv.flush()?;
            }
        }
        if let Some(stats) = &mut self.stats {
            stats.earlier_bytes += std::mem::take(&mut stats.file_bytes);
        }
        Ok(())
    }

    fn begin_line(&mut self, case: u64) -> io::Result<()> {
        self.output.write_all(&self.line_start)?;
        self.output.write_all(itoa::Buffer::new().format(case).as_bytes())
    }
}

impl Sink<u8> for Printer {
    fn cases(&mut self, first: u64, lines: &mut Vec<u8>) -> Flow {
        if let Some(stats) = &mut self.stats {
            stats.count_lines(lines, self.format);
        }
        if self.format == Format::Judge {
            self.output.write_all(lines)?;
        } else {
            for (case, line) in (first..).zip(lines.split_inclusive(|&byte| byte == b'\n')) {
                self.begin_line(case)?;
                self.output.write_all(line)?;
            }
        }
        if self.output.is_terminal() {
            self.output.flush()?;
        }
        Ok(Continue(()))
    }

    /// A faulty case has no `minutes` in JSON, and a word for them in CSV, so that it is never
    /// taken for a trapped one.
    fn invalid(&mut self, fault: &Fault) -> Flow {
        self.has_invalid = true;
        if let Some(stats) = &mut self.stats {
            stats.invalid += 1;
        }
        if self.format != Format::Judge {
            self.begin_line(fault.case())?;
        }
        match self.format {
            Format::Judge => writeln!(self.output, "Invalid case.")?,
            Format::Jsonl => {
                let error = format!("{}: {}", fault.place(), fault.message());
                writeln!(self.output, r#","error":{}}}"#, serde_json::Value::from(error))?;
            }
            Format::Csv => {
                writeln!(self.output, ",,,,invalid{}", if self.with_route { "," } else { "" })?;
            }
        }
        Ok(Continue(()))
    }

    fn write_out(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    fn advance(&mut self, bytes: u64) {
        if let Some(stats) = &mut self.stats {
            stats.file_bytes = bytes;
        }
    }
}
