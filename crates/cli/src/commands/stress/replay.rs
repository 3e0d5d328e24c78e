//! `dungeon stress --replay`: runs saved failures again, each once, and writes nothing.

use std::path::Path;

use dungeon_judge::Verdict;
use dungeon_judge::internal::{Terms, judge};
use serde_json::json;

use crate::Status;
use crate::judging::flags::Testing;
use crate::judging::report::{evidence, headline};
use crate::judging::{json, read_cases, store};
use crate::output::print;
use crate::source::Source;
use crate::terminal::escape;

pub(super) fn run(folder: &Path, terms: &Terms, testing: &Testing) -> anyhow::Result<Status> {
    let (mut replayed, mut first_failure) = (Vec::new(), None);
    for path in store::saved_inputs(folder)? {
        let source = Source::new(Some(&path));
        let cases = read_cases(&source, testing.quiet)?;
        let trial = judge(terms, &cases)?;
        let mut entry = json::trial(&cases, &trial);
        entry["file"] = source.name().into();
        replayed.push(entry);
        if !testing.json {
            print(&format!("{}: {}\n", escape(&source.name()), headline(trial.verdict)))?;
        }
        if trial.verdict != Verdict::Accepted {
            first_failure.get_or_insert((source, cases, trial));
        }
    }

    let verdict = first_failure.as_ref().map_or(Verdict::Accepted, |(.., trial)| trial.verdict);
    if testing.json {
        json::report(terms, verdict, json!({ "replayed": replayed }))?;
    } else if let Some((source, cases, trial)) = first_failure {
        print(&format!("\nIn {}:\n{}", escape(&source.name()), evidence(terms, &cases, &trial)?))?;
    }
    Ok(if verdict == Verdict::Accepted { Status::Success } else { Status::Finding })
}
