//! The reference solver, on dungeons whose answers can be seen.

use dungeon_judge::reference;

fn answers(input: &str) -> Result<Vec<Option<u64>>, String> {
    reference::answers(input.as_bytes()).collect::<Result<_, _>>().map_err(|e| e.to_string())
}

#[test]
fn moves_go_to_the_six_faces_only() {
    let straight = "1 1 2 SE 1 1 2 ES 1 2 1 S E 1 2 1 E S 2 1 1 S E 2 1 1 E S 0 0 0";
    assert_eq!(answers(straight), Ok(vec![Some(1); 6]));
    let askew = "1 2 2 #S E# 1 2 2 #E S# 2 2 1 # S E # 2 2 1 # E S # 1 1 3 S#E";
    assert_eq!(answers(askew), Ok(vec![None; 5]));
    assert_eq!(answers("2 2 3\r\nS#E\r\n.#.\r\n\r\n###\r\n...\r\n"), Ok(vec![Some(6)]));
}

#[test]
fn a_fault_is_named_with_its_line_and_case() {
    for (input, message) in [
        ("1 1 2\nSE\n\n1 1", "line 4, case 2: the input ends inside a header"),
        ("1 2 2\nSE\n", "line 2, case 1: the input ends inside the case"),
        ("1 0 2\n", "line 1, case 1: a side is 0"),
        ("1 -1 2\n", "line 1, case 1: expected a side, found `-1`"),
        ("1 1 2\nS.E\n", "line 2, case 1: expected a row of 2 cells, found `S.E`"),
        ("1 1 3\nS\x1bE\n", "line 2, case 1: expected a row of 3 cells, found `S\\x1bE`"),
        ("1 1 3\nSSE\n", "line 2, case 1: expected one `S`, found 2"),
        ("1 1 2\nS.\n", "line 2, case 1: expected one `E`, found 0"),
        (
            "999999999 999999999 999999999\nSE",
            "line 2, case 1: expected a row of 999999999 cells, found `SE`",
        ),
    ] {
        assert_eq!(answers(input), Err(message.to_owned()));
    }
}

#[test]
fn a_form_that_only_fmt_reads_is_named() {
    for (input, form) in [
        (&b"\xef\xbb\xbf1 1 2\nSE"[..], "a byte-order mark"),
        (b"\xff\xfe1\0 \0", "UTF-16"),
        (b"\x1f\x8b\x08", "gzip"),
        (b"1 1 2\nsE", "a lower-case"),
        (b"1 1 2\nS E", "spaces between cells"),
        (b"1 1 2\nSE\xc2\xa0", "a no-break space"),
        (b"1 1 2\nSE\n0 0 0\x1a", "a Ctrl-Z"),
        (b"# mine\n1 1 2\nSE", "a title"),
    ] {
        let message = reference::answers(input).find_map(Result::err).unwrap().to_string();
        assert!(message.contains(form) && message.contains("'dungeon fmt'"), "{message}");
    }
}
