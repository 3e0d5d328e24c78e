//! The reader gives the same results by every path, and the right ones.

use super::transcript::TranscriptItem;
use super::*;
use crate::testing::{Dice, Plain};
use crate::vectors::InstructionSet;

const CANONICAL: Form = Form::Canonical { max_side: u64::MAX };

/// Reads by the state machine alone, and checks that the fast paths agree.
fn read_every_way(text: &[u8], form: Form, dice: &mut Dice) -> Vec<TranscriptItem> {
    let rules = Rules { form, ..Rules::default() };
    let expected = Rules { band_bytes: None, ..rules }.transcript(text, usize::MAX);
    for instructions in InstructionSet::all() {
        let machine = Machine { instructions, parallel: dice.below(2) == 0 };
        let rules = Rules { machine, band_bytes: Some(dice.pick(&[40, 300])), ..rules };
        let step = dice.pick(&[1, 7, 100, 1000, usize::MAX, usize::MAX]);
        assert_eq!(
            rules.transcript(text, step),
            expected,
            "{step}, {rules:?}: {}",
            text.escape_ascii()
        );
    }
    expected
}

fn random_cases(dice: &mut Dice) -> Vec<Plain> {
    let case = |dice: &mut Dice| {
        let most = dice.pick(&[30, 100, 1500]);
        let size = dice.size(most);
        Plain::random(dice, size)
    };
    (0..1 + dice.below(6)).map(|_| case(dice)).collect()
}

const LAYOUTS: [(&str, &str); 9] = [
    ("\n", "\n"),
    ("\n", ""),
    ("\r\n", "\r\n"),
    ("\r\n", ""),
    ("\r", "\r"),
    ("\n  ", "\n"),
    (" \t\n", "\u{a0}\n"),
    ("\n", "\n\n"),
    (" ", ""),
];

fn file(cases: &[Plain], (line_end, gap): (&str, &str)) -> Vec<u8> {
    let text: String = cases.iter().map(|case| case.text(line_end, gap)).collect();
    format!("{text}0 0 0{line_end}").into_bytes()
}

#[test]
fn every_layout_gives_the_same_dungeons() {
    let mut dice = Dice::new(1);
    rayon::scope(|_| {
        for round in 0..900 {
            let (cases, layout) = (random_cases(&mut dice), LAYOUTS[round % LAYOUTS.len()]);
            let text = file(&cases, layout);
            let expected: Vec<_> =
                cases.iter().map(|case| TranscriptItem::Case(case.dungeon())).collect();
            assert_eq!(read_every_way(&text, Form::Tolerant, &mut dice), expected);
            let is_canonical = read_every_way(&text, CANONICAL, &mut dice) == expected;
            assert_eq!(is_canonical, layout == LAYOUTS[0]);
        }
    });
}

fn mutate(text: &mut Vec<u8>, dice: &mut Dice) {
    let pieces = [
        "", "", "\n", "\r", " ", ".", "#", "S", "E", "s", "0", "1", "-", "\u{a0}", "…", "\0",
        "\x1a",
    ];
    let at = dice.below(text.len() + 1);
    let removed = dice.pick(&[0, 1, 1, 1, 3, 40]).min(text.len() - at);
    let junk = [dice.below(256) as u8];
    let piece = if dice.below(8) == 0 { &junk } else { dice.pick(&pieces).as_bytes() };
    text.splice(at..at + removed, piece.iter().copied());
}

#[test]
fn damaged_text_is_read_alike_by_every_path() {
    let mut dice = Dice::new(2);
    rayon::scope(|_| {
        for _ in 0..4000 {
            let layout = dice.below(2 * LAYOUTS.len()).saturating_sub(LAYOUTS.len());
            let mut text = file(&random_cases(&mut dice), LAYOUTS[layout]);
            for _ in 0..=dice.below(3) {
                mutate(&mut text, &mut dice);
            }
            read_every_way(&text, Form::Tolerant, &mut dice);

            // Text is canonical exactly if writing what was read gives it back.
            let rewritten =
                Rules::default().transcript(&text, usize::MAX).into_iter().map(|item| match item {
                    TranscriptItem::Case(dungeon) => dungeon.to_string(),
                    _ => "not a case".into(),
                });
            let is_canonical = (rewritten.collect::<String>() + "0 0 0\n").as_bytes() == text;
            let strict = read_every_way(&text, CANONICAL, &mut dice);
            let passes = strict.iter().all(|item| matches!(item, TranscriptItem::Case(_)));
            assert_eq!(passes, is_canonical, "{}", text.escape_ascii());
        }
    });
}

#[test]
fn arbitrary_bytes_are_read_alike_by_every_path() {
    let mut dice = Dice::new(3);
    for _ in 0..3000 {
        let mut text = b"1 2 ".repeat(dice.below(2));
        for _ in 0..dice.below(200) {
            mutate(&mut text, &mut dice);
        }
        assert!(
            !read_every_way(&text, Form::Tolerant, &mut dice).is_empty() || text.contains(&b'0')
        );
    }
}

#[test]
fn writing_gives_the_canonical_text() {
    let mut dice = Dice::new(4);
    for case in (0..100).flat_map(|_| random_cases(&mut dice)) {
        let mut written = Vec::new();
        case.dungeon().write_to(&mut written).unwrap();
        assert_eq!(written, case.text("\n", "\n").into_bytes());
    }
}

#[test]
fn a_promise_of_more_than_the_text_holds_costs_nothing() {
    let mut reader = Reader::new(Rules::default());
    let text = format!("2 90000 90000\n{}\n", ".".repeat(90_000));
    let fault = next_case(&mut reader, &Window::whole(text.as_bytes())).unwrap_err();
    assert!(fault.message().starts_with("the file ends inside the case"), "{fault}");
    assert!(reader.dungeon().grid.bits.len() < 20_000);
}

#[test]
fn a_dungeon_parses_from_exactly_one_case() {
    assert_eq!("1 1 2 SE".parse::<Dungeon>().unwrap().to_string(), "1 1 2\nSE\n\n");
    for text in ["", "0 0 0", "1 1 2 SE 1 1 2 SE"] {
        assert_eq!(
            text.parse::<Dungeon>().unwrap_err().message(),
            "expected a text with exactly one case"
        );
    }
}
