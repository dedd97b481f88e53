//! Which instruction set the kernels run on. Every level gives the same results.

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, Simd};

/// An index into [`supported`], or `usize::MAX` for the best level.
static FORCED: AtomicUsize = AtomicUsize::new(usize::MAX);

/// The level to dispatch kernels on.
#[inline]
pub fn level() -> Level {
    match FORCED.load(Ordering::Relaxed) {
        usize::MAX => Level::new(),
        index => supported()[index].1,
    }
}

/// Compiles `work` once per level, so that its plain loops are vectorised. Mark the closure `#[inline(always)]`.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    fearless_simd::dispatch!(level(), _simd => work())
}

/// The levels that this processor can run, by name, weakest first.
pub fn supported() -> &'static [(&'static str, Level)] {
    static LEVELS: std::sync::OnceLock<Vec<(&str, Level)>> = std::sync::OnceLock::new();
    LEVELS.get_or_init(|| {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("sse2", best.as_sse2().map(Simd::level)),
            ("sse4.2", best.as_sse4_2().map(Simd::level)),
            ("avx2", best.as_avx2().map(Simd::level)),
            ("avx512", best.as_avx512().map(Simd::level)),
        ];
        #[cfg(target_arch = "aarch64")]
        let levels = [("neon", best.as_neon().map(Simd::level))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let levels = [("plain", Some(best))];
        levels.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
    })
}

/// Makes the whole process use the named level. Returns false if it is not [`supported`].
#[must_use]
pub fn force(name: &str) -> bool {
    let index = supported().iter().position(|(known, _)| known.eq_ignore_ascii_case(name));
    index.inspect(|&index| FORCED.store(index, Ordering::Relaxed)).is_some()
}

/// Runs `work` once on each supported level and asserts that all results are equal.
#[cfg(test)]
pub(crate) fn same_on_every_level<T: PartialEq + std::fmt::Debug>(work: impl Fn() -> T) -> T {
    static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    let mut results = supported().iter().map(|(name, _)| {
        assert!(force(name));
        (name, work())
    });
    let (_, weakest) = results.next().expect("some level always runs");
    for (name, result) in results {
        assert!(result == weakest, "{name} differs from the weakest level");
    }
    weakest
}
