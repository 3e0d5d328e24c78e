//! Prints the tables of `docs/performance.md` from one run: of all workloads and tasks, or of those
//! named. `workloads` and `tasks` name all of their kind.

use std::collections::BTreeMap;
use std::time::Duration;

use dungeon_benches::{
    Contender, Contest, Fixture, LAYOUTS, Scenario, Set, TASKS, contenders, scenarios,
};

/// A time is the median of so many runs, or of as many as begin within the contest's patience.
/// There are two at least.
const RUNS: usize = 25;

/// A virtual machine is slow to supply memory that it has not used lately, so the first few runs on
/// a large case can take three times as long as the rest. Whole files get time to outlast those.
fn patience(contest: Contest) -> Duration {
    Duration::from_millis(if contest == Contest::Engine { 1500 } else { 80 })
}

/// The workloads on which the reader is timed in every layout.
const READ_IN_LAYOUTS: [&str; 3] = ["judge-random", "judge-mixed", "up-to-5"];

const FILES: &str = "## Whole files, in milliseconds

| Workload | Cases | All cores | One thread | Tuned queue | Plain queue | Speed-up |
|---|---|--:|--:|--:|--:|--:|";
const OTHER_TASKS: &str = "## Other tasks, in milliseconds

| Name | Workload | Arguments | Only solving | Task | Ratio | Through the libraries |
|---|---|---|--:|--:|--:|--:|";
const SEARCHES: &str = "## The search alone, in microseconds a case

| Workload | Default | `--search bfs` | Tuned queue | Plain queue | A* |
|---|--:|--:|--:|--:|--:|";
const READERS: &str = "## The reader alone, in GB/s

| Workload | Canonical | CRLF | No empty lines | Indented |
|---|--:|--:|--:|--:|";
const KERNELS: &str = "## What each kernel earns, in reading and searching on one thread

| Switched off | Workloads that get 1.5× slower | The largest slowdowns | The largest speed-up |
|---|--:|---|---|";

fn main() {
    let names: Vec<_> = std::env::args().skip(1).collect();
    let is_known = |name: &str| {
        let mut all = scenarios().map(|it| it.name).chain(TASKS.iter().map(|it| it.name));
        ["workloads", "tasks"].contains(&name) || all.any(|known| known == name)
    };
    assert!(names.iter().all(|name| is_known(name)), "expected the names of workloads or tasks");
    let is_chosen =
        |name, kind| names.is_empty() || names.iter().any(|it| it == name || it == kind);

    let chosen: Vec<_> = scenarios().filter(|it| is_chosen(it.name, "workloads")).collect();
    if !chosen.is_empty() {
        print_workloads(&chosen);
    }
    let mut table = String::from(OTHER_TASKS);
    for &task in TASKS.iter().filter(|it| is_chosen(it.name, "tasks")) {
        eprintln!("{}", task.name);
        let set = Set::new(task);
        let time = |contender| 1e3 * median(Contest::Engine, contender, &set);
        let mut figures: Vec<_> = task.contenders().into_iter().map(time).collect();
        figures.insert(2, figures[1] / figures[0]);
        let label =
            format!("{} | {} | `{}`", task.name, task.workload, task.line.replace('|', "\\|"));
        table += &(row(&label, figures.iter().copied()) + &" |".repeat(4 - figures.len()));
    }
    if table != OTHER_TASKS {
        println!("{table}");
    }
}

fn print_workloads(chosen: &[Scenario]) {
    let [mut files, mut searches, mut readers, mut kernels] =
        [FILES, SEARCHES, READERS, KERNELS].map(String::from);
    let mut slowdowns = BTreeMap::<_, Vec<_>>::new();
    for scenario in chosen {
        eprintln!("{}", scenario.name);
        let whole = Fixture::whole(scenario);
        let times = medians(Contest::Engine, scenario, &whole);
        let figures =
            times.iter().map(|time| 1e3 * time).chain([times[2].min(times[3]) / times[0]]);
        files += &row(&format!("{} | {}", scenario.name, scenario.description()), figures);

        let part =
            if scenario.workload.cases > 30 { Fixture::part(scenario) } else { whole.parsed() };
        let times = medians(Contest::Search, scenario, &part);
        let per_case = times.iter().map(|time| 1e6 * time / part.answers.len() as f64);
        searches += &(row(scenario.name, per_case) + &" |".repeat(5 - times.len()));

        if READ_IN_LAYOUTS.contains(&scenario.name) {
            let bytes = LAYOUTS.map(|(_, from, to)| part.text.replace(from, to).len() as f64);
            let times = medians(Contest::Parse, scenario, &part);
            readers += &row(scenario.name, times.iter().zip(bytes).map(|(time, n)| n / time / 1e9));
        }

        let read = median(Contest::Parse, contenders(Contest::Parse, scenario).remove(0), &part);
        for contender in contenders(Contest::Without, scenario) {
            let slowdowns = slowdowns.entry(contender.name).or_default();
            let without = median(Contest::Without, contender, &part);
            slowdowns.push(((read + without) / (read + times[0]), scenario.name));
        }
    }
    for (kernel, mut slowdowns) in slowdowns {
        slowdowns.sort_by(|a, b| b.0.total_cmp(&a.0));
        let count = slowdowns.iter().filter(|(times, _)| *times >= 1.5).count();
        let show = |&(times, name): &(f64, &str)| format!("{times:.1} on {name}");
        let most = slowdowns.iter().take(3).map(show).collect::<Vec<_>>().join(", ");
        let (least, name) = slowdowns[slowdowns.len() - 1];
        kernels += &format!("\n| `{kernel}` | {count} | {most} | {} |", show(&(1.0 / least, name)));
    }
    println!("{files}\n\n{searches}\n\n{readers}\n\n{kernels}\n");
}

fn medians(contest: Contest, scenario: &Scenario, fixture: &Fixture) -> Vec<f64> {
    contenders(contest, scenario)
        .into_iter()
        .map(|contender| median(contest, contender, fixture))
        .collect()
}

/// In seconds. Of two middle runs it takes the quicker, since a first run warms the memory.
fn median<On>(contest: Contest, mut contender: Contender<On>, fixture: &On) -> f64 {
    let mut times = Vec::new();
    while times.len() < 2
        || times.len() < RUNS && times.iter().sum::<Duration>() < patience(contest)
    {
        times.push((contender.run)(fixture));
    }
    times.sort();
    times[(times.len() - 1) / 2].as_secs_f64()
}

/// A line of a table, with three digits of each figure.
fn row(label: &str, figures: impl Iterator<Item = f64>) -> String {
    let decimals = |figure: f64| (2.0 - figure.log10().floor()).clamp(0.0, 3.0) as usize;
    figures.fold(format!("\n| {label} |"), |row, it| format!("{row} {it:.*} |", decimals(it)))
}
