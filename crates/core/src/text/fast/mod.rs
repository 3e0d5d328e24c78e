//! Vectorised reading of text that is spaced regularly. Every byte is checked, and whatever does
//! not fit is left for the state machine.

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
