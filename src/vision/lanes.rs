//! Small steps on vectors of 16 pixels that several kernels share.

use fearless_simd::{f32x16, i32x16, prelude::*};

/// Pixels in a vector.
pub(crate) const LANES: usize = 16;

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32], index: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[index..index + LANES])
}

#[inline(always)]
pub(crate) fn store<S: Simd>(vector: f32x16<S>, values: &mut [f32], index: usize) {
    vector.store_slice(&mut values[index..index + LANES]);
}

/// The lanes' numbers, counted from `first`.
#[inline(always)]
pub(crate) fn ramp<S: Simd>(simd: S, first: usize) -> f32x16<S> {
    f32x16::from_fn(simd, |lane| lane as f32) + first as f32
}

/// The sample at or before `position`, kept within `length`, and how far past it the position is.
#[inline(always)]
pub(crate) fn split<S: Simd>(position: f32x16<S>, length: usize) -> (i32x16<S>, f32x16<S>) {
    let position = position.max(0.0).min((length - 1) as f32);
    let whole: i32x16<S> = position.to_int();
    (whole, position - whole.to_float::<f32x16<S>>())
}

/// For each of `SIDE` rows and each lane, that row of the square of samples that starts at the lane's corner.
#[inline(always)]
pub(crate) fn squares<S: Simd, T: Copy + Default, const SIDE: usize>(
    samples: &[T],
    stride: usize,
    corners: i32x16<S>,
) -> [[[T; SIDE]; LANES]; SIDE] {
    let last = samples.len().checked_sub(stride.saturating_mul(SIDE - 1).saturating_add(SIDE)).expect("a square fits");
    let corners = corners.cast_unsigned().min(u32::try_from(last).unwrap_or(u32::MAX)).to_array();
    let mut rows = [[[T::default(); SIDE]; LANES]; SIDE];
    for (lane, corner) in corners.into_iter().enumerate() {
        for (row, taps) in rows.iter_mut().enumerate() {
            let start = corner as usize + row * stride;
            // SAFETY: no corner is past `last`, where the last whole square starts. Checking each row instead
            // makes these look-ups, the inbetweener's hottest loop, half as fast.
            taps[lane].copy_from_slice(unsafe { samples.get_unchecked(start..start + SIDE) });
        }
    }
    rows
}
