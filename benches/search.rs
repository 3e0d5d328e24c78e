//! The search alone, on one thread, against the three baselines.

use std::cell::LazyCell;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use dungeon_benches::{Padded, TunedQueue, a_star, inputs, plain_queue, read_cases};
use dungeon_core::{Search, Solver, parse};

fn searches(criterion: &mut Criterion) {
    // A* would take minutes and gigabytes on the single huge cases.
    for input in inputs().filter(|input| input.workload.cases >= 25) {
        let made = LazyCell::new(|| {
            let (text, answers) = input.text_and_answers(input.workload.cases / 25);
            let mut padded = Vec::new();
            read_cases(text.as_bytes(), |case| padded.push(case.clone()));
            (parse(&text).unwrap(), padded, answers)
        });
        let mut group = criterion.benchmark_group(format!("search/{}", input.name));
        for (name, search) in [("auto", Search::Auto), ("bfs", Search::Bfs)] {
            group.bench_function(name, |bencher| {
                let ((dungeons, _, answers), mut solver) = (&*made, Solver::with_search(search));
                bencher.iter(|| {
                    check(dungeons.iter().map(|dungeon| solver.minutes(dungeon).unwrap()), answers)
                });
            });
        }
        group.bench_function("tuned-queue", |bencher| {
            let ((_, padded, answers), mut queue) = (&*made, TunedQueue::default());
            let solve = |cases: &mut Vec<Padded>| {
                check(cases.iter_mut().map(|case| queue.minutes(case)), answers)
            };
            bencher.iter_batched_ref(|| padded.clone(), solve, BatchSize::PerIteration);
        });
        for (name, search) in [("plain-queue", plain_queue as fn(&Padded) -> _), ("a-star", a_star)]
        {
            group.bench_function(name, |bencher| {
                let (_, padded, answers) = &*made;
                bencher.iter(|| check(padded.iter().map(search), answers));
            });
        }
    }
}

fn check(found: impl Iterator<Item = Option<u64>>, expected: &[Option<u64>]) {
    assert!(found.eq(expected.iter().copied()), "a wrong answer");
}

criterion_group! {
    name = benches;
    config = dungeon_benches::quick();
    targets = searches
}
criterion_main!(benches);
