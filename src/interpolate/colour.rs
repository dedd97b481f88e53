//! A frame's three channels packed into one word per pixel, so that one look-up fetches them all.

use fearless_simd::{f32x16, prelude::*, u32x16};

use crate::vision::lanes::{LANES, Squares, split};
use crate::vision::{Plane, View};

/// Luma, Cb and Cr for a vector of pixels.
pub(super) type Colours<S> = [f32x16<S>; 3];

/// The frame at the size at which motion is found.
#[derive(Debug)]
pub(super) struct Packed {
    /// One repeated pixel wider and taller than the frame.
    words: Vec<u32>,
    pub width: usize,
    pub height: usize,
}

impl Packed {
    pub fn new([luma, blue, red]: &[Plane<u8>; 3]) -> Self {
        let (width, height) = (luma.width(), luma.height());
        let mut words = Vec::with_capacity((width + 1) * (height + 1));
        for y in (0..height).chain([height - 1]) {
            let pixels = luma.row(y).iter().zip(blue.row(y)).zip(red.row(y));
            words.extend(pixels.map(|((&y, &b), &r)| u32::from(y) | u32::from(b) << 8 | u32::from(r) << 16));
            words.push(words[words.len() - 1]);
        }
        Self { words, width, height }
    }

    /// Luma, Cb and Cr again.
    pub fn channels(&self) -> [Plane<u8>; 3] {
        let words = View::new(&self.words, self.width, self.height, self.width + 1);
        [0, 8, 16].map(|shift| words.map(|word| (word >> shift) as u8))
    }

    /// Bilinear samples. Outside the frame its edge continues.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> Colours<S> {
        let simd = x.token();
        let stride = self.width + 1;
        let ((left, across), (top, down)) = (split(x, self.width), split(y, self.height));
        let rows = Squares::<u32, 2>::new(&self.words, stride, top * stride as i32 + left).by_row();
        let mut mixed = [[x; 3]; 2];
        for (mixed, row) in mixed.iter_mut().zip(&rows) {
            let (front, back) = row.as_flattened().split_at(LANES);
            let (left, right) = u32x16::from_slice(simd, front).deinterleave(u32x16::from_slice(simd, back));
            for (channel, mixed) in mixed.iter_mut().enumerate() {
                *mixed = lerp(byte(left, channel), byte(right, channel), across);
            }
        }
        let [above, below] = mixed;
        [lerp(above[0], below[0], down), lerp(above[1], below[1], down), lerp(above[2], below[2], down)]
    }
}

/// From 1 inside a picture of this size to 0 a pixel outside it.
#[inline(always)]
pub(super) fn holds<S: Simd>([width, height]: [usize; 2], x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
    (x.min(y) + 1.5).min(-x + (width as f32 + 0.5)).min(-y + (height as f32 + 0.5)).max(0.0).min(1.0)
}

#[inline(always)]
fn lerp<S: Simd>(from: f32x16<S>, to: f32x16<S>, share: f32x16<S>) -> f32x16<S> {
    from + (to - from) * share
}

#[inline(always)]
fn byte<S: Simd>(words: u32x16<S>, index: usize) -> f32x16<S> {
    ((words >> (8 * index as u32)) & 255).cast_signed().to_float()
}
