//! Answers as the judges' lines, JSON lines or CSV.

use std::io::{self, Write};

use dungeon_core::{Fault, Route, Size};
use dungeon_engine::Answer;
use dungeon_judge::internal::answer_line;

use crate::output::Output;
use crate::source::Source;
use crate::spreadsheet::inert_path;

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Format {
    /// 'Escaped in 11 minute(s).' or 'Trapped!'
    #[default]
    Judge,
    /// A JSON object for each case: file, case, size and minutes
    Jsonl,
    /// file,case,levels,rows,columns,minutes
    Csv,
}

/// Lines gather until they are this long.
const PENDING_BYTES: usize = 64 << 10;

/// The judges' lines for fewer minutes than this are made once, and then copied without a branch.
const READY_LINES: usize = 256;

pub(super) struct Printer {
    output: Output,
    pending: Vec<u8>,
    format: Format,
    with_route: bool,
    /// The name of the current file, quoted for the format.
    file: String,
    /// Each line padded to a fixed width, and its length. No escape takes 0 minutes, so that entry
    /// is for the trapped.
    ready: Box<[([u8; 31], u8); READY_LINES]>,
}

impl Printer {
    pub(super) fn new(output: Output, format: Format, with_route: bool) -> Self {
        let mut pending = Vec::new();
        if format == Format::Csv {
            pending.extend(b"file,case,levels,rows,columns,minutes");
            pending.extend(if with_route { &b",route\n"[..] } else { b"\n" });
        }
        let ready = Box::new([([0; 31], 0); READY_LINES]);
        Self { output, pending, format, with_route, file: String::new(), ready }
    }

    pub(super) fn begin_file(&mut self, source: &Source) {
        let name = source.path().map_or("-".into(), |path| path.to_string_lossy());
        self.file = match self.format {
            Format::Judge => String::new(),
            Format::Jsonl => serde_json::Value::from(name).to_string(),
            Format::Csv => csv_field(inert_path(&name)),
        };
    }

    #[inline(always)]
    pub(super) fn answer(&mut self, case: u64, answer: &Answer) -> io::Result<()> {
        match self.ready.get(answer.minutes.unwrap_or(0) as usize) {
            Some((line, len @ 1..)) => {
                let end = self.pending.len() + usize::from(*len);
                self.pending.extend_from_slice(line);
                self.pending.truncate(end);
            }
            _ => self.spell(case, answer)?,
        }
        if self.pending.len() >= PENDING_BYTES { self.write_pending() } else { Ok(()) }
    }

    fn spell(&mut self, case: u64, answer: &Answer) -> io::Result<()> {
        let (first, file, out) = (self.pending.len(), &self.file, &mut self.pending);
        let Size { levels, rows, columns } = answer.size;
        let mut digits = itoa::Buffer::new();
        let minutes = answer.minutes.map(|minutes| digits.format(minutes));
        let route = answer.route.as_ref();
        match self.format {
            Format::Judge => {
                out.extend(answer_line(answer.minutes).bytes());
                if let Some(route) = route {
                    push_route(out, " ", route, "")?;
                }
            }
            Format::Jsonl => {
                let minutes = minutes.unwrap_or("null");
                write!(
                    out,
                    r#"{{"file":{file},"case":{case},"size":[{levels},{rows},{columns}],"minutes":{minutes}"#
                )?;
                match route {
                    Some(route) => push_route(out, r#","route":""#, route, "\"")?,
                    None if self.with_route => out.extend(br#","route":null"#),
                    None => {}
                }
                out.push(b'}');
            }
            Format::Csv => {
                write!(out, "{file},{case},{levels},{rows},{columns},{}", minutes.unwrap_or(""))?;
                match route {
                    Some(route) => push_route(out, ",", route, "")?,
                    None if self.with_route => out.push(b','),
                    None => {}
                }
            }
        }
        out.push(b'\n');
        if self.format == Format::Judge
            && !self.with_route
            && let Some((line, len)) = self.ready.get_mut(answer.minutes.unwrap_or(0) as usize)
        {
            line[..out.len() - first].copy_from_slice(&out[first..]);
            *len = (out.len() - first) as u8;
        }
        Ok(())
    }

    /// A faulty case has no `minutes` in JSON, and a word for them in CSV, so that it is never
    /// taken for a trapped one.
    pub(super) fn invalid(&mut self, fault: &Fault) -> io::Result<()> {
        let (out, file, case) = (&mut self.pending, &self.file, fault.case());
        match self.format {
            Format::Judge => writeln!(out, "Invalid case."),
            Format::Jsonl => {
                let error =
                    serde_json::Value::from(format!("{}: {}", fault.place(), fault.message()));
                writeln!(out, r#"{{"file":{file},"case":{case},"error":{error}}}"#)
            }
            Format::Csv => {
                writeln!(out, "{file},{case},,,,invalid{}", if self.with_route { "," } else { "" })
            }
        }
    }

    fn write_pending(&mut self) -> io::Result<()> {
        self.output.write_all(&self.pending)?;
        self.pending.clear();
        Ok(())
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.write_pending()?;
        self.output.flush()
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.write_pending()?;
        self.output.finish()
    }
}

fn push_route(out: &mut Vec<u8>, before: &str, route: &Route, after: &str) -> io::Result<()> {
    // A route can be as long as its dungeon is large. Two bytes more end the line.
    out.try_reserve(before.len() + route.moves().len() + after.len() + 2)?;
    out.extend(
        before
            .bytes()
            .chain(route.moves().iter().map(|way| way.letter() as u8))
            .chain(after.bytes()),
    );
    Ok(())
}

/// Quotes a file's name once, so that its many lines need no CSV writer.
fn csv_field(name: String) -> String {
    if name.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", name.replace('"', "\"\""))
    } else {
        name
    }
}
