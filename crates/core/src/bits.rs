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
