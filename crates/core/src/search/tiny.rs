//! The search for a dungeon in the compact layout, which fits in a few registers.
//!
//! It keeps the cells reached from the start and those reached from the exit, and grows both sets
//! by a minute in each round. They first share a cell when their minutes add up to the answer. A
//! set that stops growing before then is sealed in.
//!
//! A move in each of the six directions is a shift of the whole set, by 1, a row or a level. A
//! round costs about 30 instructions for every 128 bits, and settles two minutes.

use fearless_simd::{Simd, prelude::*, u64x4};

use crate::layout::{COMPACT_WORDS, Layout};
use crate::{Dungeon, bits};

/// The rounds between two looks at the result. More would waste work on the smallest cases, and
/// fewer would be mispredicted more often.
const ROUNDS: usize = 2;

/// For each step up to 127, a set bit at each of its multiples. For step 0 that is bit 0 alone.
static MULTIPLES: [[u8; 8 * COMPACT_WORDS]; 128] = {
    let mut table = [[0; 8 * COMPACT_WORDS]; 128];
    table[0][0] = 1;
    let mut step = 1;
    while step < 128 {
        let mut bit = 0;
        while bit < 64 * COMPACT_WORDS {
            table[step][bit / 8] |= 1 << (bit % 8);
            bit += step;
        }
        step += 1;
    }
    table
};

/// The fewest minutes, or `None` if the start is trapped. The layout must be compact.
#[inline(always)]
pub(super) fn minutes<S: Simd>(simd: S, dungeon: &Dungeon) -> Option<u64> {
    let layout = dungeon.grid.layout;
    let words = layout.compact_words(dungeon.size());
    let has_long_levels = (layout.level >= 64) & (dungeon.size().levels > 1);
    if (words <= 2) & !has_long_levels {
        return search::<S, 1, false>(simd, dungeon);
    }
    // A function of its own, so that the smallest cases do not pay for its stack frame.
    simd.vectorize(
        #[inline(always)]
        || {
            if has_long_levels {
                search::<S, 4, true>(simd, dungeon)
            } else if words <= 4 {
                search::<S, 2, false>(simd, dungeon)
            } else {
                search::<S, 4, false>(simd, dungeon)
            }
        },
    )
}

/// Searches a grid of `N` vectors. With `LONG_LEVELS`, a level takes 64 bits or more.
///
/// The two sets are interleaved: vector `i` holds word `2i` of the start's set and of the exit's,
/// and then word `2i + 1` of each. So one instruction serves both.
#[inline(always)]
fn search<S: Simd, const N: usize, const LONG_LEVELS: bool>(
    simd: S,
    dungeon: &Dungeon,
) -> Option<u64> {
    let Layout { row, level, .. } = dungeon.grid.layout;
    debug_assert!(row < 64, "a vector's shift does not check its count");
    let row = bits::to_u32(row);
    let is_flat = dungeon.size().levels == 1;
    let zero = u64x4::splat(simd, 0);
    let open = load_twice::<S, N>(simd, &dungeon.grid.bits);

    // White space is rock, so a move by a column cannot leave its row. But no row of rock lies
    // between levels: a move by a row must not enter a level's first row from the one before it,
    // nor leave it that way.
    let level_starts = load_twice::<S, N>(simd, &MULTIPLES[if is_flat { 0 } else { level % 128 }]);
    let later_rows = later_rows(level_starts, row);
    let mut from_north = open;
    let mut from_south = open;
    for i in 0..N {
        from_north[i] &= later_rows[i];
        from_south[i] &= shift_down(later_rows[i], words_after(&later_rows, i), row);
    }
    // A single level has no such move, so a move by a column stands in for it.
    let level = if is_flat { 1 } else { bits::to_u32(level % 64) };

    let ends = [dungeon.start as u64, dungeon.exit as u64];
    let ends = u64x4::from_slice(simd, [ends; 2].as_flattened());
    let bit_in_word = u64x4::splat(simd, 1) << (ends & 63);
    let mut reached = [zero; N];
    for (i, reached) in (0..).zip(&mut reached) {
        let words = u64x4::from_slice(simd, &[2 * i, 2 * i, 2 * i + 1, 2 * i + 1]);
        *reached = (ends >> 6).simd_eq(words).select(bit_in_word, zero);
    }

    let mut minutes = 1;
    loop {
        let mut has_met = false;
        let mut gained = zero;
        for _ in 0..ROUNDS {
            let old = reached;
            let mut shared_after_one = zero;
            let mut shared_after_both = zero;
            gained = zero;
            for i in 0..N {
                let before = words_before(&old, i);
                let after = words_after(&old, i);
                let by_column = shift_up(old[i], before, 1) | shift_down(old[i], after, 1);
                let by_level = if LONG_LEVELS {
                    // The step is a word and `level` bits. That may be 0, and no shift may be 64.
                    let two_before = if i > 0 { old[i - 1] } else { zero };
                    let two_after = if i + 1 < N { old[i + 1] } else { zero };
                    (before << level | two_before >> 1 >> (63 - level))
                        | (after >> level | two_after << 1 << (63 - level))
                } else {
                    shift_up(old[i], before, level) | shift_down(old[i], after, level)
                };
                reached[i] |= (by_column | by_level) & open[i]
                    | shift_up(old[i], before, row) & from_north[i]
                    | shift_down(old[i], after, row) & from_south[i];
                gained |= reached[i] ^ old[i];

                // Swapping neighbouring lanes puts each set beside the other.
                let swapped = reached[i].slide_within_blocks::<1>(reached[i]);
                shared_after_one |= old[i] & swapped;
                shared_after_both |= reached[i] & swapped;
            }
            // Sets that have met stay so. So counting the sums of minutes at which they have not
            // gives the answer, even if more rounds follow.
            has_met = shared_after_both.simd_ne(0).any_true();
            minutes += u64::from(!shared_after_one.simd_ne(0).any_true()) + u64::from(!has_met);
        }
        // Folding the halves together leaves the start's gain in one lane and the exit's in the next.
        let is_sealed = (gained | gained.rotate_elements_left::<2>()).simd_eq(0).any_true();
        if has_met | is_sealed {
            return has_met.then_some(minutes);
        }
    }
}

