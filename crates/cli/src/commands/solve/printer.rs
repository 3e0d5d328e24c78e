//! Printing the workers' lines in order.

use std::io::{self, Write};
use std::ops::ControlFlow::{Break, Continue};

use dungeon_core::Fault;

use super::Args;
use super::format::{Format, Lines};
use super::stats::Stats;
use crate::input::{Flow, Sink, Source};
use crate::output::{Output, is_write_error, terminal};
use crate::report::table::escape_formula_in_path;

pub(super) struct Printer<'a> {
    pub(super) output: Output,
    args: &'a Args,
    /// What comes before the number of a case in the current file, in JSON or CSV.
    line_start: Vec<u8>,
    pub(super) stats: Stats,
    /// Whether every file so far has been read to its end.
    pub(super) is_complete: bool,
}

impl<'a> Printer<'a> {
    pub(super) fn new(output: Output, args: &'a Args) -> Self {
        Self { output, args, line_start: Vec::new(), stats: Stats::default(), is_complete: true }
    }

    pub(super) fn print_header(&mut self) -> io::Result<()> {
        if self.args.format == Format::Csv {
            let route = if self.args.route { ",route" } else { "" };
            writeln!(self.output, "file,case,levels,rows,columns,minutes{route}")?;
        }
        Ok(())
    }

    fn begin_line(&mut self, case: u64) -> io::Result<()> {
        self.output.write_all(&self.line_start)?;
        self.output.write_all(itoa::Buffer::new().format(case).as_bytes())
    }
}

impl Sink<Lines> for Printer<'_> {
    fn begin_file(&mut self, source: &Source) -> io::Result<()> {
        let name = source.path().map_or("-".into(), |path| path.to_string_lossy());
        self.line_start.clear();
        match self.args.format {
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
        Ok(())
    }

    fn cases(&mut self, first: u64, lines: &mut Lines) -> Flow {
        self.stats.escaped += lines.escaped;
        self.stats.trapped += lines.trapped;
        if self.args.format == Format::Judge {
            self.output.write_all(&lines.text)?;
        } else {
            for (case, line) in (first..).zip(lines.text.split_inclusive(|&byte| byte == b'\n')) {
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
        self.stats.invalid += 1;
        if self.args.format != Format::Judge {
            self.begin_line(fault.case())?;
        }
        match self.args.format {
            Format::Judge => writeln!(self.output, "Invalid case.")?,
            Format::Jsonl => {
                let error = format!("{}: {}", fault.place(), fault.message());
                writeln!(self.output, r#","error":{}}}"#, serde_json::Value::from(error))?;
            }
            Format::Csv => {
                writeln!(self.output, ",,,,invalid{}", if self.args.route { "," } else { "" })?;
            }
        }
        Ok(Continue(()))
    }

    fn write_out(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    /// What is wrong with a file is reported here. Only the output's failure is passed on.
    fn end_file(&mut self, read: anyhow::Result<()>) -> Flow {
        match read {
            Err(error) if !is_write_error(&error) => {
                self.is_complete = false;
                let flushed = self.output.flush();
                terminal::report(&error);
                flushed?;
                Ok(if self.args.keep_going { Continue(()) } else { Break(()) })
            }
            read => read.map(Continue),
        }
    }
}
