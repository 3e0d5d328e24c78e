//! Bitsets stored as bytes: bit `i` is bit `i % 8` of byte `i / 8`.

/// A word whose lowest `count` bits are set, for `count` up to 64.
#[inline(always)]
pub(crate) fn low(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}

#[inline(always)]
pub(crate) fn get(bytes: &[u8], index: usize) -> bool {
    bytes[index / 8] >> (index % 8) & 1 != 0
}

#[inline(always)]
pub(crate) fn set(bytes: &mut [u8], index: usize) {
    bytes[index / 8] |= 1 << (index % 8);
}

#[inline(always)]
pub(crate) fn clear(bytes: &mut [u8], index: usize) {
    bytes[index / 8] &= !(1 << (index % 8));
}

/// The 64 bits that begin at byte `offset`.
#[inline(always)]
pub(crate) fn word(bytes: &[u8], offset: usize) -> u64 {
    u64::from_le_bytes(bytes[offset..offset + 8].try_into().expect("eight bytes"))
}

/// The `count` bits that begin at bit `index`. They must lie within eight bytes.
#[inline(always)]
pub(crate) fn field(bytes: &[u8], index: usize, count: usize) -> u64 {
    word(bytes, index / 8) >> (index % 8) & low(count)
}

/// Up to 32 bits that lie `step` apart from bit `index` on, side by side. Sixteen bytes must follow.
#[inline(always)]
pub(crate) fn gather(bytes: &[u8], index: usize, step: usize, count: usize) -> u64 {
    if step != 2 {
        return (0..count)
            .fold(0, |word, at| word | u64::from(get(bytes, index + at * step)) << at);
    }
    let both = u128::from(word(bytes, index / 8 + 8)) << 64 | u128::from(word(bytes, index / 8));
    let mut fields = (both >> (index % 8)) as u64 & (u64::MAX / 3);
    // Each round closes every other gap between the fields, which doubles their width.
    for width in [1, 2, 4, 8, 16] {
        fields = (fields | fields >> width) & (u64::MAX / ((1 << (2 * width)) + 1));
    }
    fields & low(count)
}

/// Writes `field` from bit `index` on, where no later bit is set yet. It must lie within eight bytes.
///
/// Only one byte is loaded, because a load that overlaps an earlier store in part has to wait for it.
#[inline(always)]
pub(crate) fn append(bytes: &mut [u8], index: usize, field: u64) {
    let word = u64::from(bytes[index / 8]) | field << (index % 8);
    bytes[index / 8..][..8].copy_from_slice(&word.to_le_bytes());
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// Moves rows that are `from` bits apart to `to` bits apart.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    from: u32,
    to: u32,
    /// A bit for each cell of one row.
    cells: u64,
}

impl Spread {
    #[inline(always)]
    pub(crate) fn new(columns: usize, from: usize, to: usize) -> Self {
        Self { from: from as u32, to: to as u32, cells: low(columns) }
    }

    /// `ROWS` of them fit in a word either way, and `open` has no bit after the last.
    #[inline(always)]
    pub(crate) fn rows<const ROWS: usize>(self, mut open: u64) -> u64 {
        let mut rows = [0; ROWS];
        for row in &mut rows[..ROWS - 1] {
            *row = open & self.cells;
            open = open.wrapping_shr(self.from);
        }
        rows[..ROWS - 1].iter().rev().fold(open, |word, row| word.wrapping_shl(self.to) | row)
    }
}
