//! What the code may use of the machine: an instruction set, and perhaps more threads.

use fearless_simd::Level;

// Bytes of the grid are loaded as wider lanes, with the first byte lowest.
const _: () = assert!(cfg!(target_endian = "little"), "only little-endian targets are supported");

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
}

impl Default for InstructionSet {
    fn default() -> Self {
        Self(Level::new())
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

/// Runs `$body` compiled for the machine's instruction set, with `$simd` as its token.
///
/// Only what is inlined into the body is compiled that way, hence `#[inline(always)]` on kernels.
macro_rules! vectorised {
    ($machine:expr, $simd:pat => $body:expr) => {
        fearless_simd::dispatch!($machine.instructions.0, $simd => $body)
    };
}
pub(crate) use vectorised;
