//! The reader alone, on one thread, in each layout of text.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dungeon_benches::inputs;
use dungeon_core::internal::{ReadEvent, Reader, Rules, Window};
use dungeon_core::{Solver, parse};

/// A name, and what it replaces in the canonical form.
const LAYOUTS: [(&str, &str, &str); 4] = [
    ("canonical", "\n", "\n"),
    ("crlf", "\n", "\r\n"),
    ("no-empty-lines", "\n\n", "\n"),
    ("indented", "\n", "\n  "),
];

fn count_cases(text: &str) -> usize {
    let (mut reader, window) = (Reader::new(Rules::default()), Window::whole(text.as_bytes()));
    let events = std::iter::repeat_with(|| reader.next(&window))
        .take_while(|event| !matches!(event, ReadEvent::Done));
    events.filter(|event| matches!(event, ReadEvent::Case)).count()
}

fn layouts(criterion: &mut Criterion) {
    let is_chosen = |name| ["judge-random", "judge-mixed", "up-to-5"].contains(&name);
    for input in inputs().filter(|input| is_chosen(input.name)) {
        let (canonical, answers) = input.text_and_answers(input.workload.cases / 25);
        let mut group = criterion.benchmark_group(format!("parse/{}", input.name));
        for (name, from, to) in LAYOUTS {
            let (text, mut solver) = (canonical.replace(from, to), Solver::new());
            let found: Vec<_> = parse(&text)
                .unwrap()
                .iter()
                .map(|dungeon| solver.minutes(dungeon).unwrap())
                .collect();
            assert!(found == answers, "a wrong answer");
            group.throughput(Throughput::BytesDecimal(text.len() as u64));
            group.bench_function(name, |bencher| {
                bencher.iter(|| assert_eq!(count_cases(&text), answers.len()))
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = dungeon_benches::quick();
    targets = layouts
}
criterion_main!(benches);
