//! Bitsets stored as bytes: bit `i` is bit `i % 8` of byte `i / 8`. And narrowing numbers.
//!
//! One side of a grid may have more than 2^32 cells, so no count is small unless something bounds it.
//! Clippy refuses a bare cast to a narrower type. Either the number fits, which [`to_u32`] and
//! [`to_usize`] check in debug builds, or only its low bits are wanted, which [`wrap_u32`],
//! [`low_byte`] or a mask says. Debug builds check the count of every `<<` and `>>` on an integer too.

/// A number that is known to fit.
#[inline(always)]
pub(crate) fn to_u32(number: usize) -> u32 {
    debug_assert!(u32::try_from(number).is_ok(), "{number} does not fit in 32 bits");
    wrap_u32(number)
}

/// A number that is known to fit, such as an offset in memory.
#[inline(always)]
#[expect(clippy::cast_possible_truncation, reason = "it is checked")]
pub(crate) fn to_usize(number: u64) -> usize {
    debug_assert!(usize::try_from(number).is_ok(), "{number} does not fit in an address");
    number as usize
}

/// A number modulo 2^32. A step backwards that has wrapped round below 0 stays that step.
#[inline(always)]
pub(crate) fn wrap_u32(number: usize) -> u32 {
    (number as u64 & 0xffff_ffff) as u32
}

#[inline(always)]
pub(crate) fn low_byte(word: u64) -> u8 {
    (word & 0xff) as u8
}

/// A word whose lowest `count` bits are set, for `count` up to 64.
#[inline(always)]
pub(crate) fn low(count: usize) -> u64 {
    debug_assert!(count <= 64, "a word has no {count} bits");
    !u64::MAX.unbounded_shl(to_u32(count))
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

/// The same with zeros in place of the bytes from `end` on, however far off that is.
#[inline(always)]
pub(crate) fn word_before(bytes: &[u8], offset: usize, end: usize) -> u64 {
    word(bytes, offset) & low(8 * (end - offset).min(8))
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
    let mut fields = (both >> (index % 8) & 0x5555_5555_5555_5555) as u64;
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
    from: usize,
    to: usize,
    /// A bit for each cell of one row.
    cells: u64,
}

impl Spread {
    #[inline(always)]
    pub(crate) fn new(columns: usize, from: usize, to: usize) -> Self {
        Self { from, to, cells: low(columns) }
    }

    /// `ROWS` of them fit in a word either way, and `open` has no bit after the last.
    #[inline(always)]
    pub(crate) fn rows<const ROWS: usize>(self, mut open: u64) -> u64 {
        let mut rows = [0; ROWS];
        for row in &mut rows[..ROWS - 1] {
            *row = open & self.cells;
            open >>= self.from;
        }
        rows[..ROWS - 1].iter().rev().fold(open, |word, row| word << self.to | row)
    }
}
