//! `dungeon check`: judges an output file, on its own or as the checker of a problem package.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use dungeon_engine::internal::unpack;
use dungeon_judge::internal::{Error, answer_line, disagreement, read_answers};
use dungeon_judge::{Checker, Difference, Verdict};

use crate::flags::{Protocol, Reading};
use crate::judging::flags::Exact;
use crate::judging::wording::{self, count};
use crate::output::print;
use crate::source::{Source, each_case};
use crate::{Status, terminal};

const EXAMPLES: &str = "\
Examples:
  dungeon check tests.in tests.out
  ./my-solver < tests.in | dungeon check tests.in -
  dungeon check --protocol testlib 1.in 1.out 1.ans
  dungeon check --protocol kattis 1.in 1.ans feedback/ < 1.out";

/// The reference solver takes several bytes for each cell, so larger cases go unconfirmed.
const MOST_CONFIRMED_CELLS: u64 = 1 << 26;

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
    /// Act as the checker of a problem package: kattis exits 42 or 43, testlib 0 to 3
    #[arg(long, value_enum)]
    protocol: Option<Protocol>,
    #[command(flatten)]
    exact: Exact,
    #[command(flatten)]
    reading: Reading,
}

/// A verdict, and the text that explains it.
type Judgement = (Verdict, String);

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    match args.protocol {
        None => {
            let (verdict, message) = judge(&args, &args.output, args.answer.as_deref())?;
            print(&message)?;
            Ok(if verdict == Verdict::Accepted { Status::Success } else { Status::Finding })
        }
        Some(Protocol::Testlib) => Ok(testlib(judge(&args, &args.output, args.answer.as_deref()))),
        Some(Protocol::Kattis) => kattis(&args),
    }
}

fn testlib(judgement: anyhow::Result<Judgement>) -> Status {
    let (verdict, message) = match judgement {
        Ok(judgement) => judgement,
        Err(error) => {
            terminal::report(&error);
            return Status::Code(3);
        }
    };
    terminal::note(message.trim_end());
    Status::Code(match verdict {
        Verdict::Accepted => 0,
        Verdict::PresentationError => 2,
        _ => 1,
    })
}

fn kattis(args: &Args) -> anyhow::Result<Status> {
    let feedback = args.answer.as_ref().context("kattis takes INPUT ANSWER FEEDBACK_DIR")?;
    let (verdict, message) = judge(args, Path::new("-"), Some(&args.output))?;
    let path = feedback.join("judgemessage.txt");
    fs::write(&path, message).with_context(|| format!("cannot write to {}", path.display()))?;
    Ok(Status::Code(if verdict == Verdict::Accepted { 42 } else { 43 }))
}

fn judge(args: &Args, output: &Path, answer: Option<&Path>) -> anyhow::Result<Judgement> {
    let [input, output] = [&args.input, output].map(|path| Source::new(Some(path)));
    let answer = answer.map(|path| Source::new(Some(path)));
    let from_stdin = [&input, &output].into_iter().chain(&answer).filter(|it| it.path().is_none());
    ensure!(from_stdin.count() <= 1, "only one of the files can be standard input");

    // A contestant's output is judged as it is, even if it looks like an archive.
    let mut checker = Checker::new(open(&output, args.protocol.is_none())?, args.exact.rule());
    let mut stated = answer.map(StatedAnswers::open).transpose()?;
    let cannot_read = || format!("cannot read {}", output.name());
    let (mut cases, mut last) = (0, None);
    let compare = |minutes| {
        (cases, last) = (cases + 1, minutes);
        stated.iter_mut().try_for_each(|stated| stated.expect(cases, Some(minutes)))?;
        checker.expect(minutes).with_context(cannot_read)?;
        Ok(!checker.is_wrong())
    };
    let options = args.reading.options();
    each_case(&input, &options, args.reading.quiet, |solver, it| solver.minutes(it), compare)?;
    if checker.is_wrong() {
        confirm(args, &input, cases, last)?;
    } else {
        stated.iter_mut().try_for_each(|stated| stated.expect(cases + 1, None))?;
    }
    Ok(describe(checker.finish().with_context(cannot_read)?, cases))
}

fn describe(difference: Option<Difference>, cases: u64) -> Judgement {
    let Some(difference) = difference else {
        let verdict = Verdict::Accepted;
        return (verdict, format!("{}: {}\n", wording::verdict(verdict), count(cases, "case")));
    };
    let place = match difference.expected {
        Some(_) => format!("in case {}", difference.case),
        None => format!("after all {}", count(cases, "case")),
    };
    let (verdict, lines) = (wording::verdict(difference.verdict), wording::difference(&difference));
    (difference.verdict, format!("{verdict} {place}\n{lines}"))
}

/// Has the reference solver repeat the case that is about to be called wrong, if the input can be
/// read a second time.
fn confirm(args: &Args, input: &Source, number: u64, minutes: Option<u64>) -> anyhow::Result<()> {
    if !input.path().is_some_and(Path::is_file) {
        return Ok(());
    }
    let mut options = args.reading.options();
    options.cases = Some(number..=number);
    each_case(
        input,
        &options,
        true,
        |_, it| Ok((it.size().cells() <= MOST_CONFIRMED_CELLS).then(|| disagreement(it, minutes))),
        |problem| match problem.flatten() {
            Some(problem) => Err(Error::Engine(problem).into()),
            None => Ok(false),
        },
    )
}

/// The answer file. Where it is wrong the fault is the problem setter's, and nobody is judged.
struct StatedAnswers {
    name: String,
    answers: Box<dyn Iterator<Item = io::Result<Option<u64>>>>,
}

impl StatedAnswers {
    fn open(source: Source) -> anyhow::Result<Self> {
        Ok(Self { answers: Box::new(read_answers(open(&source, true)?)), name: source.name() })
    }

    /// `right` is `None` after the last case.
    fn expect(&mut self, case: u64, right: Option<Option<u64>>) -> anyhow::Result<()> {
        let name = &self.name;
        match (self.answers.next().transpose().with_context(|| name.clone())?, right) {
            (stated, right) if stated == right => Ok(()),
            (Some(stated), Some(right)) => {
                let (stated, right) = (answer_line(stated), answer_line(right));
                bail!("{name} is wrong in case {case}: it says `{stated}`, not `{right}`")
            }
            (None, _) => bail!("{name} has no answer for case {case}"),
            (_, None) => bail!("{name} has more answers than the {}", count(case - 1, "case")),
        }
    }
}

/// Opens a file of answers. gzip, zstd and UTF-16 are known by their first bytes.
fn open(source: &Source, may_be_archive: bool) -> anyhow::Result<Box<dyn BufRead>> {
    let mut bytes = source.open_raw()?;
    if may_be_archive {
        bytes = unpack(bytes).with_context(|| format!("cannot read {}", source.name()))?;
    }
    Ok(Box::new(BufReader::new(bytes)))
}
