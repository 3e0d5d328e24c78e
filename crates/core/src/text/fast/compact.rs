//! Reading a tiny case in one go, without a loop over its rows.
//!
//! Two vectors hold all its text. The header says where every line end must be, so one comparison
//! of masks checks the layout, and the mask of open cells is the grid as it stands.

use fearless_simd::{Simd, prelude::*, u8x64};

use super::Lines;
use crate::layout::{Layout, SLACK, every, first};
use crate::{Dungeon, Size};

/// Reads the rows of a case into `dungeon`, if they are sound. They must be short enough.
#[inline(always)]
pub(in crate::text) fn read_compact<S: Simd>(
    simd: S,
    text: &[u8],
    size: Size,
    lines: Lines,
    dungeon: &mut Dungeon,
) -> Option<()> {
    let (row, level) = (lines.row_bytes(size), lines.level_bytes(size));
    let len = level * size.levels;
    let text = text.first_chunk::<128>()?;
    let halves = [u8x64::from_slice(simd, &text[..64]), u8x64::from_slice(simd, &text[64..])];
    let all = first(len);

    let in_level = every(row) >> 1 & first(level);
    let line_feeds = (in_level.wrapping_mul(every(level)) | every(level) >> 1) & all;
    let returns = if lines.line_end == 2 { line_feeds >> 1 } else { 0 };
    let (start, exit) = (find(halves, b'S') & all, find(halves, b'E') & all);
    let open = find(halves, b'.') & all | start | exit;
    let cells = open | find(halves, b'#') & all;
    let is_sound = (cells == all ^ line_feeds ^ returns)
        & (line_feeds & !find(halves, b'\n') == 0)
        & (returns == 0 || returns & !find(halves, b'\r') == 0)
        & start.is_power_of_two()
        & exit.is_power_of_two();
    if !is_sound {
        return None;
    }

    if dungeon.grid.bits.len() < 16 + SLACK {
        dungeon.grid.bits.reuse(16 + SLACK).ok()?;
    }
    *dungeon.grid.bits.first_chunk_mut()? = open.to_le_bytes();
    dungeon.grid.size = size;
    dungeon.grid.layout = Layout { row, level, is_compact: true };
    dungeon.start = start.trailing_zeros() as usize;
    dungeon.exit = exit.trailing_zeros() as usize;
    Some(())
}

#[inline(always)]
fn find<S: Simd>([low, high]: [u8x64<S>; 2], byte: u8) -> u128 {
    u128::from(low.simd_eq(byte).to_bitmask()) | u128::from(high.simd_eq(byte).to_bitmask()) << 64
}