/// The first `2 * N` words of a bitset, each in two neighbouring lanes.
#[inline(always)]
fn load_twice<S: Simd, const N: usize>(simd: S, bytes: &[u8]) -> [u64x4<S>; N] {
    let bytes = &bytes[..16 * N];
    // `array::from_fn` would not be inlined, and so would not get the instruction set.
    let mut vectors = [u64x4::splat(simd, 0); N];
    for (i, vector) in vectors.iter_mut().enumerate() {
        let low = u64x4::splat(simd, bits::word(bytes, 16 * i));
        let high = u64x4::splat(simd, bits::word(bytes, 16 * i + 8));
        *vector = low.slide::<2>(high);
    }
    vectors
}

/// Every bit but the first `row` bits of each level.
#[inline(always)]
fn later_rows<S: Simd, const N: usize>(level_starts: [u64x4<S>; N], row: u32) -> [u64x4<S>; N] {
    let mut later = level_starts;
    for (i, later) in later.iter_mut().enumerate() {
        // For a start at bit b, 2^(b + row) - 2^b is `row` ones from bit b on. A run that began in
        // the word before ends at the bit that is shifted in, and borrows a 1.
        let starts = level_starts[i];
        let shifted_in = words_before(&level_starts, i) >> (64 - row);
        let first_rows = (starts << row | shifted_in) - starts;
        *later = !shifted_in.simd_eq(0).select(first_rows, first_rows - 1);
    }
    later
}

/// For each lane of vector `i`, the word before it in the same set.
#[inline(always)]
fn words_before<S: Simd>(sets: &[u64x4<S>], i: usize) -> u64x4<S> {
    let previous = if i > 0 { sets[i - 1] } else { u64x4::splat(sets[i].simd, 0) };
    previous.slide::<2>(sets[i])
}

/// For each lane of vector `i`, the word after it in the same set.
#[inline(always)]
fn words_after<S: Simd>(sets: &[u64x4<S>], i: usize) -> u64x4<S> {
    let next = if i + 1 < sets.len() { sets[i + 1] } else { u64x4::splat(sets[i].simd, 0) };
    sets[i].slide::<2>(next)
}

/// Moves cells to higher bits by a step of 1 to 63, and fills up from the words before.
#[inline(always)]
fn shift_up<S: Simd>(words: u64x4<S>, before: u64x4<S>, step: u32) -> u64x4<S> {
    words << step | before >> (64 - step)
}

/// Moves cells to lower bits by a step of 1 to 63, and fills up from the words after.
#[inline(always)]
fn shift_down<S: Simd>(words: u64x4<S>, after: u64x4<S>, step: u32) -> u64x4<S> {
    words >> step | after << (64 - step)
}
