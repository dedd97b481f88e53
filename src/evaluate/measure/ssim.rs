//! Structural similarity (Wang et al. 2004).

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::vision::{self, Sample, View};

const WINDOW: usize = 11;
/// A Gaussian of σ = 1.5 over the window, from the centre outwards.
const GAUSSIAN: [f32; 6] = [0.266_011_72, 0.213_005_54, 0.109_360_69, 0.036_000_773, 0.007_598_758, 0.001_028_380_1];
/// The most lanes of any level. Rows are padded by it, so that the last vector needs no special case.
const PADDING: usize = 16;

/// The mean SSIM of two planes of one size, whose samples run from 0 to `peak`. None if a side is under 11 pixels.
///
/// It is scikit-image's with `gaussian_weights=True` and `use_sample_covariance=False`.
pub fn ssim<T: Sample>(one: View<T>, other: View<T>, peak: u32) -> Option<f64> {
    let windows = (one.width().checked_sub(WINDOW)? + 1) * (one.height().checked_sub(WINDOW)? + 1);
    Some(dispatch!(vision::simd::level(), simd => total(simd, one, other, peak as f32)) / windows as f64)
}

/// Works on the planes' sum and difference, which needs four blurs where the textbook form needs five.
#[simd]
fn total<S: Simd, T: Sample>(simd: S, one: View<T>, other: View<T>, peak: f32) -> f64 {
    let (lanes, width) = (S::f32s::LEN, one.width());
    // Doubled, as is every term below.
    let [c1, c2] = [0.01 * peak, 0.03 * peak].map(|constant| 2.0 * constant * constant);
    let row = || vec![0.0; width + PADDING];
    let mut window: [[Vec<f32>; 2]; WINDOW] = std::array::from_fn(|_| [row(), row()]);
    // The sum and its square, then the difference and its square, blurred down the window.
    let mut moments = [[row(), row()], [row(), row()]];
    let (mut similarities, mut totals) = (row(), vec![0.0; width + 1 - WINDOW]);
    for (y, (one, other)) in one.rows().zip(other.rows()).enumerate() {
        window.rotate_left(1);
        let [sums, differences] = &mut window[WINDOW - 1];
        for ((sum, difference), (&one, &other)) in sums.iter_mut().zip(differences).zip(one.iter().zip(other)) {
            let (one, other): (f32, f32) = (one.into(), other.into());
            // Centring the sum keeps its variance from drowning in the rounding of its square.
            (*sum, *difference) = (one + other - peak, one - other);
        }
        if y + 1 < WINDOW {
            continue;
        }
        for (index, [plain, squared]) in moments.iter_mut().enumerate() {
            let rows = window.each_ref().map(|row| &row[index][..width + PADDING]);
            for x in (0..width).step_by(lanes) {
                let mut taps = [S::f32s::splat(simd, 0.0); WINDOW];
                for (tap, row) in taps.iter_mut().zip(rows) {
                    *tap = S::f32s::from_slice(simd, &row[x..x + lanes]);
                }
                gaussian::<S>(&taps).store_slice(&mut plain[x..x + lanes]);
                for tap in &mut taps {
                    *tap *= *tap;
                }
                gaussian::<S>(&taps).store_slice(&mut squared[x..x + lanes]);
            }
        }
        for x in (0..totals.len()).step_by(lanes) {
            let [sum, sum_squared] = [across(simd, &moments[0][0][x..]), across(simd, &moments[0][1][x..])];
            let [difference, difference_squared] =
                [across(simd, &moments[1][0][x..]), across(simd, &moments[1][1][x..])];
            let (level, shift) = ((sum + peak) * (sum + peak) + c1, difference * difference);
            let (spread, mismatch) = (sum_squared - sum * sum + c2, difference_squared - shift);
            let similarity = (level - shift) * (spread - mismatch) / ((level + shift) * (spread + mismatch));
            similarity.store_slice(&mut similarities[x..x + lanes]);
        }
        for (total, &similarity) in totals.iter_mut().zip(&similarities) {
            *total += f64::from(similarity);
        }
    }
    totals.iter().sum()
}

/// One vector of the blur along a row.
#[inline(always)]
fn across<S: Simd>(simd: S, row: &[f32]) -> S::f32s {
    let row = &row[..S::f32s::LEN + WINDOW - 1];
    let mut taps = [S::f32s::splat(simd, 0.0); WINDOW];
    for (offset, tap) in taps.iter_mut().enumerate() {
        *tap = S::f32s::from_slice(simd, &row[offset..offset + S::f32s::LEN]);
    }
    gaussian::<S>(&taps)
}

#[inline(always)]
fn gaussian<S: Simd>(taps: &[S::f32s; WINDOW]) -> S::f32s {
    let mut sum = taps[5] * GAUSSIAN[0];
    for step in 1..GAUSSIAN.len() {
        sum += (taps[5 - step] + taps[5 + step]) * GAUSSIAN[step];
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
