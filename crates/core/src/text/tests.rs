//! The reader gives the same results by every path, and the right ones.

use super::testing::TranscriptItem;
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

/// A few cases. The last is long, because the fast paths keep away from the end of a text.
fn random_cases(dice: &mut Dice) -> Vec<Plain> {
    let mut sizes = Vec::new();
    for _ in 0..dice.below(6) {
        let most = dice.pick(&[30, 100, 400, 1500]);
        let size = dice.size(most);
        // A case of the same size as the one before it is held against that one's template.
        sizes.extend(vec![size; dice.pick(&[1, 1, 2])]);
    }
    let shaft = Size::new(200 + dice.below(20), 1 + dice.below(3), 2 + dice.below(8));
    sizes.push(dice.pick(&[
        Size::new(1, 1, 2),
        Size::new(3, 5, 40),
        Size::new(2, 300, 1),
        Size::new(60, 2, 2),
        shaft,
    ]));
    sizes.into_iter().map(|size| Plain::random(dice, size)).collect()
}

/// What may stand between two cells, after a row or a header, and after a level's last row.
type Style = (&'static str, &'static [&'static str], &'static [&'static str]);

const STYLES: [Style; 16] = [
    ("", &["\n"], &["\n\n"]),
    ("", &["\n"], &["\n"]),
    ("", &["\r\n"], &["\r\n\r\n"]),
    ("", &["\r"], &["\r\r"]),
    ("", &["\r", "\r", "\r", "\r\n"], &["\r\r", "\r\r\n"]),
    ("", &[" \r\n  "], &[" \r\n\n  "]),
    ("", &[" \t\n"], &["\n\u{a0}\n"]),
    ("", &["\n\n"], &["\n\n\n"]),
    ("", &["\n            "], &["\n\n            "]),
    ("", &[" "], &[" "]),
    ("", &[" "], &["\n "]),
    ("", &["\n  "], &["\n"]),
    ("", &["\n"], &[" "]),
    ("", &["\n", "\n", "\n", " \n", "\r\n", "\t"], &["\n\n", "\n", " "]),
    (" ", &["\n"], &["\n\n"]),
    (" ", &[" \r\n"], &[" \r\n\r\n"]),
];

fn file(
    cases: &[Plain],
    (between_cells, after_row, after_level): Style,
    dice: &mut Dice,
) -> Vec<u8> {
    let mut text = Vec::new();
    for Plain { size, cells } in cases {
        text.extend(format!("{} {} {}", size.levels, size.rows, size.columns).bytes());
        text.extend(dice.pick(after_row).bytes());
        for (number, row) in (1usize..).zip(cells.chunks(size.columns)) {
            text.extend(row.chunks(1).collect::<Vec<_>>().join(between_cells.as_bytes()));
            let gaps = if number.is_multiple_of(size.rows) { after_level } else { after_row };
            text.extend(dice.pick(gaps).bytes());
        }
    }
    text.extend(format!("0 0 0{}", after_row[0]).bytes());
    text
}

#[test]
fn every_style_gives_the_same_dungeons() {
    let mut dice = Dice::new(1);
    rayon::scope(|_| {
        for style in STYLES.into_iter().cycle().take(1000) {
            let cases = random_cases(&mut dice);
            let text = file(&cases, style, &mut dice);
            let expected: Vec<_> =
                cases.iter().map(|case| TranscriptItem::Case(case.dungeon())).collect();
            let mut items = read_every_way(&text, Form::Tolerant, &mut dice);
            // Empty lines at random may look like swapped sides.
            items.retain(|item| style.2.len() == 1 || !matches!(item, TranscriptItem::Warning(_)));
            assert_eq!(items, expected);
            let is_valid = read_every_way(&text, CANONICAL, &mut dice) == expected;
            assert_eq!(is_valid, text == file(&cases, STYLES[0], &mut dice));
        }
    });
}

#[test]
fn a_run_of_one_size_is_read_alike_with_its_template() {
    let mut dice = Dice::new(5);
    let sizes =
        [[10, 10, 10], [1, 30, 56], [1, 30, 57], [30, 1, 30], [9, 70, 1], [150, 2, 3], [2, 9, 20]];
    for size in sizes.map(Size::from_sides) {
        for style in STYLES {
            // A compact case between them leaves its layout in the reader's grid.
            let cases = [size, size, Size::new(2, 2, 3), size, size, size]
                .map(|size| Plain::random(&mut dice, size));
            let mut text = file(&cases, style, &mut dice);
            let mut items = read_every_way(&text, Form::Tolerant, &mut dice);
            items.retain(|item| !matches!(item, TranscriptItem::Warning(_)));
            assert_eq!(items, cases.map(|case| TranscriptItem::Case(case.dungeon())));
            for _ in 0..4 {
                mutate(&mut text, &mut dice);
                for form in [Form::Tolerant, CANONICAL] {
                    read_every_way(&text, form, &mut dice);
                }
            }
        }
    }
}

fn mutate(text: &mut Vec<u8>, dice: &mut Dice) {
    let pieces = [
        "", "", "\n", "\n\n", "\r", " ", ".", "#", "S", "E", "s", "0", "1", "-", "\u{a0}", "…",
        "\0", "\x1a",
    ];
    let at = dice.below(text.len() + 1);
    let removed = dice.pick(&[0, 1, 1, 1, 3, 40]).min(text.len() - at);
    let junk = [bits::low_byte(dice.below(256) as u64)];
    let piece = if dice.below(8) == 0 { &junk } else { dice.pick(&pieces).as_bytes() };
    text.splice(at..at + removed, piece.iter().copied());
}

#[test]
fn damaged_text_is_read_alike_by_every_path() {
    let mut dice = Dice::new(2);
    rayon::scope(|_| {
        for _ in 0..4000 {
            let style = dice.below(STYLES.len() + 6).saturating_sub(6);
            let mut text = file(&random_cases(&mut dice), STYLES[style], &mut dice);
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

/// The messages of the faults and warnings, with `case` for each case.
fn messages(text: &str, form: Form) -> Vec<String> {
    let message = |item| match item {
        TranscriptItem::Case(_) => "case".to_owned(),
        TranscriptItem::Fault(fault) => fault.message(),
        TranscriptItem::Warning(warning) => warning.message(),
    };
    read_every_way(text.as_bytes(), form, &mut Dice::new(5)).into_iter().map(message).collect()
}

#[track_caller]
fn assert_messages(found: &[String], parts: &[&str]) {
    let all_fit = found.iter().zip(parts).all(|(message, part)| message.contains(part));
    assert!(all_fit && found.len() == parts.len(), "{found:?}");
}

#[test]
fn a_line_before_the_first_header_is_a_title_unless_it_is_all_cells() {
    let read = |line: &str| messages(&format!("{line}\n1 1 2\nSE\n0 0 0\n"), Form::Tolerant);
    for title in ["# my test", "#### Case 1 ####", "... and more", "S to E", "# 2 3 4"] {
        assert_messages(&read(title), &["title", "case"]);
    }
    for row in ["S..#", "# . . E ", &"#".repeat(5000)] {
        assert_messages(&read(row), &["found a row of cells", "case"]);
    }
}

#[test]
fn pasted_answers_end_the_cases() {
    for heading in ["Sample Output", "  sample output 1:", "예제 출력 1"] {
        let read =
            |case, form| messages(&format!("{case}\n\n{heading}\nEscaped in 1 minute(s).\n"), form);
        assert_messages(&read("1 1 2\nSE", Form::Tolerant), &["case", "sample's output"]);
        assert_messages(&read("1 1 2\nSX", Form::Tolerant), &["'X'", "sample's output"]);
        assert_messages(&read("1 2 2\nSE", Form::Tolerant), &["ends inside", "sample's output"]);
        assert!(read("1 1 2\nSE", CANONICAL).last().unwrap().contains("closing '0 0 0'"));
    }
}

#[test]
fn endless_input_after_a_fault_ends() {
    let inputs = [
        (Form::Tolerant, "", "\0"),
        (Form::Tolerant, "1 1 2\nSE\n\n", "\0"),
        (CANONICAL, "", "yes\n"),
        (CANONICAL, "1 1 2\nSE", "#"),
        (CANONICAL, "1 1 2\nSE", "\n"),
    ];
    for (form, beginning, repeated) in inputs {
        let text = beginning.to_owned() + &repeated.repeat((17 << 20) / repeated.len());
        let window = Window { is_last: false, ..Window::whole(text.as_bytes()) };
        let mut reader = Reader::new(Rules { form, ..Rules::default() });
        let mut events = std::iter::repeat_with(|| reader.next(&window));
        let last = events.find(|event| matches!(event, ReadEvent::Done | ReadEvent::NeedInput));
        assert!(matches!(last, Some(ReadEvent::Done)), "{beginning:?} {repeated:?}");
    }
}

#[test]
fn headers_are_found_after_padded_lines() {
    let text: String =
        ["1 1 2", "SE", ""].repeat(3).iter().map(|line| format!("{line:200}\n")).collect();
    let window = Window::whole(text.as_bytes());
    assert_eq!((window.first_header(1), window.last_header_after(0)), (Some(603), Some(1206)));
    let headers: Vec<_> = (1..2000).filter(|&at| window.has_header_at(at)).collect();
    assert_eq!(headers, [603, 1206]);
}

#[test]
fn a_header_that_promises_too_much_hides_only_the_headers_within_its_promise() {
    let last_header = |first: &str| {
        let text = format!("{first}\nSE\n{}", "1 1 2\nSE\n".repeat(10));
        Window::whole(text.as_bytes()).last_header_after(0)
    };
    assert_eq!(last_header("9 9 1"), Some(90));
    assert_eq!(last_header("9 9 2"), None);
    assert_eq!(last_header("9999 9999 9999"), None);
}

/// Random damage seldom hits one gap of a case that is nearly all rock, and where a path checks the
/// wrong bytes, open cells would stop it before it could do harm.
#[test]
fn every_byte_of_a_case_of_rock_is_checked() {
    let mut dice = Dice::new(6);
    let sizes = [[2, 2, 3], [9, 9, 9], [200, 1, 2], [200, 2, 3], [2, 3, 130], [2, 70, 1]];
    for size in sizes.map(Size::from_sides) {
        let mut plain = Plain::filled(size, b'#');
        plain.cells[0] = b'S';
        *plain.cells.last_mut().unwrap() = b'E';
        // The first case leaves a template for the second, and the third keeps it from the end.
        let case = plain.text("\n", "\n");
        let text = format!("{case}{case}1 1 600\nSE{}\n\n0 0 0\n", "#".repeat(598)).into_bytes();
        for at in case.len()..2 * case.len() {
            let mut damaged = text.clone();
            damaged[at] = if text[at] == b'#' { b'x' } else { b'.' };
            read_every_way(&damaged, dice.pick(&[Form::Tolerant, CANONICAL]), &mut dice);
        }
    }
}

#[test]
fn a_line_of_spaces_is_empty_and_can_show_swapped_sides() {
    // Only the state machine takes a no-break space.
    for empty_line in ["", " \t", "\u{a0}"] {
        let text = format!("2 3 2\nS.\n..\n{empty_line}\n..\n..\n{empty_line}\n..\n.E\n\n0 0 0\n");
        assert_messages(&messages(&text, Form::Tolerant), &["may be swapped", "case"]);
    }
}

#[test]
fn a_reader_that_takes_over_at_a_header_places_a_fault_alike() {
    for rest in ["1 1 2 SX", "1 1 2\nSX", "1 2 2 S.\nS."] {
        let before = "1 1 2\nSE\n\n   ";
        let text = format!("{before}{rest}\n0 0 0\n");
        let window = Window::whole(text.as_bytes());
        let mut first = Reader::new(Rules::default());
        next_case(&mut first, &window).unwrap();
        let origin = first.progress();

        let mut second = Reader::new(Rules::default());
        second.restart(before.len() as u64);
        let mut fault = next_case(&mut second, &window).unwrap_err();
        origin.settle_fault(&mut fault);
        assert_eq!(Err(fault), parse(&text));
    }
}
