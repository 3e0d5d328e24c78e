//! `dungeon check`: judges an output file, on its own or as the checker of a problem package.

mod json;
mod protocols;
mod report;

use std::io::{BufRead, BufReader};
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use dungeon_core::Size;
use dungeon_engine::Shard;
use dungeon_engine::internal::{map_text, unpack};
use dungeon_judge::internal::{
    BadCase, Check, CheckReport, ComparisonRule, MOST_CONFIRMED_CELLS, SecondOpinion,
};
use dungeon_judge::{Rule, Verdict};

use crate::Status;
use crate::args::{Exact, Protocol, Reading};
use crate::input::{Flow, Scan, Sink, Source, Unterminated, as_break};
use crate::output::{Progress, Unit, print};

const EXAMPLES: &str = "\
Examples:
  dungeon check tests.in tests.out
  ./my-solver < tests.in | dungeon check --all tests.in -
  dungeon fmt --shard 2/8 set.in.zst | ./my-solver | dungeon check --shard 2/8 set.in.zst -
  dungeon check --reference set.in.zst set.ans
  dungeon check --protocol testlib 1.in 1.out 1.ans
  dungeon check --protocol kattis 1.in 1.ans feedback/ < 1.out";

/// Judge an output file, and name its first wrong case
///
/// The answers come from solving INPUT. If ANSWER is given, it must agree with them.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The case file
    input: PathBuf,
    /// What the solver printed; '-' means standard input [kattis: the answer file]
    output: PathBuf,
    /// The answer file [kattis: the feedback folder]
    answer: Option<PathBuf>,
    /// [testlib: a report file, then -appes for XML] [kattis: flags such as case_sensitive]
    #[arg(requires = "protocol")]
    more: Vec<PathBuf>,
    /// Go on after a wrong answer: count every kind of case, and list the first 20 bad ones
    #[arg(long)]
    all: bool,
    /// Print what --all finds as JSON, with every bad case
    #[arg(long, conflicts_with = "protocol")]
    json: bool,
    /// Take the right answers from the reference solver, for a second opinion; INPUT must be canonical
    #[arg(long)]
    reference: bool,
    /// Judge only part K of N parts of INPUT; OUTPUT and ANSWER are those of that part
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Act as the checker of a problem package: kattis exits 42 or 43, testlib 0 to 3
    #[arg(long, value_enum)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    testlib: protocols::TestlibFlags,
    #[command(flatten)]
    exact: Exact,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    match args.protocol {
        Some(Protocol::Testlib) => protocols::testlib(&args),
        Some(Protocol::Kattis) => protocols::kattis(&args),
        None => {
            let mut listed = args.json.then(json::BadCases::new);
            let list = |bad: &BadCase| listed.as_mut().map_or(Ok(()), |listed| listed.push(bad));
            let report =
                args.judge(&args.output, args.answer.as_deref(), Rule::Lenient.into(), list)?;
            // An empty shard is one part of a whole.
            ensure!(
                report.cases > 0 || args.shard.is_some(),
                "{}: there is no case, so nothing was checked",
                Source::new(Some(&args.input)).name()
            );
            match listed {
                Some(listed) => listed.print_in(&report)?,
                None => print(&report::text(&report, &args))?,
            }
            let is_accepted = report.verdict() == Verdict::Accepted;
            Ok(if is_accepted { Status::Success } else { Status::Finding })
        }
    }
}

impl Args {
    /// `usual_rule` holds unless --exact is given.
    fn judge(
        &self,
        output: &Path,
        answer: Option<&Path>,
        usual_rule: ComparisonRule,
        mut on_bad_case: impl FnMut(&BadCase) -> anyhow::Result<()>,
    ) -> anyhow::Result<CheckReport> {
        let [input, output] = [&self.input, output].map(|path| Source::new(Some(path)));
        let answer = answer.map(|path| Source::new(Some(path)));
        let sources = [&input, &output].into_iter().chain(&answer);
        let from_stdin = sources.filter(|source| source.path().is_none());
        ensure!(from_stdin.count() <= 1, "only one of the files can be standard input");

        let rule = self.exact.rule().map_or(usual_rule, ComparisonRule::from);
        // A contestant's output is judged as it is, even if it looks like an archive.
        let text = open(&output, self.protocol.is_none())?;
        let mut check = Check::new(text, output.name(), rule, self.all || self.json);
        if let Some(answer) = answer {
            check.require_answers(open(&answer, true)?, answer.name());
        }
        let mut scan = self.reading.scan();
        scan.options.shard = self.shard;
        scan.options.tuning.verifies_after_stop = true;
        scan.unterminated = Unterminated::RefuseEmpty;
        let add = |(size, minutes)| {
            check.add(size, minutes)?.iter().try_for_each(&mut on_bad_case)?;
            Ok(if check.has_stopped() { Break(()) } else { Continue(()) })
        };
        if self.reference {
            ask_reference(&input, &scan, add)?;
            return Ok(check.finish()?);
        }
        scan.each_case(&input, |solver, case| Ok((case.size(), solver.minutes(case)?)), add)?;
        let report = check.finish()?;
        confirm(&report, &input, scan)?;
        Ok(report)
    }
}

/// Hands `add` the reference solver's answer to each case. The fast reader and search have no part.
fn ask_reference(
    input: &Source,
    scan: &Scan,
    mut add: impl FnMut((Size, Option<u64>)) -> Flow,
) -> anyhow::Result<()> {
    let progress = Progress::new(Unit::Bytes, !scan.shows_progress || input.is_typed());
    let scope = if scan.options.shard.is_some() { " of the shard" } else { "" };
    let mut cases = 0;
    let mut take = |SecondOpinion { mut answers, problem }| {
        cases += answers.len();
        match (add.cases(0, &mut answers)?, problem) {
            (Continue(()), Some(problem)) => {
                bail!("{}: case {}{scope}: {problem}", input.name(), cases + 1)
            }
            (flow, _) => Ok(flow),
        }
    };
    let ask = |text: &[u8], is_last| SecondOpinion::on(text, is_last, scan.options.max_cells);
    let flow = map_text(input.open()?, &scan.options, ask, |opinion, done, total| {
        progress.update(done, total);
        as_break(take(opinion))
    });
    flow.map_err(|error| input.error(error))?.break_value().unwrap_or(Ok(()))
}

/// Has the reference solver repeat the cases that are called wrong, if the input can be read again.
fn confirm(report: &CheckReport, input: &Source, mut scan: Scan) -> anyhow::Result<()> {
    let can_reread = input.file_len().is_some();
    let Some(mut numbers) = report.cases_to_confirm().filter(|_| can_reread) else { return Ok(()) };
    scan.options.cases = Some(numbers.clone());
    scan.shows_warnings = false;
    scan.each_case(
        input,
        |_, case| {
            let is_small = case.size().cells() <= MOST_CONFIRMED_CELLS;
            is_small.then(|| case.try_clone()).transpose()
        },
        |case| {
            if let Some((number, case)) = numbers.next().zip(case) {
                report.confirm(number, &case)?;
            }
            Ok(Continue(()))
        },
    )
}

/// Opens a file of answers. gzip, zstd and UTF-16 are known by their first bytes.
fn open(source: &Source, may_be_archive: bool) -> anyhow::Result<impl BufRead + use<>> {
    let mut bytes = source.open_raw()?;
    if may_be_archive {
        bytes = unpack(bytes).with_context(|| format!("cannot read {}", source.name()))?;
    }
    Ok(BufReader::with_capacity(64 << 10, bytes))
}
