//! Every contender on every workload, as `CONTEST/WORKLOAD/CONTENDER`, and then `task/TASK/CONTENDER`.

use std::cell::LazyCell;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use dungeon_benches::{Contender, Contest, Fixture, Set, TASKS, contenders, scenarios};

fn main() {
    // Few and short samples, since there are many workloads and some take seconds.
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600))
        .configure_from_args();
    for scenario in scenarios() {
        // Only what the filter picks is generated.
        let whole = LazyCell::new(|| Fixture::whole(&scenario));
        let part = LazyCell::new(|| Fixture::part(&scenario));
        for contest in [Contest::Engine, Contest::Search, Contest::Parse, Contest::Without] {
            let name = format!("{contest:?}/{}", scenario.name).to_lowercase();
            let mut group = criterion.benchmark_group(name);
            group.sampling_mode(SamplingMode::Flat);
            for Contender { name, mut run } in contenders(contest, &scenario) {
                group.bench_function(name, |bencher| {
                    let fixture = if contest == Contest::Engine { &*whole } else { &*part };
                    bencher.iter_custom(|runs| (0..runs).map(|_| run(fixture)).sum());
                });
            }
        }
    }
    for &task in TASKS {
        let set = LazyCell::new(|| Set::new(task));
        let mut group = criterion.benchmark_group(format!("task/{}", task.name));
        group.sampling_mode(SamplingMode::Flat);
        for Contender { name, mut run } in task.contenders() {
            group.bench_function(name, |bencher| {
                let set = &*set;
                bencher.iter_custom(|runs| (0..runs).map(|_| run(set)).sum());
            });
        }
    }
    criterion.final_summary();
}
