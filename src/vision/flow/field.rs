//! A motion per pixel, and what can be done with one.

use fearless_simd::{dispatch, f32x16, i32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;

use super::relax::{LANES, load, ramp};
use crate::vision::filter::resize;
use crate::vision::{Plane, View, simd::level};

/// For each pixel of one picture, how far away it lies in another, in pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Flow {
    /// Motion to the right.
    pub x: Plane<f32>,
    /// Motion downward.
    pub y: Plane<f32>,
}

impl Flow {
    /// The same motion everywhere.
    pub fn uniform(width: usize, height: usize, [x, y]: [f32; 2]) -> Self {
        Self { x: Plane::filled(width, height, x), y: Plane::filled(width, height, y) }
    }

    /// Pixels in a row.
    #[inline]
    pub fn width(&self) -> usize {
        self.x.width()
    }

    /// Number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.x.height()
    }

    /// The motion of one pixel.
    #[inline]
    pub fn at(&self, x: usize, y: usize) -> [f32; 2] {
        [self.x.at(x, y), self.y.at(x, y)]
    }

    /// Every motion multiplied by `factor`.
    pub fn scaled(&self, factor: f32) -> Self {
        Self { x: self.x.view().map(|x| x * factor), y: self.y.view().map(|y| y * factor) }
    }

    /// The same motion for the pictures at another size.
    pub fn resized(&self, width: usize, height: usize) -> Self {
        Self {
            x: resize(self.x.view(), width, height, width as f32 / self.width() as f32),
            y: resize(self.y.view(), width, height, height as f32 / self.height() as f32),
        }
    }

    /// Pulls `to`, the picture that the flow points into, back onto the one it starts from. Bilinear.
    pub fn warp(&self, to: View<u8>) -> Plane<u8> {
        if to.width() < 2 || to.height() < 2 {
            let padded = Plane::from_fn(to.width() + 1, to.height() + 1, |x, y| {
                to.at(x.min(to.width() - 1), y.min(to.height() - 1))
            });
            return self.warp(padded.view());
        }
        dispatch!(level(), simd => pull(simd, self, to))
    }

    /// How much lands on each pixel when a picture of ones is pushed along the flow: 0 where something is uncovered.
    pub fn coverage(&self) -> Plane<f32> {
        let (width, height) = (self.width(), self.height());
        // A rim of one cell, and another behind it, takes whatever leaves the picture.
        let stride = width + 3;
        let mut cells = vec![0.0; stride * (height + 3)];
        for row in 0..height {
            for (column, (u, v)) in self.x.row(row).iter().zip(self.y.row(row)).enumerate() {
                let x = ((column + 1) as f32 + u).max(0.0).min((width + 1) as f32);
                let y = ((row + 1) as f32 + v).max(0.0).min((height + 1) as f32);
                let (left, top) = (x as u32, y as u32);
                let (across, down) = (x - left as f32, y - top as f32);
                let square = &mut cells[top as usize * stride + left as usize..][..stride + 2];
                for (start, share) in [(0, 1.0 - down), (stride, down)] {
                    square[start] += share * (1.0 - across);
                    square[start + 1] += share * across;
                }
            }
        }
        View::new(&cells[stride + 1..], width, height, stride).to_plane()
    }
}

/// The vector at `index` of `values`, with zeros past their end.
#[inline(always)]
fn load_padded<S: Simd>(simd: S, values: &[f32], index: usize) -> f32x16<S> {
    if index + LANES <= values.len() {
        return load(simd, values, index);
    }
    let mut padded = [0.0; LANES];
    padded[..values.len() - index].copy_from_slice(&values[index..]);
    load(simd, &padded, 0)
}

#[simd]
fn pull<S: Simd>(simd: S, flow: &Flow, to: View<u8>) -> Plane<u8> {
    let (width, height) = (flow.width(), flow.height());
    let (data, stride) = (to.data(), to.stride());
    let (upper, lower) = (&data[..data.len() - stride], &data[stride..]);
    let mut warped = Vec::with_capacity(width * height);
    let vectors = width.div_ceil(LANES);
    let (mut places, mut shares) = (vec![[0; LANES]; vectors], vec![[0; LANES]; vectors]);
    let mut squares = vec![[[0_u16; 2]; LANES]; vectors];
    for row in 0..height {
        for (vector, (place, share)) in places.iter_mut().zip(&mut shares).enumerate() {
            let at = row * width + vector * LANES;
            let x = ramp(simd, vector * LANES) + load_padded(simd, flow.x.data(), at);
            let y = load_padded(simd, flow.y.data(), at) + row as f32;
            let ((left, across), (top, down)) = (split(x, to.width()), split(y, to.height()));
            *place = (top * stride as u32 + left).into();
            *share = (across | (down << 16)).into();
        }
        for (square, &place) in squares.as_flattened_mut().iter_mut().zip(places.as_flattened()) {
            let pair = |row: &[u8]| u16::from_le_bytes(row[place as usize..place as usize + 2].try_into().unwrap());
            *square = [pair(upper), pair(lower)];
        }
        let mixed = squares.as_flattened().iter().zip(shares.as_flattened()).map(|(&[top, bottom], share)| {
            let (across, down) = (share & 0xffff, share >> 16);
            let mix = |pair: u16| u32::from(pair & 255) * (256 - across) + u32::from(pair >> 8) * across;
            ((mix(top) * (256 - down) + mix(bottom) * down + 32768) >> 16) as u8
        });
        warped.extend(mixed.take(width));
    }
    Plane::from_vec(width, height, warped)
}

/// The first of the two samples around `position`, and the second one's share in 256ths.
#[inline(always)]
fn split<S: Simd>(position: f32x16<S>, length: usize) -> (u32x16<S>, u32x16<S>) {
    let fixed = (position * 256.0 + 0.5).to_int::<i32x16<S>>().max(0).min(256 * (length as i32 - 1));
    let first = (fixed >> 8).min(length as i32 - 2);
    (first.bitcast(), (fixed - (first << 8)).bitcast())
}
