//! Structural similarity (Wang et al. 2004).

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::vision::{self, Sample, View};

const WINDOW: usize = 11;
/// A Gaussian of σ = 1.5 over the window, from the centre outwards.
const GAUSSIAN: [f32; 6] = [0.266_011_72, 0.213_005_54, 0.109_360_69, 0.036_000_773, 0.007_598_758, 0.001_028_380_1];
/// Columns done at a time, so that a window's worth of rows stays in the first-level cache.
const STRIP: usize = 64;

/// Per column: the two pictures' sum and difference, and the squares of those. SSIM needs nothing else.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Moments<const N: usize>([[f32; N]; 4]);

/// The mean SSIM of two planes of one size, whose samples run from 0 to `peak`. None if a side is under 11 pixels.
///
/// It is scikit-image's with `gaussian_weights=True` and `use_sample_covariance=False`.
pub fn ssim<T: Sample>(one: View<T>, other: View<T>, peak: u32) -> Option<f64> {
    let (width, height) = (one.width().checked_sub(WINDOW)? + 1, one.height().checked_sub(WINDOW)? + 1);
    let strips = (0..width).step_by(STRIP).map(|x| {
        let [one, other] =
            [one, other].map(|plane| plane.crop(x, 0, STRIP.min(width - x) + WINDOW - 1, plane.height()));
        dispatch!(vision::simd::level(), simd => strip_total(simd, one, other, peak as f32))
    });
    Some(strips.sum::<f64>() / (width * height) as f64)
}

#[simd]
fn strip_total<S: Simd, T: Sample>(simd: S, one: View<T>, other: View<T>, peak: f32) -> f64 {
    let lanes = S::f32s::LEN;
    // Doubled, as is every term below.
    let [c1, c2] = [0.01 * peak, 0.03 * peak].map(|constant| 2.0 * constant * constant);
    let mut raw = Moments([[0.0; STRIP + 16]; 4]);
    // Each row is stored twice, so that the last eleven always lie in a line.
    let mut blurred = [Moments([[0.0; STRIP]; 4]); 2 * WINDOW];
    let (mut similarities, mut totals) = ([0.0; STRIP], [0.0; STRIP]);
    let (mut ones, mut others) = ([T::default(); STRIP + 16], [T::default(); STRIP + 16]);
    for (y, (one, other)) in one.rows().zip(other.rows()).enumerate() {
        ones[..one.len()].copy_from_slice(one);
        others[..other.len()].copy_from_slice(other);
        for x in 0..STRIP + 16 {
            let (one, other): (f32, f32) = (ones[x].into(), others[x].into());
            // Centring the sum keeps its variance from drowning in the rounding of its square.
            let (sum, difference) = (one + other - peak, one - other);
            (raw.0[0][x], raw.0[1][x], raw.0[2][x], raw.0[3][x]) =
                (sum, difference, sum * sum, difference * difference);
        }
        for (moment, raw) in raw.0.iter().enumerate() {
            for x in (0..STRIP).step_by(lanes) {
                let mean = gaussian(
                    simd,
                    #[inline(always)]
                    |tap| &raw[x + tap..][..lanes],
                );
                mean.store_slice(&mut blurred[y % WINDOW].0[moment][x..][..lanes]);
                mean.store_slice(&mut blurred[y % WINDOW + WINDOW].0[moment][x..][..lanes]);
            }
        }
        if y + 1 < WINDOW {
            continue;
        }
        let window = &blurred[(y + 1) % WINDOW..][..WINDOW];
        for x in (0..STRIP).step_by(lanes) {
            let mut means = [S::f32s::splat(simd, 0.0); 4];
            for (moment, mean) in means.iter_mut().enumerate() {
                *mean = gaussian(
                    simd,
                    #[inline(always)]
                    |tap| &window[tap].0[moment][x..][..lanes],
                );
            }
            let [sum, difference, sum_squared, difference_squared] = means;
            let (level, shift) = ((sum + peak) * (sum + peak) + c1, difference * difference);
            let (spread, mismatch) = (sum_squared - sum * sum + c2, difference_squared - shift);
            let similarity = (level - shift) * (spread - mismatch) / ((level + shift) * (spread + mismatch));
            similarity.store_slice(&mut similarities[x..][..lanes]);
        }
        for (total, similarity) in totals.iter_mut().zip(similarities) {
            *total += f64::from(similarity);
        }
    }
    totals[..one.width() + 1 - WINDOW].iter().sum()
}

#[inline(always)]
fn gaussian<'a, S: Simd>(simd: S, tap: impl Fn(usize) -> &'a [f32]) -> S::f32s {
    let mut sum = S::f32s::from_slice(simd, tap(5)) * GAUSSIAN[0];
    for (step, &weight) in GAUSSIAN.iter().enumerate().skip(1) {
        sum += (S::f32s::from_slice(simd, tap(5 - step)) + S::f32s::from_slice(simd, tap(5 + step))) * weight;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::{simd::same_on_every_level, testing::noise};

    #[test]
    fn every_level_agrees_on_any_size() {
        for (width, height) in [(1, 1), (10, 40), (11, 11), (74, 12), (75, 30), (203, 65)] {
            let (one, other) = (noise(width, height, 1), noise(width, height, 2));
            let fits = width.min(height) >= WINDOW;
            assert_eq!(same_on_every_level(|| ssim(one.view(), other.view(), 255)).is_some(), fits);
            assert_eq!(ssim(one.view(), one.view(), 255), fits.then_some(1.0));
        }
    }
}
