//! The comparison rule, on the outputs that solvers really print.

use dungeon_judge::{Rule, Verdict, compare};

const WA: Verdict = Verdict::WrongAnswer;
const PE: Verdict = Verdict::PresentationError;

fn judge(output: &str, rule: Rule) -> Option<(Verdict, u64)> {
    let difference = compare(output.as_bytes(), [Some(11), None], rule).unwrap();
    difference.map(|difference| (difference.verdict, difference.case))
}

#[test]
fn white_space_at_the_ends_passes_unless_the_rule_is_exact() {
    assert_eq!(judge("Escaped in 11 minute(s).\nTrapped!\n", Rule::Exact), None);
    for (output, case) in [
        ("Escaped in 11 minute(s).\r\nTrapped!\r\n", 1),
        ("Escaped in 11 minute(s).\nTrapped! \t\n", 2),
        ("Escaped in 11 minute(s).\nTrapped!", 2),
        ("Escaped in 11 minute(s).\nTrapped!\n\n \r\n", 3),
    ] {
        assert_eq!(judge(output, Rule::Lenient), None, "{output:?}");
        assert_eq!(judge(output, Rule::Exact), Some((PE, case)), "{output:?}");
    }
}

#[test]
fn right_numbers_in_other_words_are_a_presentation_error() {
    for (output, case) in [
        ("Escaped in 11 minutes.\nTrapped!\n", 1),
        ("Escaped in 011 minute(s).\nTrapped!\n", 1),
        ("11\ntrapped\n", 1),
        (" Escaped in 11 minute(s).\nTrapped!\n", 1),
        ("Escaped in 11 minute(s).\n\nTrapped!\n", 2),
        ("Escaped in 11 minute(s).Trapped!", 1),
        ("Case 1: Escaped in 11 minute(s).\nCase 2: Trapped!\n", 1),
    ] {
        assert_eq!(judge(output, Rule::Lenient), Some((PE, case)), "{output:?}");
    }
}

#[test]
fn a_wrong_missing_or_surplus_answer_is_wrong_whatever_came_before() {
    for (output, case) in [
        ("", 1),
        ("\0\u{1b}\n", 1),
        ("Escaped in 12 minute(s).\nTrapped!\n", 1),
        ("Escaped in -11 minute(s).\nTrapped!\n", 1),
        ("Escaped in 18446744073709551627 minute(s).\nTrapped!\n", 1),
        ("Escaped in 11 minute(s).\n", 2),
        ("Escaped in 11 minutes.\nEscaped in 0 minute(s).\n", 2),
        ("Escaped in 11 minute(s).\nTrapped!\n\nTrapped!\n", 3),
        ("Escaped in 11 minute(s).\nTrapped! Trapped!\n", 3),
        ("Escaped in 11 minute(s).\nTrapped!\ndone\n", 3),
    ] {
        for rule in [Rule::Lenient, Rule::Exact] {
            assert_eq!(judge(output, rule), Some((WA, case)), "{output:?}");
        }
    }
}

#[test]
fn an_endless_line_is_judged_without_reading_it_all() {
    let endless = std::io::BufReader::new(std::io::repeat(b'x'));
    assert_eq!(compare(endless, [None], Rule::Lenient).unwrap().unwrap().verdict, WA);
}
