//! Wide vector instructions, chosen at run time.

/// Runs `work` compiled for AVX2 if the processor has it.
///
/// Only code that is inlined into it gains, so mark the closure and its hot callees `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        #[expect(unsafe_code, reason = "the only way to call code for a feature found at run time")]
        // SAFETY: the processor has just reported AVX2.
        return unsafe { with_avx2(work) };
    }
    work()
}
