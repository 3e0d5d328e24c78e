//! Whole files: the engine against the tuned queue with its trusting reader.

use std::cell::LazyCell;
use std::io::Write;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use dungeon_benches::{TunedQueue, inputs, read_cases};
use dungeon_engine::{Event, Input, Options, solve};
use tempfile::NamedTempFile;

fn engine(file: &NamedTempFile, threads: usize, expected: &[Option<u64>]) {
    let mut options = Options::default();
    options.threads = threads;
    let summary = solve(Input::open(file).unwrap(), &options, |event| {
        if let Event::Case { number, value } = event {
            assert_eq!(value.minutes, expected[number as usize - 1]);
        }
        Ok(())
    });
    assert_eq!(summary.unwrap().cases, expected.len() as u64);
}

fn tuned_queue(text: &str, expected: &[Option<u64>]) {
    let (mut queue, mut expected) = (TunedQueue::default(), expected.iter());
    read_cases(text.as_bytes(), |case| assert_eq!(Some(&queue.minutes(case)), expected.next()));
    assert_eq!(expected.next(), None);
}

fn whole_files(criterion: &mut Criterion) {
    for input in inputs() {
        // Only what the filter picks is generated.
        let made = LazyCell::new(|| {
            let (text, answers) = input.text_and_answers(input.workload.cases);
            let mut file = NamedTempFile::new().unwrap();
            file.write_all(text.as_bytes()).unwrap();
            (file, text, answers)
        });
        let mut group = criterion.benchmark_group(format!("engine/{}", input.name));
        group.sampling_mode(SamplingMode::Flat);
        for (name, threads) in [("all-cores", 0), ("one-thread", 1)] {
            group.bench_function(name, |bencher| {
                let (file, _, answers) = &*made;
                bencher.iter(|| engine(file, threads, answers));
            });
        }
        group.bench_function("tuned-queue", |bencher| {
            let (_, text, answers) = &*made;
            bencher.iter(|| tuned_queue(text, answers));
        });
    }
}

criterion_group! {
    name = benches;
    config = dungeon_benches::quick();
    targets = whole_files
}
criterion_main!(benches);
