//! What is measured around one corner: its Harris response, its direction and its descriptor.

use fearless_simd::{f32x16, i16x8, i16x16, i32x4, i32x8, i32x16, prelude::*, u8x16, u8x32};

use super::Descriptor;
use super::corners::Corner;
use super::pattern::POINTS;
use crate::vision::View;

/// `N` samples of the row `down` rows below the top of the square of this `radius` around `corner`.
#[inline(always)]
fn patch_row<const N: usize>(plane: View<'_, u8>, corner: Corner, radius: usize, down: usize) -> &[u8] {
    let start = (corner.y - radius + down) * plane.stride() + corner.x - radius;
    &plane.data()[start..start + N]
}

/// The Harris response of the 7×7 block, with Sobel gradients and k = 0.04.
#[inline(always)]
pub(super) fn harris<S: Simd>(simd: S, plane: View<u8>, corner: Corner) -> f32 {
    let seven = i16x8::simd_from(simd, [-1, -1, -1, -1, -1, -1, -1, 0]);
    let (mut slopes, mut levels) = ([seven; 9], [seven; 9]);
    for y in 0..9 {
        let (low, high) = u8x16::from_slice(simd, patch_row::<16>(plane, corner, 4, y)).widen();
        let (left, high) = (low.cast_signed(), high.cast_signed());
        let (middle, right) = (left.slide::<1>(high), left.slide::<2>(high));
        slopes[y] = (right - left) & seven;
        levels[y] = (left + middle + middle + right) & seven;
    }
    let [mut xx, mut yy, mut xy] = [i32x4::splat(simd, 0); 3];
    for y in 0..7 {
        let (dx, dy) = (slopes[y] + slopes[y + 1] + slopes[y + 1] + slopes[y + 2], levels[y + 2] - levels[y]);
        xx += dx.pairwise_dot_product(dx);
        yy += dy.pairwise_dot_product(dy);
        xy += dx.pairwise_dot_product(dy);
    }
    let (xx, yy, xy) = (xx.reduce_sum() as f32, yy.reduce_sum() as f32, xy.reduce_sum() as f32);
    // The scale changes no order, but its rounding decides what ties.
    const SCALE: f32 = 1.0 / (4.0 * 7.0 * 255.0);
    (xx * yy - xy * xy - 0.04 * (xx + yy) * (xx + yy)) * (SCALE * SCALE * SCALE * SCALE)
}

/// For each row of the disc of radius 15, each sample's offset from the centre in x and in y; zero outside it.
static DISC: [[[i16; 32]; 2]; 31] = {
    const HALF_WIDTHS: [i16; 16] = [15, 15, 15, 15, 14, 14, 14, 13, 13, 12, 11, 10, 9, 8, 6, 3];
    let mut disc = [[[0; 32]; 2]; 31];
    let mut index = 0;
    while index < 31 * 31 {
        let (column, row) = (index % 31, index / 31);
        let (x, y) = (column as i16 - 15, row as i16 - 15);
        if x.abs() <= HALF_WIDTHS[y.unsigned_abs() as usize] {
            (disc[row][0][column], disc[row][1][column]) = (x, y);
        }
        index += 1;
    }
    disc
};

/// The direction of the disc's intensity centroid, in degrees.
#[inline(always)]
pub(super) fn angle<S: Simd>(simd: S, plane: View<u8>, corner: Corner) -> f32 {
    let mut moments = [i32x8::splat(simd, 0); 2];
    for (y, offsets) in DISC.iter().enumerate() {
        let (left, right) = u8x32::from_slice(simd, patch_row::<32>(plane, corner, 15, y)).widen();
        for (moment, offsets) in moments.iter_mut().zip(offsets) {
            *moment += left.cast_signed().pairwise_dot_product(i16x16::from_slice(simd, &offsets[..16]))
                + right.cast_signed().pairwise_dot_product(i16x16::from_slice(simd, &offsets[16..]));
        }
    }
    rough_degrees(moments[0].reduce_sum() as f32, moments[1].reduce_sum() as f32)
}

/// The arc tangent by OpenCV's polynomial. The true one would round some test points to other pixels.
fn rough_degrees(x: f32, y: f32) -> f32 {
    let ratio = x.abs().min(y.abs()) / (x.abs().max(y.abs()) + f64::EPSILON as f32);
    let terms = [-0.044_326_555_f32, 0.155_578_65, -0.325_808_4, 0.999_787_87];
    let octant = terms.iter().fold(0.0, |sum, term| sum * (ratio * ratio) + term.to_degrees()) * ratio;
    let quadrant = if x.abs() >= y.abs() { octant } else { 90.0 - octant };
    let half = if x < 0.0 { 180.0 - quadrant } else { quadrant };
    if y < 0.0 { 360.0 - half } else { half }
}

