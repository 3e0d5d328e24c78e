//! `dungeon stress --replay`: runs saved failures again, each once, and writes nothing.

use std::path::Path;

use anyhow::{Context, ensure};
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Failure, Oracle};
use serde::Serialize;

use crate::Status;
use crate::judging::flags::Testing;
use crate::judging::json::{JsonReport, JsonRun};
use crate::judging::report::{evidence, headline};
use crate::judging::{NamedSolver, read_cases};
use crate::output::print;
use crate::source::Source;
use crate::terminal::escape;

#[derive(Serialize)]
struct JsonReplay {
    replayed: Vec<JsonReplayedFile>,
}

#[derive(Serialize)]
struct JsonReplayedFile {
    file: String,
    #[serde(flatten)]
    run: JsonRun,
}

pub(super) fn run(
    folder: &Path,
    solver: &NamedSolver,
    oracle: &Oracle,
    testing: &Testing,
) -> anyhow::Result<Status> {
    let name = folder.display();
    let inputs = Failure::saved_inputs(folder).with_context(|| format!("cannot read {name}"))?;
    ensure!(!inputs.is_empty(), "there is no saved failure.in in {name}");
    let mut replayed = Vec::new();
    let mut first_failure = None;
    for path in inputs {
        let source = Source::new(Some(&path));
        let test = oracle.test(&solver.submission, &read_cases(&source, testing.quiet)?)?;
        replayed.push(JsonReplayedFile { file: source.name(), run: (&test).into() });
        if !testing.json {
            print(&format!("{}: {}\n", escape(&source.name()), headline(test.verdict())))?;
        }
        if test.verdict() != Verdict::Accepted {
            first_failure.get_or_insert((source, test));
        }
    }

    let verdict = first_failure.as_ref().map_or(Verdict::Accepted, |(_, test)| test.verdict());
    if testing.json {
        JsonReport::new(solver, verdict, JsonReplay { replayed }).print()?;
    } else if let Some((source, test)) = first_failure {
        let evidence = evidence(&solver.submission, &test)?;
        print(&format!("\nIn {}:\n{evidence}", escape(&source.name())))?;
    }
    Ok(if verdict == Verdict::Accepted { Status::Success } else { Status::Finding })
}
