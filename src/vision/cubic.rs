//! Bicubic look-ups in a plane of any depth.

use std::sync::LazyLock;

use fearless_simd::{f32x4, f32x16, i16x8, i32x4, i32x16, prelude::*, u8x16};

use super::lanes::{LANES, Squares};
use super::{Plane, Sample, View, filter};

const MARGIN: usize = 2;
/// A little sharper than Catmull-Rom's -0.5, to make up for averaging two frames.
const SHARPNESS: f32 = -0.6;
const STEP_BITS: u32 = 5;
/// Positions between two pixels that have a kernel. All kernels together still fit the first-level cache.
const STEPS: usize = 1 << STEP_BITS;
/// A weight of one.
const UNIT: i32 = 1 << 14;

/// A padded copy of a plane.
pub(crate) struct Cubic<T> {
    padded: Plane<T>,
    kernels: &'static Kernels,
    pub size: [usize; 2],
}

impl<T: Sample> Cubic<T> {
    pub fn new(plane: View<T>) -> Self {
        Self { padded: filter::pad(plane, MARGIN, LANES), kernels: &KERNELS, size: [plane.width(), plane.height()] }
    }

    /// The samples of row `y` from column `x` on.
    #[inline(always)]
    pub fn exact<S: Simd>(&self, simd: S, x: usize, y: usize) -> f32x16<S> {
        let samples = &self.padded.row(y + MARGIN)[x + MARGIN..][..LANES];
        i32x16::from_fn(simd, |lane| Into::<u32>::into(samples[lane]) as i32).to_float()
    }

    /// Two planes, each at its own positions.
    #[inline(always)]
    pub fn sample_both<S: Simd>([one, other]: [&Self; 2], [[x, y], [u, v]]: [[f32x16<S>; 2]; 2]) -> [f32x16<S>; 2] {
        let (simd, places, mut values) = (x.token(), [one.locate(x, y), other.locate(u, v)], [[0.0; LANES]; 2]);
        for (places, values) in places.iter().zip(&mut values) {
            places.read(simd, values);
        }
        [values[0].simd_into(simd), values[1].simd_into(simd)]
    }

    /// Any positions, rounded to 1/[`STEPS`] of a pixel. Outside the plane its edge continues.
    ///
    /// Reading is a step of its own, since locating many before reading any keeps the processor busier.
    #[inline(always)]
    pub fn locate<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> Places<'_, T> {
        let stride = self.padded.width();
        let ((left, across), (top, down)) = (split(x, self.size[0]), split(y, self.size[1]));
        let corners = (top + (MARGIN as i32 - 1)) * stride as i32 + left + (MARGIN as i32 - 1);
        let squares = Squares::new(self.padded.data(), stride, corners);
        Places { squares, steps: ((down << STEP_BITS) + across).to_array(), kernels: self.kernels }
    }
}

/// For each lane, the samples around a position and how to weigh them.
pub(crate) struct Places<'a, T> {
    squares: Squares<'a, T, 4>,
    steps: [i32; LANES],
    kernels: &'static Kernels,
}

impl<T: Sample> Places<'_, T> {
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, values: &mut [f32; LANES]) {
        let offset = if size_of::<T>() == 1 { 0 } else { 32768 * UNIT };
        for (quarter, values) in values.chunks_exact_mut(4).enumerate() {
            let mut lanes = [i32x4::splat(simd, 0); 4];
            for (lane, partial) in (4 * quarter..).zip(&mut lanes) {
                let kernel = &self.kernels[self.steps[lane] as usize % self.kernels.len()];
                *partial = products(simd, self.squares.of(lane), kernel);
            }
            let [a, b, c, d] = lanes;
            let (ac, bd) = (a.zip_low(c) + a.zip_high(c), b.zip_low(d) + b.zip_high(d));
            let sums = ac.zip_low(bd) + ac.zip_high(bd) + offset;
            (sums.to_float::<f32x4<S>>() * (1.0 / UNIT as f32)).store_slice(values);
        }
    }
}

