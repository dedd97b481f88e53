//! Bicubic look-ups in a plane of any depth.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

use super::lanes::{LANES, split, squares};
use super::{Plane, Sample, View, filter};

const MARGIN: usize = 2;
/// A little sharper than Catmull-Rom's -0.5, to make up for averaging two frames.
const SHARPNESS: f32 = -0.6;

/// A padded copy of a plane.
pub(crate) struct Cubic<T> {
    padded: Plane<T>,
    pub size: [usize; 2],
}

impl<T: Sample> Cubic<T> {
    pub fn new(plane: View<T>) -> Self {
        Self { padded: filter::pad(plane, MARGIN, LANES), size: [plane.width(), plane.height()] }
    }

    /// The samples of row `y` from column `x` on.
    #[inline(always)]
    pub fn exact<S: Simd>(&self, simd: S, x: usize, y: usize) -> f32x16<S> {
        let samples = &self.padded.row(y + MARGIN)[x + MARGIN..][..LANES];
        i32x16::from_fn(simd, |lane| Into::<u32>::into(samples[lane]) as i32).to_float()
    }

    /// The plane at any positions. Outside it its edge continues.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
        let simd = x.token();
        let stride = self.padded.width();
        let ((left, across), (top, down)) = (split(x, self.size[0]), split(y, self.size[1]));
        let corners = (top + (MARGIN as i32 - 1)) * stride as i32 + left + (MARGIN as i32 - 1);
        let rows = squares::<S, T, 4>(self.padded.data(), stride, corners);
        let (across, down) = (weights(across), weights(down));
        let mut sum = f32x16::splat(simd, 0.0);
        for (taps, weight) in rows.iter().zip(down) {
            let taps = unpack(simd, taps);
            sum += ((taps[0] * across[0] + taps[1] * across[1]) + (taps[2] * across[2] + taps[3] * across[3])) * weight;
        }
        sum
    }
}

/// Turns four taps for each lane into a vector for each tap.
#[inline(always)]
fn unpack<S: Simd, T: Sample>(simd: S, taps: &[[T; 4]; LANES]) -> [f32x16<S>; 4] {
    let bytes: &[u8] = bytemuck::cast_slice(taps.as_flattened());
    let front: u32x16<S> = fearless_simd::u8x64::from_slice(simd, &bytes[..64]).bitcast();
    let taps = if size_of::<T>() == 1 {
        [front & 255, (front >> 8) & 255, (front >> 16) & 255, front >> 24]
    } else {
        let (left, right) =
            front.deinterleave(fearless_simd::u8x64::from_slice(simd, &bytes[64..]).bitcast::<u32x16<S>>());
        [left & 0xffff, left >> 16, right & 0xffff, right >> 16]
    };
    let mut floats = [f32x16::splat(simd, 0.0); 4];
    for (float, tap) in floats.iter_mut().zip(taps) {
        *float = tap.cast_signed().to_float();
    }
    floats
}

/// Keys' kernel at `share` of the way from the second tap to the third.
#[inline(always)]
fn weights<S: Simd>(share: f32x16<S>) -> [f32x16<S>; 4] {
    let rest = -share + 1.0;
    let lobe = share * rest * SHARPNESS;
    let (first, last) = (lobe * rest, lobe * share);
    let eased = share * share * (rest * 2.0 + 1.0);
    [first, -eased + 1.0 - last, eased - first, last]
}
