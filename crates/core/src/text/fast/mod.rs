//! Vectorised reading of text that is spaced regularly. Every byte is checked, and whatever does
//! not fit is left for the state machine.
//!
//! # The idea
//!
//! Comparing 64 bytes with `.` gives 64 bits, and those are the open cells as a grid stores them.
//! Comparing them with `#` too shows which bytes are neither. If the white space between rows is
//! always the same, it is known where those bytes have to be. So one more comparison checks them
//! all, and no loop has to look for the end of a line.
//!
//! # One case, two ways
//!
//! Take a case of two levels, with `$` for each line end. Its text after the header is 18 bytes:
//!
//! ```text
//!   2 2 3$      S.#$#..$$##.$E..$$      3 5 4$ ...
//! ```
//!
//! It is small, and a header follows. So it is held against the [`template`] of its size, which is
//! the same text with every cell open:
//!
//! ```text
//!   text        S.#$#..$$##.$E..$$
//!   template    ...$...$$...$...$$
//!   differs     1.1.1....11..1....      none may be white space in the template
//!   open        11...11....1.111..      the template's cells that are not `#` in the text
//!   both        1............1....      these must be one `S` and one `E`
//! ```
//!
//! The line `open` is the finished grid, in the compact layout, where white space counts as rock.
//!
//! With a thousand such levels it is too large for a template. Then [`read_header`] takes the header,
//! and [`Spacing`] measures two gaps: `$` after a row, and `$$` after a level. The rows are [`short`],
//! so a block of them is compared with the same rows of rock, and the bits of each row are then moved
//! to a byte of its own:
//!
//! ```text
//!   text        S.#$#..$$
//!   pattern     ###$###$$
//!   open        .1...11..      becomes the rows  .1......  .11.....
//!   others      1........      an end, which is noted; anything else stops this path
//! ```
//!
//! # Which path takes which text
//!
//! The reader tries these in turn. Each takes as much as it can, and the next goes on from there.
//!
//! | Text | For example | Path | A step takes |
//! |---|---|---|---|
//! | A case of up to 2 KiB and 56 columns whose size recurs | `5 5 5`, a million times | [`template`] | The whole case |
//! | Whole levels of rows that fit in 64 bytes with their gap | `30 30 30` | [`short`] | 1 to 8 rows, or several tiny levels |
//! | Longer rows of only `#` and `.` | `512 512 512` | [`plain`] | 64 cells |
//! | Rows of one cell | `6000 6000 1` | [`plain`] | 32 rows |
//! | Any other row with the measured gap | One with `S` in it, `# . #`, a gap of over 8 bytes | [`rows`] | 64 bytes |
//! | A row with another gap, or not wholly at hand | Mixed line ends, a row longer than the window | [`open_cells`] | 56 cells |
//! | All else | A title, a no-break space, any fault | The state machine | A character |
//!
//! In a huge case, [`rows`] first cuts the text into bands, and each thread takes the paths above.
//!
//! Suppose that row 700 of a large case ends in a stray space. [`plain`] stops before that row,
//! because its gap is not the measured one, and so does [`rows`]. The reader takes it alone, measures
//! the gaps again at row 701, and is back in [`plain`]. With an `x` in that row, every path stops at
//! the `x` or before it, and the state machine reports it. So no path here words a fault, and none can
//! change what an input means.

mod classify;
mod plain;
mod rows;
mod short;
mod spacing;
mod template;

pub(crate) use classify::open_cells;
pub(super) use rows::{Ends, RowReader};
pub(super) use spacing::{Gap, Spacing};
pub(super) use template::Templates;

use super::Form;
use crate::Size;

/// How far ahead to prefetch. The processor's own prefetching stops at the end of each page.
const PREFETCH_BYTES: usize = 4096;

/// Reads a header of three numbers below 10,000 without leading zeros, each followed by one
/// character of white space. Returns the size, and the length up to the last digit.
#[inline(always)]
pub(super) fn read_header(text: &[u8], form: Form) -> Option<(Size, usize)> {
    let text = text.first_chunk::<16>()?;
    let mut at = 0;
    let mut sides = [0; 3];
    for (side, usual_space) in sides.iter_mut().zip(*b"  \n") {
        let first @ b'1'..=b'9' = text[at] else { return None };
        *side = usize::from(first - b'0');
        at += 1;
        for _ in 0..3 {
            let digit @ b'0'..=b'9' = text[at] else { break };
            *side = *side * 10 + usize::from(digit - b'0');
            at += 1;
        }
        if text[at] != usual_space {
            let ends_line = text[at] == b'\r' && usual_space == b'\n';
            if form != Form::Tolerant || !(ends_line || matches!(text[at], b' ' | b'\t')) {
                return None;
            }
        }
        at += 1;
    }
    Some((Size::from_sides(sides), at - 1))
}
