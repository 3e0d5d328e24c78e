//! What a stress test covered, when it found nothing.

use std::time::Duration;

use dungeon_core::Size;
use dungeon_judge::Verdict;
use dungeon_judge::internal::{Coverage, interrupted};

use crate::judging::report::headline;
use crate::judging::wording::{count, grouped, seconds};

/// The room for a value, beside its label.
const VALUE_WIDTH: usize = 68;

pub(super) fn describe(coverage: &Coverage, elapsed: Duration, seed: u64) -> String {
    let verdict = if interrupted() { "Interrupted".into() } else { headline(Verdict::Accepted) };
    let cases = count(coverage.cases, "case");
    let mut text = format!("{verdict}: {cases} passed in {} (seed {seed})\n", seconds(elapsed));
    let Some(largest) = coverage.largest.map(Size::from_sides) else { return text };

    let escaped = grouped(coverage.cases - coverage.trapped);
    text += &format!("  answers  {escaped} escaped, {} trapped", grouped(coverage.trapped));
    text.extend(
        coverage.longest_route.map(|it| format!("; longest route {}", count(it, "minute"))),
    );
    text += &format!("\n  sizes    up to {largest}; {} in all\n", count(coverage.cells, "cell"));
    let most = count(coverage.most_cases_in_a_run, "case");
    text += &format!("  runs     {}, of up to {most}", grouped(coverage.runs));
    if coverage.split_batches > 0 {
        text += &format!(
            "; {} more broke a limit and passed in parts",
            grouped(coverage.split_batches)
        );
    }

    let mut lines: Vec<String> = Vec::new();
    for (name, &cases) in &coverage.sources {
        let source = format!("{name} ({})", grouped(cases));
        match lines.last_mut().filter(|line| line.len() + source.len() + 3 <= VALUE_WIDTH) {
            Some(line) => *line += &format!(", {source}"),
            None => lines.push(source),
        }
    }
    text + "\n  covered  " + &lines.join(",\n           ") + "\n"
}
