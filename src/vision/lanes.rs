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

/// For each lane, the square of `SIDE` × `SIDE` samples that starts at that lane's corner.
pub(crate) struct Squares<'a, T, const SIDE: usize> {
    samples: &'a [T],
    stride: usize,
    corners: [u32; LANES],
}

impl<'a, T: Copy + Default, const SIDE: usize> Squares<'a, T, SIDE> {
    #[inline(always)]
    pub fn new<S: Simd>(samples: &'a [T], stride: usize, corners: i32x16<S>) -> Self {
        let span = stride.saturating_mul(SIDE - 1).saturating_add(SIDE);
        let last = samples.len().checked_sub(span).expect("a square fits");
        let corners = corners.cast_unsigned().min(u32::try_from(last).unwrap_or(u32::MAX)).to_array();
        Self { samples, stride, corners }
    }

    #[inline(always)]
    pub fn of(&self, lane: usize) -> [[T; SIDE]; SIDE] {
        let mut rows = [[T::default(); SIDE]; SIDE];
        for (row, taps) in rows.iter_mut().enumerate() {
            let start = self.corners[lane] as usize + row * self.stride;
            // SAFETY: `new` keeps every corner at or before the last whole square's. Checking each row instead
            // makes these look-ups, the hottest loop of scoring and drawing, half as fast.
            taps.copy_from_slice(unsafe { self.samples.get_unchecked(start..start + SIDE) });
        }
        rows
    }

    /// For each row of the squares, that row of every lane's.
    #[inline(always)]
    pub fn by_row(&self) -> [[[T; SIDE]; LANES]; SIDE] {
        let mut rows = [[[T::default(); SIDE]; LANES]; SIDE];
        for lane in 0..LANES {
            for (row, taps) in rows.iter_mut().zip(self.of(lane)) {
                row[lane] = taps;
            }
        }
        rows
    }
}
