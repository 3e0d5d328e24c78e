//! `dungeon audit`: what a test set is made of, and which known mistakes it lets through.

use std::io;
use std::ops::ControlFlow::Continue;
use std::path::PathBuf;

use anyhow::ensure;
use dungeon_core::Size;
use dungeon_judge::internal::StoredAnswers;
use dungeon_judge::wording::{count, grouped};
use dungeon_stress::internal::{Audit, Bar, CasePlace, Detection, Examined, Histogram};
use serde_json::{Value, json};

use crate::Status;
use crate::args::{MaxCubeSide, Reading};
use crate::input::{Flow, Sink, Source, Unterminated};
use crate::output::{print, terminal};
use crate::report::print_json;
use crate::report::table::align;

const EXAMPLES: &str = "\
Examples:
  dungeon audit data/secret/*.in
  dungeon audit --max-side 100 data";

/// The text names so many duplicates, and the JSON more.
const NAMED_DUPLICATES: usize = 10;

/// The most bars of a histogram, and the characters in the longest.
const BARS: usize = 8;
const BAR_WIDTH: u64 = 30;

/// Report how strong a test set is against known mistakes
///
/// It exits 1 if a solver with any of the mistakes would pass every file. A mistake that needs longer
/// sides than --max-side does not count.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Case files, or folders to search for *.in; none or '-' means standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    sides: MaxCubeSide,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let sources = Source::expand(&args.files)?;
    let mut scan = args.reading.scan();
    scan.unterminated = Unterminated::RefuseEmpty;
    let audit = Audit::new(args.sides.max_side);
    let examine = audit.examiner();
    let mut auditor = Auditor { audit, stored: None, shows_warnings: scan.shows_warnings };
    scan.run(&sources, examine, &mut auditor)?;
    let mut audit = auditor.audit;
    audit.count_duplicates();
    let report = AuditReport { audit: &audit, files: sources.iter().map(Source::name).collect() };
    if args.json {
        print_json(report.json())?
    } else {
        print(&report.statistics())?
    }
    ensure!(
        audit.results().all(|(_, detection)| detection != Detection::NotTried),
        "no mistake was tried, because every case is too large; audit a set of smaller cases"
    );
    if !args.json {
        print(&report.mistakes(args.sides.max_side))?;
    }
    Ok(if audit.missed().is_empty() { Status::Success } else { Status::Finding })
}

struct Auditor {
    audit: Audit,
    /// The answers that lie beside the current file.
    stored: Option<StoredAnswers>,
    shows_warnings: bool,
}

impl Sink<Vec<Examined>> for Auditor {
    fn begin_file(&mut self, source: &Source) -> io::Result<()> {
        self.stored = self.shows_warnings.then(|| StoredAnswers::open(source.as_ref()));
        self.audit.start_file();
        Ok(())
    }

    fn cases(&mut self, _: u64, cases: &mut Vec<Examined>) -> Flow {
        for case in cases.drain(..) {
            self.stored.iter_mut().for_each(|stored| stored.expect(case.minutes));
            self.audit.add(case);
        }
        Ok(Continue(()))
    }

    fn end_file(&mut self, read: anyhow::Result<()>) -> Flow {
        read?;
        if let Some(Err(error)) = self.stored.take().map(StoredAnswers::finish) {
            terminal::warn(error);
        }
        Ok(Continue(()))
    }
}

struct AuditReport<'a> {
    audit: &'a Audit,
    files: Vec<String>,
}

impl AuditReport<'_> {
    fn place(&self, place: CasePlace) -> String {
        format!("{}, case {}", self.files[place.file], place.case)
    }

    fn statistics(&self) -> String {
        let all = self.audit.statistics();
        let mut text = format!("{} in {}\n", count(all.cases, "case"), count(all.files, "file"));
        let Some((smallest, (largest, place))) = all.smallest.zip(all.largest) else { return text };
        let [levels, rows, columns] = all.longest_sides;
        let share = 100.0 * all.trapped as f64 / all.cases as f64;
        let mut lines = vec![
            ("sizes", format!("{smallest} to {largest}")),
            ("largest", format!("{} ({})", count(largest.cells(), "cell"), self.place(place))),
            ("longest sides", format!("L {levels}, R {rows}, C {columns}")),
            ("longest file", count(all.most_cases_in_a_file, "case")),
            ("trapped", format!("{} ({share:.1}%)", grouped(all.trapped))),
            ("duplicates", grouped(all.duplicates)),
        ];
        for duplicate in all.first_duplicates.iter().take(NAMED_DUPLICATES) {
            lines.push((
                "",
                format!("{} repeats {}", self.place(duplicate.place), self.place(duplicate.of)),
            ));
        }
        if all.too_large > 0 {
            let cells = count(Audit::MOST_CELLS, "cell");
            lines.push((
                "not tried",
                format!("{} of more than {cells}", count(all.too_large, "case")),
            ));
        }
        let lines: Vec<_> = lines.into_iter().map(|(label, value)| [label.into(), value]).collect();
        text += &align(&lines, &[]);
        let routes: Vec<_> = all
            .longest_routes
            .iter()
            .map(|&(minutes, place)| [count(minutes, "minute"), self.place(place)])
            .collect();
        if !routes.is_empty() {
            text += &format!("\nLongest routes\n{}", align(&routes, &[true]));
        }
        text + &histogram("cells", &all.cells) + &histogram("minutes", &all.minutes)
    }

    fn mistakes(&self, max_side: usize) -> String {
        let (mut caught, mut not_expected, mut missed) = (Vec::new(), Vec::new(), Vec::new());
        for (mistake, detection) in self.audit.results() {
            let described = [mistake.name, mistake.description].map(String::from);
            match detection {
                Detection::Caught(place) => caught.push([mistake.name.into(), self.place(place)]),
                Detection::NotExpected => not_expected.push(described),
                Detection::NotTried | Detection::Missed => missed.push(described),
            }
        }
        let all = self.audit.results().count();
        let has_untried = self.audit.statistics().too_large > 0;
        let mut text = String::new();
        for (start, rows, end) in [
            ("Caught", caught, ""),
            (
                &format!("Not missed, since sides up to {max_side} leave no room for them:"),
                not_expected,
                "",
            ),
            ("Missed", missed, if has_untried { ", in the cases that were tried" } else { "" }),
        ] {
            if !rows.is_empty() {
                text += &format!("\n{start} {} of {all} known mistakes{end}\n", rows.len());
                text += &align(&rows, &[]);
            }
        }
        text
    }

    fn json(&self) -> Value {
        let all = self.audit.statistics();
        let placed = |mut value: Value, place: CasePlace| {
            value["file"] = self.files[place.file].as_str().into();
            value["case"] = place.case.into();
            value
        };
        let mistakes = self.audit.results().map(|(mistake, detection)| {
            let with = |result| json!({"name": mistake.name, "description": mistake.description, "result": result});
            match detection {
                Detection::Caught(place) => placed(with("caught"), place),
                Detection::NotExpected => with("not_expected"),
                Detection::NotTried => with("not_tried"),
                Detection::Missed => with("missed"),
            }
        });
        let routes = all
            .longest_routes
            .iter()
            .map(|&(minutes, place)| placed(json!({"minutes": minutes}), place));
        let duplicates = all
            .first_duplicates
            .iter()
            .map(|it| placed(json!({"of": placed(json!({}), it.of)}), it.place));
        json!({
            "files": all.files,
            "cases": all.cases,
            "trapped": all.trapped,
            "duplicates": all.duplicates,
            "duplicate_cases": duplicates.collect::<Value>(),
            "not_tried": all.too_large,
            "most_cases_in_a_file": all.most_cases_in_a_file,
            "longest_sides": all.longest_sides,
            "smallest_size": all.smallest.map(Size::sides),
            "largest": all.largest.map(|(size, place)| placed(json!({"size": size.sides()}), place)),
            "longest_route": routes.clone().next(),
            "longest_routes": routes.collect::<Value>(),
            "cells": all.cells.by_digits(),
            "minutes": all.minutes.by_digits(),
            "mistakes": mistakes.collect::<Value>(),
        })
    }
}

fn histogram(unit: &str, histogram: &Histogram) -> String {
    let bars = histogram.fitted(BARS);
    let Some(most) = bars.iter().map(|bar| bar.cases).max() else { return String::new() };
    let row = |Bar { from, to, cases }| {
        let range = if from == to {
            grouped(from)
        } else {
            format!("{} to {}", grouped(from), grouped(to))
        };
        [range, "#".repeat((cases * BAR_WIDTH).div_ceil(most) as usize), grouped(cases)]
    };
    let rows: Vec<_> = bars.into_iter().map(row).collect();
    format!("\nCases by {unit}\n{}", align(&rows, &[false, false, true]))
}
