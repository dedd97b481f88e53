//! Peak signal-to-noise ratio.

use fearless_simd::dispatch;

use crate::vision::{Sample, View, simd};

/// The PSNR of equal pictures. It would be infinite, and so would every mean that it entered.
pub const PSNR_OF_EQUALS: f64 = 100.0;

/// The PSNR in dB over all the pairs of planes together, whose samples run from 0 to `peak`.
pub fn psnr<T: Sample>(pairs: &[(View<T>, View<T>)], peak: u32) -> f64 {
    let samples: usize = pairs.iter().map(|(one, _)| one.width() * one.height()).sum();
    let error: u64 = pairs.iter().map(|&(one, other)| squared_error(one, other)).sum();
    (10.0 * (f64::from(peak).powi(2) * samples as f64 / error as f64).log10()).min(PSNR_OF_EQUALS)
}

fn squared_error<T: Sample>(one: View<T>, other: View<T>) -> u64 {
    let mut total = 0;
    dispatch!(simd::level(), _simd => {
        for (one, other) in one.rows().zip(other.rows()) {
            for (&one, &other) in one.iter().zip(other) {
                let difference = u32::abs_diff(one.into(), other.into());
                total = u64::wrapping_add(total, difference.wrapping_mul(difference).into());
            }
        }
    });
    total
}