/// No test point lies farther than this from the corner, however it is turned.
const REACH: usize = 18;
const SIDE: usize = 2 * REACH + 1;
/// Three vectors hold a row of the patch and the three samples that the blur reads on each side.
const STRIDE: usize = 48;
/// A Gaussian of σ = 2 over seven samples, from the centre outwards.
const GAUSSIAN: [f32; 4] = [0.216_105_94, 0.190_712_82, 0.131_074_88, 0.070_159_33];

/// Room to blur one patch. Nothing else of a level is ever read blurred.
#[repr(align(64))]
pub(super) struct Blur {
    /// The spare row lets the last vector read on.
    down: [f32; (SIDE + 1) * STRIDE],
    /// A power of two long, so that masking an index checks it.
    both: [f32; (SIDE * STRIDE).next_power_of_two()],
}

impl Blur {
    pub fn new() -> Self {
        Self { down: [0.0; _], both: [0.0; _] }
    }

    /// Runs the intensity tests, turned by `degrees`, on the blurred patch.
    #[inline(always)]
    pub fn describe<S: Simd>(&mut self, simd: S, plane: View<u8>, corner: Corner, degrees: f32) -> Descriptor {
        self.fill(simd, plane, corner);
        let (sin, cos) = f64::from(degrees.to_radians()).sin_cos();
        let (sin, cos) = (sin as f32, cos as f32);
        let mut places = [[0; 256]; 2];
        for (places, [xs, ys]) in places.iter_mut().zip(&POINTS) {
            for ((places, x), y) in places.chunks_exact_mut(16).zip(xs.chunks_exact(16)).zip(ys.chunks_exact(16)) {
                let (x, y) = (f32x16::from_slice(simd, x), f32x16::from_slice(simd, y));
                let (column, row) = ((x * cos - y * sin).round_ties_even(), (x * sin + y * cos).round_ties_even());
                (row * STRIDE as f32 + column + (REACH * STRIDE + REACH) as f32)
                    .to_int::<i32x16<S>>()
                    .store_slice(places);
            }
        }
        let mut samples = [[0.0; 256]; 2];
        for (sample, &place) in samples.as_flattened_mut().iter_mut().zip(places.as_flattened()) {
            *sample = self.both[place as usize % self.both.len()];
        }
        let mut descriptor = [0; 8];
        for (index, (first, second)) in samples[0].chunks_exact(16).zip(samples[1].chunks_exact(16)).enumerate() {
            let (first, second) = (f32x16::from_slice(simd, first), f32x16::from_slice(simd, second));
            let darker = first.round_ties_even().simd_lt(second.round_ties_even());
            descriptor[index / 2] |= (darker.to_bitmask() as u32) << (index % 2 * 16);
        }
        descriptor
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, plane: View<u8>, corner: Corner) {
        for x in (0..STRIDE).step_by(16) {
            let mut window = [f32x16::splat(simd, 0.0); 7];
            for y in 0..SIDE + 6 {
                let row = &patch_row::<STRIDE>(plane, corner, REACH + 3, y)[x..x + 16];
                let (low, high) = u8x16::from_slice(simd, row).widen();
                let (low, high) = low.combine(high).widen();
                let next = low.combine(high).cast_signed().to_float();
                window = [window[1], window[2], window[3], window[4], window[5], window[6], next];
                if let Some(y) = y.checked_sub(6) {
                    gaussian(window).store_slice(&mut self.down[y * STRIDE + x..][..16]);
                }
            }
        }
        for start in (0..SIDE * STRIDE).step_by(16) {
            let mut window = [f32x16::splat(simd, 0.0); 7];
            for (offset, tap) in window.iter_mut().enumerate() {
                *tap = f32x16::from_slice(simd, &self.down[start + offset..][..16]);
            }
            gaussian(window).store_slice(&mut self.both[start..][..16]);
        }
    }
}

#[inline(always)]
fn gaussian<S: Simd>([a, b, c, centre, e, f, g]: [f32x16<S>; 7]) -> f32x16<S> {
    centre * GAUSSIAN[0] + (c + e) * GAUSSIAN[1] + (b + f) * GAUSSIAN[2] + (a + g) * GAUSSIAN[3]
}
