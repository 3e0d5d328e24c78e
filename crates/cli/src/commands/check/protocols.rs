//! `check` as testlib's checker, and as the output validator of a Kattis package.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use dungeon_judge::Verdict;
use dungeon_judge::internal::ComparisonRule;

use super::{Args, report};
use crate::Status;
use crate::args::TestGroup;
use crate::input::Source;
use crate::output::Outputs;
use crate::output::terminal;
use dungeon_judge::wording::{self, escape};

#[derive(clap::Args)]
pub(super) struct TestlibFlags {
    #[command(flatten)]
    test_group: TestGroup,
    // To clap, `-appes` is the flag `-a` with a value.
    #[arg(short = 'a', short_alias = 'A', value_parser = ["ppes", "PPES"], requires = "more", hide = true)]
    appes: Option<String>,
}

pub(super) fn testlib(args: &Args) -> anyhow::Result<Status> {
    ensure!(args.more.len() <= 1, "testlib takes INPUT OUTPUT ANSWER [REPORT [-appes]]");
    let judgement = testlib_judgement(args);
    let (status, outcome) = match &judgement {
        Ok((Verdict::Accepted, _)) => (0, "accepted"),
        Ok((Verdict::PresentationError, _)) => (2, "presentation-error"),
        Ok(_) => (1, "wrong-answer"),
        Err(_) => (3, "fail"),
    };
    if let Some(path) = args.more.first() {
        let message = match &judgement {
            Ok((_, message)) => message.clone(),
            Err(error) => escape(&format!("{error:#}")),
        };
        let xml = || {
            let message = quick_xml::escape::escape(message.trim_end());
            let declaration = r#"<?xml version="1.0" encoding="utf-8"?>"#;
            format!("{declaration}<result outcome = \"{outcome}\">{message}</result>\n")
        };
        write(path, &if args.testlib.appes.is_some() { xml() } else { message })?;
    }
    terminal::note(judgement?.1.trim_end());
    Ok(Status::Code(status))
}

fn testlib_judgement(args: &Args) -> anyhow::Result<(Verdict, String)> {
    // A solver that writes no output is at fault, unless the setter's files are missing too.
    if args.output != Path::new("-") && !args.output.exists() {
        for path in [&args.input].into_iter().chain(&args.answer) {
            Source::new(Some(path)).open_raw()?;
        }
        let verdict = Verdict::PresentationError;
        let name = escape(&args.output.display().to_string());
        return Ok((verdict, format!("{}: there is no file {name}\n", wording::verdict(verdict))));
    }
    let report =
        args.judge(&args.output, args.answer.as_deref(), ComparisonRule::testlib(), |_| Ok(()))?;
    Ok((report.verdict(), report::text(&report, args)))
}

pub(super) fn kattis(args: &Args) -> anyhow::Result<Status> {
    let feedback = args.answer.as_ref().context("kattis takes INPUT ANSWER FEEDBACK_DIR")?;
    let has = |flag: &str| args.more.iter().any(|word| word == Path::new(flag));
    let rule = ComparisonRule::kattis(has("case_sensitive"), has("space_change_sensitive"));
    let mut words = args.more.iter().map(|word| word.to_string_lossy());
    while let Some(word) = words.next() {
        match &*word {
            "case_sensitive" | "space_change_sensitive" => {}
            // The answers are whole numbers.
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                words.next();
            }
            _ if args.reading.quiet => {}
            _ => terminal::warn(format_args!("the validator flag `{word}` is ignored")),
        }
    }
    let report = args.judge(Path::new("-"), Some(&args.output), rule, |_| Ok(()))?;
    write(&feedback.join("judgemessage.txt"), &report::text(&report, args))?;
    Ok(Status::Code(if report.verdict() == Verdict::Accepted { 42 } else { 43 }))
}

fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    let mut output = Outputs::new(&["-"], 1).create(Some(path))?;
    output.write_all(text.as_bytes())?;
    Ok(output.finish()?)
}
