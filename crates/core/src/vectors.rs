//! What the code may use of the machine: an instruction set, and perhaps more threads.

use std::env;
use std::sync::LazyLock;

use fearless_simd::{Level, Simd, prelude::*, u8x32, u8x64, u64x4, u64x8};

// Bytes of the grid are loaded as wider lanes, with the first byte lowest.
const _: () = assert!(cfg!(target_endian = "little"), "only little-endian targets are supported");

const NAMES: [&str; 5] = ["avx512", "avx2", "sse4.2", "sse2", "neon"];

/// A family of vector instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(pub(crate) Level);

impl InstructionSet {
    /// Every one that can be chosen here, so that tests can run on each.
    pub fn all() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let older = [
            best.as_avx512().and(best.as_avx2()).map(Level::Avx2),
            best.as_avx2().and(best.as_sse4_2()).map(Level::Sse4_2),
            best.as_sse4_2().and(best.as_sse2()).map(Level::Sse2),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let older = [None];
        [best].into_iter().chain(older.into_iter().flatten()).map(Self).collect()
    }

    /// The best one here, or the one that `DUNGEON_SIMD` names. The error says what is wrong with
    /// that variable.
    pub fn chosen() -> Result<Self, &'static str> {
        static CHOSEN: LazyLock<Result<InstructionSet, String>> =
            LazyLock::new(|| match env::var_os("DUNGEON_SIMD").filter(|name| !name.is_empty()) {
                Some(name) => InstructionSet::named(&name.to_string_lossy()),
                None => Ok(InstructionSet(Level::new())),
            });
        CHOSEN.as_ref().copied().map_err(String::as_str)
    }

    fn named(name: &str) -> Result<Self, String> {
        let all = Self::all();
        all.iter().copied().find(|set| set.name() == name).ok_or_else(|| {
            let problem = if NAMES.contains(&name) {
                "which cannot be used on this processor".to_owned()
            } else {
                format!("which is none of {}", NAMES.join(", "))
            };
            let usable: Vec<_> = all.iter().map(|set| set.name()).collect();
            format!("DUNGEON_SIMD is '{name}', {problem}; here it can be {}", usable.join(", "))
        })
    }

    /// Its name, as in `DUNGEON_SIMD`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "avx512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(_) => "sse4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(_) => "sse2",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "neon",
            _ => "scalar",
        }
    }
}

/// Runs `body` compiled for the chosen instruction set, as far as it is inlined.
#[inline(always)]
pub fn with_vectors<T>(body: impl FnOnce() -> T) -> T {
    fearless_simd::dispatch!(InstructionSet::default().0, _ => body())
}

impl Default for InstructionSet {
    /// No result depends on the choice, so a library call passes over a bad `DUNGEON_SIMD`.
    fn default() -> Self {
        Self::chosen().unwrap_or(Self(Level::new()))
    }
}

/// The means for reading or solving one case. No result depends on them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Machine {
    /// The vector instructions to use.
    pub instructions: InstructionSet,
    /// Whether a huge case may be shared among the threads of the current rayon pool.
    pub parallel: bool,
}

/// The bytes of the widest vector.
pub(crate) const VECTOR: usize = 64;

/// The first [`VECTOR`] bytes, as words.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, bytes: &[u8]) -> u64x8<S> {
    u8x64::from_slice(simd, &bytes[..VECTOR]).bitcast()
}

/// The bytes that a sweep takes at a time. Wider loads at an offset would all cross cache lines.
pub(crate) const BLOCK: usize = 32;

/// The [`BLOCK`] bytes from `at` on, as words.
#[inline(always)]
pub(crate) fn load_block<S: Simd>(simd: S, bytes: &[u8], at: usize) -> u64x4<S> {
    u8x32::from_slice(simd, &bytes[at..at + BLOCK]).bitcast()
}

/// Runs `$body` compiled for the machine's instruction set, with `$simd` as its token.
///
/// Only what is inlined into the body is compiled that way, hence `#[inline(always)]` on kernels.
macro_rules! vectorised {
    ($machine:expr, $simd:pat => $body:expr) => {
        fearless_simd::dispatch!($machine.instructions.0, $simd => $body)
    };
}
pub(crate) use vectorised;
