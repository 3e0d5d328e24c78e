//! Asking for memory ahead of its use. This is the crate's only unsafe code.
#![allow(unsafe_code)]

/// Hints that `items[index]` will be read soon. The index may be out of bounds.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    // SAFETY: every x86-64 processor has this instruction, which reads nothing and cannot fault.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(items.as_ptr().wrapping_add(index).cast());
    }
}
