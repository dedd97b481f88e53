//! Inputs for the kernels' unit tests.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Plane;

/// White noise, the same for the same seed.
pub(crate) fn noise(width: usize, height: usize, seed: u64) -> Plane<u8> {
    Plane::from_fn(width, height, |x, y| xxh3_64_with_seed(&((y * width + x) as u64).to_le_bytes(), seed) as u8)
}
