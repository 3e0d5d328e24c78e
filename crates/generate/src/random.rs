//! The random source. Every draw is integer arithmetic on xoshiro256++, spelt out here, because
//! any change to it would change what stored seeds give.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// One of the 2^64 streams of random numbers that a seed has.
#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// Different pairs give unrelated streams, so neighbouring seeds share no cases.
    #[inline(always)]
    pub fn new(seed: u64, stream: u64) -> Self {
        // A Feistel network: the pair can be recovered from the state, so no two pairs share one.
        let (mut left, mut right) = (seed, stream);
        let mut round = || {
            (left, right) = (right, left ^ scramble(right));
            right
        };
        let [_, _, state @ ..]: [u64; 6] = std::array::from_fn(|_| round());
        let mut bytes = [0; 32];
        bytes.copy_from_slice(state.map(u64::to_le_bytes).as_flattened());
        Self(Xoshiro256PlusPlus::from_seed(bytes))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 up to, but without, `bound`, which must be positive.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        debug_assert!(bound > 0);
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number in `range`, which must not be empty.
    #[inline]
    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    /// True once in `times`, on average.
    #[inline]
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    /// One of `items`, of which there must be some.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// 64 bits, each set with the chance `fraction` / 2^32.
    ///
    /// Each bit compares a random number of its own with the fraction, one binary digit at a time.
    /// A digit settles half of the comparisons, so about eight draws serve all 64.
    #[inline]
    pub(crate) fn biased_bits(&mut self, mut fraction: u32) -> u64 {
        let mut smaller = 0;
        let mut tied = u64::MAX;
        while tied != 0 && fraction != 0 {
            // Four digits between tests, or the loop's end would be mispredicted every time.
            for _ in 0..4 {
                let digit = u64::from(fraction >> 31).wrapping_neg();
                let differs = self.bits();
                smaller |= tied & differs & digit;
                tied &= !differs;
                fraction <<= 1;
            }
        }
        smaller
    }
}

/// Two different results of `draw`.
pub(crate) fn two_different<T: PartialEq>(mut draw: impl FnMut() -> T) -> [T; 2] {
    let first = draw();
    loop {
        let second = draw();
        if second != first {
            return [first, second];
        }
    }
}

/// The output function of SplitMix64: a bijection that spreads each bit over the whole word.
#[inline]
pub(crate) fn scramble(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// A seed for a user who gave none: different each time, and short enough to type.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn neighbouring_seeds_and_streams_share_nothing() {
        let pairs = (0..100).flat_map(|seed| (0..100).map(move |stream| (seed, stream)));
        let firsts: HashSet<_> = pairs.map(|(seed, k)| Random::new(seed, k).bits()).collect();
        assert_eq!(firsts.len(), 100 * 100);
    }

    #[test]
    fn biased_bits_are_set_as_often_as_asked() {
        let mut random = Random::new(1, 1);
        for chance in [0.0, 0.001, 0.3, 0.5, 0.688, 0.999] {
            let fraction = (chance * 2f64.powi(32)) as u32;
            let set: u32 = (0..50_000).map(|_| random.biased_bits(fraction).count_ones()).sum();
            let cells = 50_000.0 * 64.0;
            let deviation = (chance * (1.0 - chance) * cells).sqrt();
            assert!((f64::from(set) - chance * cells).abs() <= 4.0 * deviation, "{chance}: {set}");
        }
    }
}