/// Four partial sums of a weighted square. Samples of 16 bits count 32768 less, which makes them signed.
#[inline(always)]
fn products<S: Simd, T: Sample>(simd: S, square: [[T; 4]; 4], kernel: &Kernel) -> i32x4<S> {
    let samples = square.as_flattened();
    let halves = if size_of::<T>() == 1 {
        let (top, bottom) = u8x16::from_slice(simd, bytemuck::cast_slice(samples)).widen();
        [top.cast_signed(), bottom.cast_signed()]
    } else {
        let (top, bottom) = bytemuck::cast_slice(samples).split_at(8);
        [i16x8::from_slice(simd, top) ^ i16::MIN, i16x8::from_slice(simd, bottom) ^ i16::MIN]
    };
    halves[0].pairwise_dot_product(i16x8::from_slice(simd, &kernel.0[..8]))
        + halves[1].pairwise_dot_product(i16x8::from_slice(simd, &kernel.0[8..]))
}

/// The sample at or before `position`, kept within `length`, and how many steps past it the position is.
#[inline(always)]
fn split<S: Simd>(position: f32x16<S>, length: usize) -> (i32x16<S>, i32x16<S>) {
    let steps: i32x16<S> = (position.max(0.0).min((length - 1) as f32) * STEPS as f32 + 0.5).to_int();
    (steps >> STEP_BITS, steps & (STEPS as i32 - 1))
}

/// The weights of a 4×4 square, row by row. They add up to exactly [`UNIT`].
#[repr(align(32))]
struct Kernel([i16; 16]);

/// By steps down and then across.
type Kernels = [Kernel; STEPS * STEPS];

static KERNELS: LazyLock<Kernels> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let [across, down] = [index % STEPS, index / STEPS].map(|steps| weights(steps as f32 / STEPS as f32));
        let mut kernel = std::array::from_fn(|tap| (across[tap % 4] * down[tap / 4] * UNIT as f32).round() as i16);
        let excess = kernel.iter().sum::<i16>() - UNIT as i16;
        *kernel.iter_mut().max().expect("it has taps") -= excess;
        Kernel(kernel)
    })
});

/// Keys' kernel at `share` of the way from the second tap to the third.
fn weights(share: f32) -> [f32; 4] {
    let rest = 1.0 - share;
    let lobe = share * rest * SHARPNESS;
    let (first, last) = (lobe * rest, lobe * share);
    let eased = share * share * (rest * 2.0 + 1.0);
    [first, 1.0 - eased - last, eased - first, last]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vision::flow::Flow;
    use crate::vision::{simd::same_on_every_level, testing::noise};

    #[test]
    fn look_ups_follow_the_kernel_at_either_depth() {
        let shallow = noise(37, 9, 1);
        let deep = shallow.view().map(|code| u16::from(code) * 257);
        let flow = Flow::uniform(1, 1, [1.25 / 37.0, -0.625 / 9.0]);
        let (shallow_warp, deep_warp) =
            same_on_every_level(|| (flow.warp_sharp(shallow.view()), flow.warp_sharp(deep.view())));
        let (across, down) = (weights(0.25), weights(0.375));
        for (x, y) in (0..33).flat_map(|x| (2..8).map(move |y| (x, y))) {
            let tap =
                |tap: usize| f32::from(shallow.at(x + tap % 4, y - 2 + tap / 4)) * across[tap % 4] * down[tap / 4];
            let exact: f32 = (0..16).map(tap).sum();
            assert!((shallow_warp.at(x, y) - exact).abs() < 0.05 && (deep_warp.at(x, y) / 257.0 - exact).abs() < 0.05);
        }
        assert_eq!(Flow::uniform(1, 1, [0.0; 2]).warp_sharp(deep.view()), deep.view().map(f32::from));
    }
}
