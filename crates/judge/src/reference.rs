//! The reference solver: a plain queue BFS with its own parser, short enough to trust by reading.
//!
//! It shares no code with the fast solver, so that one bug cannot hide in both. It reads ASCII
//! words: three numbers, then one word for each row.

use std::collections::VecDeque;
use std::io::{self, BufRead};

/// Why the reference could not read its input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading failed, or memory ran out.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text is not a list of cases.
    #[error("line {line}, case {case}: {problem}")]
    #[non_exhaustive]
    Invalid {
        /// The line of the last word read, from 1.
        line: u64,
        /// The number of the case, from 1.
        case: u64,
        /// What is wrong.
        problem: String,
    },
}

/// The minutes that each case of `input` takes, or `None` where it is trapped.
///
/// It stops at `0 0 0`, at the end of the input, or after the first error. Time and memory are
/// linear in the cells of a case.
pub fn answers(input: impl BufRead) -> impl Iterator<Item = Result<Option<u64>, Error>> {
    let mut reader = Some(Reader { bytes: input.bytes(), line: 1, word_line: 1, case: 0 });
    std::iter::from_fn(move || {
        let mut current = reader.take()?;
        let case = current.case().transpose()?;
        reader = case.is_ok().then_some(current);
        Some(case.and_then(|(sides, cells)| Ok(minutes(sides, cells)?)))
    })
}

/// Searches from `S`, turning each cell into rock as it joins the queue.
fn minutes([levels, rows, columns]: [usize; 3], mut cells: Vec<u8>) -> io::Result<Option<u64>> {
    let start = cells.iter().position(|&cell| cell == b'S').expect("the reader has counted one");
    let area = rows * columns;
    let mut queue = VecDeque::from([(start, 0)]);
    cells[start] = b'#';
    while let Some((here, minutes)) = queue.pop_front() {
        let (level, row, column) = (here / area, here / columns % rows, here % columns);
        let neighbours = [
            (level > 0).then(|| here - area),
            (level + 1 < levels).then(|| here + area),
            (row > 0).then(|| here - columns),
            (row + 1 < rows).then(|| here + columns),
            (column > 0).then(|| here - 1),
            (column + 1 < columns).then(|| here + 1),
        ];
        queue.try_reserve(neighbours.len())?;
        for next in neighbours.into_iter().flatten() {
            if cells[next] == b'E' {
                return Ok(Some(minutes + 1));
            }
            if cells[next] == b'.' {
                cells[next] = b'#';
                queue.push_back((next, minutes + 1));
            }
        }
    }
    Ok(None)
}

/// The sides of a dungeon, and its cells level by level.
type Grid = ([usize; 3], Vec<u8>);

struct Reader<R> {
    bytes: io::Bytes<R>,
    line: u64,
    word_line: u64,
    case: u64,
}

impl<R: BufRead> Reader<R> {
    fn case(&mut self) -> Result<Option<Grid>, Error> {
        self.case += 1;
        let Some(levels) = self.side()? else { return Ok(None) };
        let (Some(rows), Some(columns)) = (self.side()?, self.side()?) else {
            return self.invalid("the input ends inside a header");
        };
        let sides = [levels, rows, columns];
        if sides == [0; 3] {
            return Ok(None);
        }
        if sides.contains(&0) {
            return self.invalid("a side is 0");
        }
        let mut cells = Vec::new();
        for _ in (0..levels).flat_map(|_| 0..rows) {
            let row = self.word(columns)?;
            if row.is_empty() {
                return self.invalid("the input ends inside the case");
            }
            if row.len() != columns || !row.iter().all(|cell| b"#.SE".contains(cell)) {
                let found = row[..row.len().min(40)].escape_ascii();
                let advice = advice(
                    &row,
                    (row.len() == 1 && b"#.SE".contains(&row[0])).then_some("spaces between cells"),
                );
                return self.invalid(format!(
                    "expected a row of {columns} cells, found `{found}`{advice}"
                ));
            }
            cells.try_reserve(columns).map_err(io::Error::from)?;
            cells.extend(row);
        }
        for end in ['S', 'E'] {
            let count = cells.iter().filter(|&&cell| char::from(cell) == end).count();
            if count != 1 {
                return self.invalid(format!("expected one `{end}`, found {count}"));
            }
        }
        Ok(Some((sides, cells)))
    }

    fn side(&mut self) -> Result<Option<usize>, Error> {
        const MAX_DIGITS: usize = 18;
        let word = self.word(MAX_DIGITS)?;
        match String::from_utf8_lossy(&word).parse() {
            _ if word.is_empty() => Ok(None),
            Ok(side) if word.len() <= MAX_DIGITS => Ok(Some(side)),
            _ => {
                let advice = advice(
                    &word,
                    (self.case == 1 && !word[0].is_ascii_digit() && word[0] != b'-')
                        .then_some("a title"),
                );
                self.invalid(format!("expected a side, found `{}`{advice}", word.escape_ascii()))
            }
        }
    }

    /// The next word, which is empty at the end. It is cut short once it exceeds `longest`.
    fn word(&mut self, longest: usize) -> io::Result<Vec<u8>> {
        let mut word = Vec::new();
        while word.len() <= longest {
            let Some(byte) = self.bytes.next().transpose()? else { break };
            self.line += u64::from(byte == b'\n');
            if !byte.is_ascii_whitespace() {
                self.word_line = self.line;
                word.try_reserve(1)?;
                word.push(byte);
            } else if !word.is_empty() {
                break;
            }
        }
        Ok(word)
    }

    fn invalid<T>(&self, problem: impl Into<String>) -> Result<T, Error> {
        Err(Error::Invalid { line: self.word_line, case: self.case, problem: problem.into() })
    }
}

/// Names the form of a word that only the fast reader takes, or else what is `suspected`.
fn advice(word: &[u8], suspected: Option<&str>) -> String {
    let is_cell = |byte: &u8| b"#.SEse".contains(byte);
    let form = match word {
        [0xef, 0xbb, ..] => Some("a byte-order mark"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Some("UTF-16"),
        [0x1f, 0x8b, ..] => Some("gzip"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some("zstd"),
        [.., 0x1a] => Some("a Ctrl-Z"),
        _ if word.ends_with(b"\xc2") || word.array_windows().any(|it| it == b"\xc2\xa0") => {
            Some("a no-break space")
        }
        _ if word.iter().all(is_cell) && word.iter().any(u8::is_ascii_lowercase) => {
            Some("a lower-case `s` or `e`")
        }
        _ => suspected,
    };
    form.map_or_else(String::new, |form| {
        format!("; the reference does not read {form}, so pass the text through 'dungeon fmt'")
    })
}
